#include "extract/ansible/search.h"

#include "extract/ansible/vocabulary.h"

/* `path` from `folder`, or from the top if it is marked so. NULL if it leaves the project. */
static char *resolve(const FcLayout *layout, const char *folder, const char *path)
{
    if (*path == '/' || *path == '~')
        return NULL;
    g_autofree char *joined =
        *path == FC_TOP ? g_strdup(path + 1) : g_strconcat(folder, path, NULL);
    return fc_tree_resolve(layout->tree, joined);
}

static char *as_folder(const char *path)
{
    return g_strconcat(path, *path ? "/" : "", NULL);
}

static void add_match(GArray *matches, GHashTable *seen, FcMatch match)
{
    if (g_hash_table_add(seen, (void *)match.entry))
        g_array_append_val(matches, match);
}

/* A name such as "{{ step }}.yml" could be any file, but is not meant to be a role's main one. */
static bool is_bare_wildcard(const char *pattern)
{
    const char *slash = strrchr(pattern, '/'), *name = slash ? slash + 1 : pattern;
    return fc_is_among(name + strspn(name, "\1"), ".yml .yaml");
}

/* Where the path has more slashes than the pattern, and so cannot fit; else NULL. */
static const char *extra_slash(const char *pattern, const char *path)
{
    const char *slash = strchr(path, '/');

    for (pattern = strchr(pattern, '/'); pattern && slash; pattern = strchr(pattern + 1, '/'))
        slash = strchr(slash + 1, '/');
    return slash;
}

static bool find_fitting(FcGraph *graph, const char *folder, const char *pattern, GArray *matches,
                         GHashTable *seen)
{
    const FcTree *tree = graph->layout->tree;
    const char *wildcard = strpbrk(pattern, FC_WILDCARDS), *name = wildcard;
    bool is_found = false;

    while (name > pattern && name[-1] != '/')
        name--;
    g_autofree char *way = g_strndup(pattern, (size_t)(name - pattern));
    g_autofree char *resolved = resolve(graph->layout, folder, way);
    if (!resolved)
        return false;
    g_autofree char *place = as_folder(resolved);
    g_autofree char *prefix = g_strdup_printf("%s%.*s", place, (int)(wildcard - name), name);

    for (size_t i = fc_tree_first_from(tree, prefix), end = fc_tree_first_past(tree, prefix);
         i < end; i++) {
        const char *path = ((const FcEntry *)tree->entries->pdata[i])->path;
        FcMatch match = {.is_guess = is_bare_wildcard(name)};
        graph->work += FC_WORK_TO_ADD;
        const char *slash = extra_slash(name, path + strlen(place));
        if (slash) {
            g_autofree char *deeper = fc_span_copy((FcSpan){path, slash + 1});
            i = fc_tree_first_past(tree, deeper) - 1;
            continue;
        }
        if (!fc_pattern_matches(name, path + strlen(place), &match.platform) ||
            !fc_ansible_may_read(path) ||
            (match.is_guess && g_str_has_prefix(path + strlen(place), "main.")))
            continue;
        match.entry = fc_tree_find(tree, path);
        if (!match.entry)
            continue;
        add_match(matches, seen, match);
        is_found = true;
    }
    return is_found;
}

static FcSearchResult find_pattern(FcGraph *graph, const char *pattern, const GPtrArray *folders,
                                   GArray *matches, GHashTable *seen)
{
    bool is_computed = strpbrk(pattern, FC_WILDCARDS);
    FcSearchResult outcome = is_computed ? FC_NOT_KNOWN : FC_MISSING;

    if (pattern[strspn(pattern, "\1/")] == '\0')
        return FC_NOT_KNOWN;
    for (size_t i = 0; i < folders->len; i++) {
        graph->work += FC_WORK_TO_ADD;
        if (is_computed) {
            if (find_fitting(graph, folders->pdata[i], pattern, matches, seen))
                return FC_FOUND;
            continue;
        }
        g_autofree char *path = resolve(graph->layout, folders->pdata[i], pattern);
        const FcEntry *entry =
            path ? g_hash_table_lookup(graph->layout->tree->by_path, path) : NULL;
        if (entry) {
            add_match(matches, seen, (FcMatch){.entry = entry});
            return FC_FOUND;
        }
        outcome = !path && i == 0 ? FC_OUTSIDE : outcome;
    }
    return outcome;
}

FcSearchResult fc_search_files(FcGraph *graph, const FcPatterns *patterns, const GPtrArray *folders,
                               GArray *matches)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FcSearchResult outcome = FC_NOT_KNOWN;

    for (size_t i = 0; i < patterns->texts->len && !fc_graph_is_spent(graph); i++) {
        const char *pattern = patterns->texts->pdata[i];
        outcome = find_pattern(graph, pattern, folders, matches, seen);
        if (patterns->takes_first && outcome == FC_FOUND && !strpbrk(pattern, FC_WILDCARDS))
            break;
    }
    return matches->len > 0                                      ? FC_FOUND
           : patterns->texts->len == 1 && !patterns->takes_first ? outcome
                                                                 : FC_NOT_KNOWN;
}

