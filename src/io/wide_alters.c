#include "io/wide_alters.h"

#include <string.h>

#include "data/compute.h"
#include "io/value_labels.h"

typedef struct {
    tw_arena *arena;
    const tw_table *egos;
    size_t slots;
    size_t *columns;        /* of the egos' table, by attribute and then slot */
    bool *taken, *by_codes; /* by column of that table */
    tw_node *owners;        /* these two by alter */
    size_t *slot_of;
    size_t count;
} stacker;

static tw_status find_columns(const tw_manifest *manifest, stacker *s, tw_error *err)
{
    const tw_manifest_items items = manifest->alter_columns;
    for (size_t a = 0; a < items.count; a++) {
        const tw_manifest_item *item = &items.items[a];
        if (item->list.count != s->slots) {
            return tw_fail_at(err, manifest->path, item->line,
                              "'%s' lists %zu columns, but '%s' lists %zu. Each needs one for every partner.",
                              item->name, item->list.count, items.items[0].name, s->slots);
        }
        for (size_t slot = 0; slot < s->slots; slot++) {
            const char *name = item->list.items[slot];
            tw_column found;
            if (tw_table_source(s->egos).find(s->egos, name, &found, err) != TW_OK) {
                tw_error_prepend(err, "%s, line %zu: ", manifest->path, item->line);
                return TW_BAD_INPUT;
            }
            const size_t column = (size_t)(tw_table_find(s->egos, name) - s->egos->columns);
            if (column == 0 || s->taken[column]) {
                return tw_fail_at(err, manifest->path, item->line, "'%s' %s. Take it out here.", name,
                                  column == 0 ? "holds the egos' ids" : "is listed twice");
            }
            s->taken[column] = true;
            s->columns[a * s->slots + slot] = column;
        }
    }
    return TW_OK;
}

/* Returns how many egos fill every slot. */
static size_t find_partners(stacker *s, size_t attributes)
{
    size_t full = 0;
    for (size_t i = 0; i < s->egos->rows; i++) {
        const size_t before = s->count;
        for (size_t slot = 0; slot < s->slots; slot++) {
            bool there = false;
            for (size_t a = 0; a < attributes; a++) {
                there |= !tw_cell_is_missing(&s->egos->columns[s->columns[a * s->slots + slot]], i);
            }
            s->owners[s->count] = (tw_node)i;
            s->slot_of[s->count] = slot;
            s->count += there;
        }
        full += s->count - before == s->slots;
    }
    return full;
}

/* The type that holds them all. A column that nobody filled has no say. */
static tw_type common_type(const stacker *s, const size_t *columns)
{
    bool has[TW_LOGICAL + 1] = {0};
    for (size_t k = 0; k < s->count; k++) {
        const tw_column *column = &s->egos->columns[columns[s->slot_of[k]]];
        has[column->type] |= !tw_cell_is_missing(column, (size_t)s->owners[k]);
    }
    if (has[TW_TEXT] || has[TW_REAL]) {
        return has[TW_TEXT] ? TW_TEXT : TW_REAL;
    }
    return has[TW_LOGICAL] && !has[TW_INTEGER] ? TW_LOGICAL : TW_INTEGER;
}

static tw_status stack(const stacker *s, const char *name, const size_t *columns, tw_table *alters)
{
    TW_CHECK(tw_table_add_headings(alters, &(tw_heading){name, common_type(s, columns)}, 1));
    const tw_column *to = &alters->columns[alters->count - 1];
    for (size_t k = 0; k < s->count; k++) {
        const tw_column *from = &s->egos->columns[columns[s->slot_of[k]]];
        const size_t ego = (size_t)s->owners[k];
        if (tw_cell_is_missing(from, ego)) {
            continue;
        }
        if (to->type != TW_TEXT) {
            to->numbers[k] = from->numbers[ego];
        } else if (from->type == TW_TEXT) {
            to->texts[k] = from->texts[ego];
        } else if (from->type == TW_LOGICAL) {
            to->texts[k] = from->numbers[ego] != 0 ? "TRUE" : "FALSE";
        } else {
            TW_CHECK(tw_printf(s->arena, &to->texts[k], "%s", tw_number_name(from->numbers[ego]).text));
        }
    }
    return TW_OK;
}

