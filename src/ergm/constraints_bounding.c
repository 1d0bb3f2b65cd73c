/* The constraints that bound degrees, or keep them or the number of ties as they are. */
#include "ergm/constraints_reader.h"

typedef tw_constraints_reader reader;

/* The column has a number for all nodes, or one for each. NaN bounds nothing. */
static tw_status tighten(tw_build *build, const int32_t **bounds, tw_side side, bool upper,
                         const tw_value *column)
{
    const size_t nodes = (size_t)build->frame.size;
    int32_t *tighter = NULL;
    TW_CHECK(TW_NEW(build->arena, tighter, nodes));
    for (size_t i = 0; i < nodes; i++) {
        const double limit = column->cells.numbers[i % column->count];
        const int32_t before = bounds[side] != NULL ? bounds[side][i] : upper ? INT32_MAX : 0;
        tighter[i] = (upper ? limit < before : limit > before) ? (int32_t)fmin(limit, INT32_MAX) : before;
    }
    bounds[side] = tighter;
    bounds[!side] = build->frame.directed ? bounds[!side] : tighter;
    return TW_OK;
}

/* A matrix's columns, or attributes', or else the value itself. */
static tw_status read_columns(reader *r, tw_build *build, const char *name, tw_attribute *out)
{
    tw_value value = {0};
    TW_CHECK(tw_arg_value(build, name, &value));
    if (tw_value_is_text(&value) || value.kind == TW_VALUE_FORMULA) {
        TW_CHECK(tw_arg_attribute(build, name, TW_ALL_NODES, out));
        return tw_constraints_note_attributes(r, tw_arg_given(build, name));
    }
    *out = (tw_attribute){.count =
                              value.kind == TW_VALUE_VECTOR && value.rows > 0 ? value.count / value.rows : 1};
    TW_CHECK(TW_NEW(build->arena, out->columns, out->count));
    for (size_t c = 0; c < out->count; c++) {
        out->columns[c] =
            value.rows > 0 ? tw_value_of_column(&value.cells, c * value.rows, value.rows) : value;
    }
    return TW_OK;
}

static bool counts_ties(const tw_value *column, size_t nodes)
{
    bool valid = tw_value_is_numeric(column) && (column->count == 1 || column->count == nodes);
    for (size_t k = 0; valid && k < column->count; k++) {
        const double limit = column->cells.numbers[k];
        valid = isnan(limit) || (!tw_value_is_logical(column) && limit >= 0 && limit == floor(limit));
    }
    return valid;
}

/* A column for all `sets` of partners, or one for each. Each has a number for all nodes, or one for each. */
static tw_status read_limits(reader *r, tw_build *build, const char *name, size_t sets, tw_attribute *out)
{
    const size_t nodes = (size_t)build->frame.size;
    tw_attribute given = {0};
    TW_CHECK(read_columns(r, build, name, &given));
    bool valid = given.count == 1 || given.count == sets;
    for (size_t c = 0; valid && c < given.count; c++) {
        valid = counts_ties(&given.columns[c], nodes);
    }
    *out = given;
    if (valid) {
        return TW_OK;
    }
    return tw_refuse(build, name,
                     "'%s' must be a whole number of ties, one for each of the %zu nodes, or an attribute "
                     "that holds them.%s",
                     name, nodes,
                     sets == 1 ? ""
                               : tw_words(build,
                                          " To tell the %zu sets of partners apart, give a column for each, "
                                          "as in cbind(1, 2).",
                                          sets));
}

static tw_status add_quota(reader *r, tw_build *build, const char *partners, bool **counted)
{
    TW_CHECK(
        r->made->quota_count < TW_MOST_ATTRIBUTES
            ? TW_OK
            : tw_refuse(build, "attribs", "There may be at most %d sets of partners.", TW_MOST_ATTRIBUTES));
    TW_CHECK(TW_NEW(build->arena, *counted, (size_t)build->frame.size));
    TW_CHECK(TW_RESERVE(build->arena, r->quotas, r->quota_capacity, r->made->quota_count + 1));
    r->quotas[r->made->quota_count++] = (tw_quota){.partners = partners, .counted = *counted};
    r->made->quotas = r->quotas;
    return TW_OK;
}

