/* Several formulas in one text. */
#include <string.h>

#include "expr/expr.h"

tw_status tw_expr_next_formula(tw_arena *arena, const char **rest, const char **out)
{
    const char *text = *rest + strspn(*rest, "; \t\r\n");
    size_t length = 0;
    int braces = 0;
    for (char quote = '\0'; text[length] != '\0' && (quote != '\0' || braces > 0 || text[length] != ';');
         length++) {
        if (quote != '\0' && text[length] == '\\' && text[length + 1] != '\0') {
            length++;
        } else if (quote != '\0' && text[length] == quote) {
            quote = '\0';
        } else if (quote == '\0' && strchr("'\"`", text[length]) != NULL) {
            quote = text[length];
        } else if (quote == '\0') {
            braces += (text[length] == '{') - (text[length] == '}');
        }
    }
    *rest = text + length;
    *out = NULL;
    return length > 0 ? tw_printf(arena, out, "%.*s", (int)length, text) : TW_OK;
}
