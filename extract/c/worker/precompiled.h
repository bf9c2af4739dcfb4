/* Which of an opening's headers define and test which macros: all that hoist.c needs to know of
 * it. A `line` is the offset of one of the opening's own directives. */
#pragma once

#include "extract/c/worker/definitions.h"
#include "extract/c/worker/translation.h"

/* Offsets in the opening's text. The sequel may be empty. */
typedef struct {
    unsigned sequel, hoisted;
} FcOpeningParts;

static inline bool fc_has_sequel(FcOpeningParts parts)
{
    return parts.hoisted > parts.sequel;
}

typedef struct {
    GPtrArray *includes; /* of FcHeader */
    unsigned line;       /* that first brought it */
    bool is_hoisted;     /* the system's, and not of the stem */
    bool is_in_sequel;   /* the project's, and not of the stem */
    unsigned follows;    /* the last line of the sequel that would notice if it came earlier */

    bool is_due;     /* the file being checked has included it by now */
    bool is_touched; /* that file has meddled with one of its macros before then */
} FcHeader;

typedef struct {
    GPtrArray *definers, *testers; /* of hoisted FcHeader */
    bool is_in_stem;               /* the system defines it before any of them, too */
    bool is_preset;                /* the flags or the project's part of the stem define it */
    bool is_given;                 /* by anything but the sequel's own headers */
    unsigned defined_line;         /* the last where those define or undefine it; 0 for none */
    unsigned minded_line;          /* the same, or where they name it before it is given */
} FcMacro;

typedef struct {
    GHashTable *headers;        /* by their files' unique ids */
    GHashTable *macros;         /* by name */
    FcDefinitions *definitions; /* the project's */
    bool has_bad_sequel;        /* it could change a file in a way that no check would see */
} FcPrecompiled;

FcPrecompiled *fc_precompiled_new(CXTranslationUnit headers, FcSpan text, FcOpeningParts parts);
void fc_precompiled_free(FcPrecompiled *precompiled);

/* NULL if the opening does not include the file. */
FcHeader *fc_precompiled_header(const FcPrecompiled *precompiled, CXFile file);

/* Clang's own notion also covers a project's headers under -isystem. */
bool fc_is_system_file(CXFile file);
