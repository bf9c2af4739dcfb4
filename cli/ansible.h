/* The Ansible project that `graph` and `check` are given, and its graph. */
#pragma once

#include "cli/command.h"
#include "extract/ansible/graph.h"

typedef struct {
    FcLibrary *library;
    FcTree *tree;
    FcLayout *layout;
    FcGraph *graph;
    GArray *uses;     /* of FcUse */
    GPtrArray *paths; /* the arguments, from the top; a folder is "" or ends with a slash */
    FcDiagnostics *diagnostics; /* of the files that those cover */
} FcAnalysis;

/* A file is analysed within the project around it. Tells the console what could not be analysed. */
bool fc_analyse(const FcContext *context, FcAnalysis *analysis, GError **error);

bool fc_analysis_covers(const FcAnalysis *analysis, const char *path);

void fc_analysis_clear(FcAnalysis *analysis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcAnalysis, fc_analysis_clear)
