#include "ergm/pairs.h"

#include <math.h>

#include "base/index.h"

enum {
    MOST_CLASSES = 255, /* so that kinds have 16-bit numbers */
    MOST_MERGED_CLASSES = 96,
    MOST_GAINS = 1 << 21,
    MOST_BINS = 32,
    SAMPLES_A_MERGED_CELL = 4,
    MOST_CELLS = 1 << 22,
};

static bool fits_table(const tw_pairs *pairs, size_t most_classes)
{
    const size_t count = pairs->classes.count;
    const size_t cells = count * count / (pairs->model.view.frame.directed ? 1 : 2);
    /* Merged classes give only typical gains, which are not worth a large table. */
    const size_t most_gains = most_classes == MOST_CLASSES ? MOST_GAINS : MOST_GAINS / 4;
    return count <= 2 || (count <= most_classes && cells * pairs->stride <= most_gains);
}

/* Quantities are cut at their quantiles. Categories are kept if they are few, else ignored. */
static tw_status split_coarsely(tw_arena *scratch, tw_pairs *pairs, tw_key key, size_t bins)
{
    const size_t nodes = (size_t)pairs->model.view.frame.size;
    double *values = NULL;
    tw_levels levels;
    TW_CHECK(TW_NEW(scratch, values, nodes));
    memcpy(values, key.values, nodes * sizeof *values);
    /* As logical, so that no labels are printed. */
    TW_CHECK(tw_column_levels(scratch, &(tw_column){.type = TW_LOGICAL, .numbers = values}, nodes, &levels));
    if (!key.ordered && levels.count > 4 * bins) {
        return TW_OK;
    }
    for (size_t i = 0; key.ordered && i < nodes; i++) {
        values[i] = floor((double)levels.codes[i] * (double)bins / (double)levels.count);
    }
    return tw_classes_split(&pairs->classes, (tw_node)nodes, values);
}

/* Splits by at most *keys_used keys, stopping at one that overfills the table; counts those before it. */
static tw_status merge_classes(tw_arena *arena, tw_pairs *pairs, size_t bins, size_t *keys_used)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    const size_t most_keys = *keys_used;
    *keys_used = 0;
    TW_TRY(tw_classes_new(arena, pairs->model.view.frame, &pairs->classes));
    const tw_constraints *constraints = pairs->model.constraints;
    for (size_t k = 0; constraints != NULL && pairs->parts_held && k < constraints->key_count; k++) {
        TW_TRY(tw_classes_split(&pairs->classes, pairs->model.view.frame.size, constraints->keys[k].values));
    }
    for (size_t t = 0; t < pairs->model.term_count; t++) {
        const tw_term *term = &pairs->model.terms[t];
        for (size_t k = 0; k < term->key_count && *keys_used < most_keys; k++) {
            TW_TRY(split_coarsely(&scratch, pairs, term->keys[k], bins));
            tw_arena_free(&scratch);
            if (!fits_table(pairs, MOST_MERGED_CLASSES)) {
                goto done;
            }
            ++*keys_used;
        }
    }
done:
    tw_arena_free(&scratch);
    return status;
}

static tw_status find_classes(tw_arena *arena, tw_pairs *pairs)
{
    tw_model parted = pairs->model;
    pairs->parts_held =
        parted.constraints == NULL || (!tw_constraints_hold_finely(parted.constraints) &&
                                       parted.constraints->group_count <= MOST_MERGED_CLASSES / 2);
    parted.constraints = pairs->parts_held ? parted.constraints : NULL;
    TW_CHECK(tw_classes_new(arena, parted.view.frame, &pairs->classes));
    TW_CHECK(tw_classes_split_by_keys(&pairs->classes, &parted));
    pairs->exact = fits_table(pairs, MOST_CLASSES);
    size_t keys_used = 0;
    for (size_t bins = MOST_BINS; !pairs->exact && bins >= 2; bins /= 2) {
        keys_used = SIZE_MAX;
        TW_CHECK(merge_classes(arena, pairs, bins, &keys_used));
        if (fits_table(pairs, MOST_MERGED_CLASSES)) {
            return TW_OK;
        }
    }
    return pairs->exact ? TW_OK : merge_classes(arena, pairs, 2, &keys_used);
}

