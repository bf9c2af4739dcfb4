#include "cli/fixes.h"

#include "corpus/table.h"
#include "extract/source/file.h"

#define HOW_TO_LIST "Give one commit's hash on each line, or a table with a `commit` column."

/* The hash that opens a line, as in `git log --oneline`; empty if there is none. */
static FcSpan leading_hash(FcSpan line)
{
    fc_span_skip(&line, "\"");
    FcSpan hash = {line.start, line.start};

    while (hash.end < line.end && g_ascii_isxdigit(*hash.end))
        hash.end++;
    bool is_whole = hash.end == line.end || strchr(" \t,;\"", *hash.end);
    size_t length = fc_span_length(hash);
    return is_whole && length >= GIT_OID_MINPREFIXLEN && length <= GIT_OID_HEXSZ ? hash
                                                                                 : (FcSpan){0};
}

static bool add_hash(GPtrArray *hashes, FcSpan text, const char *path, int line, GError **error)
{
    FcSpan hash = leading_hash(text);

    if (!hash.start)
        return fc_fail(error, path, line, "'%.*s' is not a commit's hash\n" HOW_TO_LIST,
                       (int)MIN(fc_span_length(text), 60), text.start);
    g_ptr_array_add(hashes, fc_span_copy(hash));
    return true;
}

static bool read_list(const char *path, FcSpan text, GPtrArray *hashes, GError **error)
{
    fc_span_skip(&text, "\xEF\xBB\xBF");
    FcLines lines = {text, 0};

    for (FcSpan line; fc_lines_next(&lines, &line);) {
        line = fc_span_trim(line);
        if (fc_span_length(line) > 0 && *line.start != '#' &&
            !add_hash(hashes, line, path, lines.number, error))
            return false;
    }
    return true;
}

static bool read_column(const FcTable *table, GPtrArray *hashes, GError **error)
{
    const FcColumn *column = fc_table_field(table, "commit");

    if (!column)
        return fc_fail(error, table->name, 0, "this table has no `commit` column\n" HOW_TO_LIST);
    for (size_t row = 0; row < table->n_rows; row++)
        if (column->texts[row] && !add_hash(hashes, fc_span_of_string(column->texts[row]),
                                            table->name, table->lines[row], error))
            return false;
    return true;
}

static bool read_hashes(const char *path, GPtrArray *hashes, GError **error)
{
    g_autoptr(GString) text = fc_read_input(path, error);
    g_autoptr(GError) cause = NULL;

    if (!text)
        return false;
    if (!strchr(text->str, '\n'))
        g_strdelimit(text->str, "\r", '\n');
    if (!read_list(path, fc_span_of(text), hashes, &cause)) {
        if (!fc_table_is_recognised(text->str, text->len) && !strcasestr(text->str, "commit")) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        g_autoptr(FcTable) table = fc_table_parse(path, text->str, text->len, error);
        g_ptr_array_set_size(hashes, 0);
        if (!table || !read_column(table, hashes, error))
            return false;
    }
    return hashes->len > 0 || fc_fail(error, path, 0, "this names no commit\n" HOW_TO_LIST);
}

bool fc_read_fix_rule(const FcHistoryChoices *choices, FcFixRule *rule, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (choices->fixes && choices->fix_pattern)
        return fc_fail(error, NULL, 0, "--fixes and --fix-pattern each name the fixes\nGive one.");
    if (choices->fixes) {
        rule->hashes = g_ptr_array_new_with_free_func(g_free);
        return read_hashes(choices->fixes, rule->hashes, error);
    }
    /* Unicode's words would hide "bug" in a language that is written with no spaces. */
    const char *pattern = choices->fix_pattern ? choices->fix_pattern : FC_FIX_PATTERN;
    rule->pattern = g_regex_new(pattern,
                                G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE |
                                    (g_str_is_ascii(pattern) ? G_REGEX_RAW : 0),
                                0, &cause);
    return rule->pattern ||
           fc_fail(error, NULL, 0,
                   "--fix-pattern: %s\nIt is a Perl regular expression, such as '^fix\\b'.",
                   cause->message);
}

void fc_fix_rule_clear(FcFixRule *rule)
{
    g_clear_pointer(&rule->pattern, g_regex_unref);
    g_clear_pointer(&rule->hashes, g_ptr_array_unref);
}
