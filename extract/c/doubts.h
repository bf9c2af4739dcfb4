/* Which functions' counts rest on a guessed setting: those that test one, and those that use a
 * macro whose code depends on one. Judged from text, and erring towards doubt. */
#pragma once

#include "extract/c/roster.h"

typedef struct FcDoubts FcDoubts;

/* NULL unless a build's settings were guessed, or a survey missed a header that may have some. */
FcDoubts *fc_doubts_new(const FcCheckout *checkout);
void fc_doubts_free(FcDoubts *doubts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcDoubts, fc_doubts_free)

/* The setting that a function with this text rests on, or NULL. */
const char *fc_doubts_about(const FcDoubts *doubts, const FcCompilation *compilation, FcSpan text);

/* The functions that a skipped arm defines differently, as a table of words to what they rest on.
 */
GHashTable *fc_doubts_of_rivals(const FcDoubts *doubts, const FcRoster *roster, FcSpan text);
