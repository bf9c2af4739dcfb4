/* Where results go: standard output, or a file that is replaced only once all is written. */
#pragma once

#include "corpus/diagnostic.h"

#include <stdio.h>

typedef struct {
    char *path; /* NULL for standard output */
    FILE *stream;
    char *target, *draft; /* NULL when writing straight to a device or pipe */
    int error_number;     /* of the first write that failed */
    char buffer[65536];   /* stdio would write 4 KiB at a time */
} FcDestination;

/* NULL and "-" mean standard output. */
FcDestination *fc_destination_open(const char *path, GError **error);
void fc_destination_write(FcDestination *destination, const GString *text);
bool fc_destination_commit(FcDestination *destination, GError **error);

/* Without a commit, the file stays as it was. */
void fc_destination_free(FcDestination *destination);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcDestination, fc_destination_free)
