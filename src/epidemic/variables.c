/* What a model knows of each person. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "epidemic/build.h"

static const char DEGREE[] = "degree.";

static int find_declared(const tw_epi_model *model, const char *name)
{
    for (size_t v = 0; v < model->variable_count; v++) {
        if (strcmp(model->variables[v].name, name) == 0) {
            return (int)v;
        }
    }
    return -1;
}

static tw_status add_variable(tw_epi_builder *builder, tw_epi_variable variable, size_t line,
                              tw_epi_variable **out)
{
    tw_epi_model *model = builder->model;
    if (find_declared(model, variable.name) >= 0) {
        return tw_epi_refuse(builder, line, "'%s' is declared twice. Rename one.", variable.name);
    }
    if (model->variable_count == TW_MOST_EPI_VARIABLES) {
        return tw_epi_refuse(builder, line, "A model can have at most %d variables.", TW_MOST_EPI_VARIABLES);
    }
    *out = &model->variables[model->variable_count++];
    **out = variable;
    (*out)->steps = variable.steps > 0 ? variable.steps : 1;
    return TW_OK;
}

static const tw_column *find_attribute(const tw_epi_model *model, const char *name)
{
    const tw_column *column = tw_table_find(model->nodes, name);
    return column != model->nodes->columns ? column : NULL;
}

int tw_epi_find_level(const tw_epi_variable *variable, const char *label)
{
    double number = 0;
    const bool numeric = variable->levels.values != NULL && tw_parse_number(label, &number);
    int (*compare)(const char *, const char *) = variable->type == TW_LOGICAL ? strcasecmp : strcmp;
    for (size_t level = 0; level < variable->levels.count; level++) {
        if (numeric ? variable->levels.values[level] == number
                    : compare(variable->levels.labels[level], label) == 0) {
            return (int)level;
        }
    }
    return -1;
}

tw_status tw_epi_need_level(tw_epi_builder *builder, const tw_epi_variable *variable, const char *label,
                            size_t line, int *out)
{
    enum { MOST_LISTED = 12 };
    *out = tw_epi_find_level(variable, label);
    if (*out >= 0) {
        return TW_OK;
    }
    tw_nearest nearest = {.typed = label};
    tw_error_set(builder->err, "%s cannot be '%.80s'; it is one of", variable->name, label);
    for (size_t level = 0; level < variable->levels.count; level++) {
        tw_nearest_offer(&nearest, variable->levels.labels[level]);
        if (level <= MOST_LISTED) {
            tw_error_append(builder->err, "%s %.40s", level > 0 ? "," : "",
                            level < MOST_LISTED ? variable->levels.labels[level] : "and more");
        }
    }
    tw_error_append(builder->err, ".");
    tw_suggest(builder->err, &nearest);
    tw_epi_blame(line > 0 ? builder->disease : NULL, line, builder->err);
    return TW_BAD_INPUT;
}

/* Its levels are the names of the clause's parts. They are numbers too, if they all look so. */
static tw_status add_levelled(tw_epi_builder *builder, const tw_clause *clause, tw_epi_role role,
                              tw_epi_variable **out)
{
    if (clause->count == 0 || clause->count > TW_MOST_STATES) {
        return tw_epi_refuse(builder, clause->line, "%s needs from 1 to %d values.", clause->name,
                             TW_MOST_STATES);
    }
    TW_CHECK(add_variable(builder, (tw_epi_variable){.name = clause->name, .role = role}, clause->line, out));
    tw_levels *levels = &(*out)->levels;
    double *values = NULL;
    bool numeric = true;
    TW_CHECK(TW_NEW(builder->arena, levels->labels, clause->count));
    TW_CHECK(TW_NEW(builder->arena, values, clause->count));
    for (size_t k = 0; k < clause->count; k++) {
        const char *label = clause->parts[k].name;
        if (tw_epi_find_level(*out, label) >= 0) {
            return tw_epi_refuse(builder, clause->line, "%s has '%s' twice.", clause->name, label);
        }
        levels->labels[levels->count++] = label;
        numeric &= tw_parse_number(label, &values[k]);
    }
    levels->values = numeric ? values : NULL;
    (*out)->type = numeric ? TW_REAL : TW_TEXT;
    return TW_OK;
}

