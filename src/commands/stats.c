#include "commands/joint_fit.h"
#include "commands/saom_options.h"
#include "ergm/model.h"

typedef struct {
    tw_saom_options saom;
    tw_strings impute;
} options;

static const tw_option OPTIONS[] = {TW_SAOM_OPTIONS(options), TW_IMPUTE_OPTION(options), {0}};

static tw_status add_notes(const tw_view *view, const tw_model *const *models, size_t count,
                           tw_result *result)
{
    for (size_t m = 0; m < count; m++) {
        for (const tw_term *term = models[m]->terms; term < models[m]->terms + models[m]->term_count;
             term++) {
            if (term->curved) {
                TW_CHECK(tw_result_add_note(result,
                                            "%s is not fixed, so its rows are the counts behind it. For the "
                                            "weighted statistic, give its parameter with fixed=TRUE.",
                                            term->source));
            }
        }
    }
    return view->missing.count == 0
               ? TW_OK
               : tw_result_add_note(result, "Missing ties (%zu) count as absent.", view->missing.count);
}

static tw_status add_table(const tw_request *request, const tw_model *const *models, size_t count,
                           tw_result *result)
{
    size_t rows = 0;
    for (size_t m = 0; m < count; m++) {
        rows += models[m]->count;
    }
    const char **names = NULL;
    const char **meanings = NULL;
    double *values = NULL;
    TW_CHECK(TW_NEW(request->arena, names, rows));
    TW_CHECK(TW_NEW(request->arena, meanings, rows));
    TW_CHECK(TW_NEW(request->arena, values, rows));
    for (size_t m = 0, row = 0; m < count; m++) {
        const tw_model *model = models[m];
        TW_CHECK(tw_model_statistics(model, model->view.ties, request->run, values + row));
        for (size_t s = 0; s < model->count; s++, row++) {
            const tw_term *term = &model->terms[model->term_of[s]];
            names[row] = model->names[s];
            meanings[row] = term->meanings[s - term->first];
        }
    }
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "statistics", rows, &table));
    TW_CHECK(tw_table_copy_texts(table, "term", names));
    TW_CHECK(tw_table_copy_numbers(table, "value", TW_REAL, values));
    return tw_table_copy_texts(table, "meaning", meanings);
}

static tw_status run(const tw_request *request, tw_result *result, tw_error *err)
{
    const size_t count = request->arguments.count - 1;
    const tw_model **models = NULL;
    tw_view view = {0};
    const tw_data *data = NULL;
    TW_CHECK(tw_request_data(request, request->arguments.items[0], &data, err));
    const options *given = request->options;
    bool over_time = false;
    for (size_t m = 0; m < count; m++) {
        over_time |= tw_is_temporal_formula(request->arguments.items[m + 1]);
    }
    if (!over_time && given->impute.count == 0 &&
        tw_request_is_saom(request, data, tw_request_formulas(request))) {
        const tw_saom *model = NULL;
        TW_CHECK(tw_request_saom(request, data, tw_request_formulas(request), &given->saom, &model, err));
        return tw_saom_stats(model, result);
    }
    TW_CHECK(tw_request_no_saom(request, err));
    TW_CHECK(tw_request_ergm_view(request, data, over_time, given->impute, &view, err));
    TW_CHECK(tw_joint_describe(&view, result));
    TW_CHECK(TW_NEW(request->arena, models, count));
    for (size_t m = 0; m < count; m++) {
        TW_CHECK(tw_model_new(request->arena, &view, request->arguments.items[m + 1], &models[m], err));
    }
    TW_CHECK(add_table(request, models, count, result));
    return add_notes(&view, models, count, result);
}

const tw_command tw_stats_command = {
    .name = "stats",
    .arguments = "DATA FORMULA...",
    .fewest_arguments = 2,
    .most_arguments = 101,
    .summary = "Count a formula's statistics on a network.",
    .doc = "Gives the observed value of each statistic in one or more ERGM formulas, as summary() does in R. "
           "The table `statistics` has the columns term, value and meaning. A missing tie counts as absent. "
           "They are summed over groups, and with an operator such as Form() over the transitions between "
           "waves.\n"
           "Formulas that start with a variable of two or more waves are actor-oriented, unless --wave is "
           "given. Their statistics are the targets of the method of moments, summed over periods, and the "
           "table `rates` has each period's distance.",
    .example = "tiewise stats faux.mesa.high \"edges + nodematch('Grade') + triangle\"",
    .shared = TW_TAKES_DATA,
    .options = OPTIONS,
    .options_size = sizeof(options),
    .run = run,
};
