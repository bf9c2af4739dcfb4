/* A file's content, read in place. */
#pragma once

#include "extract/git/repository.h"
#include "extract/source/span.h"

/* Whether its header says that it is past FC_MAX_FILE_MIB. */
bool fc_blob_is_too_large(git_repository *repository, const git_oid *id);

/* `text` lasts as long as the blob. `path` is for messages. */
git_blob *fc_blob_read(git_repository *repository, const git_oid *id, const char *path,
                       FcSpan *text, GError **error);
