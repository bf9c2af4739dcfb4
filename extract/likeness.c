#include "extract/likeness.h"

#include "extract/source/digest.h"

typedef struct {
    const FcSpecimen *removed, *added;
    double share;
} Pair;

static void clear_specimen(void *specimen)
{
    g_array_unref(((FcSpecimen *)specimen)->lines);
}

GArray *fc_specimens_new(void)
{
    GArray *specimens = g_array_new(false, false, sizeof(FcSpecimen));
    g_array_set_clear_func(specimens, clear_specimen);
    return specimens;
}

static int compare_numbers(const void *first, const void *second)
{
    guint64 a = *(const guint64 *)first, b = *(const guint64 *)second;
    return (a > b) - (a < b);
}

void fc_specimens_add(GArray *specimens, void *item, FcSpan text, const char *name)
{
    FcSpecimen specimen = {item, g_array_new(false, false, sizeof(guint64))};
    FcLines lines = {text, 0};

    for (FcSpan line; fc_lines_next(&lines, &line);) {
        line = fc_span_trim(line);
        const char *place = name ? fc_span_find(line, name) : NULL;
        FcDigest digest =
            place ? fc_digest_join(fc_digest_of((FcSpan){line.start, place}),
                                   fc_digest_of((FcSpan){place + strlen(name), line.end}))
                  : fc_digest_of(line);
        if (fc_span_length(line) > 1) /* a brace alone is in every function */
            g_array_append_val(specimen.lines, digest.low);
    }
    g_array_sort(specimen.lines, compare_numbers);
    g_array_append_val(specimens, specimen);
}

static double share_of(const GArray *first, const GArray *second)
{
    size_t n_shared = 0;

    for (size_t i = 0, k = 0; i < first->len && k < second->len;) {
        int order =
            compare_numbers(&g_array_index(first, guint64, i), &g_array_index(second, guint64, k));
        n_shared += order == 0;
        i += order <= 0;
        k += order >= 0;
    }
    return (double)n_shared / MAX(MAX(first->len, second->len), 1);
}

static int compare_pairs(const void *first, const void *second)
{
    double a = ((const Pair *)first)->share, b = ((const Pair *)second)->share;
    return (a < b) - (a > b);
}

GHashTable *fc_pair_likes(const GArray *removed, const GArray *added, double share)
{
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(Pair));
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    GHashTable *origins = g_hash_table_new(NULL, NULL);

    for (size_t i = 0; i < removed->len; i++)
        for (size_t k = 0; k < added->len; k++) {
            Pair pair = {&g_array_index(removed, FcSpecimen, i),
                         &g_array_index(added, FcSpecimen, k), 0};
            guint a = pair.removed->lines->len, b = pair.added->lines->len;
            if (MIN(a, b) >= share * MAX(a, b) &&
                (pair.share = share_of(pair.removed->lines, pair.added->lines)) >= share)
                g_array_append_val(pairs, pair);
        }
    g_array_sort(pairs, compare_pairs);
    for (size_t i = 0; i < pairs->len; i++) {
        Pair pair = g_array_index(pairs, Pair, i);
        if (!g_hash_table_contains(origins, pair.added->item) &&
            g_hash_table_add(taken, pair.removed->item))
            g_hash_table_insert(origins, pair.added->item, pair.removed->item);
    }
    return origins;
}
