#include "data/describe.h"

#include <math.h>

#include "base/index.h"
#include "base/text.h"
#include "data/ties.h"
#include "table/cells.h"
#include "table/lately.h"

static double share(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

static tw_status count_isolates_and_mutual(const tw_view *view, double *isolates, double *mutual)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    bool *tied = NULL;
    tw_ties back = {0};
    TW_TRY(TW_NEW(&scratch, tied, (size_t)view->frame.size));
    for (size_t k = 0; k < view->ties.count; k++) {
        tied[view->ties.items[k].from] = true;
        tied[view->ties.items[k].to] = true;
    }
    *isolates = 0;
    for (tw_node i = 0; i < view->frame.size; i++) {
        *isolates += !tied[i];
    }
    TW_TRY(view->frame.directed ? tw_ties_reverse(&scratch, view->ties, view->frame.size, &back) : TW_OK);
    *mutual = (double)tw_ties_count_shared(view->ties, back, NULL) / 2;
done:
    tw_arena_free(&scratch);
    return status;
}

static tw_status count_what_is_held(const tw_view *views, tw_table *table)
{
    double *structural = NULL;
    double *absent = NULL;
    TW_CHECK(tw_network_has_structural(views->network)
                 ? tw_table_add_numbers(table, "structural", TW_INTEGER, &structural)
                 : TW_OK);
    TW_CHECK(views->data->stay_count > 0 ? tw_table_add_numbers(table, "absent", TW_INTEGER, &absent)
                                         : TW_OK);
    for (size_t w = 0; structural != NULL && w < table->rows; w++) {
        structural[w] = (double)views->network->waves[views[w].wave].structural.count;
    }
    for (size_t w = 0; absent != NULL && w < table->rows; w++) {
        absent[w] = (double)tw_data_absentees(views->data, views[w].wave);
    }
    return TW_OK;
}

tw_status tw_describe_waves(const tw_view *views, size_t count, tw_result *result)
{
    static const tw_heading headings[] = {
        {"wave", TW_INTEGER},    {"ties", TW_INTEGER},     {"density", TW_REAL},  {"mean_degree", TW_REAL},
        {"missing", TW_INTEGER}, {"isolates", TW_INTEGER}, {"mutual", TW_INTEGER}};
    const tw_frame frame = views[0].frame;
    const size_t columns = TW_COUNT(headings) - !frame.directed;
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "waves", count, &table));
    TW_CHECK(tw_table_add_headings(table, headings, columns));
    for (size_t w = 0; w < count; w++) {
        const double ties = (double)views[w].ties.count;
        const double missing = (double)views[w].missing.count;
        double isolates = 0;
        double mutual = 0;
        TW_CHECK(count_isolates_and_mutual(&views[w], &isolates, &mutual));
        const double row[] = {(double)views[w].wave + 1,
                              ties,
                              share(ties, (double)tw_view_dyads(&views[w]) - missing),
                              (frame.directed ? 1 : 2) * ties / frame.size,
                              missing,
                              isolates,
                              mutual};
        tw_table_set_row(table, w, row);
    }
    return count_what_is_held(views, table);
}

static double shared(tw_ties a, tw_ties b)
{
    return (double)tw_ties_count_shared(a, b, NULL);
}

tw_status tw_describe_changes(const tw_view *views, size_t count, tw_result *result)
{
    static const tw_heading headings[] = {{"period", TW_INTEGER}, {"stay0", TW_INTEGER},
                                          {"formed", TW_INTEGER}, {"dissolved", TW_INTEGER},
                                          {"stay1", TW_INTEGER},  {"jaccard", TW_REAL}};
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, "changes", count - 1, &table));
    TW_CHECK(tw_table_add_headings(table, headings, TW_COUNT(headings)));
    for (size_t p = 0; p + 1 < count; p++) {
        const tw_view *before = &views[p];
        const tw_view *after = &views[p + 1];
        const double kept = shared(before->ties, after->ties);
        const double formed = (double)after->ties.count - kept - shared(after->ties, before->missing);
        const double dissolved = (double)before->ties.count - kept - shared(before->ties, after->missing);
        const double unseen =
            (double)(before->missing.count + after->missing.count) - shared(before->missing, after->missing);
        const double ever = kept + formed + dissolved;
        const double row[] = {(double)before->wave + 1,
                              (double)tw_frame_dyads(before->frame) - unseen - ever,
                              formed,
                              dissolved,
                              kept,
                              share(kept, ever)};
        tw_table_set_row(table, p, row);
    }
    return TW_OK;
}

static const tw_heading summaries[] = {
    {"levels", TW_INTEGER}, {"missing", TW_INTEGER}, {"min", TW_REAL}, {"mean", TW_REAL}, {"max", TW_REAL}};

static tw_status summarise(const tw_column *column, size_t nodes, const tw_column *cells, size_t row)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_index distinct = {.arena = &scratch};
    tw_lately lately = {0};
    double blanks = 0;
    double sum = 0;
    double lowest = NAN;
    double highest = NAN;
    for (size_t i = 0; i < nodes; i++) {
        if (tw_cell_is_missing(column, i)) {
            blanks++;
            continue;
        }
        if (column->type == TW_TEXT) {
            tw_seen_text *seen = tw_lately_place(&lately, column->texts[i]);
            if (seen->text == column->texts[i]) {
                continue;
            }
            seen->text = column->texts[i];
        }
        double room = 0;
        size_t number = 0;
        const tw_cell_key key = tw_key_of_cell(column, i, &room);
        TW_TRY(tw_index_add(&distinct, key.bytes, key.length, &number));
        const double value = column->type != TW_TEXT ? column->numbers[i] : NAN;
        sum += value;
        lowest = lowest <= value ? lowest : value;
        highest = highest >= value ? highest : value;
    }
    const double values[] = {(double)distinct.count, blanks, lowest, sum / ((double)nodes - blanks), highest};
    for (size_t c = 0; c < TW_COUNT(values); c++) {
        cells[c].numbers[row] = values[c];
    }
done:
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_describe_attributes(const tw_view *view, tw_result *result)
{
    const tw_table *first = view->data->nodes;
    const tw_table *second = view->network->second_mode;
    const size_t in_first = first->count - 1;
    tw_table *table = NULL;
    const char **names = NULL;
    const char **types = NULL;
    double *modes = NULL;
    TW_CHECK(tw_result_add_table(result, "attributes", in_first + (second != NULL ? second->count - 1 : 0),
                                 &table));
    TW_CHECK(tw_table_add_texts(table, "attribute", &names));
    TW_CHECK(second != NULL ? tw_table_add_numbers(table, "mode", TW_INTEGER, &modes) : TW_OK);
    TW_CHECK(tw_table_add_texts(table, "type", &types));
    TW_CHECK(tw_table_add_headings(table, summaries, TW_COUNT(summaries)));
    for (size_t row = 0; row < table->rows; row++) {
        const bool of_second = second != NULL && row >= in_first;
        const tw_table *nodes = of_second ? second : first;
        const tw_column *column = &nodes->columns[1 + row - (of_second ? in_first : 0)];
        TW_CHECK(tw_printf(&result->arena, &names[row], "%s", column->name));
        types[row] = column->type == TW_TEXT ? "text" : column->type == TW_LOGICAL ? "logical" : "number";
        if (modes != NULL) {
            modes[row] = 1 + of_second;
        }
        TW_CHECK(summarise(column, nodes->rows, tw_table_find(table, "levels"), row));
    }
    return TW_OK;
}
