#include "cli/command.h"
#include "cli/options/family.h"
#include "cli/report/manual.h"

static void append_line(GString *out, const char *macro, const char *text)
{
    g_autoptr(GString) safe = g_string_new(text);

    g_string_replace(safe, "\\", "\\e", 0);
    g_string_replace(safe, "-", "\\-", 0);
    g_string_replace(safe, "'", "\\(aq", 0);
    g_string_replace(safe, "`", "\\(ga", 0);
    g_string_replace(safe, "\n", "\n\\&", 0);
    g_string_append_printf(out, "%s\\&%s\n", macro, safe->str);
}

static void append_options(GString *out, const char *names)
{
    g_autoptr(GPtrArray) options = fc_options_named(names);

    for (size_t i = 0; i < options->len; i++) {
        const FcOption *option = options->pdata[i];
        g_autofree char *spelling = fc_option_spelling(option);
        char letter[] = {option->letter ? '-' : '\0', option->letter, ',', ' ', '\0'};
        g_autofree char *heading =
            g_strconcat(letter, spelling, option->argument ? " " : NULL, option->argument, NULL);

        append_line(out, ".TP\n.B ", heading);
        append_line(out, "", option->help);
    }
}

/* Help opens with its examples, up to an empty line. */
static void append_command(GString *out, const FcCommand *command)
{
    g_autofree char *usage = g_strconcat("fixcast ", command->name, command->arguments ? " " : NULL,
                                         command->arguments, NULL);
    g_auto(GStrv) paragraphs = g_strsplit(command->help, "\n\n", -1);

    append_line(out, ".SS ", usage);
    append_line(out, "", command->summary);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        bool is_example = (*paragraph)[0] == ' ';
        append_line(out, is_example ? ".PP\n.EX\n" : ".PP\n", *paragraph);
        g_string_append(out, is_example ? ".EE\n" : "");
    }
    append_options(out, command->options);
}

void fc_write_man_page(GString *out)
{
    g_string_append(out,
                    ".TH FIXCAST 1 \"\" \"fixcast " FC_VERSION "\"\n.SH NAME\n"
                    "fixcast \\- forecasts for automated repair and for defective files\n"
                    ".SH SYNOPSIS\n.B fixcast\n.I COMMAND\n.RI [ OPTION ...]\\ [ ARGUMENT ...]\n"
                    ".SH DESCRIPTION\n" FC_PURPOSE "\n.SH COMMANDS\n");
    for (const FcCommand *const *command = fc_commands; *command; command++)
        append_command(out, *command);
    g_string_append(out, ".SH OPTIONS OF EVERY COMMAND\n");
    append_options(out, FC_COMMON_OPTIONS);
    g_string_append(out, ".SH EXIT STATUS\n.TP\n0\nDone.\n.TP\n1\nA negative answer, from check, "
                         "\\-\\-fail\\-if or \\-\\-exit\\-code.\n.TP\n2\nAn error.\n.TP\n3\n"
                         "Finished, but some inputs failed.\n.SH ENVIRONMENT\n.TP\nNO_COLOR\n"
                         "Turns colour off.\n.TP\nXDG_CACHE_HOME\nHolds the parse cache.\n.TP\n"
                         "TMPDIR\nHolds copies of C files while they are parsed.\n.SH SEE ALSO\n"
                         "The manual, in share/doc/fixcast under the same prefix.\n");
}
