/* The nodes of one mode while a data set is being read: their table, and their numbers by id. */
#ifndef TW_IO_ROSTER_H
#define TW_IO_ROSTER_H

#include "base/index.h"
#include "data/data.h"
#include "io/cell.h"
#include "io/sheet.h"

/* Without a node table, start with {.ids.arena = scratch, .open = true}. */
typedef struct {
    tw_index ids;
    const tw_table *table; /* NULL without a node table */
    const char *path;      /* of the file that lists the nodes */
    bool open;             /* no file does, so each new id is a new node */
    /* Where ids repeat across groups: the column that every file then needs, to say which group it means. */
    const char *scope;
    tw_text key;
    struct tw_value_labels *labels; /* that the files so far gave to its ids; or NULL */
} tw_roster;

/* A name with its files, columns or codes, and where a manifest gives it. */
typedef struct {
    const char *name;
    size_t line;
    tw_words list;
} tw_manifest_item;

typedef struct {
    tw_manifest_item *items;
    size_t count;
} tw_manifest_items;

/* What is not given is NULL or empty. */
typedef struct {
    const char *id_column, *group_by, *wave_column;
    tw_manifest_items missing;  /* codes, by column or by family */
    bool *used;                 /* marks each of those that some column has taken */
    tw_manifest_items families; /* names for several columns */
    tw_words nominations;       /* the columns that some network takes nominations from */
} tw_roster_rules;

/* Empties the cells that hold a missing code. `family`, if not NULL, is a name for all the sheet's columns.
 */
void tw_sheet_blank_missing(const tw_sheet *sheet, bool header, const char *family, const char *const *names,
                            const tw_roster_rules *rules);

/* As tw_roster_read would judge it. */
bool tw_node_table_has_header(const tw_sheet *sheet);

/* The table goes to `arena`; the roster's index has its own. */
tw_status tw_roster_read(tw_arena *arena, const char *path, const tw_roster_rules *rules, tw_run *run,
                         tw_roster *roster, tw_error *err);

/* What the index calls the node that has that id in the sheet's row: the id, unless the roster has a scope.
 * It lasts until the next call. */
tw_status tw_roster_key(tw_roster *roster, const char *id, const tw_sheet *sheet, size_t row,
                        const char **out, tw_error *err);

bool tw_roster_has(const tw_roster *roster, const char *id);

/* The node that a cell of the sheet's row names. An open roster adds it; any other refuses a stranger. */
tw_status tw_roster_node(tw_roster *roster, const char *id, const tw_sheet *sheet, size_t row, tw_node *out,
                         tw_error *err);

/* Refuses a column of ids in which a code has another value label than it had elsewhere. */
tw_status tw_roster_check_labels(tw_roster *roster, const tw_sheet *sheet, size_t column, tw_error *err);

/* Makes the table of a roster that has none. Ids met in edge lists are sorted, so that the order of the
 * rows does not matter; `places`, in the index's arena, then has each node's new number. Else it is NULL.
 * Ids that seem to be one, typed in two ways, are refused as a fault of `source`. */
tw_status tw_roster_finish(tw_arena *arena, tw_roster *roster, const char *source, const tw_node **places,
                           tw_error *err);

#endif
