/* Measures of several networks side by side, which leave out the pairs and triples between them. */
#ifndef TW_DATA_JOINT_MEASURES_H
#define TW_DATA_JOINT_MEASURES_H

#include "data/joint.h"
#include "graph/measures.h"

/* As tw_measure_net, summed over the parts; `joint` may be NULL. `sums` has room for TW_TRIAD_TYPES more
 * counts than the net has nodes. */
tw_status tw_joint_measure(const tw_joint *joint, tw_measurer *measurer, const tw_net *net,
                           tw_measure measure, int64_t *sums, tw_histogram *out);

#endif
