/* Stars in a two-mode network, counted by the levels of their centre and of their leaves. */
#include "ergm/terms/matching.h"

enum { LARGEST_STAR = 100, MOST_CELLS = 1000000 };

typedef struct {
    bool first_centres; /* the centres are of the first mode */
    tw_factor centres, leaves;
    int *cells;          /* the statistic, or -1, by the centre's level and then each leaf's */
    const double *steps; /* stars gained, by the number of like leaves */
} stars;

typedef struct {
    const tw_neighbours *others; /* the centre's leaves, among which the new one may be */
    tw_node leaf;
    int level;   /* the leaf's */
    size_t cell; /* of the two ends' levels */
} spoke;

/* Sets the gains to 0, and says whether both ends are of chosen levels. */
TW_INLINE bool start_spoke(const tw_term *term, const tw_toggle *toggle, double *gain, spoke *out)
{
    const stars *self = term->self;
    const tw_node centre = self->first_centres ? toggle->i : toggle->j;
    const tw_node leaf = toggle->i ^ toggle->j ^ centre;
    const int level = self->leaves.slots[leaf];
    *out = (spoke){tw_net_neighbours(toggle->net, TW_OUT, centre), leaf, level,
                   (size_t)self->centres.slots[centre] * self->leaves.count + (size_t)level};
    memset(gain, 0, term->count * sizeof *gain);
    return level >= 0 && self->centres.slots[centre] >= 0;
}

static void like_leaves_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const stars *self = term->self;
    spoke added;
    if (start_spoke(term, toggle, gain, &added) && self->cells[added.cell] >= 0) {
        int like = -toggle->present;
        for (int k = 0; k < added.others->count; k++) {
            like += self->leaves.slots[added.others->nodes[k]] == added.level;
        }
        gain[self->cells[added.cell]] = self->steps[like];
    }
}

static void two_leaves_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const stars *self = term->self;
    spoke added;
    for (int k = start_spoke(term, toggle, gain, &added) ? added.others->count : 0; k-- > 0;) {
        const tw_node other = added.others->nodes[k];
        const int level = other != added.leaf ? self->leaves.slots[other] : -1;
        const int slot = level >= 0 ? self->cells[added.cell * self->leaves.count + (size_t)level] : -1;
        if (slot >= 0) {
            gain[slot]++;
        }
    }
}

static tw_status new_cells(tw_build *build, stars *self, double leaf_levels)
{
    const double count = (double)self->centres.count * leaf_levels;
    if (count > MOST_CELLS) {
        return tw_refuse(build, NULL, "There are more than %d kinds of star to choose from.", MOST_CELLS);
    }
    TW_CHECK(TW_NEW(build->arena, self->cells, (size_t)count));
    memset(self->cells, -1, (size_t)count * sizeof *self->cells);
    return TW_OK;
}

static double choose(double count, double chosen)
{
    double ways = count >= chosen;
    for (int k = 1; k <= (int)chosen && ways > 0; k++) {
        ways = ways * (count - chosen + k) / k;
    }
    return ways;
}

static tw_status mark_base(tw_build *build, size_t count, bool **dropped)
{
    tw_counts base = {0};
    TW_CHECK(TW_NEW(build->arena, *dropped, count + 1));
    TW_CHECK(tw_arg_given(build, "base") != NULL ? tw_arg_counts(build, "base", 0, (double)count, &base)
                                                 : TW_OK);
    for (size_t k = 0; k < base.count; k++) {
        (*dropped)[(size_t)base.items[k]] = true;
    }
    ++*dropped;
    return TW_OK;
}

/* For the leaves' levels from `first` to just under `end`. */
static tw_status add_like_leaves(tw_build *build, stars *self, double size, size_t centre, size_t first,
                                 size_t end, bool each)
{
    const char *name = tw_words(build, "%s.%.0f.%s.%s", build->type->name, size, self->centres.name,
                                self->centres.labels[centre]);
    tw_statistic statistic = {
        each ? tw_words(build, "%s.%s", name, self->leaves.labels[first]) : name,
        .meaning = tw_words(build, "sets of %.0f ties from one of the %s with %s to nodes with %s", size,
                            tw_build_end_words(build).nodes, tw_level_words(build, &self->centres, centre),
                            each ? tw_level_words(build, &self->leaves, first)
                                 : tw_words(build, "the same %s as each other", self->leaves.name))};
    for (size_t leaf = first; leaf < end; leaf++) {
        self->cells[centre * self->leaves.count + leaf] = (int)build->term->count;
        statistic.highest +=
            (double)self->centres.sizes[centre] * choose((double)self->leaves.sizes[leaf], size);
    }
    return tw_add_statistic(build, statistic);
}

