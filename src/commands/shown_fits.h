/* Saved fits as the commands table and report show them to others: without node-level data. */
#ifndef TW_COMMANDS_SHOWN_FITS_H
#define TW_COMMANDS_SHOWN_FITS_H

#include "commands/saved_fit.h"
#include "report/figure.h"
#include "report/model_table.h"

enum { TW_MOST_SHOWN_FITS = 50 };

typedef struct {
    bool *hidden; /* for each coefficient, basic rates too: it is about one node, or names one */
    size_t hidden_count;
    bool formula_names_nodes;
} tw_hidden_terms;

/* `out->hidden` has room for every coefficient, and the rest of it is zero. */
tw_status tw_find_node_terms(tw_arena *arena, const tw_saved_fit *saved, tw_hidden_terms *out);

/* The coefficients that are not `dropped`, with their part of the trace. */
tw_status tw_fit_without(tw_arena *arena, const tw_fit *fit, const bool *dropped, tw_fit *out);

/* The fit without its basic rates, whose scale is not that of the other coefficients. */
tw_status tw_fit_without_rates(tw_arena *arena, const tw_fit *fit, tw_fit *out);

/* Each array has an item for each of the request's arguments. */
typedef struct {
    size_t count;
    tw_saved_fit *saved;
    tw_hidden_terms *node_terms;
    const char **labels;
    tw_fit *whole;            /* with any basic rates */
    tw_fit *fits;             /* the same without the hidden coefficients */
    tw_model_column *columns; /* of those fits */
} tw_shown_fits;

/* Opens converged fits, labelled by `names` or else Model 1, Model 2... Close them, from {0}, whether or not
 * this succeeds. */
tw_status tw_shown_fits_open(const tw_request *request, tw_strings names, bool with_node_terms,
                             unsigned kinds, tw_shown_fits *out, tw_error *err);
void tw_shown_fits_close(tw_shown_fits *shown);

/* Takes coefficients out of one of `fits`, and of its column. */
tw_status tw_shown_fit_drop(tw_arena *arena, tw_shown_fits *shown, size_t f, const bool *dropped);

/* Draws the coefficients, but not the basic rates, with 95% intervals. */
tw_status tw_shown_fits_plot(tw_arena *arena, const tw_shown_fits *shown, tw_figure *figure, tw_error *err);

/* Adds the tables coefficients (fit, term, estimate, std_error, p) and fits (fit, method, loglik, aic, bic,
 * max_convergence). */
tw_status tw_shown_fits_write(const tw_shown_fits *shown, tw_result *result);

/* A recorded command line without the folders of its files. `formula` may be NULL, or several joined; if it
 * is `withheld`, the word FORMULA takes its place. */
tw_status tw_shown_command(tw_arena *arena, const char *line, const char *formula, bool withheld,
                           const char **out);

#endif
