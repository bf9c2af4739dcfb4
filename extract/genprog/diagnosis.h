/* BugZoo's diagnosis.json, which stands in for a scenario's path files. Its ids are gapped. */
#pragma once

#include "corpus/diagnostic.h"
#include "extract/source/ids.h"

#define FC_DIAGNOSIS_NAME "diagnosis.json"

typedef struct {
    FcIds *ids;  /* of weight above 0; NULL if the file cannot be used */
    int last_id; /* of the program that it was made for */
} FcDiagnosis;

/* `path` may be NULL. */
FcDiagnosis fc_diagnosis_read(const char *path, FcDiagnostics *diagnostics);
void fc_diagnosis_clear(FcDiagnosis *diagnosis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcDiagnosis, fc_diagnosis_clear)
