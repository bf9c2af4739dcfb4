#include "forest/learners/packing.h"

#include "forest/lanes.h"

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

FcPacked fc_packed_member(const cJSON *object, const char *name)
{
    const char *text = fc_json_text(object, name);
    size_t length = text ? (size_t)(strchrnul(text, '"') - text) : 0; /* as it ends in its file */

    if (length == 0 || length % 4 != 0)
        return (FcPacked){0};
    return (FcPacked){text, fc_json_text(object, "xxh3"), length,
                      length / 4 * 3 - (text[length - 1] == '=') - (text[length - 2] == '=')};
}

/* Each range of digits corrects the offset of the one before. A table or a branch would stop the
 * compiler from using vector instructions. */
FC_ALWAYS_INLINE guchar value_of(guchar digit)
{
    enum { PLUS = 62 - '+', SLASH = 63 - '/', FIGURE = 52 - '0', UPPER = -'A', LOWER = 26 - 'a' };

    return (guchar)(digit + PLUS + (-(digit >= '/') & (SLASH - PLUS)) +
                    (-(digit >= '0') & (FIGURE - SLASH)) + (-(digit >= 'A') & (UPPER - FIGURE)) +
                    (-(digit >= 'a') & (LOWER - UPPER)));
}

/* GLib's decoder allows for white space and pieces, and takes many times as long. */
FC_VECTORISED static void decode(const guchar *restrict text, size_t n_groups,
                                 guchar *restrict bytes)
{
    for (size_t i = 0; i < n_groups; i++) {
        guchar a = value_of(text[4 * i]), b = value_of(text[4 * i + 1]),
               c = value_of(text[4 * i + 2]), d = value_of(text[4 * i + 3]);
        bytes[3 * i] = (guchar)(a << 2 | (b >> 4 & 3));
        bytes[3 * i + 1] = (guchar)(b << 4 | (c >> 2 & 15));
        bytes[3 * i + 2] = (guchar)(c << 6 | (d & 63));
    }
}

bool fc_unpack(FcPacked packed, guchar *bytes)
{
    g_autofree char *checksum = packed.size > 0 ? checksum_of(packed.text, packed.length) : NULL;

    if (!checksum || g_strcmp0(checksum, packed.checksum) != 0)
        return false;
    decode((const guchar *)packed.text, packed.length / 4, bytes);
    memset(bytes + packed.size, 0, FC_PACKED_SLACK);
    return true;
}

void fc_pack_rows(cJSON *object, const FcMatrix *rows)
{
    fc_pack(object, "rows", rows->values, rows->n_rows * rows->n_columns * sizeof(float));
}

FcMatrix fc_unpack_rows(const cJSON *object, size_t n_columns)
{
    FcPacked packed = fc_packed_member(object, "rows");
    size_t size = packed.size;
    g_autofree float *values = g_malloc(size + FC_PACKED_SLACK);

    if (!fc_unpack(packed, (guchar *)values) || size % (n_columns * sizeof(float)) != 0)
        return (FcMatrix){0};
    for (size_t i = 0; i < size / sizeof(float); i++)
        if (!isfinite(values[i]))
            return (FcMatrix){0};
    return (FcMatrix){size / sizeof(float) / n_columns, n_columns, g_steal_pointer(&values), NULL};
}
