/* The parts of netsim have some runs of every scenario. */
#include <string.h>

#include "commands/merge.h"
#include "commands/netsim.h"
#include "report/plot_epidemic.h"
#include "table/cells.h"

typedef struct {
    const tw_parts *parts;
    size_t scenarios, runs, steps;
    tw_part_rows *pieces; /* by scenario, then part */
    const char **names;   /* of the scenarios */
} study;

static bool has_texts(const tw_table *table, const char *name)
{
    const char *const *texts = tw_table_texts(table, name);
    for (size_t row = 0; texts != NULL && row < table->rows; row++) {
        if (texts[row] == NULL) {
            return false;
        }
    }
    return texts != NULL;
}

/* Columns from `first` on are counts. A flow has none at time 1. */
static bool has_counts(const tw_table *table, size_t first, bool may_lack)
{
    bool sound = table->count > first;
    for (size_t c = first; sound && c < table->count; c++) {
        const tw_column *column = &table->columns[c];
        sound = column->type == TW_INTEGER;
        for (size_t row = 0; sound && row < table->rows; row++) {
            sound = isnan(column->numbers[row]) ? may_lack
                                                : column->numbers[row] >= 0 && column->numbers[row] < 0x1p53;
        }
    }
    return sound;
}

/* The scenario, run and time, then so many columns of the type: whole numbers are counts. */
static bool has_runs(const tw_table *table, size_t numbers, tw_type type)
{
    bool sound = table != NULL && table->count == TW_RUN_LABELS + numbers && has_texts(table, "scenario") &&
                 table->columns[0].type == TW_TEXT;
    for (size_t c = 1; sound && c < table->count; c++) {
        const tw_table one = {.rows = table->rows, .count = 1, .columns = &table->columns[c]};
        sound = c >= TW_RUN_LABELS && type == TW_REAL ? one.columns->type == type : has_counts(&one, 0, true);
    }
    return sound;
}

static tw_status check_common(const study *self, const tw_result *result, tw_error *err)
{
    const tw_table *measures = tw_result_get_table(result, "measures");
    const tw_table *runs = tw_result_get_table(self->parts->items[0], "runs");
    const tw_table *layers = tw_result_get_table(result, "layers");
    const double level = tw_result_get_number(result, "level");
    if (!has_texts(measures, "measure") || !has_texts(measures, "kind") ||
        tw_table_texts(measures, "part_of") == NULL || runs == NULL || runs->count != measures->rows ||
        measures->rows <= TW_OVERALL_MEASURES) {
        return tw_merge_damaged(self->parts, 0, "measures", err);
    }
    if (!has_texts(layers, "name") || tw_table_numbers(layers, "departure_rate") == NULL ||
        tw_table_numbers(layers, "longest_duration") == NULL) {
        return tw_merge_damaged(self->parts, 0, "layers", err);
    }
    return level >= 0.5 && level < 1 ? TW_OK : tw_merge_damaged(self->parts, 0, "level", err);
}

static tw_status place_runs(study *self, const char *name, size_t numbers, size_t times, size_t p,
                            tw_error *err)
{
    const tw_table *table = tw_result_get_table(self->parts->items[p], name);
    const tw_share share = tw_shard_share((tw_shard){p + 1, self->parts->count}, self->runs);
    const size_t each = share.count * times;
    const char *const *scenarios = tw_table_texts(table, "scenario");
    const double *runs = tw_table_numbers(table, "run");
    bool sound = has_runs(table, numbers, strcmp(name, "runs") == 0 ? TW_INTEGER : TW_REAL) &&
                 (double)table->rows == (double)each * (double)self->scenarios && runs != NULL;
    for (size_t s = 0; sound && s < self->scenarios; s++) {
        self->names[s] = p == 0 ? scenarios[s * each] : self->names[s];
        self->pieces[s * self->parts->count + p] = (tw_part_rows){p, s * each, each};
        for (size_t row = 0; sound && row < each; row++) {
            const size_t run = share.first + row / times + 1;
            sound =
                runs[s * each + row] == (double)run && strcmp(scenarios[s * each + row], self->names[s]) == 0;
        }
    }
    return sound ? TW_OK : tw_merge_damaged(self->parts, p, name, err);
}

static tw_status merge_runs(study *self, const char *name, size_t numbers, size_t times, tw_result *result,
                            tw_error *err)
{
    for (size_t p = 0; p < self->parts->count; p++) {
        TW_CHECK(place_runs(self, name, numbers, times, p, err));
    }
    return tw_merge_rows(self->parts, name, self->pieces, self->scenarios * self->parts->count, result);
}

static tw_status merge_statistics(study *self, tw_result *result, tw_error *err)
{
    const tw_table *terms = tw_result_get_table(result, "network_terms");
    const tw_table *first = tw_result_get_table(self->parts->items[0], "network_runs");
    if (first == NULL) {
        return TW_OK;
    }
    const size_t times =
        first->rows / self->scenarios / tw_shard_share((tw_shard){1, self->parts->count}, self->runs).count;
    if (times == 0 || !has_texts(terms, "layer") || !has_texts(terms, "term") || terms->count != 3 ||
        terms->columns[2].type != TW_REAL) {
        return tw_merge_damaged(self->parts, 0, "network_terms", err);
    }
    return merge_runs(self, "network_runs", terms->rows, times, result, err);
}

