#include "graph/net.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "graph/journal.h"

int64_t tw_frame_dyads(tw_frame frame)
{
    const int64_t n = frame.size;
    if (frame.first_mode > 0) {
        return frame.first_mode * (n - frame.first_mode);
    }
    return frame.directed ? n * (n - 1) : n * (n - 1) / 2;
}

static size_t row_words(tw_frame frame)
{
    const size_t step = (size_t)64 * TW_ROW_STEP;
    return frame.size <= 64 ? 1 : ((size_t)frame.size + step - 1) / step * TW_ROW_STEP;
}

/* Few nodes can have several times the usual room, and their rows take at most 16 times their lists' memory.
 */
static int32_t hub_capacity(tw_frame frame, int32_t room)
{
    enum { NODES_A_PLACE = 512 };
    return (int32_t)fmax(4.0 * room, (double)frame.size / NODES_A_PLACE);
}

static tw_status new_side(tw_net *net, tw_side side)
{
    const size_t size = (size_t)net->frame.size;
    const int32_t room = net->room;
    tw_node *slots = NULL;
    TW_CHECK(TW_NEW_LINES(&net->arena, net->lists[side], size));
    TW_CHECK(TW_NEW_LINES(&net->arena, net->rows[side], size * net->words));
    TW_CHECK(TW_NEW_LINES(&net->arena, slots, size * (size_t)room));
    tw_memory_will_jump(net->lists[side], size * sizeof *net->lists[side]);
    tw_memory_will_jump(slots, size * (size_t)room * sizeof *slots);
    net->homes[side] = slots;
    memset(slots, -1, size * (size_t)room * sizeof *slots);
    for (size_t i = 0; i < size; i++) {
        net->lists[side][i] = (tw_neighbours){.nodes = slots + i * (size_t)room, .capacity = room};
    }
    return TW_OK;
}

static tw_status new_net(tw_frame frame, bool with_rows, int32_t room, tw_net **out)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    tw_net *net = NULL;
    TW_CHECK(TW_NEW_LINES(&arena, net, 1));
    *net = (tw_net){.frame = frame,
                    .room = with_rows ? 2 * TW_LANES : room,
                    .words = with_rows ? row_words(frame) : 0,
                    .hub_capacity = with_rows ? INT32_MAX : hub_capacity(frame, room),
                    .arena = arena};
    TW_TRY(TW_NEW_LINES(&net->arena, net->marks, (size_t)frame.size));
    TW_TRY(new_side(net, TW_OUT));
    net->lists[TW_IN] = net->lists[TW_OUT];
    net->homes[TW_IN] = net->homes[TW_OUT];
    net->rows[TW_IN] = net->rows[TW_OUT];
    TW_TRY(frame.directed ? new_side(net, TW_IN) : TW_OK);
    *out = net;
    net = NULL;
done:
    tw_net_free(net);
    return status;
}

tw_status tw_net_new_in_form(tw_frame frame, bool with_rows, tw_net **out)
{
    return new_net(frame, with_rows, TW_LANES, out);
}

tw_status tw_net_new(tw_frame frame, size_t expected_ties, tw_net **out)
{
    /* Rows cost their length; lists cost little until the degrees pass one set of lanes. */
    const size_t words = row_words(frame);
    const double degree = (frame.directed ? 1.0 : 2.0) * (double)expected_ties / (frame.size + 1.0);
    const bool with_rows =
        words <= TW_ROW_STEP || (words <= TW_LONGEST_ROW && (double)words <= degree * degree);
    const double usual_most = fmin(degree + 2 * sqrt(degree), frame.size);
    return new_net(frame, with_rows, TW_LANES * (1 + (int32_t)(usual_most / TW_LANES)), out);
}

tw_status tw_net_from_ties(tw_frame frame, tw_ties ties, tw_net **out)
{
    tw_status status = TW_OK;
    tw_net *net = NULL;
    TW_TRY(tw_net_new(frame, ties.count, &net));
    for (size_t t = 0; t < ties.count; t++) {
        TW_TRY(tw_net_add(net, ties.items[t].from, ties.items[t].to));
    }
    *out = net;
    net = NULL;
done:
    tw_net_free(net);
    return status;
}

void tw_net_free(tw_net *net)
{
    if (net != NULL) {
        tw_net_journal_free(net->journal);
        tw_arena_free(&net->arena);
    }
}

void tw_net_clear(tw_net *net)
{
    for (int side = TW_OUT; side <= (net->frame.directed ? TW_IN : TW_OUT); side++) {
        memset(net->rows[side], 0, (size_t)net->frame.size * net->words * sizeof(uint64_t));
        for (tw_node i = 0; i < net->frame.size; i++) {
            tw_neighbours *list = &net->lists[side][i];
            uint64_t *row = tw_hub_row(net, list);
            if (row != NULL) {
                memset(row, 0, row_words(net->frame) * sizeof *row);
            }
            memset(list->nodes, -1, (size_t)list->count * sizeof *list->nodes);
            list->count = 0;
        }
    }
    net->ties = 0;
    tw_net_journal_break(net->journal);
}

