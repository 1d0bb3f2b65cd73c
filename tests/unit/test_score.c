/* The score that serves as control variates, against a pass over every dyad. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#include "ergm/chain_packing.h"
#include "ergm/dyads.h"
#include "ergm/score.h"
#include "ergm/terms/type.h"
#include "term_world.h"

enum { SIZE = 19, MOST = 1000 };

static void score_every_dyad(term_world *world, const tw_chain *chain, double *out)
{
    const tw_model *model = chain->plan->model;
    tw_toggle toggle;
    double gain[MOST];
    cr_assert_eq(tw_toggle_new(&world->arena, model, &toggle), TW_OK);
    for (const tw_tie *dyad = world->dyads.items; dyad < world->dyads.items + world->dyads.count; dyad++) {
        tw_model_change(model, chain->net, dyad->from, dyad->to, &toggle, gain);
        const double residual =
            toggle.present - 1 / (1 + exp(-tw_log_odds(model->count, chain->coefficients, gain)));
        for (size_t k = 0; k < model->count; k++) {
            out[k] += residual * gain[k];
            out[model->count + k] += tw_model_is_dependent(model, k) ? residual * gain[k] * gain[k] : 0;
        }
    }
}

/* Twice over, since a scorer keeps some things from one network to the next. */
static void check_scorer(term_world *world, const tw_plan *plan, const char *formula)
{
    const size_t count = plan->model->count;
    double coefficients[MOST] = {-2};
    tw_chain *chain = NULL;
    tw_scorer *scorer = NULL;
    for (size_t k = 1; k < count; k++) {
        coefficients[k] = 0.02 * sin((double)k);
    }
    cr_assert(tw_chain_new(plan, tw_rng_new(1, TW_PHASE_CHAIN, 0), &chain) == TW_OK &&
              tw_chain_aim(chain, coefficients) == TW_OK &&
              tw_scorer_new(&world->arena, plan, &scorer) == TW_OK);
    for (int turn = 0; turn < 2; turn++) {
        double fast[2 * MOST];
        double naive[2 * MOST] = {0};
        bool same = tw_scorer_score(scorer, chain, fast) == TW_OK;
        score_every_dyad(world, chain, naive);
        for (size_t k = 0; k < 2 * count; k++) {
            same &= fabs(fast[k] - naive[k]) <= 1e-4 * (1 + fabs(naive[k]));
        }
        cr_assert(same, "%s, %s, %zu ties, exact kinds: %d", formula,
                  tw_networks_name(tw_frame_kind(world->view.frame)), world->view.ties.count,
                  plan->pairs.exact);
        cr_assert_eq(tw_chain_advance(chain, 20, INT64_MAX), TW_OK);
    }
    tw_chain_free(chain);
}

static void check_formula(tw_frame frame, const char *terms, double density)
{
    char formula[256];
    term_world world;
    tw_plan plan;
    const double *observed = NULL;
    cr_assert_lt(snprintf(formula, sizeof formula, "edges + absdiff('Grade') + %s", terms),
                 (int)sizeof formula);
    term_world_start(&world, frame);
    world.view.ties = term_world_draw(&world, density);
    const tw_model *model = term_world_model(&world, formula);
    cr_assert(model->count < MOST && tw_plan_new(&world.arena, model, NULL, &plan, &observed) == TW_OK);
    check_scorer(&world, &plan, formula);
    plan.pairs.exact = false;
    check_scorer(&world, &plan, formula);
    tw_arena_free(&world.arena);
}

static void check_in_every_frame(const char *terms, unsigned networks)
{
    static const tw_frame frames[] = {{SIZE, 0, false}, {SIZE, 0, true}, {SIZE, 7, false}};
    for (size_t f = 0; f < TW_COUNT(frames); f++) {
        if ((networks & tw_frame_kind(frames[f])) != 0) {
            check_formula(frames[f], terms, 0.1);
            check_formula(frames[f], terms, 0.5);
        }
    }
}

