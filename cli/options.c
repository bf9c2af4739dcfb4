#include "cli/options/family.h"
#include "cli/suggest.h"

/* In the order of help. */
static const FcOptionFamily *const families[] = {
    &fc_project_options, &fc_runs_options,     &fc_history_options,  &fc_graph_options,
    &fc_study_options,   &fc_learning_options, &fc_forecast_options, &fc_common_options,
};

GPtrArray *fc_options_named(const char *names)
{
    g_auto(GStrv) wanted = g_strsplit(names, " ", -1);
    GPtrArray *options = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        for (const FcOption *option = families[i]->rows; option->name; option++)
            if (g_strv_contains((const char *const *)wanted, option->name))
                g_ptr_array_add(options, (void *)option);
    return options;
}

char *fc_option_spelling(const FcOption *option)
{
    return g_strdup_printf("--%.*s", (int)strcspn(option->name, ":"), option->name);
}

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
    char *spelling = fc_option_spelling(option);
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

/* Returns false, with `error` improved if an unknown option is near a known one. */
static bool suggest_option(GHashTable *by_spelling, GError **error)
{
    const char *start = strstr((*error)->message, "--");
    if (!start || !g_error_matches(*error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION))
        return false;

    g_autofree char *typed = g_strndup(start + 2, strcspn(start + 2, "="));
    g_autoptr(GList) spellings =
        g_list_sort(g_hash_table_get_keys(by_spelling), (GCompareFunc)strcmp);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const GList *spelling = spellings; spelling; spelling = spelling->next)
        if (g_str_has_prefix(spelling->data, "--"))
            g_ptr_array_add(names, (char *)spelling->data + 2);

    const char *meant = fc_suggest(typed, names);
    if (meant) {
        g_clear_error(error);
        fc_fail(error, NULL, 0, "Unknown option --%s\nDid you mean --%s?", typed, meant);
    }
    return false;
}

bool fc_options_parse(FcOptions *options, GOptionContext *context, const char *names, char **argv,
                      GError **error)
{
    g_autoptr(GHashTable) by_spelling =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *all_names = g_strconcat(names, " " FC_COMMON_OPTIONS, NULL);
    g_autoptr(GPtrArray) offered = fc_options_named(all_names);
    g_auto(GStrv) words = g_strdupv(argv);
    Parse parse = {options, by_spelling};
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, &parse, NULL);
    GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&options->arguments, NULL,
         NULL},
        G_OPTION_ENTRY_NULL,
    };

    *options = (FcOptions){.seed = 1, .at = FC_AT_UNSET};
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (families[i]->set_defaults)
            families[i]->set_defaults(options);
    for (size_t i = 0; i < offered->len; i++)
        offer(&parse, group, offered->pdata[i]);
    g_option_group_add_entries(group, rest);
    g_option_context_set_main_group(context, group);

    if (!g_option_context_parse_strv(context, &words, error))
        return suggest_option(by_spelling, error);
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
