#include "extract/project.h"

#include "extract/ansible/rows.h"
#include "extract/c/built.h"
#include "extract/c/comparison.h"
#include "extract/c/guess.h"
#include "extract/git/work_tree.h"
#include "extract/scope.h"
#include "extract/source/file.h"
#include "extract/untracked.h"

/* Where a bare repository's files seem to lie. */
#define NO_HOME "/repository"

struct FcProject {
    FcProjectSettings settings;
    char *home;
    FcSurveyor *surveyor;
    FcLibrary *ansible;
    GHashTable *outlines;
    FcTally tally;

    bool has_looked; /* for these, which only C needs */
    FcDatabase *database;
    FcUntracked *untracked;
};

FcProject *fc_project_new(const FcProjectSettings *settings, const char *home, const char *worker,
                          const char *cache_folder)
{
    FcProject project = {
        .settings = *settings,
        .home = home ? realpath(home, NULL) : NULL,
        .surveyor = fc_surveyor_new(worker, settings->parse_timeout, cache_folder),
        .ansible = fc_library_new(),
        .outlines = fc_outlines_new(),
        .tally.by_missing_header = g_hash_table_new(NULL, NULL),
    };
    return g_memdup2(&project, sizeof project);
}

void fc_project_free(FcProject *project)
{
    fc_surveyor_free(project->surveyor);
    fc_library_free(project->ansible);
    g_hash_table_unref(project->outlines);
    g_hash_table_unref(project->tally.by_missing_header);
    g_clear_pointer(&project->database, fc_database_free);
    g_clear_pointer(&project->untracked, fc_untracked_free);
    g_free(project->home);
    g_free(project);
}

const FcTally *fc_project_tally(const FcProject *project)
{
    return &project->tally;
}

static bool wants(const FcProject *project, FcKind kind)
{
    return project->settings.kind == FC_KIND_ANY || project->settings.kind == kind;
}

static bool is_wanted_c(const FcProject *project, const char *path)
{
    return wants(project, FC_KIND_C) && fc_is_c_or_header(path) &&
           fc_scope_name(&project->settings, path);
}

bool fc_project_covers(const FcProject *project, const char *path)
{
    return is_wanted_c(project, path) ||
           (wants(project, FC_KIND_ANSIBLE) && fc_ansible_may_read(path) &&
            fc_scope_name(&project->settings, path));
}

static const char *home_of(const FcProject *project)
{
    return project->home ? project->home : NO_HOME;
}

static bool find_database(FcProject *project, GError **error)
{
    const FcProjectSettings *settings = &project->settings;
    const char *start = settings->start ? settings->start : settings->base;
    GError *cause = NULL;

    if (project->has_looked || !wants(project, FC_KIND_C))
        return true;
    project->has_looked = true;
    if (settings->database) {
        project->database = fc_database_read(settings->database, settings->cflags, &cause);
        if (project->database && !fc_database_covers(project->database, home_of(project)))
            fc_fail(&cause, project->database->path, 0,
                    "this compiles no file of the project\nIf the project has moved, have the "
                    "build write it again.");
    } else if (project->home) {
        g_autofree char *folder = g_canonicalize_filename(start ? start : "", project->home);
        project->database = fc_database_find(folder, settings->cflags, &cause);
    }
    project->tally.database = project->database ? project->database->path : NULL;
    if (cause)
        g_propagate_error(error, cause);
    return !cause;
}

static bool may_change_rows(const char *path)
{
    return fc_is_c_or_header(path) || g_str_has_suffix(path, "config.h.in") ||
           fc_ansible_may_read(path);
}

/* Away from the scope only headers and Ansible matter, and outside a repository they are not sought
 * far. */
static bool is_near(const char *path, bool is_folder, void *settings)
{
    return !is_folder || fc_scope_meets(settings, path) ||
           fc_is_in_folder(path, "roles playbooks group_vars host_vars") ||
           fc_span_count(fc_span_of_string(path), '/') < 2;
}

