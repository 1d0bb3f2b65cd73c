/* The data of a UCINET DL file. Every format stands for matrices, so none has a direction of its own. */
#include <ctype.h>
#include <string.h>

#include "io/graph_dl_header.h"

static const tw_graph_syntax HEADER_SYNTAX = {.gaps = " \t,", .marks = ":="};
static const tw_graph_syntax DATA_SYNTAX = {.gaps = " \t,", .marks = ""};

/* The labels of a mode's nodes, in the order in which they are met. */
typedef struct {
    tw_index spellings; /* each as it is, and in lower case after a line end */
    size_t *rows;       /* of each spelling's node */
    size_t capacity, first, count, size;
} mode;

typedef struct {
    tw_graph_file *file;
    tw_graph_words words;
    tw_dl_header header;
    tw_graph_table *nodes;
    mode *modes[2];   /* of the rows and the columns */
    size_t *order[2]; /* the node of each row and column */
    tw_text lower;
} parser;

/* To UCINET, labels without quotes are alike in any case. */
static tw_status find_label(parser *p, mode *of, const char *label, bool quoted, size_t *out)
{
    const char *spellings[2] = {label};
    p->lower.length = 0;
    tw_text_printf(&p->lower, "\n%s", label);
    TW_CHECK(tw_text_finish(&p->lower, &spellings[1]));
    for (char *at = p->lower.bytes; *at != '\0'; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    for (size_t k = 0; k < (quoted ? 1U : 2U); k++) {
        const size_t found = tw_index_find(&of->spellings, spellings[k], strlen(spellings[k]));
        if (found != TW_NOT_FOUND) {
            *out = of->rows[found];
            return TW_OK;
        }
    }
    if (of->count == of->size) {
        return tw_word_fail(&p->words,
                            "'%.60s' is one label more than the %zu that the header allows. Correct one; or, "
                            "if rows and columns are two modes, give NR and NC.",
                            label, of->size);
    }
    *out = of->first + ++of->count;
    for (size_t k = 0, number = 0; k < 2; k++) {
        TW_CHECK(TW_RESERVE(p->file->arena, of->rows, of->capacity, of->spellings.count + 1));
        TW_CHECK(tw_index_add(&of->spellings, spellings[k], strlen(spellings[k]), &number));
        of->rows[number] = of->rows[number] > 0 ? of->rows[number] : *out;
    }
    p->nodes->grid.lines[*out] = (uint32_t)p->words.line;
    return tw_graph_set(p->nodes, *out, "label", label);
}

static tw_status order_side(parser *p, size_t side)
{
    const tw_words labels = p->header.labels[side];
    mode *of = p->modes[side];
    const bool fresh = of->count == 0;
    TW_CHECK(TW_NEW(p->file->arena, p->order[side], of->size));
    for (size_t k = 0; k < of->size; k++) {
        p->order[side][k] = of->first + k + 1;
        TW_CHECK(k < labels.count ? find_label(p, of, labels.items[k], true, &p->order[side][k]) : TW_OK);
        if (fresh && p->order[side][k] != of->first + k + 1) {
            return tw_word_fail(&p->words, "the label '%.60s' is listed twice above. Rename one.",
                                labels.items[k]);
        }
    }
    return TW_OK;
}

static tw_status read_node(parser *p, size_t side, size_t *out)
{
    size_t number = 0;
    TW_CHECK(tw_graph_next(&p->words, "a node"));
    if (p->header.embedded[side]) {
        return find_label(p, p->modes[side], p->words.word, p->words.quoted, out);
    }
    TW_CHECK(tw_graph_whole(&p->words, "without LABELS EMBEDDED, a node", 1, p->header.sizes[side], &number));
    *out = p->order[side][number - 1];
    return TW_OK;
}

/* UCINET writes a missing value as a point, or as 1E38. */
static tw_status read_value(parser *p, const char *wanted, const char **out)
{
    double number = 0;
    TW_CHECK(tw_graph_next(&p->words, wanted));
    *out = p->words.word;
    if (strcmp(*out, ".") == 0 ||
        ((*out)[0] != '\0' && (*out)[1] != '\0' && tw_parse_number(*out, &number) && number >= 1e37)) {
        *out = "NA";
    }
    return TW_OK;
}

static tw_status read_matrix(parser *p, tw_graph *graph)
{
    const tw_dl_header *header = &p->header;
    const tw_dl_layout layout = header->layout;
    const size_t columns = header->sizes[TW_DL_COLUMNS];
    for (size_t j = 0; header->embedded[TW_DL_COLUMNS] && j < columns; j++) {
        TW_CHECK(read_node(p, TW_DL_COLUMNS, &p->order[TW_DL_COLUMNS][j]));
    }
    for (size_t i = 0; i < header->sizes[TW_DL_ROWS]; i++) {
        size_t from = p->order[TW_DL_ROWS][i];
        TW_CHECK(header->embedded[TW_DL_ROWS] ? read_node(p, TW_DL_ROWS, &from) : TW_OK);
        for (size_t j = layout == TW_DL_UPPER ? i : 0; j < (layout == TW_DL_LOWER ? i + 1 : columns); j++) {
            const char *value = NULL;
            if (i != j || !header->no_diagonal || header->two_mode) {
                TW_CHECK(read_value(p, "more of the matrix", &value));
                TW_CHECK(tw_graph_add_cell(p->file, graph, p->words.line, from, p->order[TW_DL_COLUMNS][j],
                                           layout != TW_DL_FULL, value));
            }
        }
        TW_CHECK(tw_run_poll(p->file->run, 0));
    }
    return TW_OK;
}

/* An edge list's line has a tie and perhaps its value; a node list's has a sender and all its receivers. */
static tw_status read_line(parser *p, tw_graph *graph)
{
    size_t from = 0;
    size_t to = 0;
    TW_CHECK(read_node(p, TW_DL_ROWS, &from));
    while (tw_graph_peek_in_line(&p->words) != '\0') {
        const char *value = NULL;
        TW_CHECK(read_node(p, TW_DL_COLUMNS, &to));
        if (p->header.layout == TW_DL_EDGES && tw_graph_peek_in_line(&p->words) != '\0') {
            TW_CHECK(read_value(p, "a value", &value));
            if (tw_graph_peek_in_line(&p->words) != '\0') {
                return tw_word_fail(&p->words,
                                    "a line of an edge list has two nodes and at most a value. Put "
                                    "quotes round a label that has spaces.");
            }
        }
        TW_CHECK(tw_graph_add_tie(graph, p->words.line, from, to, false, value));
    }
    return TW_OK;
}

/* Each node in turn has the number of its receivers, and then those. */
static tw_status read_counted_lists(parser *p, tw_graph *graph)
{
    const size_t size = p->header.sizes[TW_DL_ROWS];
    for (size_t i = 0, count = 0; i < size; i++) {
        TW_CHECK(tw_graph_next(&p->words, "a number of ties"));
        TW_CHECK(tw_graph_whole(&p->words, "a number of ties", 0, size, &count));
        for (size_t k = 0, to = 0; k < count; k++) {
            TW_CHECK(read_node(p, TW_DL_COLUMNS, &to));
            TW_CHECK(tw_graph_add_tie(graph, p->words.line, p->order[TW_DL_ROWS][i], to, false, NULL));
        }
    }
    return TW_OK;
}

/* A ! ends the lists of one matrix. */
static tw_status read_graph(parser *p, size_t number)
{
    const tw_words names = p->header.labels[TW_DL_MATRICES];
    const tw_dl_layout layout = p->header.layout;
    tw_graph *graph = NULL;
    if (number > 0 && *p->words.at == '\0' && p->words.word != NULL && !tw_graph_word_is(&p->words, "! ")) {
        return tw_word_fail(
            &p->words, "the file ends after %zu of its %zu matrices. Correct NM, or put ! between lists.",
            number, p->header.sizes[TW_DL_MATRICES]);
    }
    TW_CHECK(tw_graph_new(p->file, number < names.count ? names.items[number] : "", p->nodes, p->words.line,
                          &graph));
    graph->matrix = true;
    TW_CHECK(layout <= TW_DL_LOWER           ? read_matrix(p, graph)
             : layout == TW_DL_COUNTED_NODES ? read_counted_lists(p, graph)
                                             : TW_OK);
    while ((layout == TW_DL_EDGES || layout == TW_DL_NODES) && tw_graph_peek(&p->words) != '\0' &&
           *p->words.at != '!') {
        TW_CHECK(read_line(p, graph));
    }
    return tw_graph_peek(&p->words) == '!' ? tw_graph_next(&p->words, "!") : TW_OK;
}

tw_status tw_dl_parse(tw_graph_file *file, const char *text)
{
    parser p = {file,
                {file, &HEADER_SYNTAX, text, .line = 1, .buffer.arena = file->arena},
                .lower.arena = file->arena};
    TW_CHECK(tw_dl_header_read(&p.words, &p.header));
    const size_t *sizes = p.header.sizes;
    const size_t first_mode = p.header.two_mode ? sizes[TW_DL_ROWS] : 0;
    mode rows = {.spellings.arena = file->arena, .size = sizes[TW_DL_ROWS]};
    mode columns = {.spellings.arena = file->arena, .first = first_mode, .size = sizes[TW_DL_COLUMNS]};
    p.modes[TW_DL_ROWS] = &rows;
    p.modes[TW_DL_COLUMNS] = p.header.two_mode ? &columns : &rows;
    p.words.syntax = &DATA_SYNTAX;
    TW_CHECK(tw_graph_new_nodes(file, first_mode + sizes[TW_DL_COLUMNS], 1, &p.nodes));
    p.nodes->first_mode = first_mode;
    TW_CHECK(order_side(&p, TW_DL_ROWS));
    TW_CHECK(order_side(&p, TW_DL_COLUMNS));
    for (size_t k = 0; k < sizes[TW_DL_MATRICES]; k++) {
        TW_CHECK(read_graph(&p, k));
    }
    return tw_graph_peek(&p.words) == '\0'
               ? TW_OK
               : tw_word_fail(&p.words, "there are more data than the header allows. Correct N, NM, DIAGONAL "
                                        "or LABELS EMBEDDED.");
}
