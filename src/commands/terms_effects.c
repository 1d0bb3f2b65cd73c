#include "commands/terms_effects.h"

#include <string.h>

#include "report/text.h"
#include "saom/formula.h"

enum { MOST_CELLS = 12 };

/* A table of text that grows by rows. */
typedef struct {
    tw_arena *arena;
    const char *(*rows)[MOST_CELLS];
    size_t count, capacity;
} listing;

static tw_status add_row(listing *list, const char *const *cells, size_t count)
{
    TW_CHECK(TW_RESERVE(list->arena, list->rows, list->capacity, list->count + 1));
    memcpy((void *)list->rows[list->count++], (const void *)cells, count * sizeof *cells);
    return TW_OK;
}

static tw_status add_table(const listing *list, const char *name, const char *const *headings, size_t count,
                           tw_result *result)
{
    tw_table *table = NULL;
    TW_CHECK(tw_result_add_table(result, name, list->count, &table));
    for (size_t c = 0; c < count; c++) {
        const char **column = NULL;
        TW_CHECK(tw_table_add_texts(table, headings[c], &column));
        for (size_t row = 0; row < list->count; row++) {
            column[row] = list->rows[row][c];
        }
    }
    return TW_OK;
}

static const char *kinds_name(unsigned kinds)
{
    static const char *const names[] = {[TW_FOR_DIRECTED] = "directed network",
                                        [TW_FOR_UNDIRECTED] = "undirected network",
                                        [TW_FOR_ONE_MODE] = "one-mode network",
                                        [TW_FOR_TWO_MODE] = "two-mode network",
                                        [TW_FOR_DIRECTED | TW_FOR_TWO_MODE] = "directed or two-mode network",
                                        [TW_FOR_UNDIRECTED | TW_FOR_TWO_MODE] =
                                            "undirected or two-mode network",
                                        [TW_FOR_NETWORKS] = "network",
                                        [TW_FOR_BEHAVIOR] = "behaviour"};
    return kinds < TW_COUNT(names) ? names[kinds] : "network or behaviour";
}

static const char *argument_name(const tw_effect_type *type, tw_argument_kind kind)
{
    switch (kind) {
    case TW_PAIR_VALUES:
        return "dyadic covariate";
    case TW_OTHER_NETWORK:
    case TW_OWN_NETWORK:
        return kinds_name(type->other_networks != 0 ? type->other_networks : TW_FOR_NETWORKS);
    default:
        return "covariate";
    }
}

static tw_status write_usage(tw_arena *arena, const tw_effect_type *type, const char **out)
{
    tw_text text = {.arena = arena};
    size_t given = 0;
    tw_text_printf(&text, "%s%s", type->kind == TW_RATE_EFFECT ? "rate(" : "", type->name);
    for (; given < TW_COUNT(type->arguments) && type->arguments[given] != TW_NO_ARGUMENT; given++) {
        const tw_argument_kind kind = type->arguments[given];
        tw_text_printf(&text, kind == TW_OWN_NETWORK ? "%s[%s]" : "%s%s", given == 0 ? "(" : ", ",
                       argument_name(type, kind));
    }
    if (type->parameter.doc != NULL) {
        tw_text_printf(&text, "%sparameter=%s", given++ == 0 ? "(" : ", ",
                       tw_number_name(type->parameter.initial).text);
    }
    tw_text_printf(&text, "%s%s", given > 0 ? ")" : "", type->kind == TW_RATE_EFFECT ? ")" : "");
    return tw_text_finish(&text, out);
}

/* Which interactions it can be in. */
static const char *interaction_kind(const tw_effect_type *type)
{
    if (type->kind == TW_BEHAVIOR_EFFECT) {
        return type->proportional ? "proportional" : "other";
    }
    if (type->tie == NULL) {
        return "none";
    }
    return type->scope == TW_OF_EGO ? "ego" : type->scope == TW_OF_PAIR ? "pair" : "other";
}

tw_status tw_list_effects(const char *name, tw_nearest *nearest, tw_result *result)
{
    static const char *const headings[] = {"effect", "family",    "variables",   "usage",
                                           "doc",    "parameter", "interaction", "example"};
    listing list = {.arena = &result->arena};
    for (const tw_effect_family *const *family = tw_effect_families; *family != NULL; family++) {
        for (const tw_effect_type *type = (*family)->types; type < (*family)->types + (*family)->count;
             type++) {
            if (name != NULL && strcmp(name, type->name) != 0) {
                tw_nearest_offer(nearest, type->name);
                continue;
            }
            const char *usage = NULL;
            TW_CHECK(write_usage(list.arena, type, &usage));
            const char *cells[] = {
                type->name, (*family)->title,    kinds_name(type->variables), usage,
                type->doc,  type->parameter.doc, interaction_kind(type),      type->example};
            TW_CHECK(add_row(&list, cells, TW_COUNT(cells)));
        }
    }
    return add_table(&list, "effects", headings, TW_COUNT(headings), result);
}

