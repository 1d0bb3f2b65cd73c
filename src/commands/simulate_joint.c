/* The command simulate for groups, and for temporal ERGMs run forward. */
#include <math.h>

#include "commands/joint_fit.h"
#include "commands/simulate.h"
#include "data/groups.h"
#include "ergm/forward.h"
#include "io/data_file.h"
#include "io/held.h"
#include "report/plot_tracks.h"

/* Data that will hold that many groups; or, if it is 1, the only one. */
static tw_status start_folder(const tw_request *request, const tw_view *view, size_t groups, tw_data *out,
                              tw_error *err)
{
    *out = (tw_data){.title = "Simulated networks", .credit = view->data->credit};
    if (groups > TW_MOST_GROUPS) {
        return tw_fail(err, TW_BAD_INPUT, "--networks would write %zu groups, and data can have at most %d.",
                       groups, TW_MOST_GROUPS);
    }
    return tw_groups_reserve(request->arena, out, groups);
}

static tw_status write_folder(const tw_request *request, const char *folder, const tw_data *data,
                              tw_error *err)
{
    return tw_output_data(request->run, folder, data->group_count > 1 ? data : data->groups[0], err);
}

static const char *group_name(const tw_joint_part *part)
{
    const tw_data *source = part->joint->source;
    return source->group_count > 0 ? source->group_names[part->group] : NULL;
}

static tw_status name_group(tw_arena *arena, const tw_joint_part *part, const char *word, size_t number,
                            const char **out)
{
    const char *name = group_name(part);
    if (word == NULL) {
        *out = name;
        return TW_OK;
    }
    return tw_printf(arena, out, "%s%s%s%zu", name != NULL ? name : "", name != NULL ? "-" : "", word,
                     number);
}

tw_status tw_joint_networks_write(const tw_request *request, const char *folder, const tw_view *view,
                                  const tw_ties *networks, size_t count, tw_error *err)
{
    const tw_joint *joint = view->joint;
    tw_data data;
    tw_ties *own = NULL;
    TW_CHECK(start_folder(request, view, joint->count, &data, err));
    TW_CHECK(TW_NEW(request->arena, own, count));
    for (const tw_joint_part *part = joint->parts; part < joint->parts + joint->count; part++) {
        for (size_t k = 0; k < count; k++) {
            TW_CHECK(tw_part_slice(request->arena, part, networks[k], &own[k]));
        }
        TW_CHECK(tw_networks_as_data(request->arena, &part->view, data.title, own, count,
                                     &data.groups[part->number]));
        TW_CHECK(name_group(request->arena, part, joint->over_time ? "period" : NULL, part->view.wave + 1,
                            &data.group_names[part->number]));
    }
    return write_folder(request, folder, &data, err);
}

static tw_status write_panels(const tw_request *request, const tw_model *model,
                              const tw_forward_options *given, const tw_forward_draws *draws, tw_error *err)
{
    const size_t waves = (size_t)given->steps + 1;
    tw_data data;
    TW_CHECK(start_folder(request, &model->view, (size_t)given->nsim * draws->group_count, &data, err));
    for (size_t g = 0; g < data.group_count; g++) {
        const tw_joint_part *part = draws->starts[g % draws->group_count];
        TW_CHECK(tw_networks_as_data(request->arena, &part->view, data.title, draws->networks + g * waves,
                                     waves, &data.groups[g]));
        TW_CHECK(name_group(request->arena, part, given->nsim > 1 ? "draw" : NULL, g / draws->group_count + 1,
                            &data.group_names[g]));
    }
    return write_folder(request, given->networks, &data, err);
}

