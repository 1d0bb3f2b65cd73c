#include <math.h>

#include "commands/saom_options.h"
#include "commands/simulate.h"
#include "io/held.h"
#include "saom/drawn_panel.h"
#include "saom/replicas.h"

/* Both are by run, then statistic: the effects' over all periods, and each period's distances. */
typedef struct {
    const tw_saom *model;
    tw_draws totals;
    double *distances;
} tally;

static tw_status keep_period(void *context, const tw_period_end *end)
{
    const tally *self = context;
    const tw_saom *model = self->model;
    const size_t dependents = model->panel.dependents;
    for (size_t k = 0; k < model->count; k++) {
        self->totals.values[end->run * model->count + k] += end->statistics[k];
    }
    for (size_t v = 0; v < dependents; v++) {
        self->distances[(v * model->panel.period_count + end->period) * self->totals.draws + end->run] =
            end->statistics[model->count + v];
    }
    return TW_OK;
}

static tw_status check_request(const tw_request *request, const tw_saom *model,
                               const tw_saom_simulation *given, bool has_fit, tw_error *err)
{
    const tw_panel *panel = &model->panel;
    TW_CHECK(tw_simulate_check_coef(given->coef, model->names, model->count, has_fit, err));
    for (size_t k = 0; k < given->coef.count; k++) {
        if (isinf(given->coef.items[k])) {
            return tw_fail(err, TW_BAD_INPUT,
                           "--coef: that of '%s' must be finite. Structural zeros in the data rule ties out.",
                           model->names[k]);
        }
    }
    double each = (double)(model->count + panel->period_count * panel->dependents);
    if (given->panels == NULL) {
        return tw_simulate_check_size(given->nsim, each, err);
    }
    if (panel->data->group_count > 0 && given->nsim > 1) {
        return tw_fail(err, TW_BAD_INPUT,
                       "A panel of groups fills the folder of --panels, so leave out --nsim. Draw more with "
                       "other seeds.");
    }
    for (const tw_period *period = panel->periods; period < panel->periods + panel->period_count; period++) {
        for (size_t v = 0; v < panel->dependents; v++) {
            each += 2 * ((double)period->courses[v].start_ties.count + period->actors);
        }
    }
    TW_CHECK(tw_simulate_check_size(given->nsim, each, err));
    return tw_output_check_folder(request->run, given->panels, err);
}

/* Their statistics are those that the command stats gives for them. */
static tw_status measure_panel(const tw_data *drawn, size_t number, tally *kept, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    const tw_saom *model = NULL;
    TW_TRY(tw_saom_new(&arena, drawn, &kept->model->spec, &model, err));
    for (size_t p = 0; p < model->panel.period_count; p++) {
        TW_TRY(keep_period(kept, &(tw_period_end){.run = number,
                                                  .period = p,
                                                  .statistics = model->observed + p * tw_saom_size(model)}));
    }
done:
    tw_arena_free(&arena);
    return status;
}

/* Several become the groups of one data set. */
static tw_status write_panels(const tw_request *request, const char *folder, tw_data *panels, size_t count,
                              tw_error *err)
{
    tw_arena *arena = request->arena;
    tw_data whole = {.group_count = count};
    tw_data *written = count > 1 ? &whole : panels;
    const char *source = panels->credit;
    TW_CHECK(TW_NEW(arena, whole.groups, count));
    TW_CHECK(TW_NEW(arena, whole.group_names, count));
    for (size_t k = 0; k < count; k++) {
        whole.groups[k] = &panels[k];
        panels[k].title = "A simulated panel";
        TW_CHECK(tw_printf(arena, &whole.group_names[k], "panel%zu", k + 1));
    }
    whole.title = "Simulated panels";
    TW_CHECK(tw_printf(arena, &written->credit, "Simulated by tiewise from an actor-oriented model%s%s",
                       source != NULL ? ". The first wave and the covariates: " : ".",
                       source != NULL ? source : ""));
    return tw_output_data(request->run, folder, written, err);
}

/* A shard keeps each run's, in a column for each row of the table distances. */
static tw_status add_distances(const tw_request *request, const tally *kept, tw_table *table,
                               tw_result *result)
{
    const size_t draws = kept->totals.draws;
    const tw_share share = tw_shard_share(request->shard, draws);
    tw_table *runs = NULL;
    TW_CHECK(tw_table_new(request->arena, "shard_distances", share.count, &runs));
    for (size_t row = 0; row < table->rows; row++) {
        tw_column column = {.type = TW_REAL, .numbers = kept->distances + row * draws + share.first};
        TW_CHECK(tw_printf(request->arena, &column.name, "%zu", row + 1));
        TW_CHECK(tw_table_share_column(runs, column));
    }
    return request->shard.count > 0 ? tw_result_copy_table(result, runs->name, runs)
                                    : tw_simulate_add_moments(table, runs->columns, draws);
}

