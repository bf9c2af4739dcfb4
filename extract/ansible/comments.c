#include "extract/ansible/comments.h"

/* Nothing after the line of the last # needs to be walked. */
FcCommentFinder fc_comment_finder(FcArena *arena, FcSpan text, GArray *found)
{
    const char *hash = memrchr(text.start, '#', fc_span_length(text));
    const char *end = hash ? memchr(hash, '\n', (size_t)(text.end - hash)) : text.start;
    return (FcCommentFinder){arena, {text.start, end ? end : text.end}, .found = found};
}

static bool is_before(const FcCommentFinder *finder, size_t line, size_t column)
{
    return finder->rest.start < finder->rest.end &&
           (finder->line < line || (finder->line == line && finder->column < column));
}

/* YAML 1.1 also ends a line at U+0085, U+2028 and U+2029. */
static bool is_at_line_break(FcSpan rest)
{
    if ((unsigned char)*rest.start < 0x80)
        return *rest.start == '\n' || (*rest.start == '\r' && !fc_span_starts(rest, "\r\n"));
    return fc_span_starts(rest, "\xC2\x85") || fc_span_starts(rest, "\xE2\x80\xA8") ||
           fc_span_starts(rest, "\xE2\x80\xA9");
}

static void step(FcCommentFinder *finder)
{
    bool is_break = is_at_line_break(finder->rest);

    finder->line += is_break;
    finder->column = is_break ? 0 : finder->column + 1;
    do
        finder->rest.start++;
    while (finder->rest.start < finder->rest.end && (*finder->rest.start & 0xC0) == 0x80);
}

void fc_comments_skip(FcCommentFinder *finder, size_t line, size_t column)
{
    while (is_before(finder, line, column))
        step(finder);
}

void fc_comments_collect(FcCommentFinder *finder, size_t line, size_t column)
{
    while (is_before(finder, line, column)) {
        if (*finder->rest.start != '#') {
            step(finder);
            continue;
        }
        FcComment comment = {.line = (int)finder->line + 1};
        const char *start = finder->rest.start + 1;
        fc_comments_skip(finder, finder->line + 1, 0);
        comment.text =
            fc_arena_text(finder->arena, fc_span_trim((FcSpan){start, finder->rest.start}));
        g_array_append_val(finder->found, comment);
    }
}
