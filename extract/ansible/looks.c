#include "extract/ansible/looks.h"

/* A stray title, or the mark of a merge conflict, decides nothing. */
static bool begins_as_list(FcSpan text)
{
    FcLines lines = {text, 0};

    for (FcSpan line; fc_lines_next(&lines, &line);) {
        fc_span_skip(&line, "---");
        line = fc_span_trim(line);
        if (fc_span_length(line) == 0 || *line.start == '#' || *line.start == '%')
            continue;
        if (*line.start == '-')
            return true;
        if (*line.start == '[') /* unless it is a group of an inventory, as in [web] */
            return fc_span_length(line) == 1 || fc_span_find(line, "{");
        if (*line.start == '{' || fc_span_find(line, ":"))
            return false;
    }
    return false;
}

static FcLooks looks_of_list(FcSpan text)
{
    FcLines lines = {text, 0};
    FcLooks looks = FC_LOOKS_LIKE_LIST;

    for (FcSpan line; fc_lines_next(&lines, &line);) {
        while (line.start < line.end && strchr(" \t-[{", *line.start))
            line.start++;
        if (fc_span_starts(line, "hosts:") || fc_span_find(line, "import_playbook:"))
            return FC_LOOKS_LIKE_PLAYS;
        if (fc_span_starts(line, "ansible.builtin.") || fc_span_starts(line, "register:") ||
            fc_span_starts(line, "become:") || fc_span_starts(line, "with_items:"))
            looks = FC_LOOKS_LIKE_TASKS;
    }
    return looks;
}

static FcLooks looks_of_other(FcSpan text)
{
    FcLines lines = {text, 0};
    bool has_hosts = false, has_tasks = false;

    for (FcSpan line; fc_lines_next(&lines, &line);) {
        has_hosts |= fc_span_starts(line, "hosts:");
        has_tasks |= fc_span_starts(line, "tasks:");
    }
    return has_hosts && has_tasks ? FC_LOOKS_LIKE_BARE_PLAY : FC_LOOKS_FOREIGN;
}

/* Ansible cannot read UTF-16, but it is what some Windows tools save. */
FcLooks fc_looks_of(FcSpan text)
{
    bool is_wide = fc_span_starts(text, "\xFF\xFE") || fc_span_starts(text, "\xFE\xFF");
    g_autofree char *narrow = is_wide ? g_convert(text.start, (gssize)fc_span_length(text), "UTF-8",
                                                  "UTF-16", NULL, NULL, NULL)
                                      : NULL;

    if (narrow)
        text = fc_span_of_string(narrow);
    return begins_as_list(text) ? looks_of_list(text) : looks_of_other(text);
}
