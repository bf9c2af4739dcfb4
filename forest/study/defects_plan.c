#include "forest/study/defects_plan.h"

#include "corpus/catalogue.h"
#include "forest/learners/learner.h"

static const char *const set_names[FC_N_SETS] = {"pdg",     "ico",     "delta",
                                                 "process", "history", "other"};

static const char *const learner_names[] = {"forest", "cart", "svm", "bayes", "logistic"};

/* The counts of C code stand where Ansible has its ICO metrics, and those of `risk` are history. */
static FcSet set_of(const FcColumn *column)
{
    const FcFeature *feature = fc_feature_named(column->name);

    if (!feature)
        return FC_SET_OTHER;
    if (g_str_equal(feature->set, "activity") || g_str_equal(feature->set, "tally"))
        return FC_SET_HISTORY;
    int set = fc_choice_named(feature->set, set_names, FC_N_SETS);
    return set < 0 ? FC_SET_CODE : (FcSet)set;
}

static bool has_ico(const FcDataset *dataset)
{
    for (size_t i = 0; i < dataset->columns->len; i++) {
        const FcFeature *feature = fc_feature_named(((FcColumn *)dataset->columns->pdata[i])->name);
        if (feature && g_str_equal(feature->set, set_names[FC_SET_CODE]))
            return true;
    }
    return false;
}

static char *name_sets(const FcDataset *dataset, unsigned sets)
{
    GString *names = g_string_new(NULL);

    for (FcSet set = 0; set < FC_N_SETS; set++)
        if (sets & 1U << set)
            g_string_append_printf(names, "%s%s", names->len > 0 ? "+" : "",
                                   set == FC_SET_CODE && !has_ico(dataset) ? "code"
                                                                           : set_names[set]);
    return g_string_free(names, false);
}

static void free_contender(void *data)
{
    FcContender *contender = data;

    g_free(contender->set_names);
    g_clear_pointer(&contender->columns, g_ptr_array_unref);
    g_free(contender);
}

static void add_contender(FcDefectPlan *plan, FcContender contender)
{
    g_ptr_array_add(plan->contenders, g_memdup2(&contender, sizeof contender));
}

static void add_model(FcDefectPlan *plan, unsigned sets, const FcLearner *learner)
{
    const FcDataset *dataset = plan->study->dataset;
    GPtrArray *columns = g_ptr_array_new();

    for (size_t i = 0; i < dataset->columns->len; i++)
        if (sets & 1U << set_of(dataset->columns->pdata[i]))
            g_ptr_array_add(columns, dataset->columns->pdata[i]);
    add_contender(plan, (FcContender){FC_FITTED, learner->name, learner, sets,
                                      name_sets(dataset, sets), columns});
}

static void choose_subject(FcDefectPlan *plan, unsigned present)
{
    static const FcSet order[] = {FC_SET_GRAPH, FC_SET_CODE,    FC_SET_PROCESS,
                                  FC_SET_DELTA, FC_SET_HISTORY, FC_SET_OTHER};
    unsigned found[FC_N_SETS] = {0};
    size_t n = 0;

    for (size_t i = 0; i < FC_N_SETS; i++)
        if (present & 1U << order[i])
            found[n++] = 1U << order[i];
    bool leads = n == 1 || found[0] == 1U << FC_SET_GRAPH;
    plan->subject = found[leads ? 0 : 1];
    plan->rival = found[leads ? 1 : 0];
}

static bool choose_contenders(FcDefectPlan *plan, GError **error)
{
    const GPtrArray *columns = plan->study->dataset->columns;
    unsigned present = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(learner_names); i++) {
        const FcLearner *learner = fc_learner_named(learner_names[i], error);
        if (!learner)
            return false;
        g_ptr_array_add(plan->learners, (void *)learner);
    }
    if (!g_ptr_array_find(plan->learners, plan->recipe.learner, NULL))
        g_ptr_array_add(plan->learners, (void *)plan->recipe.learner);
    for (size_t i = 0; i < columns->len; i++)
        present |= 1U << set_of(columns->pdata[i]);
    choose_subject(plan, present);

    add_contender(plan, (FcContender){.method = FC_COPY_LAST_LABEL, .name = "copy-last-label"});
    add_contender(plan, (FcContender){.method = FC_FILE_LENGTH, .name = "file-length"});
    for (unsigned sets = 1; sets < 1U << FC_N_SETS; sets++) {
        bool is_single = (sets & (sets - 1)) == 0;
        if (sets & ~present)
            continue;
        for (size_t i = 0; is_single && i < plan->learners->len; i++)
            add_model(plan, sets, plan->learners->pdata[i]);
        if (!is_single && (sets <= FC_PAPER_SETS || sets == (plan->subject | plan->rival)))
            add_model(plan, sets, plan->recipe.learner);
    }
    return true;
}

static size_t count_positive(const FcDataset *dataset, FcView view)
{
    size_t n = 0;
    for (size_t i = 0; i < view.n; i++)
        n += fc_dataset_label(dataset, view.rows[i]);
    return n;
}

