/* Terms that keep state with a graph: a network derived from it, or the running totals of a submodel.
 *
 * The state is made when the term first reads a graph, and follows it from then on (graph/journal.h). So such
 * a term is used like any other, and nests. If memory runs out its gains are 0, and tw_net_status says so. */
#ifndef TW_ERGM_TERMS_DERIVED_H
#define TW_ERGM_TERMS_DERIVED_H

#include "ergm/model.h"

/* The one dyad of the derived network that a dyad bears on. For none, i == j and it is never tied. If the
 * derived network is two-mode, i is in its first mode. */
typedef struct {
    tw_node i, j;
    bool without, with; /* whether it is tied when the original tie is absent, and when that is present */
} tw_image;

/* Undirected, i < j; or i == j, which a dyad-independent term takes for two nodes that are alike. It may read
 * the tie j->i of the net, if the derivation says so, and nothing else. */
typedef tw_image (*tw_image_rule)(const void *self, const tw_net *net, tw_node i, tw_node j);

typedef struct {
    bool directed;      /* the original network */
    tw_frame frame;     /* of the derived one */
    tw_image_rule rule; /* NULL for a copy */
    const void *self;
    tw_ties base;       /* what is derived from the network without ties */
    bool reads_reverse; /* if not, the rule is also called with net NULL */
} tw_recipe;

typedef struct tw_derivation tw_derivation;

tw_status tw_derivation_new(tw_arena *arena, tw_recipe recipe, tw_derivation **out);

/* `inner`, which was built on the derived frame, as a term of the original network. Terms of one derivation
 * share its state. It keeps the inner term's words, bounds and `shapes`, and is dyad-independent if that and
 * the rule are. Otherwise it claims to read everything and has no keys: a caller that knows better says so.
 */
tw_status tw_derived_term(tw_arena *arena, tw_derivation *derivation, const tw_term *inner, tw_term *out);

/* Those of a term on its own, on a network with those ties. */
tw_status tw_term_statistics(const tw_term *term, tw_frame frame, tw_ties ties, double *out);

/* Widens what a term declares that it reads, by all that those parts read. It can take no more tw_add_key. */
tw_status tw_term_inherit(tw_arena *arena, const tw_term *parts, size_t count, tw_term *term);

/* Sets a term's statistics from those of a submodel. */
typedef void (*tw_of_totals)(const void *self, const double *totals, double *out);

/* Makes `term`, whose statistics have been added, that function of a submodel on the same network. Sets its
 * change, `empty`, and all that it declares about what it reads. */
tw_status tw_function_term(tw_arena *arena, const tw_model *submodel, tw_of_totals function, const void *self,
                           tw_term *term);

/* The same for counts that are 0 without ties, and have no words or bounds of their own. */
tw_status tw_function_of_counts(tw_arena *arena, const tw_view *view, tw_term counts, tw_of_totals function,
                                const void *self, tw_term *term);

#endif
