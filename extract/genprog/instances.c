#include "extract/genprog/instances.h"

#include "extract/genprog/kinship.h"

/* IntroClass names each student by 128 hexadecimal digits. This many tell them apart. */
enum { STUDENT_DIGITS = 8 };

static void walk(const char *folder, GPtrArray *found, FcSink sink)
{
    g_autoptr(GError) error = NULL;
    g_auto(FcListing) listing = {0};

    if (!fc_list_folder(folder, &listing, &error)) {
        sink.failure(sink.data, error);
        return;
    }
    fc_trials_in(folder, &listing, found);
    const FcTrials *seeds =
        fc_trials_in_seed_folders(folder, &listing, found) ? found->pdata[found->len - 1] : NULL;

    for (size_t i = 0; i < listing.folders->len; i++) {
        g_autofree char *path = fc_path_in(folder, listing.folders->pdata[i]);
        if (!seeds || !fc_trials_lie_in(seeds, path))
            walk(path, found, sink);
    }
}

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
static void name_introclass(FcInstance *instance, guint root_depth, FcKinship *kinship)
{
    g_auto(GStrv) parts = name_parts(instance->trials->folder, root_depth, 3);
    guint n = g_strv_length(parts);
    char *student = n >= 3 ? parts[n - 2] : NULL;

    if (student && strlen(student) > 32 && !student[strspn(student, "0123456789abcdef")])
        student[STUDENT_DIGITS] = '\0';
    g_autofree char *path = g_strjoinv("/", parts);
    instance->id = g_strconcat(path, "/", instance->trials->suite, NULL);
    instance->group = g_strdup(student ? student : path);
    if (!student)
        return;

    instance->program = g_strdup(parts[n - 3]);
    g_autofree char *source =
        g_strdup_printf("%s/%s.c", instance->trials->folder, instance->program);
    fc_kinship_add(kinship, student, source);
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

GArray *fc_find_instances(const char *root, FcSink sink)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(FcKinship) kinship = fc_kinship_new();
    g_auto(GStrv) root_parts = split_path(root);
    GArray *instances = g_array_new(false, false, sizeof(FcInstance));

    g_array_set_clear_func(instances, clear_instance);
    walk(root, found, sink);
    for (size_t i = 0; i < found->len; i++) {
        FcInstance instance = {.trials = found->pdata[i]};
        const char *suite = instance.trials->suite;
        if (suite && strchr(suite, '-')) { /* AE and TrpAutoRepair */
            fc_trials_free(instance.trials);
            continue;
        }
        if (suite)
            name_introclass(&instance, g_strv_length(root_parts), kinship);
        else
            name_plain(&instance, g_strv_length(root_parts));
        g_array_append_val(instances, instance);
    }
    for (size_t i = 0; i < instances->len; i++) {
        FcInstance *instance = &g_array_index(instances, FcInstance, i);
        g_autofree char *member = instance->group;
        instance->group = g_strdup(fc_kinship_group(kinship, member));
    }
    return instances;
}
