/* Tapered ERGMs (Fellows and Handcock 2017; Blackburn and Handcock 2022). The log-weight of a network loses
 * the sum of penalty * (statistic - centre)^2, which is an offset after the statistics that it tapers. */
#ifndef TW_ERGM_TAPER_H
#define TW_ERGM_TAPER_H

#include "ergm/estimate.h"
#include "ergm/terms/type.h"

typedef struct tw_taper {
    size_t count;
    const double *penalties, *centres;
    bool follows_data; /* the centres are the observed statistics, and so are estimates too */
    bool may_tighten;  /* the user left its strength open */
} tw_taper;

#define TW_USUAL_TAPER 2.0

/* The operator Taper. */
tw_status tw_taper_expand(tw_build *build, tw_terms *out);

bool tw_model_is_tapered(const tw_model *model);

/* As tw_ergm_estimate, with standard errors that allow for centres that follow the data. A taper that may be
 * tightened has the coefficient -1, -4, -16 or -64: the first that gives an estimate. */
tw_status tw_estimate_tapered(tw_arena *arena, const tw_model *model, const tw_ergm_settings *settings,
                              tw_run *run, tw_fit *fit, tw_error *err);

#endif
