/* compile_commands.json: which files a build compiles, and with what flags. */
#pragma once

#include "corpus/diagnostic.h"
#include "extract/c/flags.h"

typedef struct {
    char *path;
    GHashTable *by_file; /* the real path of each C file -> the FcFlags of its first command */
    GHashTable *flags;   /* owns the distinct ones, by their commands' words */
} FcDatabase;

/* `path` is the file or its folder. `more` words follow those of every command. */
FcDatabase *fc_database_read(const char *path, const GPtrArray *more, GError **error);
void fc_database_free(FcDatabase *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcDatabase, fc_database_free)

/* Whether it compiles a file under the folder. */
bool fc_database_covers(const FcDatabase *database, const char *folder);

/* The nearest database in the usual places that compiles a file under `folder`. NULL with no error
 * if there is none. */
FcDatabase *fc_database_find(const char *folder, const GPtrArray *more, GError **error);
