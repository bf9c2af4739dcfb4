#include "extract/genprog/instances.h"

/* IntroClass names each student by 128 hexadecimal digits. This many tell them apart. */
enum { STUDENT_DIGITS = 8 };

/* A folder whose subfolders are being walked. */
typedef struct {
    char *folder;
    GPtrArray *subfolders; /* their names */
    guint n_walked;
} Level;

struct FcInstanceWalk {
    char *root;
    guint root_depth;
    GArray *levels;
    bool has_begun;
};

static GStrv split_path(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_strsplit(absolute + 1, "/", -1);
}

/* The folder's path below the root, lengthened to at least `least` names where it can be. */
static GStrv name_parts(const char *folder, guint root_depth, guint least)
{
    g_auto(GStrv) parts = split_path(folder);
    guint depth = g_strv_length(parts), wanted = MAX(depth - root_depth, least);
    return g_strdupv(parts + depth - MIN(wanted, depth));
}

/* program/student/revision/suite */
static void name_introclass(FcInstance *instance, guint root_depth)
{
    g_auto(GStrv) parts = name_parts(instance->trials->folder, root_depth, 3);
    guint n = g_strv_length(parts);
    char *student = n >= 3 ? parts[n - 2] : NULL;

    if (student && strlen(student) > 32 && !student[strspn(student, "0123456789abcdef")])
        student[STUDENT_DIGITS] = '\0';
    g_autofree char *path = g_strjoinv("/", parts);
    instance->id = g_strconcat(path, "/", instance->trials->suite, NULL);
    instance->group = g_strdup(student ? student : path);
    instance->program = student ? g_strdup(parts[n - 3]) : NULL;
}

/* program/.../bug, or the benchmark's program-bug-revisions */
static void name_plain(FcInstance *instance, guint root_depth)
{
    g_auto(GStrv) parts = name_parts(instance->trials->folder, root_depth, 1);
    guint n = g_strv_length(parts);
    const char *marker = n > 0 ? strstr(parts[n - 1], "-bug-") : NULL;

    instance->id = g_strjoinv("/", parts);
    instance->group = g_strdup(instance->id);
    if (marker)
        instance->program = g_strndup(parts[n - 1], (size_t)(marker - parts[n - 1]));
    else if (n > 1)
        instance->program = g_strdup(parts[0]);
}

static void clear_instance(void *data)
{
    FcInstance *instance = data;
    fc_trials_free(instance->trials);
    g_free(instance->id);
    g_free(instance->program);
    g_free(instance->group);
}

static void clear_level(void *data)
{
    Level *level = data;
    g_free(level->folder);
    g_ptr_array_unref(level->subfolders);
}

FcInstanceWalk *fc_instance_walk_new(const char *root)
{
    g_auto(GStrv) parts = split_path(root);
    FcInstanceWalk walk = {g_strdup(root), g_strv_length(parts),
                           .levels = g_array_new(false, false, sizeof(Level))};

    g_array_set_clear_func(walk.levels, clear_level);
    return g_memdup2(&walk, sizeof walk);
}

void fc_instance_walk_free(FcInstanceWalk *walk)
{
    g_array_unref(walk->levels);
    g_free(walk->root);
    g_free(walk);
}

/* Takes over `trials`. */
static void add_instance(const FcInstanceWalk *walk, FcTrials *trials, GArray *instances)
{
    FcInstance instance = {.trials = trials};

    if (trials->suite && strchr(trials->suite, '-')) { /* AE and TrpAutoRepair */
        fc_trials_free(trials);
        return;
    }
    (trials->suite ? name_introclass : name_plain)(&instance, walk->root_depth);
    g_array_append_val(instances, instance);
}

/* Takes over `folder`. */
static void enter(FcInstanceWalk *walk, char *folder, GArray *instances, GPtrArray *failures)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_auto(FcListing) listing = {0};
    GError *error = NULL;

    if (!fc_list_folder(folder, &listing, failures ? &error : NULL)) {
        if (failures)
            g_ptr_array_add(failures, error);
        g_free(folder);
        return;
    }
    fc_trials_in(folder, &listing, found);
    bool has_seeds = fc_trials_in_seed_folders(folder, &listing, found);
    for (guint i = listing.folders->len; has_seeds && i-- > 0;) {
        g_autofree char *path = fc_path_in(folder, listing.folders->pdata[i]);
        if (fc_trials_lie_in(found->pdata[found->len - 1], path))
            g_ptr_array_remove_index(listing.folders, i);
    }
    for (size_t i = 0; i < found->len; i++)
        add_instance(walk, found->pdata[i], instances);
    g_array_append_vals(walk->levels, &(Level){folder, g_steal_pointer(&listing.folders), 0}, 1);
}

GArray *fc_instance_walk_next(FcInstanceWalk *walk, size_t n, GPtrArray *failures)
{
    GArray *instances = g_array_new(false, false, sizeof(FcInstance));

    g_array_set_clear_func(instances, clear_instance);
    if (!walk->has_begun)
        enter(walk, g_strdup(walk->root), instances, failures);
    walk->has_begun = true;
    while (instances->len < n && walk->levels->len > 0) {
        Level *level = &g_array_index(walk->levels, Level, walk->levels->len - 1);
        if (level->n_walked == level->subfolders->len)
            g_array_set_size(walk->levels, walk->levels->len - 1);
        else
            enter(walk, fc_path_in(level->folder, level->subfolders->pdata[level->n_walked++]),
                  instances, failures);
    }
    return instances;
}
