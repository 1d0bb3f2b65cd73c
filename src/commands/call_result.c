/* A result as the public API shows it. */
#include "commands/call.h"
#include "commands/each.h"
#include "io/result_file.h"
#include "report/figure.h"
#include "report/group_text.h"
#include "report/text.h"

void tw_result_free(tw_result *result)
{
    tw_figure_free(result != NULL ? result->figure : NULL);
    tw_result_destroy(result);
}

const char *tw_result_kind(const tw_result *result)
{
    return result->kind;
}

double tw_result_number(const tw_result *result, const char *name)
{
    return tw_result_get_number(result, name);
}

const char *tw_result_text(const tw_result *result, const char *name)
{
    return tw_result_get_text(result, name);
}

const char *tw_result_table_name(const tw_result *result, size_t index)
{
    return index < result->table_count ? result->tables[index]->name : NULL;
}

const char *tw_result_note(const tw_result *result, size_t index)
{
    return index < result->note_count ? result->notes[index] : NULL;
}

static const tw_table *table_or_values(const tw_result *result, const char *name)
{
    return name != NULL ? tw_result_get_table(result, name) : result->values;
}

bool tw_result_column_at(const tw_result *result, const char *table, size_t index, tw_cells *column)
{
    static const tw_cells_type TYPES[] = {[TW_TEXT] = TW_CELLS_TEXT,
                                          [TW_REAL] = TW_CELLS_REAL,
                                          [TW_INTEGER] = TW_CELLS_INTEGER,
                                          [TW_LOGICAL] = TW_CELLS_LOGICAL};
    const tw_table *found = table_or_values(result, table);
    if (found == NULL || index >= found->count) {
        return false;
    }
    const tw_column *own = &found->columns[index];
    *column = (tw_cells){own->name, TYPES[own->type], found->rows, own->numbers, own->texts};
    return true;
}

bool tw_result_column(const tw_result *result, const char *table, const char *name, tw_cells *column)
{
    const tw_table *found = table_or_values(result, table);
    const tw_column *own = tw_table_find(found, name);
    return own != NULL && tw_result_column_at(result, table, (size_t)(own - found->columns), column);
}

static tw_status render_text(tw_result *result, const char **text)
{
    const char *saved_as = tw_result_get_text(result, "saved_as");
    if (saved_as != NULL && !result->edited) {
        return tw_printf(&result->arena, text, "Wrote %s.\n", saved_as);
    }
    if (result->document != NULL) {
        *text = result->document;
        return TW_OK;
    }
    if (result->edited) {
        return tw_show_result(&result->arena, result, text);
    }
    if (tw_result_is_each(result)) {
        return tw_show_each(&result->arena, result, text);
    }
    const tw_command *command = NULL;
    tw_error unknown;
    if (tw_command_find(result->kind, &command, &unknown) == TW_OK && command->show != NULL) {
        return command->show(&result->arena, result, text);
    }
    return tw_show_result(&result->arena, result, text);
}

static tw_status render(tw_result *result, tw_rendering rendering, const char *table, const char **text)
{
    tw_text out = {.arena = &result->arena};
    const tw_table *found = table != NULL ? tw_result_get_table(result, table) : NULL;
    if (rendering == TW_AS_TEXT) {
        return render_text(result, text);
    }
    if (rendering == TW_AS_JSON) {
        TW_CHECK(tw_result_to_json(result, false, &out));
    } else if (rendering == TW_AS_CSV && found != NULL) {
        TW_CHECK(tw_table_to_csv(found, &out));
    } else {
        return TW_BAD_INPUT;
    }
    return tw_text_finish(&out, text);
}

tw_status tw_result_render(tw_result *result, tw_rendering rendering, const char *table, const char **text)
{
    tw_locale locale;
    TW_CHECK(tw_locale_enter(&locale));
    const tw_status status = render(result, rendering, table, text);
    tw_locale_leave(&locale);
    return status;
}
