#include "cli/report/graphviz.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* How long a layout takes cannot be told from the size of a graph. */
enum { MAX_CPU_SECONDS = 30 };

static void prepare_child(void *input)
{
    dup2(*(const int *)input, STDIN_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_CPU_SECONDS, MAX_CPU_SECONDS + 1});
}

static GString *run_dot(int input, GError **error)
{
    g_autofree char *svg = NULL, *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;

    if (!g_spawn_sync(NULL, (char **)(const char *[]){"dot", "-Tsvg", NULL}, NULL,
                      G_SPAWN_SEARCH_PATH, prepare_child, &input, &svg, &complaint, &status,
                      &cause))
        fc_fail(error, NULL, 0,
                "Graphviz cannot be run: %s\nInstall the package graphviz, or use --format dot.",
                cause->message);
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        fc_fail(error, NULL, 0,
                "Graphviz did not finish the picture in %d seconds\nName one role or file, ask for "
                "less --detail, or use --format dot.",
                MAX_CPU_SECONDS);
    else if (!g_spawn_check_wait_status(status, &cause))
        fc_fail(error, NULL, 0, "Graphviz failed: %s\nName one role or file, or use --format dot.",
                *complaint ? g_strstrip(complaint) : cause->message);
    else
        return g_string_new(svg);
    return NULL;
}

GString *fc_render_svg(const GString *dot, GError **error)
{
    int input = memfd_create("graph.dot", MFD_CLOEXEC);
    GString *svg = NULL;

    if (input >= 0 && pwrite(input, dot->str, dot->len, 0) == (ssize_t)dot->len)
        svg = run_dot(input, error);
    else
        fc_fail(error, NULL, 0, "the graph cannot be handed to Graphviz: %s\nUse --format dot.",
                g_strerror(errno));
    if (input >= 0)
        close(input);
    return svg;
}
