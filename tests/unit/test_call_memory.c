/* Inputs and outputs in memory, through nothing but the public header. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>
#include <tiewise/tiewise.h>

#include "calls.h"

static const char *const IDS[] = {"ann", "bo", "NA", "total"};
static const char *const CODES[] = {"007", "7", "NA", "007"};
static const double DRINKS[] = {1, 2, NAN, 3};
static const tw_cells PEOPLE[] = {{"id", TW_CELLS_TEXT, 4, NULL, IDS},
                                  {"code", TW_CELLS_TEXT, 4, NULL, CODES},
                                  {"drinks", TW_CELLS_REAL, 4, DRINKS, NULL}};

/* ann to bo, bo to NA, total to ann; that from NA to ann is missing. */
static const double BY_ROWS[] = {0, 1, 0, 0, 0, 0, 1, 0, NAN, 0, 0, 0, 1, 0, 0, 0};
static const int32_t FROM[] = {3, 0, 1, 2};
static const int32_t TO[] = {0, 1, 2, 0};
static const double VALUES[] = {1, 1, 1, NAN};

static void expect_refusal(tw_call *call, const char *part_of_message)
{
    expect_failure(call, TW_BAD_INPUT, part_of_message);
}

static tw_call *study(const char *manifest)
{
    tw_call *call = tw_call_new("data");
    tw_call_hold_table(call, "people", PEOPLE, 3);
    tw_call_hold_manifest(call, "study", manifest);
    tw_call_add_argument(call, "study");
    return call;
}

static tw_call *one_network(void)
{
    return study("{nodes: people, networks: {likes: {files: [ties], directed: true}}}");
}

static void expect_numbers(const tw_result *result, const char *table, const char *name, const double *values,
                           size_t count)
{
    tw_cells cells;
    cr_assert(tw_result_column(result, table, name, &cells), "%s in %s", name, table);
    cr_assert_eq(cells.rows, count);
    cr_expect_arr_eq(cells.numbers, values, count * sizeof *values, "%s in %s", name, table);
}

static void expect_the_ties(tw_call *call)
{
    tw_result *data = run_and_free(call);
    expect_numbers(data, "network.1.ties", "from", (double[]){1, 2, 4}, 3);
    expect_numbers(data, "network.1.ties", "to", (double[]){2, 3, 1}, 3);
    expect_numbers(data, "network.1.missing", "from", (double[]){3}, 1);
    tw_result_free(data);
}

Test(call_memory, every_form_of_a_network_gives_the_same_ties)
{
    tw_call *call = one_network();
    tw_call_hold_ties(call, "ties", &(tw_tie_cells){4, 4, 4, FROM, TO, VALUES, false});
    expect_the_ties(call);

    double by_columns[16];
    double reversed[16];
    for (size_t k = 0; k < 16; k++) {
        by_columns[k] = BY_ROWS[k % 4 * 4 + k / 4];
        reversed[k] = BY_ROWS[15 - k];
    }
    const char *const backwards[] = {"total", "NA", "bo", "ann"};
    const tw_matrix_cells matrices[] = {{4, 4, BY_ROWS, false, NULL, NULL},
                                        {4, 4, by_columns, true, NULL, NULL},
                                        {4, 4, reversed, false, backwards, backwards}};
    for (size_t m = 0; m < 3; m++) {
        call = one_network();
        tw_call_hold_matrix(call, "ties", &matrices[m]);
        expect_the_ties(call);
    }

    const tw_cells list[] = {{"a", TW_CELLS_TEXT, 4, NULL, (const char *[]){"total", "ann", "bo", "NA"}},
                             {"b", TW_CELLS_TEXT, 4, NULL, (const char *[]){"ann", "bo", "NA", "ann"}},
                             {"value", TW_CELLS_REAL, 4, VALUES, NULL}};
    call = one_network();
    tw_call_hold_table(call, "ties", list, 3);
    expect_the_ties(call);
}

Test(call_memory, attributes_keep_their_types)
{
    tw_result *data = run_and_free(study("nodes: people"));
    tw_cells cells;
    cr_assert(tw_result_column(data, "nodes", "code", &cells));
    for (size_t row = 0; row < 4; row++) {
        cr_expect_str_eq(cells.texts[row], CODES[row]);
    }
    cr_assert(tw_result_column(data, "nodes", "drinks", &cells));
    cr_expect(cells.type == TW_CELLS_INTEGER && isnan(cells.numbers[2]) && cells.numbers[3] == 3);
    tw_result_free(data);
}

