/* Numbered columns, which may be nominations, partners or waves. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "import/import.h"

static const char digits[] = "0123456789";
static const char separators[] = " ._-";

/* A heading cut round its number. */
typedef struct {
    const char *heading;
    size_t word, number, rest; /* where the word before the number starts, the number, and what follows */
    bool of_partners;
} numbered;

static numbered cut_at(const char *heading, size_t number)
{
    numbered cut = {heading, number, number, number + strspn(heading + number, digits), false};
    static const char *const ordinals[] = {"st", "nd", "rd", "th"};
    for (size_t k = 0; k < TW_COUNT(ordinals); k++) {
        const char *after = heading + cut.rest;
        cut.rest += strncasecmp(after, ordinals[k], 2) == 0 && !isalpha((unsigned char)after[2]) ? 2 : 0;
    }
    cut.word -= cut.word > 0 && strchr(separators, heading[cut.word - 1]) != NULL;
    const size_t word_end = cut.word;
    while (cut.word > 0 && isalpha((unsigned char)heading[cut.word - 1])) {
        cut.word--;
    }
    static const char *const words[] = {"p", "a", "partner", "alter", "contact"};
    for (size_t k = 0; k < TW_COUNT(words); k++) {
        cut.of_partners |= strlen(words[k]) == word_end - cut.word &&
                           strncasecmp(heading + cut.word, words[k], word_end - cut.word) == 0;
    }
    return cut;
}

/* At the first number that counts partners, or else at the last. `heading` is NULL if there is none. */
static numbered cut_heading(const char *heading)
{
    numbered cut = {0};
    for (size_t at = strcspn(heading, digits); heading[at] != '\0' && !cut.of_partners;) {
        cut = cut_at(heading, at);
        at = cut.rest + strcspn(heading + cut.rest, digits);
    }
    return cut;
}

static tw_status name_family(tw_arena *arena, numbered cut, const char **out)
{
    const char *rest = cut.heading + cut.rest;
    size_t before = cut.of_partners && (cut.word > 0 || *rest != '\0') ? cut.word : cut.number;
    while (before > 0 && strchr(separators, cut.heading[before - 1]) != NULL) {
        before--;
    }
    return tw_printf(arena, out, "%.*s%s", (int)before, cut.heading,
                     rest + (before == 0 ? strspn(rest, separators) : 0));
}

static int by_number(const void *left, const void *right, void *sheet)
{
    const char *a = tw_sheet_cell(sheet, 0, *(const size_t *)left);
    const char *b = tw_sheet_cell(sheet, 0, *(const size_t *)right);
    const uint64_t first = strtoull(a + cut_heading(a).number, NULL, 10);
    const uint64_t second = strtoull(b + cut_heading(b).number, NULL, 10);
    return (first > second) - (first < second);
}

tw_status tw_find_families(tw_arena *arena, tw_imported *file)
{
    tw_index patterns = {.arena = arena};
    tw_family *all = NULL;
    const size_t shift = tw_sheet_header_is_short(&file->sheet);
    TW_CHECK(TW_NEW(arena, all, file->sheet.width));
    for (size_t c = 0; file->header && c + shift < file->sheet.width; c++) {
        const numbered cut = cut_heading(tw_sheet_cell(&file->sheet, 0, c));
        const char *pattern = NULL;
        size_t number = 0;
        if (cut.heading == NULL || c + shift == file->id) {
            continue;
        }
        TW_CHECK(
            tw_printf(arena, &pattern, "%.*s\r%s", (int)cut.number, cut.heading, cut.heading + cut.rest));
        TW_CHECK(tw_index_add(&patterns, pattern, strlen(pattern), &number));
        tw_family *family = &all[number];
        family->of_partners = cut.of_partners;
        TW_CHECK(family->count == 0 ? name_family(arena, cut, &family->name) : TW_OK);
        TW_CHECK(TW_RESERVE(arena, family->columns, family->capacity, family->count + 1));
        family->columns[family->count++] = c;
    }
    file->families = all;
    for (size_t k = 0; k < patterns.count; k++) {
        if (all[k].count > 1 && all[k].name[0] != '\0') {
            qsort_r(all[k].columns, all[k].count, sizeof *all[k].columns, by_number, &file->sheet);
            for (size_t c = 0; c < all[k].count; c++) {
                all[k].columns[c] += shift;
            }
            all[file->family_count++] = all[k];
        }
    }
    return TW_OK;
}
