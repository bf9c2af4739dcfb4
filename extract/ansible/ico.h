/* The 46 structural metrics of one file, after ansiblemetrics, indexed by FcAnsibleMetric. */
#pragma once

#include "corpus/features_ansible.h"
#include "extract/ansible/tasks.h"

typedef struct {
    const int *code_up_to; /* by line, from 0: how many lines of code there are so far */
    int n, n_blank;
} FcLineCounts;

FcLineCounts fc_count_yaml_lines(FcArena *arena, FcSpan text);

/* Each adds to metrics that start at 0. */

/* Those that read the YAML as it is written, whatever it means to Ansible. */
void fc_measure_yaml(const FcYamlFile *yaml, double *metrics);

/* Those of lines, plays and tasks. */
void fc_measure_script(FcLineCounts lines, const FcScript *script, double *metrics);