typedef struct {
    const char **items;
    size_t count, capacity;
} names;

typedef struct {
    tw_arena *arena;
    tw_panel panel;
    names scores, networks, pairs;
    listing list;
} search;

static tw_status add_name(tw_arena *arena, names *list, const char *name)
{
    for (size_t k = 0; k < list->count; k++) {
        if (strcmp(list->items[k], name) == 0) {
            return TW_OK;
        }
    }
    TW_CHECK(TW_RESERVE(arena, list->items, list->capacity, list->count + 1));
    list->items[list->count++] = name;
    return TW_OK;
}

static bool is_in_series(const tw_data *group, const char *column)
{
    for (const tw_series *series = group->series; series < group->series + group->series_count; series++) {
        for (size_t c = 0; c < series->column_count; c++) {
            if (strcmp(series->columns[c], column) == 0) {
                return true;
            }
        }
    }
    return false;
}

static tw_status find_names(search *s, const tw_data *group)
{
    for (size_t c = 1; c < group->nodes->count; c++) {
        const char *name = group->nodes->columns[c].name;
        TW_CHECK(is_in_series(group, name) ? TW_OK : add_name(s->arena, &s->scores, name));
    }
    for (size_t k = 0; k < group->series_count; k++) {
        TW_CHECK(add_name(s->arena, &s->scores, group->series[k].name));
    }
    for (size_t k = 0; k < group->dyadic_count; k++) {
        TW_CHECK(add_name(s->arena, &s->pairs, group->dyadic[k].name));
    }
    for (const tw_network *network = group->networks; network < group->networks + group->network_count;
         network++) {
        TW_CHECK(add_name(s->arena, &s->networks, network->name));
        TW_CHECK(add_name(s->arena, &s->pairs, network->name));
        for (size_t c = 1; network->second_mode != NULL && c < network->second_mode->count; c++) {
            const char *name = network->second_mode->columns[c].name;
            TW_CHECK(add_name(s->arena, &s->scores, name));
        }
    }
    return TW_OK;
}

static void add_quoted(tw_text *text, const char *name)
{
    tw_text_add(text, "'");
    for (const char *c = name; *c != '\0'; c++) {
        tw_text_printf(text, "%s%c", *c == '\'' || *c == '\\' ? "\\" : "", *c);
    }
    tw_text_add(text, "'");
}

/* The call is listed if the reader of formulas takes it. */
static tw_status try_call(search *s, const tw_effect_type *type, const char *first, const char *second)
{
    tw_text text = {.arena = s->list.arena};
    const char *variable = s->panel.variables[0].name;
    const bool rate = type->kind == TW_RATE_EFFECT;
    tw_text_add(&text, type->name);
    if (first != NULL && !(type->arguments[0] == TW_OWN_NETWORK && strcmp(first, variable) == 0)) {
        tw_text_add(&text, "(");
        add_quoted(&text, first);
        if (second != NULL) {
            tw_text_add(&text, ", ");
            add_quoted(&text, second);
        }
        tw_text_add(&text, ")");
    }
    const char *cells[] = {NULL, type->name, NULL, type->doc};
    const tw_expr *call = NULL;
    const char *label = NULL;
    tw_effect_factor factor;
    tw_error unused;
    TW_CHECK(tw_text_finish(&text, &cells[2]));
    tw_status status = tw_expr_parse(s->arena, cells[2], &call, &unused);
    status = status == TW_OK
                 ? tw_effect_factor_read(s->arena, &s->panel, 0, rate, call, &factor, &label, &unused)
                 : status;
    if (status != TW_OK) {
        return status == TW_BAD_INPUT ? TW_OK : status;
    }
    TW_CHECK(tw_printf(s->list.arena, &cells[0], "%s", variable));
    TW_CHECK(rate ? tw_printf(s->list.arena, &cells[2], "rate(%s)", cells[2]) : TW_OK);
    return add_row(&s->list, cells, TW_COUNT(cells));
}

static names candidates(const search *s, tw_argument_kind kind)
{
    if (kind == TW_NO_ARGUMENT) {
        return (names){.count = 1};
    }
    if (kind == TW_OTHER_NETWORK || kind == TW_OWN_NETWORK) {
        return s->networks;
    }
    return kind == TW_PAIR_VALUES ? s->pairs : s->scores;
}

