#include "extract/c/worker/definitions.h"

#include "extract/c/lexer.h"

struct FcDefinitions {
    const FcDefinitions *earlier;
    GHashTable *macros; /* see fc_macros_add */
    GHashTable *met;
};

FcDefinitions *fc_definitions_new(const FcDefinitions *earlier)
{
    FcDefinitions definitions = {earlier, fc_words_new(g_free), fc_words_new(NULL)};
    return g_memdup2(&definitions, sizeof definitions);
}

void fc_definitions_free(FcDefinitions *definitions)
{
    g_hash_table_unref(definitions->met);
    g_hash_table_unref(definitions->macros);
    g_free(definitions);
}

void fc_definitions_add(FcDefinitions *definitions, FcSpan file)
{
    fc_macros_add(definitions->macros, file);
    g_hash_table_remove_all(definitions->met);
}

static bool is_new(FcDefinitions *definitions, FcSpan word)
{
    return !g_hash_table_contains(definitions->met, &word) &&
           fc_words_put(definitions->met, word, NULL);
}

static void follow(FcDefinitions *definitions, FcSpan name, void (*note)(FcSpan, void *),
                   void *data)
{
    for (const FcDefinitions *level = definitions; level; level = level->earlier) {
        const char *bodies = g_hash_table_lookup(level->macros, &name);
        FcSpan rest = fc_span_of_string(bodies ? bodies : "");

        for (FcSpan word; fc_word_next(&rest, &word);)
            if (is_new(definitions, word)) {
                note(word, data);
                follow(definitions, word, note, data);
            }
    }
}

void fc_definitions_follow(FcDefinitions *definitions, FcSpan name,
                           void (*note)(FcSpan word, void *data), void *data)
{
    if (is_new(definitions, name))
        follow(definitions, name, note, data);
}
