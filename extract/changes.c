#include "extract/changes.h"

#include "corpus/number.h"
#include "extract/source/likeness.h"

#include <math.h>

/* Short functions are alike by chance, so they need more than files do. */
#define FUNCTION_LIKENESS 0.7

enum { MAX_PAIRS = 1000000 };

typedef struct {
    const FcTree *tree;
    const char *base;
    GPtrArray *rows;
    GPtrArray *failures;
    GHashTable *texts;  /* by file name */
    GHashTable *unseen; /* see FcSide */
} Version;

static void keep_row(void *version, const FcRecord *record)
{
    g_ptr_array_add(((Version *)version)->rows, fc_record_copy(record));
}

static void keep_failure(void *version, const GError *error)
{
    g_ptr_array_add(((Version *)version)->failures, g_error_copy(error));
}

static void free_text(void *text)
{
    g_string_free(text, true);
}

static Version new_version(const FcTree *tree, const char *base)
{
    return (Version){
        tree,
        base ? base : "",
        fc_records_new(),
        g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_text),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref),
    };
}

static void clear_version(Version *version)
{
    g_ptr_array_unref(version->rows);
    g_ptr_array_unref(version->failures);
    g_hash_table_unref(version->texts);
    g_hash_table_unref(version->unseen);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Version, clear_version)

static const char *file_of(const FcRecord *row)
{
    return fc_json_text(row->fields, "file");
}

static const char *function_of(const FcRecord *row)
{
    return fc_json_text(row->fields, "function");
}

static FcSpan text_of(const Version *version, const char *file)
{
    GString *text = g_hash_table_lookup(version->texts, file);

    if (!text) {
        g_autofree char *path = fc_tree_path_of(version->tree, version->base, file);
        text = fc_tree_read(version->tree, path, NULL);
        g_hash_table_insert(version->texts, g_strdup(file),
                            text = text ? text : g_string_new(NULL));
    }
    return fc_span_of(text);
}

/* A function is compared without its name, even in a message. `name` may be NULL. */
static FcDigest digest_without(FcSpan line, const char *name)
{
    for (FcSpan rest = line; name && (rest.start = fc_span_find(rest, name)); rest.start++) {
        const char *end = rest.start + strlen(name);
        if ((rest.start == line.start || !fc_is_word_part(rest.start[-1])) &&
            (end == line.end || !fc_is_word_part(*end)))
            return fc_digest_join(fc_digest_of((FcSpan){line.start, rest.start}),
                                  fc_digest_of((FcSpan){end, line.end}));
    }
    return fc_digest_of(line);
}

static void add_specimen(GArray *specimens, void *item, FcSpan text, const char *name)
{
    FcSpecimen specimen = {.item = item};
    FcDigest content = {0};
    FcLines lines = {text, 0};

    for (FcSpan line; fc_lines_next(&lines, &line);) {
        line = fc_span_trim(line);
        if (fc_span_length(line) <= 1) /* a brace alone is in every function */
            continue;
        FcDigest digest = digest_without(line, name);
        fc_specimen_add_line(&specimen, digest, 1);
        content = fc_digest_join(content, digest);
    }
    memcpy(specimen.content, &content, sizeof content);
    if (specimen.lines)
        g_array_append_val(specimens, specimen);
}

static GHashTable *origins_of(FcPairing *pairing, double share)
{
    fc_pair_equals(pairing);
    fc_pair_likes(pairing, share, MAX_PAIRS);
    return pairing->origins;
}

/* The files with rows that the other version lacks. */
static void add_lone_files(GArray *files, const Version *version, const Version *other)
{
    for (size_t i = 0; i < version->rows->len; i++) {
        const char *file = file_of(version->rows->pdata[i]);
        g_autofree char *path = fc_tree_path_of(version->tree, version->base, file);
        if ((i == 0 || !g_str_equal(file, file_of(version->rows->pdata[i - 1]))) &&
            !fc_tree_find(other->tree, path))
            add_specimen(files, (void *)g_intern_string(file), text_of(version, file), NULL);
    }
}

static char *key_of(const char *file, const FcRecord *row)
{
    return g_strconcat(file, "\n", function_of(row), NULL);
}

