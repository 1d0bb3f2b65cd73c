/* Dyad-independent terms that compare the two ends of a tie. */
#include "ergm/terms/cell_table.h"
#include "ergm/terms/matching.h"
#include "ergm/terms/sharing.h"

static void match_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    gain[0] = tw_ends_match(term->self, toggle);
}

static void match_each_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    tw_gain_if_matched(term, term->self, toggle, 1, gain);
}

static tw_status setup_match(tw_build *build)
{
    tw_factor factor = {0};
    tw_within within = {"nodematch", .counted = "ties"};
    build->term->reach = TW_READS_NO_TIES;
    TW_CHECK(tw_arg_flag(build, "diff", &within.each));
    TW_CHECK(tw_arg_factor(build, "attr", "levels", TW_ALL_NODES, &factor));
    TW_CHECK(tw_add_within(build, &factor, within));
    build->term->change = build->term->count == 1 ? match_change : match_each_change;
    build->term->self = factor.slots;
    return TW_OK;
}

typedef enum { IDENTITY, ABSOLUTE, POSITIVE_ONLY, NEGATIVE_ONLY } sign_action;

typedef struct {
    const double *values;
    double power;
    double direction; /* 1 for tail minus head, else -1 */
    sign_action action;
    bool signs;     /* a power of 0 gives the sign, not 1 */
    bool unordered; /* the tail is the earlier node */
    /* Where there are few distinct values, the gain for each pair of them. */
    const double *table;
    const int *codes;
    size_t width;
} difference;

static double gain_of_difference(const difference *self, double tail, double head)
{
    double x = self->direction * (tail - head);
    x = self->action == ABSOLUTE        ? fabs(x)
        : self->action == POSITIVE_ONLY ? fmax(x, 0)
        : self->action == NEGATIVE_ONLY ? fmin(x, 0)
                                        : x;
    if (self->power == 0 && self->signs) {
        return (x > 0) - (x < 0);
    }
    return (self->power == 1     ? x
            : self->power == 2   ? x * x
            : self->power == 0.5 ? sqrt(x)
                                 : pow(x, self->power)) +
           0.0;
}

static void distance_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const double *values = term->self;
    gain[0] = fabs(values[toggle->i] - values[toggle->j]);
}

static void difference_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const difference *self = term->self;
    const bool swap = self->unordered && toggle->j < toggle->i;
    const tw_node tail = swap ? toggle->j : toggle->i;
    const tw_node head = swap ? toggle->i : toggle->j;
    gain[0] = self->table != NULL
                  ? self->table[(size_t)self->codes[tail] * self->width + (size_t)self->codes[head]]
                  : gain_of_difference(self, self->values[tail], self->values[head]);
}

static tw_status set_difference_change(tw_build *build, difference *self)
{
    enum { MOST_TABULATED = 256 };
    if (self->action == ABSOLUTE && self->power == 1) {
        build->term->change = distance_change;
        build->term->self = self->values;
        return TW_OK;
    }
    const tw_column column = {.type = TW_REAL, .numbers = (double *)self->values};
    tw_levels levels = {0};
    TW_CHECK(tw_column_levels(build->arena, &column, (size_t)build->frame.size, &levels));
    const size_t width = levels.count;
    if (width > 0 && !isfinite(pow(levels.values[width - 1] - levels.values[0], self->power))) {
        return tw_refuse(build, "pow", "The largest difference, raised to this power, is too large to hold.");
    }
    if (width <= MOST_TABULATED) {
        double *table = NULL;
        TW_CHECK(TW_NEW(build->arena, table, width * width));
        for (size_t cell = 0; cell < width * width; cell++) {
            table[cell] = gain_of_difference(self, levels.values[cell / width], levels.values[cell % width]);
        }
        self->table = table;
        self->codes = levels.codes;
        self->width = width;
    }
    return tw_set_change(build, difference_change, self, sizeof *self);
}

/* Reads `attr` and `pow`, and gives the power as it appears in a name and in a meaning. */
static tw_status read_difference(tw_build *build, difference *self, const char **attribute,
                                 const char **in_name, const char **in_meaning)
{
    build->term->reach = TW_READS_NO_TIES;
    TW_CHECK(tw_arg_quantity(build, TW_ALL_NODES, attribute, &self->values));
    TW_CHECK(tw_arg_number(build, "pow", 0, INFINITY, &self->power));
    *in_name = self->power == 1 ? "" : tw_words(build, "%s", tw_expr_number_name(self->power).text);
    *in_meaning = self->power == 1                  ? ""
                  : self->power == 0 && self->signs ? ", as a sign"
                                                    : tw_words(build, ", to the power %s", *in_name);
    return TW_OK;
}

