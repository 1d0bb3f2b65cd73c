/* The ties that an epidemic travels on, simulated from a fit or replayed from data. */
#ifndef TW_EPIDEMIC_CONTACTS_H
#define TW_EPIDEMIC_CONTACTS_H

#include "dynamic/layer.h"
#include "epidemic/disease.h"

enum { TW_MOST_LAYERS = 64 };

/* Ties in order of the time at which they change. */
typedef struct {
    tw_tie *ties;
    int32_t *times;
    size_t count;
} tw_timetable;

typedef struct {
    const char *name;
    const tw_dynamic *model;   /* NULL if the ties are observed */
    const double *targets;     /* of its formation statistics */
    tw_timetable starts, ends; /* of the observed ties: the first step with each, and the first without */
} tw_epi_layer;

/* The spells of a network; or, if it has none, these ties at every step. */
tw_status tw_epi_layer_observed(tw_arena *arena, const tw_network *network, tw_ties ties, tw_epi_layer *out);

/* One layer in one run. */
typedef struct {
    const tw_epi_layer *source;
    tw_layer *simulated;
    tw_net *replayed;
    bool *gone;
    size_t starts_done, ends_done;
    tw_ties formed, ended; /* in the last step; their people may have left */
} tw_contacts;

/* Ready for the step to time 1. Close it, from {0}, whether or not this succeeds. */
tw_status tw_contacts_open(tw_arena *arena, const tw_epi_layer *source, tw_node people, tw_rng rng,
                           tw_run *run, tw_contacts *out, tw_error *err);
void tw_contacts_close(tw_contacts *contacts);

/* `shift` corrects formation for the population's size. */
tw_status tw_contacts_step(tw_contacts *contacts, int32_t time, double shift, tw_error *err);

/* An arrival may move it. */
static inline const tw_net *tw_contacts_net(const tw_contacts *contacts)
{
    return contacts->simulated != NULL ? tw_layer_net(contacts->simulated) : contacts->replayed;
}

void tw_contacts_depart(tw_contacts *contacts, tw_node slot);
/* `person` has one row. */
tw_status tw_contacts_arrive(tw_contacts *contacts, tw_node slot, const tw_table *person, tw_error *err);

#endif
