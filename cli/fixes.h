/* Which commits the options count as fixes. */
#pragma once

#include "cli/options.h"

typedef struct {
    GRegex *pattern;
    GPtrArray *hashes; /* from --fixes, or NULL */
} FcFixRule;

bool fc_read_fix_rule(const FcHistoryChoices *choices, FcFixRule *rule, GError **error);
void fc_fix_rule_clear(FcFixRule *rule);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcFixRule, fc_fix_rule_clear)
