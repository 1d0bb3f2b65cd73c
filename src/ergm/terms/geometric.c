#include "ergm/terms/geometric.h"

#include "ergm/terms/derived.h"
#include "ergm/terms/sharing.h"

#include <float.h>

static tw_status read_decay(tw_build *build, const char *name, double least, tw_decay *out)
{
    TW_CHECK(tw_arg_flag(build, "fixed", &out->fixed));
    TW_CHECK(tw_arg_number(build, name, least, INFINITY, &out->decay));
    if (out->fixed && isnan(out->decay)) {
        return tw_refuse(build, NULL, "A fixed %s needs a value, as in %s.", name, build->type->example);
    }
    build->term->curved = !out->fixed;
    if (!out->fixed && build->scope->parametric) {
        if (tw_arg_given(build, "attr") != NULL) {
            return tw_refuse(build, "attr", "With an attribute, give a decay and fixed=TRUE.");
        }
        out->fixed = true;
        out->decay = build->point != NULL ? build->point->decay : 1;
    }
    out->name = tw_words(build, "%s", tw_expr_number_name(out->decay).text);
    return TW_OK;
}

tw_status tw_arg_decay(tw_build *build, size_t largest, tw_decay *out)
{
    double cutoff = 0;
    if (tw_arg_given(build, "alpha") != NULL) {
        return tw_refuse(build, "alpha", "What older versions of ergm called 'alpha' is 'decay'.");
    }
    TW_CHECK(read_decay(build, "decay", 0, out));
    TW_CHECK(tw_arg_number(build, "cutoff", 1, INFINITY, &cutoff));
    /* The parts of a joint model must all give the same counts. */
    out->cutoff = (size_t)fmin(cutoff, build->view->part != NULL ? fmax(tw_build_most_nodes(build) - 1, 1)
                                                                 : (double)largest);
    return TW_OK;
}

tw_status tw_arg_lambda(tw_build *build, tw_decay *out)
{
    return read_decay(build, "lambda", TW_LEAST_LAMBDA, out);
}

double tw_decay_ratio(double decay)
{
    return 0 - expm1(-decay);
}

tw_status tw_geometric_steps(tw_arena *arena, double ratio, size_t count, double **out)
{
    TW_CHECK(TW_NEW(arena, *out, count));
    double step = 1;
    /* Those too small for a normal double stay 0: arithmetic on them is slow. */
    for (size_t k = 0; k < count && fabs(step) >= DBL_MIN; k++) {
        (*out)[k] = step;
        step *= ratio;
    }
    return TW_OK;
}

tw_status tw_decay_steps(tw_build *build, double ratio, size_t count, double **out)
{
    TW_CHECK(tw_geometric_steps(build->arena, ratio, count, out));
    for (size_t k = count; build->point != NULL && build->point->derivative && k-- > 0;) {
        (*out)[k] = k > 0 ? (double)k * (*out)[k - 1] : 0;
    }
    return TW_OK;
}

tw_status tw_running_totals(tw_arena *arena, const double *steps, size_t count, double **out)
{
    TW_CHECK(TW_NEW(arena, *out, count + 1));
    for (size_t k = 0; k < count; k++) {
        (*out)[k + 1] = (*out)[k] + steps[k];
    }
    return TW_OK;
}

void tw_suggest_smaller_decay(tw_build *build, double decay, const char *rest)
{
    const double smaller = decay > 1 ? 0.5 : decay > 0.25 ? 0.25 : 0.1;
    if (smaller < decay) {
        build->term->steadier =
            tw_words(build, "%s(%s, fixed=TRUE%s)", build->type->name, tw_number_name(smaller).text, rest);
    }
}

tw_status tw_check_cutoff(tw_build *build, tw_term beyond, size_t cutoff, const char *counted)
{
    double none = 0;
    double found = 0;
    beyond.count = 1;
    beyond.empty = &none;
    TW_CHECK(tw_term_statistics(&beyond, build->frame, build->view->ties, &found));
    return found == 0 ? TW_OK
                      : tw_refuse(build, "cutoff",
                                  "The number of %s reaches more than the cutoff, %zu. Raise 'cutoff', or "
                                  "give a decay with fixed=TRUE, which has no cutoff.",
                                  counted, cutoff);
}
