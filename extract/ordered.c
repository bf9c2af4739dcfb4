#include "extract/ordered.h"

static void deliver(FcResults *results, FcSink sink)
{
    for (size_t i = 0; i < results->failures->len; i++)
        sink.failure(sink.data, results->failures->pdata[i]);
    for (size_t i = 0; i < results->records->len; i++)
        sink.record(sink.data, results->records->pdata[i]);
    g_ptr_array_unref(results->failures);
    g_ptr_array_unref(results->records);
}

/* OpenMP's own `ordered` would idle every thread behind one slow parse. */
void fc_run_in_order(size_t n_jobs, FcJob job, const void *data, FcSink sink, FcProgress progress)
{
    g_autofree FcResults *finished = g_new0(FcResults, n_jobs);
    size_t n_finished = 0, n_delivered = 0;

#pragma omp parallel for schedule(dynamic) if (n_jobs > 1)
    for (size_t i = 0; i < n_jobs; i++) {
        FcResults results = {fc_records_new(),
                             g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free)};
        job(i, data, &results);

#pragma omp critical(fc_delivery)
        {
            finished[i] = results;
            while (n_delivered < n_jobs && finished[n_delivered].records)
                deliver(&finished[n_delivered++], sink);
            fc_progress_report(progress, ++n_finished, n_jobs);
        }
    }
}
