#include "extract/source/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

FcDigest fc_digest_of(FcSpan bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.start, fc_span_length(bytes));
    return (FcDigest){hash.low64, hash.high64};
}

FcDigest fc_digest_join(FcDigest first, FcDigest second)
{
    const FcDigest pair[] = {first, second};
    return fc_digest_of((FcSpan){(const char *)pair, (const char *)pair + sizeof pair});
}

char *fc_digest_text(FcDigest digest)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", digest.high,
                           digest.low);
}

guint fc_digest_hash(const void *digest)
{
    return (guint)((const FcDigest *)digest)->low;
}

gboolean fc_digest_equal(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(FcDigest)) == 0;
}
