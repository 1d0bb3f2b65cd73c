/* Several networks under one model: the groups of a data set, the transitions between its waves, or both. */
#ifndef TW_DATA_JOINT_H
#define TW_DATA_JOINT_H

#include "data/data.h"

enum { TW_MOST_PARTS = 20000 };

struct tw_joint_part {
    tw_view view; /* of a transition: the later wave's ties, and the earlier one's covariates and `wave` */
    const tw_joint *joint;
    size_t number, group;
    const char *label; /* for messages, such as "Group 'a', waves 1 to 2"; NULL if it is the only group */
    tw_node starts[2]; /* of each of its modes among the nodes of the whole */
    tw_ties previous;  /* the ties that a transition starts from */
};

/* The view of the whole has the parts' nodes side by side, first modes first, and no dyad between parts. */
struct tw_joint {
    const tw_data *source;
    tw_joint_part *parts; /* by group, then time */
    size_t count;
    tw_node most_nodes; /* in one of them */
    bool over_time;
    const char *impute;         /* as it was given; may be NULL */
    size_t imputed, absent;     /* dyads of earlier waves filled in, and nodes left out of transitions */
    struct tw_sharing *sharing; /* what the parts of a model have in common, once there is one */
};

/* As tw_data_view, but groups give a joint view. */
tw_status tw_groups_view(tw_arena *arena, const tw_data *data, const char *network, int64_t wave,
                         tw_view *out, tw_error *err);

/* A part for each pair of successive waves, on the nodes that are present at both. Dyads that are missing in
 * the earlier one are refused, unless the rules in `impute`, such as "previous,0", fill them all. */
tw_status tw_transitions_view(tw_arena *arena, const tw_data *data, const char *network, const char *impute,
                              tw_view *out, tw_error *err);

/* From parts that have their views, groups and labels. Gives each attribute one type in all of them. */
tw_status tw_joint_assemble(tw_arena *arena, tw_joint *joint, tw_view *out, tw_error *err);

static inline tw_node tw_part_node(const tw_joint_part *part, tw_node own)
{
    const tw_node first = part->view.frame.first_mode;
    return first > 0 && own >= first ? part->starts[1] + (own - first) : part->starts[0] + own;
}

static inline tw_tie tw_part_tie(const tw_joint_part *part, tw_tie own)
{
    return (tw_tie){tw_part_node(part, own.from), tw_part_node(part, own.to)};
}

/* The other way. */
static inline tw_tie tw_part_own_tie(const tw_joint_part *part, tw_tie whole)
{
    const tw_node first = part->view.frame.first_mode;
    return (tw_tie){whole.from - part->starts[0], whole.to - part->starts[first > 0] + first};
}

/* Of a node that is not in a second mode. */
const tw_joint_part *tw_joint_part_of(const tw_joint *joint, tw_node node);

/* A part's share of sorted ties of the whole, in its own numbering. */
tw_status tw_part_slice(tw_arena *arena, const tw_joint_part *part, tw_ties whole, tw_ties *out);

/* Its view, with its share of the ties and missing dyads of a view of the whole. */
tw_status tw_part_view(tw_arena *arena, const tw_joint_part *part, const tw_view *whole, tw_view *out);

/* Appends a part's ties to those of the parts before it. */
tw_status tw_part_append(tw_arena *arena, const tw_joint_part *part, tw_ties own, tw_ties *whole,
                         size_t *capacity);

/* A value for each part: n, .NetworkID, .NetworkName, .Time, .TimeID, .TimeDelta, or an attribute that is
 * the same throughout each. The message of a failure has no place. */
tw_status tw_joint_variable(tw_arena *arena, const tw_joint *joint, const char *name, tw_column *out,
                            tw_error *err);

/* Names the part in the message, and returns the status. */
tw_status tw_blame_part(const tw_joint_part *part, tw_status status, tw_error *err);

#endif
