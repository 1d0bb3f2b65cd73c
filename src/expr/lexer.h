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

/* The first token at or after a place in the source. */
tw_status tw_next_token(tw_arena *arena, const char *source, size_t place, tw_token *out, tw_error *err);

#endif
