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
    {"|>", SPECIAL, NO_OPERATOR},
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
    bool in_braces; /* and in no brackets inside them, so that a line can end a statement */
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

static bool is_word(const tw_token *token, const char *word)
{
    return token->kind == TW_TOKEN_NAME && strcmp(token->text, word) == 0 &&
           token->span.source[token->span.start] != '`';
}

static bool starts_statement(const parser *p)
{
    return p->in_braces && tw_breaks_line(p->last_span.source, p->last_span.end, p->token.span.start);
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
    if (is_symbol(&p->token, "<-")) {
        return tw_fail_at(p->token.span, p->err,
                          "Nothing can be assigned here. To compare with a negative number, write '< -'.");
    }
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
    if (call->kind == TW_EXPR_INDEX && (is_symbol(&p->token, ",") || is_symbol(&p->token, "]"))) {
        return adopt(p, call, &(tw_expr){TW_EXPR_NAME, "", .span = p->last_span});
    }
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
    const bool in_braces = p->in_braces;
    p->in_braces = false;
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
    p->in_braces = in_braces;
    return TW_OK;
}

/* After the opening bracket. */
static tw_status parse_parenthesised(parser *p, tw_span opening, tw_expr *parent)
{
    const bool in_braces = p->in_braces;
    p->in_braces = false;
    TW_CHECK(parse_operand(p, NO_OPERATOR, parent));
    p->in_braces = in_braces;
    return close_bracket(p, opening, "an operator or a closing bracket", parent);
}

static tw_status parse_statement(parser *p, tw_expr *block)
{
    tw_expr statement = {0};
    TW_CHECK(parse_above(p, NO_OPERATOR, &statement));
    if (statement.kind == TW_EXPR_NAME && (is_symbol(&p->token, "<-") || is_symbol(&p->token, "="))) {
        const tw_expr name = statement;
        statement = (tw_expr){TW_EXPR_INFIX, "<-", .span = name.span};
        TW_CHECK(adopt(p, &statement, &name));
        TW_CHECK(advance(p));
        TW_CHECK(parse_operand(p, NO_OPERATOR, &statement));
    }
    const bool ended =
        is_symbol(&p->token, ";") || is_symbol(&p->token, "}") || p->token.kind == TW_TOKEN_END;
    return ended || starts_statement(p) ? adopt(p, block, &statement) : refuse_token(p, "a new line, ; or }");
}

/* After the opening brace. */
static tw_status parse_block(parser *p, tw_expr *block)
{
    const tw_span opening = block->span;
    const bool in_braces = p->in_braces;
    p->in_braces = true;
    block->kind = TW_EXPR_CALL;
    while (!is_symbol(&p->token, "}")) {
        if (p->token.kind == TW_TOKEN_END) {
            return tw_fail_at(opening, p->err, "This brace is never closed.");
        }
        TW_CHECK(is_symbol(&p->token, ";") ? advance(p) : parse_statement(p, block));
    }
    p->in_braces = in_braces;
    block->span.end = p->token.span.end;
    return advance(p);
}

/* A call from its opening bracket, with what follows that of `function` or `if`. */
static tw_status parse_call(parser *p, tw_expr *call)
{
    const bool branches = strcmp(call->text, "if") == 0;
    call->kind = TW_EXPR_CALL;
    TW_CHECK(parse_arguments(p, call));
    if (branches && call->count != 1) {
        return tw_fail_at(call->span, p->err, "Give `if` one condition.");
    }
    TW_CHECK(branches || strcmp(call->text, "function") == 0 ? parse_operand(p, NO_OPERATOR, call) : TW_OK);
    if (!branches || !is_word(&p->token, "else")) {
        return TW_OK;
    }
    TW_CHECK(advance(p));
    return parse_operand(p, NO_OPERATOR, call);
}

static tw_status parse_primary(parser *p, tw_expr *out)
{
    const tw_token token = p->token;
    *out = (tw_expr){.text = token.text, .number = token.number, .span = token.span};
    if (token.kind == TW_TOKEN_END) {
        return tw_fail_at(p->last_span, p->err, "Something must follow this.");
    }
    const precedence prefix = precedence_of(&token, true);
    if (token.kind == TW_TOKEN_SYMBOL && prefix == NO_OPERATOR && strchr("({\\", token.text[0]) == NULL) {
        return refuse_token(p, "a name or a value");
    }
    TW_CHECK(advance(p));
    if (prefix != NO_OPERATOR) {
        out->kind = TW_EXPR_PREFIX;
        return parse_operand(p, prefix, out);
    }
    if (is_symbol(&token, "(")) {
        out->kind = TW_EXPR_PARENTHESES;
        return parse_parenthesised(p, token.span, out);
    }
    if (is_symbol(&token, "{")) {
        return parse_block(p, out);
    }
    if (is_symbol(&token, "\\")) {
        out->text = "function";
        return is_symbol(&p->token, "(") ? parse_call(p, out)
                                         : refuse_token(p, "a function's arguments in brackets");
    }
    if (token.kind == TW_TOKEN_NAME) {
        out->kind = TW_EXPR_NAME;
        return is_symbol(&p->token, "(") && !starts_statement(p) ? parse_call(p, out) : TW_OK;
    }
    out->kind = token.kind == TW_TOKEN_NUMBER ? TW_EXPR_NUMBER : TW_EXPR_STRING;
    return TW_OK;
}

/* x |> f(y) is f(x, y). */
static tw_status parse_pipe(parser *p, tw_expr *left)
{
    const tw_expr first = *left;
    tw_expr call = {0};
    TW_CHECK(advance(p));
    TW_CHECK(parse_above(p, SPECIAL, &call));
    if (call.kind != TW_EXPR_CALL || tw_expr_is_keyword(&call)) {
        return tw_fail_at(call.span, p->err, "A call must follow |>, as in x |> log().");
    }
    *left = (tw_expr){TW_EXPR_CALL, call.text, .span = first.span};
    TW_CHECK(adopt(p, left, &first));
    for (size_t k = 0; k < call.count; k++) {
        TW_CHECK(adopt(p, left, &call.operands[k]));
    }
    left->span.end = call.span.end;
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
    while (precedence_of(&p->token, false) > floor && !starts_statement(p)) {
        TW_CHECK(is_symbol(&p->token, "|>") ? parse_pipe(p, out)
                                            : parse_infix(p, precedence_of(&p->token, false), out));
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

bool tw_expr_is_keyword(const tw_expr *expr)
{
    return tw_expr_is(expr, TW_EXPR_CALL, "function") || tw_expr_is(expr, TW_EXPR_CALL, "if") ||
           tw_expr_is(expr, TW_EXPR_CALL, "{");
}

bool tw_expr_is(const tw_expr *expr, tw_expr_kind kind, const char *text)
{
    return expr->kind == kind && strcmp(expr->text, text) == 0;
}
