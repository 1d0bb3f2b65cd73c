#include "ergm/classes.h"

#include "base/index.h"

static void list_members(tw_classes *classes, tw_node nodes)
{
    memset(classes->starts, 0, (classes->count + 1) * sizeof *classes->starts);
    for (tw_node i = 0; i < nodes; i++) {
        classes->starts[classes->of[i]]++;
    }
    for (size_t c = 1; c <= classes->count; c++) {
        classes->starts[c] += classes->starts[c - 1];
    }
    for (tw_node i = nodes; i-- > 0;) {
        classes->members[--classes->starts[classes->of[i]]] = i;
    }
}

tw_status tw_classes_new(tw_arena *arena, tw_frame frame, tw_classes *out)
{
    tw_classes classes = {.count = frame.size > 0};
    TW_CHECK(TW_NEW(arena, classes.of, (size_t)frame.size));
    TW_CHECK(TW_NEW(arena, classes.members, (size_t)frame.size));
    TW_CHECK(TW_NEW(arena, classes.starts, (size_t)frame.size + 1));
    for (tw_node i = frame.first_mode; i > 0 && i < frame.size; i++) {
        classes.of[i] = 1;
        classes.count = 2;
    }
    list_members(&classes, frame.size);
    *out = classes;
    return TW_OK;
}

tw_status tw_classes_copy(tw_arena *arena, const tw_classes *classes, tw_node nodes, tw_classes *out)
{
    TW_CHECK(tw_classes_new(arena, (tw_frame){.size = nodes}, out));
    memcpy(out->of, classes->of, (size_t)nodes * sizeof *out->of);
    out->count = classes->count;
    list_members(out, nodes);
    return TW_OK;
}

double tw_classes_find_peers(const tw_classes *classes, const int32_t *block_of, tw_classes *peers)
{
    peers->count = 0;
    for (size_t c = 0; c < classes->count; c++) {
        peers->of[c] = block_of != NULL ? block_of[classes->members[classes->starts[c]]] : 0;
        peers->count = (size_t)peers->of[c] < peers->count ? peers->count : (size_t)peers->of[c] + 1;
    }
    list_members(peers, (tw_node)classes->count);
    double pairs = 0;
    for (size_t block = 0; block < peers->count; block++) {
        pairs += (double)tw_class_size(peers, block) * tw_class_size(peers, block);
    }
    return pairs;
}

/* The last class and value that fell on a place in a small table, which saves most look-ups in the index. */
typedef struct {
    double value;
    int32_t before, after; /* the class before the split, plus 1, and after it */
} recent;

