/* The formats that a table reader chooses between. */
#pragma once

#include "corpus/builder.h"

/* The text that has arrived and has not been read. Unless it is final, it ends with a line. */
typedef struct {
    const char *name;
    const char *text, *end;
    int line; /* on which `text` lies */
    bool is_final;
} FcInput;

typedef struct {
    /* Whether text that starts so is in this format. */
    bool (*is_recognised)(const char *text, const char *end);
    void *(*open)(FcBuilder *builder);

    /* Reads every whole row, and leaves `input` at the first that is not. */
    bool (*read)(void *state, FcInput *input, GError **error);
    void (*close)(void *state);
} FcTableFormat;

extern const FcTableFormat fc_json_format, fc_arff_format, fc_csv_format;

static inline bool fc_is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* Just past the line's LF, CRLF or CR, or `end`. */
static inline const char *fc_next_line(const char *text, const char *end)
{
    while (text < end && !fc_is_line_end(*text))
        text++;
    if (end - text > 1 && text[0] == '\r' && text[1] == '\n')
        text++;
    return text < end ? text + 1 : end;
}

static inline const char *fc_skip_byte_order_mark(const char *text, const char *end)
{
    return end - text >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}