FcTree *fc_project_work_tree(FcProject *project, GError **error)
{
    if (!find_database(project, error))
        return NULL;
    if (fc_is_in_repository(project->home))
        return fc_tree_of_checkout(project->home, may_change_rows, NULL, NULL, error);

    /* A release holds generated files that its .gitignore names, and its database knows better. */
    return project->database ? fc_tree_of_folder(project->home, is_near, &project->settings, error)
                             : fc_tree_of_checkout(project->home, may_change_rows, is_near,
                                                   &project->settings, error);
}

bool fc_project_add_named(const FcProject *project, FcTree *work_tree, GError **error)
{
    return fc_tree_add_named(work_tree, project->settings.scope, may_change_rows, NULL, NULL,
                             error);
}

typedef struct {
    const FcProjectSettings *settings;
    FcBuild *build; /* may be NULL */
} Choice;

static bool compiles(const char *path, const void *data)
{
    const Choice *choice = data;
    const FcProjectSettings *settings = choice->settings;
    const char *name = settings->base ? fc_path_under(path, settings->base) : path;

    if (name &&
        (fc_is_excluded(settings->excludes, name) || !fc_shard_takes(settings->shard, name)))
        return false;
    return !choice->build || !fc_build_left_out(choice->build, path);
}

static FcCheckout *open_checkout(FcProject *project, const FcTree *tree, FcBuild *build)
{
    if (!tree->folder && project->home && !project->untracked)
        project->untracked = fc_untracked_new(project->home, project->database);
    FcCheckoutSetup setup = {
        .sources = {.home = home_of(project),
                    .tree = tree,
                    .reads_disk = tree->folder || project->untracked,
                    .sees = tree->folder ? NULL : fc_untracked_is_seen,
                    .data = project->untracked,
                    .is_thorough = !project->database,
                    .outlines = project->outlines},
        .database = project->database,
        .cflags = project->settings.cflags,
        .takes = compiles,
        .data = &(Choice){&project->settings, build},
    };
    fc_surveyor_prepare(project->surveyor);
    return fc_checkout_new(&setup);
}

static bool has_wanted_c(const FcProject *project, const FcTree *tree)
{
    for (size_t i = 0; i < tree->entries->len; i++)
        if (is_wanted_c(project, ((const FcEntry *)tree->entries->pdata[i])->path))
            return true;
    return false;
}

static const char *name_of(const FcProject *project, const FcSource *source)
{
    return fc_scope_name(&project->settings, source->entry->path);
}

static bool reaches_scope(const FcProject *project, const FcCompilation *compilation)
{
    for (size_t i = 0; i < compilation->reached->len; i++)
        if (name_of(project, compilation->reached->pdata[i]))
            return true;
    return false;
}

static int compare_rosters(const void *first, const void *second)
{
    return strcmp(((const FcRoster *)first)->source->entry->path,
                  ((const FcRoster *)second)->source->entry->path);
}

/* `only` holds paths in the tree, or is NULL for all. */
static void give_c_rows(FcProject *project, GHashTable *all, GHashTable *only,
                        const FcDoubts *doubts, FcSink sink)
{
    g_autoptr(GList) files = g_list_sort(g_hash_table_get_values(all), compare_rosters);

    for (const GList *item = files; item; item = item->next) {
        const FcRoster *roster = item->data;
        FcRowsSetup setup = {name_of(project, roster->source), doubts, &project->tally, sink};
        if (!setup.name || (only && !g_hash_table_contains(only, roster->source->entry->path)))
            continue;
        /* Another shard compiles it. */
        if (fc_is_c_name(setup.name) && !fc_shard_takes(project->settings.shard, setup.name) &&
            (!project->database ||
             g_hash_table_contains(project->database->by_file, roster->source->path)))
            continue;
        (project->settings.is_by_file ? fc_file_row : fc_function_rows)(roster, setup);
    }
}

