#include "saom/score_table.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "infer/hypothesis.h"
#include "saom/lookup.h"
#include "saom/vignette.h"

enum { SPREAD_VALUES = 5 };

static const double ROUNDING = 1e-9;

typedef enum { UNRELATED, LEFT_OUT, ADDED } part;

typedef struct {
    tw_arena arena;
    const tw_saom *model;
    const tw_fit *fit;
    const tw_score_table_request *request;
    size_t variable;
    const double *values;
    size_t count; /* of values */
    part parts[TW_MOST_EFFECTS];
    double *design; /* each effect's statistic: by ego, alter, then effect */
} tabulation;

static const char *table_name(const tabulation *self)
{
    return self->request->influence ? "influence" : "selection";
}

static bool is_network(tw_argument_kind kind)
{
    return kind == TW_OTHER_NETWORK || kind == TW_OWN_NETWORK;
}

static bool is_score(tw_argument_kind kind)
{
    return kind == TW_ACTOR_SCORES || kind == TW_ALTER_SCORES || tw_names_categories(kind);
}

/* The network that the effect acts on, or that it reads if it acts on a behaviour; NULL if there is none. */
static const char *network_of(const tw_panel *panel, const tw_effect *effect)
{
    for (const tw_effect_factor *factor = effect->factors; factor < effect->factors + effect->factor_count;
         factor++) {
        const size_t places[] = {factor->own, factor->first, factor->second};
        for (size_t k = 0; k < TW_COUNT(places); k++) {
            if (panel->variables[places[k]].kind == TW_NETWORK_VARIABLE) {
                return panel->variables[places[k]].name;
            }
        }
    }
    return NULL;
}

/* Whether the effect concerns the variable, and if so whether a vignette holds all that it reads. */
static part part_of(const tabulation *self, size_t k, size_t variable)
{
    const tw_effect *effect = &self->model->effects[k];
    const bool influence = self->request->influence;
    const char *network = network_of(&self->model->panel, effect);
    bool related = influence && effect->variable == variable;
    bool readable = effect->function == TW_EVALUATION;
    for (const tw_effect_factor *factor = effect->factors; factor < effect->factors + effect->factor_count;
         factor++) {
        const tw_effect_type *type = factor->type;
        if (influence) {
            for (size_t a = 0; a < TW_COUNT(type->arguments); a++) {
                readable &= type->arguments[a] == TW_NO_ARGUMENT || is_network(type->arguments[a]);
            }
        } else {
            related |=
                type->kind == TW_NETWORK_EFFECT && (factor->first == variable || factor->second == variable);
            readable &= is_score(type->arguments[0]) && factor->first == variable &&
                        type->arguments[1] == TW_NO_ARGUMENT && type->tie != NULL &&
                        type->scope != TW_OF_SEVERAL_TIES;
        }
    }
    if (!related || effect->function == TW_RATE || effect->role == TW_TESTED) {
        return UNRELATED;
    }
    if (network != NULL && self->request->network != NULL && strcmp(network, self->request->network) != 0) {
        return influence ? LEFT_OUT : UNRELATED;
    }
    return readable ? ADDED : LEFT_OUT;
}

static bool can_tabulate(const tabulation *self, size_t variable)
{
    bool any = false;
    for (size_t k = 0;
         k < self->model->count && self->model->panel.variables[variable].kind == TW_SCORE_VARIABLE; k++) {
        any |= part_of(self, k, variable) == ADDED;
    }
    return any;
}

/* Ego's alters may be so in several networks at once, but a tie is of one. */
static tw_status find_parts(tabulation *self, tw_error *err)
{
    const char *first = NULL;
    for (size_t k = 0; k < self->model->count; k++) {
        self->parts[k] = part_of(self, k, self->variable);
        if (self->parts[k] == ADDED && !self->request->influence) {
            const char *network = self->model->panel.variables[self->model->effects[k].variable].name;
            first = first != NULL ? first : network;
            if (network != first) {
                return tw_fail(err, TW_BAD_INPUT,
                               "'%s' has effects on both %s and %s. Pick one with --network.",
                               self->request->variable, first, network);
            }
        }
    }
    return TW_OK;
}

