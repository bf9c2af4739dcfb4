#include "extract/c/worker/callee.h"

#include "extract/source/span.h"

typedef struct {
    bool (*matches)(CXCursor attribute, CXCursor declaration);
    bool is_found;
} AttributeSearch;

static enum CXChildVisitResult test_attribute(CXCursor child, CXCursor declaration,
                                              CXClientData data)
{
    AttributeSearch *search = data;
    if (!clang_isAttribute(clang_getCursorKind(child)))
        return CXChildVisit_Break; /* attributes come first */
    search->is_found = search->matches(child, declaration);
    return search->is_found ? CXChildVisit_Break : CXChildVisit_Continue;
}

static bool has_attribute(CXCursor declaration, bool (*matches)(CXCursor, CXCursor))
{
    AttributeSearch search = {matches, false};
    if (clang_Cursor_hasAttrs(declaration))
        clang_visitChildren(declaration, test_attribute, &search);
    return search.is_found;
}

/* `__malloc__` and `malloc` are one attribute. */
static char *attribute_name(CXCursor attribute)
{
    g_autofree char *word = fc_cursor_word(attribute);
    FcSpan name = {word, word + strlen(word)};

    if (fc_span_length(name) > 4 && fc_span_skip(&name, "__") && g_str_has_suffix(word, "__"))
        name.end -= 2;
    return fc_span_copy(name);
}

static bool says_noreturn(CXCursor attribute, G_GNUC_UNUSED CXCursor declaration)
{
    g_autofree char *name = attribute_name(attribute);
    return g_str_equal(name, "_Noreturn") || g_str_equal(name, "noreturn");
}

bool fc_is_noreturn(CXCursor function)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(function));
    g_autofree char *spelling = fc_take_string(clang_getTypeSpelling(type));
    return g_str_has_suffix(spelling, "((noreturn))") || has_attribute(function, says_noreturn);
}

/* The function, or the variable or field that points to it. */
static CXCursor find_callee(const FcSyntax *call)
{
    const FcSyntax *callee = fc_syntax_bare(call->children);
    while (callee->kind == CXCursor_UnaryOperator)
        callee = fc_syntax_bare(callee->children);
    return clang_getCursorReferenced(callee->cursor);
}

bool fc_call_never_returns(const FcSyntax *call)
{
    CXCursor callee = find_callee(call);
    return clang_getCursorKind(callee) == CXCursor_FunctionDecl &&
           (fc_syntax_is_named(call, "exit") || fc_is_noreturn(callee));
}

/* CIL reads an attribute before the name as part of the result type, unless it knows better. */
static bool joins_result_type(CXCursor attribute, CXCursor declaration)
{
    /* clang-format off */
    static const char *const known[] = {
        "section", "constructor", "destructor", "unused", "used", "weak", "alias", "const",
        "no_instrument_function", "noreturn", "nothrow", "format", "regparm", "noinline",
        "always_inline", "gnu_inline", "leaf", "artificial", "warn_unused_result", "nonnull",
        "cdecl", "stdcall", "fastcall", NULL,
    };
    /* clang-format on */
    CXFile file = NULL, own_file = NULL;
    unsigned offset = fc_location_offset(clang_getCursorLocation(attribute), &file);
    unsigned start =
        fc_location_offset(clang_getRangeStart(clang_getCursorExtent(declaration)), NULL);
    unsigned name_offset = fc_location_offset(clang_getCursorLocation(declaration), &own_file);

    if (!clang_File_isEqual(file, own_file) || offset < start || offset >= name_offset)
        return false;
    g_autofree char *name = attribute_name(attribute);
    return !g_strv_contains(known, name);
}

bool fc_call_fits(const FcSyntax *call, CXType target)
{
    CXCursor callee = find_callee(call);

    if (fc_syntax_is_named(call, "__builtin_bswap64")) /* signed in CIL */
        return target.kind ==
               (fc_syntax_type(call).kind == CXType_ULong ? CXType_Long : CXType_LongLong);
    return clang_equalTypes(fc_syntax_type(call), target) &&
           !has_attribute(callee, joins_result_type) &&
           !has_attribute(clang_getCanonicalCursor(callee), joins_result_type);
}
