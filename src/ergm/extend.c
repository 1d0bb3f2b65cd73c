#include "ergm/extend.h"

#include <math.h>

#include "base/algebra.h"
#include "ergm/dyads.h"
#include "ergm/exact_draws.h"
#include "ergm/joint_constraints.h"
#include "ergm/missing.h"

/* A statistic with less of its sum of squares left after some others is their combination. */
static const double SPANNED = 1e-8;

static void append_terms(tw_model *joined, const tw_model *part)
{
    for (size_t t = 0; t < part->term_count; t++) {
        joined->terms[joined->term_count + t] = part->terms[t];
        joined->terms[joined->term_count + t].first += joined->count;
    }
    for (size_t k = 0; k < part->count; k++) {
        joined->names[joined->count + k] = part->names[k];
        joined->term_of[joined->count + k] = joined->term_count + part->term_of[k];
    }
    joined->term_count += part->term_count;
    joined->count += part->count;
    joined->reach = part->reach < joined->reach ? part->reach : joined->reach;
    joined->shapes |= part->shapes;
}

tw_status tw_model_join(tw_arena *arena, const tw_model *first, const tw_model *second, const tw_model **out)
{
    tw_model *joined = NULL;
    TW_CHECK(TW_NEW(arena, joined, 1));
    *joined = (tw_model){.view = first->view, .reach = TW_READS_NO_TIES, .constraints = first->constraints};
    TW_CHECK(TW_NEW(arena, joined->terms, first->term_count + second->term_count));
    TW_CHECK(TW_NEW(arena, joined->names, first->count + second->count));
    TW_CHECK(TW_NEW(arena, joined->term_of, first->count + second->count));
    append_terms(joined, first);
    append_terms(joined, second);
    *out = joined;
    return TW_OK;
}

static tw_status measure_statistics(const void *context, const tw_net *net, double *out)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    tw_ties ties = {0};
    TW_TRY(tw_net_list_ties(&arena, net, &ties));
    TW_TRY(tw_model_statistics(context, ties, NULL, out));
done:
    tw_arena_free(&arena);
    return status;
}

tw_status tw_ergm_replicator(tw_arena *arena, const tw_model *model, const tw_fit *fit,
                             const tw_model *extended, bool blank, tw_run *run, tw_replicator *out)
{
    *out = (tw_replicator){.fit = fit,
                           .missing = blank ? model->view.missing : (tw_ties){0},
                           .monitor = {extended->count, extended->names, measure_statistics, extended},
                           .joint = model->view.joint};
    TW_CHECK(tw_net_from_ties(model->view.frame, model->view.ties, &out->observed));
    TW_CHECK(tw_ergm_simulator_at(model, fit->estimates, run, &out->simulator));
    return blank ? TW_OK : tw_ergm_simulator_add_given(arena, model, run, out->simulator);
}

/* Sums over the dyads that are neither missing nor held. With a fit, each is weighted by the variance of its
 * tie. */
typedef struct {
    size_t count;
    const tw_constraints *constraints;
    const tw_fit *fit; /* may be NULL */
    size_t *used;      /* scratch: the gains that are not 0, which are few in a large model */
    double *deviations, *products;
} gain_sums;

static tw_status add_gains(void *context, const tw_dyad_group *group)
{
    gain_sums *sums = context;
    if (group->state == TW_DYAD_MISSING || tw_dyad_is_held(sums->constraints, group->example)) {
        return TW_OK;
    }
    double weight = group->count;
    double excess = 0;
    if (sums->fit != NULL) {
        const double log_odds = tw_log_odds(sums->fit->count, sums->fit->estimates, group->gain);
        const double p = tw_logistic(log_odds);
        weight *= p * tw_logistic(-log_odds);
        excess = group->count * (p - (group->state == TW_DYAD_TIED));
    }
    size_t used = 0;
    for (size_t k = 0; k < sums->count; k++) {
        if (group->gain[k] != 0) {
            sums->used[used++] = k;
        }
    }
    for (size_t a = 0; a < used; a++) {
        const double gain = group->gain[sums->used[a]];
        double *row = sums->products + sums->used[a] * sums->count;
        sums->deviations[sums->used[a]] += excess * gain;
        for (size_t b = 0; b < used; b++) {
            row[sums->used[b]] += weight * (gain * group->gain[sums->used[b]]);
        }
    }
    return TW_OK;
}

static tw_status sum_gains(tw_arena *arena, const tw_model *model, const tw_fit *fit, tw_run *run,
                           gain_sums *out)
{
    *out = (gain_sums){.count = model->count, .constraints = model->constraints, .fit = fit};
    TW_CHECK(TW_NEW(arena, out->used, model->count));
    TW_CHECK(TW_NEW(arena, out->deviations, model->count));
    TW_CHECK(TW_NEW(arena, out->products, model->count * model->count));
    return tw_dyads_visit(model, NULL, add_gains, out, run);
}

tw_status tw_ergm_score_moments(tw_arena *arena, const tw_model *model, const tw_fit *fit,
                                const tw_model *extended, size_t draws, tw_run *run, tw_score_moments *out,
                                tw_error *err)
{
    const size_t count = extended->count;
    if (tw_model_is_independent(extended)) {
        gain_sums sums = {0};
        TW_CHECK(sum_gains(arena, extended, fit, run, &sums));
        *out = (tw_score_moments){count, extended->names, sums.deviations, sums.products, NULL, NULL};
        return TW_OK;
    }
    tw_status status = TW_OK;
    tw_replicator replicator = {0};
    TW_TRY(tw_ergm_replicator(arena, model, fit, extended, false, run, &replicator));
    TW_TRY(tw_simulate_score_moments(arena, &replicator, draws, run, out, err));
done:
    tw_replicator_close(&replicator);
    return status;
}

/* Scales each statistic to a sum of squares of 1, and leaves out the offsets among the first `own`. */
static void standardise(const tw_model *joined, size_t own, double *products, double *scales)
{
    const size_t count = joined->count;
    for (size_t k = 0; k < count; k++) {
        const double squares = products[k * (count + 1)];
        const bool left_out = k < own && joined->terms[joined->term_of[k]].offset;
        scales[k] = squares > 0 && !left_out ? 1 / sqrt(squares) : 0;
    }
    for (size_t cell = 0; cell < count * count; cell++) {
        products[cell] *= scales[cell / count] * scales[cell % count];
    }
}

tw_status tw_model_spans(const tw_model *model, const tw_model *other, tw_run *run, bool *out)
{
    tw_status status = TW_OK;
    tw_arena arena = {0};
    const size_t own = model->count;
    const tw_model *joined = NULL;
    gain_sums sums = {0};
    double *scales = NULL;
    double *block = NULL;
    double *inverse = NULL;
    size_t rank = 0;
    TW_TRY(tw_model_join(&arena, model, other, &joined));
    TW_TRY(sum_gains(&arena, joined, NULL, run, &sums));
    TW_TRY(TW_NEW(&arena, scales, joined->count));
    TW_TRY(TW_NEW(&arena, block, own * own));
    TW_TRY(TW_NEW(&arena, inverse, own * own));
    standardise(joined, own, sums.products, scales);
    for (size_t k = 0; k < own; k++) {
        memcpy(block + k * own, sums.products + k * joined->count, own * sizeof *block);
    }
    TW_TRY(tw_pseudo_inverse(own, block, inverse, &rank));
    for (size_t k = own; k < joined->count; k++) {
        const double *row = sums.products + k * joined->count;
        out[k - own] = row[k] - tw_quadratic(own, inverse, row) < SPANNED;
    }
done:
    tw_arena_free(&arena);
    return status;
}