static bool c_rows(FcProject *project, const FcTree *tree, FcSink sink, FcProgress progress,
                   GError **error)
{
    g_autoptr(FcCheckout) checkout = open_checkout(project, tree, NULL);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();

    for (size_t i = 0; i < checkout->compilations->len; i++)
        if (reaches_scope(project, checkout->compilations->pdata[i]))
            g_ptr_array_add(chosen, checkout->compilations->pdata[i]);
    if (!fc_survey(project->surveyor, chosen, progress, error))
        return false;

    g_autoptr(GHashTable) all = fc_rosters_of(chosen);
    g_autoptr(FcDoubts) doubts = project->settings.notes_guesses ? fc_doubts_new(checkout) : NULL;
    give_c_rows(project, all, NULL, doubts, sink);
    for (size_t i = 0; tree->ignored && i < tree->ignored->len; i++)
        project->tally.n_ignored_files +=
            fc_is_c_name(tree->ignored->pdata[i]) && is_wanted_c(project, tree->ignored->pdata[i]);
    for (size_t i = 0; i < checkout->left_out->len; i++) {
        const FcSource *source = checkout->left_out->pdata[i];
        const FcRoster *roster = g_hash_table_lookup(all, source->entry);
        project->tally.n_left_out_files += name_of(project, source) && !(roster && roster->part);
    }
    return true;
}

typedef struct {
    const FcProjectSettings *settings;
    const FcTree *tree;
    FcSink sink;
} Renaming;

static const char *ansible_name(const FcProjectSettings *settings, const char *inner, char **path)
{
    *path = g_strconcat(settings->ansible_top ? settings->ansible_top : "", inner, NULL);
    const char *name = fc_scope_name(settings, *path);
    return name && fc_shard_takes(settings->shard, name) ? name : NULL;
}

static void rename_row(void *data, const FcRecord *record)
{
    const Renaming *renaming = data;
    g_autofree char *file =
        fc_tree_path_of(renaming->tree, "", fc_json_text(record->fields, "file"));
    g_autofree char *path = NULL;
    const char *name = ansible_name(renaming->settings, file, &path);
    g_autoptr(FcRecord) copy = name && !g_str_equal(name, file) ? fc_record_copy(record) : NULL;

    if (copy) {
        cJSON_ReplaceItemInObjectCaseSensitive(copy->fields, "id", fc_json_new_text(name));
        cJSON_ReplaceItemInObjectCaseSensitive(copy->fields, "file", fc_json_new_text(name));
        for (size_t i = 0; i < copy->diagnostics->len; i++) {
            FcDiagnostic *diagnostic = &g_array_index(copy->diagnostics, FcDiagnostic, i);
            g_free(diagnostic->file);
            diagnostic->file = g_strdup(name);
        }
    }
    if (name)
        renaming->sink.record(renaming->sink.data, copy ? copy : record);
}

static void pass_failure(void *data, const GError *error)
{
    const Renaming *renaming = data;
    g_autofree char *file = g_strndup(error->message, strcspn(error->message, ":")), *path = NULL;
    const char *name = ansible_name(renaming->settings, file, &path);
    g_autoptr(GError) renamed = NULL;

    if (!name)
        return;
    fc_fail(&renamed, NULL, 0, "%s%s", name, error->message + strlen(file));
    renaming->sink.failure(renaming->sink.data, renamed);
}

static void ansible_rows(FcProject *project, const FcTree *tree, FcSink sink, FcProgress progress)
{
    if (!wants(project, FC_KIND_ANSIBLE))
        return;
    g_autoptr(FcTree) inner = fc_scope_ansible_tree(&project->settings, tree);
    fc_ansible_rows(
        project->ansible, inner,
        (FcSink){rename_row, pass_failure, &(Renaming){&project->settings, inner, sink}}, progress);
}

bool fc_project_rows(FcProject *project, const FcTree *tree, FcSink sink, FcProgress progress,
                     GError **error)
{
    if (has_wanted_c(project, tree) &&
        !(find_database(project, error) && c_rows(project, tree, sink, progress, error)))
        return false;
    ansible_rows(project, tree, sink, progress);
    return true;
}

