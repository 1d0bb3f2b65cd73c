/* The state of the walk of dyads.h, for the files that make it up. */
#ifndef TW_ERGM_DYAD_WALK_H
#define TW_ERGM_DYAD_WALK_H

#include "ergm/dyads.h"

/* Goes through the senders class by class. A sender's near dyads are visited one by one; the rest of those
 * between two classes are alike, and are visited as one group. */
struct tw_dyad_walk {
    const tw_model *model;
    const tw_net *net, *missing;
    tw_classes by_keys, classes; /* the second are split by degrees too, where those matter */
    tw_classes peers;            /* those by block */
    double peer_pairs;
    const tw_constraints *holds; /* never NULL */
    double *values;
    tw_toggle toggle;
    double *gain;
    tw_dyad_visitor visit;
    tw_sender_visitor visit_row; /* may be NULL */
    void *context;
    tw_node *near_to; /* for each node, the last sender that it was near to, plus 1 */
    tw_node *listed;  /* receivers to visit */
    int steps;        /* all within that many ties, either way, are near */
    bool marked; /* `near_to` is that of the sender in hand, so other dyads need no search for partners */
    /* By the receiver's class, for the present class of senders. */
    int64_t *far;     /* dyads not visited */
    tw_tie *examples; /* one of them */
    size_t *lacking;  /* the classes that have no example yet */
    size_t lacking_count;
    /* If not 0, the dyads between two classes are not alike, and this share of them is drawn. */
    double share_drawn;
    tw_rng rng;
};

/* An undirected dyad belongs to the end that comes first by class, then by node. */
TW_INLINE bool tw_walk_belongs_to(const tw_dyad_walk *self, tw_node i, tw_node j)
{
    const int32_t *class_of = self->classes.of;
    if (self->net->frame.directed) {
        return i != j;
    }
    return ((int64_t)class_of[i] << 32 | i) < ((int64_t)class_of[j] << 32 | j);
}

TW_INLINE bool tw_walk_looks_nearby(const tw_dyad_walk *self)
{
    const tw_reach reach = self->model->reach;
    return (reach == TW_READS_NEARBY || reach == TW_READS_PARTNERS) && self->net->frame.first_mode == 0;
}

/* Lists and marks the near nodes whose dyads belong to i, and counts them. */
size_t tw_walk_list_near(tw_dyad_walk *self, tw_node i);
/* Asks the cache for what that will read. */
void tw_walk_expect(const tw_dyad_walk *self, tw_node i);

#endif
