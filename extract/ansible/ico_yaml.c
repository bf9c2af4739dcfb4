/* These follow ansiblemetrics to the letter, down to what Python takes as false. */
#include "extract/ansible/ico.h"
#include "extract/ansible/vocabulary.h"

#include <math.h>

typedef struct {
    double *metrics;
    FcArena arena;
    GString *buffer;
    GHashTable *words, *names, *roles; /* each counts its keys */
    size_t n_words;
} Tally;

static bool is_falsy(const FcYaml *node)
{
    if (!fc_yaml_is_scalar(node))
        return node->n == 0;
    return node->type == FC_YAML_STRING
               ? !*node->text
               : !*node->text || fc_is_among(node->text, "False 0 0.0 -0.0");
}

static bool is_condition_key(const char *key)
{
    return fc_is_among(key, "when changed_when failed_when");
}

/* Counts the text that is in the buffer. */
static void count_in(Tally *tally, GHashTable *counts)
{
    size_t *count = g_hash_table_lookup(counts, tally->buffer->str);

    if (!count) {
        count = fc_arena_new(&tally->arena, size_t, 1);
        g_hash_table_insert(counts, (void *)fc_arena_text(&tally->arena, fc_span_of(tally->buffer)),
                            count);
    }
    ++*count;
}

static bool is_space(const char *at)
{
    return (unsigned char)*at < 0x80 ? g_ascii_isspace(*at) || *at == '\v'
                                     : g_unichar_isspace(g_utf8_get_char(at));
}

/* Appends the next word to the buffer. */
static bool take_word(Tally *tally, const char **text)
{
    const char *start = *text;

    while (is_space(start))
        start = g_utf8_next_char(start);
    for (*text = start; **text && !is_space(*text);)
        *text = g_utf8_next_char(*text);
    g_string_append_len(tally->buffer, start, *text - start);
    return *text > start;
}

static void count_words(Tally *tally, const FcYaml *scalar)
{
    size_t n = 0;

    for (const char *at = scalar->text;
         g_string_truncate(tally->buffer, 0) && take_word(tally, &at); n++)
        count_in(tally, tally->words);
    tally->n_words += n;
    tally->metrics[FC_NUM_TOKENS] += (double)MAX(n, 1);
}

static void count_key(Tally *tally, const FcYaml *key)
{
    static const char *const includes[] = {"import_playbook", "import_role",  "import_tasks",
                                           "include",         "include_role", "include_tasks",
                                           "include_vars"};
    double *metrics = tally->metrics;
    FcSpan name = fc_span_of_string(key->text);

    /* The key 80 and the word "80" are different words. */
    g_string_append(g_string_assign(tally->buffer, key->type == FC_YAML_STRING ? "" : "\n"),
                    key->text);
    count_in(tally, tally->words);
    tally->n_words++;
    metrics[FC_NUM_KEYS]++;
    metrics[FC_NUM_TOKENS]++;
    metrics[FC_NUM_LOOPS] += fc_span_is(name, "loop") || fc_span_starts(name, "with_");
    metrics[FC_NUM_DEPRECATED_KEYWORDS] +=
        fc_is_among(key->text, "accelerate accelerate_ipv6 accelerate_port always_run args");
    fc_span_skip(&name, "ansible.builtin.");
    for (size_t i = 0; *name.start == 'i' && i < G_N_ELEMENTS(includes); i++)
        metrics[FC_NUM_IMPORT_PLAYBOOK + i] += fc_span_is(name, includes[i]);
}

/* How many of the words in `text` are in the list. */
static int count_listed(Tally *tally, const char *text, const char *list)
{
    int n = 0;

    while (*text) {
        const char *start = text;
        while (fc_is_name_character(*text))
            text++;
        n += fc_is_among(
            g_string_append_len(g_string_truncate(tally->buffer, 0), start, text - start)->str,
            list);
        text += text == start;
    }
    return n;
}

static int count_comparison_signs(const char *text)
{
    int n = 0;

    while ((text = strpbrk(text, "=!<>"))) {
        bool is_double = text[1] == '=';
        n += is_double || *text == '<' || *text == '>';
        text += 1 + is_double;
    }
    return n;
}

/* Moves past white space, digits and white space, if there are digits. */
static bool skip_integer(const char **at)
{
    const char *digits = *at + strspn(*at, " \t\n"), *end = digits + strspn(digits, "0123456789");
    *at = end + strspn(end, " \t\n");
    return end > digits;
}

/* {{ integer operator integer }} */
static int count_sums(const char *text)
{
    int n = 0;

    for (const char *tag = strstr(text, "{{"); tag; tag = strstr(tag + 1, "{{")) {
        const char *at = tag + 2;
        if (!skip_integer(&at) || !*at || !strchr("+-/%*", *at))
            continue;
        at += 1 + (at[1] == *at && (*at == '/' || *at == '*'));
        n += skip_integer(&at) && g_str_has_prefix(at, "}}");
    }
    return n;
}

