/* A balanced ensemble has millions of nodes, so each forest is saved as base64 text of its packed
 * trees. Loading checks them all, but unpacking takes several times as long. So that waits until
 * more is asked of them than the forecasts of a few rows. */
#include "forest/learners/trees.h"

#include "forest/learners/packed_tree.h"
#include "forest/learners/packing.h"

#include <sys/mman.h>

enum { FEW_ROWS = 8, HUGE_PAGE = 1 << 21 };

typedef struct {
    FcEnsemble *ensemble;
    gsize is_unpacked;

    /* Only if they were loaded. */
    guchar *bytes;
    size_t *forest_starts; /* in `bytes`, and then its size */
    const guchar **packed; /* each tree */
} Trees;

void *fc_trees_new(FcEnsemble *grown)
{
    Trees trees = {.ensemble = grown, .is_unpacked = true};
    return g_memdup2(&trees, sizeof trees);
}

void fc_trees_free(void *fitted)
{
    Trees *trees = fitted;

    fc_ensemble_free(trees->ensemble);
    g_free(trees->bytes);
    g_free(trees->forest_starts);
    g_free((void *)trees->packed);
    g_free(trees);
}

/* Filling small pages would take longer than the decoding. */
static void *allocate_huge(size_t n, size_t size)
{
    char *memory = g_malloc_n(n, size);
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE;

    if (n * size > skipped + HUGE_PAGE)
        madvise(memory + skipped, n * size - skipped, MADV_HUGEPAGE);
    return memory;
}

/* A place in the pool, with room for the nodes of all earlier forests. */
static size_t first_node_of(const Trees *trees, size_t forest)
{
    return fc_packed_most_nodes(trees->forest_starts[forest], forest * trees->ensemble->n_trees);
}

static void unpack_forest(const Trees *trees, size_t forest)
{
    const FcEnsemble *ensemble = trees->ensemble;
    FcTreeNode *nodes = ensemble->pool + first_node_of(trees, forest);
    g_autofree uint32_t *pending =
        g_new(uint32_t, first_node_of(trees, forest + 1) - first_node_of(trees, forest));

    for (size_t i = forest * ensemble->n_trees; i < (forest + 1) * ensemble->n_trees; i++) {
        ensemble->trees[i] = fc_tree_unpack(trees->packed[i], nodes, pending);
        nodes += ensemble->trees[i].n_nodes;
    }
}

static const FcEnsemble *unpacked(const void *fitted)
{
    Trees *trees = (Trees *)fitted;
    FcEnsemble *ensemble = trees->ensemble;

    if (g_once_init_enter(&trees->is_unpacked)) {
        ensemble->pool =
            allocate_huge(first_node_of(trees, ensemble->n_forests), sizeof *ensemble->pool);
#pragma omp parallel for schedule(dynamic) if (ensemble->n_forests > 1)
        for (size_t forest = 0; forest < ensemble->n_forests; forest++)
            unpack_forest(trees, forest);
        g_once_init_leave(&trees->is_unpacked, true);
    }
    return ensemble;
}

static double predict_packed(const Trees *trees, const float *row, size_t n_columns)
{
    const FcEnsemble *ensemble = trees->ensemble;
    uint64_t total = 0;

#pragma omp parallel for schedule(dynamic) reduction(+ : total) if (ensemble->n_forests > 1)
    for (size_t forest = 0; forest < ensemble->n_forests; forest++) {
        uint64_t sum = 0;
        for (size_t i = forest * ensemble->n_trees; i < (forest + 1) * ensemble->n_trees; i++)
            sum += fc_fixed_share(fc_packed_tree_share(trees->packed[i], row));
        total += fc_ensemble_say(ensemble, sum);
    }
    return fc_ensemble_probability(ensemble, total, row, n_columns);
}

void fc_trees_predict(const void *fitted, const FcMatrix *rows, double *probabilities)
{
    const Trees *trees = fitted;

    if (rows->n_rows > FEW_ROWS || g_atomic_pointer_get((gsize *)&trees->is_unpacked)) {
        fc_ensemble_predict(unpacked(trees), rows, probabilities);
        return;
    }
    for (size_t row = 0; row < rows->n_rows; row++)
        probabilities[row] = predict_packed(trees, fc_matrix_row(rows, row), rows->n_columns);
}

