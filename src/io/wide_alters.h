/* A survey with a row for each ego, and columns for each partner. */
#ifndef TW_IO_WIDE_ALTERS_H
#define TW_IO_WIDE_ALTERS_H

#include "io/manifest.h"

/* Moves the manifest's alter_columns from the egos' table into one of alters. A partner is there if any of
 * their cells is not missing. */
tw_status tw_wide_alters_take(tw_arena *arena, const tw_manifest *manifest, tw_run *run,
                              const tw_table **egos, tw_alters *alters, tw_error *err);

#endif
