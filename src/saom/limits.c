#include "saom/limits.h"

#include "data/ties.h"
#include "saom/course.h"

static tw_status check_wave(const tw_data *group, const tw_network *network, size_t wave, int64_t most,
                            int64_t *degrees, tw_error *err)
{
    const tw_ties ties = network->waves[wave].present;
    const bool both_ends = !network->frame.directed && network->frame.first_mode == 0;
    memset(degrees, 0, group->nodes->rows * sizeof *degrees);
    for (size_t t = 0; t < ties.count; t++) {
        degrees[ties.items[t].from]++;
        if (both_ends) {
            degrees[ties.items[t].to]++;
        }
    }
    for (size_t i = 0; i < group->nodes->rows; i++) {
        if (degrees[i] > most) {
            return tw_fail(err, TW_BAD_INPUT,
                           "Node '%s' has %lld ties in '%s' at wave %zu. Raise --max-degree.",
                           group->nodes->columns[0].texts[i], (long long)degrees[i], network->name, wave + 1);
        }
    }
    return TW_OK;
}

static tw_status check_degrees(tw_arena *arena, const tw_saom *model, tw_error *err)
{
    const tw_panel *panel = &model->panel;
    bool any = false;
    for (size_t g = 0; g < panel->group_count; g++) {
        int64_t *degrees = NULL;
        TW_CHECK(TW_NEW(arena, degrees, panel->groups[g]->nodes->rows));
        for (size_t v = 0; v < panel->dependents; v++) {
            const tw_network *network = tw_group_network(panel->groups[g], panel->variables[v].name);
            any |= network != NULL;
            for (size_t wave = 0; network != NULL && wave < network->wave_count; wave++) {
                const tw_status status =
                    check_wave(panel->groups[g], network, wave, model->spec.max_degree, degrees, err);
                TW_CHECK(tw_panel_name_group(panel, g, status, err));
            }
        }
    }
    return any ? TW_OK : tw_fail(err, TW_BAD_INPUT, "--max-degree needs a dependent network. Leave it out.");
}

/* What holds between two networks at every wave of every group, as far as both were observed. */
static unsigned find_bond(const tw_panel *panel, size_t own, size_t other)
{
    const unsigned sort = panel->variables[own].sort;
    if (own == other || sort == TW_FOR_BEHAVIOR || sort != panel->variables[other].sort ||
        !tw_same_second_mode(panel, own, other)) {
        return 0;
    }
    unsigned bond = TW_CONTAINS | TW_WITHIN | TW_APART;
    for (size_t g = 0; g < panel->group_count; g++) {
        const tw_network *a = tw_group_network(panel->groups[g], panel->variables[own].name);
        const tw_network *b = tw_group_network(panel->groups[g], panel->variables[other].name);
        for (size_t w = 0; w < a->wave_count; w++) {
            const tw_wave *x = &a->waves[w];
            const tw_wave *y = &b->waves[w];
            const size_t shared = tw_ties_count_shared(x->present, y->present, NULL);
            bond &= shared + tw_ties_count_shared(y->present, x->missing, NULL) < y->present.count
                        ? ~TW_CONTAINS
                        : ~0;
            bond &= shared + tw_ties_count_shared(x->present, y->missing, NULL) < x->present.count
                        ? ~TW_WITHIN
                        : ~0;
            bond &= shared > 0 ? ~TW_APART : ~0;
        }
    }
    return bond;
}

tw_status tw_saom_find_limits(tw_arena *arena, tw_saom *model, tw_error *err)
{
    for (size_t own = 0; own < model->panel.dependents && !model->spec.free_overlap; own++) {
        for (size_t other = 0; other < model->panel.dependents; other++) {
            model->bonds[own][other] = (uint8_t)find_bond(&model->panel, own, other);
        }
    }
    return model->spec.max_degree > 0 ? check_degrees(arena, model, err) : TW_OK;
}