/* A part keeps the trees of its first runs by the rule of the whole, so it has all that the whole keeps. */
static tw_status count_trees(const study *self, tw_epi_kept *kept, tw_error *err)
{
    size_t rows = 0;
    bool open = true;
    for (size_t p = 0; p < self->parts->count; p++) {
        const tw_table *trees = tw_result_get_table(self->parts->items[p], "shard_trees");
        const tw_share share = tw_shard_share((tw_shard){p + 1, self->parts->count}, self->runs);
        if (trees == NULL || trees->count != 2 || trees->rows > share.count || !has_counts(trees, 0, false)) {
            return tw_merge_damaged(self->parts, p, "shard_trees", err);
        }
        for (size_t row = 0; open && row < trees->rows; row++) {
            rows += (size_t)trees->columns[0].numbers[row];
            open = tw_epi_keep_tree(kept, rows, (int32_t)fmin(trees->columns[1].numbers[row], TW_MOST_STEPS));
        }
        open &= trees->rows == share.count;
    }
    return TW_OK;
}

tw_status tw_merge_netsim_lighten(tw_result **part, size_t *sizes)
{
    const double index = tw_result_get_number(*part, "shard_index");
    tw_table *transmissions = tw_result_edit_table(*part, "transmissions");
    tw_table *trees = tw_result_edit_table(*part, "shard_trees");
    if (transmissions == NULL || trees == NULL || !(index >= 1 && index <= TW_MOST_SHARDS) ||
        tw_result_get_number(*part, "shard_trees_asked") == 1) {
        return TW_OK;
    }
    size_t earlier = 0;
    sizes[(size_t)index - 1] = transmissions->rows;
    for (size_t p = 0; p + 1 < (size_t)index; p++) {
        earlier += sizes[p];
    }
    if (earlier <= TW_USUAL_TREE_ROWS) {
        return TW_OK;
    }
    tw_result *heavy = *part;
    transmissions->rows = trees->rows = 0;
    TW_CHECK(tw_result_new(heavy->kind, part));
    const tw_status status = tw_result_copy(*part, heavy);
    tw_result_destroy(heavy);
    return status;
}

static tw_status place_transmissions(study *self, size_t p, size_t kept, tw_error *err)
{
    const tw_table *table = tw_result_get_table(self->parts->items[p], "transmissions");
    const char *const *scenarios = tw_table_texts(table, "scenario");
    const double *runs = tw_table_numbers(table, "run");
    const bool sound = has_texts(table, "scenario") && has_texts(table, "infector") &&
                       has_texts(table, "infected") && runs != NULL &&
                       tw_table_numbers(table, "time") != NULL &&
                       (tw_table_texts(table, "disease") == NULL || has_texts(table, "disease"));
    size_t row = 0;
    for (size_t s = 0; sound && s < self->scenarios; s++) {
        tw_part_rows piece = {p, row, 0};
        for (; row < table->rows && strcmp(scenarios[row], self->names[s]) == 0; row++) {
            piece.count += runs[row] <= (double)kept;
        }
        self->pieces[s * self->parts->count + p] = piece;
    }
    return sound && row == table->rows ? TW_OK : tw_merge_damaged(self->parts, p, "transmissions", err);
}

tw_status tw_merge_netsim(const tw_request *request, const tw_parts *parts, tw_result *result, tw_error *err)
{
    const tw_result *first = parts->items[0];
    study self = {.parts = parts};
    tw_strings show = {0};
    TW_CHECK(check_common(&self, result, err));
    const size_t most = tw_result_get_table(first, "runs")->rows;
    TW_CHECK(tw_merge_count(parts, "scenarios", most, &self.scenarios, err));
    TW_CHECK(tw_merge_count(parts, "nsim", TW_MOST_RECORDED, &self.runs, err));
    TW_CHECK(tw_merge_count(parts, "nsteps", TW_MOST_STEPS, &self.steps, err));
    TW_CHECK(TW_NEW(request->arena, self.pieces, self.scenarios * parts->count));
    TW_CHECK(TW_NEW(request->arena, self.names, self.scenarios));
    size_t first_time = 1;
    TW_CHECK(tw_epi_first_time(first) > 1 ? tw_merge_count(parts, "first_time", self.steps, &first_time, err)
                                          : TW_OK);
    const size_t numbers = tw_result_get_table(result, "measures")->rows - TW_OVERALL_MEASURES;
    TW_CHECK(merge_runs(&self, "runs", numbers, self.steps - first_time + 1, result, err));
    TW_CHECK(tw_merge_netsim_records(parts, self.scenarios, self.runs, result, err));
    TW_CHECK(merge_statistics(&self, result, err));
    tw_epi_kept kept = {.asked = tw_result_get_number(first, "shard_trees_asked") == 1,
                        .until = (int32_t)self.steps};
    TW_CHECK(count_trees(&self, &kept, err));
    for (size_t p = 0; p < parts->count; p++) {
        TW_CHECK(place_transmissions(&self, p, kept.runs, err));
    }
    TW_CHECK(tw_merge_rows(parts, "transmissions", self.pieces, self.scenarios * parts->count, result));
    TW_CHECK(tw_epi_describe_trees(&kept, request->run, result));
    const char *shown = tw_result_get_text(first, "shard_show");
    TW_CHECK(shown != NULL ? tw_list_split(request->arena, shown, &show) : TW_OK);
    TW_CHECK(show.count <= TW_MOST_PANELS ? TW_OK : tw_merge_damaged(parts, 0, "shard_show", err));
    return tw_netsim_finish(request, tw_result_get_number(first, "shard_draws_tree") == 1, show, result, err);
}
