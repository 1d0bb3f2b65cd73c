/* Terms that count ties by the pair of levels at their ends. */
#include "ergm/terms/mixing.h"

#include "ergm/terms/attribute.h"
#include "ergm/terms/cell_table.h"

bool tw_nodemix_counts(const tw_term *term, tw_tie dyad)
{
    const tw_cell_table *self = term->self;
    return *tw_cell_at(self, self->rows[dyad.from], self->columns[dyad.to]) >= 0;
}

/* An undirected tie, seen from each of its ends. */
static void both_ways_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const tw_cell_table *self = term->self;
    const int there = *tw_cell_at(self, self->rows[toggle->i], self->columns[toggle->j]);
    const int back = *tw_cell_at(self, self->rows[toggle->j], self->columns[toggle->i]);
    for (int s = 0; s < (int)term->count; s++) {
        gain[s] = (s == there) + (s == back);
    }
}

typedef struct {
    tw_factor sides[2]; /* rows, columns. A margin has one level and no name */
    bool symmetric;     /* only the upper triangle is numbered */
    bool bracketed;     /* names are mm's */
    tw_cell_table table;
    size_t (*cells)[2]; /* the row and column of each, down the columns */
    size_t count;
} grid;

static tw_status number_cells(tw_build *build, grid *g)
{
    g->table = (tw_cell_table){g->sides[0].slots, .columns = g->sides[1].slots};
    TW_CHECK(tw_cell_table_new(build, g->sides[0].count, g->sides[1].count, &g->table));
    TW_CHECK(TW_NEW(build->arena, g->cells, g->sides[0].count * g->sides[1].count));
    for (size_t column = 0; column < g->sides[1].count; column++) {
        for (size_t row = 0; row < (g->symmetric ? column + 1 : g->sides[0].count); row++) {
            g->cells[g->count][0] = row;
            g->cells[g->count++][1] = column;
        }
    }
    return TW_OK;
}

/* Into the statistic that is added next. */
static void claim_cell(const tw_build *build, const grid *g, size_t cell)
{
    const ptrdiff_t row = (ptrdiff_t)g->cells[cell][0];
    const ptrdiff_t column = (ptrdiff_t)g->cells[cell][1];
    *tw_cell_at(&g->table, row, column) = (int)build->term->count;
    if (g->symmetric) {
        *tw_cell_at(&g->table, column, row) = (int)build->term->count;
    }
}

static tw_status add_cell(tw_build *build, const grid *g, size_t cell)
{
    const char *labels[2] = {0};
    const char *keyed[2] = {".", "."};
    const char *words[2] = {"any node", "any node"};
    for (int s = 0; s < 2; s++) {
        labels[s] = g->sides[s].labels[g->cells[cell][s]];
        if (g->sides[s].name != NULL) {
            keyed[s] = tw_words(build, "%s=%s", g->sides[s].name, labels[s]);
            words[s] = tw_level_words(build, &g->sides[s], g->cells[cell][s]);
        }
    }
    const char *name = g->bracketed ? tw_words(build, "mm[%s,%s]", keyed[0], keyed[1])
                                    : tw_words(build, "mix.%s.%s.%s", g->sides[0].name, labels[0], labels[1]);
    const char *meaning =
        tw_words(build,
                 build->frame.directed         ? "ties from %s to %s"
                 : build->frame.first_mode > 0 ? "ties between %s in the first mode and %s in the second"
                 : g->symmetric                ? "ties between %s and %s"
                                               : "ties between %s and %s, seen from each end",
                 words[0], words[1]);
    claim_cell(build, g, cell);
    return tw_add_statistic(build, (tw_statistic){name, .meaning = meaning});
}