static tw_status setup_absdiff(tw_build *build)
{
    difference self = {.direction = 1, .action = ABSOLUTE};
    const char *attribute = NULL;
    const char *power = NULL;
    const char *raised = NULL;
    TW_CHECK(read_difference(build, &self, &attribute, &power, &raised));
    const char *meaning =
        tw_words(build, "the absolute difference in %s%s, summed over ties", attribute, raised);
    TW_CHECK(tw_add_statistic(
        build, (tw_statistic){tw_words(build, "absdiff%s.%s", power, attribute), .meaning = meaning}));
    return set_difference_change(build, &self);
}

static tw_status setup_diff(tw_build *build)
{
    static const char *const directions[] = {"t-h", "h-t", "tail-head", "head-tail", "b1-b2", "b2-b1", NULL};
    static const char *const actions[] = {"identity", "abs", "posonly", "negonly", NULL};
    static const char *const kept[] = {"", ", without its sign", ", where positive", ", where negative"};
    static const char *const ends[][2] = {[TW_UNDIRECTED] = {"earlier node", "later node"},
                                          [TW_DIRECTED] = {"sender", "receiver"},
                                          [TW_TWO_MODE] = {"first-mode end", "second-mode end"}};
    difference self = {.signs = true};
    const char *attribute = NULL;
    const char *power = NULL;
    const char *raised = NULL;
    int direction = 0;
    int action = 0;
    TW_CHECK(read_difference(build, &self, &attribute, &power, &raised));
    TW_CHECK(tw_arg_choice(build, "dir", directions, &direction));
    TW_CHECK(tw_arg_choice(build, "sign.action", actions, &action));
    if ((action == IDENTITY || action == NEGATIVE_ONLY) && self.power != floor(self.power)) {
        return tw_refuse(build, "pow", "Differences can be negative here, so 'pow' must be a whole number.");
    }
    const unsigned kind = tw_frame_kind(build->frame);
    self.action = (sign_action)action;
    self.direction = direction % 2 == 0 ? 1 : -1;
    self.unordered = kind == TW_UNDIRECTED && action != ABSOLUTE;
    build->term->reads_pairs = self.unordered;
    const char *name = tw_words(build, "diff%s", power);
    name = action != IDENTITY ? tw_words(build, "%s.%s", name, actions[action]) : name;
    name = action != ABSOLUTE ? tw_words(build, "%s.%s", name, directions[direction]) : name;
    const char *meaning =
        tw_words(build, "the %s's %s minus the %s's%s%s, summed over ties", ends[kind][direction % 2],
                 attribute, ends[kind][1 - direction % 2], kept[action], raised);
    TW_CHECK(tw_add_statistic(build,
                              (tw_statistic){tw_words(build, "%s.%s", name, attribute), .meaning = meaning}));
    return set_difference_change(build, &self);
}

typedef struct {
    const double *values;
    double cutoff;
} nearness;

static void nearness_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const nearness *self = term->self;
    gain[0] = fabs(self->values[toggle->i] - self->values[toggle->j]) < self->cutoff;
}

static tw_status setup_smalldiff(tw_build *build)
{
    nearness self = {0};
    const char *attribute = NULL;
    build->term->reach = TW_READS_NO_TIES;
    TW_CHECK(tw_arg_quantity(build, TW_ALL_NODES, &attribute, &self.values));
    TW_CHECK(tw_arg_number(build, "cutoff", 0, INFINITY, &self.cutoff));
    const tw_digits cutoff = tw_expr_number_name(self.cutoff);
    TW_CHECK(tw_add_statistic(
        build, (tw_statistic){tw_words(build, "smalldiff.%s%s", attribute, cutoff.text),
                              .meaning = tw_words(build, "ties whose ends differ in %s by less than %s",
                                                  attribute, cutoff.text)}));
    /* So that 0.3 - 0.2 is not less than 0.1. */
    self.cutoff *= 1 - 1e-12;
    return tw_set_change(build, nearness_change, &self, sizeof self);
}

/* Rounds away what subtraction adds, so that 0.3 - 0.2 and 0.2 - 0.1 are one difference. */
static tw_status list_differences(tw_build *build, const tw_levels *values, tw_levels *out)
{
    const size_t count = values->count;
    tw_value gaps = {0};
    TW_CHECK(tw_value_new(build->scope, build->call, TW_REAL, count * count, &gaps));
    const double largest = count > 0 ? fmax(fabs(values->values[0]), fabs(values->values[count - 1])) : 1;
    const double scale = pow(10, fmin(fmax(14 - ceil(log10(largest)), 0), 300));
    for (size_t cell = 0; cell < count * count; cell++) {
        const double gap =
            round(fabs(values->values[cell / count] - values->values[cell % count]) * scale) / scale;
        gaps.cells.numbers[cell] = gap > 0 ? gap : NAN;
    }
    return tw_column_levels(build->arena, &gaps.cells, gaps.count, out);
}

