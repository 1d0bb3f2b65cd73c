/* Where each type of shared partner lies among the ties of a pair. */
#ifndef TW_ERGM_TERMS_PARTNER_SIDES_H
#define TW_ERGM_TERMS_PARTNER_SIDES_H

#include "ergm/terms/partner_change.h"

/* The sides of a and of b on which their partners lie. */
TW_INLINE tw_side tw_first_side(tw_partner_type type)
{
    return type == TW_ITP || type == TW_ISP ? TW_IN : TW_OUT;
}

TW_INLINE tw_side tw_second_side(tw_partner_type type)
{
    return type == TW_OTP || type == TW_ISP ? TW_IN : TW_OUT;
}

/* The toggle's lists that hold: the partners of i, j itself; each b whose tie from a gains a partner, the new
 * tie being a's leg; each a whose tie to b gains one, the new tie being b's leg. */
typedef struct {
    tw_shape own, first_leg, second_leg;
} tw_tie_shapes;

TW_INLINE tw_tie_shapes tw_shapes_of(tw_partner_type type)
{
    switch (type) {
    case TW_OTP:
        return (tw_tie_shapes){TW_OUT_IN, TW_OUT_OUT, TW_IN_IN};
    case TW_ITP:
        return (tw_tie_shapes){TW_IN_OUT, TW_IN_OUT, TW_IN_OUT};
    case TW_OSP:
        return (tw_tie_shapes){TW_OUT_OUT, TW_OUT_IN, TW_IN_IN};
    case TW_ISP:
        return (tw_tie_shapes){TW_IN_IN, TW_OUT_OUT, TW_OUT_IN};
    default:
        return (tw_tie_shapes){TW_OUT_OUT, TW_OUT_OUT, TW_OUT_OUT};
    }
}

#endif
