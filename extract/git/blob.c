#include "extract/git/blob.h"

#include "extract/source/file.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_odb, git_odb_free)

bool fc_blob_is_too_large(git_repository *repository, const git_oid *id)
{
    g_autoptr(git_odb) objects = NULL;
    git_object_t type = GIT_OBJECT_ANY;
    size_t size = 0;

    return git_repository_odb(&objects, repository) == 0 &&
           git_odb_read_header(&size, &type, objects, id) == 0 &&
           size > (size_t)FC_MAX_FILE_MIB << 20;
}

git_blob *fc_blob_read(git_repository *repository, const git_oid *id, const char *path,
                       FcSpan *text, GError **error)
{
    git_blob *blob = NULL;

    if (fc_blob_is_too_large(repository, id)) {
        fc_refuse_large_file(path, error);
    } else if (git_blob_lookup(&blob, repository, id) != 0) {
        fc_repository_fail(repository, path, error);
    } else {
        text->start = git_blob_rawcontent(blob);
        text->end = text->start + git_blob_rawsize(blob);
    }
    return blob;
}
