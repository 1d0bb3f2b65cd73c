#include "commands/merge.h"

#include <math.h>
#include <string.h>

#include "commands/fit_file.h"
#include "commands/part_files.h"
#include "commands/shard.h"
#include "io/cell.h"
#include "table/cells.h"

typedef struct {
    const char *command;
    const char *shared_out; /* the tables of which each part has its own rows, each followed by a space */
    tw_status (*finish)(const tw_request *request, const tw_parts *parts, tw_result *result, tw_error *err);
} merger;

static const merger MERGERS[] = {
    {"netsim", "runs network_runs transmissions shard_trees shard_records ", tw_merge_netsim},
    {"simulate", "draws shard_distances ", tw_merge_simulate},
    {"batch", "jobs ", tw_merge_batch},
};

enum { MOST_NAMED = 10 };

static bool same_cells(const tw_column *a, const tw_column *b, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        if (!tw_cells_are_equal(a, b, row)) {
            return false;
        }
    }
    return true;
}

static bool same_column(const tw_table *a, const tw_table *b, size_t c, bool cells)
{
    return c < b->count && strcmp(a->columns[c].name, b->columns[c].name) == 0 &&
           a->columns[c].type == b->columns[c].type &&
           (!cells || (a->rows == b->rows && same_cells(&a->columns[c], &b->columns[c], a->rows)));
}

static tw_status refuse_mismatch(const tw_parts *read, size_t other, const char *what, tw_error *err)
{
    return tw_fail(err, TW_BAD_INPUT,
                   "%s and %s are not parts of one run: they differ in %s. Run every part with the same "
                   "command, seed and inputs.",
                   read->names[0], read->names[other], what);
}

/* The likeliest causes come first, in a user's words. */
static tw_status check_values(const tw_parts *read, size_t other, tw_error *err)
{
    static const char *const CAUSES[][2] = {{"shard_of", "their command"},
                                            {"shard_version", "the version of tiewise"},
                                            {"shard_count", "the number of parts"},
                                            {"seed", "their seed"},
                                            {"shard_call", "their arguments or options"},
                                            {"shard_inputs", "the contents of their input files"}};
    const tw_table *first = read->items[0]->values;
    const tw_table *second = read->items[other]->values;
    for (size_t k = 0; k < TW_COUNT(CAUSES); k++) {
        const tw_column *a = tw_table_find(first, CAUSES[k][0]);
        const tw_column *b = tw_table_find(second, CAUSES[k][0]);
        if (a == NULL || b == NULL) {
            return tw_merge_damaged(read, a == NULL ? 0 : other, CAUSES[k][0], err);
        }
        if (a->type != b->type || !same_cells(a, b, 1)) {
            return refuse_mismatch(read, other, CAUSES[k][1], err);
        }
    }
    for (size_t c = 0; c < first->count; c++) {
        if (!same_column(first, second, c, strcmp(first->columns[c].name, "shard_index") != 0)) {
            return refuse_mismatch(read, other, first->columns[c].name, err);
        }
    }
    return TW_OK;
}

static tw_status check_tables(const tw_parts *read, size_t other, const merger *how, tw_error *err)
{
    for (size_t t = 0; t < read->items[0]->table_count; t++) {
        const tw_table *first = read->items[0]->tables[t];
        const tw_table *second = tw_result_get_table(read->items[other], first->name);
        bool same = second != NULL && second->count == first->count;
        for (size_t c = 0; same && c < first->count; c++) {
            same = same_column(first, second, c, !tw_is_one_of(first->name, how->shared_out));
        }
        TW_CHECK(same ? TW_OK : refuse_mismatch(read, other, first->name, err));
    }
    return TW_OK;
}

static tw_status read_part(const tw_request *request, tw_parts *read, size_t k, const merger **how,
                           tw_error *err)
{
    TW_CHECK(tw_fit_file_read(request, read->names[k], true, &read->items[k], err));
    const char *command = tw_result_get_text(read->items[k], "shard_of");
    if (strcmp(read->items[k]->kind, TW_PART_KIND) != 0) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s is a whole result of %.80s, not a part. Give the files that --shard I/N saved.",
                       read->names[k], read->items[k]->kind);
    }
    TW_CHECK(check_values(read, k, err));
    size_t m = 0;
    while (m < TW_COUNT(MERGERS) && (command == NULL || strcmp(MERGERS[m].command, command) != 0)) {
        m++;
    }
    if (m == TW_COUNT(MERGERS)) {
        return tw_merge_damaged(read, k, "shard_of", err);
    }
    *how = &MERGERS[m];
    TW_CHECK(check_tables(read, k, *how, err));
    if (read->items[k]->edited) {
        tw_run_message(request->run, "%s has been edited, or was not saved by --out.", read->names[k]);
    }
    return tw_run_poll(request->run, 1);
}

