#include "extract/c/worker/callee.h"

#include "extract/source/span.h"

/* `__malloc__` and `malloc` are one attribute. */
static char *attribute_name(CXCursor attribute)
{
    g_autofree char *word = fc_cursor_word(attribute);
    FcSpan name = fc_span_of_string(word);

    if (fc_span_length(name) > 4 && fc_span_skip(&name, "__") && g_str_has_suffix(word, "__"))
        name.end -= 2;
    return fc_span_copy(name);
}

typedef struct {
    bool (*is_wanted)(CXCursor attribute, CXCursor declaration);
    GHashTable *names;
} AttributeSearch;

static enum CXChildVisitResult test_attribute(CXCursor child, CXCursor declaration,
                                              CXClientData data)
{
    const AttributeSearch *search = data;
    if (!clang_isAttribute(clang_getCursorKind(child)))
        return CXChildVisit_Break; /* attributes come first */
    if (!search->is_wanted || search->is_wanted(child, declaration))
        g_hash_table_add(search->names, attribute_name(child));
    return CXChildVisit_Continue;
}

/* Adds to `names` those that are wanted, or all. */
static void collect_attributes(CXCursor declaration, bool (*is_wanted)(CXCursor, CXCursor),
                               GHashTable *names)
{
    AttributeSearch search = {is_wanted, names};
    if (clang_Cursor_hasAttrs(declaration))
        clang_visitChildren(declaration, test_attribute, &search);
}

static GHashTable *new_names(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

bool fc_is_noreturn(CXCursor function)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(function));
    g_autofree char *spelling = fc_take_string(clang_getTypeSpelling(type));
    g_autoptr(GHashTable) names = new_names();

    collect_attributes(function, NULL, names);
    return g_str_has_suffix(spelling, "((noreturn))") || g_hash_table_contains(names, "noreturn") ||
           g_hash_table_contains(names, "_Noreturn");
}

bool fc_is_transparent_union(CXType type)
{
    g_autoptr(GHashTable) names = new_names();

    collect_attributes(clang_getTypeDeclaration(type), NULL, names);
    return g_hash_table_contains(names, "transparent_union");
}

/* The function, variable or field from whose declaration an expression has its type. */
static CXCursor find_declaration(const FcSyntax *syntax)
{
    syntax = fc_syntax_bare(syntax);
    while (syntax->kind == CXCursor_UnaryOperator || syntax->kind == CXCursor_ArraySubscriptExpr ||
           syntax->kind == CXCursor_CallExpr)
        syntax = fc_syntax_bare(syntax->children);
    return clang_getCursorReferenced(syntax->cursor);
}

/* CIL declares its builtins without attributes, even __builtin_unreachable. */
bool fc_call_never_returns(const FcSyntax *call)
{
    g_autofree char *name = fc_take_string(clang_getCursorSpelling(call->cursor));
    CXCursor callee = find_declaration(call);

    return clang_getCursorKind(callee) == CXCursor_FunctionDecl &&
           !g_str_has_prefix(name, "__builtin_") &&
           (g_str_equal(name, "exit") || fc_is_noreturn(callee));
}

static bool stands_before_name(CXCursor attribute, CXCursor declaration)
{
    CXFile file = NULL, own_file = NULL;
    unsigned offset = fc_location_offset(clang_getCursorLocation(attribute), &file);
    unsigned start =
        fc_location_offset(clang_getRangeStart(clang_getCursorExtent(declaration)), NULL);
    unsigned name_offset = fc_location_offset(clang_getCursorLocation(declaration), &own_file);

    return clang_File_isEqual(file, own_file) && offset >= start && offset < name_offset;
}

bool fc_calls_gnu_inline(const FcSyntax *call)
{
    g_autoptr(GHashTable) names = new_names();

    collect_attributes(find_declaration(call), stands_before_name, names);
    return g_hash_table_contains(names, "gnu_inline");
}

