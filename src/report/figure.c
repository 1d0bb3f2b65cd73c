#include "report/figure.h"

#include <dlfcn.h>
#include <string.h>
#include <strings.h>

#include "base/locate.h"
#include "report/canvas.h"

/* cairo's images end at 32,767 pixels a side. */
enum { LONGEST_PNG_INCHES = 109, POINTS_AN_INCH = 72 };

tw_status tw_figure_new(tw_figure **out)
{
    tw_arena arena = {0};
    tw_figure *figure = NULL;
    TW_CHECK(TW_NEW(&arena, figure, 1));
    figure->arena = arena;
    *out = figure;
    return TW_OK;
}

void tw_figure_free(tw_figure *figure)
{
    if (figure != NULL) {
        tw_arena_free(&figure->arena);
    }
}

static tw_status format_of(const char *path, tw_figure_format *out, tw_error *err)
{
    static const char *const endings[] = {[TW_PNG] = ".png", [TW_PDF] = ".pdf", [TW_SVG] = ".svg"};
    const char *ending = strrchr(path, '.');
    for (size_t k = 0; ending != NULL && k < TW_COUNT(endings); k++) {
        if (strcasecmp(ending, endings[k]) == 0) {
            *out = (tw_figure_format)k;
            return TW_OK;
        }
    }
    return tw_fail(err, TW_BAD_INPUT,
                   "Cannot tell which format '%s' should have; end it in .svg, .png or .pdf.", path);
}

/* The module stays loaded: cairo and its font libraries keep caches for the life of the process. */
static tw_status load_renderer(tw_renderer **out, tw_error *err)
{
    TW_CHECK(tw_load_function("tiewise/cairo.so", "tw_render", out, err));
    if (*out == NULL) {
        return tw_fail(err, TW_FAILED,
                       "PNG and PDF need the cairo module, which did not load (%s). Draw an .svg, or install "
                       "cairo and build tiewise again.",
                       dlerror());
    }
    return TW_OK;
}

tw_status tw_figure_check_path(const char *path, tw_error *err)
{
    tw_figure_format format = TW_SVG;
    TW_CHECK(format_of(path, &format, err));
    tw_renderer *render = NULL;
    return format == TW_SVG ? TW_OK : load_renderer(&render, err);
}

static void collect(void *text, const void *bytes, size_t length)
{
    tw_text_add_bytes(text, bytes, length);
}

tw_status tw_figure_encode(const tw_figure *figure, const char *path, tw_text *out, tw_error *err)
{
    const tw_picture *picture = &figure->picture;
    tw_figure_format format = TW_SVG;
    TW_CHECK(format_of(path, &format, err));
    if (picture->width == 0) {
        return tw_fail(err, TW_BAD_INPUT, "There is nothing to draw in '%s'.", path);
    }
    if (format == TW_SVG) {
        tw_figure_to_svg(figure, out);
        return TW_OK;
    }
    const double inches =
        (picture->width > picture->height ? picture->width : picture->height) / POINTS_AN_INCH;
    if (format == TW_PNG && inches > LONGEST_PNG_INCHES) {
        return tw_fail(err, TW_BAD_INPUT,
                       "The figure for '%s' is %.0f inches long, and a PNG can be %d. Draw an .svg or .pdf.",
                       path, inches, LONGEST_PNG_INCHES);
    }
    tw_renderer *render = NULL;
    TW_CHECK(load_renderer(&render, err));
    const char *problem = render(picture, format, collect, out);
    return problem == NULL ? TW_OK : tw_fail(err, TW_FAILED, "Cannot draw '%s': %s.", path, problem);
}
