#include "dynamic/degree_chain.h"

#include <string.h>

#include "base/algebra.h"

static const double NEGLIGIBLE = 1e-13;

/* The chances of a step's new ties, for someone with that many old ones. Returns the mean appetite that they
 * leave. */
static double weigh_new_ties(const tw_degree_chain *self, size_t degree, double *chances)
{
    const size_t width = self->degrees[0];
    double sum = 0;
    double appetite = 0;
    double first = 1;
    for (size_t b = 0; b < self->degrees[1]; b++) {
        double weight = first;
        for (size_t a = 0; a < width; a++) {
            sum += chances[b * width + a] = weight;
            weight *= tw_degree_chain_appetite(self, degree + a + b);
            appetite += weight;
            weight *= self->rates[0] / (double)(a + 1);
        }
        first *= tw_degree_chain_appetite(self, degree + b) * self->rates[1] / (double)(b + 1);
    }
    for (size_t state = 0; state < tw_degree_chain_states(self); state++) {
        chances[state] /= sum;
    }
    return appetite / sum;
}

/* Adds one more old tie of a span to the chances of the next state. */
static void add_old_tie(const tw_degree_chain *self, int span, double *chances)
{
    const size_t width = self->degrees[0];
    const size_t stride = span == 0 ? 1 : width;
    for (size_t b = self->degrees[1] - (span == 1); b-- > 0;) {
        for (size_t a = width - (span == 0); a-- > 0;) {
            const double lasting = chances[b * width + a] * self->persistence[span];
            chances[b * width + a + stride] += lasting;
            chances[b * width + a] -= lasting;
        }
    }
}

/* The transpose of that: from a function of the next state to its mean with one more old tie. */
static void expect_old_tie(const tw_degree_chain *self, int span, double *values)
{
    const size_t width = self->degrees[0];
    const size_t stride = span == 0 ? 1 : width;
    for (size_t b = 0; b < self->degrees[1] - (span == 1); b++) {
        for (double *own = values + b * width; own < values + (b + 1) * width - (span == 0); own++) {
            *own += (own[stride] - *own) * self->persistence[span];
        }
    }
}

/* Returns the mean appetite, as weigh_new_ties does. */
static double find_moves(const tw_degree_chain *self, size_t state, double *chances)
{
    const size_t degree = tw_degree_chain_degree(self, state);
    const double appetite = weigh_new_ties(self, degree, chances);
    for (size_t tie = 0; tie < degree; tie++) {
        add_old_tie(self, tie >= tw_degree_chain_ties(self, state, 0), chances);
    }
    return appetite;
}

/* By taking out one state after another, which subtracts nothing (Grassmann, Taksar and Heyman 1985). */
static void find_shares(size_t states, double *moves, double *shares)
{
    for (size_t last = states - 1; last > 0; last--) {
        double leaving = NEGLIGIBLE;
        for (size_t to = 0; to < last; to++) {
            leaving += moves[last * states + to];
        }
        for (size_t from = 0; from < last; from++) {
            const double through = moves[from * states + last] /= leaving;
            for (size_t to = 0; through > NEGLIGIBLE && to < last; to++) {
                moves[from * states + to] += through * moves[last * states + to];
            }
        }
    }
    double sum = shares[0] = 1;
    for (size_t to = 1; to < states; to++) {
        shares[to] = 0;
        for (size_t from = 0; from < to; from++) {
            shares[to] += shares[from] * moves[from * states + to];
        }
        sum += shares[to];
    }
    for (size_t state = 0; state < states; state++) {
        shares[state] /= sum;
    }
}

void tw_degree_chain_settle(const tw_degree_chain *self, tw_degree_long_run *out)
{
    const size_t states = tw_degree_chain_states(self);
    if (self->afresh) {
        out->appetite = weigh_new_ties(self, 0, out->shares);
    } else {
        double appetites[TW_MOST_STATES] = {0};
        for (size_t state = 0; state < states; state++) {
            appetites[state] = find_moves(self, state, out->moves + state * states);
        }
        find_shares(states, out->moves, out->shares);
        out->appetite = tw_dot(states, out->shares, appetites);
    }
    out->at_top = 0;
    for (size_t state = 0; state < states; state++) {
        for (int span = 0; span < TW_SPANS; span++) {
            const size_t ties = tw_degree_chain_ties(self, state, span);
            out->at_top += ties > 0 && ties + 1 == self->degrees[span] ? out->shares[state] : 0;
        }
    }
}

