#include "extract/c/comparison.h"

#include "extract/c/lexer.h"
#include "extract/c/unseen.h"

void fc_comparison_clear(FcComparison *comparison)
{
    g_clear_pointer(&comparison->rosters[0], g_hash_table_unref);
    g_clear_pointer(&comparison->rosters[1], g_hash_table_unref);
    g_clear_pointer(&comparison->edited, g_hash_table_unref);
    g_clear_pointer(&comparison->differing, g_hash_table_unref);
}

static const FcSource *twin_of(const FcComparison *comparison, int side, const FcSource *source)
{
    const FcSource *twin = fc_sources_at(comparison->checkouts[!side]->sources, "/", source->path);
    return twin && twin->entry ? twin : NULL;
}

static void find_edited(FcComparison *comparison, int side)
{
    const GPtrArray *files = comparison->checkouts[side]->files;

    for (size_t i = 0; i < files->len; i++) {
        const FcSource *source = files->pdata[i], *twin = twin_of(comparison, side, source);
        if (!twin || !fc_digest_equal(&source->digest, &twin->digest)) {
            g_hash_table_add(comparison->edited, source->entry->path);
            g_hash_table_add(comparison->differing, source->entry->path);
        }
    }
}

static bool reaches_any(const FcCompilation *compilation, GHashTable *paths)
{
    for (size_t i = 0; i < compilation->reached->len; i++)
        if (g_hash_table_contains(paths,
                                  ((const FcSource *)compilation->reached->pdata[i])->entry->path))
            return true;
    return false;
}

/* The compilations that the other side lacks, and any that reach one of `paths`. */
static GPtrArray *choose(const FcComparison *comparison, int side, GHashTable *paths)
{
    const GPtrArray *own = comparison->checkouts[side]->compilations;
    const GPtrArray *others = comparison->checkouts[!side]->compilations;
    g_autoptr(GHashTable) keys = g_hash_table_new(fc_digest_hash, fc_digest_equal);
    GPtrArray *chosen = g_ptr_array_new();

    for (size_t i = 0; i < others->len; i++)
        g_hash_table_add(keys, &((FcCompilation *)others->pdata[i])->key);
    for (size_t i = 0; i < own->len; i++) {
        FcCompilation *compilation = own->pdata[i];
        if ((!g_hash_table_contains(keys, &compilation->key) ||
             (paths && reaches_any(compilation, paths))) &&
            !comparison->skips(compilation, comparison->data))
            g_ptr_array_add(chosen, compilation);
    }
    return chosen;
}

/* With `paths`, the sides have compilations in common, which the second finds remembered. */
static bool survey(FcComparison *comparison, GHashTable *paths, FcSurveyor *surveyor,
                   FcProgress progress, GError **error)
{
    g_autoptr(GPtrArray) before = choose(comparison, 0, paths);
    g_autoptr(GPtrArray) after = choose(comparison, 1, paths);
    g_autoptr(GPtrArray) both = g_ptr_array_copy(before, NULL, NULL);

    g_clear_pointer(&comparison->rosters[0], g_hash_table_unref);
    g_clear_pointer(&comparison->rosters[1], g_hash_table_unref);
    g_ptr_array_extend(both, after, NULL, NULL);
    if ((paths && !fc_survey(surveyor, before, progress, error)) ||
        !fc_survey(surveyor, both, progress, error))
        return false;
    comparison->rosters[0] = fc_rosters_of(before);
    comparison->rosters[1] = fc_rosters_of(after);
    return true;
}

static void find_differing(FcComparison *comparison, int side)
{
    g_autoptr(GList) files = g_hash_table_get_values(comparison->rosters[side]);

    for (const GList *item = files; item; item = item->next) {
        const FcRoster *roster = item->data;
        const FcSource *twin = twin_of(comparison, side, roster->source);
        bool has_failed =
            roster->compilation->error && roster->compilation->source == roster->source;
        const FcRoster *other =
            twin ? g_hash_table_lookup(comparison->rosters[!side], twin->entry) : NULL;
        if (has_failed || !fc_rosters_agree(roster, other) || (comparison->is_by_file && !other))
            g_hash_table_add(comparison->differing, roster->source->entry->path);
    }
}

/* A file may differ only because a changed file has begun or ceased to include it. Its other
 * includers then decide, so they are surveyed too. */
bool fc_compare(FcComparison *comparison, FcSurveyor *surveyor, FcProgress progress, GError **error)
{
    comparison->edited = g_hash_table_new(g_str_hash, g_str_equal);
    comparison->differing = g_hash_table_new(g_str_hash, g_str_equal);
    if (!survey(comparison, NULL, surveyor, progress, error))
        return false;
    for (int side = 0; side < 2; side++) {
        find_edited(comparison, side);
        find_differing(comparison, side);
    }
    return survey(comparison, comparison->differing, surveyor, progress, error);
}

static bool has_uncounted(const FcComparison *comparison, int side, const FcSource *source)
{
    const FcRoster *roster =
        source ? g_hash_table_lookup(comparison->rosters[side], source->entry) : NULL;

    for (size_t i = 0; roster && i < roster->functions->len; i++)
        if (g_array_index(roster->functions, FcFound, i).measured->problem.message)
            return true;
    return false;
}

/* Those of the edited files, since no other can differ. */
static GHashTable *macros_of(const FcComparison *comparison, int side)
{
    const FcCheckout *checkout = comparison->checkouts[side];
    GHashTable *macros = fc_words_new(g_free);

    for (size_t i = 0; i < checkout->files->len; i++) {
        const FcSource *source = checkout->files->pdata[i];
        g_autoptr(GString) text = g_hash_table_contains(comparison->edited, source->entry->path)
                                      ? fc_source_read(checkout->sources, source, NULL)
                                      : NULL;
        if (text)
            fc_macros_add(macros, fc_span_of(text));
    }
    return macros;
}

GHashTable *fc_comparison_unseen(const FcComparison *comparison, int side)
{
    const FcCheckout *checkout = comparison->checkouts[side];
    g_autoptr(GHashTable) macros = macros_of(comparison, side);
    GHashTable *unseen =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);

    for (size_t i = 0; i < checkout->files->len; i++) {
        FcSource *source = checkout->files->pdata[i];
        if (!g_hash_table_contains(comparison->edited, source->entry->path) &&
            !has_uncounted(comparison, side, source) &&
            !has_uncounted(comparison, !side, twin_of(comparison, side, source)))
            continue;
        g_autoptr(GString) text = fc_source_read(checkout->sources, source, NULL);
        if (text)
            g_hash_table_insert(
                unseen, source,
                fc_unseen_code(fc_span_of(text),
                               g_hash_table_lookup(comparison->rosters[side], source->entry),
                               macros));
    }
    return unseen;
}
