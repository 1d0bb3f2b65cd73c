/* What the functions of text share. */
#ifndef TW_EXPR_TEXTS_H
#define TW_EXPR_TEXTS_H

#include "expr/builtin.h"

/* Adds its result to `text`, or returns it if that is a number. */
typedef double (*tw_text_rule)(const void *self, const char *cell, tw_text *text);

/* Applies a rule to each cell of an argument. A missing cell stays so. */
tw_status tw_map_texts(tw_invocation *call, size_t parameter, tw_type type, tw_text_rule rule,
                       const void *self, tw_value *out);

/* Runs a function while the C library, on this thread, takes text as UTF-8. */
tw_status tw_with_characters(tw_invocation *call, tw_status (*apply)(tw_invocation *, tw_value *),
                             tw_value *out);

/* At most to the end of the text. */
const char *tw_skip_characters(const char *text, size_t count);

#endif
