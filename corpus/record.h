/* One row of output: named fields, features, and what was wrong with its input. */
#pragma once

#include "corpus/diagnostic.h"
#include "corpus/json.h"

typedef struct {
    const char *name; /* lent: it outlives the record */
    double value;     /* NaN when unknown */
} FcValue;

typedef struct {
    cJSON *fields;    /* an object that starts with `kind` */
    GArray *features; /* of FcValue */
    FcDiagnostics *diagnostics;
} FcRecord;

FcRecord *fc_record_new(const char *kind);
FcRecord *fc_record_copy(const FcRecord *record);
void fc_record_free(FcRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcRecord, fc_record_free)

/* An array that owns its records. */
GPtrArray *fc_records_new(void);

/* Adds a copy to such an array. It suits an FcSink. */
void fc_records_keep(void *records, const FcRecord *record);

void fc_record_add_feature(FcRecord *record, const char *name, double value);

/* A field that is neither a list nor an object. */
bool fc_field_is_flat(const cJSON *field);

/* In a table, the members of these objects are fields of their own, with a prefix. */
bool fc_field_is_spread(const char *name);
#define FC_INITIAL_PREFIX "initial_features_"
#define FC_BEFORE_PREFIX "before_"
#define FC_AFTER_PREFIX "after_"

/* Whether the field names something, and so is text even where it looks like a number. */
bool fc_field_is_name(const char *name);

/* Whether a column of this name describes a row, and so is never a feature. */
bool fc_field_is_reserved(const char *name);

/* Whether fixcast has a field of this name, which is free for a feature in the user's own rows. */
bool fc_field_is_shared(const char *name);

/* Whether rows of this kind, which may be NULL, describe code rather than a run or a result. */
bool fc_kind_is_code(const char *kind);

/* Receives results in the order of their inputs, from one thread at a time. */
typedef struct {
    void (*record)(void *data, const FcRecord *record);
    void (*failure)(void *data, const GError *error); /* one input failed; the rest go on */
    void *data;
} FcSink;
