#include "io/graph_dl_header.h"

#include <string.h>
#include <strings.h>

typedef struct {
    tw_graph_words *words;
    tw_dl_header *header;
    bool square, one_mode_format; /* N was given; the format's name says so */
} parser;

/* Passes the phrase if it comes next, in any case and with any gaps between its words. */
static bool pass(tw_graph_words *words, const char *phrase)
{
    tw_graph_words ahead = *words;
    for (size_t length = 0; *phrase != '\0'; phrase += length + (phrase[length] == ' ')) {
        length = strcspn(phrase, " ");
        (void)tw_graph_peek(&ahead);
        if (strncasecmp(ahead.at, phrase, length) != 0 ||
            (strchr(":=", phrase[0]) == NULL && strchr(" \t\n,:=", ahead.at[length]) == NULL)) {
            return false;
        }
        ahead.at += length;
    }
    *words = ahead;
    return true;
}

/* Passes ROW LABELS and the like, and gives a bit for each of rows, columns and matrices that they are of. */
static unsigned pass_labels(tw_graph_words *words)
{
    if (pass(words, "labels")) {
        return 1U << TW_DL_ROWS | 1U << TW_DL_COLUMNS;
    }
    if (pass(words, "row labels")) {
        return 1U << TW_DL_ROWS;
    }
    if (pass(words, "column labels") || pass(words, "col labels")) {
        return 1U << TW_DL_COLUMNS;
    }
    return pass(words, "matrix labels") || pass(words, "level labels") ? 1U << TW_DL_MATRICES : 0;
}

static bool list_goes_on(const tw_graph_words *words)
{
    tw_graph_words ahead = *words;
    if (pass_labels(&ahead) != 0) {
        return !pass(&ahead, ":") && !pass(&ahead, "embedded");
    }
    return tw_graph_peek(&ahead) != '\0' && !pass(&ahead, "data :") && !pass(&ahead, "format =") &&
           !pass(&ahead, "diagonal =");
}

static tw_status read_labels(const parser *p, unsigned of)
{
    tw_graph_words *words = p->words;
    tw_arena *arena = words->file->arena;
    const bool embedded = pass(words, "embedded") || pass(words, "= embedded");
    tw_words list = {0};
    (void)pass(words, ":");
    for (size_t capacity = 0; !embedded && list_goes_on(words); list.count++) {
        TW_CHECK(tw_graph_next(words, "a label"));
        TW_CHECK(TW_RESERVE(arena, list.items, capacity, list.count + 1));
        TW_CHECK(tw_printf(arena, &list.items[list.count], "%s", words->word));
    }
    for (unsigned k = TW_DL_ROWS; k <= TW_DL_MATRICES; k++) {
        if (of >> k & 1) {
            p->header->embedded[k] |= embedded;
            p->header->labels[k] = embedded ? p->header->labels[k] : list;
        }
    }
    return TW_OK;
}

static tw_status read_format(parser *p)
{
    static const char *const names[] = {[TW_DL_FULL] = "fullmatrix fm full ",
                                        [TW_DL_UPPER] = "upperhalf uh ",
                                        [TW_DL_LOWER] = "lowerhalf lh ",
                                        [TW_DL_EDGES] = "edgelist1 el1 edgelist edgelist2 el2 ",
                                        [TW_DL_NODES] = "nodelist1 nl1 nodelist nodelist2 nl2 ",
                                        [TW_DL_COUNTED_NODES] = "nodelist1b nl1b "};
    for (size_t k = 0; k < TW_COUNT(names); k++) {
        if (tw_is_one_of(p->words->word, names[k])) {
            p->header->layout = (tw_dl_layout)k;
            p->header->two_mode = strchr(p->words->word, '2') != NULL;
            p->one_mode_format = k != TW_DL_FULL && !p->header->two_mode;
            return TW_OK;
        }
    }
    return tw_word_fail(p->words,
                        "the format '%.60s' is not read. Export the data as fullmatrix or edgelist1.",
                        p->words->word);
}

