#include "ergm/rows.h"

#include "ergm/terms/partner_rows.h"

static void add_term(tw_model *model, const tw_term *term)
{
    model->terms[model->term_count++] = *term;
    model->shapes |= term->shapes;
}

tw_status tw_rows_new(tw_arena *arena, const tw_model *model, bool in_bulk, tw_rows **out)
{
    tw_rows *self = NULL;
    TW_CHECK(TW_NEW_LINES(arena, self, 1));
    self->bulk_rows = tw_arena_alloc(arena, model->term_count, sizeof(tw_partner_rows *));
    TW_CHECK(self->bulk_rows != NULL ? TW_OK : TW_NO_MEMORY);
    TW_CHECK(TW_NEW(arena, self->bulk.terms, model->term_count));
    TW_CHECK(TW_NEW(arena, self->simple.terms, model->term_count));
    TW_CHECK(TW_NEW(arena, self->others.terms, model->term_count));
    TW_CHECK(TW_NEW_LINES(arena, self->gains, TW_BATCH * model->count));
    TW_CHECK(TW_NEW_LINES(arena, self->gain, model->count));
    TW_CHECK(tw_toggle_new(arena, model, &self->toggle));
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        tw_partner_rows **rows = &self->bulk_rows[self->bulk.term_count];
        TW_CHECK(in_bulk ? tw_partner_rows_new(arena, term, model->view.frame, rows) : TW_OK);
        const bool simple = term->count == 1 && term->shapes == 0;
        if (term->count > 0) {
            add_term(*rows != NULL ? &self->bulk : simple ? &self->simple : &self->others, term);
        }
    }
    *out = self;
    return TW_OK;
}

tw_status tw_rows_start(tw_rows *self, const tw_net *net)
{
    self->net = self->toggle.net = net;
    self->count = 0;
    for (size_t t = 0; t < self->bulk.term_count; t++) {
        TW_CHECK(tw_partner_rows_start(self->bulk_rows[t], net));
    }
    return TW_OK;
}

void tw_rows_aim(tw_rows *self, tw_node sender)
{
    self->sender = sender;
    for (size_t t = 0; t < self->bulk.term_count; t++) {
        tw_partner_rows_aim(self->bulk_rows[t], sender);
    }
}

size_t tw_rows_add(tw_rows *self, const tw_node *receivers, size_t count)
{
    const size_t first = self->count;
    const tw_node sender = self->sender;
    count = count < TW_BATCH - first ? count : TW_BATCH - first;
    for (size_t r = 0; r < count; r++) {
        self->dyads[first + r] = (tw_tie){sender, receivers[r]};
        TW_KEEP_SCALAR;
    }
    for (size_t r = 0; self->net->frame.size >= TW_UNCACHED_NODES && r < count; r++) {
        tw_net_prefetch(self->net, TW_IN, receivers[r]);
    }
    for (size_t t = 0; t < self->bulk.term_count; t++) {
        tw_partner_rows_read(self->bulk_rows[t], receivers, count,
                             self->gains + self->bulk.terms[t].first * TW_BATCH + first);
    }
    self->count += count;
    return count;
}

TW_INLINE void change_one(tw_rows *self, const tw_model *part, size_t d, int present)
{
    tw_toggle *toggle = &self->toggle;
    toggle->i = self->dyads[d].from;
    toggle->j = self->dyads[d].to;
    toggle->present = present;
    tw_toggle_list_partners(toggle, part->shapes);
    for (const tw_term *term = part->terms; term < part->terms + part->term_count; term++) {
        term->change(term, toggle, self->gain);
        for (size_t k = 0; k < term->count; k++) {
            self->gains[(term->first + k) * TW_BATCH + d] = self->gain[k];
        }
    }
}

static void change_each(const tw_rows *self, const tw_term *term, const int *present)
{
    const tw_change change = term->change;
    double *gains = self->gains + term->first * TW_BATCH;
    tw_toggle toggle = self->toggle;
    for (size_t d = 0, count = self->count; d < count; d++) {
        toggle.i = self->dyads[d].from;
        toggle.j = self->dyads[d].to;
        toggle.present = present[d];
        change(term, &toggle, gains + d);
    }
}

TW_VECTORISED void tw_rows_complete(tw_rows *self)
{
    const tw_net net = *self->net;
    const size_t count = self->count;
    int present[TW_BATCH] = {0};
    uint32_t ties[TW_BATCH + 1] = {0};
    size_t tie_count = 0;
    for (size_t d = 0; d < count; d++) {
        present[d] = net.ties > 0 && tw_net_has(&net, self->dyads[d].from, self->dyads[d].to);
        self->tied[d] = present[d];
        ties[tie_count] = (uint32_t)d;
        tie_count += (size_t)present[d];
    }
    for (size_t t = 0; self->bulk.term_count > 0 && t < tie_count; t++) {
        change_one(self, &self->bulk, ties[t], 1);
    }
    for (size_t t = 0; t < self->simple.term_count; t++) {
        change_each(self, &self->simple.terms[t], present);
    }
    for (size_t d = 0; self->others.term_count > 0 && d < count; d++) {
        change_one(self, &self->others, d, present[d]);
    }
}

double tw_change_time(const tw_model *model, const tw_net *net)
{
    double end_degrees = 0; /* of the average tie */
    for (tw_node i = 0; i < net->frame.size; i++) {
        const double degree = tw_net_degree(net, TW_OUT, i);
        end_degrees += degree * (net->frame.directed ? degree + tw_net_degree(net, TW_IN, i) : degree) /
                       ((double)net->ties + 1);
    }
    double time = (6 + 0.3 * end_degrees) * __builtin_popcount(model->shapes);
    for (const tw_term *term = model->terms; term < model->terms + model->term_count; term++) {
        time += (double)term->count + (term->reach == TW_READS_ANYTHING ? 10 + end_degrees
                                       : term->shapes != 0              ? 8 + 0.2 * end_degrees
                                                                        : 2);
    }
    return time;
}

double tw_rows_time(const tw_rows *self, const tw_net *net, double dyads)
{
    double time = dyads * (2 + tw_change_time(&self->simple, net) + tw_change_time(&self->others, net)) +
                  (double)net->ties * tw_change_time(&self->bulk, net);
    for (size_t t = 0; t < self->bulk.term_count; t++) {
        time += dyads + tw_partner_rows_time(self->bulk_rows[t], net);
    }
    return time;
}
