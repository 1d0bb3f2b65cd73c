/* The level that blanks become when the user asks for one. */
#ifndef TW_TABLE_BLANK_LEVEL_H
#define TW_TABLE_BLANK_LEVEL_H

/* It sorts last, so it is never the baseline; and levels that were numbers before it came keep their order.
 */
#define TW_BLANK_LEVEL "(blank)"

#endif
