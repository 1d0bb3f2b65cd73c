/* What must be said wherever a tapered fit, or one by contrastive divergence, is shown. */
#ifndef TW_INFER_CAVEAT_H
#define TW_INFER_CAVEAT_H

#include "infer/fit.h"

enum { TW_MOST_CAVEATS = 2 };

/* A paragraph each. Returns how many. */
size_t tw_fit_caveats(const tw_fit *fit, const char *out[TW_MOST_CAVEATS]);

/* Adds them as notes. The label, which names the fit among several, may be NULL. */
tw_status tw_note_caveats(const tw_fit *fit, const char *label, tw_result *result);

#endif
