#include "extract/c/worker/translation.h"

#include "extract/c/worker/syntax.h"

#include <fcntl.h>
#include <unistd.h>

CXTranslationUnit fc_translate(CXIndex index, const char *name, FcSpan text, GStrv flags,
                               unsigned options)
{
    static const char *usual_flags[] = {
        "-std=gnu17",
        "-fno-builtin",    /* or library functions get attributes that CIL never saw */
        "-Wno-everything", /* unlike -w, this lets old C's implicit declarations pass */
        "-ferror-limit=0",
        "-fno-spell-checking",
        "-fbracket-depth=2048",
        "-Xclang",
        "-disable-pragma-debug-crash",
        NULL,
    };
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, options & CXTranslationUnit_Incomplete ? "-xc-header" : "-xc");
    g_strv_builder_addv(builder, usual_flags);
    g_strv_builder_addv(builder, (const char **)flags);
    g_auto(GStrv) all = g_strv_builder_end(builder);

    struct CXUnsavedFile file = {name, text.start, fc_span_length(text)};
    CXTranslationUnit translation = NULL;
    clang_parseTranslationUnit2(index, name, (const char *const *)all, (int)g_strv_length(all),
                                &file, 1, options | CXTranslationUnit_KeepGoing, &translation);
    return translation;
}

CXTranslationUnit fc_translate_headers(CXIndex index, const char *name, FcSpan text, GStrv flags,
                                       unsigned options)
{
    return fc_translate(index, name, text, flags,
                        options | CXTranslationUnit_Incomplete |
                            CXTranslationUnit_ForSerialization);
}

int fc_save_headers(CXTranslationUnit translation, const char *path)
{
    bool is_saved = clang_saveTranslationUnit(translation, path, 0) == CXSaveError_None;
    return is_saved ? open(path, O_RDONLY | O_CLOEXEC) : -1;
}

void fc_add_header_flags(GStrvBuilder *flags, int header)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", header);
    g_strv_builder_add_many(flags, "-include-pch", path, "-Xclang", "-fno-validate-pch", NULL);
}

void fc_add_preprocessed_flags(GStrvBuilder *flags, FcSpan text)
{
    static const char *const gcc_floats[][2] = {
        {" _Float32;", "-D_Float32=float"},         {" _Float32x;", "-D_Float32x=double"},
        {" _Float64;", "-D_Float64=double"},        {" _Float64x;", "-D_Float64x=long double"},
        {" _Float128;", "-D_Float128=long double"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(gcc_floats); i++)
        if (!fc_span_find(text, gcc_floats[i][0]))
            g_strv_builder_add(flags, gcc_floats[i][1]);
    if (fc_span_find(text, "typedef unsigned int size_t;"))
        g_strv_builder_add(flags, "--target=i386-linux-gnu");
    g_strv_builder_add_many(flags, "-Ulinux", "-Uunix", "-Ui386", NULL);
    g_strv_builder_add(flags, "-fgnu89-inline"); /* lets an `extern inline` be defined again */
}

FcSpan fc_file_text(CXTranslationUnit translation, CXFile file)
{
    size_t size = 0;
    const char *text = clang_getFileContents(translation, file, &size);
    return text ? (FcSpan){text, text + size} : fc_span_of_string("");
}

static void clear_error(void *error)
{
    g_free(((FcError *)error)->message);
}

/* What a message quotes is the user's own, such as a variable `n_attributes`. */
static bool is_about_attribute(const char *message)
{
    g_auto(GStrv) pieces = g_strsplit(message, "'", -1);

    for (size_t i = 0; pieces[i]; i++)
        if (i % 2 == 0 && strstr(pieces[i], "attribute"))
            return true;
    return false;
}

/* Clang calls a type `(unnamed struct at /path/x.h:5:1)`, and the path may be a passing copy's. */
static char *without_folders(const char *message)
{
    g_autoptr(GRegex) place =
        strstr(message, " at /")
            ? g_regex_new(" at /.*?([^/]*:\\d+:\\d+\\))", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL)
            : NULL;
    return place ? g_regex_replace(place, message, -1, 0, " at \\1", 0, NULL) : g_strdup(message);
}

GArray *fc_errors_of(CXTranslationUnit translation)
{
    GArray *errors = g_array_new(false, false, sizeof(FcError));

    g_array_set_clear_func(errors, clear_error);
    for (unsigned i = 0, n = clang_getNumDiagnostics(translation); i < n; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(translation, i);
        enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        g_autofree char *message = fc_take_string(clang_getDiagnosticSpelling(diagnostic));

        if (severity >= CXDiagnostic_Warning && !is_about_attribute(message)) {
            FcError error = {.is_warning = severity == CXDiagnostic_Warning,
                             .is_in_system_header = clang_Location_isInSystemHeader(location)};
            unsigned line = 0;
            clang_getExpansionLocation(location, &error.file, &line, NULL, &error.offset);
            error.line = (int)line;
            error.message = without_folders(message);
            g_array_append_val(errors, error);
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return errors;
}

FcExtent fc_extent_of(CXCursor cursor)
{
    CXSourceRange range = clang_getCursorExtent(cursor);
    FcExtent extent = {.end = fc_location_offset(clang_getRangeEnd(range), NULL)};

    extent.start = fc_location_offset(clang_getRangeStart(range), &extent.file);
    return extent;
}
