#include "extract/source/ids.h"

FcIds *fc_ids_new(void)
{
    return g_array_new(false, false, sizeof(int));
}

void fc_ids_add(FcIds *ids, int id)
{
    g_array_append_val(ids, id);
}

static int compare_ids(const void *first, const void *second)
{
    int a = *(const int *)first, b = *(const int *)second;
    return (a > b) - (a < b);
}

void fc_ids_settle(FcIds *ids)
{
    guint kept = 0;

    g_array_sort(ids, compare_ids);
    for (size_t i = 0; i < ids->len; i++)
        if (kept == 0 || fc_ids_at(ids, i) != fc_ids_at(ids, kept - 1))
            g_array_index(ids, int, kept++) = fc_ids_at(ids, i);
    g_array_set_size(ids, kept);
}

size_t fc_ids_rank(const FcIds *ids, int id)
{
    size_t low = 0, high = ids->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (fc_ids_at(ids, middle) < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool fc_ids_contain(const FcIds *ids, int id)
{
    size_t position = fc_ids_rank(ids, id);
    return position < ids->len && fc_ids_at(ids, position) == id;
}
