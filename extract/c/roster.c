#include "extract/c/roster.h"

static void free_roster(void *data)
{
    g_array_unref(((FcRoster *)data)->functions);
    g_free(data);
}

static FcRoster *roster_for(GHashTable *all, const FcSource *source,
                            const FcCompilation *compilation)
{
    FcRoster *roster = g_hash_table_lookup(all, source->entry);

    if (!roster) {
        roster = g_new(FcRoster, 1);
        *roster = (FcRoster){source, g_array_new(false, false, sizeof(FcFound)), compilation, NULL};
        g_hash_table_insert(all, (void *)source->entry, roster);
    }
    return roster;
}

static int compare_lines(const void *first, const void *second)
{
    return ((const FcFound *)first)->measured->line - ((const FcFound *)second)->measured->line;
}

static void add_part(FcRoster *roster, const FcPart *part, const FcCompilation *compilation)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *functions = roster->functions;

    if (!roster->part) {
        roster->part = part;
        roster->compilation = compilation;
    }
    for (size_t i = 0; i < functions->len; i++)
        g_hash_table_insert(places, g_array_index(functions, FcFound, i).measured->name,
                            GSIZE_TO_POINTER(i + 1));
    for (size_t i = 0; i < part->functions->len; i++) {
        FcFound found = {&g_array_index(part->functions, FcMeasured, i), part, compilation};
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, found.measured->name));
        if (place == 0) {
            g_array_append_val(functions, found);
            g_hash_table_insert(places, found.measured->name, GSIZE_TO_POINTER(functions->len));
        } else if (g_array_index(functions, FcFound, place - 1).measured->problem.message &&
                   !found.measured->problem.message) {
            g_array_index(functions, FcFound, place - 1) = found;
        }
    }
    g_array_sort(functions, compare_lines);
}

static void add_included_parts(GHashTable *all, const FcCompilation *compilation, GHashTable *seen)
{
    const GArray *parts = compilation->survey->parts;

    for (size_t i = 1; i < parts->len; i++) {
        const FcPart *part = &g_array_index(parts, FcPart, i);
        if (!part->functions || !g_hash_table_add(seen, part->variant))
            continue;
        const FcSource *source = fc_sources_at(compilation->checkout->sources, "/", part->path);
        if (source && source->entry)
            add_part(roster_for(all, source, compilation), part, compilation);
    }
}

GHashTable *fc_rosters_of(const GPtrArray *compilations)
{
    GHashTable *all = g_hash_table_new_full(NULL, NULL, NULL, free_roster);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t i = 0; i < compilations->len; i++) {
        const FcCompilation *compilation = compilations->pdata[i];
        FcRoster *own =
            compilation->source->entry ? roster_for(all, compilation->source, compilation) : NULL;
        if (own && compilation->survey)
            add_part(own, &g_array_index(compilation->survey->parts, FcPart, 0), compilation);
    }
    for (size_t i = 0; i < compilations->len; i++) {
        const FcCompilation *compilation = compilations->pdata[i];
        if (compilation->survey)
            add_included_parts(all, compilation, seen);
        for (size_t k = 0; k < compilation->reached->len; k++)
            roster_for(all, compilation->reached->pdata[k], compilation);
    }
    return all;
}

bool fc_rosters_agree(const FcRoster *first, const FcRoster *second)
{
    size_t n = first ? first->functions->len : 0;

    if (n != (second ? second->functions->len : 0))
        return false;
    for (size_t i = 0; i < n; i++) {
        FcFound a = g_array_index(first->functions, FcFound, i);
        FcFound b = g_array_index(second->functions, FcFound, i);
        if (!g_str_equal(a.measured->name, b.measured->name) ||
            !g_str_equal(a.compilation->source->path, b.compilation->source->path) ||
            memcmp(a.measured->measures, b.measured->measures, sizeof a.measured->measures) != 0)
            return false;
    }
    return true;
}

int fc_part_skipped_lines(const FcPart *part, int first_line, int last_line)
{
    int n = 0;
    for (size_t i = 0; i < part->skips->len; i++) {
        FcSkip skip = g_array_index(part->skips, FcSkip, i);
        n += MAX(MIN(skip.last, last_line) - MAX(skip.first, first_line) + 1, 0);
    }
    return n;
}
