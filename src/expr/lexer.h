/* Cuts an expression into tokens, for the parser. */
#ifndef TW_EXPR_LEXER_H
#define TW_EXPR_LEXER_H

#include "expr/expr.h"

typedef enum { TW_TOKEN_END, TW_TOKEN_NUMBER, TW_TOKEN_STRING, TW_TOKEN_NAME, TW_TOKEN_SYMBOL } tw_token_kind;

typedef struct {
    tw_token_kind kind;
    const char *text; /* without quotes or escapes */
    double number;
    tw_span span;
} tw_token;

bool tw_breaks_line(const char *source, size_t start, size_t end);

/* Whether it is `function`, `if` or `{`, which are calls only in the tree. */
bool tw_expr_is_keyword(const tw_expr *expr);

/* The first token at or after a place in the source. */
tw_status tw_next_token(tw_arena *arena, const char *source, size_t place, tw_token *out, tw_error *err);

#endif
