#include <math.h>

#include "commands/checkpoint.h"
#include "commands/dynamic_text.h"
#include "commands/model_options.h"
#include "commands/saved_dynamic.h"
#include "commands/survey_options.h"
#include "ego/feasible.h"
#include "ego/fit.h"
#include "ergm/target_stats.h"

enum { DYNAMIC, APPROXIMATION };

/* The share of its duration below which a tie is said to last less long. */
static const double SHORTENED = 0.97;

typedef struct {
    tw_strings target_stats;
    const char *constraints, *dissolution, *tie_age, *start;
    tw_reals offset_coef, duration;
    double departure_rate, time_limit;
    int method;
    tw_survey_options survey;
} options;

#define FIELD(member) TW_FIELD(options, member)
static const tw_option OPTIONS[] = {
    TW_TARGET_STATS_OPTION(options),
    TW_CONSTRAINTS_OPTION(options),
    {FIELD(offset_coef), .type = TW_OPTION_REALS, .value = "LIST",
     .doc = "The cross-sectional coefficients of the offset() statistics, in order. -Inf forbids what one "
            "counts."},
    {FIELD(dissolution), .type = TW_OPTION_STRING, .value = "FORMULA", .initial = "edges",
     .doc = "What the durations differ by: edges, or edges plus one nodematch or nodemix term."},
    {FIELD(duration), .type = TW_OPTION_REALS, .value = "LIST",
     .doc = "The mean duration of a tie in time steps, for each dissolution statistic: first for the ties "
            "that no "
            "later one counts. For an egocentric sample the default is the mean age of its ties."},
    {FIELD(departure_rate), .type = TW_OPTION_REAL, .value = "RATE", .initial = "0", .least = 0, .most = 1,
     .doc = "Each person's chance of leaving in a step, for which the adjusted dissolution makes up."},
    {FIELD(method), .type = TW_OPTION_CHOICE, .choices = "dynamic|approximation", .initial = "dynamic",
     .doc = "Make the dynamic network hit the targets, or give EpiModel's coefficients, which miss them at "
            "short "
            "durations."},
    TW_SURVEY_OPTIONS(options),
    TW_TIE_AGE_OPTION(options),
    {FIELD(start), .type = TW_OPTION_STRING, .value = "FIT",
     .doc = "Start from the coefficients of a saved fit of netest, matched by name."},
    {FIELD(time_limit), .type = TW_OPTION_REAL, .value = "SECONDS", .least = 0.001, .most = 1e9,
     .doc = "Stop after this long. A fit that has not converged by then is exit 3."},
    {0},
};

typedef struct {
    const tw_request *request;
    const options *given;
    const char *formula;
    tw_view whole, view; /* with any ties, and without */
    const tw_model *formation;
    const tw_survey *survey; /* NULL unless the data are an egocentric sample */
    const double *found;     /* the statistics of the sample or network; NULL for a population */
    tw_targets estimates;    /* the sample's */
    double *targets;
    tw_durations durations;
    tw_result *result;
    tw_error *err;
} inputs;

static tw_status read_survey(inputs *self, const tw_data *data)
{
    const tw_request *request = self->request;
    const tw_model *model = NULL;
    if (self->given->survey.population == 0 && self->given->survey.group_sizes.count == 0) {
        return tw_fail(
            self->err, TW_BAD_INPUT,
            "The data are an egocentric sample. Say how many people to simulate, as in --population "
            "10000.");
    }
    TW_CHECK(tw_request_survey(request, data, &self->given->survey, &self->survey, self->err));
    TW_CHECK(tw_survey_model(request->arena, self->survey, self->formula, false, request->run, &model,
                             &self->estimates, self->err));
    self->view = model->view;
    self->found = self->estimates.values;
    return tw_survey_heed_constraints(self->survey, self->given->constraints, request->run);
}

/* The network's own statistics would count ties that the model cannot have. */
static tw_status require_allowed(const tw_constraints *constraints, const tw_view *view, tw_error *err)
{
    const char *const *ids = view->data->nodes->columns[0].texts;
    for (size_t t = 0; t < view->ties.count; t++) {
        const tw_tie tie = view->ties.items[t];
        if (tw_constraints_hold(constraints, tie.from, tie.to)) {
            return tw_fail(err, TW_BAD_INPUT,
                           "The network breaks the constraint blocks: '%.80s' and '%.80s' are tied. Loosen "
                           "the constraint, or give --target-stats.",
                           ids[tie.from], ids[tie.to]);
        }
    }
    return tw_constraints_check(constraints, view, err);
}

