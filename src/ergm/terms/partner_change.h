/* The change in a sum, over pairs of nodes, of some function of the number of partners that they share. */
#ifndef TW_ERGM_TERMS_PARTNER_CHANGE_H
#define TW_ERGM_TERMS_PARTNER_CHANGE_H

#include "ergm/term.h"

/* What makes k a partner of the pair a, b. */
typedef enum {
    TW_OTP,         /* a->k->b */
    TW_ITP,         /* b->k->a */
    TW_RTP,         /* a<->k<->b */
    TW_OSP,         /* a->k<-b */
    TW_ISP,         /* a<-k->b */
    TW_UTP,         /* a-k-b, undirected */
    TW_FIRST_PAIR,  /* the same, for pairs of first-mode nodes only */
    TW_SECOND_PAIR, /* and of second-mode nodes */
} tw_partner_type;

typedef enum { TW_TIED_PAIRS, TW_ALL_PAIRS, TW_UNTIED_PAIRS } tw_pair_kind;

/* The tables have an entry for every count that a pair can have. */
typedef struct tw_partner_sum {
    tw_partner_type type;
    tw_pair_kind pairs;
    const double *weights; /* what a pair with that count adds */
    /* Either there is one statistic, and this is what a pair gains by one more partner... */
    const double *steps;
    /* ...or this is the statistic that the count's weight goes to. */
    const int *slots;
    const int *groups; /* if given, only ties between nodes with equal codes exist. For tied pairs only */
} tw_partner_sum;

/* Sets the term's change, reach, shapes and reads_reverse. Its `self` must be the sum. */
void tw_partner_choose_change(const tw_partner_sum *sum, tw_frame frame, tw_term *term);

/* NULL unless the term is such a sum, with nothing wrapped around it. */
const tw_partner_sum *tw_term_partner_sum(const tw_term *term);

/* Whether it is such a sum that reads only the degrees of ends that are more than three ties apart. */
bool tw_partner_reads_three_steps(const tw_term *term);

#endif
