/* Builds the data set that a manifest describes, and says what was read. */
#include <string.h>

#include "io/attribute_file.h"
#include "io/manifest.h"
#include "io/matrix.h"
#include "io/presence_file.h"
#include "io/value_labels.h"

enum { MOST_WAVES_LISTED = 6 };

typedef struct {
    tw_arena *arena;
    tw_arena scratch;
    const tw_manifest *manifest;
    tw_run *run;
    tw_data *data;
    tw_roster **modes; /* the nodes, then each second mode */
    size_t mode_count;
    tw_tie_reader *readers; /* these three by network */
    tw_listing **listings;
    const char **reasons;
    size_t most_waves;
    const char *group_by;
    const int *groups;
} loader;

static tw_status add_mode(loader *l, const char *path, const tw_roster_rules *rules, tw_error *err)
{
    tw_roster *roster = NULL;
    TW_CHECK(TW_NEW(&l->scratch, roster, 1));
    *roster = (tw_roster){.ids.arena = &l->scratch, .open = true};
    l->modes[l->mode_count++] = roster;
    return path != NULL ? tw_roster_read(l->arena, path, rules, l->run, roster, err) : TW_OK;
}

static tw_status list_nominations(loader *l, tw_words *out)
{
    const tw_manifest *manifest = l->manifest;
    size_t capacity = 0;
    for (size_t k = 0; k < manifest->network_count; k++) {
        const tw_tie_rules *rules = &manifest->networks[k].rules;
        for (size_t c = 0; rules->layout == TW_LAYOUT_NOMINATIONS && c < rules->columns.count; c++) {
            TW_CHECK(TW_RESERVE(&l->scratch, out->items, capacity, out->count + 1));
            out->items[out->count++] = rules->columns.items[c];
        }
    }
    return TW_OK;
}

static tw_status load_nodes(loader *l, tw_error *err)
{
    const tw_manifest *manifest = l->manifest;
    l->group_by = manifest->group_by.name != NULL ? manifest->group_by.list.items[0] : NULL;
    tw_roster_rules rules = {.id_column = manifest->id,
                             .group_by = l->group_by,
                             .wave_column = manifest->wave_column,
                             .missing = manifest->missing};
    TW_CHECK(TW_NEW(&l->scratch, rules.used, manifest->missing.count));
    TW_CHECK(list_nominations(l, &rules.nominations));
    TW_CHECK(add_mode(l, manifest->nodes, &rules, err));
    for (size_t k = 0; k < manifest->attributes.count; k++) {
        TW_CHECK(tw_attribute_file_read(l->arena, &manifest->attributes.items[k], &rules, l->run, l->modes[0],
                                        err));
    }
    TW_CHECK(tw_manifest_check_missing(manifest, rules.used, l->modes[0]->table, err));
    TW_CHECK(manifest->derive.count > 0 ? tw_manifest_derive(l->arena, manifest, &l->modes[0]->table, err)
                                        : TW_OK);
    tw_levels levels = {0};
    TW_CHECK(l->group_by != NULL ? tw_manifest_levels(&l->scratch, manifest, l->modes[0]->table, &levels, err)
                                 : TW_OK);
    l->groups = levels.codes;
    return TW_OK;
}

static tw_status list_network(loader *l, size_t k, tw_error *err)
{
    const tw_manifest_network *given = &l->manifest->networks[k];
    const tw_words *files = &given->files.list;
    tw_network *network = &l->data->networks[k];
    TW_CHECK(given->second_mode != NULL ? add_mode(l, given->second_mode, &(tw_roster_rules){0}, err)
                                        : TW_OK);
    l->readers[k] = (tw_tie_reader){.arena = l->arena,
                                    .run = l->run,
                                    .senders = l->modes[0],
                                    .receivers = l->modes[given->second_mode != NULL ? l->mode_count - 1 : 0],
                                    .rules = given->rules,
                                    .group_by = l->group_by,
                                    .groups = l->groups};
    *network = (tw_network){.name = given->files.name, .wave_count = files->count};
    if (given->rules.wave_column != NULL) {
        return tw_wave_file_read(&l->readers[k], files->items[0], &l->listings[k], &network->wave_count, err);
    }
    TW_CHECK(TW_NEW(&l->scratch, l->listings[k], files->count));
    for (size_t w = 0; w < files->count; w++) {
        TW_CHECK(tw_tie_file_read(&l->readers[k], files->items[w], &l->listings[k][w], err));
    }
    return TW_OK;
}

static void move_tie(tw_tie *tie, const tw_node *places, bool one_mode)
{
    *tie = (tw_tie){places[tie->from], one_mode ? places[tie->to] : tie->to};
}

static void renumber(tw_listing *listing, const tw_node *places, bool one_mode)
{
    for (size_t k = 0; k < listing->spell_count; k++) {
        move_tie(&listing->spells[k].tie, places, one_mode);
    }
    for (size_t state = 0; state < TW_COUNT(listing->ties); state++) {
        for (size_t k = 0; k < listing->ties[state].count; k++) {
            move_tie(&listing->ties[state].items[k], places, one_mode);
        }
    }
}

