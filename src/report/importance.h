/* The relative importance of effects, for a person. Each takes a result with the tables of saom/importance.h.
 */
#ifndef TW_REPORT_IMPORTANCE_H
#define TW_REPORT_IMPORTANCE_H

#include "report/figure.h"
#include "table/result.h"

tw_status tw_show_importance(tw_text *out, const tw_result *result);

/* A bar for each effect's mean share, and a point for its share in each period. */
tw_status tw_plot_importance(tw_figure *figure, const tw_result *result);

/* A paragraph, a table and the figure. */
tw_status tw_page_importance(tw_text *page, const tw_result *result);

#endif
