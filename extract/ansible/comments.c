#include "extract/ansible/comments.h"

#include "extract/ansible/yaml_text.h"

/* Nothing after the line of the last # needs to be walked. */
FcCommentFinder fc_comment_finder(FcArena *arena, FcSpan text, const GArray *odd_breaks,
                                  GArray *found)
{
    const char *hash = memrchr(text.start, '#', fc_span_length(text));
    const char *end = hash ? memchr(hash, '\n', (size_t)(text.end - hash)) : text.start;
    return (FcCommentFinder){
        arena, {text.start, end ? end : text.end}, .odd_breaks = odd_breaks, .found = found};
}

static bool is_before(const FcCommentFinder *finder, FcYamlMark mark)
{
    return finder->rest.start < finder->rest.end &&
           (finder->at.line < mark.line ||
            (finder->at.line == mark.line && finder->at.column < mark.column));
}

static void step(FcCommentFinder *finder)
{
    FcYamlMark at = finder->at;

    finder->at = fc_yaml_break_length(finder->rest) > 0 ? (FcYamlMark){at.line + 1, 0}
                                                        : (FcYamlMark){at.line, at.column + 1};
    do
        finder->rest.start++;
    while (finder->rest.start < finder->rest.end && (*finder->rest.start & 0xC0) == 0x80);
}

static void skip_to(FcCommentFinder *finder, FcYamlMark mark)
{
    while (is_before(finder, mark))
        step(finder);
}

static FcYamlMark next_line(const FcCommentFinder *finder)
{
    return (FcYamlMark){finder->at.line + 1, 0};
}

/* Moves past one character, or the comment that it begins. */
static void take(FcCommentFinder *finder)
{
    const char *start = finder->rest.start;

    if (*start != '#') {
        step(finder);
        return;
    }
    FcComment comment = {.line = fc_yaml_line(finder->odd_breaks, finder->at.line)};
    skip_to(finder, next_line(finder));
    comment.text =
        fc_arena_text(finder->arena, fc_span_trim((FcSpan){start + 1, finder->rest.start}));
    g_array_append_val(finder->found, comment);
}

static void collect_to(FcCommentFinder *finder, FcYamlMark mark)
{
    while (is_before(finder, mark))
        take(finder);
}

void fc_comments_pass(FcCommentFinder *finder, FcYamlMark start, FcYamlMark end)
{
    bool is_in_property = false;

    for (collect_to(finder, start); is_before(finder, end); take(finder)) {
        char next = *finder->rest.start;
        bool is_gap = g_ascii_isspace(next) || next == '#';
        is_in_property = !is_gap && (is_in_property || next == '&' || next == '!');
        if (is_gap || is_in_property)
            continue;
        /* A comment may follow the | or > of a block scalar. */
        if (next == '|' || next == '>')
            collect_to(finder, next_line(finder));
        break;
    }
    skip_to(finder, end);
}

void fc_comments_finish(FcCommentFinder *finder)
{
    collect_to(finder, (FcYamlMark){G_MAXSIZE, 0});
}
