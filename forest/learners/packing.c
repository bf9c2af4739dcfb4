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

/* Puts a number in place of each forest's text, and lists where that text starts. cJSON would
 * take longer over it than all the rest of loading does. */
static GString *leave_out_trees(const char *text, const char *end, GPtrArray *starts)
{
    static const char opening[] = "\"nodes\":\t\"";
    GString *rest = g_string_new(NULL);

    for (const char *at; (at = memmem(text, (size_t)(end - text), opening, strlen(opening)));) {
        const char *start = at + strlen(opening),
                   *quote = memchr(start, '"', (size_t)(end - start));
        if (!quote || memchr(start, '\\', (size_t)(quote - start)))
            break;
        g_string_append_len(rest, text, start - 1 - text);
        g_string_append_printf(rest, " %u ", starts->len);
        g_ptr_array_add(starts, (void *)start);
        text = quote + 1;
    }
    return starts->len > 0 ? g_string_append_len(rest, text, end - text) : rest;
}

cJSON *fc_parse_packed(const char *text, size_t length, size_t *stop)
{
    g_autoptr(GPtrArray) starts = g_ptr_array_new();
    g_autoptr(GString) rest = leave_out_trees(text, text + length, starts);
    g_autoptr(cJSON) json = fc_json_parse(rest->str, rest->len, stop);
    const cJSON *forests = fc_json_member(fc_json_member(json, "parameters"), "forests");
    cJSON *forest = NULL;
    guint n = 0;

    cJSON_ArrayForEach (forest, forests)
        if (n < starts->len && fc_json_number(forest, "nodes") == n)
            cJSON_ReplaceItemInObjectCaseSensitive(forest, "nodes",
                                                   cJSON_CreateStringReference(starts->pdata[n++]));
    /* Any other model, and the place of an error, need the text as it is. */
    return n > 0 && n == starts->len ? g_steal_pointer(&json) : fc_json_parse(text, length, stop);
}

/* Text that was left in its file ends with a quote. */
size_t fc_packed_length(const cJSON *object, const char *name)
{
    const char *text = fc_json_text(object, name);
    return text ? (size_t)(strchrnul(text, '"') - text) : 0;
}

/* GLib's decoder allows for white space and pieces, and is slower for it. */
static guchar *decode(const guchar *text, size_t length, size_t *size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t values[256] = {0};
    guchar *bytes = g_malloc0(length / 4 * 3 + 8), *out = bytes;

    for (uint32_t i = 0; i < 64; i++)
        values[(guchar)digits[i]] = i;
    for (const guchar *at = text; at < text + length; at += 4, out += 3) {
        uint32_t bits = GUINT32_TO_BE(values[at[0]] << 26 | values[at[1]] << 20 |
                                      values[at[2]] << 14 | values[at[3]] << 8);
        memcpy(out, &bits, sizeof bits);
    }
    *size = length / 4 * 3 - (text[length - 1] == '=') - (text[length - 2] == '=');
    return bytes;
}

guchar *fc_unpack(const cJSON *object, const char *name, size_t *size)
{
    const char *text = fc_json_text(object, name);
    size_t length = fc_packed_length(object, name);

    if (length == 0 || length % 4 != 0)
        return NULL;
    g_autofree char *checksum = checksum_of(text, length);
    return g_strcmp0(checksum, fc_json_text(object, "xxh3")) == 0
               ? decode((const guchar *)text, length, size)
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
