/* The tables of pack.c as a data set again. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "data/groups.h"
#include "data/unpacker.h"

static tw_status unpack_periods(const tw_unpacker *r, const tw_table *table, tw_dyadic *dyadic)
{
    dyadic->rows = r->data->nodes->rows;
    dyadic->columns = table->rows / dyadic->rows;
    bool fits = dyadic->columns == dyadic->rows;
    for (size_t k = 0; k < r->data->network_count; k++) {
        const tw_table *second_mode = r->data->networks[k].second_mode;
        fits |= second_mode != NULL && second_mode->rows == dyadic->columns;
    }
    if (!fits || table->rows % dyadic->rows != 0) {
        return TW_DAMAGED(r, table->name, "has the wrong size");
    }
    dyadic->period_count = table->count;
    TW_CHECK(TW_NEW(r->arena, dyadic->periods, table->count));
    for (size_t p = 0; p < table->count; p++) {
        /* By name, since a program that rewrites JSON may sort "10" before "2". */
        char name[32];
        (void)snprintf(name, sizeof name, "%zu", p + 1);
        const tw_column *period =
            strcmp(table->columns[p].name, name) == 0 ? &table->columns[p] : tw_table_find(table, name);
        TW_CHECK(period != NULL && period->type != TW_TEXT ? TW_OK
                                                           : TW_DAMAGED(r, table->name, "lacks a period"));
        dyadic->periods[p] = period->numbers;
    }
    return TW_OK;
}

static tw_status unpack_dyadic(const tw_unpacker *r)
{
    const tw_table *table = NULL;
    const tw_column *names = NULL;
    TW_CHECK(tw_saved_table(r, "dyadic", &table));
    TW_CHECK(tw_saved_names(r, table, "name", &names));
    TW_CHECK(TW_NEW(r->arena, r->data->dyadic, table->rows));
    r->data->dyadic_count = table->rows;
    for (size_t k = 0; k < r->data->dyadic_count; k++) {
        r->data->dyadic[k].name = names->texts[k];
        TW_CHECK(tw_saved_part(r, "dyadic", k, "periods", &table));
        TW_CHECK(unpack_periods(r, table, &r->data->dyadic[k]));
    }
    return TW_OK;
}

static bool holds_scores(const tw_column *column, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        const double score = column->numbers[row];
        if (!isnan(score) && (fabs(score) >= 1e15 || score != floor(score))) {
            return false;
        }
    }
    return true;
}

static tw_status unpack_series(const tw_unpacker *r)
{
    const tw_table *table = NULL;
    const tw_column *names = NULL;
    const tw_column *behavior = NULL;
    TW_CHECK(tw_saved_table(r, "series", &table));
    TW_CHECK(tw_saved_names(r, table, "name", &names));
    TW_CHECK(tw_saved_column(r, table, "behavior", TW_LOGICAL, &behavior));
    TW_CHECK(TW_NEW(r->arena, r->data->series, table->rows));
    r->data->series_count = table->rows;
    for (size_t k = 0; k < r->data->series_count; k++) {
        const tw_column *columns = NULL;
        TW_CHECK(tw_saved_part(r, "series", k, "columns", &table));
        TW_CHECK(tw_saved_column(r, table, "name", TW_TEXT, &columns));
        bool found = table->rows > 0;
        for (size_t c = 0; found && c < table->rows; c++) {
            const tw_column *column = tw_table_find(r->data->nodes, columns->texts[c]);
            found = column != NULL && column->type != TW_TEXT &&
                    (behavior->numbers[k] == 0 || holds_scores(column, r->data->nodes->rows));
        }
        TW_CHECK(found ? TW_OK : TW_DAMAGED(r, table->name, "does not name columns of numbers"));
        r->data->series[k] =
            (tw_series){names->texts[k], behavior->numbers[k] != 0, columns->texts, table->rows};
    }
    return TW_OK;
}

static tw_status unpack_stays(const tw_unpacker *r, const tw_table *table)
{
    tw_data *data = r->data;
    const double waves = (double)tw_data_waves(data);
    tw_node *nodes = NULL;
    const tw_column *from = NULL;
    const tw_column *to = NULL;
    TW_CHECK(tw_saved_nodes(r, table, "node", data->nodes->rows, &nodes));
    TW_CHECK(tw_saved_column(r, table, "from", TW_REAL, &from));
    TW_CHECK(tw_saved_column(r, table, "to", TW_REAL, &to));
    TW_CHECK(TW_NEW(r->arena, data->stays, table->rows));
    data->stay_count = table->rows;
    for (size_t k = 0; k < table->rows; k++) {
        const tw_stay stay = {nodes[k], from->numbers[k], to->numbers[k]};
        const bool follows = k == 0 || nodes[k - 1] < stay.node ||
                             (nodes[k - 1] == stay.node && to->numbers[k - 1] < stay.from);
        if (!follows || stay.from < 1 || stay.from > stay.to || stay.to > waves) {
            return TW_DAMAGED(r, table->name, "is out of order");
        }
        data->stays[k] = stay;
    }
    return TW_OK;
}

