/* The log is read line by line. Lines that no rule knows are skipped, since forks of GenProg add
 * their own, and captured output holds whatever the compiler and the tests print. */
#include "extract/genprog/log.h"

#include "corpus/number.h"
#include "extract/genprog/edit.h"
#include "extract/genprog/literal.h"
#include "extract/source/file.h"

#include <math.h>

#define FIRST_LINE "GenProg Version:"
#define FIRST_OPTION "--allow-coverage-fail false" /* the first line before 3.1 */

typedef struct {
    FcLog *log;
    FcLines lines;
    int stop_after;
    GHashTable *uncompilable; /* names marked so far */
    bool has_search;
    bool takes_variants;
    bool has_footer;
    bool has_stopped;
    int population_line;
    int restart_line; /* where a second run begins in the same file */
} Parser;

static double take_number(FcSpan *text)
{
    FcSpan word = fc_span_take_word(text);
    double number = NAN;
    return fc_number_parse(word.start, fc_span_length(word), &number) ? number : NAN;
}

static bool in_initial_population(const Parser *parser)
{
    return parser->log->generation_starts->len == 1;
}

/* The name that starts at `start`, which may run on past its line. */
static FcSpan take_name(const Parser *parser, const char *start, FcSpan *after)
{
    *after = (FcSpan){start, parser->lines.rest.end};
    return fc_name_take(after);
}

/* TAB path {" " path} " " name " fails to compile" */
static void read_compile_mark(Parser *parser, FcSpan line)
{
    while (line.start < line.end) {
        FcSpan after;
        fc_span_take_word(&line);
        fc_span_skip_blanks(&line);
        FcSpan name = take_name(parser, line.start, &after);

        fc_span_skip_blanks(&after);
        if (name.end > name.start && fc_span_starts(after, "fails to compile"))
            g_hash_table_add(parser->uncompilable, fc_span_copy(name));
        line.start = MIN(name.end, line.end);
    }
}

/* A repeated failure is not marked again, so a name once marked stays marked. */
static void add_member(Parser *parser, const char *name_start)
{
    FcSpan after;
    FcMember member = {take_name(parser, name_start, &after), true};

    if (g_hash_table_size(parser->uncompilable) > 0) {
        g_autofree char *name = fc_span_copy(member.name);
        member.compiles = !g_hash_table_contains(parser->uncompilable, name);
    }
    g_array_append_val(parser->log->members, member);
}

/* TAB fitness {other measures} " " name */
static void read_variant(Parser *parser, FcSpan line)
{
    FcSpan rest = line;
    fc_span_skip_blanks(&rest);
    bool has_digit = rest.start < rest.end && (g_ascii_isdigit(*rest.start) || *rest.start == '-');
    double fitness = has_digit ? take_number(&rest) : NAN;

    if (isnan(fitness)) {
        if (in_initial_population(parser))
            read_compile_mark(parser, line);
        return;
    }
    for (fc_span_skip_blanks(&rest); rest.start < rest.end && !g_ascii_isalpha(*rest.start);) {
        fc_span_take_word(&rest);
        fc_span_skip_blanks(&rest);
    }
    if (!fc_name_starts(rest))
        return;
    g_array_append_val(parser->log->fitness, fitness);
    g_ptr_array_add(parser->log->name_starts, (void *)rest.start);
    if (in_initial_population(parser))
        add_member(parser, rest.start);
}

static void begin_generation(Parser *parser, G_GNUC_UNUSED FcSpan rest)
{
    FcLog *log = parser->log;

    if (log->status != FC_INCOMPLETE)
        return;
    log->n_generations_done = (int)log->generation_starts->len;
    parser->has_stopped = log->n_generations_done > parser->stop_after;
    parser->takes_variants = true;
    if (!parser->has_stopped)
        g_array_append_val(log->generation_starts, log->fitness->len);
}

static void begin_population(Parser *parser, FcSpan rest)
{
    parser->has_search = true;
    parser->population_line = parser->lines.number;
    begin_generation(parser, rest);
}

/* Some forks list their elite again, in the very form of variant lines. */
static void pause_variants(Parser *parser, G_GNUC_UNUSED FcSpan rest)
{
    parser->takes_variants = false;
}

static void end_search(Parser *parser, FcStatus status)
{
    if (parser->log->status == FC_INCOMPLETE)
        parser->log->status = status;
    parser->takes_variants = false;
}

static void end_unrepaired(Parser *parser, G_GNUC_UNUSED FcSpan rest)
{
    end_search(parser, FC_NOT_REPAIRED);
}

static void end_repaired(Parser *parser, FcSpan rest)
{
    if (parser->log->status != FC_REPAIRED)
        parser->log->repair = fc_span_trim(rest);
    parser->log->status = FC_REPAIRED;
    parser->takes_variants = false;
}

