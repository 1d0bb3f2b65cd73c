#include "ergm/terms/degree.h"

#include "ergm/terms/geometric.h"

/* Without the tie in question. */
TW_INLINE int degree_at(const tw_toggle *toggle, tw_side side)
{
    return tw_net_degree(toggle->net, side, side == TW_OUT ? toggle->i : toggle->j) - toggle->present;
}

static void both_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const double *steps = term->self;
    gain[0] = steps[degree_at(toggle, TW_OUT)] + steps[degree_at(toggle, TW_IN)];
}

static void tail_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    gain[0] = ((const double *)term->self)[degree_at(toggle, TW_OUT)];
}

static void head_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    gain[0] = ((const double *)term->self)[degree_at(toggle, TW_IN)];
}

TW_INLINE int alike_degree_at(const int *alike, const tw_toggle *toggle, tw_side side, tw_node node)
{
    const tw_neighbours *list = tw_net_neighbours(toggle->net, side, node);
    int degree = -toggle->present;
    for (int k = 0; k < list->count; k++) {
        degree += alike[tw_toggle_row(toggle, list->nodes[k])] == alike[tw_toggle_row(toggle, node)];
    }
    return degree;
}

TW_INLINE void add_end(const tw_degree_sum *self, const tw_toggle *toggle, tw_side side, double *gain)
{
    const tw_node node = side == TW_OUT ? toggle->i : toggle->j;
    const int level = self->by != NULL ? self->by[tw_toggle_row(toggle, node)] : 0;
    if (level < 0) {
        return;
    }
    const int degree =
        self->alike != NULL ? alike_degree_at(self->alike, toggle, side, node) : degree_at(toggle, side);
    gain += (size_t)level * self->width;
    for (size_t s = 0; s < self->width; s++) {
        gain[s] += tw_degree_sum_step(self, degree, s);
    }
}

static void general_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const tw_degree_sum *self = term->self;
    memset(gain, 0, term->count * sizeof *gain);
    if (self->alike != NULL &&
        self->alike[tw_toggle_row(toggle, toggle->i)] != self->alike[tw_toggle_row(toggle, toggle->j)]) {
        return;
    }
    if (self->ends != TW_HEAD) {
        add_end(self, toggle, TW_OUT, gain);
    }
    if (self->ends != TW_TAIL) {
        add_end(self, toggle, TW_IN, gain);
    }
}

/* All of a term's gains from one end, by the node's level plus 1, then its degree. The first row is all 0,
 * and so is that of the degree `top`, which stands for every higher one. */
typedef struct {
    const int *by;
    const double *rows;
    int top;
    tw_ends ends;
} gain_table;

TW_INLINE const double *row_of_end(const tw_term *term, const tw_toggle *toggle, tw_side side)
{
    const gain_table *self = term->self;
    const int level =
        self->by != NULL ? self->by[tw_toggle_row(toggle, side == TW_OUT ? toggle->i : toggle->j)] : 0;
    const int degree = degree_at(toggle, side);
    return self->rows +
           (size_t)((level + 1) * (self->top + 1) + (degree < self->top ? degree : self->top)) * term->count;
}

static void tabulated_change(const tw_term *term, const tw_toggle *toggle, double *gain)
{
    const gain_table *self = term->self;
    const double *tail = self->ends != TW_HEAD ? row_of_end(term, toggle, TW_OUT) : self->rows;
    const double *head = self->ends != TW_TAIL ? row_of_end(term, toggle, TW_IN) : self->rows;
    for (size_t s = 0; s < term->count; s++) {
        gain[s] = tail[s] + head[s];
    }
}

