#include "cli/sources.h"
#include "cli/suggest.h"
#include "extract/inputs.h"
#include "extract/source/file.h"

#include <malloc.h>
#include <omp.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_DONE = 0, EXIT_NEGATIVE = 1, EXIT_ERROR = 2, EXIT_SOME_FAILED = 3 };

static void print_overview(FILE *stream)
{
    fputs("  fixcast predict RUN    RUN is the folder where GenProg runs, or its log\n"
          "  fixcast risk .         in a Git repository\n\n" FC_PURPOSE "\n\nCommands:\n",
          stream);
    for (const FcCommand *const *command = fc_commands; *command; command++)
        fprintf(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fputs("\n`fixcast COMMAND --help` gives an example and the options.\n", stream);
}

static int print_version(GError **error)
{
    g_autofree char *worker = fc_worker_path();
    g_autoptr(FcParser) parser = fc_parser_new(worker, 60);

    puts("fixcast " FC_VERSION);
    g_autofree char *clang = fc_parser_version(parser, error);
    if (clang)
        printf("libclang: %s\n", clang);
    return clang ? EXIT_DONE : EXIT_ERROR;
}

static bool parse_command_line(const FcCommand *command, char **argv, FcOptions *options,
                               GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_autofree char *name = g_strconcat("fixcast ", command->name, NULL);
    g_autoptr(GError) cause = NULL;

    g_set_prgname(name);
    g_option_context_set_summary(context, command->help);
    if (!fc_options_parse(options, context, command->options, argv, &cause))
        return cause->domain == FC_ERROR
                   ? fc_fail(error, NULL, 0, "%s", cause->message)
                   : fc_fail(error, NULL, 0, "%s\nSee `%s --help`.", cause->message, name);

    guint n = g_strv_length(options->arguments);
    if (n < command->min_arguments && command->lacking)
        return fc_fail(error, NULL, 0, "%s needs %s\n%s", command->name, command->arguments,
                       command->lacking);
    if (n < command->min_arguments || n > command->max_arguments)
        return fc_fail(error, NULL, 0, "%s takes %s\nSee `%s --help`.", command->name,
                       command->arguments ? command->arguments : "no arguments", name);
    return true;
}

static bool is_file_at(const struct stat *file, const char *path)
{
    struct stat other;
    return path &&
           (g_str_equal(path, "-") ? fstat(STDIN_FILENO, &other) : stat(path, &other)) == 0 &&
           file->st_dev == other.st_dev && file->st_ino == other.st_ino;
}

/* No result is ever meant to replace an input, or any part of a run. */
static bool spares_inputs(const char *output, const FcOptions *options, GError **error)
{
    struct stat file;
    char head[FC_LOG_HEAD_SIZE];

    if (!output || stat(output, &file) != 0 || !S_ISREG(file.st_mode))
        return true;
    bool is_input = is_file_at(&file, options->forecast.model) ||
                    is_file_at(&file, options->history.fixes) || fc_is_c_name(output) ||
                    fc_is_run_text(fc_read_head(output, head, sizeof head));
    for (char **path = options->arguments; *path; path++)
        is_input |= is_file_at(&file, *path);
    return !is_input ||
           fc_fail(
               error, output, 0,
               "this is an input, a log or a source, and would be lost\nWrite to another file.");
}

static int run_command(const FcCommand *command, char **argv, FcConsole *console, GError **error)
{
    g_auto(FcOptions) options = {0};
    bool is_negative = false;

    if (!parse_command_line(command, argv, &options, error) ||
        !spares_inputs(options.output, &options, error) ||
        !spares_inputs(options.study.records, &options, error) ||
        !spares_inputs(options.learning.predictions, &options, error))
        return EXIT_ERROR;
    console->is_quiet = options.is_quiet;
    if (options.jobs > 0)
        omp_set_num_threads(options.jobs);

    g_autoptr(FcOutput) output =
        fc_output_open(options.output, options.format, command->look, console, error);
    if (!output || !command->run(&(FcContext){&options, console, output, &is_negative}, error))
        return EXIT_ERROR;
    if ((output->n_failures > 0 && output->n_records == 0 && !command->may_be_empty) ||
        !fc_output_commit(output, error))
        return EXIT_ERROR;
    if (is_negative)
        return EXIT_NEGATIVE;
    return output->n_failures > 0 ? EXIT_SOME_FAILED : EXIT_DONE;
}

static int dispatch(char **argv, FcConsole *console, GError **error)
{
    const char *word = argv[1];

    if (word && argv[2] && g_str_equal(word, "help"))
        return dispatch((char *[]){argv[0], argv[2], (char[]){"--help"}, NULL}, console, error);

    if (!word || g_str_equal(word, "--help") || g_str_equal(word, "-h") ||
        g_str_equal(word, "help")) {
        print_overview(word ? stdout : stderr);
        return word ? EXIT_DONE : EXIT_ERROR;
    }
    if (g_str_equal(word, "--version"))
        return print_version(error);

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const FcCommand *const *command = fc_commands; *command; command++) {
        if (g_str_equal(word, (*command)->name))
            return run_command(*command, argv + 1, console, error);
        g_ptr_array_add(names, (void *)(*command)->name);
    }
    const char *meant = fc_suggest(word, names);
    fc_fail(error, NULL, 0, "there is no command '%s'\n%s%s%s`fixcast --help` lists them.", word,
            meant ? "Did you mean '" : "", meant ? meant : "", meant ? "'? " : "");
    return EXIT_ERROR;
}

/* GLib's own handler would turn its help into ASCII, with question marks. */
static void print_help(const char *text)
{
    fputs(text, stdout);
}

/* By default an idle thread spins for milliseconds, on a core that a worker or a neighbour needs.
 */
#define SPIN_SETTING "GOMP_SPINCOUNT"

__attribute__((constructor(101))) static void shorten_spinning(void)
{
    setenv(SPIN_SETTING, "3000", false);
}

/* A write past `ulimit -f` then fails like any other. SIG_IGN would pass to `watch`'s command. */
static void let_write_fail(G_GNUC_UNUSED int signal_number)
{
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    FcConsole console = {0};

    unsetenv(SPIN_SETTING); /* `watch` starts the user's own programs */
    g_set_print_handler(print_help);
    signal(SIGXFSZ, let_write_fail);
    /* A batch frees each bug's logs and then reads the next's. Keep that memory mapped. */
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);

    int status = dispatch(argv, &console, &error);

    fc_console_finish(&console);
    if (error)
        fc_console_error(&console, error->message);
    return status;
}
