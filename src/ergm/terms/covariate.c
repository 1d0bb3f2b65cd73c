#include "ergm/terms/covariate.h"

#include "data/induce.h"
#include "ergm/terms/attribute.h"

typedef struct {
    const double *values; /* by rows */
    size_t columns;
    tw_node first_column; /* the node that column 0 stands for */
} matrix;

static size_t place_of(const matrix *self, tw_node i, tw_node j)
{
    return (size_t)i * self->columns + (size_t)(j - self->first_column);
}

static void matrix_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const matrix *self = term->self;
    gain[0] = self->values[place_of(self, toggle->i, toggle->j)];
}

/* Undirected, where the halves of the matrix may differ by rounding. */
static void upper_half_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const matrix *self = term->self;
    const tw_node low = toggle->i < toggle->j ? toggle->i : toggle->j;
    gain[0] = self->values[place_of(self, low, toggle->i + (toggle->j - low))];
}

typedef struct {
    const tw_tie *ties;
    const size_t *starts; /* of each node's ties, and their end */
    bool directed;
} tie_list;

static bool is_listed(const tie_list *self, tw_node i, tw_node j)
{
    const bool swap = !self->directed && j < i;
    const tw_node from = swap ? j : i;
    const tw_node to = swap ? i : j;
    const tw_tie *tie = self->ties + self->starts[from];
    size_t count = self->starts[from + 1] - self->starts[from];
    for (; count > 1; count -= count / 2) {
        tie += tie[count / 2].to <= to ? count / 2 : 0;
    }
    return count == 1 && tie->to == to;
}

static void network_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    gain[0] = is_listed(term->self, toggle->i, toggle->j);
}

static tw_status refuse_pair(tw_build *build, const char *name, const char *fault, tw_tie pair,
                             const char *advice)
{
    return tw_refuse(build, "x", "'%.80s' %s for the pair '%.80s', '%.80s'. %s", name, fault,
                     tw_view_id(build->view, pair.from), tw_view_id(build->view, pair.to), advice);
}

static tw_status refuse_asymmetry(tw_build *build, const char *name, tw_tie pair)
{
    return refuse_pair(build, name, "differs between the two directions", pair,
                       "This term takes the pair without direction, so the covariate must be symmetric.");
}

static tw_status check_size(tw_build *build, const char *name, size_t rows, size_t columns)
{
    const tw_frame frame = build->frame;
    const size_t wanted_rows = (size_t)(frame.first_mode > 0 ? frame.first_mode : frame.size);
    const size_t wanted_columns = (size_t)(frame.size - frame.first_mode);
    return rows == wanted_rows && columns == wanted_columns
               ? TW_OK
               : tw_refuse(build, "x", "'%.80s' is %zu by %zu, but the network is %zu by %zu.", name, rows,
                           columns, wanted_rows, wanted_columns);
}

/* A covariate that changes is taken at the network's wave. */
static tw_status pick_time(tw_build *build, const char *name, size_t count, size_t *out)
{
    *out = count == 1 ? 0 : build->view->wave;
    if (count > 1 && build->view->network->wave_count == 1) {
        return tw_refuse(
            build, "x", "'%.80s' changes over time, but the network has one wave. List just one file for it.",
            name);
    }
    return *out < count ? TW_OK
                        : tw_refuse(build, "x", "'%.80s' has no values for wave %zu.", name, *out + 1);
}

static tw_status use_matrix(tw_build *build, const tw_dyadic *covariate)
{
    const bool undirected = tw_frame_kind(build->frame) == TW_UNDIRECTED;
    size_t period = 0;
    TW_CHECK(check_size(build, covariate->name, covariate->rows, covariate->columns));
    TW_CHECK(pick_time(build, covariate->name, covariate->period_count, &period));
    const matrix self = {covariate->periods[period], covariate->columns, build->frame.first_mode};
    for (tw_node i = 0; i < (tw_node)covariate->rows; i++) {
        for (tw_node j = self.first_column; j < build->frame.size; j++) {
            const double value = self.values[place_of(&self, i, j)];
            if (i != j && !isfinite(value)) {
                return refuse_pair(build, covariate->name, "has no finite value", (tw_tie){i, j},
                                   "Fill in every pair, in both halves of the matrix.");
            }
            if (undirected && j < i &&
                fabs(value - self.values[place_of(&self, j, i)]) > 1e-12 * fabs(value)) {
                return refuse_asymmetry(build, covariate->name, (tw_tie){j, i});
            }
        }
    }
    return tw_set_change(build, undirected ? upper_half_change : matrix_change, &self, sizeof self);
}

