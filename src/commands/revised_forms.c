#include "commands/revised_forms.h"

#include <string.h>

#include "expr/value.h"
#include "io/cell.h"

static const char MARK[] = "revised_forms";
static const char NAMING[] = "Its version of tiewise took deparse.level or collapse for one more vector of "
                             "values. Fit the model again.";
static const char DROPPING[] = "Its version of tiewise kept all of the second mode where S() now drops nodes "
                               "of it. Fit the model again: "
                               "S(~a, -1 ~ TRUE) is what S(~a, -1) and S(~a, -1 ~ -1) were.";

/* Positions that need the data or a counter of For are judged by their sign. */
static bool drops_low_positions(const tw_expr *side, double highest)
{
    tw_arena arena = {0};
    tw_error ignored;
    tw_value value;
    const bool known = tw_evaluate(&(tw_scope){.arena = &arena, .err = &ignored}, side, &value) == TW_OK;
    bool drops = known && tw_value_is_numeric(&value);
    for (size_t k = 0; drops && k < value.count; k++) {
        drops = value.cells.numbers[k] < 0 && -value.cells.numbers[k] <= highest;
    }
    tw_arena_free(&arena);
    while (side->count > 0 && (side->kind == TW_EXPR_PARENTHESES || tw_expr_is(side, TW_EXPR_CALL, "c"))) {
        side = side->operands;
    }
    return known ? drops : tw_expr_is(side, TW_EXPR_PREFIX, "-");
}

static const tw_expr *second_side(const tw_expr *subgraph)
{
    const tw_expr *given[2];
    tw_error ignored;
    if (tw_expr_match(subgraph, (const char *[]){"formula", "attrs"}, 2, given, &ignored) != TW_OK ||
        given[1] == NULL) {
        return NULL;
    }
    const tw_expr *side = given[1];
    while (side->kind == TW_EXPR_PARENTHESES) {
        side = side->operands;
    }
    return side->count > 0 && strcmp(side->text, "~") == 0 ? &side->operands[side->count - 1] : side;
}

static bool was_a_value(const tw_expr *call, const char *label)
{
    return label != NULL && call->kind == TW_EXPR_CALL &&
           ((strcmp(label, "deparse.level") == 0 && tw_is_one_of(call->text, "cbind rbind ")) ||
            (strcmp(label, "collapse") == 0 && tw_is_one_of(call->text, "paste paste0 ")));
}

static const char *find_form(const tw_expr *expr, bool two_mode, double nodes)
{
    const tw_expr *side = tw_expr_is(expr, TW_EXPR_CALL, "S") ? second_side(expr) : NULL;
    const char *found = side != NULL && two_mode && drops_low_positions(side, nodes) ? DROPPING : NULL;
    for (size_t k = 0; found == NULL && k < expr->count; k++) {
        const tw_expr *part = &expr->operands[k];
        /* What is inside S may be on two modes, whatever the network. */
        found = was_a_value(expr, part->label) ? NAMING : find_form(part, two_mode || side != NULL, nodes);
    }
    return found;
}

const char *tw_revised_notice(const tw_result *fit)
{
    const char *formula = tw_result_get_text(fit, "formula");
    tw_arena arena = {0};
    tw_error ignored;
    const tw_expr *expr = NULL;
    const bool in_doubt = formula != NULL && tw_result_get_number(fit, MARK) != 1 &&
                          tw_expr_parse(&arena, formula, &expr, &ignored) == TW_OK;
    const char *notice = in_doubt ? find_form(expr, tw_result_get_number(fit, "two_mode") == 1,
                                              tw_result_get_number(fit, "nodes"))
                                  : NULL;
    tw_arena_free(&arena);
    return notice;
}

tw_status tw_mark_revised_forms(tw_result *fit)
{
    return tw_revised_notice(fit) != NULL ? tw_result_add_number(fit, MARK, TW_LOGICAL, true) : TW_OK;
}
