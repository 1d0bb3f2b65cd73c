#include "dynamic/traits.h"

#include <math.h>

#include "expr/expr.h"

bool tw_trait_value(const tw_trait *trait, const tw_column *column, size_t row, double *out)
{
    if (column->type == TW_TEXT ? column->texts[row] == NULL : isnan(column->numbers[row])) {
        *out = NAN;
        return true;
    }
    if (column->type != TW_TEXT) {
        *out = column->numbers[row] + 0.0; /* no -0, since values are compared by their bytes */
        return true;
    }
    const size_t number = tw_index_find(&trait->texts, column->texts[row], strlen(column->texts[row]));
    *out = (double)number;
    return number != TW_NOT_FOUND;
}

static tw_status read_trait(tw_arena *arena, const tw_column *column, size_t rows, tw_trait *trait)
{
    *trait = (tw_trait){.column = column, .texts = {.arena = arena}};
    size_t capacity = 0;
    TW_CHECK(TW_NEW(arena, trait->values, rows));
    for (size_t row = 0; row < rows; row++) {
        size_t number = 0;
        if (column->type == TW_TEXT && column->texts[row] != NULL) {
            TW_CHECK(tw_index_add(&trait->texts, column->texts[row], strlen(column->texts[row]), &number));
            TW_CHECK(TW_RESERVE(arena, trait->labels, capacity, number + 1));
            trait->labels[number] = column->texts[row];
        }
        tw_trait_value(trait, column, row, &trait->values[row]);
    }
    return TW_OK;
}

static bool mentions(const tw_expr *expr, const char *name)
{
    bool found = tw_expr_is(expr, TW_EXPR_STRING, name) || tw_expr_is(expr, TW_EXPR_NAME, name);
    for (size_t k = 0; k < expr->count && !found; k++) {
        found = mentions(&expr->operands[k], name);
    }
    return found;
}

static tw_status find_traits(tw_arena *arena, const tw_table *nodes, tw_traits *self, tw_part *part,
                             tw_error *err)
{
    const tw_expr *expr = NULL;
    TW_CHECK(tw_expr_parse(arena, tw_part_source(part), &expr, err));
    TW_CHECK(TW_NEW(arena, part->traits, nodes->count));
    for (const tw_column *column = nodes->columns + 1; column < nodes->columns + nodes->count; column++) {
        if (!mentions(expr, column->name)) {
            continue;
        }
        size_t number = 0;
        while (number < self->count && self->items[number].column != column) {
            number++;
        }
        if (number == self->count) {
            TW_CHECK(read_trait(arena, column, nodes->rows, &self->items[self->count++]));
        }
        part->traits[part->trait_count++] = number;
    }
    return TW_OK;
}

bool tw_parts_agree(const tw_part *first, tw_node a, const tw_part *second, tw_node b)
{
    if (first->term == NULL) {
        const tw_constraints *x = first->constraints;
        const tw_constraints *y = second->constraints;
        return (x->most[TW_OUT] == NULL || x->most[TW_OUT][a] == y->most[TW_OUT][b]) &&
               (x->group_count == 0 || x->group_of[a] == y->group_of[b]);
    }
    bool same = first->term->key_count == second->term->key_count;
    for (size_t k = 0; k < first->term->key_count && same; k++) {
        same = first->term->keys[k].values[a] == second->term->keys[k].values[b];
    }
    return same;
}

/* Such a term, as the triad census is, would count the empty slots as people. */
static tw_status reads_network_size(tw_arena *arena, const tw_term *term, bool *out)
{
    double *gains = NULL;
    TW_CHECK(TW_NEW(arena, gains, 2 * term->count));
    for (int larger = 0; larger < 2; larger++) {
        tw_net *net = NULL;
        TW_CHECK(tw_net_new((tw_frame){.size = 3 + larger}, 0, &net));
        term->change(term, &(tw_toggle){.net = net, .j = 1}, gains + (size_t)larger * term->count);
        tw_net_free(net);
    }
    for (size_t k = 0; k < term->count; k++) {
        *out |= gains[k] != gains[term->count + k];
    }
    return TW_OK;
}

static tw_status find_profiles(tw_arena *arena, tw_node people, tw_traits *self, tw_part *part)
{
    double *profile = NULL;
    size_t capacity = 0;
    bool personal = part->term != NULL && (part->term->reads_pairs || part->term->keeps_state);
    TW_CHECK(part->term != NULL && !personal ? reads_network_size(arena, part->term, &personal) : TW_OK);
    part->profiles.arena = arena;
    TW_CHECK(TW_NEW(arena, profile, part->trait_count));
    for (tw_node person = 0; person < people && !personal; person++) {
        tw_node example = 0;
        if (part->trait_count > 0) {
            for (size_t a = 0; a < part->trait_count; a++) {
                profile[a] = self->items[part->traits[a]].values[person];
            }
            const size_t known = part->profiles.count;
            size_t number = 0;
            TW_CHECK(tw_index_add(&part->profiles, profile, part->trait_count * sizeof *profile, &number));
            TW_CHECK(TW_RESERVE(arena, part->examples, capacity, number + 1));
            example = part->examples[number] = number < known ? part->examples[number] : person;
        }
        personal = !tw_parts_agree(part, person, part, example);
    }
    self->personal = personal && self->personal == NULL ? tw_part_source(part) : self->personal;
    return TW_OK;
}

tw_status tw_traits_new(tw_arena *arena, const tw_model *formation, const tw_model *dissolution,
                        const tw_traits **out, tw_error *err)
{
    const tw_table *nodes = formation->view.data->nodes;
    tw_traits *self = NULL;
    TW_CHECK(TW_NEW(arena, self, 1));
    self->part_count = formation->term_count + TW_LATER_PARTS;
    TW_CHECK(TW_NEW(arena, self->items, nodes->count));
    TW_CHECK(TW_NEW(arena, self->parts, self->part_count));
    for (size_t t = 0; t < formation->term_count; t++) {
        self->parts[t].term = &formation->terms[t];
    }
    tw_part *later = self->parts + formation->term_count;
    later[TW_DURATION_PART].term = dissolution->term_count > 1 ? &dissolution->terms[1] : NULL;
    later[TW_CONSTRAINTS_PART].constraints = formation->constraints;
    for (tw_part *part = self->parts; part < self->parts + self->part_count; part++) {
        if (part->term != NULL || part->constraints != NULL) {
            TW_CHECK(find_traits(arena, nodes, self, part, err));
            TW_CHECK(find_profiles(arena, formation->view.frame.size, self, part));
        }
    }
    *out = self;
    return TW_OK;
}
