/* What a function has recorded, on its way through the parts of a sharded call. Each part may have recorded
 * other names, so the parts list their records, and merge makes them columns again. */
#include "commands/merge.h"
#include "commands/netsim.h"
#include "table/cells.h"

tw_status tw_netsim_list_records(tw_result *part)
{
    static const tw_heading HEADINGS[] = {{"name", TW_TEXT}, {"row", TW_INTEGER}, {"value", TW_REAL}};
    tw_table *runs = tw_result_edit_table(part, "runs");
    const size_t first = TW_RUN_LABELS + tw_result_get_table(part, "measures")->rows - TW_OVERALL_MEASURES;
    tw_table *list = NULL;
    TW_CHECK(tw_result_add_table(part, "shard_records", (runs->count - first) * runs->rows, &list));
    TW_CHECK(tw_table_add_headings(list, HEADINGS, TW_COUNT(HEADINGS)));
    list->detail = true;
    for (size_t k = 0; k < list->rows; k++) {
        const tw_column *column = &runs->columns[first + k / runs->rows];
        list->columns[0].texts[k] = column->name;
        tw_table_set_row(list, k,
                         (const double[]){(double)(k % runs->rows), column->numbers[k % runs->rows]});
    }
    runs->count = first;
    return TW_OK;
}

tw_status tw_merge_netsim_records(const tw_parts *parts, size_t scenarios, size_t runs, tw_result *result,
                                  tw_error *err)
{
    tw_table *whole = tw_result_edit_table(result, "runs");
    const size_t times = whole->rows / (scenarios * runs);
    for (size_t p = 0; p < parts->count; p++) {
        const tw_table *list = tw_result_get_table(parts->items[p], "shard_records");
        const tw_share share = tw_shard_share((tw_shard){p + 1, parts->count}, runs);
        const size_t each = share.count * times;
        const char *const *names = tw_table_texts(list, "name");
        const double *rows = tw_table_numbers(list, "row");
        const double *values = tw_table_numbers(list, "value");
        for (size_t k = 0; list != NULL && k < list->rows; k++) {
            double *cells = NULL;
            if (names == NULL || names[k] == NULL || rows == NULL || values == NULL || each == 0 ||
                !(rows[k] >= 0 && rows[k] < (double)(scenarios * each))) {
                return tw_merge_damaged(parts, p, "shard_records", err);
            }
            const size_t row = (size_t)rows[k];
            TW_CHECK(tw_epi_find_record(whole, names[k], &cells, err));
            cells[(row / each * runs + share.first) * times + row % each] = values[k];
        }
    }
    return TW_OK;
}
