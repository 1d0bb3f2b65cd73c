/* The layers' statistics during the runs, beside their targets. */
#ifndef TW_EPIDEMIC_DRIFT_H
#define TW_EPIDEMIC_DRIFT_H

#include "epidemic/world.h"
#include "table/result.h"

/* A round number of steps between measurements: about as many as there will be measurements. */
int32_t tw_epi_usual_tracking(int32_t steps);

/* Adds the table network_terms, and gives the table network_runs a column for each of its rows. */
tw_status tw_epi_add_statistics(const tw_epi_model *model, tw_table *runs, tw_result *result);
size_t tw_epi_statistic_count(const tw_epi_model *model);

/* Writes a row of the task's statistics, scaled to the population at the start. */
tw_status tw_world_track(tw_world *world, const tw_epi_task *task);

/* If the result has the table network_runs, adds the tables network and drift, and a note on each layer that
 * drifts. As tw_epi_summarise, it reads only the result. */
tw_status tw_epi_summarise_drift(tw_arena *arena, tw_result *result);

#endif
