/* The logs at a path, read again whenever they change. */
#pragma once

#include "cli/supervisor.h"
#include "corpus/record.h"
#include "extract/genprog/log.h"

typedef struct {
    char *path;
    char *bug;    /* what it is one trial of, if it was found in a folder */
    FcLog *log;   /* up to its last whole line; NULL if it cannot be read or is another's */
    gint64 began; /* in microseconds of real time; 0 if unknown */
    gint64 written, size;
    bool is_rivals; /* it is not the supervised command's */
} FcFollowed;

typedef struct FcFollower FcFollower;

/* `path` is a folder, or a log that need not exist yet. If a run `is_coming`, neither need exist,
 * and the logs that are there now are left out until they are written again. */
FcFollower *fc_follower_new(const char *path, bool is_coming, GError **error);
void fc_follower_free(FcFollower *follower);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcFollower, fc_follower_free)

/* Call it once, unless a run was coming, and then read again. It is apart from the first reading,
 * since the kernel takes longer to stop listening than a finished log takes to forecast. */
bool fc_follower_listen(FcFollower *follower, GError **error);

/* Becomes readable when something may have changed. It is -1 until the follower listens. */
int fc_follower_descriptor(const FcFollower *follower);

/* The FcFollowed that have a log, in the order of their seeds. The caller owns the array, whose
 * items last until the next call. With `supervisor`, only its command's logs are given. */
GPtrArray *fc_follower_read(FcFollower *follower, const FcSupervisor *supervisor, FcSink failures);
