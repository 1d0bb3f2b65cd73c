/* The options of the command interpret, and its part for actor-oriented fits. */
#ifndef TW_COMMANDS_INTERPRET_H
#define TW_COMMANDS_INTERPRET_H

#include "commands/saved_fit.h"
#include "report/figure.h"

typedef struct {
    double level;
    const char *selection, *influence, *network;
    bool endowment, importance;
    tw_reals values;
    bool raw;
    double mean_similarity;
    int64_t alters, period;
} tw_interpret_options;

static inline bool tw_asks_for_saom_readings(const tw_interpret_options *given)
{
    return given->selection != NULL || given->influence != NULL || given->endowment || given->importance;
}

/* Adds the tables that the options ask for, which refuses any other kind of fit. */
tw_status tw_interpret_saom(const tw_request *request, const tw_saved_fit *saved, tw_result *result,
                            tw_error *err);

/* Whether the result has any such table. */
bool tw_has_saom_readings(const tw_result *result);

/* The selection and influence tables if there is one, else the importance table, else the endowment table. */
tw_status tw_plot_saom_readings(tw_figure *figure, const tw_result *result, tw_error *err);

tw_status tw_show_saom_readings(tw_text *out, const tw_result *result);

#endif
