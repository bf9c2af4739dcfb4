/* The Ansible project that `graph` and `check` are given, and its graph. */
#pragma once

#include "cli/command.h"
#include "extract/ansible/graph.h"

typedef struct {
    FcLibrary *library;
    FcTree *tree;
    FcLayout *layout;
    FcGraph *graph;
    GPtrArray *paths; /* the arguments, from the top; a folder is "" or ends with a slash */
    FcDiagnostics *diagnostics; /* of the files that those cover */
} FcAnalysis;

/* Makes `*top`, which starts as NULL, a folder that also holds the project around a file or folder.
 * The path is absolute, with no link in it. Unless `widens_roles`, the folder of a role, or of
 * roles, is a project itself. */
void fc_take_in_project(char **top, const char *path, bool widens_roles);

/* Tells the console what could not be analysed. `uses` is as for fc_graph_build. Without them, the
 * graph is to be shown whole, so a role's folder is analysed alone. */
bool fc_analyse(const FcContext *context, FcAnalysis *analysis, GArray *uses, GError **error);

bool fc_analysis_covers(const FcAnalysis *analysis, const char *path);

void fc_analysis_clear(FcAnalysis *analysis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcAnalysis, fc_analysis_clear)
