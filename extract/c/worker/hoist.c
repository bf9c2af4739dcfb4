#include "extract/c/worker/hoist.h"

#include "extract/c/lexer.h"
#include "extract/c/worker/syntax.h"

typedef struct {
    GPtrArray *includes; /* of Header */
    bool is_hoisted;
    unsigned line_start; /* of the #include in the precompiled text that brought it */
    bool is_due;         /* the file being checked has included it by now */
    bool is_touched;     /* that file has meddled with one of its macros before then */
} Header;

typedef struct {
    GPtrArray *definers, *testers; /* of Header */
    bool is_in_stem;               /* it is defined before any of them, too */
} Macro;

struct FcHoisted {
    GHashTable *headers;  /* by their files' unique ids */
    GHashTable *macros;   /* by name */
    GHashTable *aliases;  /* a project's macro -> one of those that it expands to */
    GPtrArray *own_files; /* of the stem, while it is walked */

    CXTranslationUnit translation; /* that is being walked */
    unsigned start, line_start;
    bool is_past_start;
    const Header *culprit;
};

static void free_header(void *data)
{
    g_ptr_array_unref(((Header *)data)->includes);
    g_free(data);
}

static void free_macro(void *data)
{
    g_ptr_array_unref(((Macro *)data)->definers);
    g_ptr_array_unref(((Macro *)data)->testers);
    g_free(data);
}

void fc_hoisted_free(FcHoisted *hoisted)
{
    g_hash_table_unref(hoisted->headers);
    g_hash_table_unref(hoisted->macros);
    g_hash_table_unref(hoisted->aliases);
    g_free(hoisted);
}

static gint64 id_of(CXFile file)
{
    CXFileUniqueID id = {0};
    clang_getFileUniqueID(file, &id);
    return (gint64)((id.data[0] << 48) ^ id.data[1]);
}

static Header *header_of(const FcHoisted *hoisted, CXFile file)
{
    gint64 id = id_of(file);
    return g_hash_table_lookup(hoisted->headers, &id);
}

/* Clang's own notion also covers a project's headers under -isystem. */
static bool is_system_file(CXFile file)
{
    g_autofree char *name = fc_take_string(clang_getFileName(file));
    return g_str_has_prefix(name, "/usr/");
}

static Macro *macro_for(FcHoisted *hoisted, FcSpan name)
{
    Macro *macro = g_hash_table_lookup(hoisted->macros, &name);

    if (!macro) {
        macro = g_new(Macro, 1);
        *macro = (Macro){g_ptr_array_new(), g_ptr_array_new(), false};
        fc_words_put(hoisted->macros, name, macro);
    }
    return macro;
}

static void note_macros(FcHoisted *hoisted, Header *header, FcSpan text)
{
    const char *place = text.start;

    for (FcToken directive; fc_directive_next(text, &place, &directive);) {
        if (fc_span_is(directive.name, "define"))
            g_ptr_array_add(macro_for(hoisted, fc_directive_subject(&directive))->definers, header);
        else if (fc_directive_tests(&directive) || fc_span_is(directive.name, "undef"))
            for (FcSpan word; fc_word_next(&directive.body, &word);)
                g_ptr_array_add(macro_for(hoisted, word)->testers, header);
    }
}

static enum CXChildVisitResult note_include(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                            CXClientData data)
{
    FcHoisted *hoisted = data;
    CXFile includer = NULL;

    if (clang_getCursorKind(cursor) == CXCursor_MacroDefinition && !hoisted->is_past_start &&
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))) {
        g_autofree char *name = fc_take_string(clang_getCursorSpelling(cursor));
        macro_for(hoisted, fc_span_of_string(name))->is_in_stem = true;
    }
    if (clang_getCursorKind(cursor) != CXCursor_InclusionDirective)
        return CXChildVisit_Continue;
    CXSourceLocation location = clang_getCursorLocation(cursor);
    CXFile file = clang_getIncludedFile(cursor);
    unsigned offset = fc_location_offset(location, &includer);
    if (clang_Location_isFromMainFile(location)) {
        hoisted->line_start = offset;
        hoisted->is_past_start = offset >= hoisted->start;
    }

    Header *header = header_of(hoisted, file), *outer = header_of(hoisted, includer);
    if (!header) {
        gint64 id = id_of(file);
        header = g_new(Header, 1);
        *header = (Header){g_ptr_array_new(), .is_hoisted = hoisted->is_past_start,
                           .line_start = hoisted->line_start};
        g_hash_table_insert(hoisted->headers, g_memdup2(&id, sizeof id), header);
        if (header->is_hoisted)
            note_macros(hoisted, header, fc_file_text(hoisted->translation, file));
        else if (!is_system_file(file))
            g_ptr_array_add(hoisted->own_files, file);
    }
    if (outer)
        g_ptr_array_add(outer->includes, header);
    return CXChildVisit_Continue;
}

static void make_due(FcHoisted *hoisted, Header *header)
{
    if (header->is_due)
        return;
    header->is_due = true;
    if (header->is_touched)
        hoisted->culprit = header;
    for (size_t i = 0; i < header->includes->len; i++)
        make_due(hoisted, header->includes->pdata[i]);
}

