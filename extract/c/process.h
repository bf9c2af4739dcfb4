/* One worker process. It answers each line of JSON with one line of JSON. */
#pragma once

#include "corpus/diagnostic.h"
#include "corpus/json.h"

enum { FC_WORKER_MEMORY_GIB = 4 };

typedef struct FcProcess FcProcess;

FcProcess *fc_process_start(const char *path, GError **error);

/* NULL if the worker dies or overruns. It is then of no further use. */
cJSON *fc_process_ask(FcProcess *process, const cJSON *request, double seconds, GError **error);

/* Lets it end, without waiting as freeing does. */
void fc_process_dismiss(FcProcess *process);

bool fc_process_has_died(const FcProcess *process);

void fc_process_free(FcProcess *process);
