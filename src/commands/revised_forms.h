/* Forms of formula that 0.2.0 read otherwise. Its fits with one can be read, but not set beside their
 * data. */
#ifndef TW_COMMANDS_REVISED_FORMS_H
#define TW_COMMANDS_REVISED_FORMS_H

#include "commands/command.h"

/* A sentence that says why an ERGM's fit must be made again; NULL if it need not be. */
const char *tw_revised_notice(const tw_result *fit);

/* Says of a new fit, if its formula has such a form, that it has the present meaning. */
tw_status tw_mark_revised_forms(tw_result *fit);

#endif
