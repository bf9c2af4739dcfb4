/* Which function, file and line each statement id of a program stands for. */
#pragma once

#include "extract/c/parser.h"
#include "extract/c/shape.h"
#include "extract/genprog/faults.h"
#include "extract/genprog/program.h"

typedef struct {
    const FcProgramFile *file;
    const char *name;
    FcIds *ids;
    char *shape;               /* of `written`, as this run's CIL lowered it */
    const FcFunction *written; /* in the source; NULL if that is missing or not to be trusted */
    const FcFunction *instrumented; /* in coverage.c; NULL if the map was made without it */
} FcOwner;

typedef struct {
    GArray *owners;       /* of FcOwner: the functions, in id order */
    GArray *places;       /* of FcPlace; NULL if the source of some function is lacking */
    GHashTable *owner_of; /* id -> position in `owners`, plus 1 */
    GPtrArray *units;     /* keeps the functions alive */
} FcIdMap;

FcNumbering fc_numbering_of(const FcLog *log);

/* Numbers the files, of FcProgramFile, as one program. The map borrows them.
 * NULL, with a diagnostic, if one does not parse cleanly. */
FcIdMap *fc_idmap_of_sources(const GArray *files, FcNumbering numbering, FcCil cil,
                             FcParser *parser, FcDiagnostics *diagnostics);

/* From the instrumented copies alone. NULL if any is missing. */
FcIdMap *fc_idmap_of_probes(const GArray *files, FcParser *parser, FcDiagnostics *diagnostics);

/* A run's map: from coverage.c where it exists, and otherwise by numbering the sources.
 * NULL, with a diagnostic, if neither agrees with the log. */
FcIdMap *fc_idmap_of_run(const FcLog *log, const GArray *files, FcParser *parser,
                         FcDiagnostics *diagnostics);

void fc_idmap_free(FcIdMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcIdMap, fc_idmap_free)

static inline const FcOwner *fc_idmap_at(const FcIdMap *map, size_t position)
{
    return &g_array_index(map->owners, FcOwner, position);
}

/* NULL if the program has no such statement. */
const FcOwner *fc_idmap_owner(const FcIdMap *map, int id);

/* The file that a position lies in. */
const char *fc_owner_file(const FcOwner *owner, FcPosition position);