GArray *fc_search_folder(const FcLayout *layout, const char *way)
{
    const FcTree *tree = layout->tree;
    GArray *files = g_array_new(false, false, sizeof(FcListed));
    g_autofree char *resolved = fc_tree_resolve(tree, way);

    if (!resolved)
        return files;
    g_autofree char *folder = as_folder(resolved);
    for (size_t i = fc_tree_first_from(tree, folder), end = fc_tree_first_past(tree, folder);
         i < end; i++) {
        const char *path = ((const FcEntry *)tree->entries->pdata[i])->path;
        FcListed file = {fc_ansible_may_read(path) ? fc_tree_find(tree, path) : NULL,
                         path + strlen(folder)};
        if (file.entry)
            g_array_append_val(files, file);
    }
    return files;
}

static FcRole *role_at(const FcLayout *layout, const char *folder, const char *way,
                       const char *name)
{
    g_autofree char *place = g_strconcat(folder, way, NULL);
    g_autofree char *path = resolve(layout, place, name);
    g_autofree char *key = path ? as_folder(path) : NULL;
    return key ? g_hash_table_lookup(layout->role_by_folder, key) : NULL;
}

/* In `roles` under the folder or any above it, which is where a roles_path most often points. */
static FcRole *role_above(const FcLayout *layout, const char *folder, const char *name)
{
    g_autofree char *place = g_strdup(folder);
    FcRole *role = NULL;

    do
        role = role_at(layout, place, "roles/", name);
    while (!role && fc_folder_go_up(place));
    return role;
}

/* Whether the folder is that collection's, by its galaxy.yml or else by its path. */
static bool is_collection(FcLayout *layout, const char *folder, char **parts)
{
    g_autofree char *path = g_strconcat(folder, "galaxy.yml", NULL);
    const FcEntry *entry = fc_tree_find(layout->tree, path);
    const FcDocument *galaxy =
        entry ? fc_library_get(layout->library, layout->tree, entry, false, NULL) : NULL;
    const FcYaml *space = fc_yaml_get(galaxy ? galaxy->yaml.root : NULL, "namespace");
    const FcYaml *name = fc_yaml_get(galaxy ? galaxy->yaml.root : NULL, "name");

    if (space && name)
        return g_str_equal(space->text, parts[0]) && g_str_equal(name->text, parts[1]);
    /* The top of the tree may lie inside the collection's own path. */
    g_autofree char *usual = g_strdup_printf("/%s/%s/", parts[0], parts[1]);
    g_autofree char *actual = g_strconcat("/", folder, NULL);
    return g_str_has_suffix(actual, usual) || g_str_has_suffix(usual, actual);
}

/* namespace, collection and path, in which further dots lead into folders; or NULL. */
static GStrv split_qualified(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, ".", 3);

    if (g_strv_length(parts) < 3 || strchr(name, '/'))
        return NULL;
    g_strdelimit(parts[2], ".", '/');
    return g_steal_pointer(&parts);
}

static FcRole *role_in_collection(FcLayout *layout, const char *name)
{
    g_auto(GStrv) parts = split_qualified(name);
    const GPtrArray *namesakes = g_hash_table_lookup(layout->roles_by_name, fc_short_name(name));
    g_autofree char *way = parts ? g_strconcat("roles/", parts[2], "/", NULL) : NULL;

    for (size_t i = 0; parts && namesakes && i < namesakes->len; i++) {
        FcRole *role = namesakes->pdata[i];
        g_autofree char *folder = g_str_has_suffix(role->folder, way)
                                      ? g_strndup(role->folder, strlen(role->folder) - strlen(way))
                                      : NULL;
        if (folder && is_collection(layout, folder, parts))
            return role;
    }
    return NULL;
}

char *fc_search_playbook(FcLayout *layout, const char *name, const char *folder)
{
    g_auto(GStrv) parts = split_qualified(name);
    g_autofree char *place = g_strdup(folder);

    if (!parts || fc_ansible_may_read(name))
        return NULL;
    do {
        g_autofree char *stem = g_strconcat(place, "playbooks/", parts[2], NULL);
        const FcEntry *entry = fc_layout_find_stem(layout, stem);
        if (entry && is_collection(layout, place, parts))
            return g_strdup_printf("%c%s", FC_TOP, entry->path);
    } while (fc_folder_go_up(place));
    return NULL;
}

static FcRole *only_role_named(const FcLayout *layout, const char *name)
{
    const GPtrArray *namesakes = g_hash_table_lookup(layout->roles_by_name, name);
    return namesakes && namesakes->len == 1 ? namesakes->pdata[0] : NULL;
}

FcRole *fc_search_role(FcLayout *layout, const char *name, const char *folder,
                       const char *playbook_dir)
{
    const char *base = playbook_dir ? playbook_dir : folder;
    FcRole *role = role_at(layout, base, "roles/", name);

    role = role ? role : role_at(layout, folder, "../", name);
    role = role ? role : role_at(layout, base, "", name);
    role = role ? role : role_above(layout, folder, name);
    role = role ? role : role_in_collection(layout, name);
    return role ? role : only_role_named(layout, name);
}