static tw_status setup_like_leaves(tw_build *build)
{
    stars self = {.first_centres = build->type->ends == TW_TAIL};
    tw_counts size = {0};
    bool each = true;
    bool *dropped = NULL;
    double *steps = NULL;
    TW_CHECK(tw_arg_counts(build, "k", 1, LARGEST_STAR, &size));
    TW_CHECK(size.count == 1 ? TW_OK
                             : tw_refuse(build, "k", "Give one size, and write the term again for another."));
    TW_CHECK(tw_arg_flag(build, "diff", &each));
    tw_factor *modes[2] = {self.first_centres ? &self.centres : &self.leaves,
                           self.first_centres ? &self.leaves : &self.centres};
    TW_CHECK(tw_arg_factor(build, "attr", NULL, TW_FIRST_MODE, modes[0]));
    TW_CHECK(tw_arg_factor(build, "attr", NULL, TW_SECOND_MODE, modes[1]));
    TW_CHECK(new_cells(build, &self, (double)self.leaves.count));
    const size_t count = self.centres.count * (each ? self.leaves.count : 1);
    TW_CHECK(mark_base(build, count, &dropped));
    for (size_t k = 0; k < count; k++) {
        /* The first mode's level varies fastest. */
        const size_t levels[2] = {k % modes[0]->count, k / modes[0]->count};
        const size_t leaf = each ? levels[self.first_centres] : 0;
        TW_CHECK(dropped[k]
                     ? TW_OK
                     : add_like_leaves(build, &self, size.items[0], each ? levels[!self.first_centres] : k,
                                       leaf, each ? leaf + 1 : self.leaves.count, each));
    }
    TW_CHECK(TW_NEW(build->arena, steps, (size_t)build->frame.size));
    for (tw_node like = 0; like < build->frame.size; like++) {
        steps[like] = choose(like, size.items[0] - 1);
    }
    self.steps = steps;
    return tw_set_change(build, like_leaves_change, &self, sizeof self);
}

/* A kind of two-star. */
typedef struct {
    size_t centre, leaves[2];
} fork_kind;

/* Into the statistic that is added next. Returns the most stars that there can be of the kind. */
static double claim(const tw_build *build, const stars *self, fork_kind kind)
{
    const size_t levels = self->leaves.count;
    for (int first = 0; first < 2; first++) {
        self->cells[(kind.centre * levels + kind.leaves[first]) * levels + kind.leaves[!first]] =
            (int)build->term->count;
    }
    const double sizes[] = {(double)self->leaves.sizes[kind.leaves[0]],
                            (double)self->leaves.sizes[kind.leaves[1]]};
    return (double)self->centres.sizes[kind.centre] *
           (kind.leaves[0] == kind.leaves[1] ? tw_pairs_of(sizes[0]) : sizes[0] * sizes[1]);
}

/* Labels the kinds by the levels of their leaves, and of their centre if that has a name. */
static tw_status choose_kinds(tw_build *build, const stars *self, const char *argument,
                              const fork_kind *kinds, size_t count, tw_choice *out)
{
    const size_t skipped = self->centres.name == NULL;
    tw_value parts[3] = {0};
    tw_value labels = {0};
    for (size_t p = skipped; p < 3; p++) {
        TW_CHECK(tw_value_new(build->scope, build->call, TW_TEXT, count, &parts[p]));
        for (size_t k = 0; k < count; k++) {
            parts[p].cells.texts[k] =
                p == 0 ? self->centres.labels[kinds[k].centre] : self->leaves.labels[kinds[k].leaves[p - 1]];
        }
    }
    TW_CHECK(tw_value_paste(build->scope, build->call, parts + skipped, 3 - skipped, "-", &labels));
    tw_candidates among = {{count, .labels = labels.cells.texts},
                           .things = skipped ? "pairs of nodes" : "kinds of star",
                           .unordered = true};
    const size_t stride = sizeof *kinds / sizeof(size_t);
    const tw_combination_part all[] = {{"row", &self->centres, &kinds->centre, stride},
                                       {skipped ? "row" : "col", &self->leaves, &kinds->leaves[0], stride},
                                       {skipped ? "col" : "col2", &self->leaves, &kinds->leaves[1], stride}};
    memcpy(among.parts, all + skipped, (TW_COUNT(all) - skipped) * sizeof *all);
    return tw_arg_choose(build, argument, &among, out);
}

