#include "epidemic/model.h"

#include <string.h>

#include "epidemic/build.h"

void tw_epi_blame(const tw_disease *disease, size_t line, tw_error *err)
{
    if (disease != NULL && disease->path != NULL) {
        tw_error_prepend(err, "%s, line %zu: ", disease->path, line > 0 ? line : 1);
    }
}

/* Whether a name that the model declares would hide another, or be hidden. */
static tw_status check_free(tw_epi_builder *builder, const char *name, size_t line, bool is_parameter)
{
    const tw_epi_model *model = builder->model;
    bool taken = strcmp(name, "time") == 0 || strcmp(name, "duration") == 0;
    for (size_t c = 0; c < model->count_count; c++) {
        taken |= strcmp(model->counts[c].name, name) == 0;
    }
    for (size_t v = 0; v < model->variable_count; v++) {
        taken |= strcmp(model->variables[v].name, name) == 0;
    }
    for (size_t p = 0; !is_parameter && p < builder->disease->parameter_count; p++) {
        taken |= strcmp(builder->disease->parameters[p].name, name) == 0;
    }
    return taken
               ? tw_epi_refuse(builder, line, "The name '%s' already means something else. Rename it.", name)
               : TW_OK;
}

static tw_status check_names(tw_epi_builder *builder)
{
    const tw_disease *disease = builder->disease;
    const tw_epi_layer *layers = builder->model->layers;
    for (size_t l = 0; disease->path != NULL && l < builder->model->layer_count; l++) {
        for (size_t earlier = 0; earlier < l; earlier++) {
            if (strcmp(layers[earlier].name, layers[l].name) == 0) {
                return tw_fail(
                    builder->err, TW_BAD_INPUT,
                    "A model knows layers by the names of their files, and two are '%s'. Rename one.",
                    layers[l].name);
            }
        }
    }
    for (size_t p = 0; p < disease->parameter_count; p++) {
        TW_CHECK(check_free(builder, disease->parameters[p].name, disease->parameters[p].line, true));
    }
    for (size_t d = 0; d < disease->derived.count; d++) {
        const tw_clause *clause = &disease->derived.parts[d];
        TW_CHECK(clause->text != NULL ? check_free(builder, clause->name, clause->line, false) : TW_OK);
    }
    return TW_OK;
}

/* Each by itself, so that an error in one has its own line, and is found even if nothing uses it. */
static tw_status check_derived(tw_epi_builder *builder)
{
    const tw_clause *derived = &builder->disease->derived;
    tw_epi_builder trial = *builder;
    TW_CHECK(TW_NEW(builder->arena, trial.parameter_used, builder->disease->parameter_count));
    for (size_t d = 0; d < derived->count; d++) {
        tw_epi_formula unused;
        TW_CHECK(tw_epi_compile(&trial, &derived->parts[d], 1, (tw_epi_setup){TW_OF_COUPLE, 0, d}, &unused));
    }
    return TW_OK;
}

static tw_status bind_attribute(tw_epi_builder *builder, const tw_epi_layer *layer, const char *name)
{
    const tw_clause *derived = &builder->disease->derived;
    const tw_column *fitted = tw_table_find(layer->model->formation->view.data->nodes, name);
    int number = 0;
    for (size_t d = 0; d < derived->count; d++) {
        if (derived->parts[d].text != NULL && strcmp(derived->parts[d].name, name) == 0) {
            return tw_epi_refuse(
                builder, derived->parts[d].line,
                "The layer %s uses %s, so give it as a category: a condition for each value.", layer->name,
                name);
        }
    }
    TW_CHECK(tw_epi_need_variable(builder, name, 0, &number));
    tw_epi_variable *variable = &builder->model->variables[number];
    if ((fitted->type == TW_TEXT) != (variable->type == TW_TEXT)) {
        return tw_fail(builder->err, TW_BAD_INPUT, "%s is %s in the layer %s, but not in the disease model.",
                       name, fitted->type == TW_TEXT ? "text" : "a number", layer->name);
    }
    variable->shapes |= (uint64_t)1 << (layer - builder->model->layers);
    variable->fitted_type = fitted->type;
    return TW_OK;
}

