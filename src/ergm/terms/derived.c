#include "ergm/terms/derived.h"

#include <alloca.h>
#include <math.h>

#include "graph/journal.h"

/* A running total that is this small beside the gains that made it is rounding error around 0. */
static const double NEGLIGIBLE = 1e-11;

struct tw_derivation {
    tw_recipe recipe;
    uint64_t key;
    unsigned shapes;          /* that its terms ask for */
    const tw_model *totalled; /* may be NULL */
    size_t value_count;       /* of the function of its totals */
};

typedef struct {
    tw_follower follower;
    tw_toggle toggle;
    bool aimed; /* the toggle, and any gains, are those of the derived network as it is */
    /* For the totalled model. `scales` has the largest gain so far of each statistic. */
    double *gains, *totals, *lost, *scales, *moved;
    double *values; /* the function of the totals, if `valued` */
    bool valued;
} state;

tw_status tw_derivation_new(tw_arena *arena, tw_recipe recipe, tw_derivation **out)
{
    TW_CHECK(TW_NEW(arena, *out, 1));
    **out = (tw_derivation){.recipe = recipe, .key = tw_follower_key()};
    return TW_OK;
}

TW_INLINE tw_image image_of(const tw_recipe *recipe, const tw_net *net, tw_node i, tw_node j)
{
    const tw_node first = recipe->directed || i < j ? i : j;
    const tw_node second = i ^ j ^ first;
    return recipe->rule != NULL ? recipe->rule(recipe->self, net, first, second)
                                : (tw_image){first, second, false, true};
}

TW_VECTORISED static void aim(const tw_derivation *self, state *held, tw_node i, tw_node j)
{
    if (held->aimed && held->toggle.i == i && held->toggle.j == j) {
        return;
    }
    if (self->totalled != NULL) {
        tw_model_change(self->totalled, held->follower.derived, i, j, &held->toggle, held->gains);
    } else {
        tw_toggle_aim(&held->toggle, held->follower.derived, i, j, self->shapes);
    }
    held->aimed = true;
}

static double settled(double total, double scale)
{
    return fabs(total) > NEGLIGIBLE * scale ? total : 0;
}

static tw_status set_dyad(const tw_derivation *self, state *held, tw_node i, tw_node j, bool tied)
{
    tw_net *derived = held->follower.derived;
    if (i == j || tw_net_has(derived, i, j) == tied) {
        return TW_OK;
    }
    if (self->totalled != NULL) {
        aim(self, held, i, j);
        for (size_t s = 0; s < self->totalled->count; s++) {
            tw_add_exactly(tied ? held->gains[s] : -held->gains[s], &held->totals[s], &held->lost[s]);
            held->scales[s] = fabs(held->gains[s]) > held->scales[s] ? fabs(held->gains[s]) : held->scales[s];
        }
    }
    held->aimed = held->valued = false;
    if (tied) {
        return tw_net_add(derived, i, j);
    }
    tw_net_remove(derived, i, j);
    return TW_OK;
}

static tw_status follow_dyad(const void *context, tw_follower *follower, const tw_net *net, tw_tie dyad)
{
    const tw_derivation *self = context;
    const tw_image image = image_of(&self->recipe, net, dyad.from, dyad.to);
    return set_dyad(self, (state *)follower, image.i, image.j,
                    tw_net_has(net, dyad.from, dyad.to) ? image.with : image.without);
}

static tw_status start_again(const void *context, tw_follower *follower, const tw_net *net)
{
    const tw_derivation *self = context;
    state *held = (state *)follower;
    const tw_model *model = self->totalled;
    tw_net_clear(held->follower.derived);
    held->aimed = held->valued = false;
    for (size_t t = 0; model != NULL && t < model->term_count; t++) {
        const tw_term *term = &model->terms[t];
        for (size_t s = 0; s < term->count; s++) {
            held->totals[term->first + s] = term->empty[s];
            held->lost[term->first + s] = held->scales[term->first + s] = 0;
        }
    }
    for (size_t t = 0; t < self->recipe.base.count; t++) {
        TW_CHECK(set_dyad(self, held, self->recipe.base.items[t].from, self->recipe.base.items[t].to, true));
    }
    for (tw_node i = 0; i < net->frame.size; i++) {
        const tw_neighbours *named = tw_net_neighbours(net, TW_OUT, i);
        for (int k = 0; k < named->count; k++) {
            const bool once = net->frame.directed || i < named->nodes[k];
            TW_CHECK(once ? follow_dyad(self, follower, net, (tw_tie){i, named->nodes[k]}) : TW_OK);
        }
    }
    return TW_OK;
}

