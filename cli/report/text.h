/* Text for people to read. */
#pragma once

#include "corpus/json.h"

/* A copy in which nothing can act on a terminal. */
char *fc_text_printable(const char *text);
void fc_text_make_lines_printable(GString *text);

/* A field's value; "-" if it is unknown. */
char *fc_text_of_field(const cJSON *field);
char *fc_text_of_number(double number);

/* "s", unless there is one. */
const char *fc_plural(double count);

/* Appends printable lines of at most `width` characters, broken at spaces. */
void fc_text_append_wrapped(GString *out, const char *text, int indent, int width);

/* Of the terminal, within what reads well. */
int fc_text_width(int descriptor);
