/* A long column of texts, whose strings are made when R first reads one. Making them, and each collection
 * after that, takes R longer than the library takes to predict the ties that they name. */
#include "binding.h"

#include <R_ext/Altrep.h>

/* Set once, as R loads the package. */
static R_altrep_class_t lazy_class; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

/* The first slot is a pointer to the texts, whose tag is their number; the second, the vector once made. */
static R_xlen_t length_method(SEXP lazy)
{
    return (R_xlen_t)REAL(R_ExternalPtrTag(R_altrep_data1(lazy)))[0];
}

static SEXP made(SEXP lazy)
{
    if (R_altrep_data2(lazy) == R_NilValue) {
        SEXP pointer = R_altrep_data1(PROTECT(lazy));
        const tw_cells cells = {.type = TW_CELLS_TEXT,
                                .rows = (size_t)length_method(lazy),
                                .texts = (const char *const *)R_ExternalPtrAddr(pointer)};
        R_set_altrep_data2(lazy, twr_vector_of(&cells));
        R_SetExternalPtrProtected(pointer, R_NilValue);
        UNPROTECT(1);
    }
    return R_altrep_data2(lazy);
}

static void *pointer_method(SEXP lazy, Rboolean writable)
{
    (void)writable;
    return (void *)STRING_PTR_RO(made(lazy));
}

static const void *pointer_if_made_method(SEXP lazy)
{
    return R_altrep_data2(lazy) != R_NilValue ? pointer_method(lazy, FALSE) : NULL;
}

static SEXP element_method(SEXP lazy, R_xlen_t place)
{
    return STRING_ELT(made(lazy), place);
}

static void set_element_method(SEXP lazy, R_xlen_t place, SEXP text)
{
    PROTECT(text);
    SET_STRING_ELT(made(lazy), place, text);
    UNPROTECT(1);
}

void twr_lazy_texts_register(DllInfo *dll)
{
    lazy_class = R_make_altstring_class("lazy_texts", "tiewise", dll);
    R_set_altrep_Length_method(lazy_class, length_method);
    R_set_altvec_Dataptr_method(lazy_class, pointer_method);
    R_set_altvec_Dataptr_or_null_method(lazy_class, pointer_if_made_method);
    R_set_altstring_Elt_method(lazy_class, element_method);
    R_set_altstring_Set_elt_method(lazy_class, set_element_method);
}

SEXP twr_lazy_texts(SEXP owner, const tw_cells *cells)
{
    SEXP rows = PROTECT(Rf_ScalarReal((double)cells->rows));
    SEXP pointer = PROTECT(R_MakeExternalPtr((void *)cells->texts, rows, owner));
    SEXP lazy = R_new_altrep(lazy_class, pointer, R_NilValue);
    UNPROTECT(2);
    return lazy;
}
