/* What the commands that take actor-oriented formulas share. */
#ifndef TW_COMMANDS_SAOM_OPTIONS_H
#define TW_COMMANDS_SAOM_OPTIONS_H

#include "commands/command.h"
#include "saom/model.h"

typedef struct {
    tw_strings uncentered;
    bool both_ways;
    int64_t max_degree, model_type;
    bool free_overlap;
} tw_saom_options;

#define TW_SAOM_FIELD(options, member)                                                                       \
    .name = #member, .offset = offsetof(options, saom) + offsetof(tw_saom_options, member)

/* Rows for the option table of a struct that has the member `tw_saom_options saom`. */
/* clang-format off */
#define TW_SAOM_OPTIONS(options)                                                                             \
    {TW_SAOM_FIELD(options, uncentered), .type = TW_OPTION_STRINGS, .value = "LIST",                         \
     .doc = "SAOM: the covariates to use as they are, not less their mean."},                                \
    {TW_SAOM_FIELD(options, both_ways), .type = TW_OPTION_FLAG,                                              \
     .doc = "SAOM: allow changes up and down even in a period whose observed changes all go one way."},      \
    {TW_SAOM_FIELD(options, max_degree), .type = TW_OPTION_INTEGER, .value = "N", .least = 1,                \
     .most = TW_MOST_ACTORS, .doc = "SAOM: nobody may name more than this many others."},                    \
    {TW_SAOM_FIELD(options, model_type), .type = TW_OPTION_INTEGER, .value = "N", .least = 2, .most = 6,     \
     .doc = "SAOM: who decides on an undirected tie. 2, the default: one actor; 3: with consent; "           \
            "4 to 6: of a pair that meets, one, both, or the two jointly."},                                 \
    {TW_SAOM_FIELD(options, free_overlap), .type = TW_OPTION_FLAG,                                           \
     .doc = "SAOM: do not keep dependent networks nested or disjoint because they are so at every wave."}
/* clang-format on */

/* Whether the formulas are actor-oriented: --wave is not given, and one of them starts with a variable that
 * the data observe over waves. */
bool tw_request_is_saom(const tw_request *request, const tw_data *data, tw_strings formulas);

/* The model of those formulas. Refuses --wave and --network, which it would ignore. */
tw_status tw_request_saom(const tw_request *request, const tw_data *data, tw_strings formulas,
                          const tw_saom_options *options, const tw_saom **out, tw_error *err);

/* For formulas that are not actor-oriented: refuses any of those options that was given. */
tw_status tw_request_no_saom(const tw_request *request, tw_error *err);

/* From the order of --rates to a fit's. Those of --fixed-rates are above 0, or NaN. */
tw_status tw_saom_read_rates(tw_arena *arena, const tw_panel *panel, tw_reals given, bool fixed,
                             const double **out, tw_error *err);

/* The arguments after DATA. */
static inline tw_strings tw_request_formulas(const tw_request *request)
{
    return (tw_strings){request->arguments.items + 1, request->arguments.count - 1};
}

/* Adds notes on how the data were taken: text coded as numbers, periods that go one way, and nested networks.
 */
tw_status tw_saom_add_notes(const tw_saom *model, tw_result *result);

/* Adds the values and detail tables that say which data and model a fit is of, and attaches the data if they
 * are to be kept. */
tw_status tw_saom_describe(const tw_request *request, const tw_saom *model, tw_result *result);

/* The model again, from such a result with its data. Checks that it has the result's coefficients. */
tw_status tw_saom_bind(tw_arena *arena, const tw_result *result, const tw_saom **out, tw_error *err);

/* The commands stats and check, on actor-oriented formulas. */
tw_status tw_saom_stats(const tw_saom *model, tw_result *result);
tw_status tw_saom_check(const tw_request *request, const tw_saom *model, tw_result *result, tw_error *err);

#endif
