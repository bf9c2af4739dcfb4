/* libgit2, loaded at the first call of any of its functions. It brings its network libraries, which
 * would treble the time of a forecast. Include this, and call it as usual. */
#pragma once

#include <git2.h>
#include <git2/sys/repository.h>

/* Looks a function up, and keeps it in `slot`. */
void *fc_git_function(const char *name, void *_Atomic *slot);

#define FC_GIT_CALL(name)                                                                          \
    (__extension__({                                                                               \
        static void *_Atomic slot;                                                                 \
        (__typeof__(name) *)(slot ? slot : fc_git_function(#name, &slot));                         \
    }))

#include <libgit2_calls.h>

/* Why this thread's last call failed. */
static inline const char *fc_git_message(void)
{
    const git_error *last = git_error_last();
    return last ? last->message : "unknown cause";
}
