/* Hashes that tell whether a state or a checkpoint belongs to a call. They do not depend on files' folders.
 */
#include "commands/netsim_store.h"
#include "commands/snapshot_file.h"
#include "io/input_log.h"
#include "io/result_file.h"

static uint64_t add_layer(uint64_t hash, const tw_epi_layer *layer)
{
    const tw_dynamic *model = layer->model;
    if (model == NULL) {
        const tw_timetable *tables[] = {&layer->starts, &layer->ends};
        for (size_t k = 0; k < TW_COUNT(tables); k++) {
            hash = tw_hash(hash, tables[k]->ties, tables[k]->count * sizeof *tables[k]->ties);
            hash = tw_hash(hash, tables[k]->times, tables[k]->count * sizeof *tables[k]->times);
        }
        return hash;
    }
    const tw_constraints *constraints = model->formation->constraints;
    hash = tw_fingerprint_text(hash, constraints != NULL ? constraints->source : NULL);
    hash = tw_fingerprint_numbers(hash, model->step.coefficients, model->formation->count);
    hash = tw_fingerprint_numbers(hash, model->durations.means, model->durations.model->count);
    return tw_fingerprint_number(hash, model->durations.departure_rate);
}

tw_digits tw_netsim_network_fingerprint(const tw_netsim_network *network)
{
    tw_table nodes = *network->nodes;
    nodes.name = "";
    uint64_t hash =
        tw_fingerprint_text(0, tw_result_checksum(&(tw_result){.kind = "", .values = &nodes}).text);
    for (size_t l = 0; l < network->count; l++) {
        hash = add_layer(hash, &network->layers[l]);
    }
    return tw_hash_digits(hash);
}

static uint64_t add_clause(uint64_t hash, const tw_clause *clause)
{
    hash = tw_fingerprint_text(tw_fingerprint_text(hash, clause->name), clause->text);
    for (size_t k = 0; k < clause->count; k++) {
        hash = add_clause(hash, &clause->parts[k]);
    }
    return tw_fingerprint_number(hash, (double)clause->count);
}

static uint64_t add_disease(uint64_t hash, const tw_disease *disease)
{
    if (disease->path == NULL) {
        return tw_fingerprint_text(hash, disease->name);
    }
    const tw_clause *const keys[] = {&disease->states, &disease->ageing, &disease->derived,
                                     &disease->strata, &disease->counts, &disease->size};
    for (size_t k = 0; k < TW_COUNT(keys); k++) {
        hash = add_clause(hash, keys[k]);
    }
    for (const tw_epi_written_rule *rule = disease->rules; rule < disease->rules + disease->rule_count;
         rule++) {
        const tw_clause *const parts[] = {&rule->name, &rule->variable, &rule->from,        &rule->to,
                                          &rule->by,   &rule->layers,   &rule->probability, &rule->acts,
                                          &rule->stay, &rule->shape,    &rule->condition,   &rule->among,
                                          &rule->set};
        hash = tw_fingerprint_number(hash, rule->kind);
        for (size_t k = 0; k < TW_COUNT(parts); k++) {
            hash = add_clause(hash, parts[k]);
        }
    }
    return hash;
}

static uint64_t add_design(uint64_t hash, const tw_disease *disease, const tw_epi_design *design)
{
    for (size_t p = 0; p < design->parameter_count; p++) {
        const tw_epi_choice *choice = &design->choices[p];
        hash =
            tw_fingerprint_text(tw_fingerprint_text(hash, disease->parameters[p].name), choice->distribution);
        hash = tw_fingerprint_numbers(hash, choice->fixed.items, choice->fixed.count);
    }
    for (size_t s = 0; s < design->scenario_count; s++) {
        hash = tw_fingerprint_text(hash, design->scenarios[s].name);
        for (size_t k = 0; k < design->scenarios[s].count; k++) {
            const tw_epi_change *change = &design->scenarios[s].changes[k];
            hash = tw_fingerprint_number(tw_fingerprint_number(hash, change->at), (double)change->parameter);
            hash = tw_fingerprint_numbers(hash, change->values.items, change->values.count);
        }
    }
    return hash;
}

tw_digits tw_netsim_study_fingerprint(const tw_netsim_store *store)
{
    const tw_epi_plan *plan = store->plan;
    const tw_request *request = store->request;
    const tw_netsim_options *given = request->options;
    const double numbers[] = {(double)request->run->seed,
                              (double)plan->design->runs,
                              plan->steps,
                              plan->track_every,
                              tw_request_given(request, "trees") ? (double)given->trees : -1,
                              plan->hook != NULL,
                              store->base.saves_states};
    uint64_t hash =
        tw_fingerprint_numbers(tw_fingerprint_text(0, store->network.text), numbers, TW_COUNT(numbers));
    hash = tw_fingerprint_text(hash, store->first != NULL ? tw_result_get_text(store->first, "study") : NULL);
    /* A model's rules know several layers apart by their names. */
    const bool named = plan->model->disease->path != NULL && plan->model->layer_count > 1;
    for (size_t l = 0; named && l < plan->model->layer_count; l++) {
        hash = tw_fingerprint_text(hash, plan->model->layers[l].name);
    }
    for (size_t k = 0; k < plan->seeds.count; k++) {
        hash = tw_fingerprint_text(hash, plan->model->counts[plan->seeds.items[k].count].name);
        hash = tw_fingerprint_number(hash, plan->seeds.items[k].people);
    }
    return tw_hash_digits(
        add_design(add_disease(hash, plan->model->disease), plan->model->disease, plan->design));
}
