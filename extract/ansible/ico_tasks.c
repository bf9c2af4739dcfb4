#include "extract/ansible/ico.h"
#include "extract/ansible/vocabulary.h"

#include <math.h>

FcLineCounts fc_count_yaml_lines(FcArena *arena, FcSpan text)
{
    g_autoptr(GArray) totals = g_array_new(false, false, sizeof(int));
    FcLines lines = {text, 0};
    int total = 0, n_blank = 0;

    g_array_append_val(totals, total);
    for (FcSpan line; fc_lines_next(&lines, &line);) {
        line = fc_span_trim(line);
        n_blank += fc_span_length(line) == 0;
        total += fc_span_length(line) > 0 && *line.start != '#' && !fc_span_is(line, "---") &&
                 !fc_span_is(line, "-");
        g_array_append_val(totals, total);
    }
    return (FcLineCounts){fc_arena_copy(arena, totals->data, totals->len * sizeof(int)),
                          lines.number, n_blank};
}

static int size_of(const FcTask *task, FcLineCounts lines)
{
    return lines.code_up_to[MIN(task->source->last_line, lines.n)] -
           lines.code_up_to[MIN(task->source->line - 1, lines.n)];
}

/* The YAML's own templates are counted already. This adds what reading a string as a bare
 * expression finds beyond them. */
static void count_bare(const FcYaml *node, double *metrics)
{
    for (size_t i = 0; i < fc_yaml_count(node); i++) {
        const FcYaml *item = fc_yaml_item(node, i);
        if (item->type != FC_YAML_STRING || !item->template || !item->template->is_condition)
            continue;
        g_auto(FcArena) arena = {0};
        const FcTemplate *counted =
            fc_has_jinja(item->text) ? fc_template_parse(&arena, item->text) : &(FcTemplate){0};
        metrics[FC_NUM_FILTERS] += (double)item->template->n_filters - counted->n_filters;
        metrics[FC_NUM_LOOKUPS] += (double)item->template->n_lookups - counted->n_lookups;
    }
}

static void count_expressions(const FcTask *task, double *metrics)
{
    count_bare(task->keywords.when, metrics);
    for (int k = FC_UNTIL; k < FC_N_KEYWORDS; k++)
        count_bare(task->keywords.values[k], metrics);
    for (size_t i = 0; i < task->n_arguments; i++)
        count_bare(task->arguments[i].value, metrics);
}

static bool skip_name(FcSpan *text)
{
    const char *start = text->start;
    while (g_ascii_isalnum(*text->start) || *text->start == '_')
        text->start++;
    return text->start > start;
}

/* X.stat.Y is [not] defined */
static bool checks_existence(const FcYaml *when)
{
    FcSpan text = fc_span_of_string(when ? when->text : "");

    if (!skip_name(&text) ||
        !(fc_span_skip(&text, ".stat.") || fc_span_skip(&text, ".win_stat.")) ||
        !skip_name(&text) || !fc_span_is(fc_span_take_word(&text), "is"))
        return false;
    FcSpan word = fc_span_take_word(&text);
    return fc_span_starts(fc_span_is(word, "not") ? fc_span_take_word(&text) : word, "defined");
}

static void count_task(const FcTask *task, double *metrics)
{
    const char *module = fc_short_name(task->action);

    metrics[FC_NUM_AUTHORIZED_KEY] += g_str_equal(module, "authorized_key");
    metrics[FC_NUM_COMMANDS] +=
        fc_is_among(module, "command expect psexec raw script shell telnet");
    metrics[FC_NUM_DEPRECATED_MODULES] += fc_is_deprecated_module(task->action);
    metrics[FC_NUM_EXTERNAL_MODULES] += !fc_is_core_module(task->action);
    metrics[FC_NUM_FACT_MODULES] += g_str_has_suffix(module, "_facts");
    metrics[FC_NUM_FILE_EXISTS] += checks_existence(task->keywords.when);
    metrics[FC_NUM_FILE_MODE] +=
        fc_task_argument(task, "mode") &&
        fc_is_among(module, "acl archive assemble blockinfile copy fetch file find ini_file "
                            "iso_extract lineinfile patch read_csv replace stat synchronize "
                            "tempfile template unarchive xattr xml");
    metrics[FC_NUM_FILE_MODULES] += g_str_equal(task->action, "file");
    metrics[FC_NUM_IGNORE_ERRORS] += fc_yaml_is_true(fc_yaml_get(task->source, "ignore_errors"));
    metrics[FC_NUM_REGEX] +=
        g_str_equal(task->action, "lineinfile") && fc_task_argument(task, "regexp");
    metrics[FC_NUM_URI] += g_str_equal(task->action, "uri");
    metrics[FC_NUM_PARAMETERS] += task->n_arguments;
    for (size_t i = 0; i < task->n_arguments; i++)
        metrics[FC_NUM_PATHS] += fc_is_among(task->arguments[i].name, "path src dest");
    count_expressions(task, metrics);
}

static void count_roles(FcTasks entries, double *metrics)
{
    for (size_t i = 0; i < entries.n; i++)
        if (entries.items[i].index < 0 && !entries.items[i].sections)
            count_expressions(&entries.items[i], metrics);
}

static void count_compound(const FcTask *task, FcLineCounts lines, double *metrics)
{
    count_expressions(task, metrics);
    if (task->kind == FC_TASK_BLOCK) {
        metrics[FC_NUM_BLOCKS]++;
        metrics[FC_NUM_BLOCK_ERROR_HANDLING] +=
            fc_yaml_get(task->source, "rescue") || fc_yaml_get(task->source, "always");
    } else if (fc_yaml_get(task->source, "hosts")) {
        metrics[FC_NUM_PLAYS]++;
        metrics[FC_AVG_PLAY_SIZE] += size_of(task, lines);
        count_roles(task->sections[FC_ROLES], metrics);
    }
}

void fc_measure_script(FcLineCounts lines, const FcScript *script, double *metrics)
{
    g_autoptr(GHashTable) modules = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t i = 0; i < script->written->len; i++) {
        const FcTask *task = script->written->pdata[i];
        count_task(task, metrics);
        metrics[FC_AVG_TASK_SIZE] += size_of(task, lines);
        g_hash_table_add(modules, (void *)task->action);
    }
    for (size_t i = 0; i < script->compound->len; i++)
        count_compound(script->compound->pdata[i], lines, metrics);
    count_roles(script->entries, metrics);
    metrics[FC_LINES_CODE] = lines.code_up_to[lines.n];
    metrics[FC_LINES_BLANK] = lines.n_blank;
    metrics[FC_NUM_TASKS] = script->written->len;
    metrics[FC_NUM_DISTINCT_MODULES] = g_hash_table_size(modules);
    metrics[FC_AVG_TASK_SIZE] =
        nearbyint(metrics[FC_AVG_TASK_SIZE] / MAX(metrics[FC_NUM_TASKS], 1));
    metrics[FC_AVG_PLAY_SIZE] =
        nearbyint(metrics[FC_AVG_PLAY_SIZE] / MAX(metrics[FC_NUM_PLAYS], 1));
}
