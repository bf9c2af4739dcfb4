#include "cli/options/family.h"

/* In the order of help. */
static const FcOptionFamily *const families[] = {
    &fc_project_options, &fc_runs_options,     &fc_history_options,  &fc_graph_options,
    &fc_study_options,   &fc_learning_options, &fc_forecast_options, &fc_common_options,
};

typedef struct {
    FcOptions *options;
    GHashTable *by_spelling; /* "--name" and "-n" -> FcOption */
} Parse;

static gboolean take_option(const char *spelling, const char *value, void *data, GError **error)
{
    const Parse *parse = data;
    const FcOption *option = g_hash_table_lookup(parse->by_spelling, spelling);

    return option->take(parse->options, value) ||
           fc_fail(error, NULL, 0, "%s cannot be '%s'\nGive %s.", spelling, value,
                   option->wants ? option->wants : option->argument);
}

static void offer(Parse *parse, GOptionGroup *group, const FcOption *option)
{
    char *spelling = g_strdup_printf("--%.*s", (int)strcspn(option->name, ":"), option->name);
    int flags = G_OPTION_FLAG_FILENAME; /* the bytes as they are */

    if (!option->argument)
        flags = G_OPTION_FLAG_NO_ARG;
    else if (option->argument[0] == '[')
        flags |= G_OPTION_FLAG_OPTIONAL_ARG;
    GOptionEntry entries[] = {
        {spelling + 2, option->letter, flags, G_OPTION_ARG_CALLBACK,
         G_GNUC_EXTENSION(void *) take_option, option->help, option->argument},
        G_OPTION_ENTRY_NULL,
    };
    g_option_group_add_entries(group, entries);
    g_hash_table_insert(parse->by_spelling, spelling, (void *)option);
    if (option->letter)
        g_hash_table_insert(parse->by_spelling, g_strdup_printf("-%c", option->letter),
                            (void *)option);
}

bool fc_options_parse(FcOptions *options, GOptionContext *context, const char *names, char **argv,
                      GError **error)
{
    g_autoptr(GHashTable) by_spelling =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *all_names = g_strconcat(names, " " FC_COMMON_OPTIONS, NULL);
    g_auto(GStrv) offered = g_strsplit(all_names, " ", -1);
    g_auto(GStrv) words = g_strdupv(argv);
    Parse parse = {options, by_spelling};
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, &parse, NULL);
    GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&options->arguments, NULL,
         NULL},
        G_OPTION_ENTRY_NULL,
    };

    *options = (FcOptions){.seed = 1, .at = FC_AT_UNSET};
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        if (families[i]->set_defaults)
            families[i]->set_defaults(options);
        for (const FcOption *option = families[i]->rows; option->name; option++)
            if (g_strv_contains((const char *const *)offered, option->name))
                offer(&parse, group, option);
    }
    g_option_group_add_entries(group, rest);
    g_option_context_set_main_group(context, group);

    if (!g_option_context_parse_strv(context, &words, error))
        return false;
    options->learning.recipe.seed = options->seed;
    for (char **word = argv; *word && options->n_after_dashes == 0; word++)
        if (g_str_equal(*word, "--"))
            options->n_after_dashes = g_strv_length(word + 1);
    if (!options->arguments)
        options->arguments = g_new0(char *, 1);
    options->n_after_dashes = MIN(options->n_after_dashes, g_strv_length(options->arguments));
    return true;
}

void fc_options_clear(FcOptions *options)
{
    g_strfreev(options->arguments);
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (families[i]->clear)
            families[i]->clear(options);
}
