/* A small data set with every attribute and covariate that the terms' examples name. */
#ifndef TW_TESTS_TERM_WORLD_H
#define TW_TESTS_TERM_WORLD_H

#include "base/random.h"
#include "ergm/model.h"

typedef struct {
    tw_arena arena;
    tw_rng rng;
    tw_data data;
    tw_network networks[2]; /* the one modelled, without ties, and "other" */
    tw_dyadic dyadic[2];    /* "distance" and "same_street" */
    tw_view view;
    tw_ties dyads; /* all of them */
} term_world;

/* Free it with tw_arena_free. */
void term_world_start(term_world *world, tw_frame frame);

/* Each dyad with that probability, in order. There is room for one more. */
tw_ties term_world_draw(term_world *world, double density);

const tw_model *term_world_model(term_world *world, const char *formula);

#endif