static tw_status setup_two_leaves(tw_build *build)
{
    stars self = {.first_centres = build->type->ends == TW_TAIL};
    fork_kind *kinds = NULL;
    size_t count = 0;
    tw_choice choice = {0};
    TW_CHECK(tw_arg_factor(build, "b1attr", "b1levels", TW_FIRST_MODE,
                           self.first_centres ? &self.centres : &self.leaves));
    TW_CHECK(tw_arg_factor(build, tw_arg_given(build, "b2attr") != NULL ? "b2attr" : "b1attr", "b2levels",
                           TW_SECOND_MODE, self.first_centres ? &self.leaves : &self.centres));
    const size_t levels = self.leaves.count;
    TW_CHECK(new_cells(build, &self, (double)levels * (double)levels));
    TW_CHECK(TW_NEW(build->arena, kinds, self.centres.count * levels * (levels + 1) / 2));
    for (size_t second = 0; second < levels; second++) {
        for (size_t k = 0; k < (second + 1) * self.centres.count; k++) {
            kinds[count++] = (fork_kind){k % self.centres.count, {k / self.centres.count, second}};
        }
    }
    TW_CHECK(choose_kinds(build, &self, "levels2", kinds, count, &choice));
    for (size_t k = 0; k < choice.count; k++) {
        const fork_kind kind = kinds[choice.places[k]];
        const char *const *labels = self.leaves.labels;
        const char *name = tw_words(build, "%s.%s.%s.%s.%s.%s", build->type->name, self.centres.name,
                                    self.centres.labels[kind.centre], self.leaves.name,
                                    labels[kind.leaves[0]], labels[kind.leaves[1]]);
        const char *meaning =
            tw_words(build, "pairs of ties from one of the %s with %s to nodes with %s and %s",
                     tw_build_end_words(build).nodes, tw_level_words(build, &self.centres, kind.centre),
                     tw_level_words(build, &self.leaves, kind.leaves[0]), labels[kind.leaves[1]]);
        TW_CHECK(
            tw_add_statistic(build, (tw_statistic){name, meaning, .highest = claim(build, &self, kind)}));
    }
    build->term->baseline = NULL;
    return tw_set_change(build, two_leaves_change, &self, sizeof self);
}

/* One level for the first mode, and one for each node of the second. */
static tw_status label_nodes(tw_build *build, stars *self)
{
    const tw_node_range nodes = tw_mode_nodes(build->frame, TW_SECOND_MODE);
    self->centres.count = 1;
    self->leaves.count = (size_t)nodes.count;
    TW_CHECK(new_cells(build, self, (double)nodes.count * nodes.count));
    TW_CHECK(TW_NEW(build->arena, self->centres.slots, (size_t)build->frame.size));
    TW_CHECK(TW_NEW(build->arena, self->centres.sizes, 1 + self->leaves.count));
    TW_CHECK(TW_NEW(build->arena, self->leaves.labels, self->leaves.count));
    self->centres.sizes[0] = (size_t)nodes.first;
    self->leaves.slots = self->centres.slots;
    self->leaves.sizes = self->centres.sizes + 1;
    for (tw_node k = 0; k < nodes.count; k++) {
        self->leaves.slots[nodes.first + k] = k;
        self->leaves.sizes[k] = 1;
        self->leaves.labels[k] = tw_words(build, "%d", k + 1);
    }
    return TW_OK;
}

