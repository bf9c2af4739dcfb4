/* 128-bit digests, which stand for contents and for whole sets of inputs. */
#pragma once

#include "extract/source/span.h"

typedef struct {
    guint64 low, high;
} FcDigest;

FcDigest fc_digest_of(FcSpan bytes);

/* A digest of the two, in this order. */
FcDigest fc_digest_join(FcDigest first, FcDigest second);

static inline FcDigest fc_digest_with(FcDigest digest, const char *text)
{
    return fc_digest_join(digest, fc_digest_of(fc_span_of_string(text)));
}

/* 32 hexadecimal digits, owned by the caller. */
char *fc_digest_text(FcDigest digest);

/* These two also serve a GHashTable. */
guint fc_digest_hash(const void *digest);
gboolean fc_digest_equal(const void *first, const void *second);
