/* Sets of statement ids, as sorted arrays of int. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef GArray FcIds;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcIds, g_array_unref)

FcIds *fc_ids_new(void);
void fc_ids_add(FcIds *ids, int id);

/* Sorts what was added and drops repeats. The functions below need that done. */
void fc_ids_settle(FcIds *ids);
bool fc_ids_contain(const FcIds *ids, int id);

/* The position of the first id that is not below `id`. */
size_t fc_ids_rank(const FcIds *ids, int id);

static inline int fc_ids_at(const FcIds *ids, size_t position)
{
    return g_array_index(ids, int, position);
}
