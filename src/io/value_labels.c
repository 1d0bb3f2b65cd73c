#include "io/value_labels.h"

#include <math.h>
#include <string.h>

#include "io/cell.h"
#include "io/records.h"

enum { MOST_NAMES_SHOWN = 8 };

/* Columns of one kind, for a message. */
typedef struct {
    tw_text names;
    size_t count;
} roll;

typedef struct {
    const tw_sheet *sheet;
    const char **texts; /* each row's label */
    roll labelled, left;
} labeller;

tw_status tw_value_labels_add(tw_value_labels *set, const char *code, const char *label)
{
    size_t number = 0;
    TW_CHECK(TW_RESERVE(set->codes.arena, set->labels, set->capacity, set->codes.count + 1));
    TW_CHECK(tw_index_add(&set->codes, code, strlen(code), &number));
    return tw_printf(set->codes.arena, &set->labels[number], "%s", label);
}

const char *tw_value_label(const tw_value_labels *set, const char *code)
{
    const size_t number = tw_index_find(&set->codes, code, strlen(code));
    return number != TW_NOT_FOUND ? set->labels[number] : NULL;
}

typedef struct {
    size_t codes, labels; /* the distinct ones among rows that have a label */
    size_t example;       /* the first such row */
    bool all, numeric;    /* every code has a label; every label is a number */
} coverage;

static tw_status look_up(const labeller *l, size_t column, const tw_column *codes, size_t rows, coverage *out)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    const tw_value_labels *set = l->sheet->labels[column];
    tw_index seen_codes = {.arena = &scratch};
    tw_index seen_labels = {.arena = &scratch};
    *out = (coverage){.all = true, .numeric = true};
    for (size_t row = 0, number = 0; row < rows; row++) {
        const char *code = tw_sheet_cell(l->sheet, l->sheet->count - rows + row, column);
        const bool missing = tw_cell_is_missing(codes, row);
        const size_t found = missing ? TW_NOT_FOUND : tw_index_find(&set->codes, code, strlen(code));
        l->texts[row] = found != TW_NOT_FOUND ? set->labels[found] : NULL;
        out->all &= missing || found != TW_NOT_FOUND;
        if (found != TW_NOT_FOUND) {
            out->example = seen_codes.count == 0 ? row : out->example;
            out->numeric &= tw_parse_number(l->texts[row], &(double){0});
            TW_TRY(tw_index_add(&seen_codes, &found, sizeof found, &number));
            TW_TRY(tw_index_add(&seen_labels, l->texts[row], strlen(l->texts[row]), &number));
        }
    }
    out->codes = seen_codes.count;
    out->labels = seen_labels.count;
done:
    tw_arena_free(&scratch);
    return status;
}

/* Stata's encode gives the texts 7, 8 and 10 the codes 2, 3 and 1. */
static tw_status add_as_numbers(const labeller *l, const char *name, tw_table *table)
{
    double *numbers = NULL;
    TW_CHECK(tw_table_add_numbers(table, name, TW_INTEGER, &numbers));
    for (size_t row = 0; row < table->rows; row++) {
        if (l->texts[row] != NULL && tw_parse_number(l->texts[row], &numbers[row]) &&
            !(fabs(numbers[row]) < 1e15 && numbers[row] == floor(numbers[row]))) {
            table->columns[table->count - 1].type = TW_REAL;
        }
    }
    return TW_OK;
}

static bool enrol(roll *list, const char *name)
{
    list->count++;
    if (list->count <= MOST_NAMES_SHOWN) {
        tw_text_printf(&list->names, "%s%s", list->count > 1 ? ", " : "", name);
    }
    tw_text_add(&list->names, list->count == MOST_NAMES_SHOWN + 1 ? " and more" : "");
    return list->count <= MOST_NAMES_SHOWN;
}

static tw_status label_column(labeller *l, size_t column, size_t place, tw_table *table)
{
    const char *name = table->columns[place].name;
    const char *code_name = name;
    coverage found;
    TW_CHECK(look_up(l, column, &table->columns[place], table->rows, &found));
    if (!found.all || found.labels < found.codes || found.codes == 0) {
        if (found.codes > 0 && enrol(&l->left, name)) {
            tw_text_printf(&l->left.names, " (%s is '%.30s')",
                           tw_sheet_cell(l->sheet, l->sheet->count - table->rows + found.example, column),
                           l->texts[found.example]);
        }
        return TW_OK;
    }
    do {
        TW_CHECK(tw_printf(table->arena, &code_name, "%s_code", code_name));
    } while (tw_sheet_find_column(l->sheet, code_name) != TW_NOT_FOUND ||
             tw_table_find(table, code_name) != NULL);
    table->columns[place].name = code_name;
    TW_CHECK(found.numeric ? add_as_numbers(l, name, table) : tw_table_copy_texts(table, name, l->texts));
    const tw_column codes = table->columns[place];
    table->columns[place] = table->columns[table->count - 1];
    table->columns[table->count - 1] = codes;
    (void)enrol(&l->labelled, name);
    return TW_OK;
}

tw_status tw_value_labels_apply(tw_arena *scratch, const tw_sheet *sheet, const char *const *names,
                                size_t first, tw_run *run, tw_table *table)
{
    labeller l = {.sheet = sheet, .labelled.names.arena = scratch, .left.names.arena = scratch};
    const char *list = NULL;
    TW_CHECK(TW_NEW(scratch, l.texts, table->rows));
    for (size_t c = 0, place = first; c < sheet->width; c++) {
        TW_CHECK(names[c] != NULL && sheet->labels[c] != NULL ? label_column(&l, c, place, table) : TW_OK);
        place += names[c] != NULL;
    }
    if (l.labelled.count > 0) {
        TW_CHECK(tw_text_finish(&l.labelled.names, &list));
        tw_run_message(run, "%s: read %s as value labels; NAME_code has the codes of each.", sheet->path,
                       list);
    }
    if (l.left.count > 0) {
        TW_CHECK(tw_text_finish(&l.left.names, &list));
        tw_run_message(run, "%s: kept the codes of %s, since not every code has a label of its own.",
                       sheet->path, list);
    }
    return TW_OK;
}

static bool names_codes_of(const char *other, const char *name)
{
    static const char MARK[] = "_code";
    size_t stem = 0;
    while (name[stem] != '\0' && name[stem] == other[stem]) {
        stem++;
    }
    return (name[stem] == '\0' || name[stem] == '.') && strncmp(other + stem, MARK, strlen(MARK)) == 0 &&
           strcmp(other + stem + strlen(MARK), name + stem) == 0;
}

const tw_column *tw_table_find_codes(const tw_table *table, const char *name)
{
    const tw_column *named = tw_table_find(table, name);
    for (size_t c = 0; named != NULL && named->type == TW_TEXT && c < table->count; c++) {
        const tw_column *other = &table->columns[c];
        if (other->type != TW_TEXT && names_codes_of(other->name, name)) {
            return other;
        }
    }
    return named;
}
