#include "cli/report/studies.h"

#include "corpus/catalogue.h"

typedef struct {
    const char *name, *words, *remark;
} Learner;

static const Learner learners[] = {
    {"forest", "Random forest", NULL},
    {"kstar", "KStar", NULL},
    {"j48", "J48", NULL},
    {"cart", "Decision tree", NULL},
    {"logistic", "Logistic regression", NULL},
    {"svm", "SVM", NULL},
    {"bayes", "Naive Bayes", NULL},
    {"all-effective", "All effective", "delegate every bug"},
    {"random", "Random", "toss a coin"},
    {"program-rate", "The program’s rate", "how often its other bugs were repaired"},
    {"best-fitness", "Best fitness", "whether a variant has beaten the original"},
    {"copy-last-label", "Copy the last label", "of the same file, a release before"},
    {"file-length", "File length", "longer than the release’s median"},
};

static Learner learner_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(learners); i++)
        if (g_strcmp0(name, learners[i].name) == 0)
            return learners[i];
    return (Learner){name, name, NULL};
}

const char *fc_learner_words(const char *name)
{
    return learner_named(name).words;
}

const char *fc_learner_remark(const char *name)
{
    return learner_named(name).remark;
}

const char *fc_feature_words(const char *name)
{
    const FcFeature *feature = fc_feature_named(name);
    return feature ? feature->words : NULL;
}

void fc_page_left_out(FcPage *page)
{
    static const char *const reasons[][2] = {
        {"early_rows", "repaired inside the initial population, which gives the answer away"},
        {"unlabelled_rows", "with no label"},
        {"short_rows", "with no complete initial population"},
        {"featureless_rows", "with no known feature"},
    };
    const cJSON *study = fc_page_study(page);
    bool has_any = false;

    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++) {
        double n = fc_json_number(study, reasons[i][0]);
        if (n > 0)
            fc_page_add(page, "%s %s row%s %s",
                        has_any ? ";" : " Left out:", fc_words_count(n).text, fc_plural(n),
                        reasons[i][1]);
        has_any |= n > 0;
    }
    fc_page_add(page, "%s", has_any ? "." : "");
}