static tw_status read_setting(parser *p)
{
    static const char *const settings[] = {"nr ", "nc ", "nm nmat nl ", "n ", "format ", "diagonal diag "};
    enum { SQUARE = TW_DL_MATRICES + 1, FORMAT, DIAGONAL };
    tw_graph_words *words = p->words;
    size_t *sizes = p->header->sizes;
    size_t k = 0;
    TW_CHECK(tw_graph_next(words, "DATA:"));
    while (k < TW_COUNT(settings) && !tw_graph_word_is(words, settings[k])) {
        k++;
    }
    if (k == TW_COUNT(settings)) {
        return tw_word_fail(
            words, "'%.60s' is none of N, NR, NC, NM, FORMAT, DIAGONAL, LABELS and DATA. Correct it.",
            words->word);
    }
    (void)pass(words, "=");
    TW_CHECK(tw_graph_next(words, "a value"));
    switch (k) {
    case FORMAT:
        return read_format(p);
    case DIAGONAL:
        p->header->no_diagonal = tw_graph_word_is(words, "absent no ");
        return tw_graph_word_is(words, "absent no present yes ")
                   ? TW_OK
                   : tw_word_fail(words, "DIAGONAL is PRESENT or ABSENT, not '%.60s'.", words->word);
    case SQUARE:
        p->square = true;
        TW_CHECK(tw_graph_whole(words, "N", 1, TW_MOST_GRAPH_NODES, &sizes[TW_DL_ROWS]));
        sizes[TW_DL_COLUMNS] = sizes[TW_DL_ROWS];
        return TW_OK;
    default:
        return tw_graph_whole(words, "the size", 1,
                              k == TW_DL_MATRICES ? TW_MOST_GRAPHS : TW_MOST_GRAPH_NODES, &sizes[k]);
    }
}

static bool same_labels(tw_words a, tw_words b)
{
    size_t alike = 0;
    while (alike < a.count && alike < b.count && strcmp(a.items[alike], b.items[alike]) == 0) {
        alike++;
    }
    return alike > 0 && alike == a.count && alike == b.count;
}

static tw_status settle(const parser *p)
{
    static const char *const kinds[] = {"rows", "columns", "matrices"};
    tw_dl_header *header = p->header;
    const size_t rows = header->sizes[TW_DL_ROWS];
    const size_t columns = header->sizes[TW_DL_COLUMNS];
    if (rows == 0 || columns == 0 || (p->one_mode_format && rows != columns)) {
        return tw_word_fail(p->words,
                            "the header needs N; or, for two modes, NR and NC with the format fullmatrix, "
                            "edgelist2 or nodelist2.");
    }
    header->two_mode |=
        !p->one_mode_format &&
        (rows != columns || (!p->square && !same_labels(header->labels[0], header->labels[1])));
    for (size_t k = 0; k < TW_COUNT(kinds); k++) {
        const size_t listed = header->labels[k].count;
        if (listed > header->sizes[k] || (listed > 0 && listed < header->sizes[k] && !header->embedded[k])) {
            return tw_word_fail(p->words,
                                "there are %zu labels for %zu %s. Put quotes round a label that has spaces.",
                                listed, header->sizes[k], kinds[k]);
        }
    }
    return TW_OK;
}

tw_status tw_dl_header_read(tw_graph_words *words, tw_dl_header *out)
{
    parser p = {.words = words, .header = out};
    *out = (tw_dl_header){.sizes[TW_DL_MATRICES] = 1};
    if (!pass(words, "dl")) {
        return tw_word_fail(
            words,
            "a DL file starts with DL N=..., but this does not. If it is a table, end its name in .csv.");
    }
    while (!pass(words, "data")) {
        const unsigned labelled = pass_labels(words);
        TW_CHECK(labelled != 0 ? read_labels(&p, labelled) : read_setting(&p));
    }
    (void)pass(words, ":");
    return settle(&p);
}
