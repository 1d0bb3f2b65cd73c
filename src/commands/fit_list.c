#include "commands/fit_list.h"

#include <string.h>

#include "base/text.h"
#include "table/cells.h"

static tw_status short_label(tw_arena *arena, const char *path, const char **out)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    const size_t length =
        dot != NULL && dot > name && strcmp(dot, ".json") == 0 ? (size_t)(dot - name) : strlen(name);
    return tw_printf(arena, out, "%.*s", (int)length, name);
}

/* NULL if they are distinct. */
static const char *find_repeat(const char *const *strings, size_t count)
{
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < a; b++) {
            if (strcmp(strings[a], strings[b]) == 0) {
                return strings[a];
            }
        }
    }
    return NULL;
}

tw_status tw_fit_list_open(const tw_request *request, unsigned needs, tw_fit_list *out, tw_error *err)
{
    const tw_strings paths = request->arguments;
    const char *repeated = find_repeat(paths.items, paths.count);
    if (repeated != NULL) {
        return tw_fail(err, TW_BAD_INPUT, "%s is given twice.", repeated);
    }
    TW_CHECK(TW_NEW(request->arena, out->fits, paths.count));
    TW_CHECK(TW_NEW(request->arena, out->labels, paths.count));
    out->count = paths.count;
    for (size_t f = 0; f < paths.count; f++) {
        TW_CHECK(tw_saved_fit_open(request, paths.items[f], needs, &out->fits[f], err));
        TW_CHECK(short_label(request->arena, paths.items[f], &out->labels[f]));
    }
    if (find_repeat(out->labels, paths.count) != NULL) {
        memcpy(out->labels, paths.items, paths.count * sizeof *out->labels);
    }
    return TW_OK;
}

void tw_fit_list_close(tw_fit_list *list)
{
    for (size_t f = 0; f < list->count; f++) {
        tw_saved_fit_close(&list->fits[f]);
    }
}

static void append_network(tw_error *err, const tw_saved_fit *saved)
{
    tw_error_append(err, "%s (%s nodes, ", saved->path,
                    tw_number_name(tw_result_get_number(saved->result, "nodes")).text);
    if (saved->kind == TW_OR_SAOM) {
        tw_error_append(err, "actor-oriented)");
    } else {
        tw_error_append(err, "%s ties)", tw_number_name(tw_result_get_number(saved->result, "ties")).text);
    }
}

/* Whether each variable with a basic rate in one has one in the other. */
static bool has_rates_of(const tw_saved_fit *a, const tw_saved_fit *b)
{
    const tw_table *tables[] = {tw_result_get_table(a->result, "rates"),
                                tw_result_get_table(b->result, "rates")};
    const char *const *own = tw_table_texts(tables[0], "variable");
    const char *const *wanted = tw_table_texts(tables[1], "variable");
    bool has = own != NULL && wanted != NULL;
    for (size_t w = 0; has && w < tables[1]->rows; w++) {
        has = false;
        for (size_t k = 0; !has && k < tables[0]->rows; k++) {
            has = own[k] != NULL && wanted[w] != NULL && strcmp(own[k], wanted[w]) == 0;
        }
    }
    return has;
}

bool tw_same_network(const tw_saved_fit *a, const tw_saved_fit *b)
{
    const bool surveys = tw_is_survey_fit(a) && tw_is_survey_fit(b);
    const char *first = tw_result_get_text(a->result, surveys ? "survey_fingerprint" : "fingerprint");
    const char *second = tw_result_get_text(b->result, surveys ? "survey_fingerprint" : "fingerprint");
    const bool observed = surveys || (!a->fit.to_targets && !b->fit.to_targets);
    return a == b ||
           (observed && a->kind == b->kind && first != NULL && second != NULL && strcmp(first, second) == 0 &&
            (a->kind != TW_OR_SAOM || (has_rates_of(a, b) && has_rates_of(b, a))));
}

tw_status tw_require_same_network(const tw_saved_fit *fits, size_t count, const char *purpose, tw_error *err)
{
    for (size_t f = 0; f < count; f++) {
        TW_CHECK(tw_saved_fit_require_ties(&fits[f], purpose, err));
        if (!tw_same_network(&fits[0], &fits[f])) {
            tw_error_set(err, "%s needs fits of the same network, but ", purpose);
            append_network(err, &fits[0]);
            tw_error_append(err, " and ");
            append_network(err, &fits[f]);
            tw_error_append(err, " were fitted to different data%s.",
                            fits[f].kind == TW_OR_SAOM ? " or dependent variables" : "");
            return TW_BAD_INPUT;
        }
    }
    return TW_OK;
}

tw_status tw_note_if_mple(const tw_fit *fit, tw_result *result)
{
    if (fit->method != TW_MPLE) {
        return TW_OK;
    }
    return tw_result_add_note(
        result, "This fit is a pseudo-likelihood estimate (MPLE). Its standard errors ignore the "
                "dependence among ties and are usually too small, and so are the intervals and "
                "p-values that rest on them. Fit it again without --method mple before you report these.");
}
