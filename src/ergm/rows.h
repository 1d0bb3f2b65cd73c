/* A model's change statistics for a batch of dyads, which are added a sender at a time. Senders in a sparse
 * network have few dyads, and every short loop costs a mispredicted branch; so whatever can wait is done for
 * the whole batch. */
#ifndef TW_ERGM_ROWS_H
#define TW_ERGM_ROWS_H

#include "ergm/model.h"

enum { TW_BATCH = 128 };

typedef struct {
    const tw_net *net;
    size_t count;
    tw_tie dyads[TW_BATCH];
    double tied[TW_BATCH]; /* 1 or 0 */
    double *gains;         /* TW_BATCH for each statistic */

    /* The terms that are found in bulk; those with one statistic and no lists of partners; and the rest. */
    tw_model bulk, simple, others;
    struct tw_partner_rows **bulk_rows;
    tw_node sender;
    tw_toggle toggle;
    double *gain;
} tw_rows;

/* For one thread. Unless most dyads that a two-path spans will be added, `in_bulk` does not pay. It goes on
 * allocating from the arena. */
tw_status tw_rows_new(tw_arena *arena, const tw_model *model, bool in_bulk, tw_rows **out);

/* Empties the batch and takes a network, which must not change while it is read. */
tw_status tw_rows_start(tw_rows *self, const tw_net *net);

void tw_rows_aim(tw_rows *self, tw_node sender);
/* Adds dyads from the sender that was last aimed at, as many as there is room for, and returns how many. */
size_t tw_rows_add(tw_rows *self, const tw_node *receivers, size_t count);
/* Sets `tied` and `gains` for all that were added. */
void tw_rows_complete(tw_rows *self);

/* About how many nanoseconds that many dyads of a network take, among them its ties... */
double tw_rows_time(const tw_rows *self, const tw_net *net, double dyads);
/* ...and how many the gains of one dyad take on their own. */
double tw_change_time(const tw_model *model, const tw_net *net);

#endif
