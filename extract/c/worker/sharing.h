/* Surveys a project's files, on the precompiled openings that the client has planned for them. */
#pragma once

#include "corpus/json.h"

typedef struct FcSharing FcSharing;

FcSharing *fc_sharing_new(void);
void fc_sharing_free(FcSharing *sharing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcSharing, fc_sharing_free)

/* surveyor.c writes the request, and survey.c reads the reply. NULL with no error if libclang
 * gives up. */
cJSON *fc_sharing_survey(FcSharing *sharing, const cJSON *request, GError **error);
