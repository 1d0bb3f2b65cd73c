#include "saom/mixed_triads.h"

enum { T22, T21, T20, T12, T11D, T11U, T10, T02, T01, T00 };

const char *const tw_mixed_triad_names[TW_MIXED_TRIAD_TYPES] = {"22",  "21", "20", "12", "11D",
                                                                "11U", "10", "02", "01", "00"};

static void add_tied_pair(const tw_seen *second, tw_node from, tw_node to, bool mutual, double *counts)
{
    const double both = tw_net_count_common(second->net, TW_OUT, from, TW_OUT, to);
    const double sender = tw_net_degree(second->net, TW_OUT, from) - both;
    const double receiver = tw_net_degree(second->net, TW_OUT, to) - both;
    counts[mutual ? T22 : T21] += both;
    counts[mutual ? T12 : T11D] += sender;
    counts[mutual ? T12 : T11U] += receiver;
    counts[mutual ? T02 : T01] += second->alters - both - sender - receiver;
}

void tw_count_mixed_triads(tw_node actors, const tw_seen *first, const tw_seen *second,
                           double counts[TW_MIXED_TRIAD_TYPES])
{
    memset(counts, 0, TW_MIXED_TRIAD_TYPES * sizeof *counts);
    for (tw_node i = 0; i < actors; i++) {
        const tw_neighbours *named = tw_net_neighbours(first->net, TW_OUT, i);
        for (const tw_node *j = named->nodes; j < named->nodes + named->count; j++) {
            const bool mutual = tw_net_has(first->net, *j, i);
            if (!mutual || i < *j) {
                add_tied_pair(second, i, *j, mutual, counts);
            }
        }
    }
    /* The untied pairs have what is left of all pairs' triads. */
    for (tw_node alter = 0; alter < second->alters; alter++) {
        const double choosers = tw_net_degree(second->net, TW_IN, alter);
        const double others = actors - choosers;
        counts[T20] += choosers * (choosers - 1) / 2;
        counts[T10] += choosers * others;
        counts[T00] += others * (others - 1) / 2;
    }
    counts[T20] -= counts[T22] + counts[T21];
    counts[T10] -= counts[T12] + counts[T11D] + counts[T11U];
    counts[T00] -= counts[T02] + counts[T01];
}
