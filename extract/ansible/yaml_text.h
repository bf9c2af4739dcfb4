/* Where libyaml would read a text otherwise than Ansible or an editor does. */
#pragma once

#include "extract/source/span.h"

/* Takes off a byte order mark, makes each lone CR a LF, and respells JSON's surrogate pairs. */
void fc_yaml_mend(GString *text);

/* libyaml compares each %TAG with all before it, and copies one into each tag that names it. */
bool fc_yaml_has_long_directives(FcSpan text);

/* The length of the line break that the text starts with, or 0. YAML 1.1 also ends a line at
 * U+0085, U+2028 and U+2029. */
size_t fc_yaml_break_length(FcSpan text);

/* Of int: the lines that end in one of those three, counted as libyaml does, from 0. */
GArray *fc_yaml_odd_breaks(FcSpan text);

/* The number that an editor gives to one of libyaml's lines. */
int fc_yaml_line(const GArray *odd_breaks, size_t line);
