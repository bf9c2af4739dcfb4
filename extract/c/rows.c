#include "extract/c/rows.h"

#include "extract/c/bodies.h"

#include <math.h>

#define FIND_HEADER "Install or generate that header, or name its folder with --cflags -IFOLDER."

static void explain(FcRecord *record, const char *name, const char *subject, FcProblem problem,
                    const FcCompilation *compilation)
{
    const char *missing = compilation->survey->missing;

    if (missing)
        fc_diagnose(record->diagnostics, name, problem.line,
                    "%s not counted, since '%s' was not found: %s\n" FIND_HEADER, subject, missing,
                    problem.message);
    else
        fc_diagnose(record->diagnostics, name, problem.line, "%s not counted: %s\n%s", subject,
                    problem.message,
                    compilation->checkout->guesses
                        ? "Give the build's flags, in compile_commands.json or --cflags."
                        : "Check that Clang can compile the file.");
}

static void tally_function(FcTally *tally, FcFound found)
{
    void *missing = (void *)g_intern_string(found.compilation->survey->missing);
    bool is_uncounted = found.measured->problem.message;

    tally->n_counted += !is_uncounted;
    tally->n_uncounted += is_uncounted;
    if (missing)
        g_hash_table_insert(tally->by_missing_header, missing,
                            GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(
                                                 tally->by_missing_header, missing)) +
                                             is_uncounted));
}

static GString *text_of(const FcRoster *roster)
{
    return fc_source_read(roster->compilation->checkout->sources, roster->source, NULL);
}

static int count_lines(const GString *text)
{
    return fc_span_count(fc_span_of(text), '\n') +
           (text->len > 0 && text->str[text->len - 1] != '\n');
}

/* All of a header whose functions this configuration never includes. */
static int skipped_lines_of(const FcRoster *roster)
{
    g_autoptr(GString) text = roster->part ? NULL : text_of(roster);

    if (roster->part)
        return fc_part_skipped_lines(roster->part, 1, G_MAXINT);
    return text && fc_has_bodies(fc_span_of(text)) ? count_lines(text) : 0;
}

/* Counts the file. Returns false, after reporting it, if its parse failed. */
static bool tally_file(const FcRoster *roster, FcRowsSetup setup)
{
    const FcCompilation *compilation = roster->compilation;

    if (compilation->error && compilation->source == roster->source) {
        setup.tally->n_failed_files++;
        setup.sink.failure(setup.sink.data, compilation->error);
        return false;
    }
    setup.tally->n_files += roster->part != NULL;
    setup.tally->n_flawed_files += roster->part && roster->part->problem.message;
    setup.tally->n_skipped_lines += (size_t)skipped_lines_of(roster);
    for (size_t i = 0; i < roster->functions->len; i++)
        tally_function(setup.tally, g_array_index(roster->functions, FcFound, i));
    return true;
}

static FcRecord *function_row(FcFound found, const char *name)
{
    const FcMeasured *function = found.measured;
    FcRecord *record = fc_record_new("function");
    g_autofree char *id = g_strconcat(name, ":", function->name, NULL);

    fc_json_add_text(record->fields, "id", id);
    fc_json_add_text(record->fields, "file", name);
    fc_json_add_text(record->fields, "function", function->name);
    fc_json_add_number(record->fields, "line", function->line);
    fc_json_add_number(record->fields, "last_line", fc_found_last_line(found));
    fc_json_add_number(
        record->fields, "skipped_lines",
        fc_part_skipped_lines(found.part, function->line, fc_found_last_line(found)));
    for (int i = 0; i < FC_N_FUNCTION_MEASURES; i++)
        fc_record_add_feature(record, fc_measure_name(i),
                              function->measures[i] < 0 ? NAN : (double)function->measures[i]);
    if (function->problem.message) {
        g_autofree char *subject = g_strconcat(function->name, " is", NULL);
        explain(record, name, subject, function->problem, found.compilation);
    } else if (function->measures[FC_STATEMENTS] < 0) {
        fc_diagnose(record->diagnostics, name, function->line,
                    "%s cannot be lowered as GenProg would\nIts other features hold.",
                    function->name);
    }
    return record;
}

static void note_guess(FcRecord *record, const char *name, FcFound found, const char *guess)
{
    const char *missing = found.compilation->survey->missing;

    if (missing)
        fc_diagnose(record->diagnostics, name, found.measured->line,
                    "the counts of %s rest on %s, which the missing '%s' might set\n" FIND_HEADER,
                    found.measured->name, guess, missing);
    else
        fc_diagnose(record->diagnostics, name, found.measured->line,
                    "the counts of %s rest on a guess at %s\nGive the build's "
                    "compile_commands.json to be sure.",
                    found.measured->name, guess);
}

