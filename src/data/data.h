/* A data set: nodes, networks over waves, and covariates. Read-only once built. */
#ifndef TW_DATA_DATA_H
#define TW_DATA_DATA_H

#include "graph/net.h"
#include "table/result.h"

enum { TW_MOST_NODES = 100000000 };

/* Each is sorted by tw_tie_compare, without repeats or self-ties. No dyad is both missing and in another. */
typedef struct {
    tw_ties present, missing;
    tw_ties structural; /* dyads that cannot change: ones if they are also present, else zeros */
} tw_wave;

/* A tie that is active while onset <= t < terminus. Either may be infinite. */
typedef struct {
    tw_tie tie;
    double onset, terminus;
} tw_spell;

/* A wave's three lists, for what treats them alike. */
typedef enum { TW_PRESENT_DYADS, TW_MISSING_DYADS, TW_STRUCTURAL_DYADS } tw_dyad_list;

static inline tw_ties *tw_wave_list(tw_wave *wave, tw_dyad_list list)
{
    return list == TW_PRESENT_DYADS   ? &wave->present
           : list == TW_MISSING_DYADS ? &wave->missing
                                      : &wave->structural;
}

/* What a saved fit calls it. */
const char *tw_dyad_list_name(tw_dyad_list list);

typedef struct {
    const char *name;
    tw_frame frame;
    const tw_table *second_mode; /* laid out as tw_data.nodes; NULL for one mode */
    tw_wave *waves;
    size_t wave_count;
    /* An observed dynamic network has these, and no waves. Sorted by tie, then onset; none overlap. */
    tw_spell *spells;
    size_t spell_count;
} tw_network;

/* A number for each pair, by rows: one matrix, or one for each period. NaN is missing. */
typedef struct {
    const char *name;
    size_t rows, columns;
    double **periods;
    size_t period_count;
} tw_dyadic;

/* A behaviour or changing covariate: the columns of the node table that hold it, in time order. */
typedef struct {
    const char *name;
    bool behavior;
    const char **columns;
    size_t column_count;
} tw_series;

/* When an actor is present, in wave time: 1 is the first wave. */
typedef struct {
    tw_node node;
    double from, to;
} tw_stay;

/* The partners that the nodes of an egocentric sample report. */
typedef struct {
    const tw_table *attributes; /* a row for each alter; no id column */
    const tw_node *egos;        /* who reported each */
    const double *weights;      /* of each ego: finite, not negative, and 1 if none were given */
} tw_alters;

typedef struct tw_data tw_data;

/* All of it lives in the arena that it was read into. */
struct tw_data {
    const char *title, *credit; /* may be NULL */
    const tw_table *nodes;      /* column 0 holds the ids, as text; the rest are attributes */
    tw_network *networks;
    size_t network_count;
    tw_dyadic *dyadic;
    size_t dyadic_count;
    tw_series *series;
    size_t series_count;
    /* Sorted by node, then time; none overlap. A node without one is always present. */
    tw_stay *stays;
    size_t stay_count;
    const tw_alters *alters; /* NULL unless it is an egocentric sample */
    /* Independent groups, none of which has groups. The whole then has only its title and credit. */
    const tw_data **groups;
    const char **group_names;
    size_t group_count;
};

typedef struct tw_joint tw_joint;
typedef struct tw_joint_part tw_joint_part;

/* One network at one wave: what a cross-sectional command works on. */
typedef struct {
    const tw_data *data;
    const tw_network *network;
    size_t wave; /* from 0 */
    tw_frame frame;
    tw_ties ties, missing;
    /* Set if it is several networks side by side, or if it is one of those: see data/joint.h. */
    const tw_joint *joint;
    const tw_joint_part *part;
} tw_view;

/* The pairs that can be tied: of several networks, those within each. */
int64_t tw_view_dyads(const tw_view *view);

bool tw_network_has_structural(const tw_network *network);

/* The most waves that one of its networks has. */
size_t tw_data_waves(const tw_data *data);

/* How many actors are absent at some time between the first wave and the last. */
size_t tw_data_movers(const tw_data *data);
/* How many are absent at a wave, which counts from 0. */
size_t tw_data_absentees(const tw_data *data, size_t wave);

/* name NULL picks the first. A data set of nodes alone gives NULL, and so do groups and an egocentric sample.
 */
tw_status tw_data_network(const tw_data *data, const char *name, const tw_network **out, tw_error *err);

/* network NULL picks the first. wave counts from 1; 0 is allowed if there is only one. A data set of
 * nodes alone gives an undirected network without ties, whose name is empty. Refuses what a view
 * cannot hold: groups, an egocentric sample, spells, and a wave with structural values or absent actors. */
tw_status tw_data_view(const tw_data *data, const char *network, int64_t wave, tw_view *out, tw_error *err);

/* The place from 0 of a wave that is named as for tw_data_view. */
tw_status tw_network_wave(const tw_network *network, int64_t wave, size_t *out, tw_error *err);

/* For a caller that sees to those things itself. The wave counts from 0. The view has no ties if the network
 * is NULL or has spells. */
tw_view tw_network_view(const tw_data *data, const tw_network *network, size_t wave);

const char *tw_view_id(const tw_view *view, tw_node node);

typedef enum { TW_ALL_NODES, TW_FIRST_MODE, TW_SECOND_MODE } tw_mode;

/* An attribute with a row for each of the frame's nodes; those outside `mode` are missing. With
 * TW_ALL_NODES both modes must have it. An unknown name is an error that suggests the nearest. So is a
 * blank within `mode`, naming some nodes and the ways forward, unless blanks are allowed. */
tw_status tw_view_attribute(tw_arena *arena, const tw_view *view, const char *name, tw_mode mode,
                            bool allow_blanks, tw_column *out, tw_error *err);

/* Equal for views with the same frame, ties and missing dyads. Holds no node-level data. */
uint64_t tw_view_fingerprint(const tw_view *view);

/* A data set as values and tables, for a saved fit, and back. Unpacking checks everything, since the file
 * may be damaged; the data then lives in `arena` and may point into `packed`. */
tw_status tw_data_pack(const tw_data *data, tw_result **out);
tw_status tw_data_pack_into(const tw_data *data, tw_result *packed);
tw_status tw_data_unpack(tw_arena *arena, const tw_result *packed, const tw_data **out, tw_error *err);

#endif
