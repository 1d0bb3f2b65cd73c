/* Builds each term for the egos and alters, and refuses those that they cannot report. */
#include "ego/shares.h"

#include <math.h>
#include <string.h>

#include "base/index.h"
#include "base/text.h"
#include "ego/people.h"
#include "ego/term_attributes.h"
#include "ergm/classes.h"
#include "ergm/degree_sum.h"
#include "ergm/estimate.h"

enum { KINDS_COMPARED = 300 };

/* Egos times statistics: 1.6 GB. */
static const double MOST_SHARES = 2e8;

typedef struct {
    tw_arena *arena;
    const tw_survey *survey;
    const tw_term *term; /* on the egos */
    tw_naming *namings;
    double *gains; /* room for three sets */
    tw_error *err;
} binding;

static void gain_of(const tw_term *term, size_t i, size_t j, double *gain)
{
    const tw_toggle toggle = {.i = (tw_node)i, .j = (tw_node)j};
    term->change(term, &toggle, gain);
}

static bool is_close(double a, double b)
{
    return fabs(a - b) <= 1e-12 * fmax(fabs(a), fabs(b));
}

bool tw_terms_agree(const tw_term *on_egos, const tw_term *other, const tw_node *origins, size_t nodes)
{
    bool same = on_egos->count == other->count && on_egos->key_count == other->key_count;
    /* The name of a range of degrees depends on the number of nodes. */
    for (size_t s = 0; same && on_egos->degree_sum == NULL && s < other->count; s++) {
        same = strcmp(on_egos->names[s], other->names[s]) == 0;
    }
    for (size_t k = 0; same && k < other->key_count; k++) {
        for (size_t node = 0; same && node < nodes; node++) {
            same = other->keys[k].values[node] ==
                   on_egos->keys[k].values[origins != NULL ? (size_t)origins[node] : node];
        }
    }
    return same;
}

tw_status tw_refuse_relative_term(const tw_term *term, tw_error *err)
{
    return tw_fail(
        err, TW_BAD_INPUT,
        "%.200s depends on who else is in the data, or on their order, so it would mean one thing in "
        "the sample and another in the population. Write out any mean or level as a number or name, "
        "and leave out terms for single nodes and signed differences.",
        term->source);
}

/* Refuses the first value of a named attribute that an alter has and no ego does, if there is one. */
static tw_status refuse_stray_value(const binding *self)
{
    const tw_survey *survey = self->survey;
    const tw_table *people = survey->people->reported.data->nodes;
    for (size_t c = 1; c < people->count; c++) {
        tw_levels levels = {0};
        bool *among_egos = NULL;
        if (self->namings[c] == TW_NOT_NAMED) {
            continue;
        }
        TW_CHECK(tw_column_levels(self->arena, &people->columns[c], people->rows, &levels));
        TW_CHECK(TW_NEW(self->arena, among_egos, levels.count + 1));
        for (size_t row = 0; row < people->rows; row++) {
            const int level = levels.codes[row];
            among_egos[level + 1] |= row < survey->egos;
            if (among_egos[level + 1]) {
                continue;
            }
            tw_nearest nearest = {.typed = levels.labels[level]};
            for (size_t other = 0; levels.values == NULL && other < levels.count; other++) {
                if (among_egos[other + 1]) {
                    tw_nearest_offer(&nearest, levels.labels[other]);
                }
            }
            tw_error_set(self->err, "%.200s: an alter of ego '%.80s' has %s = %.80s, which no ego has.",
                         self->term->source, people->columns[0].texts[row], people->columns[c].name,
                         nearest.typed);
            tw_suggest(self->err, &nearest);
            tw_error_append(self->err,
                            " The egos stand for the whole population, so it would hold nobody like "
                            "that. Correct the value, or merge it with another in both files.");
            return TW_BAD_INPUT;
        }
    }
    return TW_OK;
}

