/* Bytes in a model file: base64 text, with the XXH3 hash of that text as `xxh3` beside it. */
#pragma once

#include "corpus/json.h"
#include "forest/matrix.h"

void fc_pack(cJSON *object, const char *name, const void *bytes, size_t size);

/* As fc_json_parse, but the trees' text in `parameters` stays in `text`, which must outlive it. */
cJSON *fc_parse_packed(const char *text, size_t length, size_t *stop);

/* Of the base64 text; 0 if it is absent. */
size_t fc_packed_length(const cJSON *object, const char *name);

/* Owned by the caller, and followed by eight more that may be read. NULL if they are absent or
 * damaged. */
guchar *fc_unpack(const cJSON *object, const char *name, size_t *size);

/* A matrix's values, row by row, as little-endian floats. It has no rows if they are damaged. */
void fc_pack_rows(cJSON *object, const FcMatrix *rows);
FcMatrix fc_unpack_rows(const cJSON *object, size_t n_columns);
