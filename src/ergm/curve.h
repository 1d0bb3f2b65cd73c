/* Curved terms, whose log-weight is not linear in their parameters.
 *
 * Such a term has one statistic for each parameter: the derivatives of its log-weight at some point. So it is
 * an ordinary term to the sampler and the solver, and is moved from point to point by the functions here.
 * They change the model, and every copy of it, so nothing may be reading it at the time. */
#ifndef TW_ERGM_CURVE_H
#define TW_ERGM_CURVE_H

#include "ergm/model.h"
#include "infer/fit.h"

/* Its arrays have an item for each of the term's statistics. */
typedef struct tw_curve {
    /* Makes the statistics span the derivatives at those parameters, and give the exact log-weight there when
     * they have those coefficients. */
    tw_status (*place)(struct tw_curve *self, tw_arena *arena, const double *parameters,
                       const double *coefficients, tw_error *err);
    const double *start, *safe; /* where a search begins, and begins again if that fails */
    const double *lowest, *highest;
    bool relative; /* a parameter's moves are measured against its size */
    /* For a weight and a decay, the term's call with the decay fixed, before and after its value; else NULL.
     */
    const char *before, *after;
    struct tw_curve *twin; /* the next of the same term on other networks, which move together */
    const double *parameters, *coefficients; /* where it was last moved to; NULL if nowhere */
} tw_curve;

/* NULL unless the statistic is one of a curved term. */
static inline const tw_curve *tw_curve_of(const tw_model *model, size_t k)
{
    return model->terms[model->term_of[k]].curve;
}

/* Its statistic is the derivative of the one before it, and so counts in proportion to that one's weight. */
bool tw_is_decay(const tw_model *model, size_t k);
/* A decay, or a parameter of another curved term: no effect on log-odds. */
bool tw_is_nonlinear(const tw_model *model, size_t k);
bool tw_model_is_curved(const tw_model *model);

/* Moves the model to those parameters, one for each statistic, and gives the coefficients that go with them:
 * the same, but 0 for a decay. A parameter out of its range is TW_BAD_INPUT. */
tw_status tw_curves_place(tw_arena *arena, const tw_model *model, const double *parameters,
                          const double **coefficients, tw_error *err);

/* The same for coefficients that differ from those only in the nonlinear rows. They may be the parameters
 * themselves, so that a fit's estimates serve as they are. */
tw_status tw_curves_bend(tw_arena *arena, const tw_model *model, const double *parameters,
                         const double *coefficients, tw_error *err);

/* Moves a model to where another of the same formula is. */
tw_status tw_curves_follow(tw_arena *arena, const tw_model *model, const tw_model *leader, tw_error *err);

/* A curved term's `measure`. With it, an operator does not rely on statistics that it found at the start. */
tw_status tw_curve_measure(const tw_term *term, const tw_net *net, double *out);

/* Turns the covariance of such coefficients into that of the parameters, in place, or back. */
void tw_curves_convert(const tw_model *model, const double *coefficients, bool to_parameters,
                       double *covariance);

/* A copy of a fit whose covariance is that of its estimates taken as coefficients. */
tw_status tw_curves_linear_fit(tw_arena *arena, const tw_model *model, const tw_fit *fit, tw_fit *out);

#endif
