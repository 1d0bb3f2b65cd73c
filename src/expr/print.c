/* Expressions back as text: for messages, and for the names of statistics. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expr/lexer.h"

/* Characters shown before the span, and in all. */
enum { LEAD = 40, WINDOW = 76 };

static bool ends_line(char byte)
{
    return byte == '\0' || byte == '\n' || byte == '\r';
}

static bool starts_character(char byte)
{
    return ((unsigned char)byte & 0xC0) != 0x80;
}

void tw_span_show(tw_span span, tw_error *err)
{
    const char *source = span.source;
    size_t place = span.start;
    int lead = 0;
    while (place > 0 && !ends_line(source[place - 1]) && lead < LEAD) {
        lead += starts_character(source[--place]);
    }
    const bool cut = place > 0 && !ends_line(source[place - 1]);
    tw_error_append(err, "\n  %s", cut ? "..." : "");
    int shown = 0;
    int marked = 0;
    for (; !ends_line(source[place]) && (shown < WINDOW || !starts_character(source[place])); place++) {
        shown += starts_character(source[place]);
        marked += starts_character(source[place]) && place >= span.start && place < span.end;
        tw_error_append(err, "%c", (unsigned char)source[place] < ' ' ? ' ' : source[place]);
    }
    tw_error_append(err, "%s\n  %*s^", ends_line(source[place]) ? "" : "...", lead + (cut ? 3 : 0), "");
    for (; marked > 1; marked--) {
        tw_error_append(err, "^");
    }
}

/* Whether a statement in braces, other than the first, starts there. */
static bool follows_statement(const tw_expr *expr, size_t place)
{
    for (size_t k = 0; k < expr->count; k++) {
        const tw_span span = expr->operands[k].span;
        if (span.start <= place && place < span.end) {
            return (k > 0 && span.start == place && tw_expr_is(expr, TW_EXPR_CALL, "{")) ||
                   follows_statement(&expr->operands[k], place);
        }
    }
    return false;
}

tw_status tw_expr_source(tw_arena *arena, const tw_expr *expr, const char **out)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_error unused;
    tw_text text = {.arena = arena};
    tw_token token = {0};
    for (size_t place = expr->span.start; place < expr->span.end; place = token.span.end) {
        const bool separated = token.kind == TW_TOKEN_SYMBOL && token.text[0] == ';';
        TW_TRY(tw_next_token(&scratch, expr->span.source, place, &token, &unused));
        const bool new_line = tw_breaks_line(token.span.source, place, token.span.start);
        tw_text_add(&text, new_line && !separated && follows_statement(expr, token.span.start) ? ";" : "");
        tw_text_add(&text, token.span.start > place ? " " : "");
        tw_text_add_bytes(&text, token.span.source + token.span.start, token.span.end - token.span.start);
    }
    TW_TRY(tw_text_finish(&text, out));
done:
    tw_arena_free(&scratch);
    return status;
}

tw_digits tw_expr_number_name(double value)
{
    const tw_digits plain = tw_number_name(value);
    tw_digits scientific = plain;
    for (int decimals = 0; isfinite(value) && decimals < 15; decimals++) {
        (void)snprintf(scientific.text, sizeof scientific.text, "%.*e", decimals, value);
        if (strtod(scientific.text, NULL) == strtod(plain.text, NULL)) {
            break;
        }
    }
    return strlen(scientific.text) < strlen(plain.text) ? scientific : plain;
}

static void add_name(tw_text *text, const tw_expr *expr);

static void add_operands(tw_text *text, const tw_expr *expr, size_t first, const char *separator)
{
    for (size_t k = first; k < expr->count; k++) {
        tw_text_add(text, k > first ? separator : "");
        if (expr->operands[k].label != NULL) {
            tw_text_printf(text, "%s=", expr->operands[k].label);
        }
        add_name(text, &expr->operands[k]);
    }
}

static void add_keyword(tw_text *text, const tw_expr *expr)
{
    tw_expr head = *expr;
    if (expr->text[0] == '{') {
        tw_text_add(text, "{");
        add_operands(text, expr, 0, "");
        tw_text_add(text, "}");
        return;
    }
    head.count = strcmp(expr->text, "if") == 0 ? 1 : expr->count - 1;
    tw_text_printf(text, "%s(", expr->text);
    add_operands(text, &head, 0, ",");
    tw_text_add(text, ")");
    add_operands(text, expr, head.count, "else");
}

static void add_name(tw_text *text, const tw_expr *expr)
{
    if (tw_expr_is_keyword(expr)) {
        add_keyword(text, expr);
        return;
    }
    switch (expr->kind) {
    case TW_EXPR_NUMBER:
        tw_text_add(text,
                    strchr(expr->text, 'L') != NULL ? expr->text : tw_expr_number_name(expr->number).text);
        break;
    case TW_EXPR_STRING:
        tw_text_add(text, "\"");
        for (const char *byte = expr->text; *byte != '\0'; byte++) {
            tw_text_add_bytes(text, byte, *byte != ' ');
        }
        tw_text_add(text, "\"");
        break;
    case TW_EXPR_NAME:
    case TW_EXPR_PREFIX:
        tw_text_add(text, expr->text);
        add_operands(text, expr, 0, "");
        break;
    case TW_EXPR_CALL:
    case TW_EXPR_PARENTHESES:
        tw_text_printf(text, "%s(", expr->kind == TW_EXPR_CALL ? expr->text : "");
        add_operands(text, expr, 0, ",");
        tw_text_add(text, ")");
        break;
    case TW_EXPR_INFIX:
        add_operands(text, expr, 0, expr->text);
        break;
    case TW_EXPR_INDEX:
        add_name(text, &expr->operands[0]);
        tw_text_add(text, expr->text);
        add_operands(text, expr, 1, ",");
        tw_text_repeat(text, ']', strlen(expr->text));
        break;
    }
}

tw_status tw_expr_name(tw_arena *arena, const tw_expr *expr, const char **out)
{
    tw_text text = {.arena = arena};
    add_name(&text, expr);
    return tw_text_finish(&text, out);
}
