/* The features of a C function or file. */
#pragma once

/* S1 to S9 come first, from 0. */
typedef enum {
    FC_STATEMENTS = 9,
    FC_LINES,
    FC_COMPLEXITY,
    FC_NESTING,
    FC_PARAMETERS,
    FC_N_FUNCTION_MEASURES,

    FC_FUNCTIONS = FC_N_FUNCTION_MEASURES, /* of a file only */
    FC_N_FILE_MEASURES
} FcMeasure;

const char *fc_measure_name(int measure);
