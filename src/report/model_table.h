/* Fits side by side, as a paper prints them. */
#ifndef TW_REPORT_MODEL_TABLE_H
#define TW_REPORT_MODEL_TABLE_H

#include "infer/fit.h"
#include "report/markup.h"

/* The first three match R's texreg, which prints an ERGM's offset as an estimate without error; the rest say
 * "fixed". None gives stars to a basic rate, which cannot be 0. */
typedef enum {
    TW_TABLE_TEXT,
    TW_TABLE_LATEX,
    TW_TABLE_HTML,
    TW_TABLE_MARKDOWN,
    TW_TABLE_WORD, /* RTF */
    TW_TABLE_PAGE, /* HTML for the report's style sheet */
} tw_table_format;

enum { TW_MOST_THRESHOLDS = 4, TW_MEASURE_ROWS = 4 };

/* What a meta-analysis has for a coefficient, beside its mean and error. */
typedef struct tw_combined {
    double p, between_sd, groups;
} tw_combined;

typedef struct {
    const char *label;
    const tw_fit *fit; /* its names are distinct; those of one name in different fits share a row */
    /* AIC, BIC, log-likelihood and overall convergence ratio; NaN if there is none. */
    double measures[TW_MEASURE_ROWS];
    const tw_combined *combined; /* for each coefficient of a meta-analysis; else NULL */
} tw_model_column;

/* Two-sided; NaN for a basic rate, which cannot be 0. */
double tw_model_column_p(const tw_model_column *column, size_t k, double std_error);

typedef struct {
    const tw_model_column *columns;
    size_t count;
    int digits;
    double thresholds[TW_MOST_THRESHOLDS]; /* rising; a fourth earns a dot in place of a star */
    size_t threshold_count;
    const char *note; /* sentences to follow the key to the stars; may be NULL */
} tw_model_table;

/* Works in the arena of `out`. */
tw_status tw_model_table_write(const tw_model_table *table, tw_table_format format, tw_text *out);

#endif
