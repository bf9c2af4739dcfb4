/* Telling lines of code from blank lines and comments, in YAML or C, without parsing either. */
#pragma once

#include "extract/source/span.h"

typedef struct {
    FcLines lines;
    bool is_yaml, is_in_comment;
} FcCodeLines;

/* A file that is not C is read as YAML. */
FcCodeLines fc_code_lines(const char *path, FcSpan text);

/* Takes the next line that holds code. Its number is then `lines->lines.number`, from 1. */
bool fc_code_lines_next(FcCodeLines *lines, FcSpan *line);
