/* Pajek's networks and projects: sections that each start with a line such as *Vertices 4. */
#include <string.h>
#include <strings.h>

#include "io/cell.h"
#include "io/graph_words.h"

static const tw_graph_syntax SYNTAX = {.gaps = " \t", .marks = "", .comment = '%', .entities = true};

enum { NO_RELATION = 0, MOST_RELATION = 1000000 };

typedef struct {
    tw_graph_file *file;
    tw_graph_words words;
    const char *title;     /* of the network or other object being read */
    tw_graph_table *nodes; /* NULL before the network's *Vertices */
    tw_index relations;    /* their numbers, in the order of the network's graphs */
    size_t first_graph;
    size_t values; /* that partitions and vectors have given */
} parser;

static size_t node_count(const parser *p)
{
    return p->nodes->grid.rows - 1;
}

static bool section_goes_on(parser *p)
{
    return tw_graph_peek(&p->words) != '\0' && *p->words.at != '*';
}

/* What is left is how to draw it, unless it is the times at which it exists. */
static tw_status skip_drawing(parser *p)
{
    while (tw_graph_peek_in_line(&p->words) != '\0') {
        if (*p->words.at == '[') {
            return tw_word_fail(&p->words,
                                "times in brackets are not read. Save each time as a network of its own, or "
                                "the ties as spells in CSV.");
        }
        TW_CHECK(tw_graph_next(&p->words, "a word"));
    }
    return TW_OK;
}

static tw_status read_title(parser *p)
{
    tw_text title = {.arena = p->file->arena};
    while (tw_graph_peek_in_line(&p->words) != '\0') {
        TW_CHECK(tw_graph_next(&p->words, "a name"));
        tw_text_printf(&title, "%s%s", title.length > 0 ? " " : "", p->words.word);
    }
    return tw_text_finish(&title, &p->title);
}

static tw_status read_whole(parser *p, const char *what, size_t least, size_t most, size_t *out)
{
    if (tw_graph_peek_in_line(&p->words) == '\0') {
        return tw_word_fail(&p->words, "the line ends where %s should come. Add it.", what);
    }
    TW_CHECK(tw_graph_next(&p->words, what));
    return tw_graph_whole(&p->words, what, least, most, out);
}

static tw_status read_vertex(parser *p, size_t *out)
{
    return read_whole(p, "a vertex's number", 1, node_count(p), out);
}

static tw_status graph_of(parser *p, size_t relation, tw_graph **out)
{
    size_t number = 0;
    TW_CHECK(tw_index_add(&p->relations, &relation, sizeof relation, &number));
    if (p->first_graph + number < p->file->count) {
        *out = p->file->graphs[p->first_graph + number];
        return TW_OK;
    }
    return tw_graph_new(p->file, relation == NO_RELATION ? p->title : tw_number_name((double)relation).text,
                        p->nodes, p->words.line, out);
}

static tw_status read_vertices(parser *p)
{
    tw_graph *graph = NULL;
    size_t count = 0;
    bool *listed = NULL;
    TW_CHECK(read_whole(p, "the number of vertices", 0, TW_MOST_GRAPH_NODES, &count));
    TW_CHECK(tw_graph_new_nodes(p->file, count, p->words.line, &p->nodes));
    if (tw_graph_peek_in_line(&p->words) != '\0') {
        TW_CHECK(read_whole(p, "the size of the first mode", 0, count, &p->nodes->first_mode));
        p->nodes->first_mode = p->nodes->first_mode < count ? p->nodes->first_mode : 0;
    }
    p->relations = (tw_index){.arena = p->file->arena};
    p->first_graph = p->file->count;
    TW_CHECK(graph_of(p, NO_RELATION, &graph));
    TW_CHECK(TW_NEW(p->file->arena, listed, count + 1));
    for (size_t row = 0; section_goes_on(p); listed[row] = true) {
        TW_CHECK(read_vertex(p, &row));
        if (listed[row]) {
            return tw_word_fail(
                &p->words, "vertex %zu is listed twice. If these are ties, put *Arcs or *Edges above them.",
                row);
        }
        p->nodes->grid.lines[row] = (uint32_t)p->words.line;
        if (tw_graph_peek_in_line(&p->words) != '\0' && *p->words.at != '[') {
            TW_CHECK(tw_graph_next(&p->words, "a label"));
            TW_CHECK(tw_graph_set(p->nodes, row, "label", p->words.word));
        }
        TW_CHECK(skip_drawing(p));
    }
    return TW_OK;
}

