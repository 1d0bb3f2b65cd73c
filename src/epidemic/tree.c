/* The table of who infected whom. */
#include <stdio.h>
#include <string.h>

#include "epidemic/people.h"
#include "epidemic/study.h"

enum { LONGEST_NUMBER = 11 };

typedef struct {
    const tw_table *nodes;
    const char *prefix; /* of the names of arrivals */
    const char **names; /* by serial number, for those who appear */
    size_t count;
} roll;

/* "new", with as many dots after it as keep it apart from the nodes' ids. */
static tw_status choose_prefix(tw_arena *arena, roll *people)
{
    size_t dots = 1;
    for (size_t row = 0; row < people->nodes->rows; row++) {
        const char *id = people->nodes->columns[0].texts[row];
        const size_t taken = strncmp(id, "new", 3) == 0 ? strspn(id + 3, ".") : 0;
        dots = taken >= dots ? taken + 1 : dots;
    }
    tw_text prefix = {.arena = arena};
    tw_text_add(&prefix, "new");
    tw_text_repeat(&prefix, '.', dots);
    return tw_text_finish(&prefix, &people->prefix);
}

/* Copies the names into one block. Without the block it only measures them. */
static size_t write_names(roll *people, char *block)
{
    size_t length = 0;
    for (size_t serial = 0; serial < people->count; serial++) {
        if (people->names[serial] == NULL) {
            continue;
        }
        const bool arrived = serial >= people->nodes->rows;
        const char *start = arrived ? people->prefix : people->nodes->columns[0].texts[serial];
        const size_t bytes = strlen(start) + 1;
        if (block != NULL) {
            people->names[serial] = memcpy(block + length, start, bytes);
        }
        if (block != NULL && arrived) {
            (void)snprintf(block + length + bytes - 1, LONGEST_NUMBER + 1, "%d",
                           (int)(serial - people->nodes->rows + 1));
        }
        length += bytes + (arrived ? LONGEST_NUMBER : 0);
    }
    return length;
}

static tw_status name_marked(tw_arena *scratch, tw_arena *arena, roll *people)
{
    char *block = NULL;
    TW_CHECK(choose_prefix(scratch, people));
    TW_CHECK(TW_NEW(arena, block, write_names(people, NULL)));
    write_names(people, block);
    return TW_OK;
}

tw_status tw_epi_name_living(tw_arena *arena, const tw_people *people, const char ***out)
{
    roll living = {.nodes = people->model->nodes, .count = (size_t)people->serials};
    TW_CHECK(TW_NEW(arena, living.names, living.count));
    TW_CHECK(TW_NEW(arena, *out, people->living_count));
    for (size_t row = 0; row < people->living_count; row++) {
        living.names[tw_person_at(people, people->living[row])->serial] = "";
    }
    TW_CHECK(name_marked(arena, arena, &living));
    for (size_t row = 0; row < people->living_count; row++) {
        (*out)[row] = living.names[tw_person_at(people, people->living[row])->serial];
    }
    return TW_OK;
}

static tw_status name_people(tw_arena *scratch, const tw_epi_tree *trees, size_t count, tw_arena *arena,
                             roll *people)
{
    for (const tw_epi_tree *tree = trees; tree < trees + count; tree++) {
        for (size_t k = 0; k < tree->count; k++) {
            const tw_transmission *one = &tree->items[k];
            const size_t later = (size_t)(one->infector > one->infected ? one->infector : one->infected);
            TW_CHECK(TW_RESERVE(scratch, people->names, people->count, later + 1));
            people->names[one->infector] = people->names[one->infected] = "";
        }
    }
    return name_marked(scratch, arena, people);
}

typedef struct {
    const char **scenario, **infector, **infected, **disease;
    double *run, *time, *layer, *duration;
    const char **diseases; /* for each rule */
    size_t row;
} columns;

static tw_status add_columns(tw_arena *scratch, const tw_epi_model *model, tw_table *table, columns *out)
{
    bool one_disease = true;
    TW_CHECK(TW_NEW(scratch, out->diseases, model->rule_count));
    for (size_t r = 0; r < model->rule_count && model->rules[r].kind == TW_TRANSMISSION; r++) {
        one_disease &= model->rules[r].variable == model->rules[0].variable;
        TW_CHECK(tw_printf(table->arena, &out->diseases[r], "%s",
                           model->variables[model->rules[r].variable].name));
    }
    TW_CHECK(tw_table_add_texts(table, "scenario", &out->scenario));
    TW_CHECK(tw_table_add_numbers(table, "run", TW_INTEGER, &out->run));
    TW_CHECK(tw_table_add_numbers(table, "time", TW_INTEGER, &out->time));
    TW_CHECK(tw_table_add_texts(table, "infector", &out->infector));
    TW_CHECK(tw_table_add_texts(table, "infected", &out->infected));
    TW_CHECK(tw_table_add_numbers(table, "layer", TW_INTEGER, &out->layer));
    TW_CHECK(tw_table_add_numbers(table, "infector_duration", TW_INTEGER, &out->duration));
    return one_disease ? TW_OK : tw_table_add_texts(table, "disease", &out->disease);
}

static void add_rows(columns *cells, const roll *people, const char *scenario, size_t run,
                     const tw_epi_tree *tree)
{
    for (size_t k = 0; k < tree->count; k++) {
        const tw_transmission *one = &tree->items[k];
        const size_t row = cells->row++;
        cells->scenario[row] = scenario;
        cells->run[row] = (double)run + 1;
        cells->time[row] = one->time;
        cells->infector[row] = people->names[one->infector];
        cells->infected[row] = people->names[one->infected];
        cells->layer[row] = one->layer + 1;
        cells->duration[row] = one->duration;
        if (cells->disease != NULL) {
            cells->disease[row] = cells->diseases[one->rule];
        }
    }
}

tw_status tw_epi_write_trees(const tw_epi_plan *plan, tw_epi_tree *trees, tw_share kept, tw_result *result)
{
    const size_t runs = kept.count;
    const size_t scenarios = plan->design->scenario_count;
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    roll people = {.nodes = plan->model->nodes};
    tw_table *table = NULL;
    columns cells = {0};
    size_t rows = 0;
    for (size_t task = 0; task < runs * scenarios; task++) {
        rows += trees[task].count;
    }
    TW_TRY(name_people(&scratch, trees, runs * scenarios, &result->arena, &people));
    TW_TRY(tw_result_add_table(result, "transmissions", rows, &table));
    table->detail = true;
    TW_TRY(add_columns(&scratch, plan->model, table, &cells));
    for (size_t s = 0; s < scenarios; s++) {
        const char *name = NULL;
        TW_TRY(tw_printf(&result->arena, &name, "%s", plan->design->scenarios[s].name));
        for (size_t run = 0; run < runs; run++) {
            add_rows(&cells, &people, name, kept.first + run, &trees[run * scenarios + s]);
            tw_arena_free(&trees[run * scenarios + s].arena);
        }
    }
done:
    tw_arena_free(&scratch);
    return status;
}
