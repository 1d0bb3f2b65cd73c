#include "io/cell.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"

enum { LONGEST_NUMBER = 400 };

static const char digits[] = "0123456789";

/* On a few bytes, strspn takes longer to set out than this to finish. */
static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (text[count] >= '0' && text[count] <= '9') {
        count++;
    }
    return count;
}

bool tw_is_one_of(const char *text, const char *words)
{
    const size_t length = strlen(text);
    for (const char *end = strchr(words, ' '); end != NULL; words = end + 1, end = strchr(words, ' ')) {
        if ((size_t)(end - words) == length && strncasecmp(words, text, length) == 0) {
            return true;
        }
    }
    return false;
}

bool tw_spells_missing(const char *text)
{
    /* By exact case, since Na and Nan are names. */
    static const char *const spellings[] = {"NA",      "N/A",   "n/a",   "#N/A",   "NaN", "nan",
                                            "NULL",    "null",  "<NA>",  "#NULL!", "\\N", "#DIV/0!",
                                            "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    for (size_t k = 0; k < TW_COUNT(spellings); k++) {
        if (text[0] == spellings[k][0] && strcmp(text, spellings[k]) == 0) {
            return true;
        }
    }
    return false;
}

bool tw_is_placeholder(const char *text)
{
    return tw_is_one_of(text, ". - -- ? na n/a n.a. nan none null \xE2\x80\x93 \xE2\x80\x94 ");
}

bool tw_parse_logical(const char *text, double *out)
{
    const bool yes = strcasecmp(text, "true") == 0;
    if (yes || strcasecmp(text, "false") == 0) {
        *out = yes;
        return true;
    }
    return false;
}

/* The length of the separator of thousands at `text`; 0 if there is none, or no three digits after it. */
static size_t separator_length(const char *text, char decimal_mark)
{
    const char *const separators[] = {
        decimal_mark == '.' ? "," : ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99"};
    for (size_t k = 0; *text != '\0' && k < TW_COUNT(separators); k++) {
        const size_t length = *text == *separators[k] ? strlen(separators[k]) : 0;
        if (length > 0 && strncmp(text, separators[k], length) == 0 && count_digits(text + length) == 3) {
            return length;
        }
    }
    return 0;
}

bool tw_parse_spelled_number(const char *text, char decimal_mark, double *out)
{
    if (text[0] >= '0' && text[0] <= '9' && text[1] == '\0') {
        *out = text[0] - '0';
        return true;
    }
    if (text[0] >= 'a' && text[0] <= 'z') {
        return false;
    }
    if (decimal_mark == '.' && tw_parse_number(text, out)) {
        return true;
    }
    if (strlen(text) >= LONGEST_NUMBER) {
        return false;
    }
    char plain[LONGEST_NUMBER];
    size_t used = 0;
    if (strncmp(text, "\xE2\x88\x92", 3) == 0) { /* the typographer's minus */
        plain[used++] = '-';
        text += 3;
    } else if (*text == '-' || *text == '+') {
        plain[used++] = *text++;
    }
    size_t run = count_digits(text);
    const bool may_group = run >= 1 && run <= 3 && *text != '0';
    while (run > 0) {
        memcpy(plain + used, text, run);
        used += run;
        text += run;
        const size_t separator = may_group ? separator_length(text, decimal_mark) : 0;
        text += separator;
        run = separator > 0 ? 3 : 0;
    }
    for (; *text != '\0'; text++) {
        if (*text == '.' && decimal_mark != '.') {
            return false;
        }
        plain[used++] = (char)(*text == decimal_mark ? '.' : *text);
    }
    plain[used] = '\0';
    return tw_parse_number(plain, out);
}

bool tw_is_number(const char *text)
{
    double value = 0;
    return tw_parse_spelled_number(text, '.', &value) || tw_parse_spelled_number(text, ',', &value);
}

bool tw_is_value(const char *text)
{
    double value = 0;
    return text[0] == '\0' || tw_is_number(text) || tw_spells_missing(text) || strcmp(text, ".") == 0 ||
           strcmp(text, "-") == 0 || tw_parse_logical(text, &value);
}

bool tw_same_series(const char *a, const char *b)
{
    const size_t stem = strcspn(a, digits);
    return a[stem] != '\0' && strcspn(b, digits) == stem && b[stem] != '\0' && strncmp(a, b, stem) == 0;
}

bool tw_is_code(tw_words codes, const char *text)
{
    double value = 0;
    const bool numeric = codes.count > 0 && (tw_parse_spelled_number(text, '.', &value) ||
                                             tw_parse_spelled_number(text, ',', &value));
    for (size_t k = 0; k < codes.count; k++) {
        double code = 0;
        if (strcmp(codes.items[k], text) == 0 ||
            (numeric && tw_parse_number(codes.items[k], &code) && code == value)) {
            return true;
        }
    }
    return false;
}

size_t tw_id_length(const char *id)
{
    const size_t whole = count_digits(id);
    return whole > 0 && strcmp(id + whole, ".0") == 0 ? whole : strlen(id);
}
