/* Covariates of pairs, as terms take them: a matrix, or another network. */
#ifndef TW_ERGM_TERMS_COVARIATE_H
#define TW_ERGM_TERMS_COVARIATE_H

#include "ergm/terms/build.h"

typedef struct {
    const char *name;
    bool is_network;
    tw_term value; /* only its `change` and `self`, which give a dyad's value */
} tw_covariate;

/* A name, in quotes or, as R users write it, bare. Leaves `out` alone if the argument was not given. */
tw_status tw_arg_name(tw_build *build, const char *argument, const char **out);

/* If the argument was not given, it is the observed network, without a name. It must be symmetric if that is
 * asked for, or the network is undirected. Sets the term's `reads_pairs`. */
tw_status tw_arg_covariate(tw_build *build, const char *argument, bool symmetric, tw_covariate *out);

TW_INLINE double tw_covariate_at(const tw_covariate *covariate, tw_node i, tw_node j)
{
    double value = 0;
    tw_toggle dyad;
    dyad.i = i;
    dyad.j = j;
    covariate->value.change(&covariate->value, &dyad, &value);
    return value;
}

/* The dyads of the modelled network at which it is not 0, in no order. */
tw_status tw_covariate_dyads(tw_build *build, const tw_covariate *covariate, tw_ties *out);

#endif
