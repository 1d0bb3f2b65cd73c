/* The constraints that hold dyads as they are. */
#include <stdlib.h>

#include "base/index.h"
#include "ergm/constraints_reader.h"
#include "ergm/holds.h"
#include "ergm/terms/mixing.h"

typedef tw_constraints_reader reader;

enum { MOST_NAMED = 5 };

static bool is_mixed(void *context, tw_tie dyad)
{
    return tw_nodemix_counts(context, dyad);
}

static tw_status read_blocks(reader *r, tw_build *build)
{
    tw_term *term = build->term;
    TW_CHECK(tw_setup_nodemix(build));
    TW_CHECK(tw_constraints_note_attributes(r, tw_arg_given(build, "attr")));
    const tw_status status =
        tw_hold_by_keys(build->arena, r->made, build->frame, term->keys, term->key_count, is_mixed, term);
    return status != TW_BAD_INPUT
               ? status
               : tw_refuse(build, NULL,
                           "This sorts the nodes into more than %d groups, which is the "
                           "most there may be. For ties only within groups, use blockdiag.",
                           TW_MOST_HELD_GROUPS);
}

/* Adds a dyad to the message that lists those at fault, of which there have been *count. */
static void name_dyad(tw_build *build, tw_tie dyad, size_t *count)
{
    if (++*count <= MOST_NAMED) {
        tw_error_append(build->err, "%s'%.80s' %s '%.80s'", *count > 1 ? ", " : " ",
                        tw_view_id(build->view, dyad.from), build->frame.directed ? "to" : "with",
                        tw_view_id(build->view, dyad.to));
    }
}

static tw_status refuse_named(tw_build *build, const char *argument, size_t count, const char *advice)
{
    if (count > MOST_NAMED) {
        tw_error_append(build->err, ", and %zu more", count - MOST_NAMED);
    }
    tw_error_append(build->err, ". %s", advice);
    return count > 0 ? tw_build_locate(build, argument, TW_BAD_INPUT) : TW_OK;
}

/* Numbers the runs of each level in the order of the nodes. */
static void split_runs(const int *levels, tw_node nodes, double *out)
{
    for (tw_node i = 1; i < nodes; i++) {
        out[i] = out[i - 1] + (levels[i] != levels[i - 1]);
    }
}

static tw_status read_blockdiag(reader *r, tw_build *build)
{
    static const char *const choices[] = {"merge", "split", NULL};
    const tw_frame frame = build->frame;
    const tw_ties ties = build->view->ties;
    tw_factor factor;
    double *blocks = NULL;
    int split = 0;
    TW_CHECK(tw_arg_choice(build, "noncontig", choices, &split));
    if (split && frame.first_mode > 0) {
        return tw_refuse(build, "noncontig", "On a two-mode network, give each block a value of its own.");
    }
    TW_CHECK(tw_arg_factor(build, "attr", "levels", TW_ALL_NODES, &factor));
    TW_CHECK(TW_NEW(build->arena, blocks, (size_t)frame.size));
    for (tw_node i = 0; !split && i < frame.size; i++) {
        blocks[i] = factor.slots[i];
    }
    split_runs(factor.slots, split ? frame.size : 0, blocks);
    size_t between = 0;
    tw_error_set(build->err, "The network has ties between blocks:");
    for (size_t t = 0; t < ties.count; t++) {
        if (blocks[ties.items[t].from] != blocks[ties.items[t].to]) {
            name_dyad(build, ties.items[t], &between);
        }
    }
    TW_CHECK(refuse_named(build, "attr", between,
                          tw_words(build,
                                   "Correct the data, or hold those ties as they are with "
                                   "Dyads(vary=~nodematch('%.80s')).",
                                   factor.name)));
    tw_constraints_note_beyond(r, build);
    return tw_hold_between(build->arena, r->made, frame, blocks);
}

typedef struct {
    tw_build *build;
    const char *argument;
    tw_ties dyads;
    size_t capacity;
} listing;

static tw_status list_dyad(listing *list, tw_node i, tw_node j)
{
    const tw_frame frame = list->build->frame;
    const tw_tie dyad = frame.directed || i < j ? (tw_tie){i, j} : (tw_tie){j, i};
    if (i == j || (frame.first_mode > 0 && (dyad.from >= frame.first_mode || dyad.to < frame.first_mode))) {
        return tw_refuse(list->build, list->argument, "'%.80s' and '%.80s' are not a pair that can be tied.",
                         tw_view_id(list->build->view, i), tw_view_id(list->build->view, j));
    }
    TW_CHECK(TW_RESERVE(list->build->arena, list->dyads.items, list->capacity, list->dyads.count + 1));
    list->dyads.items[list->dyads.count++] = dyad;
    return TW_OK;
}

