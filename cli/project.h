/* What the commands that read a project share. */
#pragma once

#include "cli/command.h"
#include "extract/git/trees.h"

/* A folder's Ansible files, less what is excluded, or ignored and not named by an argument. */
FcTree *fc_open_checkout(const FcContext *context, const char *folder, GError **error);

/* The project that some paths lie in. */
typedef struct {
    /* The caller may set these first. */
    const char *start; /* a folder; see FcProjectSettings */
    bool notes_guesses;

    git_repository *repository; /* NULL if they lie in none */
    FcProject *project;
    char *home, *base, *ansible_top, *inner_start; /* as in FcProjectSettings */
    GStrv scope;
} FcSite;

/* Rows name their files from `base`, which holds the paths. With `needs_history`, it must lie in a
 * repository, and the paths need not exist today. */
bool fc_site_open(FcSite *site, const FcContext *context, const char *base, char **paths,
                  bool needs_history, GError **error);
void fc_site_clear(FcSite *site);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcSite, fc_site_clear)

FcTree *fc_site_commit(const FcSite *site, const char *revision, GError **error);
FcTree *fc_site_work_tree(const FcSite *site, GError **error);
