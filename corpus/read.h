/* The formats that fc_table_parse chooses between. */
#pragma once

#include "corpus/builder.h"

bool fc_read_jsonl(FcBuilder *builder, const char *name, const char *text, size_t length,
                   GError **error);
bool fc_read_csv(FcBuilder *builder, const char *name, const char *text, size_t length,
                 GError **error);
/* Past white space, and lines that start as comments or Markdown fences do. */
const char *fc_skip_json_remarks(const char *text, const char *end);

bool fc_csv_is_recognised(const char *text, size_t length);