static tw_status list_network(listing *list, const tw_network *other)
{
    const tw_view *view = list->build->view;
    const size_t wave = other->wave_count == 1 ? 0 : view->wave;
    if (other->frame.size != view->frame.size || other->frame.first_mode != view->frame.first_mode ||
        wave >= other->wave_count) {
        return tw_refuse(list->build, list->argument,
                         "'%.80s' is not a network on the same nodes, with one wave or with this one.",
                         other->name);
    }
    const tw_ties ties = other->waves[wave].present;
    for (size_t t = 0; t < ties.count; t++) {
        TW_CHECK(list_dyad(list, ties.items[t].from, ties.items[t].to));
        TW_CHECK(other->frame.directed ? TW_OK : list_dyad(list, ties.items[t].to, ties.items[t].from));
    }
    return TW_OK;
}

static tw_status list_covariate(listing *list, const tw_dyadic *covariate)
{
    const tw_frame frame = list->build->frame;
    const size_t period = covariate->period_count == 1 ? 0 : list->build->view->wave;
    if (covariate->rows != (size_t)(frame.first_mode > 0 ? frame.first_mode : frame.size) ||
        covariate->columns != (size_t)(frame.size - frame.first_mode) || period >= covariate->period_count) {
        return tw_refuse(list->build, list->argument,
                         "'%.80s' does not have a value for each pair of this network, at this wave.",
                         covariate->name);
    }
    for (size_t cell = 0; cell < covariate->rows * covariate->columns; cell++) {
        const tw_node i = (tw_node)(cell / covariate->columns);
        const tw_node j = (tw_node)(cell % covariate->columns) + frame.first_mode;
        TW_CHECK(i != j && fabs(covariate->periods[period][cell]) > 0 ? list_dyad(list, i, j) : TW_OK);
    }
    return TW_OK;
}

static tw_status list_named(listing *list, const char *name)
{
    const tw_data *data = list->build->view->data;
    tw_nearest nearest = {.typed = name};
    for (size_t k = 0; k < data->network_count; k++) {
        if (strcmp(data->networks[k].name, name) == 0) {
            return list_network(list, &data->networks[k]);
        }
        tw_nearest_offer(&nearest, data->networks[k].name);
    }
    for (size_t k = 0; k < data->dyadic_count; k++) {
        if (strcmp(data->dyadic[k].name, name) == 0) {
            return list_covariate(list, &data->dyadic[k]);
        }
        tw_nearest_offer(&nearest, data->dyadic[k].name);
    }
    tw_error_set(list->build->err, "The data have no network or dyadic covariate '%.80s'.", name);
    tw_suggest(list->build->err, &nearest);
    return tw_build_locate(list->build, list->argument, TW_BAD_INPUT);
}

/* A number counts the nodes from 1; text is an id. */
static tw_status find_node(const listing *list, const tw_index *ids, const tw_column *cells, size_t cell,
                           tw_node *out)
{
    const tw_node nodes = list->build->frame.size;
    if (cells->type != TW_TEXT) {
        const double number = cells->numbers[cell];
        const bool valid = number >= 1 && number <= nodes && number == floor(number);
        *out = valid ? (tw_node)number - 1 : 0;
        return valid ? TW_OK
                     : tw_refuse(list->build, list->argument,
                                 "There is no node %s: they are numbered from 1 to %d. Put ids in quotes.",
                                 tw_number_name(number).text, nodes);
    }
    const char *id = cells->texts[cell] != NULL ? cells->texts[cell] : "NA";
    const size_t number = tw_index_find(ids, id, strlen(id));
    *out = (tw_node)number;
    return number != TW_NOT_FOUND ? TW_OK
                                  : tw_refuse(list->build, list->argument, "There is no node '%.80s'.", id);
}

static tw_status list_matrix(listing *list, const tw_value *matrix)
{
    const tw_view *view = list->build->view;
    const tw_node first_mode = view->frame.first_mode;
    tw_index ids[2] = {{.arena = list->build->arena}, {.arena = list->build->arena}}; /* by mode */
    for (tw_node i = 0; tw_value_is_text(matrix) && i < view->frame.size; i++) {
        size_t number = 0;
        const char *id = tw_view_id(view, i);
        TW_CHECK(tw_index_add(&ids[first_mode > 0 && i >= first_mode], id, strlen(id), &number));
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        tw_tie dyad;
        TW_CHECK(find_node(list, &ids[0], &matrix->cells, row, &dyad.from));
        TW_CHECK(find_node(list, &ids[first_mode > 0], &matrix->cells, matrix->rows + row, &dyad.to));
        TW_CHECK(list_dyad(list, dyad.from, dyad.to + (tw_value_is_text(matrix) ? first_mode : 0)));
    }
    return TW_OK;
}

