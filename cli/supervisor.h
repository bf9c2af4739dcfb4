/* A command that fixcast starts, with every process that it starts in turn. */
#pragma once

#include "corpus/diagnostic.h"

#include <signal.h>

typedef struct FcSupervisor FcSupervisor;

/* Call this before any thread starts. The command's signal mask is `mask`, and its standard output
 * joins standard error. If that is a terminal, both are kept aside instead. */
FcSupervisor *fc_supervisor_start(char **command, const sigset_t *mask, GError **error);

/* Leaves the command running, if it still is. */
void fc_supervisor_free(FcSupervisor *supervisor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcSupervisor, fc_supervisor_free)

/* The command's exit status as a shell gives it, or -1 while it runs. */
int fc_supervisor_status(FcSupervisor *supervisor);

/* A terminal's signal has reached fixcast's own process group already, and is not sent twice. */
void fc_supervisor_pass_on(const FcSupervisor *supervisor, int signal_number, bool is_terminals);

/* Asks all its processes to end, and kills those that do not. */
void fc_supervisor_stop(FcSupervisor *supervisor);

/* Whether a process that the command did not start has this file open for writing. */
bool fc_supervisor_has_rival(const FcSupervisor *supervisor, const char *path);

/* The last line of the output that was kept aside, or NULL. */
char *fc_supervisor_last_words(const FcSupervisor *supervisor);
