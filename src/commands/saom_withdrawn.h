/* Saved fits with an effect that version 0.1.0 got wrong, and that can no longer be fitted. They still open.
 */
#ifndef TW_COMMANDS_SAOM_WITHDRAWN_H
#define TW_COMMANDS_SAOM_WITHDRAWN_H

#include "base/run.h"
#include "table/result.h"

/* The name of such a coefficient, or NULL. The result may be of any kind. It takes the fit's data to tell. */
const char *tw_withdrawn_effect(const tw_result *result);

/* These give the notice below if it applies: as a message, or as a note unless the result has it. */
void tw_warn_of_withdrawn(tw_run *run, const char *path, const tw_result *result);
tw_status tw_note_withdrawn(tw_result *result);

/* What to tell the user, as a format for that name. */
#define TW_WITHDRAWN_NOTICE                                                                                  \
    "This fit must be refitted without '%s'. Nobody names the actors in a two-mode network, and the "        \
    "version that saved it gave that effect wrong numbers, which bear on the other estimates too."

#endif
