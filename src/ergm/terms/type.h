/* The kinds of term that a formula can name. Each is one constant, listed in its family's file. */
#ifndef TW_ERGM_TERMS_TYPE_H
#define TW_ERGM_TERMS_TYPE_H

#include "base/text.h"
#include "ergm/degree_sum.h"

enum { TW_MOST_ARGUMENTS = 8 };

/* In ergm's order. A list of them ends with {0}. */
typedef struct {
    const char *name;
    const char *initial; /* as a user would type it; NULL if it must be given */
    const char *doc;
} tw_arg;

enum {
    TW_UNDIRECTED = 1,
    TW_DIRECTED = 2,
    TW_TWO_MODE = 4,
    TW_ONE_MODE = TW_UNDIRECTED | TW_DIRECTED,
    TW_NOT_DIRECTED = TW_UNDIRECTED | TW_TWO_MODE,
    TW_ANY_NETWORK = TW_ONE_MODE | TW_TWO_MODE,
    TW_SEVERAL = 8, /* of any one kind, as the parts of a joint model */
};

typedef struct tw_build tw_build;

typedef struct {
    const char *name;
    const char *alias; /* another name that ergm has for it; may be NULL */
    const char *doc;
    const tw_arg *args; /* may be NULL */
    unsigned networks;
    const char *elsewhere; /* what serves on the other kinds of network; may be NULL */
    tw_status (*setup)(tw_build *build);
    /* In its place for an operator, which makes any number of terms and adds them with tw_terms_add. */
    tw_status (*expand)(tw_build *build, tw_terms *out);
    tw_ends ends;
    tw_trend trend;      /* unless it is curved */
    int variant;         /* tells a shared setup which term it serves */
    const char *example; /* shown by `tiewise terms`, and run by the tests on each kind of network */
} tw_term_type;

typedef struct {
    const char *title;
    const tw_term_type *types;
    size_t count;
} tw_term_family;

/* Ends with NULL. */
extern const tw_term_family *const tw_term_families[];

/* By name or alias. If there is none: NULL, and a message that suggests the nearest. */
const tw_term_type *tw_term_type_find(const char *name, tw_error *err);

size_t tw_term_type_argument_count(const tw_term_type *type);

/* One of TW_UNDIRECTED, TW_DIRECTED and TW_TWO_MODE. */
unsigned tw_frame_kind(tw_frame frame);

/* Such as "undirected or two-mode". */
const char *tw_networks_name(unsigned networks);

#endif
