#include "infer/caveat.h"

size_t tw_fit_caveats(const tw_fit *fit, const char *out[TW_MOST_CAVEATS])
{
    size_t count = 0;
    if (fit->tapered) {
        out[count++] = "This is a tapered ERGM: offset(taper) penalises networks whose statistics are far "
                       "from the taper's centres. Its coefficients, standard errors and likelihood depend on "
                       "that penalty, and are not those of the ordinary ERGM. Report it as tapered.";
    }
    if (fit->method == TW_CONTRASTIVE) {
        out[count++] = "This is a contrastive divergence estimate, from short runs that start at the data. "
                       "It only approximates maximum likelihood, its standard errors are rough, and it need "
                       "not reproduce the observed statistics. Use the default method for publication.";
    }
    return count;
}

tw_status tw_note_caveats(const tw_fit *fit, const char *label, tw_result *result)
{
    const char *caveats[TW_MOST_CAVEATS];
    const size_t count = tw_fit_caveats(fit, caveats);
    for (size_t c = 0; c < count; c++) {
        TW_CHECK(tw_result_add_note(result, "%s%s%s", label != NULL ? label : "", label != NULL ? ": " : "",
                                    caveats[c]));
    }
    return TW_OK;
}
