#include "epidemic/study.h"

#include "epidemic/drift.h"

typedef struct {
    int32_t first, gap;
    size_t count;
} schedule;

typedef struct {
    size_t task;
    tw_error error;
} failure;

/* Tasks go by run, then scenario, and runs count from the share's first. The lock guards the numbers after
 * it. */
typedef struct {
    const tw_epi_study *study;
    tw_run *run;
    tw_share share;
    tw_table *counts, *statistics;
    tw_epi_tree *trees;
    failure *failures; /* for each worker */
    pthread_mutex_t lock;
    size_t tree_runs, tree_rows, latest_run;
} job;

tw_status tw_epi_name_scenarios(tw_table *table, const char *const *names, size_t count, size_t rows,
                                size_t skipped)
{
    const char **cells = NULL;
    TW_CHECK(tw_table_add_texts(table, "scenario", &cells));
    for (size_t s = 0; s < count; s++) {
        const char *name = NULL;
        TW_CHECK(tw_printf(table->arena, &name, "%s", names[s]));
        for (size_t row = 0; s != skipped && row < rows; row++) {
            *cells++ = name;
        }
    }
    return TW_OK;
}

tw_status tw_epi_number_rows(tw_table *table, const char *name, size_t rows, size_t count)
{
    double *cells = NULL;
    TW_CHECK(tw_table_add_numbers(table, name, TW_INTEGER, &cells));
    for (size_t row = 0; rows > 0 && count > 0 && row < table->rows; row++) {
        const size_t number = row / rows % count + 1;
        cells[row] = (double)number;
    }
    return TW_OK;
}

static bool wants_tree(job *self, size_t run)
{
    pthread_mutex_lock(&self->lock);
    const bool wanted = run < self->tree_runs;
    pthread_mutex_unlock(&self->lock);
    return wanted;
}

/* Once the finished runs are over the limit, no later one will be kept. Which are is settled at the end, so
 * that it does not depend on the threads. */
static void count_tree(job *self, size_t run, size_t rows)
{
    pthread_mutex_lock(&self->lock);
    self->tree_rows += rows;
    self->latest_run = run > self->latest_run ? run : self->latest_run;
    if (self->study->trees < 0 && self->tree_rows > TW_USUAL_TREE_ROWS &&
        self->latest_run < self->tree_runs) {
        self->tree_runs = self->latest_run > 0 ? self->latest_run : 1;
    }
    pthread_mutex_unlock(&self->lock);
}

bool tw_epi_keep_tree(tw_epi_kept *kept, size_t rows, int32_t until)
{
    if (!kept->asked && kept->runs > 0 && rows > TW_USUAL_TREE_ROWS) {
        return false;
    }
    kept->runs++;
    kept->until = until < kept->until ? until : kept->until;
    return true;
}

/* `sizes` gets each kept run's transmissions, and the last time that it has whole. */
static tw_status choose_trees(const job *self, tw_epi_kept *kept, tw_table *sizes)
{
    static const tw_heading HEADINGS[] = {{"transmissions", TW_INTEGER}, {"until", TW_INTEGER}};
    const size_t scenarios = self->study->plan->design->scenario_count;
    size_t all = 0;
    TW_CHECK(tw_table_add_headings(sizes, HEADINGS, TW_COUNT(HEADINGS)));
    for (size_t run = 0; run < self->tree_runs; run++) {
        size_t rows = 0;
        int32_t until = self->study->plan->steps;
        for (size_t task = run * scenarios; task < (run + 1) * scenarios; task++) {
            rows += self->trees[task].count;
            until = self->trees[task].until < until ? self->trees[task].until : until;
        }
        all += rows;
        if (!tw_epi_keep_tree(kept, all, until)) {
            break;
        }
        tw_table_set_row(sizes, run, (const double[]){(double)rows, until});
    }
    sizes->rows = kept->runs;
    return TW_OK;
}

