/* Calls into libclang that every kind of parse shares. */
#pragma once

#include "extract/source/span.h"

#include <clang-c/Index.h>

/* Parses `text` as the file `name`. NULL if libclang gives up. */
CXTranslationUnit fc_translate(CXIndex index, const char *name, FcSpan text, GStrv flags,
                               unsigned options);

/* The same for headers that are to be saved. */
CXTranslationUnit fc_translate_headers(CXIndex index, const char *name, FcSpan text, GStrv flags,
                                       unsigned options);

/* Writes a precompiled header, which appears whole or not at all, and opens it; -1 on failure. */
int fc_save_headers(CXTranslationUnit translation, const char *path);
void fc_add_header_flags(GStrvBuilder *flags, int header);

/* The output of another compiler's preprocessor is read for that compiler's target and types. */
void fc_add_preprocessed_flags(GStrvBuilder *flags, FcSpan text);

FcSpan fc_file_text(CXTranslationUnit translation, CXFile file);

typedef struct {
    CXFile file;
    unsigned offset;
    int line;
    char *message;
    bool is_warning; /* one that the flags asked for */
    bool is_in_system_header;
    bool is_in_function; /* for the caller to set */
} FcError;

/* Clang drops a statement that it cannot make sense of, so an error means that counts may be low.
 * An attribute that only GCC accepts costs nothing, and is left out. */
GArray *fc_errors_of(CXTranslationUnit translation);

typedef struct {
    CXFile file;
    unsigned start, end;
} FcExtent;

FcExtent fc_extent_of(CXCursor cursor);

static inline bool fc_error_is_in(const FcError *error, FcExtent extent)
{
    return error->offset >= extent.start && error->offset <= extent.end &&
           clang_File_isEqual(error->file, extent.file);
}
