/* terms: the registries as tables. docs/terms.md and docs/effects.md are written from them. */
#include <string.h>

#include "commands/terms_effects.h"
#include "ergm/terms/type.h"
#include "report/text.h"

typedef struct {
    const tw_term_family *family;
    const tw_term_type *type;
} entry;

typedef struct {
    const char *data;
} terms_options;

/* All of them, if `name` is NULL. */
static tw_status list_entries(tw_arena *arena, const char *name, tw_nearest *nearest, entry **entries,
                              size_t *count)
{
    size_t capacity = 0;
    for (const tw_term_family *const *family = tw_term_families; *family != NULL; family++) {
        for (const tw_term_type *type = (*family)->types; type < (*family)->types + (*family)->count;
             type++) {
            if (name == NULL || strcmp(name, type->name) == 0 ||
                (type->alias != NULL && strcmp(name, type->alias) == 0)) {
                TW_CHECK(TW_RESERVE(arena, *entries, capacity, *count + 1));
                (*entries)[(*count)++] = (entry){*family, type};
            } else {
                tw_nearest_offer(nearest, type->name);
            }
        }
    }
    return TW_OK;
}

static tw_status write_usage(tw_arena *arena, const tw_term_type *type, const char **out)
{
    tw_text text = {.arena = arena};
    tw_text_add(&text, type->name);
    for (size_t a = 0; a < tw_term_type_argument_count(type); a++) {
        const tw_arg *argument = &type->args[a];
        tw_text_printf(&text, "%s%s", a == 0 ? "(" : ", ", argument->name);
        if (argument->initial != NULL) {
            tw_text_printf(&text, "=%s", argument->initial);
        }
    }
    tw_text_add(&text, type->args != NULL ? ")" : "");
    return tw_text_finish(&text, out);
}

static tw_status add_columns(tw_result *result, const char *name, size_t rows, const char *const *headings,
                             size_t count, const char ***columns)
{
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, name, rows, &table));
    for (size_t c = 0; c < count; c++) {
        TW_CHECK(tw_table_add_texts(table, headings[c], &columns[c]));
    }
    return TW_OK;
}

static tw_status add_terms(const entry *entries, size_t count, tw_result *result)
{
    static const char *const headings[] = {"term", "alias", "family", "networks", "usage", "doc", "example"};
    const char **columns[TW_COUNT(headings)] = {0};
    TW_CHECK(add_columns(result, "terms", count, headings, TW_COUNT(headings), columns));
    for (size_t row = 0; row < count; row++) {
        const tw_term_type *type = entries[row].type;
        const char *usage = NULL;
        TW_CHECK(write_usage(&result->arena, type, &usage));
        const char *cells[] = {
            type->name, type->alias,  entries[row].family->title, tw_networks_name(type->networks), usage,
            type->doc,  type->example};
        for (size_t c = 0; c < TW_COUNT(cells); c++) {
            columns[c][row] = cells[c];
        }
    }
    return TW_OK;
}

static tw_status add_arguments(const entry *entries, size_t count, tw_result *result)
{
    static const char *const headings[] = {"term", "argument", "default", "doc"};
    const char **columns[TW_COUNT(headings)] = {0};
    size_t rows = 0;
    for (size_t e = 0; e < count; e++) {
        rows += tw_term_type_argument_count(entries[e].type);
    }
    TW_CHECK(add_columns(result, "arguments", rows, headings, TW_COUNT(headings), columns));
    for (size_t e = 0, row = 0; e < count; e++) {
        const tw_term_type *type = entries[e].type;
        for (size_t a = 0; a < tw_term_type_argument_count(type); a++, row++) {
            const char *cells[] = {type->name, type->args[a].name, type->args[a].initial, type->args[a].doc};
            for (size_t c = 0; c < TW_COUNT(cells); c++) {
                columns[c][row] = cells[c];
            }
        }
    }
    return TW_OK;
}

