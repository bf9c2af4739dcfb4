#include "extract/mine.h"

#include "extract/ansible/rows.h"
#include "extract/git/hunks.h"
#include "extract/git/trees.h"
#include "extract/source/file.h"

/* More is followed than gives rows, so that a file keeps its past when it moves into the project.
 */
static bool follows(const char *path, const void *data)
{
    FcKind kind = *(const FcKind *)data;

    return fc_is_c_or_header(path) ? kind != FC_KIND_ANSIBLE
                                   : kind != FC_KIND_C && fc_ansible_may_read(path);
}

static bool is_in_side_folder(const char *path)
{
    bool is_yaml = !fc_is_c_or_header(path);

    for (FcSpan name = {path, strchr(path, '/')}; name.end;
         name = (FcSpan){name.end + 1, strchr(name.end + 1, '/')})
        if (*name.start == '.' ||
            (is_yaml && (fc_span_is(name, "test") || fc_span_is(name, "tests") ||
                         fc_span_is(name, "molecule"))))
            return true;
    return false;
}

const char *fc_mine_path(const FcMine *mine, guint32 version)
{
    return mine->history->versions[version].path + strlen(mine->base);
}

static bool cover(FcMine *mine, bool *is_wanted)
{
    const FcHistory *history = mine->history;
    guint32 last_fix = FC_NONE;
    bool has_files = false;

    mine->is_covered = g_new0(bool, history->n_versions + 1);
    for (guint32 i = 0; i < history->n_versions; i++) {
        const FcVersion *version = &history->versions[i];
        if (fc_version_is_gone(version) || !fc_project_covers(mine->project, version->path) ||
            is_in_side_folder(fc_mine_path(mine, i)))
            continue;
        has_files = mine->is_covered[i] = is_wanted[version->file] = true;
        mine->has_c |= fc_is_c_or_header(version->path);
        if (version->commit != last_fix && fc_version_is_fix(history, version)) {
            last_fix = version->commit;
            mine->n_fixes++;
        }
    }
    return has_files;
}

FcMine *fc_mine_new(git_repository *repository, FcProject *project, const FcMineSettings *settings,
                    FcProgress progress, GError **error)
{
    FcHistorySettings reading = {settings->revision, settings->fix_pattern, settings->fixes,
                                 follows, &settings->kind};
    g_autoptr(FcMine) mine = g_new(FcMine, 1);

    *mine = (FcMine){repository,
                     project,
                     settings->program,
                     settings->base,
                     settings->ansible_top,
                     .history = fc_history_read(repository, &reading, progress, error)};
    if (!mine->history)
        return NULL;

    g_autofree bool *is_wanted = g_new0(bool, mine->history->n_files + 1);
    if (!cover(mine, is_wanted)) {
        fc_fail(error, NULL, 0,
                "no commit holds a C or Ansible file here\nCheck the folder, --kind and --exclude. "
                "Only committed files are read.");
        return NULL;
    }
    if (!fc_history_measure(mine->history, is_wanted, settings->finds_defects, progress, error))
        return NULL;
    return g_steal_pointer(&mine);
}

void fc_mine_free(FcMine *mine)
{
    g_clear_pointer(&mine->history, fc_history_free);
    g_free(mine->is_covered);
    g_free(mine);
}

GArray *fc_mine_files(const FcMine *mine, guint32 commit)
{
    return fc_history_files(mine->history, commit, mine->is_covered);
}

FcTree *fc_mine_tree(const FcMine *mine, guint32 commit, const char *prefix, GError **error)
{
    g_autoptr(git_commit) found = NULL;

    if (git_commit_lookup(&found, mine->repository, &mine->history->commits[commit].id) == 0)
        return fc_tree_of_commit(mine->repository, found, prefix, error);
    fc_repository_fail(mine->repository, "a commit", error);
    return NULL;
}

void fc_mine_add_commit(const FcMine *mine, guint32 commit, FcRecord *record)
{
    const FcCommit *own = &mine->history->commits[commit];
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(own->time);
    g_autofree char *date = time ? g_date_time_format(time, "%F") : NULL;

    fc_json_add_text(record->fields, "commit", git_oid_tostr_s(&own->id));
    fc_json_add_text(record->fields, "date", date);
}