static tw_status setup_absdiffcat(tw_build *build)
{
    const char *attribute = NULL;
    const double *quantities = NULL;
    tw_levels values = {0};
    tw_levels gaps = {0};
    tw_choice choice = {0};
    tw_cell_table table = {0};
    int *slot_after = NULL;
    build->term->reach = TW_READS_NO_TIES;
    TW_CHECK(tw_arg_quantity(build, TW_ALL_NODES, &attribute, &quantities));
    build->term->keys[0].ordered = false;
    const tw_column column = {.type = TW_REAL, .numbers = (double *)quantities};
    const size_t *sizes = NULL;
    TW_CHECK(tw_build_levels(build, attribute, &column, (size_t)build->frame.size, &values, &sizes));
    TW_CHECK(tw_cell_table_new(build, values.count, values.count, &table));
    TW_CHECK(list_differences(build, &values, &gaps));
    TW_CHECK(tw_arg_choose(
        build, "levels",
        &(tw_candidates){gaps, .things = tw_words(build, "differences in %.200s", attribute)}, &choice));
    TW_CHECK(TW_NEW(build->arena, slot_after, gaps.count + 1));
    for (size_t s = 0; s < choice.count; s++) {
        const char *label = gaps.labels[choice.places[s]];
        const char *meaning = tw_words(build, "ties whose ends differ in %s by %s", attribute, label);
        TW_CHECK(tw_add_statistic(
            build, (tw_statistic){tw_words(build, "absdiff.%s.%s", attribute, label), .meaning = meaning}));
        slot_after[choice.places[s] + 1] = (int)s + 1;
    }
    for (size_t cell = 0; cell < values.count * values.count; cell++) {
        *tw_cell_at(&table, (ptrdiff_t)(cell / values.count), (ptrdiff_t)(cell % values.count)) =
            slot_after[gaps.codes[cell] + 1] - 1;
    }
    build->term->baseline =
        tw_words(build, "difference in %s = 0%s%s", attribute, choice.left_out != NULL ? ", " : "",
                 choice.left_out != NULL ? choice.left_out : "");
    table.rows = table.columns = values.codes;
    return tw_set_change(build, tw_cell_change, &table, sizeof table);
}

static const tw_arg absdiffcat_args[] = {
    TW_ARG_QUANTITY,
    {"base", "NULL", "The older form of `levels`: positions to leave out."},
    {"levels", "NULL", "The differences that get a statistic; all but 0 by default."},
    {0},
};
static const tw_arg smalldiff_args[] = {
    TW_ARG_QUANTITY,
    {"cutoff", NULL, "The least difference that does not count."},
    {0},
};
static const tw_arg match_args[] = {
    TW_ARG_CATEGORY, TW_ARG_DIFF, TW_ARG_KEEP, TW_ARG_LEVELS, {0},
};
static const tw_arg absdiff_args[] = {
    TW_ARG_QUANTITY,
    {"pow", "1", "The power to which each difference is raised."},
    {0},
};
static const tw_arg diff_args[] = {
    TW_ARG_QUANTITY,
    {"pow", "1", "The power to which each difference is raised; 0 takes its sign."},
    {"dir", "'t-h'",
     "'t-h', 'tail-head' or 'b1-b2' for sender minus receiver; 'h-t', 'head-tail' or 'b2-b1' for the "
     "reverse. In an undirected network the earlier node counts as the sender."},
    {"sign.action", "'identity'",
     "'abs' drops the sign; 'posonly' and 'negonly' count differences of one sign only."},
    {0},
};

static const tw_term_type types[] = {
    {
        "nodematch",
        .alias = "match",
        .doc = "Ties whose ends have the same level.",
        .args = match_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_match,
        .example = "nodematch('Grade', diff=TRUE)",
    },
    {
        "absdiff",
        .doc = "The absolute difference between the ends of a tie, summed over ties.",
        .args = absdiff_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_absdiff,
        .example = "absdiff('Grade')",
    },
    {
        "diff",
        .doc = "The sender's value minus the receiver's, summed over ties.",
        .args = diff_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_diff,
        .example = "diff('income', sign.action='posonly')",
    },
    {
        "smalldiff",
        .doc = "Ties whose ends differ by less than a cutoff. ergm also counts a difference equal to it.",
        .args = smalldiff_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_smalldiff,
        .example = "smalldiff('income', 2)",
    },
    {
        "absdiffcat",
        .doc = "For each absolute difference but 0, the ties whose ends differ by that much.",
        .args = absdiffcat_args,
        .networks = TW_ANY_NETWORK,
        .setup = setup_absdiffcat,
        .example = "absdiffcat('Grade')",
    },
};

const tw_term_family tw_difference_terms = {"Likeness and difference", types, TW_COUNT(types)};