static tw_status use_ties(tw_build *build, tw_ties ties, bool directed)
{
    static const tw_tie none = {0};
    size_t *starts = NULL;
    TW_CHECK(TW_NEW(build->arena, starts, (size_t)build->frame.size + 1));
    for (size_t t = 0; t < ties.count; t++) {
        starts[ties.items[t].from + 1]++;
    }
    for (tw_node node = 0; node < build->frame.size; node++) {
        starts[node + 1] += starts[node];
    }
    const tie_list self = {ties.count > 0 ? ties.items : &none, starts, directed};
    return tw_set_change(build, network_change, &self, sizeof self);
}

static tw_status use_network(tw_build *build, const tw_network *other)
{
    const tw_frame frame = other->frame;
    size_t time = 0;
    TW_CHECK(check_size(build, other->name, (size_t)(frame.first_mode > 0 ? frame.first_mode : frame.size),
                        (size_t)(frame.size - frame.first_mode)));
    if (!tw_networks_share_nodes(build->view->network, other)) {
        return tw_refuse(build, "x",
                         "'%.80s' does not tie the same nodes, in the same order, as this network.",
                         other->name);
    }
    if (other->wave_count == 0) {
        return tw_refuse(build, "x",
                         "'%.80s' is a list of spells, and a covariate needs one value for each pair.",
                         other->name);
    }
    TW_CHECK(pick_time(build, other->name, other->wave_count, &time));
    const tw_wave *wave = &other->waves[time];
    if (wave->missing.count > 0) {
        return refuse_pair(build, other->name, "has a missing tie", wave->missing.items[0],
                           "A covariate needs a value for every pair.");
    }
    TW_CHECK(use_ties(build, wave->present, frame.directed));
    for (size_t t = 0; t < wave->present.count && frame.directed && !build->frame.directed; t++) {
        const tw_tie tie = wave->present.items[t];
        TW_CHECK(is_listed(build->term->self, tie.to, tie.from) ? TW_OK
                                                                : refuse_asymmetry(build, other->name, tie));
    }
    return TW_OK;
}

static tw_status use_covariate(tw_build *build, const char *name)
{
    const tw_data *data = build->view->data;
    tw_nearest nearest = {.typed = name};
    for (size_t k = 0; k < data->dyadic_count; k++) {
        if (strcmp(data->dyadic[k].name, name) == 0) {
            return use_matrix(build, &data->dyadic[k]);
        }
        tw_nearest_offer(&nearest, data->dyadic[k].name);
    }
    for (size_t k = 0; k < data->network_count; k++) {
        if (strcmp(data->networks[k].name, name) == 0) {
            return tw_arg_given(build, "attrname") == NULL
                       ? use_network(build, &data->networks[k])
                       : tw_refuse(build, "attrname",
                                   "Ties have no attributes. List their values as a matrix under `dyadic` in "
                                   "the manifest.");
        }
        tw_nearest_offer(&nearest, data->networks[k].name);
    }
    tw_error_set(build->err, "There is no dyadic covariate or network '%.80s'.", name);
    if (!tw_suggest(build->err, &nearest)) {
        tw_error_append(build->err, " A manifest lists them under `dyadic` and `networks`.");
    }
    return tw_build_locate(build, "x", TW_BAD_INPUT);
}

