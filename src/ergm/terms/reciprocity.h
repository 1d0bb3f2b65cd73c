/* Terms that look at the reverse of a tie. */
#ifndef TW_ERGM_TERMS_RECIPROCITY_H
#define TW_ERGM_TERMS_RECIPROCITY_H

#include "ergm/term.h"

/* Whether it is one of them, and so reads no other tie. */
bool tw_reads_only_reverse(const tw_term *term);

#endif
