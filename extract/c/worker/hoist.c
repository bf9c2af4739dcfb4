#include "extract/c/worker/hoist.h"

#include "extract/c/lexer.h"
#include "extract/c/worker/syntax.h"

typedef struct {
    FcPrecompiled *precompiled;
    CXTranslationUnit translation;
    FcDefinitions *definitions; /* the opening's, and the file's so far */
    unsigned reached;           /* the last line of the sequel that the file has included by now */
    bool upsets_sequel;
    const FcHeader *culprit;
} Check;

static void make_due(Check *check, FcHeader *header)
{
    if (header->is_due)
        return;
    header->is_due = true;
    if (header->is_touched)
        check->culprit = header;
    check->upsets_sequel |= header->follows > check->reached;
    for (size_t i = 0; i < header->includes->len; i++)
        make_due(check, header->includes->pdata[i]);
}

static void touch(const FcMacro *macro)
{
    for (size_t i = 0; macro && i < macro->definers->len; i++)
        ((FcHeader *)macro->definers->pdata[i])->is_touched = true;
    for (size_t i = 0; macro && i < macro->testers->len; i++)
        ((FcHeader *)macro->testers->pdata[i])->is_touched = true;
}

/* The macro that the directive may take away; empty for none. */
static FcSpan removed_by(const FcToken *directive)
{
    FcSpan body = directive->body, name = {body.start, body.start};

    if (fc_span_is(directive->name, "undef"))
        return fc_directive_subject(directive);
    bool pops = fc_span_is(directive->name, "pragma") && fc_span_starts(body, "pop_macro");
    const char *quote = pops ? fc_span_find(body, "\"") : NULL;
    if (quote)
        fc_word_next(&(FcSpan){quote + 1, body.end}, &name);
    return name;
}

/* The record has no #undef, so each counts as coming first in its file. */
static void read_own_file(const Check *check, CXFile file)
{
    FcSpan text = fc_file_text(check->translation, file);
    const char *place = text.start;

    for (FcToken directive; fc_directive_next(text, &place, &directive);) {
        FcSpan name = removed_by(&directive);
        touch(g_hash_table_lookup(check->precompiled->macros, &name));
    }
    fc_definitions_add(check->definitions, text);
}

/* A header that defines the macro, if none that does is due yet. */
static const FcHeader *early_definer(const FcMacro *macro)
{
    for (size_t i = 0; i < macro->definers->len; i++)
        if (((const FcHeader *)macro->definers->pdata[i])->is_due)
            return NULL;
    return macro->is_in_stem || macro->definers->len == 0 ? NULL : macro->definers->pdata[0];
}

static const FcHeader *header_around(const Check *check, CXCursor cursor)
{
    CXFile file = NULL;

    fc_location_offset(clang_getCursorLocation(cursor), &file);
    return fc_precompiled_header(check->precompiled, file);
}

/* The hoisted header that has the macro or function that is used, if one has. */
static const FcHeader *hoisted_origin(const Check *check, CXCursor use)
{
    const FcHeader *header = header_around(check, clang_getCursorReferenced(use));
    return header && header->is_hoisted ? header : NULL;
}

static bool is_in_system_file(CXCursor cursor)
{
    CXFile file = NULL;

    fc_location_offset(clang_getCursorLocation(cursor), &file);
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) &&
           fc_is_system_file(file);
}

static void check_include(Check *check, CXCursor cursor)
{
    CXFile file = clang_getIncludedFile(cursor);
    FcHeader *header = fc_precompiled_header(check->precompiled, file);

    if (header && header->is_in_sequel)
        check->reached = MAX(check->reached, header->line);
    if (header)
        make_due(check, header);
    else if (file && !fc_is_system_file(file))
        read_own_file(check, file);
}

static void check_definition(Check *check, FcSpan name, CXCursor cursor)
{
    const FcMacro *macro = g_hash_table_lookup(check->precompiled->macros, &name);
    const FcHeader *header = header_around(check, cursor);

    /* A header of the sequel is read again if its guard is misspelt. */
    check->upsets_sequel |=
        (macro && macro->minded_line > check->reached) || (header && header->is_in_sequel);
    if (macro && !is_in_system_file(cursor))
        touch(macro);
}

static void check_inner_word(FcSpan word, void *data)
{
    Check *check = data;
    const FcMacro *macro = g_hash_table_lookup(check->precompiled->macros, &word);

    if (macro && !check->culprit)
        check->culprit = early_definer(macro);
}

static void check_expansion(Check *check, FcSpan name, CXCursor cursor)
{
    const FcMacro *macro = g_hash_table_lookup(check->precompiled->macros, &name);

    check->upsets_sequel |= macro && macro->defined_line > check->reached;
    if (macro && early_definer(macro) && !is_in_system_file(cursor))
        check->culprit = hoisted_origin(check, cursor);
    fc_definitions_follow(check->definitions, name, check_inner_word, check);
}

/* Old C calls functions that it never declares, and those then give an int. */
static enum CXChildVisitResult check_calls(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                           CXClientData data)
{
    Check *check = data;
    const FcHeader *header =
        clang_getCursorKind(cursor) == CXCursor_CallExpr ? hoisted_origin(check, cursor) : NULL;

    if (!header || header->is_due)
        return CXChildVisit_Recurse;
    /* Clang declares a builtin wherever it is first called. */
    g_autofree char *name = fc_take_string(clang_getCursorSpelling(cursor));
    if (g_str_has_prefix(name, "__builtin_"))
        return CXChildVisit_Recurse;
    check->culprit = header;
    return CXChildVisit_Break;
}

static enum CXChildVisitResult visit(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                     CXClientData data)
{
    Check *check = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);

    if (kind == CXCursor_InclusionDirective) {
        check_include(check, cursor);
    } else if (kind == CXCursor_MacroExpansion || kind == CXCursor_MacroDefinition) {
        CXString spelling = clang_getCursorSpelling(cursor);
        (kind == CXCursor_MacroDefinition ? check_definition : check_expansion)(
            check, fc_span_of_string(clang_getCString(spelling)), cursor);
        clang_disposeString(spelling);
    } else if (kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor)) {
        clang_visitChildren(cursor, check_calls, check);
    }
    return check->culprit || check->upsets_sequel ? CXChildVisit_Break : CXChildVisit_Continue;
}

static void reset(G_GNUC_UNUSED void *id, void *data, G_GNUC_UNUSED void *unused)
{
    FcHeader *header = data;
    header->is_due = header->is_touched = false;
}

bool fc_opening_suits(FcPrecompiled *precompiled, CXTranslationUnit translation, unsigned *line)
{
    g_autofree char *name = fc_take_string(clang_getTranslationUnitSpelling(translation));
    g_autoptr(FcDefinitions) definitions = fc_definitions_new(precompiled->definitions);
    Check check = {precompiled, translation, .definitions = definitions};

    g_hash_table_foreach(precompiled->headers, reset, NULL);
    read_own_file(&check, clang_getFile(translation, name));
    clang_visitChildren(clang_getTranslationUnitCursor(translation), visit, &check);
    *line = check.culprit ? check.culprit->line : 0;
    return !check.culprit && !check.upsets_sequel;
}
