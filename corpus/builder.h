/* Turns cells into a table. Every format goes through here, so a table reads the same in all. */
#pragma once

#include "corpus/table.h"

enum { FC_MAX_COLUMNS = 10000 };

typedef struct FcBuilder FcBuilder;
typedef struct FcDraftColumn FcDraftColumn;

FcBuilder *fc_builder_new(const char *name);
void fc_builder_free(FcBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcBuilder, fc_builder_free)

/* Whether fixcast gives the name a meaning, in any letter case. */
bool fc_builder_knows(const char *name);

/* The column of that name, made on first use. NULL past FC_MAX_COLUMNS. */
FcDraftColumn *fc_builder_column(FcBuilder *builder, const char *name, int line, GError **error);

void fc_builder_start_row(FcBuilder *builder, int line);

/* Cells of the current row. A cell that is never set is unknown. */
void fc_builder_set_number(FcBuilder *builder, FcDraftColumn *column, double number);
void fc_builder_set_text(FcBuilder *builder, FcDraftColumn *column, const char *text,
                         size_t length);

/* Fails on text among a column's numbers, and on a label that is not 1, 0 or unknown. */
FcTable *fc_builder_finish(FcBuilder *builder, GError **error);