static bool marks_nodes(const tw_value *column, size_t nodes)
{
    bool valid = tw_value_is_numeric(column) && column->count == nodes;
    for (size_t i = 0; valid && i < nodes; i++) {
        const double mark = column->cells.numbers[i];
        valid = mark == 0 || mark == 1 || isnan(mark);
    }
    return valid;
}

/* One attribute gives a set of partners for each of its levels; several, or a matrix, one for each column. */
static tw_status read_partners(reader *r, tw_build *build)
{
    const size_t nodes = (size_t)build->frame.size;
    tw_attribute given = {0};
    tw_factor factor = {0};
    bool *counted = NULL;
    TW_CHECK(read_columns(r, build, "attribs", &given));
    if (given.name != NULL && given.count == 1) {
        TW_CHECK(tw_arg_factor(build, "attribs", "levels", TW_ALL_NODES, &factor));
        for (size_t level = 0; level < factor.count; level++) {
            TW_CHECK(add_quota(r, build, tw_level_words(build, &factor, level), &counted));
            for (size_t i = 0; i < nodes; i++) {
                counted[i] = factor.slots[i] == (int)level;
            }
        }
        return TW_OK;
    }
    for (size_t c = 0; c < given.count; c++) {
        if (!marks_nodes(&given.columns[c], nodes)) {
            return tw_refuse(
                build, "attribs",
                "'attribs' must be one attribute, or columns of TRUE and FALSE with a row for each "
                "of the %zu nodes. For a cap on all of a node's ties, name it: bd(maxout=3).",
                nodes);
        }
        TW_CHECK(add_quota(r, build, tw_words(build, "the nodes of column %zu of attribs", c + 1), &counted));
        for (size_t i = 0; i < nodes; i++) {
            counted[i] = given.columns[c].cells.numbers[i] == 1;
        }
    }
    return TW_OK;
}

/* Bounds the quotas from `first` on, or all ties if there are none. */
static tw_status read_bound(reader *r, tw_build *build, const char *name, size_t first, tw_side side,
                            bool upper)
{
    tw_constraints *made = r->made;
    const size_t sets = made->quota_count - first;
    tw_attribute given;
    TW_CHECK(read_limits(r, build, name, sets > 0 ? sets : 1, &given));
    if (sets > 0 || !upper) {
        tw_constraints_note_beyond(r, build);
    }
    for (size_t set = 0; set < sets; set++) {
        tw_quota *quota = &r->quotas[first + set];
        TW_CHECK(tighten(build, upper ? quota->most : quota->least, side, upper,
                         &given.columns[given.count > 1 ? set : 0]));
    }
    return sets > 0 ? TW_OK : tighten(build, upper ? made->most : made->least, side, upper, given.columns);
}

static tw_status read_bd(reader *r, tw_build *build)
{
    static const char *const names[2][2] = {{"minout", "minin"}, {"maxout", "maxin"}};
    const size_t first = r->made->quota_count;
    TW_CHECK(tw_arg_given(build, "attribs") != NULL ? read_partners(r, build) : TW_OK);
    bool any = false;
    for (int which = 0; which < 4; which++) {
        const bool upper = which / 2;
        const tw_side side = (tw_side)(which % 2);
        if (tw_arg_given(build, names[upper][side]) == NULL) {
            continue;
        }
        if (side == TW_IN && !build->frame.directed) {
            return tw_refuse(
                build, names[upper][side],
                "The network is not directed, so '%s' bounds every node's degree. Leave out '%s'.",
                names[upper][TW_OUT], names[upper][side]);
        }
        TW_CHECK(read_bound(r, build, names[upper][side], first, side, upper));
        any = true;
    }
    return any ? TW_OK : tw_refuse(build, NULL, "Give a bound, as in %s.", build->type->example);
}

static tw_status read_edges(reader *r, tw_build *build)
{
    r->made->keeps_ties = true;
    r->made->tie_count = (int64_t)build->view->ties.count;
    r->keeper = r->keeper != NULL ? r->keeper : build->term->source;
    tw_constraints_note_beyond(r, build);
    return TW_OK;
}

static tw_node_range nodes_at(tw_frame frame, tw_side side)
{
    return tw_mode_nodes(frame, frame.first_mode == 0 ? TW_ALL_NODES
                                : side == TW_OUT      ? TW_FIRST_MODE
                                                      : TW_SECOND_MODE);
}

