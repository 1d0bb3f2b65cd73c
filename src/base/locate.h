/* Files that are installed with the library, wherever that is. */
#ifndef TW_BASE_LOCATE_H
#define TW_BASE_LOCATE_H

#include "base/arena.h"

/* The absolute path of `relative`, taken from the folder of the loaded library (or of the program that it
 * is linked into): "tiewise/NAME.so" for a module. Whether anything is there is not checked. */
tw_status tw_locate(tw_arena *arena, const char *relative, const char **out, tw_error *err);

/* Sets the function pointer whose address is given to a function of a module, which stays loaded. It is NULL
 * if the module or the function is not there, and dlerror then says why. */
tw_status tw_load_function(const char *module, const char *name, void *pointer_address, tw_error *err);

#endif
