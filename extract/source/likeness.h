/* Pairs what was removed with what was added: first by content, and then by the lines that they
 * share. As in Git, two are as alike as the weight of those lines, over the heavier one's. */
#pragma once

#include "extract/source/digest.h"
#include "extract/source/tree.h"

/* Git's own threshold for a rename. */
#define FC_FILE_LIKENESS 0.5

typedef struct {
    void *item;
    const char *name; /* those of one name pair first; may be NULL */
    guint8 content[FC_BLOB_ID_SIZE];
    GArray *lines; /* of guint64: a digest in the high half, and a weight in the low */
    size_t weight;
    bool is_paired;
} FcSpecimen;

typedef struct {
    GArray *removed, *added; /* of FcSpecimen. Pairing reorders them, and drops the paired. */
    GHashTable *origins;     /* an added item -> its removed one */
} FcPairing;

FcPairing fc_pairing_new(void);
void fc_pairing_clear(FcPairing *pairing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcPairing, fc_pairing_clear)

void fc_specimen_add_line(FcSpecimen *specimen, FcDigest line, guint32 weight);

/* This needs no lines, so they may be added afterwards, to just those that remain. */
void fc_pair_equals(FcPairing *pairing);

/* After that, pairs those that have `share` in common, the likest first. Past `max_pairs` possible
 * pairs, only those of one name are compared, and no more than that many. */
void fc_pair_likes(FcPairing *pairing, double share, size_t max_pairs);
