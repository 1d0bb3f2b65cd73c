/* Lets a manifest name graph files wherever it names nodes, ties or a dyadic covariate. */
#ifndef TW_IO_GRAPH_MANIFEST_H
#define TW_IO_GRAPH_MANIFEST_H

#include "io/manifest.h"

/* Reads them into sheets that the run then holds, and points the manifest at those. It also fills in what the
 * files say and the manifest does not: the nodes, second modes and directions. Whether or not it succeeds,
 * the caller puts run->held back before it frees `scratch`. The names of networks go to `arena`. */
tw_status tw_manifest_open_graphs(tw_arena *arena, tw_arena *scratch, tw_manifest *manifest, tw_run *run,
                                  tw_error *err);

#endif