/* For each function, the setting that its counts rest on, or NULL. */
static const char **find_guesses(const FcRoster *roster, FcRowsSetup setup)
{
    const char **guesses = g_new0(const char *, roster->functions->len + 1);
    g_autoptr(GString) text = setup.doubts && roster->functions->len > 0 ? text_of(roster) : NULL;
    if (!text)
        return guesses;

    g_autoptr(GHashTable) rivals = fc_doubts_of_rivals(setup.doubts, roster, fc_span_of(text));
    FcLines lines = {fc_span_of(text), 0};
    for (size_t i = 0; i < roster->functions->len; i++) {
        FcFound found = g_array_index(roster->functions, FcFound, i);
        FcSpan name = fc_span_of_string(found.measured->name);
        FcSpan definition =
            fc_lines_between(&lines, found.measured->first_line, fc_found_last_line(found));

        if (found.measured->problem.message)
            continue;
        guesses[i] = g_hash_table_contains(rivals, &name)
                         ? g_hash_table_lookup(rivals, &name)
                         : fc_doubts_about(setup.doubts, found.compilation, definition);
        setup.tally->n_doubtful += guesses[i] != NULL;
    }
    return guesses;
}

void fc_function_rows(const FcRoster *roster, FcRowsSetup setup)
{
    if (!tally_file(roster, setup))
        return;
    g_autofree const char **guesses = find_guesses(roster, setup);

    for (size_t i = 0; i < roster->functions->len; i++) {
        FcFound found = g_array_index(roster->functions, FcFound, i);
        g_autoptr(FcRecord) record = function_row(found, setup.name);
        if (guesses[i])
            note_guess(record, setup.name, found, guesses[i]);
        setup.sink.record(setup.sink.data, record);
    }
}

static void sum_functions(const FcRoster *roster, const char *name, double *sums, FcRecord *record)
{
    for (size_t i = 0; i < roster->functions->len; i++) {
        FcFound found = g_array_index(roster->functions, FcFound, i);
        for (int k = 0; k < FC_N_FUNCTION_MEASURES; k++) {
            double value =
                found.measured->measures[k] < 0 ? NAN : (double)found.measured->measures[k];
            sums[k] = k != FC_NESTING                   ? sums[k] + value
                      : isnan(value) || value > sums[k] ? value
                                                        : sums[k];
        }
        if (found.measured->problem.message && record->diagnostics->len == 0) {
            g_autofree char *subject = g_strconcat(found.measured->name, " is", NULL);
            explain(record, name, subject, found.measured->problem, found.compilation);
        }
    }
    sums[FC_FUNCTIONS] = roster->functions->len;
}

void fc_file_row(const FcRoster *roster, FcRowsSetup setup)
{
    g_autoptr(FcRecord) record = fc_record_new("file");
    g_autoptr(GString) text = text_of(roster);
    g_autofree const char **guesses = find_guesses(roster, setup);
    double sums[FC_N_FILE_MEASURES] = {0};
    bool is_parsed = tally_file(roster, setup);

    sum_functions(roster, setup.name, sums, record);
    if (!is_parsed)
        fc_diagnose_error(record->diagnostics, setup.name, roster->compilation->error);
    else if (roster->part && roster->part->problem.message && record->diagnostics->len == 0)
        explain(record, setup.name, "the file is", roster->part->problem, roster->compilation);
    for (int i = 0; i < FC_N_FILE_MEASURES && record->diagnostics->len > 0; i++)
        sums[i] = NAN;
    sums[FC_LINES] = text ? (double)count_lines(text) : NAN;
    for (size_t i = 0; i < roster->functions->len && record->diagnostics->len == 0; i++)
        if (guesses[i])
            note_guess(record, setup.name, g_array_index(roster->functions, FcFound, i),
                       guesses[i]);

    fc_json_add_text(record->fields, "id", setup.name);
    fc_json_add_text(record->fields, "file", setup.name);
    fc_json_add_number(record->fields, "skipped_lines",
                       is_parsed ? (double)skipped_lines_of(roster) : NAN);
    for (int i = 0; i < FC_N_FILE_MEASURES; i++)
        fc_record_add_feature(record, fc_measure_name(i), sums[i]);
    setup.sink.record(setup.sink.data, record);
}
