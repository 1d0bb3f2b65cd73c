#include <string.h>

#include "ergm/terms/type.h"

extern const tw_term_family tw_node_terms, tw_difference_terms, tw_mixing_terms, tw_pair_terms,
    tw_reciprocity_terms, tw_degree_count_terms, tw_degree_weight_terms, tw_triangle_terms, tw_census_terms,
    tw_partner_terms, tw_cycle_terms, tw_affiliation_terms, tw_end_degree_terms, tw_neighbour_terms,
    tw_mixed_star_terms, tw_projection_terms, tw_filter_terms, tw_subgraph_terms, tw_symmetrizing_terms,
    tw_arithmetic_terms, tw_rewriting_terms, tw_reshaping_terms, tw_across_terms;

const tw_term_family *const tw_term_families[] = {
    &tw_node_terms,        &tw_difference_terms,   &tw_mixing_terms,        &tw_pair_terms,
    &tw_reciprocity_terms, &tw_degree_count_terms, &tw_degree_weight_terms, &tw_end_degree_terms,
    &tw_neighbour_terms,   &tw_triangle_terms,     &tw_census_terms,        &tw_partner_terms,
    &tw_cycle_terms,       &tw_affiliation_terms,  &tw_mixed_star_terms,    &tw_projection_terms,
    &tw_filter_terms,      &tw_subgraph_terms,     &tw_symmetrizing_terms,  &tw_arithmetic_terms,
    &tw_rewriting_terms,   &tw_reshaping_terms,    &tw_across_terms,        NULL,
};

const tw_term_type *tw_term_type_find(const char *name, tw_error *err)
{
    tw_nearest nearest = {.typed = name};
    for (const tw_term_family *const *family = tw_term_families; *family != NULL; family++) {
        for (size_t t = 0; t < (*family)->count; t++) {
            const tw_term_type *type = &(*family)->types[t];
            if ((*type->name == *name && strcmp(type->name, name) == 0) ||
                (type->alias != NULL && strcmp(type->alias, name) == 0)) {
                return type;
            }
        }
    }
    for (const tw_term_family *const *family = tw_term_families; *family != NULL; family++) {
        for (size_t t = 0; t < (*family)->count; t++) {
            tw_nearest_offer(&nearest, (*family)->types[t].name);
        }
    }
    tw_error_set(err, "There is no term '%.80s'.", name);
    tw_suggest(err, &nearest);
    tw_error_append(err, " `tiewise terms` lists them all.");
    return NULL;
}

size_t tw_term_type_argument_count(const tw_term_type *type)
{
    size_t count = 0;
    while (type->args != NULL && type->args[count].name != NULL) {
        count++;
    }
    return count;
}

unsigned tw_frame_kind(tw_frame frame)
{
    return frame.first_mode > 0 ? TW_TWO_MODE : frame.directed ? TW_DIRECTED : TW_UNDIRECTED;
}

const char *tw_networks_name(unsigned networks)
{
    static const char *const names[] = {
        [TW_UNDIRECTED] = "undirected",
        [TW_DIRECTED] = "directed",
        [TW_TWO_MODE] = "two-mode",
        [TW_ONE_MODE] = "one-mode",
        [TW_NOT_DIRECTED] = "undirected or two-mode",
        [TW_DIRECTED | TW_TWO_MODE] = "directed or two-mode",
        [TW_ANY_NETWORK] = "any",
        [TW_SEVERAL] = "several",
    };
    return names[networks];
}