static tw_status load_networks(loader *l, tw_error *err)
{
    tw_data *data = l->data;
    const tw_node *places = NULL;
    data->network_count = l->manifest->network_count;
    TW_CHECK(TW_NEW(l->arena, data->networks, data->network_count));
    TW_CHECK(TW_NEW(&l->scratch, l->readers, data->network_count));
    TW_CHECK(TW_NEW(&l->scratch, l->reasons, data->network_count));
    l->listings = tw_arena_alloc(&l->scratch, data->network_count, sizeof(tw_listing *));
    TW_CHECK(l->listings != NULL ? TW_OK : TW_NO_MEMORY);
    for (size_t k = 0; k < data->network_count; k++) {
        TW_CHECK(list_network(l, k, err));
    }
    if (l->modes[0]->ids.count == 0) {
        return tw_fail(err, TW_BAD_INPUT,
                       "%s has no ties, so its nodes are unknown. Give a node table (--nodes FILE).",
                       l->manifest->path);
    }
    TW_CHECK(tw_roster_finish(l->arena, l->modes[0], l->manifest->path, &places, err));
    data->nodes = l->modes[0]->table;
    for (size_t k = 0; k < data->network_count; k++) {
        for (size_t w = 0; places != NULL && w < data->networks[k].wave_count; w++) {
            renumber(&l->listings[k][w], places, l->readers[k].receivers == l->modes[0]);
        }
        TW_CHECK(tw_network_settle(&l->readers[k], l->listings[k], &data->networks[k], &l->reasons[k], err));
        const size_t waves = data->networks[k].wave_count;
        l->most_waves = waves > l->most_waves ? waves : l->most_waves;
    }
    return TW_OK;
}

static tw_status check_name_is_new(const loader *l, const tw_manifest_item *item, tw_error *err)
{
    bool taken = false;
    for (size_t k = 0; k < l->data->network_count; k++) {
        taken |= strcmp(l->data->networks[k].name, item->name) == 0;
    }
    for (size_t k = 0; k < l->data->series_count; k++) {
        taken |= strcmp(l->data->series[k].name, item->name) == 0;
    }
    return taken ? tw_fail_at(err, l->manifest->path, item->line,
                              "the name '%s' is already in use. Choose another.", item->name)
                 : TW_OK;
}

/* What changes by period may also be given for the last wave, where no period starts. */
static tw_status check_length(const loader *l, const tw_manifest_item *item, bool by_wave, tw_error *err)
{
    const size_t count = item->list.count;
    if (l->most_waves == 0 || count == l->most_waves || (!by_wave && count + 1 == l->most_waves)) {
        return TW_OK;
    }
    return tw_fail_at(err, l->manifest->path, item->line,
                      "'%s' lists %zu, but needs one for each %s, and there are %zu waves.", item->name,
                      count, by_wave ? "wave" : "period between waves", l->most_waves);
}

static tw_status check_series_column(const loader *l, const tw_manifest_item *item, const char *name,
                                     bool behavior, tw_error *err)
{
    const tw_table *nodes = l->data->nodes;
    const tw_column *column = tw_table_find(nodes, name);
    if (column == NULL) {
        tw_nearest nearest = {.typed = name};
        for (size_t c = 1; c < nodes->count; c++) {
            tw_nearest_offer(&nearest, nodes->columns[c].name);
        }
        tw_error_set_at(err, l->manifest->path, item->line, "the node table has no column '%s'.", name);
        (void)tw_suggest(err, &nearest);
        return TW_BAD_INPUT;
    }
    if (column->type == TW_TEXT || (behavior && column->type == TW_REAL)) {
        return tw_fail_at(err, l->manifest->path, item->line, "the column '%s' of '%s' must hold %snumbers.",
                          name, item->name, behavior ? "whole " : "");
    }
    return TW_OK;
}

static tw_status add_series(loader *l, const tw_manifest_items *items, bool behavior, tw_error *err)
{
    for (size_t k = 0; k < items->count; k++) {
        const tw_manifest_item *item = &items->items[k];
        TW_CHECK(check_name_is_new(l, item, err));
        TW_CHECK(check_length(l, item, behavior, err));
        for (size_t c = 0; c < item->list.count; c++) {
            const tw_column *codes = tw_table_find_codes(l->data->nodes, item->list.items[c]);
            item->list.items[c] = codes != NULL ? codes->name : item->list.items[c];
            TW_CHECK(check_series_column(l, item, item->list.items[c], behavior, err));
        }
        l->data->series[l->data->series_count++] =
            (tw_series){item->name, behavior, item->list.items, item->list.count};
    }
    return TW_OK;
}

