#include "extract/c/worker/parts.h"

#include "extract/c/lexer.h"
#include "extract/c/worker/loss.h"
#include "extract/c/worker/measure.h"
#include "extract/source/digest.h"

#define NOT_FOUND "' file not found"

typedef struct {
    CXFile file;
    bool is_staged, has_error;
    FcSpan text;       /* once it is asked for, which is slow */
    GArray *functions; /* of CXCursor */
    GArray *seen;      /* of FcStretch: what is skipped, or in a function */
    GArray *opaque;    /* of FcStretch; filled only where loss is looked for */
} File;

typedef struct {
    CXTranslationUnit translation;
    FcPartsSetup setup;
    GArray *errors;
    bool has_errors;
    char *missing;
    GPtrArray *files;
    GHashTable *by_handle;
    cJSON *included; /* may be NULL */
} Reader;

static void free_file(void *data)
{
    File *file = data;
    g_array_unref(file->functions);
    g_array_unref(file->seen);
    g_array_unref(file->opaque);
    g_free(file);
}

static char *path_off_stage(CXFile file, const char *stage)
{
    g_autofree char *name = fc_take_string(clang_getFileName(file));
    g_autofree char *path = g_canonicalize_filename(name, "/");
    return g_strdup(g_str_has_prefix(path, stage) ? path + strlen(stage) : path);
}

static File *file_for(Reader *reader, CXFile handle)
{
    File *known = g_hash_table_lookup(reader->by_handle, handle);
    if (known)
        return known;
    for (size_t i = 0; i < reader->files->len; i++) /* a file can have several names */
        if (clang_File_isEqual(((File *)reader->files->pdata[i])->file, handle))
            return reader->files->pdata[i];

    g_autofree char *name = fc_take_string(clang_getFileName(handle));
    File file = {handle,
                 g_str_has_prefix(name, reader->setup.stage),
                 false,
                 {0},
                 g_array_new(false, false, sizeof(CXCursor)),
                 g_array_new(false, false, sizeof(FcStretch)),
                 g_array_new(false, false, sizeof(FcStretch))};
    known = g_memdup2(&file, sizeof file);
    g_ptr_array_add(reader->files, known);
    g_hash_table_insert(reader->by_handle, handle, known);
    return known;
}

static FcSpan text_of(const Reader *reader, File *file)
{
    if (!file->text.start)
        file->text = fc_file_text(reader->translation, file->file);
    return file->text;
}

static FcStretch stretch_of(CXSourceRange range, CXFile *file)
{
    return (FcStretch){.start = fc_location_offset(clang_getRangeStart(range), file),
                       .end = fc_location_offset(clang_getRangeEnd(range), NULL)};
}

static int line_of(CXSourceLocation location)
{
    unsigned line = 0;
    clang_getExpansionLocation(location, NULL, &line, NULL, NULL);
    return (int)line;
}

/* An #include can put one end of a definition in another file. */
static int line_in(const File *file, CXSourceLocation location, int otherwise)
{
    CXFile own = NULL;
    fc_location_offset(location, &own);
    return clang_File_isEqual(own, file->file) ? line_of(location) : otherwise;
}

/* A macro with a semicolon or a call in it cannot have expanded to nothing. */
static bool stands_for_code(Reader *reader, CXCursor expansion)
{
    CXFile file = NULL;
    FcStretch stretch =
        stretch_of(clang_getCursorExtent(clang_getCursorReferenced(expansion)), &file);
    if (!file)
        return false;

    FcSpan text = text_of(reader, file_for(reader, file));
    FcSpan body = {text.start + stretch.start, text.start + MIN(stretch.end, fc_span_length(text))};
    int n_parentheses = 0;

    if (body.start >= body.end || fc_span_find(body, "attribute") || fc_span_find(body, "ragma"))
        return false;
    for (FcToken token; fc_token_next(&body, &token);) {
        n_parentheses += *token.text.start == '(';
        if (*token.text.start == ';' || n_parentheses > 1)
            return true;
    }
    return false;
}

