#include "commands/saom_withdrawn.h"

#include <string.h>

#include "base/text.h"
#include "table/cells.h"

/* The rest of the text, or NULL if it starts otherwise or is NULL. */
static const char *after(const char *text, const char *start)
{
    return text != NULL && start != NULL && strncmp(text, start, strlen(start)) == 0 ? text + strlen(start)
                                                                                     : NULL;
}

static bool is_rate_of_own_indegree(const char *term, const char *network)
{
    static const char *const effects[] = {"inRate",    "inRateInv",    "inRateLog",
                                          "recipRate", "recipRateInv", "recipRateLog"};
    bool is = false;
    for (size_t k = 0; k < TW_COUNT(effects); k++) {
        const char *rest = after(after(after(term, network), ".rate."), effects[k]);
        const char *period = after(rest, ".period");
        is |= period != NULL ? period[0] >= '1' && period[0] <= '9' : rest != NULL && rest[0] == '\0';
    }
    return is;
}

const char *tw_withdrawn_effect(const tw_result *result)
{
    if (result->data == NULL) {
        return NULL;
    }
    const tw_table *coefficients = tw_result_get_table(result, "coefficients");
    const tw_table *networks = tw_result_get_table(result->data, "networks");
    networks = networks != NULL ? networks : tw_result_get_table(result->data, "group.1.networks");
    const char *const *terms = tw_table_texts(coefficients, "term");
    const char *const *names = tw_table_texts(networks, "name");
    const double *two_mode = tw_table_numbers(networks, "two_mode");
    if (terms == NULL || names == NULL || two_mode == NULL) {
        return NULL;
    }
    for (size_t n = 0; n < networks->rows; n++) {
        for (size_t k = 0; two_mode[n] == 1 && k < coefficients->rows; k++) {
            if (is_rate_of_own_indegree(terms[k], names[n])) {
                return terms[k];
            }
        }
    }
    return NULL;
}

void tw_warn_of_withdrawn(tw_run *run, const char *path, const tw_result *result)
{
    const char *withdrawn = tw_withdrawn_effect(result);
    if (withdrawn != NULL) {
        tw_run_message(run, "%s: " TW_WITHDRAWN_NOTICE, path, withdrawn);
    }
}

tw_status tw_note_withdrawn(tw_result *result)
{
    const char *withdrawn = tw_withdrawn_effect(result);
    const char *notice = NULL;
    if (withdrawn == NULL) {
        return TW_OK;
    }
    TW_CHECK(tw_printf(&result->arena, &notice, TW_WITHDRAWN_NOTICE, withdrawn));
    for (size_t n = 0; n < result->note_count; n++) {
        if (strcmp(result->notes[n], notice) == 0) {
            return TW_OK;
        }
    }
    return tw_result_add_note(result, "%s", notice);
}
