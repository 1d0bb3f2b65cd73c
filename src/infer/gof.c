#include "infer/gof.h"

#include "data/joint_measures.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

static const double SAME_VALUE = 1e-12;

typedef struct {
    const tw_gof_statistic *statistics;
    size_t count;
    size_t own;                    /* the fit's statistics, which the monitor has first */
    size_t draws;                  /* any later ones are imputations */
    tw_entries *entries, *imputed; /* by statistic, then chain */
    tw_arena arenas[TW_CHAINS];
    tw_measurer *measurers[TW_CHAINS];
    const tw_joint *joint;
    int64_t *sums[TW_CHAINS];
} collector;

static tw_status measure_network(collector *self, tw_entries *lists, int chain, size_t network,
                                 const tw_net *net)
{
    for (size_t s = 0; s < self->count; s++) {
        tw_histogram found = {0};
        if (self->statistics[s].count == 0) {
            TW_CHECK(tw_joint_measure(self->joint, self->measurers[chain], net, self->statistics[s].measure,
                                      self->sums[chain], &found));
        }
        tw_entries *entries = &lists[s * TW_CHAINS + (size_t)chain];
        for (size_t bin = 0; bin < found.bins; bin++) {
            TW_CHECK(tw_entries_add(&self->arenas[chain], entries, network, bin, (double)found.counts[bin]));
        }
    }
    return TW_OK;
}

static tw_status measure_draw(void *context, int chain, size_t draw, const tw_net *net)
{
    collector *self = context;
    return draw < self->draws ? measure_network(self, self->entries, chain, draw + 1, net)
                              : measure_network(self, self->imputed, chain, 0, net);
}

/* The observed network's entries are the means over the imputations. */
static tw_status list_imputed(tw_arena *arena, const tw_entries *imputed, size_t imputations, tw_entries *out)
{
    tw_tally tally = {0};
    TW_CHECK(tw_tally_new(arena, imputed, TW_CHAINS, 1, 0, &tally));
    for (size_t bin = 0; bin < tally.bins; bin++) {
        double sum = 0;
        tw_tally_sum(&tally, bin, bin + 1, &sum);
        TW_CHECK(tw_entries_add(arena, out, 0, bin, sum / (double)imputations));
    }
    return TW_OK;
}

static double monitored(const tw_replicates *replicates, size_t network, size_t k)
{
    const tw_draws *draws = &replicates->draws;
    return network == 0 ? replicates->observed[k] : draws->values[(network - 1) * draws->count + k];
}

static tw_status list_monitored(tw_arena *arena, const tw_replicates *replicates, size_t first, size_t count,
                                tw_entries *out)
{
    for (size_t network = 0; network <= replicates->draws.draws; network++) {
        for (size_t bin = 0; bin < count; bin++) {
            TW_CHECK(tw_entries_add(arena, out, network, bin, monitored(replicates, network, first + bin)));
        }
    }
    return TW_OK;
}

/* The statistics whose means the estimates set to the observed values. A pseudo-likelihood sets none. */
static tw_status span_matched(tw_arena *arena, const tw_fit *fit, const tw_replicates *replicates,
                              tw_run *run, tw_span *out)
{
    const size_t networks = replicates->draws.draws + 1;
    double *column = NULL;
    TW_CHECK(TW_NEW(arena, column, networks));
    TW_CHECK(tw_span_new(arena, networks, fit->count, out));
    for (size_t k = 0; !tw_fit_is_rough(fit) && k < fit->count; k++) {
        if (fit->roles[k] == TW_ESTIMATED) {
            for (size_t network = 0; network < networks; network++) {
                column[network] = monitored(replicates, network, k);
            }
            tw_span_add(out, column);
            TW_CHECK(tw_run_poll(run, 0));
        }
    }
    return TW_OK;
}

/* Interpolates, as R does by default. */
static double quantile(const double *sorted, size_t count, double probability)
{
    const double place = probability * (double)(count - 1);
    const size_t below = (size_t)place;
    return sorted[below] + (place - (double)below) * (sorted[below + 1] - sorted[below]);
}

/* The column is the observed value and then the draws, which get sorted. */
static void summarise(double *column, size_t draws, double *figures)
{
    const double observed = column[0];
    double *values = column + 1;
    gsl_sort(values, 1, draws);
    /* Sums of weights differ in their last digits with the order of the ties. */
    const double slack = fmin(SAME_VALUE * fmax(fabs(values[0]), fabs(values[draws - 1])), 0.5);
    double sum = 0;
    double at_least = 0;
    double at_most = 0;
    for (size_t d = 0; d < draws; d++) {
        sum += values[d];
        at_least += values[d] >= observed - slack;
        at_most += values[d] <= observed + slack;
    }
    figures[TW_BIN_OBSERVED] = observed;
    figures[TW_BIN_MIN] = values[0];
    figures[TW_BIN_MEAN] = sum / (double)draws;
    figures[TW_BIN_MAX] = values[draws - 1];
    figures[TW_BIN_P] = fmin(1, 2 * fmin(at_least, at_most) / (double)draws);
    figures[TW_BIN_LOWER] = quantile(values, draws, 0.025);
    figures[TW_BIN_Q1] = quantile(values, draws, 0.25);
    figures[TW_BIN_MEDIAN] = quantile(values, draws, 0.5);
    figures[TW_BIN_Q3] = quantile(values, draws, 0.75);
    figures[TW_BIN_UPPER] = quantile(values, draws, 0.975);
}