void fc_trees_explain(const void *fitted, const float *row, size_t n_columns, double *effects)
{
    fc_ensemble_explain(unpacked(fitted), row, n_columns, effects);
}

static void save_forest(const FcTree *trees, size_t n_trees, cJSON *json)
{
    size_t n_nodes = 0;

    for (size_t i = 0; i < n_trees; i++)
        n_nodes += trees[i].n_nodes;
    g_autofree guchar *bytes = g_malloc_n(n_nodes, FC_PACKED_NODE_SIZE);
    guchar *end = bytes;
    for (size_t i = 0; i < n_trees; i++)
        end = fc_tree_pack(trees[i], end);
    fc_pack(json, "nodes", bytes, (size_t)(end - bytes));
}

cJSON *fc_trees_save(const void *fitted, G_GNUC_UNUSED size_t n_columns)
{
    const FcEnsemble *ensemble = unpacked(fitted);
    cJSON *json = cJSON_CreateObject();

    fc_json_add_number(json, "trees", ensemble->n_trees);
    fc_json_add_number(json, "seed", (double)ensemble->seed);
    cJSON *forests = cJSON_AddArrayToObject(json, "forests");
    for (size_t i = 0; i < ensemble->n_forests; i++)
        fc_json_push_object(forests);
#pragma omp parallel for schedule(dynamic) if (ensemble->n_forests > 1)
    for (size_t i = 0; i < ensemble->n_forests; i++)
        save_forest(ensemble->trees + i * ensemble->n_trees, ensemble->n_trees,
                    cJSON_GetArrayItem(forests, (int)i));
    return json;
}

static bool load_forest(const Trees *trees, size_t forest, FcPacked text, size_t n_columns)
{
    size_t n_trees = trees->ensemble->n_trees;
    guchar *bytes = trees->bytes + trees->forest_starts[forest];
    const guchar *at = fc_unpack(text, bytes) ? bytes : NULL, *end = bytes + text.size;

    for (size_t i = forest * n_trees; at && i < (forest + 1) * n_trees; i++) {
        trees->packed[i] = at;
        at = fc_packed_tree_check(at, end, n_columns);
    }
    return at == end;
}

void *fc_trees_load(const cJSON *json, size_t n_columns)
{
    const cJSON *forests = fc_json_member(json, "forests"), *forest = NULL;
    double n_trees = fc_json_number(json, "trees"), seed = fc_json_number(json, "seed");
    size_t n_forests = (size_t)cJSON_GetArraySize(forests), n = 0;
    bool is_whole = n_forests > 0 && n_trees >= 1 && seed >= 0 && seed <= G_MAXUINT32;
    g_autofree FcPacked *texts = g_new(FcPacked, n_forests);
    g_autofree size_t *starts = g_new0(size_t, n_forests + 1);

    /* A tree takes a byte at least, so a false count cannot ask for much memory. */
    cJSON_ArrayForEach (forest, forests) {
        texts[n] = fc_packed_member(forest, "nodes");
        is_whole &= (double)texts[n].size >= n_trees;
        starts[n + 1] = starts[n] + texts[n].size + FC_PACKED_SLACK;
        n++;
    }
    if (!is_whole)
        return NULL;

    Trees *trees = g_new(Trees, 1);
    *trees = (Trees){
        .ensemble = fc_ensemble_new((uint32_t)n_forests, (uint32_t)n_trees, (uint64_t)seed),
        .bytes = allocate_huge(starts[n_forests], 1),
        .packed = g_new(const guchar *, n_forests *(size_t)n_trees),
    };
    trees->forest_starts = g_steal_pointer(&starts);
#pragma omp parallel for schedule(dynamic) reduction(&& : is_whole) if (n_forests > 1)
    for (size_t i = 0; i < n_forests; i++)
        is_whole = is_whole && load_forest(trees, i, texts[i], n_columns);
    if (!is_whole)
        g_clear_pointer(&trees, fc_trees_free);
    return trees;
}
