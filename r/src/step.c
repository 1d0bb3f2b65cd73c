/* Reading and changing a run of netsim from the function that it calls at each step. */
#include "binding.h"

static tw_step *step_of(SEXP pointer)
{
    tw_step *step = R_ExternalPtrAddr(pointer);
    if (step == NULL) {
        twr_check(TW_BAD_INPUT, "A step can be used only until the function that it was given to returns.");
    }
    return step;
}

SEXP twr_step_names(SEXP pointer, SEXP part)
{
    const tw_step *step = step_of(pointer);
    const tw_step_part which = (tw_step_part)Rf_asInteger(part);
    size_t count = 0;
    while (tw_step_name(step, which, count) != NULL) {
        count++;
    }
    SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
    for (size_t k = 0; k < count; k++) {
        SET_STRING_ELT(names, (R_xlen_t)k, twr_char(tw_step_name(step, which, k)));
    }
    UNPROTECT(1);
    return names;
}

SEXP twr_step_get(SEXP pointer, SEXP part, SEXP name)
{
    tw_cells cells;
    tw_error err = {""};
    twr_check(tw_step_get(step_of(pointer), (tw_step_part)Rf_asInteger(part), twr_text(name), &cells, &err),
              err.message);
    return twr_vector_of(&cells);
}

SEXP twr_step_set(SEXP pointer, SEXP part, SEXP name, SEXP values)
{
    const bool text = TYPEOF(values) == STRSXP;
    SEXP plain = PROTECT(text ? values : Rf_coerceVector(values, REALSXP));
    const size_t rows = (size_t)XLENGTH(plain);
    const char **texts = text ? (const char **)R_alloc(rows + 1, sizeof *texts) : NULL;
    for (size_t k = 0; text && k < rows; k++) {
        texts[k] = twr_text_at(plain, (R_xlen_t)k);
    }
    const tw_cells cells = {twr_text(name), text ? TW_CELLS_TEXT : TW_CELLS_REAL, rows,
                            text ? NULL : REAL_RO(plain), texts};
    tw_error err = {""};
    twr_check(tw_step_set(step_of(pointer), (tw_step_part)Rf_asInteger(part), &cells, &err), err.message);
    UNPROTECT(1);
    return R_NilValue;
}