static void judge_bins(const tw_tally *tally, const tw_span *matched, size_t draws, double *column,
                       tw_gof_outcome *out)
{
    size_t found[TW_OUTSIDE_SPAN + 1] = {0};
    for (size_t bin = 0; bin < tally->bins; bin++) {
        out->bins[bin][TW_BIN_P] = 1;
        if (tally->starts[bin] < tally->starts[bin + 1]) {
            tw_tally_sum(tally, bin, bin + 1, column);
            summarise(column, draws, out->bins[bin]);
            tw_tally_sum(tally, bin, bin + 1, column);
            const tw_spanned spanned = tw_span_remove(matched, column);
            out->bins[bin][TW_BIN_FITTED] = spanned == TW_IN_SPAN;
            found[spanned]++;
        }
    }
    out->fitted = found[TW_IN_SPAN] > 0 && found[TW_OUTSIDE_SPAN] == 0;
}

tw_status tw_gof_judge(tw_arena *arena, const tw_gof_statistic *statistic, const tw_entries *lists,
                       size_t list_count, const tw_span *matched, size_t draws, tw_gof_outcome *out)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_tally tally = {0};
    double *column = NULL;
    TW_TRY(tw_tally_new(&scratch, lists, list_count, matched->length,
                        statistic->count > 0 ? statistic->count : 1, &tally));
    TW_TRY(TW_NEW(&scratch, column, tally.networks));
    TW_TRY(TW_NEW(arena, out->bins, tally.bins));
    out->bin_count = tally.bins;
    judge_bins(&tally, matched, draws, column, out);
    const bool ordered = statistic->count > 0 ? statistic->ordered : statistic->measure != TW_TRIAD_CENSUS;
    TW_TRY(tw_mahalanobis_test(&tally, draws, ordered, &out->test));
done:
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_gof(tw_arena *arena, const tw_replicator *replicator, const tw_gof_statistic *statistics,
                 size_t count, size_t draws, tw_run *run, tw_gof_outcome *out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    collector self = {
        .statistics = statistics, .count = count, .own = replicator->fit->count, .joint = replicator->joint};
    tw_replicates replicates = {0};
    tw_span matched = {0};
    const size_t fewest = replicator->fit->count + TW_SPARE_NETWORKS;
    self.draws = draws > fewest ? draws : fewest;
    TW_TRY(TW_NEW(&scratch, self.entries, count * TW_CHAINS));
    TW_TRY(TW_NEW(&scratch, self.imputed, count * TW_CHAINS));
    for (int chain = 0; chain < TW_CHAINS; chain++) {
        TW_TRY(tw_measurer_new(replicator->observed->frame, run, &self.measurers[chain]));
        TW_TRY(TW_NEW(&scratch, self.sums[chain], (size_t)replicator->observed->frame.size + TW_TRIAD_TYPES));
    }
    TW_TRY(replicator->simulator->given == NULL
               ? measure_network(&self, self.entries, 0, 0, replicator->observed)
               : TW_OK);
    TW_TRY(tw_replicate(&scratch, replicator, self.draws, measure_draw, &self, run, &replicates, err));
    TW_TRY(span_matched(&scratch, replicator->fit, &replicates, run, &matched));
    for (size_t s = 0; s < count; s++) {
        out[s].bin_names =
            statistics[s].count > 0 ? replicator->monitor.names + self.own + statistics[s].first : NULL;
        tw_entries *lists = &self.entries[s * TW_CHAINS];
        TW_TRY(list_monitored(&scratch, &replicates, self.own + statistics[s].first, statistics[s].count,
                              lists));
        TW_TRY(list_imputed(&self.arenas[0], &self.imputed[s * TW_CHAINS], self.draws, lists));
        TW_TRY(tw_gof_judge(arena, &statistics[s], lists, TW_CHAINS, &matched, draws, &out[s]));
    }
done:
    for (int chain = 0; chain < TW_CHAINS; chain++) {
        tw_measurer_free(self.measurers[chain]);
        tw_arena_free(&self.arenas[chain]);
    }
    tw_arena_free(&scratch);
    return status;
}
