/* What a saved fit records of its actor-oriented model. Saved files hold these names, so they must not
 * change. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/index.h"
#include "commands/saom_options.h"
#include "commands/saom_withdrawn.h"
#include "commands/saved_fit.h"

typedef struct {
    char text[17];
} fingerprint;

static uint64_t hash_behavior(uint64_t hash, const tw_table *nodes, const tw_series *series)
{
    for (size_t c = 0; series->behavior && c < series->column_count; c++) {
        const tw_column *column = tw_table_find(nodes, series->columns[c]);
        for (size_t row = 0; column->type != TW_TEXT && row < nodes->rows; row++) {
            /* One pattern of bits for every NaN, and for both zeros. */
            const double score = isnan(column->numbers[row]) ? INFINITY : column->numbers[row] + 0.0;
            hash = tw_hash(hash, &score, sizeof score);
        }
    }
    return hash;
}

static fingerprint find_fingerprint(const tw_panel *panel)
{
    uint64_t hash = 0;
    for (size_t g = 0; g < panel->group_count; g++) {
        const tw_data *group = panel->groups[g];
        const uint64_t rows = group->nodes->rows;
        hash = tw_hash(hash, &rows, sizeof rows);
        for (size_t k = 0; k < group->series_count; k++) {
            hash = hash_behavior(hash, group->nodes, &group->series[k]);
        }
        for (const tw_network *network = group->networks; network < group->networks + group->network_count;
             network++) {
            for (size_t w = 0; w < network->wave_count; w++) {
                const tw_ties ties = network->waves[w].present;
                hash = tw_hash(hash, ties.items, ties.count * sizeof *ties.items);
            }
        }
    }
    fingerprint out;
    (void)snprintf(out.text, sizeof out.text, "%016" PRIx64, hash);
    return out;
}

static tw_status add_list(tw_result *result, const char *name, const char *column, const char *const *items,
                          size_t count)
{
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, name, count, &table));
    table->detail = true;
    return tw_table_copy_texts(table, column, items);
}

tw_status tw_saom_describe(const tw_request *request, const tw_saom *model, tw_result *result)
{
    const tw_saom_spec *spec = &model->spec;
    const tw_panel *panel = &model->panel;
    tw_text text = {.arena = request->arena};
    const char *formula = NULL;
    size_t nodes = 0;
    for (size_t f = 0; f < spec->formula_count; f++) {
        tw_text_printf(&text, "%s%s", f > 0 ? "; " : "", spec->formulas[f]);
    }
    for (size_t g = 0; g < panel->group_count; g++) {
        nodes += panel->groups[g]->nodes->rows;
    }
    TW_CHECK(tw_text_finish(&text, &formula));
    TW_CHECK(tw_result_add_text(result, "formula", formula));
    TW_CHECK(tw_result_add_text(result, "title", panel->data->title));
    TW_CHECK(tw_result_add_text(result, "credit", panel->data->credit));
    TW_CHECK(tw_result_add_number(result, "nodes", TW_INTEGER, (double)nodes));
    TW_CHECK(tw_result_add_number(result, "groups", TW_INTEGER, (double)panel->group_count));
    TW_CHECK(tw_result_add_number(result, "periods", TW_INTEGER, (double)panel->period_count));
    TW_CHECK(tw_result_add_number(result, "both_ways", TW_LOGICAL, spec->both_ways));
    TW_CHECK(tw_result_add_number(result, "max_degree", TW_INTEGER,
                                  spec->max_degree > 0 ? (double)spec->max_degree : NAN));
    TW_CHECK(tw_result_add_number(result, "model_type", TW_INTEGER,
                                  spec->model_type > 0 ? (double)spec->model_type : NAN));
    TW_CHECK(tw_result_add_number(result, "free_overlap", TW_LOGICAL, spec->free_overlap));
    TW_CHECK(tw_result_add_text(result, "fingerprint", find_fingerprint(panel).text));
    TW_CHECK(tw_result_add_text(result, "command", request->command_line));
    TW_CHECK(tw_result_add_text(result, "version", TW_VERSION));
    TW_CHECK(add_list(result, "formulas", "formula", spec->formulas, spec->formula_count));
    TW_CHECK(spec->uncentered_count > 0
                 ? add_list(result, "uncentered", "covariate", spec->uncentered, spec->uncentered_count)
                 : TW_OK);
    return request->keeps_data ? tw_data_pack(panel->data, &result->data) : TW_OK;
}

static bool read_list(const tw_table *table, const char *name, const char *const **items, size_t *count)
{
    const tw_column *column = tw_table_find(table, name);
    if (column == NULL || column->type != TW_TEXT) {
        return false;
    }
    for (size_t row = 0; row < table->rows; row++) {
        if (column->texts[row] == NULL) {
            return false;
        }
    }
    *items = column->texts;
    *count = table->rows;
    return true;
}

tw_status tw_saom_bind(tw_arena *arena, const tw_result *result, const tw_saom **out, tw_error *err)
{
    const tw_table *uncentered = tw_result_get_table(result, "uncentered");
    const char *recorded = tw_result_get_text(result, "fingerprint");
    const double most = tw_result_get_number(result, "max_degree");
    const double type = tw_result_get_number(result, "model_type");
    tw_saom_spec spec = {.both_ways = tw_result_get_number(result, "both_ways") == 1,
                         .free_overlap = tw_result_get_number(result, "free_overlap") == 1,
                         .admits_withdrawn = tw_withdrawn_effect(result) != NULL};
    const char *const *names = NULL;
    size_t count = 0;
    bool sound =
        recorded != NULL && !(type < TW_FORCED || type > TW_PAIR_JOINT) &&
        !(most < 1 || most > TW_MOST_ACTORS) &&
        read_list(tw_result_get_table(result, "coefficients"), "term", &names, &count) &&
        read_list(tw_result_get_table(result, "formulas"), "formula", &spec.formulas, &spec.formula_count) &&
        (uncentered == NULL || read_list(uncentered, "covariate", &spec.uncentered, &spec.uncentered_count));
    if (sound) {
        const tw_data *data = NULL;
        spec.model_type = isnan(type) ? 0 : (int64_t)type;
        spec.max_degree = isnan(most) ? 0 : (int64_t)most;
        TW_CHECK(tw_data_unpack(arena, result->data, &data, err));
        TW_CHECK(tw_saom_new(arena, data, &spec, out, err));
        sound = (*out)->count == count && strcmp(recorded, find_fingerprint(&(*out)->panel).text) == 0;
    }
    for (size_t k = 0; sound && k < count; k++) {
        sound = strcmp((*out)->names[k], names[k]) == 0;
    }
    return sound ? TW_OK : tw_saved_fit_mismatch(err);
}
