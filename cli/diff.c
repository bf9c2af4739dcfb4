#include "cli/gate.h"
#include "cli/project.h"
#include "cli/report/changes.h"
#include "extract/changes.h"
#include "extract/scope.h"
#include "extract/source/file.h"

typedef struct {
    char *before, *after; /* `after` is NULL for the index or the work tree */
    bool is_from_fork;    /* A...B */
} Range;

static void clear_range(Range *range)
{
    g_free(range->before);
    g_free(range->after);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Range, clear_range)

static bool read_range(char **words, unsigned n_words, Range *range, GError **error)
{
    const char *dots = n_words > 0 ? strstr(words[0], "..") : NULL;

    if (n_words > (dots ? 1 : 2))
        return fc_fail(error, NULL, 0, "diff compares two commits at most\nPut paths after --.");
    if (!dots) {
        *range = (Range){g_strdup(n_words > 0 ? words[0] : "HEAD"),
                         g_strdup(n_words > 1 ? words[1] : NULL), false};
        return true;
    }
    range->is_from_fork = dots[2] == '.';
    const char *after = dots + 2 + range->is_from_fork;
    range->before =
        dots > words[0] ? g_strndup(words[0], (size_t)(dots - words[0])) : g_strdup("HEAD");
    range->after = g_strdup(after[0] ? after : "HEAD");
    return true;
}

static FcTree *commit_named(const FcSite *site, const char *name, GError **error)
{
    FcTree *tree = fc_site_commit(site, name, error);

    if (!tree && g_file_test(name, G_FILE_TEST_EXISTS)) {
        g_clear_error(error);
        fc_fail(error, name, 0, "this is a path, not a commit\nPut paths after --.");
    }
    return tree;
}

static FcTree *earlier_tree(const FcSite *site, const Range *range, GError **error)
{
    if (g_str_equal(range->before, "HEAD") && git_repository_head_unborn(site->repository) == 1)
        return fc_tree_new(NULL, NULL); /* before the first commit */
    if (!range->is_from_fork)
        return commit_named(site, range->before, error);

    g_autoptr(git_commit) fork =
        fc_repository_fork(site->repository, range->before, range->after, error);
    return fork ? fc_tree_of_commit(site->repository, fork, "", error) : NULL;
}

static FcTree *later_tree(const FcSite *site, const Range *range, bool is_staged, GError **error)
{
    if (range->after && is_staged) {
        fc_fail(error, NULL, 0, "--staged compares one commit with the index\nName one at most.");
        return NULL;
    }
    if (range->after)
        return commit_named(site, range->after, error);
    if (is_staged && site->home)
        return fc_tree_of_index(site->repository, error);
    g_autoptr(FcTree) tree = fc_site_work_tree(site, error);
    return tree && fc_tree_fill_sparse(tree, site->repository, error) ? g_steal_pointer(&tree)
                                                                      : NULL;
}

/* A mistyped path would pass any gate. */
static bool check_paths(const FcSite *site, const FcTree *before, const FcTree *after,
                        GError **error)
{
    for (char **path = site->scope; *path; path++)
        if (!fc_scope_place_is_in(*path, before) && !fc_scope_place_is_in(*path, after))
            return fc_fail(error, *path, 0, "neither version has this path\nCheck its spelling.");
    return true;
}

typedef struct {
    const FcContext *context;
    GPtrArray *changes;
} Collector;

static void collect(void *data, const FcRecord *record)
{
    g_ptr_array_add(((Collector *)data)->changes, fc_record_copy(record));
}

static void pass_failure(void *data, const GError *error)
{
    FcSink sink = fc_output_sink(((Collector *)data)->context->output);
    sink.failure(sink.data, error);
}

static void write_changes(const FcContext *context, const GPtrArray *changes)
{
    FcOutput *output = context->output;
    FcSink sink = fc_output_sink(output);
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t i = 0; i < changes->len; i++) {
        const FcRecord *change = changes->pdata[i];
        if (output->format == FC_FORMAT_TABLE)
            fc_console_diagnose(context->console, change->diagnostics);
        else
            sink.record(sink.data, change);
    }
    if (output->format == FC_FORMAT_TABLE) {
        fc_show_changes(text, changes, fc_console_has_colour(fileno(output->destination->stream)));
        fc_console_hide_bar(context->console);
        fc_destination_write(output->destination, text);
        fflush(output->destination->stream);
    }
}

/* As in Git, files are named from the top of the repository, and paths from the current folder. */
static bool open_site(const FcContext *context, char **names, FcSite *site, GError **error)
{
    const char *start =
        context->options->project.repository ? context->options->project.repository : ".";
    g_autoptr(git_repository) repository = fc_repository_open(start, error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (char **name = names; *name; name++) {
        g_autofree char *path = fc_path_in(start, *name);
        g_strv_builder_add(builder, path);
    }
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    site->start = start;
    return repository &&
           fc_site_open(site, context,
                        git_repository_is_bare(repository) ? start
                                                           : git_repository_workdir(repository),
                        paths, true, error);
}

static bool run(const FcContext *context, GError **error)
{
    const FcOptions *options = context->options;
    unsigned n_revisions = g_strv_length(options->arguments) - options->n_after_dashes;
    g_auto(Range) range = {0};
    g_auto(FcSite) site = {0};

    if (!fc_gate_check(&options->project, error) ||
        !read_range(options->arguments, n_revisions, &range, error) ||
        !open_site(context, options->arguments + n_revisions, &site, error))
        return false;
    g_autoptr(FcTree) before = earlier_tree(&site, &range, error);
    g_autoptr(FcTree) after =
        before ? later_tree(&site, &range, options->project.is_staged, error) : NULL;
    g_autoptr(GPtrArray) changes = fc_records_new();
    g_autoptr(FcDiagnostics) unseen = fc_diagnostics_new();
    g_autoptr(GPtrArray) unbuilt = g_ptr_array_new_with_free_func(g_free);

    if (!after || !check_paths(&site, before, after, error) ||
        !fc_find_changes(site.project, before, after, site.base,
                         (FcSink){collect, pass_failure, &(Collector){context, changes}},
                         (FcRemarks){unseen, unbuilt}, fc_console_progress(context->console),
                         error))
        return false;
    write_changes(context, changes);
    if (unbuilt->len > 0)
        fc_console_note(context->console,
                        "%s%s: not counted, since nothing shows that this build compiled %s\n",
                        (char *)unbuilt->pdata[0], unbuilt->len > 1 ? " and others" : "",
                        unbuilt->len > 1 ? "them" : "it");
    if (changes->len > 0 && fc_project_tally(site.project)->is_guessed)
        fc_console_note(
            context->console,
            "C was counted with guessed settings, since no compile_commands.json was found");
    fc_gate_apply(context, changes, unseen);
    return true;
}

const FcCommand fc_diff_command = {
    .name = "diff",
    .summary = "The features that changed between two commits",
    .arguments = "[REV [REV]] [-- PATH...]",
    .max_arguments = G_MAXUINT,
    .help = "  fixcast diff main...HEAD\n"
            "  fixcast diff --staged --fail-if 'complexity>15'\n\n"
            "Compares two commits (A B, A..B, or A...B for B's own changes), or one commit with\n"
            "the work tree or the index. That commit is HEAD unless one is named.",
    .options =
        "repository staged cached fail-if exit-code kind by exclude p cflags parse-timeout format",
    .may_be_empty = true,
    .run = run,
};
