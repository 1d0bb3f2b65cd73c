#include "data/split.h"

typedef struct {
    tw_arena *arena;
    const tw_data *whole;
    const int *part_of;
    size_t count;
    tw_data *parts;
    tw_node *places; /* of each node in its part */
    size_t *starts;  /* of each part in `members`, and then their end */
    size_t *members; /* the nodes, by part */
    size_t cut;
    tw_error *err;
} splitter;

static tw_status list_members(tw_arena *scratch, splitter *s)
{
    const size_t nodes = s->whole->nodes->rows;
    TW_CHECK(TW_NEW(scratch, s->places, nodes));
    TW_CHECK(TW_NEW(scratch, s->starts, s->count + 1));
    TW_CHECK(TW_NEW(scratch, s->members, nodes));
    for (size_t i = 0; i < nodes; i++) {
        s->places[i] = s->part_of[i] >= 0 ? (tw_node)s->starts[s->part_of[i] + 1]++ : -1;
    }
    for (size_t p = 0; p < s->count; p++) {
        s->starts[p + 1] += s->starts[p];
    }
    for (size_t i = 0; i < nodes; i++) {
        if (s->part_of[i] >= 0) {
            s->members[s->starts[s->part_of[i]] + (size_t)s->places[i]] = i;
        }
    }
    return TW_OK;
}

tw_status tw_table_take_rows(tw_arena *arena, const tw_table *all, const size_t *rows, size_t count,
                             const tw_table **out)
{
    tw_table *table = NULL;
    TW_CHECK(tw_table_new(arena, all->name, count, &table));
    for (size_t c = 0; c < all->count; c++) {
        const tw_column *from = &all->columns[c];
        TW_CHECK(tw_table_add_headings(table, &(tw_heading){from->name, from->type}, 1));
        for (size_t row = 0; row < count; row++) {
            if (from->type == TW_TEXT) {
                table->columns[c].texts[row] = from->texts[rows[row]];
            } else {
                table->columns[c].numbers[row] = from->numbers[rows[row]];
            }
        }
    }
    *out = table;
    return TW_OK;
}

static tw_status take_alters(const splitter *s, size_t number, tw_data *part)
{
    const tw_alters *all = s->whole->alters;
    tw_alters *alters = NULL;
    tw_node *egos = NULL;
    double *weights = NULL;
    size_t *rows = NULL;
    size_t count = 0;
    TW_CHECK(TW_NEW(s->arena, alters, 1));
    TW_CHECK(TW_NEW(s->arena, egos, all->attributes->rows));
    TW_CHECK(TW_NEW(s->arena, rows, all->attributes->rows));
    TW_CHECK(TW_NEW(s->arena, weights, part->nodes->rows));
    for (size_t k = 0; k < all->attributes->rows; k++) {
        if (s->part_of[all->egos[k]] == (int)number) {
            egos[count] = s->places[all->egos[k]];
            rows[count++] = k;
        }
    }
    double total = 0;
    for (size_t i = 0; i < part->nodes->rows; i++) {
        weights[i] = all->weights[s->members[s->starts[number] + i]];
        total += weights[i];
    }
    if (total == 0) {
        return tw_fail(s->err, TW_BAD_INPUT, "the egos who are left all have the weight 0.");
    }
    *alters = (tw_alters){.egos = egos, .weights = weights};
    part->alters = alters;
    return tw_table_take_rows(s->arena, all->attributes, rows, count, &alters->attributes);
}

static tw_status take_dyadic(const splitter *s, const tw_dyadic *all, const size_t *members, size_t size,
                             tw_dyadic *out)
{
    const bool square = all->rows == all->columns;
    *out = (tw_dyadic){all->name, size, square ? size : all->columns, NULL, all->period_count};
    TW_CHECK(TW_NEW(s->arena, out->periods, all->period_count));
    for (size_t p = 0; p < all->period_count; p++) {
        TW_CHECK(TW_NEW(s->arena, out->periods[p], size * out->columns));
        for (size_t i = 0; i < size; i++) {
            for (size_t j = 0; j < out->columns; j++) {
                out->periods[p][i * out->columns + j] =
                    all->periods[p][members[i] * all->columns + (square ? members[j] : j)];
            }
        }
    }
    return TW_OK;
}

/* All but the ties and stays. */
static tw_status start_part(const splitter *s, size_t number)
{
    const tw_data *whole = s->whole;
    const size_t *members = s->members + s->starts[number];
    const size_t size = s->starts[number + 1] - s->starts[number];
    tw_data *part = &s->parts[number];
    *part = *whole;
    part->stays = NULL;
    part->stay_count = 0;
    TW_CHECK(tw_table_take_rows(s->arena, whole->nodes, members, size, &part->nodes));
    TW_CHECK(whole->alters != NULL ? take_alters(s, number, part) : TW_OK);
    TW_CHECK(TW_NEW(s->arena, part->dyadic, whole->dyadic_count));
    for (size_t k = 0; k < whole->dyadic_count; k++) {
        TW_CHECK(take_dyadic(s, &whole->dyadic[k], members, size, &part->dyadic[k]));
    }
    TW_CHECK(TW_NEW(s->arena, part->networks, whole->network_count));
    for (size_t k = 0; k < whole->network_count; k++) {
        tw_network *network = &part->networks[k];
        *network = whole->networks[k];
        network->frame.size += (tw_node)size - (tw_node)whole->nodes->rows;
        network->frame.first_mode = network->second_mode != NULL ? (tw_node)size : 0;
        network->spells = NULL;
        network->spell_count = 0;
        TW_CHECK(TW_NEW(s->arena, network->waves, network->wave_count));
    }
    return TW_OK;
}

