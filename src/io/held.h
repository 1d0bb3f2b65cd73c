/* What a caller holds in memory under a name. Readers look here before they look for a file of that name. */
#ifndef TW_IO_HELD_H
#define TW_IO_HELD_H

#include <tiewise/cells.h>

#include "base/run.h"
#include "data/data.h"

typedef enum {
    TW_HELD_RESULT,
    TW_HELD_MANIFEST,
    TW_HELD_TABLE,
    TW_HELD_MATRIX,
    TW_HELD_TIES,
    TW_HELD_SHEET, /* from a graph file, or read already; while a data set loads */
    TW_HELD_FUNCTION,
    TW_HELD_FOLDER /* an output, which hides no input */
} tw_held_kind;

typedef struct tw_held {
    struct tw_held *next;
    const char *name;
    tw_held_kind kind;
    union {
        const tw_result *result;
        const char *manifest;
        struct {
            const tw_cells *columns; /* at least one, and all of one length */
            size_t count;
        } table;
        tw_matrix_cells matrix;
        tw_tie_cells ties;
        const struct tw_sheet *sheet;
        const struct tw_held_function *function;
        tw_result *written; /* the packed data set; NULL until there is one. Owned */
    };
} tw_held;

/* The input of that name, or NULL. */
const tw_held *tw_held_find(const tw_run *run, const char *name);

/* TW_BAD_INPUT, saying what it is and that `wanted`, such as "a table", belongs there. */
tw_status tw_held_refuse(const tw_held *held, const char *wanted, tw_error *err);

/* Whether the name is that of a result other than a data set, in memory or in a file. */
bool tw_names_result(const tw_run *run, const char *name);

bool tw_output_is_kept(const tw_run *run, const char *folder);

/* As tw_data_check_folder and tw_data_write, unless the caller keeps that folder in memory. */
tw_status tw_output_check_folder(const tw_run *run, const char *folder, tw_error *err);
tw_status tw_output_data(const tw_run *run, const char *folder, const tw_data *data, tw_error *err);

static inline double tw_matrix_cells_at(const tw_matrix_cells *matrix, size_t row, size_t column)
{
    return matrix->values[matrix->by_columns ? column * matrix->rows + row : row * matrix->columns + column];
}

/* Whether it is a matrix in the order of the nodes, which needs no aligning. */
static inline bool tw_held_is_bare_matrix(const tw_held *held)
{
    return held != NULL && held->kind == TW_HELD_MATRIX && held->matrix.row_ids == NULL &&
           held->matrix.column_ids == NULL;
}

#endif
