#include "commands/survey_draw.h"

#include "commands/saom_options.h"
#include "commands/survey_options.h"
#include "ego/draw.h"
#include "ergm/networks.h"
#include "io/held.h"

static tw_status read_design(const tw_request *request, const tw_draw_options *options, tw_survey_design *out,
                             tw_error *err)
{
    *out = (tw_survey_design){.egos = (size_t)options->egos,
                              .duration = options->duration,
                              .age_column = TW_TIE_AGE_COLUMN,
                              .seed = request->run->seed};
    return tw_margins_parse(request->arena, "--oversample", options->oversample, &out->chances,
                            &out->chance_count, err);
}

tw_status tw_request_draw_check(const tw_request *request, const tw_draw_options *options,
                                const tw_view *view, tw_error *err)
{
    tw_survey_design design;
    if (options->survey == NULL) {
        return options->egos == 0 && options->oversample.count == 0 && options->duration == 0
                   ? TW_OK
                   : tw_fail(err, TW_BAD_INPUT,
                             "--egos, --oversample and --duration describe an egocentric sample. Add "
                             "--survey FOLDER.");
    }
    if (view == NULL) {
        return tw_fail(err, TW_BAD_INPUT, "--survey samples one network, or an ERGM of one. Leave it out.");
    }
    static const char *const idle[] = {"nsim", "networks", "plot", "rates", "panels"};
    for (size_t k = 0; k < TW_COUNT(idle); k++) {
        if (tw_request_given(request, idle[k])) {
            return tw_fail(err, TW_BAD_INPUT, "--survey writes a sample of one network. Leave out --%s.",
                           idle[k]);
        }
    }
    TW_CHECK(read_design(request, options, &design, err));
    TW_CHECK(tw_survey_design_check(request->arena, view, &design, err));
    return tw_output_check_folder(request->run, options->survey, err);
}

static tw_status write_sample(const tw_request *request, const tw_draw_options *options, const tw_view *view,
                              tw_result *result, tw_error *err)
{
    tw_survey_design design;
    tw_data sample;
    TW_CHECK(read_design(request, options, &design, err));
    TW_CHECK(tw_survey_draw(request->arena, view, &design, &sample, err));
    const size_t alters = sample.alters->attributes->rows;
    TW_CHECK(tw_printf(request->arena, &sample.title, "A simulated survey of %zu out of %d people",
                       sample.nodes->rows, view->frame.size));
    TW_CHECK(tw_result_add_number(result, "egos", TW_INTEGER, (double)sample.nodes->rows));
    TW_CHECK(tw_result_add_number(result, "alters", TW_INTEGER, (double)alters));
    TW_CHECK(tw_result_add_note(result, "The sample is in %s. It stands for --population %d.",
                                options->survey, view->frame.size));
    return tw_output_data(request->run, options->survey, &sample, err);
}

tw_status tw_request_draw_from_model(const tw_request *request, const tw_draw_options *options,
                                     const tw_model *model, const double *coefficients, tw_result *result,
                                     tw_error *err)
{
    tw_view drawn = model->view;
    TW_CHECK(tw_ergm_allowed_start(request->arena, model, &model, err));
    TW_CHECK(tw_ergm_draw_networks(request->arena, model, coefficients, 1, request->run, &drawn.ties, err));
    TW_CHECK(tw_result_add_number(result, "ties", TW_INTEGER, (double)drawn.ties.count));
    return write_sample(request, options, &drawn, result, err);
}

tw_status tw_request_draw_from_data(const tw_request *request, const tw_draw_options *options,
                                    tw_result *result, tw_error *err)
{
    tw_view view;
    TW_CHECK(tw_request_no_saom(request, err));
    TW_CHECK(tw_request_view(request, request->arguments.items[0], &view, err));
    if (view.data->network_count == 0 || tw_request_given(request, "coef") ||
        tw_request_given(request, "constraints")) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "To sample a simulated network, give a formula and --coef. To sample an observed one, give "
            "data with ties, and neither --coef nor --constraints.");
    }
    TW_CHECK(tw_request_draw_check(request, options, &view, err));
    TW_CHECK(tw_result_add_number(result, "ties", TW_INTEGER, (double)view.ties.count));
    return write_sample(request, options, &view, result, err);
}
