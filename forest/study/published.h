/* The papers' own figures, as `published` records to stand beside a study's. */
#pragma once

#include "forest/study/findings.h"

/* Le, Le and Lo (ISSRE 2015), on 105 bugs. */
void fc_publish_repair(FcFindings *findings);

/* Pontillo et al. (2023): means over the 80 projects of the replication package. */
void fc_publish_defects(FcFindings *findings);
