#include "extract/source/likeness.h"

typedef struct {
    FcSpecimen *removed, *added;
    double likeness;
} Pair;

static void clear_specimen(void *specimen)
{
    g_clear_pointer(&((FcSpecimen *)specimen)->lines, g_array_unref);
}

FcPairing fc_pairing_new(void)
{
    FcPairing pairing = {g_array_new(false, false, sizeof(FcSpecimen)),
                         g_array_new(false, false, sizeof(FcSpecimen)),
                         g_hash_table_new(NULL, NULL)};

    g_array_set_clear_func(pairing.removed, clear_specimen);
    g_array_set_clear_func(pairing.added, clear_specimen);
    return pairing;
}

void fc_pairing_clear(FcPairing *pairing)
{
    g_array_unref(pairing->removed);
    g_array_unref(pairing->added);
    g_hash_table_unref(pairing->origins);
}

void fc_specimen_add_line(FcSpecimen *specimen, FcDigest line, guint32 weight)
{
    guint64 entry = line.low << 32 | weight;

    if (!specimen->lines)
        specimen->lines = g_array_new(false, false, sizeof entry);
    g_array_append_val(specimen->lines, entry);
    specimen->weight += weight;
}

static int by_content(const void *first, const void *second)
{
    return memcmp(((const FcSpecimen *)first)->content, ((const FcSpecimen *)second)->content,
                  FC_BLOB_ID_SIZE);
}

static int by_name(const void *first, const void *second)
{
    return g_strcmp0(((const FcSpecimen *)first)->name, ((const FcSpecimen *)second)->name);
}

static int by_content_and_name(const void *first, const void *second)
{
    int order = by_content(first, second);
    return order != 0 ? order : by_name(first, second);
}

static FcSpecimen *at(const GArray *specimens, size_t index)
{
    return &g_array_index(specimens, FcSpecimen, index);
}

static void keep_unpaired(GArray *specimens, GCompareFunc order)
{
    guint n_kept = 0;

    for (size_t i = 0; i < specimens->len; i++) {
        FcSpecimen specimen = *at(specimens, i);
        if (specimen.is_paired)
            continue;
        *at(specimens, i) = *at(specimens, n_kept);
        *at(specimens, n_kept++) = specimen;
    }
    g_array_set_size(specimens, n_kept);
    g_array_sort(specimens, order);
}

static void pair_up(FcPairing *pairing, FcSpecimen *removed, FcSpecimen *added)
{
    removed->is_paired = added->is_paired = true;
    g_hash_table_insert(pairing->origins, added->item, removed->item);
}

static void pair_in_order(FcPairing *pairing, GCompareFunc order)
{
    keep_unpaired(pairing->removed, order);
    keep_unpaired(pairing->added, order);
    for (size_t i = 0, k = 0; i < pairing->removed->len && k < pairing->added->len;) {
        int side = order(at(pairing->removed, i), at(pairing->added, k));
        if (side == 0)
            pair_up(pairing, at(pairing->removed, i), at(pairing->added, k));
        i += side <= 0;
        k += side >= 0;
    }
}

void fc_pair_equals(FcPairing *pairing)
{
    pair_in_order(pairing, by_content_and_name);
    pair_in_order(pairing, by_content);
    keep_unpaired(pairing->removed, by_name);
    keep_unpaired(pairing->added, by_name);
}

static int compare_lines(const void *first, const void *second)
{
    guint64 a = *(const guint64 *)first, b = *(const guint64 *)second;
    return (a > b) - (a < b);
}

static void sort_lines(const GArray *specimens)
{
    for (size_t i = 0; i < specimens->len; i++)
        if (at(specimens, i)->lines)
            g_array_sort(at(specimens, i)->lines, compare_lines);
}

/* 0 if their weights alone keep it under `share`. */
static double likeness_of(const FcSpecimen *first, const FcSpecimen *second, double share)
{
    size_t lighter = MIN(first->weight, second->weight), common = 0;
    double heavier = (double)MAX(first->weight, second->weight);

    if (lighter == 0 || (double)lighter / heavier < share)
        return 0;
    for (size_t i = 0, k = 0; i < first->lines->len && k < second->lines->len;) {
        guint64 a = g_array_index(first->lines, guint64, i);
        guint64 b = g_array_index(second->lines, guint64, k);
        common += a == b ? (guint32)a : 0;
        i += a <= b;
        k += a >= b;
    }
    return (double)common / heavier;
}

static GArray *list_likes(const FcPairing *pairing, double share, size_t max_pairs)
{
    const GArray *removed = pairing->removed, *added = pairing->added;
    bool is_by_name = (size_t)removed->len * added->len > max_pairs;
    GArray *pairs = g_array_new(false, false, sizeof(Pair));

    for (size_t i = 0, first = 0, n_compared = 0; i < removed->len && n_compared < max_pairs; i++) {
        FcSpecimen *old = at(removed, i);
        while (is_by_name && first < added->len && by_name(old, at(added, first)) > 0)
            first++;
        for (size_t k = first; k < added->len; k++, n_compared++) {
            if (is_by_name && (!old->name || by_name(old, at(added, k)) != 0))
                break;
            Pair pair = {old, at(added, k), likeness_of(old, at(added, k), share)};
            if (pair.likeness >= share)
                g_array_append_val(pairs, pair);
        }
    }
    return pairs;
}

static int by_likeness(const void *first, const void *second)
{
    const Pair *a = first, *b = second;

    if (a->likeness != b->likeness)
        return a->likeness > b->likeness ? -1 : 1;
    return (by_name(b->removed, b->added) == 0) - (by_name(a->removed, a->added) == 0);
}

void fc_pair_likes(FcPairing *pairing, double share, size_t max_pairs)
{
    sort_lines(pairing->removed);
    sort_lines(pairing->added);
    g_autoptr(GArray) pairs = list_likes(pairing, share, max_pairs);

    g_array_sort(pairs, by_likeness);
    for (size_t i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        if (!pair->removed->is_paired && !pair->added->is_paired)
            pair_up(pairing, pair->removed, pair->added);
    }
}
