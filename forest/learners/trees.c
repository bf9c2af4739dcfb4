/* A balanced ensemble has millions of nodes, so each forest is saved as base64 text. Its trees
 * follow one another, each with its nodes in pre-order:
 *
 *   leaf    0 (all negative) | 1 (all positive) | 2 share:f32
 *   split   3 column:u16 threshold:f32 share:u8        little-endian; share in 255ths
 */
#include "forest/learners/trees.h"

#include "forest/learners/packing.h"

enum { NEGATIVE_LEAF, POSITIVE_LEAF, MIXED_LEAF, SPLIT };

void fc_trees_predict(const void *fitted, const FcMatrix *rows, double *probabilities)
{
    fc_ensemble_predict(fitted, rows, probabilities);
}

void fc_trees_explain(const void *fitted, const float *row, size_t n_columns, double *effects)
{
    fc_ensemble_explain(fitted, row, n_columns, effects);
}

void fc_trees_free(void *fitted)
{
    fc_ensemble_free(fitted);
}

static void put(GString *out, uint32_t value, int n_bytes)
{
    for (int i = 0; i < n_bytes; i++)
        g_string_append_c(out, (char)(value >> 8 * i));
}

static void put_float(GString *out, float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    put(out, bits, 4);
}

static void encode_tree(FcTree tree, GString *out)
{
    g_autofree uint32_t *pending = g_new0(uint32_t, tree.n_nodes);

    for (size_t n_pending = 1; n_pending > 0;) {
        uint32_t position = pending[--n_pending];
        FcTreeNode node = tree.nodes[position];

        if (node.left != position) {
            put(out, SPLIT, 1);
            put(out, node.column, 2);
            put_float(out, node.threshold);
            put(out, (uint32_t)(node.share * 255 + 0.5F), 1);
            pending[n_pending++] = node.left + 1;
            pending[n_pending++] = node.left;
        } else if (node.share == 0 || node.share == 1) {
            put(out, node.share == 1 ? POSITIVE_LEAF : NEGATIVE_LEAF, 1);
        } else {
            put(out, MIXED_LEAF, 1);
            put_float(out, node.share);
        }
    }
}

cJSON *fc_trees_save(const void *fitted, G_GNUC_UNUSED size_t n_columns)
{
    const FcEnsemble *ensemble = fitted;
    cJSON *json = cJSON_CreateObject();

    fc_json_add_number(json, "trees", ensemble->n_trees);
    fc_json_add_number(json, "seed", (double)ensemble->seed);
    cJSON *forests = cJSON_AddArrayToObject(json, "forests");
    for (size_t i = 0; i < ensemble->n_forests; i++) {
        g_autoptr(GString) bytes = g_string_new(NULL);
        for (size_t k = 0; k < ensemble->n_trees; k++)
            encode_tree(ensemble->trees[i * ensemble->n_trees + k], bytes);
        fc_pack(fc_json_push_object(forests), "nodes", bytes->str, bytes->len);
    }
    return json;
}

typedef struct {
    const guchar *at, *end;
    size_t n_columns;
    bool is_damaged;
    FcTreeNode *nodes; /* room for one per byte */
    uint32_t *pending;
} Decoder;

static uint32_t get(Decoder *decoder, int n_bytes)
{
    uint32_t value = 0;
    decoder->is_damaged |= decoder->end - decoder->at < n_bytes;
    for (int i = 0; i < n_bytes && !decoder->is_damaged; i++)
        value |= (uint32_t)*decoder->at++ << 8 * i;
    return value;
}

static float get_float(Decoder *decoder)
{
    uint32_t bits = get(decoder, 4);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static FcTree decode_tree(Decoder *decoder)
{
    uint32_t n_nodes = 1;

    decoder->pending[0] = 0;
    for (size_t n_pending = 1; n_pending > 0 && !decoder->is_damaged;) {
        uint32_t position = decoder->pending[--n_pending], tag = get(decoder, 1);
        FcTreeNode node = fc_leaf(position, tag == MIXED_LEAF ? get_float(decoder) : (float)tag);

        if (tag == SPLIT) {
            node.column = get(decoder, 2);
            node.threshold = get_float(decoder);
            node.share = (float)get(decoder, 1) / 255;
            node.left = n_nodes;
            n_nodes += 2;
            decoder->pending[n_pending++] = node.left + 1;
            decoder->pending[n_pending++] = node.left;
        }
        decoder->is_damaged |=
            node.column >= decoder->n_columns || !(node.share >= 0 && node.share <= 1);
        decoder->nodes[position] = node;
    }
    return (FcTree){n_nodes, g_memdup2(decoder->nodes, n_nodes * sizeof(FcTreeNode))};
}

static bool decode_forest(const cJSON *json, size_t n_columns, FcTree *trees, uint32_t n_trees)
{
    size_t size = 0;
    g_autofree guchar *bytes = fc_unpack(json, "nodes", &size);
    if (!bytes)
        return false;

    g_autofree FcTreeNode *nodes = g_new(FcTreeNode, size + 3);
    g_autofree uint32_t *pending = g_new(uint32_t, size + 3);
    Decoder decoder = {bytes, bytes + size, n_columns, false, nodes, pending};

    for (uint32_t i = 0; i < n_trees && !decoder.is_damaged; i++)
        trees[i] = decode_tree(&decoder);
    return !decoder.is_damaged && decoder.at == decoder.end;
}

void *fc_trees_load(const cJSON *json, size_t n_columns)
{
    const cJSON *forests = fc_json_member(json, "forests"), *forest = NULL;
    double n_trees = fc_json_number(json, "trees"), seed = fc_json_number(json, "seed");
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    bool is_whole = n_trees >= 1 && seed >= 0 && seed <= G_MAXUINT32;

    /* A tree takes a byte at least, so a false count cannot ask for much memory. */
    cJSON_ArrayForEach (forest, forests) {
        const char *text = fc_json_text(forest, "nodes");
        is_whole &= text && (double)strlen(text) >= n_trees;
        g_ptr_array_add(list, (void *)forest);
    }
    if (!is_whole || list->len == 0)
        return NULL;

    g_autoptr(FcEnsemble) ensemble = fc_ensemble_new(list->len, (uint32_t)n_trees, (uint64_t)seed);
#pragma omp parallel for schedule(dynamic) reduction(&& : is_whole) if (list->len > 1)
    for (size_t i = 0; i < list->len; i++)
        is_whole =
            is_whole && decode_forest(list->pdata[i], n_columns,
                                      &ensemble->trees[i * ensemble->n_trees], ensemble->n_trees);
    return is_whole ? g_steal_pointer(&ensemble) : NULL;
}
