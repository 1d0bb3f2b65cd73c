/* Results that have a part for each group (table/stack.h), set out for a person. */
#ifndef TW_REPORT_GROUP_TEXT_H
#define TW_REPORT_GROUP_TEXT_H

#include "base/text.h"
#include "table/result.h"

tw_status tw_show_group_notes(tw_text *out, const tw_result *result);

/* The result of a fitting command with --each. */
tw_status tw_show_each(tw_arena *arena, const tw_result *result, const char **text);

#endif
