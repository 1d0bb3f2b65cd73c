/* What the files that bind a model share. */
#ifndef TW_EPIDEMIC_BUILD_H
#define TW_EPIDEMIC_BUILD_H

#include "epidemic/model.h"

typedef struct {
    tw_arena *arena;
    tw_epi_model *model;
    const tw_disease *disease;
    bool *parameter_used;
    tw_error *err;
} tw_epi_builder;

#define tw_epi_refuse(builder, line, ...) tw_epi_fail((builder)->disease, line, (builder)->err, __VA_ARGS__)

/* The variables of the states, the ageing attributes and the categories. */
tw_status tw_epi_declare_variables(tw_epi_builder *builder);

/* A category that is level 0 where a further count's condition holds. */
tw_status tw_epi_add_condition(tw_epi_builder *builder, const tw_clause *count, int *out);

/* Also adds an attribute of the nodes, or a degree, at its first use. -1 if there is none. */
tw_status tw_epi_find_variable(tw_epi_builder *builder, const char *name, int *out);

/* The same, but an unknown name is an error that suggests the nearest. */
tw_status tw_epi_need_variable(tw_epi_builder *builder, const char *name, size_t line, int *out);
void tw_epi_offer_variables(const tw_epi_builder *builder, tw_nearest *nearest);

/* -1 if the variable has no such level. The second makes that an error. */
int tw_epi_find_level(const tw_epi_variable *variable, const char *label);
tw_status tw_epi_need_level(tw_epi_builder *builder, const tw_epi_variable *variable, const char *label,
                            size_t line, int *out);

/* Whose variables a formula may read. */
typedef enum { TW_OF_NO_ONE, TW_OF_PERSON, TW_OF_COUPLE } tw_epi_subject;

typedef struct {
    tw_epi_subject subject;
    int variable;  /* the state whose clock `duration` is; -1 if none */
    size_t usable; /* how many of the derived names, from the first */
} tw_epi_setup;

/* A clause without text leaves its place empty. */
tw_status tw_epi_compile(tw_epi_builder *builder, const tw_clause *clauses, size_t count, tw_epi_setup setup,
                         tw_epi_formula *out);

/* The rules' states and names; then, once there are counts, their formulas. */
tw_status tw_epi_declare_rules(tw_epi_builder *builder);
tw_status tw_epi_compile_rules(tw_epi_builder *builder);

tw_status tw_epi_declare_counts(tw_epi_builder *builder);

#endif