tw_status tw_net_grow_list(tw_net *net, tw_neighbours *list)
{
    const size_t held = (size_t)list->capacity;
    const bool at_home = list->capacity == net->room;
    const bool is_hub = 2 * held >= (size_t)net->hub_capacity;
    const size_t row_room = is_hub ? row_words(net->frame) * sizeof(uint64_t) / sizeof(tw_node) : 0;
    tw_node *nodes = at_home ? net->spare : NULL;
    if (nodes != NULL) {
        memcpy(&net->spare, nodes, sizeof net->spare);
    } else {
        TW_CHECK(TW_NEW_LINES(&net->arena, nodes, 2 * held + row_room));
    }
    net->left_home += at_home;
    memcpy(nodes, list->nodes, held * sizeof *nodes);
    memset(nodes + held, -1, held * sizeof *nodes);
    list->nodes = nodes;
    list->capacity *= 2;
    net->has_hubs |= is_hub;
    for (size_t k = 0; is_hub && k < held; k++) {
        tw_hub_flip_bit(net, list, nodes[k]);
    }
    return TW_OK;
}

void tw_net_tidy(tw_net *net)
{
    enum { NODES_A_LEAVER = 32, FEWEST_LEAVERS = 256 };
    const size_t room = (size_t)net->room;
    if (net->left_home < FEWEST_LEAVERS + (size_t)net->frame.size / NODES_A_LEAVER) {
        return;
    }
    net->left_home = 0;
    for (int side = TW_OUT; side <= (net->frame.directed ? TW_IN : TW_OUT); side++) {
        for (tw_node i = 0; i < net->frame.size; i++) {
            tw_neighbours *list = &net->lists[side][i];
            if (list->capacity == 2 * net->room && list->count < net->room) {
                tw_node *home = memcpy(net->homes[side] + (size_t)i * room, list->nodes, room * sizeof *home);
                memcpy(list->nodes, &net->spare, sizeof net->spare);
                net->spare = list->nodes;
                *list = (tw_neighbours){home, list->count, net->room};
            }
        }
    }
}

static int common_by_marks(uint8_t *marks, const tw_neighbours *a, const tw_neighbours *b, tw_node *out)
{
    int count = 0;
    for (int k = 0; k < b->count; k++) {
        marks[b->nodes[k]] = 1;
    }
    for (int k = 0; k < a->count; k++) {
        if (out != NULL) {
            out[count] = a->nodes[k];
        }
        count += marks[a->nodes[k]];
    }
    for (int k = 0; k < b->count; k++) {
        marks[b->nodes[k]] = 0;
    }
    return count;
}

TW_INLINE int common_with_hub(const tw_net *net, const tw_neighbours *list, const uint64_t *row, tw_node *out)
{
    const uint64_t *own = tw_hub_row(net, list);
    const size_t words = row_words(net->frame);
    int count = 0;
    if (out == NULL && own != NULL && words < 2 * (size_t)list->count) {
        for (size_t w = 0; w < words; w++) {
            count += __builtin_popcountll(own[w] & row[w]);
        }
        return count;
    }
    for (const tw_node *node = list->nodes, *end = node + list->count; node < end; node++) {
        if (out != NULL) {
            out[count] = *node;
        }
        count += (int)(row[(uint32_t)*node / 64] >> (*node & 63) & 1);
    }
    return count;
}

TW_VECTORISED int tw_net_common_in_lists(const tw_net *net, const tw_neighbours *a, const tw_neighbours *b,
                                         tw_node *out)
{
    const tw_neighbours *longer = a->count > b->count ? a : b;
    const uint64_t *row = tw_hub_row(net, longer);
    if (row != NULL) {
        return common_with_hub(net, longer == a ? b : a, row, out);
    }
    /* All pairs of lanes is quadratic, but the quicker while one list is short. */
    if (a->count > 2 * TW_LANES && b->count > 2 * TW_LANES) {
        return common_by_marks(net->marks, a, b, out);
    }
    int count = 0;
    for (int x = 0; x < a->count; x += TW_LANES) {
        unsigned mask = 0;
        for (int y = 0; y < b->count; y += TW_LANES) {
            mask |= tw_lanes_among(a->nodes + x, b->nodes + y);
        }
        if (out == NULL) {
            count += __builtin_popcount(mask);
            continue;
        }
        for (; mask != 0; mask &= mask - 1) {
            out[count++] = a->nodes[x + __builtin_ctz(mask)];
        }
    }
    return count;
}

int tw_tie_compare(const void *left, const void *right)
{
    const tw_tie *a = left;
    const tw_tie *b = right;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from) : (a->to > b->to) - (a->to < b->to);
}

tw_status tw_net_list_ties(tw_arena *arena, const tw_net *net, tw_ties *out)
{
    tw_ties ties = {0};
    TW_CHECK(TW_NEW(arena, ties.items, (size_t)net->ties));
    for (tw_node i = 0; i < net->frame.size; i++) {
        const tw_neighbours *named = tw_net_neighbours(net, TW_OUT, i);
        const size_t start = ties.count;
        for (int k = 0; k < named->count; k++) {
            if (net->frame.directed || i < named->nodes[k]) {
                ties.items[ties.count++] = (tw_tie){i, named->nodes[k]};
            }
        }
        qsort(ties.items + start, ties.count - start, sizeof *ties.items, tw_tie_compare);
    }
    *out = ties;
    return TW_OK;
}