static void end_aborted(Parser *parser, FcSpan reason)
{
    FcLines ahead = parser->lines;

    while (fc_span_length(fc_span_trim(reason)) == 0 && fc_lines_next(&ahead, &reason))
        continue;
    reason = fc_span_trim(reason);
    if (parser->log->status == FC_INCOMPLETE)
        fc_diagnose(
            parser->log->diagnostics, parser->log->path, ahead.number, "GenProg aborted: %.*s\n%s",
            (int)MIN(fc_span_length(reason), 200), reason.start,
            fc_span_find(reason, "Sys.Break")
                ? "It was interrupted, as by Ctrl-C."
                : "Remove the cause and run it again. docs/first-run.md lists the usual ones.");
    end_search(parser, FC_ABORTED);
}

static void read_search(Parser *parser, FcSpan rest)
{
    parser->has_search = true;
    if (fc_span_find(rest, "ends (no repair)"))
        end_search(parser, FC_NOT_REPAIRED);
}

static void read_version(Parser *parser, G_GNUC_UNUSED FcSpan rest)
{
    parser->log->is_gapped = true;
}

static void read_statements(Parser *parser, FcSpan rest)
{
    parser->log->n_statements = take_number(&rest);
    parser->log->statements_line = parser->lines.number;
}

/* 2.x prints its next free id. */
static void read_next_id(Parser *parser, FcSpan rest)
{
    read_statements(parser, rest);
    parser->log->n_statements--;
}

static void read_weighted(Parser *parser, FcSpan rest)
{
    parser->log->n_weighted = take_number(&rest);
    parser->log->weights_line = parser->lines.number;
}

static void read_total_weight(Parser *parser, FcSpan rest)
{
    parser->log->total_weight = take_number(&rest);
}

static void read_heavy(Parser *parser, FcSpan rest)
{
    parser->log->n_heavy = take_number(&rest);
}

static void read_seconds(Parser *parser, FcSpan rest)
{
    parser->log->seconds = take_number(&rest);
    parser->has_footer = true;
}

/* name " (code bank/base file; atoms [" first "," last "])" */
static void read_file(Parser *parser, FcSpan rest)
{
    static const char marker[] = " (code bank/base file; atoms [";
    FcSpan range = {fc_span_find(rest, marker), rest.end};
    FcLoggedFile file = {.line = parser->lines.number};

    if (fc_span_find(rest, ".cache: loaded"))
        parser->log->cache_line = parser->lines.number;
    if (!range.start)
        return;
    rest.end = range.start;
    fc_span_skip(&range, marker);
    if (fc_span_take_int(&range, &file.first_id) && fc_span_skip(&range, ",") &&
        fc_span_take_int(&range, &file.last_id) && file.first_id <= file.last_id) {
        file.name = fc_span_copy(rest);
        g_array_append_val(parser->log->files, file);
    }
}

/* The first rule whose prefix matches reads the rest of the line. */
static const struct {
    const char *prefix;
    void (*read)(Parser *parser, FcSpan rest);
} rules[] = {
    {"search: initial population", begin_population},
    {"search: generation ", begin_generation},
    {"search: genetic algorithm ends", end_unrepaired},
    {"search: ", read_search},
    {"Elite size:", pause_variants},
    {"reached maximum evals", end_unrepaired},
    {"No repair found.", end_unrepaired},
    {"Repair Found:", end_repaired},
    {"ABORT:", end_aborted},
    {"Wall-Clock Seconds Elapsed:", read_seconds},
    {FIRST_LINE, read_version},
    {"stmt_count:", read_next_id},
    {"cilrep: from_source: post: stmt_count:", read_statements},
    {"cilRep: stmt_count =", read_statements},
    {"cilRep: stmts in weighted_path =", read_weighted},
    {"cilRep: stmts in weighted_path with weight >= 1.0 =", read_heavy},
    {"cilRep: total weight =", read_total_weight},
    {"cilRep: ", read_file},
};

static bool opens_log(FcSpan line)
{
    return fc_span_starts(line, FIRST_LINE) || fc_span_starts(line, FIRST_OPTION);
}

static void read_line(Parser *parser, FcSpan line)
{
    if (line.start == line.end)
        return;
    if (*line.start == '\t') {
        if (parser->takes_variants)
            read_variant(parser, line);
        return;
    }
    if (parser->log->statements_line > 0 && opens_log(line)) {
        parser->restart_line = parser->lines.number;
        parser->has_stopped = true;
        return;
    }
    if (fc_span_starts(line, "--")) {
        if (parser->log->statements_line == 0)
            fc_settings_add(parser->log->settings, line);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (*line.start == *rules[i].prefix && fc_span_skip(&line, rules[i].prefix)) {
            rules[i].read(parser, line);
            return;
        }
    }
    fc_span_take_word(&line); /* the name that GenProg was started by */
    if (fc_span_skip(&line, " aborting: "))
        end_aborted(parser, line);
}

static int compare_files(const void *first, const void *second)
{
    return ((const FcLoggedFile *)first)->first_id - ((const FcLoggedFile *)second)->first_id;
}

/* From 3.2 on, `original` comes first and every generation has the size of the population. Before,
 * crossover added a varying number, and only the next generation's line shows that one is over. */
