#include "forest/learners/library.h"

static void print_nothing(G_GNUC_UNUSED const char *text)
{
}

void *fc_open_library(const char *file, const char *printer_setter, GError **error)
{
    void *library = dlopen(file, RTLD_NOW);
    void (*set_printer)(void (*)(const char *)) = NULL;

    if (!library) {
        fc_fail(error, NULL, 0, "cannot load %s\nInstall it, or use another --learner.", dlerror());
        return NULL;
    }
    *(void **)&set_printer = dlsym(library, printer_setter);
    set_printer(print_nothing);
    return library;
}
