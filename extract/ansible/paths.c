#include "extract/ansible/paths.h"

#include "extract/ansible/vocabulary.h"
#include "extract/source/file.h"

FcSpan fc_nearest_folder(const char *path, const char *names)
{
    char name[sizeof "group_vars"];
    FcSpan found = {path, path};

    for (const char *end; (end = strchr(path, '/')); path = end + 1) {
        if ((size_t)(end - path) >= sizeof name)
            continue;
        g_strlcpy(name, path, (size_t)(end - path) + 1);
        if (fc_is_among(name, names))
            found = (FcSpan){path, end};
    }
    return found;
}

bool fc_is_in_folder(const char *path, const char *names)
{
    return fc_span_length(fc_nearest_folder(path, names)) > 0;
}

bool fc_is_in_tests(const char *path)
{
    return fc_is_in_folder(path, "test tests molecule");
}

bool fc_ansible_may_read(const char *path)
{
    const char *name = fc_base_name(path), *dot = strrchr(name, '.');

    if (name[0] == '.' || g_str_has_suffix(name, "~"))
        return false;
    if (dot && (g_ascii_strcasecmp(dot, ".yml") == 0 || g_ascii_strcasecmp(dot, ".yaml") == 0))
        return true;
    if (fc_is_among(name, "main main.json"))
        return fc_is_in_folder(path, FC_ROLE_PARTS);
    /* A host's file is named after it, dots and all. */
    if (fc_is_in_folder(path, "host_vars"))
        return !dot ||
               !fc_is_among(dot, ".md .txt .rst .bak .orig .swp .j2 .example .sample .retry");
    return (!dot || g_str_equal(dot, ".json")) && fc_is_in_folder(path, "group_vars") &&
           !g_str_equal(name, "README");
}

char *fc_ansible_top(const char *path)
{
    enum { NEAR = 4 }; /* a folder named `tasks` that is further up is someone else's */
    const char *near = fc_base_name(path);

    for (int n_slashes = 0; near > path && (near[-1] != '/' || ++n_slashes <= NEAR);)
        near--;
    FcSpan part = fc_nearest_folder(near, FC_ROLE_PARTS " group_vars host_vars playbooks");
    return fc_span_copy((FcSpan){path, fc_span_length(part) > 0 ? part.start : fc_base_name(path)});
}

bool fc_folder_go_up(char *folder)
{
    size_t length = strlen(folder);

    if (length == 0)
        return false;
    folder[length - 1] = '\0';
    folder[fc_base_name(folder) - folder] = '\0';
    return true;
}