/* Sorted and without repeats; none if the argument was not given. */
static tw_status read_dyads_argument(tw_build *build, const char *argument, tw_ties *out)
{
    listing list = {.build = build, .argument = argument};
    tw_value value = {0};
    TW_CHECK(tw_arg_value(build, argument, &value));
    if (value.kind == TW_VALUE_VECTOR && value.rows > 0 && value.count == 2 * value.rows) {
        TW_CHECK(list_matrix(&list, &value));
    } else if (tw_value_is_text(&value) && value.count == 1 && value.cells.texts[0] != NULL) {
        TW_CHECK(list_named(&list, value.cells.texts[0]));
    } else if (value.kind != TW_VALUE_NULL) {
        return tw_refuse(build, argument,
                         "'%s' must name a network or a dyadic covariate, in quotes, or list pairs of nodes, "
                         "as in rbind(c(1, 2), c(3, 5)).",
                         argument);
    }
    *out = (tw_ties){list.dyads.items, 0};
    if (list.dyads.count > 0) {
        qsort(out->items, list.dyads.count, sizeof *out->items, tw_tie_compare);
    }
    for (size_t d = 0; d < list.dyads.count; d++) {
        if (out->count == 0 || tw_tie_compare(&out->items[d], &out->items[out->count - 1]) != 0) {
            out->items[out->count++] = out->items[d];
        }
    }
    return TW_OK;
}

static tw_status require_state(tw_build *build, const char *argument, tw_ties dyads, bool tied)
{
    const tw_ties ties = build->view->ties;
    size_t wrong = 0;
    tw_error_set(build->err, "The network %s ties that should be %s:", tied ? "lacks" : "has", argument);
    for (size_t d = 0, t = 0; d < dyads.count; d++) {
        while (t < ties.count && tw_tie_compare(&ties.items[t], &dyads.items[d]) < 0) {
            t++;
        }
        if (tied != (t < ties.count && tw_tie_compare(&ties.items[t], &dyads.items[d]) == 0)) {
            name_dyad(build, dyads.items[d], &wrong);
        }
    }
    return refuse_named(build, argument, wrong,
                        "Correct the data or the list, or hold the pairs as they are with fixed.dyads.");
}

static tw_status read_fixedas(reader *r, tw_build *build)
{
    bool any = false;
    for (int a = 0; a < 3; a++) {
        const char *argument = build->type->args[a].name;
        tw_ties dyads = {0};
        if (tw_arg_given(build, argument) == NULL) {
            continue;
        }
        TW_CHECK(read_dyads_argument(build, argument, &dyads));
        TW_CHECK(a > 0 ? require_state(build, argument, dyads, a == 1) : TW_OK);
        TW_CHECK(tw_hold_dyads(build->arena, r->made, build->frame, dyads));
        any = true;
    }
    tw_constraints_note_beyond(r, build);
    return any ? TW_OK : tw_refuse(build, NULL, "Give the pairs to hold, as in %s.", build->type->example);
}

static tw_status read_fixallbut(reader *r, tw_build *build)
{
    tw_ties dyads = {0};
    TW_CHECK(read_dyads_argument(build, "free.dyads", &dyads));
    tw_constraints_note_beyond(r, build);
    return tw_hold_all_but(build->arena, r->made, build->frame, dyads);
}

static tw_status read_observed(reader *r, tw_build *build)
{
    tw_constraints_note_beyond(r, build);
    return tw_hold_all_but(build->arena, r->made, build->frame, build->view->missing);
}

/* The terms of Dyads' two formulas, each NULL if it was not given. */
typedef struct {
    const tw_model *fix, *vary;
    double *gains;
    tw_key *keys;
    size_t key_count, key_capacity;
    bool by_pairs;
} dyad_terms;

static bool changes(const dyad_terms *self, const tw_model *model, tw_tie dyad)
{
    tw_toggle toggle = {0};
    bool any = false;
    tw_model_change(model, NULL, dyad.from, dyad.to, &toggle, self->gains);
    for (size_t k = 0; k < model->count; k++) {
        any |= self->gains[k] != 0;
    }
    return any;
}

