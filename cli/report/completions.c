#include "cli/command.h"
#include "cli/options/family.h"
#include "cli/report/manual.h"

static GPtrArray *options_of(const FcCommand *command)
{
    g_autofree char *names = g_strconcat(command->options, " " FC_COMMON_OPTIONS, NULL);
    return fc_options_named(names);
}

/* The words of "table|jsonl|csv", with spaces between; NULL unless it starts with such a choice. */
static char *choices_in(const char *argument)
{
    if (!argument || !g_ascii_islower(argument[0]))
        return NULL;
    return g_strdelimit(g_strndup(argument, strcspn(argument, " ")), "|", ' ');
}

static void append_bash_command(GString *out, const FcCommand *command)
{
    g_autoptr(GPtrArray) options = options_of(command);
    g_autoptr(GString) spellings = g_string_new("--help");
    g_autofree char *first_words = choices_in(command->arguments);

    for (size_t i = 0; i < options->len; i++) {
        const FcOption *option = options->pdata[i];
        g_autofree char *spelling = fc_option_spelling(option),
                        *choices = choices_in(option->argument);
        g_string_append_printf(spellings, " %s", spelling);
        if (choices)
            g_string_append_printf(out, "    %s,%s,*) words='%s' ;;\n", command->name, spelling,
                                   choices);
    }
    g_string_append_printf(out, "    %s,*,-*) words='%s' ;;\n", command->name, spellings->str);
    if (first_words)
        g_string_append_printf(out, "    %s,%s,*) words='%s' ;;\n", command->name, command->name,
                               first_words);
}

void fc_write_bash_completion(GString *out)
{
    g_string_append(out, "_fixcast() {\n    local words=\n    case ${COMP_WORDS[1]},$3,$2 in\n"
                         "    \"$2,$1,$2\") words='");
    for (const FcCommand *const *command = fc_commands; *command; command++)
        g_string_append_printf(out, "%s ", (*command)->name);
    g_string_append(out, "--help --version' ;;\n");
    for (const FcCommand *const *command = fc_commands; *command; command++)
        append_bash_command(out, *command);
    g_string_append(out,
                    "    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
                    "complete -o default -F _fixcast fixcast\n");
}

static void append_quoted(GString *out, const char *before, const char *text)
{
    g_autofree char *quoted = g_shell_quote(text);
    g_string_append(g_string_append(out, before), quoted);
}

static void append_zsh_option(GString *out, const FcOption *option)
{
    g_autofree char *spelling = fc_option_spelling(option), *choices = choices_in(option->argument);
    g_autofree char *action =
        choices ? g_strdup_printf(":value:(%s)", choices) : g_strdup(":value:_files");
    g_autoptr(GString) help = g_string_new(option->help);

    g_string_replace(help, "]", "\\]", 0);
    g_autofree char *specification =
        g_strdup_printf("*%s%s[%s]%s", spelling, option->argument ? "=" : "", help->str,
                        option->argument ? action : "");
    append_quoted(out, " \\\n    ", specification);
}

void fc_write_zsh_completion(GString *out)
{
    g_string_append(out, "#compdef fixcast\nlocal -a commands=(");
    for (const FcCommand *const *command = fc_commands; *command; command++) {
        g_autofree char *entry = g_strconcat((*command)->name, ":", (*command)->summary, NULL);
        append_quoted(out, "\n    ", entry);
    }
    g_string_append(
        out, "\n)\nif (( CURRENT == 2 )); then\n    _describe command commands\n    return\nfi\n"
             "shift words\n(( CURRENT-- ))\ncase $words[1] in\n");
    for (const FcCommand *const *command = fc_commands; *command; command++) {
        g_autoptr(GPtrArray) options = options_of(*command);
        g_autofree char *first_words = choices_in((*command)->arguments);

        g_string_append_printf(out, "%s) _arguments '*:file:_files'", (*command)->name);
        if (first_words)
            g_string_append_printf(out, " '1:kind:(%s)'", first_words);
        for (size_t i = 0; i < options->len; i++)
            append_zsh_option(out, options->pdata[i]);
        g_string_append(out, " ;;\n");
    }
    g_string_append(out, "esac\n");
}

static void append_fish_command(GString *out, const FcCommand *command)
{
    g_autoptr(GPtrArray) options = options_of(command);
    g_autofree char *first_words = choices_in(command->arguments);
    g_autofree char *start =
        g_strdup_printf("\ncomplete -c fixcast -n '__fish_seen_subcommand_from %s'", command->name);

    g_string_append_printf(out, "complete -c fixcast -n __fish_use_subcommand -f -a %s",
                           command->name);
    append_quoted(out, " -d ", command->summary);
    if (first_words)
        append_quoted(g_string_append(out, start), " -a ", first_words);
    for (size_t i = 0; i < options->len; i++) {
        const FcOption *option = options->pdata[i];
        g_autofree char *spelling = fc_option_spelling(option),
                        *choices = choices_in(option->argument);

        g_string_append_printf(out, "%s -l %s%s", start, spelling + 2,
                               choices            ? " -x"
                               : option->argument ? " -r"
                                                  : "");
        if (choices)
            append_quoted(out, " -a ", choices);
        append_quoted(out, " -d ", option->help);
    }
    g_string_append_c(out, '\n');
}

void fc_write_fish_completion(GString *out)
{
    for (const FcCommand *const *command = fc_commands; *command; command++)
        append_fish_command(out, *command);
}
