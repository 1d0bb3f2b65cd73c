/* A view of some of another view's nodes, as a network of their own. */
#ifndef TW_DATA_INDUCE_H
#define TW_DATA_INDUCE_H

#include "data/data.h"

/* `places` has each node's number in the new frame, rising within each of its modes, or -1. A frame with two
 * modes may be cut from a network with one, and then has the ties from its first to its second. */

/* A dyad of a network that is directed or not, in the new frame. Its ends are equal if it is not there. */
TW_INLINE tw_tie tw_induced_dyad(const tw_node *places, tw_frame frame, bool directed, tw_tie dyad)
{
    const bool swap = !directed && places[dyad.to] < places[dyad.from];
    const tw_node from = places[swap ? dyad.to : dyad.from];
    const tw_node to = places[swap ? dyad.from : dyad.to];
    const bool inside =
        (from | to) >= 0 && to >= frame.first_mode && (frame.first_mode == 0 || from < frame.first_mode);
    return inside ? (tw_tie){from, to} : (tw_tie){0, 0};
}

/* The view has no ties. Its data have the nodes' attributes, and only those covariates of pairs and other
 * networks whose names occur in `text`, since each is a copy. */
tw_status tw_view_induce(tw_arena *arena, const tw_view *view, const tw_node *places, tw_frame frame,
                         const char *text, tw_view *out, tw_error *err);

/* Whether two networks of one data set tie the same nodes: second modes of one size may be different things.
 */
bool tw_networks_share_nodes(const tw_network *a, const tw_network *b);

#endif
