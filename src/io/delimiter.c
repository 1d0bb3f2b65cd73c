#include "io/delimiter.h"

#include <string.h>

#include "io/cell.h"
#include "io/file.h"

enum { LINES_JUDGED = 100 };

/* Counts the delimiter outside quotes in each line that is not blank, and returns the number of lines. */
static size_t count_by_line(const char *text, char delimiter, size_t counts[LINES_JUDGED])
{
    size_t lines = 0;
    while (lines < LINES_JUDGED) {
        text += strspn(text, delimiter == '\t' ? " \n" : " \t\n");
        if (*text == '\0') {
            break;
        }
        size_t count = 0;
        bool quoted = false;
        char before = ' ';
        for (; *text != '\0' && (quoted || *text != '\n'); before = *text++) {
            if (*text == '"') {
                /* A quote within a cell, as in 5" tall, opens nothing. */
                quoted = !quoted && strchr("\t;,| \"", before) != NULL;
            }
            count += !quoted && (*text == delimiter || (delimiter == ' ' && *text == '\t'));
        }
        counts[lines++] = count;
    }
    return lines;
}

/* High if most lines have the delimiter, and higher if they have equally many; 0 if few have it. */
static size_t score(const char *text, char delimiter)
{
    size_t counts[LINES_JUDGED];
    const size_t lines = count_by_line(text, delimiter, counts);
    size_t having = 0;
    size_t most_alike = 0;
    for (size_t a = 0; a < lines; a++) {
        size_t alike = 0;
        for (size_t b = 0; counts[a] > 0 && b < lines; b++) {
            alike += counts[b] == counts[a];
        }
        having += counts[a] > 0;
        most_alike = alike > most_alike ? alike : most_alike;
    }
    return 2 * having > lines ? having + most_alike : 0;
}

char tw_find_delimiter(const char *text, const char *path, tw_sheet_columns columns, bool *clear)
{
    /* On a draw the earlier wins: commas also occur in numbers, and the others hardly do. */
    char best = ',';
    size_t best_score = 0;
    for (const char *delimiter = "\t;,|"; *delimiter != '\0'; delimiter++) {
        const size_t points = score(text, *delimiter);
        if (points > best_score) {
            best = *delimiter;
            best_score = points;
        }
    }
    *clear = best_score > 0;
    if (*clear || score(text, ' ') == 0) {
        return best;
    }
    if (columns == TW_SEVERAL_COLUMNS) {
        return ' ';
    }
    /* One column of names with spaces in them is the other reading. */
    size_t counts[LINES_JUDGED] = {0};
    (void)count_by_line(text, ' ', counts);
    const bool starts_with_id = strncmp(text, "id ", 3) == 0 || strncmp(text, "\"id\" ", 5) == 0;
    return starts_with_id || (counts[0] > 0 && !tw_is_one_of(tw_path_extension(path), ".csv .tsv ")) ? ' '
                                                                                                     : ',';
}