/* The part that holds the tie, or -1. The tie is renumbered for it, which keeps ties in order. */
static int place_tie(const splitter *s, tw_frame frame, tw_tie *tie)
{
    const int part = s->part_of[tie->from];
    if (part < 0 || (frame.first_mode == 0 && s->part_of[tie->to] != part)) {
        return -1;
    }
    const tw_node size = (tw_node)s->parts[part].nodes->rows;
    *tie = (tw_tie){s->places[tie->from],
                    frame.first_mode > 0 ? tie->to - frame.first_mode + size : s->places[tie->to]};
    return part;
}

/* `room` has a zero for each part, and is left so. */
static tw_status deal_ties(splitter *s, size_t network, size_t wave, tw_dyad_list list, size_t *room)
{
    const tw_network *all = &s->whole->networks[network];
    const tw_ties ties = *tw_wave_list(&all->waves[wave], list);
    for (size_t k = 0; k < ties.count; k++) {
        tw_tie tie = ties.items[k];
        const int part = place_tie(s, all->frame, &tie);
        if (part >= 0) {
            tw_ties *own = tw_wave_list(&s->parts[part].networks[network].waves[wave], list);
            TW_CHECK(TW_RESERVE(s->arena, own->items, room[part], own->count + 1));
            own->items[own->count++] = tie;
        }
        s->cut += part < 0 && list == TW_PRESENT_DYADS;
    }
    for (size_t p = 0; p < s->count; p++) {
        tw_ties *own = tw_wave_list(&s->parts[p].networks[network].waves[wave], list);
        /* So that an empty list can go to memcpy and bsearch. */
        own->items = own->items != NULL ? own->items : ties.items;
        room[p] = 0;
    }
    return TW_OK;
}

static tw_status deal_spells(splitter *s, size_t network, size_t *room)
{
    const tw_network *all = &s->whole->networks[network];
    for (size_t k = 0; k < all->spell_count; k++) {
        tw_spell spell = all->spells[k];
        const int part = place_tie(s, all->frame, &spell.tie);
        if (part >= 0) {
            tw_network *own = &s->parts[part].networks[network];
            TW_CHECK(TW_RESERVE(s->arena, own->spells, room[part], own->spell_count + 1));
            own->spells[own->spell_count++] = spell;
        }
        s->cut += part < 0;
    }
    for (size_t p = 0; p < s->count; p++) {
        tw_network *own = &s->parts[p].networks[network];
        own->spells = own->spells != NULL ? own->spells : all->spells;
        room[p] = 0;
    }
    return TW_OK;
}

static tw_status deal_all(splitter *s, size_t *room)
{
    const tw_data *whole = s->whole;
    for (size_t k = 0; k < whole->network_count; k++) {
        for (size_t w = 0; w < whole->networks[k].wave_count; w++) {
            for (tw_dyad_list list = TW_PRESENT_DYADS; list <= TW_STRUCTURAL_DYADS; list++) {
                TW_CHECK(deal_ties(s, k, w, list, room));
            }
        }
        TW_CHECK(deal_spells(s, k, room));
    }
    for (size_t k = 0; whole->alters != NULL && k < whole->alters->attributes->rows; k++) {
        s->cut += s->part_of[whole->alters->egos[k]] < 0;
    }
    for (size_t k = 0; k < whole->stay_count; k++) {
        const tw_stay stay = whole->stays[k];
        const int part = s->part_of[stay.node];
        if (part >= 0) {
            tw_data *own = &s->parts[part];
            TW_CHECK(TW_RESERVE(s->arena, own->stays, room[part], own->stay_count + 1));
            own->stays[own->stay_count++] = (tw_stay){s->places[stay.node], stay.from, stay.to};
        }
    }
    return TW_OK;
}

/* A dyadic covariate does not record which mode its columns are. */
static tw_status require_plain_shapes(const tw_data *data, tw_error *err)
{
    for (size_t k = 0; k < data->network_count && data->dyadic_count > 0; k++) {
        const tw_table *second_mode = data->networks[k].second_mode;
        if (second_mode != NULL && second_mode->rows == data->nodes->rows) {
            return tw_fail(
                err, TW_BAD_INPUT,
                "both modes of '%s' have %zu nodes, so the columns of '%s' could be either. Split the "
                "files themselves.",
                data->networks[k].name, second_mode->rows, data->dyadic[0].name);
        }
    }
    return TW_OK;
}

tw_status tw_data_split(tw_arena *arena, const tw_data *data, const int *part_of, size_t count,
                        const tw_data **parts, size_t *cut, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    splitter s = {.arena = arena, .whole = data, .part_of = part_of, .count = count, .err = err};
    size_t *room = NULL;
    TW_TRY(require_plain_shapes(data, err));
    TW_TRY(TW_NEW(arena, s.parts, count));
    TW_TRY(TW_NEW(&scratch, room, count));
    TW_TRY(list_members(&scratch, &s));
    for (size_t p = 0; p < count; p++) {
        TW_TRY(start_part(&s, p));
        parts[p] = &s.parts[p];
    }
    TW_TRY(deal_all(&s, room));
    *cut = s.cut;
done:
    tw_arena_free(&scratch);
    return status;
}
