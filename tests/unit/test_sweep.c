/* Batches of dyads against the change statistics of each on its own. */
#include <criterion/criterion.h>
#include <math.h>

#include "ergm/dyads.h"
#include "ergm/sweep.h"
#include "term_world.h"

enum { MOST = 24 };

static const double COEFFICIENTS[MOST] = {-2, 0.3, -INFINITY, 0.7, 0.2};

typedef struct {
    const tw_model *model;
    const tw_net *net;
    tw_toggle toggle;
    const tw_tie *next; /* of all dyads, in order */
} checker;

static void check_batch(void *context, tw_rows *batch, const double *log_odds)
{
    checker *self = context;
    for (size_t d = 0; d < batch->count; d++, self->next++) {
        double gain[MOST];
        tw_model_change(self->model, self->net, self->next->from, self->next->to, &self->toggle, gain);
        const double expected = tw_log_odds(self->model->count, COEFFICIENTS, gain);
        cr_assert(tw_tie_compare(&batch->dyads[d], self->next) == 0 &&
                  batch->tied[d] == self->toggle.present &&
                  (log_odds[d] == expected || fabs(log_odds[d] - expected) < 1e-11));
    }
}

Test(sweep, every_dyad_comes_once_with_its_log_odds)
{
    static const struct {
        tw_frame frame;
        const char *formula;
    } cases[] = {
        {{40, 0, false}, "edges + gwesp(0.5, TRUE) + nodematch('Sex') + degree(1:2)"},
        {{40, 0, true}, "edges + mutual + nodematch('Sex') + gwesp(0.5, TRUE) + gwdsp(0.3, TRUE)"},
        {{40, 15, false}, "edges + gwb1dsp(0.5, TRUE) + b1factor('Sex')"},
    };
    for (size_t k = 0; k < TW_COUNT(cases); k++) {
        term_world world;
        tw_net *net = NULL;
        tw_sweep *sweep = NULL;
        term_world_start(&world, cases[k].frame);
        world.view.ties = term_world_draw(&world, 0.15);
        checker self = {.model = term_world_model(&world, cases[k].formula), .next = world.dyads.items};
        cr_assert(tw_net_from_ties(world.view.frame, world.view.ties, &net) == TW_OK &&
                  tw_toggle_new(&world.arena, self.model, &self.toggle) == TW_OK &&
                  tw_sweep_new(&world.arena, self.model, COEFFICIENTS, &sweep) == TW_OK && sweep != NULL &&
                  tw_sweep_start(sweep, net) == TW_OK);
        self.net = net;
        tw_sweep_visit(sweep, 0, 7, check_batch, &self);
        tw_sweep_visit(sweep, 7, world.view.frame.size, check_batch, &self);
        cr_assert_eq(self.next, world.dyads.items + world.dyads.count);
        tw_net_free(net);
        tw_arena_free(&world.arena);
    }
}
