/* The 17 graph metrics of each file (Pontillo et al., 2023), from the slices of its tasks. */
#pragma once

#include "extract/ansible/graph.h"

typedef struct {
    double values[FC_N_GRAPH_METRICS]; /* NaN for a file that is unread, or whose graph was cut */
} FcGraphMetrics;

/* By each file's index. The caller frees the array. */
FcGraphMetrics *fc_measure_graph(const FcGraph *graph);
