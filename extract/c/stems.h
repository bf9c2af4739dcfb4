/* Chooses, for each file, how many of its leading directives are worth precompiling for all the
 * files that start with the same ones. */
#pragma once

#include "extract/c/checkout.h"

/* Precompiling costs about as much as parsing the same headers this often. */
enum { FC_PARSES_PER_BUILD = 3 };

typedef struct FcOpener FcOpener;

/* The first few directives of some files. */
typedef struct {
    FcDigest key;
    double weight;
    GArray *starts; /* of FcStart */
} FcStem;

typedef struct {
    FcOpener *file;
    size_t length;
} FcStart;

struct FcOpener {
    FcCompilation *compilation;
    GPtrArray *macros; /* see FcMember */

    char *head;         /* its leading directives, less those that became macros */
    const FcStem *stem; /* the best so far */
    size_t length;
};

/* Sets each file's `head`, `stem` and `length`, and extends its `macros`. The result owns the stems
 * that enough files start with. */
GPtrArray *fc_choose_stems(FcOpener *files, size_t n_files);

/* Extends the closure by what a part of the compilation's text includes. */
void fc_follow_text(const FcCompilation *compilation, FcSpan text, GPtrArray *closure,
                    bool *sets_features);
