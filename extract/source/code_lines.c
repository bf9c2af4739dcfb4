#include "extract/source/code_lines.h"

#include "extract/source/file.h"

FcCodeLines fc_code_lines(const char *path, FcSpan text)
{
    return (FcCodeLines){.lines = {text, 0}, .is_yaml = !fc_is_c_or_header(path)};
}

static void skip_literal(FcSpan *line, char quote)
{
    while (line->start < line->end && *line->start != quote)
        line->start += *line->start == '\\' && line->start + 1 < line->end ? 2 : 1;
    line->start += line->start < line->end;
}

static bool holds_c(FcSpan line, bool *is_in_comment)
{
    bool is_code = false;

    if (!memchr(line.start, '/', fc_span_length(line)))
        return !*is_in_comment && fc_span_length(line) > 0;
    while (line.start < line.end) {
        if (fc_span_skip(&line, *is_in_comment ? "*/" : "/*")) {
            *is_in_comment = !*is_in_comment;
        } else if (*is_in_comment) {
            line.start++;
        } else if (fc_span_starts(line, "//")) {
            break;
        } else {
            char next = *line.start++;
            is_code |= !g_ascii_isspace(next);
            if (next == '"' || next == '\'')
                skip_literal(&line, next);
        }
    }
    return is_code;
}

bool fc_code_lines_next(FcCodeLines *lines, FcSpan *line)
{
    while (fc_lines_next(&lines->lines, line)) {
        *line = fc_span_trim(*line);
        if (lines->is_yaml ? fc_span_length(*line) > 0 && *line->start != '#'
                           : holds_c(*line, &lines->is_in_comment))
            return true;
    }
    return false;
}
