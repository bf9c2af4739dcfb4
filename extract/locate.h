/* A program's id map, and the places of edits, as records. */
#pragma once

#include "corpus/record.h"
#include "extract/idmap.h"

/* One record for each function. */
void fc_locate_functions(const FcIdMap *map, FcSink sink);

/* One record for each statement that the edits in `name` change, as in "d(7) a(21,65)". */
bool fc_locate_edits(const FcIdMap *map, const char *name, FcSink sink, GError **error);

/* Whether an argument is written as an edit. */
bool fc_is_edit(const char *argument);