static tw_status read_model(inputs *self)
{
    const tw_request *request = self->request;
    const tw_data *data = NULL;
    double *observed = NULL;
    TW_CHECK(tw_request_data(request, request->arguments.items[0], &data, self->err));
    if (data->alters != NULL) {
        TW_CHECK(read_survey(self, data));
    } else {
        TW_CHECK(tw_request_no_survey(request, self->err));
        TW_CHECK(tw_data_view(data, request->data.network, request->data.wave, &self->view, self->err));
    }
    const tw_view whole = self->whole = self->view;
    self->view.ties = self->view.missing = (tw_ties){0};
    TW_CHECK(tw_model_new_constrained(request->arena, &self->view, self->formula, self->given->constraints,
                                      &self->formation, self->err));
    TW_CHECK(tw_dynamic_require(self->formation, self->err));
    if (whole.ties.count == 0 || whole.missing.count > 0 || self->given->target_stats.count > 0) {
        return TW_OK;
    }
    TW_CHECK(require_allowed(self->formation->constraints, &whole, self->err));
    TW_CHECK(TW_NEW(request->arena, observed, self->formation->count));
    self->found = observed;
    return tw_model_statistics(self->formation, whole.ties, request->run, observed);
}

static tw_status read_targets(inputs *self)
{
    tw_arena *arena = self->request->arena;
    const tw_model *model = self->formation;
    const tw_strings typed = self->given->target_stats;
    const double *targets = self->found;
    if (targets == NULL || typed.count > 0) {
        TW_CHECK(tw_target_stats_match(arena, model, typed.items, typed.count, &targets, self->err));
    }
    TW_CHECK(TW_NEW(arena, self->targets, model->count));
    for (size_t k = 0; k < model->count; k++) {
        self->targets[k] = model->terms[model->term_of[k]].offset ? NAN : targets[k];
    }
    return TW_OK;
}

static tw_status read_durations(inputs *self)
{
    const options *given = self->given;
    tw_durations *durations = &self->durations;
    size_t count = given->duration.count;
    *durations = (tw_durations){.means = given->duration.items, .departure_rate = given->departure_rate};
    TW_CHECK(tw_durations_model(self->request->arena, &self->view, given->dissolution, &durations->model,
                                self->err));
    if (given->tie_age != NULL && (self->survey == NULL || count > 0)) {
        return tw_fail(self->err, TW_BAD_INPUT,
                       "--tie-age takes the durations from an egocentric sample. Give %s.",
                       count > 0 ? "it or --duration, not both" : "--duration for other data");
    }
    if (self->survey != NULL && count == 0 &&
        (given->tie_age != NULL ||
         tw_table_find(self->survey->data->alters->attributes, TW_TIE_AGE_COLUMN) != NULL)) {
        const char *column = given->tie_age != NULL ? given->tie_age : TW_TIE_AGE_COLUMN;
        tw_tie_ages ages;
        TW_CHECK(tw_survey_tie_ages(self->request->arena, self->survey, column, given->dissolution, &ages,
                                    self->err));
        durations->means = ages.means;
        count = ages.count;
        TW_CHECK(tw_result_add_note(
            self->result, "The durations are the mean ages of the reported ties, in '%s'.", column));
    }
    const tw_status status = tw_durations_check(durations, count, self->err);
    if (self->survey != NULL && count == 0) {
        tw_error_append(self->err, " Or name the alters' column of tie ages with --tie-age.");
    }
    return status;
}

static tw_status check_targets(const inputs *self)
{
    tw_arena *arena = self->request->arena;
    const tw_reals offsets = self->given->offset_coef;
    const double *targets = NULL;
    tw_feasibility check;
    TW_CHECK(tw_feasibility_targets(arena, self->formation, self->targets, offsets.items, offsets.count,
                                    &targets, self->err));
    TW_CHECK(tw_feasibility_check(arena, self->formation, self->formation->constraints, targets, false,
                                  self->request->run, &check, self->err));
    return tw_feasibility_require(&check, self->err);
}

static tw_status read_start(const inputs *self, tw_dynamic_settings *settings)
{
    tw_status status = TW_OK;
    const tw_model *model = self->formation;
    tw_saved_fit saved = {0};
    TW_TRY(
        tw_saved_fit_open(self->request, self->given->start, TW_OR_NETEST | TW_NO_ERGM, &saved, self->err));
    TW_TRY(
        tw_saved_fit_start(self->request, &saved, model->names, model->count, &settings->start, self->err));
    const double *cross_section = tw_saved_cross_section(&saved);
    if (cross_section != NULL) {
        memcpy(saved.fit.estimates, cross_section, saved.fit.count * sizeof *cross_section);
        TW_TRY(tw_saved_fit_start(self->request, &saved, model->names, model->count,
                                  &settings->cross_sectional_start, self->err));
    }
done:
    tw_saved_fit_close(&saved);
    return status;
}

static tw_status begin_checkpoint(const inputs *self, tw_dynamic_settings *settings)
{
    const tw_model *model = self->formation;
    const tw_checkpoint_terms terms = {model->names, model->count, settings->start, "formation",
                                       model->count};
    const double *restart = NULL;
    TW_CHECK(tw_checkpoint_begin(self->request, terms, &restart, self->err));
    if (restart != NULL) {
        settings->cross_sectional_start = restart;
        settings->start = restart + model->count;
    }
    return TW_OK;
}

