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

static bool is_word_part(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static const char *find_word(FcSpan line, const char *word)
{
    for (FcSpan rest = line; (rest.start = fc_span_find(rest, word)); rest.start++) {
        const char *end = rest.start + strlen(word);
        if ((rest.start == line.start || !is_word_part(rest.start[-1])) &&
            (end == line.end || !is_word_part(*end)))
            return rest.start;
    }
    return NULL;
}

void fc_specimens_add(GArray *specimens, void *item, FcSpan text, const char *name)
{
    FcSpecimen specimen = {item, g_array_new(false, false, sizeof(guint64))};
    FcLines lines = {text, 0};

    for (FcSpan line; fc_lines_next(&lines, &line);) {
        line = fc_span_trim(line);
        const char *place = name ? find_word(line, name) : NULL;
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

static GBytes *bytes_of(const FcSpecimen *specimen)
{
    return g_bytes_new_static(specimen->lines->data, specimen->lines->len * sizeof(guint64));
}

static GHashTable *pair_equals(const GArray *removed, const GArray *added)
{
    g_autoptr(GHashTable) by_lines = g_hash_table_new_full(
        g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, (GDestroyNotify)g_queue_free);
    GHashTable *origins = g_hash_table_new(NULL, NULL);

    for (size_t i = 0; i < removed->len + added->len; i++) {
        const FcSpecimen *specimen = i < removed->len
                                         ? &g_array_index(removed, FcSpecimen, i)
                                         : &g_array_index(added, FcSpecimen, i - removed->len);
        g_autoptr(GBytes) lines = bytes_of(specimen);
        GQueue *equals = g_hash_table_lookup(by_lines, lines);

        if (!equals)
            g_hash_table_insert(by_lines, g_bytes_ref(lines), equals = g_queue_new());
        if (i < removed->len)
            g_queue_push_tail(equals, specimen->item);
        else if (equals->length > 0)
            g_hash_table_insert(origins, specimen->item, g_queue_pop_head(equals));
    }
    return origins;
}

GHashTable *fc_pair_likes(const GArray *removed, const GArray *added, double share)
{
    if ((size_t)removed->len * added->len > FC_MAX_COMPARISONS)
        return pair_equals(removed, added);
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(Pair));
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    GHashTable *origins = g_hash_table_new(NULL, NULL);

    for (size_t i = 0; i < removed->len; i++)
        for (size_t k = 0; k < added->len; k++) {
            Pair pair = {&g_array_index(removed, FcSpecimen, i),
                         &g_array_index(added, FcSpecimen, k), 0};
            guint a = pair.removed->lines->len, b = pair.added->lines->len;
            pair.share = MIN(a, b) >= share * MAX(a, b)
                             ? share_of(pair.removed->lines, pair.added->lines)
                             : 0;
            if (pair.share >= share)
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
