/* Every run of every scenario, and the tables that sum them up. */
#ifndef TW_EPIDEMIC_STUDY_H
#define TW_EPIDEMIC_STUDY_H

#include "base/shard.h"
#include "epidemic/outbreak.h"
#include "table/result.h"

enum { TW_MOST_RECORDED = 50000000 };

/* Unless asked for, the runs whose transmissions are kept are as many as fit the first number of rows, or
 * one; and that one stops at about the second. */
enum { TW_USUAL_TREE_ROWS = 1000000, TW_MOST_TREE_ROWS = 5000000 };

typedef struct {
    const tw_epi_plan *plan;
    int64_t trees;   /* the runs whose transmissions are kept; -1 if the user did not say */
    size_t baseline; /* a scenario */
    double level;    /* of the intervals and bands */
    tw_shard shard;  /* of the runs */
} tw_epi_study;

/* Adds the tables runs, measures and transmissions; if layers are tracked, network_runs and network_terms;
 * and the values trees and trees_until. A shard has the table shard_trees in place of those values. */
tw_status tw_epi_study_run(tw_arena *arena, const tw_epi_study *study, tw_run *run, tw_result *result,
                           tw_error *err);

/* The first runs, whose transmissions are kept. Start with `asked`, and `until` at the last time. */
typedef struct {
    bool asked; /* whether the user said how many */
    size_t runs;
    int32_t until;
} tw_epi_kept;

/* Takes in the next run, with which there would be `rows` in all, and says whether it did. */
bool tw_epi_keep_tree(tw_epi_kept *kept, size_t rows, int32_t until);

/* Adds the values trees and trees_until. */
tw_status tw_epi_describe_trees(const tw_epi_kept *kept, tw_run *run, tw_result *result);

/* Adds the table measures. */
tw_status tw_epi_add_measures(const tw_epi_model *model, tw_result *result);
/* Gives it a row for each column of the table runs that a hook has added. */
tw_status tw_epi_measure_records(tw_result *result);

/* The time of the first row of each run: 1, or that of the states that they started from. */
static inline double tw_epi_first_time(const tw_result *result)
{
    return fmax(1, tw_result_get_number(result, "first_time"));
}

/* Adds the tables epidemic, bands, totals and outcomes; with several scenarios, also averted and
 * averted_by_time. It reads only the result, so that merged parts are summed up alike: the tables runs and
 * measures, and the values scenarios, nsim, nsteps, baseline and level. Gives the share of people who left at
 * a step, over the baseline's runs. */
tw_status tw_epi_summarise(tw_arena *arena, tw_result *result, double *departure_rate);

/* Adds the table transmissions. `trees` go by run, then scenario; this frees them as it goes. */
tw_status tw_epi_write_trees(const tw_epi_plan *plan, tw_epi_tree *trees, tw_share kept, tw_result *result);

/* Adds the column scenario, with each name on `rows` rows in turn. `skipped` is a scenario to leave out, or
 * SIZE_MAX. */
tw_status tw_epi_name_scenarios(tw_table *table, const char *const *names, size_t count, size_t rows,
                                size_t skipped);

/* Adds a column that counts from 1 to `count` and again, with each number on `rows` rows. */
tw_status tw_epi_number_rows(tw_table *table, const char *name, size_t rows, size_t count);

/* The measures: prevalence, incidence and population, then the columns of a task. */
enum { TW_OVERALL_MEASURES = 3 };
size_t tw_epi_measure_count(const tw_epi_model *model);
const char *tw_epi_measure_name(const tw_epi_model *model, size_t measure);

#endif