static tw_status find_new_category(const binding *self, const tw_term *reported, bool *found)
{
    const tw_survey *survey = self->survey;
    for (const tw_key *key = reported->keys; key != NULL && key < reported->keys + reported->key_count;
         key++) {
        tw_index seen = {.arena = self->arena};
        for (size_t node = 0; !key->ordered && node < (size_t)survey->people->reported.frame.size; node++) {
            const size_t known = seen.count;
            size_t number = 0;
            TW_CHECK(tw_index_add(&seen, &key->values[node], sizeof *key->values, &number));
            *found |= number == known && node >= survey->egos;
        }
    }
    return TW_OK;
}

/* The gain of a tie between two egos must not change with their order or the number of nodes. */
static bool gains_agree(const binding *self, const tw_term *reported)
{
    const size_t count = reported->count;
    const size_t egos = self->survey->egos;
    bool same = true;
    for (size_t ego = 1; same && reported->reach == TW_READS_NO_TIES && ego < egos; ego++) {
        gain_of(reported, ego - 1, ego, self->gains);
        gain_of(self->term, ego, egos + ego - 1, self->gains + count);
        for (size_t s = 0; s < count; s++) {
            same &= is_close(self->gains[s], self->gains[count + s]);
        }
    }
    return same;
}

static tw_status build_reported(const binding *self, const tw_term **out)
{
    const tw_model *model = NULL;
    bool categorical = false;
    bool new_category = false;
    for (size_t k = 0; k < self->term->key_count; k++) {
        categorical |= !self->term->keys[k].ordered;
    }
    TW_CHECK(tw_model_new_constrained(self->arena, &self->survey->people->reported, self->term->source, NULL,
                                      &model, self->err));
    TW_CHECK(find_new_category(self, model->terms, &new_category));
    if (new_category || !tw_terms_agree(self->term, model->terms, NULL, self->survey->egos)) {
        TW_CHECK(categorical ? refuse_stray_value(self) : TW_OK);
        return tw_refuse_relative_term(self->term, self->err);
    }
    *out = model->terms;
    return gains_agree(self, model->terms) ? TW_OK : tw_refuse_relative_term(self->term, self->err);
}

/* Whether each end of a tie adds something of its own, so that each ego can speak for its own end. */
static tw_status find_if_additive(const binding *self, bool *additive)
{
    const tw_term *term = self->term;
    const size_t count = term->count;
    const tw_frame egos = {.size = (tw_node)self->survey->egos};
    tw_classes kinds;
    TW_CHECK(tw_classes_new(self->arena, egos, &kinds));
    for (size_t k = 0; k < term->key_count; k++) {
        TW_CHECK(tw_classes_split(&kinds, egos.size, term->keys[k].values));
    }
    *additive = term->reach == TW_READS_NO_TIES;
    for (size_t a = 0; *additive && a < kinds.count && a < KINDS_COMPARED; a++) {
        const size_t i = (size_t)kinds.members[kinds.starts[a]];
        gain_of(term, i, i, self->gains);
        for (size_t b = a + 1; *additive && b < kinds.count; b++) {
            const size_t j = (size_t)kinds.members[kinds.starts[b]];
            gain_of(term, j, j, self->gains + count);
            gain_of(term, i, j, self->gains + 2 * count);
            for (size_t s = 0; s < count; s++) {
                *additive &=
                    is_close(self->gains[s] + self->gains[count + s], 2 * self->gains[2 * count + s]);
            }
        }
    }
    /* Among egos who are all alike, nodematch would pass too. */
    *additive &= kinds.count > 1;
    return TW_OK;
}

