/* As in Git, two files are as alike as the bytes of their common lines, over the larger one's. */
#include "extract/git/renames.h"

#include "extract/git/blob.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Past this many pairs, only files with the same name or the same content are compared, and
 * no more pairs than this by their text. */
enum { MAX_PAIRS = 250000 };

typedef struct {
    FcPathChange *change;
    const git_oid *blob;
    const char *name;
    GArray *lines; /* sorted guint64: a line's hash in the high half, its length in the low */
    size_t size;
    bool is_paired;
} Side;

typedef struct {
    Side *deleted, *added;
    double likeness;
} Pair;

static void clear_side(void *side)
{
    g_clear_pointer(&((Side *)side)->lines, g_array_unref);
}

static GArray *sides_of(GArray *changes, bool are_added)
{
    GArray *sides = g_array_new(false, false, sizeof(Side));

    g_array_set_clear_func(sides, clear_side);
    for (size_t i = 0; i < changes->len; i++) {
        FcPathChange *change = &g_array_index(changes, FcPathChange, i);
        const char *slash = strrchr(change->path, '/');
        Side side = {change, are_added ? &change->new_blob : &change->old_blob,
                     .name = slash ? slash + 1 : change->path};
        if (git_oid_is_zero(are_added ? &change->old_blob : &change->new_blob))
            g_array_append_val(sides, side);
    }
    return sides;
}

static int compare_lines(const void *first, const void *second)
{
    guint64 a = *(const guint64 *)first, b = *(const guint64 *)second;
    return (a > b) - (a < b);
}

static bool read_side(git_repository *repository, Side *side, GError **error)
{
    FcSpan text;

    if (side->lines)
        return true;
    if (fc_blob_is_too_large(repository, side->blob))
        return (side->lines = g_array_new(false, false, sizeof(guint64)));
    g_autoptr(git_blob) blob =
        fc_blob_read(repository, side->blob, side->change->path, &text, error);
    if (!blob)
        return false;

    FcLines lines = {text, 0};
    side->lines = g_array_new(false, false, sizeof(guint64));
    for (FcSpan line; fc_lines_next(&lines, &line);) {
        guint32 length = (guint32)fc_span_length(line) + 1;
        guint64 entry = XXH3_64bits(line.start, length - 1) << 32 | length;
        g_array_append_val(side->lines, entry);
        side->size += length;
    }
    g_array_sort(side->lines, compare_lines);
    return true;
}

static double likeness_of(const Side *first, const Side *second)
{
    size_t larger = MAX(first->size, second->size), common = 0;

    if (larger == 0 || 2 * MIN(first->size, second->size) < larger)
        return 0;
    for (size_t i = 0, k = 0; i < first->lines->len && k < second->lines->len;) {
        guint64 a = g_array_index(first->lines, guint64, i);
        guint64 b = g_array_index(second->lines, guint64, k);
        common += a == b ? (guint32)a : 0;
        i += a <= b;
        k += a >= b;
    }
    return (double)common / (double)larger;
}

static void pair_up(Side *deleted, Side *added)
{
    deleted->is_paired = added->is_paired = true;
    added->change->old_path = deleted->change->path;
}

/* An order for sides, in which those that may pair are equal. */
typedef int (*Order)(const void *first, const void *second);

static int by_content(const void *first, const void *second)
{
    return git_oid_cmp(((const Side *)first)->blob, ((const Side *)second)->blob);
}

static int by_name(const void *first, const void *second)
{
    return strcmp(((const Side *)first)->name, ((const Side *)second)->name);
}

static int by_content_and_name(const void *first, const void *second)
{
    int order = by_content(first, second);
    return order != 0 ? order : by_name(first, second);
}

static int all_alike(G_GNUC_UNUSED const void *first, G_GNUC_UNUSED const void *second)
{
    return 0;
}

static void keep_unpaired(GArray *sides, Order order)
{
    guint n_kept = 0;

    for (size_t i = 0; i < sides->len; i++)
        if (!g_array_index(sides, Side, i).is_paired)
            g_array_index(sides, Side, n_kept++) = g_array_index(sides, Side, i);
    g_array_set_size(sides, n_kept);
    g_array_sort(sides, order);
}

static void pair_equal(GArray *deleted, GArray *added, Order order)
{
    keep_unpaired(deleted, order);
    keep_unpaired(added, order);
    for (size_t i = 0, k = 0; i < deleted->len && k < added->len;) {
        Side *old = &g_array_index(deleted, Side, i), *new = &g_array_index(added, Side, k);
        int side = order(old, new);
        if (side == 0)
            pair_up(old, new);
        i += side <= 0;
        k += side >= 0;
    }
}

static int by_likeness(const void *first, const void *second)
{
    const Pair *a = first, *b = second;

    if (a->likeness != b->likeness)
        return a->likeness > b->likeness ? -1 : 1;
    return (by_name(b->deleted, b->added) == 0) - (by_name(a->deleted, a->added) == 0);
}

static bool list_alike(git_repository *repository, GArray *deleted, GArray *added, Order order,
                       GArray *pairs, GError **error)
{
    for (size_t i = 0, first = 0, n_compared = 0; i < deleted->len && n_compared < MAX_PAIRS; i++) {
        Side *old = &g_array_index(deleted, Side, i);
        while (first < added->len && order(old, &g_array_index(added, Side, first)) > 0)
            first++;
        for (size_t k = first; k < added->len; k++, n_compared++) {
            Side *new = &g_array_index(added, Side, k);
            if (order(old, new) != 0)
                break;
            if (!read_side(repository, old, error) || !read_side(repository, new, error))
                return false;
            Pair pair = {old, new, likeness_of(old, new)};
            if (pair.likeness >= 0.5)
                g_array_append_val(pairs, pair);
        }
    }
    return true;
}

bool fc_find_renames(git_repository *repository, GArray *changes, GError **error)
{
    g_autoptr(GArray) deleted = sides_of(changes, false), added = sides_of(changes, true);
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(Pair));

    if (deleted->len == 0 || added->len == 0)
        return true;
    pair_equal(deleted, added, by_content_and_name);
    pair_equal(deleted, added, by_content);
    keep_unpaired(deleted, by_name);
    keep_unpaired(added, by_name);

    Order order = (size_t)deleted->len * added->len > MAX_PAIRS ? by_name : all_alike;
    if (!list_alike(repository, deleted, added, order, pairs, error))
        return false;
    g_array_sort(pairs, by_likeness);
    for (size_t i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        if (!pair->deleted->is_paired && !pair->added->is_paired)
            pair_up(pair->deleted, pair->added);
    }
    return true;
}
