/* Every dyad's change statistics, without visiting every dyad: distant pairs of like nodes share theirs. */
#ifndef TW_ERGM_DYADS_H
#define TW_ERGM_DYADS_H

#include "base/random.h"
#include "ergm/classes.h"

typedef enum { TW_DYAD_EMPTY, TW_DYAD_TIED, TW_DYAD_MISSING } tw_dyad_state;

/* `count` dyads with the same state and change statistics, of which `example` is one. In an undirected
 * network the example's ends come in either order. */
typedef struct {
    tw_tie example;
    tw_dyad_state state;
    double count;
    const double *gain;
    bool fixed; /* the model's constraints keep them as they are, given the rest of the network */
    const tw_classes *classes; /* of a network of its own: several dyads are between two of these */
} tw_dyad_group;

typedef tw_status (*tw_dyad_visitor)(void *context, const tw_dyad_group *group);

/* Covers each dyad of the model's view once, missing ties counting as absent; but where the constraints hold
 * dyads finely, held ones may be left out. If `labels` is given, the
 * dyads of a group also agree in their ends' labels. Memory is linear in nodes and ties. Time is that of
 * the two-paths (three-paths for gwdsp and its like) plus the pairs of node classes; of all pairs if a term
 * reads anything, or reads pairs. */
tw_status tw_dyads_visit(const tw_model *model, const int *labels, tw_dyad_visitor visit, void *context,
                         tw_run *run);

/* The same for a view with no missing ties, unless there are more than `most_groups` pairs of classes. Then
 * *drawn is set, and about `draws` distant dyads, picked at random, stand for the others. */
typedef struct {
    double most_groups, draws;
    uint64_t stream;
} tw_dyad_budget;

tw_status tw_dyads_visit_within(const tw_model *model, tw_dyad_budget budget, tw_dyad_visitor visit,
                                void *context, tw_run *run, bool *drawn);

/* The same for any network of the model's frame, again and again without setting up. */
typedef struct tw_dyad_walk tw_dyad_walk;

tw_status tw_dyad_walk_new(tw_arena *arena, const tw_model *model, const int *labels, tw_dyad_walk **out);
/* Takes a network, and gives the classes of node that its groups will be between. */
tw_status tw_dyad_walk_start(tw_dyad_walk *self, const tw_net *net, const tw_classes **classes);
/* From now on the dyads that are not grouped go to this visitor, by sender and without their gains. The other
 * visitor may then be NULL. */
typedef tw_status (*tw_sender_visitor)(void *context, tw_node sender, const tw_node *receivers, size_t count);
void tw_dyad_walk_leave_rows(tw_dyad_walk *self, tw_sender_visitor visit);
/* About how many groups there will be. */
double tw_dyad_walk_size(const tw_dyad_walk *self);
/* The share of the pairs of classes that it will group dyads by. */
double tw_dyad_walk_grouped(const tw_dyad_walk *self);
/* Goes by the class of the example's first end: its near dyads one by one, then one group of the rest for
 * each class of second end. `missing` and `run` may be NULL. */
tw_status tw_dyad_walk_visit(tw_dyad_walk *self, const tw_net *missing, tw_dyad_visitor visit, void *context,
                             tw_run *run);

/* tw_model_change, where the ends are known to have no tie and no partner in common. */
TW_INLINE void tw_model_change_apart(const tw_model *model, const tw_net *net, tw_node i, tw_node j,
                                     tw_toggle *toggle, double *gain)
{
    tw_toggle_aim(toggle, NULL, i, j, 0);
    toggle->net = net;
    memset(toggle->partner_count, 0, sizeof toggle->partner_count);
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        term->change(term, toggle, gain + term->first);
    }
}

/* The log-odds of a tie with those gains. A gain of 0 cancels an infinite coefficient; where infinities
 * conflict, the one that forbids the tie wins. */
double tw_log_odds(size_t count, const double *coefficients, const double *gain);

#endif
