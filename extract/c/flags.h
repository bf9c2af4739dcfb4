/* The compiler flags that decide what a file means. A project's own flags can make Clang write
 * files, so only those on an allowlist come through. */
#pragma once

#include "extract/source/digest.h"

/* In the order of the search. */
typedef enum { FC_DIRS_QUOTE, FC_DIRS_PLAIN, FC_DIRS_SYSTEM, FC_DIRS_AFTER, FC_N_DIRS } FcDirs;

/* Every string is interned, and every folder absolute. */
typedef struct {
    GPtrArray *language; /* -std=, -O2 and the like */
    GPtrArray *macros;   /* -DNAME and -UNAME */
    GPtrArray *forced;   /* the files of -include */
    GPtrArray *dirs[FC_N_DIRS];
    const char *sysroot;
    bool skips_libc;              /* -nostdinc */
    FcDigest digest, dirs_digest; /* once finished */
} FcFlags;

FcFlags *fc_flags_new(void);
void fc_flags_free(FcFlags *flags);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcFlags, fc_flags_free)

/* Takes what is allowed from the words of a command that runs in `folder`. */
void fc_flags_add(FcFlags *flags, const char *const *words, size_t n_words, const char *folder);

/* Adds the environment's folders and the standard ones, and sets the digest. */
void fc_flags_finish(FcFlags *flags);

/* The option that names a folder of this kind. */
const char *fc_dirs_option(FcDirs kind);

/* Whether this machine has the header, in a standard folder. */
bool fc_is_system_header(const char *name);

/* Whether it is a header of ISO C or POSIX that means the same in any order and only once. */
bool fc_is_standard_header(const char *name);

/* Whether the C library provides it, so that a project's file of that name is a stand-in for other
 * systems. */
bool fc_is_libc_header(const char *name);
