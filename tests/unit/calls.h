/* Running a call of the public API, which each of these frees. */
#ifndef TW_TESTS_CALLS_H
#define TW_TESTS_CALLS_H

#include <criterion/criterion.h>
#include <string.h>
#include <tiewise/tiewise.h>

static inline tw_result *run_and_free(tw_call *call)
{
    tw_result *result = NULL;
    cr_assert_eq(tw_call_run(call, &result), TW_OK, "%s", tw_call_error(call));
    tw_call_free(call);
    return result;
}

static inline void expect_failure(tw_call *call, tw_status status, const char *part_of_message)
{
    tw_result *result = NULL;
    cr_expect_eq(tw_call_run(call, &result), status);
    cr_expect_null(result);
    cr_expect_not_null(strstr(tw_call_error(call), part_of_message), "%s", tw_call_error(call));
    tw_call_free(call);
}

#endif
