/* From files that no manifest describes to a first manifest: what each file is, then how they fit together.
 */
#ifndef TW_IMPORT_IMPORT_H
#define TW_IMPORT_IMPORT_H

#include "io/nominees.h"
#include "io/tie_file.h"

enum { TW_MOST_IMPORTED = 200 };

#define TW_ID_HEADINGS "id case_id node_id respondent pupil student actor node name label "

/* Those up to TW_ROLE_GRAPH hold ties. */
typedef enum {
    TW_ROLE_UNKNOWN,
    TW_ROLE_EDGES,
    TW_ROLE_MATRIX,
    TW_ROLE_SPELLS,
    TW_ROLE_NOMINATIONS,
    TW_ROLE_GRAPH,
    TW_ROLE_NODES,
    TW_ROLE_SECOND_MODE,
    TW_ROLE_ATTRIBUTES,
    TW_ROLE_DYADIC,
    TW_ROLE_PRESENCE,
    TW_ROLE_EGOS,
    TW_ROLE_ALTERS,
    TW_ROLES
} tw_role;

/* What the user calls it, and what a sentence does. */
const char *tw_role_word(tw_role role);
const char *tw_role_phrase(tw_role role);

/* Columns whose names differ only in a number, in its order: friend1, friend2; or p1_age, p2_age. Or one
 * column whose cells list ids. */
typedef struct {
    const char *name;
    bool of_partners; /* the number follows a word such as p or alter */
    size_t *columns;
    size_t count, capacity;
    bool chosen; /* it holds nominations, or an attribute of a wide survey's partners */
} tw_family;

typedef struct tw_imported {
    const char *path;
    tw_role role;
    bool stated; /* by the user */
    tw_sheet sheet;
    bool header;
    size_t id, wave, group; /* columns; the last two may be TW_NOT_FOUND */
    tw_index ids;           /* may be empty for an edge list */
    bool ids_repeat;
    tw_family *families;
    size_t family_count;
    const struct tw_imported *second_mode; /* of its ties, or NULL */
} tw_imported;

typedef struct {
    tw_arena *arena;
    tw_imported *files;
    size_t count;
    const tw_imported *nodes; /* the table of nodes or egos, or NULL */
    const char *manifest;     /* the path of the one to write */
    const char *encoding;     /* or NULL */
    tw_direction direction;
    tw_words missing, ignore; /* codes that the user has explained */
    const char *tie_if;       /* or NULL */
} tw_import;

/* How the filled cells of some columns lie. */
typedef struct {
    size_t filled, known, numbers;
    size_t repeats; /* cells equal to the one before them in the row */
    size_t lists;   /* cells with several known ids */
} tw_id_tally;

static inline bool tw_role_has_ties(tw_role role)
{
    return role != TW_ROLE_UNKNOWN && role <= TW_ROLE_GRAPH;
}

static inline const char *tw_imported_heading(const tw_imported *file, size_t column)
{
    return tw_sheet_heading(&file->sheet, tw_sheet_header_is_short(&file->sheet), column);
}

/* Reads the file and finds its ids and families. Gives it a role if its own shape settles that. */
tw_status tw_imported_open(const tw_import *import, tw_imported *file, tw_run *run, tw_error *err);

tw_status tw_find_families(tw_arena *arena, tw_imported *file);

/* Adds the families of one column. `id` is the column whose values the families hold, or else file->id. */
tw_status tw_find_respondents(tw_arena *arena, tw_imported *file, size_t *id);
bool tw_speaks_of_naming(const char *heading);
/* With that column's values as those who can be named. */
tw_status tw_imported_nominees(tw_arena *arena, const tw_imported *file, size_t column, tw_nominees *out);
tw_status tw_count_named(const tw_imported *file, const tw_family *family, tw_nominees *nominees,
                         tw_id_tally *out);

/* The columns of an edge list's senders and receivers. */
void tw_imported_ends(const tw_imported *file, size_t ends[2]);
size_t tw_imported_value_column(const tw_imported *file);

/* The values other than 0, 1 and missing ones that a matrix or edge list has for its ties: at most `most`. */
tw_status tw_imported_codes(tw_arena *arena, const tw_imported *file, size_t most, tw_words *out);

/* Gives every file a role, by how the ids of one recur in another; or refuses, naming the readings. */
tw_status tw_import_settle(tw_import *import, tw_error *err);

bool tw_imported_are_waves(const tw_imported *a, const tw_imported *b);

/* The files whose names differ from this one's in a number. None, if an earlier file is among them. */
tw_status tw_imported_waves(const tw_import *import, const tw_imported *file, tw_words *out, tw_error *err);

/* The first few in the file and its later waves: odd values of ties, or the strangers that a family names. */
tw_status tw_unexplained_codes(const tw_import *import, const tw_imported *file, const tw_family *family,
                               tw_words *out);

/* Whether the codes are those of a SIENA matrix, whose own it then takes out. */
bool tw_take_structural_codes(const tw_imported *file, tw_words *codes);

/* From the manifest's folder, unless the two have only the root in common. */
tw_status tw_drafted_path(const tw_import *import, const char *path, const char **out, tw_error *err);

/* The manifest's text. What the files cannot tell is there as comments. */
tw_status tw_import_draft(const tw_import *import, const char **out, tw_error *err);

#endif
