#include "cli/command.h"
#include "cli/report/manual.h"

static bool run(const FcContext *context, GError **error)
{
    static const struct {
        const char *name;
        void (*write)(GString *out);
    } kinds[] = {{"man", fc_write_man_page},
                 {"bash", fc_write_bash_completion},
                 {"zsh", fc_write_zsh_completion},
                 {"fish", fc_write_fish_completion}};
    const char *wanted = context->options->arguments[0];

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(wanted, kinds[i].name)) {
            g_autoptr(GString) text = g_string_new(NULL);
            kinds[i].write(text);
            fc_destination_write(context->output->destination, text);
            return true;
        }
    return fc_fail(error, NULL, 0, "cannot generate '%s'\nGive %s.", wanted,
                   fc_generate_command.arguments);
}

const FcCommand fc_generate_command = {
    .name = "generate",
    .summary = "The man page, or a shell's completions",
    .arguments = "man|bash|zsh|fish",
    .min_arguments = 1,
    .max_arguments = 1,
    .help = "  source <(fixcast generate bash)\n"
            "  fixcast generate man | man -l -\n\n"
            "An installation has all four in their usual places.",
    .options = "",
    .run = run,
};
