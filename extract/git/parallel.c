#include "extract/git/parallel.h"

#include <omp.h>
#include <stdatomic.h>

enum { RUN_LENGTH = 64 };

bool fc_git_run(git_repository *repository, size_t n_items, FcGitJob job, void *data,
                FcProgress progress, GError **error)
{
    atomic_size_t first_failure = SIZE_MAX;
    size_t n_done = 0;

#pragma omp parallel if (n_items > RUN_LENGTH)
    {
        /* libgit2 reads one object at a time through one handle. */
        g_autoptr(git_repository) own = NULL;
        if (omp_get_thread_num() > 0)
            git_repository_open(&own, git_repository_path(repository));

#pragma omp for schedule(dynamic) nowait
        for (size_t first = 0; first < n_items; first += RUN_LENGTH) {
            size_t end = MIN(first + RUN_LENGTH, n_items);
            g_autoptr(GError) cause = NULL;
            bool is_done =
                first > first_failure || job(own ? own : repository, first, end, data, &cause);

#pragma omp critical(fc_git_run)
            {
                if (!is_done && first < first_failure) {
                    first_failure = first;
                    g_clear_error(error);
                    g_propagate_error(error, g_steal_pointer(&cause));
                }
                fc_progress_report(progress, n_done += end - first, n_items);
            }
        }
    }
    return first_failure == SIZE_MAX;
}