/* A matrix that an expression over the nodes gives. It is named as it was typed. */
static tw_status use_computed(tw_build *build, const tw_expr *expr, const char **name)
{
    tw_value value = {0};
    double *by_rows = NULL;
    TW_CHECK(tw_evaluate_on_nodes(build, expr, TW_ALL_NODES, &value));
    if (!tw_value_is_numeric(&value) || value.rows == 0) {
        return tw_refuse(build, "x", "Give the name of a covariate, as in %s, or a matrix of numbers.",
                         build->type->example);
    }
    const size_t columns = value.count / value.rows;
    TW_CHECK(tw_expr_source(build->arena, expr, name));
    TW_CHECK(TW_NEW(build->arena, by_rows, value.count));
    for (size_t k = 0; k < value.count; k++) {
        by_rows[k % value.rows * columns + k / value.rows] = value.cells.numbers[k];
    }
    return use_matrix(
        build,
        &(tw_dyadic){
            .name = *name, .rows = value.rows, .columns = columns, .period_count = 1, .periods = &by_rows});
}

tw_status tw_arg_name(tw_build *build, const char *argument, const char **out)
{
    const tw_expr *given = tw_arg_given(build, argument);
    if (given != NULL && given->kind != TW_EXPR_STRING && given->kind != TW_EXPR_NAME) {
        return tw_refuse(build, argument, "'%s' must be a name, as in %s.", argument, build->type->example);
    }
    *out = given != NULL ? given->text : *out;
    return TW_OK;
}

tw_status tw_arg_covariate(tw_build *build, const char *argument, bool symmetric, tw_covariate *out)
{
    *out = (tw_covariate){0};
    const tw_expr *given = tw_arg_given(build, argument);
    /* In R, net %n% 'distance' is that attribute of the network. */
    const tw_expr *named =
        given != NULL && tw_expr_is(given, TW_EXPR_INFIX, "%n%") ? &given->operands[1] : given;
    out->name =
        named != NULL && (named->kind == TW_EXPR_STRING || named->kind == TW_EXPR_NAME) ? named->text : NULL;
    /* The functions above fill the build's term, and blame its first argument. */
    tw_build reading = *build;
    reading.term = &out->value;
    reading.given[0] = given;
    reading.frame.directed &= !symmetric;
    TW_CHECK(out->name != NULL ? use_covariate(&reading, out->name)
             : given != NULL   ? use_computed(&reading, given, &out->name)
                               : use_ties(&reading, build->view->ties, build->frame.directed));
    out->is_network = out->value.change == network_change;
    build->term->reads_pairs = true;
    return reading.out_of_memory ? TW_NO_MEMORY : TW_OK;
}

static tw_status add_dyad(tw_build *build, tw_tie dyad, tw_ties *dyads, size_t *capacity)
{
    if (build->frame.directed ? dyad.from != dyad.to : dyad.from < dyad.to) {
        TW_CHECK(TW_RESERVE(build->arena, dyads->items, *capacity, dyads->count + 1));
        dyads->items[dyads->count++] = dyad;
    }
    return TW_OK;
}

tw_status tw_covariate_dyads(tw_build *build, const tw_covariate *covariate, tw_ties *out)
{
    const tw_frame frame = build->frame;
    size_t capacity = 0;
    *out = (tw_ties){0};
    if (covariate->is_network) {
        const tie_list *list = covariate->value.self;
        for (const tw_tie *tie = list->ties; tie < list->ties + list->starts[frame.size]; tie++) {
            TW_CHECK(add_dyad(build, *tie, out, &capacity));
            TW_CHECK(list->directed ? TW_OK : add_dyad(build, (tw_tie){tie->to, tie->from}, out, &capacity));
        }
        return TW_OK;
    }
    for (tw_node i = 0; i < (frame.first_mode > 0 ? frame.first_mode : frame.size); i++) {
        for (tw_node j = frame.first_mode; j < frame.size; j++) {
            TW_CHECK(tw_covariate_at(covariate, i, j) != 0 ? add_dyad(build, (tw_tie){i, j}, out, &capacity)
                                                           : TW_OK);
        }
    }
    return TW_OK;
}
