/* A whole way to learn: impute, select, scale, resample, fit. Zero means the usual choice for every
 * member, so `(FcRecipe){.learner = &fc_svm_learner, .seed = 1}` is the repair paper's SVM. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct FcLearner FcLearner;

enum { FC_USUAL_TREES = 300 };

typedef enum {
    FC_SCALING_USUAL, /* min-max for `svm`, and otherwise none */
    FC_SCALING_NONE,
    FC_SCALING_MIN_MAX,
    FC_SCALING_STANDARD,
    FC_N_SCALINGS
} FcScaling;

typedef enum {
    FC_BALANCE_USUAL,    /* the ensemble */
    FC_BALANCE_ENSEMBLE, /* of balanced forests; other learners are fitted as with none */
    FC_BALANCE_NONE,
    FC_BALANCE_UNDERSAMPLE,
    FC_BALANCE_NEARMISS_1,
    FC_BALANCE_NEARMISS_2,
    FC_BALANCE_NEARMISS_3,
    FC_BALANCE_OVERSAMPLE,
    FC_BALANCE_SMOTE,
    FC_BALANCE_BORDERLINE,
    FC_BALANCE_ADASYN,
    FC_N_BALANCES
} FcBalance;

typedef enum {
    FC_KERNEL_USUAL, /* linear */
    FC_KERNEL_LINEAR,
    FC_KERNEL_RBF,
    FC_KERNEL_POLYNOMIAL,
    FC_KERNEL_SIGMOID,
    FC_N_KERNELS
} FcKernel;

/* Which fixes a training label may rest on. It matters only for rows that have a `release`. */
typedef enum {
    FC_LABELS_KNOWN,     /* those that were out by the release being forecast */
    FC_LABELS_HINDSIGHT, /* all */
    FC_N_LABELLINGS
} FcLabelling;

/* As options and files spell them. The usual choices have no name. */
extern const char *const fc_scaling_names[FC_N_SCALINGS],
    *const fc_balance_names[FC_N_BALANCES], *const fc_kernel_names[FC_N_KERNELS],
                                                *const fc_labelling_names[FC_N_LABELLINGS];

typedef struct {
    const FcLearner *learner;
    uint64_t seed;

    FcLabelling labelling;
    FcScaling scaling;
    FcBalance balance;
    bool selects;     /* by recursive elimination */
    uint32_t n_draws; /* of a random search over the members that are left usual */

    uint32_t n_trees;      /* forest: 300 */
    uint32_t n_candidates; /* forest: floor(log2 p) + 1 columns at a node */
    uint32_t max_depth;    /* forest, cart: no limit */
    uint32_t min_leaf;     /* cart: 1 row; j48: 2 */
    FcKernel kernel;       /* svm */
    double cost;           /* logistic, svm: C = 1 */
    double gamma;          /* svm: 1 / (columns x the variance of all values) */
    double confidence;     /* j48: 0.25 */
    double blend;          /* kstar: 0.2 */
    double smoothing;      /* bayes: 1e-9 of the largest variance is added to each */
} FcRecipe;

/* A member's value, or the usual one. */
#define FC_OR(member, usual) ((member) > 0 ? (member) : (usual))

/* The position of a name in any letter case, or -1. */
int fc_choice_named(const char *name, const char *const *names, int n_names);
