/* For operators that evaluate terms on another network: some of the ties, some of the nodes, or without
 * direction. */
#ifndef TW_ERGM_TERMS_SUBNETWORK_H
#define TW_ERGM_TERMS_SUBNETWORK_H

#include "ergm/terms/derived.h"
#include "ergm/terms/operator.h"

typedef struct tw_subnetwork tw_subnetwork;

struct tw_subnetwork {
    tw_recipe recipe;
    tw_view view;
    const char *prefix, *phrase; /* for names and meanings */
    /* Says what the term reads, given a copy of what the inner term does. */
    tw_status (*declare)(tw_build *build, const tw_subnetwork *self, tw_term *term);
};

/* Appends the terms of the argument `formula`, on that network. Sets the recipe's frames and the view's ties.
 */
tw_status tw_expand_on(tw_build *build, tw_subnetwork self, tw_terms *out);

#endif