static tw_status keep_degrees(reader *r, tw_build *build, tw_side side)
{
    const tw_frame frame = build->frame;
    const tw_ties ties = build->view->ties;
    const tw_node_range kept = nodes_at(frame, side);
    double *degrees = NULL;
    TW_CHECK(TW_NEW(build->arena, degrees, (size_t)frame.size));
    for (tw_node i = 0; i < frame.size; i++) {
        degrees[i] = i >= kept.first && i < kept.first + kept.count ? 0 : NAN;
    }
    for (size_t t = 0; t < ties.count; t++) {
        degrees[ties.items[t].from] += side == TW_OUT || !frame.directed;
        degrees[ties.items[t].to] += side == TW_IN || !frame.directed;
    }
    const tw_value column = {.count = (size_t)frame.size, .cells.numbers = degrees};
    TW_CHECK(tighten(build, r->made->most, side, true, &column));
    return tighten(build, r->made->least, side, false, &column);
}

static tw_status read_degrees(reader *r, tw_build *build)
{
    TW_CHECK(build->type->ends != TW_HEAD ? keep_degrees(r, build, TW_OUT) : TW_OK);
    TW_CHECK(build->type->ends != TW_TAIL ? keep_degrees(r, build, TW_IN) : TW_OK);
    return read_edges(r, build);
}

/* A missing dyad that is held counts as absent, like any other. */
static tw_status require_known(const reader *r)
{
    const tw_ties missing = r->view->missing;
    for (size_t d = 0; r->keeper != NULL && d < missing.count; d++) {
        if (!tw_constraints_hold(r->made, missing.items[d].from, missing.items[d].to)) {
            return tw_fail(
                r->scope.err, TW_BAD_INPUT,
                "The constraint %s keeps what the data have, but that is not known: the tie of "
                "'%.80s' and '%.80s' is one of %zu that are missing. Use terms or bd in its place, "
                "or drop the nodes whose ties are missing.",
                r->keeper, tw_view_id(r->view, missing.items[d].from),
                tw_view_id(r->view, missing.items[d].to), missing.count);
        }
    }
    return TW_OK;
}

tw_status tw_constraints_finish_bounds(tw_constraints_reader *r)
{
    tw_constraints *made = r->made;
    const tw_frame frame = r->view->frame;
    for (int side = TW_OUT; side <= TW_IN; side++) {
        const tw_node_range nodes = nodes_at(frame, (tw_side)side);
        bool kept = made->most[side] != NULL && made->least[side] != NULL;
        int64_t ends = 0;
        for (tw_node i = nodes.first; kept && i < nodes.first + nodes.count; i++) {
            kept = made->least[side][i] >= made->most[side][i];
            ends += made->most[side][i];
        }
        made->keeps_degrees[side] = kept;
        if (kept && !made->keeps_ties) {
            made->keeps_ties = true;
            made->tie_count = tw_frame_kind(frame) == TW_UNDIRECTED ? ends / 2 : ends;
        }
    }
    tw_constraints_compare_caps(made, frame);
    TW_CHECK(require_known(r));
    return r->keeper != NULL ? tw_constraints_check(made, r->view, r->scope.err) : TW_OK;
}

static const tw_arg bd_args[] = {
    {"attribs", "NULL", ""}, {"maxout", "NULL", ""}, {"maxin", "NULL", ""},
    {"minout", "NULL", ""},  {"minin", "NULL", ""},  {0},
};

const tw_constraint_type tw_bounding_constraints[] = {
    {{"bd", .args = bd_args, .networks = TW_ANY_NETWORK, .example = "bd(maxout=3)"}, read_bd},
    {{"edges", .networks = TW_ANY_NETWORK}, read_edges},
    {{"degrees", .alias = "nodedegrees", .networks = TW_ANY_NETWORK}, read_degrees},
    {{"odegrees", .networks = TW_DIRECTED, .elsewhere = "degrees", .ends = TW_TAIL}, read_degrees},
    {{"idegrees", .networks = TW_DIRECTED, .elsewhere = "degrees", .ends = TW_HEAD}, read_degrees},
    {{"b1degrees", .networks = TW_TWO_MODE, .elsewhere = "degrees", .ends = TW_TAIL}, read_degrees},
    {{"b2degrees", .networks = TW_TWO_MODE, .elsewhere = "degrees", .ends = TW_HEAD}, read_degrees},
    {.read = NULL},
};
