#include "extract/c/worker/describe.h"

#include "extract/c/worker/count.h"
#include "extract/c/worker/loss.h"
#include "extract/c/worker/lowering.h"

typedef struct {
    FcParseMode mode;
    FcUnit *unit;
    const char *main_name;
    CXFile main_file;
    GArray *errors;
    GHashTable *unused; /* functions of system headers that nothing has referred to yet */
} Describer;

static void note_problem(const Describer *describer, const FcError *error, char **problem,
                         int *line)
{
    if (*problem)
        return;
    if (clang_File_isEqual(error->file, describer->main_file) || !error->file) {
        *problem = g_strdup(error->message);
        *line = error->line;
        return;
    }
    g_autofree char *header = fc_take_string(clang_getFileName(error->file));
    *problem = g_strdup_printf("%s (in %s:%d)", error->message, header, error->line);
}

static void claim_errors(const Describer *describer, FcExtent extent, FcFunction *function)
{
    for (size_t i = 0; i < describer->errors->len; i++) {
        FcError *error = &g_array_index(describer->errors, FcError, i);
        if (!error->is_warning && fc_error_is_in(error, extent)) {
            error->is_in_function = true;
            note_problem(describer, error, &function->problem, &function->problem_line);
        }
    }
}

static void place_function(const Describer *describer, CXCursor cursor, FcFunction *function)
{
    CXSourceLocation name = clang_getCursorLocation(cursor);
    CXSourceRange extent = clang_getCursorExtent(cursor);
    FcPosition start = fc_location_position(clang_getRangeStart(extent), describer->main_name);
    FcPosition end = fc_location_position(clang_getRangeEnd(extent), describer->main_name);
    CXFile file = NULL;

    function->name = fc_take_string(clang_getCursorSpelling(cursor));
    function->position = fc_location_position(name, describer->main_name);
    function->n_lines = start.file == end.file ? MAX(end.line - start.line + 1, 0) : 0;
    function->is_unused = clang_Location_isInSystemHeader(name);

    fc_location_offset(name, &file);
    if (!clang_File_isEqual(file, describer->main_file))
        function->origin = function->is_unused ? FC_IN_SYSTEM_HEADER : FC_IN_OWN_HEADER;
    claim_errors(describer, fc_extent_of(cursor), function);
}

static void measure_function(const Describer *describer, CXCursor cursor, FcFunction *function)
{
    bool is_whole = true;
    g_autoptr(FcSyntax) syntax = fc_syntax_read(cursor, &is_whole);
    const char *problem = NULL;

    if (describer->mode == FC_PARSE_INSTRUMENTED) {
        fc_count_instrumented(syntax, function->counts, function->probes);
        fc_ids_settle(function->probes);
        return;
    }
    fc_count_written(syntax, function->counts);
    if (syntax->n_children == 0 || !is_whole)
        problem = "its body cannot be lowered";
    else if (!fc_lower_function(syntax, describer->main_name, function))
        problem = "it lowers to more than two million statements";
    if (problem && !function->problem)
        function->problem = g_strdup_printf("%s: %s", function->name, problem);
    if (!function->shape)
        function->shape = g_strdup("");
}

static enum CXChildVisitResult note_reference(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                              CXClientData unused)
{
    if (clang_getCursorKind(cursor) == CXCursor_DeclRefExpr) {
        g_autofree char *name = fc_take_string(clang_getCursorSpelling(cursor));
        FcFunction *function = g_hash_table_lookup(unused, name);
        if (function)
            function->is_unused = false;
    }
    return CXChildVisit_Recurse;
}

static enum CXChildVisitResult visit_declaration(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                                 CXClientData data)
{
    const Describer *describer = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    bool is_function = kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor);

    if ((is_function || kind == CXCursor_VarDecl) && g_hash_table_size(describer->unused) > 0)
        clang_visitChildren(cursor, note_reference, describer->unused);
    if (is_function) {
        FcFunction *function = fc_function_new();
        place_function(describer, cursor, function);
        measure_function(describer, cursor, function);
        g_ptr_array_add(describer->unit->functions, function);
        if (function->is_unused)
            g_hash_table_insert(describer->unused, function->name, function);
    }
    return CXChildVisit_Continue;
}

/* GNU C lets a program define a header's `extern inline` function anew. CIL keeps only that one. */
static void drop_overridden(GPtrArray *functions)
{
    g_autoptr(GHashTable) later = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = functions->len; i-- > 0;) {
        FcFunction *function = functions->pdata[i];
        if (g_hash_table_contains(later, function->name))
            g_ptr_array_remove_index(functions, i);
        else if (!function->problem) /* any other redefinition is an error */
            g_hash_table_add(later, function->name);
    }
}

void fc_describe(CXTranslationUnit translation, FcParseMode mode, FcUnit *unit)
{
    g_autofree char *main_name = fc_take_string(clang_getTranslationUnitSpelling(translation));
    g_autoptr(GArray) errors = fc_errors_of(translation);
    g_autoptr(GHashTable) unused = g_hash_table_new(g_str_hash, g_str_equal);
    Describer describer = {mode,   unit,  main_name, clang_getFile(translation, main_name),
                           errors, unused};

    for (size_t i = 0; i < unit->functions->len; i++) {
        FcFunction *function = unit->functions->pdata[i];
        g_hash_table_insert(unused, function->name, function);
    }
    fc_echo_errors(translation, errors);
    clang_visitChildren(clang_getTranslationUnitCursor(translation), visit_declaration, &describer);
    drop_overridden(unit->functions);

    /* Another compiler's headers have declarations that Clang rejects and programs rarely use. */
    for (size_t i = 0; i < errors->len; i++) {
        const FcError *error = &g_array_index(errors, FcError, i);
        if (!error->is_warning && !error->is_in_function && !error->is_in_system_header)
            note_problem(&describer, error, &unit->problem, &unit->problem_line);
    }
}
