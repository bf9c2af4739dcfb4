#include "cli/history.h"

#include "extract/source/file.h"

/* A clone, its .git folder and a bare copy have one name. */
static char *plain_path(const char *folder)
{
    char *path = g_canonicalize_filename(folder, NULL);

    if (g_str_has_suffix(path, ".git"))
        path[strlen(path) - strlen(g_str_has_suffix(path, "/.git") ? "/.git" : ".git")] = '\0';
    return path;
}

char *fc_program_name(const char *folder, char *const *others)
{
    g_autofree char *path = plain_path(folder);
    const char *tail = strrchr(path, '/');

    for (; tail && *others; others++) {
        g_autofree char *other = plain_path(*others);
        while (tail > path && g_str_has_suffix(other, tail) && !g_str_equal(other, path))
            tail = memrchr(path, '/', (size_t)(tail - path));
    }
    return g_strdup(tail ? tail + 1 : path);
}

static void note_fixes(const FcQuarry *quarry, const FcContext *context, const FcFixRule *rule)
{
    guint32 n_elsewhere = quarry->mine->history->n_fixes_elsewhere;

    if (quarry->mine->n_fixes == 0 && rule->hashes)
        fc_console_note(
            context->console,
            "%s: no fixes: none of the listed commits changes a C or Ansible file here\n"
            "Check that --fixes lists commits of this repository and branch.",
            quarry->folder);
    else if (quarry->mine->n_fixes == 0)
        fc_console_note(
            context->console,
            "%s: no fixes: no commit that changes a C or Ansible file has %s\n"
            "Say how this project marks its fixes with --fix-pattern, or list them with "
            "--fixes.",
            quarry->folder,
            context->options->history.fix_pattern
                ? "a message that matches the pattern"
                : "a word such as fix, bug or error in its message");
    else if (n_elsewhere > 0 && !context->options->arguments[1])
        fc_console_note(context->console, "%s: %u of the %u listed fixes %s not in this history\n",
                        quarry->folder, n_elsewhere, rule->hashes->len,
                        n_elsewhere == 1 ? "is" : "are");
}

bool fc_quarry_open(FcQuarry *quarry, const FcContext *context, const FcFixRule *rule,
                    bool finds_defects, GError **error)
{
    FcOptions options = *context->options;
    FcSite *site = &quarry->site;

    if (fc_is_file(quarry->folder))
        return fc_fail(error, quarry->folder, 0,
                       "this is a file\nName a clone's folder, or one inside it.");
    if (!fc_is_folder(quarry->folder))
        return fc_fail(error, quarry->folder, 0,
                       "there is no such folder\nName a clone's folder; fixcast fetches nothing.");
    options.project.settings.is_by_file = true;
    options.shard = (FcShard){0}; /* it shares out repositories, not files */
    if (!fc_site_open(site, &(FcContext){.options = &options}, quarry->folder, (char *[]){NULL},
                      true, error))
        return false;

    FcMineSettings settings = {
        .program = quarry->program,
        .base = site->base,
        .ansible_top = site->ansible_top,
        .kind = options.project.settings.kind,
        .revision = options.project.revision,
        .fix_pattern = rule->pattern,
        .fixes = rule->hashes,
        .finds_defects = finds_defects,
    };
    quarry->mine = fc_mine_new(site->repository, site->project, &settings,
                               fc_console_progress(context->console), error);
    if (!quarry->mine) {
        g_prefix_error(error, "%s: ", quarry->folder);
        return false;
    }
    note_fixes(quarry, context, rule);
    return true;
}

void fc_quarry_clear(FcQuarry *quarry)
{
    g_clear_pointer(&quarry->mine, fc_mine_free);
    fc_site_clear(&quarry->site);
    g_free(quarry->program);
}
