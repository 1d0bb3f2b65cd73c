/* The relative importance of effects, after Indlekofer and Brandes (2013), doi:10.1017/nws.2013.21. */
#ifndef TW_SAOM_IMPORTANCE_H
#define TW_SAOM_IMPORTANCE_H

#include "saom/estimate.h"

/* Looks at each actor's options as each period begins, so it simulates nothing. Rate effects have no rows.
 * Adds importance: variable, term, period, share, shift, spread; by effect, then period certainty:  variable,
 * period, certainty */
tw_status tw_saom_importance(const tw_saom *model, const tw_fit *fit, tw_run *run, tw_result *result);

#endif
