/* Counts the Order edges within a set of tasks that changes a little at a time. */
#pragma once

#include "extract/ansible/graph.h"

typedef struct FcOrderCounter FcOrderCounter;

FcOrderCounter *fc_order_counter_new(const FcGraph *graph);
void fc_order_counter_free(FcOrderCounter *counter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcOrderCounter, fc_order_counter_free)

/* Puts a task in the set, or takes it out. */
void fc_order_counter_set(FcOrderCounter *counter, int rank, bool is_in);

size_t fc_order_counter_total(FcOrderCounter *counter);
