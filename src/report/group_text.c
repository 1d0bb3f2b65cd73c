#include "report/group_text.h"

#include <string.h>

#include "base/index.h"
#include "report/text.h"

enum { MOST_NAMED = 20 };

typedef struct {
    const char *text;
    tw_text names;
    size_t count;
} remark;

/* Each distinct text of the column once, after a gap, with the groups that it is about. */
static tw_status show_by_groups(tw_text *out, const tw_table *table, const char *column, size_t groups)
{
    const char *const *names = tw_table_find(table, "group")->texts;
    const char *const *texts = tw_table_find(table, column)->texts;
    tw_index seen = {.arena = out->arena};
    remark *remarks = NULL;
    TW_CHECK(TW_NEW(out->arena, remarks, table->rows));
    for (size_t row = 0; row < table->rows; row++) {
        size_t number = 0;
        if (texts[row] == NULL) {
            continue;
        }
        TW_CHECK(tw_index_add(&seen, texts[row], strlen(texts[row]), &number));
        remark *own = &remarks[number];
        own->text = texts[row];
        own->names.arena = out->arena;
        if (own->count++ < MOST_NAMED) {
            tw_text_printf(&own->names, "%s%s", own->count > 1 ? ", " : "", names[row]);
        }
    }
    tw_show_gap(out);
    for (size_t k = 0; k < seen.count; k++) {
        const char *listed = NULL;
        if (remarks[k].count > MOST_NAMED) {
            tw_text_printf(&remarks[k].names, " and %zu more", remarks[k].count - MOST_NAMED);
        }
        TW_CHECK(tw_text_finish(&remarks[k].names, &listed));
        tw_show_paragraph(out, "%s: %s", remarks[k].count == groups && groups > 1 ? "Every group" : listed,
                          remarks[k].text);
    }
    return TW_OK;
}

tw_status tw_show_group_notes(tw_text *out, const tw_result *result)
{
    const tw_table *notes = tw_result_get_table(result, "group_notes");
    return notes->rows > 0 ? show_by_groups(out, notes, "note", tw_result_get_table(result, "groups")->rows)
                           : TW_OK;
}

tw_status tw_show_each(tw_arena *arena, const tw_result *result, const char **text)
{
    static const tw_shown_column group_columns[] = {
        {.name = "group", .heading = "Group"},
        {.name = "converged", .heading = "Converged"},
        {.name = "nodes", .heading = "Nodes", .missing = ""},
        {.name = "max_convergence", .heading = "Convergence ratio", .decimals = 3, .missing = ""},
        {.name = "seed", .heading = "Seed"},
        {0}};
    static const tw_shown_column coefficients[] = {{.name = "group", .heading = "Group"},
                                                   {.name = "term", .heading = "Term"},
                                                   {.name = "estimate", .heading = "Estimate", .decimals = 4},
                                                   {"std_error", "Std. error", 4, ""},
                                                   {.name = "z", .decimals = 2, .missing = ""},
                                                   {.name = "p", .missing = ""},
                                                   {0}};
    const tw_table *groups = tw_result_get_table(result, "groups");
    const char *title = tw_result_get_text(result, "title");
    const double fitted = tw_result_get_number(result, "fitted");
    tw_text out = {.arena = arena};
    tw_show_paragraph(&out, "One model, fitted to each of %zu groups%s%s", groups->rows,
                      title != NULL ? ". " : "", title != NULL ? title : "");
    tw_text_add(&out, "Formula: ");
    tw_show_wrapped(&out, sizeof "Formula:", tw_result_get_text(result, "formula"));
    tw_show_gap(&out);
    tw_show_table(&out, tw_result_get_table(result, "coefficients"), coefficients);
    tw_show_gap(&out);
    tw_show_table(&out, groups, group_columns);
    TW_CHECK(tw_show_group_notes(&out, result));
    if (fitted < (double)groups->rows) {
        tw_show_gap(&out);
        tw_show_paragraph(&out, "NO ESTIMATES for %.0f of the groups.", (double)groups->rows - fitted);
        TW_CHECK(show_by_groups(&out, groups, "reason", groups->rows));
    }
    tw_show_notes(&out, result);
    return tw_text_finish(&out, text);
}
