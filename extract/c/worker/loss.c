#include "extract/c/worker/loss.h"

#include "extract/c/bodies.h"

static unsigned offset_of(CXCursor cursor)
{
    return fc_location_offset(clang_getCursorLocation(cursor), NULL);
}

static bool share_file(const FcSyntax *first, const FcSyntax *second)
{
    CXFile one = NULL, other = NULL;

    fc_location_offset(clang_getCursorLocation(first->cursor), &one);
    fc_location_offset(clang_getCursorLocation(second->cursor), &other);
    return clang_File_isEqual(one, other);
}

static bool is_broken(const FcSyntax *syntax)
{
    if (clang_isDeclaration(syntax->kind) && clang_isInvalidDeclaration(syntax->cursor))
        return true;
    if (!clang_isDeclaration(syntax->kind) && !clang_isExpression(syntax->kind))
        return false;
    if (syntax->kind == CXCursor_DeclRefExpr &&
        clang_isInvalidDeclaration(clang_getCursorReferenced(syntax->cursor)))
        return true;

    CXType type = fc_syntax_type(syntax);
    if (type.kind == CXType_Pointer)
        type = clang_getPointeeType(type);
    return type.kind == CXType_Dependent ||
           (type.kind == CXType_Record &&
            clang_isInvalidDeclaration(clang_getTypeDeclaration(type)));
}

/* Notes where each node stands, and gives the first broken one. */
static const FcSyntax *note_nodes(const FcSyntax *syntax, GHashTable *places)
{
    const FcSyntax *broken = is_broken(syntax) ? syntax : NULL;

    if (syntax->kind != CXCursor_NullStmt) /* which also stands in for a dropped body */
        g_hash_table_add(places, GUINT_TO_POINTER(offset_of(syntax->cursor)));
    for (unsigned i = 0; i < syntax->n_children && !broken; i++)
        broken = note_nodes(&syntax->children[i], places);
    return broken;
}

/* The words that have no node of their own. */
static bool is_silent(FcSpan word)
{
    static const char words[] =
        " auto bool char const do double else enum extern float inline int long register restrict"
        " short signed static struct typedef typeof union unsigned void volatile while asm ";
    g_autofree char *key = g_strdup_printf(" %.*s ", (int)fc_span_length(word), word.start);

    return *word.start == '_' || strstr(words, key);
}

static size_t first_from(const GArray *stretches, unsigned offset)
{
    size_t low = 0, high = stretches->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (g_array_index(stretches, FcStretch, middle).start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A macro may stand for the name of another, which then takes the arguments. */
static unsigned past_arguments(FcSpan text, unsigned offset)
{
    FcSpan rest = {text.start + MIN(offset, fc_span_length(text)), text.end};
    int depth = 0;

    for (FcToken token; fc_token_next(&rest, &token) && (depth > 0 || *token.text.start == '(');) {
        depth += (*token.text.start == '(') - (*token.text.start == ')');
        if (depth == 0)
            return (unsigned)(rest.start - text.start);
    }
    return offset;
}

bool fc_find_loss(const FcSyntax *function, FcSpan text, const GArray *opaque, unsigned *offset)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    const FcSyntax *broken = note_nodes(function, places);
    FcExtent body = fc_extent_of(fc_syntax_last(function)->cursor);
    unsigned opaque_end = 0;

    *offset = offset_of(broken && share_file(broken, function) ? broken->cursor : function->cursor);
    if (!share_file(fc_syntax_last(function), function))
        return broken;
    FcSpan rest = {text.start + body.start, text.start + MIN(body.end, fc_span_length(text))};
    size_t next = first_from(opaque, body.start);
    for (FcToken token; !broken && fc_token_next(&rest, &token);) {
        bool needs_node = token.kind == FC_TOKEN_WORD && !is_silent(token.text);

        *offset = (unsigned)(token.text.start - text.start);
        bool is_inside = *offset < opaque_end;
        for (; next < opaque->len && g_array_index(opaque, FcStretch, next).start <= *offset;
             next++) {
            FcStretch stretch = g_array_index(opaque, FcStretch, next);
            needs_node = stretch.needs_node;
            opaque_end = MAX(opaque_end, past_arguments(text, stretch.end));
        }
        if (needs_node && !is_inside && !g_hash_table_contains(places, GUINT_TO_POINTER(*offset)))
            return true;
    }
    return broken;
}

typedef struct {
    GArray *errors;
    GHashTable *firsts; /* CXFile -> the index of its first error */
} Echoer;

static void echo(CXFile file, CXSourceLocation *includes, unsigned n_includes, CXClientData data)
{
    const Echoer *echoer = data;
    void *first = NULL;

    if (!g_hash_table_lookup_extended(echoer->firsts, file, NULL, &first))
        return;
    for (unsigned i = 0; i < n_includes; i++) {
        FcError error = {.is_in_function = true};
        unsigned line = 0;
        error.message =
            g_strdup(g_array_index(echoer->errors, FcError, GPOINTER_TO_SIZE(first)).message);
        clang_getExpansionLocation(includes[i], &error.file, &line, NULL, &error.offset);
        error.line = (int)line;
        g_array_append_val(echoer->errors, error);
    }
}

void fc_echo_errors(CXTranslationUnit translation, GArray *errors)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);

    for (size_t i = errors->len; i-- > 0;)
        if (!g_array_index(errors, FcError, i).is_warning)
            g_hash_table_insert(firsts, g_array_index(errors, FcError, i).file,
                                GSIZE_TO_POINTER(i));
    if (g_hash_table_size(firsts) > 0)
        clang_getInclusions(translation, echo, &(Echoer){errors, firsts});
}

GArray *fc_find_lost_functions(FcSpan text, const GArray *seen)
{
    GArray *found = g_array_new(false, false, sizeof(FcLost));
    const char *counted_to = text.start, *start = NULL;
    FcBodyWatch watch = {0};
    unsigned seen_end = 0;
    size_t next = 0;
    int line = 1;
    FcToken token;

    for (FcSpan rest = text; fc_token_next(&rest, &token);) {
        unsigned offset = (unsigned)(token.text.start - text.start);
        for (; next < seen->len && g_array_index(seen, FcStretch, next).start <= offset; next++)
            seen_end = MAX(seen_end, g_array_index(seen, FcStretch, next).end);
        if (offset < seen_end || token.kind == FC_TOKEN_DIRECTIVE)
            continue;
        start = watch.has_ended || !start ? token.text.start : start;
        fc_body_watch(&watch, token.text);
        if (!watch.has_ended || !watch.is_in_body || !watch.name.start)
            continue;

        FcLost lost = {watch.name,
                       .first_line = line + fc_span_count((FcSpan){counted_to, start}, '\n')};
        lost.line = lost.first_line + fc_span_count((FcSpan){start, watch.name.start}, '\n');
        lost.last_line = line =
            lost.line + fc_span_count((FcSpan){watch.name.start, token.text.start}, '\n');
        counted_to = token.text.start;
        g_array_append_val(found, lost);
    }
    return found;
}
