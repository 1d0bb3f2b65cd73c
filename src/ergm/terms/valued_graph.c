#include "ergm/terms/valued_graph.h"

typedef struct {
    tw_valued_step step; /* NULL if the tie is only followed */
    const tw_term *term;
    double *gain;
} tally;

TW_INLINE bool crosses(const tw_valued_filter *filter, tw_node i, tw_node j, int value)
{
    if (filter->passes == NULL || filter->passes[value] == filter->passes[value + 1]) {
        return false;
    }
    double weight = 1;
    if (filter->pairs != NULL) {
        filter->pairs->change(filter->pairs, &(tw_toggle){.i = i, .j = j}, &weight);
    }
    return weight != 0;
}

TW_INLINE void add_to(tw_exact_sum *total, tw_exact_sum amount)
{
    total->coarse += amount.coarse;
    total->fine += amount.fine;
}

/* Makes the rise, or with `by` -1 takes it back. */
TW_INLINE tw_status move_pair(const tw_valued_recipe *recipe, tw_valued_graph *graph, tw_valued_rise rise,
                              int by)
{
    graph->raised[rise.j] = by > 0;
    if (recipe->amounts != NULL) {
        const tw_exact_sum *own = recipe->amounts + rise.value;
        const tw_exact_sum step = {by * (own[1].coarse - own[0].coarse), by * (own[1].fine - own[0].fine)};
        add_to(&graph->totals[rise.i], step);
        add_to(&graph->totals[rise.j], step);
        graph->pairs_with[rise.value] -= by;
        graph->pairs_with[rise.value + 1] += by;
        graph->top = rise.value < graph->top ? graph->top : rise.value + 1;
    }
    if (rise.crosses && recipe->filter.passes[rise.value + (by > 0)]) {
        return tw_net_add(graph->follower.derived, rise.i, rise.j);
    }
    if (rise.crosses) {
        tw_net_remove(graph->follower.derived, rise.i, rise.j);
    }
    return TW_OK;
}

TW_INLINE void mark_raised(const tw_valued_recipe *recipe, tw_valued_graph *graph,
                           const tw_neighbours *members, bool raised)
{
    for (int m = 0; m < members->count; m++) {
        graph->raised[members->nodes[m] - recipe->first] = raised;
    }
}

/* Toggles a tie in the copy. The pairs go in the order of `lists`, which agrees with the copy but for that
 * tie.
 */
TW_VECTORISED static tw_status flip(const tw_valued_recipe *recipe, tw_valued_graph *graph, tw_tie tie,
                                    const tw_net *lists, const tally *sum)
{
    tw_net *copy = graph->follower.copy;
    const tw_node end = recipe->first == 0 ? tie.from : tie.to;
    const tw_neighbours *members = tw_net_neighbours(lists, TW_OUT, tie.from ^ tie.to ^ end);
    const bool present = tw_net_has(copy, tie.from, tie.to);
    graph->end = end - recipe->first;
    if (present) {
        tw_net_remove(copy, tie.from, tie.to);
        mark_raised(recipe, graph, members, true);
    }
    for (const tw_node *other = members->nodes; other < members->nodes + members->count; other++) {
        if (*other == end) {
            continue;
        }
        tw_valued_rise rise = {graph->end, *other - recipe->first,
                               tw_net_count_common(copy, TW_OUT, end, TW_OUT, *other), false};
        rise.crosses = crosses(&recipe->filter, rise.i, rise.j, rise.value);
        TW_CHECK(present ? move_pair(recipe, graph, rise, -1) : TW_OK);
        if (sum->step != NULL) {
            sum->step(sum->term, graph, rise, sum->gain);
        }
        TW_CHECK(present ? TW_OK : move_pair(recipe, graph, rise, 1));
    }
    graph->raised[graph->end] = false;
    if (present) {
        return TW_OK;
    }
    mark_raised(recipe, graph, members, false);
    return tw_net_add(copy, tie.from, tie.to);
}

