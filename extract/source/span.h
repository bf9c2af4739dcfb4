/* Pieces of a text that someone else owns, and a walk over its lines. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *start;
    const char *end;
} FcSpan;

static inline FcSpan fc_span_of(const GString *text)
{
    return (FcSpan){text->str, text->str + text->len};
}

static inline FcSpan fc_span_of_string(const char *string)
{
    return (FcSpan){string, string + strlen(string)};
}

static inline size_t fc_span_length(FcSpan span)
{
    return (size_t)(span.end - span.start);
}

static inline char *fc_span_copy(FcSpan span)
{
    return g_strndup(span.start, fc_span_length(span));
}

static inline bool fc_span_starts(FcSpan span, const char *prefix)
{
    return fc_span_length(span) >= strlen(prefix) &&
           memcmp(span.start, prefix, strlen(prefix)) == 0;
}

static inline bool fc_span_ends(FcSpan span, const char *suffix)
{
    return fc_span_length(span) >= strlen(suffix) &&
           memcmp(span.end - strlen(suffix), suffix, strlen(suffix)) == 0;
}

static inline bool fc_span_is(FcSpan span, const char *text)
{
    return fc_span_length(span) == strlen(text) && fc_span_starts(span, text);
}

static inline const char *fc_span_find(FcSpan span, const char *text)
{
    return memmem(span.start, fc_span_length(span), text, strlen(text));
}

static inline int fc_span_count(FcSpan span, char wanted)
{
    int n = 0;
    for (const char *c = span.start; c < span.end; c++)
        n += *c == wanted;
    return n;
}

/* Moves past `prefix`, if the span starts with it. */
static inline bool fc_span_skip(FcSpan *span, const char *prefix)
{
    if (!fc_span_starts(*span, prefix))
        return false;
    span->start += strlen(prefix);
    return true;
}

static inline void fc_span_skip_blanks(FcSpan *span)
{
    while (span->start < span->end && (*span->start == ' ' || *span->start == '\t'))
        span->start++;
}

static inline FcSpan fc_span_trim(FcSpan span)
{
    fc_span_skip_blanks(&span);
    while (span.end > span.start && g_ascii_isspace(span.end[-1]))
        span.end--;
    return span;
}

/* Takes the next run of characters that are not blanks. */
static inline FcSpan fc_span_take_word(FcSpan *span)
{
    fc_span_skip_blanks(span);
    FcSpan word = {span->start, span->start};
    while (word.end < span->end && *word.end != ' ' && *word.end != '\t')
        word.end++;
    span->start = word.end;
    return word;
}

static inline bool fc_is_word_part(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

/* Takes a run of at most nine digits. */
static inline bool fc_span_take_int(FcSpan *span, int *number)
{
    const char *start = span->start;
    for (*number = 0; span->start < span->end && g_ascii_isdigit(*span->start); span->start++) {
        if (span->start - start == 9)
            return false;
        *number = *number * 10 + (*span->start - '0');
    }
    return span->start > start;
}

/* For sorting and searching an array of strings. */
static inline int fc_compare_words(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

typedef struct {
    FcSpan rest;
    int number; /* of the line last taken */
} FcLines;

/* Takes the next line, without its LF or CRLF. */
static inline bool fc_lines_next(FcLines *lines, FcSpan *line)
{
    if (lines->rest.start >= lines->rest.end)
        return false;
    const char *newline = memchr(lines->rest.start, '\n', fc_span_length(lines->rest));
    *line = (FcSpan){lines->rest.start, newline ? newline : lines->rest.end};
    if (line->end > line->start && line->end[-1] == '\r')
        line->end--;
    lines->rest.start = newline ? newline + 1 : lines->rest.end;
    lines->number++;
    return true;
}

/* The text of lines `first` to `last`. Calls must not go back, since it moves up to `first`. */
static inline FcSpan fc_lines_between(FcLines *lines, int first, int last)
{
    FcSpan line;
    while (lines->number + 1 < first && fc_lines_next(lines, &line))
        continue;
    FcLines rest = *lines;
    while (rest.number < last && fc_lines_next(&rest, &line))
        continue;
    return (FcSpan){lines->rest.start, rest.rest.start};
}
