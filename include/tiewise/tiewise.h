/* tiewise: statistical models of networks.
 *
 * Everything is a call of a command, with the arguments and options of the tiewise program, that gives a
 * result of values, tables and notes. The command "help" lists the commands and their options as tables.
 *
 * Calls share only a count of memory; none prints or exits. Different handles may be used on different
 * threads at once. Strings are UTF-8, and those passed in are copied unless a function says otherwise.
 * Numbers in text have a decimal point, whatever the locale. */
#ifndef TIEWISE_TIEWISE_H
#define TIEWISE_TIEWISE_H

#include <stdbool.h>
#include <stddef.h>

#include <tiewise/callbacks.h>
#include <tiewise/cells.h>
#include <tiewise/status.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TW_API __attribute__((visibility("default")))

typedef struct tw_call tw_call;
typedef struct tw_result tw_result;

/* Of the library in use, such as "0.1.0". */
TW_API const char *tw_version(void);

/* Calls. One that has failed keeps its first status and message, and every later function returns that
 * status; so it is enough to check tw_call_run. A NULL call counts as one that ran out of memory. */

/* NULL only if memory runs out. An unknown command gives a call that has failed. */
TW_API tw_call *tw_call_new(const char *command);
TW_API void tw_call_free(tw_call *call);

/* Appends the next argument: a data set, a formula, a saved fit. */
TW_API tw_status tw_call_add_argument(tw_call *call, const char *argument);

/* Each sets an option, named without its dashes: "offset-coef" or "offset_coef". An unknown name, a value
 * that the option cannot take, or setting it again is TW_BAD_INPUT; but a list of strings grows.
 * tw_call_set takes any option's value as it is typed on the command line, and NULL to set a flag. */
TW_API tw_status tw_call_set(tw_call *call, const char *option, const char *text);
TW_API tw_status tw_call_set_flag(tw_call *call, const char *option, bool value);
TW_API tw_status tw_call_set_number(tw_call *call, const char *option, double value);
/* NaN is NA. */
TW_API tw_status tw_call_set_numbers(tw_call *call, const char *option, const double *values, size_t count);
/* The items may hold commas and quotes. */
TW_API tw_status tw_call_set_strings(tw_call *call, const char *option, const char *const *values,
                                     size_t count);

/* Whether the command has such an option and it takes a value, as all but flags do. */
TW_API bool tw_call_takes_value(const tw_call *call, const char *option);

/* Each holds something in memory under a name. Wherever the call would read a file of that name, as an
 * argument, an option's value or in a manifest, it reads this and checks it as it would the file. The result,
 * and the arrays of cells and ids, are NOT copied: they must stay unchanged until the last run has ended. */

/* A fit, or as DATA a result of the command "data". Several calls may hold one result at once. */
TW_API tw_status tw_call_hold_result(tw_call *call, const char *name, const tw_result *result);
/* In YAML or JSON. The name has no slash, and paths in it are from the working folder. */
TW_API tw_status tw_call_hold_manifest(tw_call *call, const char *name, const char *text);
/* For any CSV file with a header. Attributes keep their types. */
TW_API tw_status tw_call_hold_table(tw_call *call, const char *name, const tw_cells *columns, size_t count);
TW_API tw_status tw_call_hold_matrix(tw_call *call, const char *name, const tw_matrix_cells *matrix);
/* An edge list; or, under the layouts matrix and siena, a sparse matrix. */
TW_API tw_status tw_call_hold_ties(tw_call *call, const char *name, const tw_tie_cells *ties);

/* Keeps in memory what an option would write. With "out" a fit holds its data, so that later calls can use
 * it; with "plot" the result holds its figure; and an option that names a FOLDER is set, for tw_call_take. */
TW_API tw_status tw_call_keep(tw_call *call, const char *option);

/* After a run: the data set of a kept FOLDER, as the command "data" would give it; or for a kept "out" after
 * TW_NO_ESTIMATE, the last state. It is the caller's to free. NULL if there is none. */
TW_API tw_result *tw_call_take(tw_call *call, const char *option);

/* Copies the callbacks; NULL removes them. They run under the caller's locale. */
TW_API void tw_call_set_callbacks(tw_call *call, const tw_callbacks *callbacks);

/* Runs the command and writes the files that the options "out" and "plot" name. On TW_OK *result is the
 * caller's to free, and outlives the call; otherwise it is NULL. A call that succeeded may be run again. */
TW_API tw_status tw_call_run(tw_call *call, tw_result **result);

/* Why the call failed and what to try, in one or more lines; "" if it has not. Lasts as long as the call. */
TW_API const char *tw_call_error(const tw_call *call);

/* Results. Whatever these functions give lasts until the result is freed. */

TW_API void tw_result_free(tw_result *result);

/* The name of the command that made it. */
TW_API const char *tw_result_kind(const tw_result *result);

/* A value by name: NaN or NULL if it is absent, missing or of the other sort. True is 1. */
TW_API double tw_result_number(const tw_result *result, const char *name);
TW_API const char *tw_result_text(const tw_result *result, const char *name);

/* Each counts from 0, and gives NULL past the last. */
TW_API const char *tw_result_table_name(const tw_result *result, size_t index);
TW_API const char *tw_result_note(const tw_result *result, size_t index);

/* A table's column, by place or by name; false if there is none. The table NULL is the values, as one row. */
TW_API bool tw_result_column_at(const tw_result *result, const char *table, size_t index, tw_cells *column);
TW_API bool tw_result_column(const tw_result *result, const char *table, const char *name, tw_cells *column);

typedef enum { TW_AS_TEXT, TW_AS_JSON, TW_AS_CSV } tw_rendering;

/* What the program prints: by default, with --json, or with --csv TABLE. Only CSV uses `table`, and an
 * unknown one is TW_BAD_INPUT. The text is added to the result's memory, so one thread at a time. */
TW_API tw_status tw_result_render(tw_result *result, tw_rendering rendering, const char *table,
                                  const char **text);

/* The data that a fit holds, as the command "data" would give them; NULL if it holds none. */
TW_API const tw_result *tw_result_data(const tw_result *result);

/* Files and bytes. On failure these set the error's message and leave nothing to free; on success a result
 * or bytes are the caller's to free. */

typedef struct {
    const char *bytes; /* followed by a NUL */
    size_t length;
    void *owner;
} tw_bytes;

TW_API void tw_bytes_free(tw_bytes *bytes);

/* The file that "out" writes, atomically; without data, as under "no_data". */
TW_API tw_status tw_result_save(const tw_result *result, const char *path, bool with_data, tw_error *err);
TW_API tw_status tw_result_load(const char *path, tw_result **out, tw_error *err);

/* The JSON of such a file, also for a result whose file is a document. A figure is not part of it. */
TW_API tw_status tw_result_to_bytes(const tw_result *result, bool with_data, tw_bytes *out, tw_error *err);
TW_API tw_status tw_result_from_bytes(const char *bytes, size_t length, tw_result **out, tw_error *err);

/* A kept figure, in the format that the name ends in: ".svg", ".png" or ".pdf". */
TW_API tw_status tw_result_draw(const tw_result *result, const char *name, tw_bytes *out, tw_error *err);
TW_API tw_status tw_result_save_figure(const tw_result *result, const char *path, tw_error *err);

/* One group's fit, from the result of a call with "each"; or its data, from a result of "data". */
TW_API tw_status tw_result_group(const tw_result *result, const char *group, tw_result **out, tw_error *err);

#ifdef __cplusplus
}
#endif

#endif
