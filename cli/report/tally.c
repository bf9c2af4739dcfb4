#include "cli/report/tally.h"

static const char *plural(size_t n)
{
    return n == 1 ? "" : "s";
}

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

char *fc_tally_summary(const FcTally *tally)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, "counted %zu function%s in %zu file%s", tally->n_counted,
                    plural(tally->n_counted), tally->n_files, plural(tally->n_files));
    if (tally->n_doubtful > 0)
        g_string_append_printf(text, " (%zu on guessed settings)", tally->n_doubtful);
    if (tally->n_uncounted > 0)
        g_string_append_printf(text, "; %zu not counted", tally->n_uncounted);
    if (tally->n_failed_files > 0)
        g_string_append_printf(text, "; %zu file%s failed", tally->n_failed_files,
                               plural(tally->n_failed_files));
    if (tally->n_flawed_files > 0)
        g_string_append_printf(text, "; %zu file%s with an error between functions (see --by file)",
                               tally->n_flawed_files, plural(tally->n_flawed_files));
    if (tally->n_skipped_lines > 0)
        g_string_append_printf(text, "; %zu line%s skipped by #if", tally->n_skipped_lines,
                               plural(tally->n_skipped_lines));
    if (tally->n_left_out_files > 0)
        g_string_append_printf(text, "; %zu file%s left out, not in %s", tally->n_left_out_files,
                               plural(tally->n_left_out_files), tally->database);
    if (tally->n_ignored_files > 0)
        g_string_append_printf(text, "; %zu file%s left out by .gitignore", tally->n_ignored_files,
                               plural(tally->n_ignored_files));
    append_step(text, tally);
    return g_string_free(text, false);
}
