#include "extract/c/worker/project_session.h"

#include "extract/c/includes.h"
#include "extract/c/worker/hoist.h"
#include "extract/c/worker/parts.h"
#include "extract/source/file.h"

#include <glib/gstdio.h>

/* A file that an opening does not suit is parsed twice, so one that keeps failing is given up. */
enum { MAX_MISFITS_AHEAD = 8 };

typedef struct {
    char *key, *text;
    FcOpeningParts parts;
    unsigned blamed; /* the #include that made the last misfit, or 0 */
    int header;      /* -1 if its headers have an error */
    FcPrecompiled *precompiled;
    cJSON *survey; /* of its headers alone */
    int n_misfits_ahead;
} Opening;

struct FcProjectSession {
    CXIndex index;
    Opening opening; /* the client sends all the files of one before those of the next */
};

static void drop_header(Opening *opening)
{
    if (opening->header >= 0)
        g_close(opening->header, NULL);
    opening->header = -1;
    g_clear_pointer(&opening->precompiled, fc_precompiled_free);
    g_clear_pointer(&opening->survey, cJSON_Delete);
}

static void clear_opening(Opening *opening)
{
    drop_header(opening);
    g_free(opening->key);
    g_free(opening->text);
    *opening = (Opening){.header = -1};
}

FcProjectSession *fc_project_session_new(void)
{
    FcProjectSession session = {clang_createIndex(true, false), {.header = -1}};
    return g_memdup2(&session, sizeof session);
}

void fc_project_session_free(FcProjectSession *session)
{
    clear_opening(&session->opening);
    clang_disposeIndex(session->index);
    g_free(session);
}

static GStrv flags_of(const cJSON *words, FcSpan text, int header)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    const cJSON *word = NULL;

    g_strv_builder_add_many(flags, "-nostdinc", "-Wimplicit-function-declaration",
                            "-Wno-error=implicit-function-declaration", NULL);
    if (header >= 0)
        fc_add_header_flags(flags, header);
    else if (fc_span_starts(text, "# ") && fc_includes_of(text) == FC_INCLUDES_NOTHING)
        fc_add_preprocessed_flags(flags, text);
    cJSON_ArrayForEach (word, words)
        g_strv_builder_add(flags, word->valuestring);
    return g_strv_builder_end(flags);
}

static const FcError *first_fault(const GArray *errors, bool minds_warnings)
{
    for (size_t i = 0; i < errors->len; i++)
        if (minds_warnings || !g_array_index(errors, FcError, i).is_warning)
            return &g_array_index(errors, FcError, i);
    return NULL;
}

/* Returns whether it was there to drop. */
static bool drop_hoisted(Opening *opening, unsigned line)
{
    if (line < opening->parts.hoisted)
        return false;
    memset(opening->text + line, ' ', strcspn(opening->text + line, "\n"));
    return true;
}

/* Returns whether there was one to drop. */
static bool drop_sequel(Opening *opening)
{
    FcOpeningParts parts = opening->parts;

    if (!fc_has_sequel(parts))
        return false;
    memset(opening->text + parts.sequel, '\n', parts.hoisted - parts.sequel);
    opening->parts.hoisted = parts.sequel;
    opening->n_misfits_ahead = 0;
    return true;
}

/* Leaves out a hoisted header or a sequel that has a fault. One in the stem leaves no header. */
static void precompile(FcProjectSession *session, const cJSON *plan, const char *stage)
{
    Opening *opening = &session->opening;
    FcSpan text = fc_span_of_string(opening->text);
    g_auto(GStrv) flags = flags_of(fc_json_member(plan, "flags"), text, -1);
    CXTranslationUnit headers =
        fc_translate_headers(session->index, fc_json_text(plan, "name"), text, flags,
                             CXTranslationUnit_DetailedPreprocessingRecord);

    drop_header(opening);
    if (!headers)
        return;
    opening->precompiled = fc_precompiled_new(headers, text, opening->parts);
    /* A sequel's call of an undeclared name may be a macro of a header that was passed over. */
    g_autoptr(GArray) errors = fc_errors_of(headers);
    const FcError *fault = first_fault(errors, fc_has_sequel(opening->parts));
    const FcHeader *faulty =
        fault ? fc_precompiled_header(opening->precompiled, fault->file) : NULL;
    bool is_sound = !fault && !opening->precompiled->has_bad_sequel;

    if (is_sound) {
        opening->survey = cJSON_CreateObject();
        fc_describe_parts(headers, errors, (FcPartsSetup){stage, NULL, opening->parts.hoisted},
                          opening->survey);
        g_autofree char *path = g_strdup_printf("%s/%d.pch", stage, getpid());
        opening->header = fc_save_headers(headers, path);
        g_unlink(path);
    }
    clang_disposeTranslationUnit(headers);
    if (!is_sound && ((faulty && drop_hoisted(opening, faulty->line)) || drop_sequel(opening)))
        precompile(session, plan, stage);
}

