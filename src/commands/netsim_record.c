/* What a result of netsim says of its inputs, so that a report needs no other file. */
#include "commands/netsim.h"
#include "report/text.h"

static tw_status add_table(tw_result *result, const char *name, size_t rows, const tw_heading *headings,
                           size_t count, tw_table **out)
{
    TW_CHECK(tw_result_add_table(result, name, rows, out));
    (*out)->detail = true;
    return tw_table_add_headings(*out, headings, count);
}

/* Copies a row's texts: there is one, perhaps NULL, for each column of text. */
static tw_status set_texts(tw_table *table, size_t row, const char *const *texts, size_t count)
{
    for (size_t c = 0, used = 0; used < count; c++) {
        const char *text = table->columns[c].type == TW_TEXT ? texts[used++] : NULL;
        TW_CHECK(text != NULL ? tw_printf(table->arena, &table->columns[c].texts[row], "%s", text) : TW_OK);
    }
    return TW_OK;
}

static tw_status join_numbers(tw_arena *arena, const double *numbers, size_t count, const char **out)
{
    tw_text list = {.arena = arena};
    for (size_t k = 0; k < count; k++) {
        tw_text_printf(&list, "%s%s", k > 0 ? ", " : "", tw_show_number(numbers[k]).text);
    }
    return tw_text_finish(&list, out);
}

/* A formula that knows people by who they are may name them, so it is left out. */
static tw_status record_layers(tw_arena *arena, const tw_netsim_network *network, tw_result *result)
{
    static const tw_heading HEADINGS[] = {{"layer", TW_INTEGER}, {"name", TW_TEXT},
                                          {"formula", TW_TEXT},  {"constraints", TW_TEXT},
                                          {"duration", TW_TEXT}, {"departure_rate", TW_REAL},
                                          {"command", TW_TEXT},  {"longest_duration", TW_REAL}};
    tw_table *table = NULL;
    TW_CHECK(add_table(result, "layers", network->count, HEADINGS, TW_COUNT(HEADINGS), &table));
    for (size_t l = 0; l < network->count; l++) {
        const tw_dynamic *model = network->layers[l].model;
        const char *texts[5] = {network->layers[l].name};
        if (model != NULL && model->bars_arrivals == NULL) {
            texts[1] = tw_result_get_text(network->fits[l].result, "formula");
            texts[2] = tw_result_get_text(network->fits[l].result, "constraints");
            texts[4] = tw_result_get_text(network->fits[l].result, "command");
        }
        TW_CHECK(model != NULL
                     ? join_numbers(arena, model->durations.means, model->durations.model->count, &texts[3])
                     : TW_OK);
        TW_CHECK(set_texts(table, l, texts, TW_COUNT(texts)));
        tw_table_set_row(table, l,
                         (const double[]){(double)l + 1,
                                          model != NULL ? model->durations.departure_rate : NAN,
                                          model != NULL ? tw_durations_longest(&model->durations) : NAN});
    }
    return TW_OK;
}

static void add_names(tw_text *text, const char *before, const tw_clause *names)
{
    for (size_t k = 0; k < names->count; k++) {
        tw_text_printf(text, "%s%s", k > 0 ? ", " : before, names->parts[k].name);
    }
}

static tw_status describe_rule(tw_arena *arena, const tw_epi_written_rule *rule, const char **change,
                               const char **rate)
{
    static const char *const KINDS[] = {"transmission", "transition", "departure", "arrival"};
    const struct {
        const char *label;
        const tw_clause *clause;
    } parts[] = {{"probability", &rule->probability},
                 {"acts", &rule->acts},
                 {"stay", &rule->stay},
                 {"shape", &rule->shape},
                 {"if", &rule->condition},
                 {"among", &rule->among}};
    tw_text first = {.arena = arena};
    tw_text second = {.arena = arena};
    tw_text_add(&first, KINDS[rule->kind]);
    add_names(&first, " from ", &rule->from);
    add_names(&first, " to ", &rule->to);
    add_names(&first, " by ", &rule->by);
    add_names(&first, " in ", &rule->layers);
    for (size_t k = 0; k < TW_COUNT(parts); k++) {
        if (parts[k].clause->text != NULL) {
            tw_text_printf(&second, "%s%s: %s", second.length > 0 ? "; " : "", parts[k].label,
                           parts[k].clause->text);
        }
    }
    TW_CHECK(tw_text_finish(&first, change));
    return tw_text_finish(&second, rate);
}

static tw_status record_rules(tw_arena *arena, const tw_epi_model *model, tw_result *result)
{
    static const tw_heading HEADINGS[] = {{"flow", TW_TEXT}, {"change", TW_TEXT}, {"rate", TW_TEXT}};
    tw_table *table = NULL;
    TW_CHECK(add_table(result, "rules", model->disease->rule_count, HEADINGS, TW_COUNT(HEADINGS), &table));
    for (size_t r = 0; r < table->rows; r++) {
        const char *texts[3] = {model->rules[r].name};
        TW_CHECK(describe_rule(arena, &model->disease->rules[r], &texts[1], &texts[2]));
        TW_CHECK(set_texts(table, r, texts, TW_COUNT(texts)));
    }
    return TW_OK;
}

