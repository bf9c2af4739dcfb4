#include "extract/git/renames.h"

#include "extract/git/blob.h"
#include "extract/source/file.h"
#include "extract/source/likeness.h"

enum { MAX_PAIRS = 250000 };

static const git_oid *blob_of(const FcPathChange *change)
{
    return git_oid_is_zero(&change->old_blob) ? &change->new_blob : &change->old_blob;
}

/* A line weighs its bytes. */
static bool read_lines(git_repository *repository, GArray *specimens, GError **error)
{
    for (size_t i = 0; i < specimens->len; i++) {
        FcSpecimen *specimen = &g_array_index(specimens, FcSpecimen, i);
        const FcPathChange *change = specimen->item;
        FcLines lines = {0};

        if (fc_blob_is_too_large(repository, blob_of(change)))
            continue; /* it may be excluded */
        g_autoptr(git_blob) blob =
            fc_blob_read(repository, blob_of(change), change->path, &lines.rest, error);
        if (!blob)
            return false;
        for (FcSpan line; fc_lines_next(&lines, &line);)
            fc_specimen_add_line(specimen, fc_digest_of(line), (guint32)fc_span_length(line) + 1);
    }
    return true;
}

bool fc_find_renames(git_repository *repository, GArray *changes, GError **error)
{
    g_auto(FcPairing) pairing = fc_pairing_new();

    for (size_t i = 0; i < changes->len; i++) {
        FcPathChange *change = &g_array_index(changes, FcPathChange, i);
        FcSpecimen specimen = {change, .name = fc_base_name(change->path)};
        memcpy(specimen.content, blob_of(change)->id, sizeof specimen.content);
        if (git_oid_is_zero(&change->old_blob))
            g_array_append_val(pairing.added, specimen);
        else if (git_oid_is_zero(&change->new_blob))
            g_array_append_val(pairing.removed, specimen);
    }
    fc_pair_equals(&pairing);
    if (pairing.removed->len > 0 && pairing.added->len > 0 &&
        !(read_lines(repository, pairing.removed, error) &&
          read_lines(repository, pairing.added, error)))
        return false;
    fc_pair_likes(&pairing, FC_FILE_LIKENESS, MAX_PAIRS);
    for (size_t i = 0; i < changes->len; i++) {
        FcPathChange *change = &g_array_index(changes, FcPathChange, i);
        const FcPathChange *origin = g_hash_table_lookup(pairing.origins, change);
        change->old_path = origin ? origin->path : NULL;
    }
    return true;
}
