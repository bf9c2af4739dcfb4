#include "extract/ordered.h"

/* How far the other threads may run ahead of a slow job, and so how many results may wait. */
enum { WINDOW = 1024 };

typedef struct {
    GMutex lock;
    GCond has_room;
    FcResults waiting[WINDOW];
    size_t n_started, n_finished, n_delivered;
} Queue;

static void deliver(FcResults *results, FcSink sink)
{
    for (size_t i = 0; i < results->failures->len; i++)
        sink.failure(sink.data, results->failures->pdata[i]);
    for (size_t i = 0; i < results->records->len; i++)
        sink.record(sink.data, results->records->pdata[i]);
    g_ptr_array_unref(results->failures);
    g_clear_pointer(&results->records, g_ptr_array_unref);
}

static size_t start_job(Queue *queue)
{
    g_mutex_lock(&queue->lock);
    while (queue->n_started - queue->n_delivered == WINDOW)
        g_cond_wait(&queue->has_room, &queue->lock);
    size_t index = queue->n_started++;
    g_mutex_unlock(&queue->lock);
    return index;
}

/* OpenMP's own `ordered` would idle every thread behind one slow parse. */
void fc_run_in_order(size_t n_jobs, FcJob job, const void *data, FcSink sink, FcProgress progress)
{
    g_autofree Queue *queue = g_new0(Queue, 1);

    g_mutex_init(&queue->lock);
    g_cond_init(&queue->has_room);
#pragma omp parallel for schedule(dynamic) if (n_jobs > 1)
    for (size_t turn = 0; turn < n_jobs; turn++) {
        size_t index = start_job(queue);
        FcResults results = {fc_records_new(),
                             g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free)};
        job(index, data, &results);

        g_mutex_lock(&queue->lock);
        queue->waiting[index % WINDOW] = results;
        while (queue->waiting[queue->n_delivered % WINDOW].records)
            deliver(&queue->waiting[queue->n_delivered++ % WINDOW], sink);
        fc_progress_report(progress, ++queue->n_finished, n_jobs);
        g_cond_broadcast(&queue->has_room);
        g_mutex_unlock(&queue->lock);
    }
    g_cond_clear(&queue->has_room);
    g_mutex_clear(&queue->lock);
}