/* The values that every scenario starts from, then each change. */
static tw_status record_parameters(tw_arena *arena, const tw_epi_plan *plan, tw_result *result)
{
    static const tw_heading HEADINGS[] = {
        {"scenario", TW_TEXT}, {"at", TW_INTEGER}, {"parameter", TW_TEXT}, {"value", TW_TEXT}};
    const tw_epi_design *design = plan->design;
    const tw_epi_parameter *parameters = plan->model->disease->parameters;
    tw_table *table = NULL;
    size_t rows = design->parameter_count;
    size_t row = 0;
    for (size_t s = 0; s < design->scenario_count; s++) {
        rows += design->scenarios[s].count;
    }
    TW_CHECK(add_table(result, "parameters", rows, HEADINGS, TW_COUNT(HEADINGS), &table));
    for (const tw_epi_choice *choice = design->choices; row < design->parameter_count; choice++, row++) {
        const char *value = choice->distribution;
        TW_CHECK(value == NULL && choice->fixed.count > 0
                     ? join_numbers(arena, choice->fixed.items, choice->fixed.count, &value)
                     : TW_OK);
        TW_CHECK(set_texts(table, row, (const char *[]){NULL, parameters[row].name, value}, 3));
    }
    for (size_t s = 0; s < design->scenario_count; s++) {
        for (size_t k = 0; k < design->scenarios[s].count; k++, row++) {
            const tw_epi_change *change = &design->scenarios[s].changes[k];
            const char *texts[3] = {design->scenarios[s].name, parameters[change->parameter].name};
            TW_CHECK(join_numbers(arena, change->values.items, change->values.count, &texts[2]));
            TW_CHECK(set_texts(table, row, texts, TW_COUNT(texts)));
            tw_table_set_row(table, row, (const double[]){fmax(1, change->at)});
        }
    }
    return TW_OK;
}

static tw_status record_draws(const tw_epi_plan *plan, tw_result *result)
{
    const tw_epi_design *design = plan->design;
    tw_table *table = NULL;
    for (size_t p = 0; p < design->parameter_count; p++) {
        if (design->choices[p].draws == NULL) {
            continue;
        }
        if (table == NULL) {
            TW_CHECK(add_table(result, "draws", design->runs, NULL, 0, &table));
            TW_CHECK(tw_epi_number_rows(table, "run", 1, design->runs));
        }
        TW_CHECK(tw_table_copy_matrix(table, &plan->model->disease->parameters[p].name, 1,
                                      design->choices[p].draws));
    }
    return TW_OK;
}

tw_status tw_netsim_record(const tw_request *request, const tw_netsim_network *network,
                           const tw_epi_study *study, tw_result *result)
{
    const tw_epi_plan *plan = study->plan;
    const tw_epi_design *design = plan->design;
    TW_CHECK(tw_result_add_text(result, "model", plan->model->disease->name));
    TW_CHECK(tw_result_add_text(result, "title", network->data->title));
    TW_CHECK(tw_result_add_text(result, "credit", network->data->credit));
    TW_CHECK(tw_result_add_number(result, "nodes", TW_INTEGER, (double)network->nodes->rows));
    TW_CHECK(tw_result_add_number(result, "observed", TW_LOGICAL, network->fits == NULL));
    TW_CHECK(tw_result_add_number(result, "two_groups", TW_LOGICAL, plan->model->disease->two_groups));
    TW_CHECK(tw_result_add_number(result, "nsim", TW_INTEGER, (double)design->runs));
    TW_CHECK(tw_result_add_number(result, "nsteps", TW_INTEGER, plan->steps));
    TW_CHECK(plan->store->starts ? tw_result_add_number(result, "first_time", TW_INTEGER, plan->first_time)
                                 : TW_OK);
    TW_CHECK(tw_result_add_number(result, "scenarios", TW_INTEGER, (double)design->scenario_count));
    TW_CHECK(tw_result_add_text(result, "baseline",
                                design->scenario_count > 1 ? design->scenarios[study->baseline].name : NULL));
    TW_CHECK(tw_result_add_number(result, "level", TW_REAL, study->level));
    TW_CHECK(tw_result_add_text(result, "command", request->command_line));
    TW_CHECK(tw_result_add_text(result, "version", TW_VERSION));
    TW_CHECK(record_layers(request->arena, network, result));
    TW_CHECK(record_rules(request->arena, plan->model, result));
    TW_CHECK(record_parameters(request->arena, plan, result));
    return record_draws(plan, result);
}