/* A project may call its own headers the system's. In preprocessed text, the line markers tell. */
static bool is_own(Reader *reader, CXFile handle, CXSourceLocation location)
{
    const File *file = file_for(reader, handle);
    return file == reader->files->pdata[0]
               ? !clang_Location_isInSystemHeader(location)
               : file->is_staged || !clang_Location_isInSystemHeader(location);
}

static void list_included(Reader *reader, CXCursor directive)
{
    CXSourceLocation location = clang_getCursorLocation(directive);

    if (clang_Location_isFromMainFile(location) &&
        fc_location_offset(location, NULL) >= reader->setup.listed_length) {
        reader->included = NULL;
    } else if (clang_getIncludedFile(directive)) {
        g_autofree char *path = path_off_stage(clang_getIncludedFile(directive), "");
        cJSON_AddItemToArray(reader->included, cJSON_CreateString(path));
    }
}

static enum CXChildVisitResult collect(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                       CXClientData data)
{
    Reader *reader = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    CXFile file = NULL;

    if (kind == CXCursor_InclusionDirective && reader->included)
        list_included(reader, cursor);
    if (kind == CXCursor_FunctionDecl ? !clang_isCursorDefinition(cursor)
                                      : kind != CXCursor_MacroExpansion || !reader->has_errors)
        return CXChildVisit_Continue;
    CXSourceLocation location = clang_getCursorLocation(cursor);
    fc_location_offset(location, &file);
    if (!file || !is_own(reader, file, location))
        return CXChildVisit_Continue;
    if (kind == CXCursor_FunctionDecl) {
        g_array_append_val(file_for(reader, file)->functions, cursor);
    } else {
        FcStretch stretch = stretch_of(clang_getCursorExtent(cursor), NULL);
        stretch.needs_node = stands_for_code(reader, cursor);
        g_array_append_val(file_for(reader, file)->opaque, stretch);
    }
    return CXChildVisit_Continue;
}

static bool holds_code(FcSpan text)
{
    for (FcToken token; fc_token_next(&text, &token);)
        if (token.kind != FC_TOKEN_DIRECTIVE)
            return true;
    return false;
}

static int compare_stretches(const void *first, const void *second)
{
    unsigned a = ((const FcStretch *)first)->start, b = ((const FcStretch *)second)->start;
    return (a > b) - (a < b);
}

static int compare_ranges(const void *first, const void *second)
{
    FcStretch a = stretch_of(*(const CXSourceRange *)first, NULL);
    FcStretch b = stretch_of(*(const CXSourceRange *)second, NULL);
    return compare_stretches(&a, &b);
}

/* Takes the file's own from the list, but none that holds a function. Gives how many it left. */
static unsigned take_skips(const File *file, CXSourceRangeList *list, GArray *ranges)
{
    g_autoptr(FcIds) names = fc_ids_new();
    unsigned n = list->count;

    for (size_t i = 0; n > 0 && i < file->functions->len; i++)
        fc_ids_add(names,
                   (int)fc_location_offset(
                       clang_getCursorLocation(g_array_index(file->functions, CXCursor, i)), NULL));
    fc_ids_settle(names);
    g_array_set_size(ranges, 0);
    for (unsigned i = 0; i < n; i++) {
        CXFile own = NULL;
        FcStretch stretch = stretch_of(list->ranges[i], &own);
        if (clang_File_isEqual(own, file->file) &&
            fc_ids_rank(names, (int)stretch.start) == fc_ids_rank(names, (int)stretch.end))
            g_array_append_val(ranges, list->ranges[i]);
    }
    clang_disposeSourceRangeList(list);
    return n - ranges->len;
}

static void add_skips(const Reader *reader, File *file, cJSON *part)
{
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(CXSourceRange));
    g_autoptr(GString) lines = g_string_new(NULL);
    unsigned end = 0;

    /* The first call tells only of the first inclusion, and a later one may compile its skips. */
    if (take_skips(file, clang_getSkippedRanges(reader->translation, file->file), ranges) > 0) {
        take_skips(file, clang_getAllSkippedRanges(reader->translation), ranges);
        g_array_sort(ranges, compare_ranges);
    }
    for (size_t i = 0; i < ranges->len; i++) {
        CXSourceRange range = g_array_index(ranges, CXSourceRange, i);
        FcStretch stretch = stretch_of(range, NULL);
        if (stretch.start < end)
            continue;
        end = stretch.end;
        g_array_append_val(file->opaque, stretch);
        g_array_append_val(file->seen, stretch);
        FcSpan text = text_of(reader, file);
        if (holds_code((FcSpan){text.start + stretch.start, text.start + stretch.end}))
            g_string_append_printf(lines, " %d %d", line_of(clang_getRangeStart(range)) + 1,
                                   line_of(clang_getRangeEnd(range)) - 1);
    }
    g_array_sort(file->opaque, compare_stretches);
    if (lines->len > 0)
        cJSON_AddStringToObject(part, "skips", lines->str);
}