static tw_status unpack_weights(const tw_unpacker *r, const double **out)
{
    const tw_table *table = NULL;
    const tw_column *weights = NULL;
    double total = 0;
    TW_CHECK(tw_saved_table(r, "weights", &table));
    TW_CHECK(tw_saved_column(r, table, "weight", TW_REAL, &weights));
    for (size_t i = 0; i < table->rows; i++) {
        total += weights->numbers[i] >= 0 ? weights->numbers[i] : NAN;
    }
    *out = weights->numbers;
    return table->rows == r->data->nodes->rows && total > 0 && isfinite(total)
               ? TW_OK
               : TW_DAMAGED(r, table->name, "does not weight each ego");
}

static tw_status unpack_alters(const tw_unpacker *r, const tw_table *attributes)
{
    const tw_table *table = NULL;
    tw_alters *alters = NULL;
    tw_table *sized = NULL;
    tw_node *egos = NULL;
    TW_CHECK(TW_NEW(r->arena, alters, 1));
    TW_CHECK(unpack_weights(r, &alters->weights));
    TW_CHECK(tw_saved_table(r, "alters.egos", &table));
    TW_CHECK(tw_saved_nodes(r, table, "ego", r->data->nodes->rows, &egos));
    if (attributes->count > 0 && attributes->rows != table->rows) {
        return TW_DAMAGED(r, attributes->name, "has the wrong size");
    }
    /* A table without columns is saved without its length. */
    TW_CHECK(tw_table_new(r->arena, "alters", table->rows, &sized));
    alters->attributes = attributes->count > 0 ? attributes : sized;
    alters->egos = egos;
    r->data->alters = alters;
    return TW_OK;
}

static tw_status start_data(tw_unpacker *r)
{
    const char *title = NULL;
    const char *credit = NULL;
    TW_CHECK(TW_NEW(r->arena, r->data, 1));
    TW_CHECK(tw_printf(r->arena, &title, "%stitle", r->prefix));
    TW_CHECK(tw_printf(r->arena, &credit, "%scredit", r->prefix));
    r->data->title = tw_result_get_text(r->packed, title);
    r->data->credit = tw_result_get_text(r->packed, credit);
    return TW_OK;
}

static tw_status unpack_part(const tw_unpacker *r)
{
    const tw_table *stays = tw_saved_optional(r, "presence");
    const tw_table *alters = tw_saved_optional(r, "alters");
    TW_CHECK(tw_saved_table(r, "nodes", &r->data->nodes));
    TW_CHECK(tw_unpack_nodes(r, &r->data->nodes));
    TW_CHECK(tw_unpack_networks(r));
    TW_CHECK(unpack_dyadic(r));
    TW_CHECK(unpack_series(r));
    TW_CHECK(stays != NULL ? unpack_stays(r, stays) : TW_OK);
    return alters != NULL ? unpack_alters(r, alters) : TW_OK;
}

/* Places from `first` to before `end`, which is 0 if there are none. */
typedef struct {
    size_t first, end;
} stretch;

static void note_place(const char *name, size_t place, stretch *stretches, size_t groups)
{
    const size_t group = strncmp(name, "group.", strlen("group.")) == 0
                             ? strtoul(name + strlen("group."), NULL, 10) - 1
                             : groups;
    if (group < groups) {
        stretches[group] = (stretch){stretches[group].end > 0 ? stretches[group].first : place, place + 1};
    }
}

static tw_status unpack_groups(tw_unpacker r, const tw_table *table)
{
    tw_data *whole = r.data;
    const tw_column *names = NULL;
    TW_CHECK(tw_saved_names(&r, table, "name", &names));
    if (table->rows == 0 || table->rows > TW_MOST_GROUPS) {
        return TW_DAMAGED(&r, table->name, "has no groups, or too many");
    }
    TW_CHECK(tw_groups_reserve(r.arena, whole, table->rows));
    /* A group looks its names up only in the stretches that hold them, or the time would grow as groups
     * squared. */
    const tw_result *all = r.packed;
    stretch *tables = NULL;
    stretch *values = NULL;
    TW_CHECK(TW_NEW(r.arena, tables, table->rows));
    TW_CHECK(TW_NEW(r.arena, values, table->rows));
    for (size_t t = 0; t < all->table_count; t++) {
        note_place(all->tables[t]->name, t, tables, table->rows);
    }
    for (size_t c = 0; c < all->values->count; c++) {
        note_place(all->values->columns[c].name, c, values, table->rows);
    }
    tw_table own_values = *all->values;
    tw_result own = {.values = &own_values};
    r.packed = &own;
    for (size_t g = 0; g < table->rows; g++) {
        own.tables = all->tables + tables[g].first;
        own.table_count = tables[g].end - tables[g].first;
        own_values.count = values[g].end - values[g].first;
        own_values.columns = own_values.count > 0 ? all->values->columns + values[g].first : NULL;
        (void)snprintf(r.prefix, sizeof r.prefix, "group.%zu.", g + 1);
        TW_CHECK(start_data(&r));
        TW_CHECK(unpack_part(&r));
        whole->groups[g] = r.data;
        whole->group_names[g] = names->texts[g];
    }
    return tw_groups_check(whole, r.err);
}

tw_status tw_data_unpack(tw_arena *arena, const tw_result *packed, const tw_data **out, tw_error *err)
{
    tw_unpacker r = {.arena = arena, .packed = packed, .err = err};
    const tw_table *groups = tw_saved_optional(&r, "groups");
    TW_CHECK(start_data(&r));
    TW_CHECK(groups != NULL ? unpack_groups(r, groups) : unpack_part(&r));
    *out = r.data;
    return TW_OK;
}
