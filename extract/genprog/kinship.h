/* Groups of authors who handed in the same source. Their bugs are near copies of each other, so a
 * fair test keeps each group on one side. */
#pragma once

#include <glib.h>

typedef struct FcKinship FcKinship;

FcKinship *fc_kinship_new(void);
void fc_kinship_free(FcKinship *kinship);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcKinship, fc_kinship_free)

/* Sources are the same if they differ only in comments and white space. */
void fc_kinship_add(FcKinship *kinship, const char *author, const char *source_path);

/* The first name, alphabetically, in the author's group. */
const char *fc_kinship_group(const FcKinship *kinship, const char *author);
