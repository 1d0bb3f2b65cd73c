/* A fitted ERGM with further terms, whose statistics are watched but have no coefficients. */
#ifndef TW_ERGM_EXTEND_H
#define TW_ERGM_EXTEND_H

#include "ergm/model.h"
#include "infer/hypothesis.h"
#include "infer/replicate.h"

/* The terms of both, which may repeat one another, on the first's view and under its constraints. The
 * second's network has the same frame. The result points into both. */
tw_status tw_model_join(tw_arena *arena, const tw_model *first, const tw_model *second, const tw_model **out);

/* Draws from the fit of `model`, and monitors the statistics of `extended`, which starts with it. Missing
 * ties are imputed, unless `blank`. Close the replicator, from {0}, whether or not this succeeds. */
tw_status tw_ergm_replicator(tw_arena *arena, const tw_model *model, const tw_fit *fit,
                             const tw_model *extended, bool blank, tw_run *run, tw_replicator *out);

/* What a score test needs, from the likelihood of the observed dyads: exact if `extended` is
 * dyad-independent, else from that many draws. */
tw_status tw_ergm_score_moments(tw_arena *arena, const tw_model *model, const tw_fit *fit,
                                const tw_model *extended, size_t draws, tw_run *run, tw_score_moments *out,
                                tw_error *err);

/* For each statistic of `other`, whether it is a linear combination of those of `model` that are not offsets,
 * judged by every dyad's change statistics in the observed network. */
tw_status tw_model_spans(const tw_model *model, const tw_model *other, tw_run *run, bool *out);

#endif