/* CIL reads an attribute before the name, or anywhere in a typedef, as part of the type, unless
 * it knows better. */
static bool joins_type(CXCursor attribute, CXCursor declaration)
{
    /* clang-format off */
    static const char *const known[] = {
        "section", "constructor", "destructor", "unused", "used", "weak", "alias", "const",
        "no_instrument_function", "noreturn", "nothrow", "format", "regparm", "noinline",
        "always_inline", "gnu_inline", "leaf", "artificial", "warn_unused_result", "nonnull",
        "cdecl", "stdcall", "fastcall", "mode", NULL,
    };
    /* clang-format on */
    if (clang_getCursorKind(declaration) != CXCursor_TypedefDecl &&
        !stands_before_name(attribute, declaration))
        return false;
    g_autofree char *name = attribute_name(attribute);
    return !g_strv_contains(known, name);
}

static void collect_typedef_attributes(CXType type, GHashTable *names)
{
    if (type.kind == CXType_Elaborated) {
        collect_typedef_attributes(clang_Type_getNamedType(type), names);
    } else if (type.kind == CXType_Pointer) {
        collect_typedef_attributes(clang_getPointeeType(type), names);
    } else if (type.kind == CXType_Typedef) {
        CXCursor declaration = clang_getTypeDeclaration(type);
        collect_attributes(declaration, joins_type, names);
        collect_typedef_attributes(clang_getTypedefDeclUnderlyingType(declaration), names);
    }
}

/* The attributes that CIL has in an expression's type, and Clang has not. */
static GHashTable *find_type_attributes(const FcSyntax *syntax)
{
    GHashTable *names = new_names();
    CXCursor declaration = find_declaration(syntax);

    collect_attributes(declaration, joins_type, names);
    collect_attributes(clang_getCanonicalCursor(declaration), joins_type, names);
    collect_typedef_attributes(clang_getCursorType(syntax->cursor), names);
    return names;
}

static gboolean is_missing(void *name, G_GNUC_UNUSED void *value, void *names)
{
    return !g_hash_table_contains(names, name);
}

static bool have_same_attributes(const FcSyntax *first, const FcSyntax *second)
{
    g_autoptr(GHashTable) ours = find_type_attributes(first), theirs = find_type_attributes(second);
    return !g_hash_table_find(ours, is_missing, theirs) &&
           !g_hash_table_find(theirs, is_missing, ours);
}

static CXType pointee_type(const FcSyntax *pointer)
{
    CXType type = fc_syntax_type(pointer);
    return type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
}

/* With the qualifiers that Clang drops. An atomic builtin gives what its first argument points to.
 */
static CXType result_type(const FcSyntax *call, const char *name)
{
    bool is_sync = g_str_has_prefix(name, "__sync_") && call->n_children > 1;

    if (fc_syntax_type(call).kind != CXType_Bool && (is_sync || call->form == FC_FORM_ATOMIC))
        return pointee_type(&call->children[is_sync]);
    CXType declared = clang_getResultType(pointee_type(call->children));
    return declared.kind == CXType_Invalid ? fc_syntax_type(call) : declared;
}

/* libclang lists the signed types in the order of the unsigned ones. */
static enum CXTypeKind signed_kind(CXType type)
{
    return type.kind + (CXType_Int - CXType_UInt);
}

bool fc_call_fits(const FcSyntax *call, const FcSyntax *target)
{
    g_autofree char *name = fc_take_string(clang_getCursorSpelling(call->cursor));

    if (g_str_has_prefix(name, "__builtin_bswap")) /* signed in CIL */
        return fc_syntax_type(target).kind == signed_kind(fc_syntax_type(call));
    if (g_str_has_prefix(name, "__builtin_") &&
        g_str_has_suffix(name, "_overflow")) /* undeclared */
        return fc_syntax_type(target).kind == CXType_Int;
    return clang_equalTypes(result_type(call, name), fc_syntax_type(target)) &&
           have_same_attributes(call, target);
}
