/* The cross-sectional model of a dynamic network, from which its runs start. */
#ifndef TW_DYNAMIC_CROSS_SECTION_H
#define TW_DYNAMIC_CROSS_SECTION_H

#include "dynamic/estimate.h"

/* Sets the fit and the model's start rule, with its effort. `defects` gets how far each statistic's mean is
 * above its mean field's, or 0 where that has not been measured. On TW_NO_ESTIMATE the fit holds the last
 * state if it has any coefficients. */
tw_status tw_cross_section_fit(tw_arena *arena, const tw_dynamic_settings *settings, tw_run *run,
                               tw_dynamic_fit *self, double *defects, tw_error *err);

#endif
