/* What the readers of constraints share. A constraint takes its arguments as a term does. */
#ifndef TW_ERGM_CONSTRAINTS_READER_H
#define TW_ERGM_CONSTRAINTS_READER_H

#include "ergm/terms/attribute.h"

typedef struct {
    tw_scope scope;
    const tw_view *view;
    tw_constraints *made;
    tw_quota *quotas;
    size_t attribute_capacity, quota_capacity;
    const char *keeper; /* the first constraint that keeps the data's ties or degrees, as typed */
} tw_constraints_reader;

typedef struct {
    tw_term_type type;
    tw_status (*read)(tw_constraints_reader *reader, tw_build *build);
} tw_constraint_type;

/* Those that bound degrees or keep them, and those that hold dyads. Each list ends with {0}. */
extern const tw_constraint_type tw_bounding_constraints[], tw_holding_constraints[];

/* Notes the attributes that an argument names. */
tw_status tw_constraints_note_attributes(tw_constraints_reader *reader, const tw_expr *expr);

/* Notes that the constraint says more than caps and blocks do. */
void tw_constraints_note_beyond(tw_constraints_reader *reader, const tw_build *build);

/* Works out what the bounds keep, once all are read. */
tw_status tw_constraints_finish_bounds(tw_constraints_reader *reader);

#endif