static tw_status bind_term(binding *self, double people, const tw_term **out)
{
    const tw_survey *survey = self->survey;
    const tw_term *term = self->term;
    if (term->reach != TW_READS_NO_TIES && term->degree_sum == NULL) {
        return tw_fail(
            self->err, TW_BAD_INPUT,
            "%.200s depends on the alters' own ties, which an egocentric sample does not show. It "
            "can estimate terms of attributes and of degrees, but not degrees inside F, S, Sum and the like.",
            term->source);
    }
    if (term->degree_sum != NULL && term->degree_sum->alike == NULL) {
        return TW_OK;
    }
    if (term->key_count == 0) {
        /* It reads no attribute, so the view needs no more than its size. */
        tw_view bare = survey->people->egos;
        const tw_model *model = NULL;
        bare.frame.size = (tw_node)people;
        TW_CHECK(tw_model_new_constrained(self->arena, &bare, term->source, NULL, &model, self->err));
        *out = model->terms;
        return TW_OK;
    }
    bool additive = false;
    TW_CHECK(TW_NEW(self->arena, self->gains, 3 * term->count));
    TW_CHECK(tw_term_attributes(self->arena, term, survey->data->nodes, &self->namings));
    for (size_t c = 1; c < survey->data->nodes->count; c++) {
        if (self->namings[c] != TW_NOT_NAMED && !survey->people->coverage[c].asked && survey->trust == 0.5) {
            TW_CHECK(find_if_additive(self, &additive));
            break;
        }
    }
    for (size_t c = 1; !additive && c < survey->data->nodes->count; c++) {
        TW_CHECK(self->namings[c] != TW_NOT_NAMED
                     ? tw_people_require(survey->data, survey->people, c, term->source, self->err)
                     : TW_OK);
    }
    TW_CHECK(build_reported(self, out));
    *out = additive ? NULL : *out;
    return TW_OK;
}

/* Built on the egos as they are, a formula's faults count and name each ego once. */
static tw_status explain_on_egos(tw_arena *arena, const tw_survey *survey, const char *formula, tw_error *err)
{
    const tw_data egos = {.nodes = survey->data->nodes};
    const tw_model *model = NULL;
    tw_view view;
    TW_CHECK(tw_data_view(&egos, NULL, 0, &view, err));
    const tw_status status = tw_model_new_constrained(arena, &view, formula, NULL, &model, err);
    const tw_table *alters = survey->data->alters->attributes;
    for (size_t c = 0; status == TW_BAD_INPUT && c < alters->count; c++) {
        const char *lack = NULL;
        TW_CHECK(tw_printf(arena, &lack, "no attribute '%s'", alters->columns[c].name));
        if (strstr(err->message, lack) != NULL) {
            tw_error_prepend(err, "Only the alters have '%s', and a term needs it of the egos too. ",
                             alters->columns[c].name);
        }
    }
    return status == TW_OK ? TW_BAD_INPUT : status;
}

tw_status tw_shares_new(tw_arena *arena, const tw_survey *survey, const char *formula, double people,
                        tw_shares *out, tw_error *err)
{
    tw_shares shares = {.survey = survey};
    const tw_status status =
        tw_model_new_constrained(arena, &survey->people->egos, formula, NULL, &shares.model, err);
    TW_CHECK(status == TW_BAD_INPUT ? explain_on_egos(arena, survey, formula, err) : status);
    if ((double)survey->egos * (double)shares.model->count > MOST_SHARES) {
        return tw_fail(err, TW_BAD_INPUT,
                       "With %zu egos a formula may have %.0f statistics, and this has %zu.", survey->egos,
                       floor(MOST_SHARES / (double)survey->egos), shares.model->count);
    }
    TW_CHECK(tw_ergm_require_fixed(shares.model, err));
    TW_CHECK(TW_NEW(arena, shares.reported, shares.model->term_count));
    for (size_t t = 0; t < shares.model->term_count; t++) {
        binding self = {.arena = arena, .survey = survey, .term = &shares.model->terms[t], .err = err};
        TW_CHECK(bind_term(&self, people, &shares.reported[t]));
    }
    *out = shares;
    return TW_OK;
}
