/* Plans which files share a precompiled header. An opening is the directives that its files all
 * start with, word for word and resolving to the same files; any sequel to those (see stems.h); and
 * then the standard headers that many of them include: see worker/hoist.h. */
#pragma once

#include "extract/c/checkout.h"

typedef struct {
    FcCompilation *compilation;
    GPtrArray *macros; /* its -D and -U, and the definitions that it starts with as more of them */
    size_t length;     /* of its text that those and the opening stand for */
} FcMember;

typedef struct {
    char *key;
    FcMember model;                /* one of its files, whose folder and flags serve */
    char *stem, *sequel, *hoisted; /* the parts of its text */
    GHashTable *unmentioned;       /* the macros that differ between its files, unseen by it */
} FcOpening;

typedef struct {
    FcOpening *opening; /* NULL for the files that share nothing */
    GArray *members;    /* of FcMember, the longest first */
} FcGroup;

/* An array of FcGroup. Each of the compilations is in one. */
GArray *fc_plan_openings(const GPtrArray *compilations);

/* Whether a -D or -U belongs in the opening, as against after it. */
bool fc_opening_takes(const FcOpening *opening, const char *macro_flag);
