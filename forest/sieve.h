/* Scores a thousand rows at once, with one bit for each. A split then costs one AND of the rows
 * that reach it with the rows below its threshold. That beats walking while a tree has no more
 * than a few nodes for each row. The sums are the same. */
#pragma once

#include "forest/tree.h"

enum { FC_SIEVE_ROWS = 1023 /* so that a search among their values takes ten steps */ };

typedef struct FcSieve FcSieve;

/* For up to FC_SIEVE_ROWS rows, and trees of up to `max_nodes`. */
FcSieve *fc_sieve_new(const FcMatrix *rows, uint32_t max_nodes);
void fc_sieve_free(FcSieve *sieve);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcSieve, fc_sieve_free)

/* As fc_trees_score. */
void fc_sieve_score(const FcSieve *sieve, const FcTree *trees, uint32_t n_trees, uint64_t *sums);
