#include "forest/learners/packing.h"

#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static char *checksum_of(const char *text, size_t length)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", XXH3_64bits(text, length));
}

void fc_pack(cJSON *object, const char *name, const void *bytes, size_t size)
{
    g_autofree char *text = g_base64_encode(bytes, size);
    g_autofree char *checksum = checksum_of(text, strlen(text));

    cJSON_AddStringToObject(object, "xxh3", checksum);
    cJSON_AddStringToObject(object, name, text);
}

guchar *fc_unpack(const cJSON *object, const char *name, size_t *size)
{
    const char *text = fc_json_text(object, name);
    g_autofree char *checksum = text ? checksum_of(text, strlen(text)) : NULL;

    return text && g_strcmp0(checksum, fc_json_text(object, "xxh3")) == 0
               ? g_base64_decode(text, size)
               : NULL;
}

void fc_pack_rows(cJSON *object, const FcMatrix *rows)
{
    fc_pack(object, "rows", rows->values, rows->n_rows * rows->n_columns * sizeof(float));
}

FcMatrix fc_unpack_rows(const cJSON *object, size_t n_columns)
{
    size_t size = 0;
    g_autofree float *values = (void *)fc_unpack(object, "rows", &size);

    if (!values || size % (n_columns * sizeof(float)) != 0)
        return (FcMatrix){0};
    for (size_t i = 0; i < size / sizeof(float); i++)
        if (!isfinite(values[i]))
            return (FcMatrix){0};
    return (FcMatrix){size / sizeof(float) / n_columns, n_columns, g_steal_pointer(&values), NULL};
}
