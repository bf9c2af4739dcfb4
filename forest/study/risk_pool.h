/* What transfers between repositories: one small model from each, and the mean of their log-odds.
 * Each repository so has one vote, and any can be left out. */
#pragma once

#include "corpus/features_history.h"
#include "forest/learners/model.h"

typedef struct FcPool FcPool;

/* Whether the repository to be scored holds this commit. */
typedef bool (*FcHolds)(const char *commit, const void *data);

/* Each line has a `model`, the `kind` of rows that it saw, and the `roots` of its repository. A
 * model is left out if the repository to be scored holds one of those. */
FcPool *fc_pool_parse(const char *text, FcHolds holds, const void *data, GError **error);
void fc_pool_free(FcPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcPool, fc_pool_free)

/* How far each feature moves a row's log-odds, from no set origin. */
typedef struct {
    double of[FC_N_ACTIVITY_FEATURES];
} FcEffects;

typedef struct {
    double *log_odds;   /* of every row */
    FcEffects *effects; /* of the first `n_explained` */
} FcVotes;

/* The table has the `activity` features. */
FcVotes fc_pool_vote(const FcPool *pool, const FcTable *table, size_t n_explained);
void fc_votes_clear(FcVotes *votes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcVotes, fc_votes_clear)
