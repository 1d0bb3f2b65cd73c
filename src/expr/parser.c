/* Precedence climbing over R's operators. */
#include <string.h>

#include "expr/lexer.h"

typedef enum {
    NO_OPERATOR,
    FORMULA,
    OR,
    AND,
    NOT,
    COMPARISON,
    SUM,
    PRODUCT,
    SPECIAL,
    RANGE,
    SIGN,
    POWER,
    MEMBER,
} precedence;

static const struct {
    const char *symbol;
    precedence infix, prefix;
} operators[] = {
    {"~", FORMULA, FORMULA},
    {"|", OR, NO_OPERATOR},
    {"||", OR, NO_OPERATOR},
    {"&", AND, NO_OPERATOR},
    {"&&", AND, NO_OPERATOR},
    {"!", NO_OPERATOR, NOT},
    {"==", COMPARISON, NO_OPERATOR},
    {"!=", COMPARISON, NO_OPERATOR},
    {"<", COMPARISON, NO_OPERATOR},
    {">", COMPARISON, NO_OPERATOR},
    {"<=", COMPARISON, NO_OPERATOR},
    {">=", COMPARISON, NO_OPERATOR},
    {"+", SUM, SIGN},
    {"-", SUM, SIGN},
    {"*", PRODUCT, NO_OPERATOR},
    {"/", PRODUCT, NO_OPERATOR},
    {":", RANGE, NO_OPERATOR},
    {"^", POWER, NO_OPERATOR},
    {"**", POWER, NO_OPERATOR},
    {"$", MEMBER, NO_OPERATOR},
    {"[", MEMBER, NO_OPERATOR},
    {"[[", MEMBER, NO_OPERATOR},
};

typedef struct {
    tw_arena *arena;
    tw_error *err;
    tw_token token;    /* the next one, not yet taken */
    tw_span last_span; /* of the one before it */
    int depth;
} parser;

static tw_status parse_above(parser *p, precedence floor, tw_expr *out);

static tw_status advance(parser *p)
{
    p->last_span = p->token.span;
    return tw_next_token(p->arena, p->last_span.source, p->last_span.end, &p->token, p->err);
}

static bool is_symbol(const tw_token *token, const char *symbol)
{
    return token->kind == TW_TOKEN_SYMBOL && strcmp(token->text, symbol) == 0;
}

static precedence precedence_of(const tw_token *token, bool prefix)
{
    for (size_t k = 0; k < TW_COUNT(operators); k++) {
        if (is_symbol(token, operators[k].symbol)) {
            return prefix ? operators[k].prefix : operators[k].infix;
        }
    }
    return !prefix && token->kind == TW_TOKEN_SYMBOL && token->text[0] == '%' ? SPECIAL : NO_OPERATOR;
}

static tw_status refuse_depth(const parser *p)
{
    return tw_fail_at(p->last_span, p->err, "This is nested more than %d levels deep.",
                      TW_DEEPEST_EXPRESSION);
}

static tw_status refuse_token(const parser *p, const char *expected)
{
    tw_error_set(p->err, "Expected %s here.", expected);
    if (is_symbol(&p->token, "=")) {
        tw_error_append(p->err, " To test for equality, write ==.");
    }
    return tw_point_at(p->token.span, p->err);
}

static tw_status adopt(const parser *p, tw_expr *parent, const tw_expr *operand)
{
    TW_CHECK(TW_RESERVE(p->arena, parent->operands, parent->capacity, parent->count + 1));
    parent->operands[parent->count++] = *operand;
    parent->height = operand->height >= parent->height ? operand->height + 1 : parent->height;
    parent->span.end = operand->span.end;
    return parent->height > TW_DEEPEST_EXPRESSION ? refuse_depth(p) : TW_OK;
}

static tw_status parse_operand(parser *p, precedence floor, tw_expr *parent)
{
    tw_expr operand = {0};
    TW_CHECK(parse_above(p, floor, &operand));
    return adopt(p, parent, &operand);
}

static tw_status close_bracket(parser *p, tw_span opening, const char *expected, tw_expr *expr)
{
    if (p->token.kind == TW_TOKEN_END) {
        return tw_fail_at(opening, p->err, "This bracket is never closed.");
    }
    if (!is_symbol(&p->token, opening.source[opening.start] == '(' ? ")" : "]")) {
        return refuse_token(p, expected);
    }
    expr->span.end = p->token.span.end;
    return advance(p);
}

static tw_status parse_argument(parser *p, tw_expr *call)
{
    tw_expr argument = {0};
    TW_CHECK(parse_above(p, NO_OPERATOR, &argument));
    if (is_symbol(&p->token, "=") && (argument.kind == TW_EXPR_NAME || argument.kind == TW_EXPR_STRING)) {
        const tw_expr label = argument;
        TW_CHECK(advance(p));
        TW_CHECK(parse_above(p, NO_OPERATOR, &argument));
        argument.label = label.text;
        argument.label_span = label.span;
    }
    return adopt(p, call, &argument);
}