Test(call_memory, a_panel_has_structural_ties_and_covariates)
{
    const double distance[] = {0, 1, 2, 3, 4, 0, 6, 7, 8, 9, 0, 0.1, 12, 13, 14, 0};
    tw_call *call = study("{nodes: people, behaviors: {drink: [drinks, drinks]}, dyadic: {far: far},"
                          " networks: {likes: {files: [one, two], layout: siena, missing: [9]}}}");
    tw_call_hold_matrix(call, "one", &(tw_matrix_cells){.rows = 4, .columns = 4, .values = BY_ROWS});
    tw_call_hold_matrix(call, "far", &(tw_matrix_cells){.rows = 4, .columns = 4, .values = distance});
    const tw_tie_cells two = {4,   4, 3, (int32_t[]){1, 2, 4}, (int32_t[]){2, 3, 1}, (double[]){11, 10, 9},
                              true};
    tw_call_hold_ties(call, "two", &two);
    tw_result *data = run_and_free(call);
    expect_numbers(data, "network.1.waves", "ties", (double[]){3, 1}, 2);
    expect_numbers(data, "network.1.waves", "missing", (double[]){1, 1}, 2);
    expect_numbers(data, "network.1.waves", "structural", (double[]){0, 2}, 2);
    expect_numbers(data, "dyadic.1.periods", "1", distance, 16);
    expect_numbers(data, "series", "behavior", (double[]){1}, 1);
    tw_result_free(data);
}

Test(call_memory, bad_inputs_are_refused_with_their_place)
{
    tw_call *call = one_network();
    tw_call_hold_ties(call, "ties", &(tw_tie_cells){4, 4, 4, FROM, TO, NULL, true});
    expect_refusal(call, "tie 1 goes from place 3 to 0");
    call = one_network();
    tw_call_hold_ties(call, "ties", &(tw_tie_cells){4, 4, 1, FROM, TO, (double[]){2.5}, false});
    expect_refusal(call, "from 'total' to 'ann' holds '2.5'");
    call = one_network();
    tw_call_hold_matrix(call, "ties", &(tw_matrix_cells){.rows = 3, .columns = 3, .values = BY_ROWS});
    expect_refusal(call, "is 3 by 3, but the nodes call for 4 by 4");
    call = one_network();
    const tw_cells list[] = {PEOPLE[0], PEOPLE[1]};
    tw_call_hold_table(call, "ties", list, 2);
    expect_refusal(call, "ties, row 1: the id '007' is not in people");
    call = one_network();
    tw_call_hold_table(call, "ties", (tw_cells[]){PEOPLE[0], {"to", TW_CELLS_TEXT, 2, NULL, IDS}}, 2);
    expect_refusal(call, "has 2 rows");
    call = one_network();
    tw_call_hold_manifest(call, "ties", "nodes: people");
    expect_refusal(call, "'ties' is a manifest");
    call = one_network();
    tw_call_hold_table(call, "people", PEOPLE, 1);
    expect_refusal(call, "Two inputs are named 'people'");
    expect_refusal(study("{nodes: people, id: drinks}"), "people, row 3: this row has no id");
    expect_refusal(study("{nodes: people, dyadic: {far: people}}"), "'people' is a table, but a matrix");
}

static tw_call *call_on(const char *command, const tw_result *input)
{
    tw_call *call = tw_call_new(command);
    tw_call_hold_result(call, "input", input);
    tw_call_add_argument(call, "input");
    return call;
}

Test(call_memory, a_fit_goes_through_bytes_to_networks_in_memory)
{
    tw_call *call = tw_call_new("ergm");
    tw_call_add_argument(call, "flomarriage");
    tw_call_add_argument(call, "edges");
    tw_call_keep(call, "out");
    tw_call_keep(call, "plot");
    tw_result *fit = run_and_free(call);
    tw_error err;
    tw_bytes bytes;
    cr_assert_eq(tw_result_draw(fit, ".svg", &bytes, &err), TW_OK);
    cr_expect(strncmp(bytes.bytes, "<svg", 4) == 0 && strlen(bytes.bytes) == bytes.length);
    tw_bytes_free(&bytes);
    cr_assert_eq(tw_result_to_bytes(fit, true, &bytes, &err), TW_OK);
    tw_result_free(fit);
    cr_expect_eq(tw_result_from_bytes(bytes.bytes, bytes.length / 2, &fit, &err), TW_BAD_INPUT);
    cr_assert_eq(tw_result_from_bytes(bytes.bytes, bytes.length, &fit, &err), TW_OK);
    tw_bytes_free(&bytes);
    cr_expect_eq(tw_result_draw(fit, ".svg", &bytes, &err), TW_BAD_INPUT);
    expect_numbers(tw_result_data(fit), "network.1.waves", "ties", (double[]){20}, 1);
    expect_refusal(call_on("describe", fit), "is a result of ergm, but a data set is needed");

    tw_result *summary = NULL;
    call = call_on("simulate", fit);
    tw_call_set_number(call, "nsim", 5);
    tw_call_keep(call, "networks");
    cr_assert_eq(tw_call_run(call, &summary), TW_OK, "%s", tw_call_error(call));
    tw_result *networks = tw_call_take(call, "networks");
    cr_expect_null(tw_call_take(call, "networks"));
    tw_call_free(call);
    tw_result *described = run_and_free(call_on("describe", networks));
    tw_cells edges;
    cr_assert(tw_result_column(summary, "draws", "edges", &edges));
    expect_numbers(described, "waves", "ties", edges.numbers, 5);
    tw_result_free(described);
    tw_result_free(networks);
    tw_result_free(summary);
    tw_result_free(fit);
}
