#include "extract/ansible/rows.h"

#include <math.h>

FcAnsible *fc_ansible_new(void)
{
    return fc_library_new();
}

void fc_ansible_free(FcAnsible *ansible)
{
    fc_library_free(ansible);
}

static void give_row(const FcFile *file, FcSink sink)
{
    g_autoptr(FcRecord) record = fc_record_new("ansible");

    fc_json_add_text(record->fields, "id", file->path);
    fc_json_add_text(record->fields, "file", file->path);
    for (size_t i = 0; i < FC_N_ANSIBLE_METRICS; i++)
        fc_record_add_feature(record, fc_ansible_metrics[i].name,
                              i >= FC_N_GRAPH_METRICS && file->document ? file->document->metrics[i]
                                                                        : NAN);
    fc_diagnostics_extend(record->diagnostics, file->diagnostics);
    sink.record(sink.data, record);
    if (fc_file_is_broken(file)) {
        g_autoptr(GError) error = NULL;
        fc_set_error(&error, file->path, 0, "cannot be loaded, so its metrics are null");
        sink.failure(sink.data, error);
    }
}

void fc_ansible_rows(FcAnsible *ansible, const FcTree *tree, FcSink sink, FcProgress progress)
{
    g_autoptr(FcLayout) layout = fc_layout_new(ansible, tree, progress);
    g_autoptr(GPtrArray) files = fc_layout_sorted(layout);

    for (size_t i = 0; i < files->len; i++)
        give_row(files->pdata[i], sink);
}

GPtrArray *fc_ansible_paths(FcAnsible *ansible, const FcTree *tree)
{
    g_autoptr(FcLayout) layout = fc_layout_new(ansible, tree, (FcProgress){0});
    g_autoptr(GPtrArray) files = fc_layout_sorted(layout);
    GPtrArray *paths = g_ptr_array_new_full(files->len, g_free);

    for (size_t i = 0; i < files->len; i++)
        g_ptr_array_add(paths, g_strdup(((const FcFile *)files->pdata[i])->path));
    return paths;
}
