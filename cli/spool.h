/* CSV or ARFF on its way out. The header needs every record, so the rows wait: in memory while they
 * are few, and then in a nameless temporary file. */
#pragma once

#include "cli/destination.h"
#include "corpus/sheet.h"

typedef struct FcSpool FcSpool;

FcSpool *fc_spool_new(FcSheetFormat format, FcDestination *destination);
void fc_spool_free(FcSpool *spool);

void fc_spool_add(FcSpool *spool, const FcRecord *record);

/* Writes the rows that wait. The first call fixes the columns: a later row with another fails. */
bool fc_spool_flush(FcSpool *spool, GError **error);
