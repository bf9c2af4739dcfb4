/* Records as aligned columns. */
#pragma once

#include "corpus/record.h"

typedef struct FcGrid FcGrid;

/* `columns` names fields or features. One in which no record has a value is not shown. */
FcGrid *fc_grid_new(const char *const *columns);
void fc_grid_free(FcGrid *grid);

void fc_grid_add(FcGrid *grid, const FcRecord *record);
void fc_grid_write(const FcGrid *grid, GString *out);
