#include "extract/c/unseen.h"

#include "extract/c/bodies.h"

typedef enum { UNSEEN, COUNTED, SKIPPED_INSIDE } Sight;

static guint8 *sight_of_lines(int n_lines, const FcRoster *roster)
{
    guint8 *sights = g_new0(guint8, (size_t)n_lines + 1);

    for (size_t i = 0; roster && i < roster->functions->len; i++) {
        FcFound found = g_array_index(roster->functions, FcFound, i);
        int first = found.measured->first_line, last = MIN(fc_found_last_line(found), n_lines);
        bool has_skips = fc_part_skipped_lines(found.part, first, last) > 0;
        for (int line = first; !found.measured->problem.message && line <= last; line++)
            sights[line] = has_skips && fc_part_skipped_lines(found.part, line, line) > 0
                               ? SKIPPED_INSIDE
                               : COUNTED;
    }
    return sights;
}

typedef struct {
    GHashTable *pieces, *macros;
    GHashTable *used; /* the definitions that the piece has taken in */
    FcDigest digest;
    int line;     /* 0 while no piece is open */
    bool is_code; /* as against a declaration */
} Reader;

static void take_in(Reader *reader, FcSpan word)
{
    enum { MAX_MACROS = 1000 }; /* which also bounds the recursion */
    char *definitions = g_hash_table_lookup(reader->macros, &word);
    FcLines lines = {word, 0}; /* a literal may be spliced over CRLF in one version only */

    for (FcSpan line; fc_lines_next(&lines, &line);)
        reader->digest = fc_digest_join(reader->digest, fc_digest_of(line));
    if (!definitions || g_hash_table_size(reader->used) == MAX_MACROS ||
        !g_hash_table_add(reader->used, definitions))
        return;
    FcToken token;
    for (FcSpan rest = fc_span_of_string(definitions); fc_token_next(&rest, &token);)
        take_in(reader, token.text);
}

static void end_piece(Reader *reader)
{
    if (reader->is_code)
        g_hash_table_insert(reader->pieces, g_memdup2(&reader->digest, sizeof reader->digest),
                            GINT_TO_POINTER(reader->line));
    if (reader->line > 0)
        g_hash_table_remove_all(reader->used);
    *reader = (Reader){.pieces = reader->pieces, .macros = reader->macros, .used = reader->used};
}

GHashTable *fc_unseen_code(FcSpan text, const FcRoster *roster, GHashTable *macros)
{
    g_autofree guint8 *sights = sight_of_lines(fc_span_count(text, '\n') + 1, roster);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    Reader reader = {.pieces = g_hash_table_new_full(fc_digest_hash, fc_digest_equal, g_free, NULL),
                     .macros = macros,
                     .used = used};
    const char *counted_to = text.start;
    FcBodyWatch watch = {0};
    int line = 1;

    for (FcToken token; fc_token_next(&text, &token);) {
        line += fc_span_count((FcSpan){counted_to, token.text.start}, '\n');
        counted_to = token.text.start;
        if (token.kind == FC_TOKEN_DIRECTIVE)
            continue;
        if (sights[line] == UNSEEN)
            fc_body_watch(&watch, token.text);
        else
            watch = (FcBodyWatch){0};
        if (sights[line] != COUNTED) {
            take_in(&reader, token.text);
            reader.line = reader.line > 0 ? reader.line : line;
            reader.is_code |= watch.is_in_body || sights[line] == SKIPPED_INSIDE;
        }
        if (sights[line] == COUNTED || watch.has_ended)
            end_piece(&reader);
    }
    end_piece(&reader);
    return reader.pieces;
}
