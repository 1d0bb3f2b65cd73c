#include "commands/given_coefficients.h"

#include "commands/simulate.h"
#include "ergm/curve.h"

tw_status tw_given_coefficients_read(tw_arena *arena, const tw_model *model, tw_reals coef,
                                     const double *estimates, tw_given_coefficients *out, tw_error *err)
{
    const char **names = NULL;
    double *parameters = NULL;
    size_t wanted = 0;
    TW_CHECK(TW_NEW(arena, names, model->count));
    TW_CHECK(TW_NEW(arena, parameters, model->count));
    for (size_t k = 0; k < model->count; k++) {
        const tw_term *term = &model->terms[model->term_of[k]];
        if (term->preset != NULL) {
            parameters[k] = estimates != NULL ? estimates[k] : term->preset[k - term->first];
        } else {
            parameters[k] = wanted < coef.count ? coef.items[wanted] : 0;
            names[wanted++] = model->names[k];
        }
    }
    TW_CHECK(tw_simulate_check_coef(coef, names, wanted, estimates != NULL, err));
    out->parameters = coef.count == 0 && estimates != NULL ? estimates : parameters;
    return tw_curves_place(arena, model, out->parameters, &out->coefficients, err);
}