/* Its first half gets the cell's gains, or their mean over a few dyads if they differ. */
static void typical_gains(const tw_pairs *pairs, tw_cell cell, tw_rng *rng, double *gains)
{
    const int samples = pairs->exact ? 1 : SAMPLES_A_MERGED_CELL;
    double *own = gains + pairs->stride;
    memset(gains, 0, pairs->stride * sizeof *gains);
    for (int sample = 0; sample < samples; sample++) {
        const tw_tie dyad = tw_pairs_pick_in_cell(&pairs->classes, cell, tw_rng_bits(rng));
        tw_pairs_gains(pairs, dyad.from, dyad.to, own);
        for (size_t k = 0; k < pairs->stride; k++) {
            gains[k] += own[k] / samples;
        }
    }
}

static bool is_held(const tw_pairs *pairs, size_t a, size_t b)
{
    const tw_classes *classes = &pairs->classes;
    return pairs->parts_held &&
           tw_constraints_hold(pairs->model.constraints, classes->members[classes->starts[a]],
                               classes->members[classes->starts[b]]);
}

/* Held dyads never change, so their gains do not matter. They are one kind, marked by a gain of NaN. */
static tw_status find_kinds(tw_arena *arena, tw_arena *scratch, tw_pairs *pairs)
{
    const tw_frame frame = pairs->model.view.frame;
    const size_t count = pairs->classes.count;
    tw_rng rng = tw_rng_new(0, TW_PHASE_PROPOSAL, 0);
    tw_index index = {.arena = scratch};
    double *gains = NULL;
    TW_CHECK(TW_NEW(scratch, gains, 2 * pairs->stride));
    TW_CHECK(TW_NEW(arena, pairs->kind_of, count * count));
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count; b++) {
            if (tw_classes_dyads(&pairs->classes, frame, a, b) == 0) {
                continue;
            }
            size_t kind = 0;
            typical_gains(pairs, (tw_cell){(int32_t)a, (int32_t)b}, &rng, gains);
            for (size_t k = 0; is_held(pairs, a, b) && k < pairs->stride; k++) {
                gains[k] = NAN;
            }
            TW_CHECK(tw_index_add(&index, gains, pairs->stride * sizeof *gains, &kind));
            pairs->kind_of[a * count + b] = (uint16_t)kind;
            if (!frame.directed) {
                pairs->kind_of[b * count + a] = (uint16_t)kind;
            }
        }
    }
    pairs->kind_count = index.count;
    TW_CHECK(TW_NEW(scratch, pairs->gains, index.count * pairs->stride));
    if (index.count > 0) {
        memcpy(pairs->gains, index.keys, index.count * pairs->stride * sizeof *gains);
    }
    return TW_OK;
}

static tw_node first_member(const tw_classes *classes, int32_t c)
{
    return classes->members[classes->starts[c]];
}