static tw_status find_variable(tabulation *self, tw_error *err)
{
    const tw_panel *panel = &self->model->panel;
    for (self->variable = 0; self->variable < panel->variable_count; self->variable++) {
        if (strcmp(panel->variables[self->variable].name, self->request->variable) == 0 &&
            can_tabulate(self, self->variable)) {
            return find_parts(self, err);
        }
    }
    tw_error_set(err,
                 self->request->influence
                     ? "--influence: the fit has no effect on a behaviour '%s', such as quad or avAlt."
                     : "--selection: the fit has no effect of '%s' on a tie, such as egoX, altX or simX.",
                 self->request->variable);
    size_t offered = 0;
    for (size_t v = 0; v < panel->variable_count; v++) {
        if (can_tabulate(self, v)) {
            tw_error_append(err, "%s%s", offered++ == 0 ? " It has them for " : ", ",
                            panel->variables[v].name);
        }
    }
    tw_error_append(err, "%s", offered > 0 ? "." : "");
    return TW_BAD_INPUT;
}

/* The whole numbers in the range, if there is a useful number of them; else evenly spaced values. */
static tw_status choose_values(tabulation *self)
{
    self->values = self->request->values;
    self->count = self->request->value_count;
    if (self->count > 0) {
        return TW_OK;
    }
    const tw_centring range = tw_panel_range(&self->model->panel, self->variable);
    const double whole = floor(range.highest) - ceil(range.lowest) + 1;
    const bool spread = (whole < 2 && range.lowest < range.highest) || whole < 1 || whole > TW_MOST_TABULATED;
    double *values = NULL;
    self->count = !spread ? (size_t)whole : range.lowest < range.highest ? SPREAD_VALUES : 1;
    TW_CHECK(TW_NEW(&self->arena, values, self->count));
    for (size_t k = 0; k < self->count; k++) {
        values[k] = spread ? range.lowest + (range.highest - range.lowest) * (double)k / (SPREAD_VALUES - 1)
                           : ceil(range.lowest) + (double)k;
    }
    self->values = values;
    return TW_OK;
}

/* Groups have their own centring and periods their own dummies, so it is a mean over the periods. */
static tw_status find_design(tabulation *self, bool raw, bool bystander, double **out)
{
    const tw_saom *model = self->model;
    const tw_score_table_request *request = self->request;
    const size_t first = request->period > 0 ? request->period - 1 : 0;
    const size_t end = request->period > 0 ? request->period : model->panel.period_count;
    tw_vignette vignette;
    TW_CHECK(tw_vignette_new(&self->arena, &model->panel, self->variable,
                             request->influence ? request->alters : 1, bystander, &vignette));
    TW_CHECK(TW_NEW(&self->arena, *out, self->count * self->count * model->count));
    for (size_t p = first; p < end; p++) {
        tw_seen like = model->panel.periods[p].courses[self->variable].start;
        like.centre = raw ? 0 : like.centre;
        like.centring.similarity =
            isnan(request->mean_similarity) ? like.centring.similarity : request->mean_similarity;
        vignette.scene.group = model->panel.periods[p].group;
        for (size_t cell = 0; cell < self->count * self->count; cell++) {
            tw_vignette_set(&vignette, &like, self->values[cell / self->count],
                            self->values[cell % self->count]);
            for (size_t k = 0; k < model->count; k++) {
                if (self->parts[k] == ADDED && tw_effect_counts_in(&model->effects[k], p)) {
                    (*out)[cell * model->count + k] +=
                        tw_vignette_value(&vignette, &model->effects[k]) / (double)(end - first);
                }
            }
        }
    }
    return TW_OK;
}

static bool differ(double a, double b)
{
    return fabs(a - b) > ROUNDING * (1 + fabs(a) + fabs(b));
}

/* Leaves out the effects that are not about the scores alone: those that need other ties or change with them,
 * and in an influence table those of ego's place in the network, which are blind to the alters' scores. */
static tw_status leave_out_structural(tabulation *self)
{
    const size_t effects = self->model->count;
    double *crowded = NULL;
    TW_CHECK(find_design(self, self->request->raw, true, &crowded));
    for (size_t k = 0; k < effects; k++) {
        const tw_effect *effect = &self->model->effects[k];
        bool needs_alters = false;
        bool shows = false;
        bool moves = false;
        for (size_t f = 0; f < effect->factor_count; f++) {
            needs_alters |=
                self->request->influence && effect->factors[f].type->arguments[0] != TW_NO_ARGUMENT;
        }
        for (size_t cell = 0; cell < self->count * self->count; cell++) {
            const double first_alter = self->design[(cell - cell % self->count) * effects + k];
            shows |= differ(self->design[cell * effects + k], needs_alters ? first_alter : 0);
            moves |= differ(self->design[cell * effects + k], crowded[cell * effects + k]);
        }
        if (self->parts[k] == ADDED && (moves || (!shows && (self->count > 1 || !needs_alters)))) {
            self->parts[k] = LEFT_OUT;
            for (size_t cell = 0; cell < self->count * self->count; cell++) {
                self->design[cell * effects + k] = 0;
            }
        }
    }
    return TW_OK;
}