/* A scalar, under the key of its mapping or of its list. */
static void count_pair(Tally *tally, const char *key, const FcYaml *value)
{
    double *metrics = tally->metrics;
    const char *tag = strstr(value->text, "{{");

    metrics[FC_NUM_MATH_OPERATIONS] += tag ? count_sums(tag) : 0;
    if (is_condition_key(key)) {
        metrics[FC_NUM_CONDITIONS] += value->type == FC_YAML_BOOL
                                          ? 1
                                          : count_listed(tally, value->text, "is in not") +
                                                count_comparison_signs(value->text);
        metrics[FC_NUM_DECISIONS] += count_listed(tally, value->text, "and or not");
    } else if (g_str_equal(key, "name")) {
        metrics[FC_NUM_NAMES_WITH_VARS] += tag && tag[2] && strstr(tag + 3, "}}");
        g_string_truncate(tally->buffer, 0);
        for (const char *at = value->text; take_word(tally, &at);)
            continue;
        count_in(tally, tally->names);
    } else if (fc_is_among(key, "role roles")) {
        g_string_assign(tally->buffer, value->text);
        count_in(tally, tally->roles);
    }
    metrics[FC_NUM_PROMPTS] += g_str_equal(key, "prompt");
}

static void walk(Tally *tally, const char *key, const FcYaml *node, bool is_in_vars)
{
    double *metrics = tally->metrics;

    if (fc_yaml_is_scalar(node)) {
        if (!is_falsy(node))
            count_words(tally, node);
        if (node->type != FC_YAML_NULL)
            count_pair(tally, key, node);
        metrics[FC_NUM_FILTERS] += node->template ? node->template->n_filters : 0;
        metrics[FC_NUM_LOOKUPS] += node->template ? node->template->n_lookups : 0;
        return;
    }
    if (node->type == FC_YAML_LIST && is_condition_key(key) && node->n > 0)
        metrics[FC_NUM_DECISIONS] += node->n - 1;
    for (size_t i = 0; i < node->n; i++) {
        const FcYaml *child = fc_yaml_child(node, i);
        if (node->type == FC_YAML_LIST) {
            walk(tally, key, child, is_in_vars);
            continue;
        }
        const char *name = fc_yaml_key(node, i)->text;
        bool is_vars = g_str_equal(name, "vars");
        count_key(tally, fc_yaml_key(node, i));
        if (!is_in_vars && (is_vars || g_str_equal(name, "register")) && !is_falsy(child))
            metrics[FC_NUM_VARS] += is_vars ? MAX(child->n, 1) : 1;
        walk(tally, name, child, is_in_vars || is_vars);
    }
}

static double entropy_of(const Tally *tally)
{
    GHashTableIter words;
    double entropy = 0;

    g_hash_table_iter_init(&words, tally->words);
    for (void *count; g_hash_table_iter_next(&words, NULL, &count);) {
        double share = (double)*(size_t *)count / (double)tally->n_words;
        entropy -= share * log2(share);
    }
    return nearbyint(entropy * 100) / 100 + 0.0;
}

static void count_comments(const FcYamlFile *yaml, double *metrics)
{
    static const char *const marks[] = {"TODO",    "FIXME", "HACK",   "XXX",
                                        "CHECKME", "DOCME", "TESTME", "PENDING"};

    for (size_t i = 0; i < yaml->n_comments; i++) {
        bool is_suspicious = false;
        for (size_t k = 0; k < G_N_ELEMENTS(marks); k++)
            is_suspicious |= strstr(yaml->comments[i].text, marks[k]) != NULL;
        metrics[FC_LINES_COMMENT] += *yaml->comments[i].text != '\0';
        metrics[FC_NUM_SUSPICIOUS_COMMENTS] += is_suspicious;
    }
}

void fc_measure_yaml(const FcYamlFile *yaml, double *metrics)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GHashTable) words = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) roles = g_hash_table_new(g_str_hash, g_str_equal);
    Tally tally = {metrics, {0}, buffer, words, names, roles, 0};
    GHashTableIter each_name;

    walk(&tally, "", yaml->root, false);
    count_comments(yaml, metrics);
    metrics[FC_TEXT_ENTROPY] = entropy_of(&tally);
    metrics[FC_NUM_ROLES] = g_hash_table_size(roles);
    g_hash_table_iter_init(&each_name, names);
    for (void *count; g_hash_table_iter_next(&each_name, NULL, &count);)
        metrics[FC_NUM_UNIQUE_NAMES] += *(size_t *)count == 1;
    fc_arena_clear(&tally.arena);
}
