/* Bytes in a model file: base64 text, with the XXH3 hash of that text as `xxh3` beside it. */
#pragma once

#include "corpus/json.h"
#include "forest/matrix.h"

void fc_pack(cJSON *object, const char *name, const void *bytes, size_t size);

/* As fc_json_parse, but the trees' text in `parameters` stays in `text`, which must outlive it. */
cJSON *fc_parse_packed(const char *text, size_t length, size_t *stop);

/* Lent by its JSON object. */
typedef struct {
    const char *text, *checksum;
    size_t length; /* of the text */
    size_t size;   /* of the bytes; 0 if the member is absent or of a wrong length */
} FcPacked;

FcPacked fc_packed_member(const cJSON *object, const char *name);

enum { FC_PACKED_SLACK = 16 };

/* Writes the bytes, and then FC_PACKED_SLACK zeros. False if they are absent or damaged. */
bool fc_unpack(FcPacked packed, guchar *bytes);

/* A matrix's values, row by row, as little-endian floats. It has no rows if they are damaged. */
void fc_pack_rows(cJSON *object, const FcMatrix *rows);
FcMatrix fc_unpack_rows(const cJSON *object, size_t n_columns);
