/* The gains of a sum over shared partners for many empty dyads from one node. Those dyads share their
 * two-paths, so finding them together takes a fraction of the time of partner_change.h. */
#ifndef TW_ERGM_TERMS_PARTNER_ROWS_H
#define TW_ERGM_TERMS_PARTNER_ROWS_H

#include "ergm/terms/partner_change.h"

typedef struct tw_partner_rows tw_partner_rows;

/* For one thread. *out is NULL if the term is no such sum, or would need too large a table. It goes on
 * allocating from the arena. */
tw_status tw_partner_rows_new(tw_arena *arena, const tw_term *term, tw_frame frame, tw_partner_rows **out);

/* Takes a network, which must not change while it is read. */
tw_status tw_partner_rows_start(tw_partner_rows *self, const tw_net *net);

/* Takes a sender, whose dyads can then be read. The gain of one that is tied means nothing. */
void tw_partner_rows_aim(tw_partner_rows *self, tw_node sender);
void tw_partner_rows_read(const tw_partner_rows *self, const tw_node *receivers, size_t count, double *gains);

/* About how many nanoseconds it takes to start on that network and to aim at every sender. */
double tw_partner_rows_time(const tw_partner_rows *self, const tw_net *net);

#endif
