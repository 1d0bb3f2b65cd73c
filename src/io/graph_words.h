/* The words of GML, Pajek and DL files. */
#ifndef TW_IO_GRAPH_WORDS_H
#define TW_IO_GRAPH_WORDS_H

#include "io/graph_file.h"

typedef struct {
    const char *gaps;  /* what separates words, besides line ends */
    const char *marks; /* characters that are words by themselves */
    char comment;      /* starts a word that runs to the end of the line; or 0 */
    bool entities;     /* quoted text may have &#235; or &quot; */
    bool long_quotes;  /* it may run over lines */
} tw_graph_syntax;

/* Start with {file, syntax, text, .line = 1, .buffer.arena = file->arena}. */
typedef struct {
    const tw_graph_file *file;
    const tw_graph_syntax *syntax;
    const char *at;
    size_t line;
    const char *word; /* the last that was read, which lasts until the next */
    bool quoted;
    tw_text buffer;
} tw_graph_words;

/* The first character of the next word, or 0 if there is none: on this line, or in the file. */
char tw_graph_peek_in_line(tw_graph_words *words);
char tw_graph_peek(tw_graph_words *words);

/* Refuses the end of the file, saying that `wanted` should come. */
tw_status tw_graph_next(tw_graph_words *words, const char *wanted);

/* Whether the last word is unquoted, and one of these as for tw_is_one_of. */
bool tw_graph_word_is(const tw_graph_words *words, const char *choices);

/* The last word as a whole number within the bounds. */
tw_status tw_graph_whole(const tw_graph_words *words, const char *what, size_t least, size_t most,
                         size_t *out);

#define tw_word_fail(words, ...) tw_graph_fail((words)->file, (words)->line, __VA_ARGS__)

#endif