static tw_status try_type(search *s, const tw_effect_type *type)
{
    const names firsts = candidates(s, type->arguments[0]);
    const names seconds = candidates(s, type->arguments[1]);
    for (size_t a = 0; a < firsts.count; a++) {
        for (size_t b = 0; b < seconds.count; b++) {
            TW_CHECK(try_call(s, type, firsts.items != NULL ? firsts.items[a] : NULL,
                              seconds.items != NULL ? seconds.items[b] : NULL));
        }
    }
    return TW_OK;
}

/* TW_BAD_INPUT, with the reason, if the variable cannot have a formula. */
static tw_status try_variable(search *s, const tw_data *data, const char *variable, const char *name,
                              tw_error *err)
{
    tw_text text = {.arena = s->arena};
    const char *formula = NULL;
    const tw_saom *model = NULL;
    add_quoted(&text, variable);
    tw_text_add(&text, " ~ 1");
    TW_CHECK(tw_text_finish(&text, &formula));
    TW_CHECK(
        tw_saom_new(s->arena, data, &(tw_saom_spec){.formulas = &formula, .formula_count = 1}, &model, err));
    TW_CHECK(tw_panel_new(s->arena, data, &s->panel));
    TW_CHECK(tw_panel_add_dependent(s->arena, &s->panel, variable, err));
    for (const tw_effect_family *const *family = tw_effect_families; *family != NULL; family++) {
        for (const tw_effect_type *type = (*family)->types; type < (*family)->types + (*family)->count;
             type++) {
            if ((type->variables & s->panel.variables[0].sort) != 0 &&
                (name == NULL || strcmp(name, type->name) == 0)) {
                TW_CHECK(try_type(s, type));
            }
        }
    }
    return TW_OK;
}

tw_status tw_list_usable_effects(tw_arena *arena, const tw_data *data, const char *name, tw_result *result,
                                 tw_error *err)
{
    static const char *const headings[] = {"variable", "effect", "formula", "doc"};
    const tw_data *group = data->group_count > 0 ? data->groups[0] : data;
    search s = {.arena = arena, .list = {.arena = &result->arena}};
    bool any = false;
    TW_CHECK(find_names(&s, group));
    for (size_t k = 0; k < group->network_count + group->series_count; k++) {
        const char *variable =
            k < group->network_count ? group->networks[k].name : group->series[k - group->network_count].name;
        if (tw_data_has_dependent(data, variable)) {
            tw_error reason;
            const tw_status status = try_variable(&s, data, variable, name, &reason);
            TW_CHECK(status == TW_BAD_INPUT ? tw_result_add_note(result, "%s", reason.message) : status);
            any = true;
        }
    }
    if (!any) {
        return tw_fail(
            err, TW_BAD_INPUT,
            "These data have no network or behaviour with two or more waves, so no effect suits them. "
            "Without --data, this lists the ERGM terms too.");
    }
    return add_table(&s.list, "usable", headings, TW_COUNT(headings), result);
}

static const char *cell(const tw_table *table, const char *column, size_t row)
{
    return tw_table_find(table, column)->texts[row];
}

void tw_show_effect(tw_text *out, const tw_table *effects, size_t row)
{
    enum { DOC_COLUMN = 16 };
    tw_show_paragraph(out, "%s\n\n%s", cell(effects, "usage", row), cell(effects, "doc", row));
    if (cell(effects, "parameter", row) != NULL) {
        tw_text_add(out, "\n  parameter");
        tw_show_wrapped(out, DOC_COLUMN, cell(effects, "parameter", row));
    }
    tw_text_printf(out, "\nIn actor-oriented models, for: %s\nKind in interactions: %s\nExample: %s\n",
                   cell(effects, "variables", row), cell(effects, "interaction", row),
                   cell(effects, "example", row));
}

void tw_show_usable_effects(tw_text *out, const tw_table *usable, bool every_way)
{
    enum { DOC_COLUMN = 32 };
    for (size_t row = 0; row < usable->rows; row++) {
        const bool opens =
            row == 0 || strcmp(cell(usable, "variable", row), cell(usable, "variable", row - 1)) != 0;
        if (opens) {
            tw_show_gap(out);
            tw_show_paragraph(out, "%s ~", cell(usable, "variable", row));
        }
        if (opens || every_way || strcmp(cell(usable, "effect", row), cell(usable, "effect", row - 1)) != 0) {
            tw_text_add(out, "  ");
            tw_show_text(out, cell(usable, "formula", row));
            tw_text_add(out, every_way ? "\n" : "  ");
            if (!every_way) {
                tw_show_wrapped(out, DOC_COLUMN, cell(usable, "doc", row));
            }
        }
    }
    tw_show_gap(out);
    if (!every_way) {
        tw_show_paragraph(out, "With a NAME, or with --csv usable, this lists every choice of arguments.");
    } else if (usable->rows == 0) {
        tw_show_paragraph(out, "These data have no variables for it.");
    }
}
