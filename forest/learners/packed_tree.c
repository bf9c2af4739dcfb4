#include "forest/learners/packed_tree.h"

#include "forest/lanes.h"

enum { NEGATIVE_LEAF, POSITIVE_LEAF, MIXED_LEAF, SPLIT };
enum { MIXED_SIZE = 5, SPLIT_SIZE = FC_PACKED_NODE_SIZE };

static uint64_t bits_of(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

guchar *fc_tree_pack(FcTree tree, guchar *out)
{
    g_autofree uint32_t *pending = g_new0(uint32_t, tree.n_nodes);

    for (size_t n_pending = 1; n_pending > 0;) {
        uint32_t position = pending[--n_pending];
        FcTreeNode node = tree.nodes[position];
        uint64_t bits = node.share == 1 ? POSITIVE_LEAF : NEGATIVE_LEAF, size = 1;

        if (node.left != position) {
            bits = SPLIT | node.column << 8 | bits_of(node.threshold) << 24 |
                   (uint64_t)(node.share * 255 + 0.5F) << 56;
            size = SPLIT_SIZE;
            pending[n_pending++] = node.left + 1;
            pending[n_pending++] = node.left;
        } else if (node.share > 0 && node.share < 1) {
            bits = MIXED_LEAF | bits_of(node.share) << 8;
            size = MIXED_SIZE;
        }
        memcpy(out, &bits, sizeof bits);
        out += size;
    }
    return out;
}

static float float_of(uint64_t bits)
{
    float value = 0;
    memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
    return value;
}

static uint64_t word_at(const guchar *at)
{
    uint64_t bits = 0;
    memcpy(&bits, at, sizeof bits);
    return bits;
}

static FcTreeNode split_at(const guchar *at, uint32_t left)
{
    uint64_t bits = word_at(at);
    return (FcTreeNode){float_of(bits >> 24), (uint16_t)(bits >> 8), left, (float)at[7] / 255};
}

static float leaf_at(const guchar *at)
{
    return *at == MIXED_LEAF ? float_of(word_at(at) >> 8) : (float)*at;
}

/* Passes over a subtree, and checks it if `end` is given. Whether a split or a leaf comes next
 * cannot be guessed, so each step also takes the one-byte leaves that follow. */
FC_ALWAYS_INLINE const guchar *skip(const guchar *at, const guchar *end, size_t n_columns)
{
    for (size_t n_pending = 1;;) {
        uint64_t longer = (word_at(at) & 0xFEFEFEFEFEFEFEFE) | (uint64_t)1 << 63;
        size_t n_short = (size_t)__builtin_ctzll(longer) / 8;
        if (n_short >= n_pending)
            return at + n_pending;
        at += n_short;
        n_pending -= n_short;
        if (end && at >= end)
            return NULL;

        if (*at == SPLIT) {
            FcTreeNode node = split_at(at, 0);
            if (end && (node.column >= n_columns || isnan(node.threshold)))
                return NULL;
            at += SPLIT_SIZE;
            n_pending++;
        } else {
            if (end && !(leaf_at(at) >= 0 && leaf_at(at) <= 1))
                return NULL;
            at += *at == MIXED_LEAF ? MIXED_SIZE : 1;
            n_pending--;
        }
    }
}

const guchar *fc_packed_tree_check(const guchar *at, const guchar *end, size_t n_columns)
{
    at = skip(at, end, n_columns);
    return at && at <= end ? at : NULL;
}

FcTree fc_tree_unpack(const guchar *at, FcTreeNode *nodes, uint32_t *pending)
{
    uint32_t n_nodes = 1, position = 0;

    for (size_t n_pending = 0;;) {
        if (*at == SPLIT) {
            nodes[position] = split_at(at, n_nodes);
            position = n_nodes++;
            pending[n_pending++] = n_nodes++;
            at += SPLIT_SIZE;
            continue;
        }
        nodes[position] = fc_leaf(position, leaf_at(at));
        if (n_pending == 0)
            return (FcTree){n_nodes, nodes};
        position = pending[--n_pending];
        at += *at == MIXED_LEAF ? MIXED_SIZE : 1;
    }
}

float fc_packed_tree_share(const guchar *at, const float *row)
{
    while (*at == SPLIT) {
        FcTreeNode node = split_at(at, 0);
        at += SPLIT_SIZE;
        if (row[node.column] > node.threshold)
            at = skip(at, NULL, 0);
    }
    return leaf_at(at);
}
