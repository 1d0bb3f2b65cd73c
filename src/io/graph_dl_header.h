/* What a UCINET DL file says before its data. */
#ifndef TW_IO_GRAPH_DL_HEADER_H
#define TW_IO_GRAPH_DL_HEADER_H

#include "io/cell.h"
#include "io/graph_words.h"

typedef enum {
    TW_DL_FULL,
    TW_DL_UPPER,
    TW_DL_LOWER,
    TW_DL_EDGES,
    TW_DL_NODES,
    TW_DL_COUNTED_NODES
} tw_dl_layout;

enum { TW_DL_ROWS, TW_DL_COLUMNS, TW_DL_MATRICES };

typedef struct {
    tw_dl_layout layout;
    size_t sizes[3];    /* these three are by rows, columns and matrices */
    tw_words labels[3]; /* as many as the size, or none; with embedded labels, perhaps fewer */
    bool embedded[3];
    bool two_mode, no_diagonal;
} tw_dl_header;

/* Reads up to and including DATA:. */
tw_status tw_dl_header_read(tw_graph_words *words, tw_dl_header *out);

#endif