bool tw_degree_chain_foresee(const tw_degree_chain *self, tw_degree_long_run *long_run)
{
    const size_t states = self->afresh ? 0 : tw_degree_chain_states(self);
    size_t order[TW_MOST_STATES];
    for (size_t state = 0; state < states; state++) {
        double *row = long_run->moves + state * states;
        find_moves(self, state, row);
        for (size_t to = 0; to < states; to++) {
            row[to] = (to == state) - row[to] + long_run->shares[to];
        }
    }
    return states == 0 || tw_invert(states, long_run->moves, order, long_run->horizons);
}

/* Stein's equation, for one old state: the weights at which a further tie's worth sums to how far `outcomes`
 * is from its mean. The new ties are reached along a tree, first in the second span and then in the first. */
static void solve_stein(const tw_degree_chain *self, size_t degree, const double *chances,
                        const double *outcomes, double *weights)
{
    const size_t width = self->degrees[0];
    const double mean = tw_dot(tw_degree_chain_states(self), chances, outcomes);
    double across = 0;
    for (size_t b = self->degrees[1]; b-- > 0;) {
        double along = 0;
        for (size_t a = width; a-- > 0;) {
            double *own = weights + (b * width + a) * TW_SPANS;
            own[0] = along / (double)(a + 1);
            own[1] = a == 0 ? across / (double)(b + 1) : 0;
            along = outcomes[b * width + a] - mean +
                    tw_degree_chain_appetite(self, degree + a + b) * tw_dot(TW_SPANS, self->rates, own);
        }
        across = along;
    }
}

/* Returns the long-run mean, and sets each state's forecast: its excess over that, in all steps to come. */
static double find_forecasts(const tw_degree_chain *self, const tw_degree_long_run *long_run,
                             const double *values, bool formed, double *out)
{
    const size_t states = tw_degree_chain_states(self);
    double chances[TW_MOST_STATES] = {0};
    double means[TW_MOST_STATES] = {0};
    for (size_t state = 0; state < states; state++) {
        const size_t degree = tw_degree_chain_degree(self, state);
        means[state] = formed && !self->afresh ? 0 : values[degree];
        if (formed && !self->afresh) {
            weigh_new_ties(self, degree, chances);
            for (size_t fresh = 0; fresh < states; fresh++) {
                means[state] += chances[fresh] * values[degree + tw_degree_chain_degree(self, fresh)];
            }
        }
    }
    if (!self->afresh) {
        tw_multiply(states, long_run->horizons, means, out);
    }
    return tw_dot(states, long_run->shares, means);
}

void tw_degree_chain_respond(const tw_degree_chain *self, const tw_degree_long_run *long_run,
                             const double *values, bool formed, tw_degree_response *out)
{
    const size_t states = tw_degree_chain_states(self);
    double forecasts[TW_MOST_STATES] = {0};
    out->mean = find_forecasts(self, long_run, values, formed, forecasts);
    memset(out->slopes, 0, sizeof out->slopes);
    for (size_t old = 0; old < (self->afresh ? 1 : states); old++) {
        const size_t degree = tw_degree_chain_degree(self, old);
        double *weights = out->weights + old * states * TW_SPANS;
        double outcomes[TW_MOST_STATES] = {0};
        double chances[TW_MOST_STATES] = {0};
        memcpy(outcomes, forecasts, sizeof forecasts);
        for (size_t tie = 0; tie < degree; tie++) {
            expect_old_tie(self, tie >= tw_degree_chain_ties(self, old, 0), outcomes);
        }
        for (size_t fresh = 0; (formed || self->afresh) && fresh < states; fresh++) {
            outcomes[fresh] += values[degree + tw_degree_chain_degree(self, fresh)];
        }
        weigh_new_ties(self, degree, chances);
        solve_stein(self, degree, chances, outcomes, weights);
        for (size_t fresh = 0; fresh < states; fresh++) {
            const double appetite =
                tw_degree_chain_appetite(self, degree + tw_degree_chain_degree(self, fresh));
            const double pull = (self->afresh ? 1 : long_run->shares[old]) * chances[fresh] * appetite;
            for (int span = 0; span < TW_SPANS; span++) {
                out->slopes[span] += pull * weights[fresh * TW_SPANS + span];
            }
        }
    }
}
