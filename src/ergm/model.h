/* An ERGM formula bound to one network: its terms and their statistics. Read-only once built. */
#ifndef TW_ERGM_MODEL_H
#define TW_ERGM_MODEL_H

#include "base/run.h"
#include "ergm/constraints.h"

enum { TW_MOST_STATISTICS = 5000 };

typedef struct {
    tw_view view;
    tw_term *terms;
    size_t term_count;
    size_t count;                      /* of statistics */
    const char **names;                /* an offset's is offset(name) */
    size_t *term_of;                   /* each statistic's term */
    tw_reach reach;                    /* the widest of its terms' */
    unsigned shapes;                   /* all that its terms ask for */
    const tw_constraints *constraints; /* may be NULL. The sampler and the fit obey them */
} tw_model;

/* A model to count with: a curved term gives the counts behind it. It lives in the arena, and points into the
 * view's data. */
tw_status tw_model_new(tw_arena *arena, const tw_view *view, const char *formula, const tw_model **out,
                       tw_error *err);

/* A model to fit or simulate: a curved term has a statistic for each parameter (ergm/curve.h). The
 * constraints may be NULL. The view's ties are not checked against bd. */
tw_status tw_model_new_constrained(tw_arena *arena, const tw_view *view, const char *formula,
                                   const char *constraints, const tw_model **out, tw_error *err);

/* Either of those. */
tw_status tw_model_read(tw_arena *arena, const tw_view *view, const char *formula, const char *constraints,
                        bool parametric, const tw_model **out, tw_error *err);

/* A model of terms that are already built, without constraints. It shares their array. */
tw_status tw_model_of_terms(tw_arena *arena, const tw_view *view, tw_terms terms, tw_model **out);

/* Of a copy of one term. */
tw_status tw_model_of_term(tw_arena *arena, const tw_view *view, const tw_term *term, tw_model **out);

/* Whether its dyads are independent: neither a term nor a constraint links them. */
static inline bool tw_model_is_independent(const tw_model *model)
{
    return model->reach == TW_READS_NO_TIES && !tw_constraints_couple(model->constraints);
}

/* The same model on a view with these ties, which are sorted, and none missing. */
tw_status tw_model_with_ties(tw_arena *arena, const tw_model *model, tw_ties ties, const tw_model **out);

/* The same model without its constraints. */
tw_status tw_model_unconstrained(tw_arena *arena, const tw_model *model, const tw_model **out);

/* The same model with only those of the view's ties that are held: all that a fit to targets takes from them.
 */
tw_status tw_model_with_held_ties(tw_arena *arena, const tw_model *model, const tw_model **out);

/* Whether two names are equal but for an offset() around either. */
bool tw_same_statistic(const char *a, const char *b);

/* Gives a toggle room for its partners on a graph of the model's frame. One for each thread. */
tw_status tw_toggle_new(tw_arena *arena, const tw_model *model, tw_toggle *out);

/* Sets the model's `count` gains from adding i-j to net, whether or not it is there, and fills the toggle. */
void tw_model_change(const tw_model *model, const tw_net *net, tw_node i, tw_node j, tw_toggle *toggle,
                     double *gain);

/* Of a toggle that has its net and its ends. */
TW_INLINE void tw_toggle_list_partners(tw_toggle *toggle, unsigned shapes)
{
    for (; shapes != 0; shapes &= shapes - 1) {
        const int shape = __builtin_ctz(shapes);
        toggle->partner_count[shape] =
            tw_net_list_common(toggle->net, (tw_side)(shape >> 1), toggle->i, (tw_side)(shape & 1), toggle->j,
                               toggle->partners[shape]);
    }
}

/* Fills a toggle, with the partners of those shapes. */
TW_INLINE void tw_toggle_aim(tw_toggle *toggle, const tw_net *net, tw_node i, tw_node j, unsigned shapes)
{
    toggle->net = net;
    toggle->i = i;
    toggle->j = j;
    toggle->present = net != NULL && tw_net_has(net, i, j);
    tw_toggle_list_partners(toggle, net != NULL ? shapes : 0);
}

/* tw_model_change, for the inner loop of a TW_VECTORISED function. */
TW_INLINE void tw_model_change_inline(const tw_model *model, const tw_net *net, tw_node i, tw_node j,
                                      tw_toggle *toggle, double *gain)
{
    tw_toggle_aim(toggle, net, i, j, model->shapes);
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        term->change(term, toggle, gain + term->first);
    }
}

/* Keeps what rounding loses (Knuth's two-sum), so that a total hardly depends on the order of the ties. */
TW_INLINE void tw_add_exactly(double gain, double *sum, double *lost)
{
    const double total = *sum + gain;
    const double added = total - *sum;
    *lost += (*sum - (total - added)) + (gain - added);
    *sum = total;
}

/* The statistics of the network with those ties, built up from the empty one. `run` may be NULL. */
tw_status tw_model_statistics(const tw_model *model, tw_ties ties, tw_run *run, double *out);
/* The same for a graph. NULL is one without ties. */
tw_status tw_model_measure(const tw_model *model, const tw_net *net, double *out);

#endif
