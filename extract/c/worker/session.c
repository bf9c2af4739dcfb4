/* Most of a small program's parse goes into its system headers. Files that open with the same
 * #include lines therefore share one precompiled header, and one translation unit that is parsed
 * again with each file's text. */
#include "extract/c/worker/session.h"

#include "extract/c/includes.h"
#include "extract/c/worker/describe.h"
#include "extract/source/file.h"

#include <fcntl.h>
#include <glib/gstdio.h>

/* Precompiling costs about two parses, so it waits for a second file with the same opening. */
enum { FILES_BEFORE_SHARING = 1, MAX_OPENINGS = 64 };

#define SHARED_NAME "/fixcast/shared.c"
#define OPENING_NAME "/fixcast/opening.h"

typedef struct {
    int n_files;
    int header;                    /* an open, nameless file; -1 until precompiled */
    cJSON *functions;              /* the unit that the headers alone give */
    CXTranslationUnit translation; /* NULL until precompiled */
} Opening;

struct FcSession {
    CXIndex index;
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

FcSession *fc_session_new(void)
{
    FcSession *session = g_new(FcSession, 1);
    session->index = clang_createIndex(true, false); /* visits skip precompiled declarations */
    session->openings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_opening);
    return session;
}

void fc_session_free(FcSession *session)
{
    g_hash_table_unref(session->openings);
    clang_disposeIndex(session->index);
    g_free(session);
}

static CXTranslationUnit parse(const FcSession *session, const char *name, FcSpan text,
                               const char *const *more_flags, unsigned options)
{
    static const char *const usual_flags[] = {
        "-xc",
        "-std=gnu17",
        "-fno-builtin",       /* or library functions get attributes that CIL never saw */
        "-Wno-everything",    /* unlike -w, this lets old C's implicit declarations pass */
        "-fgnuc-version=4.8", /* from here on, glibc's inline functions are those that GCC gets */
        "-ffreestanding",     /* GCC lets main have any parameters */
        "-D__STDC_HOSTED__=1",
        "-ferror-limit=0",
        "-fno-spell-checking",
        "-fbracket-depth=2048",
        "-Xclang",
        "-disable-pragma-debug-crash",
        NULL,
    };
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)usual_flags);
    g_strv_builder_addv(builder, (const char **)more_flags);
    g_auto(GStrv) flags = g_strv_builder_end(builder);

    struct CXUnsavedFile file = {name, text.start, fc_span_length(text)};
    CXTranslationUnit translation = NULL;
    clang_parseTranslationUnit2(session->index, name, (const char *const *)flags,
                                (int)g_strv_length(flags), &file, 1,
                                options | CXTranslationUnit_KeepGoing, &translation);
    return translation;
}

/* The output of another compiler's preprocessor is read for that compiler's target and types. */
static GStrv flags_for(FcSpan text)
{
    static const char *const gcc_floats[][2] = {
        {" _Float32;", "-D_Float32=float"},         {" _Float32x;", "-D_Float32x=double"},
        {" _Float64;", "-D_Float64=double"},        {" _Float64x;", "-D_Float64x=long double"},
        {" _Float128;", "-D_Float128=long double"},
    };
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();

    if (fc_includes_of(text) != FC_INCLUDES_NOTHING)
        return g_strv_builder_end(flags);
    for (size_t i = 0; i < G_N_ELEMENTS(gcc_floats); i++)
        if (!fc_span_find(text, gcc_floats[i][0]))
            g_strv_builder_add(flags, gcc_floats[i][1]);
    if (fc_span_find(text, "typedef unsigned int size_t;"))
        g_strv_builder_add(flags, "--target=i386-linux-gnu");
    g_strv_builder_add_many(flags, "-Ulinux", "-Uunix", "-Ui386", NULL);
    g_strv_builder_add(flags, "-fgnu89-inline"); /* lets an `extern inline` be defined again */
    return g_strv_builder_end(flags);
}

static FcUnit *parse_alone(const FcSession *session, const char *path, FcSpan text,
                           FcParseMode mode)
{
    g_autofree char *name = g_canonicalize_filename(path, NULL); /* never mistaken for a flag */
    g_auto(GStrv) flags = flags_for(text);
    CXTranslationUnit translation = parse(session, name, text, (const char *const *)flags, 0);

    if (!translation)
        return NULL;
    FcUnit *unit = fc_unit_new();
    fc_describe(translation, mode, unit);
    clang_disposeTranslationUnit(translation);
    return unit;
}

/* The file loses its name at once, so that nothing is left behind however the worker ends. */
static int save_header(CXTranslationUnit translation)
{
    g_autofree char *folder = g_dir_make_tmp("fixcast-XXXXXX", NULL);
    if (!folder)
        return -1;
    g_autofree char *path = g_build_filename(folder, "opening.pch", NULL);
    bool is_saved = clang_saveTranslationUnit(translation, path, 0) == CXSaveError_None;
    int header = is_saved ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    g_unlink(path);
    g_rmdir(folder);
    return header;
}

/* Leaves the opening unshared if its headers have any error. */
static void precompile(const FcSession *session, Opening *opening, const char *includes)
{
    const char *const header_flags[] = {"-xc-header", NULL};
    FcSpan text = fc_span_of_string(includes);
    CXTranslationUnit headers =
        parse(session, OPENING_NAME, text, header_flags,
              CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization);
    if (!headers)
        return;
    if (clang_getNumDiagnostics(headers) == 0) {
        g_autoptr(FcUnit) unit = fc_unit_new();
        fc_describe(headers, FC_PARSE_SOURCE, unit);
        opening->functions = fc_unit_to_json(unit);
        opening->header = save_header(headers);
    }
    clang_disposeTranslationUnit(headers);
    if (opening->header < 0)
        return;

    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", opening->header);
    const char *const flags[] = {"-include-pch", path, "-Xclang", "-fno-validate-pch", NULL};
    opening->translation = parse(session, SHARED_NAME, (FcSpan){includes, includes}, flags, 0);
}

static Opening *find_opening(FcSession *session, const char *includes)
{
    Opening *opening = g_hash_table_lookup(session->openings, includes);

    if (!opening) {
        if (g_hash_table_size(session->openings) == MAX_OPENINGS)
            g_hash_table_remove_all(session->openings);
        opening = g_new(Opening, 1);
        *opening = (Opening){.header = -1};
        g_hash_table_insert(session->openings, g_strdup(includes), opening);
    }
    if (opening->n_files++ == FILES_BEFORE_SHARING)
        precompile(session, opening, includes);
    return opening;
}

/* NULL if the file cannot share its headers, or not yet. */
static FcUnit *parse_sharing(FcSession *session, const GString *text)
{
    if (fc_includes_of(fc_span_of(text)) != FC_INCLUDES_SYSTEM)
        return NULL;
    g_autoptr(GString) rest = g_string_new_len(text->str, (gssize)text->len);
    g_autofree char *includes = fc_includes_lift(rest);
    Opening *opening = includes[0] ? find_opening(session, includes) : NULL;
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

FcUnit *fc_session_parse(FcSession *session, const char *path, FcParseMode mode, GError **error)
{
    g_autoptr(GString) text = fc_read_file(path, error);
    if (!text)
        return NULL;

    FcUnit *unit = mode == FC_PARSE_SOURCE ? parse_sharing(session, text) : NULL;
    if (!unit)
        unit = parse_alone(session, path, fc_span_of(text), mode);
    if (!unit)
        fc_fail(error, NULL, 0,
                "libclang could not parse it\nCheck that `clang -fsyntax-only` can read the file.");
    return unit;
}
