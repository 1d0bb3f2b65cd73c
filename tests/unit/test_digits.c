#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "io/digits.h"

static void check(double value)
{
    tw_digits digits;
    const size_t length = tw_write_digits(value, &digits);
    /* Only failures go to Criterion, which is slow to count passes. */
    if (length != strlen(digits.text) || strtod(digits.text, NULL) != value ||
        length > strlen(tw_number_exact(value).text)) {
        cr_assert_fail("%a was written as %s", value, digits.text);
    }
}

Test(digits, read_back_exactly_and_are_no_longer_than_printf_gives)
{
    tw_rng rng = tw_rng_new(1, TW_PHASE_SAMPLE, 0);
    for (int k = 0; k < 100000; k++) {
        const double mantissa = (double)(tw_rng_bits(&rng) >> 11);
        check(ldexp(k % 2 == 0 ? mantissa : -mantissa, (int)tw_rng_below(&rng, 130) - 120));
        check((double)tw_rng_below(&rng, 100000) / pow(10, (double)tw_rng_below(&rng, 20)));
    }
}

Test(digits, read_back_beside_powers_of_two_and_ten)
{
    for (int exponent = -70; exponent <= 70; exponent++) {
        const double powers[] = {ldexp(1, exponent), pow(10, exponent)};
        for (size_t k = 0; k < 2; k++) {
            check(powers[k]);
            check(nextafter(powers[k], 0));
            check(nextafter(powers[k], INFINITY));
        }
    }
}

Test(digits, look_as_people_write_them)
{
    const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},          {-0.0, "0"},        {0.1, "0.1"},        {-2.5, "-2.5"},
                 {1e6, "1000000"},  {0.0001, "0.0001"}, {1e-5, "1e-05"},     {1.25e-12, "1.25e-12"},
                 {1e300, "1e+300"}, {NAN, "NA"},        {-INFINITY, "-Inf"}, {2449965000, "2449965000"}};
    for (size_t k = 0; k < TW_COUNT(cases); k++) {
        tw_digits digits;
        (void)tw_write_digits(cases[k].value, &digits);
        cr_expect_str_eq(digits.text, cases[k].text);
    }
}

Test(digits, are_read_as_strtod_reads_them)
{
    tw_rng rng = tw_rng_new(2, TW_PHASE_SAMPLE, 0);
    for (int k = 0; k < 100000; k++) {
        char text[24] = {k % 2 == 0 ? '-' : '0'};
        const size_t length = 3 + tw_rng_below(&rng, 17);
        for (size_t place = 1; place < length; place++) {
            text[place] = (char)('0' + tw_rng_below(&rng, 10));
        }
        text[1 + tw_rng_below(&rng, length - 1)] = k % 3 == 0 ? '7' : '.';
        double value = NAN;
        if (!tw_parse_number(text, &value) || value != strtod(text, NULL)) {
            cr_assert_fail("%s was read as %a", text, value);
        }
    }
    const char *const refused[] = {"", ".", "-", "+.", "1.2.3", "--1", "1-"};
    for (size_t k = 0; k < TW_COUNT(refused); k++) {
        cr_assert_not(tw_parse_number(refused[k], &(double){0}), "%s", refused[k]);
    }
}
