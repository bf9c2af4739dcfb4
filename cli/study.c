#include "cli/report/studies.h"
#include "cli/sources.h"
#include "forest/study/defects.h"
#include "forest/study/repair.h"

enum { USUAL_TEST_RELEASES = 25 };

static bool run_repair(const FcOptions *options, const FcDataset *dataset, FcFindings *findings,
                       FcProgress progress, GError **error)
{
    const FcStudyChoices *choices = &options->study;
    FcRepairStudy study = {
        .dataset = dataset,
        .recipe = options->learning.recipe,
        .protocol = choices->has_protocol ? choices->protocol : fc_repair_usual_protocol(dataset),
        .seconds = choices->seconds,
        .variants = choices->variants,
        .findings = findings,
    };

    study.recipe.learner = &fc_forest_learner;
    study.recipe.balance = FC_BALANCE_ENSEMBLE;
    return fc_study_repair(&study, progress, error);
}

static bool run_defects(const FcOptions *options, const FcDataset *dataset, FcFindings *findings,
                        FcProgress progress, GError **error)
{
    const char *learner = options->learning.learner;
    FcDefectStudy study = {dataset, options->learning.recipe,
                           (size_t)FC_OR(options->study.max_releases, USUAL_TEST_RELEASES),
                           findings};

    study.recipe.learner = learner ? fc_learner_named(learner, error) : &fc_forest_learner;
    return study.recipe.learner && fc_study_defects(&study, progress, error);
}

static const char *option_for_defects(const FcOptions *options)
{
    const FcRecipe *recipe = &options->learning.recipe;

    return options->learning.learner     ? "--learner"
           : recipe->balance             ? "--balance"
           : recipe->scaling             ? "--scale"
           : recipe->kernel              ? "--kernel"
           : recipe->selects             ? "--select"
           : recipe->n_draws             ? "--tune"
           : options->study.max_releases ? "--test-releases"
                                         : NULL;
}

static const char *option_for_repair(const FcOptions *options)
{
    return options->study.seconds        ? "--budgets"
           : options->study.variants     ? "--variants"
           : options->study.has_protocol ? "--folds"
                                         : NULL;
}

typedef struct {
    const char *name;
    const char *(*find_foreign_option)(const FcOptions *options);
    bool (*run)(const FcOptions *options, const FcDataset *dataset, FcFindings *findings,
                FcProgress progress, GError **error);
    char *(*write_page)(FcPage *page);
    const char *const *columns; /* of its scores, on a terminal */
} Study;

static const Study studies[] = {
    {"repair", option_for_defects, run_repair, fc_write_repair_page,
     (const char *const[]){"folds", "learner", "balance", "precision", "recall", "f1", "auc",
                           NULL}},
    {"defects", option_for_repair, run_defects, fc_write_defects_page,
     (const char *const[]){"labels", "sets", "learner", "mcc", "average_precision", "auc", NULL}},
};

static const Study *choose_study(const FcOptions *options, GError **error)
{
    for (const Study *study = studies; study < studies + G_N_ELEMENTS(studies); study++) {
        if (g_ascii_strcasecmp(options->arguments[0], study->name) != 0)
            continue;
        const char *foreign = study->find_foreign_option(options);
        if (foreign)
            fc_fail(error, NULL, 0, "%s does not apply to `study %s`\nLeave it out.", foreign,
                    study->name);
        return foreign ? NULL : study;
    }
    fc_fail(error, NULL, 0, "there is no study '%s'\nChoose repair or defects.",
            options->arguments[0]);
    return NULL;
}

/* -o gets the page, unless its name or --format says that it is for records. */
static bool wants_page(const FcOptions *options)
{
    static const char *const for_pages[] = {".html", ".htm", NULL}, *const for_records[] = {
                                                                        ".jsonl", ".json", ".csv",
                                                                        ".arff", NULL};
    const char *dot = options->output ? strrchr(options->output, '.') : NULL;
    g_autofree char *extension = g_ascii_strdown(dot ? dot : "", -1);

    return g_strv_contains(for_pages, extension) ||
           (options->output && options->format == FC_FORMAT_USUAL &&
            !g_strv_contains(for_records, extension));
}

/* A terminal gets the scores alone. */
static void write_records(FcOutput *output, const Study *study, const FcFindings *findings)
{
    FcSink sink = fc_output_sink(output);

    output->look.columns = study->columns;
    for (size_t i = 0; i < findings->len; i++) {
        const FcRecord *record = findings->pdata[i];
        if (output->format != FC_FORMAT_TABLE ||
            g_str_equal(fc_json_text(record->fields, "kind"), "score"))
            sink.record(sink.data, record);
    }
}

static bool conduct(const FcContext *context, const Study *study, FcOutput *records, GError **error)
{
    const FcOptions *options = context->options;
    g_autoptr(FcTable) table = fc_read_table(options->arguments[1], error);
    g_autoptr(FcDataset) dataset = table ? fc_choose_dataset(context, table, error) : NULL;
    g_autoptr(GPtrArray) findings = fc_records_new();
    g_autoptr(GString) html = g_string_new(NULL);

    if (!dataset ||
        !study->run(options, dataset, findings, fc_console_progress(context->console), error))
        return false;

    g_autofree char *finding = study->write_page(&(FcPage){html, findings});
    fc_console_note(context->console, "%s", finding);
    if (wants_page(options)) {
        fc_destination_write(context->output->destination, html);
    } else {
        write_records(context->output, study, findings);
        fc_console_note(context->console, "-o REPORT.html gives the whole study as a page");
    }
    if (records)
        write_records(records, study, findings);
    return !records || fc_output_commit(records, error);
}

static bool is_same_place(const char *first, const char *second)
{
    g_autofree char *a = g_canonicalize_filename(first ? first : "-", NULL),
                    *b = g_canonicalize_filename(second, NULL);
    return g_str_equal(a, b);
}

static bool run(const FcContext *context, GError **error)
{
    const FcOptions *options = context->options;
    const Study *study = choose_study(options, error);
    const char *path = options->study.records;

    if (!study)
        return false;
    if (!path && options->format != FC_FORMAT_USUAL && wants_page(options))
        path = "-";
    if (!path)
        return conduct(context, study, NULL, error);
    if (is_same_place(options->output, path))
        return fc_fail(error, NULL, 0,
                       "--records names the same place as the output\n"
                       "Give -o REPORT.html, and another file for the records.");

    g_autoptr(FcOutput) records =
        fc_output_open(path, options->format, (FcLook){0}, context->console, error);
    return records && conduct(context, study, records, error);
}

const FcCommand fc_study_command = {
    .name = "study",
    .summary = "A paper's whole experiment on your table, as one page",
    .arguments = "repair|defects TABLE",
    .min_arguments = 2,
    .max_arguments = 2,
    .help = "  fixcast batch runs/ | fixcast study repair - -o report.html\n"
            "  fixcast mine . | fixcast study defects - -o report.html\n\n"
            "repair asks whether GenProg's repairs can be forecast, and defects whether\n"
            "failure-prone files can. Without -o, the findings come as records.\n"
            "Of the options about learning, repair takes only --features and --trees.",
    .options = "records budgets variants folds:study test-releases learner features trees balance "
               "scale kernel select tune format",
    .run = run,
};
