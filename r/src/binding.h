/* What the files of the R binding share. R's errors jump, so whatever the library allocates belongs to an
 * external pointer before R is called again. */
#ifndef TW_R_BINDING_H
#define TW_R_BINDING_H

#define R_NO_REMAP
#include <R.h>
#include <Rinternals.h>

#include <R_ext/Rdynload.h>
#include <tiewise/step.h>
#include <tiewise/tiewise.h>

/* The R side has made every string UTF-8. NA is NULL. */
static inline const char *twr_text_at(SEXP texts, R_xlen_t place)
{
    SEXP text = STRING_ELT(texts, place);
    return text == NA_STRING ? NULL : CHAR(text);
}

static inline const char *twr_text(SEXP text)
{
    return CHAR(STRING_ELT(text, 0));
}

static inline SEXP twr_char(const char *text)
{
    return text == NULL ? NA_STRING : Rf_mkCharCE(text, CE_UTF8);
}

/* call.c */
tw_call *twr_call_of(SEXP call);
SEXP twr_call_new(SEXP command);
SEXP twr_call_free(SEXP call);
SEXP twr_call_add(SEXP call, SEXP argument);
SEXP twr_call_set(SEXP call, SEXP option, SEXP text);
SEXP twr_call_set_strings(SEXP call, SEXP option, SEXP texts);
SEXP twr_call_keep(SEXP call, SEXP option);
SEXP twr_call_take(SEXP call, SEXP option);
SEXP twr_hold_result(SEXP call, SEXP name, SEXP stored);
SEXP twr_hold_manifest(SEXP call, SEXP name, SEXP text);
SEXP twr_hold_table(SEXP call, SEXP name, SEXP columns);
SEXP twr_hold_matrix(SEXP call, SEXP name, SEXP matrix, SEXP row_ids, SEXP column_ids);
SEXP twr_hold_ties(SEXP call, SEXP name, SEXP shape, SEXP from, SEXP to, SEXP values);

/* run.c */
/* The function itself is given to the run. */
SEXP twr_hold_step(SEXP call, SEXP name);
SEXP twr_call_run(SEXP call, SEXP on_message, SEXP on_progress, SEXP on_step);

/* step.c */
SEXP twr_step_names(SEXP pointer, SEXP part);
SEXP twr_step_get(SEXP pointer, SEXP part, SEXP name);
SEXP twr_step_set(SEXP pointer, SEXP part, SEXP name, SEXP values);

/* stored.c: a result is, to R, the raw vector of its saved file. */
void twr_stored_register(DllInfo *dll);
/* Without a result yet: have the library write one to *slot, which the vector then owns. */
SEXP twr_stored_new(tw_result ***slot);
/* Of a result that `owner` owns. */
SEXP twr_stored_within(SEXP owner, const tw_result *result);
/* The same vector, or for plain bytes one that has their result. */
SEXP twr_stored_open(SEXP stored);
/* Of a vector that is open. */
tw_result *twr_stored_result(SEXP stored);
SEXP twr_stored_figure(SEXP stored, SEXP ending);
/* Raises the R condition for a status other than TW_OK. */
void twr_check(tw_status status, const char *message);

/* lazy_texts.c */
void twr_lazy_texts_register(DllInfo *dll);
/* Of a column of the result that `owner` has open. */
SEXP twr_lazy_texts(SEXP owner, const tw_cells *cells);

/* result.c */
SEXP twr_vector_of(const tw_cells *cells);
SEXP twr_result_contents(SEXP stored);
SEXP twr_result_names(SEXP stored);
SEXP twr_result_text(SEXP stored);
SEXP twr_result_data(SEXP stored);
SEXP twr_result_group(SEXP stored, SEXP group);
SEXP twr_result_save(SEXP stored, SEXP path, SEXP with_data);
SEXP twr_result_load(SEXP path);

/* convert.c */
SEXP twr_number_text(SEXP numbers);
SEXP twr_network_edges(SEXP edges);
SEXP twr_network_cells(SEXP nodes, SEXP attribute);

#endif
