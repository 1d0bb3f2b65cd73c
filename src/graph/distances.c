/* Geodesic distances by breadth-first search from 256 nodes at once, a bit for each. A node is visited once
 * for each distance at which some of them reach it, and that is seldom more than a dozen, since they are
 * chosen close together. */
#include "graph/measurer.h"

enum { BATCH = 64 * TW_SOURCE_WORDS };

/* Numbers the nodes by their places, so that a component is one stretch of memory. */
static tw_status pack(tw_measurer *self, const tw_net *net, tw_node placed)
{
    if (self->next == NULL) {
        TW_CHECK(TW_NEW_LINES(&self->arena, self->seen, self->room));
        TW_CHECK(TW_NEW_LINES(&self->arena, self->front, self->room));
        TW_CHECK(TW_NEW_LINES(&self->arena, self->next, self->room));
    }
    TW_CHECK(TW_RESERVE(&self->arena, self->arcs, self->arc_capacity, 2 * (size_t)net->ties));
    size_t arcs = 0;
    for (tw_node v = 0; v < placed; v++) {
        const tw_neighbours *named = tw_net_neighbours(net, TW_OUT, self->order[v]);
        self->starts[v] = arcs;
        for (int k = 0; k < named->count; k++) {
            self->arcs[arcs++] = (uint32_t)self->place[named->nodes[k]];
        }
    }
    self->starts[placed] = arcs;
    return TW_OK;
}

/* Passes the front of each queued node on to its neighbours, and lists those. */
TW_INLINE size_t spread(const tw_measurer *self, size_t queued)
{
    size_t reached = 0;
    for (size_t q = 0; q < queued; q++) {
        const tw_node v = self->queue[q];
        const tw_sources front = self->front[v];
        const size_t end = self->starts[v + 1];
        for (size_t a = self->starts[v]; a < end; a++) {
            const uint32_t w = self->arcs[a];
            self->next[w] |= front;
            self->reached[reached] = (tw_node)w;
            reached += self->marks[w] == 0;
            self->marks[w] = 1;
        }
    }
    return reached;
}

/* Queues the listed nodes that some source has reached for the first time, and counts those pairs. */
TW_INLINE size_t settle(const tw_measurer *self, size_t reached, int64_t *pairs)
{
    size_t queued = 0;
    int64_t total = 0;
    for (size_t r = 0; r < reached; r++) {
        const tw_node w = self->reached[r];
        const tw_sources fresh = self->next[w] & ~self->seen[w];
        self->seen[w] |= fresh;
        self->front[w] = fresh;
        self->next[w] = (tw_sources){0};
        self->marks[w] = 0;
        const int count = __builtin_popcountll(fresh[0]) + __builtin_popcountll(fresh[1]) +
                          __builtin_popcountll(fresh[2]) + __builtin_popcountll(fresh[3]);
        total += count;
        self->queue[queued] = w;
        queued += count != 0;
    }
    *pairs += total;
    return queued;
}

/* `count` sources, spread evenly over the `among` nodes from `first`, and standing for them all. */
typedef struct {
    tw_node first;
    int64_t count, among;
    int64_t carry; /* of the rounding, so that the pairs add up */
} sources;

/* From that many of the sources, after the first `skipped`. */
static TW_VECTORISED void search(const tw_measurer *shared, sources *from, int64_t skipped, size_t count)
{
    const tw_measurer self = *shared; /* a copy, whose pointers no store can change */
    size_t queued = 0;
    for (; queued < count; queued++) {
        const tw_node v =
            from->first + (tw_node)((2 * (skipped + (int64_t)queued) + 1) * from->among / (2 * from->count));
        self.seen[v][queued / 64] = UINT64_C(1) << queued % 64;
        self.front[v] = self.seen[v];
        self.queue[queued] = v;
    }
    for (size_t distance = 1; queued > 0; distance++) {
        int64_t pairs = 0;
        queued = settle(&self, spread(&self, queued), &pairs);
        from->carry += pairs * from->among;
        self.counts[distance] += from->carry / from->count;
        from->carry %= from->count;
    }
}

/* The sources lie in the components from `component` on. */
static tw_status search_from(tw_measurer *self, sources from, size_t component)
{
    const tw_node *ends = self->component_ends;
    for (int64_t skipped = 0; skipped < from.count; skipped += BATCH) {
        const int64_t count = from.count - skipped < BATCH ? from.count - skipped : BATCH;
        const tw_node end = from.first + (tw_node)((skipped + count) * from.among / from.count);
        search(self, &from, skipped, (size_t)count);
        const tw_node lowest = component > 0 ? ends[component - 1] : 0;
        while (ends[component] < end) {
            component++;
        }
        memset(self->seen + lowest, 0, (size_t)(ends[component] - lowest) * sizeof *self->seen);
        component += ends[component] == end;
        TW_CHECK(self->run != NULL ? tw_run_poll(self->run, 0) : TW_OK);
    }
    return TW_OK;
}

tw_status tw_count_distances(tw_measurer *self, const tw_net *net)
{
    const size_t components = tw_find_components(self, net);
    const tw_node *ends = self->component_ends;
    TW_CHECK(pack(self, net, components > 0 ? ends[components - 1] : 0));

    /* One large component, or a run of small ones. */
    for (size_t component = 0, last = 0; component < components; component = ++last) {
        const tw_node first = component > 0 ? ends[component - 1] : 0;
        const bool large = ends[component] - first > TW_LARGEST_SEARCHED_COMPONENT;
        while (!large && last + 1 < components &&
               ends[last + 1] - ends[last] <= TW_LARGEST_SEARCHED_COMPONENT) {
            last++;
        }
        const int64_t among = ends[last] - first;
        TW_CHECK(
            search_from(self, (sources){first, large ? TW_SAMPLED_SOURCES : among, among, 0}, component));
    }

    int64_t carry = 0;
    const int64_t ways = net->frame.directed ? 1 : 2;
    self->counts[0] = tw_frame_pairs(net->frame);
    for (size_t distance = 1; self->counts[distance] > 0; distance++) {
        carry += self->counts[distance];
        self->counts[distance] = carry / ways;
        carry %= ways;
        self->counts[0] -= self->counts[distance];
    }
    return TW_OK;
}