static tw_status list_cells(tw_build *build, const grid *g, tw_candidates *out)
{
    tw_value sides[2] = {0};
    tw_value labels = {0};
    *out = (tw_candidates){.things = "pairs of levels", .unordered = g->symmetric};
    for (int s = 0; s < 2; s++) {
        out->parts[s] = (tw_combination_part){s == 0 ? "row" : "col", &g->sides[s], &g->cells[0][0] + s, 2};
        TW_CHECK(tw_value_new(build->scope, build->call, TW_TEXT, g->count, &sides[s]));
        for (size_t cell = 0; cell < g->count; cell++) {
            sides[s].cells.texts[cell] = g->sides[s].labels[g->cells[cell][s]];
        }
    }
    TW_CHECK(tw_value_paste(build->scope, build->call, sides, 2, "-", &labels));
    out->levels = (tw_levels){g->count, .labels = labels.cells.texts};
    return TW_OK;
}

static tw_status add_numbered_cells(tw_build *build, const grid *g, const tw_candidates *cells)
{
    tw_choice choice = {0};
    TW_CHECK(tw_arg_choose(build, "levels2", cells, &choice));
    for (size_t k = 0; k < choice.count; k++) {
        TW_CHECK(add_cell(build, g, choice.places[k]));
    }
    if (choice.left_out != NULL) {
        const tw_factor *named = &g->sides[g->sides[0].name == NULL];
        const char *other =
            g->sides[1].name != NULL && strcmp(named->name, g->sides[1].name) != 0 ? g->sides[1].name : NULL;
        build->term->baseline = tw_words(build, "%s%s%s = %s", named->name, other != NULL ? " by " : "",
                                         other != NULL ? other : "", choice.left_out);
    }
    return TW_OK;
}

static bool is_label(const char *text)
{
    return text != NULL && *text != '\0';
}

/* What a matrix of text says of a cell: the label of its group, "" for a statistic of its own, or NULL for
 * none. */
static tw_status label_cells(tw_build *build, const grid *g, const tw_value *matrix, const char **labels)
{
    for (size_t cell = 0; cell < g->count; cell++) {
        const size_t *at = g->cells[cell];
        const char *here = matrix->cells.texts[at[0] + at[1] * matrix->rows];
        const char *mirror = g->symmetric ? matrix->cells.texts[at[1] + at[0] * matrix->rows] : here;
        if (is_label(here) && is_label(mirror) && strcmp(here, mirror) != 0) {
            return tw_refuse(build, "levels2", "The network is undirected, so the matrix must be symmetric.");
        }
        labels[cell] = is_label(mirror) || here == NULL ? mirror : here;
    }
    return TW_OK;
}

/* Turns a logical matrix, or one whose rows are pairs of positions, into text that says the same. */
static tw_status mark_cells(tw_build *build, const grid *g, tw_value *matrix)
{
    const size_t rows = g->sides[0].count;
    const size_t columns = g->sides[1].count;
    const tw_value given = *matrix;
    const bool pairs = tw_value_is_numeric(&given) && !tw_value_is_logical(&given);
    if (pairs ? given.count != 2 * given.rows : given.rows != rows || given.count != rows * columns) {
        return tw_refuse(build, "levels2",
                         "A matrix must be %zu by %zu and logical or text, or hold two columns of positions.",
                         rows, columns);
    }
    if (tw_value_is_text(&given)) {
        return g->bracketed
                   ? tw_refuse(build, "levels2", "To group cells by a matrix of labels, use nodemix.")
                   : TW_OK;
    }
    TW_CHECK(tw_value_new(build->scope, given.expr, TW_TEXT, rows * columns, matrix));
    matrix->rows = rows;
    for (size_t k = 0; k < given.count && !pairs; k++) {
        matrix->cells.texts[k] = given.cells.numbers[k] == 1 ? "" : NULL;
    }
    for (size_t k = 0; k < given.rows && pairs; k++) {
        const double row = given.cells.numbers[k];
        const double column = given.cells.numbers[k + given.rows];
        if (row != floor(row) || column != floor(column) || row < 1 || column < 1 || row > (double)rows ||
            column > (double)columns) {
            return tw_refuse(build, "levels2", "Row %zu is not a cell of the %zu by %zu table.", k + 1, rows,
                             columns);
        }
        matrix->cells.texts[(size_t)row - 1 + ((size_t)column - 1) * rows] = "";
    }
    return TW_OK;
}