static tw_status add_notes(const inputs *self, const tw_dynamic_fit *fit, bool from_sample)
{
    const tw_durations *durations = &fit->model.durations;
    const double longest = tw_durations_longest(durations);
    for (size_t k = 0; k < fit->fit.count; k++) {
        if (fit->fit.roles[k] == TW_AT_BOUND) {
            TW_CHECK(tw_result_add_note(self->result,
                                        "The target of '%s' is at its limit, so its coefficient is %s.",
                                        fit->fit.names[k], tw_number_name(fit->fit.estimates[k]).text));
        }
    }
    for (size_t k = 0; k < durations->model->count; k++) {
        const double asked = durations->means[k];
        if (tw_constraints_couple(self->formation->constraints) && fit->lasted[k] < SHORTENED * asked) {
            TW_CHECK(tw_result_add_note(
                self->result,
                "Warning: the ties of '%s' last %.3g steps, not %s, because under bd a new tie can push an "
                "old one "
                "out. To keep the duration, write the cap as a degrange(from=) term with the target 0.",
                durations->model->names[k], fit->lasted[k], tw_number_name(asked).text));
        }
    }
    if (longest > 1 && self->given->method == APPROXIMATION) {
        TW_CHECK(tw_result_add_note(
            self->result, "The approximation misses the targets when ties are short or dense. Check it "
                          "with `tiewise netdx`, or leave out --method."));
    }
    return tw_result_add_note(self->result, "The standard errors are the cross-sectional model's, %s.",
                              from_sample ? "from the sampling of the egos"
                                          : "as if the targets were counts in one network of this size");
}

/* Where the egos do not differ, the model's own errors stand. */
static tw_status use_sampling_error(const inputs *self, tw_fit *fit, bool *used)
{
    const tw_survey_problem problem = {self->survey, self->formation, .targets = self->estimates};
    tw_error unused;
    if (self->survey == NULL || self->given->target_stats.count > 0 || !fit->converged) {
        return TW_OK;
    }
    const tw_status status = tw_survey_fit_finish(self->request->arena, &problem, fit, &unused);
    *used = status == TW_OK;
    return status == TW_NO_ESTIMATE ? TW_OK : status;
}

static tw_status write_fit(const inputs *self, tw_dynamic_fit *fit)
{
    tw_model described = *self->formation;
    described.view = self->whole;
    bool from_sample = false;
    TW_CHECK(use_sampling_error(self, &fit->fit, &from_sample));
    TW_CHECK(tw_fit_write(&fit->fit, self->result));
    TW_CHECK(tw_result_add_text(self->result, "estimator",
                                self->given->method == DYNAMIC ? "dynamic" : "approximation"));
    TW_CHECK(tw_saved_fit_describe(self->request, &described, self->formula, self->result));
    TW_CHECK(tw_saved_dynamic_write(fit, self->targets, self->given->dissolution, self->result));
    return add_notes(self, fit, from_sample);
}

static tw_status run_netest(const tw_request *request, tw_result *result, tw_error *err)
{
    const options *given = request->options;
    inputs self = {request, given, request->arguments.items[1], .result = result, .err = err};
    tw_run_limit_time(request->run, given->time_limit > 0 ? given->time_limit : INFINITY);
    TW_CHECK(read_model(&self));
    TW_CHECK(read_targets(&self));
    TW_CHECK(read_durations(&self));
    TW_CHECK(check_targets(&self));
    tw_dynamic_settings settings = {.approximate = given->method == APPROXIMATION,
                                    .sampled = self.survey != NULL && given->target_stats.count == 0,
                                    .targets = self.targets,
                                    .offsets = given->offset_coef.items,
                                    .offset_count = given->offset_coef.count};
    TW_CHECK(given->start != NULL ? read_start(&self, &settings) : TW_OK);
    TW_CHECK(begin_checkpoint(&self, &settings));
    tw_dynamic_fit fit;
    const tw_status status = tw_dynamic_estimate(request->arena, self.formation, self.durations, &settings,
                                                 request->run, &fit, err);
    if (status != TW_OK && (status != TW_NO_ESTIMATE || fit.fit.count == 0)) {
        return status;
    }
    TW_CHECK(status == TW_OK ? TW_OK : tw_result_add_note(result, "%s", err->message));
    TW_CHECK(write_fit(&self, &fit));
    return status;
}

const tw_command tw_netest_command = {
    .name = "netest",
    .arguments = "DATA FORMULA",
    .fewest_arguments = 2,
    .most_arguments = 2,
    .summary = "Fit a dynamic network to target statistics and tie durations.",
    .doc = "Finds the formation coefficients at which a network whose ties last the given durations has the "
           "targets "
           "as its long-run means, and confirms that on a fresh simulation. DATA is a population, with "
           "--target-stats; or an egocentric sample, with --population; or a network, whose own statistics "
           "are the "
           "default targets. The targets are checked first. One that cannot be reached is exit 3.\n"
           "The result has the tables coefficients, dissolution and statistics. Save it with --out for netdx "
           "and netsim.",
    .example =
        "tiewise netest sim.partners \"edges + nodematch('community') + concurrent\" --population 1000 "
        "--seed 1 --out network.json",
    .shared = TW_TAKES_DATA | TW_TAKES_SEED | TW_FITS,
    .options = OPTIONS,
    .options_size = sizeof(options),
    .run = run_netest,
    .show = tw_show_netest,
};
