/* The estimates that meta combines, from saved fits or from tables. */
#ifndef TW_COMMANDS_META_INPUT_H
#define TW_COMMANDS_META_INPUT_H

#include "base/index.h"
#include "commands/command.h"

typedef struct {
    size_t group, term;
    double estimate, std_error;
    bool fixed;     /* an offset, or held at 0 for a test */
    double score_z; /* of that test; else NaN */
} tw_group_estimate;

typedef struct {
    const char *name;
    const char *failure; /* why it has no estimates at all; else NULL */
} tw_meta_name;

/* In order of first appearance. */
typedef struct {
    tw_meta_name *items;
    size_t capacity;
    tw_index index;
} tw_meta_names;

/* All in the request's arena. No two estimates have the same group and term. */
typedef struct {
    tw_meta_names groups, terms;
    tw_group_estimate *estimates;
    size_t count, capacity;
    const char *family;  /* the kind of the fits; NULL if there are only tables */
    const char *formula; /* of the first */
    bool several_formulas, pseudo_likelihood, tapered;
} tw_meta_input;

enum { TW_MOST_META_CELLS = 1000000 }; /* groups times terms */

tw_status tw_meta_input_read(const tw_request *request, tw_meta_input *out, tw_error *err);

#endif