static tw_status add_matrix_cells(tw_build *build, const grid *g, tw_value matrix)
{
    tw_column labels = {.type = TW_TEXT};
    tw_levels groups = {0};
    TW_CHECK(mark_cells(build, g, &matrix));
    TW_CHECK(TW_NEW(build->arena, labels.texts, g->count));
    TW_CHECK(label_cells(build, g, &matrix, labels.texts));
    TW_CHECK(tw_column_levels(build->arena, &labels, g->count, &groups));
    for (size_t group = 0; group < groups.count; group++) {
        if (!is_label(groups.labels[group])) {
            continue;
        }
        for (size_t cell = 0; cell < g->count; cell++) {
            if (groups.codes[cell] == (int)group) {
                claim_cell(build, g, cell);
            }
        }
        const char *label = groups.labels[group];
        const char *meaning =
            tw_words(build, "ties in the pairs of levels of %s labelled %s", g->sides[0].name, label);
        TW_CHECK(tw_add_statistic(build, (tw_statistic){tw_words(build, "mix.%s.%s", g->sides[0].name, label),
                                                        .meaning = meaning}));
    }
    for (size_t cell = 0; cell < g->count; cell++) {
        TW_CHECK(labels.texts[cell] != NULL && !is_label(labels.texts[cell]) ? add_cell(build, g, cell)
                                                                             : TW_OK);
    }
    return TW_OK;
}

static tw_status finish_grid(tw_build *build, grid *g)
{
    tw_value cells = {0};
    tw_candidates among = {0};
    build->term->reach = TW_READS_NO_TIES;
    TW_CHECK(number_cells(build, g));
    const tw_expr *given = NULL;
    TW_CHECK(list_cells(build, g, &among));
    TW_CHECK(tw_arg_expr(build, "levels2", &given));
    TW_CHECK(tw_evaluate_levels(build, given, &among, &cells));
    TW_CHECK(cells.rows > 0 ? add_matrix_cells(build, g, cells) : add_numbered_cells(build, g, &among));
    const bool both_ways = tw_frame_kind(build->frame) == TW_UNDIRECTED && !g->symmetric;
    return tw_set_change(build, both_ways ? both_ways_change : tw_cell_change, &g->table, sizeof g->table);
}

tw_status tw_setup_nodemix(tw_build *build)
{
    grid g = {.symmetric = tw_frame_kind(build->frame) == TW_UNDIRECTED};
    if (build->frame.first_mode > 0) {
        if (tw_arg_given(build, "levels") != NULL) {
            return tw_refuse(build, "levels", "The network has two modes: give 'b1levels' and 'b2levels'.");
        }
        TW_CHECK(tw_arg_factor(build, "attr", "b1levels", TW_FIRST_MODE, &g.sides[0]));
        TW_CHECK(tw_arg_factor(build, "attr", "b2levels", TW_SECOND_MODE, &g.sides[1]));
        return finish_grid(build, &g);
    }
    if (tw_arg_given(build, "b1levels") != NULL || tw_arg_given(build, "b2levels") != NULL) {
        return tw_refuse(build, NULL,
                         "The network has one mode: give 'levels', not 'b1levels' or 'b2levels'.");
    }
    TW_CHECK(tw_arg_factor(build, "attr", "levels", TW_ALL_NODES, &g.sides[0]));
    g.sides[1] = g.sides[0];
    return finish_grid(build, &g);
}

/* A two-sided formula gives one expression for the rows and one for the columns; anything else serves both.
 */
static const tw_expr *side_of(const tw_expr *expr, int side)
{
    return tw_expr_is(expr, TW_EXPR_INFIX, "~") ? &expr->operands[side] : expr;
}