/* Gives the columns of codes that go with these. Returns whether any had value labels. */
static bool find_codes(const stacker *s, const size_t *columns, size_t *codes)
{
    const tw_column *all = s->egos->columns;
    bool labelled = false;
    for (size_t slot = 0; slot < s->slots; slot++) {
        codes[slot] = (size_t)(tw_table_find_codes(s->egos, all[columns[slot]].name) - all);
        labelled |= codes[slot] != columns[slot];
        s->taken[codes[slot]] = true;
    }
    return labelled;
}

static bool any_numbers(const stacker *s, const size_t *columns)
{
    bool found = false;
    for (size_t k = 0; k < s->count; k++) {
        const tw_column *column = &s->egos->columns[columns[s->slot_of[k]]];
        found |= column->type != TW_TEXT && !tw_cell_is_missing(column, (size_t)s->owners[k]);
    }
    return found;
}

/* Where only some of the columns, the egos' own among them, took their value labels, a label and its code
 * would become two levels. All then go by their codes. */
static tw_status add_attribute(const stacker *s, const tw_manifest *manifest, size_t a, tw_run *run,
                               tw_table *alters)
{
    const tw_manifest_items items = manifest->alter_columns;
    const char *name = items.items[a].name;
    const size_t *columns = s->columns + a * s->slots;
    const tw_column *own = tw_table_find(s->egos, name);
    const char *code_name = NULL;
    size_t *codes = NULL;
    TW_CHECK(TW_NEW(s->arena, codes, s->slots));
    const bool labelled = find_codes(s, columns, codes);
    const bool own_labelled = own != tw_table_find_codes(s->egos, name);
    const bool by_codes = any_numbers(s, columns) || (own != NULL && own->type != TW_TEXT);
    if (by_codes && (labelled || own_labelled)) {
        tw_run_message(run, "%s: '%s' goes by its codes, since only some of its columns have value labels.",
                       manifest->egos, name);
    }
    if (own_labelled) {
        s->by_codes[own - s->egos->columns] = by_codes;
    }
    TW_CHECK(stack(s, name, by_codes ? codes : columns, alters));
    TW_CHECK(tw_printf(s->arena, &code_name, "%s_code", name));
    bool wanted = (labelled || own_labelled) && common_type(s, codes) != TW_TEXT;
    for (size_t k = 0; wanted && k < items.count; k++) {
        wanted = strcmp(items.items[k].name, code_name) != 0;
    }
    return wanted ? stack(s, code_name, codes, alters) : TW_OK;
}

tw_status tw_wide_alters_take(tw_arena *arena, const tw_manifest *manifest, tw_run *run,
                              const tw_table **egos, tw_alters *alters, tw_error *err)
{
    const tw_manifest_items items = manifest->alter_columns;
    stacker s = {.arena = arena, .egos = *egos, .slots = items.items[0].list.count};
    tw_table *table = NULL;
    tw_table *rest = NULL;
    TW_CHECK(TW_NEW(arena, s.columns, items.count * s.slots));
    TW_CHECK(TW_NEW(arena, s.taken, s.egos->count));
    TW_CHECK(TW_NEW(arena, s.by_codes, s.egos->count));
    TW_CHECK(find_columns(manifest, &s, err));
    TW_CHECK(TW_NEW(arena, s.owners, s.egos->rows * s.slots));
    TW_CHECK(TW_NEW(arena, s.slot_of, s.egos->rows * s.slots));
    const size_t full = find_partners(&s, items.count);
    TW_CHECK(tw_table_new(arena, "alters", s.count, &table));
    for (size_t a = 0; a < items.count; a++) {
        TW_CHECK(add_attribute(&s, manifest, a, run, table));
    }
    TW_CHECK(tw_table_new(arena, s.egos->name, s.egos->rows, &rest));
    for (size_t c = 0; c < s.egos->count; c++) {
        const tw_column *own = &s.egos->columns[c];
        tw_column kept = s.by_codes[c] ? *tw_table_find_codes(s.egos, own->name) : *own;
        kept.name = own->name;
        TW_CHECK(s.taken[c] ? TW_OK : tw_table_share_column(rest, kept));
    }
    if (full > 0) {
        tw_run_message(run, "%s: %zu of the egos filled all %zu places for partners, and may have had more.",
                       manifest->egos, full, s.slots);
    }
    *egos = rest;
    alters->attributes = table;
    alters->egos = s.owners;
    return TW_OK;
}
