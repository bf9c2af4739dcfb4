/* LIBLINEAR and LIBSVM bring BLAS and the C++ library, which would double the time of a forecast.
 * So they are loaded only to fit. */
#pragma once

#include "corpus/diagnostic.h"

#include <dlfcn.h>

/* Both have changed their structures without changing their file's name, so the version must be
 * that of the header. */
typedef struct {
    const char *file, *printer_setter, *version_name;
    int version;
    void *handle;
} FcLibrary;

/* Loads it once, and silences it. It is never unloaded. */
void *fc_open_library(FcLibrary *library, GError **error);

/* Declares `imported_NAME`, which points to the library's function NAME. */
#define FC_IMPORT(library, function)                                                               \
    __typeof__(function) *imported_##function = NULL;                                              \
    *(void **)&imported_##function = dlsym(library, #function)
