#include "cli/options/family.h"

#include "corpus/catalogue.h"
#include "corpus/number.h"

static bool take_project_kind(FcOptions *options, const char *value)
{
    options->project.settings.kind = fc_option_is(value, "c") ? FC_KIND_C : FC_KIND_ANSIBLE;
    return fc_option_is(value, "c") || fc_option_is(value, "ansible");
}

static bool take_kind(FcOptions *options, const char *value)
{
    options->project.settings.kind = FC_KIND_RUN;
    return fc_option_is(value, "run") || take_project_kind(options, value);
}

static bool take_by(FcOptions *options, const char *value)
{
    options->project.settings.is_by_file = fc_option_is(value, "file");
    return options->project.settings.is_by_file || fc_option_is(value, "function");
}

static bool take_revision(FcOptions *options, const char *value)
{
    return fc_option_text(&options->project.revision, value);
}

static bool take_repository(FcOptions *options, const char *value)
{
    return fc_option_text(&options->project.repository, value);
}

static bool take_staged(FcOptions *options, G_GNUC_UNUSED const char *value)
{
    return options->project.is_staged = true;
}

static bool take_exit_code(FcOptions *options, G_GNUC_UNUSED const char *value)
{
    return options->project.gives_exit_code = true;
}

static bool take_limit(FcOptions *options, const char *value)
{
    const char *sign = value + strcspn(value, "<>");
    g_autofree char *name = g_strstrip(g_strndup(value, (size_t)(sign - value)));
    const FcFeature *feature = fc_feature_named(name);
    if (!feature || !*sign)
        return false;

    FcLimit limit = {g_intern_string(value), feature->name, 0, *sign == '>' ? 1 : -1,
                     sign[1] == '='};
    FcSpan number = fc_span_trim(fc_span_of_string(sign + 1 + limit.fails_at_limit));
    bool is_valid = fc_number_parse(number.start, fc_span_length(number), &limit.limit);
    g_array_append_val(options->project.limits, limit);
    return is_valid;
}

static bool take_exclude(FcOptions *options, const char *value)
{
    g_ptr_array_add(options->project.settings.excludes, (void *)g_intern_string(value));
    return value[0];
}

static bool take_database(FcOptions *options, const char *value)
{
    return fc_option_text(&options->project.settings.database, value);
}

static bool take_cflags(FcOptions *options, const char *value)
{
    g_auto(GStrv) words = NULL;

    if (value[strspn(value, " \t\n")] && !g_shell_parse_argv(value, NULL, &words, NULL))
        return false;
    for (char **word = words; word && *word; word++)
        g_ptr_array_add(options->project.settings.cflags, (void *)g_intern_string(*word));
    return true;
}

static bool take_parse_timeout(FcOptions *options, const char *value)
{
    return fc_option_duration(value, &options->project.settings.parse_timeout);
}

static const FcOption rows[] = {
    {"kind:any", 0, "run|c|ansible", take_kind, "Give only rows of this kind", NULL},
    {"kind", 0, "c|ansible", take_project_kind, "Read only files of this kind", NULL},
    {"by", 0, "function|file", take_by, "What a row of C is (default function)", NULL},
    {"rev", 0, "REV", take_revision, "Read this commit, and leave the work tree alone", "a commit"},
    {"repository", 'C', "REPO", take_repository, "Work as if started in this folder", "a folder"},
    {"staged", 0, NULL, take_staged, "Compare with the index, not the work tree", NULL},
    {"cached", 0, NULL, take_staged, "The same as --staged", NULL},
    {"fail-if", 0, "LIMIT", take_limit,
     "Exit with 1 if a row newly passes the limit, or gets worse beyond it; may be repeated",
     "a feature, > >= < or <=, and a number, in quotes: 'complexity>15'"},
    {"exit-code", 0, NULL, take_exit_code, "Exit with 1 if any row has changed", NULL},
    {"exclude", 0, "GLOB", take_exclude, "Leave out these files and folders; may be repeated",
     "a pattern such as vendor or 'tests/*.c'"},
    {"p", 'p', "BUILD_DIR", take_database, "Where compile_commands.json is", "a folder or file"},
    {"cflags", 0, "FLAGS", take_cflags, "More compiler flags, such as '-Iinclude -DNDEBUG'",
     "flags, quoted as in a shell"},
    {"parse-timeout", 0, "TIME", take_parse_timeout,
     "Give up on a C file after this long (default 60s)", FC_A_DURATION},
    {0},
};

static void set_defaults(FcOptions *options)
{
    options->project = (FcProjectChoices){
        .settings = {.excludes = g_ptr_array_new(),
                     .cflags = g_ptr_array_new(),
                     .parse_timeout = 60},
        .limits = g_array_new(false, false, sizeof(FcLimit)),
    };
}

static void clear(FcOptions *options)
{
    g_clear_pointer(&options->project.settings.excludes, g_ptr_array_unref);
    g_clear_pointer(&options->project.settings.cflags, g_ptr_array_unref);
    g_clear_pointer(&options->project.limits, g_array_unref);
}

const FcOptionFamily fc_project_options = {rows, set_defaults, clear};
