#include "graph/measurer.h"

tw_status tw_measurer_new(tw_frame frame, tw_run *run, tw_measurer **out)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    tw_measurer *self = NULL;
    TW_CHECK(TW_NEW_LINES(&arena, self, 1));
    const size_t room = (size_t)frame.size + 1;
    *self = (tw_measurer){.arena = arena, .run = run, .room = room};
    TW_TRY(TW_NEW(&self->arena, self->counts, room + TW_TRIAD_TYPES));
    TW_TRY(TW_NEW(&self->arena, self->marks, room));
    TW_TRY(TW_NEW(&self->arena, self->queue, room));
    TW_TRY(TW_NEW(&self->arena, self->reached, room));
    TW_TRY(TW_NEW(&self->arena, self->order, room));
    TW_TRY(TW_NEW(&self->arena, self->component_ends, room));
    TW_TRY(TW_NEW(&self->arena, self->place, room));
    TW_TRY(TW_NEW(&self->arena, self->starts, room));
    *out = self;
    self = NULL;
done:
    tw_measurer_free(self);
    return status;
}

void tw_measurer_free(tw_measurer *measurer)
{
    if (measurer != NULL) {
        tw_arena_free(&measurer->arena);
    }
}

static void count_degrees(const tw_net *net, tw_side side, tw_node first, tw_node end, int64_t *counts)
{
    for (tw_node i = first; i < end; i++) {
        counts[tw_net_degree(net, side, i)]++;
    }
}

static TW_VECTORISED void count_edgewise_partners(const tw_net *net, int64_t *counts)
{
    for (tw_node i = 0; i < net->frame.size; i++) {
        const tw_neighbours *named = tw_net_neighbours(net, TW_OUT, i);
        for (int k = 0; k < named->count; k++) {
            const tw_node j = named->nodes[k];
            if (net->frame.directed || i < j) {
                counts[tw_net_count_common(net, TW_OUT, i, TW_IN, j)]++;
            }
        }
    }
}

/* Lists the nodes two steps from i in `reached`, and leaves each one's number of paths in its mark. */
static size_t follow_two_paths(tw_measurer *self, const tw_net *net, tw_node i)
{
    size_t found = 0;
    const tw_neighbours *named = tw_net_neighbours(net, TW_OUT, i);
    for (int k = 0; k < named->count; k++) {
        const tw_neighbours *onward = tw_net_neighbours(net, TW_OUT, named->nodes[k]);
        for (int l = 0; l < onward->count; l++) {
            const tw_node j = onward->nodes[l];
            self->reached[found] = j;
            found += self->marks[j]++ == 0;
        }
    }
    return found;
}

static void count_dyadwise_partners(tw_measurer *self, const tw_net *net)
{
    int64_t sharing = 0;
    for (tw_node i = 0; i < net->frame.size; i++) {
        const size_t found = follow_two_paths(self, net, i);
        for (size_t k = 0; k < found; k++) {
            const tw_node j = self->reached[k];
            const bool counted = net->frame.directed ? i != j : i < j;
            self->counts[self->marks[j]] += counted;
            sharing += counted;
            self->marks[j] = 0;
        }
    }
    self->counts[0] = tw_frame_pairs(net->frame) - sharing;
}

/* Depth first, so that nodes near in the order are near in the graph. */
static tw_node place_component(tw_measurer *self, const tw_net *net, tw_node root, tw_node placed)
{
    size_t waiting = 0;
    self->queue[waiting++] = root;
    self->place[root] = 0;
    while (waiting > 0) {
        const tw_node i = self->queue[--waiting];
        self->place[i] = placed;
        self->order[placed++] = i;
        for (int side = TW_OUT; side <= (net->frame.directed ? TW_IN : TW_OUT); side++) {
            const tw_neighbours *list = tw_net_neighbours(net, (tw_side)side, i);
            for (int k = 0; k < list->count; k++) {
                const tw_node j = list->nodes[k];
                const bool is_new = self->place[j] < 0;
                self->queue[waiting] = j;
                waiting += is_new;
                self->place[j] += is_new;
            }
        }
    }
    return placed;
}

size_t tw_find_components(tw_measurer *self, const tw_net *net)
{
    memset(self->place, -1, (size_t)net->frame.size * sizeof *self->place);
    size_t components = 0;
    tw_node placed = 0;
    for (tw_node i = 0; i < net->frame.size; i++) {
        if (self->place[i] < 0 && tw_net_degree(net, TW_OUT, i) > 0) {
            placed = place_component(self, net, i, placed);
            self->component_ends[components++] = placed;
        }
    }
    return components;
}

static void count_components(tw_measurer *self, const tw_net *net, bool by_size)
{
    const size_t components = tw_find_components(self, net);
    tw_node placed = 0;
    for (size_t c = 0; c < components; c++) {
        self->counts[by_size ? self->component_ends[c] - placed : 0]++;
        placed = self->component_ends[c];
    }
    self->counts[by_size ? 1 : 0] += net->frame.size - placed;
}

static tw_status count(tw_measurer *self, const tw_net *net, tw_measure measure)
{
    const tw_frame frame = net->frame;
    switch (measure) {
    case TW_IN_DEGREES:
        count_degrees(net, TW_IN, 0, frame.size, self->counts);
        break;
    case TW_FIRST_MODE_DEGREES:
        count_degrees(net, TW_OUT, 0, frame.first_mode, self->counts);
        break;
    case TW_SECOND_MODE_DEGREES:
        count_degrees(net, TW_OUT, frame.first_mode, frame.size, self->counts);
        break;
    case TW_EDGEWISE_PARTNERS:
        count_edgewise_partners(net, self->counts);
        break;
    case TW_DYADWISE_PARTNERS:
        count_dyadwise_partners(self, net);
        break;
    case TW_DISTANCES:
        return tw_count_distances(self, net);
    case TW_TRIAD_CENSUS:
        return tw_count_triads(self, net);
    case TW_COMPONENT_SIZES:
    case TW_COMPONENT_COUNT:
        count_components(self, net, measure == TW_COMPONENT_SIZES);
        break;
    default:
        count_degrees(net, TW_OUT, 0, frame.size, self->counts);
    }
    return TW_OK;
}

tw_status tw_measure_net(tw_measurer *measurer, const tw_net *net, tw_measure measure, tw_histogram *out)
{
    memset(measurer->counts, 0, measurer->bins * sizeof *measurer->counts);
    const tw_status status = count(measurer, net, measure);
    size_t bins = (size_t)net->frame.size + 1;
    while (bins > 0 && measurer->counts[bins - 1] == 0) {
        bins--;
    }
    if (measure == TW_TRIAD_CENSUS) {
        bins = net->frame.directed ? TW_TRIAD_TYPES : 4;
    }
    measurer->bins = bins;
    *out = (tw_histogram){measurer->counts, bins};
    return status;
}
