/* Groups of IntroClass's students who handed in the same source. Their bugs are near copies of each
 * other, so a fair test keeps each group on one side. */
#pragma once

#include <glib.h>

typedef struct FcKinship FcKinship;

/* Walks the whole tree, since its last student may have handed in what the first did, and counts
 * the instances on the way. Sources are the same if they differ only in comments and spaces. */
FcKinship *fc_kinship_survey(const char *root, size_t *n_instances);
void fc_kinship_free(FcKinship *kinship);

/* The first name, alphabetically, in the author's group. */
const char *fc_kinship_group(const FcKinship *kinship, const char *author);