/* The last word is a relation's number, with a colon before or after it. */
static tw_status pick_relation(parser *p, tw_graph **graph)
{
    char *digits = p->words.buffer.bytes + (p->words.word[0] == ':');
    size_t relation = 0;
    digits[strcspn(digits, ":")] = '\0';
    p->words.word = digits;
    TW_CHECK(digits[0] == '\0'
                 ? read_whole(p, "a relation's number", 0, MOST_RELATION, &relation)
                 : tw_graph_whole(&p->words, "a relation's number", 0, MOST_RELATION, &relation));
    return graph_of(p, relation, graph);
}

/* As in *Arcs :2 "advice". Some programs put the number of ties there. */
static tw_status read_heading(parser *p, bool edges, tw_graph **graph)
{
    TW_CHECK(graph_of(p, NO_RELATION, graph));
    if (tw_graph_peek_in_line(&p->words) == ':') {
        TW_CHECK(tw_graph_next(&p->words, "a relation"));
        TW_CHECK(pick_relation(p, graph));
        if (tw_graph_peek_in_line(&p->words) != '\0') {
            TW_CHECK(tw_graph_next(&p->words, "a name"));
            TW_CHECK(tw_printf(p->file->arena, &(*graph)->name, "%s", p->words.word));
        }
    }
    (*graph)->direction = edges || (*graph)->direction == TW_UNDIRECTED ? TW_UNDIRECTED : TW_DIRECTED;
    return skip_drawing(p);
}

static tw_status read_tie_line(parser *p, tw_graph *graph, bool edges, bool list)
{
    tw_graph_words *words = &p->words;
    size_t from = 0;
    size_t to = 0;
    if (words->at[strspn(words->at, "0123456789")] == ':') {
        TW_CHECK(tw_graph_next(words, "a relation"));
        TW_CHECK(pick_relation(p, &graph));
    }
    TW_CHECK(read_vertex(p, &from));
    while (list && tw_graph_peek_in_line(words) != '\0') {
        TW_CHECK(read_vertex(p, &to));
        TW_CHECK(tw_graph_add_tie(graph, words->line, from, to, edges, NULL));
    }
    if (list) {
        return TW_OK;
    }
    TW_CHECK(read_vertex(p, &to));
    const bool more = tw_graph_peek_in_line(words) != '\0' && *words->at != '[';
    TW_CHECK(more ? tw_graph_next(words, "a value") : TW_OK);
    TW_CHECK(tw_graph_add_tie(graph, words->line, from, to, edges,
                              more && tw_is_value(words->word) ? words->word : NULL));
    return skip_drawing(p);
}

static tw_status read_matrix(parser *p, tw_graph *graph)
{
    const size_t first_mode = p->nodes->first_mode;
    graph->matrix = true;
    for (size_t from = 1; from <= (first_mode > 0 ? first_mode : node_count(p)); from++) {
        for (size_t to = first_mode + 1; to <= node_count(p); to++) {
            if (!section_goes_on(p)) {
                return tw_word_fail(&p->words,
                                    "the matrix ends in its row %zu. Give it a number for each pair.", from);
            }
            TW_CHECK(tw_graph_next(&p->words, "a number"));
            TW_CHECK(tw_graph_add_cell(p->file, graph, p->words.line, from, to, false, p->words.word));
        }
    }
    return section_goes_on(p)
               ? tw_word_fail(&p->words, "the matrix is larger than *Vertices says. Correct one.")
               : TW_OK;
}

static tw_status read_ties(parser *p)
{
    const bool matrix = tw_graph_word_is(&p->words, "*matrix ");
    const bool edges = tw_graph_word_is(&p->words, "*edges *edgeslist ");
    const bool list = tw_graph_word_is(&p->words, "*arcslist *edgeslist ");
    tw_graph *graph = NULL;
    TW_CHECK(read_heading(p, edges, &graph));
    TW_CHECK(matrix ? read_matrix(p, graph) : TW_OK);
    while (section_goes_on(p)) {
        TW_CHECK(read_tie_line(p, graph, edges, list));
    }
    return TW_OK;
}

