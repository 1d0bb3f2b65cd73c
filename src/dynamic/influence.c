#include "dynamic/influence.h"

/* Sums over people, in proportion to the rate at which each gains ties. */
typedef struct {
    double rate, influence, onward;
} ends;

static double appetite_above(const tw_layer *layer, tw_node slot, size_t more)
{
    const tw_appetites *appetites = &layer->appetites;
    const size_t room = appetites->degrees - 1 - tw_appetites_degree(appetites, layer->net, slot);
    return appetites->factors[tw_appetites_row(appetites, layer->net, slot) + (more < room ? more : room)];
}

/* `pull` is the odds that one of them with an appetite of 1 has with everyone. */
static void add_members(const tw_layer *layer, const tw_members *members, double pull, ends *sums)
{
    for (const tw_node *slot = members->slots; slot < members->slots + members->count; slot++) {
        const double now = pull * appetite_above(layer, *slot, 0);
        const double next = pull * appetite_above(layer, *slot, 1);
        const double influence = fabs(next - now);
        sums->rate += now;
        sums->influence += now * influence;
        sums->onward +=
            now * influence * fmax(influence, fabs(pull * appetite_above(layer, *slot, 2) - next));
    }
}

/* A tie that another has caused shares one end with it, which is thus a touchy one. Its other end is like
 * any. It also stands in the way of its own dyad's offers. */
double tw_influence_measure(const tw_layer *layer)
{
    const tw_crowd *crowd = &layer->crowd;
    double masses[TW_MOST_STRATA] = {0};
    double squares[TW_MOST_STRATA] = {0};
    double own_dyads = 0;
    ends sums = {0};
    if (!layer->appetites.whole || !layer->appetites.bounded || layer->endings != NULL ||
        layer->model->traits->personal != NULL) {
        return INFINITY;
    }
    for (size_t s = 0; s < crowd->stratum_count; s++) {
        for (size_t m = 0; m < crowd->strata[s].count; m++) {
            const double appetite = appetite_above(layer, crowd->strata[s].slots[m], 0);
            masses[s] += appetite;
            squares[s] += appetite * appetite;
        }
    }
    for (size_t s = 0; s < crowd->stratum_count; s++) {
        double pull = 0;
        for (size_t other = 0; other < crowd->stratum_count; other++) {
            const double odds = exp(tw_offers_cell_of(&layer->offers, s, other)->log_odds);
            pull += odds * masses[other];
            own_dyads += odds * odds * squares[s] * squares[other];
        }
        add_members(layer, &crowd->strata[s], pull, &sums);
    }
    const double influence =
        (sums.influence + own_dyads) / sums.rate + (sums.influence > 0 ? sums.onward / sums.influence : 0);
    return isnan(influence) ? INFINITY : influence;
}

/* Each sweep after the first leaves the share r that solves influence (1 - r) = r log(1 / r), or a bit less
 * than this. */
double tw_influence_left(double influence, int sweeps)
{
    return influence / 2 * pow(influence * (0.25 + 0.75 * influence), sweeps - 1);
}
