#include "extract/genprog/kinship.h"

#include "extract/source/file.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct FcKinship {
    GHashTable *authors; /* digest of a source -> its first author */
    GHashTable *parents; /* author -> an earlier name in the same group */
};

FcKinship *fc_kinship_new(void)
{
    FcKinship *kinship = g_new(FcKinship, 1);
    kinship->authors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    kinship->parents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return kinship;
}

void fc_kinship_free(FcKinship *kinship)
{
    g_hash_table_unref(kinship->authors);
    g_hash_table_unref(kinship->parents);
    g_free(kinship);
}

static char *digest_code(FcSpan text)
{
    g_autoptr(GString) code = g_string_sized_new(fc_span_length(text));

    while (text.start < text.end) {
        const char *closing = fc_span_skip(&text, "/*")   ? "*/"
                              : fc_span_skip(&text, "//") ? "\n"
                                                          : NULL;
        if (closing) {
            const char *end = fc_span_find(text, closing);
            text.start = end ? end + strlen(closing) : text.end;
        } else if (!g_ascii_isspace(*text.start++)) {
            g_string_append_c(code, text.start[-1]);
        }
    }
    XXH128_hash_t hash = XXH3_128bits(code->str, code->len);
    return g_base64_encode((const guchar *)&hash, sizeof hash);
}

const char *fc_kinship_group(const FcKinship *kinship, const char *author)
{
    for (const char *parent = author; parent;
         parent = g_hash_table_lookup(kinship->parents, author))
        author = parent;
    return author;
}

void fc_kinship_add(FcKinship *kinship, const char *author, const char *source_path)
{
    g_autoptr(GString) text = fc_read_file(source_path, NULL);
    if (!text)
        return;
    g_autofree char *code = digest_code(fc_span_of(text));
    const char *first_author = g_hash_table_lookup(kinship->authors, code);
    if (!first_author) {
        g_hash_table_insert(kinship->authors, g_steal_pointer(&code), g_strdup(author));
        return;
    }
    const char *one = fc_kinship_group(kinship, author),
               *other = fc_kinship_group(kinship, first_author);
    int order = strcmp(one, other);
    if (order != 0)
        g_hash_table_insert(kinship->parents, g_strdup(order > 0 ? one : other),
                            g_strdup(order > 0 ? other : one));
}