/* A project does not say which network a partition or vector is of, so it goes to all of its size. */
static tw_status read_attribute(parser *p, size_t count)
{
    tw_graph_file *file = p->file;
    tw_graph_table **owners = NULL;
    size_t owner_count = 0;
    const char *extension = strrchr(p->title, '.');
    const char *name = p->title[0] != '\0' ? p->title : "partition";
    if (extension != NULL && extension != name && tw_is_one_of(extension, ".clu .vec ")) {
        TW_CHECK(tw_printf(file->arena, &name, "%.*s", (int)(extension - name), name));
    }
    TW_CHECK(TW_NEW(file->arena, owners, file->count));
    for (size_t g = 0; g < file->count; g++) {
        owners[owner_count] = file->graphs[g]->nodes;
        owner_count += owners[owner_count]->grid.rows == count + 1 &&
                       (owner_count == 0 || owners[owner_count - 1] != owners[owner_count]);
    }
    for (size_t k = 0, number = 0; k < owner_count; k++) {
        TW_CHECK(tw_graph_attribute_of(owners[k], name, &number));
        owners[k]->attributes[number].repeated |= owners[k]->attributes[number].last_row > 0;
    }
    if (owner_count == 0) {
        tw_run_message(file->run, "%s: left out '%.60s', since no network above it has %zu vertices.",
                       file->path, name, count);
    }
    p->values += count * owner_count;
    size_t row = 0;
    while (section_goes_on(p) && row++ < count && p->values <= TW_MOST_GRID_CELLS) {
        TW_CHECK(tw_graph_next(&p->words, "a number"));
        /* Pajek's codes for a missing value. */
        const char *value = tw_graph_word_is(&p->words, "9999998 999999998 ") ? "NA" : p->words.word;
        for (size_t k = 0; k < owner_count; k++) {
            TW_CHECK(tw_graph_set(owners[k], row, name, value));
        }
    }
    return row == count
               ? TW_OK
               : tw_word_fail(&p->words, "'%.60s' must have one number for each of its %zu vertices.", name,
                              count);
}

static tw_status read_object(parser *p)
{
    const bool attribute = tw_graph_word_is(&p->words, "*partition *vector ");
    size_t count = 0;
    p->nodes = NULL;
    TW_CHECK(read_title(p));
    if (tw_graph_peek(&p->words) == '*' && strncasecmp(p->words.at, "*vertices", strlen("*vertices")) == 0) {
        TW_CHECK(tw_graph_next(&p->words, "*Vertices"));
        TW_CHECK(read_whole(p, "the number of vertices", 0, TW_MOST_GRAPH_NODES, &count));
        TW_CHECK(skip_drawing(p));
        TW_CHECK(attribute ? read_attribute(p, count) : TW_OK);
    }
    while (section_goes_on(p)) {
        p->words.at += strcspn(p->words.at, "\n");
    }
    return TW_OK;
}

/* Where all of a network's ties are in numbered relations, it has no plain one. */
static void drop_idle_graphs(tw_graph_file *file)
{
    size_t kept = 0;
    const tw_graph_table *before = NULL;
    for (size_t g = 0; g < file->count; g++) {
        tw_graph *graph = file->graphs[g];
        const bool idle = graph->nodes != before && graph->ties.grid.rows == 1 && g + 1 < file->count &&
                          file->graphs[g + 1]->nodes == graph->nodes;
        before = graph->nodes;
        file->graphs[kept] = graph;
        kept += !idle;
    }
    file->count = kept;
}

tw_status tw_pajek_parse(tw_graph_file *file, const char *text)
{
    parser p = {file, {file, &SYNTAX, text, .line = 1, .buffer.arena = file->arena}, .title = ""};
    tw_graph_words *words = &p.words;
    while (tw_graph_peek(words) != '\0') {
        TW_CHECK(tw_graph_next(words, "a section"));
        if (tw_graph_word_is(words, "*network *net ")) {
            p.nodes = NULL;
            TW_CHECK(read_title(&p));
        } else if (tw_graph_word_is(words, "*vertices ")) {
            TW_CHECK(read_vertices(&p));
        } else if (p.nodes != NULL && tw_graph_word_is(words, "*arcs *edges *arcslist *edgeslist *matrix ")) {
            TW_CHECK(read_ties(&p));
        } else if (tw_graph_word_is(words,
                                    "*partition *vector *permutation *cluster *hierarchy *description ")) {
            TW_CHECK(read_object(&p));
        } else {
            return tw_word_fail(
                words,
                "'%.60s' does not belong here. A Pajek network has *Vertices N, and then *Arcs, "
                "*Edges, *Arcslist, *Edgeslist or *Matrix.",
                words->word);
        }
    }
    drop_idle_graphs(file);
    return TW_OK;
}
