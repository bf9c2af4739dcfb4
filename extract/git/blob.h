/* A file's content, read in place. */
#pragma once

#include "extract/git/repository.h"
#include "extract/source/span.h"

/* `text` lasts as long as the blob. */
static inline git_blob *fc_blob_read(git_repository *repository, const git_oid *id, FcSpan *text,
                                     GError **error)
{
    git_blob *blob = NULL;

    if (git_blob_lookup(&blob, repository, id) != 0) {
        fc_repository_fail(repository, "a past version of a file", error);
        return NULL;
    }
    text->start = git_blob_rawcontent(blob);
    text->end = text->start + git_blob_rawsize(blob);
    return blob;
}