/* The cells that the constraints' groups and blocks leave free. If they are too many, all the classes'. */
static tw_status find_cells(tw_arena *arena, tw_arena *scratch, tw_pairs *pairs, tw_cell **out)
{
    const tw_frame frame = pairs->model.view.frame;
    const tw_constraints *given = pairs->model.constraints;
    tw_constraints coarse = given != NULL ? *given : (tw_constraints){0};
    tw_classes *ends = &pairs->ends;
    tw_classes peers;
    size_t capacity = 0;
    coarse.held_dyads = NULL;
    TW_CHECK(tw_classes_copy(arena, &pairs->classes, frame.size, ends));
    for (size_t k = 0; !pairs->parts_held && k < coarse.key_count; k++) {
        TW_CHECK(tw_classes_split(ends, frame.size, coarse.keys[k].values));
    }
    TW_CHECK(tw_classes_new(scratch, frame, &peers));
    const bool few = tw_classes_find_peers(ends, coarse.block_of, &peers) <= MOST_CELLS;
    pairs->cells_free = few && (given == NULL || given->held_dyads == NULL);
    if (!few) {
        *ends = pairs->classes;
        coarse = (tw_constraints){0};
        tw_classes_find_peers(ends, NULL, &peers);
    }
    size_t count = 0;
    for (int32_t a = 0; a < (int32_t)ends->count; a++) {
        for (int32_t place = peers.starts[peers.of[a]]; place < peers.starts[peers.of[a] + 1]; place++) {
            const int32_t b = peers.members[place];
            if (tw_classes_dyads(ends, frame, (size_t)a, (size_t)b) > 0 &&
                !tw_constraints_hold(&coarse, first_member(ends, a), first_member(ends, b))) {
                TW_CHECK(TW_RESERVE(scratch, *out, capacity, count + 1));
                (*out)[count++] = (tw_cell){a, b};
            }
        }
    }
    pairs->cell_count = count;
    return TW_OK;
}

static tw_status take_free_dyads(tw_arena *arena, tw_arena *scratch, tw_pairs *pairs, tw_cell **out)
{
    const tw_ties list = pairs->model.constraints->free_list;
    TW_CHECK(tw_classes_new(arena, pairs->model.view.frame, &pairs->ends));
    TW_CHECK(tw_classes_split(&pairs->ends, pairs->model.view.frame.size, NULL));
    TW_CHECK(TW_NEW(scratch, *out, list.count));
    for (size_t d = 0; d < list.count; d++) {
        (*out)[d] = (tw_cell){list.items[d].from, list.items[d].to};
    }
    pairs->cell_count = list.count;
    pairs->cells_free = true;
    return TW_OK;
}

static tw_kind *kind_of_cell(const tw_pairs *pairs, tw_cell cell)
{
    return &pairs->kinds[tw_pairs_kind(pairs, first_member(&pairs->ends, cell.from),
                                       first_member(&pairs->ends, cell.to))];
}

static tw_status list_cells(tw_arena *arena, tw_arena *scratch, tw_pairs *pairs)
{
    const tw_constraints *constraints = pairs->model.constraints;
    tw_cell *cells = NULL;
    double *sizes = NULL;
    uint32_t *work = NULL;
    TW_CHECK(constraints != NULL && constraints->free_dyads != NULL
                 ? take_free_dyads(arena, scratch, pairs, &cells)
                 : find_cells(arena, scratch, pairs, &cells));
    TW_CHECK(TW_NEW(scratch, sizes, pairs->cell_count));
    TW_CHECK(TW_NEW(scratch, work, pairs->cell_count));
    TW_CHECK(TW_NEW(arena, pairs->kinds, pairs->kind_count));
    TW_CHECK(TW_NEW(arena, pairs->cells, pairs->cell_count));
    TW_CHECK(TW_NEW(arena, pairs->cell_picks, pairs->cell_count));
    for (size_t c = 0; c < pairs->cell_count; c++) {
        kind_of_cell(pairs, cells[c])->cell_count++;
    }
    uint32_t end = 0;
    for (size_t kind = 0; kind < pairs->kind_count; kind++) {
        end += pairs->kinds[kind].cell_count;
        pairs->kinds[kind].first_cell = end;
        pairs->kinds[kind].held = pairs->kinds[kind].cell_count == 0;
        if (pairs->kinds[kind].held) {
            memset(pairs->gains + kind * pairs->stride, 0, pairs->stride * sizeof *pairs->gains);
        }
    }
    for (size_t c = 0; c < pairs->cell_count; c++) {
        tw_kind *kind = kind_of_cell(pairs, cells[c]);
        const double dyads = tw_classes_dyads(&pairs->ends, pairs->model.view.frame, (size_t)cells[c].from,
                                              (size_t)cells[c].to);
        kind->dyads += dyads;
        sizes[--kind->first_cell] = dyads;
        pairs->cells[kind->first_cell] = cells[c];
    }
    for (const tw_kind *kind = pairs->kinds; kind < pairs->kinds + pairs->kind_count; kind++) {
        if (!kind->held) {
            tw_alias_build(kind->cell_count, sizes + kind->first_cell, work,
                           pairs->cell_picks + kind->first_cell);
        }
    }
    return TW_OK;
}

