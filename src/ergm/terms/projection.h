/* The terms inside Project. */
#ifndef TW_ERGM_TERMS_PROJECTION_H
#define TW_ERGM_TERMS_PROJECTION_H

#include "ergm/terms/build.h"

/* In place of tw_build_terms where the scope is `projected`. The view is still the two-mode network. */
tw_status tw_build_projected(tw_scope *scope, const tw_view *view, const tw_expr *call, tw_terms *out);

#endif
