#include "cli/follow.h"

#include "extract/genprog/literal.h"
#include "extract/genprog/trials.h"
#include "extract/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SEED_FOLDER_DEPTH = 2 }; /* as in seed-7/result/ */

struct FcFollower {
    char *path;
    int notices;
    GHashTable *by_path; /* of FcFollowed */
};

static void free_followed(void *data)
{
    FcFollowed *followed = data;
    g_clear_pointer(&followed->log, fc_log_free);
    g_free(followed->bug);
    g_free(followed->path);
    g_free(followed);
}

static bool listen_to(const FcFollower *follower, const char *path)
{
    return inotify_add_watch(follower->notices, path,
                             IN_MODIFY | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF) >= 0;
}

void fc_follower_free(FcFollower *follower)
{
    if (follower->notices >= 0)
        close(follower->notices);
    g_hash_table_unref(follower->by_path);
    g_free(follower->path);
    g_free(follower);
}

int fc_follower_descriptor(const FcFollower *follower)
{
    return follower->notices;
}

static void listen_below(const FcFollower *follower, const char *folder, int depth)
{
    g_auto(FcListing) listing = {0};

    listen_to(follower, folder);
    if (depth == 0 || !fc_list_folder(folder, &listing, NULL))
        return;
    for (size_t i = 0; i < listing.folders->len; i++) {
        g_autofree char *below = fc_path_in(folder, listing.folders->pdata[i]);
        if (depth < SEED_FOLDER_DEPTH || strpbrk(listing.folders->pdata[i], "0123456789"))
            listen_below(follower, below, depth - 1);
    }
}

static GArray *find_logs(const FcFollower *follower)
{
    GArray *inputs = fc_run_inputs_new();
    bool is_folder = fc_is_folder(follower->path);

    fc_run_inputs_add(inputs, follower->path, NULL);
    for (guint i = inputs->len; is_folder && i > 0; i--)
        if (!g_array_index(inputs, FcRunInput, i - 1).bug) /* a configuration, or no run yet */
            g_array_remove_index(inputs, i - 1);
    return inputs;
}

static gint64 microseconds(struct statx_timestamp time)
{
    return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

/* Whether the file is there, and is not as it last was. */
static bool has_changed(FcFollowed *followed)
{
    struct statx file;

    if (statx(AT_FDCWD, followed->path, 0, STATX_BASIC_STATS | STATX_BTIME, &file) != 0) {
        g_clear_pointer(&followed->log, fc_log_free);
        followed->written = 0;
        return false;
    }
    if (microseconds(file.stx_mtime) == followed->written &&
        (gint64)file.stx_size == followed->size)
        return false;
    if ((gint64)file.stx_size < followed->size) /* a new run with the same seed */
        followed->began = g_get_real_time();
    else if (file.stx_mask & STATX_BTIME)
        followed->began = MAX(followed->began, microseconds(file.stx_btime));
    followed->written = microseconds(file.stx_mtime);
    followed->size = (gint64)file.stx_size;
    return true;
}

static FcFollowed *followed_at(FcFollower *follower, const FcRunInput *input)
{
    FcFollowed *followed = g_hash_table_lookup(follower->by_path, input->path);

    if (!followed) {
        followed = g_new(FcFollowed, 1);
        *followed = (FcFollowed){.path = g_strdup(input->path), .bug = g_strdup(input->bug)};
        g_hash_table_insert(follower->by_path, followed->path, followed);
    }
    return followed;
}

static void skip_present(FcFollower *follower)
{
    g_autoptr(GArray) inputs = find_logs(follower);

    for (size_t i = 0; i < inputs->len; i++) {
        FcFollowed *followed = followed_at(follower, &g_array_index(inputs, FcRunInput, i));
        has_changed(followed);
        followed->began = g_get_real_time();
    }
}

static char *folder_of(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    return fc_is_folder(path) ? g_strdup(path) : g_path_get_dirname(whole);
}

bool fc_follower_listen(FcFollower *follower, GError **error)
{
    g_autofree char *folder = folder_of(follower->path);

    follower->notices = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    return (follower->notices >= 0 && listen_to(follower, folder)) ||
           fc_fail(error, folder, 0,
                   "cannot be followed: %s\nCheck its permissions, and the limits in "
                   "/proc/sys/fs/inotify.",
                   g_strerror(errno));
}

FcFollower *fc_follower_new(const char *path, bool is_coming, GError **error)
{
    g_autoptr(FcFollower) follower = g_new(FcFollower, 1);
    bool is_folder = fc_is_folder(path), exists = g_file_test(path, G_FILE_TEST_EXISTS);
    g_autofree char *folder = folder_of(path);

    *follower = (FcFollower){g_strdup(path), -1,
                             g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_followed)};
    if (is_coming)
        skip_present(follower);
    if (g_str_equal(path, "-") || (exists && !is_folder && !fc_is_file(path)))
        fc_fail(error, path, 0,
                "only a file or a folder can be followed\nGive the folder where GenProg runs.");
    else if (!exists && ((!is_coming && isnan(fc_trial_number(path))) || !fc_is_folder(folder)))
        fc_fail(error, path, 0,
                "there is no such file or folder\nGive the folder where GenProg runs, or its log.");
    else if (!is_coming || fc_follower_listen(follower, error))
        return g_steal_pointer(&follower);
    return NULL;
}

/* A live log ends in a half-written line, or is still empty, and neither is worth a message. */
static FcLog *read_whole_lines(const char *path, GError **error)
{
    GString *text = fc_read_file(path, error);
    if (!text)
        return NULL;

    const char *newline = memrchr(text->str, '\n', text->len);
    if (newline && !fc_literal_starts(fc_span_of(text)))
        g_string_truncate(text, (gsize)(newline + 1 - text->str));
    FcLog *log = fc_log_parse(path, text, FC_WHOLE_LOG, error);
    if (log && log->n_lines == 0)
        g_array_set_size(log->diagnostics, 0);
    return log;
}

static void read_again(FcFollowed *followed, const FcSupervisor *supervisor, FcSink failures)
{
    g_autoptr(GError) error = NULL;

    if (supervisor && !followed->log && !followed->is_rivals)
        followed->is_rivals = fc_supervisor_has_rival(supervisor, followed->path);
    g_clear_pointer(&followed->log, fc_log_free);
    if (!followed->is_rivals)
        followed->log = read_whole_lines(followed->path, &error);
    if (error)
        failures.failure(failures.data, error);
}

GPtrArray *fc_follower_read(FcFollower *follower, const FcSupervisor *supervisor, FcSink failures)
{
    GPtrArray *present = g_ptr_array_new();
    char notices[4096];

    /* Listening comes before looking, so that no change falls between the two. */
    if (follower->notices >= 0) {
        while (read(follower->notices, notices, sizeof notices) > 0)
            continue;
        listen_below(follower, follower->path, SEED_FOLDER_DEPTH);
    }
    g_autoptr(GArray) inputs = find_logs(follower);

    for (size_t i = 0; i < inputs->len; i++) {
        FcFollowed *followed = followed_at(follower, &g_array_index(inputs, FcRunInput, i));
        if (has_changed(followed))
            read_again(followed, supervisor, failures);
        if (followed->log)
            g_ptr_array_add(present, followed);
    }
    return present;
}
