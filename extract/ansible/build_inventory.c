/* The variables of group_vars and host_vars. */
#include "extract/ansible/builder.h"
#include "extract/ansible/vocabulary.h"

/* The variables of one file in group_vars or host_vars. */
typedef struct Owner Owner;
struct Owner {
    const char *name; /* of the group or the host */
    bool is_host;
    FcDefinitions definitions;
    Owner *next;
};

static const char *owner_name(FcArena *arena, const char *path)
{
    FcSpan name = {path, path + strcspn(path, "/")};
    const char *dot = strrchr(path, '.');

    if (!*name.end && dot && fc_is_among(dot, ".yml .yaml .json"))
        name.end = dot;
    return fc_arena_text(arena, name);
}

static Owner **read_owners(FcGraphBuilder *builder, const char *base, const char *part, Owner **end)
{
    FcArena *arena = &builder->graph->arena;
    g_autofree char *way = g_strconcat(base, part, NULL);
    g_autoptr(GArray) files = fc_search_folder(builder->graph->layout, way);

    for (size_t i = 0; i < files->len; i++) {
        FcListed file = g_array_index(files, FcListed, i);
        g_autoptr(GPtrArray) defined = g_ptr_array_new();
        Owner owner = {.name = owner_name(arena, file.name),
                       .is_host = g_str_equal(part, "host_vars")};
        fc_build_vars_file(builder, &(FcFrame){0}, file.entry,
                           owner.is_host                    ? FC_LEVEL_HOST
                           : g_str_equal(owner.name, "all") ? FC_LEVEL_ALL_GROUPS
                                                            : FC_LEVEL_GROUP,
                           defined);
        owner.definitions = fc_keep_definitions(arena, defined);
        *end = fc_arena_copy(arena, &owner, sizeof owner);
        end = &(*end)->next;
    }
    return end;
}

static const Owner *inventory_beside(FcGraphBuilder *builder, const char *folder)
{
    Owner *first = NULL;

    if (!g_hash_table_lookup_extended(builder->inventories, folder, NULL, (void **)&first)) {
        read_owners(builder, folder, "host_vars",
                    read_owners(builder, folder, "group_vars", &first));
        g_hash_table_insert(builder->inventories, (void *)folder, first);
    }
    return first;
}

static bool is_named_in(const FcYaml *hosts, const char *name)
{
    for (size_t i = 0; i < fc_yaml_count(hosts); i++) {
        g_auto(GStrv) words = g_strsplit_set(fc_yaml_item(hosts, i)->text, ":,& ", -1);
        if (g_strv_contains((const char *const *)words, name))
            return true;
    }
    return g_str_equal(name, "all");
}

/* No list of hosts is read, so a group or a host that the play does not name may still apply. */
static void bind_inventory(FcGraphBuilder *builder, const FcYaml *hosts, const char *folder,
                           bool takes_hosts)
{
    const Owner *first = inventory_beside(builder, folder);

    for (int is_certain = false; is_certain <= true; is_certain++)
        for (const Owner *owner = first; owner; owner = owner->next)
            if ((takes_hosts || !owner->is_host) && is_named_in(hosts, owner->name) == is_certain)
                fc_scope_bind_all(&builder->scope, owner->definitions, is_certain);
}

/* Those beside the playbook come last, since they win. The others may have thousands of hosts, each
 * of which every use would have to visit, so only their groups are taken. */
void fc_bind_inventories(FcGraphBuilder *builder, const FcFrame *play)
{
    const FcYaml *hosts = fc_yaml_get(play->task->source, "hosts");
    const char *here = play->place.file->folder;

    for (size_t i = 0; builder->inventory_folders && i < builder->inventory_folders->len; i++) {
        FcInventory other = g_array_index(builder->inventory_folders, FcInventory, i);
        if (g_str_has_prefix(here, other.users) && !g_str_equal(here, other.folder))
            bind_inventory(builder, hosts, other.folder, false);
    }
    bind_inventory(builder, hosts, here, true);
}

/* An inventory serves the nearest folder around it that has a playbook, or else the project. */
GArray *fc_find_inventories(FcGraph *graph, const GPtrArray *files)
{
    GArray *inventories = g_array_new(false, false, sizeof(FcInventory));
    g_autoptr(GHashTable) playbook_folders = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (size_t i = 0; i < files->len; i++) {
        const FcFile *file = files->pdata[i];
        if (file->kind == FC_FILE_PLAYBOOK)
            g_hash_table_add(playbook_folders, (void *)file->folder);
    }
    for (size_t i = 0; i < files->len; i++) {
        const FcFile *file = files->pdata[i];
        if (!fc_is_in_folder(file->path, "group_vars host_vars") || fc_is_in_tests(file->path))
            continue;
        g_autofree char *folder = g_strdup(file->folder);
        while (fc_is_in_folder(folder, "group_vars host_vars"))
            fc_folder_go_up(folder);
        if (!g_hash_table_add(seen, g_strdup(folder)))
            continue;
        FcInventory inventory = {.folder = fc_arena_printf(&graph->arena, "%s", folder)};
        while (!g_hash_table_contains(playbook_folders, folder) && fc_folder_go_up(folder))
            continue;
        inventory.users = fc_arena_printf(&graph->arena, "%s", folder);
        g_array_append_val(inventories, inventory);
    }
    return inventories;
}