tw_status tw_classes_split(tw_classes *classes, tw_node nodes, const double *values)
{
    enum { RECENT_BITS = 8 };
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_index index = {.arena = &scratch};
    recent seen[1 << RECENT_BITS] = {0};
    for (tw_node i = 0; i < nodes; i++) {
        const double key[2] = {classes->of[i], values != NULL ? values[i] : i};
        uint64_t bits = 0;
        memcpy(&bits, &key[1], sizeof bits);
        recent *last =
            &seen[((bits >> 32 ^ bits) + (uint64_t)classes->of[i]) * UINT64_C(0x9E3779B97F4A7C15) >>
                  (64 - RECENT_BITS)];
        if (last->before != classes->of[i] + 1 || last->value != key[1]) {
            size_t number = 0;
            TW_TRY(tw_index_add(&index, key, sizeof key, &number));
            *last = (recent){key[1], classes->of[i] + 1, (int32_t)number};
        }
        classes->of[i] = last->after;
    }
    classes->count = index.count;
    list_members(classes, nodes);
done:
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_classes_split_by_labels(tw_classes *classes, tw_node nodes, const int *labels)
{
    if (labels == NULL) {
        return TW_OK;
    }
    tw_arena scratch = {0};
    double *values = NULL;
    TW_CHECK(TW_NEW(&scratch, values, (size_t)nodes));
    for (tw_node i = 0; i < nodes; i++) {
        values[i] = labels[i];
    }
    const tw_status status = tw_classes_split(classes, nodes, values);
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_classes_split_by_keys(tw_classes *classes, const tw_model *model)
{
    const tw_node nodes = model->view.frame.size;
    for (size_t k = 0; model->constraints != NULL && k < model->constraints->key_count; k++) {
        TW_CHECK(tw_classes_split(classes, nodes, model->constraints->keys[k].values));
    }
    for (size_t t = 0; t < model->term_count && classes->count < (size_t)nodes; t++) {
        const tw_term *term = &model->terms[t];
        if (term->reads_pairs || term->reach == TW_READS_ANYTHING) {
            return tw_classes_split(classes, nodes, NULL);
        }
        for (size_t k = 0; k < term->key_count; k++) {
            TW_CHECK(tw_classes_split(classes, nodes, term->keys[k].values));
        }
    }
    return TW_OK;
}

tw_status tw_classes_split_by_bounds(tw_arena *scratch, tw_classes *classes, const tw_model *model)
{
    const tw_node nodes = model->view.frame.size;
    const tw_constraints *constraints = model->constraints;
    double *values = NULL;
    if (constraints == NULL) {
        return TW_OK;
    }
    if (tw_constraints_list_dyads(constraints) || constraints->quota_count > 0) {
        return tw_classes_split(classes, nodes, NULL);
    }
    TW_CHECK(TW_NEW(scratch, values, (size_t)nodes));
    for (int which = 0; which < 4; which++) {
        const int32_t *bounds = (which < 2 ? constraints->most : constraints->least)[which % 2];
        for (tw_node i = 0; bounds != NULL && i < nodes; i++) {
            values[i] = bounds[i];
        }
        TW_CHECK(bounds != NULL ? tw_classes_split(classes, nodes, values) : TW_OK);
    }
    return TW_OK;
}

static tw_status split_within(tw_classes *classes, tw_node nodes, const tw_key *keys, size_t count,
                              size_t most, int32_t *before)
{
    for (const tw_key *key = keys; key < keys + count; key++) {
        const size_t count_before = classes->count;
        memcpy(before, classes->of, (size_t)nodes * sizeof *before);
        TW_CHECK(key->ordered ? TW_OK : tw_classes_split(classes, nodes, key->values));
        if (classes->count > most) {
            memcpy(classes->of, before, (size_t)nodes * sizeof *before);
            classes->count = count_before;
            list_members(classes, nodes);
        }
    }
    return TW_OK;
}

tw_status tw_classes_split_by_categories(tw_classes *classes, const tw_model *model, size_t most)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    const tw_node nodes = model->view.frame.size;
    const tw_constraints *constraints = model->constraints;
    int32_t *before = NULL;
    TW_TRY(TW_NEW(&scratch, before, (size_t)nodes));
    if (tw_constraints_hold_any(constraints)) {
        TW_TRY(split_within(classes, nodes, constraints->keys, constraints->key_count, most, before));
    }
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        TW_TRY(term->key_count > 0 ? split_within(classes, nodes, term->keys, term->key_count, most, before)
                                   : TW_OK);
    }
done:
    tw_arena_free(&scratch);
    return status;
}

double tw_classes_dyads(const tw_classes *classes, tw_frame frame, size_t a, size_t b)
{
    if (frame.first_mode > 0 && (classes->members[classes->starts[a]] >= frame.first_mode ||
                                 classes->members[classes->starts[b]] < frame.first_mode)) {
        return 0;
    }
    const double ordered = (double)tw_class_size(classes, a) * (tw_class_size(classes, b) - (a == b));
    if (frame.directed || a < b) {
        return ordered;
    }
    return a == b ? ordered / 2 : 0;
}

tw_status tw_model_independent_part(tw_arena *arena, const tw_model *model, tw_model *out)
{
    tw_model part = *model;
    part.term_count = 0;
    part.term_of = NULL;
    part.reach = TW_READS_NO_TIES;
    part.shapes = 0;
    TW_CHECK(tw_constraints_part(arena, model->constraints, true, &part.constraints));
    TW_CHECK(TW_NEW(arena, part.terms, model->term_count));
    for (size_t t = 0; t < model->term_count; t++) {
        if (model->terms[t].reach == TW_READS_NO_TIES) {
            part.terms[part.term_count++] = model->terms[t];
        }
    }
    *out = part;
    return TW_OK;
}
