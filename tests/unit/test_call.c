/* The public API, through nothing but its header. */
#include <criterion/criterion.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <tiewise/tiewise.h>

#include "calls.h"

static tw_call *mesa_call(const char *command, const char *formula)
{
    tw_call *call = tw_call_new(command);
    tw_call_add_argument(call, "faux.mesa.high");
    tw_call_add_argument(call, formula);
    return call;
}

Test(call, a_result_outlives_its_call_and_can_be_walked)
{
    tw_result *result = run_and_free(mesa_call("stats", "edges + triangle"));
    tw_cells cells;
    cr_expect_str_eq(tw_result_kind(result), "stats");
    cr_expect_str_eq(tw_result_table_name(result, 0), "statistics");
    cr_expect_null(tw_result_table_name(result, 99));
    cr_expect_null(tw_result_note(result, 99));
    cr_assert(tw_result_column_at(result, "statistics", 0, &cells));
    cr_expect(cells.type == TW_CELLS_TEXT && cells.rows == 2 && strcmp(cells.texts[1], "triangle") == 0);
    cr_assert(tw_result_column(result, "statistics", "value", &cells));
    cr_expect(cells.numbers[0] == 203 && cells.numbers[1] == 62);
    cr_expect_not(tw_result_column_at(result, "statistics", 99, &cells));
    cr_expect_not(tw_result_column(result, "absent", "value", &cells));
    cr_expect(isnan(tw_result_number(result, "absent")));

    const char *text = NULL;
    cr_assert_eq(tw_result_render(result, TW_AS_CSV, "statistics", &text), TW_OK);
    cr_expect(strstr(text, "term,value") == text && strstr(text, "\ntriangle,62") != NULL, "%s", text);
    cr_expect_eq(tw_result_render(result, TW_AS_CSV, "absent", &text), TW_BAD_INPUT);
    tw_result_free(result);
}

Test(call, typed_options_reach_the_command_exactly)
{
    tw_call *call = mesa_call("ergm", "edges + offset(nodematch('Sex'))");
    tw_call_set_numbers(call, "offset_coef", (double[]){1.0 / 3}, 1);
    tw_call_set_number(call, "seed", 0x1p53 - 1);
    tw_call_set_flag(call, "no-data", false);
    tw_result *result = run_and_free(call);
    tw_cells cells;
    cr_assert(tw_result_column(result, "coefficients", "estimate", &cells));
    cr_expect_eq(cells.numbers[1], 1.0 / 3);
    cr_assert(tw_result_column(result, NULL, "seed", &cells));
    cr_expect(cells.type == TW_CELLS_INTEGER && cells.rows == 1 && cells.numbers[0] == 0x1p53 - 1);
    cr_expect_not_null(strstr(tw_result_text(result, "command"), "--seed 9007199254740991"));
    tw_result_free(result);
}

Test(call, keeps_its_first_error)
{
    tw_call *call = tw_call_new("help");
    cr_expect_str_empty(tw_call_error(call));
    cr_expect_eq(tw_call_set(call, "treads", "2"), TW_BAD_INPUT);
    cr_expect_eq(tw_call_set(call, "threads", "2"), TW_BAD_INPUT);
    expect_failure(call, TW_BAD_INPUT, "Did you mean '--threads'?");

    call = tw_call_new("hepl");
    cr_expect_not(tw_call_takes_value(call, "threads"));
    cr_expect_eq(tw_call_set_strings(call, "names", NULL, 0), TW_BAD_INPUT);
    expect_failure(call, TW_BAD_INPUT, "Did you mean 'help'?");

    cr_expect_eq(tw_call_add_argument(NULL, "x"), TW_NO_MEMORY);
    expect_failure(NULL, TW_NO_MEMORY, "memory");
}

Test(call, refuses_a_value_of_the_wrong_sort)
{
    tw_call *call = tw_call_new("help");
    tw_call_set_flag(call, "out", true);
    expect_failure(call, TW_BAD_INPUT, "--out needs a value");
    call = tw_call_new("help");
    tw_call_set_strings(call, "out", (const char *[]){"a b"}, 1);
    expect_failure(call, TW_BAD_INPUT, "does not take a list");
    call = tw_call_new("help");
    tw_call_set_number(call, "threads", 1.5);
    expect_failure(call, TW_BAD_INPUT, "whole number");
}

typedef struct {
    pthread_t caller;
    int messages, polls;
    bool wrong_thread;
} listener;

static void count_message(void *user, const char *text)
{
    listener *self = user;
    self->messages += text[0] != '\0';
    self->wrong_thread |= !pthread_equal(self->caller, pthread_self());
}

static bool interrupt_second_poll(void *user)
{
    listener *self = user;
    self->wrong_thread |= !pthread_equal(self->caller, pthread_self());
    return ++self->polls >= 2;
}

Test(call, callbacks_come_on_the_calling_thread_and_can_interrupt)
{
    listener heard = {.caller = pthread_self()};
    tw_call *call = mesa_call("ergm", "edges + gwesp(0.25, fixed=TRUE)");
    tw_call_set_number(call, "threads", 3);
    tw_call_set_callbacks(
        call,
        &(tw_callbacks){.user = &heard, .message = count_message, .interrupted = interrupt_second_poll});
    expect_failure(call, TW_INTERRUPTED, "Interrupted");
    cr_expect(heard.messages > 0 && !heard.wrong_thread);
}
