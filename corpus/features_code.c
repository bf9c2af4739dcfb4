#include "corpus/features_code.h"

#include "corpus/features.h"

static const FcFeature features[FC_N_FILE_MEASURES - FC_STATEMENTS] = {
    {"statements", "c", FC_SCALE_NUMBER, "statements", "Statements, as GenProg counts them"},
    {"lines", "c", FC_SCALE_NUMBER, "lines", "Lines of the function's definition, or of the file"},
    {"complexity", "c", FC_SCALE_NUMBER, "cyclomatic complexity",
     "1 + each if, loop, case, &&, || and ?:, but for do ... while (0); summed over a file"},
    {"nesting", "c", FC_SCALE_NUMBER, "deepest nesting",
     "The most ifs, loops and switches around one statement; an else if is no deeper than its if"},
    {"parameters", "c", FC_SCALE_NUMBER, "parameters", "Named parameters; summed over a file"},
    {"functions", "c", FC_SCALE_NUMBER, "functions", "Functions that a file defines"},
};

FcFeatureList fc_code_features(void)
{
    return (FcFeatureList){features, sizeof features / sizeof features[0]};
}

const char *fc_measure_name(int measure)
{
    return measure < FC_STATEMENTS ? fc_features[FC_S1 + measure].name
                                   : features[measure - FC_STATEMENTS].name;
}