static tw_status prepare(const void *context, tw_follower *follower, tw_net *net)
{
    const tw_derivation *self = context;
    state *held = (state *)follower;
    const tw_frame frame = self->recipe.frame;
    const size_t count = self->totalled != NULL ? self->totalled->count : 0;
    const tw_model reader = {.view.frame = frame, .shapes = self->shapes};
    TW_CHECK(tw_toggle_new(&net->arena, &reader, &held->toggle));
    TW_CHECK(TW_NEW_LINES(&net->arena, held->gains, 5 * count + self->value_count));
    held->totals = held->gains + count;
    held->lost = held->totals + count;
    held->scales = held->lost + count;
    held->moved = held->scales + count;
    held->values = held->moved + count;
    /* The graph may still be empty, so its form is the guide. */
    const bool with_rows = net->words != 0 && frame.size <= net->frame.size;
    return with_rows ? tw_net_new_in_form(frame, true, &follower->derived)
                     : tw_net_new(frame, self->recipe.base.count, &follower->derived);
}

/* Up to date with the graph; NULL if memory ran out. */
TW_INLINE state *state_of(const tw_derivation *self, const tw_net *net)
{
    static const tw_follower_type type = {sizeof(state), prepare, start_again, follow_dyad};
    return (state *)tw_net_follower(net, self->key, &type, self);
}

TW_INLINE void pass_on_failure(const state *held, const tw_net *net)
{
    if (TW_RARELY(held->follower.derived->starved)) {
        tw_record_of(net)->starved = true;
    }
}

typedef struct {
    const tw_derivation *derivation;
    tw_term inner;
} derived_term;

TW_INLINE void negate(size_t count, double *gain)
{
    for (size_t s = 0; s < count; s++) {
        gain[s] = 0 - gain[s];
    }
}

static void derived_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const derived_term *self = term->self;
    const bool reads_ties = self->inner.reach != TW_READS_NO_TIES;
    const tw_image image = image_of(&self->derivation->recipe, toggle->net, toggle->i, toggle->j);
    state *held = reads_ties ? state_of(self->derivation, toggle->net) : NULL;
    if (image.with == image.without || (reads_ties && held == NULL)) {
        memset(gain, 0, term->count * sizeof *gain);
        return;
    }
    if (reads_ties) {
        aim(self->derivation, held, image.i, image.j);
        self->inner.change(&self->inner, &held->toggle, gain);
        pass_on_failure(held, toggle->net);
    } else {
        self->inner.change(&self->inner, &(tw_toggle){.i = image.i, .j = image.j}, gain);
    }
    if (image.without) {
        negate(term->count, gain);
    }
}

static tw_status derived_measure(const tw_term *term, const tw_net *net, double *out)
{
    const derived_term *self = term->self;
    const state *held = state_of(self->derivation, net);
    return held != NULL ? self->inner.measure(&self->inner, held->follower.derived, out) : TW_NO_MEMORY;
}

tw_status tw_term_statistics(const tw_term *term, tw_frame frame, tw_ties ties, double *out)
{
    tw_term own = *term;
    own.first = 0;
    const tw_model alone = {.view.frame = frame,
                            .terms = &own,
                            .term_count = 1,
                            .count = own.count,
                            .reach = own.reach,
                            .shapes = own.shapes};
    return tw_model_statistics(&alone, ties, NULL, out);
}

tw_status tw_derived_term(tw_arena *arena, tw_derivation *derivation, const tw_term *inner, tw_term *out)
{
    const tw_recipe *recipe = &derivation->recipe;
    derived_term *self = NULL;
    TW_CHECK(TW_NEW(arena, self, 1));
    *self = (derived_term){derivation, *inner};
    self->inner.first = 0;
    derivation->shapes |= inner->shapes;

    tw_term term = *inner;
    term.change = derived_change;
    term.measure = inner->measure != NULL ? derived_measure : NULL;
    term.self = self;
    term.keeps_state = inner->reach != TW_READS_NO_TIES;
    term.reach = term.keeps_state || recipe->reads_reverse ? TW_READS_ANYTHING : TW_READS_NO_TIES;
    term.reads_reverse |= recipe->reads_reverse;
    term.reads_pairs = true;
    term.keys = NULL;
    term.key_count = 0;
    term.degree_sum = NULL;
    if (recipe->base.count > 0) {
        TW_CHECK(TW_NEW(arena, term.empty, term.count));
        TW_CHECK(tw_term_statistics(inner, recipe->frame, recipe->base, term.empty));
    }
    *out = term;
    return TW_OK;
}

