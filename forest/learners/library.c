#include "forest/learners/library.h"

static void print_nothing(G_GNUC_UNUSED const char *text)
{
}

static void *open_anew(const FcLibrary *library, GError **error)
{
    void *handle = dlopen(library->file, RTLD_NOW);
    void (*set_printer)(void (*)(const char *)) = NULL;

    if (!handle) {
        fc_fail(error, NULL, 0, "cannot load %s\nInstall it, or use another --learner.", dlerror());
        return NULL;
    }
    const int *version = dlsym(handle, library->version_name);
    if (!version || *version != library->version) {
        fc_fail(error, library->file, 0,
                "this is not version %d.%02d, which fixcast was built for\n"
                "Build fixcast again, or use another --learner.",
                library->version / 100, library->version % 100);
        return NULL;
    }
    *(void **)&set_printer = dlsym(handle, library->printer_setter);
    set_printer(print_nothing);
    return handle;
}

void *fc_open_library(FcLibrary *library, GError **error)
{
    void *handle = NULL;

    /* The printer is a global, which a fit in another thread may be reading. */
#pragma omp critical(fc_library)
    handle = library->handle = library->handle ? library->handle : open_anew(library, error);
    return handle;
}
