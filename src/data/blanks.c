#include "data/blanks.h"

#include <string.h>

#include "data/compute.h"
#include "data/split.h"
#include "table/blank_level.h"

static size_t count_blanks(const tw_table *table, const char *attribute)
{
    const tw_column *column = tw_table_find(table, attribute);
    size_t blanks = 0;
    for (size_t row = 0; column != NULL && row < table->rows; row++) {
        blanks += tw_cell_is_missing(column, row);
    }
    return blanks;
}

static tw_status require_attribute(const tw_data *data, const char *attribute, tw_error *err)
{
    bool found = data->alters != NULL && tw_table_find(data->alters->attributes, attribute) != NULL;
    for (size_t k = 0; k < data->network_count; k++) {
        found |= tw_table_find(data->networks[k].second_mode, attribute) != NULL;
    }
    tw_column column;
    return found ? TW_OK : tw_table_source(data->nodes).find(data->nodes, attribute, &column, err);
}

static tw_status fill_table(tw_arena *arena, const char *attribute, const tw_table **table, size_t *filled)
{
    const tw_table *old = *table;
    const size_t blanks = count_blanks(old, attribute);
    if (blanks == 0) {
        return TW_OK;
    }
    tw_table *copy = NULL;
    TW_CHECK(tw_table_new(arena, old->name, old->rows, &copy));
    for (size_t c = 0; c < old->count; c++) {
        tw_column column = old->columns[c];
        if (strcmp(column.name, attribute) == 0) {
            tw_levels levels;
            TW_CHECK(tw_column_levels(arena, &column, old->rows, &levels));
            column = (tw_column){.name = column.name, .type = TW_TEXT};
            TW_CHECK(TW_NEW(arena, column.texts, old->rows));
            for (size_t row = 0; row < old->rows; row++) {
                column.texts[row] = levels.codes[row] < 0 ? TW_BLANK_LEVEL : levels.labels[levels.codes[row]];
            }
        }
        TW_CHECK(tw_table_share_column(copy, column));
    }
    *table = copy;
    *filled += blanks;
    return TW_OK;
}

static tw_status refuse_series(const tw_data *data, const char *attribute, tw_error *err)
{
    for (size_t s = 0; s < data->series_count; s++) {
        for (size_t c = 0; c < data->series[s].column_count; c++) {
            if (strcmp(data->series[s].columns[c], attribute) == 0) {
                return tw_fail(
                    err, TW_BAD_INPUT,
                    "'%s' is a column of '%s', so it must stay numbers. Copy it with derive in the "
                    "manifest, and name the copy.",
                    attribute, data->series[s].name);
            }
        }
    }
    return TW_OK;
}

tw_status tw_blanks_to_level(tw_arena *arena, const char *attribute, const tw_data **data, size_t *filled,
                             tw_error *err)
{
    const tw_data *old = *data;
    tw_data *copy = NULL;
    TW_CHECK(require_attribute(old, attribute, err));
    TW_CHECK(refuse_series(old, attribute, err));
    TW_CHECK(TW_NEW(arena, copy, 1));
    *copy = *old;
    TW_CHECK(fill_table(arena, attribute, &copy->nodes, filled));
    TW_CHECK(TW_NEW(arena, copy->networks, old->network_count));
    for (size_t k = 0; k < old->network_count; k++) {
        copy->networks[k] = old->networks[k];
        TW_CHECK(fill_table(arena, attribute, &copy->networks[k].second_mode, filled));
    }
    if (old->alters != NULL) {
        tw_alters *alters = NULL;
        TW_CHECK(TW_NEW(arena, alters, 1));
        *alters = *old->alters;
        TW_CHECK(fill_table(arena, attribute, &alters->attributes, filled));
        copy->alters = alters;
    }
    *data = copy;
    return TW_OK;
}

/* `places` has each old node's new place in the second mode, or -1. Returns whether the tie stays. */
static bool move_tie(tw_tie *tie, tw_node first_mode, const tw_node *places)
{
    tie->to = first_mode + places[tie->to - first_mode];
    return tie->to >= first_mode;
}

