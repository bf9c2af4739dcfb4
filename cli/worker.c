/* fixcast-worker: the only program that loads libclang. It answers fixcast's requests to parse a
 * file until its input ends. */
#include "extract/c/process.h"
#include "extract/c/worker/program_session.h"
#include "extract/c/worker/project_session.h"
#include "extract/c/worker/syntax.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>

/* Clang recurses once for each `else if` or `+` in a chain. Untouched pages cost nothing. */
#define STACK_SIZE ((size_t)1 << 30)

static cJSON *describe_program(FcProgramSession *programs, const cJSON *request, GError **error)
{
    bool is_instrumented = cJSON_IsTrue(fc_json_member(request, "instrumented"));
    g_autoptr(FcUnit) unit =
        fc_program_session_parse(programs, fc_json_text(request, "path"),
                                 is_instrumented ? FC_PARSE_INSTRUMENTED : FC_PARSE_SOURCE,
                                 fc_json_text(request, "folder"), error);
    return unit ? fc_unit_to_json(unit) : NULL;
}

static cJSON *answer(FcProgramSession *programs, FcProjectSession *projects, const cJSON *request)
{
    g_autoptr(GError) error = NULL;
    cJSON *reply = fc_json_member(request, "flags")
                       ? fc_project_session_survey(projects, request, &error)
                       : describe_program(programs, request, &error);
    if (!reply)
        fc_json_add_text(reply = cJSON_CreateObject(), "error",
                         error ? error->message
                               : "libclang could not parse it\nCheck that `clang -fsyntax-only` "
                                 "can read the file.");
    return reply;
}

static cJSON *tell_version(void)
{
    g_autofree char *version = fc_take_string(clang_getClangVersion());
    cJSON *reply = cJSON_CreateObject();

    fc_json_add_text(reply, "version", version);
    return reply;
}

static void *serve(G_GNUC_UNUSED void *unused)
{
    g_autoptr(FcProgramSession) programs = fc_program_session_new();
    g_autoptr(FcProjectSession) projects = fc_project_session_new();
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *line = NULL;
    size_t capacity = 0;

    while (getline(&line, &capacity, stdin) > 0) {
        g_autoptr(cJSON) request = fc_json_parse(line, strlen(line), NULL);
        if (!request)
            break;
        g_autoptr(cJSON) reply =
            fc_json_text(request, "path") ? answer(programs, projects, request) : tell_version();
        fc_json_append(g_string_truncate(text, 0), reply);
        if (puts(text->str) == EOF || fflush(stdout) != 0)
            break;
    }
    return NULL;
}

static void limit_resources(void)
{
#ifndef __SANITIZE_ADDRESS__ /* whose shadow memory would not fit */
    rlim_t bytes = STACK_SIZE + ((rlim_t)FC_WORKER_MEMORY_GIB << 30);
    setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a hung parse must not outlive fixcast */
}

int main(void)
{
    pthread_attr_t attributes;
    pthread_t thread = 0;

    limit_resources();
    g_setenv("LIBCLANG_NOTHREADS", "1", true); /* or it parses on a small stack of its own */
    g_unsetenv("CPATH");                       /* flags alone say where headers are */
    g_unsetenv("C_INCLUDE_PATH");
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    return pthread_create(&thread, &attributes, serve, NULL) != 0 ||
           pthread_join(thread, NULL) != 0;
}
