/* The routines that R may call. */
#include "binding.h"

#include <R_ext/Visibility.h>

/* A function of no arguments is the one type to which any other may be cast without a warning. */
#define ROUTINE(name, count) #name, (DL_FUNC)(void (*)(void))twr_##name, count

static const R_CallMethodDef ROUTINES[] = {
    {ROUTINE(call_new, 1)},
    {ROUTINE(call_free, 1)},
    {ROUTINE(call_add, 2)},
    {ROUTINE(call_set, 3)},
    {ROUTINE(call_set_strings, 3)},
    {ROUTINE(call_keep, 2)},
    {ROUTINE(call_take, 2)},
    {ROUTINE(call_run, 4)},
    {ROUTINE(hold_step, 2)},
    {ROUTINE(step_names, 2)},
    {ROUTINE(step_get, 3)},
    {ROUTINE(step_set, 4)},
    {ROUTINE(hold_result, 3)},
    {ROUTINE(hold_manifest, 3)},
    {ROUTINE(hold_table, 3)},
    {ROUTINE(hold_matrix, 5)},
    {ROUTINE(hold_ties, 6)},
    {ROUTINE(stored_figure, 2)},
    {ROUTINE(result_contents, 1)},
    {ROUTINE(result_names, 1)},
    {ROUTINE(result_text, 1)},
    {ROUTINE(result_data, 1)},
    {ROUTINE(result_group, 2)},
    {ROUTINE(result_save, 3)},
    {ROUTINE(result_load, 1)},
    {ROUTINE(number_text, 1)},
    {ROUTINE(network_edges, 1)},
    {ROUTINE(network_cells, 2)},
    {NULL, NULL, 0},
};

attribute_visible void R_init_tiewise(DllInfo *dll)
{
    R_registerRoutines(dll, NULL, ROUTINES, NULL, NULL);
    R_useDynamicSymbols(dll, FALSE);
    twr_stored_register(dll);
    twr_lazy_texts_register(dll);
}