static tw_status run_task(void *context, size_t number, int worker)
{
    job *self = context;
    const tw_epi_plan *plan = self->study->plan;
    const size_t run = number / plan->design->scenario_count;
    const size_t scenario = number % plan->design->scenario_count;
    const size_t place = scenario * self->share.count + run;
    const tw_epi_task task = {
        .scenario = scenario,
        .run = self->share.first + run,
        .counts = {self->counts, place * tw_epi_times(plan, plan->steps)},
        .statistics = {self->statistics, place * tw_epi_tracked_times(plan, plan->steps)},
        .tree = wants_tree(self, run) ? &self->trees[number] : NULL};
    self->trees[number].until = plan->first_time;
    self->trees[number].most =
        self->study->trees < 0 ? TW_MOST_TREE_ROWS / plan->design->scenario_count : SIZE_MAX;
    const tw_status status = tw_outbreak_run(plan, &task, self->run, &self->failures[worker].error);
    if (status != TW_OK) {
        self->failures[worker].task = number + 1;
    } else if (task.tree != NULL) {
        count_tree(self, run, task.tree->count);
    }
    return status;
}

static void explain_failure(const job *self, tw_error *err)
{
    const tw_epi_design *design = self->study->plan->design;
    size_t first = SIZE_MAX;
    for (int worker = 0; worker < self->run->threads; worker++) {
        const failure *one = &self->failures[worker];
        if (one->task > 0 && one->task - 1 < first) {
            first = one->task - 1;
            *err = one->error;
        }
    }
    first += self->share.first * design->scenario_count;
    if (design->scenario_count > 1) {
        tw_error_append(err, "\nThis was in run %zu of the scenario '%s'.",
                        first / design->scenario_count + 1,
                        design->scenarios[first % design->scenario_count].name);
    } else if (first > 0) {
        tw_error_append(err, "\nThis was in run %zu.", first + 1);
    }
}

tw_status tw_epi_describe_trees(const tw_epi_kept *kept, tw_run *run, tw_result *result)
{
    const double runs = tw_result_get_number(result, "nsim");
    if (!kept->asked && (double)kept->runs < runs) {
        tw_run_message(run,
                       "The table transmissions has the first %zu of the %.0f runs; --trees N keeps more.",
                       kept->runs, runs);
    }
    if (kept->until < tw_result_get_number(result, "nsteps")) {
        tw_run_message(run,
                       "To save memory, the table transmissions is whole only up to time %d; --trees 1 keeps "
                       "all of the first run.",
                       kept->until);
    }
    TW_CHECK(tw_result_add_number(result, "trees", TW_INTEGER, (double)kept->runs));
    return tw_result_add_number(result, "trees_until", TW_INTEGER, kept->until);
}

static tw_status add_trees(tw_arena *arena, const job *self, tw_result *result)
{
    tw_epi_kept kept = {.asked = self->study->trees >= 0, .until = self->study->plan->steps};
    tw_table *sizes = NULL;
    TW_CHECK(tw_table_new(arena, "shard_trees", self->tree_runs, &sizes));
    TW_CHECK(choose_trees(self, &kept, sizes));
    TW_CHECK(
        tw_epi_write_trees(self->study->plan, self->trees, (tw_share){self->share.first, kept.runs}, result));
    if (self->study->shard.count == 0) {
        return tw_epi_describe_trees(&kept, self->run, result);
    }
    TW_CHECK(tw_result_add_number(result, "shard_trees_asked", TW_LOGICAL, kept.asked));
    return tw_result_copy_table(result, sizes->name, sizes);
}

/* A table with a row for each scenario, run of the share, and time. */
static tw_status add_table_of_runs(tw_arena *arena, const job *self, const char *name, schedule times,
                                   tw_result *result, tw_table **out)
{
    const tw_epi_design *design = self->study->plan->design;
    const size_t each = self->share.count * times.count;
    const char **names = NULL;
    TW_CHECK(TW_NEW(arena, names, design->scenario_count));
    for (size_t s = 0; s < design->scenario_count; s++) {
        names[s] = design->scenarios[s].name;
    }
    TW_CHECK(tw_result_add_table(result, name, design->scenario_count * each, out));
    tw_table *table = *out;
    table->detail = true;
    TW_CHECK(tw_epi_name_scenarios(table, names, design->scenario_count, each, SIZE_MAX));
    TW_CHECK(tw_epi_number_rows(table, "run", times.count, self->share.count));
    TW_CHECK(tw_epi_number_rows(table, "time", 1, times.count));
    for (size_t row = 0; row < table->rows; row++) {
        table->columns[1].numbers[row] += (double)self->share.first;
        table->columns[2].numbers[row] = times.first + (table->columns[2].numbers[row] - 1) * times.gap;
    }
    return TW_OK;
}

