#include "corpus/features.h"

#include <glib.h>

#define IN_POPULATION " edits in the initial variants that compile"
#define IN_MUTATED " in the functions that the initial population mutates"

const FcFeature fc_features[FC_N_FEATURES] = {
    [FC_IP1] = {"IP1", "paper", FC_SCALE_NUMBER, "statements in the program",
                "Mutable statements in the program, as GenProg counts them"},
    [FC_IP2] = {"IP2", "paper", FC_SCALE_NUMBER, "failing tests", "Failing tests (--neg-tests)"},
    [FC_IP3] = {"IP3", "paper", FC_SCALE_NUMBER, "passing tests", "Passing tests (--pos-tests)"},
    [FC_IP4] = {"IP4", "paper", FC_SCALE_NUMBER, "tests", "All tests: IP2 + IP3"},
    [FC_IP5] = {"IP5", "paper", FC_SCALE_SHARE, "tests that fail", "IP2 / IP4"},
    [FC_IP6] = {"IP6", "paper", FC_SCALE_SHARE, "tests that pass", "IP3 / IP4"},

    [FC_L1] = {"L1", "paper", FC_SCALE_NUMBER, "suspicious statements",
               "Statements to which fault localisation gives a weight above 0"},
    [FC_L2] = {"L2", "paper", FC_SCALE_NUMBER, "suspicious files",
               "Program files that hold a suspicious statement"},
    [FC_L3] = {"L3", "paper", FC_SCALE_NUMBER, "suspicious functions",
               "Functions that hold a suspicious statement"},

    [FC_E1] = {"E1", "paper", FC_SCALE_NUMBER, "swaps that compile", "Swap" IN_POPULATION},
    [FC_E2] = {"E2", "paper", FC_SCALE_NUMBER, "deletions that compile", "Delete" IN_POPULATION},
    [FC_E3] = {"E3", "paper", FC_SCALE_NUMBER, "insertions that compile", "Append" IN_POPULATION},
    [FC_E4] = {"E4", "paper", FC_SCALE_NUMBER, "replacements that compile",
               "Replace" IN_POPULATION},
    [FC_E5] = {"E5", "paper", FC_SCALE_NUMBER, "edits that compile", "E1 + E2 + E3 + E4"},
    [FC_E6] = {"E6", "paper", FC_SCALE_SHARE, "edits that are swaps", "E1 / E5, or 0 when E5 is 0"},
    [FC_E7] = {"E7", "paper", FC_SCALE_SHARE, "edits that are deletions",
               "E2 / E5, or 0 when E5 is 0"},
    [FC_E8] = {"E8", "paper", FC_SCALE_SHARE, "edits that are insertions",
               "E3 / E5, or 0 when E5 is 0"},
    [FC_E9] = {"E9", "paper", FC_SCALE_SHARE, "edits that are replacements",
               "E4 / E5, or 0 when E5 is 0"},

    [FC_S1] = {"S1", "paper", FC_SCALE_NUMBER, "returns in the mutated functions",
               "return statements" IN_MUTATED},
    [FC_S2] = {"S2", "paper", FC_SCALE_NUMBER, "gotos in the mutated functions",
               "goto statements" IN_MUTATED},
    [FC_S3] = {"S3", "paper", FC_SCALE_NUMBER, "breaks in the mutated functions",
               "break statements" IN_MUTATED},
    [FC_S4] = {"S4", "paper", FC_SCALE_NUMBER, "continues in the mutated functions",
               "continue statements" IN_MUTATED},
    [FC_S5] = {"S5", "paper", FC_SCALE_NUMBER, "branches in the mutated functions",
               "if, else if and else, once each," IN_MUTATED},
    [FC_S6] = {"S6", "paper", FC_SCALE_NUMBER, "loops in the mutated functions",
               "for, while and do loops" IN_MUTATED},
    [FC_S7] = {"S7", "paper", FC_SCALE_NUMBER, "switches in the mutated functions",
               "switch statements" IN_MUTATED},
    [FC_S8] = {"S8", "paper", FC_SCALE_NUMBER, "assignments in the mutated functions",
               "Assignments, increments, decrements and initialised automatic locals" IN_MUTATED},
    [FC_S9] = {"S9", "paper", FC_SCALE_NUMBER, "calls in the mutated functions",
               "Calls, direct or through a pointer," IN_MUTATED},

    [FC_BEST_GAIN] = {"best_gain", "search", FC_SCALE_SHARE, "best progress towards a repair",
                      "The best fitness so far, scaled so that the original is 0 and a repair 1"},
    [FC_IMPROVED] = {"improved", "search", FC_SCALE_FLAG, "a variant has beaten the original",
                     "1 if any variant so far is fitter than the original, else 0"},
    [FC_LOG_TESTS_LEFT] = {"log_tests_left", "search", FC_SCALE_LOG_COUNT,
                           "fitness still missing, in failing tests",
                           "ln(1 + failing tests left), which are IP2 * (1 - best_gain)"},
    [FC_LOG_IMPROVING_LEVELS] = {"log_improving_levels", "search", FC_SCALE_LOG_COUNT,
                                 "fitness levels above the original",
                                 "ln(1 + distinct fitness values so far above the original's)"},
    [FC_LOG_FITNESS_LEVELS] = {"log_fitness_levels", "search", FC_SCALE_LOG_COUNT,
                               "fitness levels seen", "ln(1 + distinct fitness values so far)"},
    [FC_BETTER_SHARE] = {"better_share", "search", FC_SCALE_SHARE,
                         "first mutants that beat the original",
                         "Share of the initial mutants that are fitter than the original"},
    [FC_NEUTRAL_SHARE] = {"neutral_share", "search", FC_SCALE_SHARE,
                          "first mutants that score as the original does",
                          "Share of the initial mutants that are as fit as the original"},
    [FC_ZERO_SHARE] = {"zero_share", "search", FC_SCALE_SHARE, "first mutants that pass no test",
                       "Share of the initial mutants whose fitness is 0"},
    [FC_UNCOMPILABLE_SHARE] = {"uncompilable_share", "search", FC_SCALE_SHARE,
                               "first mutants that do not compile",
                               "Share of the initial mutants that fail to compile"},
    [FC_RECENT_BETTER_SHARE] = {"recent_better_share", "search", FC_SCALE_SHARE,
                                "latest variants that beat the original",
                                "better_share in the latest complete generation"},
    [FC_RECENT_NEUTRAL_SHARE] = {"recent_neutral_share", "search", FC_SCALE_SHARE,
                                 "latest variants that score as the original does",
                                 "neutral_share in the latest complete generation"},
    [FC_RECENT_ZERO_SHARE] = {"recent_zero_share", "search", FC_SCALE_SHARE,
                              "latest variants that pass no test",
                              "zero_share in the latest complete generation"},
    [FC_LOG_GENERATIONS_DONE] = {"log_generations_done", "search", FC_SCALE_LOG_COUNT,
                                 "generations spent without a repair",
                                 "ln(1 + generations completed after the initial population)"},
    [FC_LOG_GENERATIONS_LEFT] = {"log_generations_left", "search", FC_SCALE_LOG_COUNT,
                                 "generations left",
                                 "ln(1 + generations that --generations and --max-evals allow)"},
    [FC_LOG_GENERATIONS_STALLED] = {"log_generations_stalled", "search", FC_SCALE_LOG_COUNT,
                                    "generations since the last gain",
                                    "ln(1 + generations since the best fitness last rose)"},
    [FC_DISTINCT_EDIT_SHARE] = {"distinct_edit_share", "search", FC_SCALE_SHARE,
                                "first mutants that repeat no other",
                                "Distinct initial mutants over all of them: low in a small space"},
    [FC_LOG_IMPROVING_SITES] = {"log_improving_sites", "search", FC_SCALE_LOG_COUNT,
                                "statements where a first edit helped",
                                "ln(1 + statements edited by initial mutants that beat the "
                                "original)"},

    [FC_LOG_FEWEST_FAILING] = {"log_fewest_failing", "outlook", FC_SCALE_LOG_COUNT,
                               "fewest of the failing tests that a variant still fails",
                               "ln(1 + the fewest failing tests that any one variant left failing, "
                               "whatever else it broke)"},
    [FC_LOG_RECENT_NEUTRAL] = {"log_recent_neutral", "outlook", FC_SCALE_LOG_COUNT,
                               "latest variants in 20 that score as the original does",
                               "ln(1 + 20 * recent_neutral_share)"},
    [FC_AT_BEST_SHARE] = {"at_best_share", "outlook", FC_SCALE_SHARE,
                          "latest variants stuck at the best gain",
                          "Share of the latest generation that has the best fitness so far, or 0 "
                          "if that is the original's"},
};

FcFeatureList fc_run_features(void)
{
    return (FcFeatureList){fc_features, FC_N_FEATURES};
}

bool fc_feature_is_counted(const FcFeature *feature)
{
    return feature >= &fc_features[FC_S1] && feature <= &fc_features[FC_S9];
}

bool fc_feature_is_of_moment(const FcFeature *feature)
{
    return feature >= &fc_features[FC_BEST_GAIN] && feature < &fc_features[FC_N_FEATURES];
}
