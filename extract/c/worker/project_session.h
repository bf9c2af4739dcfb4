/* Surveys a project's files, each with its own flags. The client has planned which of them share a
 * precompiled opening, so this keeps one at a time, and checks that it suits each file. */
#pragma once

#include "corpus/json.h"

typedef struct FcProjectSession FcProjectSession;

FcProjectSession *fc_project_session_new(void);
void fc_project_session_free(FcProjectSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcProjectSession, fc_project_session_free)

/* surveyor.c writes the request, and survey.c reads the reply. NULL with no error if libclang
 * gives up. */
cJSON *fc_project_session_survey(FcProjectSession *session, const cJSON *request, GError **error);
