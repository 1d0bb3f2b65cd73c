#include "io/stat_file.h"

#include <math.h>
#include <readstat.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "io/cell.h"
#include "io/file.h"
#include "io/formats.h"
#include "io/grid.h"
#include "io/input.h"
#include "io/stored_number.h"
#include "io/value_labels.h"

enum { SECONDS_A_DAY = 86400, FIRST_UNICODE_STATA = 118, MOST_VARIABLES = 1 << 17 };

/* A missing cell is this text, followed by its code. No other text has the mark before it. */
static const char MISSING[] = "\377NA";

typedef struct {
    size_t label_set;    /* TW_NOT_FOUND if it has none */
    double unit, origin; /* of a date, in seconds and from 1970; else 0 */
} variable;

typedef struct {
    tw_grid grid;
    tw_run *run;
    tw_format format;
    variable *variables;
    tw_index set_names;
    tw_value_labels *sets;
    size_t count, capacity, set_capacity;
    uint32_t plain_missing;
    size_t declared; /* values that were declared missing */
    int version;
    tw_status status;
} dataset;

const char *tw_sheet_missing_code(const tw_sheet *sheet, size_t row, size_t column)
{
    const char *cell = tw_sheet_cell(sheet, row, column);
    return sheet->source == TW_FROM_VARIABLES && cell[0] == MISSING[1] && cell[-1] == MISSING[0]
               ? cell + sizeof MISSING - 1
               : NULL;
}

static int answer(dataset *d, tw_status status)
{
    /* ReadStat does not always stop when it is told to. */
    d->status = d->status != TW_OK ? d->status : status;
    return d->status == TW_OK ? READSTAT_HANDLER_OK : READSTAT_HANDLER_ABORT;
}

static tw_status refuse_encoding(const dataset *d)
{
    return tw_fail(
        d->grid.err, TW_BAD_INPUT,
        "%s has text that is not in the encoding that was expected. Files of Stata 13 or older, and "
        "SAS transport files, do not state theirs: give it, as in --encoding windows-1252. Save "
        "any other file again, as Unicode.",
        d->grid.path);
}

/* ReadStat passes on unchecked what a file claims to be UTF-8. */
static tw_status check_text(const dataset *d, const char *text)
{
    size_t valid = 0;
    TW_CHECK(tw_measure_utf8(text, &valid));
    return text[valid] == '\0' ? TW_OK : refuse_encoding(d);
}

/* Each program counts time in its own units from its own origin, and only the format marks a date. */
static void find_date_scale(tw_format file, const char *format, variable *v)
{
    const double year_1960 = -315619200.0;
    const double gregorian_reform = -12219379200.0;
    char name[16] = "";
    (void)sscanf(format + strspn(format, "%-"), "%15[a-zA-Z]", name);
    if (file == TW_FORMAT_DTA) {
        v->origin = year_1960;
        v->unit = strncmp(name, "td", 2) == 0 || name[0] == 'd' ? SECONDS_A_DAY
                  : strncmp(name, "tc", 2) == 0                 ? 1e-3
                                                                : 0;
    } else if (file == TW_FORMAT_SAV || file == TW_FORMAT_POR) {
        v->origin = gregorian_reform;
        v->unit = tw_is_one_of(name, "date adate edate jdate sdate datetime ymdhms ");
    } else {
        /* A letter after MMDDYY and its like names the separator. */
        name[strspn(name, "DMYdmy") >= 6 ? 6 : sizeof name - 1] = '\0';
        v->origin = year_1960;
        v->unit = tw_is_one_of(name, "date yymmdd mmddyy ddmmyy weekdate worddate ")
                      ? SECONDS_A_DAY
                      : tw_is_one_of(name, "datetime ");
    }
}

/* A SAS variable names its format with a width, which the catalog leaves out. */
static tw_status find_set(dataset *d, const char *name, size_t *out)
{
    size_t length = strlen(name);
    while (d->format == TW_FORMAT_SAS7BDAT && length > 0 && strchr("0123456789.", name[length - 1]) != NULL) {
        length--;
    }
    TW_CHECK(TW_RESERVE(d->set_names.arena, d->sets, d->set_capacity, d->set_names.count + 1));
    TW_CHECK(tw_index_add(&d->set_names, name, length, out));
    d->sets[*out].codes.arena = d->set_names.arena;
    return TW_OK;
}

