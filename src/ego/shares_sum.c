/* Adds up each ego's shares from the ties that it reports. */
#include <string.h>

#include "ego/shares.h"
#include "ergm/degree_sum.h"

enum { REPORTS_A_POLL = 4096 };

tw_status tw_survey_reports(tw_arena *arena, const tw_survey *survey, tw_ties *out)
{
    const tw_alters *alters = survey->data->alters;
    out->count = alters->attributes->rows;
    TW_CHECK(TW_NEW(arena, out->items, out->count));
    for (size_t alter = 0; alter < out->count; alter++) {
        out->items[alter] = (tw_tie){alters->egos[alter], (tw_node)(survey->egos + alter)};
    }
    return TW_OK;
}

double tw_report_part(const tw_survey *survey, tw_tie report)
{
    if (survey->sides == NULL || survey->side_of[report.from] == survey->side_of[report.to]) {
        return 0.5;
    }
    return survey->side_of[report.from] == 0 ? survey->trust : 1 - survey->trust;
}

void tw_report_gains(const tw_shares *shares, tw_tie report, double *gains)
{
    for (size_t t = 0; t < shares->model->term_count; t++) {
        const tw_term *reported = shares->reported[t];
        const tw_term *term = reported != NULL ? reported : &shares->model->terms[t];
        /* Where the ego speaks for its own end alone, that is half of a tie to someone like itself. */
        const tw_toggle toggle = {.i = report.from, .j = reported != NULL ? report.to : report.from};
        if (term->reach == TW_READS_NO_TIES) {
            term->change(term, &toggle, gains + shares->model->terms[t].first);
        }
    }
}

static void add_degree_shares(const tw_shares *shares, size_t t, tw_ties reports, int *degrees, double *out)
{
    const size_t egos = shares->survey->egos;
    const tw_term *term = &shares->model->terms[t];
    const int *alike = shares->reported[t] != NULL ? shares->reported[t]->degree_sum->alike : NULL;
    memset(degrees, 0, egos * sizeof *degrees);
    for (size_t r = 0; r < reports.count; r++) {
        const tw_tie report = reports.items[r];
        degrees[report.from] += alike == NULL || alike[report.from] == alike[report.to];
    }
    for (size_t ego = 0; ego < egos; ego++) {
        tw_degree_sum_add(term->degree_sum, (tw_node)ego, degrees[ego],
                          out + ego * shares->model->count + term->first);
    }
}

tw_status tw_shares_by_ego(tw_arena *arena, const tw_shares *shares, tw_ties reports, tw_run *run,
                           double **out)
{
    const tw_survey *survey = shares->survey;
    const size_t count = shares->model->count;
    double *gains = NULL;
    int *degrees = NULL;
    TW_CHECK(TW_NEW(arena, *out, survey->egos * count));
    TW_CHECK(TW_NEW(arena, gains, count));
    TW_CHECK(TW_NEW(arena, degrees, survey->egos));
    for (size_t r = 0; r < reports.count; r++) {
        const double part = tw_report_part(survey, reports.items[r]);
        double *own = *out + (size_t)reports.items[r].from * count;
        tw_report_gains(shares, reports.items[r], gains);
        for (size_t k = 0; k < count; k++) {
            own[k] += part * gains[k];
        }
        TW_CHECK(run != NULL && r % REPORTS_A_POLL == 0 ? tw_run_poll(run, 0) : TW_OK);
    }
    for (size_t t = 0; t < shares->model->term_count; t++) {
        if (shares->model->terms[t].degree_sum != NULL) {
            add_degree_shares(shares, t, reports, degrees, *out);
        }
    }
    return TW_OK;
}
