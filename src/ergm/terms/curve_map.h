/* The `map` of the operator Curve: from its parameters to the coefficients of the terms inside it. */
#ifndef TW_ERGM_TERMS_CURVE_MAP_H
#define TW_ERGM_TERMS_CURVE_MAP_H

#include "ergm/terms/build.h"

typedef struct {
    size_t inputs, outputs;
    const char **names; /* of the parameters */
    double *start, *lowest, *highest;
    const double *constant;  /* NULL unless the map is a vector of numbers */
    const tw_expr *function; /* NULL unless it is one. With neither, it repeats the parameters */
    tw_value cov;
} tw_curve_map;

/* From the arguments params, map, minpar, maxpar and cov. */
tw_status tw_curve_map_read(tw_build *build, size_t outputs, tw_curve_map *out);

/* A result that is not `outputs` finite numbers is TW_BAD_INPUT. */
tw_status tw_curve_map_apply(const tw_curve_map *map, const double *parameters, double *out, tw_error *err);

/* The derivatives, by parameter and then output. */
tw_status tw_curve_map_slopes(tw_arena *arena, const tw_curve_map *map, const double *parameters, double *out,
                              tw_error *err);

#endif
