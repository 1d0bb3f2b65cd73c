/* The mixed triad census of Hollway, Lomi, Pallotti and Stadtfeld (2017), doi:10.1017/nws.2017.8.
 *
 * A triad is two actors and an alter of the second network. Its type is the number of the two who choose that
 * alter, and then the number of ties between them in the first network. */
#ifndef TW_SAOM_MIXED_TRIADS_H
#define TW_SAOM_MIXED_TRIADS_H

#include "saom/scene.h"

enum { TW_MIXED_TRIAD_TYPES = 10 };

/* In 11D the one who chooses the alter names the other; in 11U that one is named. */
extern const char *const tw_mixed_triad_names[TW_MIXED_TRIAD_TYPES];

/* The first network has one mode. As in RSiena, all of the second's alters count for every pair, so that in a
 * one-mode network the alter may be one of the two. Takes time with the ties, not the pairs. */
void tw_count_mixed_triads(tw_node actors, const tw_seen *first, const tw_seen *second,
                           double counts[TW_MIXED_TRIAD_TYPES]);

#endif
