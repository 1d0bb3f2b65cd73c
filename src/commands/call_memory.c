/* A call's inputs and outputs in memory, in place of files. */
#include <math.h>
#include <string.h>

#include "commands/call.h"
#include "io/held.h"

#define REFUSE(call, ...) tw_call_note(call, tw_fail(&(call)->error, TW_BAD_INPUT, __VA_ARGS__))

static tw_status hold(tw_call *call, const char *name, tw_held given)
{
    if (name == NULL || name[0] == '\0') {
        return REFUSE(call, "What a call holds needs a name.");
    }
    if (given.kind != TW_HELD_FOLDER && tw_held_find(&(tw_run){.held = call->held}, name) != NULL) {
        return REFUSE(call, "Two inputs are named '%s'. Give each its own name.", name);
    }
    tw_held *held = NULL;
    TW_CHECK(tw_call_note(call, TW_NEW(&call->arena, held, 1)));
    TW_CHECK(tw_call_note(call, tw_printf(&call->arena, &given.name, "%s", name)));
    given.next = call->held;
    *held = given;
    call->held = held;
    return TW_OK;
}

tw_status tw_call_hold(tw_call *call, const char *name, const tw_held *given)
{
    return hold(call, name, *given);
}

tw_status tw_call_hold_result(tw_call *call, const char *name, const tw_result *result)
{
    TW_CHECK(tw_call_status(call));
    return result != NULL ? hold(call, name, (tw_held){.kind = TW_HELD_RESULT, .result = result})
                          : REFUSE(call, "The result to hold is NULL.");
}

tw_status tw_call_hold_manifest(tw_call *call, const char *name, const char *text)
{
    TW_CHECK(tw_call_status(call));
    if (text == NULL || (name != NULL && strchr(name, '/') != NULL)) {
        return REFUSE(call, "A manifest in memory needs its text, and a name without a slash.");
    }
    TW_CHECK(tw_call_note(call, tw_printf(&call->arena, &text, "%s", text)));
    return hold(call, name, (tw_held){.kind = TW_HELD_MANIFEST, .manifest = text});
}

static tw_status check_column(tw_call *call, const tw_cells *column, size_t rows)
{
    const bool has_cells = column->type == TW_CELLS_TEXT ? column->texts != NULL : column->numbers != NULL;
    if (column->name == NULL || column->type > TW_CELLS_LOGICAL || (rows > 0 && !has_cells)) {
        return REFUSE(call, "Each column of a table needs a name, a type and its cells.");
    }
    if (column->rows != rows) {
        return REFUSE(call, "The column '%s' has %zu rows, but the first of its table has %zu.", column->name,
                      column->rows, rows);
    }
    for (size_t row = 0; column->type == TW_CELLS_LOGICAL && row < rows; row++) {
        const double value = column->numbers[row];
        if (value != 0 && value != 1 && !isnan(value)) {
            return REFUSE(call, "The column '%s' is logical, but its row %zu is not 1, 0 or missing.",
                          column->name, row + 1);
        }
    }
    return TW_OK;
}

tw_status tw_call_hold_table(tw_call *call, const char *name, const tw_cells *columns, size_t count)
{
    TW_CHECK(tw_call_status(call));
    if (columns == NULL || count == 0) {
        return REFUSE(call, "The table '%s' has no columns.", name != NULL ? name : "");
    }
    tw_cells *copies = NULL;
    TW_CHECK(tw_call_note(call, TW_NEW(&call->arena, copies, count)));
    for (size_t c = 0; c < count; c++) {
        TW_CHECK(check_column(call, &columns[c], columns[0].rows));
        copies[c] = columns[c];
        TW_CHECK(tw_call_note(call, tw_printf(&call->arena, &copies[c].name, "%s", columns[c].name)));
    }
    return hold(call, name, (tw_held){.kind = TW_HELD_TABLE, .table = {copies, count}});
}

tw_status tw_call_hold_matrix(tw_call *call, const char *name, const tw_matrix_cells *matrix)
{
    TW_CHECK(tw_call_status(call));
    if (matrix == NULL || matrix->rows == 0 || matrix->columns == 0 || matrix->values == NULL) {
        return REFUSE(call, "The matrix '%s' is empty.", name != NULL ? name : "");
    }
    return hold(call, name, (tw_held){.kind = TW_HELD_MATRIX, .matrix = *matrix});
}

tw_status tw_call_hold_ties(tw_call *call, const char *name, const tw_tie_cells *ties)
{
    TW_CHECK(tw_call_status(call));
    if (ties == NULL || (ties->count > 0 && (ties->from == NULL || ties->to == NULL))) {
        return REFUSE(call, "The ties '%s' lack their ends.", name != NULL ? name : "");
    }
    return hold(call, name, (tw_held){.kind = TW_HELD_TIES, .ties = *ties});
}

/* NULL unless the command has the option and it names an output. */
static const tw_option *find_output(const tw_call *call, const char *name)
{
    const size_t k = tw_call_find_option(call, name);
    const tw_option *option = k < call->option_count ? call->options[k].option : NULL;
    const bool output = option != NULL && option->value != NULL &&
                        (call->options[k].group == TW_GROUP_FILES || strcmp(option->value, "FOLDER") == 0);
    return output ? option : NULL;
}

tw_status tw_call_keep(tw_call *call, const char *name)
{
    TW_CHECK(tw_call_status(call));
    const tw_option *option = find_output(call, name);
    if (option == NULL) {
        return REFUSE(call, "%s has no output --%s to keep.", call->command->name, name != NULL ? name : "");
    }
    if (strcmp(option->value, "FOLDER") == 0) {
        TW_CHECK(tw_call_set(call, option->name, option->name));
        return hold(call, option->name, (tw_held){.kind = TW_HELD_FOLDER});
    }
    *(strcmp(option->name, "plot") == 0 ? &call->keeps_figure : &call->keeps_fit) = true;
    return TW_OK;
}

tw_result *tw_call_take(tw_call *call, const char *name)
{
    const tw_option *option = call != NULL ? find_output(call, name) : NULL;
    if (option == NULL) {
        return NULL;
    }
    tw_result **place = strcmp(option->name, "out") == 0 ? &call->last_state : NULL;
    for (tw_held *held = call->held; held != NULL && call->status == TW_OK; held = held->next) {
        place =
            held->kind == TW_HELD_FOLDER && strcmp(held->name, option->name) == 0 ? &held->written : place;
    }
    tw_result *taken = place != NULL ? *place : NULL;
    if (taken != NULL) {
        *place = NULL;
    }
    return taken;
}

void tw_call_drop_outputs(tw_call *call)
{
    tw_result_destroy(call->last_state);
    for (const tw_held *held = call->held; held != NULL; held = held->next) {
        tw_result_destroy(held->kind == TW_HELD_FOLDER ? held->written : NULL);
    }
}