static tw_status setup_coincidence(tw_build *build)
{
    stars self = {.first_centres = true};
    fork_kind *kinds = NULL;
    bool *chosen = NULL;
    size_t count = 0;
    tw_choice choice = {0};
    double active = 0;
    TW_CHECK(tw_arg_number(build, "active", 0, INFINITY, &active));
    TW_CHECK(label_nodes(build, &self));
    TW_CHECK(TW_NEW(build->arena, kinds, self.leaves.count * self.leaves.count / 2));
    for (size_t a = 0; a < self.leaves.count; a++) {
        for (size_t b = a + 1; b < self.leaves.count; b++) {
            kinds[count++] = (fork_kind){0, {a, b}};
        }
    }
    TW_CHECK(count > 0 ? choose_kinds(build, &self, "levels", kinds, count, &choice) : TW_OK);
    TW_CHECK(TW_NEW(build->arena, chosen, count));
    tw_net *net = NULL;
    TW_CHECK(tw_net_from_ties(build->frame, build->view->ties, &net));
    for (size_t k = 0; k < choice.count; k++) {
        const size_t *pair = kinds[choice.places[k]].leaves;
        const tw_node first = build->frame.first_mode;
        chosen[choice.places[k]] = tw_arg_given(build, "levels") != NULL ||
                                   tw_net_count_common(net, TW_OUT, first + (tw_node)pair[0], TW_OUT,
                                                       first + (tw_node)pair[1]) >= active;
    }
    tw_net_free(net);
    for (size_t k = 0; k < count; k++) {
        if (chosen[k]) {
            const size_t *pair = kinds[k].leaves;
            const char *name = tw_words(build, "coincidence.%zu.%zu", pair[0] + 1, pair[1] + 1);
            const char *meaning =
                tw_words(build, "nodes tied to both of the second-mode nodes number %zu and %zu", pair[0] + 1,
                         pair[1] + 1);
            TW_CHECK(tw_add_statistic(
                build, (tw_statistic){name, meaning, .highest = claim(build, &self, kinds[k])}));
        }
    }
    build->term->reads_pairs = true;
    return tw_set_change(build, two_leaves_change, &self, sizeof self);
}

static const tw_arg like_leaves_args[] = {
    {"k", NULL, "The number of ties, up to 100."},
    {"attr", NULL, "A categorical attribute of both modes."},
    {"base", "NULL", "The positions of statistics to leave out."},
    {"diff", "TRUE", "Give a statistic for each level of the leaves too, not only of the centre."},
    {0},
};
static const tw_arg two_leaves_args[] = {
    {"b1attr", NULL, "A categorical attribute of the first mode."},
    {"b2attr", "NULL", "One of the second mode; by default the same."},
    {"base", "NULL", "The older form of `levels2`: positions to leave out."},
    {"b1levels", "NULL", "The levels of the first mode to use."},
    {"b2levels", "NULL", "The levels of the second mode to use."},
    {"levels2", "NULL", "The kinds of star that get a statistic, by position; all by default."},
    {0},
};
static const tw_arg coincidence_args[] = {
    {"levels", "NULL", "The pairs that get a statistic, by position; all by default."},
    {"active", "0",
     "Without `levels`, keep the pairs that share at least this many in the data. ergm keeps those with "
     "more."},
    {0},
};

static const tw_term_type types[] = {
    {
        "b1starmix",
        .doc = "Sets of k ties from one first-mode node to nodes of one level, by the levels of both.",
        .args = like_leaves_args,
        .networks = TW_TWO_MODE,
        .setup = setup_like_leaves,
        .ends = TW_TAIL,
        .trend = TW_RISES,
        .example = "b1starmix(2, 'Sex')",
    },
    {
        "b2starmix",
        .doc = "Sets of k ties from one second-mode node to nodes of one level, by the levels of both.",
        .args = like_leaves_args,
        .networks = TW_TWO_MODE,
        .setup = setup_like_leaves,
        .ends = TW_HEAD,
        .trend = TW_RISES,
        .example = "b2starmix(2, 'Sex', diff=FALSE)",
    },
    {
        "b1twostar",
        .doc = "Pairs of ties that meet at a first-mode node, by the levels of the three nodes.",
        .args = two_leaves_args,
        .networks = TW_TWO_MODE,
        .setup = setup_two_leaves,
        .ends = TW_TAIL,
        .trend = TW_RISES,
        .example = "b1twostar('Sex', 'Grade')",
    },
    {
        "b2twostar",
        .doc = "Pairs of ties that meet at a second-mode node, by the levels of the three nodes.",
        .args = two_leaves_args,
        .networks = TW_TWO_MODE,
        .setup = setup_two_leaves,
        .ends = TW_HEAD,
        .trend = TW_RISES,
        .example = "b2twostar('Sex')",
    },
    {
        "coincidence",
        .doc = "For each pair of second-mode nodes, the nodes that are tied to both.",
        .args = coincidence_args,
        .networks = TW_TWO_MODE,
        .setup = setup_coincidence,
        .trend = TW_RISES,
        .example = "coincidence(levels=1:3)",
    },
};

const tw_term_family tw_mixed_star_terms = {"Two-mode stars by level", types, TW_COUNT(types)};
