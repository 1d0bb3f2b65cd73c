#include "data/joint_measures.h"

tw_status tw_joint_measure(const tw_joint *joint, tw_measurer *measurer, const tw_net *net,
                           tw_measure measure, int64_t *sums, tw_histogram *out)
{
    TW_CHECK(tw_net_status(net));
    if (joint == NULL ||
        (measure != TW_DYADWISE_PARTNERS && measure != TW_DISTANCES && measure != TW_TRIAD_CENSUS)) {
        return tw_measure_net(measurer, net, measure, out);
    }
    tw_status status = TW_OK;
    tw_arena scratch = {0};
    tw_net *own = NULL;
    tw_ties all = {0};
    *out = (tw_histogram){sums, 0};
    TW_TRY(tw_net_list_ties(&scratch, net, &all));
    for (const tw_joint_part *part = joint->parts; part < joint->parts + joint->count; part++) {
        tw_ties ties = {0};
        tw_histogram found = {0};
        TW_TRY(tw_part_slice(&scratch, part, all, &ties));
        TW_TRY(tw_net_from_ties(part->view.frame, ties, &own));
        TW_TRY(tw_measure_net(measurer, own, measure, &found));
        for (size_t bin = 0; bin < found.bins; bin++) {
            sums[bin] = (bin < out->bins ? sums[bin] : 0) + found.counts[bin];
        }
        out->bins = found.bins > out->bins ? found.bins : out->bins;
        tw_net_free(own);
        own = NULL;
    }
done:
    tw_net_free(own);
    tw_arena_free(&scratch);
    return status;
}
