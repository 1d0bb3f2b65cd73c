/* GML: lists, in brackets, of keys that each have a number, a text or a list. */
#include <string.h>

#include "io/cell.h"
#include "io/graph_words.h"

static const tw_graph_syntax SYNTAX = {
    .gaps = " \t", .marks = "[]", .comment = '#', .entities = true, .long_quotes = true};

typedef struct {
    tw_graph_file *file;
    tw_graph_words words;
    tw_text key;
} parser;

typedef enum { LIST_ENDS, PLAIN_VALUE, LIST_BEGINS } pair_kind;

/* Leaves the key in the parser, and a plain value as the last word. */
static tw_status read_pair(parser *p, pair_kind *out)
{
    tw_graph_words *words = &p->words;
    const char *key = NULL;
    TW_CHECK(tw_graph_next(words, "a key or ]"));
    *out = LIST_ENDS;
    if (tw_graph_word_is(words, "] ")) {
        return TW_OK;
    }
    p->key.length = 0;
    tw_text_add(&p->key, words->word);
    TW_CHECK(tw_text_finish(&p->key, &key));
    if (words->quoted || strchr("[+-.0123456789", key[0]) != NULL || tw_graph_peek(words) == ']') {
        return tw_word_fail(
            words, "'%.60s' is not a key with a value. Put quotes round a text that has spaces.", key);
    }
    TW_CHECK(tw_graph_next(words, "a value"));
    *out = tw_graph_word_is(words, "[ ") ? LIST_BEGINS : PLAIN_VALUE;
    return TW_OK;
}

static bool key_is(const parser *p, const char *name)
{
    return strcmp(p->key.bytes, name) == 0;
}

static tw_status skip_list(parser *p)
{
    for (size_t depth = 1; depth > 0;) {
        pair_kind kind = LIST_ENDS;
        TW_CHECK(read_pair(p, &kind));
        if (kind == LIST_BEGINS && (key_is(p, "node") || key_is(p, "edge"))) {
            return tw_word_fail(&p->words, "this %s is not directly within the graph. Move it there.",
                                p->key.bytes);
        }
        depth = depth + (kind == LIST_BEGINS) - (kind == LIST_ENDS);
    }
    return TW_OK;
}

static const char *value_of(const tw_graph_words *words)
{
    return tw_graph_word_is(words, "nan ")        ? "NA"
           : tw_graph_word_is(words, "inf +inf ") ? "Inf"
           : tw_graph_word_is(words, "-inf ")     ? "-Inf"
                                                  : words->word;
}

static tw_status read_direction(parser *p, tw_direction *out)
{
    size_t directed = 0;
    TW_CHECK(tw_graph_whole(&p->words, "directed", 0, 1, &directed));
    *out = directed ? TW_DIRECTED : TW_UNDIRECTED;
    return TW_OK;
}

static tw_status read_item(parser *p, tw_graph *graph, bool node)
{
    tw_graph_table *table = node ? graph->nodes : &graph->ties;
    const size_t row = table->grid.rows;
    tw_direction direction = TW_DIRECTION_UNSTATED;
    bool given[2] = {false, false};
    TW_CHECK(tw_grid_add_row(&table->grid, p->words.line));
    for (pair_kind kind = PLAIN_VALUE; kind != LIST_ENDS;) {
        TW_CHECK(read_pair(p, &kind));
        const bool second = !node && key_is(p, "target");
        if (kind != PLAIN_VALUE) {
            TW_CHECK(kind == LIST_BEGINS ? skip_list(p) : TW_OK);
        } else if (second || key_is(p, node ? "id" : "source")) {
            TW_CHECK(given[second] ? tw_word_fail(&p->words, "%s is given twice. Keep one.", p->key.bytes)
                                   : tw_grid_set(&table->grid, row, second, p->words.word));
            given[second] = true;
        } else {
            /* Gephi says of each edge whether it is directed. */
            TW_CHECK(!node && key_is(p, "directed")
                         ? read_direction(p, &direction)
                         : tw_graph_set(table, row, p->key.bytes, value_of(&p->words)));
        }
    }
    return direction != TW_DIRECTION_UNSTATED
               ? tw_grid_set(&table->grid, row, TW_IS_DIRECTED, direction == TW_DIRECTED ? "1" : "0")
               : TW_OK;
}

static tw_status read_graph(parser *p)
{
    tw_graph_table *nodes = NULL;
    tw_graph *graph = NULL;
    TW_CHECK(tw_graph_new_nodes(p->file, 0, p->words.line, &nodes));
    TW_CHECK(tw_graph_new(p->file, "", nodes, p->words.line, &graph));
    for (pair_kind kind = PLAIN_VALUE; kind != LIST_ENDS;) {
        TW_CHECK(read_pair(p, &kind));
        if (kind == LIST_BEGINS) {
            TW_CHECK(key_is(p, "node") || key_is(p, "edge") ? read_item(p, graph, key_is(p, "node"))
                                                            : skip_list(p));
        } else if (kind == PLAIN_VALUE && key_is(p, "directed")) {
            TW_CHECK(read_direction(p, &graph->direction));
        } else if (kind == PLAIN_VALUE && key_is(p, "name")) {
            TW_CHECK(tw_printf(p->file->arena, &graph->name, "%s", p->words.word));
        }
    }
    return TW_OK;
}

tw_status tw_gml_parse(tw_graph_file *file, const char *text)
{
    parser p = {file, {file, &SYNTAX, text, .line = 1, .buffer.arena = file->arena}, {.arena = file->arena}};
    while (tw_graph_peek(&p.words) != '\0') {
        pair_kind kind = LIST_ENDS;
        TW_CHECK(read_pair(&p, &kind));
        if (kind == LIST_ENDS) {
            return tw_word_fail(&p.words, "this ] closes no list. Take it out.");
        }
        TW_CHECK(kind == PLAIN_VALUE ? TW_OK : key_is(&p, "graph") ? read_graph(&p) : skip_list(&p));
    }
    return TW_OK;
}