static tw_status write_distances(const tw_request *request, const tally *kept, const double *rates,
                                 tw_result *result)
{
    const tw_saom *model = kept->model;
    const size_t periods = model->panel.period_count;
    static const char *const names[] = {"period", "rate", "observed"};
    double *columns[TW_COUNT(names)] = {0};
    const char **variables = NULL;
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "distances", periods * model->panel.dependents, &table));
    TW_CHECK(tw_table_add_texts(table, "variable", &variables));
    for (size_t c = 0; c < TW_COUNT(names); c++) {
        TW_CHECK(tw_table_add_numbers(table, names[c], c == 0 ? TW_INTEGER : TW_REAL, &columns[c]));
    }
    for (size_t row = 0; row < table->rows; row++) {
        const size_t v = row / periods;
        const size_t p = row % periods;
        TW_CHECK(tw_printf(&result->arena, &variables[row], "%s", model->panel.variables[v].name));
        columns[0][row] = (double)p + 1;
        columns[1][row] = rates[p * model->panel.dependents + v];
        columns[2][row] = model->panel.periods[p].courses[v].distance;
    }
    return add_distances(request, kept, table, result);
}

static tw_status write_result(const tw_request *request, const tally *kept, const tw_replica_request *wanted,
                              const char *folder, tw_result *result, tw_error *err)
{
    const tw_saom *model = kept->model;
    double *observed = NULL;
    TW_CHECK(TW_NEW(request->arena, observed, model->count));
    for (size_t k = 0; k < model->count; k++) {
        observed[k] = tw_saom_target(model, k);
    }
    TW_CHECK(tw_simulate_write(request, &kept->totals, model->names, wanted->effects,
                               (tw_yardstick){"observed", observed}, result, err));
    TW_CHECK(write_distances(request, kept, wanted->rates, result));
    TW_CHECK(tw_saom_add_notes(model, result));
    return folder != NULL
               ? tw_result_add_note(
                     result,
                     "Each wave in %s goes on from the simulated one before it. The statistics "
                     "are those of %s.",
                     folder, wanted->runs > 1 ? "its panels, which are its groups" : "that panel")
               : tw_result_add_note(result,
                                    "Each period starts from its observed wave. --csv draws prints each "
                                    "run's statistics, and --panels FOLDER draws and writes whole panels.");
}

tw_status tw_simulate_saom(const tw_request *request, const tw_saom *model, const tw_saom_fit *fit,
                           const tw_saom_simulation *given, tw_result *result, tw_error *err)
{
    tw_arena *arena = request->arena;
    const size_t runs = (size_t)given->nsim;
    const tw_share share = tw_shard_share(request->shard, runs);
    tally kept = {.model = model,
                  .totals = {.count = model->count, .chains = 1, .draws = runs, .spacing = 1}};
    tw_replica_request wanted = {.effects = fit != NULL && given->coef.count == 0 ? fit->effects.estimates
                                                                                  : given->coef.items,
                                 .rates = fit != NULL ? fit->rates : NULL,
                                 .conditional = TW_UNCONDITIONAL,
                                 .first = share.first,
                                 .runs = share.count,
                                 .visit = keep_period,
                                 .context = &kept};
    tw_data *panels = NULL;
    TW_CHECK(check_request(request, model, given, fit != NULL, err));
    TW_CHECK(fit == NULL || given->rates.count > 0
                 ? tw_saom_read_rates(arena, &model->panel, given->rates, false, &wanted.rates, err)
                 : TW_OK);
    TW_CHECK(TW_NEW(arena, kept.totals.values, runs * model->count));
    TW_CHECK(TW_NEW(arena, kept.distances, runs * model->panel.period_count * model->panel.dependents));
    TW_CHECK(given->panels != NULL ? tw_saom_draw_panels(arena, model, wanted.effects, wanted.rates, runs,
                                                         request->run, &panels, err)
                                   : tw_saom_replicas(model, &wanted, request->run, err));
    for (size_t k = 0; panels != NULL && k < runs; k++) {
        TW_CHECK(measure_panel(&panels[k], k, &kept, err));
        TW_CHECK(tw_run_poll(request->run, 0));
    }
    TW_CHECK(write_result(request, &kept, &wanted, given->panels, result, err));
    return panels != NULL ? write_panels(request, given->panels, panels, runs, err) : TW_OK;
}
