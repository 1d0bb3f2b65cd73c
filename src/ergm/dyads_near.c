/* The dyads of a sender that a walk must visit one by one. */
#include "ergm/dyad_walk.h"

enum { PATHS_A_VISIT = 4 };

typedef tw_dyad_walk walk;

/* A sender's near nodes, in `listed`: first those that have been sifted, then more with repeats among them.
 * Loops over short lists cost a mispredicted branch each, so the lists are joined first. */
typedef struct {
    size_t sifted, count;
} near_nodes;

TW_INLINE void sift(walk *self, tw_node i, near_nodes *near)
{
    tw_node *listed = self->listed;
    tw_node *near_to = self->near_to;
    const bool directed = self->net->frame.directed;
    size_t sifted = near->sifted;
    if (self->classes.count == 1) {
        /* The same, without waiting on a count in memory. */
        for (size_t k = sifted; k < near->count; k++) {
            const tw_node j = listed[sifted] = listed[k];
            sifted += (near_to[j] != i + 1) & ((j > i) | (directed & (j < i)));
            near_to[j] = i + 1;
        }
        self->far[0] -= (int64_t)(sifted - near->sifted);
    } else {
        for (size_t k = sifted; k < near->count; k++) {
            const tw_node j = listed[sifted] = listed[k];
            const int fresh = (near_to[j] != i + 1) & tw_walk_belongs_to(self, i, j);
            near_to[j] = i + 1;
            self->far[self->classes.of[j]] -= fresh;
            sifted += (size_t)fresh;
        }
    }
    *near = (near_nodes){sifted, sifted};
}

TW_INLINE void add_list(walk *self, tw_node i, const tw_neighbours *list, near_nodes *near)
{
    if (TW_RARELY(near->count > 2 * (size_t)self->net->frame.size)) {
        sift(self, i, near);
    }
    memcpy(self->listed + near->count, list->nodes, TW_LANES * sizeof *list->nodes);
    if (list->count > TW_LANES) {
        memcpy(self->listed + near->count, list->nodes, (size_t)list->count * sizeof *list->nodes);
    }
    near->count += (size_t)list->count;
}

/* Whether it has so many two-paths that listing their ends would cost more than visiting every node. */
static bool reaches_most(const walk *self, tw_node i)
{
    const tw_net *net = self->net;
    int64_t paths = 0;
    for (unsigned shapes = self->model->shapes; shapes != 0; shapes &= shapes - 1) {
        const int shape = __builtin_ctz(shapes);
        const tw_neighbours *middle = tw_net_neighbours(net, (tw_side)(shape >> 1), i);
        for (int k = 0; middle->count > TW_LANES && k < middle->count; k++) {
            paths += tw_net_degree(net, (tw_side) !(shape & 1), middle->nodes[k]);
        }
    }
    return paths > PATHS_A_VISIT * (int64_t)net->frame.size;
}

/* Those up to that many ties from a node, either way. In two modes, an even number leads to no dyad. */
static void add_around(walk *self, tw_node i, tw_node from, int steps, near_nodes *near)
{
    const tw_frame frame = self->net->frame;
    for (int side = TW_OUT; side <= (frame.directed ? TW_IN : TW_OUT); side++) {
        const tw_neighbours *list = tw_net_neighbours(self->net, (tw_side)side, from);
        if (frame.first_mode == 0 || from < frame.first_mode) {
            add_list(self, i, list, near);
        }
        for (int k = 0; steps > 1 && k < list->count; k++) {
            add_around(self, i, list->nodes[k], steps - 1, near);
        }
    }
}

void tw_walk_expect(const walk *self, tw_node i)
{
    enum { FIRST_NEIGHBOURS = 4 };
    const tw_net *net = self->net;
    for (unsigned shapes = self->model->shapes; shapes != 0; shapes &= shapes - 1) {
        const int shape = __builtin_ctz(shapes);
        const tw_node *middles = tw_net_neighbours(net, (tw_side)(shape >> 1), i)->nodes;
        for (int k = 0; k < FIRST_NEIGHBOURS; k++) {
            tw_net_prefetch(net, (tw_side) !(shape & 1), tw_either(middles[k] < 0, i, middles[k]));
        }
    }
}

size_t tw_walk_list_near(walk *self, tw_node i)
{
    const tw_net *net = self->net;
    near_nodes near = {0};
    if (tw_walk_looks_nearby(self) && reaches_most(self, i)) {
        for (tw_node j = 0; j < net->frame.size; j++) {
            self->listed[near.count++] = j;
        }
        sift(self, i, &near);
        return near.sifted;
    }
    if (self->steps > 0) {
        add_around(self, i, i, self->steps, &near);
    }
    add_list(self, i, tw_net_neighbours(net, TW_OUT, i), &near);
    if (self->missing != NULL) {
        add_list(self, i, tw_net_neighbours(self->missing, TW_OUT, i), &near);
    }
    if (self->holds->held_dyads != NULL) {
        add_list(self, i, tw_net_neighbours(self->holds->held_dyads, TW_OUT, i), &near);
    }
    if (net->frame.directed && tw_walk_looks_nearby(self)) {
        add_list(self, i, tw_net_neighbours(net, TW_IN, i), &near);
    }
    if (near.count == 0) {
        return 0;
    }
    for (unsigned shapes = tw_walk_looks_nearby(self) ? self->model->shapes : 0; shapes != 0;
         shapes &= shapes - 1) {
        const int shape = __builtin_ctz(shapes);
        const tw_neighbours *middle = tw_net_neighbours(net, (tw_side)(shape >> 1), i);
        for (int k = 0; k < middle->count; k++) {
            add_list(self, i, tw_net_neighbours(net, (tw_side) !(shape & 1), middle->nodes[k]), &near);
        }
    }
    sift(self, i, &near);
    return near.sifted;
}
