#include "extract/c/parser.h"

#include "extract/c/includes.h"
#include "extract/source/digest.h"
#include "extract/source/file.h"
#include "extract/source/scratch.h"

/* Copies of one program lie close together in a batch, so a bounded memory serves. */
enum { MAX_REMEMBERED = 1024 };

typedef struct {
    GMutex lock; /* held during the parse, so that a second asker waits for the first */
    FcUnit *unit;
    GError *error;
} Answer;

struct FcParser {
    char *worker_path;
    double seconds_per_file;
    GAsyncQueue *idle; /* of FcProcess */
    GMutex lock;
    GHashTable *answers;
    FcScratch *scratch; /* NULL until it is asked for */
};

static void clear_answer(void *data)
{
    Answer *answer = data;
    g_clear_pointer(&answer->unit, fc_unit_unref);
    g_clear_error(&answer->error);
    g_mutex_clear(&answer->lock);
}

static void release_answer(void *answer)
{
    g_atomic_rc_box_release_full(answer, clear_answer);
}

FcParser *fc_parser_new(const char *worker_path, double seconds_per_file)
{
    FcParser *parser = g_new0(FcParser, 1);
    parser->worker_path = g_strdup(worker_path);
    parser->seconds_per_file = seconds_per_file;
    parser->idle = g_async_queue_new_full((GDestroyNotify)fc_process_free);
    parser->answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_answer);
    g_mutex_init(&parser->lock);
    return parser;
}

void fc_parser_free(FcParser *parser)
{
    for (int i = g_async_queue_length(parser->idle); i > 0; i--) {
        FcProcess *worker = g_async_queue_pop(parser->idle);
        fc_process_dismiss(worker);
        g_async_queue_push(parser->idle, worker);
    }
    g_mutex_clear(&parser->lock);
    g_hash_table_unref(parser->answers);
    g_async_queue_unref(parser->idle);
    g_clear_pointer(&parser->scratch, fc_scratch_free);
    g_free(parser->worker_path);
    g_free(parser);
}

const char *fc_parser_scratch(FcParser *parser, GError **error)
{
    if (!parser->scratch)
        parser->scratch = fc_scratch_new(error);
    return parser->scratch ? fc_scratch_path(parser->scratch) : NULL;
}

/* Two files parse alike if they have one content and, where that matters, one folder. */
static char *key_of(const char *path, const GString *text, FcParseMode mode)
{
    g_autofree char *digest = fc_digest_text(fc_digest_of(fc_span_of(text)));
    g_autofree char *folder = g_path_get_dirname(path);
    bool is_local = fc_includes_of(fc_span_of(text)) == FC_INCLUDES_LOCAL;

    return g_strdup_printf("%d %s %s", mode, digest, is_local ? folder : "");
}

static Answer *acquire_answer(FcParser *parser, const char *key)
{
    g_mutex_lock(&parser->lock);
    Answer *answer = g_hash_table_lookup(parser->answers, key);
    if (!answer) {
        if (g_hash_table_size(parser->answers) == MAX_REMEMBERED)
            g_hash_table_remove_all(parser->answers);
        answer = g_atomic_rc_box_new0(Answer);
        g_mutex_init(&answer->lock);
        g_hash_table_insert(parser->answers, g_strdup(key), answer);
    }
    g_atomic_rc_box_acquire(answer);
    g_mutex_unlock(&parser->lock);
    return answer;
}

void fc_parser_warm(FcParser *parser, int n_workers)
{
    for (int i = g_async_queue_length(parser->idle); i < n_workers; i++)
        fc_parser_return(parser, fc_process_start(parser->worker_path, NULL));
}

FcProcess *fc_parser_borrow(FcParser *parser)
{
    return g_async_queue_try_pop(parser->idle);
}

/* The worker that was last at work is the likeliest to have the next file's headers. */
void fc_parser_return(FcParser *parser, FcProcess *worker)
{
    if (worker)
        g_async_queue_push_front(parser->idle, worker);
}

static cJSON *ask_once(FcParser *parser, FcProcess **worker, const cJSON *request, GError **error)
{
    if (!*worker)
        *worker = fc_process_start(parser->worker_path, error);
    return *worker ? fc_process_ask(*worker, request, parser->seconds_per_file, error) : NULL;
}

cJSON *fc_parser_ask(FcParser *parser, FcProcess **worker, const cJSON *request, GError **error)
{
    g_autoptr(cJSON) reply = ask_once(parser, worker, request, error);

    /* The file may be sound: a worker also ends with the thread that started it, and libclang
     * aborts if the disk has no room for shared headers. */
    if (*worker && fc_process_has_died(*worker)) {
        g_autoptr(cJSON) unshared = cJSON_Duplicate(request, true);
        cJSON_DeleteItemFromObjectCaseSensitive(unshared, "opening");
        cJSON_DeleteItemFromObjectCaseSensitive(unshared, "folder");
        g_clear_pointer(worker, fc_process_free);
        g_clear_error(error);
        reply = ask_once(parser, worker, unshared, error);
    }
    if (reply && !fc_json_text(reply, "error"))
        return g_steal_pointer(&reply);
    if (reply)
        fc_fail(error, NULL, 0, "%s", fc_json_text(reply, "error"));
    g_clear_pointer(worker, fc_process_free); /* libclang's state is in doubt */
    return NULL;
}

char *fc_parser_version(FcParser *parser, GError **error)
{
    FcProcess *worker = fc_parser_borrow(parser);
    g_autoptr(cJSON) request = cJSON_CreateObject();
    g_autoptr(cJSON) reply = fc_parser_ask(parser, &worker, request, error);

    fc_parser_return(parser, worker);
    return g_strdup(fc_json_text(reply, "version"));
}

static FcUnit *ask_worker(FcParser *parser, const char *path, FcParseMode mode, GError **error)
{
    FcProcess *worker = fc_parser_borrow(parser);
    g_autoptr(cJSON) request = cJSON_CreateObject();

    cJSON_AddStringToObject(request, "path", path);
    cJSON_AddBoolToObject(request, "instrumented", mode == FC_PARSE_INSTRUMENTED);
    if (parser->scratch)
        cJSON_AddStringToObject(request, "folder", fc_scratch_path(parser->scratch));
    g_autoptr(cJSON) reply = fc_parser_ask(parser, &worker, request, error);
    fc_parser_return(parser, worker);
    return reply ? fc_unit_from_json(reply) : NULL;
}

FcUnit *fc_parser_parse(FcParser *parser, const char *path, FcParseMode mode,
                        FcDiagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = fc_read_file(path, &error);
    if (!text) {
        fc_diagnose_error(diagnostics, path, error);
        return NULL;
    }
    g_autofree char *key = key_of(path, text, mode);
    Answer *answer = acquire_answer(parser, key);

    g_mutex_lock(&answer->lock);
    if (!answer->unit && !answer->error)
        answer->unit = ask_worker(parser, path, mode, &answer->error);
    g_mutex_unlock(&answer->lock);

    FcUnit *unit = answer->unit ? fc_unit_ref(answer->unit) : NULL;
    if (!unit)
        fc_diagnose_error(diagnostics, path, answer->error);
    release_answer(answer);
    return unit;
}