/* A later row -> its earlier one, where they have one name in one file, renamed or not. */
static GHashTable *match_by_name(const Version *before, const Version *after)
{
    g_auto(FcPairing) files = fc_pairing_new();
    add_lone_files(files.removed, before, after);
    add_lone_files(files.added, after, before);
    GHashTable *old_names = origins_of(&files, FC_FILE_LIKENESS);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTable *origins = g_hash_table_new(NULL, NULL);

    for (size_t i = 0; i < before->rows->len; i++)
        g_hash_table_insert(by_key, key_of(file_of(before->rows->pdata[i]), before->rows->pdata[i]),
                            before->rows->pdata[i]);
    for (size_t i = 0; i < after->rows->len; i++) {
        FcRecord *row = after->rows->pdata[i];
        const char *old_name = g_hash_table_lookup(old_names, g_intern_string(file_of(row)));
        g_autofree char *key = key_of(old_name ? old_name : file_of(row), row);
        if (g_hash_table_contains(by_key, key))
            g_hash_table_insert(origins, row, g_hash_table_lookup(by_key, key));
    }
    return origins;
}

static void add_lone_functions(GArray *functions, const Version *version, GHashTable *matched)
{
    const char *file = NULL;
    FcLines lines = {0};

    for (size_t i = 0; i < version->rows->len; i++) {
        FcRecord *row = version->rows->pdata[i];
        if (!function_of(row) || g_hash_table_contains(matched, row))
            continue;
        if (g_strcmp0(file, file_of(row)) != 0)
            lines = (FcLines){text_of(version, file = file_of(row)), 0};
        add_specimen(functions, row,
                     fc_lines_between(&lines, (int)fc_json_number(row->fields, "line"),
                                      (int)fc_json_number(row->fields, "last_line")),
                     function_of(row));
    }
}

static double value_of(const FcRecord *row, size_t index)
{
    return row ? g_array_index(row->features, FcValue, index).value : 0;
}

static bool has_changed(const FcRecord *before, const FcRecord *after)
{
    for (size_t i = 0; i < after->features->len; i++)
        if (value_of(before, i) != value_of(after, i) &&
            !(isnan(value_of(before, i)) && isnan(value_of(after, i))))
            return true;
    return false;
}

static void add_side(FcRecord *change, const char *name, const FcRecord *row)
{
    cJSON *side = row ? cJSON_AddObjectToObject(change->fields, name)
                      : cJSON_AddNullToObject(change->fields, name);

    for (size_t i = 0; row && i < row->features->len; i++)
        fc_json_add_number(side, g_array_index(row->features, FcValue, i).name,
                           fc_number_round(value_of(row, i)));
}

static void give_change(FcSink sink, const char *word, const FcRecord *before,
                        const FcRecord *after)
{
    const FcRecord *row = after ? after : before;
    g_autoptr(FcRecord) change = fc_record_new("change");

    fc_json_add_text(change->fields, "id", fc_json_text(row->fields, "id"));
    fc_json_add_text(change->fields, "file", file_of(row));
    fc_json_add_text(change->fields, "function", function_of(row));
    fc_json_add_number(change->fields, "line", fc_json_number(row->fields, "line"));
    fc_json_add_text(change->fields, "change", word);
    if (before && !g_str_equal(file_of(before), file_of(row)))
        fc_json_add_text(change->fields, "previous_file", file_of(before));
    if (before && g_strcmp0(function_of(before), function_of(row)) != 0)
        fc_json_add_text(change->fields, "previous_function", function_of(before));
    add_side(change, "before", before);
    add_side(change, "after", after);
    for (size_t i = 0; i < row->features->len; i++)
        fc_record_add_feature(change, g_array_index(row->features, FcValue, i).name,
                              value_of(after, i) - value_of(before, i));
    fc_diagnostics_extend(change->diagnostics, row->diagnostics);
    sink.record(sink.data, change);
}

static void add_values(GHashTable *set, GHashTable *table)
{
    g_autoptr(GList) values = g_hash_table_get_values(table);
    for (const GList *value = values; value; value = value->next)
        g_hash_table_add(set, value->data);
}

