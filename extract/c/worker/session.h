/* libclang, as one worker holds it from file to file. */
#pragma once

#include "extract/c/parser.h"

typedef struct FcSession FcSession;

FcSession *fc_session_new(void);
void fc_session_free(FcSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcSession, fc_session_free)

/* NULL with no error if libclang gives up. */
FcUnit *fc_session_parse(FcSession *session, const char *path, FcParseMode mode, GError **error);
