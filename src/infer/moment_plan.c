/* How many runs the moment solver's rounds get. */
#include <math.h>

#include "base/algebra.h"
#include "infer/moment_rounds.h"

/* How often a check should fail by chance alone. */
static const double CHANCE_FAILURES = 0.15;

void tw_moment_plan_open(tw_moment_rounds *self)
{
    const tw_search_state *s = &self->s;
    const double count = fmax((double)s->free_count, 1);
    const double most = s->problem->precision.t_ratio / tw_normal_quantile(1 - CHANCE_FAILURES / 2 / count);
    self->allowance = fmin(most * most, TW_MOST_CONVERGENCE_RATIO * TW_MOST_CONVERGENCE_RATIO /
                                            (count * (1 + 1.5 * sqrt(2 / count))));
    self->smallest_round = 4 * tw_part_size(s->process) + 16;
}

double tw_residual_share(const tw_system *system)
{
    double sum = 0;
    for (size_t a = 0; a < system->size; a++) {
        sum += system->residual[a * (system->size + 1)] / system->covariance[a * (system->size + 1)];
    }
    return system->size > 0 ? fmax(sum / (double)system->size, 0.05) : 1;
}

size_t tw_moment_check_runs(const tw_moment_rounds *self)
{
    const double t_ratio = self->s.problem->precision.t_ratio;
    const double wanted = (1 + sqrt(tw_residual_share(&self->s.system))) / self->allowance;
    return (size_t)ceil(fmax(wanted, TW_FEWEST_CHECK_RUNS * 0.01 / (t_ratio * t_ratio)));
}

double tw_moment_uncertainty_wanted(const tw_moment_rounds *self)
{
    const double mc_error = self->s.problem->precision.mc_error;
    return fmin((self->allowance - 1 / (double)tw_moment_check_runs(self)) /
                    tw_residual_share(&self->s.system),
                0.8 * mc_error * mc_error);
}

double tw_moment_shortage(const tw_moment_rounds *self)
{
    double worst = 0;
    for (size_t k = 0; k < self->s.size; k++) {
        const double share =
            self->looseness[k] / (k < self->s.process->shared ? TW_TIGHT_ERROR : TW_LOOSE_ERROR);
        worst = fmax(worst, share * share);
    }
    return worst;
}

bool tw_moment_runs_are_spent(const tw_moment_rounds *self)
{
    const double needed = (double)tw_moment_check_runs(self) + 1 / tw_moment_uncertainty_wanted(self);
    return (double)self->s.source->serial > 3 * TW_FULL_POOL + TW_MOST_MOMENT_CHECKS * needed;
}

static double runs_to_settle(const tw_moment_rounds *self, double known)
{
    return fmin(3 / known, 1.25 / tw_moment_uncertainty_wanted(self) - 1 / self->s.uncertainty);
}

static tw_round_plan estimating(const tw_moment_rounds *self, double runs)
{
    return (tw_round_plan){.runs = (size_t)fmax((double)self->smallest_round, runs)};
}

tw_round_plan tw_moment_plan_approach(const tw_moment_rounds *self, double known)
{
    return estimating(self, self->s.cut_short ? 0 : runs_to_settle(self, known));
}

tw_round_plan tw_moment_plan_closing(const tw_moment_rounds *self, double known, double pooled, bool found)
{
    const double weight = self->s.weight;
    const double lacking =
        fmin(found ? 1.1 * weight * tw_moment_shortage(self) : INFINITY, 1.02 * TW_FULL_POOL) - weight;
    const double spare = (double)tw_moment_check_runs(self);
    /* A check makes up what the pool lacks, since one more step would thin the pool again. */
    if (known <= tw_moment_uncertainty_wanted(self) && lacking < fmax(spare, weight / 2)) {
        return (tw_round_plan){(size_t)fmax(spare, lacking), true};
    }
    /* While it is in doubt whether the standard errors will firm up, look more often. */
    const double most = (self->loose_since > 0 ? 1 : 2) * pooled;
    return estimating(
        self, fmax(fmax(runs_to_settle(self, known), fmin(lacking - 0.7 * spare, most)), 0.2 * spare));
}