/* Leaves the term as it is unless it counts ranges of degree, and their table is small. */
static tw_status tabulate(tw_build *build, const tw_degree_sum *sum)
{
    enum { MOST_CELLS = 4096 };
    const size_t count = build->term->count;
    const size_t levels = count / sum->width;
    double top = 0;
    for (size_t s = 0; sum->steps == NULL && s < sum->width; s++) {
        top = fmax(top, isinf(sum->to[s]) ? sum->from[s] : sum->to[s]);
    }
    if (sum->steps != NULL || sum->alike != NULL || (top + 1) * (double)((levels + 1) * count) > MOST_CELLS) {
        return TW_OK;
    }
    const size_t degrees = (size_t)top + 1;
    double *rows = NULL;
    TW_CHECK(TW_NEW(build->arena, rows, (levels + 1) * degrees * count));
    for (size_t k = 0; k < count; k++) {
        const size_t s = k % sum->width;
        for (size_t d = 0; d < degrees; d++) {
            rows[((k / sum->width + 1) * degrees + d) * count + k] = tw_degree_sum_step(sum, (int)d, s);
        }
    }
    const gain_table table = {sum->by, rows, (int)top, sum->ends};
    return tw_set_change(build, tabulated_change, &table, sizeof table);
}

void tw_degree_sum_add(const tw_degree_sum *sum, tw_node node, int degree, double *statistics)
{
    const int level = sum->by != NULL ? sum->by[node] : 0;
    for (size_t s = 0; level >= 0 && s < sum->width; s++) {
        double value = sum->steps == NULL && degree >= sum->from[s] && degree < sum->to[s];
        for (size_t d = 0; sum->steps != NULL && d < (size_t)degree; d++) {
            value += sum->steps[d * sum->width + s];
        }
        statistics[(size_t)level * sum->width + s] += value;
    }
}

tw_status tw_set_degree_change(tw_build *build, const tw_degree_sum *sum)
{
    static const tw_change single[] = {
        [TW_BOTH_ENDS] = both_change, [TW_TAIL] = tail_change, [TW_HEAD] = head_change};
    tw_degree_sum *kept = NULL;
    TW_CHECK(TW_NEW(build->arena, kept, 1));
    *kept = *sum;
    build->term->degree_sum = kept;
    build->term->reach = sum->alike != NULL ? TW_READS_ANYTHING : TW_READS_NEARBY;
    if (sum->width > 1 || sum->by != NULL || sum->alike != NULL) {
        build->term->change = general_change;
        build->term->self = kept;
        return tabulate(build, kept);
    }
    build->term->change = single[sum->ends];
    build->term->self = sum->steps;
    if (sum->steps == NULL) {
        double *steps = NULL;
        TW_CHECK(TW_NEW(build->arena, steps, (size_t)build->frame.size));
        for (tw_node degree = 0; degree < build->frame.size; degree++) {
            steps[degree] = (sum->from[0] == degree + 1) - (sum->to[0] == degree + 1);
        }
        build->term->self = steps;
    }
    return TW_OK;
}

bool tw_degree_is_tail(const tw_term *term, size_t statistic, tw_frame frame)
{
    const tw_degree_sum *sum = term->degree_sum;
    return sum != NULL && sum->steps == NULL && sum->alike == NULL &&
           sum->from[statistic % sum->width] >= 1 && sum->to[statistic % sum->width] >= frame.size;
}

void tw_degree_cut_tail(const tw_term *term, size_t statistic, tw_frame frame, int32_t *const caps[2])
{
    const tw_degree_sum *sum = term->degree_sum;
    const int32_t cap = (int32_t)sum->from[statistic % sum->width] - 1;
    const bool one_mode = frame.first_mode == 0 || sum->ends == TW_BOTH_ENDS;
    const tw_node_range nodes = tw_mode_nodes(frame, one_mode               ? TW_ALL_NODES
                                                     : sum->ends == TW_TAIL ? TW_FIRST_MODE
                                                                            : TW_SECOND_MODE);
    int32_t *most = caps[sum->ends == TW_HEAD ? TW_IN : TW_OUT];
    for (tw_node i = nodes.first; i < nodes.first + nodes.count; i++) {
        if ((sum->by == NULL || sum->by[i] == (int)(statistic / sum->width)) && cap < most[i]) {
            most[i] = cap;
        }
    }
}

