/* Opening a repository's history as the options ask, for `mine` and `risk`. */
#pragma once

#include "cli/fixes.h"
#include "cli/project.h"
#include "extract/mine.h"

typedef struct {
    const char *folder; /* lent */
    char *program;
    FcSite site;
    FcMine *mine;
} FcQuarry;

/* The name that rows give as `program`: the folder's, with as many above it as tell it from the
 * `others`, which may include itself. */
char *fc_program_name(const char *folder, char *const *others);

/* Says what the user should know of the fixes that were found. Errors name the folder. */
bool fc_quarry_open(FcQuarry *quarry, const FcContext *context, const FcFixRule *rule,
                    bool finds_defects, GError **error);
void fc_quarry_clear(FcQuarry *quarry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcQuarry, fc_quarry_clear)
