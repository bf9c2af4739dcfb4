#include "extract/source/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define REMEDY "\nFree some space, or point TMPDIR at a folder that has some."

enum { MAX_SWEEPS = 50 };

struct FcScratch {
    char *path;
    pid_t sweeper; /* removes the folder when `lifeline` closes, as it does even on SIGKILL */
    int lifeline;
};

static int remove_item(const char *path, G_GNUC_UNUSED const struct stat *status,
                       G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

void fc_scratch_remove(const char *path)
{
    nftw(path, remove_item, 16, FTW_DEPTH | FTW_PHYS);
}

static void sweep_later(const char *path, int lifeline)
{
    char byte = 0;

    setsid(); /* out of the reach of Ctrl-C */
    dup2(lifeline, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
        continue;
    /* A worker outlives its parent by a moment, and may write one more file. */
    for (gulong i = 0; i < MAX_SWEEPS && access(path, F_OK) == 0; i++) {
        g_usleep(1000 * i);
        fc_scratch_remove(path);
    }
    _exit(0);
}

/* It starts with signals blocked, since Ctrl-C may come before its first turn to run. */
static pid_t start_sweeper(const char *path, int lifeline)
{
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t sweeper = fork();
    if (sweeper == 0)
        sweep_later(path, lifeline);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return sweeper;
}

/* The sweeper comes before the folder, so that no moment leaves one without the other. */
FcScratch *fc_scratch_new(GError **error)
{
    g_autofree char *folder = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    g_autofree char *id = g_uuid_string_random(), *name = g_strconcat("fixcast-", id, NULL);
    FcScratch *scratch = g_new(FcScratch, 1);
    int ends[2];

    *scratch = (FcScratch){g_build_filename(folder, name, NULL), -1, -1};
    if (pipe2(ends, O_CLOEXEC) == 0) {
        scratch->sweeper = start_sweeper(scratch->path, ends[0]);
        scratch->lifeline = ends[1];
        close(ends[0]);
        if (mkdir(scratch->path, 0700) == 0)
            return scratch;
    }
    fc_fail(error, folder, 0, "cannot make a folder here: %s" REMEDY, g_strerror(errno));
    fc_scratch_free(scratch);
    return NULL;
}

void fc_scratch_free(FcScratch *scratch)
{
    fc_scratch_remove(scratch->path);
    close(scratch->lifeline);
    if (scratch->sweeper > 0)
        waitpid(scratch->sweeper, NULL, 0);
    g_free(scratch->path);
    g_free(scratch);
}

const char *fc_scratch_path(const FcScratch *scratch)
{
    return scratch->path;
}

bool fc_scratch_write(const char *path, const GString *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) cause = NULL;

    g_mkdir_with_parents(folder, 0700);
    return g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE,
                                    0600, &cause) ||
           fc_fail(error, NULL, 0, "%s" REMEDY, cause->message);
}