Test(score, every_term_agrees_with_a_pass_over_the_dyads)
{
    for (const tw_term_family *const *family = tw_term_families; *family != NULL; family++) {
        for (size_t t = 0; t < (*family)->count; t++) {
            check_in_every_frame((*family)->types[t].example, (*family)->types[t].networks);
        }
    }
}

Test(score, shared_partners_of_every_type_agree_with_a_pass_over_the_dyads)
{
    static const char *const types[] = {"OTP", "ITP", "RTP", "OSP", "ISP"};
    for (size_t t = 0; t < TW_COUNT(types); t++) {
        char terms[128];
        (void)snprintf(terms, sizeof terms, "gwesp(0.7, TRUE, type='%s') + gwdsp(0.4, TRUE, type='%s')",
                       types[t], types[t]);
        check_formula((tw_frame){SIZE, 0, true}, terms, 0.2);
        check_formula((tw_frame){SIZE, 0, true}, terms, 1);
        (void)snprintf(terms, sizeof terms, "mutual + esp(1, type='%s')", types[t]);
        check_formula((tw_frame){SIZE, 0, true}, terms, 0.2);
    }
    check_formula((tw_frame){SIZE, 7, false}, "gwb1dsp(0.7, TRUE) + gwb2dsp(0.7, TRUE) + gwdsp(0.3, TRUE)",
                  1);
}

/* Lists alone, long rows, and more dyads from one sender than a batch holds. */
Test(score, larger_networks_agree_with_a_pass_over_the_dyads)
{
    check_formula((tw_frame){260, 0, false}, "gwesp(0.5, TRUE) + gwdegree(0.5, TRUE)", 0.005);
    check_formula((tw_frame){260, 0, false}, "gwesp(0.5, TRUE) + nodemix('Grade')", 0.06);
    check_formula((tw_frame){200, 30, false}, "gwb2dsp(0.5, TRUE)", 0.05);
}

/* The score's mean is 0 only if the chain has the right distribution. */
Test(score, it_has_mean_zero_where_a_chain_looks_ahead_and_is_rebuilt)
{
    enum { DRAWS = 400, COUNT = 3 };
    const double coefficients[COUNT] = {-6, 2.5, 1};
    term_world world;
    tw_plan plan;
    tw_chain *chain = NULL;
    tw_scorer *scorer = NULL;
    const double *observed = NULL;
    double sums[COUNT] = {0};
    double squares[COUNT] = {0};
    term_world_start(&world, (tw_frame){300, 0, true});
    world.view.ties = term_world_draw(&world, 0.003);
    cr_assert_eq(tw_plan_new(&world.arena, term_world_model(&world, "edges + mutual + gwesp(0.2, TRUE)"),
                             NULL, &plan, &observed),
                 TW_OK);
    plan.large = true;
    cr_assert(tw_chain_new(&plan, tw_rng_new(1, TW_PHASE_CHAIN, 0), &chain) == TW_OK &&
              tw_chain_aim(chain, coefficients) == TW_OK &&
              tw_chain_advance(chain, 20000, INT64_MAX) == TW_OK &&
              tw_scorer_new(&world.arena, &plan, &scorer) == TW_OK);
    for (uint64_t d = 1; d <= DRAWS; d++) {
        double score[2 * COUNT];
        tw_text state = {.arena = &world.arena};
        const size_t slots = chain->slot_count;
        cr_assert_eq(tw_chain_pack(chain, &state), TW_OK);
        tw_chain_free(chain);
        cr_assert(tw_chain_unpack(&plan, coefficients, tw_rng_new(1, TW_PHASE_CHAIN, d),
                                  &(tw_slice){state.bytes, state.length}, &chain) == TW_OK &&
                  chain->slot_count == slots && tw_chain_advance(chain, 3000, INT64_MAX) == TW_OK &&
                  tw_scorer_score(scorer, chain, score) == TW_OK);
        for (size_t k = 0; k < COUNT; k++) {
            sums[k] += score[k];
            squares[k] += score[k] * score[k];
        }
    }
    for (size_t k = 0; k < COUNT; k++) {
        cr_assert_lt(fabs(sums[k]), 4.5 * sqrt(squares[k]));
    }
    tw_chain_free(chain);
    tw_arena_free(&world.arena);
}
