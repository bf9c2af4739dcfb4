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
    enum { STRIDE = 512 }; /* so that a file with no LF is not searched to its end for each line */

    for (; text < end; text += MIN(STRIDE, end - text)) {
        size_t length = (size_t)MIN(STRIDE, end - text);
        const char *feed = memchr(text, '\n', length);
        const char *carriage = memchr(text, '\r', feed ? (size_t)(feed - text) : length);
        if (carriage)
            return carriage + 1 + (carriage + 1 < end && carriage[1] == '\n');
        if (feed)
            return feed + 1;
    }
    return end;
}

static inline const char *fc_skip_byte_order_mark(const char *text, const char *end)
{
    return end - text >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}
