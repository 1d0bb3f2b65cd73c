#include "infer/controls.h"

#include <math.h>

/* In sweeps: what a chain is taken to need for an effective draw, until that is known. */
static const double USUAL_SLOWNESS = 1.3;
static const double SLOWEST_EXPLAINED = 7;

static double in_sweeps(const tw_simulator *simulator, double slowness)
{
    return slowness > 0 ? slowness / (double)simulator->sweep : USUAL_SLOWNESS;
}

bool tw_controls_promise(const tw_simulator *simulator, double slowness, double at_estimate)
{
    const bool affordable = simulator->control_cost < 6 * fmin(in_sweeps(simulator, at_estimate), 2.5);
    return simulator->control_cost > 0 && in_sweeps(simulator, slowness) < SLOWEST_EXPLAINED && affordable;
}

/* What the controls leave forgets itself about twice as fast as the statistics do. So the cost of an
 * effective draw goes as (spacing + cost) coth(2 spacing / slowness), and this is close to where that is
 * least. */
int64_t tw_control_spacing(const tw_simulator *simulator, double slowness)
{
    const double sweeps = fmin(fmax(in_sweeps(simulator, slowness), 0.5), 4);
    return (int64_t)ceil((double)simulator->sweep * sweeps / 4 *
                         (log1p(8 * simulator->control_cost / sweeps) + 0.9));
}

double tw_control_overhead(const tw_simulator *simulator, int64_t spacing)
{
    return 1 + simulator->control_cost * (double)simulator->sweep / (double)spacing;
}

size_t tw_control_fewest_draws(size_t count)
{
    return 4 * count + 24;
}
