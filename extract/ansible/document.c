#include "extract/ansible/document.h"

#include "extract/ansible/yaml_text.h"

#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct FcLibrary {
    GMutex lock;
    GHashTable *documents; /* by id; NULL for what is only known to look foreign */
};

/* Of a file that cannot be loaded, only the lines can be counted. */
static double *measure(const FcDocument *document)
{
    double *metrics = g_new0(double, FC_N_ANSIBLE_METRICS);

    fc_measure_script(document->lines, &document->script, metrics);
    if (document->yaml.root)
        fc_measure_yaml(&document->yaml, metrics);
    for (size_t i = 0; !document->yaml.root && i < FC_N_ANSIBLE_METRICS; i++)
        if (document->is_encrypted || (i != FC_LINES_CODE && i != FC_LINES_BLANK))
            metrics[i] = NAN;
    return metrics;
}

const double *fc_document_metrics(const FcDocument *document)
{
    double **metrics = (double **)&document->metrics;

    if (g_once_init_enter(metrics))
        g_once_init_leave(metrics, measure(document));
    return *metrics;
}

FcDocument *fc_document_parse(FcSpan text)
{
    FcDocument *document = g_new0(FcDocument, 1);

    document->diagnostics = fc_diagnostics_new();
    document->is_encrypted = fc_span_starts(text, FC_VAULT_HEADER);
    if (fc_span_length(text) > (size_t)FC_MAX_YAML_MIB << 20)
        fc_diagnose(document->diagnostics, NULL, 0,
                    "is larger than %d MiB, and is not read\nSplit it, or --exclude it.",
                    FC_MAX_YAML_MIB);
    else if (!document->is_encrypted)
        document->yaml = fc_yaml_parse(&document->arena, text, document->diagnostics);
    document->script = fc_script_read(&document->arena, document->yaml.root);
    document->looks = fc_looks_of(text);
    document->lines = fc_count_yaml_lines(&document->arena, text);
    return document;
}

void fc_document_free(FcDocument *document)
{
    if (!document)
        return;
    fc_script_clear(&document->script);
    g_array_unref(document->diagnostics);
    fc_arena_clear(&document->arena);
    g_free(document->metrics);
    g_free(document);
}

static guint hash_id(const void *id)
{
    guint hash;
    memcpy(&hash, id, sizeof hash);
    return hash;
}

static gboolean is_same_id(const void *first, const void *second)
{
    return memcmp(first, second, FC_BLOB_ID_SIZE) == 0;
}

FcLibrary *fc_library_new(void)
{
    FcLibrary *library = g_new(FcLibrary, 1);

    g_mutex_init(&library->lock);
    library->documents =
        g_hash_table_new_full(hash_id, is_same_id, g_free, (GDestroyNotify)fc_document_free);
    return library;
}

void fc_library_free(FcLibrary *library)
{
    g_hash_table_unref(library->documents);
    g_mutex_clear(&library->lock);
    g_free(library);
}

static bool recall(FcLibrary *library, const guint8 *id, bool lists_only, void **document)
{
    g_mutex_lock(&library->lock);
    bool is_known = g_hash_table_lookup_extended(library->documents, id, NULL, document);
    g_mutex_unlock(&library->lock);
    return is_known && (*document || lists_only);
}

/* If another thread was quicker, its document stands. */
static const FcDocument *remember(FcLibrary *library, const guint8 *id, FcDocument *document)
{
    g_mutex_lock(&library->lock);
    FcDocument *earlier = g_hash_table_lookup(library->documents, id);
    if (earlier)
        fc_document_free(document);
    else
        g_hash_table_insert(library->documents, g_memdup2(id, FC_BLOB_ID_SIZE), document);
    g_mutex_unlock(&library->lock);
    return earlier ? earlier : document;
}

const FcDocument *fc_library_get(FcLibrary *library, const FcTree *tree, const FcEntry *entry,
                                 bool lists_only, GError **error)
{
    guint8 content_id[FC_BLOB_ID_SIZE] = {0};
    void *known = NULL;

    if (entry->has_id && recall(library, entry->id, lists_only, &known))
        return known;
    g_autoptr(GString) text = tree->read(tree, entry, error);
    if (!text)
        return NULL;
    if (!entry->has_id) {
        XXH128_hash_t hash = XXH3_128bits(text->str, text->len);
        memcpy(content_id, &hash, sizeof hash);
        if (recall(library, content_id, lists_only, &known))
            return known;
    }
    fc_yaml_mend(text);
    bool is_wanted = !lists_only || fc_looks_of(fc_span_of(text)) != FC_LOOKS_FOREIGN;
    return remember(library, entry->has_id ? entry->id : content_id,
                    is_wanted ? fc_document_parse(fc_span_of(text)) : NULL);
}
