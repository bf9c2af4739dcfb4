/* GenProg's options, as a log repeats them or a configuration file gives them. */
#pragma once

#include "extract/source/span.h"

typedef GArray FcSettings; /* borrows the text that it was read from */

FcSettings *fc_settings_new(void);

/* Adds one `--name value` line. A later value replaces an earlier one. */
void fc_settings_add(FcSettings *settings, FcSpan line);

/* The name in line number `position`, such as "--seed". */
char *fc_settings_name(const FcSettings *settings, size_t position);

/* The value, without a log's quotes and escapes; a copy of `fallback` if absent or empty. */
char *fc_settings_text(const FcSettings *settings, const char *name, const char *fallback);
double fc_settings_number(const FcSettings *settings, const char *name, double fallback);
bool fc_settings_flag(const FcSettings *settings, const char *name);
