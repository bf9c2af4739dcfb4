/* From the paths that a user gives to the logs of their runs. */
#pragma once

#include "corpus/progress.h"
#include "extract/run.h"

/* A log, or the configuration of a run that has not started. */
typedef struct {
    char *path;
    char *bug;     /* what it is one trial of, if it was found in a folder */
    GString *text; /* if it has been read already, since a pipe can be read only once */
    GError *error; /* if the path led to no run */
} FcRunInput;

GArray *fc_run_inputs_new(void);

/* Adds the file at `path`, or the logs in that folder. Takes over `text`, which may be NULL. */
void fc_run_inputs_add(GArray *inputs, const char *path, GString *text);

/* Whether a file that holds this belongs among the inputs. */
bool fc_is_run_text(FcSpan text);

FcLog *fc_run_input_read(FcRunInput *input, int stop_after, GError **error);

/* One record, or one failure, for each input. */
void fc_extract_runs(GArray *inputs, const FcRunOptions *options, FcSink sink, FcProgress progress);
