/* What the samplers need to know of the operators that compare two waves. */
#ifndef TW_ERGM_TERMS_ACROSS_H
#define TW_ERGM_TERMS_ACROSS_H

#include "ergm/term.h"

/* A transition is known from the union of its waves and their intersection. */
typedef enum { TW_UNION, TW_INTERSECTION, TW_HALVES } tw_half;

/* Gives a term of that half with the same gains wherever the half can change. False if there is none, because
 * a gain in one half depends on the other. */
bool tw_term_half(const tw_term *term, tw_half half, tw_term *out);

#endif
