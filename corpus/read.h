/* Reads a table as it arrives: JSON Lines, ARFF or CSV, whichever it holds. */
#pragma once

#include "corpus/table.h"

typedef struct FcTableReader FcTableReader;

/* `head` is what has been read already, and must outlive the reader. The rest comes from
 * `descriptor`, which stays the caller's; -1 if there is no more. */
FcTableReader *fc_table_reader_new(const char *name, const char *head, size_t head_length,
                                   int descriptor);
void fc_table_reader_free(FcTableReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcTableReader, fc_table_reader_free)

/* The rows of the next megabyte or so, with the columns met so far. Neighbouring rows of one `bug`
 * stay together. NULL at the end, or with an error; a table with no rows is one. */
FcTable *fc_table_reader_next(FcTableReader *reader, GError **error);
