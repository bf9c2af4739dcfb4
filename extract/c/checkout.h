/* The C of one tree: which files are compiled, how, and all that each could read. */
#pragma once

#include "extract/c/database.h"
#include "extract/c/sources.h"
#include "extract/c/survey.h"

typedef struct FcCheckout FcCheckout;

typedef struct {
    FcCheckout *checkout;
    FcSource *source;
    const FcFlags *flags;
    GPtrArray *reached; /* the tree's files that its includes name */
    bool is_open_ended; /* it has an #include that only a parse can follow */
    FcDigest key;       /* of its flags and its closure */

    /* Once surveyed, one of these is set. */
    FcSurvey *survey;
    GError *error;
} FcCompilation;

struct FcCheckout {
    FcSources *sources;
    GPtrArray *files;        /* the tree's C files and headers, as FcSource, in order */
    GPtrArray *compilations; /* in order */
    GPtrArray *left_out;     /* C files that the database does not compile */
    GHashTable *guesses;     /* the names of guessed settings; NULL if there is a database */
    GHashTable *flags;       /* owns guessed flags, by the guard that they define */
    char *stage;             /* the folder that holds the copies; NULL until one is needed */
};

typedef struct {
    FcSourcesSetup sources;
    const FcDatabase *database; /* may be NULL */
    const GPtrArray *cflags;
    bool (*takes)(const char *path, const void *data); /* whether to compile this file */
    const void *data;
} FcCheckoutSetup;

FcCheckout *fc_checkout_new(const FcCheckoutSetup *setup);
void fc_checkout_free(FcCheckout *checkout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcCheckout, fc_checkout_free)

/* Every file that the compilation could read, its own first. */
GPtrArray *fc_compilation_closure(const FcCompilation *compilation);

/* Extends the closure by what a part of the compilation's text includes. Returns whether that part
 * itself defines a macro such as _GNU_SOURCE. */
bool fc_compilation_follow(const FcCompilation *compilation, FcSpan text, GPtrArray *closure);

/* Where `#include <name>` may lead. A header of the project's hides the system's. */
typedef enum { FC_NOWHERE, FC_IN_SYSTEM, FC_IN_PROJECT } FcWhere;
FcWhere fc_find_header(const FcCompilation *compilation, const char *name);