static const char *node_id(const tw_epi_model *model, size_t row)
{
    return model->nodes->columns[0].texts[row];
}

static tw_status read_states(tw_epi_builder *builder, const tw_column *column, tw_epi_variable *variable)
{
    const tw_epi_model *model = builder->model;
    tw_levels found;
    TW_CHECK(tw_column_levels(builder->arena, column, model->nodes->rows, &found));
    for (size_t row = 0; row < model->nodes->rows; row++) {
        const char *label = found.codes[row] >= 0 ? found.labels[found.codes[row]] : "NA";
        if (tw_epi_need_level(builder, variable, label, 0, &found.codes[row]) != TW_OK) {
            tw_error_prepend(builder->err,
                             "The nodes' column %s sets the initial state of the model %s, but "
                             "for the node '%s': ",
                             variable->name, builder->disease->name, node_id(model, row));
            tw_error_append(builder->err, " If the column means something else, rename it.");
            return TW_BAD_INPUT;
        }
    }
    variable->levels.codes = found.codes;
    return TW_OK;
}

/* A column of its name holds everyone's level at the start. */
static tw_status add_changing(tw_epi_builder *builder, const tw_clause *clause, tw_epi_role role)
{
    const tw_column *column = find_attribute(builder->model, clause->name);
    tw_epi_variable *variable = NULL;
    TW_CHECK(add_levelled(builder, clause, role, &variable));
    return column != NULL ? read_states(builder, column, variable) : TW_OK;
}

static tw_status add_state(tw_epi_builder *builder, const tw_clause *clause)
{
    tw_epi_variable *variable = NULL;
    tw_epi_variable clock = {.role = TW_EPI_CLOCK, .type = TW_REAL};
    TW_CHECK(add_changing(builder, clause, TW_EPI_STATE));
    TW_CHECK(tw_printf(builder->arena, &clock.name, "%s.duration", clause->name));
    return add_variable(builder, clock, clause->line, &variable);
}

static tw_status refuse_variable(tw_epi_builder *builder, const char *name, size_t line)
{
    tw_nearest nearest = {.typed = name};
    tw_epi_offer_variables(builder, &nearest);
    tw_error_set(builder->err, "There is no variable or attribute '%.80s'.", name);
    tw_suggest(builder->err, &nearest);
    tw_epi_blame(builder->disease, line, builder->err);
    return TW_BAD_INPUT;
}

static tw_status add_ageing(tw_epi_builder *builder, const tw_clause *clause)
{
    const tw_epi_model *model = builder->model;
    const tw_column *column = find_attribute(model, clause->name);
    tw_epi_variable clock = {.name = clause->name, .role = TW_EPI_CLOCK, .type = TW_REAL, .ages = true};
    if (column == NULL) {
        return refuse_variable(builder, clause->name, clause->line);
    }
    if (!tw_parse_number(clause->text, &clock.steps) || !(clock.steps >= 1 && clock.steps <= TW_OLDEST)) {
        return tw_epi_refuse(
            builder, clause->line,
            "Give the number of steps in which %s grows by 1, such as 52 for years and weekly "
            "steps. It must be at least 1.",
            clause->name);
    }
    TW_CHECK(TW_NEW(builder->arena, clock.levels.codes, model->nodes->rows));
    for (size_t row = 0; row < model->nodes->rows; row++) {
        const double reading = column->type != TW_TEXT ? round(column->numbers[row] * clock.steps) : NAN;
        if (!(reading >= 0 && reading <= TW_OLDEST)) {
            return tw_epi_refuse(
                builder, clause->line,
                "To age, %s must be a number from 0 to %s for every node, and for '%s' it is not.",
                clause->name, tw_number_name(floor(TW_OLDEST / clock.steps)).text, node_id(model, row));
        }
        clock.levels.codes[row] = 1 - (int)reading;
    }
    tw_epi_variable *added = NULL;
    return add_variable(builder, clock, clause->line, &added);
}

