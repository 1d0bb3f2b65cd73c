/* Reading a result into R's lists and vectors. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "binding.h"

static bool fits_integers(const tw_cells *cells)
{
    for (size_t k = 0; k < cells->rows; k++) {
        if (fabs(cells->numbers[k]) > INT_MAX) {
            return false;
        }
    }
    return true;
}

/* Rows that repeat an id share its bytes, so R need not look each one up. */
static void fill_texts(SEXP vector, const tw_cells *cells)
{
    enum { BITS = 13 };
    struct {
        const char *text;
        SEXP made; /* kept alive by the vector */
    } recent[1 << BITS];
    const int bits = cells->rows < 1 << BITS ? 1 : BITS;
    memset(recent, 0, sizeof *recent << bits);
    for (size_t k = 0; k < cells->rows; k++) {
        const char *text = cells->texts[k];
        const size_t slot = (uintptr_t)text * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits);
        if (text == NULL || recent[slot].text != text) {
            recent[slot].text = text;
            recent[slot].made = twr_char(text);
        }
        SET_STRING_ELT(vector, (R_xlen_t)k, recent[slot].made);
    }
}

SEXP twr_vector_of(const tw_cells *cells)
{
    const R_xlen_t rows = (R_xlen_t)cells->rows;
    const bool whole = cells->type == TW_CELLS_INTEGER && fits_integers(cells);
    const SEXPTYPE type = cells->type == TW_CELLS_TEXT      ? STRSXP
                          : cells->type == TW_CELLS_LOGICAL ? LGLSXP
                          : whole                           ? INTSXP
                                                            : REALSXP;
    SEXP vector = PROTECT(Rf_allocVector(type, rows));
    if (type == STRSXP) {
        fill_texts(vector, cells);
    } else if (type == REALSXP) {
        double *out = REAL(vector);
        for (R_xlen_t k = 0; k < rows; k++) {
            out[k] = isnan(cells->numbers[k]) ? NA_REAL : cells->numbers[k];
        }
    } else {
        int *out = type == LGLSXP ? LOGICAL(vector) : INTEGER(vector);
        for (R_xlen_t k = 0; k < rows; k++) {
            out[k] = isnan(cells->numbers[k]) ? NA_INTEGER : (int)cells->numbers[k];
        }
    }
    UNPROTECT(1);
    return vector;
}

/* The table NULL is the values. */
static SEXP column_names(SEXP stored, const char *table)
{
    const tw_result *result = twr_stored_result(stored);
    tw_cells cells;
    size_t count = 0;
    while (tw_result_column_at(result, table, count, &cells)) {
        count++;
    }
    SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
    for (size_t k = 0; tw_result_column_at(result, table, k, &cells); k++) {
        SET_STRING_ELT(names, (R_xlen_t)k, twr_char(cells.name));
    }
    UNPROTECT(1);
    return names;
}

static SEXP columns_of(SEXP stored, const char *table)
{
    enum { LONG_COLUMN = 10000 };
    const tw_result *result = twr_stored_result(stored);
    SEXP names = PROTECT(column_names(stored, table));
    SEXP columns = PROTECT(Rf_allocVector(VECSXP, XLENGTH(names)));
    tw_cells cells;
    for (size_t k = 0; tw_result_column_at(result, table, k, &cells); k++) {
        const bool waits = cells.type == TW_CELLS_TEXT && cells.rows >= LONG_COLUMN;
        SET_VECTOR_ELT(columns, (R_xlen_t)k, waits ? twr_lazy_texts(stored, &cells) : twr_vector_of(&cells));
    }
    Rf_setAttrib(columns, R_NamesSymbol, names);
    UNPROTECT(2);
    return columns;
}

static SEXP texts_of(const tw_result *result, const char *(*text_at)(const tw_result *, size_t))
{
    size_t count = 0;
    while (text_at(result, count) != NULL) {
        count++;
    }
    SEXP texts = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
    for (size_t k = 0; k < count; k++) {
        SET_STRING_ELT(texts, (R_xlen_t)k, twr_char(text_at(result, k)));
    }
    UNPROTECT(1);
    return texts;
}

static SEXP map_tables(SEXP stored, SEXP (*read)(SEXP, const char *))
{
    SEXP names = PROTECT(texts_of(twr_stored_result(stored), tw_result_table_name));
    SEXP tables = PROTECT(Rf_allocVector(VECSXP, XLENGTH(names)));
    for (R_xlen_t k = 0; k < XLENGTH(names); k++) {
        SET_VECTOR_ELT(tables, k, read(stored, twr_text_at(names, k)));
    }
    Rf_setAttrib(tables, R_NamesSymbol, names);
    UNPROTECT(2);
    return tables;
}

SEXP twr_result_contents(SEXP stored)
{
    SEXP opened = PROTECT(twr_stored_open(stored));
    const tw_result *result = twr_stored_result(opened);
    SEXP all = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"kind", "values", "tables", "notes", ""}));
    SET_VECTOR_ELT(all, 0, Rf_ScalarString(twr_char(tw_result_kind(result))));
    SET_VECTOR_ELT(all, 1, columns_of(opened, NULL));
    SET_VECTOR_ELT(all, 2, map_tables(opened, columns_of));
    SET_VECTOR_ELT(all, 3, texts_of(result, tw_result_note));
    UNPROTECT(2);
    return all;
}

/* Each table's headings, without its cells. */
SEXP twr_result_names(SEXP stored)
{
    SEXP names = map_tables(PROTECT(twr_stored_open(stored)), column_names);
    UNPROTECT(1);
    return names;
}

SEXP twr_result_text(SEXP stored)
{
    const char *text = NULL;
    tw_result *result = twr_stored_result(PROTECT(twr_stored_open(stored)));
    twr_check(tw_result_render(result, TW_AS_TEXT, NULL, &text), "This result cannot be laid out as text.");
    SEXP shown = Rf_ScalarString(twr_char(text));
    UNPROTECT(1);
    return shown;
}

SEXP twr_result_data(SEXP stored)
{
    SEXP owner = PROTECT(twr_stored_open(stored));
    const tw_result *data = tw_result_data(twr_stored_result(owner));
    SEXP found = data == NULL ? R_NilValue : twr_stored_within(owner, data);
    UNPROTECT(1);
    return found;
}

SEXP twr_result_group(SEXP stored, SEXP group)
{
    const tw_result *result = twr_stored_result(PROTECT(twr_stored_open(stored)));
    tw_result **slot = NULL;
    SEXP part = PROTECT(twr_stored_new(&slot));
    tw_error err;
    twr_check(tw_result_group(result, twr_text(group), slot, &err), err.message);
    UNPROTECT(2);
    return part;
}

SEXP twr_result_save(SEXP stored, SEXP path, SEXP with_data)
{
    const tw_result *result = twr_stored_result(PROTECT(twr_stored_open(stored)));
    tw_error err;
    twr_check(tw_result_save(result, twr_text(path), Rf_asLogical(with_data) == TRUE, &err), err.message);
    UNPROTECT(1);
    return R_NilValue;
}

SEXP twr_result_load(SEXP path)
{
    tw_result **slot = NULL;
    SEXP stored = PROTECT(twr_stored_new(&slot));
    tw_error err;
    twr_check(tw_result_load(twr_text(path), slot, &err), err.message);
    UNPROTECT(1);
    return stored;
}