/* Raw scores may move the whole table, or in an influence table each alter's column, but not reshape it. */
static tw_status require_same_shape(tabulation *self, tw_error *err)
{
    const size_t effects = self->model->count;
    double *centred = NULL;
    TW_CHECK(find_design(self, false, false, &centred));
    for (size_t k = 0; k < effects; k++) {
        for (size_t cell = 0; cell < self->count * self->count && self->fit->roles[k] == TW_ESTIMATED;
             cell++) {
            const size_t base = (self->request->influence ? cell % self->count : 0) * effects + k;
            if (differ(self->design[cell * effects + k] - self->design[base],
                       centred[cell * effects + k] - centred[base])) {
                return tw_fail(
                    err, TW_BAD_INPUT,
                    "'%s' was estimated on centred scores and is not linear in them, so raw scores "
                    "would give a table of another shape. Leave out --raw.",
                    self->model->names[k]);
            }
        }
    }
    return TW_OK;
}

static tw_status write_side(const tabulation *self, bool of_ego, tw_table *table)
{
    const tw_levels *levels = &self->model->panel.variables[self->variable].levels;
    double *scores = NULL;
    const char **labels = NULL;
    TW_CHECK(tw_table_add_numbers(table, of_ego ? "ego" : "alter", TW_REAL, &scores));
    TW_CHECK(levels->count > 0 ? tw_table_add_texts(table, of_ego ? "ego_level" : "alter_level", &labels)
                               : TW_OK);
    for (size_t cell = 0; cell < table->rows; cell++) {
        const double score = scores[cell] = self->values[of_ego ? cell / self->count : cell % self->count];
        if (labels != NULL && score >= 0 && score < (double)levels->count && score == floor(score)) {
            TW_CHECK(tw_printf(table->arena, &labels[cell], "%s", levels->labels[(size_t)score]));
        }
    }
    return TW_OK;
}

static tw_status write_note(tabulation *self, tw_result *result)
{
    const tw_saom *model = self->model;
    const tw_score_table_request *request = self->request;
    tw_text note = {.arena = &self->arena};
    bool has_dummies = false;
    tw_text_printf(&note, "The %s table adds up", table_name(self));
    for (part wanted = ADDED; wanted >= LEFT_OUT; wanted--) {
        size_t listed = 0;
        for (size_t k = 0; k < model->count; k++) {
            if (self->parts[k] == wanted) {
                tw_text_printf(&note, "%s %s",
                               listed++ > 0      ? ","
                               : wanted == ADDED ? ""
                                                 : " It leaves out",
                               model->names[k]);
                has_dummies |= wanted == ADDED && model->effects[k].periods != NULL;
            }
        }
        tw_text_add(&note, listed > 0 ? "." : wanted == ADDED ? " no effect." : "");
    }
    if (request->period > 0) {
        tw_text_printf(&note, " It is for period %zu.", request->period);
    } else if (has_dummies || model->panel.group_count > 1) {
        tw_text_printf(&note,
                       " It is the mean over the periods, which differ in their %s; --period picks one.",
                       has_dummies ? "dummies" : "groups' centring");
    }
    tw_text_add(&note, request->raw ? " The scores are raw, not centred." : "");
    if (!isnan(request->mean_similarity)) {
        tw_text_printf(&note, " Similarity is centred on %s.", tw_number_name(request->mean_similarity).text);
    }
    const char *text = NULL;
    TW_CHECK(tw_text_finish(&note, &text));
    return tw_result_add_note(result, "%s", text);
}

tw_status tw_saom_score_table(const tw_saom *model, const tw_fit *fit, const tw_score_table_request *request,
                              tw_result *result, tw_error *err)
{
    tw_status status = TW_OK;
    tabulation self = {.model = model, .fit = fit, .request = request};
    tw_table *table = NULL;
    TW_TRY(find_variable(&self, err));
    TW_TRY(choose_values(&self));
    TW_TRY(find_design(&self, request->raw, false, &self.design));
    TW_TRY(leave_out_structural(&self));
    TW_TRY(request->raw ? require_same_shape(&self, err) : TW_OK);
    TW_TRY(tw_result_add_text(result, request->influence ? "influence_variable" : "selection_variable",
                              request->variable));
    TW_TRY(tw_result_add_table(result, table_name(&self), self.count * self.count, &table));
    TW_TRY(write_side(&self, true, table));
    TW_TRY(write_side(&self, false, table));
    TW_TRY(tw_wald_combinations(fit, self.design, request->level, table));
    status = write_note(&self, result);
done:
    tw_arena_free(&self.arena);
    return status;
}
