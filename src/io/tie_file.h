/* The ties of one file as it lists them: unsorted, with repeats, their direction not yet settled. */
#ifndef TW_IO_TIE_FILE_H
#define TW_IO_TIE_FILE_H

#include "io/data_file.h"
#include "io/roster.h"

typedef enum {
    TW_LAYOUT_UNSTATED,
    TW_LAYOUT_EDGES,
    TW_LAYOUT_MATRIX,
    TW_LAYOUT_SIENA,
    TW_LAYOUT_SPELLS,
    TW_LAYOUT_NOMINATIONS
} tw_layout;

#define TW_SENDER_HEADINGS "from source sender ego tail src origin from_id source_id ego_id "
#define TW_RECEIVER_HEADINGS "to target receiver alter head dst dest destination to_id target_id alter_id "

/* The first four index a listing's ties. A structural dyad is also listed as present or absent. */
typedef enum {
    TW_TIE_PRESENT,
    TW_TIE_MISSING,
    TW_TIE_ABSENT,
    TW_TIE_STRUCTURAL,
    TW_TIE_BLANK,
    TW_TIE_OTHER
} tw_tie_state;

typedef struct {
    const char *path;
    tw_layout layout;
    tw_ties ties[4]; /* `to` counts within its mode; a matrix lists only structural zeros as absent */
    size_t capacities[4];
    tw_spell *spells; /* in place of those, in that layout */
    size_t spell_count;
    size_t self_ties, ignored; /* left out */
    tw_direction direction;    /* what the file itself says: a column of types, or one filled triangle */
} tw_listing;

typedef enum { TW_AS_LISTED, TW_WEAK, TW_STRONG } tw_symmetry;

/* How a manifest says that a network's files are to be read. What is not given is NULL or empty. */
typedef struct {
    tw_layout layout;
    tw_direction direction;
    tw_symmetry symmetry;
    tw_words missing, ignore, columns;
    const char *wave_column, *tie_if;
} tw_tie_rules;

typedef struct {
    tw_arena *arena; /* of the listings */
    tw_run *run;
    tw_roster *senders, *receivers; /* the same unless there are two modes */
    tw_tie_rules rules;
    const char *group_by; /* or NULL */
    const int *groups;    /* then, each node's */
} tw_tie_reader;

tw_status tw_tie_sheet_open(tw_arena *arena, const tw_tie_reader *reader, const char *path, tw_sheet *out,
                            tw_error *err);
tw_status tw_tie_file_read(const tw_tie_reader *reader, const char *path, tw_listing *out, tw_error *err);

/* The same for a file with a wave_column. The listings go to the reader's arena. */
tw_status tw_wave_file_read(const tw_tie_reader *reader, const char *path, tw_listing **out, size_t *count,
                            tw_error *err);
/* `name` is what messages call the listing. */
tw_status tw_tie_sheet_read(const tw_tie_reader *reader, const tw_sheet *sheet, const char *name,
                            tw_listing *out, tw_error *err);

/* The layouts, and what they share. */
tw_status tw_edge_list_read(const tw_tie_reader *reader, const tw_sheet *sheet, tw_listing *out,
                            tw_error *err);
tw_status tw_tie_matrix_read(const tw_tie_reader *reader, const tw_sheet *sheet, tw_listing *out,
                             tw_error *err);
tw_status tw_spell_list_read(const tw_tie_reader *reader, const tw_sheet *sheet, tw_listing *out,
                             tw_error *err);
tw_status tw_held_ties_read(const tw_tie_reader *reader, const tw_held *held, tw_listing *out, tw_error *err);
tw_status tw_nominations_read(const tw_tie_reader *reader, const tw_sheet *sheet, tw_listing *out,
                              tw_error *err);
/* Whether it is the wave_column, or that of group_by. */
bool tw_column_is_ruled(const tw_tie_reader *reader, const tw_sheet *sheet, size_t column);
/* Whether the first row has names such as from and to; and onset and terminus. */
bool tw_sheet_names_ends(const tw_sheet *sheet);
bool tw_sheet_names_spells(const tw_sheet *sheet);

tw_tie_state tw_tie_state_of(const tw_tie_reader *reader, const char *text);
/* Counts a self-tie and leaves it out. */
tw_status tw_listing_add(const tw_tie_reader *reader, tw_listing *listing, tw_tie_state state, tw_tie tie);
tw_status tw_refuse_tie_code(const tw_sheet *sheet, size_t row, size_t column, tw_error *err);
/* Goes on from a message that says where the code is. TW_BAD_INPUT. */
tw_status tw_explain_tie_code(const char *text, tw_error *err);

/* What tie_if says, as 1, 0 or NaN: of each row below the header, and of each of a matrix's values. `ends`
 * are the columns of ids, in which missing codes mean nothing. */
tw_status tw_judge_rows(tw_arena *scratch, const tw_tie_reader *reader, const tw_sheet *sheet, bool header,
                        const size_t ends[2], const double **out, tw_error *err);
tw_status tw_judge_values(tw_arena *scratch, const tw_tie_reader *reader, const char *path, tw_column values,
                          size_t count, const double **out, tw_error *err);
tw_tie_state tw_verdict_state(double verdict);

/* Turns the listings, one for each wave, into the network's frame and waves. Their lists are reused.
 * `reason` says why the direction was chosen; it is NULL if it was stated. */
tw_status tw_network_settle(const tw_tie_reader *reader, tw_listing *listings, tw_network *network,
                            const char **reason, tw_error *err);
/* Its last step for spells, once the network has its frame. */
tw_status tw_spells_settle(const tw_tie_reader *reader, tw_listing *listing, tw_network *network,
                           const char **reason, tw_error *err);

#endif
