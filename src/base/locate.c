#include "base/locate.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

tw_status tw_locate(tw_arena *arena, const char *relative, const char **out, tw_error *err)
{
    static const char anchor = 0;
    Dl_info library = {0};
    char path[PATH_MAX];
    /* A program that was found on the PATH is reported without its folder. */
    const bool named =
        dladdr(&anchor, &library) != 0 && library.dli_fname != NULL && strchr(library.dli_fname, '/') != NULL;
    if (realpath(named ? library.dli_fname : "/proc/self/exe", path) == NULL) {
        return tw_fail(err, TW_FAILED, "Cannot tell where tiewise is installed, so cannot find '%s'.",
                       relative);
    }
    const int folder_length = relative[0] == '/' ? 0 : (int)(strrchr(path, '/') + 1 - path);
    return tw_printf(arena, out, "%.*s%s", folder_length, path, relative);
}

tw_status tw_load_function(const char *module, const char *name, void *pointer_address, tw_error *err)
{
    tw_arena scratch = {0};
    const char *path = NULL;
    const tw_status status = tw_locate(&scratch, module, &path, err);
    void *handle = status == TW_OK ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    void *symbol = handle != NULL ? dlsym(handle, name) : NULL;
    memcpy(pointer_address, &symbol, sizeof symbol);
    tw_arena_free(&scratch);
    return status;
}