/* The limit is on all the runs, since merge must hold them. */
static tw_status add_runs(tw_arena *arena, job *self, tw_result *result, tw_error *err)
{
    const tw_epi_plan *plan = self->study->plan;
    const tw_epi_design *design = plan->design;
    const size_t steps = tw_epi_times(plan, plan->steps);
    const size_t count = plan->model->count_count + 1;
    /* The summaries take the room of about eight more runs. */
    const double room =
        TW_MOST_RECORDED / ((double)design->scenario_count * (double)steps * (double)(count + 3));
    if ((double)design->runs + 8 > room) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "The counts of %zu scenario%s of %zu steps would not fit in memory with --nsim %zu: the "
            "limit is %.0f. Take fewer steps, or run them in parts with different seeds.",
            design->scenario_count, design->scenario_count > 1 ? "s" : "", steps, design->runs,
            fmax(0, floor(room - 8)));
    }
    TW_CHECK(add_table_of_runs(arena, self, "runs", (schedule){plan->first_time, 1, steps}, result,
                               &self->counts));
    for (size_t c = 0; c < count; c++) {
        TW_CHECK(tw_table_add_headings(
            self->counts,
            &(tw_heading){tw_epi_measure_name(plan->model, TW_OVERALL_MEASURES + c), TW_INTEGER}, 1));
    }
    return TW_OK;
}

static tw_status add_network_runs(tw_arena *arena, job *self, tw_result *result, tw_error *err)
{
    const tw_epi_plan *plan = self->study->plan;
    const int32_t gap = plan->track_every;
    const size_t times = tw_epi_tracked_times(plan, plan->steps);
    const size_t count = tw_epi_statistic_count(plan->model);
    if (times == 0 || count == 0) {
        return TW_OK;
    }
    if ((double)plan->design->scenario_count * (double)(plan->design->runs + 8) * (double)times *
            (double)(count + 3) >
        TW_MOST_RECORDED) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "The networks' %zu statistics at %zu times would not fit in memory for so many runs. Raise "
            "--track-every, or set it to 0.",
            count, times);
    }
    const schedule tracked = {(plan->first_time / gap + 1) * gap, gap, times};
    TW_CHECK(add_table_of_runs(arena, self, "network_runs", tracked, result, &self->statistics));
    return tw_epi_add_statistics(plan->model, self->statistics, result);
}

tw_status tw_epi_study_run(tw_arena *arena, const tw_epi_study *study, tw_run *run, tw_result *result,
                           tw_error *err)
{
    const tw_epi_design *design = study->plan->design;
    const tw_share share = tw_shard_share(study->shard, design->runs);
    const size_t tasks = share.count * design->scenario_count;
    const size_t trees = study->trees < 0 ? design->runs : (size_t)study->trees;
    const size_t own_trees = trees > share.first ? trees - share.first : 0;
    job self = {.study = study,
                .run = run,
                .share = share,
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .tree_runs = own_trees < share.count ? own_trees : share.count};
    TW_CHECK(add_runs(arena, &self, result, err));
    TW_CHECK(tw_epi_add_measures(study->plan->model, result));
    TW_CHECK(add_network_runs(arena, &self, result, err));
    run->threads = study->plan->hook != NULL ? 1 : run->threads;
    TW_CHECK(TW_NEW(arena, self.failures, (size_t)run->threads));
    TW_CHECK(TW_NEW(arena, self.trees, tasks));
    tw_run_stage(run, "Simulating epidemics",
                 (double)tasks * (double)tw_epi_times(study->plan, study->plan->steps));
    tw_status status = tw_parallel(run, tasks, run_task, &self);
    if (status != TW_OK) {
        explain_failure(&self, err);
        goto done;
    }
    status = add_trees(arena, &self, result);
done:
    for (size_t task = 0; task < tasks; task++) {
        tw_arena_free(&self.trees[task].arena);
    }
    pthread_mutex_destroy(&self.lock);
    return status;
}
