/* The formation statistics of a layer, among the people who are in it now. */
#include "dynamic/layer_state.h"
#include "ergm/degree_sum.h"

/* What is not a sum over people, as the pairs without a shared partner, is left as it was for those fitted.
 */
static void count_without_ties(const tw_layer *self, const tw_reader *reader, double *out)
{
    const tw_term *term = reader->part.term;
    const tw_crowd *crowd = &self->crowd;
    bool counts_people = false;
    for (size_t k = 0; k < term->count; k++) {
        counts_people |= term->empty[k] != 0 && term->degree_sum != NULL;
    }
    const tw_term *fitted = &self->model->formation->terms[reader - self->readers.items];
    for (size_t k = 0; k < term->count; k++) {
        out[k] = counts_people ? 0 : fitted->empty[k];
    }
    for (size_t s = 0; counts_people && s < crowd->stratum_count; s++) {
        for (size_t k = 0; k < crowd->strata[s].count; k++) {
            tw_degree_sum_add(term->degree_sum, tw_reader_row(reader, crowd->strata[s].slots[k]), 0, out);
        }
    }
}

/* `built` has the ties that were counted before; it is NULL if no term reads them. */
static tw_status count_tie(tw_layer *self, tw_net *built, tw_tie tie, double *gains, double *out)
{
    const tw_model *formation = self->model->formation;
    tw_toggle toggle = {.partners[TW_OUT_OUT] = self->partners};
    tw_toggle_aim(&toggle, built, tie.from, tie.to, self->counts_partners ? 1U << TW_OUT_OUT : 0);
    for (size_t t = 0; t < formation->term_count; t++) {
        const tw_reader *reader = &self->readers.items[t];
        double *gain = gains + formation->terms[t].first;
        if (formation->terms[t].reach == TW_READS_NO_TIES) {
            tw_reader_gains(reader, tie, gain);
        } else {
            toggle.rows = reader->rows;
            reader->part.term->change(reader->part.term, &toggle, gain);
        }
    }
    for (size_t k = 0; k < formation->count; k++) {
        out[k] += gains[k];
    }
    return built != NULL ? tw_net_add(built, tie.from, tie.to) : TW_OK;
}

tw_status tw_layer_measure(tw_layer *layer, double *out, tw_error *err)
{
    const tw_model *formation = layer->model->formation;
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_net *built = NULL;
    double *gains = NULL;
    TW_TRY(tw_readers_refresh(&layer->readers, layer->crowd.people, err));
    TW_TRY(TW_NEW(&scratch, gains, formation->count));
    TW_TRY(layer->dependent_count > 0 ? tw_net_new(layer->net->frame, 0, &built) : TW_OK);
    for (size_t t = 0; t < formation->term_count; t++) {
        count_without_ties(layer, &layer->readers.items[t], out + formation->terms[t].first);
    }
    for (const tw_stock *stock = layer->stocks; stock < layer->stocks + layer->stock_count; stock++) {
        for (const tw_dated_tie *dated = stock->ties; stock->count > 0 && dated < stock->ties + stock->count;
             dated++) {
            TW_TRY(tw_layer_holds(layer, dated) ? count_tie(layer, built, dated->tie, gains, out) : TW_OK);
        }
    }
done:
    tw_net_free(built);
    tw_arena_free(&scratch);
    return status;
}
