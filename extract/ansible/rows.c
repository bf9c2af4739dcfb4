#include "extract/ansible/rows.h"

#include "corpus/number.h"
#include "extract/ansible/build.h"
#include "extract/ansible/pdg.h"

#include <math.h>

static void give_row(const FcFile *file, const FcGraphMetrics *of_graph, FcSink sink)
{
    g_autoptr(FcRecord) record = fc_record_new("ansible");

    fc_json_add_text(record->fields, "id", file->path);
    fc_json_add_text(record->fields, "file", file->path);
    for (size_t i = 0; i < FC_N_ANSIBLE_METRICS; i++)
        fc_record_add_feature(record, fc_ansible_metrics[i].name,
                              i < FC_N_GRAPH_METRICS ? fc_number_round(of_graph->values[i])
                              : file->document       ? fc_document_metrics(file->document)[i]
                                                     : NAN);
    fc_diagnostics_extend(record->diagnostics, file->diagnostics);
    if (file->is_alone && file->document->script.written->len > 0)
        fc_diagnose(record->diagnostics, file->path, 0,
                    "no playbook or role reaches this file, so it is analysed alone");
    sink.record(sink.data, record);
    fc_report_failure(file, sink);
}

void fc_report_failure(const FcFile *file, FcSink sink)
{
    g_autoptr(GError) error = NULL;

    if (!fc_file_is_broken(file) && !file->is_cut)
        return;
    fc_set_error(&error, file->path, 0, "%s",
                 file->is_cut ? "is analysed only in part" : "cannot be analysed");
    sink.failure(sink.data, error);
}

/* Each step of a run depends on those before, so one thread builds the graph. The others measure
 * the files meanwhile. */
static FcGraph *build_and_measure(FcLayout *layout)
{
    g_autoptr(GPtrArray) files = fc_layout_sorted(layout);
    FcGraph *graph = NULL;

#pragma omp parallel if (files->len >= FC_FILES_WORTH_THREADS)
    {
#pragma omp master
        graph = fc_graph_build(layout, NULL);
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < files->len; i++) {
            const FcFile *file = files->pdata[i];
            if (file->document)
                fc_document_metrics(file->document);
        }
    }
    return graph;
}

void fc_ansible_rows(FcLibrary *library, const FcTree *tree, FcSink sink, FcProgress progress)
{
    g_autoptr(FcLayout) layout = fc_layout_new(library, tree, progress);
    g_autoptr(FcGraph) graph = build_and_measure(layout);
    g_autofree FcGraphMetrics *metrics = fc_measure_graph(graph);
    g_autoptr(GPtrArray) files = fc_layout_sorted(layout);

    for (size_t i = 0; i < files->len; i++) {
        const FcFile *file = files->pdata[i];
        give_row(file, &metrics[file->index], sink);
    }
}

GPtrArray *fc_ansible_paths(FcLibrary *library, const FcTree *tree)
{
    g_autoptr(FcLayout) layout = fc_layout_new(library, tree, (FcProgress){0});
    g_autoptr(GPtrArray) files = fc_layout_sorted(layout);
    GPtrArray *paths = g_ptr_array_new_full(files->len, g_free);

    for (size_t i = 0; i < files->len; i++)
        g_ptr_array_add(paths, g_strdup(((const FcFile *)files->pdata[i])->path));
    return paths;
}
