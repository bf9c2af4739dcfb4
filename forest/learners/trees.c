/* A balanced ensemble has millions of nodes, so each forest is saved as base64 text. Its trees
 * follow one another, each with its nodes in pre-order:
 *
 *   leaf    0 (all negative) | 1 (all positive) | 2 share:f32
 *   split   3 column:u16 threshold:f32 share:u8        little-endian; share in 255ths
 */
#include "forest/learners/trees.h"

#include "forest/learners/packing.h"

#include <sys/mman.h>

enum { NEGATIVE_LEAF, POSITIVE_LEAF, MIXED_LEAF, SPLIT };
enum { HUGE_PAGE = 1 << 21 };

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

static uint64_t bits_of(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* There must be room for eight bytes a node. Returns the end. */
static guchar *encode_tree(FcTree tree, guchar *out)
{
    g_autofree uint32_t *pending = g_new0(uint32_t, tree.n_nodes);

    for (size_t n_pending = 1; n_pending > 0;) {
        uint32_t position = pending[--n_pending];
        FcTreeNode node = tree.nodes[position];
        uint64_t bits = node.share == 1 ? POSITIVE_LEAF : NEGATIVE_LEAF, size = 1;

        if (node.left != position) {
            bits = SPLIT | node.column << 8 | bits_of(node.threshold) << 24 |
                   (uint64_t)(node.share * 255 + 0.5F) << 56;
            size = 8;
            pending[n_pending++] = node.left + 1;
            pending[n_pending++] = node.left;
        } else if (node.share > 0 && node.share < 1) {
            bits = MIXED_LEAF | bits_of(node.share) << 8;
            size = 5;
        }
        memcpy(out, &bits, sizeof bits);
        out += size;
    }
    return out;
}

static void encode_forest(const FcTree *trees, size_t n_trees, cJSON *json)
{
    size_t n_nodes = 0;

    for (size_t i = 0; i < n_trees; i++)
        n_nodes += trees[i].n_nodes;
    g_autofree guchar *bytes = g_malloc_n(n_nodes, 8);
    guchar *end = bytes;
    for (size_t i = 0; i < n_trees; i++)
        end = encode_tree(trees[i], end);
    fc_pack(json, "nodes", bytes, (size_t)(end - bytes));
}

cJSON *fc_trees_save(const void *fitted, G_GNUC_UNUSED size_t n_columns)
{
    const FcEnsemble *ensemble = fitted;
    cJSON *json = cJSON_CreateObject();

    fc_json_add_number(json, "trees", ensemble->n_trees);
    fc_json_add_number(json, "seed", (double)ensemble->seed);
    cJSON *forests = cJSON_AddArrayToObject(json, "forests");
    for (size_t i = 0; i < ensemble->n_forests; i++)
        fc_json_push_object(forests);
#pragma omp parallel for schedule(dynamic) if (ensemble->n_forests > 1)
    for (size_t i = 0; i < ensemble->n_forests; i++)
        encode_forest(ensemble->trees + i * ensemble->n_trees, ensemble->n_trees,
                      cJSON_GetArrayItem(forests, (int)i));
    return json;
}

/* A split takes eight bytes and adds two nodes. */
static size_t most_nodes(size_t n_bytes, size_t n_trees)
{
    return n_bytes / 4 + n_trees + 2;
}

typedef struct {
    const guchar *at, *end;
    size_t n_columns;
    bool is_damaged;
    uint32_t *pending;
} Decoder;

static float float_of(uint64_t bits)
{
    float value = 0;
    memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
    return value;
}

static FcTree decode_tree(Decoder *decoder, FcTreeNode *nodes)
{
    const guchar *at = decoder->at;
    uint32_t *pending = decoder->pending, n_nodes = 1, position = 0;
    size_t n_pending = 1;
    bool is_sound = true;

    while (n_pending > 0 && at < decoder->end) {
        uint64_t bits = 0;
        memcpy(&bits, at, sizeof bits);
        uint8_t tag = (uint8_t)bits;

        if (tag == SPLIT) {
            FcTreeNode node = nodes[position] =
                (FcTreeNode){float_of(bits >> 24), (uint16_t)(bits >> 8), n_nodes,
                             (float)(uint8_t)(bits >> 56) / 255};
            is_sound &= node.column < decoder->n_columns && !isnan(node.threshold);
            position = n_nodes++;
            pending[n_pending++] = n_nodes++;
            at += 8;
        } else {
            float share = tag == MIXED_LEAF ? float_of(bits >> 8) : (float)tag;
            nodes[position] = fc_leaf(position, share);
            is_sound &= share >= 0 && share <= 1;
            position = pending[--n_pending];
            at += tag == MIXED_LEAF ? 5 : 1;
        }
    }
    decoder->at = at;
    decoder->is_damaged |= !is_sound || n_pending > 0;
    return (FcTree){n_nodes, nodes};
}

static bool decode_forest(const cJSON *json, size_t n_columns, FcTree *trees, uint32_t n_trees,
                          FcTreeNode *nodes)
{
    size_t size = 0;
    g_autofree guchar *bytes = fc_unpack(json, "nodes", &size);
    if (!bytes)
        return false;

    g_autofree uint32_t *pending = g_new(uint32_t, size / 8 + 2);
    Decoder decoder = {bytes, bytes + size, n_columns, false, pending};

    pending[0] = 0;
    for (uint32_t i = 0; i < n_trees && !decoder.is_damaged; i++) {
        trees[i] = decode_tree(&decoder, nodes);
        nodes += trees[i].n_nodes;
    }
    return !decoder.is_damaged && decoder.at == decoder.end;
}

/* Filling small pages would take longer than the decoding. */
static FcTreeNode *new_pool(size_t n_nodes)
{
    FcTreeNode *pool = g_new(FcTreeNode, n_nodes);
    size_t size = n_nodes * sizeof *pool, skipped = -(uintptr_t)pool % HUGE_PAGE;

    if (size > skipped + HUGE_PAGE)
        madvise((char *)pool + skipped, size - skipped, MADV_HUGEPAGE);
    return pool;
}

void *fc_trees_load(const cJSON *json, size_t n_columns)
{
    const cJSON *forests = fc_json_member(json, "forests"), *forest = NULL;
    double n_trees = fc_json_number(json, "trees"), seed = fc_json_number(json, "seed");
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    bool is_whole = n_trees >= 1 && seed >= 0 && seed <= G_MAXUINT32;
    g_autofree size_t *starts = g_new0(size_t, (size_t)cJSON_GetArraySize(forests) + 1);

    /* A tree takes a byte at least, so a false count cannot ask for much memory. */
    cJSON_ArrayForEach (forest, forests) {
        size_t length = fc_packed_length(forest, "nodes");
        if (!is_whole || (double)length < n_trees)
            return NULL;
        starts[list->len + 1] = starts[list->len] + most_nodes(length / 4 * 3, (size_t)n_trees);
        g_ptr_array_add(list, (void *)forest);
    }
    if (list->len == 0)
        return NULL;

    g_autoptr(FcEnsemble) ensemble = fc_ensemble_new(list->len, (uint32_t)n_trees, (uint64_t)seed);
    ensemble->pool = new_pool(starts[list->len]);
#pragma omp parallel for schedule(dynamic) reduction(&& : is_whole) if (list->len > 1)
    for (size_t i = 0; i < list->len; i++)
        is_whole = is_whole &&
                   decode_forest(list->pdata[i], n_columns, &ensemble->trees[i * ensemble->n_trees],
                                 ensemble->n_trees, ensemble->pool + starts[i]);
    return is_whole ? g_steal_pointer(&ensemble) : NULL;
}
