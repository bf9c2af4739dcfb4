#include "extract/ansible/patterns.h"

#include "extract/ansible/vocabulary.h"

enum { MAX_STEPS = 4000, MAX_DEPTH = 50, MAX_PATTERNS = 1000, MAX_LENGTH = 1000 };

/* The keys still to be taken from a value, the first outermost. A NULL name is any key. */
typedef struct Keys Keys;
struct Keys {
    const char *name;
    const Keys *next;
};

typedef struct {
    FcScope *scope;
    const char *role_path, *playbook_dir;
    int n_steps, depth;
    bool takes_first;
} Expander;

/* Each appends every text that the thing may be. A list may be any of its items. */
static void expand_value(Expander *expander, const FcYaml *value, const Keys *keys, GPtrArray *out);
static void expand_node(Expander *expander, const FcJinja *node, const Keys *keys, GPtrArray *out);

static GPtrArray *new_texts(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

static void add_mark(GPtrArray *out, char mark)
{
    g_ptr_array_add(out, g_strndup(&mark, 1));
}

static bool enter(Expander *expander, GPtrArray *out)
{
    if (expander->depth < MAX_DEPTH && expander->n_steps++ < MAX_STEPS &&
        !fc_graph_is_spent(expander->scope->graph)) {
        expander->depth++;
        return true;
    }
    add_mark(out, FC_ANY_TEXT);
    return false;
}

static void add_products(const GPtrArray *heads, const GPtrArray *tails, GPtrArray *out)
{
    for (size_t i = 0; i < heads->len; i++) {
        for (size_t k = 0; k < tails->len && out->len < MAX_PATTERNS; k++) {
            const char *head = heads->pdata[i], *tail = tails->pdata[k];
            if (strlen(head) + strlen(tail) < MAX_LENGTH)
                g_ptr_array_add(out, g_strconcat(head, tail, NULL));
        }
    }
}

/* The argument of `first_found`: {files: [...], paths: [...]} */
static void expand_search(Expander *expander, const FcYaml *search, GPtrArray *out)
{
    g_autoptr(GPtrArray) files = new_texts();
    g_autoptr(GPtrArray) paths = new_texts();

    expander->takes_first = true;
    expand_value(expander, fc_yaml_get(search, "files"), NULL, files);
    if (fc_yaml_get(search, "paths"))
        expand_value(expander, fc_yaml_get(search, "paths"), NULL, paths);
    else
        g_ptr_array_add(paths, g_strdup(""));
    for (size_t i = 0; i < files->len && out->len < MAX_PATTERNS; i++) {
        const char *file = files->pdata[i];
        for (size_t k = 0; k < paths->len && out->len < MAX_PATTERNS; k++)
            g_ptr_array_add(out,
                            g_build_filename(*file == FC_TOP ? "" : paths->pdata[k], file, NULL));
    }
}

static void expand_map(Expander *expander, const FcYaml *map, const Keys *keys, GPtrArray *out)
{
    const FcYaml *member = keys && keys->name ? fc_yaml_get(map, keys->name) : NULL;

    if (!keys && fc_yaml_get(map, "files"))
        expand_search(expander, map, out);
    else if (member)
        expand_value(expander, member, keys->next, out);
    else if (!keys || keys->name)
        add_mark(out, FC_ANY_TEXT);
    else
        for (size_t i = 0; i < map->n && expander->n_steps < MAX_STEPS; i++)
            expand_value(expander, fc_yaml_value(map, i), keys->next, out);
}

static void expand_value(Expander *expander, const FcYaml *value, const Keys *keys, GPtrArray *out)
{
    if (!enter(expander, out))
        return;
    if (fc_yaml_is(value, FC_YAML_LIST)) {
        for (size_t i = 0; i < value->n && expander->n_steps < MAX_STEPS; i++)
            expand_value(expander, value->items[i], keys && !keys->name ? keys->next : keys, out);
        if (value->n == 0)
            add_mark(out, FC_ANY_TEXT);
    } else if (fc_yaml_is(value, FC_YAML_MAP)) {
        expand_map(expander, value, keys, out);
    } else if (value && value->template && !value->template->error) {
        expand_node(expander, value->template->root, keys, out);
    } else if (!value || keys || value->template || !*value->text || value->type == FC_YAML_VAULT) {
        add_mark(out, FC_ANY_TEXT);
    } else {
        g_ptr_array_add(out, g_strndup(value->text, strnlen(value->text, MAX_LENGTH)));
    }
    expander->depth--;
}

static void add_folder(GPtrArray *out, const char *folder)
{
    if (folder)
        g_ptr_array_add(out, g_strdup_printf("%c%s.", FC_TOP, folder));
    else
        add_mark(out, FC_ANY_TEXT);
}

static void expand_outsider(Expander *expander, const char *name, const Keys *keys, GPtrArray *out)
{
    FcSpan fact = fc_span_of_string(name);

    if (g_str_equal(name, "ansible_facts") && keys && keys->name)
        fact = fc_span_of_string(keys->name);
    else if (!fc_span_skip(&fact, "ansible_"))
        fact.end = fact.start;

    if (fc_span_is(fact, "os_family"))
        add_mark(out, FC_ANY_FAMILY);
    else if (fc_span_is(fact, "distribution"))
        add_mark(out, FC_ANY_DISTRIBUTION);
    else if (g_str_equal(name, "role_path"))
        add_folder(out, expander->role_path);
    else
        add_folder(out, g_str_equal(name, "playbook_dir") ? expander->playbook_dir : NULL);
}

/* What set_fact gives only under a condition is not known. */
static void expand_name(Expander *expander, const char *name, const Keys *keys, GPtrArray *out)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    fc_scope_find(expander->scope, fc_name_of(name), NULL, found);
    if (found->len == 0)
        expand_outsider(expander, name, keys, out);
    for (size_t i = 0; i < found->len && expander->n_steps < MAX_STEPS; i++) {
        const FcDefinition *definition = found->pdata[i];
        expand_value(expander, definition->value.at, keys, out);
        if (definition->is_optional)
            add_mark(out, FC_ANY_TEXT);
    }
}

