#include "extract/c/unseen.h"

#include "extract/c/lexer.h"

typedef enum { UNSEEN, COUNTED, SKIPPED_INSIDE } Sight;

static guint8 *sight_of_lines(int n_lines, const FcRoster *roster)
{
    guint8 *sights = g_new0(guint8, (size_t)n_lines + 1);

    for (size_t i = 0; roster && i < roster->functions->len; i++) {
        FcFound found = g_array_index(roster->functions, FcFound, i);
        int last = MIN(fc_found_last_line(found), n_lines);
        for (int line = found.measured->first_line;
             !found.measured->problem.message && line <= last; line++)
            sights[line] =
                fc_part_skipped_lines(found.part, line, line) > 0 ? SKIPPED_INSIDE : COUNTED;
    }
    return sights;
}

typedef struct {
    GHashTable *pieces;
    FcDigest digest;
    int line; /* 0 while no piece is open */
} Reader;

static void end_piece(Reader *reader)
{
    if (reader->line > 0)
        g_hash_table_insert(reader->pieces, g_memdup2(&reader->digest, sizeof reader->digest),
                            GINT_TO_POINTER(reader->line));
    *reader = (Reader){.pieces = reader->pieces};
}

GHashTable *fc_unseen_code(FcSpan text, const FcRoster *roster)
{
    g_autofree guint8 *sights = sight_of_lines(fc_span_count(text, '\n') + 1, roster);
    Reader reader = {.pieces =
                         g_hash_table_new_full(fc_digest_hash, fc_digest_equal, g_free, NULL)};
    const char *counted_to = text.start;
    int line = 1, depth = 0;
    char last = 0;

    for (FcToken token; fc_token_next(&text, &token);) {
        char first = *token.text.start;

        line += fc_span_count((FcSpan){counted_to, token.text.start}, '\n');
        counted_to = token.text.start;
        if (token.kind == FC_TOKEN_DIRECTIVE)
            continue;
        /* An old-style definition has a semicolon before its brace. */
        bool opens_body = first == '{' && (depth > 0 || last == ')' || last == ';');
        depth = sights[line] == UNSEEN ? depth + opens_body - (first == '}' && depth > 0) : 0;
        if (depth > 0 || sights[line] == SKIPPED_INSIDE) {
            reader.digest = fc_digest_join(reader.digest, fc_digest_of(token.text));
            reader.line = reader.line > 0 ? reader.line : line;
        } else {
            end_piece(&reader);
        }
        last = first;
    }
    end_piece(&reader);
    return reader.pieces;
}