static tw_status add_variable(dataset *d, size_t index, const readstat_variable_t *about, const char *labels)
{
    const char *name = readstat_variable_get_name(about);
    const char *format = readstat_variable_get_format(about);
    if (index != d->count || index >= MOST_VARIABLES || name == NULL) {
        return tw_fail(d->grid.err, TW_BAD_INPUT, "%s is damaged at its variable %zu. Save it again.",
                       d->grid.path, d->count + 1);
    }
    TW_CHECK(TW_RESERVE(d->set_names.arena, d->variables, d->capacity, index + 1));
    variable *v = &d->variables[d->count++];
    v->label_set = TW_NOT_FOUND;
    find_date_scale(d->format, format != NULL ? format : "", v);
    TW_CHECK(labels != NULL ? find_set(d, labels, &v->label_set) : TW_OK);
    TW_CHECK(check_text(d, name));
    return tw_grid_set(&d->grid, 0, index, name);
}

static const char *spell(readstat_value_t value, tw_digits *digits)
{
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING) {
        const char *text = readstat_string_value(value);
        return text != NULL ? text : "";
    }
    if (readstat_value_is_tagged_missing(value)) {
        *digits = (tw_digits){{'.', readstat_value_tag(value)}};
    } else if (readstat_value_is_system_missing(value) || isnan(readstat_double_value(value))) {
        *digits = (tw_digits){""};
    } else {
        *digits = readstat_value_type(value) == READSTAT_TYPE_FLOAT
                      ? tw_stored_float(readstat_float_value(value))
                      : tw_stored_number(readstat_double_value(value));
    }
    return digits->text;
}

static tw_status store_missing(dataset *d, const char *code, uint32_t *out)
{
    TW_CHECK(tw_grid_store(&d->grid, MISSING, out));
    tw_text_add_bytes(&d->grid.text, code, strlen(code) + 1);
    ++*out;
    return TW_OK;
}

static tw_status add_value(dataset *d, size_t row, readstat_variable_t *about, readstat_value_t value)
{
    const size_t column = (size_t)readstat_variable_get_index(about);
    const bool number = readstat_value_type_class(value) == READSTAT_TYPE_CLASS_NUMERIC;
    tw_digits digits;
    const char *text = spell(value, &digits);
    uint32_t stored = d->plain_missing;
    while (d->grid.rows <= row) {
        TW_CHECK(tw_grid_add_row(&d->grid, d->grid.rows));
        TW_CHECK(tw_run_poll(d->run, 0));
    }
    TW_CHECK(number ? TW_OK : check_text(d, text));
    if (column >= d->count || (number && text[0] == '\0')) {
        return column < d->count ? tw_grid_place(&d->grid, row, column, stored) : TW_OK;
    }
    if (text[0] != '\0' && readstat_value_is_missing(value, about)) {
        d->declared++;
        TW_CHECK(store_missing(d, text, &stored));
        return tw_grid_place(&d->grid, row, column, stored);
    }
    const variable *v = &d->variables[column];
    if (number && v->unit > 0) {
        (void)tw_stored_date(v->origin + v->unit * readstat_double_value(value), &digits);
    }
    return tw_grid_set(&d->grid, row, column, text);
}

static tw_status add_label(dataset *d, const char *set, readstat_value_t value, const char *label)
{
    tw_digits digits;
    size_t number = 0;
    uint32_t stored = 0;
    TW_CHECK(check_text(d, label));
    TW_CHECK(find_set(d, set, &number));
    TW_CHECK(tw_grid_store(&d->grid, label, &stored));
    return stored != 0
               ? tw_value_labels_add(&d->sets[number], spell(value, &digits), d->grid.text.bytes + stored)
               : TW_OK;
}

static int on_variable(int index, readstat_variable_t *about, const char *labels, void *context)
{
    return answer(context, add_variable(context, (size_t)index, about, labels));
}

static int on_value(int row, readstat_variable_t *about, readstat_value_t value, void *context)
{
    return answer(context, row >= 0 ? add_value(context, (size_t)row + 1, about, value) : TW_OK);
}

static int on_label(const char *set, readstat_value_t value, const char *label, void *context)
{
    return answer(context, set != NULL && label != NULL ? add_label(context, set, value, label) : TW_OK);
}

static int on_metadata(readstat_metadata_t *metadata, void *context)
{
    dataset *d = context;
    d->version = readstat_get_file_format_version(metadata);
    return READSTAT_HANDLER_ABORT;
}

typedef readstat_error_t file_parser(readstat_parser_t *parser, const char *path, void *context);

