#include "commands/saom_options.h"
#include "commands/selection.h"
#include "report/plots.h"
#include "report/text.h"

/* Those from `conditional` on go to the fitting command as they were typed. */
typedef struct {
    tw_strings candidates;
    double alpha;
    const char *nsim, *start;
    const char *conditional, *uncentered, *max_degree, *model_type, *constraints, *offset_coef, *fixed_rates,
        *time_limit, *mc_error, *max_t_ratio;
    bool both_ways, free_overlap, no_loglik;
} options;

#define FIELD(member) TW_FIELD(options, member)
#define TEXT(member, word) TW_FIELD(options, member), .type = TW_OPTION_STRING, .value = word
static const tw_option OPTIONS[] = {
    {FIELD(candidates), .type = TW_OPTION_REPEATED, .value = "BLOCK",
     .doc =
         "Terms to test jointly, as one or more formulas joined by ';'. Give it again for each later block."},
    {FIELD(alpha), .type = TW_OPTION_REAL, .value = "LEVEL", .initial = "0.05", .least = 1e-12, .most = 0.5,
     .doc = "A test is significant if its p is under this."},
    {TEXT(nsim, "N"), .doc = "The simulations behind each score test. By default, as for test."},
    {TEXT(start, "FIT"), .doc = "Start the baseline from a saved fit's coefficients."},
    {TEXT(conditional, "VARIABLE"), .doc = "As for saom."},
    {TEXT(uncentered, "LIST"), .doc = "As for saom."},
    {TEXT(fixed_rates, "LIST"), .doc = "As for saom."},
    {TEXT(max_degree, "N"), .doc = "As for saom."},
    {FIELD(both_ways), .type = TW_OPTION_FLAG, .doc = "As for saom."},
    {TEXT(model_type, "N"), .doc = "As for saom."},
    {FIELD(free_overlap), .type = TW_OPTION_FLAG, .doc = "As for saom."},
    {TEXT(constraints, "FORMULA"), .doc = "As for ergm."},
    {FIELD(no_loglik), .type = TW_OPTION_FLAG, .doc = "As for ergm."},
    {TEXT(offset_coef, "LIST"), .doc = "The coefficients of the baseline's offsets, in order."},
    {TEXT(time_limit, "SECONDS"), .doc = "The longest that each fit may take."},
    {TEXT(mc_error, "SHARE"), .doc = "The largest Monte Carlo error of a coefficient, in standard errors."},
    {TEXT(max_t_ratio, "T"), .doc = "A fit has converged when every t-ratio is under this."},
    {0},
};

static size_t list_settings(const tw_request *request, tw_setting *settings)
{
    size_t count = 0;
    for (const tw_option *option = OPTIONS; option->name != NULL; option++) {
        const void *member = (const char *)request->options + option->offset;
        if (option->offset >= offsetof(options, conditional) && tw_request_given(request, option->name)) {
            const char *flag = option->type == TW_OPTION_FLAG && *(const bool *)member ? "true" : "false";
            settings[count++] = (tw_setting){
                option->name, option->type == TW_OPTION_FLAG ? flag : *(const char *const *)member};
        }
    }
    return count;
}

static tw_status run_select(const tw_request *request, tw_result *result, tw_error *err)
{
    const options *given = request->options;
    const tw_strings formulas = tw_request_formulas(request);
    tw_setting settings[TW_COUNT(OPTIONS)];
    tw_selection plan = {.blocks = given->candidates,
                         .alpha = given->alpha,
                         .settings = settings,
                         .setting_count = list_settings(request, settings),
                         .start = given->start,
                         .nsim = given->nsim};
    if (given->candidates.count == 0) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "select needs terms to choose from. Give each block of them as --candidates \"a + b\".");
    }
    TW_CHECK(tw_request_data(request, request->arguments.items[0], &plan.data, err));
    const bool actor_oriented = tw_request_is_saom(request, plan.data, formulas);
    if (!actor_oriented && formulas.count > 1) {
        return tw_fail(err, TW_BAD_INPUT,
                       "An ERGM has one formula. Several are for an actor-oriented model: each starts with a "
                       "variable that is observed over waves, and there is no --wave.");
    }
    plan.family = actor_oriented ? "saom" : "ergm";
    TW_CHECK(tw_baseline_read(request->arena, formulas, actor_oriented, &plan.baseline, err));
    TW_CHECK(tw_select(request, &plan, result, err));
    if (request->figure == NULL) {
        return TW_OK;
    }
    tw_fit fit;
    TW_CHECK(tw_fit_read(request->arena, result, &fit, err));
    return tw_plot_coefficients(request->figure, &fit, NULL, 1, 0.95, err);
}

static tw_status show_select(tw_arena *arena, const tw_result *result, const char **text)
{
    static const tw_shown_column columns[] = {{.name = "block", .heading = "Block"},
                                              {.name = "term", .heading = "Term"},
                                              {"chi2", NULL, 2, ""},
                                              {.name = "df", .missing = ""},
                                              {.name = "p", .missing = ""},
                                              {"one_sided", "z", 2, ""},
                                              {.name = "decision", .heading = "Decision"},
                                              {0}};
    const tw_table *steps = tw_result_get_table(result, "steps");
    const tw_command *family = NULL;
    const char *fit = NULL;
    tw_error unused;
    tw_text out = {.arena = arena};
    TW_CHECK(tw_command_find(tw_result_get_text(result, "family"), &family, &unused));
    TW_CHECK(family->show(arena, result, &fit));
    tw_show_paragraph(&out,
                      "Forward selection at the level %g. Each block was score-tested against the model with "
                      "all that had been added before it.",
                      tw_result_get_number(result, "alpha"));
    tw_show_gap(&out);
    tw_show_rows(&out, steps, columns, 0, steps->rows);
    tw_show_gap(&out);
    tw_text_add(&out, fit);
    return tw_text_finish(&out, text);
}

const tw_command tw_select_command = {
    .name = "select",
    .arguments = "DATA FORMULA...",
    .fewest_arguments = 2,
    .most_arguments = 1 + TW_MOST_DEPENDENTS,
    .summary = "Build an actor-oriented model or an ERGM by forward selection.",
    .doc = "Fits the baseline and score-tests the first block of candidates. If the block is significant, it "
           "adds "
           "the candidates that are significant themselves, or else the strongest, and refits from the last "
           "estimates. Then it takes the next block.\n"
           "The result is the last fit, which --out saves for the other commands, with the trail in the "
           "table steps.",
    .example = "tiewise select faux.mesa.high edges --candidates \"nodematch('Grade') + nodematch('Sex')\" "
               "--candidates \"gwesp(0.25, fixed=TRUE)\" --seed 1",
    .plot = "the last fit's coefficients, with 95% intervals",
    .shared = TW_TAKES_DATA | TW_TAKES_SEED | TW_FITS,
    .options = OPTIONS,
    .options_size = sizeof(options),
    .run = run_select,
    .show = show_select,
};
