/* The labels that SPSS, Stata and SAS give to codes. A sheet's cells hold the codes, which ids, nominations
 * and ties need; only attributes take the labels. */
#ifndef TW_IO_VALUE_LABELS_H
#define TW_IO_VALUE_LABELS_H

#include "base/index.h"
#include "io/sheet.h"
#include "table/table.h"

/* Start with {.codes.arena = arena}. */
typedef struct tw_value_labels {
    tw_index codes;
    const char **labels;
    size_t capacity;
} tw_value_labels;

tw_status tw_value_labels_add(tw_value_labels *set, const char *code, const char *label);

/* NULL if the code has none. */
const char *tw_value_label(const tw_value_labels *set, const char *code);

/* For a table whose columns from `first` on were just made from the sheet's named ones. A column whose codes
 * all have labels of their own then holds those, and its codes go to a new column NAME_code. */
tw_status tw_value_labels_apply(tw_arena *scratch, const tw_sheet *sheet, const char *const *names,
                                size_t first, tw_run *run, tw_table *table);

/* The column NAME_code if NAME holds text and that holds numbers; else NAME, or NULL if there is none. For a
 * wave of a long table, NAME.2019, it is NAME_code.2019. */
const tw_column *tw_table_find_codes(const tw_table *table, const char *name);

#endif
