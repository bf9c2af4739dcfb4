/* The files that a parse could read, and which of them include which, judged from their text.
 * Every arm of every #if is followed, and every folder that has the name, so a file's closure holds
 * all that Clang can find. Its digest therefore changes whenever the parse could. */
#pragma once

#include "extract/c/flags.h"
#include "extract/source/tree.h"

typedef struct {
    const char *name; /* interned */
    bool is_quoted;
} FcInclude;

/* The "name" or <name> that the text starts with. Its name is NULL if there is neither. */
FcInclude fc_include_at(FcSpan text);

/* The header that -DNAME="header.h" names. Its name is NULL for any other flag. */
FcInclude fc_include_in_flag(const char *flag);

/* What one content says, wherever it lies. */
typedef struct {
    FcDigest digest;
    size_t size;
    GArray *includes;          /* of FcInclude */
    bool has_computed_include; /* `#include MACRO`, which text alone cannot follow */
    bool sets_features;        /* it defines a macro such as _GNU_SOURCE */

    /* Only where flags are guessed. */
    GPtrArray *settings; /* the HAVE_ and SIZEOF_ names that it tests */
    const char *guard;   /* a setting without which the file has next to no code */
    bool has_bodies;     /* it seems to define functions */
} FcOutline;

FcOutline *fc_outline_new(FcSpan text, bool is_thorough);
void fc_outline_free(FcOutline *outline);

typedef struct {
    char *path;           /* absolute */
    const char *folder;   /* interned */
    const FcEntry *entry; /* if it is in the tree */
    GString *made;        /* its text, if fixcast made it up */
    const FcOutline *outline;
    GError *error;   /* if it cannot be read; its outline is then empty */
    FcDigest digest; /* of its path and content */
    bool is_staged;
    bool is_on_stage; /* already */
    guint index;
} FcSource;

typedef struct {
    const char *home; /* the absolute path of the tree's top */
    const FcTree *tree;
    bool reads_disk; /* `home` exists, and may hold generated headers that the tree lacks */
    bool (*sees)(const char *path, const FcTree *tree, const void *data); /* which; NULL for all */
    const void *data;
    bool is_thorough;
    GHashTable *outlines; /* from fc_outlines_new, shared between trees */
} FcSourcesSetup;

GHashTable *fc_outlines_new(void);

typedef struct FcSources FcSources;

FcSources *fc_sources_new(const FcSourcesSetup *setup);
void fc_sources_free(FcSources *sources);
const FcSourcesSetup *fc_sources_setup(const FcSources *sources);

/* Reads these entries on all threads. Nothing else here is for more than one. */
void fc_sources_preload(FcSources *sources, const GPtrArray *entries);

/* NULL if there is no such file. */
FcSource *fc_sources_at(FcSources *sources, const char *folder, const char *name);
FcSource *fc_sources_make(FcSources *sources, const char *folder, const char *name, GString *text);
/* Makes a header that only includes the file at the absolute path `target`. */
FcSource *fc_sources_lead(FcSources *sources, const char *folder, const char *name,
                          const char *target);

const GPtrArray *fc_sources_all(const FcSources *sources);

/* Clang reads private copies of all but the system's files. So a commit needs no checkout, and a
 * file that changes during a parse cannot put a wrong answer in the cache. */
bool fc_sources_stages(const FcSources *sources, const char *path);

/* Reads the file again, from any thread. Fails if it has changed meanwhile. */
GString *fc_source_read(const FcSources *sources, const FcSource *source, GError **error);

/* The files that `includes`, written in `folder`, can reach under these flags, appended to
 * `closure` in a fixed order. Those that it holds already are not followed again. */
void fc_sources_follow(FcSources *sources, const FcFlags *flags, const char *folder,
                       const GArray *includes, GPtrArray *closure);

/* The files that -include forces in or that -D names, and all that they reach. */
void fc_sources_follow_forced(FcSources *sources, const FcFlags *flags, GPtrArray *closure);

FcDigest fc_closure_digest(const GPtrArray *closure);
