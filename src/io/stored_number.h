/* The numbers of a binary file as the text of cells. */
#ifndef TW_IO_STORED_NUMBER_H
#define TW_IO_STORED_NUMBER_H

#include "base/text.h"

/* A whole number has all its digits and no point, since it may be an id. */
tw_digits tw_stored_number(double value);

/* The shortest decimal that is stored as this float: what was typed. */
tw_digits tw_stored_float(float value);

/* Seconds from the start of 1970 as 2024-03-01, with 14:30:00 after it unless that is midnight. False if
 * the year is not from 1000 to 9999. */
bool tw_stored_date(double seconds, tw_digits *out);

#endif