/* As in ergm, a dyad is free if either formula leaves it so. */
static bool is_fixed(void *context, tw_tie dyad)
{
    const dyad_terms *self = context;
    const tw_node first_mode = (self->fix != NULL ? self->fix : self->vary)->view.frame.first_mode;
    if (first_mode > 0 && (dyad.from >= first_mode || dyad.to < first_mode)) {
        return false;
    }
    return (self->fix == NULL || changes(self, self->fix, dyad)) &&
           (self->vary == NULL || !changes(self, self->vary, dyad));
}

static tw_status read_terms(tw_build *build, const char *argument, dyad_terms *terms, const tw_model **out)
{
    const tw_expr *given = tw_arg_given(build, argument);
    if (given == NULL) {
        return TW_OK;
    }
    const char *formula = given->text;
    TW_CHECK(given->kind == TW_EXPR_STRING ? TW_OK : tw_expr_source(build->arena, given, &formula));
    TW_CHECK(tw_model_new(build->arena, build->view, formula, out, build->err));
    for (const tw_term *term = (*out)->terms; term < (*out)->terms + (*out)->term_count; term++) {
        if (term->reach != TW_READS_NO_TIES) {
            return tw_refuse(build, argument, "Its terms must be dyad-independent, and %.200s is not.",
                             term->source);
        }
        terms->by_pairs |= term->reads_pairs;
        TW_CHECK(
            TW_RESERVE(build->arena, terms->keys, terms->key_capacity, terms->key_count + term->key_count));
        for (size_t k = 0; k < term->key_count; k++) {
            terms->keys[terms->key_count++] = term->keys[k];
        }
    }
    return TW_OK;
}

static tw_status read_dyads(reader *r, tw_build *build)
{
    dyad_terms terms = {0};
    TW_CHECK(read_terms(build, "fix", &terms, &terms.fix));
    TW_CHECK(read_terms(build, "vary", &terms, &terms.vary));
    if (terms.fix == NULL && terms.vary == NULL) {
        return tw_refuse(build, NULL, "Give 'fix' or 'vary', as in %s.", build->type->example);
    }
    TW_CHECK(TW_NEW(build->arena, terms.gains, TW_MOST_STATISTICS));
    tw_constraints_note_beyond(r, build);
    const tw_status status = terms.by_pairs ? TW_BAD_INPUT
                                            : tw_hold_by_keys(build->arena, r->made, build->frame, terms.keys,
                                                              terms.key_count, is_fixed, &terms);
    if (status != TW_BAD_INPUT) {
        return status;
    }
    return tw_frame_dyads(build->frame) <= TW_MOST_TESTED_DYADS
               ? tw_hold_by_test(build->arena, r->made, build->frame, is_fixed, &terms)
               : tw_refuse(
                     build, NULL,
                     "These terms must be tried on every pair, and the most pairs there may be for that "
                     "is %d. Use blockdiag, fixedas or fixallbut.",
                     TW_MOST_TESTED_DYADS);
}

static const tw_arg blocks_args[] = {
    {"attr", NULL, ""},       {"levels", "NULL", ""},   {"levels2", NULL, ""},
    {"b1levels", "NULL", ""}, {"b2levels", "NULL", ""}, {0},
};
static const tw_arg blockdiag_args[] = {{"attr", NULL, ""}, {"noncontig", "'merge'", ""}, {0}};
static const tw_arg fixedas_args[] = {
    {"fixed.dyads", "NULL", ""}, {"present", "NULL", ""}, {"absent", "NULL", ""}, {0}};
static const tw_arg fixallbut_args[] = {{"free.dyads", NULL, ""}, {0}};
static const tw_arg dyads_args[] = {{"fix", "NULL", ""}, {"vary", "NULL", ""}, {0}};

const tw_constraint_type tw_holding_constraints[] = {
    {{"blocks", .args = blocks_args, .networks = TW_ANY_NETWORK, .example = "blocks('sex', levels2=c(1,3))"},
     read_blocks},
    {{"blockdiag", .args = blockdiag_args, .networks = TW_ANY_NETWORK, .example = "blockdiag('class')"},
     read_blockdiag},
    {{"fixedas", .args = fixedas_args, .networks = TW_ANY_NETWORK, .example = "fixedas(present='kin')"},
     read_fixedas},
    {{"fixallbut", .args = fixallbut_args, .networks = TW_ANY_NETWORK, .example = "fixallbut('possible')"},
     read_fixallbut},
    {{"Dyads", .args = dyads_args, .networks = TW_ANY_NETWORK, .example = "Dyads(fix=~nodematch('sex'))"},
     read_dyads},
    {{"observed", .networks = TW_ANY_NETWORK}, read_observed},
    {.read = NULL},
};
