/* Operators that evaluate terms on the projection of a two-mode network. Each such term is built as one of
 * the two-mode network itself, so the other operators work around it as they do anywhere. */
#include "ergm/terms/projection.h"

#include "ergm/terms/operator.h"
#include "ergm/terms/valued.h"

/* One mode's nodes as an undirected network without ties. */
static tw_status view_mode(tw_arena *arena, const tw_view *whole, int mode, tw_view *out)
{
    tw_data *data = NULL;
    tw_network *network = NULL;
    TW_CHECK(TW_NEW(arena, data, 1));
    TW_CHECK(TW_NEW(arena, network, 1));
    *data = mode == 1 ? *whole->data : (tw_data){.nodes = whole->network->second_mode};
    *network = *whole->network;
    network->frame = (tw_frame){.size = (tw_node)data->nodes->rows};
    network->second_mode = NULL;
    *out = *whole;
    out->data = data;
    out->network = network;
    out->frame = network->frame;
    out->ties.count = out->missing.count = 0;
    return TW_OK;
}

static bool keeps_values(const char *name)
{
    static const char *const operators[] = {"Sum", "Prod", "Log",    "Exp",   "Label",       "For",
                                            "I",   "S",    "Offset", "Curve", "Parametrise", "Parametrize"};
    bool found = false;
    for (size_t k = 0; k < TW_COUNT(operators); k++) {
        found |= strcmp(operators[k], name) == 0;
    }
    return found;
}

tw_status tw_build_projected(tw_scope *scope, const tw_view *view, const tw_expr *call, tw_terms *out)
{
    if (keeps_values(call->text)) {
        return tw_build_terms(scope, view, call, out);
    }
    const int mode = scope->projected;
    tw_projection on = {.whole = view, .first = mode == 2 ? view->frame.first_mode : 0};
    const tw_term_type *type = tw_valued_link_type(call->text);
    TW_CHECK(view_mode(scope->arena, view, mode, &on.view));
    on.largest = (size_t)(view->frame.size - on.view.frame.size);
    scope->projected = 0;
    tw_term term = {0};
    const tw_status status = type != NULL ? tw_add_valued_links(scope, &on, type, call, out)
                                          : tw_valued_pairs_new(scope, &on, call, &term);
    scope->projected = mode;
    return status == TW_OK && type == NULL ? tw_terms_add(scope, call, &term, out) : status;
}

static tw_status expand_projection(tw_build *build, tw_terms *out)
{
    tw_terms inner = {0};
    double mode = build->type->variant;
    TW_CHECK(mode == 0 ? tw_arg_number(build, "mode", 1, 2, &mode) : TW_OK);
    if (mode != floor(mode)) {
        return tw_refuse(build, NULL, "Write it as in %s.", build->type->example);
    }
    build->scope->projected = (int)mode;
    const tw_status status = tw_arg_terms(build, "formula", build->view, &inner);
    build->scope->projected = 0;
    TW_CHECK(status);
    for (tw_term *term = inner.items; term < inner.items + inner.count; term++) {
        TW_CHECK(tw_operator_reword(
            build, mode == 2 ? "Proj2" : "Proj1", "",
            mode == 2 ? ", where pairs of second-mode nodes have the value of their shared partners"
                      : ", where pairs of first-mode nodes have the value of their shared partners",
            term));
        TW_CHECK(tw_terms_add(build->scope, build->call, term, out));
    }
    return TW_OK;
}

#define VALUED                                                                                               \
    {                                                                                                        \
        "formula", NULL,                                                                                     \
            "After a `~`, terms of valued networks: `sum`, `nonzero`, `atleast`, `atmost`, `greaterthan`, "  \
            "`smallerthan`, `equalto`, `ininterval`, `nodecovar`, `transitiveweights`, `cyclicalweights`, "  \
            "`transitiveties`, `cyclicalties`; the dyad-independent terms, with `form='sum'` or "            \
            "`form='nonzero'`; any binary terms inside `B`; and operators around these."                     \
    }

static const tw_arg project_args[] = {
    VALUED,
    {"mode", NULL, "1 or 2."},
    {0},
};
static const tw_arg mode_args[] = {
    VALUED,
    {0},
};

static const tw_term_type types[] = {
    {
        "Project",
        .doc = "Terms on the network of one mode in which a pair's value is its number of shared partners.",
        .args = project_args,
        .networks = TW_TWO_MODE,
        .expand = expand_projection,
        .example = "Project(~sum(pow=0.5), 1)",
    },
    {
        "Proj1",
        .doc = "Project onto the first mode.",
        .args = mode_args,
        .networks = TW_TWO_MODE,
        .expand = expand_projection,
        .variant = 1,
        .example = "Proj1(~nodematch('Sex', form='nonzero'))",
    },
    {
        "Proj2",
        .doc = "Project onto the second mode.",
        .args = mode_args,
        .networks = TW_TWO_MODE,
        .expand = expand_projection,
        .variant = 2,
        .example = "Proj2(~atleast(1:2))",
    },
};

const tw_term_family tw_projection_terms = {"Projections of two-mode networks", types, TW_COUNT(types)};
