/* The `search` and `outlook` features: what the fitness values and edits say after some generation.
 */
#pragma once

#include "corpus/features.h"
#include "extract/genprog/log.h"

typedef struct FcSearch FcSearch;

/* Borrows a log whose initial population is complete. */
FcSearch *fc_search_new(const FcLog *log);
void fc_search_free(FcSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcSearch, fc_search_free)

/* Sets the features from the variants up to the end of `generation`, and from nothing later.
 * Calls must not go back to an earlier generation. */
void fc_search_describe(FcSearch *search, int generation, double features[FC_N_FEATURES]);