tw_status tw_epi_declare_variables(tw_epi_builder *builder)
{
    const tw_disease *disease = builder->disease;
    TW_CHECK(TW_NEW(builder->arena, builder->model->variables, TW_MOST_EPI_VARIABLES));
    for (size_t k = 0; k < disease->states.count; k++) {
        TW_CHECK(add_state(builder, &disease->states.parts[k]));
    }
    for (size_t k = 0; k < disease->ageing.count; k++) {
        TW_CHECK(add_ageing(builder, &disease->ageing.parts[k]));
    }
    for (size_t k = 0; k < disease->derived.count; k++) {
        const tw_clause *clause = &disease->derived.parts[k];
        TW_CHECK(clause->text == NULL ? add_changing(builder, clause, TW_EPI_CATEGORY) : TW_OK);
    }
    return TW_OK;
}

tw_status tw_epi_add_condition(tw_epi_builder *builder, const tw_clause *count, int *out)
{
    static const tw_clause LEVELS[] = {{.name = "yes"}, {.name = "no"}};
    tw_clause category = {.line = count->line, .parts = LEVELS, .count = TW_COUNT(LEVELS)};
    tw_epi_variable *added = NULL;
    *out = (int)builder->model->variable_count;
    TW_CHECK(tw_printf(builder->arena, &category.name, "the count %s", count->name));
    return add_levelled(builder, &category, TW_EPI_CATEGORY, &added);
}

tw_status tw_epi_find_variable(tw_epi_builder *builder, const char *name, int *out)
{
    const tw_epi_model *model = builder->model;
    const tw_column *column = find_attribute(model, name);
    tw_epi_variable *added = NULL;
    *out = find_declared(model, name);
    if (*out >= 0) {
        return TW_OK;
    }
    for (size_t l = 0; strncmp(name, DEGREE, strlen(DEGREE)) == 0 && l < model->layer_count; l++) {
        if (strcmp(model->layers[l].name, name + strlen(DEGREE)) == 0) {
            *out = (int)model->variable_count;
            const tw_epi_variable degree = {.name = name, .role = TW_EPI_DEGREE, .type = TW_REAL, .layer = l};
            return add_variable(builder, degree, 0, &added);
        }
    }
    if (column == NULL) {
        return TW_OK;
    }
    tw_epi_variable attribute = {.name = column->name, .role = TW_EPI_ATTRIBUTE, .type = column->type};
    *out = (int)model->variable_count;
    TW_CHECK(tw_column_levels(builder->arena, column, model->nodes->rows, &attribute.levels));
    return add_variable(builder, attribute, 0, &added);
}

tw_status tw_epi_need_variable(tw_epi_builder *builder, const char *name, size_t line, int *out)
{
    TW_CHECK(tw_epi_find_variable(builder, name, out));
    return *out >= 0 ? TW_OK : refuse_variable(builder, name, line);
}

void tw_epi_offer_variables(const tw_epi_builder *builder, tw_nearest *nearest)
{
    const tw_epi_model *model = builder->model;
    for (size_t v = 0; v < model->variable_count; v++) {
        tw_nearest_offer(nearest, model->variables[v].name);
    }
    for (size_t c = 1; c < model->nodes->count; c++) {
        tw_nearest_offer(nearest, model->nodes->columns[c].name);
    }
    for (size_t l = 0; l < model->layer_count; l++) {
        const char *name = NULL;
        if (tw_printf(builder->arena, &name, "%s%s", DEGREE, model->layers[l].name) == TW_OK) {
            tw_nearest_offer(nearest, name);
        }
    }
}