static tw_status double_lone_waves(tw_arena *arena, const tw_data *data, tw_data *out)
{
    *out = *data;
    out->network_count = data->network_count > 0 ? data->network_count : 1;
    TW_CHECK(TW_NEW(arena, out->networks, out->network_count));
    out->networks[0] =
        (tw_network){.name = "ties", .frame.size = (tw_node)data->nodes->rows, .wave_count = 1};
    for (size_t k = 0; k < out->network_count; k++) {
        tw_network *network = &out->networks[k];
        *network = data->network_count > 0 ? data->networks[k] : *network;
        if (network->wave_count == 1) {
            const tw_wave only = data->network_count > 0 ? network->waves[0] : (tw_wave){0};
            TW_CHECK(TW_NEW(arena, network->waves, 2));
            network->waves[0] = network->waves[1] = only;
            network->wave_count = 2;
        }
    }
    return TW_OK;
}

tw_status tw_data_as_start(tw_arena *arena, const tw_data *data, const tw_data **out)
{
    tw_data *copies = NULL;
    TW_CHECK(TW_NEW(arena, copies, data->group_count + 1));
    *out = copies;
    if (data->group_count == 0) {
        return double_lone_waves(arena, data, copies);
    }
    copies[0] = *data;
    TW_CHECK(tw_groups_reserve(arena, copies, data->group_count));
    copies->group_names = data->group_names;
    for (size_t g = 0; g < data->group_count; g++) {
        copies->groups[g] = &copies[g + 1];
        TW_CHECK(double_lone_waves(arena, data->groups[g], &copies[g + 1]));
    }
    return TW_OK;
}

/* A row for each step and each of `count` values from `first`. */
static tw_status write_moments(const tw_forward_options *given, const tw_table *all, size_t first,
                               size_t count, const char *name, tw_result *result)
{
    static const tw_heading headings[] = {{"step", TW_INTEGER}, {"term", TW_TEXT}, {"mean", TW_REAL},
                                          {"sd", TW_REAL},      {"min", TW_REAL},  {"max", TW_REAL}};
    const size_t steps = (size_t)given->steps;
    const double draws = (double)given->nsim;
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, name, steps * count, &table));
    TW_CHECK(tw_table_add_headings(table, headings, TW_COUNT(headings)));
    for (size_t row = 0; row < table->rows; row++) {
        const size_t step = row / count;
        const tw_column *column = &all->columns[first + row % count];
        double mean = 0;
        double squares = 0;
        double least = INFINITY;
        double most = -INFINITY;
        for (size_t k = step; k < all->rows; k += steps) {
            mean += column->numbers[k];
            least = fmin(least, column->numbers[k]);
            most = fmax(most, column->numbers[k]);
        }
        mean /= draws;
        for (size_t k = step; k < all->rows; k += steps) {
            squares += pow(column->numbers[k] - mean, 2);
        }
        tw_table_set_row(
            table, row,
            (double[]){(double)step + 1, mean, draws > 1 ? sqrt(squares / (draws - 1)) : NAN, least, most});
        table->columns[1].texts[row] = column->name;
    }
    return TW_OK;
}

static tw_status write_draws(tw_arena *arena, const tw_model *model, const tw_forward_options *given,
                             const double *values, tw_result *result)
{
    static const tw_heading headings[] = {{"draw", TW_INTEGER}, {"step", TW_INTEGER}};
    const size_t steps = (size_t)given->steps;
    const char **names = NULL;
    tw_table *all = NULL;
    TW_CHECK(TW_NEW(arena, names, TW_STEP_COUNTS + model->count));
    names[TW_STEP_TIES] = "ties";
    names[TW_STEP_FORMED] = "formed";
    names[TW_STEP_DISSOLVED] = "dissolved";
    memcpy(names + TW_STEP_COUNTS, model->names, model->count * sizeof *names);
    TW_CHECK(tw_result_add_number(result, "nsim", TW_INTEGER, (double)given->nsim));
    TW_CHECK(tw_result_add_number(result, "steps", TW_INTEGER, (double)steps));
    TW_CHECK(tw_result_add_table(result, "draws", (size_t)given->nsim * steps, &all));
    all->detail = true;
    TW_CHECK(tw_table_add_headings(all, headings, TW_COUNT(headings)));
    for (size_t row = 0; row < all->rows; row++) {
        const size_t draw = row / steps;
        tw_table_set_row(all, row, (double[]){(double)draw + 1, (double)(row % steps) + 1});
    }
    TW_CHECK(tw_table_copy_matrix(all, names, TW_STEP_COUNTS + model->count, values));
    TW_CHECK(write_moments(given, all, TW_COUNT(headings), TW_STEP_COUNTS, "turnover", result));
    return write_moments(given, all, TW_COUNT(headings) + TW_STEP_COUNTS, model->count, "summary", result);
}

