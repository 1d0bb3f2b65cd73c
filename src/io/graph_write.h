/* One network as a GraphML, GML, Pajek or UCINET DL file. */
#ifndef TW_IO_GRAPH_WRITE_H
#define TW_IO_GRAPH_WRITE_H

#include "base/run.h"
#include "base/text.h"
#include "data/data.h"
#include "io/formats.h"

/* The choices of an option, of which the first is no graph file. */
#define TW_NETWORK_FORMATS "csv|graphml|gml|pajek|dl"

static inline tw_format tw_network_format(int choice)
{
    return choice == 0 ? TW_FORMAT_TEXT : (tw_format)(TW_FORMAT_GRAPHML + choice - 1);
}

/* With its dot. */
const char *tw_network_extension(tw_format format);

/* The first two formats also take the nodes' attributes. Refuses what would be misread: missing and
 * structural ties, spells, and text that the format cannot hold. */
tw_status tw_graph_write(tw_text *out, tw_format format, const tw_view *view, tw_error *err);

/* Writes it atomically, in the format that the name ends in, and says what of the data was left out. */
tw_status tw_graph_export(const char *path, const tw_view *view, tw_run *run, tw_error *err);

#endif
