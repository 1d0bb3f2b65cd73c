/* A fit as the later commands get it from a file. */
#ifndef TW_COMMANDS_SAVED_FIT_H
#define TW_COMMANDS_SAVED_FIT_H

#include "commands/command.h"
#include "ergm/model.h"
#include "infer/fit.h"

/* Besides what tw_fit_write adds, a fit's result has the values formula, title, credit, nodes, fingerprint,
 * command, seed and version. An ERGM's also has network, wave (from 1), ties, directed, two_mode and missing;
 * and, if it has any, constraints and constraints_fingerprint. */
typedef struct {
    const char *path;
    tw_result *result;
    unsigned kind;  /* the TW_OR_ bit of its kind; 0 for an ERGM */
    unsigned needs; /* as it was opened */
    tw_fit fit;
    /* The members of its kind are set if the data were asked for and are there. */
    /* An ERGM, with the data in model->view. A fit to targets has only the held ties there. */
    const tw_model *model;
    /* The egocentric sample behind an ERGM, if any. The model is then on its population. */
    const struct tw_survey *survey;
    const struct tw_saom *saom;
    struct tw_saom_fit *saom_fit;
    const struct tw_dynamic *dynamic;   /* a fit of netest */
    const struct tw_combined *combined; /* a meta-analysis: for each coefficient */
} tw_saved_fit;

enum {
    TW_NEEDS_CONVERGED = 1, /* otherwise TW_NO_ESTIMATE */
    TW_NEEDS_DATA = 2,      /* one saved with --no-data is TW_BAD_INPUT */
    TW_WANTS_DATA = 4,      /* binds the model if the file has its data */
    TW_ONLY_READS = 8,      /* needs the data, but simulates nothing */
    /* The kinds of fit that a command takes besides ERGMs. Each has a row in saved_fit.c. */
    TW_OR_SAOM = 1 << 8,
    TW_OR_NETEST = 1 << 12,
    TW_OR_META = 1 << 13,
    TW_NO_ERGM = 1 << 7, /* only those kinds */
};

static inline tw_status tw_saved_fit_mismatch(tw_error *err)
{
    return tw_fail(
        err, TW_BAD_INPUT,
        "The fit is damaged: its coefficients, formula and data do not match. Fit the model again.");
}

/* Sets the fit to the means of a saved meta-analysis. */
tw_status tw_saved_meta_read(tw_arena *arena, tw_saved_fit *saved, tw_error *err);

/* Errors name the file. Close it, from {0}, whether or not this succeeds. */
tw_status tw_saved_fit_open(const tw_request *request, const char *path, unsigned needs, tw_saved_fit *out,
                            tw_error *err);
void tw_saved_fit_close(tw_saved_fit *saved);

/* For --start: the saved coefficient of each name, or NaN. Refuses a fit that has none of them. */
tw_status tw_saved_fit_start(const tw_request *request, const tw_saved_fit *saved, const char *const *names,
                             size_t count, const double **out, tw_error *err);

/* Whether it is an ERGM fitted to an egocentric sample: see survey_fit.h. */
static inline bool tw_is_survey_fit(const tw_saved_fit *saved)
{
    return tw_result_get_text(saved->result, "survey_fingerprint") != NULL;
}

/* Refuses a fit to targets. `purpose` starts the message, as in "Goodness of fit". */
tw_status tw_saved_fit_require_ties(const tw_saved_fit *saved, const char *purpose, tw_error *err);

/* Without that, their log-likelihoods cannot be compared. */
bool tw_same_constraints(const tw_saved_fit *a, const tw_saved_fit *b);

/* The fit, with each dependent variable's basic rates before its effects if it has any. It then has no trace.
 */
tw_status tw_saved_fit_with_rates(tw_arena *arena, const tw_saved_fit *saved, tw_fit *out, tw_error *err);

/* Whether it has converged, in words. `fit` is that with its rates, under any names. */
tw_status tw_saved_fit_verdict(tw_arena *arena, const tw_saved_fit *saved, const tw_fit *fit,
                               const char **out);

/* Adds the values that say which data and formula a fit is of, and attaches the data if it is to be kept. */
tw_status tw_saved_fit_describe(const tw_request *request, const tw_model *model, const char *formula,
                                tw_result *result);

#endif
