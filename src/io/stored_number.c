#include "io/stored_number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "io/digits.h"

tw_digits tw_stored_number(double value)
{
    tw_digits digits;
    if (value == floor(value) && fabs(value) >= 1e9 && fabs(value) < 1e20) {
        (void)snprintf(digits.text, sizeof digits.text, "%.0f", value);
    } else {
        (void)tw_write_digits(value == 0 ? 0 : value, &digits);
    }
    return digits;
}

tw_digits tw_stored_float(float value)
{
    for (int precision = FLT_DIG; value != floorf(value) && precision <= FLT_DECIMAL_DIG; precision++) {
        tw_digits digits;
        (void)snprintf(digits.text, sizeof digits.text, "%.*g", precision, value);
        if (strtof(digits.text, NULL) == value) {
            return digits;
        }
    }
    return tw_stored_number(value);
}

bool tw_stored_date(double seconds, tw_digits *out)
{
    static const double year_1000 = -30610224000.0;
    static const double year_10000 = 253402300800.0;
    struct tm parts;
    seconds = round(seconds);
    if (!(seconds >= year_1000 && seconds < year_10000) ||
        gmtime_r(&(time_t){(time_t)seconds}, &parts) == NULL) {
        return false;
    }
    const bool midnight = parts.tm_hour + parts.tm_min + parts.tm_sec == 0;
    return strftime(out->text, sizeof out->text, midnight ? "%F" : "%F %T", &parts) > 0;
}
