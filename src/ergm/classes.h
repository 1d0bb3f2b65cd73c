/* Nodes sorted into classes that a model cannot tell apart. */
#ifndef TW_ERGM_CLASSES_H
#define TW_ERGM_CLASSES_H

#include "ergm/model.h"

/* Numbered in order of first member, so the classes of the first mode come first. */
typedef struct {
    size_t count;
    int32_t *of;      /* each node's class */
    tw_node *members; /* by class, then node */
    int32_t *starts;  /* of each class in members, and the end of the last */
} tw_classes;

/* One class for each mode. */
tw_status tw_classes_new(tw_arena *arena, tw_frame frame, tw_classes *out);

tw_status tw_classes_copy(tw_arena *arena, const tw_classes *classes, tw_node nodes, tw_classes *out);

/* Sorts the classes themselves by the block that each lies in, into `peers`, which has room for every node.
 * Without blocks they are all peers. Returns the number of ordered pairs of peers. */
double tw_classes_find_peers(const tw_classes *classes, const int32_t *block_of, tw_classes *peers);

/* Splits the classes so that each has one of the values. NULL gives every node a class of its own. */
tw_status tw_classes_split(tw_classes *classes, tw_node nodes, const double *values);

/* The same for whole numbers. NULL splits none. */
tw_status tw_classes_split_by_labels(tw_classes *classes, tw_node nodes, const int *labels);

/* Splits them by all that the model's terms read about nodes and pairs, and by the constraints' keys. */
tw_status tw_classes_split_by_keys(tw_classes *classes, const tw_model *model);

/* Splits them by the rest of what the constraints say about each node. Each is on its own if they list
 * dyads or have quotas. */
tw_status tw_classes_split_by_bounds(tw_arena *scratch, tw_classes *classes, const tw_model *model);

/* Splits them by those of its keys that are categories, but for any that would make more than `most`. */
tw_status tw_classes_split_by_categories(tw_classes *classes, const tw_model *model, size_t most);

static inline int32_t tw_class_size(const tw_classes *classes, size_t c)
{
    return classes->starts[c + 1] - classes->starts[c];
}

/* A dyad from class a to class b, if there is any. */
static inline tw_tie tw_classes_example(const tw_classes *classes, size_t a, size_t b)
{
    return (tw_tie){classes->members[classes->starts[a]], classes->members[classes->starts[b + 1] - 1]};
}

/* The dyads from class a to class b. Undirected, they are all counted where a <= b. */
double tw_classes_dyads(const tw_classes *classes, tw_frame frame, size_t a, size_t b);

static inline bool tw_model_is_dependent(const tw_model *model, size_t statistic)
{
    return model->terms[model->term_of[statistic]].reach != TW_READS_NO_TIES;
}

/* The model without its dyad-dependent terms and its bounds on degrees. The statistics keep their places, and
 * tw_model_change leaves the gains of the others alone. */
tw_status tw_model_independent_part(tw_arena *arena, const tw_model *model, tw_model *out);

#endif