/* What became of a function is unknown if its file no longer parses. */
static bool has_failed(const Version *version, const FcRecord *row)
{
    g_autofree char *start = g_strconcat(version->base, file_of(row), ":", NULL);

    for (size_t i = 0; i < version->failures->len; i++)
        if (g_str_has_prefix(((const GError *)version->failures->pdata[i])->message, start))
            return true;
    return false;
}

/* File by file: what it holds now, and then what it has lost. */
static void give_changes(const Version *before, const Version *after, FcSink sink)
{
    g_autoptr(GHashTable) named = match_by_name(before, after), kept = g_hash_table_new(NULL, NULL);
    g_auto(FcPairing) functions = fc_pairing_new();

    add_values(kept, named);
    add_lone_functions(functions.removed, before, kept);
    add_lone_functions(functions.added, after, named);
    GHashTable *renamed = origins_of(&functions, FUNCTION_LIKENESS);
    add_values(kept, renamed);

    for (size_t i = 0, k = 0; i < after->rows->len || k < before->rows->len;) {
        const FcRecord *row = i < after->rows->len ? after->rows->pdata[i] : NULL;
        const FcRecord *old = k < before->rows->len ? before->rows->pdata[k] : NULL;

        if (old && (!row || strcmp(file_of(old), file_of(row)) < 0)) {
            if (!g_hash_table_contains(kept, before->rows->pdata[k++]) && !has_failed(after, old))
                give_change(sink, "removed", old, NULL);
            continue;
        }
        i++;
        bool is_renamed = g_hash_table_contains(renamed, row);
        old = g_hash_table_lookup(is_renamed ? renamed : named, row);
        if (!old)
            give_change(sink, "added", NULL, row);
        else if (is_renamed || (!function_of(row) && !g_str_equal(file_of(old), file_of(row))))
            give_change(sink, "renamed", old, row);
        else if (has_changed(old, row))
            give_change(sink, "modified", old, row);
    }
}

/* Code that only moved, within a file or between files, has not changed. */
static void note_unseen(const Version *before, const Version *after, FcDiagnostics *unseen)
{
    g_autoptr(GHashTable) known = g_hash_table_new(fc_digest_hash, fc_digest_equal);
    g_autoptr(GList) old_files = g_hash_table_get_values(before->unseen);
    g_autoptr(GList) files =
        g_list_sort(g_hash_table_get_keys(after->unseen), (GCompareFunc)strcmp);
    GHashTableIter pieces;
    void *digest = NULL, *line = NULL;

    for (const GList *file = old_files; file; file = file->next)
        for (g_hash_table_iter_init(&pieces, file->data);
             g_hash_table_iter_next(&pieces, &digest, NULL);)
            g_hash_table_add(known, digest);
    for (const GList *file = files; file; file = file->next) {
        int first = G_MAXINT;
        g_hash_table_iter_init(&pieces, g_hash_table_lookup(after->unseen, file->data));
        while (g_hash_table_iter_next(&pieces, &digest, &line))
            if (!g_hash_table_contains(known, digest))
                first = MIN(first, GPOINTER_TO_INT(line));
        if (first < G_MAXINT)
            fc_diagnose(
                unseen, file->data, first,
                "this code has changed, but is not counted: it has an error, or this "
                "configuration leaves it out\nGive flags that compile it, or --exclude the file.");
    }
}

bool fc_find_changes(FcProject *project, const FcTree *before_tree, const FcTree *after_tree,
                     const char *base, FcSink sink, FcRemarks remarks, FcProgress progress,
                     GError **error)
{
    g_auto(Version) before = new_version(before_tree, base), after = new_version(after_tree, base);
    const FcSide sides[] = {
        {before.tree, {keep_row, keep_failure, &before}, before.unseen, remarks.unbuilt},
        {after.tree, {keep_row, keep_failure, &after}, after.unseen, remarks.unbuilt}};

    if (!fc_project_compare(project, sides, progress, error))
        return false;
    give_changes(&before, &after, sink);
    note_unseen(&before, &after, remarks.unseen);
    for (size_t i = 0; i < before.failures->len; i++) {
        g_prefix_error((GError **)&before.failures->pdata[i], "before the change, ");
        sink.failure(sink.data, before.failures->pdata[i]);
    }
    for (size_t i = 0; i < after.failures->len; i++)
        sink.failure(sink.data, after.failures->pdata[i]);
    return true;
}
