#include "ergm/terms/subnetwork.h"

#include <stdlib.h>

/* What the recipe, which has no base, makes of some observed dyads: sorted, and each once. Unless they are
 * `tied`, it is every dyad that they bear on. */
static tw_status derive_dyads(tw_build *build, const tw_recipe *recipe, tw_ties dyads, bool tied,
                              tw_ties *out)
{
    tw_net *net = NULL;
    tw_ties found = {0};
    TW_CHECK(TW_NEW(build->arena, found.items, dyads.count));
    TW_CHECK(recipe->reads_reverse ? tw_net_from_ties(build->frame, dyads, &net) : TW_OK);
    for (size_t d = 0; d < dyads.count; d++) {
        const tw_image image = recipe->rule(recipe->self, net, dyads.items[d].from, dyads.items[d].to);
        found.items[found.count] = (tw_tie){image.i, image.j};
        found.count += image.i != image.j && (image.with || !tied);
    }
    tw_net_free(net);
    qsort(found.items, found.count, sizeof *found.items, tw_tie_compare);
    *out = (tw_ties){found.items, 0};
    for (size_t d = 0; d < found.count; d++) {
        if (d == 0 || tw_tie_compare(&found.items[d], &out->items[out->count - 1]) != 0) {
            out->items[out->count++] = found.items[d];
        }
    }
    return TW_OK;
}

tw_status tw_expand_on(tw_build *build, tw_subnetwork self, tw_terms *out)
{
    tw_derivation *derivation = NULL;
    tw_terms inner = {0};
    self.recipe.directed = build->frame.directed;
    self.recipe.frame = self.view.frame;
    TW_CHECK(derive_dyads(build, &self.recipe, build->view->ties, true, &self.view.ties));
    TW_CHECK(derive_dyads(build, &self.recipe, build->view->missing, false, &self.view.missing));
    TW_CHECK(tw_derivation_new(build->arena, self.recipe, &derivation));
    TW_CHECK(tw_arg_terms(build, "formula", &self.view, &inner));
    for (const tw_term *part = inner.items; part < inner.items + inner.count; part++) {
        tw_term term = {0};
        TW_CHECK(tw_derived_term(build->arena, derivation, part, &term));
        /* The derived network's partners are among the original's, but its degrees are its own. */
        term.reach = part->reach == TW_READS_NEARBY ? TW_READS_ANYTHING : part->reach;
        term.reads_pairs = part->reads_pairs;
        term.keys = part->keys;
        term.key_count = part->key_count;
        TW_CHECK(self.declare(build, &self, &term));
        TW_CHECK(tw_operator_reword(build, self.prefix, "", self.phrase, &term));
        TW_CHECK(tw_terms_add(build->scope, build->call, &term, out));
    }
    return TW_OK;
}
