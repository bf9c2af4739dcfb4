#include "extract/source/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static GString *cannot_read(const char *path, const char *cause, GError **error)
{
    fc_fail(error, path, 0, "cannot be read: %s\nCheck the path and its permissions.", cause);
    return NULL;
}

GString *fc_refuse_large_file(const char *path, GError **error)
{
    fc_fail(error, path, 0, "larger than the limit of %d MiB\nSplit it, or leave it out.",
            FC_MAX_FILE_MIB);
    return NULL;
}

static GString *read_all(int descriptor, const char *path, bool may_stream, GError **error)
{
    const size_t limit = (size_t)FC_MAX_FILE_MIB << 20;
    struct stat status;

    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return cannot_read(path, g_strerror(errno), error);
    if (!may_stream && !S_ISREG(status.st_mode))
        return cannot_read(path, "not a regular file", error);
    if ((size_t)status.st_size > limit)
        return fc_refuse_large_file(path, error);

    g_autoptr(GString) text = g_string_sized_new((size_t)status.st_size + 1024);
    for (;;) {
        size_t length = text->len;
        if (length > limit)
            return fc_refuse_large_file(path, error);
        if (text->allocated_len - length < 2)
            g_string_set_size(text, 2 * length);
        ssize_t n = read(descriptor, text->str + length, text->allocated_len - length - 1);
        if (n < 0 && errno != EINTR)
            return cannot_read(path, g_strerror(errno), error);
        g_string_set_size(text, length + (size_t)MAX(n, 0));
        if (n == 0)
            return g_steal_pointer(&text);
    }
}

static GString *read_path(const char *path, bool may_stream, GError **error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | (may_stream ? 0 : O_NONBLOCK));
    GString *text = read_all(descriptor, path, may_stream, error);
    if (descriptor >= 0)
        close(descriptor);
    return text;
}

GString *fc_read_input(const char *path, GError **error)
{
    if (g_str_equal(path, "-"))
        return read_all(STDIN_FILENO, path, true, error);
    return read_path(path, true, error);
}

GString *fc_read_file(const char *path, GError **error)
{
    return read_path(path, false, error);
}

FcSpan fc_read_head(const char *path, char *buffer, size_t size)
{
    int descriptor = fc_is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t n = 0;

    if (descriptor >= 0) {
        n = read(descriptor, buffer, size);
        close(descriptor);
    }
    return (FcSpan){buffer, buffer + MAX(n, 0)};
}

bool fc_is_c_name(const char *name)
{
    return g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".i");
}

bool fc_is_c_or_header(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot &&
           g_strv_contains((const char *const[]){".c", ".h", ".i", ".inc", ".inl", NULL}, dot);
}

bool fc_is_file(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool fc_is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

char *fc_path_in(const char *folder, const char *name)
{
    while (g_str_has_prefix(name, "./"))
        name += 2;
    if (g_path_is_absolute(name) || g_str_equal(folder, ".") || g_str_equal(folder, "./"))
        return g_strdup(name);
    return g_build_filename(folder, name, NULL);
}

const char *fc_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *fc_path_under(const char *path, const char *folder)
{
    size_t length = strlen(folder);

    if (strncmp(path, folder, length) != 0)
        return NULL;
    if (length == 0 || folder[length - 1] == '/' || !path[length])
        return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
}

static int compare_names(const void *first, const void *second)
{
    return strverscmp(*(char *const *)first, *(char *const *)second);
}

unsigned fc_entry_type(const char *folder, const struct dirent *entry)
{
    g_autofree char *path = entry->d_type == DT_UNKNOWN ? fc_path_in(folder, entry->d_name) : NULL;
    struct stat status;

    return path && lstat(path, &status) == 0 ? IFTODT(status.st_mode) : entry->d_type;
}

bool fc_list_folder(const char *path, FcListing *listing, GError **error)
{
    DIR *folder = opendir(path);
    if (!folder) {
        cannot_read(path, g_strerror(errno), error);
        return false;
    }
    listing->files = g_ptr_array_new_with_free_func(g_free);
    listing->folders = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (fc_entry_type(path, entry) != DT_DIR)
            g_ptr_array_add(listing->files, g_strdup(entry->d_name));
        else if (entry->d_name[0] != '.')
            g_ptr_array_add(listing->folders, g_strdup(entry->d_name));
    }
    closedir(folder);
    g_ptr_array_sort(listing->files, compare_names);
    g_ptr_array_sort(listing->folders, compare_names);
    return true;
}

void fc_listing_clear(FcListing *listing)
{
    g_clear_pointer(&listing->files, g_ptr_array_unref);
    g_clear_pointer(&listing->folders, g_ptr_array_unref);
}
