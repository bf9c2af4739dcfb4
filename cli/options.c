#include "cli/options.h"

#include "corpus/number.h"

#include <math.h>

typedef struct {
    const char *name;
    char letter;
    const char *argument; /* as help shows it; NULL for a flag, in brackets if optional */
    bool (*take)(FcOptions *options, const char *value);
    const char *help;
    const char *wants; /* what an error says a good value is, if `argument` does not */
} Option;

static bool read_int(const char *text, int least, int most, int *number)
{
    gint64 value = 0;
    bool is_valid = g_ascii_string_to_signed(text, 10, least, most, &value, NULL);
    *number = (int)value;
    return is_valid;
}

/* duration = seconds | {number unit}, as in 90, 45s, 1.5h and 1h30m */
static bool read_duration(const char *text, double *seconds)
{
    static const struct {
        const char *names;
        double seconds;
    } units[] = {{" s sec secs second seconds ", 1},
                 {" m min mins minute minutes ", 60},
                 {" h hr hrs hour hours ", 3600},
                 {" d day days ", 86400}};

    if (fc_number_parse(text, strlen(text), seconds))
        return *seconds > 0;
    for (*seconds = 0; *text; text += strspn(text, " ")) {
        size_t n_digits = strspn(text, "0123456789."), unit = 0;
        const char *word = text + n_digits + strspn(text + n_digits, " ");
        size_t n_letters = strcspn(word, "0123456789. ");
        g_autofree char *lower = g_ascii_strdown(word, (gssize)n_letters);
        g_autofree char *key = g_strdup_printf(" %s ", lower);
        double number = 0;

        while (unit < G_N_ELEMENTS(units) && !strstr(units[unit].names, key))
            unit++;
        if (unit == G_N_ELEMENTS(units) || !fc_number_parse(text, n_digits, &number))
            return false;
        *seconds += number * units[unit].seconds;
        text = word + n_letters;
    }
    return *seconds > 0;
}

static bool keep(char **slot, const char *value)
{
    g_free(*slot);
    *slot = g_strdup(value);
    return !value || value[0];
}

static bool is(const char *value, const char *word)
{
    return g_ascii_strcasecmp(value, word) == 0;
}

static bool take_format(FcOptions *options, const char *value)
{
    options->format = is(value, "table")   ? FC_FORMAT_TABLE
                      : is(value, "jsonl") ? FC_FORMAT_JSONL
                      : is(value, "csv")   ? FC_FORMAT_CSV
                                           : FC_FORMAT_USUAL;
    return options->format != FC_FORMAT_USUAL;
}

static bool take_output(FcOptions *options, const char *value)
{
    return keep(&options->output, value);
}

static bool take_jobs(FcOptions *options, const char *value)
{
    return read_int(value, 1, 1024, &options->jobs);
}

static bool take_seed(FcOptions *options, const char *value)
{
    return g_ascii_string_to_unsigned(value, 10, 0, G_MAXUINT32, &options->forest.seed, NULL);
}

static bool take_quiet(FcOptions *options, G_GNUC_UNUSED const char *value)
{
    return options->is_quiet = true;
}

static bool take_no_cache(G_GNUC_UNUSED FcOptions *options, G_GNUC_UNUSED const char *value)
{
    return true; /* no command keeps a parse between calls, so this always holds */
}

static bool take_kind(G_GNUC_UNUSED FcOptions *options, const char *value)
{
    return is(value, "run");
}

static bool take_counts(FcOptions *options, const char *value)
{
    return fc_counting_named(value, &options->counting);
}

static bool take_at(FcOptions *options, const char *value)
{
    return read_int(value, 0, G_MAXINT - 1, &options->at);
}

static bool take_at_or_all(FcOptions *options, const char *value)
{
    options->at = FC_AT_ALL;
    return is(value, "all") || take_at(options, value);
}

static bool take_numbering(FcOptions *options, const char *value)
{
    return keep(&options->numbering, is(value, "dense")    ? "dense"
                                     : is(value, "gapped") ? "gapped"
                                                           : "");
}

static bool take_parse_timeout(FcOptions *options, const char *value)
{
    return read_duration(value, &options->parse_timeout);
}

static bool take_budget(FcOptions *options, const char *value)
{
    return read_duration(value, &options->budget);
}

static bool take_killed_after(FcOptions *options, const char *value)
{
    return read_duration(value, &options->killed_after);
}

static bool take_trials(FcOptions *options, const char *value)
{
    return read_int(value, 1, G_MAXINT, &options->trials);
}

static bool take_learner(FcOptions *options, const char *value)
{
    return keep(&options->learner, value);
}

static bool take_features(FcOptions *options, const char *value)
{
    return keep(&options->features, value);
}

static bool take_trees(FcOptions *options, const char *value)
{
    int n = 0;
    bool is_valid = read_int(value, 1, 100000, &n);
    options->forest.n_trees = (uint32_t)n;
    return is_valid;
}

static bool take_balance(FcOptions *options, const char *value)
{
    options->forest.balances = is(value, "ensemble");
    return options->forest.balances || is(value, "none");
}

static bool take_folds(FcOptions *options, const char *value)
{
    return fc_protocol_named(value, &options->protocol);
}

static bool take_predictions(FcOptions *options, const char *value)
{
    options->wants_predictions = true;
    return keep(&options->predictions, value);
}

static bool take_model(FcOptions *options, const char *value)
{
    return keep(&options->model, value);
}

