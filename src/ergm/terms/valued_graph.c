#include "ergm/terms/valued_graph.h"

#include <alloca.h>

#include "ergm/terms/derived.h"

bool tw_valued_passes(const tw_valued_recipe *recipe, tw_node i, tw_node j, int value)
{
    return value > 0 && tw_valued_pair_weight(recipe->filter, i, j, value) != 0;
}

/* Where the node is in the row, or would go. */
static size_t place_in(const tw_valued_row *row, tw_node node)
{
    size_t low = 0;
    for (size_t count = row->count; count > 0; count /= 2) {
        low += row->ties[low + count / 2].node < node ? count - count / 2 : 0;
    }
    return low;
}

static int value_of(const tw_valued_graph *graph, tw_node i, tw_node j)
{
    const tw_valued_row *row = &graph->rows[i];
    const size_t place = place_in(row, j);
    return place < row->count && row->ties[place].node == j ? row->ties[place].value : 0;
}

static tw_status set_in_row(tw_arena *arena, tw_valued_row *row, tw_node node, int before, int value)
{
    TW_CHECK(TW_RESERVE(arena, row->ties, row->capacity, row->count + 1));
    const size_t place = place_in(row, node);
    tw_valued_tie *tie = row->ties + place;
    if (value == 0) {
        memmove(tie, tie + 1, (--row->count - place) * sizeof *tie);
        return TW_OK;
    }
    if (before == 0) {
        memmove(tie + 1, tie, (row->count++ - place) * sizeof *tie);
    }
    *tie = (tw_valued_tie){node, value};
    return TW_OK;
}

static tw_status set_value(const tw_valued_recipe *recipe, tw_arena *arena, tw_valued_graph *graph,
                           tw_tie pair, int before, int value)
{
    tw_net *passing = graph->follower.own;
    if (before == value) {
        return TW_OK;
    }
    TW_CHECK(set_in_row(arena, &graph->rows[pair.from], pair.to, before, value));
    TW_CHECK(set_in_row(arena, &graph->rows[pair.to], pair.from, before, value));
    graph->pairs_with[before]--;
    graph->pairs_with[value]++;
    graph->top = value > graph->top ? value : graph->top;
    if (passing == NULL) {
        return TW_OK;
    }
    const bool tied = tw_net_has(passing, pair.from, pair.to);
    if (tied == tw_valued_passes(recipe, pair.from, pair.to, value)) {
        return TW_OK;
    }
    if (tied) {
        tw_net_remove(passing, pair.from, pair.to);
        return TW_OK;
    }
    return tw_net_add(passing, pair.from, pair.to);
}

/* Counts all a node's pairs afresh, since other toggles may have come after the one that is being followed.
 */
static tw_status recount(const tw_valued_recipe *recipe, tw_net *net, tw_valued_graph *graph, tw_node node)
{
    const tw_neighbours *partners = tw_net_neighbours(net, TW_OUT, recipe->first + node);
    const tw_valued_row *row = &graph->rows[node];
    size_t met = 0;
    for (int p = 0; p < partners->count; p++) {
        const tw_neighbours *members = tw_net_neighbours(net, TW_OUT, partners->nodes[p]);
        for (int m = 0; m < members->count; m++) {
            const tw_node other = members->nodes[m] - recipe->first;
            graph->met[met] = other;
            met += other != node && graph->shared[other]++ == 0;
        }
    }
    for (size_t k = row->count; k-- > 0;) {
        const tw_valued_tie tie = row->ties[k];
        TW_CHECK(set_value(recipe, &net->arena, graph, (tw_tie){node, tie.node}, tie.value,
                           graph->shared[tie.node]));
        graph->shared[tie.node] = 0;
    }
    for (const tw_node *other = graph->met; other < graph->met + met; other++) {
        TW_CHECK(set_value(recipe, &net->arena, graph, (tw_tie){node, *other}, 0, graph->shared[*other]));
        graph->shared[*other] = 0;
    }
    return TW_OK;
}