static void expand_each(Expander *expander, const FcJinja *first, const Keys *keys, GPtrArray *out)
{
    for (; first && expander->n_steps < MAX_STEPS; first = first->next)
        if (first->kind != FC_JINJA_KEYWORD || g_str_equal(first->text, "files"))
            expand_node(expander, first->kind == FC_JINJA_KEYWORD ? first->first : first, keys,
                        out);
}

static void expand_concatenation(Expander *expander, const FcJinja *first, GPtrArray *out)
{
    g_autoptr(GPtrArray) heads = new_texts();

    g_ptr_array_add(heads, g_strdup(""));
    for (const FcJinja *part = first; part; part = part->next) {
        g_autoptr(GPtrArray) tails = new_texts();
        g_autoptr(GPtrArray) before = g_steal_pointer(&heads);
        expand_node(expander, part, NULL, tails);
        heads = new_texts();
        add_products(before, tails, heads);
        expander->n_steps += (int)heads->len / 2;
        if (expander->n_steps >= MAX_STEPS && part->next) {
            add_mark(out, FC_ANY_TEXT);
            return;
        }
    }
    g_ptr_array_extend_and_steal(out, g_steal_pointer(&heads));
}

static void make_lower(char *text)
{
    for (; *text; text++)
        *text = (char)(*text == FC_ANY_FAMILY         ? FC_ANY_LOWER_FAMILY
                       : *text == FC_ANY_DISTRIBUTION ? FC_ANY_LOWER_DISTRIBUTION
                                                      : g_ascii_tolower(*text));
}

static void expand_filter(Expander *expander, const FcJinja *filter, const Keys *keys,
                          GPtrArray *out)
{
    const FcJinja *argument = filter->first->next;
    size_t start = out->len;

    if (g_str_equal(filter->text, "ternary")) {
        expand_each(expander, argument, keys, out);
    } else if (fc_is_among(filter->text,
                           "lower default d trim string list flatten unique mandatory first")) {
        expand_node(expander, filter->first, keys, out);
        for (size_t i = start; g_str_equal(filter->text, "lower") && i < out->len; i++)
            make_lower(out->pdata[i]);
        if (argument && fc_is_among(filter->text, "default d"))
            expand_node(expander, argument, keys, out);
    } else {
        add_mark(out, FC_ANY_TEXT);
    }
}

