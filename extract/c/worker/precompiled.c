#include "extract/c/worker/precompiled.h"

#include "extract/c/lexer.h"
#include "extract/c/worker/syntax.h"

/* A header of the sequel that Clang is still reading. */
typedef struct {
    const FcHeader *header;
    FcSpan text;
    const char *place; /* how far it has been read */
} Reading;

typedef struct {
    FcPrecompiled *precompiled;
    CXTranslationUnit translation;
    FcOpeningParts parts;
    unsigned line;
    bool is_past_stem;
    GArray *readings; /* of Reading, the innermost last */
} Walk;

static void free_header(void *data)
{
    g_ptr_array_unref(((FcHeader *)data)->includes);
    g_free(data);
}

static void free_macro(void *data)
{
    g_ptr_array_unref(((FcMacro *)data)->definers);
    g_ptr_array_unref(((FcMacro *)data)->testers);
    g_free(data);
}

void fc_precompiled_free(FcPrecompiled *precompiled)
{
    g_hash_table_unref(precompiled->headers);
    g_hash_table_unref(precompiled->macros);
    fc_definitions_free(precompiled->definitions);
    g_free(precompiled);
}

static gint64 id_of(CXFile file)
{
    CXFileUniqueID id = {0};
    clang_getFileUniqueID(file, &id);
    return (gint64)((id.data[0] << 48) ^ id.data[1]);
}

FcHeader *fc_precompiled_header(const FcPrecompiled *precompiled, CXFile file)
{
    gint64 id = id_of(file);
    return file ? g_hash_table_lookup(precompiled->headers, &id) : NULL;
}

bool fc_is_system_file(CXFile file)
{
    g_autofree char *name = fc_take_string(clang_getFileName(file));
    return g_str_has_prefix(name, "/usr/");
}

static FcMacro *macro_for(const Walk *walk, FcSpan name)
{
    FcMacro *macro = g_hash_table_lookup(walk->precompiled->macros, &name);

    if (!macro) {
        macro = g_new(FcMacro, 1);
        *macro = (FcMacro){.definers = g_ptr_array_new(), .testers = g_ptr_array_new()};
        fc_words_put(walk->precompiled->macros, name, macro);
    }
    return macro;
}

static void read_hoisted(const Walk *walk, FcHeader *header, FcSpan text)
{
    const char *place = text.start;

    for (FcToken directive; fc_directive_next(text, &place, &directive);) {
        if (fc_span_is(directive.name, "define"))
            g_ptr_array_add(macro_for(walk, fc_directive_subject(&directive))->definers, header);
        else if (fc_directive_tests(&directive) || fc_span_is(directive.name, "undef"))
            for (FcSpan word; fc_word_next(&directive.body, &word);) {
                FcMacro *macro = macro_for(walk, word);
                g_ptr_array_add(macro->testers, header);
                header->follows = MAX(header->follows, macro->defined_line);
            }
    }
}

/* The sequel would notice if a header that was passed over made a macro of the word. */
static void mind(FcSpan word, void *data)
{
    const Walk *walk = data;
    FcMacro *macro = macro_for(walk, word);

    if (!macro->is_given)
        macro->minded_line = walk->line;
}

static void mind_words(const Walk *walk, FcSpan text)
{
    for (FcSpan word; fc_word_next(&text, &word);) {
        mind(word, (void *)walk);
        fc_definitions_follow(walk->precompiled->definitions, word, mind, (void *)walk);
    }
}

/* The record has no #undef, and no mention of a name that is not a macro. So it would not show a
 * passed-over <assert.h> testing an NDEBUG that the flags set and the sequel has undefined. */
static void read_sequel(const Walk *walk, Reading *reading, const char *end)
{
    FcSpan text = {reading->place, MAX(end, reading->place)};

    reading->place = text.end;
    for (FcToken token; fc_token_next(&text, &token);) {
        if (token.kind == FC_TOKEN_WORD) {
            mind_words(walk, token.text);
        } else if (token.kind == FC_TOKEN_DIRECTIVE && fc_directive_tests(&token)) {
            mind_words(walk, token.body);
        } else if (token.kind == FC_TOKEN_DIRECTIVE && fc_span_is(token.name, "undef")) {
            FcMacro *macro = macro_for(walk, fc_directive_subject(&token));
            macro->defined_line = macro->minded_line = walk->line;
            walk->precompiled->has_bad_sequel |= macro->is_preset;
        }
    }
}

