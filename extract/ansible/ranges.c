#include "extract/ansible/ranges.h"

FcRanges *fc_ranges_add(FcPool *pool, FcRanges *lower, int first, int last)
{
    for (; lower && lower->last + 1 >= first; lower = lower->lower)
        first = MIN(first, lower->first);
    FcRanges *set = fc_pool_new(pool, FcRanges);
    *set = (FcRanges){first, last, lower, pool->len - 1};
    return set;
}

FcRanges *fc_ranges_unite(FcPool *pool, FcRanges *one, FcRanges *other)
{
    g_autoptr(GPtrArray) above = g_ptr_array_new();

    while (one && other && one != other) {
        FcRanges **higher = one->last >= other->last ? &one : &other;
        g_ptr_array_add(above, *higher);
        *higher = (*higher)->lower;
    }
    FcRanges *set = one ? one : other;
    for (size_t i = above->len; i-- > 0;) {
        const FcRanges *run = above->pdata[i];
        set = fc_ranges_add(pool, set, run->first, run->last);
    }
    return set;
}

size_t fc_numbers_below(const GArray *numbers, int limit)
{
    size_t low = 0, high = numbers->len;

    while (low < high) {
        size_t middle = (low + high) / 2;
        if (g_array_index(numbers, int, middle) < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
