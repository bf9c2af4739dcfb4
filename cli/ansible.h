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

/* A file is analysed within the project around it. Tells the console what could not be analysed.
 * `uses` is as for fc_graph_build. */
bool fc_analyse(const FcContext *context, FcAnalysis *analysis, GArray *uses, GError **error);

bool fc_analysis_covers(const FcAnalysis *analysis, const char *path);

void fc_analysis_clear(FcAnalysis *analysis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcAnalysis, fc_analysis_clear)