size_t tw_largest_degree(const tw_build *build)
{
    const tw_node first = build->frame.first_mode;
    const tw_node second = build->frame.size - first;
    if (first == 0) {
        return second > 0 ? (size_t)second - 1 : 0;
    }
    const tw_ends ends = build->type->ends;
    return (size_t)(ends == TW_TAIL || (ends == TW_BOTH_ENDS && second > first) ? second : first);
}

tw_status tw_complete_degrees(tw_build *build, const tw_degree_sum *sum, const int **out)
{
    const tw_frame frame = build->frame;
    const tw_node_range nodes = tw_mode_nodes(frame, tw_build_mode(build));
    int(*sizes)[2] = NULL; /* of each group, by its code plus 1: in the first of two modes, and elsewhere */
    int *degrees = NULL;
    TW_CHECK(TW_NEW(build->arena, sizes, sum->alike != NULL ? (size_t)frame.size + 1 : 1));
    TW_CHECK(TW_NEW(build->arena, degrees, (size_t)frame.size));
    for (tw_node node = 0; node < frame.size; node++) {
        sizes[sum->alike != NULL ? sum->alike[node] + 1 : 0][node >= frame.first_mode]++;
        degrees[node] = -1;
    }
    for (tw_node node = nodes.first; node < nodes.first + nodes.count; node++) {
        const int *group = sizes[sum->alike != NULL ? sum->alike[node] + 1 : 0];
        degrees[node] = frame.first_mode > 0 ? group[node < frame.first_mode] : group[1] - 1;
    }
    *out = degrees;
    return TW_OK;
}

tw_status tw_narrow_range_bounds(tw_build *build, const tw_degree_sum *sum)
{
    const int *degrees = NULL;
    double *reaching = NULL; /* the nodes that can have each degree */
    const size_t largest = tw_largest_degree(build);
    TW_CHECK(tw_complete_degrees(build, sum, &degrees));
    TW_CHECK(TW_NEW(build->arena, reaching, largest + 2));
    for (tw_node node = 0; node < build->frame.size; node++) {
        reaching[degrees[node] >= 0 ? degrees[node] : 0] += degrees[node] >= 0;
    }
    for (size_t d = largest; d-- > 0;) {
        reaching[d] += reaching[d + 1];
    }
    for (size_t s = 0; s < sum->width; s++) {
        build->term->highest[s] = reaching[(size_t)fmin(sum->from[s], (double)largest + 1)];
    }
    return TW_OK;
}

tw_status tw_setup_degree_distribution(tw_build *build, const char *stem, size_t cutoff)
{
    const tw_end_words words = tw_build_end_words(build);
    const double nodes = tw_mode_nodes(build->frame, tw_build_mode(build)).count;
    double *degrees = NULL; /* 1, 2... cutoff + 1, then infinity */
    TW_CHECK(TW_NEW(build->arena, degrees, cutoff + 2));
    for (size_t d = 1; d <= cutoff; d++) {
        const char *meaning = tw_words(build, "%s with %zu %s", words.nodes, d, words.ties);
        TW_CHECK(tw_add_statistic(
            build, (tw_statistic){tw_words(build, "%s#%zu", stem, d), meaning, .highest = nodes}));
        degrees[d - 1] = (double)d;
    }
    degrees[cutoff] = (double)cutoff + 1;
    degrees[cutoff + 1] = INFINITY;
    const tw_degree_sum beyond = {build->type->ends, 1, .from = degrees + cutoff, .to = degrees + cutoff + 1};
    TW_CHECK(tw_check_cutoff(build, (tw_term){.change = general_change, .self = &beyond}, cutoff,
                             tw_words(build, "%s at one node", words.ties)));
    const tw_degree_sum sum = {build->type->ends, cutoff, .from = degrees, .to = degrees + 1};
    TW_CHECK(tw_narrow_range_bounds(build, &sum));
    return cutoff > 0 ? tw_set_degree_change(build, &sum) : TW_OK;
}
