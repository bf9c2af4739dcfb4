/* Records as JSON Lines and CSV. */
#pragma once

#include "corpus/record.h"

void fc_write_jsonl(GString *out, const FcRecord *record);

/* A CSV row holds the fields that are not lists or objects, the features, and the diagnostics as
 * one cell. The first record sets the columns of all. */
typedef struct {
    GPtrArray *fields; /* their names; NULL until the header is written */
} FcCsvWriter;

void fc_write_csv(FcCsvWriter *writer, GString *out, const FcRecord *record);
void fc_csv_writer_clear(FcCsvWriter *writer);

/* A field that is neither a list nor an object. */
bool fc_field_is_flat(const cJSON *field);

/* What starts a formula in a spreadsheet. Text that starts so is written after an apostrophe. */
#define FC_FORMULA_STARTS "=+-@\t\r"