static tw_status run(const tw_request *request, tw_result *result, tw_error *err)
{
    const char *name = request->arguments.count > 0 ? request->arguments.items[0] : NULL;
    const char *source = ((const terms_options *)request->options)->data;
    tw_nearest nearest = {.typed = name};
    entry *entries = NULL;
    size_t count = 0;
    TW_CHECK(source == NULL ? list_entries(request->arena, name, &nearest, &entries, &count) : TW_OK);
    TW_CHECK(add_terms(entries, count, result));
    TW_CHECK(add_arguments(entries, count, result));
    TW_CHECK(tw_list_effects(name, &nearest, result));
    if (count + tw_result_get_table(result, "effects")->rows == 0) {
        tw_error_set(err, "There is no %s '%.80s'.", source == NULL ? "term or effect" : "effect", name);
        tw_suggest(err, &nearest);
        tw_error_append(err, " `tiewise terms` lists them all.");
        return TW_BAD_INPUT;
    }
    TW_CHECK(tw_result_add_text(result, "name", name));
    if (source == NULL) {
        return TW_OK;
    }
    const tw_data *data = NULL;
    TW_CHECK(tw_request_data(request, source, &data, err));
    return tw_list_usable_effects(request->arena, data, name, result, err);
}

static const char *cell(const tw_table *table, const char *column, size_t row)
{
    return tw_table_find(table, column)->texts[row];
}

static void show_list(tw_text *out, const char *heading, const tw_table *terms, const char *names)
{
    enum { DOC_COLUMN = 22 };
    tw_text_printf(out, "%s\n", heading);
    for (size_t row = 0; row < terms->rows; row++) {
        if (row == 0 || strcmp(cell(terms, "family", row), cell(terms, "family", row - 1)) != 0) {
            tw_text_printf(out, "\n%s\n", cell(terms, "family", row));
        }
        tw_text_printf(out, "  %s", cell(terms, names, row));
        tw_show_wrapped(out, DOC_COLUMN, cell(terms, "doc", row));
    }
    tw_show_gap(out);
}

static void show_term(tw_text *out, const tw_table *terms, const tw_table *arguments)
{
    enum { DOC_COLUMN = 16 };
    tw_show_paragraph(out, "%s\n\n%s", cell(terms, "usage", 0), cell(terms, "doc", 0));
    for (size_t row = 0; row < arguments->rows; row++) {
        tw_text_printf(out, "%s  %s", row == 0 ? "\n" : "", cell(arguments, "argument", row));
        tw_show_wrapped(out, DOC_COLUMN, cell(arguments, "doc", row));
    }
    tw_text_printf(out, "\nNetworks: %s\n", cell(terms, "networks", 0));
    if (cell(terms, "alias", 0) != NULL) {
        tw_text_printf(out, "Also called: %s\n", cell(terms, "alias", 0));
    }
    tw_text_printf(out, "Example: %s\n", cell(terms, "example", 0));
}

static tw_status show(tw_arena *arena, const tw_result *result, const char **text)
{
    tw_text out = {.arena = arena};
    const tw_table *terms = tw_result_get_table(result, "terms");
    const tw_table *effects = tw_result_get_table(result, "effects");
    const tw_table *usable = tw_result_get_table(result, "usable");
    const bool named = tw_result_get_text(result, "name") != NULL;
    if (named && terms->rows > 0) {
        show_term(&out, terms, tw_result_get_table(result, "arguments"));
    }
    for (size_t row = 0; named && row < effects->rows; row++) {
        tw_show_gap(&out);
        tw_show_effect(&out, effects, row);
    }
    if (usable != NULL) {
        tw_show_usable_effects(&out, usable, named);
    } else if (!named) {
        show_list(&out, "TERMS OF ERGMS", terms, "term");
        show_list(&out, "EFFECTS OF ACTOR-ORIENTED MODELS", effects, "effect");
        tw_show_paragraph(&out,
                          "'tiewise terms NAME' gives the arguments of one and the networks that it suits.");
    }
    tw_show_notes(&out, result);
    return tw_text_finish(&out, text);
}

const tw_command tw_terms_command = {
    .name = "terms",
    .arguments = "[NAME]",
    .most_arguments = 1,
    .summary = "List the terms and effects that a formula can use, or explain one.",
    .doc = "Lists the ERGM terms and the effects of actor-oriented models, or explains one: its arguments, "
           "their "
           "defaults, the networks that it suits, and an example. The tables `terms`, `arguments` and "
           "`effects` hold "
           "the same. With --data, the table `usable` has each effect that suits those data, as it is typed.",
    .example = "tiewise terms gwesp",
    .options =
        (const tw_option[]){{TW_FIELD(terms_options, data), .type = TW_OPTION_STRING, .value = "DATA",
                             .doc = "List only the effects that this panel can have, with its variables."},
                            {0}},
    .options_size = sizeof(terms_options),
    .run = run,
    .show = show,
};