static tw_status bind_layers(tw_epi_builder *builder)
{
    const tw_epi_model *model = builder->model;
    for (size_t l = 0; l < model->layer_count; l++) {
        const tw_dynamic *dynamic = model->layers[l].model;
        for (size_t a = 0; dynamic != NULL && a < dynamic->attribute_count; a++) {
            TW_CHECK(bind_attribute(builder, &model->layers[l], dynamic->attributes[a]));
        }
    }
    return TW_OK;
}

/* Marks the variables whose change can alter what a rule does to someone. */
static void find_read(const tw_epi_model *model, const tw_epi_rule *rule, bool *read)
{
    memset(read, 0, model->variable_count * sizeof *read);
    read[rule->variable] = rule->from != UINT64_MAX || rule->by_stay || rule->kind == TW_SORTING;
    for (size_t i = 0; i < rule->formula.input_count; i++) {
        const int v = rule->formula.inputs[i].variable;
        if (v != TW_EPI_TIME && model->variables[v].role != TW_EPI_ATTRIBUTE && !model->variables[v].ages) {
            read[v - (model->variables[v].role == TW_EPI_CLOCK)] = true;
        }
    }
}

static bool stands_for(const tw_epi_model *model, int version, const bool *read)
{
    for (size_t v = 0; v < model->variable_count; v++) {
        if (tw_epi_has(model->variables[v].outdates, version) != read[v]) {
            return false;
        }
    }
    return true;
}

/* Rules past the last version share it, which only makes them look more often than they need. */
static void share_versions(tw_epi_model *model)
{
    enum { LAST_VERSION = 63 };
    bool read[TW_MOST_EPI_VARIABLES];
    for (tw_epi_rule *rule = model->rules; rule < model->rules + model->rule_count; rule++) {
        if (rule->kind == TW_ARRIVAL) {
            continue;
        }
        find_read(model, rule, read);
        while (rule->version < LAST_VERSION && (size_t)rule->version < model->version_count &&
               !stands_for(model, rule->version, read)) {
            rule->version++;
        }
        model->version_count += (size_t)rule->version == model->version_count;
        for (size_t v = 0; v < model->variable_count; v++) {
            model->variables[v].outdates |= (uint64_t)read[v] << rule->version;
        }
    }
}

tw_status tw_epi_model_new(tw_arena *arena, const tw_disease *disease, const tw_table *nodes,
                           const tw_epi_layer *layers, size_t layer_count, tw_epi_model **out, tw_error *err)
{
    tw_epi_builder builder = {.arena = arena, .disease = disease, .err = err};
    TW_CHECK(TW_NEW(arena, builder.model, 1));
    TW_CHECK(TW_NEW(arena, builder.parameter_used, disease->parameter_count));
    tw_epi_model *model = builder.model;
    *model = (tw_epi_model){.disease = disease, .nodes = nodes, .layers = layers, .layer_count = layer_count};
    const tw_epi_setup shared = {TW_OF_NO_ONE, -1, disease->derived.count};
    const tw_clause size = disease->size.text != NULL ? disease->size : (tw_clause){.text = "num"};
    TW_CHECK(tw_epi_declare_variables(&builder));
    TW_CHECK(tw_epi_declare_rules(&builder));
    TW_CHECK(tw_epi_declare_counts(&builder));
    TW_CHECK(check_names(&builder));
    TW_CHECK(check_derived(&builder));
    TW_CHECK(tw_epi_compile_rules(&builder));
    TW_CHECK(tw_epi_compile(&builder, &size, 1, shared, &model->size));
    TW_CHECK(tw_epi_compile(&builder, &disease->start_exit, 1, shared, &model->start_exit));
    TW_CHECK(bind_layers(&builder));
    for (size_t c = 1; disease->has_hook && c < nodes->count; c++) {
        TW_CHECK(tw_epi_find_variable(&builder, nodes->columns[c].name, &(int){0}));
    }
    for (size_t p = 0; p < disease->parameter_count; p++) {
        if (!builder.parameter_used[p] && !disease->has_hook) {
            return tw_epi_refuse(&builder, disease->parameters[p].line,
                                 "No rule uses the parameter '%s'. Use it or take it out.",
                                 disease->parameters[p].name);
        }
    }
    share_versions(model);
    *out = model;
    return TW_OK;
}
