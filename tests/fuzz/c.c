/* All that reads C without libclang. */
#include "extract/c/configure.h"
#include "extract/c/includes.h"
#include "extract/c/lexer.h"
#include "extract/c/unseen.h"
#include "tests/fuzz/harness.h"

void fuzz(FcSpan text)
{
    g_autoptr(GHashTable) guesses = fc_words_new(NULL), macros = fc_words_new(g_free);
    FcOutline *outline = fc_outline_new(text, true);
    g_autoptr(GString) copy = fuzz_string(text);

    fc_includes_of(text);
    g_free(fc_includes_lift(copy));
    g_string_free(fc_configure_names(outline->settings, guesses), true);
    fc_outline_free(outline);
    g_string_free(fc_configure_template(text, guesses), true);
    fc_macros_add(macros, text);
    g_hash_table_unref(fc_unseen_code(text, NULL, macros));
    for (FcSpan step; fc_step_next(&text, &step);)
        g_assert(step.start < step.end && step.end <= text.end);
}
