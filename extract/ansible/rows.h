/* One row of metrics for each Ansible file of a tree. */
#pragma once

#include "corpus/record.h"
#include "extract/ansible/layout.h"

/* In the order of their paths; other YAML is skipped. A file that cannot be loaded gives a failure,
 * and also a row in which what cannot be known is NaN. */
void fc_ansible_rows(FcLibrary *library, const FcTree *tree, FcSink sink, FcProgress progress);

/* The paths that would give rows, in order and without building the graph: so not the rare file
 * that only an include shows to be Ansible's. The array owns them. */
GPtrArray *fc_ansible_paths(FcLibrary *library, const FcTree *tree);

/* Gives a failure if the file could not be analysed in full. Its diagnostics say why. */
void fc_report_failure(const FcFile *file, FcSink sink);
