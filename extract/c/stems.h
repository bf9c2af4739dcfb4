/* Chooses, for each file, how many of its leading directives are worth precompiling for all the
 * files that start with the same ones. Many files differ only in the C library's headers that they
 * name before the project's own. A stem may therefore have a sequel: the project's headers that
 * come next, once those are passed over. */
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

/* How much of a file's `head` and `sequel` a stem stands for. */
typedef struct {
    size_t head, sequel;
} FcReach;

typedef struct {
    FcOpener *file;
    FcReach reach;
} FcStart;

struct FcOpener {
    FcCompilation *compilation;
    GPtrArray *macros; /* see FcMember */

    char *head;         /* its leading directives, less those that became macros */
    GString *sequel;    /* #include lines */
    GPtrArray *leading; /* the interned names of the headers that surely come before the sequel */
    const FcStem *stem; /* the best so far */
    FcReach reach;
};

FcOpener fc_opener_of(FcCompilation *compilation);
/* All but `macros`, which pass to an FcMember. */
void fc_opener_clear(FcOpener *file);

/* Fills in each file, and extends its `macros`. The result owns the stems that enough files start
 * with. */
GPtrArray *fc_choose_stems(FcOpener *files, size_t n_files);
