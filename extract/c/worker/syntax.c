#include "extract/c/worker/syntax.h"

char *fc_take_string(CXString string)
{
    const char *text = clang_getCString(string);
    char *copy = g_strdup(text ? text : "");
    clang_disposeString(string);
    return copy;
}

char *fc_cursor_word(CXCursor cursor)
{
    CXTranslationUnit translation = clang_Cursor_getTranslationUnit(cursor);
    CXSourceLocation location = clang_getCursorLocation(cursor);
    CXToken *tokens = NULL;
    unsigned n_tokens = 0;

    clang_tokenize(translation, clang_getRange(location, location), &tokens, &n_tokens);
    char *word = n_tokens > 0 ? fc_take_string(clang_getTokenSpelling(translation, tokens[0]))
                              : g_strdup("");
    clang_disposeTokens(translation, tokens, n_tokens);
    return word;
}

bool fc_cursor_integer(CXCursor cursor, gint64 *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

FcPosition fc_location_position(CXSourceLocation location, const char *main_file)
{
    CXString name;
    unsigned line = 0;

    if (!main_file)
        return (FcPosition){"", 0};
    clang_getPresumedLocation(location, &name, &line, NULL);
    g_autofree char *file = fc_take_string(name);
    return (FcPosition){g_intern_string(g_str_equal(file, main_file) ? "" : file), (int)line};
}

unsigned fc_location_offset(CXSourceLocation location, CXFile *file)
{
    unsigned offset = 0;
    clang_getExpansionLocation(location, file, NULL, NULL, &offset);
    return offset;
}

static enum CXChildVisitResult collect_child(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                             CXClientData children)
{
    FcSyntax child = {.cursor = cursor, .kind = clang_getCursorKind(cursor)};
    g_array_append_val((GArray *)children, child);
    return CXChildVisit_Continue;
}

static bool same_extent(CXCursor first, CXCursor second)
{
    return clang_equalRanges(clang_getCursorExtent(first), clang_getCursorExtent(second));
}

static FcForm builtin_form(CXCursor cursor)
{
    static const struct {
        const char *prefix;
        FcForm form;
    } builtins[] = {
        {"__builtin_va_arg", FC_FORM_VA_ARG},
        {"__builtin_offsetof", FC_FORM_OFFSETOF},
        {"__builtin_choose_expr", FC_FORM_CHOOSE},
        {"__builtin_types_compatible_p", FC_FORM_TYPE_TEST},
        {"__atomic_", FC_FORM_ATOMIC},
        {"__c11_atomic_", FC_FORM_ATOMIC},
    };
    g_autofree char *word = fc_cursor_word(cursor);

    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
        if (g_str_has_prefix(word, builtins[i].prefix))
            return builtins[i].form;
    return FC_FORM_PLAIN;
}

static FcForm unexposed_form(const FcSyntax *syntax, enum CXCursorKind parent)
{
    const FcSyntax *children = syntax->children;

    if (syntax->n_children == 1 &&
        clang_equalLocations(clang_getCursorLocation(syntax->cursor),
                             clang_getCursorLocation(children[0].cursor)))
        return FC_FORM_IMPLICIT;
    if (parent == CXCursor_InitListExpr && syntax->n_children > 1 &&
        fc_syntax_type(syntax).kind == CXType_Void)
        return FC_FORM_DESIGNATED;
    if (syntax->n_children == 4 && same_extent(children[0].cursor, children[1].cursor))
        return FC_FORM_ELVIS;
    return builtin_form(syntax->cursor);
}

typedef struct {
    GArray *scratch;
    GPtrArray *loops; /* every `for`, in text order */
    bool has_partial_loop;
} Reader;

static void read_children(Reader *reader, FcSyntax *syntax, enum CXCursorKind parent)
{
    g_array_set_size(reader->scratch, 0);
    clang_visitChildren(syntax->cursor, collect_child, reader->scratch);
    syntax->n_children = reader->scratch->len;
    syntax->children = g_memdup2(reader->scratch->data, syntax->n_children * sizeof(FcSyntax));

    if (syntax->kind == CXCursor_UnexposedExpr)
        syntax->form = unexposed_form(syntax, parent);
    if (syntax->kind == CXCursor_CompoundLiteralExpr && syntax->n_children > 0 &&
        same_extent(syntax->cursor, fc_syntax_last(syntax)->cursor))
        syntax->form = FC_FORM_TRANSPARENT;
    if (syntax->form == FC_FORM_ELVIS) { /* libclang lists the first operand three times */
        syntax->children[1] = syntax->children[3];
        syntax->n_children = 2;
    }
    if (syntax->kind == CXCursor_ForStmt) {
        g_ptr_array_add(reader->loops, syntax);
        syntax->clauses = syntax->n_children == 4 ? FC_FOR_START | FC_FOR_TEST | FC_FOR_STEP : 0;
        reader->has_partial_loop |= syntax->n_children == 2 || syntax->n_children == 3;
    }
    for (unsigned i = 0; i < syntax->n_children; i++)
        read_children(reader, &syntax->children[i], syntax->kind);
}

/* The next character, with a whole string or character literal as one. */
static const char *step(const char *c)
{
    char quote = *c++;
    if (quote != '"' && quote != '\'')
        return c;
    while (*c && *c != quote)
        c += c[0] == '\\' && c[1] ? 2 : 1;
    return *c ? c + 1 : c;
}

/* `header` starts just inside the parenthesis of a `for`. */
static unsigned find_clauses(const char *header)
{
    unsigned clauses = 0, clause = FC_FOR_START;
    int depth = 0;

    for (const char *c = header; *c && (depth > 0 || *c != ')'); c = step(c)) {
        depth += (*c == '(' || *c == '{') - (*c == ')' || *c == '}');
        if (*c == ';' && depth == 0)
            clause <<= 1;
        else if (!g_ascii_isspace(*c))
            clauses |= clause;
    }
    return clauses;
}

/* A macro can hide a loop's semicolons from the tokens, but not from the printed tree. */
static bool tell_clauses_apart(CXCursor function, const GPtrArray *loops)
{
    g_autofree char *text = fc_take_string(clang_getCursorPrettyPrinted(function, NULL));
    size_t n = 0;

    for (const char *c = text; *c; c = step(c)) {
        if (strncmp(c, " for (", 6) != 0)
            continue;
        if (n == loops->len)
            return false;
        FcSyntax *loop = loops->pdata[n++];
        unsigned clauses = find_clauses(c + 6);
        if ((unsigned)__builtin_popcount(clauses) + 1 != loop->n_children)
            return false;
        loop->clauses = clauses;
    }
    return n == loops->len;
}

FcSyntax *fc_syntax_read(CXCursor function, bool *is_whole)
{
    g_autoptr(GArray) scratch = g_array_new(false, false, sizeof(FcSyntax));
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    Reader reader = {scratch, loops, false};
    FcSyntax *root = g_new(FcSyntax, 1);

    *root = (FcSyntax){.cursor = function, .kind = CXCursor_FunctionDecl};
    read_children(&reader, root, CXCursor_TranslationUnit);
    *is_whole = !reader.has_partial_loop || tell_clauses_apart(function, loops);
    return root;
}

static void free_children(FcSyntax *syntax)
{
    for (unsigned i = 0; i < syntax->n_children; i++)
        free_children(&syntax->children[i]);
    g_free(syntax->children);
}

void fc_syntax_free(FcSyntax *root)
{
    free_children(root);
    g_free(root);
}

const FcSyntax *fc_syntax_bare(const FcSyntax *syntax)
{
    while (syntax->form == FC_FORM_IMPLICIT ||
           fc_syntax_is_unary(syntax, CXUnaryOperator_Extension) ||
           (syntax->kind == CXCursor_ParenExpr && syntax->n_children == 1))
        syntax = syntax->children;
    return syntax;
}

CXType fc_syntax_type(const FcSyntax *syntax)
{
    return clang_getCanonicalType(clang_getCursorType(syntax->cursor));
}

bool fc_syntax_is_named(const FcSyntax *syntax, const char *name)
{
    g_autofree char *spelling = fc_take_string(clang_getCursorSpelling(syntax->cursor));
    return g_str_equal(spelling, name);
}

bool fc_syntax_is_unary(const FcSyntax *syntax, enum CXUnaryOperatorKind kind)
{
    return syntax->kind == CXCursor_UnaryOperator &&
           clang_getCursorUnaryOperatorKind(syntax->cursor) == kind;
}

bool fc_type_is_union(CXType type)
{
    return clang_getCursorKind(clang_getTypeDeclaration(type)) == CXCursor_UnionDecl;
}