static tw_status new_graph(const tw_valued_recipe *recipe, tw_net *net, tw_valued_graph **out)
{
    const tw_model reader = {.view.frame.size = recipe->size, .shapes = recipe->shapes};
    tw_valued_graph *graph = NULL;
    TW_CHECK(TW_NEW_LINES(&net->arena, graph, 1));
    graph->follower.key = recipe->key;
    graph->size = recipe->size;
    TW_CHECK(tw_toggle_new(&net->arena, &reader, &graph->toggle));
    TW_CHECK(TW_NEW_LINES(&net->arena, graph->rows, (size_t)recipe->size));
    TW_CHECK(TW_NEW_LINES(&net->arena, graph->pairs_with, recipe->largest + 1));
    TW_CHECK(TW_NEW_LINES(&net->arena, graph->shared, (size_t)recipe->size));
    TW_CHECK(TW_NEW_LINES(&net->arena, graph->met, (size_t)recipe->size + 1));
    TW_CHECK(recipe->filter != NULL
                 ? tw_net_new_in_form(reader.view.frame, net->words != 0, &graph->follower.own)
                 : TW_OK);
    const tw_status status = tw_net_add_follower(net, &graph->follower);
    if (status != TW_OK) {
        tw_net_free(graph->follower.own);
    }
    *out = graph;
    return status;
}

static tw_status catch_up(const tw_valued_recipe *recipe, tw_net *net, tw_valued_graph **graph)
{
    TW_CHECK(tw_net_status(net));
    TW_CHECK(*graph == NULL ? new_graph(recipe, net, graph) : TW_OK);
    tw_follower *follower = &(*graph)->follower;
    if (tw_follower_is_lost(follower, net->journal)) {
        for (tw_node node = 0; node < recipe->size; node++) {
            TW_CHECK(recount(recipe, net, *graph, node));
        }
        follower->seen = net->journal->count;
    }
    for (; follower->seen != net->journal->count; follower->seen++) {
        const tw_tie tie = tw_net_journal_entry(net->journal, follower->seen);
        TW_CHECK(recount(recipe, net, *graph,
                         ((tie.from < tie.to) == (recipe->first == 0) ? tie.from : tie.to) - recipe->first));
    }
    return TW_OK;
}

tw_valued_graph *tw_valued_graph_of(const tw_valued_recipe *recipe, const tw_net *net)
{
    tw_valued_graph *graph = (tw_valued_graph *)tw_net_follower(net, recipe->key);
    if (catch_up(recipe, tw_record_of(net), &graph) != TW_OK) {
        tw_record_of(net)->starved = true;
        return NULL;
    }
    return graph;
}

/* Moves the values of the pairs that the tie adds to by 1, up or down, and adds up the steps if there is a
 * `step`. */
static tw_status shift(const tw_valued_recipe *recipe, tw_valued_graph *graph, const tw_toggle *toggle,
                       int by, tw_valued_step step, const tw_term *term, double *gain)
{
    const tw_node end = recipe->first == 0 ? toggle->i : toggle->j;
    const tw_neighbours *members = tw_net_neighbours(toggle->net, TW_OUT, toggle->i ^ toggle->j ^ end);
    tw_arena *arena = &tw_record_of(toggle->net)->arena;
    double *own = alloca(term->count * sizeof *own);
    for (const tw_node *other = members->nodes; other < members->nodes + members->count; other++) {
        if (*other == end) {
            continue;
        }
        const tw_tie pair = {end - recipe->first, *other - recipe->first};
        const int before = value_of(graph, pair.from, pair.to);
        TW_CHECK(by < 0 ? set_value(recipe, arena, graph, pair, before, before - 1) : TW_OK);
        const bool gains = step != NULL && step(term, graph, pair.from, pair.to, before - (by < 0), own);
        for (size_t s = 0; gains && s < term->count; s++) {
            gain[s] += own[s];
        }
        TW_CHECK(by > 0 ? set_value(recipe, arena, graph, pair, before, before + 1) : TW_OK);
    }
    return TW_OK;
}

void tw_valued_change(const tw_valued_recipe *recipe, tw_valued_step step, const tw_term *term,
                      const tw_toggle *toggle, double *gain)
{
    tw_valued_graph *graph = tw_valued_graph_of(recipe, toggle->net);
    const int by = toggle->present ? -1 : 1;
    memset(gain, 0, term->count * sizeof *gain);
    if (graph != NULL && (shift(recipe, graph, toggle, by, step, term, gain) != TW_OK ||
                          shift(recipe, graph, toggle, -by, NULL, term, gain) != TW_OK ||
                          tw_net_status(graph->follower.own) != TW_OK)) {
        tw_record_of(toggle->net)->starved = true;
    }
}