static tw_status load_dyadic(loader *l, tw_error *err)
{
    const tw_manifest_items *items = &l->manifest->dyadic;
    if (items->count > 0 && l->modes[0]->open) {
        return tw_fail_at(err, l->manifest->path, items->items[0].line,
                          "a dyadic covariate needs nodes: FILE, to say which nodes its rows are.");
    }
    TW_CHECK(TW_NEW(l->arena, l->data->dyadic, items->count));
    for (size_t k = 0; k < items->count; k++) {
        const tw_manifest_item *item = &items->items[k];
        tw_dyadic *dyadic = &l->data->dyadic[l->data->dyadic_count++];
        dyadic->name = item->name;
        TW_CHECK(check_name_is_new(l, item, err));
        TW_CHECK(item->list.count > 1 ? check_length(l, item, false, err) : TW_OK);
        TW_CHECK(TW_NEW(l->arena, dyadic->periods, item->list.count));
        for (size_t p = 0; p < item->list.count; p++) {
            TW_CHECK(
                tw_dyadic_read(l->arena, item->list.items[p], l->modes, l->mode_count, l->run, dyadic, err));
        }
    }
    return TW_OK;
}

static tw_status load_presence(loader *l, tw_error *err)
{
    const tw_manifest *manifest = l->manifest;
    if (l->modes[0]->open || l->most_waves < 2) {
        return tw_fail(err, TW_BAD_INPUT, "%s has presence, which needs %s.", manifest->path,
                       l->modes[0]->open ? "nodes: FILE, to list all the actors"
                                         : "a network with two or more waves");
    }
    return tw_presence_read(l->arena, manifest->presence, l->modes[0], l->most_waves, l->run, l->data, err);
}

static void summarise_network(const tw_network *network, const char *reason, tw_text *line)
{
    const bool each = network->wave_count <= MOST_WAVES_LISTED;
    size_t ties = 0;
    size_t missing = 0;
    size_t structural = 0;
    for (size_t w = 0; w < network->wave_count; w++) {
        ties += network->waves[w].present.count;
        missing += network->waves[w].missing.count;
        structural += network->waves[w].structural.count;
        if (each || w + 1 == network->wave_count) {
            tw_text_printf(line, "%s%zu", each && w > 0 ? ", " : "",
                           each ? network->waves[w].present.count : ties);
        }
    }
    if (network->wave_count == 0) {
        tw_text_printf(line, "%zu spell%s", network->spell_count, network->spell_count == 1 ? "" : "s");
    } else {
        tw_text_add(line, ties == 1 ? " tie" : " ties");
    }
    if (network->wave_count > 1) {
        tw_text_printf(line, " in %zu waves", network->wave_count);
    }
    if (network->second_mode != NULL) {
        tw_text_printf(line, " to %zu nodes of a second mode", network->second_mode->rows);
    } else {
        tw_text_printf(line, ", %s%s%s", network->frame.directed ? "directed" : "undirected",
                       reason != NULL ? " " : "", reason != NULL ? reason : "");
    }
    if (network->wave_count > 0) {
        tw_text_printf(line, ", %zu missing", missing);
    }
    if (structural > 0) {
        tw_text_printf(line, ", %zu structural", structural);
    }
}

static tw_status say_what_was_read(loader *l, const char *name)
{
    const tw_data *data = l->data;
    tw_text line = {.arena = &l->scratch};
    const char *text = NULL;
    tw_text_printf(&line, "Read %s: %zu node%s", name, data->nodes->rows, data->nodes->rows == 1 ? "" : "s");
    if (l->manifest->presence != NULL) {
        tw_text_printf(&line, ", of whom %zu join or leave", tw_data_movers(data));
    }
    for (size_t k = 0; k < data->network_count; k++) {
        tw_text_printf(&line, "; %s%s", data->network_count > 1 ? data->networks[k].name : "",
                       data->network_count > 1 ? ": " : "");
        summarise_network(&data->networks[k], l->reasons[k], &line);
    }
    TW_CHECK(tw_text_finish(&line, &text));
    tw_run_message(l->run, "%s%s.", text, data->network_count == 0 ? " and no network" : "");
    if (l->modes[0]->open) {
        tw_run_message(
            l->run,
            "There is no node table (--nodes FILE), so isolates, which have no ties, cannot be seen.");
    }
    return TW_OK;
}

tw_status tw_manifest_load(tw_arena *arena, const tw_manifest *manifest, const char *name, tw_run *run,
                           const tw_data **out, tw_error *err)
{
    tw_status status = TW_OK;
    loader l = {.arena = arena, .manifest = manifest, .run = run};
    TW_TRY(TW_NEW(arena, l.data, 1));
    *l.data = (tw_data){.title = manifest->title, .credit = manifest->credit};
    l.modes = tw_arena_alloc(&l.scratch, manifest->network_count + 1, sizeof(tw_roster *));
    TW_TRY(l.modes != NULL ? load_nodes(&l, err) : TW_NO_MEMORY);
    TW_TRY(load_networks(&l, err));
    TW_TRY(TW_NEW(arena, l.data->series, manifest->behaviors.count + manifest->changing.count));
    TW_TRY(add_series(&l, &manifest->behaviors, true, err));
    TW_TRY(add_series(&l, &manifest->changing, false, err));
    TW_TRY(load_dyadic(&l, err));
    TW_TRY(manifest->presence != NULL ? load_presence(&l, err) : TW_OK);
    TW_TRY(say_what_was_read(&l, name));
    *out = l.data;
    TW_TRY(tw_manifest_split(arena, manifest, run, out, err));
done:
    tw_arena_free(&l.scratch);
    return status;
}
