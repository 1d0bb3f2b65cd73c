/* A categorical attribute as a term holds it: each node's place among the chosen levels. */
#include "ergm/terms/attribute.h"
#include "ergm/terms/sharing.h"

tw_status tw_factor_of_choice(tw_build *build, const tw_levels *levels, tw_node_range nodes, tw_choice choice,
                              tw_factor *out)
{
    size_t *slot_after = NULL; /* each level's slot plus 1, or 0 */
    double *key = NULL;
    out->count = choice.count;
    TW_CHECK(TW_NEW(build->arena, slot_after, levels->count));
    TW_CHECK(TW_NEW(build->arena, key, (size_t)build->frame.size));
    TW_CHECK(TW_NEW(build->arena, out->labels, choice.count));
    TW_CHECK(levels->values != NULL ? TW_NEW(build->arena, out->values, choice.count) : TW_OK);
    out->words = out->labels;
    TW_CHECK(TW_NEW(build->arena, out->sizes, choice.count + 1));
    TW_CHECK(TW_NEW(build->arena, out->slots, (size_t)build->frame.size));
    for (size_t slot = 0; slot < choice.count; slot++) {
        slot_after[choice.places[slot]] = slot + 1;
        out->labels[slot] = levels->labels[choice.places[slot]];
        if (levels->values != NULL) {
            out->values[slot] = levels->values[choice.places[slot]];
        }
    }
    for (tw_node k = 0; k < nodes.count; k++) {
        const size_t after = slot_after[levels->codes[k]];
        key[nodes.first + k] = (double)after;
        out->sizes[after > 0 ? after - 1 : choice.count]++;
    }
    for (tw_node node = 0; node < build->frame.size; node++) {
        out->slots[node] = (int)key[node] - 1;
    }
    return tw_add_key(build, key, false);
}

/* As R binds the columns first, logical values beside numbers, with no text, are spelt 0 and 1. */
static tw_status join_columns(tw_build *build, const tw_attribute *attribute, tw_value *out)
{
    bool numbers = false;
    bool text = false;
    for (size_t c = 0; c < attribute->count; c++) {
        text |= tw_value_is_text(&attribute->columns[c]);
        numbers |= !tw_value_is_logical(&attribute->columns[c]);
    }
    for (size_t c = 0; c < attribute->count && numbers && !text; c++) {
        attribute->columns[c].cells.type = TW_REAL;
    }
    return tw_value_paste(build->scope, attribute->columns[0].expr, attribute->columns, attribute->count, ".",
                          out);
}

static tw_status find_words(tw_build *build, const tw_categories *categories, tw_candidates *all)
{
    TW_CHECK(TW_NEW(build->arena, all->words, all->levels.count));
    for (size_t level = 0; level < all->levels.count; level++) {
        const size_t code = (size_t)all->levels.values[level];
        all->words[level] =
            code <= categories->count ? categories->labels[code - 1] : all->levels.labels[level];
    }
    return TW_OK;
}

tw_status tw_attribute_factor(tw_build *build, const tw_attribute *attribute, const char *levels,
                              const tw_expr *specification, tw_factor *out)
{
    tw_value column = attribute->columns[0];
    tw_candidates all = {.things = tw_words(build, "levels of %.200s", attribute->name),
                         .attribute = &column};
    tw_choice choice = {0};
    TW_CHECK(attribute->count > 1 ? join_columns(build, attribute, &column) : TW_OK);
    const char *key = tw_words(build, "%d %s", attribute->nodes.first > 0, attribute->name);
    TW_CHECK(tw_build_levels(build, key, &column.cells, column.count, &all.levels, &all.sizes));
    TW_CHECK(column.categories != NULL ? find_words(build, column.categories, &all) : TW_OK);
    column.categories = NULL;
    TW_CHECK(specification != NULL ? tw_choose(build, levels, specification, &all, &choice)
                                   : tw_arg_choose(build, levels, &all, &choice));
    out->name = attribute->name;
    out->left_out = choice.left_out != NULL ? tw_words(build, "%s = %s", out->name, choice.left_out) : NULL;
    TW_CHECK(tw_factor_of_choice(build, &all.levels, attribute->nodes, choice, out));
    TW_CHECK(all.words != NULL ? TW_NEW(build->arena, out->words, choice.count) : TW_OK);
    for (size_t slot = 0; all.words != NULL && slot < choice.count; slot++) {
        out->words[slot] = all.words[choice.places[slot]];
    }
    return TW_OK;
}

tw_status tw_arg_factor(tw_build *build, const char *argument, const char *levels, tw_mode mode,
                        tw_factor *out)
{
    tw_attribute attribute = {0};
    *out = (tw_factor){0};
    if (tw_arg_given(build, argument) == NULL) {
        TW_CHECK(tw_arg_needs(build, levels, argument));
        return levels != NULL ? tw_arg_needs(build, "diff", argument) : TW_OK;
    }
    TW_CHECK(tw_arg_attribute(build, argument, mode, &attribute));
    TW_CHECK(tw_attribute_factor(build, &attribute, levels, NULL, out));
    build->term->baseline = out->left_out != NULL ? out->left_out : build->term->baseline;
    return TW_OK;
}

const char *tw_level_words(tw_build *build, const tw_factor *factor, size_t level)
{
    return tw_words(build, "%s = %s", factor->name, factor->words[level]);
}
