/* What a manifest does to the data once its files are read: derive, subset and group_by. */
#include <math.h>

#include "data/compute.h"
#include "data/groups.h"
#include "data/split.h"
#include "io/manifest.h"

static tw_status blame(const tw_manifest *manifest, const tw_manifest_item *item, tw_status status,
                       tw_error *err)
{
    if (status == TW_BAD_INPUT) {
        tw_error_prepend(err, "%s, line %zu: %s: ", manifest->path, item->line, item->name);
    }
    return status;
}

tw_status tw_manifest_derive(tw_arena *arena, const tw_manifest *manifest, const tw_table **nodes,
                             tw_error *err)
{
    tw_table *wider = NULL;
    TW_CHECK(tw_table_new(arena, (*nodes)->name, (*nodes)->rows, &wider));
    for (size_t c = 0; c < (*nodes)->count; c++) {
        TW_CHECK(tw_table_share_column(wider, (*nodes)->columns[c]));
    }
    for (size_t k = 0; k < manifest->derive.count; k++) {
        const tw_manifest_item *item = &manifest->derive.items[k];
        tw_column column;
        if (tw_table_find(wider, item->name) != NULL) {
            return tw_fail_at(err, manifest->path, item->line,
                              "the node table already has a column '%s'. Choose another name.", item->name);
        }
        TW_CHECK(blame(manifest, item,
                       tw_compute(arena, item->list.items[0], tw_table_source(wider), &column, err), err));
        column.name = item->name;
        TW_CHECK(tw_table_share_column(wider, column));
    }
    *nodes = wider;
    return TW_OK;
}

tw_status tw_manifest_check_missing(const tw_manifest *manifest, const bool *used, const tw_table *nodes,
                                    tw_error *err)
{
    for (size_t k = 0; k < manifest->missing.count; k++) {
        const tw_manifest_item *item = &manifest->missing.items[k];
        tw_nearest nearest = {.typed = item->name};
        for (size_t c = 0; !used[k] && c < nodes->count; c++) {
            tw_nearest_offer(&nearest, nodes->columns[c].name);
        }
        if (!used[k]) {
            tw_error_set_at(err, manifest->path, item->line, "missing: there is no column '%s'.", item->name);
            (void)tw_suggest(err, &nearest);
            return TW_BAD_INPUT;
        }
    }
    return TW_OK;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static tw_status take_subset(tw_arena *arena, const tw_manifest *manifest, tw_run *run, const tw_data **data,
                             tw_error *err)
{
    const tw_table *nodes = (*data)->nodes;
    const double *holds = NULL;
    int *part_of = NULL;
    size_t kept = 0;
    size_t unknown = 0;
    size_t cut = 0;
    TW_CHECK(
        tw_compute_condition(arena, manifest->subset.list.items[0], tw_table_source(nodes), &holds, err));
    TW_CHECK(TW_NEW(arena, part_of, nodes->rows));
    for (size_t i = 0; i < nodes->rows; i++) {
        part_of[i] = holds[i] == 1 ? 0 : -1;
        kept += holds[i] == 1;
        unknown += isnan(holds[i]) != 0;
    }
    if (kept == 0) {
        return tw_fail(err, TW_BAD_INPUT, "it holds for no node.");
    }
    TW_CHECK(tw_data_split(arena, *data, part_of, 1, data, &cut, err));
    tw_run_message(
        run, "subset kept %zu of the %zu nodes. It dropped %zu tie%s, and %zu node%s for which it is NA.",
        kept, nodes->rows, cut, plural(cut), unknown, plural(unknown));
    return TW_OK;
}

tw_status tw_manifest_levels(tw_arena *arena, const tw_manifest *manifest, const tw_table *nodes,
                             tw_levels *out, tw_error *err)
{
    const tw_column_source source = tw_table_source(nodes);
    tw_column column;
    TW_CHECK(blame(manifest, &manifest->group_by,
                   source.find(nodes, manifest->group_by.list.items[0], &column, err), err));
    return tw_column_levels(arena, &column, nodes->rows, out);
}

static tw_status split_groups(tw_arena *arena, const tw_levels *levels, tw_run *run, const tw_data **data,
                              tw_error *err)
{
    const tw_data *all = *data;
    tw_data *whole = NULL;
    size_t cut = 0;
    for (size_t i = 0; i < all->nodes->rows; i++) {
        if (levels->codes[i] < 0) {
            return tw_fail(err, TW_BAD_INPUT,
                           "the node '%s' has no group. Give it one, or leave it out with subset.",
                           all->nodes->columns[0].texts[i]);
        }
    }
    if (levels->count > TW_MOST_GROUPS) {
        return tw_fail(err, TW_BAD_INPUT, "its %zu values are over the limit of %d groups.", levels->count,
                       TW_MOST_GROUPS);
    }
    TW_CHECK(TW_NEW(arena, whole, 1));
    *whole = (tw_data){.title = all->title, .credit = all->credit};
    TW_CHECK(tw_groups_reserve(arena, whole, levels->count));
    /* First on the unsplit data, so that too much is refused before it is made. */
    for (size_t g = 0; g < levels->count; g++) {
        whole->group_names[g] = levels->labels[g];
        whole->groups[g] = all;
    }
    TW_CHECK(tw_groups_check(whole, err));
    TW_CHECK(tw_data_split(arena, all, levels->codes, levels->count, whole->groups, &cut, err));
    tw_run_message(run, "Read them as %zu group%s.", levels->count, plural(levels->count));
    if (cut > 0) {
        tw_run_message(run, "group_by dropped %zu tie%s between groups.", cut, plural(cut));
    }
    *data = whole;
    return TW_OK;
}

tw_status tw_manifest_split(tw_arena *arena, const tw_manifest *manifest, tw_run *run, const tw_data **data,
                            tw_error *err)
{
    if (manifest->subset.name != NULL) {
        TW_CHECK(blame(manifest, &manifest->subset, take_subset(arena, manifest, run, data, err), err));
    }
    if (manifest->group_by.name == NULL) {
        return TW_OK;
    }
    tw_levels levels;
    TW_CHECK(tw_manifest_levels(arena, manifest, (*data)->nodes, &levels, err));
    return blame(manifest, &manifest->group_by, split_groups(arena, &levels, run, data, err), err);
}