static bool is_zero(const double *quad)
{
    return quad[0] == 0 && quad[1] == 0 && quad[2] == 0 && quad[3] == 0;
}

/* Moves the gains into the arena. */
static tw_status pack_gains(tw_arena *arena, tw_pairs *pairs)
{
    const double *whole = pairs->gains;
    size_t widest = 0;
    for (size_t kind = 0; kind < pairs->kind_count; kind++) {
        size_t width = 0;
        for (size_t k = 0; k < pairs->stride; k += TW_QUAD) {
            width += is_zero(whole + kind * pairs->stride + k) ? 0 : TW_QUAD;
        }
        widest = width > widest ? width : widest;
    }
    const bool packed = 2 * (widest + TW_QUAD) <= pairs->stride;
    pairs->width = packed ? widest : pairs->stride;
    TW_CHECK(TW_NEW_LINES(arena, pairs->gains, pairs->kind_count * pairs->width));
    TW_CHECK(packed ? TW_NEW(arena, pairs->places, pairs->kind_count * pairs->width / TW_QUAD) : TW_OK);
    for (size_t kind = 0; kind < pairs->kind_count; kind++) {
        for (size_t k = 0, at = kind * pairs->width; k < pairs->stride; k += TW_QUAD) {
            const double *quad = whole + kind * pairs->stride + k;
            if (packed && is_zero(quad)) {
                continue;
            }
            memcpy(pairs->gains + at, quad, TW_QUAD * sizeof *quad);
            if (packed) {
                pairs->places[at / TW_QUAD] = (uint16_t)k;
            }
            at += TW_QUAD;
        }
    }
    return TW_OK;
}

tw_status tw_pairs_new(tw_arena *arena, const tw_model *model, tw_pairs *out)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_pairs pairs = {.stride = (model->count + TW_QUAD - 1) / TW_QUAD * TW_QUAD};
    TW_TRY(tw_model_independent_part(arena, model, &pairs.model));
    TW_TRY(find_classes(arena, &pairs));
    TW_TRY(tw_pairs_find_wide(arena, &pairs));
    TW_TRY(find_kinds(arena, &scratch, &pairs));
    TW_TRY(list_cells(arena, &scratch, &pairs));
    TW_TRY(pack_gains(arena, &pairs));
    *out = pairs;
done:
    tw_arena_free(&scratch);
    return status;
}

double tw_pairs_log_odds(const tw_pairs *pairs, size_t kind, const double *coefficients)
{
    double sum = 0;
    for (size_t k = 0, at = kind * pairs->width; k < pairs->width; k++, at++) {
        const size_t place = pairs->places != NULL ? pairs->places[at / TW_QUAD] + k % TW_QUAD : k;
        sum += pairs->gains[at] != 0 ? coefficients[place] * pairs->gains[at] : 0;
    }
    /* Of two infinities, the one that forbids the tie wins. */
    return isnan(sum) ? -INFINITY : sum;
}

void tw_pairs_gains(const tw_pairs *pairs, tw_node i, tw_node j, double *gains)
{
    const tw_toggle toggle = {.i = i, .j = j};
    for (size_t t = 0; t < pairs->model.term_count; t++) {
        const tw_term *term = &pairs->model.terms[t];
        term->change(term, &toggle, gains + term->first);
    }
}
