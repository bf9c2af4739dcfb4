/* The features of a GenProg run. */
#pragma once

#include "corpus/catalogue.h"

#include <stdbool.h>

/* clang-format off */
typedef enum {
    FC_IP1, FC_IP2, FC_IP3, FC_IP4, FC_IP5, FC_IP6,
    FC_L1, FC_L2, FC_L3,
    FC_E1, FC_E2, FC_E3, FC_E4, FC_E5, FC_E6, FC_E7, FC_E8, FC_E9,
    FC_S1, FC_S2, FC_S3, FC_S4, FC_S5, FC_S6, FC_S7, FC_S8, FC_S9,

    FC_BEST_GAIN, FC_IMPROVED, FC_LOG_TESTS_LEFT, FC_LOG_IMPROVING_LEVELS, FC_LOG_FITNESS_LEVELS,
    FC_BETTER_SHARE, FC_NEUTRAL_SHARE, FC_ZERO_SHARE, FC_UNCOMPILABLE_SHARE,
    FC_RECENT_BETTER_SHARE, FC_RECENT_NEUTRAL_SHARE, FC_RECENT_ZERO_SHARE,
    FC_LOG_GENERATIONS_DONE, FC_LOG_GENERATIONS_LEFT, FC_LOG_GENERATIONS_STALLED,
    FC_DISTINCT_EDIT_SHARE, FC_LOG_IMPROVING_SITES,

    FC_LOG_FEWEST_FAILING, FC_LOG_RECENT_NEUTRAL, FC_AT_BEST_SHARE,

    FC_N_FEATURES
} FcFeatureId;
/* clang-format on */

extern const FcFeature fc_features[FC_N_FEATURES];

/* Whether the feature is of the `search` or `outlook` set, and so changes as a run goes on. */
bool fc_feature_is_of_moment(const FcFeature *feature);

/* Whether the feature's value depends on `--counts`. */
bool fc_feature_is_counted(const FcFeature *feature);
