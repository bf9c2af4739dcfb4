/* Telling lines of code from blank lines and comments, in YAML or C, without parsing either. */
#pragma once

#include "extract/source/span.h"

typedef struct {
    FcLines lines;
    bool is_yaml, is_in_comment;
} FcCodeLines;

FcCodeLines fc_code_lines(const char *path, FcSpan text);

/* Lines count from 0, and must be asked about in rising order. */
bool fc_is_code_line(FcCodeLines *lines, guint32 number);
