/* An egocentric sample: the egos with their weights, and the alters whom they report. */
#include <math.h>
#include <string.h>

#include "data/compute.h"
#include "data/split.h"
#include "io/cell.h"
#include "io/manifest.h"
#include "io/records.h"
#include "io/sheet_column.h"
#include "io/wide_alters.h"

/* 0, the ids' column, if there are no weights. */
static tw_status find_weights(const tw_manifest *manifest, const tw_table *egos, size_t *out, tw_error *err)
{
    const char *wanted = manifest->weight != NULL ? manifest->weight : "weight";
    tw_nearest nearest = {.typed = wanted};
    *out = 0;
    for (size_t c = 1; c < egos->count; c++) {
        const char *name = egos->columns[c].name;
        if (strcmp(name, wanted) == 0) {
            *out = c;
            return TW_OK;
        }
        *out = manifest->weight == NULL && tw_is_one_of(name, "weight ") ? c : *out;
        tw_nearest_offer(&nearest, name);
    }
    if (manifest->weight == NULL) {
        return TW_OK;
    }
    tw_error_set(err, "%s has no column '%s' to take weights from.", manifest->egos, wanted);
    (void)tw_suggest(err, &nearest);
    return TW_BAD_INPUT;
}

static tw_status check_weights(const char *path, const tw_table *egos, const tw_column *column, tw_error *err)
{
    double total = 0;
    for (size_t i = 0; i < egos->rows; i++) {
        const bool text = column->type == TW_TEXT;
        if (text && column->texts[i] != NULL && tw_is_number(column->texts[i]) && i + 1 < egos->rows) {
            continue;
        }
        if (text || !(column->numbers[i] >= 0 && isfinite(column->numbers[i]))) {
            const tw_digits number = tw_number_name(text ? NAN : column->numbers[i]);
            return tw_fail(
                err, TW_BAD_INPUT,
                "%s: the sampling weight of '%s' is %s, but each must be a number, 0 or more. If the "
                "column '%s' holds something else, rename it.",
                path, egos->columns[0].texts[i],
                text && column->texts[i] != NULL ? column->texts[i] : number.text, column->name);
        }
        total += column->numbers[i];
    }
    return total > 0 && isfinite(total)
               ? TW_OK
               : tw_fail(err, TW_BAD_INPUT, "%s: the sampling weights add up to %s. Correct the column '%s'.",
                         path, tw_number_name(total).text, column->name);
}

/* The weights stop being an attribute. */
static tw_status take_weights(tw_arena *arena, const tw_manifest *manifest, size_t column, tw_data *data,
                              tw_alters *alters, tw_error *err)
{
    const tw_table *egos = data->nodes;
    if (column == 0) {
        double *ones = NULL;
        TW_CHECK(TW_NEW(arena, ones, egos->rows));
        for (size_t i = 0; i < egos->rows; i++) {
            ones[i] = 1;
        }
        alters->weights = ones;
        return TW_OK;
    }
    tw_table *rest = NULL;
    TW_CHECK(check_weights(manifest->egos, egos, &egos->columns[column], err));
    TW_CHECK(tw_table_new(arena, egos->name, egos->rows, &rest));
    for (size_t c = 0; c < egos->count; c++) {
        TW_CHECK(c != column ? tw_table_share_column(rest, egos->columns[c]) : TW_OK);
    }
    alters->weights = egos->columns[column].numbers;
    data->nodes = rest;
    return TW_OK;
}

/* A column named as the egos' ids are serves too, unless that name is id, which would be the alter's own. */
static tw_status find_ego_column(const tw_sheet *sheet, const char *const *names, const char *id_name,
                                 size_t *out, tw_error *err)
{
    *out = tw_sheet_find_heading(sheet, "ego ego_id ");
    for (size_t c = 0; *out == TW_NOT_FOUND && c < sheet->width && !tw_is_one_of(id_name, "id "); c++) {
        *out = names[c] != NULL && strcmp(names[c], id_name) == 0 ? c : *out;
    }
    return *out != TW_NOT_FOUND
               ? TW_OK
               : tw_sheet_fail(err, sheet, 0,
                               "there is no column 'ego'. Each row is an alter, and the column of that name "
                               "holds the id of the ego who reported it.");
}

static tw_status read_alters(tw_arena *arena, tw_arena *scratch, const char *path, tw_roster *roster,
                             const tw_roster_rules *rules, tw_run *run, tw_alters *alters, tw_error *err)
{
    tw_sheet sheet;
    const char **names = NULL;
    size_t column = 0;
    tw_node *egos = NULL;
    tw_table *table = NULL;
    TW_CHECK(tw_sheet_read(scratch, path, TW_ANY_COLUMNS, run, &sheet, err));
    TW_CHECK(tw_sheet_check_size(&sheet, err));
    TW_CHECK(tw_sheet_name_columns(scratch, &sheet, true, &names, err));
    TW_CHECK(find_ego_column(&sheet, names, roster->table->columns[0].name, &column, err));
    TW_CHECK(TW_NEW(arena, egos, sheet.count - 1));
    for (size_t row = 1; row < sheet.count; row++) {
        TW_CHECK(
            tw_roster_node(roster, tw_sheet_cell(&sheet, row, column), &sheet, row, &egos[row - 1], err));
    }
    names[column] = NULL;
    tw_sheet_blank_missing(&sheet, true, NULL, names, rules);
    TW_CHECK(tw_table_new(arena, "alters", sheet.count - 1, &table));
    alters->egos = egos;
    alters->attributes = table;
    return tw_sheet_add_columns(scratch, &sheet, names, run, table, err);
}

