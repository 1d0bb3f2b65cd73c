/* A saved result, checked as it is read. Messages are clauses until tw_result_parse words them. */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "io/cell.h"
#include "io/file.h"
#include "io/json_tree.h"
#include "io/result_file.h"

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static bool is_kind(const tw_json *item, tw_json_kind kind)
{
    return item != NULL && item->kind == kind;
}

static bool is_infinity(const tw_json *cell)
{
    return cell->kind == TW_JSON_STRING &&
           (strcmp(cell->text, "Inf") == 0 || strcmp(cell->text, "-Inf") == 0);
}

/* Without a stated type, the first cell that tells decides. */
static bool find_type(const tw_json *stated, const tw_json *cells, size_t count, tw_type *type)
{
    if (stated != NULL) {
        for (int t = TW_TEXT; stated->kind == TW_JSON_STRING && t <= TW_LOGICAL; t++) {
            *type = (tw_type)t;
            if (strcmp(stated->text, tw_type_name(*type)) == 0) {
                return true;
            }
        }
        return false;
    }
    *type = TW_REAL;
    for (size_t row = 0; row < count; row++) {
        if (cells[row].kind != TW_JSON_NULL && !is_infinity(&cells[row])) {
            *type = cells[row].kind == TW_JSON_STRING    ? TW_TEXT
                    : cells[row].kind == TW_JSON_BOOLEAN ? TW_LOGICAL
                                                         : TW_REAL;
            break;
        }
    }
    return true;
}

static bool suits(const tw_json *cell, tw_type type)
{
    switch (cell->kind) {
    case TW_JSON_NULL:
        return true;
    case TW_JSON_BOOLEAN:
        return type == TW_LOGICAL;
    case TW_JSON_NUMBER:
        return type == TW_REAL || (type == TW_INTEGER && cell->number == floor(cell->number));
    case TW_JSON_STRING:
        return type == TW_TEXT || (type != TW_LOGICAL && is_infinity(cell));
    default:
        return false;
    }
}

static tw_status add_texts(tw_table *table, const char *name, const tw_json *cells)
{
    tw_arena scratch = {0};
    const char **texts = NULL;
    TW_CHECK(TW_NEW(&scratch, texts, table->rows));
    for (size_t row = 0; row < table->rows; row++) {
        texts[row] = cells[row].kind == TW_JSON_STRING ? cells[row].text : NULL;
    }
    const tw_status status = tw_table_copy_texts(table, name, texts);
    tw_arena_free(&scratch);
    return status;
}

static tw_status add_column(tw_table *table, const char *name, const tw_json *cells, const tw_json *declared,
                            tw_error *err)
{
    tw_type type = TW_REAL;
    if (!find_type(declared, cells, table->rows, &type)) {
        return tw_fail(err, TW_BAD_INPUT, "'%s' in '%s' has an unknown type", name, table->name);
    }
    for (size_t row = 0; row < table->rows; row++) {
        if (!suits(&cells[row], type)) {
            return tw_fail(err, TW_BAD_INPUT, "row %zu of '%s' in '%s' is not of the type %s", row + 1, name,
                           table->name, tw_type_name(type));
        }
    }
    if (type == TW_TEXT) {
        return add_texts(table, name, cells);
    }
    double *numbers = NULL;
    TW_CHECK(tw_table_add_numbers(table, name, type, &numbers));
    for (size_t row = 0; row < table->rows; row++) {
        if (cells[row].kind == TW_JSON_STRING) {
            numbers[row] = cells[row].text[0] == '-' ? -INFINITY : INFINITY;
        } else if (cells[row].kind != TW_JSON_NULL) {
            numbers[row] = cells[row].number;
        }
    }
    return TW_OK;
}

static tw_status add_table(tw_result *result, const char *name, const tw_json *columns, const tw_json *types,
                           tw_error *err)
{
    tw_table *table = NULL;
    if (columns->kind != TW_JSON_OBJECT) {
        return tw_fail(err, TW_BAD_INPUT, "'%s' is not a table", name);
    }
    TW_CHECK(tw_result_add_table(result, name, columns->count > 0 ? columns->items[1].count : 0, &table));
    for (size_t k = 0; k < columns->count; k += 2) {
        const tw_json *cells = &columns->items[k + 1];
        if (cells->kind != TW_JSON_ARRAY || cells->count != table->rows) {
            return tw_fail(err, TW_BAD_INPUT, "the columns of '%s' are not lists of one length", name);
        }
        TW_CHECK(add_column(table, columns->items[k].text, cells->items,
                            tw_json_get(types, columns->items[k].text), err));
    }
    return TW_OK;
}

/* An absent list is an empty one. */
static tw_status find_strings(const tw_json *object, const char *key, tw_json *out, tw_error *err)
{
    const tw_json *list = tw_json_get(object, key);
    *out = list != NULL ? *list : (tw_json){.kind = TW_JSON_ARRAY};
    bool strings = out->kind == TW_JSON_ARRAY;
    for (size_t k = 0; strings && k < out->count; k++) {
        strings = out->items[k].kind == TW_JSON_STRING;
    }
    return strings ? TW_OK : tw_fail(err, TW_BAD_INPUT, "'%s' is not a list of strings", key);
}

