/* The inside of a running simulation as tables of numbers, and back. What is read back is checked. */
#ifndef TW_TABLE_PACKING_H
#define TW_TABLE_PACKING_H

#include <stdint.h>

#include "table/result.h"

/* The largest whole number that a cell may hold, and a count of rows that any table has. */
#define TW_LARGEST_PACKED 0x1p53
#define TW_ANY_ROWS SIZE_MAX

/* Tables are named `prefix`, then their own name. */
typedef struct {
    tw_result *result;
    const char *prefix;
} tw_packer;

/* Adds a column for the caller to fill, and its table if that is new. */
tw_status tw_pack_column(tw_packer packer, const char *table, const char *column, tw_type type, size_t rows,
                         double **cells);
/* The same, of one row. */
tw_status tw_pack_number(tw_packer packer, const char *table, const char *column, double value);
/* Words of 64 bits, each as two rows. */
tw_status tw_pack_words(tw_packer packer, const char *table, const char *column, const uint64_t *words,
                        size_t count);

typedef struct {
    const tw_result *result;
    const char *prefix;
    tw_error *err;
} tw_unpacker;

typedef struct {
    double least, most;
    bool whole, may_lack;
} tw_cell_range;

static inline tw_cell_range tw_whole_cells(double least, double most)
{
    return (tw_cell_range){least, most, true, false};
}

/* NULL if there is none. */
const tw_table *tw_unpack_table(const tw_unpacker *from, const char *table);

/* TW_BAD_INPUT, saying that the table is damaged. */
tw_status tw_unpack_refuse(const tw_unpacker *from, const char *table);

/* *rows is how many the table must have, or TW_ANY_ROWS, which becomes how many it has. */
tw_status tw_unpack_column(const tw_unpacker *from, const char *table, const char *column,
                           tw_cell_range range, size_t *rows, const double **cells);
tw_status tw_unpack_number(const tw_unpacker *from, const char *table, const char *column,
                           tw_cell_range range, double *out);
tw_status tw_unpack_flag(const tw_unpacker *from, const char *table, const char *column, bool *out);
tw_status tw_unpack_words(const tw_unpacker *from, const char *table, const char *column, size_t count,
                          uint64_t *words);

#endif