/* Each attribute goes to the egos, the alters or both, as they have what it is made from. */
static tw_status derive(tw_arena *arena, const tw_manifest *manifest, tw_data *data, tw_alters *alters,
                        tw_error *err)
{
    tw_manifest one = *manifest;
    for (size_t k = 0; k < manifest->derive.count; k++) {
        one.derive = (tw_manifest_items){&manifest->derive.items[k], 1};
        const char *name = one.derive.items->name;
        if (tw_table_find(data->nodes, name) != NULL || tw_table_find(alters->attributes, name) != NULL) {
            return tw_fail_at(err, manifest->path, one.derive.items->line,
                              "the egos or the alters already have a column '%s'. Choose another name.",
                              name);
        }
        const tw_status of_alters = tw_manifest_derive(arena, &one, &alters->attributes, err);
        TW_CHECK(of_alters != TW_BAD_INPUT ? of_alters : TW_OK);
        const tw_status of_egos = tw_manifest_derive(arena, &one, &data->nodes, err);
        TW_CHECK(of_egos != TW_BAD_INPUT || of_alters != TW_OK ? of_egos : TW_OK);
    }
    return TW_OK;
}

static tw_status choose_alters(tw_arena *arena, const tw_manifest *manifest, tw_run *run, tw_alters *alters,
                               tw_error *err)
{
    const tw_table *all = alters->attributes;
    const double *holds = NULL;
    size_t *rows = NULL;
    tw_node *egos = NULL;
    size_t kept = 0;
    size_t unknown = 0;
    const tw_status status =
        tw_compute_condition(arena, manifest->alter_if.list.items[0], tw_table_source(all), &holds, err);
    if (status != TW_OK) {
        tw_error_prepend(err, "%s, line %zu: alter_if: ", manifest->path, manifest->alter_if.line);
        return status;
    }
    TW_CHECK(TW_NEW(arena, rows, all->rows));
    TW_CHECK(TW_NEW(arena, egos, all->rows));
    for (size_t row = 0; row < all->rows; row++) {
        rows[kept] = row;
        egos[kept] = alters->egos[row];
        kept += holds[row] == 1;
        unknown += isnan(holds[row]) != 0;
    }
    tw_run_message(run, "alter_if kept %zu of the %zu alters; it is NA for %zu of those dropped.", kept,
                   all->rows, unknown);
    alters->egos = egos;
    return tw_table_take_rows(arena, all, rows, kept, &alters->attributes);
}

tw_status tw_survey_load(tw_arena *arena, const tw_manifest *manifest, const char *name, tw_run *run,
                         const tw_data **out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_roster roster = {.ids.arena = &scratch};
    tw_roster_rules rules = {
        .id_column = manifest->id, .missing = manifest->missing, .families = manifest->alter_columns};
    tw_data *data = NULL;
    tw_alters *alters = NULL;
    size_t weights = 0;
    TW_TRY(TW_NEW(arena, data, 1));
    TW_TRY(TW_NEW(arena, alters, 1));
    TW_TRY(TW_NEW(&scratch, rules.used, manifest->missing.count));
    TW_TRY(tw_roster_read(arena, manifest->egos, &rules, run, &roster, err));
    *data = (tw_data){
        .title = manifest->title, .credit = manifest->credit, .nodes = roster.table, .alters = alters};
    TW_TRY(find_weights(manifest, roster.table, &weights, err));
    TW_TRY(take_weights(arena, manifest, weights, data, alters, err));
    TW_TRY(manifest->alters != NULL
               ? read_alters(arena, &scratch, manifest->alters, &roster, &rules, run, alters, err)
               : tw_wide_alters_take(arena, manifest, run, &data->nodes, alters, err));
    TW_TRY(tw_manifest_check_missing(manifest, rules.used, roster.table, err));
    const size_t egos = data->nodes->rows;
    const size_t reported = alters->attributes->rows;
    tw_run_message(run, "Read %s: %zu ego%s, %s%s%s; %zu alter%s.", name, egos, egos == 1 ? "" : "s",
                   weights > 0 ? "weighted by '" : "unweighted",
                   weights > 0 ? roster.table->columns[weights].name : "", weights > 0 ? "'" : "", reported,
                   reported == 1 ? "" : "s");
    TW_TRY(derive(arena, manifest, data, alters, err));
    TW_TRY(manifest->alter_if.name != NULL ? choose_alters(arena, manifest, run, alters, err) : TW_OK);
    *out = data;
    TW_TRY(tw_manifest_split(arena, manifest, run, out, err));
done:
    tw_arena_free(&scratch);
    return status;
}
