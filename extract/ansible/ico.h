/* The 46 structural metrics of one file, after ansiblemetrics, indexed by FcAnsibleMetric. */
#pragma once

#include "corpus/features_ansible.h"
#include "extract/ansible/tasks.h"

/* Each adds to metrics that start at 0. */

/* Those that read the YAML as it is written, whatever it means to Ansible. */
void fc_measure_yaml(const FcYamlFile *yaml, double *metrics);

/* Those of lines, plays and tasks. Gives the number of lines. */
int fc_measure_script(FcSpan text, const FcScript *script, double *metrics);
