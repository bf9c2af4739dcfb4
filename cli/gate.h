/* `diff --fail-if` and `--exit-code`. */
#pragma once

#include "cli/command.h"

/* Refuses a limit on a feature that no row has, which would pass for ever. */
bool fc_gate_check(const FcProjectChoices *choices, GError **error);

/* Reports what fails, and sets the exit status. `unseen` is changed code that no count covers. */
void fc_gate_apply(const FcContext *context, const GPtrArray *changes, const FcDiagnostics *unseen);
