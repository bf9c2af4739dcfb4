#include "extract/kinship.h"

#include "extract/c/lexer.h"
#include "extract/genprog/instances.h"
#include "extract/source/digest.h"

struct FcKinship {
    GHashTable *authors; /* digest of a source -> its first author */
    GHashTable *parents; /* author -> an earlier name in the same group */
};

void fc_kinship_free(FcKinship *kinship)
{
    g_hash_table_unref(kinship->authors);
    g_hash_table_unref(kinship->parents);
    g_free(kinship);
}

static FcDigest digest_code(FcSpan text)
{
    g_autoptr(GString) code = g_string_sized_new(fc_span_length(text));

    for (FcToken token; fc_token_next(&text, &token);) {
        if (token.kind == FC_TOKEN_DIRECTIVE) /* which may hold a comment */
            text.start = token.text.end = token.text.start + 1;
        for (const char *c = token.text.start; c < token.text.end; c++)
            if (!g_ascii_isspace(*c))
                g_string_append_c(code, *c);
    }
    return fc_digest_of(fc_span_of(code));
}

const char *fc_kinship_group(const FcKinship *kinship, const char *author)
{
    for (const char *parent = author; parent;
         parent = g_hash_table_lookup(kinship->parents, author))
        author = parent;
    return author;
}

static void add_source(FcKinship *kinship, const FcInstance *instance)
{
    const char *author = instance->group;
    g_autofree char *path = g_strdup_printf("%s/%s.c", instance->trials->folder, instance->program);
    g_autoptr(GString) text = fc_read_file(path, NULL);
    if (!text)
        return;
    FcDigest code = digest_code(fc_span_of(text));
    const char *first_author = g_hash_table_lookup(kinship->authors, &code);
    if (!first_author) {
        g_hash_table_insert(kinship->authors, g_memdup2(&code, sizeof code), g_strdup(author));
        return;
    }
    const char *one = fc_kinship_group(kinship, author),
               *other = fc_kinship_group(kinship, first_author);
    int order = strcmp(one, other);
    if (order != 0)
        g_hash_table_insert(kinship->parents, g_strdup(order > 0 ? one : other),
                            g_strdup(order > 0 ? other : one));
}

FcKinship *fc_kinship_survey(const char *root, size_t *n_instances)
{
    g_autoptr(FcInstanceWalk) walk = fc_instance_walk_new(root);
    FcKinship kinship = {g_hash_table_new_full(fc_digest_hash, fc_digest_equal, g_free, g_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};

    for (*n_instances = 0;;) {
        g_autoptr(GArray) instances = fc_instance_walk_next(walk, 1, NULL);

        if (instances->len == 0)
            return g_memdup2(&kinship, sizeof kinship);
        *n_instances += instances->len;
        /* They are all of one folder, whose suites have one source. */
        const FcInstance *first = &g_array_index(instances, FcInstance, 0);
        if (first->trials->suite && first->program)
            add_source(&kinship, first);
    }
}