static bool is_outside_scope(const FcCompilation *compilation, const void *project)
{
    return !reaches_scope(project, compilation);
}

static void note_unseen(const FcProject *project, const FcComparison *comparison, int side,
                        GHashTable *by_name)
{
    g_autoptr(GHashTable) by_source = fc_comparison_unseen(comparison, side);
    GHashTableIter files;
    void *source = NULL, *pieces = NULL;

    for (g_hash_table_iter_init(&files, by_source);
         g_hash_table_iter_next(&files, &source, &pieces);)
        if (name_of(project, source))
            g_hash_table_insert(by_name, g_strdup(name_of(project, source)),
                                g_hash_table_ref(pieces));
}

static FcCheckout *open_side(FcProject *project, const FcSide *side, const FcTree *other)
{
    g_autoptr(FcBuild) build =
        project->database ? fc_build_new(project->database, home_of(project), side->tree) : NULL;
    FcCheckout *checkout = open_checkout(project, side->tree, build);

    for (size_t i = 0; build && i < checkout->files->len; i++) {
        const FcSource *source = checkout->files->pdata[i];
        if (!fc_tree_find(other, source->entry->path) && name_of(project, source) &&
            fc_build_left_out(build, source->entry->path))
            g_ptr_array_add(side->unbuilt, g_strdup(name_of(project, source)));
    }
    return checkout;
}

static bool compare_c(FcProject *project, const FcSide sides[2], FcProgress progress,
                      GError **error)
{
    g_autoptr(FcCheckout) before = open_side(project, &sides[0], sides[1].tree);
    g_autoptr(FcCheckout) after = open_side(project, &sides[1], sides[0].tree);
    g_auto(FcComparison) comparison = {.checkouts = {before, after},
                                       .is_by_file = project->settings.is_by_file,
                                       .skips = is_outside_scope,
                                       .data = project};

    project->tally.is_guessed = !project->database && fc_guess_has_build(after);
    if (!fc_compare(&comparison, project->surveyor, progress, error))
        return false;
    for (int side = 0; side < 2; side++) {
        give_c_rows(project, comparison.rosters[side], comparison.differing, NULL,
                    sides[side].sink);
        note_unseen(project, &comparison, side, sides[side].unseen);
    }
    return true;
}

/* Judged by ids alone, so a file of the work tree always counts. */
static bool may_differ(const FcTree *tree, const FcTree *other, bool (*matters)(const char *path))
{
    for (size_t i = 0; i < tree->entries->len; i++) {
        const FcEntry *entry = tree->entries->pdata[i];
        const FcEntry *twin = g_hash_table_lookup(other->by_path, entry->path);
        if (!(twin && entry->has_id && twin->has_id &&
              memcmp(entry->id, twin->id, sizeof twin->id) == 0) &&
            matters(entry->path))
            return true;
    }
    return false;
}

/* C can include a file of any name, but seldom one of these. */
static bool may_be_c(const char *path)
{
    const char *dot = strrchr(path, '.');
    return !dot || !g_strv_contains((const char *const[]){".md", ".yml", ".yaml", ".py", ".sh",
                                                          ".am", ".ac", NULL},
                                    dot);
}

bool fc_project_compare(FcProject *project, const FcSide sides[2], FcProgress progress,
                        GError **error)
{
    const FcTree *before = sides[0].tree, *after = sides[1].tree;

    if ((has_wanted_c(project, before) || has_wanted_c(project, after)) &&
        (may_differ(before, after, may_be_c) || may_differ(after, before, may_be_c)) &&
        !(find_database(project, error) && compare_c(project, sides, progress, error)))
        return false;
    if (may_differ(before, after, fc_ansible_may_read) ||
        may_differ(after, before, fc_ansible_may_read))
        for (int side = 0; side < 2; side++)
            ansible_rows(project, sides[side].tree, sides[side].sink, progress);
    return true;
}