static tw_status follow(const void *recipe, tw_follower *follower, const tw_net *net, tw_tie dyad)
{
    const tw_tie tie = dyad.from < dyad.to ? dyad : (tw_tie){dyad.to, dyad.from};
    return tw_net_has(follower->copy, tie.from, tie.to) == tw_net_has(net, tie.from, tie.to)
               ? TW_OK
               : flip(recipe, (tw_valued_graph *)follower, tie, follower->copy, &(tally){0});
}

static tw_status start_again(const void *context, tw_follower *follower, const tw_net *net)
{
    const tw_valued_recipe *recipe = context;
    tw_valued_graph *graph = (tw_valued_graph *)follower;
    tw_net_clear(follower->copy);
    if (follower->derived != NULL) {
        tw_net_clear(follower->derived);
    }
    memset(graph->totals, 0, (size_t)recipe->size * sizeof *graph->totals);
    memset(graph->pairs_with, 0, (recipe->largest + 1) * sizeof *graph->pairs_with);
    for (tw_node i = 0; i < net->frame.first_mode; i++) {
        const tw_neighbours *named = tw_net_neighbours(net, TW_OUT, i);
        for (int k = 0; k < named->count; k++) {
            TW_CHECK(follow(recipe, follower, net, (tw_tie){i, named->nodes[k]}));
        }
    }
    return TW_OK;
}

static tw_status prepare(const void *context, tw_follower *follower, tw_net *net)
{
    const tw_valued_recipe *recipe = context;
    const tw_model reader = {.view.frame.size = recipe->size, .shapes = recipe->shapes};
    tw_valued_graph *graph = (tw_valued_graph *)follower;
    TW_CHECK(tw_toggle_new(&net->arena, &reader, &graph->toggle));
    TW_CHECK(TW_NEW_LINES(&net->arena, graph->raised, (size_t)recipe->size));
    TW_CHECK(TW_NEW_LINES(&net->arena, graph->totals, (size_t)recipe->size));
    TW_CHECK(TW_NEW_LINES(&net->arena, graph->pairs_with, recipe->largest + 1));
    TW_CHECK(tw_net_new_in_form(net->frame, net->words != 0, &follower->copy));
    return recipe->filter.passes != NULL
               ? tw_net_new_in_form(reader.view.frame, net->words != 0, &follower->derived)
               : TW_OK;
}

/* Up to date in all dyads but `next`, the one to be tried. */
static tw_valued_graph *graph_for(const tw_valued_recipe *recipe, const tw_net *net, tw_tie next)
{
    static const tw_follower_type type = {sizeof(tw_valued_graph), prepare, start_again, follow};
    tw_valued_graph *graph = (tw_valued_graph *)tw_net_follower(net, recipe->key, &type, recipe);
    if (graph == NULL || tw_net_status(net) != TW_OK) {
        return NULL;
    }
    const tw_tie tried = graph->tried;
    graph->tried = next;
    if (tried.from != tried.to && (tried.from != next.from || tried.to != next.to) &&
        follow(recipe, &graph->follower, net, tried) != TW_OK) {
        tw_record_of(net)->starved = true;
        return NULL;
    }
    return graph;
}

tw_valued_graph *tw_valued_graph_of(const tw_valued_recipe *recipe, const tw_net *net)
{
    return graph_for(recipe, net, (tw_tie){0, 0});
}

void tw_valued_change(const tw_valued_recipe *recipe, tw_valued_step step, const tw_term *term,
                      const tw_toggle *toggle, double *gain)
{
    const tw_tie tie = {toggle->i, toggle->j};
    tw_valued_graph *graph = graph_for(recipe, toggle->net, tie);
    memset(gain, 0, term->count * sizeof *gain);
    if (graph != NULL && (flip(recipe, graph, tie, toggle->net, &(tally){step, term, gain}) != TW_OK ||
                          tw_net_status(graph->follower.derived) != TW_OK)) {
        tw_record_of(toggle->net)->starved = true;
    }
}