static void expand_node(Expander *expander, const FcJinja *node, const Keys *keys, GPtrArray *out)
{
    if (!enter(expander, out))
        return;
    if (node->kind == FC_JINJA_STRING && fc_has_jinja(node->text)) {
        /* The scope keeps the names that it is asked about, so they must last. */
        FcGraph *graph = expander->scope->graph;
        graph->work += FC_WORK_TO_ADD * strlen(node->text);
        expand_node(expander, fc_template_parse(&graph->arena, node->text)->root, keys, out);
    } else if (node->kind == FC_JINJA_STRING || node->kind == FC_JINJA_CONSTANT) {
        g_ptr_array_add(out, g_strndup(node->text, strnlen(node->text, MAX_LENGTH)));
    } else if (node->kind == FC_JINJA_NAME) {
        expand_name(expander, node->text, keys, out);
    } else if (node->kind == FC_JINJA_MEMBER) {
        const FcJinja *key = node->first->next;
        expand_node(expander, node->first,
                    &(Keys){key->kind == FC_JINJA_STRING ? key->text : NULL, keys}, out);
    } else if (node->kind == FC_JINJA_FILTER) {
        expand_filter(expander, node, keys, out);
    } else if (node->kind == FC_JINJA_OPERATOR && fc_is_among(node->text, "~ +")) {
        expand_concatenation(expander, node->first, out);
    } else if (node->kind == FC_JINJA_LIST) {
        expand_each(expander, node->first, keys, out);
    } else if (node->kind == FC_JINJA_CHOICE) {
        expand_node(expander, node->first, keys, out);
        expand_each(expander, node->first->next->next, keys, out);
    } else if (g_strcmp0(fc_jinja_lookup_name(node), "first_found") == 0) {
        expander->takes_first = true;
        expand_each(expander, node->first->next->next, keys, out);
    } else {
        add_mark(out, FC_ANY_TEXT);
    }
    expander->depth--;
}

FcPatterns fc_patterns_of(FcScope *scope, const FcYaml *name, const char *role_path,
                          const char *playbook_dir)
{
    Expander expander = {scope, role_path, .playbook_dir = playbook_dir};
    GPtrArray *texts = new_texts();

    expand_value(&expander, name, NULL, texts);
    scope->graph->work += (size_t)expander.n_steps;
    for (size_t i = 0; i < texts->len; i++)
        g_strstrip(texts->pdata[i]);
    return (FcPatterns){texts, expander.takes_first};
}

void fc_patterns_clear(FcPatterns *patterns)
{
    g_ptr_array_unref(patterns->texts);
}

static bool matches(const char *pattern, const char *path, FcPlatform *platform, int *n_steps);

static bool starts_with_value(const char *path, const char *value, bool is_lower)
{
    for (; *value; value++, path++)
        if (*path != (is_lower ? g_ascii_tolower(*value) : *value))
            return false;
    return true;
}

static bool matches_fact(const char *pattern, const char *path, FcPlatform *platform, int *n_steps)
{
    bool is_family = *pattern == FC_ANY_FAMILY || *pattern == FC_ANY_LOWER_FAMILY;

    for (const char *const *value = is_family ? fc_os_families : fc_distributions; *value;
         value++) {
        if (starts_with_value(path, *value, *pattern >= FC_ANY_LOWER_FAMILY) &&
            matches(pattern + 1, path + strlen(*value), platform, n_steps)) {
            *(is_family ? &platform->family : &platform->distribution) = *value;
            return true;
        }
    }
    return false;
}

static bool matches(const char *pattern, const char *path, FcPlatform *platform, int *n_steps)
{
    for (; *pattern && !strchr(FC_WILDCARDS, *pattern); pattern++, path++)
        if (*path != *pattern)
            return false;
    if (!*pattern || ++*n_steps > MAX_STEPS)
        return !*pattern && !*path;
    if (*pattern != FC_ANY_TEXT)
        return matches_fact(pattern, path, platform, n_steps);
    for (;; path++) {
        if (matches(pattern + 1, path, platform, n_steps))
            return true;
        if (!*path || *path == '/' || *n_steps > MAX_STEPS)
            return false;
    }
}

bool fc_pattern_matches(const char *pattern, const char *path, FcPlatform *platform)
{
    int n_steps = 0;

    *platform = (FcPlatform){0};
    return matches(pattern, path, platform, &n_steps);
}
