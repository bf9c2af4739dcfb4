/* GenProg's options, as a log repeats them or a configuration file gives them. */
#pragma once

#include "corpus/json.h"
#include "extract/source/span.h"

typedef GArray FcSettings; /* borrows the text that it was read from */

FcSettings *fc_settings_new(void);

/* Adds one `--name value` line. A later value replaces an earlier one. */
void fc_settings_add(FcSettings *settings, FcSpan line);

/* The value, without a log's quotes and escapes; a copy of `fallback` if absent or empty. */
char *fc_settings_text(const FcSettings *settings, const char *name, const char *fallback);
double fc_settings_number(const FcSettings *settings, const char *name, double fallback);
bool fc_settings_flag(const FcSettings *settings, const char *name);

/* An object of every option, in the order of first mention. */
cJSON *fc_settings_to_json(const FcSettings *settings);
