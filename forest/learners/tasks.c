#include "forest/learners/tasks.h"

#include <omp.h>

bool fc_run_tasks(FcTask *task, const void *data, size_t n, const FcLearner *learner,
                  FcProgress progress, GError **error)
{
    /* A learner that shares out its own work does better alone, unless every core gets several
     * tasks. */
    bool is_shared = n > 1 && (!learner->is_parallel || n >= 4 * (size_t)omp_get_max_threads());
    size_t n_done = 0, first_failed = n;
    GError *failure = NULL;

    fc_progress_report(progress, 0, n);
#pragma omp parallel for schedule(dynamic) if (is_shared)
    for (size_t i = 0; i < n; i++) {
        g_autoptr(GError) own = NULL;
        bool is_done = task(data, i, &own);
#pragma omp critical(fc_tasks)
        {
            fc_progress_report(progress, ++n_done, n);
            if (!is_done && i < first_failed) {
                first_failed = i;
                g_clear_error(&failure);
                failure = g_steal_pointer(&own);
            }
        }
    }
    if (failure)
        g_propagate_error(error, failure);
    return first_failed == n;
}
