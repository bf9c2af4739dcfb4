/* Builds a project's graph by walking it as Ansible would run it. */
#pragma once

#include "extract/ansible/graph.h"

/* The layout must outlive the graph, and gains the files and diagnostics that the walk finds.
 * If `uses` is not NULL, it gains each FcUse, and template files and the inventories that are not
 * beside a playbook are read too. The graph then keeps no edges. */
FcGraph *fc_graph_build(FcLayout *layout, GArray *uses);