static void take_up(FcProjectSession *session, const cJSON *plan, const char *stage)
{
    Opening *opening = &session->opening;
    const char *stem = fc_json_text(plan, "stem"), *sequel = fc_json_text(plan, "sequel");

    clear_opening(opening);
    opening->key = g_strdup(fc_json_text(plan, "key"));
    opening->text = g_strconcat(stem, "\n", sequel, fc_json_text(plan, "hoisted"), NULL);
    opening->parts.sequel = (unsigned)strlen(stem) + 1;
    opening->parts.hoisted = opening->parts.sequel + (unsigned)strlen(sequel);
    precompile(session, plan, stage);
}

/* A header that spoils two files in a row is hoisted no longer, and the opening starts afresh. */
static void blame(FcProjectSession *session, const cJSON *plan, const char *stage, unsigned line)
{
    Opening *opening = &session->opening;

    if (line == opening->blamed && drop_hoisted(opening, line)) {
        precompile(session, plan, stage);
        opening->n_misfits_ahead = MIN(opening->n_misfits_ahead, 0);
    }
    opening->blamed = line;
}

static void add_inherited_parts(const Opening *opening, GHashTable *known, cJSON *survey)
{
    cJSON *parts = cJSON_GetObjectItemCaseSensitive(survey, "parts");
    cJSON *files = cJSON_GetObjectItemCaseSensitive(survey, "files");

    for (const cJSON *file = fc_json_member(opening->survey, "files")->child; files && file;
         file = file->next)
        cJSON_AddItemToArray(files, cJSON_Duplicate(file, false));

    for (cJSON *part = fc_json_member(opening->survey, "parts")->child->next; part;
         part = part->next) {
        if (!g_hash_table_contains(known, fc_json_text(part, "variant"))) {
            cJSON_AddItemToArray(parts, cJSON_Duplicate(part, true));
            continue;
        }
        cJSON *mention = fc_json_push_object(parts);
        cJSON_AddStringToObject(mention, "path", fc_json_text(part, "path"));
        cJSON_AddStringToObject(mention, "variant", fc_json_text(part, "variant"));
    }
}

/* NULL unless the file means with the opening just what it means alone. */
static cJSON *survey_on_opening(FcProjectSession *session, const cJSON *request,
                                const GString *text, FcPartsSetup setup)
{
    const cJSON *plan = fc_json_member(request, "opening");
    Opening *opening = &session->opening;

    if (plan && g_strcmp0(fc_json_text(plan, "key"), opening->key) != 0)
        take_up(session, plan, setup.stage);
    if (plan && opening->n_misfits_ahead > MAX_MISFITS_AHEAD && drop_sequel(opening))
        precompile(session, plan, setup.stage);
    if (!plan || opening->header < 0 || opening->n_misfits_ahead > MAX_MISFITS_AHEAD)
        return NULL;

    g_autoptr(GString) rest = g_string_new_len(text->str, (gssize)text->len);
    size_t length = (size_t)fc_json_number(plan, "length");
    for (size_t i = 0; i < length && i < rest->len; i++)
        if (rest->str[i] != '\n' && rest->str[i] != '\r')
            rest->str[i] = ' ';
    g_auto(GStrv) flags =
        flags_of(fc_json_member(plan, "later_flags"), fc_span_of(rest), opening->header);
    CXTranslationUnit translation =
        fc_translate(session->index, fc_json_text(request, "path"), fc_span_of(rest), flags,
                     CXTranslationUnit_DetailedPreprocessingRecord);
    if (!translation)
        return NULL;

    g_autoptr(GArray) errors = fc_errors_of(translation);
    unsigned blamed = 0;
    bool suits =
        !first_fault(errors, false) && fc_opening_suits(opening->precompiled, translation, &blamed);
    cJSON *survey = suits ? cJSON_CreateObject() : NULL;
    opening->n_misfits_ahead += suits ? -1 : 1;
    if (suits) {
        fc_describe_parts(translation, errors, setup, survey);
        add_inherited_parts(opening, setup.known, survey);
    }
    clang_disposeTranslationUnit(translation);
    if (blamed > 0)
        blame(session, plan, setup.stage, blamed);
    return survey;
}

static cJSON *survey_alone(const FcProjectSession *session, const cJSON *request, FcSpan text,
                           FcPartsSetup setup)
{
    g_auto(GStrv) flags = flags_of(fc_json_member(request, "flags"), text, -1);
    CXTranslationUnit translation =
        fc_translate(session->index, fc_json_text(request, "path"), text, flags,
                     CXTranslationUnit_DetailedPreprocessingRecord);
    if (!translation)
        return NULL;

    g_autoptr(GArray) errors = fc_errors_of(translation);
    cJSON *survey = cJSON_CreateObject();
    fc_describe_parts(translation, errors, setup, survey);
    clang_disposeTranslationUnit(translation);
    return survey;
}

cJSON *fc_project_session_survey(FcProjectSession *session, const cJSON *request, GError **error)
{
    g_autoptr(GString) text = fc_read_file(fc_json_text(request, "path"), error);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    FcPartsSetup setup = {fc_json_text(request, "stage"), known,
                          fc_json_member(request, "lists_files") ? G_MAXSIZE : 0};
    const cJSON *variant = NULL;

    if (!text)
        return NULL;
    cJSON_ArrayForEach (variant, fc_json_member(request, "known"))
        g_hash_table_add(known, variant->valuestring);
    cJSON *survey = survey_on_opening(session, request, text, setup);
    return survey ? survey : survey_alone(session, request, fc_span_of(text), setup);
}