/* Reads the sequel's headers as far as Clang had when it met an #include at this place. */
static void catch_up(const Walk *walk, const FcHeader *includer, unsigned offset)
{
    for (; walk->readings->len > 0; g_array_set_size(walk->readings, walk->readings->len - 1)) {
        Reading *reading = &g_array_index(walk->readings, Reading, walk->readings->len - 1);
        if (reading->header == includer) {
            read_sequel(walk, reading, MIN(reading->text.start + offset, reading->text.end));
            return;
        }
        read_sequel(walk, reading, reading->text.end);
    }
}

static FcHeader *add_header(const Walk *walk, CXFile file)
{
    bool is_system = fc_is_system_file(file);
    FcHeader *header = g_new(FcHeader, 1);
    gint64 id = id_of(file);

    *header =
        (FcHeader){g_ptr_array_new(), walk->line, .is_hoisted = walk->is_past_stem && is_system,
                   .is_in_sequel = walk->is_past_stem && !is_system};
    g_hash_table_insert(walk->precompiled->headers, g_memdup2(&id, sizeof id), header);
    if (is_system && !walk->is_past_stem)
        return header;

    FcSpan text = fc_file_text(walk->translation, file);
    if (is_system) {
        read_hoisted(walk, header, text);
        return header;
    }
    fc_definitions_add(walk->precompiled->definitions, text);
    if (header->is_in_sequel)
        g_array_append_val(walk->readings, ((Reading){header, text, text.start}));
    return header;
}

static void note_include(Walk *walk, CXCursor cursor)
{
    CXSourceLocation location = clang_getCursorLocation(cursor);
    CXFile file = clang_getIncludedFile(cursor), includer = NULL;
    unsigned offset = fc_location_offset(location, &includer);
    FcHeader *outer = fc_precompiled_header(walk->precompiled, includer);

    if (!file)
        return;
    if (!outer || outer->is_in_sequel)
        catch_up(walk, outer, offset);
    if (clang_Location_isFromMainFile(location)) {
        walk->line = offset;
        walk->is_past_stem = offset >= walk->parts.sequel;
        /* Without a guard, the file would read the header a second time. */
        walk->precompiled->has_bad_sequel |=
            walk->is_past_stem && !fc_is_system_file(file) &&
            !clang_isFileMultipleIncludeGuarded(walk->translation, file);
    }
    FcHeader *header = fc_precompiled_header(walk->precompiled, file);
    header = header ? header : add_header(walk, file);
    if (outer)
        g_ptr_array_add(outer->includes, header);
}

static void note_definition(const Walk *walk, CXCursor cursor)
{
    g_autofree char *name = fc_take_string(clang_getCursorSpelling(cursor));
    FcMacro *macro = macro_for(walk, fc_span_of_string(name));
    CXSourceLocation location = clang_getCursorLocation(cursor);
    CXFile file = NULL;

    fc_location_offset(location, &file);
    FcHeader *header = fc_precompiled_header(walk->precompiled, file);
    if (header && header->is_hoisted)
        header->follows = MAX(header->follows, macro->minded_line);
    if (walk->is_past_stem && header && !header->is_hoisted && !fc_is_system_file(file))
        macro->defined_line = macro->minded_line = walk->line;
    else
        macro->is_given = true;
    if (!walk->is_past_stem && clang_Location_isInSystemHeader(location))
        macro->is_in_stem = true;
    else if (!walk->is_past_stem)
        macro->is_preset = true;
}

static enum CXChildVisitResult note(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                    CXClientData data)
{
    Walk *walk = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);

    if (kind == CXCursor_InclusionDirective)
        note_include(walk, cursor);
    else if (kind == CXCursor_MacroDefinition &&
             (!walk->is_past_stem || fc_has_sequel(walk->parts)))
        note_definition(walk, cursor);
    return CXChildVisit_Continue;
}

FcPrecompiled *fc_precompiled_new(CXTranslationUnit headers, FcSpan text, FcOpeningParts parts)
{
    FcPrecompiled *precompiled = g_new(FcPrecompiled, 1);
    g_autoptr(GArray) readings = g_array_new(false, false, sizeof(Reading));
    Walk walk = {precompiled, headers, parts, .readings = readings};

    *precompiled = (FcPrecompiled){
        .headers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_header),
        .macros = fc_words_new(free_macro),
        .definitions = fc_definitions_new(NULL)};
    fc_definitions_add(precompiled->definitions, text);
    clang_visitChildren(clang_getTranslationUnitCursor(headers), note, &walk);
    catch_up(&walk, NULL, 0);
    return precompiled;
}
