/* A private folder, which is removed however the program ends. */
#pragma once

#include "corpus/diagnostic.h"

typedef struct FcScratch FcScratch;

/* Call it while no other thread is at work. */
FcScratch *fc_scratch_new(GError **error);
void fc_scratch_free(FcScratch *scratch);

const char *fc_scratch_path(const FcScratch *scratch);

/* Makes the folders that lead to the file too. */
bool fc_scratch_write(const char *path, const GString *text, GError **error);

/* Removes a folder inside it, with all that it holds. */
void fc_scratch_remove(const char *path);
