/* Control variates: taking from each draw a part of its noise whose mean is known to be 0. */
#ifndef TW_INFER_CONTROLS_H
#define TW_INFER_CONTROLS_H

#include "infer/draws.h"

/* Whether to try them on chains that need that many steps for an effective draw. Slow chains are near a
 * phase transition, where the controls explain little. With quick ones, a few more draws cost less; that is
 * judged by `at_estimate`, their slowness there, or 0 if it is unknown. */
bool tw_controls_promise(const tw_simulator *simulator, double slowness, double at_estimate);

/* Steps from one look at the controls to the next: more where they are dear. The slowness is 0 if it is not
 * known. */
int64_t tw_control_spacing(const tw_simulator *simulator, double slowness);

/* The time that a step takes with controls, over that without. */
double tw_control_overhead(const tw_simulator *simulator, int64_t spacing);

/* With fewer draws than this, fitting the controls adds more noise than it removes. */
size_t tw_control_fewest_draws(size_t count);

/* Sets `noise`, laid out as the draws, to the part of each that the controls account for; there are
 * TW_CONTROLS_EACH for each statistic of a draw. The first ones are regressed on the statistics, not the
 * reverse, which allows for autocorrelation (Dellaportas and Kontoyiannis 2012). The noise is 0 where they
 * cannot be fitted. A variance found from those same draws, which have that effective sample size, is too
 * small by the factor *optimism. */
tw_status tw_control_noise(const tw_draws *draws, const double *controls, double ess, double *noise,
                           double *optimism);

#endif