static bool take_max_loss(FcOptions *options, const char *value)
{
    bool is_percent = g_str_has_suffix(value, "%");
    if (!fc_number_parse(value, strlen(value) - is_percent, &options->max_loss))
        return false;
    options->max_loss /= is_percent ? 100 : 1;
    return options->max_loss >= 0 && options->max_loss < 1;
}

static bool take_explain(FcOptions *options, G_GNUC_UNUSED const char *value)
{
    return options->explains = true;
}

#define A_DURATION "a time such as 90s, 30m or 2h"

/* What follows a colon in a name tells apart options that commands read differently. */
static const Option all_options[] = {
    {"at:replay", 0, "GENERATION", take_at,
     "Replay the log as it stood after this generation; 0 is the initial population",
     "a generation, from 0"},
    {"at:rows", 0, "GENERATION|all", take_at_or_all,
     "Give a row for each trial that outlasts this generation", "a generation, from 0, or all"},
    {"at:scores", 0, "GENERATION", take_at, "Score only the forecasts made after this generation",
     "a generation, from 0"},
    {"kind", 0, "run", take_kind, "What the paths hold", NULL},
    {"counts", 0, "written|lowered", take_counts,
     "Count S1 to S9 in the source as written (default), or as CIL lowers it", NULL},
    {"numbering", 0, "gapped|dense", take_numbering,
     "Number C files as GenProg 3.1 and later do, or as 2.0 to 3.0 do", NULL},
    {"parse-timeout", 0, "TIME", take_parse_timeout,
     "Give up on a C file after this long (default 60s)", A_DURATION},
    {"budget", 0, "TIME", take_budget,
     "Count a repair only if it came within this time (default: any)", A_DURATION},
    {"killed-after", 0, "TIME", take_killed_after,
     "How long the runs whose logs have no ending ran", A_DURATION},
    {"trials", 0, "N", take_trials, "Read the N lowest seeds of each bug (default 10)",
     "a whole number from 1"},
    {"learner", 0, "NAME", take_learner, "forest (default) or logistic", "a learner's name"},
    {"features", 0, "LIST", take_features,
     "Sets (paper, search) or names, with commas between (default: all)", "sets or names"},
    {"trees", 0, "N", take_trees, "Trees in a forest (default 300)",
     "a whole number from 1 to 100000"},
    {"balance", 0, "ensemble|none", take_balance,
     "On uneven labels, grow 100 balanced forests (default) or just one", NULL},
    {"folds", 0, "stratified|grouped|program", take_folds, "What to hold out (default stratified)",
     NULL},
    {"predictions", 0, "[FILE]", take_predictions,
     "Also give each held-out forecast: in FILE, or else among the results", "a file"},
    {"model", 0, "MODEL", take_model, "A file from `fixcast train` (default: the built-in model)",
     "a file"},
    {"max-loss", 0, "SHARE", take_max_loss,
     "The share of coming repairs that hand-over may cost (default 0.04)",
     "a share below 1, such as 0.04 or 4%"},
    {"explain", 0, NULL, take_explain, "Give every reason", NULL},
    {"format", 0, "table|jsonl|csv", take_format,
     "Default: a table on a terminal, CSV in a .csv file, else JSON Lines", NULL},
    {"output", 'o', "FILE", take_output, "Write here, replacing the file only once all is written",
     "a file"},
    {"jobs", 0, "N", take_jobs, "Threads (default: one for each core); never changes a result",
     "a whole number from 1 to 1024"},
    {"seed", 0, "N", take_seed, "Seed for all that is random (default 1)",
     "a whole number from 0 to 4294967295"},
    {"quiet", 'q', NULL, take_quiet, "Show errors only", NULL},
    {"no-cache", 0, NULL, take_no_cache,
     "Keep no parse from one call to the next (none is kept today)", NULL},
};

typedef struct {
    FcOptions *options;
    GHashTable *by_spelling; /* "--name" and "-n" -> Option */
} Parse;

static gboolean take_option(const char *spelling, const char *value, void *data, GError **error)
{
    const Parse *parse = data;
    const Option *option = g_hash_table_lookup(parse->by_spelling, spelling);

    return option->take(parse->options, value) ||
           fc_fail(error, NULL, 0, "%s cannot be '%s'\nGive %s.", spelling, value,
                   option->wants ? option->wants : option->argument);
}

static void offer(Parse *parse, GOptionGroup *group, const Option *option)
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
    g_autofree char *all_names = g_strconcat(names, " output jobs seed quiet no-cache", NULL);
    g_auto(GStrv) offered = g_strsplit(all_names, " ", -1);
    g_auto(GStrv) words = g_strdupv(argv);
    Parse parse = {options, by_spelling};
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, &parse, NULL);
    GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&options->arguments, NULL,
         NULL},
        G_OPTION_ENTRY_NULL,
    };

    *options = (FcOptions){
        .at = FC_AT_UNSET,
        .parse_timeout = 60,
        .budget = NAN,
        .killed_after = NAN,
        .trials = 10,
        .forest = {.n_trees = 300, .balances = true, .seed = 1},
        .max_loss = NAN,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(all_options); i++)
        if (g_strv_contains((const char *const *)offered, all_options[i].name))
            offer(&parse, group, &all_options[i]);
    g_option_group_add_entries(group, rest);
    g_option_context_set_main_group(context, group);

    if (!g_option_context_parse_strv(context, &words, error))
        return false;
    if (!options->arguments)
        options->arguments = g_new0(char *, 1);
    return true;
}

void fc_options_clear(FcOptions *options)
{
    g_strfreev(options->arguments);
    g_free(options->output);
    g_free(options->numbering);
    g_free(options->learner);
    g_free(options->features);
    g_free(options->predictions);
    g_free(options->model);
}
