#include "cli/report/tally.h"

#include "cli/report/text.h"

/* The header whose lack costs most, if that is at least half of what is uncounted. */
static const char *costliest_header(const FcTally *tally)
{
    const char *costliest = NULL;
    size_t most = 0;
    GHashTableIter headers;
    void *name = NULL, *cost = NULL;

    g_hash_table_iter_init(&headers, tally->by_missing_header);
    while (g_hash_table_iter_next(&headers, &name, &cost))
        if (!costliest || GPOINTER_TO_SIZE(cost) > most ||
            (GPOINTER_TO_SIZE(cost) == most && g_strcmp0(name, costliest) < 0)) {
            costliest = name;
            most = GPOINTER_TO_SIZE(cost);
        }
    return tally->database || 2 * most >= tally->n_uncounted ? costliest : NULL;
}

static void append_step(GString *text, const FcTally *tally)
{
    const char *header = costliest_header(tally);

    if (header)
        g_string_append_printf(
            text, ". Install or generate %s, or name its folder with --cflags -IFOLDER", header);
    else if (!tally->database && tally->n_uncounted + tally->n_doubtful > 0)
        g_string_append(text, ". For exact counts, make compile_commands.json with `bear -- make` "
                              "or `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`");
    else if (tally->n_uncounted > 0)
        g_string_append(text, ". Mend the errors that the rows' diagnostics name");
    else if (tally->n_left_out_files > 0)
        g_string_append(text, ". To count those, configure the build to compile them");
}

/* As in "; 2 files failed". Nothing if there is none. */
static void append_count(GString *text, size_t n, const char *noun, const char *fate)
{
    if (n > 0)
        g_string_append_printf(text, "; %zu %s%s %s", n, noun, fc_plural((double)n), fate);
}

char *fc_tally_summary(const FcTally *tally)
{
    GString *text = g_string_new(NULL);
    g_autofree char *unlisted = g_strconcat("left out, not in ", tally->database, NULL);

    g_string_printf(text, "counted %zu function%s in %zu file%s", tally->n_counted,
                    fc_plural((double)tally->n_counted), tally->n_files,
                    fc_plural((double)tally->n_files));
    if (tally->n_doubtful > 0)
        g_string_append_printf(text, " (%zu on guessed settings)", tally->n_doubtful);
    if (tally->n_uncounted > 0)
        g_string_append_printf(text, "; %zu not counted", tally->n_uncounted);
    append_count(text, tally->n_failed_files, "file", "failed");
    append_count(text, tally->n_flawed_files, "file",
                 "with an error between functions (see --by file)");
    append_count(text, tally->n_skipped_lines, "line", "skipped by #if");
    append_count(text, tally->n_left_out_files, "file", unlisted);
    append_count(text, tally->n_ignored_files, "file", "left out by .gitignore");
    append_step(text, tally);
    return g_string_free(text, false);
}
