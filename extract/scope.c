#include "extract/scope.h"

#include "extract/source/file.h"

#include <fnmatch.h>

static bool matches(const char *written, const char *path)
{
    g_autofree char *glob = fc_path_in(".", written + (written[0] == '/'));
    bool is_anywhere = g_str_has_prefix(glob, "**/");

    if (g_str_has_suffix(glob, "/"))
        glob[strlen(glob) - 1] = '\0';
    for (const char *rest = path; rest; rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL) {
        if (fnmatch(glob + (is_anywhere ? strlen("**/") : 0), rest, FNM_LEADING_DIR) == 0)
            return true;
        if (!is_anywhere && (strchr(glob, '/') || written[0] == '/'))
            break;
    }
    return false;
}

bool fc_is_excluded(const GPtrArray *globs, const char *path)
{
    for (size_t i = 0; i < globs->len; i++)
        if (matches(globs->pdata[i], path))
            return true;
    return false;
}

static const char *from_base(const FcProjectSettings *settings, const char *path)
{
    return settings->base ? fc_path_under(path, settings->base) : path;
}

static bool holds(const char *place, const char *path)
{
    return fc_path_under(path, place) ||
           (strpbrk(place, "*?[") && fnmatch(place, path, FNM_LEADING_DIR) == 0);
}

bool fc_scope_place_is_in(const char *place, const FcTree *tree)
{
    bool is_found = fc_tree_holds(tree, place);

    for (size_t i = 0; !is_found && i < tree->entries->len; i++)
        is_found = holds(place, ((const FcEntry *)tree->entries->pdata[i])->path);
    return is_found;
}

static bool is_in_scope(const FcProjectSettings *settings, const char *path)
{
    for (const char *const *place = settings->scope; place && *place; place++)
        if (holds(*place, path))
            return true;
    return !settings->scope;
}

const char *fc_scope_name(const FcProjectSettings *settings, const char *path)
{
    const char *name = from_base(settings, path);
    return name && is_in_scope(settings, path) && !fc_is_excluded(settings->excludes, name) ? name
                                                                                            : NULL;
}

bool fc_scope_meets(const FcProjectSettings *settings, const char *folder)
{
    for (const char *const *place = settings->scope; place && *place; place++)
        if (fc_path_under(*place, folder))
            return true;
    return is_in_scope(settings, folder);
}

static GString *read_outer(const FcTree *tree, const FcEntry *entry, GError **error)
{
    const FcTree *outer = tree->data;
    return outer->read(outer, entry->outer, error);
}

FcTree *fc_scope_ansible_tree(const FcProjectSettings *settings, const FcTree *tree)
{
    const char *top = settings->ansible_top ? settings->ansible_top : "";
    FcTree *inner = fc_tree_new(read_outer, (void *)tree);

    for (size_t i = fc_tree_first_from(tree, top); i < tree->entries->len; i++) {
        const FcEntry *outer = tree->entries->pdata[i];
        const char *path = fc_path_under(outer->path, top),
                   *name = from_base(settings, outer->path);
        if (!path)
            break;
        if (name && fc_is_excluded(settings->excludes, name))
            continue;
        FcEntry *entry = fc_tree_add(inner, path);
        *entry = (FcEntry){entry->path, g_strdup(outer->link), outer->has_id, .outer = outer};
        memcpy(entry->id, outer->id, sizeof entry->id);
    }
    return inner;
}
