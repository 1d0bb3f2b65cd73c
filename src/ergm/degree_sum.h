/* The shape that degree terms share: a sum over nodes of some function of the degree. */
#ifndef TW_ERGM_DEGREE_SUM_H
#define TW_ERGM_DEGREE_SUM_H

#include "ergm/term.h"

/* The ends of a tie that a term looks at. The tail is the sender, or the node of the first mode. */
typedef enum { TW_BOTH_ENDS, TW_TAIL, TW_HEAD } tw_ends;

typedef struct tw_degree_sum {
    tw_ends ends;
    size_t width;     /* functions of the degree; each level of `by` has a statistic for each */
    const int *by;    /* each node's level, or NULL */
    const int *alike; /* if given, only ties between nodes with equal codes count towards a degree */
    /* The functions: what each gains from each degree, `width` to a degree... */
    const double *steps;
    /* ...or, if there are no steps, 1 from a degree of `from` to just under `to`. */
    const double *from, *to;
} tw_degree_sum;

/* What function s gains as a node goes from that degree to the next. */
TW_INLINE double tw_degree_sum_step(const tw_degree_sum *sum, int degree, size_t s)
{
    return sum->steps != NULL ? sum->steps[(size_t)degree * sum->width + s]
                              : (sum->from[s] == degree + 1) - (sum->to[s] == degree + 1);
}

/* Adds what a node with that degree counts for to the term's statistics. */
void tw_degree_sum_add(const tw_degree_sum *sum, tw_node node, int degree, double *statistics);

/* Whether a statistic of the term counts the nodes with some degree or more... */
bool tw_degree_is_tail(const tw_term *term, size_t statistic, tw_frame frame);
/* ...and, for one that does, lowers their caps, by side, to just under that. */
void tw_degree_cut_tail(const tw_term *term, size_t statistic, tw_frame frame, int32_t *const caps[2]);

#endif