static void add_problem(cJSON *json, const char *message, int line)
{
    fc_json_add_text(json, "problem", message);
    fc_json_add_number(json, "problem_line", line);
}

/* Where a header is missing, a call of an undeclared name may have been that header's macro. */
static const FcError *claim_errors(const Reader *reader, FcExtent extent)
{
    const FcError *first = NULL;

    for (size_t i = 0; i < reader->errors->len; i++) {
        FcError *error = &g_array_index(reader->errors, FcError, i);
        if ((!error->is_warning || reader->missing) && fc_error_is_in(error, extent)) {
            error->is_in_function = true;
            first = first ? first : error;
        }
    }
    return first;
}

static bool measure_soundly(const Reader *reader, File *file, CXCursor cursor, int *measures,
                            cJSON *json)
{
    const FcError *error = claim_errors(reader, fc_extent_of(cursor));
    if (error) {
        g_autofree char *message = g_strndup(error->message, strcspn(error->message, ";"));
        add_problem(json, message, error->line);
        return false;
    }
    bool is_whole = true;
    g_autoptr(FcSyntax) syntax = fc_syntax_read(cursor, &is_whole);
    unsigned offset = fc_location_offset(clang_getCursorLocation(cursor), NULL);

    if (syntax->n_children == 0 || fc_syntax_last(syntax)->kind != CXCursor_CompoundStmt ||
        (reader->has_errors &&
         fc_find_loss(syntax, text_of(reader, file), file->opaque, &offset))) {
        add_problem(json, "it uses a declaration that has an error",
                    line_of(clang_getLocationForOffset(reader->translation, file->file, offset)));
        return false;
    }
    fc_measure(syntax, is_whole, measures);
    return true;
}

static void add_numbers(cJSON *json, const char *name, FcLost place, int *measures)
{
    g_autoptr(GString) numbers = g_string_new(NULL);

    measures[FC_LINES] = MAX(place.line, place.last_line) - place.first_line + 1;
    g_string_printf(numbers, "%d %d", place.line, place.first_line);
    for (size_t i = 0; i < FC_N_FUNCTION_MEASURES; i++)
        g_string_append_printf(numbers, " %d", measures[i]);
    fc_json_add_text(json, "name", name);
    cJSON_AddStringToObject(json, "numbers", numbers->str);
}

static void add_function(const Reader *reader, File *file, CXCursor cursor, cJSON *json)
{
    g_autofree char *name = fc_take_string(clang_getCursorSpelling(cursor));
    CXSourceRange extent = clang_getCursorExtent(cursor);
    int line = line_of(clang_getCursorLocation(cursor)), measures[FC_N_FUNCTION_MEASURES];
    FcLost place = {.line = line,
                    .first_line = MIN(line, line_in(file, clang_getRangeStart(extent), line)),
                    .last_line = line_in(file, clang_getRangeEnd(extent), line)};

    if (!measure_soundly(reader, file, cursor, measures, json))
        memset(measures, -1, sizeof measures);
    add_numbers(json, name, place, measures);
}

static void add_lost_functions(const Reader *reader, File *file, cJSON *functions)
{
    for (size_t i = 0; i < file->functions->len; i++) {
        FcStretch whole =
            stretch_of(clang_getCursorExtent(g_array_index(file->functions, CXCursor, i)), NULL);
        g_array_append_val(file->seen, whole);
    }
    g_array_sort(file->seen, compare_stretches);

    g_autoptr(GArray) lost = fc_find_lost_functions(text_of(reader, file), file->seen);
    for (size_t i = 0; i < lost->len; i++) {
        FcLost place = g_array_index(lost, FcLost, i);
        g_autofree char *name = fc_span_copy(place.name);
        cJSON *json = fc_json_push_object(functions);
        int measures[FC_N_FUNCTION_MEASURES];

        memset(measures, -1, sizeof measures);
        add_problem(json, "an error in or before its declaration hides it", place.line);
        add_numbers(json, name, place, measures);
    }
}

