/* Clang's preprocessing record lacks the macros that another expands to. These are found instead
 * through the text of the project's definitions, whichever arm of an #if holds them. */
#pragma once

#include "extract/source/span.h"

typedef struct FcDefinitions FcDefinitions;

/* Those of `earlier` count too. It may be NULL. */
FcDefinitions *fc_definitions_new(const FcDefinitions *earlier);
void fc_definitions_free(FcDefinitions *definitions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcDefinitions, fc_definitions_free)

void fc_definitions_add(FcDefinitions *definitions, FcSpan file);

/* Notes each word that the name could expand to, at any depth. It passes over any that it has met
 * since a file was last added. */
void fc_definitions_follow(FcDefinitions *definitions, FcSpan name,
                           void (*note)(FcSpan word, void *data), void *data);