/* Item `index` of `n_chosen` that are spread evenly over `n`, ending with the last. */
static size_t spread_evenly(size_t index, size_t n_chosen, size_t n)
{
    return n_chosen == 1 ? n - 1 : (2 * index * (n - 1) + n_chosen - 1) / (2 * (n_chosen - 1));
}

/* A release in which all files have one label cannot be scored. One that lacks the subject is left
 * out too, so that the means that stand beside its own are of the same releases. */
static void choose_tests(FcDefectPlan *plan, FcProjectPlan *project, uint32_t program)
{
    const FcDataset *dataset = plan->study->dataset;
    const FcContender *subject =
        plan->contenders->pdata[fc_plan_find(plan, plan->subject, plan->recipe.learner)];
    g_autoptr(GArray) usable = g_array_new(false, false, sizeof(FcSplit));

    for (const FcSplit *split = plan->walk.splits; split < plan->walk.splits + plan->walk.n;
         split++) {
        if (dataset->releases->program_of[split->release] != program)
            continue;
        size_t n_positive = count_positive(dataset, split->held_out);
        project->n_releases++;
        if (n_positive > 0 && n_positive < split->held_out.n &&
            fc_contender_applies(subject, split->held_out))
            g_array_append_vals(usable, split, 1);
    }
    project->first_test = plan->tests->len;
    project->n_tests = MIN(usable->len, plan->study->max_releases);
    for (size_t i = 0; i < project->n_tests; i++)
        g_array_append_val(
            plan->tests,
            g_array_index(usable, FcSplit, spread_evenly(i, project->n_tests, usable->len)));
}

static void list_projects(FcDefectPlan *plan)
{
    const FcDataset *dataset = plan->study->dataset;
    const FcReleases *releases = dataset->releases;
    const FcColumn *names = fc_table_field(dataset->table, "program");
    uint32_t n = releases->program_of[releases->n - 1] + 1;
    g_autofree FcProjectPlan *projects = g_new0(FcProjectPlan, n);

    for (size_t i = 0; i < dataset->view.n; i++) {
        size_t row = dataset->view.rows[i];
        FcProjectPlan *project = &projects[releases->program_of[releases->release_of[row]]];
        project->name = fc_column_text(names, row);
        project->n_releases = 1;
        project->n_rows++;
        project->n_positive += fc_dataset_label(dataset, row);
    }
    for (uint32_t i = 0; i < n; i++) {
        choose_tests(plan, &projects[i], i);
        if (projects[i].n_rows > 0)
            g_array_append_val(plan->projects, projects[i]);
    }
}

static FcRecipe papers_recipe(FcRecipe recipe)
{
    if (recipe.n_draws == 0) { /* a search chooses what is left usual */
        recipe.scaling = FC_OR(recipe.scaling, FC_SCALING_MIN_MAX);
        recipe.balance = FC_OR(recipe.balance, FC_BALANCE_NONE);
        recipe.kernel = FC_OR(recipe.kernel, FC_KERNEL_RBF);
    }
    return recipe;
}

bool fc_plan_defects(const FcDefectStudy *study, FcDefectPlan *plan, GError **error)
{
    const FcDataset *dataset = study->dataset;

    *plan = (FcDefectPlan){
        .study = study,
        .recipe = papers_recipe(study->recipe),
        .projects = g_array_new(false, false, sizeof(FcProjectPlan)),
        .tests = g_array_new(false, false, sizeof(FcSplit)),
        .contenders = g_ptr_array_new_with_free_func(free_contender),
        .learners = g_ptr_array_new(),
    };
    if (!dataset->releases)
        return fc_fail(error, dataset->table->name, 0,
                       "a study of defects needs a `release` in every row\nMake the table with "
                       "`fixcast mine`. For a table of bugs, use `fixcast study repair`.");
    plan->first_labelling =
        dataset->releases->has_known_release ? FC_LABELS_KNOWN : FC_LABELS_HINDSIGHT;
    if (!fc_make_walk(dataset, plan->first_labelling, &plan->walk, error) ||
        !choose_contenders(plan, error))
        return false;
    list_projects(plan);
    return plan->tests->len > 0 ||
           fc_fail(error, dataset->table->name, 0,
                   "no release after the first has metrics and files of both labels, so none can "
                   "be scored\nMine more releases, or a project with more files.");
}

void fc_defect_plan_clear(FcDefectPlan *plan)
{
    fc_walk_clear(&plan->walk);
    g_array_unref(plan->projects);
    g_array_unref(plan->tests);
    g_ptr_array_unref(plan->contenders);
    g_ptr_array_unref(plan->learners);
}

int fc_plan_find(const FcDefectPlan *plan, unsigned sets, const FcLearner *learner)
{
    for (guint i = 0; i < plan->contenders->len; i++) {
        const FcContender *contender = plan->contenders->pdata[i];
        if (contender->sets == sets && contender->learner == learner)
            return (int)i;
    }
    return -1;
}

bool fc_contender_applies(const FcContender *contender, FcView rows)
{
    unsigned lacking = contender->sets;

    for (size_t i = 0; lacking && i < contender->columns->len; i++) {
        const FcColumn *column = contender->columns->pdata[i];
        if (fc_has_values(column, rows))
            lacking &= ~(1U << set_of(column));
    }
    return !lacking;
}