static void touch(const Macro *macro)
{
    for (size_t i = 0; macro && i < macro->definers->len; i++)
        ((Header *)macro->definers->pdata[i])->is_touched = true;
    for (size_t i = 0; macro && i < macro->testers->len; i++)
        ((Header *)macro->testers->pdata[i])->is_touched = true;
}

static void note_alias(const FcHoisted *hoisted, FcSpan name, FcSpan body)
{
    for (FcSpan word; fc_word_next(&body, &word);) {
        Macro *macro = g_hash_table_lookup(hoisted->macros, &word);
        macro = macro ? macro : g_hash_table_lookup(hoisted->aliases, &word);
        if (macro && macro->definers->len > 0 && !macro->is_in_stem)
            fc_words_put(hoisted->aliases, name, macro);
    }
}

/* The record has no macro that another expands to, and no #undef. Each #undef counts as coming
 * first in its file. */
static void read_own_file(const FcHoisted *hoisted, CXFile file)
{
    FcSpan text = fc_file_text(hoisted->translation, file);
    const char *place = text.start;

    for (FcToken directive; fc_directive_next(text, &place, &directive);) {
        FcSpan name = fc_directive_subject(&directive);
        if (fc_span_is(directive.name, "undef"))
            touch(g_hash_table_lookup(hoisted->macros, &name));
        else if (fc_span_is(directive.name, "define") && name.end < directive.body.end &&
                 *name.end != '(')
            note_alias(hoisted, name, (FcSpan){name.end, directive.body.end});
    }
}

/* A header that defines the macro, if none that does is due yet. */
static const Header *early_definer(const Macro *macro)
{
    for (size_t i = 0; i < macro->definers->len; i++)
        if (((const Header *)macro->definers->pdata[i])->is_due)
            return NULL;
    return macro->is_in_stem || macro->definers->len == 0 ? NULL : macro->definers->pdata[0];
}

/* The same, unless the project has defined the macro itself. */
static const Header *early_header(const FcHoisted *hoisted, const Macro *macro, CXCursor expansion)
{
    CXFile file = NULL;

    if (early_definer(macro))
        fc_location_offset(clang_getCursorLocation(clang_getCursorReferenced(expansion)), &file);
    const Header *header = file ? header_of(hoisted, file) : NULL;
    return header && header->is_hoisted ? header : NULL;
}

static bool is_in_system_file(CXCursor cursor)
{
    CXFile file = NULL;

    fc_location_offset(clang_getCursorLocation(cursor), &file);
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) && is_system_file(file);
}

static void check_include(FcHoisted *hoisted, CXCursor cursor)
{
    CXFile file = clang_getIncludedFile(cursor);
    Header *header = file ? header_of(hoisted, file) : NULL;
    if (header)
        make_due(hoisted, header);
    else if (file && !is_system_file(file))
        read_own_file(hoisted, file);
}

static enum CXChildVisitResult check(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                     CXClientData data)
{
    FcHoisted *hoisted = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);

    if (kind == CXCursor_InclusionDirective) {
        check_include(hoisted, cursor);
    } else if (kind == CXCursor_MacroExpansion || kind == CXCursor_MacroDefinition) {
        CXString spelling = clang_getCursorSpelling(cursor);
        FcSpan name = fc_span_of_string(clang_getCString(spelling));
        const Macro *macro = g_hash_table_lookup(hoisted->macros, &name);

        if (macro && !is_in_system_file(cursor)) {
            if (kind == CXCursor_MacroDefinition)
                touch(macro);
            else
                hoisted->culprit = early_header(hoisted, macro, cursor);
        }
        macro =
            kind == CXCursor_MacroExpansion ? g_hash_table_lookup(hoisted->aliases, &name) : NULL;
        if (macro && !hoisted->culprit)
            hoisted->culprit = early_definer(macro);
        clang_disposeString(spelling);
    }
    return hoisted->culprit ? CXChildVisit_Break : CXChildVisit_Continue;
}

FcHoisted *fc_hoisted_new(CXTranslationUnit headers, unsigned start)
{
    FcHoisted hoisted = {
        .headers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_header),
        .macros = fc_words_new(free_macro),
        .aliases = fc_words_new(NULL),
        .own_files = g_ptr_array_new(),
        .translation = headers,
        .start = start,
    };
    clang_visitChildren(clang_getTranslationUnitCursor(headers), note_include, &hoisted);
    for (size_t i = 0; i < hoisted.own_files->len; i++)
        read_own_file(&hoisted, hoisted.own_files->pdata[i]);
    g_clear_pointer(&hoisted.own_files, g_ptr_array_unref);
    return g_memdup2(&hoisted, sizeof hoisted);
}

static void reset(G_GNUC_UNUSED void *id, void *data, G_GNUC_UNUSED void *unused)
{
    Header *header = data;
    header->is_due = header->is_touched = false;
}

bool fc_hoisted_suits(FcHoisted *hoisted, CXTranslationUnit translation, unsigned *line_start)
{
    g_autofree char *name = fc_take_string(clang_getTranslationUnitSpelling(translation));

    hoisted->translation = translation;
    hoisted->culprit = NULL;
    g_hash_table_foreach(hoisted->headers, reset, NULL);
    read_own_file(hoisted, clang_getFile(translation, name));
    clang_visitChildren(clang_getTranslationUnitCursor(translation), check, hoisted);
    *line_start = hoisted->culprit ? hoisted->culprit->line_start : 0;
    return !hoisted->culprit;
}
