/* LIBLINEAR and LIBSVM bring BLAS and the C++ library, which would double the time of a forecast.
 * So they are loaded only to fit. */
#pragma once

#include "corpus/diagnostic.h"

#include <dlfcn.h>

/* Loads a library, and silences it through its function `printer_setter`. It is never unloaded. */
void *fc_open_library(const char *file, const char *printer_setter, GError **error);

/* Declares `imported_NAME`, which points to the library's function NAME. */
#define FC_IMPORT(library, function)                                                               \
    __typeof__(function) *imported_##function = NULL;                                              \
    *(void **)&imported_##function = dlsym(library, #function)