static tw_status move_ties(tw_arena *arena, const tw_node *places, tw_network *network, size_t *cut)
{
    const tw_network old = *network;
    TW_CHECK(TW_NEW(arena, network->waves, old.wave_count));
    for (size_t w = 0; w < old.wave_count; w++) {
        for (tw_dyad_list list = TW_PRESENT_DYADS; list <= TW_STRUCTURAL_DYADS; list++) {
            const tw_ties all = *tw_wave_list(&old.waves[w], list);
            tw_ties *kept = tw_wave_list(&network->waves[w], list);
            TW_CHECK(TW_NEW(arena, kept->items, all.count));
            for (size_t k = 0; k < all.count; k++) {
                kept->items[kept->count] = all.items[k];
                kept->count += move_tie(&kept->items[kept->count], old.frame.first_mode, places);
            }
        }
        *cut += old.waves[w].present.count - network->waves[w].present.count;
    }
    network->spell_count = 0;
    TW_CHECK(old.spells != NULL ? TW_NEW(arena, network->spells, old.spell_count) : TW_OK);
    for (size_t k = 0; old.spells != NULL && k < old.spell_count; k++) {
        tw_spell *spell = &network->spells[network->spell_count];
        *spell = old.spells[k];
        network->spell_count += move_tie(&spell->tie, old.frame.first_mode, places);
    }
    *cut += old.spell_count - network->spell_count;
    return TW_OK;
}

static tw_status drop_from_second_mode(tw_arena *arena, const char *attribute, const tw_data *data,
                                       tw_network *network, size_t *ties, tw_error *err)
{
    const tw_table *all = network->second_mode;
    const tw_column *column = tw_table_find(all, attribute);
    tw_node *places = NULL;
    size_t *rows = NULL;
    size_t kept = 0;
    for (size_t k = 0; k < data->dyadic_count; k++) {
        if (data->dyadic[k].columns == all->rows) {
            return tw_fail(err, TW_BAD_INPUT,
                           "The covariate '%s' has a column for each node of the second mode, so none can be "
                           "dropped. Take them out of the files.",
                           data->dyadic[k].name);
        }
    }
    TW_CHECK(TW_NEW(arena, places, all->rows));
    TW_CHECK(TW_NEW(arena, rows, all->rows));
    for (size_t row = 0; row < all->rows; row++) {
        rows[kept] = row;
        places[row] = tw_cell_is_missing(column, row) ? -1 : (tw_node)kept++;
    }
    if (kept == 0) {
        return tw_fail(err, TW_BAD_INPUT, "'%s' is blank for the whole second mode.", attribute);
    }
    network->frame.size = network->frame.first_mode + (tw_node)kept;
    TW_CHECK(tw_table_take_rows(arena, all, rows, kept, &network->second_mode));
    return move_ties(arena, places, network, ties);
}

tw_status tw_blanks_drop(tw_arena *arena, const char *attribute, const tw_data **data, size_t *nodes,
                         size_t *ties, tw_error *err)
{
    const tw_data *old = *data;
    const size_t blanks = count_blanks(old->nodes, attribute);
    int *part_of = NULL;
    size_t cut = 0;
    TW_CHECK(require_attribute(old, attribute, err));
    if (blanks == old->nodes->rows) {
        return tw_fail(err, TW_BAD_INPUT, "'%s' is blank for every node, so none would be left.", attribute);
    }
    if (blanks > 0) {
        const tw_column *column = tw_table_find(old->nodes, attribute);
        TW_CHECK(TW_NEW(arena, part_of, old->nodes->rows));
        for (size_t i = 0; i < old->nodes->rows; i++) {
            part_of[i] = tw_cell_is_missing(column, i) ? -1 : 0;
        }
        TW_CHECK(tw_data_split(arena, old, part_of, 1, data, &cut, err));
    }
    *nodes += blanks;
    *ties += cut;
    tw_data *copy = NULL;
    TW_CHECK(TW_NEW(arena, copy, 1));
    *copy = **data;
    TW_CHECK(TW_NEW(arena, copy->networks, old->network_count));
    for (size_t k = 0; k < old->network_count; k++) {
        const size_t others = count_blanks(old->networks[k].second_mode, attribute);
        copy->networks[k] = (*data)->networks[k];
        TW_CHECK(others > 0 ? drop_from_second_mode(arena, attribute, copy, &copy->networks[k], ties, err)
                            : TW_OK);
        *nodes += others;
    }
    *data = copy;
    return TW_OK;
}
