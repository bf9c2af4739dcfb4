/* Most of a small program's parse goes into its system headers. Files that open with the same
 * #include lines therefore share one precompiled header, and one translation unit that is parsed
 * again with each file's text. */
#include "extract/c/worker/program_session.h"

#include "extract/c/includes.h"
#include "extract/c/worker/describe.h"
#include "extract/c/worker/translation.h"
#include "extract/source/digest.h"
#include "extract/source/file.h"

#include <fcntl.h>
#include <glib/gstdio.h>

/* Precompiling costs about two parses, so it waits for a second file with the same opening. */
enum { FILES_BEFORE_SHARING = 1, MAX_OPENINGS = 64 };

#define SHARED_NAME "/fixcast/shared.c"
#define OPENING_NAME "/fixcast/opening.h"

typedef struct {
    int n_files;
    int header;                    /* an open file; -1 until precompiled */
    cJSON *functions;              /* the unit that the headers alone give */
    CXTranslationUnit translation; /* NULL until precompiled */
} Opening;

struct FcProgramSession {
    CXIndex index;
    int n_saved;          /* of which only the first stay on disk for other workers */
    GHashTable *openings; /* by their #include lines */
};

static void free_opening(void *data)
{
    Opening *opening = data;
    if (opening->translation)
        clang_disposeTranslationUnit(opening->translation);
    if (opening->header >= 0)
        g_close(opening->header, NULL);
    cJSON_Delete(opening->functions);
    g_free(opening);
}

FcProgramSession *fc_program_session_new(void)
{
    FcProgramSession *session = g_new0(FcProgramSession, 1);
    session->index = clang_createIndex(true, false); /* visits skip precompiled declarations */
    session->openings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_opening);
    return session;
}

void fc_program_session_free(FcProgramSession *session)
{
    g_hash_table_unref(session->openings);
    clang_disposeIndex(session->index);
    g_free(session);
}

/* As near to GCC, which preprocesses for GenProg, as Clang comes. */
static GStrv flags_for(FcSpan text, int header)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();

    /* From this version on, glibc's inline functions are those that GCC gets. */
    g_strv_builder_add(flags, "-fgnuc-version=4.8");
    /* GCC lets main have any parameters. */
    g_strv_builder_add_many(flags, "-ffreestanding", "-D__STDC_HOSTED__=1", NULL);
    if (header >= 0)
        fc_add_header_flags(flags, header);
    else if (fc_includes_of(text) == FC_INCLUDES_NOTHING)
        fc_add_preprocessed_flags(flags, text);
    return g_strv_builder_end(flags);
}

static FcUnit *parse_alone(const FcProgramSession *session, const char *path, FcSpan text,
                           FcParseMode mode)
{
    g_autofree char *name = g_canonicalize_filename(path, NULL); /* never mistaken for a flag */
    g_auto(GStrv) flags = flags_for(text, -1);
    CXTranslationUnit translation = fc_translate(session->index, name, text, flags, 0);

    if (!translation)
        return NULL;
    FcUnit *unit = fc_unit_new();
    fc_describe(translation, mode, unit);
    clang_disposeTranslationUnit(translation);
    return unit;
}

/* Where an opening is kept for other workers. */
typedef struct {
    const char *header, *functions;
} Paths;

/* Leaves the opening unshared if its headers have any error. */
static void precompile(FcProgramSession *session, Opening *opening, const char *includes,
                       Paths paths)
{
    FcSpan text = fc_span_of_string(includes);
    g_auto(GStrv) flags = flags_for(text, -1);
    CXTranslationUnit headers = fc_translate_headers(session->index, OPENING_NAME, text, flags, 0);

    if (!headers)
        return;
    if (clang_getNumDiagnostics(headers) == 0) {
        g_autoptr(FcUnit) unit = fc_unit_new();
        g_autoptr(GString) json = g_string_new(NULL);

        fc_describe(headers, FC_PARSE_SOURCE, unit);
        opening->functions = fc_unit_to_json(unit);
        opening->header = fc_save_headers(headers, paths.header);
        fc_json_append(json, opening->functions);
        if (session->n_saved++ < MAX_OPENINGS)
            g_file_set_contents_full(
                paths.functions, json->str, (gssize)json->len,
                G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
        else
            g_unlink(paths.header);
    }
    clang_disposeTranslationUnit(headers);
}

/* Returns whether another worker has precompiled it. */
static bool adopt(Opening *opening, Paths paths)
{
    g_autoptr(GString) json = fc_read_file(paths.functions, NULL);

    opening->header = json ? open(paths.header, O_RDONLY | O_CLOEXEC) : -1;
    if (opening->header >= 0)
        opening->functions = fc_json_parse(json->str, json->len, NULL);
    return opening->header >= 0;
}

static void prepare(FcProgramSession *session, Opening *opening, const char *includes,
                    const char *folder)
{
    FcSpan text = fc_span_of_string(includes);
    g_autofree char *name = fc_digest_text(fc_digest_of(text));
    g_autofree char *header = g_strdup_printf("%s/%s.pch", folder, name);
    g_autofree char *functions = g_strdup_printf("%s/%s.json", folder, name);
    Paths paths = {header, functions};

    if (!adopt(opening, paths) && opening->n_files == FILES_BEFORE_SHARING)
        precompile(session, opening, includes, paths);
    if (opening->header < 0)
        return;
    g_auto(GStrv) flags = flags_for(text, opening->header);
    opening->translation =
        fc_translate(session->index, SHARED_NAME, (FcSpan){includes, includes}, flags, 0);
}

static Opening *find_opening(FcProgramSession *session, const char *includes, const char *folder)
{
    Opening *opening = g_hash_table_lookup(session->openings, includes);

    if (!opening) {
        if (g_hash_table_size(session->openings) == MAX_OPENINGS)
            g_hash_table_remove_all(session->openings);
        opening = g_new(Opening, 1);
        *opening = (Opening){.header = -1};
        g_hash_table_insert(session->openings, g_strdup(includes), opening);
    }
    if (opening->header < 0 && opening->n_files <= FILES_BEFORE_SHARING)
        prepare(session, opening, includes, folder);
    opening->n_files++;
    return opening;
}

/* NULL if the file cannot share its headers, or not yet. */
static FcUnit *parse_on_opening(FcProgramSession *session, const GString *text, const char *folder)
{
    if (fc_includes_of(fc_span_of(text)) != FC_INCLUDES_SYSTEM)
        return NULL;
    g_autoptr(GString) rest = g_string_new_len(text->str, (gssize)text->len);
    g_autofree char *includes = fc_includes_lift(rest);
    Opening *opening = includes[0] ? find_opening(session, includes, folder) : NULL;
    if (!opening || !opening->translation)
        return NULL;

    struct CXUnsavedFile file = {SHARED_NAME, rest->str, rest->len};
    if (clang_reparseTranslationUnit(opening->translation, 1, &file, 0) != 0) {
        g_clear_pointer(&opening->translation, clang_disposeTranslationUnit);
        return NULL;
    }
    FcUnit *unit = fc_unit_from_json(opening->functions);
    fc_describe(opening->translation, FC_PARSE_SOURCE, unit);
    return unit;
}

FcUnit *fc_program_session_parse(FcProgramSession *session, const char *path, FcParseMode mode,
                                 const char *folder, GError **error)
{
    g_autoptr(GString) text = fc_read_file(path, error);
    if (!text)
        return NULL;

    FcUnit *unit =
        folder && mode == FC_PARSE_SOURCE ? parse_on_opening(session, text, folder) : NULL;
    return unit ? unit : parse_alone(session, path, fc_span_of(text), mode);
}
