/* Which statistics gof compares. */
#ifndef TW_COMMANDS_GOF_CHOICE_H
#define TW_COMMANDS_GOF_CHOICE_H

#include "commands/fit_checks.h"
#include "infer/gof.h"

typedef struct {
    const tw_frame *frames; /* of the modelled networks */
    size_t network_count;
    bool has_behavior, over_time;
} tw_gof_subject;

typedef struct {
    tw_gof_statistic measures[TW_MEASURES];
    size_t count;
} tw_gof_choice;

/* Fills a choice for each network: the measures that the options name and that suit it, or else its defaults.
 */
tw_status tw_gof_choose(const tw_gof_subject *subject, const tw_gof_options *options, tw_gof_choice *choices,
                        tw_error *err);

/* Whether they ask for the levels of the behaviours, by name or by default. */
bool tw_gof_wants_behaviors(const tw_gof_options *options);

/* The same for the mixed triad census of each pair of networks. */
#define TW_MIXED_TRIADS "mixedtriadcensus"
bool tw_gof_wants_mixed_triads(const tw_gof_options *options);

bool tw_gof_is_measure(const char *name);

#endif