typedef struct {
    const tw_derivation *derivation;
    tw_of_totals function;
    const void *self;
} function_term;

/* With `sign` times the gains added to the totals. */
static void apply(const function_term *self, state *held, double sign, double *out)
{
    for (size_t s = 0; s < self->derivation->totalled->count; s++) {
        const double gain = sign != 0 ? sign * held->gains[s] : 0;
        held->moved[s] = settled(held->totals[s] + gain + held->lost[s], held->scales[s]);
    }
    self->function(self->self, held->moved, out);
}

static void function_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const function_term *self = term->self;
    state *held = state_of(self->derivation, toggle->net);
    if (held == NULL) {
        memset(gain, 0, term->count * sizeof *gain);
        return;
    }
    if (!held->valued) {
        apply(self, held, 0, held->values);
        held->valued = true;
    }
    const tw_image image = image_of(&self->derivation->recipe, NULL, toggle->i, toggle->j);
    aim(self->derivation, held, image.i, image.j);
    pass_on_failure(held, toggle->net);
    const bool present = held->toggle.present;
    apply(self, held, present ? -1 : 1, gain);
    for (size_t s = 0; s < term->count; s++) {
        gain[s] = present ? held->values[s] - gain[s] : gain[s] - held->values[s];
    }
}

static tw_status function_measure(const tw_term *term, const tw_net *net, double *out)
{
    const function_term *self = term->self;
    const tw_model *submodel = self->derivation->totalled;
    double *totals = alloca(submodel->count * sizeof *totals);
    TW_CHECK(tw_model_measure(submodel, net, totals));
    self->function(self->self, totals, out);
    return TW_OK;
}

tw_status tw_term_inherit(tw_arena *arena, const tw_term *parts, size_t count, tw_term *term)
{
    size_t key_count = term->key_count;
    for (size_t t = 0; t < count; t++) {
        key_count += parts[t].key_count;
    }
    tw_key *keys = NULL;
    TW_CHECK(TW_NEW(arena, keys, key_count));
    for (size_t k = 0; k < term->key_count; k++) {
        keys[k] = term->keys[k];
    }
    term->keys = keys;
    for (const tw_term *part = parts; part < parts + count; part++) {
        term->reach = part->reach < term->reach ? part->reach : term->reach;
        term->shapes |= part->shapes;
        term->reads_reverse |= part->reads_reverse;
        term->reads_pairs |= part->reads_pairs;
        term->keeps_state |= part->keeps_state;
        for (size_t k = 0; k < part->key_count; k++) {
            keys[term->key_count++] = part->keys[k];
        }
    }
    return TW_OK;
}

tw_status tw_function_term(tw_arena *arena, const tw_model *submodel, tw_of_totals function, const void *self,
                           tw_term *term)
{
    tw_derivation *copy = NULL;
    function_term *own = NULL;
    const tw_frame frame = submodel->view.frame;
    TW_CHECK(tw_derivation_new(arena, (tw_recipe){.directed = frame.directed, .frame = frame}, &copy));
    copy->shapes = submodel->shapes;
    copy->totalled = submodel;
    copy->value_count = term->count;
    TW_CHECK(TW_NEW(arena, own, 1));
    *own = (function_term){copy, function, self};
    term->change = function_change;
    term->measure = function_measure;
    term->self = own;
    term->reach = TW_READS_PARTNERS;
    term->keeps_state = true;
    TW_CHECK(tw_term_inherit(arena, submodel->terms, submodel->term_count, term));
    return function_measure(term, NULL, term->empty);
}

tw_status tw_function_of_counts(tw_arena *arena, const tw_view *view, tw_term counts, tw_of_totals function,
                                const void *self, tw_term *term)
{
    tw_model *submodel = NULL;
    TW_CHECK(TW_NEW(arena, counts.empty, counts.count));
    TW_CHECK(TW_NEW(arena, counts.names, counts.count));
    TW_CHECK(tw_model_of_term(arena, view, &counts, &submodel));
    return tw_function_term(arena, submodel, function, self, term);
}
