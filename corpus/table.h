/* Rows held by column. A table does not change once it is built. */
#pragma once

#include "corpus/record.h"

#include <math.h>

typedef struct {
    char *name;         /* as fixcast spells it, if it knows the name */
    bool is_feature;    /* otherwise a field such as `id` or `label` */
    double *numbers;    /* NaN when unknown */
    const char **texts; /* fields only; NULL when unknown. Equal texts are equal pointers */
} FcColumn;

typedef struct {
    char *name; /* where it came from, for messages */
    size_t n_rows;
    size_t n_columns;
    FcColumn *columns;
    int *lines; /* each row's line in its file */
    GStringChunk *strings;
} FcTable;

/* Whether the text is JSON or ARFF, or has a header with names that fixcast knows. */
bool fc_table_is_recognised(const char *text, size_t length);

/* Reads JSON Lines, ARFF or CSV, whichever `text` holds. */
FcTable *fc_table_parse(const char *name, const char *text, size_t length, GError **error);

/* The same from a file, or from standard input for "-". */
FcTable *fc_table_read(const char *path, GError **error);

/* The table that writing `records` and reading them back would give. */
FcTable *fc_table_from_records(const char *name, const GPtrArray *records);

void fc_table_free(FcTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcTable, fc_table_free)

/* The column of that name in any letter case, with a space or `-` for `_`; or NULL. */
const FcColumn *fc_table_feature(const FcTable *table, const char *name);
const FcColumn *fc_table_field(const FcTable *table, const char *name);

/* Puts row numbers in the order of their `id`, which is the same for one run and for its shards
 * joined. Rows that tie, or have none, keep the order that they had. */
void fc_table_order_rows(const FcTable *table, size_t *rows, size_t n);

/* A cell of a column that may be absent. */
static inline double fc_column_number(const FcColumn *column, size_t row)
{
    return column ? column->numbers[row] : NAN;
}

static inline const char *fc_column_text(const FcColumn *column, size_t row)
{
    return column && column->texts ? column->texts[row] : NULL;
}
