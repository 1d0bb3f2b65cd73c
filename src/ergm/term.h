/* An ERGM term as a built model holds it: read-only, and shared by every chain. */
#ifndef TW_ERGM_TERM_H
#define TW_ERGM_TERM_H

#include "graph/net.h"

/* How a third node k is tied to the ends of the dyad i, j: i's side, then j's. Undirected networks use
 * only the first. */
typedef enum {
    TW_OUT_OUT, /* i->k, j->k */
    TW_OUT_IN,  /* i->k, k->j */
    TW_IN_OUT,  /* k->i, j->k */
    TW_IN_IN,   /* k->i, k->j */
    TW_SHAPES
} tw_shape;

/* The dyad in question. Undirected, i and j come in either order; two-mode, i is in the first mode. */
typedef struct {
    const tw_net *net;
    tw_node i, j;
    int present; /* 1 if the tie is in net, so that degrees and counts include it; else 0 */
    /* Found once for all terms, for the shapes that some term asked for. */
    int partner_count[TW_SHAPES];
    tw_node *partners[TW_SHAPES];
    /* Where people come and go: the model's node whose attributes each of the net's has. Else NULL. */
    const tw_node *rows;
} tw_toggle;

/* A dyad-dependent term looks attributes up by this. */
TW_INLINE tw_node tw_toggle_row(const tw_toggle *toggle, tw_node node)
{
    return toggle->rows != NULL ? toggle->rows[node] : node;
}

/* How much of the network a change statistic reads, apart from totals that are the same for every dyad of it.
 * Claiming less than is read gives wrong fits. */
typedef enum {
    TW_READS_ANYTHING,
    /* For ends with no tie either way and no partner in the term's `shapes`: only their keys and degrees. */
    TW_READS_NEARBY,
    /* For such ends, only their keys. */
    TW_READS_PARTNERS,
    /* None of it: the term is dyad-independent, and is also called with net NULL. */
    TW_READS_NO_TIES,
} tw_reach;

/* Whether a new tie can only raise a term's statistics, or only lower them. */
typedef enum { TW_NO_TREND, TW_RISES, TW_FALLS } tw_trend;

/* A value for each node that a term reads. */
typedef struct {
    const double *values; /* never NaN */
    bool ordered;         /* a quantity, so near values act alike; else the code of a category */
} tw_key;

typedef struct tw_term tw_term;

/* Sets all of gain[0 .. count - 1] to the gain from adding the tie, whether or not it is there. */
typedef void (*tw_change)(const tw_term *term, const tw_toggle *toggle, double *gain);

struct tw_term {
    tw_change change;
    /* Sets the statistics of a whole network, where a sum of gains would be slow or inexact. May be NULL. */
    tw_status (*measure)(const tw_term *term, const tw_net *net, double *out);
    const void *self; /* what `change` needs */
    size_t count;     /* of statistics */
    size_t first;     /* its first statistic's place in the model */

    const char **names;
    double *empty;            /* on the network without ties */
    double *lowest, *highest; /* that a statistic can be; infinite if unknown. Unused if dyad-independent */

    tw_trend trend;
    tw_reach reach;
    unsigned shapes;    /* 1 << shape for each list of partners that it reads */
    bool reads_reverse; /* whether j->i matters much, so that the sampler should propose returning ties */
    bool reads_pairs;   /* a covariate of the pair, which keys cannot express */
    bool keeps_state;   /* with the graph (terms/derived.h), which must then have the model's own nodes */
    tw_key *keys;       /* nodes with equal keys are alike to this term */
    size_t key_count;
    /* If it is a sum over nodes of functions of each one's degree (terms/degree.h); else NULL. */
    const struct tw_degree_sum *degree_sum;
    const struct tw_partner_sum *partner_sum; /* read through terms/partner_change.h */

    bool offset;
    const double *preset; /* an offset's coefficients, if the formula gives them; else NULL */
    bool curved; /* its decay is not fixed. Without `curve`, its statistics are the counts behind it */
    struct tw_curve *curve;       /* ergm/curve.h */
    const struct tw_taper *taper; /* if it is the penalty on the statistics before it: ergm/taper.h */

    /* For messages and reports. */
    const char *source;    /* as typed, such as "gwesp(0.5, fixed=TRUE)" */
    const char *steadier;  /* a term to try in its place if the model is degenerate; may be NULL */
    const char **meanings; /* what each statistic counts, as a phrase: "ties within the same Grade" */
    const char *baseline;  /* the levels left out, such as "Sex = F"; may be NULL */
};

/* Terms whose statistics lie end to end, each from its `first`. */
typedef struct {
    tw_term *items;
    size_t count, capacity;
    size_t statistics;
} tw_terms;

#endif
