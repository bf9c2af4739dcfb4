/* A tree as bytes, with its nodes in pre-order:
 *
 *   leaf    0 (all negative) | 1 (all positive) | 2 share:f32
 *   split   3 column:u16 threshold:f32 share:u8        little-endian; share in 255ths
 *
 * Bytes that are read must be followed by FC_PACKED_SLACK more. */
#pragma once

#include "forest/tree.h"

enum { FC_PACKED_NODE_SIZE = 8 /* at most */ };

/* Returns the end. */
guchar *fc_tree_pack(FcTree tree, guchar *out);

/* Returns the tree's end, or NULL if it is damaged. The rest take only trees that have passed. */
const guchar *fc_packed_tree_check(const guchar *at, const guchar *end, size_t n_columns);

/* A split takes eight bytes and adds two nodes. */
static inline size_t fc_packed_most_nodes(size_t size, size_t n_trees)
{
    return size / 4 + n_trees;
}

/* `pending` is scratch, with as much room as `nodes`. */
FcTree fc_tree_unpack(const guchar *at, FcTreeNode *nodes, uint32_t *pending);

/* That of the row's leaf. */
float fc_packed_tree_share(const guchar *at, const float *row);