static tw_status explain(const dataset *d, const char *path, readstat_error_t code)
{
    if (code == READSTAT_ERROR_CONVERT_BAD_STRING || code == READSTAT_ERROR_UNSUPPORTED_CHARSET) {
        return refuse_encoding(d);
    }
    tw_error_set(d->grid.err, "Cannot read '%s' as a file of %s", path, tw_format_name(d->grid.path));
    if (d->grid.rows > 1) {
        tw_error_append(d->grid.err, ", past its row %zu", d->grid.rows - 1);
    }
    tw_error_append(d->grid.err, ": %s. Open it and save it again, or export it as CSV.",
                    readstat_error_message(code));
    return TW_BAD_INPUT;
}

/* `encoding` is NULL if the file states its own. */
static tw_status parse(dataset *d, file_parser *read, const char *path, const char *encoding)
{
    readstat_parser_t *parser = readstat_parser_init();
    if (parser == NULL) {
        return TW_NO_MEMORY;
    }
    if (d->format == TW_FORMAT_DTA) {
        (void)readstat_set_metadata_handler(parser, on_metadata);
        (void)read(parser, path, d);
        (void)readstat_set_metadata_handler(parser, NULL);
    }
    (void)readstat_set_file_character_encoding(parser, d->version < FIRST_UNICODE_STATA ? encoding : NULL);
    (void)readstat_set_variable_handler(parser, on_variable);
    (void)readstat_set_value_handler(parser, on_value);
    (void)readstat_set_value_label_handler(parser, on_label);
    const readstat_error_t code = read(parser, path, d);
    readstat_parser_free(parser);
    TW_CHECK(d->status);
    return code == READSTAT_OK ? TW_OK : explain(d, path, code);
}

/* SAS keeps labels apart: in a catalog of the file's name, or by its default in formats.sas7bcat. */
static tw_status read_catalog(dataset *d)
{
    const char *path = d->grid.path;
    const char *catalog = NULL;
    TW_CHECK(tw_printf(d->set_names.arena, &catalog, "%.*s.sas7bcat", (int)(tw_path_extension(path) - path),
                       path));
    TW_CHECK(tw_path_exists(catalog)
                 ? TW_OK
                 : tw_path_beside(d->set_names.arena, path, "formats.sas7bcat", &catalog));
    if (d->set_names.count == 0 || !tw_path_exists(catalog)) {
        return TW_OK;
    }
    TW_CHECK(tw_input_check(d->run, catalog, d->grid.err));
    return parse(d, readstat_parse_sas7bcat, catalog, NULL);
}

static tw_status finish(dataset *d, tw_sheet *out)
{
    if (d->count == 0 || d->grid.width != d->count) {
        return tw_fail(d->grid.err, TW_BAD_INPUT, "%s is empty, or has a variable without a name.",
                       d->grid.path);
    }
    TW_CHECK(tw_grid_finish(&d->grid, TW_FROM_VARIABLES, out));
    TW_CHECK(TW_NEW(d->set_names.arena, out->labels, d->count));
    for (size_t c = 0; c < d->count; c++) {
        const size_t set = d->variables[c].label_set;
        out->labels[c] = set != TW_NOT_FOUND && d->sets[set].codes.count > 0 ? &d->sets[set] : NULL;
    }
    if (d->declared > 0) {
        tw_run_message(d->run, "%s: %zu value%s declared missing.", out->path, d->declared,
                       d->declared == 1 ? " is" : "s are");
    }
    return TW_OK;
}

tw_status tw_stat_file_read(tw_arena *arena, const char *path, tw_run *run, tw_sheet *out, tw_error *err)
{
    static file_parser *const parsers[] = {[TW_FORMAT_SAV] = readstat_parse_sav,
                                           [TW_FORMAT_POR] = readstat_parse_por,
                                           [TW_FORMAT_DTA] = readstat_parse_dta,
                                           [TW_FORMAT_SAS7BDAT] = readstat_parse_sas7bdat,
                                           [TW_FORMAT_XPT] = readstat_parse_xport};
    dataset d = {.grid = {.text.arena = arena, .path = path, .err = err},
                 .run = run,
                 .format = tw_format_of(path),
                 .set_names.arena = arena};
    const bool unstated = d.format == TW_FORMAT_DTA || d.format == TW_FORMAT_XPT;
    if (!tw_path_exists(path)) {
        return tw_fail(err, TW_BAD_INPUT, "There is no file '%s'.", path);
    }
    TW_CHECK(tw_grid_add_row(&d.grid, 0));
    TW_CHECK(store_missing(&d, "", &d.plain_missing));
    TW_CHECK(parse(&d, parsers[d.format], path,
                   !unstated               ? NULL
                   : run->encoding != NULL ? run->encoding
                                           : "UTF-8"));
    TW_CHECK(d.format == TW_FORMAT_SAS7BDAT ? read_catalog(&d) : TW_OK);
    return finish(&d, out);
}