static bool last_generation_is_done(const FcLog *log)
{
    int last = fc_log_last_generation(log);
    double size = fc_settings_number(log->settings, "--popsize", NAN);

    if (log->members->len == 0)
        return false;
    if (last == 0)
        return log->members->len >= size;
    guint logged = log->fitness->len - g_array_index(log->generation_starts, guint, last);
    return fc_span_is(g_array_index(log->members, FcMember, 0).name, "original") &&
           logged >= size - fmod(size, 2);
}

/* The search went on, so the missing variants were lost on the way from GenProg to here. */
static void check_population(FcLog *log, int line)
{
    double size = fc_settings_number(log->settings, "--popsize", 1);

    if (log->n_generations_done == 0 || log->members->len >= size)
        return;
    log->n_generations_done = 0;
    fc_diagnose(log->diagnostics, log->path, line,
                "only %u of the %g initial variants can be read\n"
                "Use the log as GenProg wrote it. A variant's line starts with a tab.",
                log->members->len, size);
}

static void finish(Parser *parser)
{
    FcLog *log = parser->log;

    if (parser->has_footer)
        end_search(parser, parser->has_search ? FC_NOT_REPAIRED : FC_ABORTED);
    if (last_generation_is_done(log))
        log->n_generations_done = (int)log->generation_starts->len;
    check_population(log, parser->population_line);
    log->n_lines = parser->lines.number;

    g_array_sort(log->files, compare_files);
    if (log->files->len > 0)
        log->is_gapped |= g_array_index(log->files, FcLoggedFile, log->files->len - 1).last_id >
                          log->n_statements;
}

bool fc_log_is_recognised(FcSpan head)
{
    FcLines lines = {.rest = head};

    if (fc_literal_starts(head))
        lines.rest.start += 2;
    if (fc_span_is(fc_span_trim(head), "b''"))
        return true;
    /* A configuration file has options too, but no quotes, and no `false`. */
    for (FcSpan line; fc_lines_next(&lines, &line);)
        if (opens_log(line) || fc_span_starts(line, "--program \"") ||
            fc_span_starts(line, "cilRep: stmt_count"))
            return true;
    return false;
}

bool fc_is_compressed_ending(const char *ending)
{
    return ending &&
           g_strv_contains((const char *const[]){".gz", ".bz2", ".xz", ".zst", NULL}, ending);
}

/* Nothing, or less than GenProg's first line. */
static bool is_just_begun(FcSpan text)
{
    g_autofree char *start = g_strndup(text.start, MIN(fc_span_length(text), 32));
    return strlen(start) == fc_span_length(text) &&
           (g_str_has_prefix(FIRST_LINE, start) || g_str_has_prefix(FIRST_OPTION, start));
}

FcLog *fc_log_parse(const char *path, GString *text, int stop_after, GError **error)
{
    g_autoptr(FcLog) log = fc_log_new(path, text);
    bool is_whole = !fc_literal_starts(fc_span_of(text)) || fc_literal_decode(text);

    if (fc_is_compressed_ending(strrchr(path, '.'))) {
        fc_fail(error, path, 0, "this log is compressed\nUnpack it.");
        return NULL;
    }
    if (!fc_log_is_recognised(fc_span_of(text)) && !is_just_begun(fc_span_of(text))) {
        fc_fail(error, path, 1, "this is not a GenProg log (repair.debug.SEED)\n" FC_HOW_TO_START);
        return NULL;
    }

    /* A last line with no newline may be half written. */
    const char *last_newline = memrchr(text->str, '\n', text->len);
    FcSpan whole_lines = {text->str, last_newline ? last_newline + 1 : text->str};
    g_autoptr(GHashTable) marked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Parser parser = {log, {.rest = whole_lines}, stop_after, .uncompilable = marked};

    for (FcSpan line; !parser.has_stopped && fc_lines_next(&parser.lines, &line);)
        read_line(&parser, line);
    if (parser.restart_line > 0) {
        fc_fail(error, path, parser.restart_line,
                "a second run begins here\nKeep one run in a file, as GenProg's own "
                "repair.debug.SEED does.");
        return NULL;
    }
    finish(&parser);

    /* Before the search, GenProg writes a test's name, runs it, and only then ends the line. */
    bool awaits_test = !parser.has_search && *whole_lines.end == '\t';
    is_whole &= fc_span_length(whole_lines) == text->len || awaits_test;
    if (text->len == 0)
        fc_diagnose(log->diagnostics, path, 1,
                    "the log is empty\nGenProg has only just started, was killed, or ran with "
                    "--quiet. Wait, or run it again.");
    else if (!is_whole && !parser.has_stopped && !parser.has_footer)
        fc_diagnose(log->diagnostics, path, log->n_lines + 1,
                    "the log is cut off in this line, which is left out\n"
                    "Unless GenProg is still writing it, copy the whole log again.");
    return g_steal_pointer(&log);
}

FcLog *fc_log_read(const char *path, int stop_after, GError **error)
{
    GString *text = fc_read_file(path, error);
    return text ? fc_log_parse(path, text, stop_after, error) : NULL;
}
