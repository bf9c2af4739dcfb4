/* Parses the programs of GenProg runs, which come one by one with no flags and no plan. It finds
 * for itself which of them can share a precompiled header, and keeps many such at once. */
#pragma once

#include "extract/c/parser.h"

typedef struct FcProgramSession FcProgramSession;

FcProgramSession *fc_program_session_new(void);
void fc_program_session_free(FcProgramSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcProgramSession, fc_program_session_free)

/* NULL with no error if libclang gives up. `folder` holds the headers that any worker has
 * precompiled; with NULL, the file is parsed alone. */
FcUnit *fc_program_session_parse(FcProgramSession *session, const char *path, FcParseMode mode,
                                 const char *folder, GError **error);
