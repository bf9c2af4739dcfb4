/* All that a file's content alone decides, worked out once for each distinct content. */
#pragma once

#include "extract/ansible/ico.h"
#include "extract/ansible/looks.h"
#include "extract/source/tree.h"

enum { FC_MAX_YAML_MIB = 64 };

/* Never changed once it is made, but for its metrics. */
typedef struct {
    FcArena arena;
    FcYamlFile yaml;
    FcScript script;
    FcDiagnostics *diagnostics; /* of the YAML; they name no file */
    bool is_encrypted;          /* as a whole; it then has no root */
    FcLooks looks;
    FcLineCounts lines;
    double *metrics; /* NULL until they are asked for */
} FcDocument;

/* The text has been through fc_yaml_mend. */
FcDocument *fc_document_parse(FcSpan text);
void fc_document_free(FcDocument *document);

/* The structural ones, by FcAnsibleMetric. Any number of threads may ask. */
const double *fc_document_metrics(const FcDocument *document);

/* Remembers each distinct file, over any number of trees. Any number of threads may use one. */
typedef struct FcLibrary FcLibrary;

FcLibrary *fc_library_new(void);
void fc_library_free(FcLibrary *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcLibrary, fc_library_free)

/* Lends the entry's document. With `lists_only`, a text that looks foreign need not be
 * parsed, and may give NULL with no error. */
const FcDocument *fc_library_get(FcLibrary *library, const FcTree *tree, const FcEntry *entry,
                                 bool lists_only, GError **error);
