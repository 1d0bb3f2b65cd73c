/* A saved meta-analysis as a column of a table of models. */
#include <math.h>

#include "commands/saved_fit.h"
#include "report/model_table.h"
#include "table/cells.h"

enum { MOST_TERMS = 5000 };

tw_status tw_saved_meta_read(tw_arena *arena, tw_saved_fit *saved, tw_error *err)
{
    tw_fit *fit = &saved->fit;
    const tw_table *meta = tw_result_get_table(saved->result, "meta");
    const char *const *terms = tw_table_texts(meta, "term");
    const double *means = tw_table_numbers(meta, "mean");
    const double *errors = tw_table_numbers(meta, "std_error");
    const double *p = tw_table_numbers(meta, "p");
    const double *spreads = tw_table_numbers(meta, "between_sd");
    const double *groups = tw_table_numbers(meta, "groups");
    const char **names = NULL;
    tw_combined *combined = NULL;
    bool sound =
        terms != NULL && means != NULL && errors != NULL && p != NULL && spreads != NULL && groups != NULL;
    size_t count = 0;
    for (size_t row = 0; sound && row < meta->rows; row++) {
        sound = terms[row] != NULL;
        count += isfinite(means[row]) != 0;
    }
    TW_CHECK(sound ? TW_OK : tw_fit_damaged(err, "meta"));
    if (count > MOST_TERMS) {
        return tw_fail(err, TW_BAD_INPUT,
                       "A table takes up to %d of its terms. Choose some with meta --terms.", MOST_TERMS);
    }
    TW_CHECK(TW_NEW(arena, names, count));
    TW_CHECK(TW_NEW(arena, combined, count));
    TW_CHECK(tw_fit_new(arena, count, names, fit));
    fit->converged = true;
    for (size_t row = 0, k = 0; row < meta->rows; row++) {
        if (isfinite(means[row])) {
            names[k] = terms[row];
            fit->estimates[k] = means[row];
            fit->covariance[k * count + k] = errors[row] * errors[row];
            combined[k++] = (tw_combined){p[row], spreads[row], groups[row]};
        }
    }
    saved->combined = combined;
    return TW_OK;
}
