/* Whether one saved fit's model is a special case of another's. */
#ifndef TW_COMMANDS_NESTING_H
#define TW_COMMANDS_NESTING_H

#include "commands/saved_fit.h"

/* TW_BAD_INPUT, naming a term, unless `larger` has more coefficients and can give every distribution that
 * `smaller` can. Both are fits of one network. Terms are matched by name and observed value; if the fits hold
 * their data, a term may also be a combination of the larger model's, as nodematch is of nodemix. */
tw_status tw_require_nested(const tw_request *request, const tw_saved_fit *smaller,
                            const tw_saved_fit *larger, tw_error *err);

/* Says where the chi-square distribution does not hold, for nested fits in order of size. */
tw_status tw_note_new_decays(const tw_saved_fit *fits, size_t count, tw_result *result);

#endif