static tw_status refuse_missing(const tw_parts *parts, size_t missing, tw_error *err)
{
    size_t named = 0;
    tw_error_set(err, "%zu of the %zu parts %s missing:", missing, parts->count, missing > 1 ? "are" : "is");
    for (size_t p = 0; p < parts->count && named < MOST_NAMED; p++) {
        if (parts->items[p] == NULL) {
            tw_error_append(err, "%s %zu/%zu", named++ > 0 ? "," : "", p + 1, parts->count);
        }
    }
    tw_error_append(err, "%s. Run %s with --shard, and give merge all the parts.",
                    named < missing ? " and more" : "", missing > 1 ? "them" : "it");
    return TW_BAD_INPUT;
}

static tw_status put_in_order(tw_arena *arena, const tw_parts *read, tw_parts *parts, tw_error *err)
{
    TW_CHECK(tw_merge_count(read, "shard_count", TW_MOST_SHARDS, &parts->count, err));
    parts->items = tw_arena_alloc(arena, parts->count, sizeof(tw_result *));
    TW_CHECK(parts->items != NULL ? TW_NEW(arena, parts->names, parts->count) : TW_NO_MEMORY);
    for (size_t k = 0; k < read->count; k++) {
        size_t index = 0;
        TW_CHECK(tw_merge_count(&(tw_parts){&read->items[k], &read->names[k], 1}, "shard_index", parts->count,
                                &index, err));
        if (parts->items[index - 1] != NULL) {
            return tw_fail(err, TW_BAD_INPUT, "Part %zu/%zu is repeated, as %s and %s. Give each part once.",
                           index, parts->count, parts->names[index - 1], read->names[k]);
        }
        parts->items[index - 1] = read->items[k];
        parts->names[index - 1] = read->names[k];
    }
    return read->count == parts->count ? TW_OK : refuse_missing(parts, parts->count - read->count, err);
}

static bool is_only_in_parts(const char *name)
{
    return strncmp(name, "shard_", strlen("shard_")) == 0;
}

/* The seed is left for last, where a whole run has it. */
static tw_status copy_common(const tw_result *part, const merger *how, tw_result *result)
{
    result->kind = how->command;
    for (size_t c = 0; c < part->values->count; c++) {
        tw_table value = {.rows = 1, .count = 1, .columns = &part->values->columns[c]};
        const bool kept = !is_only_in_parts(value.columns->name) && strcmp(value.columns->name, "seed") != 0;
        TW_CHECK(kept ? tw_table_copy_columns(result->values, &value) : TW_OK);
    }
    for (size_t t = 0; t < part->table_count; t++) {
        tw_table table = *part->tables[t];
        table.count = tw_is_one_of(table.name, how->shared_out) ? 0 : table.count;
        TW_CHECK(is_only_in_parts(table.name) ? TW_OK : tw_result_copy_table(result, table.name, &table));
    }
    for (size_t k = 0; k < part->note_count; k++) {
        TW_CHECK(tw_result_add_note(result, "%s", part->notes[k]));
    }
    return TW_OK;
}

static tw_status run_merge(const tw_request *request, tw_result *result, tw_error *err)
{
    tw_status status = TW_OK;
    tw_strings names = {0};
    tw_parts parts = {0};
    const merger *how = MERGERS;
    size_t *sizes = NULL;
    TW_CHECK(tw_part_files(request, &names, err));
    tw_parts read = {tw_arena_alloc(request->arena, names.count, sizeof(tw_result *)), names.items,
                     names.count};
    TW_CHECK(read.items != NULL ? TW_NEW(request->arena, sizes, TW_MOST_SHARDS) : TW_NO_MEMORY);
    tw_run_stage(request->run, "Reading the parts", (double)read.count);
    for (size_t k = 0; k < read.count; k++) {
        TW_TRY(read_part(request, &read, k, &how, err));
        result->edited |= read.items[k]->edited;
        TW_TRY(tw_merge_netsim_lighten(&read.items[k], sizes));
    }
    TW_TRY(put_in_order(request->arena, &read, &parts, err));
    TW_TRY(copy_common(parts.items[0], how, result));
    TW_TRY(how->finish(request, &parts, result, err));
    status = tw_result_add_number(result, "seed", TW_INTEGER, tw_result_get_number(parts.items[0], "seed"));
done:
    for (size_t k = 0; k < read.count; k++) {
        tw_result_destroy(read.items[k]);
    }
    return status;
}

const tw_command tw_merge_command = {
    .name = "merge",
    .arguments = "RESULT...",
    .fewest_arguments = 1,
    .most_arguments = SIZE_MAX,
    .summary = "Join the parts that --shard saved.",
    .doc = "The result is that of netsim, simulate or batch run whole with the same seed. The parts come in "
           "any order, and nothing else is read. A folder stands for its files part-*.json, or for the parts "
           "of a batch. Missing, repeated and mismatched parts are refused.",
    .example = "tiewise simulate fit.json --seed 1 --shard 1/1 --out part.json && tiewise merge part.json",
    .plot = "the figure of the parts' command",
    .run = run_merge,
};
