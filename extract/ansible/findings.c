#include "extract/ansible/findings.h"

#include "extract/ansible/premises.h"

/* Of one cause in one run. A pair that can both happen is almost always the first. */
enum { MAX_USES_COMPARED = 64 };

typedef struct {
    const FcUse *first, *second;
} Pair;

/* `# noqa`, or `# noqa: RULE...` with this rule among them. */
static bool is_noqa(const char *comment)
{
    g_autofree char *lower = g_ascii_strdown(comment, -1);
    const char *mark = strstr(lower, "noqa");

    if (!mark || (mark > lower && !strchr(" \t#", mark[-1])))
        return false;
    const char *rules = mark + strlen("noqa");
    rules += strspn(rules, ": \t");
    return !*rules || *rules == '#' || g_str_has_prefix(rules, "- ") ||
           g_str_has_prefix(rules, "-- ") || strstr(rules, FC_CHANGING_VALUE);
}

static bool has_noqa(const FcFile *file, int first_line, int last_line)
{
    const FcYamlFile *yaml = &file->document->yaml;
    size_t low = 0, high = yaml->n_comments;

    while (low < high) {
        size_t middle = (low + high) / 2;
        if (yaml->comments[middle].line < first_line)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < yaml->n_comments && yaml->comments[low].line <= last_line; low++)
        if (is_noqa(yaml->comments[low].text))
            return true;
    return false;
}

/* As in ansible-lint, a comment anywhere in a task covers the task. */
static bool is_excused(const FcUse *use)
{
    FcSpot definition = use->definition, cause = use->cause;

    return has_noqa(definition.file, definition.at->line, definition.at->line) ||
           has_noqa(cause.file, cause.at->line, cause.at->last_line) ||
           has_noqa(use->place.file, use->place.at->line, use->place.at->last_line) ||
           has_noqa(use->task.file, use->task.at->line, use->task.at->last_line);
}

static int compare_places(FcSpot one, FcSpot other)
{
    return one.file != other.file           ? strcmp(one.file->path, other.file->path)
           : one.at->line != other.at->line ? one.at->line - other.at->line
                                            : one.at->column - other.at->column;
}

static int compare_causes(const void *first, const void *second)
{
    return compare_places((*(const FcUse *const *)first)->cause,
                          (*(const FcUse *const *)second)->cause);
}

/* One text that runs twice, in a loop or a second include, is one use. */
static bool is_pair(const FcUse *first, const FcUse *second)
{
    return (first->place.at != second->place.at || first->place.file != second->place.file ||
            first->rendered != second->rendered) &&
           first->definition.at == second->definition.at &&
           !fc_premises_conflict(first->premises, second->premises);
}

static bool concerns(FcAudience audience, const FcUse *use)
{
    for (const FcInclusion *include = use->place.origin; include; include = include->outer)
        if (audience.covers(audience.data, include->file->path))
            return true;
    return audience.covers(audience.data, use->place.file->path) ||
           audience.covers(audience.data, use->definition.file->path);
}

/* The uses have one cause, and are in the order in which they run. */
static Pair find_pair(const FcUse *const *uses, size_t n, FcAudience audience)
{
    const FcUse *earlier[MAX_USES_COMPARED];
    size_t n_earlier = 0;

    for (size_t i = 0; i < n; i++) {
        if (is_excused(uses[i]))
            continue;
        if (n_earlier > 0 && earlier[0]->entry_point != uses[i]->entry_point)
            n_earlier = 0;
        for (size_t k = 0; k < n_earlier; k++)
            if (is_pair(earlier[k], uses[i]) &&
                (concerns(audience, earlier[k]) || concerns(audience, uses[i])))
                return (Pair){earlier[k], uses[i]};
        if (n_earlier < MAX_USES_COMPARED)
            earlier[n_earlier++] = uses[i];
    }
    return (Pair){0};
}

static void add_use(cJSON *list, GString *message, const FcUse *use, FcAudience audience)
{
    cJSON *object = fc_json_push_object(list);
    g_autofree char *file = audience.name(audience.data, use->place.file->path);
    g_autofree char *rendered = use->rendered ? audience.name(audience.data, use->rendered) : NULL;

    fc_json_add_text(object, "file", use->place.file->path);
    fc_json_add_number(object, "line", use->place.at->line);
    fc_json_add_text(object, "variable", use->through);
    fc_json_add_text(object, "template", use->rendered);
    if (use->place.file == use->definition.file)
        g_string_append_printf(message, "line %d", use->place.at->line);
    else
        g_string_append_printf(message, "%s:%d", file, use->place.at->line);
    if (rendered)
        g_string_append_printf(message, " (in %s)", rendered);
    if (!g_str_equal(use->through, use->name))
        g_string_append_printf(message, " (through '%s')", use->through);
}

static FcRecord *new_finding(Pair pair, FcAudience audience)
{
    const FcUse *use = pair.first;
    FcRecord *record = fc_record_new("finding");
    g_autoptr(GString) message = g_string_new(NULL);
    cJSON *uses = cJSON_CreateArray();

    g_string_printf(message, "'%s' %s each time it is used, so its value can change between ",
                    use->name, use->cause.at->template->volatility);
    add_use(uses, message, pair.first, audience);
    g_string_append(message, " and ");
    add_use(uses, message, pair.second, audience);
    g_string_append(message, "; set it once with set_fact");

    fc_json_add_text(record->fields, "rule", FC_CHANGING_VALUE);
    fc_json_add_text(record->fields, "file", use->definition.file->path);
    fc_json_add_number(record->fields, "line", use->definition.at->line);
    fc_json_add_text(record->fields, "variable", use->name);
    fc_json_add_text(record->fields, "message", message->str);
    cJSON_AddItemToObject(record->fields, "uses", uses);
    return record;
}

GPtrArray *fc_find_changing_values(const GArray *uses, FcAudience audience)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_sized_new(uses->len);
    GPtrArray *findings = fc_records_new();
    FcSpot reported = {0};

    for (size_t i = 0; i < uses->len; i++)
        g_ptr_array_add(sorted, &g_array_index(uses, FcUse, i));
    g_ptr_array_sort(sorted, compare_causes); /* stable */
    for (size_t first = 0, end = 0; first < sorted->len; first = end) {
        while (end < sorted->len && compare_causes(&sorted->pdata[first], &sorted->pdata[end]) == 0)
            end++;
        Pair pair = find_pair((const FcUse *const *)sorted->pdata + first, end - first, audience);
        if (!pair.first || (reported.at && compare_places(reported, pair.first->definition) == 0))
            continue;
        reported = pair.first->definition;
        g_ptr_array_add(findings, new_finding(pair, audience));
    }
    return findings;
}
