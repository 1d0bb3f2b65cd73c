/* A network that meets the constraints, for a chain to start from. */
#ifndef TW_ERGM_REPAIR_H
#define TW_ERGM_REPAIR_H

#include "ergm/model.h"

/* The view's ties if they meet the bounds. Else its held ties, as many others as the caps allow, and more for
 * the floors; TW_BAD_INPUT, without a message, if a search finds no such network. */
tw_status tw_ergm_repair(tw_arena *arena, const tw_model *model, tw_ties *out);

#endif
