#include "data/induce.h"

#include <stdlib.h>
#include <string.h>

#include "data/split.h"

typedef struct {
    tw_arena *arena;
    tw_frame whole, frame;
    const tw_node *places;
    const tw_table *second_mode;
} cut;

/* The rows of a table, which starts at the node `first`, that become the nodes from `low` to under `high`. */
static tw_status cut_table(const cut *self, const tw_table *table, tw_node first, tw_node low, tw_node high,
                           const tw_table **out, tw_error *err)
{
    int *part_of = NULL;
    const tw_data *part = NULL;
    size_t unused = 0;
    TW_CHECK(TW_NEW(self->arena, part_of, table->rows));
    for (size_t row = 0; row < table->rows; row++) {
        const tw_node place = self->places[(size_t)first + row];
        part_of[row] = place >= low && place < high ? 0 : -1;
    }
    TW_CHECK(tw_data_split(self->arena, &(tw_data){.nodes = table}, part_of, 1, &part, &unused, err));
    *out = part->nodes;
    return TW_OK;
}

static tw_node senders(tw_frame frame)
{
    return frame.first_mode > 0 ? frame.first_mode : frame.size;
}

static tw_status cut_matrix(const cut *self, const tw_dyadic *all, tw_dyadic *out)
{
    const tw_frame frame = self->frame;
    *out = (tw_dyadic){all->name, (size_t)senders(frame), (size_t)(frame.size - frame.first_mode), NULL,
                       all->period_count};
    TW_CHECK(TW_NEW(self->arena, out->periods, all->period_count));
    for (size_t p = 0; p < all->period_count; p++) {
        TW_CHECK(TW_NEW(self->arena, out->periods[p], out->rows * out->columns));
        for (size_t row = 0; row < all->rows; row++) {
            const tw_node from = self->places[row];
            for (size_t column = 0; from >= 0 && from < senders(frame) && column < all->columns; column++) {
                const tw_node to = self->places[(size_t)self->whole.first_mode + column] - frame.first_mode;
                if (to >= 0) {
                    out->periods[p][(size_t)from * out->columns + (size_t)to] =
                        all->periods[p][row * all->columns + column];
                }
            }
        }
    }
    return TW_OK;
}

static tw_status cut_ties(const cut *self, bool directed, tw_ties all, tw_ties *out)
{
    TW_CHECK(TW_NEW(self->arena, out->items, all.count));
    for (size_t t = 0; t < all.count; t++) {
        const tw_tie tie = tw_induced_dyad(self->places, self->frame, directed, all.items[t]);
        out->items[out->count] = tie;
        out->count += tie.from != tie.to;
    }
    qsort(out->items, out->count, sizeof *out->items, tw_tie_compare);
    return TW_OK;
}

static tw_status cut_network(const cut *self, const tw_network *all, bool with_ties, tw_network *out)
{
    *out = (tw_network){all->name, self->frame, self->second_mode, .wave_count = all->wave_count};
    out->frame.directed = all->frame.directed && self->frame.first_mode == 0;
    TW_CHECK(TW_NEW(self->arena, out->waves, all->wave_count));
    for (size_t w = 0; with_ties && w < all->wave_count; w++) {
        TW_CHECK(cut_ties(self, all->frame.directed, all->waves[w].present, &out->waves[w].present));
        TW_CHECK(cut_ties(self, all->frame.directed, all->waves[w].missing, &out->waves[w].missing));
    }
    return TW_OK;
}

static tw_status cut_covariates(const cut *self, const tw_view *view, const char *text, tw_data *data)
{
    const tw_data *all = view->data;
    const tw_frame whole = self->whole;
    TW_CHECK(TW_NEW(self->arena, data->dyadic, all->dyadic_count));
    for (size_t k = 0; k < all->dyadic_count; k++) {
        const tw_dyadic *matrix = &all->dyadic[k];
        if (strstr(text, matrix->name) != NULL && matrix->rows == (size_t)senders(whole) &&
            matrix->columns == (size_t)(whole.size - whole.first_mode)) {
            TW_CHECK(cut_matrix(self, matrix, &data->dyadic[data->dyadic_count++]));
        }
    }
    TW_CHECK(TW_NEW(self->arena, data->networks, all->network_count));
    for (size_t k = 0; k < all->network_count; k++) {
        const tw_network *other = &all->networks[k];
        if (strstr(text, other->name) != NULL && other->frame.size == whole.size &&
            other->frame.first_mode == whole.first_mode && tw_networks_share_nodes(view->network, other)) {
            TW_CHECK(cut_network(self, other, true, &data->networks[data->network_count++]));
        }
    }
    return TW_OK;
}

bool tw_networks_share_nodes(const tw_network *a, const tw_network *b)
{
    const tw_table *own = a->second_mode;
    const tw_table *other = b->second_mode;
    bool same = own == NULL ? other == NULL : other != NULL && own->rows == other->rows;
    for (size_t row = 0; same && own != NULL && row < own->rows; row++) {
        same = strcmp(own->columns[0].texts[row], other->columns[0].texts[row]) == 0;
    }
    return same;
}

tw_status tw_view_induce(tw_arena *arena, const tw_view *view, const tw_node *places, tw_frame frame,
                         const char *text, tw_view *out, tw_error *err)
{
    cut self = {arena, view->frame, frame, places, NULL};
    tw_data *data = NULL;
    tw_network *network = NULL;
    TW_CHECK(TW_NEW(arena, data, 1));
    TW_CHECK(TW_NEW(arena, network, 1));
    *data = (tw_data){.series = view->data->series, .series_count = view->data->series_count};
    TW_CHECK(cut_table(&self, view->data->nodes, 0, 0, senders(frame), &data->nodes, err));
    if (frame.first_mode > 0) {
        const tw_table *heads = view->frame.first_mode > 0 ? view->network->second_mode : view->data->nodes;
        TW_CHECK(cut_table(&self, heads, view->frame.first_mode, frame.first_mode, frame.size,
                           &self.second_mode, err));
    }
    TW_CHECK(cut_covariates(&self, view, text, data));
    TW_CHECK(cut_network(&self, view->network, false, network));
    *out = *view;
    out->data = data;
    out->network = network;
    out->frame = frame;
    out->ties.count = out->missing.count = 0;
    return TW_OK;
}