/* From the opening bracket to the closing one. */
static tw_status parse_arguments(parser *p, tw_expr *call)
{
    const tw_span opening = p->token.span;
    TW_CHECK(advance(p));
    bool more = !is_symbol(&p->token, ")") && p->token.kind != TW_TOKEN_END;
    while (more) {
        TW_CHECK(parse_argument(p, call));
        more = is_symbol(&p->token, ",");
        TW_CHECK(more ? advance(p) : TW_OK);
    }
    for (size_t bracket = opening.start; bracket < opening.end; bracket++) {
        TW_CHECK(close_bracket(p, opening, "a comma or a closing bracket", call));
    }
    return TW_OK;
}

static tw_status parse_primary(parser *p, tw_expr *out)
{
    const tw_token token = p->token;
    *out = (tw_expr){.text = token.text, .number = token.number, .span = token.span};
    if (token.kind == TW_TOKEN_END) {
        return tw_fail_at(p->last_span, p->err, "Something must follow this.");
    }
    const precedence prefix = precedence_of(&token, true);
    if (token.kind == TW_TOKEN_SYMBOL && prefix == NO_OPERATOR && !is_symbol(&token, "(")) {
        return refuse_token(p, "a name or a value");
    }
    TW_CHECK(advance(p));
    if (prefix != NO_OPERATOR) {
        out->kind = TW_EXPR_PREFIX;
        return parse_operand(p, prefix, out);
    }
    if (token.kind == TW_TOKEN_SYMBOL) {
        out->kind = TW_EXPR_PARENTHESES;
        TW_CHECK(parse_operand(p, NO_OPERATOR, out));
        return close_bracket(p, token.span, "an operator or a closing bracket", out);
    }
    if (token.kind == TW_TOKEN_NAME) {
        out->kind = is_symbol(&p->token, "(") ? TW_EXPR_CALL : TW_EXPR_NAME;
        TW_CHECK(out->kind == TW_EXPR_CALL ? parse_arguments(p, out) : TW_OK);
        /* A function's body is its last operand. */
        return tw_expr_is(out, TW_EXPR_CALL, "function") ? parse_operand(p, NO_OPERATOR, out) : TW_OK;
    }
    out->kind = token.kind == TW_TOKEN_NUMBER ? TW_EXPR_NUMBER : TW_EXPR_STRING;
    return TW_OK;
}

/* Makes `left` the first operand of the operator that comes next, and reads the other. */
static tw_status parse_infix(parser *p, precedence level, tw_expr *left)
{
    const bool index = p->token.text[0] == '[';
    if (!is_symbol(&p->token, "+") || !tw_expr_is(left, TW_EXPR_INFIX, "+")) {
        const tw_expr first = *left;
        *left = (tw_expr){.kind = index ? TW_EXPR_INDEX : TW_EXPR_INFIX,
                          .text = level == POWER ? "^" : p->token.text,
                          .span = first.span};
        TW_CHECK(adopt(p, left, &first));
    }
    if (index) {
        return parse_arguments(p, left);
    }
    TW_CHECK(advance(p));
    TW_CHECK(parse_operand(p, level == POWER ? SIGN : level, left));
    if (level == COMPARISON && precedence_of(&p->token, false) == COMPARISON) {
        return tw_fail_at(p->token.span, p->err, "Comparisons cannot be chained. Join them with &.");
    }
    return TW_OK;
}

static tw_status parse_above(parser *p, precedence floor, tw_expr *out)
{
    if (p->depth++ > TW_DEEPEST_EXPRESSION) {
        return refuse_depth(p);
    }
    TW_CHECK(parse_primary(p, out));
    while (precedence_of(&p->token, false) > floor) {
        TW_CHECK(parse_infix(p, precedence_of(&p->token, false), out));
    }
    p->depth--;
    return TW_OK;
}

tw_status tw_expr_parse(tw_arena *arena, const char *source, const tw_expr **out, tw_error *err)
{
    if (strlen(source) > TW_LONGEST_EXPRESSION) {
        return tw_fail(err, TW_BAD_INPUT, "A formula may be at most %d bytes long.", TW_LONGEST_EXPRESSION);
    }
    parser p = {.arena = arena, .err = err};
    tw_expr *expr = NULL;
    TW_CHECK(TW_NEW(arena, expr, 1));
    TW_CHECK(tw_printf(arena, &p.token.span.source, "%s", source));
    TW_CHECK(advance(&p));
    if (p.token.kind == TW_TOKEN_END) {
        return tw_fail(err, TW_BAD_INPUT, "The formula is empty.");
    }
    TW_CHECK(parse_above(&p, NO_OPERATOR, expr));
    if (is_symbol(&p.token, ")") || is_symbol(&p.token, "]")) {
        return tw_fail_at(p.token.span, err, "This closes a bracket that was never opened.");
    }
    if (p.token.kind != TW_TOKEN_END) {
        return refuse_token(&p, "an operator such as +");
    }
    *out = expr;
    return TW_OK;
}

bool tw_expr_is(const tw_expr *expr, tw_expr_kind kind, const char *text)
{
    return expr->kind == kind && strcmp(expr->text, text) == 0;
}