static tw_status read_margin(tw_build *build, tw_factor *out)
{
    *out = (tw_factor){.count = 1};
    TW_CHECK(TW_NEW(build->arena, out->labels, 1));
    out->labels[0] = "any";
    return TW_NEW(build->arena, out->slots, (size_t)build->frame.size);
}

static tw_status read_mm_side(tw_build *build, const tw_expr *attributes, const tw_expr *levels, int side,
                              tw_factor *out)
{
    const tw_mode mode = build->frame.first_mode == 0 ? TW_ALL_NODES
                         : side == 0                  ? TW_FIRST_MODE
                                                      : TW_SECOND_MODE;
    const tw_expr *expr = side_of(attributes, side);
    tw_attribute attribute = {0};
    if (expr != attributes && tw_expr_is(expr, TW_EXPR_NAME, ".")) {
        return read_margin(build, out);
    }
    TW_CHECK(expr != attributes ? tw_attribute_of_side(build, "attrs", expr, mode, &attribute)
                                : tw_arg_attribute(build, "attrs", mode, &attribute));
    const tw_expr *chosen = side_of(levels, side);
    if (tw_expr_is(chosen, TW_EXPR_NAME, ".")) {
        TW_CHECK(tw_expr_parse(build->arena, "NULL", &chosen, build->err));
    }
    return tw_attribute_factor(build, &attribute, "levels", chosen, out);
}

static tw_status setup_mm(tw_build *build)
{
    grid g = {.bracketed = true};
    const tw_expr *attributes = NULL;
    const tw_expr *levels = NULL;
    TW_CHECK(tw_arg_expr(build, "attrs", &attributes));
    TW_CHECK(tw_arg_expr(build, "levels", &levels));
    for (int side = 0; side < 2; side++) {
        TW_CHECK(read_mm_side(build, attributes, levels, side, &g.sides[side]));
    }
    const tw_factor *sides = g.sides;
    if (sides[0].name == NULL && sides[1].name == NULL) {
        return tw_refuse(build, "attrs", "Name an attribute on at least one side.");
    }
    g.symmetric = tw_frame_kind(build->frame) == TW_UNDIRECTED && sides[0].name != NULL &&
                  sides[1].name != NULL && strcmp(sides[0].name, sides[1].name) == 0;
    if (g.symmetric && memcmp(sides[0].slots, sides[1].slots, (size_t)build->frame.size * sizeof(int)) != 0) {
        return tw_refuse(
            build, "levels",
            "The network is undirected, so give both sides the same levels, and pick cells with 'levels2'.");
    }
    return finish_grid(build, &g);
}

#define LEVELS2                                                                                              \
    {                                                                                                        \
        "levels2", "-1",                                                                                     \
            "The pairs of levels that get a statistic, numbered down the columns of the mixing table; all "  \
            "but the first by default."                                                                      \
    }

static const tw_arg nodemix_args[] = {
    TW_ARG_CATEGORY,
    {"base", "NULL", "The older form of `levels2`: positions to leave out."},
    {"b1levels", "NULL", "In a two-mode network, the levels of the first mode to use."},
    {"b2levels", "NULL", "In a two-mode network, the levels of the second mode to use."},
    TW_ARG_LEVELS,
    LEVELS2,
    {0},
};
static const tw_arg mm_args[] = {
    {"attrs", NULL, "`rows ~ columns`, where a dot stands for any node; or one attribute for both."},
    {"levels", "NULL", "The levels to use, for both sides or as `rows ~ columns`."},
    LEVELS2,
    {0},
};
static const tw_term_type types[] = {
    {
        "nodemix",
        .doc = "For each pair of levels, the ties between them.",
        .args = nodemix_args,
        .networks = TW_ANY_NETWORK,
        .setup = tw_setup_nodemix,
        .example = "nodemix('Sex')",
    },
    {
        "mm",
        .doc = "The cells or margins of a mixing table of one attribute by another.",
        .args = mm_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_mm,
        .example = "mm(Sex ~ Grade)",
    },
};

const tw_term_family tw_mixing_terms = {"Mixing", types, TW_COUNT(types)};
