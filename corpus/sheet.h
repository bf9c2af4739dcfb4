/* Records as the rows of CSV or ARFF. A row holds the fields that are not lists or objects, the
 * members of those that are spread, the features, and the diagnostics as one cell.
 *
 * The columns are those of all the records together, so they are known only after the last. A row
 * is therefore written in two steps: a draft, and later the draft with the columns that it lacks.
 */
#pragma once

#include "corpus/record.h"

typedef enum { FC_SHEET_CSV, FC_SHEET_ARFF } FcSheetFormat;

typedef struct FcSheet FcSheet;

FcSheet *fc_sheet_new(FcSheetFormat format);
void fc_sheet_free(FcSheet *sheet);

size_t fc_sheet_count_columns(const FcSheet *sheet);

/* Appends the record's draft, which is not text. */
void fc_sheet_draft(FcSheet *sheet, const FcRecord *record, GString *drafts);

void fc_sheet_write_header(const FcSheet *sheet, GString *out);

/* Appends a row for each whole draft at the start of `drafts`, and removes those. */
void fc_sheet_write_rows(const FcSheet *sheet, GString *drafts, GString *out);

/* Whether CSV has an apostrophe before this text, lest a spreadsheet take it for a formula. */
bool fc_needs_formula_guard(const char *text);
