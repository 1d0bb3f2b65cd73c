/* A figure: drawn once, by a function of plots.h, then written as SVG, PNG or PDF. */
#ifndef TW_REPORT_FIGURE_H
#define TW_REPORT_FIGURE_H

#include "base/text.h"

typedef struct tw_figure tw_figure;

tw_status tw_figure_new(tw_figure **out);
void tw_figure_free(tw_figure *figure);

/* TW_BAD_INPUT unless the name ends in .svg, .png or .pdf, in either case; TW_FAILED if that format needs
 * a module that is not installed. Call it before the work that the figure shows. */
tw_status tw_figure_check_path(const char *path, tw_error *err);

/* Appends a file in the format that the name's ending says. A figure with nothing drawn on it is
 * TW_BAD_INPUT. */
tw_status tw_figure_encode(const tw_figure *figure, const char *path, tw_text *out, tw_error *err);

/* Appends one <svg> element, which is a whole file and can also stand inside HTML. */
void tw_figure_to_svg(const tw_figure *figure, tw_text *out);

#endif