static char *variant_of(const Reader *reader, const File *file, const char *path)
{
    FcDigest digest = fc_digest_with((FcDigest){reader->has_errors, file->has_error}, path);

    for (size_t i = 0; i < file->functions->len; i++) {
        CXCursor cursor = g_array_index(file->functions, CXCursor, i);
        g_autofree char *name = fc_take_string(clang_getCursorSpelling(cursor));
        digest.high ^= fc_location_offset(clang_getCursorLocation(cursor), NULL);
        digest = fc_digest_with(digest, name);
    }
    return fc_digest_text(digest);
}

static void add_part(const Reader *reader, File *file, bool is_main, cJSON *part)
{
    g_autofree char *path = path_off_stage(file->file, reader->setup.stage);
    g_autofree char *variant = is_main ? NULL : variant_of(reader, file, path);

    cJSON_AddStringToObject(part, "path", path);
    fc_json_add_text(part, "variant", variant);
    if (variant && reader->setup.known && g_hash_table_contains(reader->setup.known, variant))
        return;
    add_skips(reader, file, part);
    cJSON *functions = cJSON_AddArrayToObject(part, "functions");
    for (size_t i = 0; i < file->functions->len; i++)
        add_function(reader, file, g_array_index(file->functions, CXCursor, i),
                     fc_json_push_object(functions));
    if (file->has_error || (is_main && reader->has_errors))
        add_lost_functions(reader, file, functions);
    for (size_t i = 0; i < reader->errors->len; i++) {
        const FcError *error = &g_array_index(reader->errors, FcError, i);
        if (!error->is_warning && !error->is_in_function && !strstr(error->message, NOT_FOUND) &&
            clang_File_isEqual(error->file, file->file)) {
            add_problem(part, error->message, error->line);
            break;
        }
    }
}

/* Clang's messages name the private copies, whose folder differs from run to run. */
static void unstage_message(FcError *error, const char *stage)
{
    GString *text = g_string_new(error->message);

    g_string_replace(text, stage, "", 0);
    g_free(error->message);
    error->message = g_string_free(text, false);
}

void fc_describe_parts(CXTranslationUnit translation, GArray *errors, FcPartsSetup setup,
                       cJSON *survey)
{
    g_autofree char *name = fc_take_string(clang_getTranslationUnitSpelling(translation));
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(free_file);
    g_autoptr(GHashTable) by_handle = g_hash_table_new(NULL, NULL);
    Reader reader = {translation, setup, errors, .files = files, .by_handle = by_handle};
    cJSON *parts = cJSON_AddArrayToObject(survey, "parts");

    file_for(&reader, clang_getFile(translation, name));
    for (size_t i = 0; i < errors->len; i++) {
        FcError *error = &g_array_index(errors, FcError, i);
        unstage_message(error, setup.stage);
        const char *end = strstr(error->message, NOT_FOUND);
        reader.has_errors |= !error->is_warning;
        if (error->file && !error->is_warning)
            file_for(&reader, error->file)->has_error = true;
        if (end && !reader.missing)
            reader.missing = fc_span_copy((FcSpan){error->message + 1, end});
    }
    fc_echo_errors(translation, errors);
    reader.included = setup.listed_length != 0 ? cJSON_AddArrayToObject(survey, "files") : NULL;
    clang_visitChildren(clang_getTranslationUnitCursor(translation), collect, &reader);
    for (size_t i = 0; i < files->len; i++) {
        File *file = files->pdata[i];
        if (i == 0 || file->functions->len > 0 || (file->has_error && file->is_staged))
            add_part(&reader, file, i == 0, fc_json_push_object(parts));
    }
    fc_json_add_text(survey, "missing", reader.missing);
    g_free(reader.missing);
}