static tw_status plot_turnover(const tw_request *request, const tw_forward_options *given,
                               const tw_table *turnover)
{
    const double *means = tw_table_find(turnover, "mean")->numbers;
    const double *least = tw_table_find(turnover, "min")->numbers;
    const double *most = tw_table_find(turnover, "max")->numbers;
    const size_t stride = ((size_t)given->steps - 1) / TW_MOST_TRACK_POINTS + 1;
    tw_track tracks[TW_STEP_COUNTS];
    for (size_t k = 0; k < TW_STEP_COUNTS; k++) {
        tw_track *track = &tracks[k];
        *track = (tw_track){.title = tw_table_find(turnover, "term")->texts[k], .target = NAN};
        TW_CHECK(TW_NEW(request->arena, track->points, TW_MOST_TRACK_POINTS));
        for (size_t step = 0; step < (size_t)given->steps; step += stride) {
            const size_t row = step * TW_STEP_COUNTS + k;
            track->points[track->count++] =
                (tw_track_point){(double)step + 1, means[row], least[row], most[row]};
        }
    }
    return tw_plot_tracks(request->figure, tracks, TW_STEP_COUNTS, "Step", given->nsim > 1);
}

tw_status tw_simulate_forward(const tw_request *request, const tw_model *model,
                              const tw_forward_options *given, tw_result *result, tw_error *err)
{
    if (model->view.joint == NULL || !model->view.joint->over_time) {
        return tw_fail(err, TW_BAD_INPUT,
                       "--steps is for temporal ERGMs, which `tiewise tergm` fits. Leave it out.");
    }
    if (request->shard.count > 0) {
        return tw_fail(err, TW_BAD_INPUT,
                       "Runs forward cannot be split. Leave out --shard, and give each job its own seed.");
    }
    const size_t groups = tw_data_part_count(model->view.joint->source);
    const bool kept = given->networks != NULL || model->view.missing.count > 0;
    const double ties = (double)model->view.ties.count / (double)model->view.joint->count * (double)groups;
    const tw_forward_request wanted = {given->coefficients, given->spacing,       (size_t)request->data.wave,
                                       (size_t)given->nsim, (size_t)given->steps, given->networks != NULL};
    tw_forward_draws draws;
    tw_data unused;
    TW_CHECK(tw_simulate_check_size(
        given->nsim, (double)given->steps * ((double)(TW_STEP_COUNTS + model->count) + (kept ? ties : 0)),
        err));
    TW_CHECK(given->networks != NULL
                 ? start_folder(request, &model->view, wanted.draws * groups, &unused, err)
                 : TW_OK);
    TW_CHECK(tw_ergm_forward(request->arena, model, &wanted, request->run, &draws, err));
    TW_CHECK(write_draws(request->arena, model, given, draws.values, result));
    TW_CHECK(tw_result_add_note(result,
                                "--csv draws prints each run's figures, and --networks FOLDER writes the "
                                "runs as panels that begin with their start."));
    TW_CHECK(request->figure != NULL ? plot_turnover(request, given, tw_result_get_table(result, "turnover"))
                                     : TW_OK);
    return given->networks != NULL ? write_panels(request, model, given, &draws, err) : TW_OK;
}