static tw_status add_extras(tw_result *result, const tw_json *object, tw_error *err)
{
    tw_json list;
    TW_CHECK(find_strings(object, "notes", &list, err));
    for (size_t k = 0; k < list.count; k++) {
        TW_CHECK(tw_result_add_note(result, "%s", list.items[k].text));
    }
    TW_CHECK(find_strings(object, "detail", &list, err));
    /* They are written in the order of the tables, so each search goes on from the last. */
    for (size_t k = 0, t = 0; k < list.count && k < result->table_count; k++) {
        for (size_t left = result->table_count;
             left > 0 && strcmp(result->tables[t]->name, list.items[k].text) != 0; left--) {
            t = (t + 1) % result->table_count;
        }
        result->tables[t]->detail |= strcmp(result->tables[t]->name, list.items[k].text) == 0;
    }
    const tw_json *document = tw_json_get(object, "document");
    return is_kind(document, TW_JSON_STRING)
               ? tw_printf(&result->arena, &result->document, "%s", document->text)
               : TW_OK;
}

/* Of an object whose keys were written in the same order as those of the one that has this key at that place.
 */
static const tw_json *find_in_order(const tw_json *object, size_t place, const char *key)
{
    const bool there = is_kind(object, TW_JSON_OBJECT) && place < object->count &&
                       strcmp(object->items[place].text, key) == 0;
    return there ? &object->items[place + 1] : tw_json_get(object, key);
}

/* The caller destroys the result, even after a failure. */
static tw_status build_result(const tw_json *object, tw_result **result, tw_error *err)
{
    const tw_json *kind = tw_json_get(object, "kind");
    const tw_json *values = tw_json_get(object, "values");
    const tw_json *tables = tw_json_get(object, "tables");
    if (!is_kind(kind, TW_JSON_STRING) || !is_kind(values, TW_JSON_OBJECT) ||
        !is_kind(tables, TW_JSON_OBJECT)) {
        return tw_fail(err, TW_BAD_INPUT, "it lacks its kind, values or tables");
    }
    TW_CHECK(tw_result_new(kind->text, result));
    const tw_json *value_types = tw_json_get(tw_json_get(object, "types"), "values");
    const tw_json *table_types = tw_json_get(tw_json_get(object, "types"), "tables");
    for (size_t k = 0; k < values->count; k += 2) {
        TW_CHECK(add_column((*result)->values, values->items[k].text, &values->items[k + 1],
                            find_in_order(value_types, k, values->items[k].text), err));
    }
    for (size_t k = 0; k < tables->count; k += 2) {
        const char *name = tables->items[k].text;
        TW_CHECK(add_table(*result, name, &tables->items[k + 1], find_in_order(table_types, k, name), err));
    }
    return add_extras(*result, object, err);
}

static tw_status word_damage(tw_status status, const char *path, tw_error *err)
{
    if (status == TW_BAD_INPUT) {
        tw_error_prepend(err, "%s is damaged, or is not a saved result: ", path);
        tw_error_append(err, ". Save it again with --out.");
    }
    return status;
}

static tw_status check_format(const tw_json *root, const char *path, tw_error *err)
{
    const tw_json *format = tw_json_get(root, "format");
    if (!is_kind(format, TW_JSON_NUMBER) || format->number < 1 || format->number != floor(format->number)) {
        return word_damage(tw_fail(err, TW_BAD_INPUT, "it has no format version"), path, err);
    }
    if (format->number > TW_FORMAT_VERSION) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "%s was saved by a newer version of tiewise, in format %s; this one reads up to format %d. "
            "Upgrade tiewise.",
            path, tw_number_name(format->number).text, TW_FORMAT_VERSION);
    }
    return TW_OK;
}

tw_status tw_result_parse(const char *path, const char *bytes, size_t length, tw_result **out, tw_error *err)
{
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_result *result = NULL;
    tw_json root = {0};
    const size_t mark = length >= 3 && strncmp(bytes, byte_order_mark, 3) == 0 ? 3 : 0;
    TW_TRY(word_damage(tw_json_parse(&scratch, bytes + mark, length - mark, &root, err), path, err));
    TW_TRY(check_format(&root, path, err));
    TW_TRY(word_damage(build_result(&root, &result, err), path, err));
    const tw_json *checksum = tw_json_get(&root, "checksum");
    result->edited =
        !is_kind(checksum, TW_JSON_STRING) || strcmp(checksum->text, tw_result_checksum(result).text) != 0;
    const tw_json *data = tw_json_get(&root, "data");
    TW_TRY(data != NULL ? word_damage(build_result(data, &result->data, err), path, err) : TW_OK);
    *out = result;
    result = NULL;
done:
    tw_result_destroy(result);
    tw_arena_free(&scratch);
    return status;
}

tw_status tw_result_read(const char *path, tw_result **out, tw_error *err)
{
    tw_arena scratch = {0};
    char *bytes = NULL;
    size_t length = 0;
    tw_status status = tw_file_read(&scratch, path, &bytes, &length, err);
    status = status == TW_OK ? tw_result_parse(path, bytes, length, out, err) : status;
    tw_arena_free(&scratch);
    return status;
}

bool tw_is_result_file(const char *named)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s", (int)tw_path_before_part(named), named);
    /* Looking into a pipe would use up its start. A manifest may open with a brace too. */
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) ||
        tw_is_one_of(tw_path_extension(path), ".yaml .yml ")) {
        return false;
    }
    FILE *file = fopen(path, "rb");
    char start[64] = "";
    if (file == NULL) {
        return false;
    }
    const size_t length = fread(start, 1, sizeof start - 1, file);
    (void)fclose(file);
    start[length] = '\0';
    const char *text = start + (strncmp(start, byte_order_mark, 3) == 0 ? 3 : 0);
    text += strspn(text, " \t\r\n");
    if (*text != '{') {
        return false;
    }
    text += 1 + strspn(text + 1, " \t\r\n");
    return *text == '"' || *text == '}' || *text == '\0';
}
