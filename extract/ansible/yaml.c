#include "extract/ansible/yaml.h"

#include "extract/ansible/comments.h"
#include "extract/ansible/scalar.h"
#include "extract/ansible/vocabulary.h"
#include "extract/ansible/yaml_text.h"

#include <yaml.h>

enum { BYTES_PER_VALUE = 32, FEW_PAIRS = 16 };

/* A node, and what it would amount to with its aliases written out. */
typedef struct {
    const FcYaml *node; /* NULL after an error */
    size_t weight;
    int depth;
} Value;

typedef struct {
    FcArena *arena;
    FcSpan text;
    FcDiagnostics *diagnostics;
    yaml_parser_t parser;
    yaml_event_t event;
    const GArray *odd_breaks;
    FcCommentFinder comments;
    GHashTable *anchors; /* of Value */
    GPtrArray *stack;    /* the items of all the collections that are open */
    size_t n_values, n_aliased;
    int last_line;
} Loader;

static Value load_value(Loader *loader, int depth, bool is_unsafe);

static int line_of(const Loader *loader)
{
    return fc_yaml_line(loader->odd_breaks, loader->event.start_mark.line);
}

static int line_at(FcSpan text, size_t offset)
{
    return 1 + fc_span_count((FcSpan){text.start, text.start + offset}, '\n');
}

/* libyaml puts the end of a text on the line after its last. */
static int line_of_error(const Loader *loader, yaml_mark_t mark)
{
    return MIN(fc_yaml_line(loader->odd_breaks, mark.line),
               line_at(loader->text, MAX(fc_span_length(loader->text), 1) - 1));
}

static void report_error(Loader *loader)
{
    const yaml_parser_t *parser = &loader->parser;
    int line = line_of_error(loader, parser->problem_mark),
        opening = line_of_error(loader, parser->context_mark);

    if (parser->error == YAML_MEMORY_ERROR) {
        fc_diagnose(loader->diagnostics, NULL, 0,
                    "there is not enough memory to read it\nSplit it, or --exclude it.");
    } else if (parser->error == YAML_READER_ERROR) {
        line = line_at(loader->text, parser->problem_offset);
        fc_diagnose(loader->diagnostics, NULL, line,
                    "this is not YAML: %s\nSave the file as UTF-8 text.", parser->problem);
    } else if (parser->context && opening != line) {
        fc_diagnose(loader->diagnostics, NULL, line,
                    "this is not YAML: %s, %s that begins on line %d\n"
                    "Check the indentation and the quotes.",
                    parser->problem, parser->context, opening);
    } else {
        fc_diagnose(loader->diagnostics, NULL, line,
                    "this is not YAML: %s\nCheck the indentation and the quotes.", parser->problem);
    }
}

static bool advance(Loader *loader)
{
    yaml_event_delete(&loader->event);
    if (yaml_parser_parse(&loader->parser, &loader->event))
        return true;
    report_error(loader);
    return false;
}

static Value refuse(Loader *loader, const char *message)
{
    fc_diagnose(loader->diagnostics, NULL, line_of(loader), "%s", message);
    return (Value){0};
}

static Value refuse_depth(Loader *loader)
{
    return refuse(loader, "lists and mappings nest more than 100 deep\nFlatten them.");
}

static FcYaml *new_node(Loader *loader, FcYamlType type)
{
    FcYaml node = {.type = type,
                   .line = line_of(loader),
                   .column = (int)loader->event.start_mark.column + 1,
                   .text = ""};
    loader->n_values++;
    return fc_arena_copy(loader->arena, &node, sizeof node);
}

static void parse_template(FcArena *arena, FcYaml *node)
{
    node->has_template = !node->is_unsafe && fc_has_jinja(node->text);
    node->template = node->has_template ? fc_template_parse(arena, node->text) : NULL;
}

FcYaml *fc_yaml_string(FcArena *arena, const char *text, const FcYaml *place)
{
    FcYaml *node = fc_arena_copy(arena, place, sizeof *place);

    node->type = FC_YAML_STRING;
    node->text = text;
    node->n = 0;
    parse_template(arena, node);
    return node;
}

FcYaml *fc_yaml_template(FcArena *arena, const FcTemplate *template, const FcYaml *place)
{
    FcYaml *node = fc_yaml_string(arena, "", place);

    node->text = template->text;
    node->template = template;
    node->has_template = true;
    return node;
}

static bool is_tag(const yaml_char_t *tag, const char *names)
{
    return tag && fc_is_among((const char *)tag, names);
}

static void pass_scalar(Loader *loader)
{
    yaml_mark_t start = loader->event.start_mark, end = loader->event.end_mark;

    fc_comments_pass(&loader->comments, (FcYamlMark){start.line, start.column},
                     (FcYamlMark){end.line, end.column});
    loader->last_line = fc_yaml_line(loader->odd_breaks, end.line) - (end.column == 0);
}

/* "\0" would end the string, so it stays an escape. */
static const char *text_of_scalar(Loader *loader)
{
    const char *start = (const char *)loader->event.data.scalar.value;
    FcSpan text = {start, start + loader->event.data.scalar.length};

    if (strlen(start) == fc_span_length(text))
        return fc_arena_text(loader->arena, text);
    g_autoptr(GString) joined = g_string_new(start);
    while ((start += strlen(start) + 1) <= text.end)
        g_string_append(g_string_append(joined, "\\0"), start);
    return fc_arena_text(loader->arena, fc_span_of(joined));
}

static Value load_scalar(Loader *loader, bool is_unsafe)
{
    const yaml_char_t *tag = loader->event.data.scalar.tag;
    const char *text = (const char *)loader->event.data.scalar.value;
    FcYaml *node = new_node(loader, FC_YAML_STRING);

    pass_scalar(loader);
    node->last_line = loader->last_line;
    node->is_unsafe = is_unsafe || is_tag(tag, "!unsafe");
    if (is_tag(tag, "!vault !vault-encrypted") || g_str_has_prefix(text, FC_VAULT_HEADER)) {
        node->type = FC_YAML_VAULT;
        node->text = "(vault)";
        return (Value){node, 1, 0};
    }
    node->text = text_of_scalar(loader);
    if (loader->event.data.scalar.plain_implicit ||
        is_tag(tag, YAML_INT_TAG " " YAML_BOOL_TAG " " YAML_FLOAT_TAG " " YAML_NULL_TAG))
        fc_scalar_resolve(loader->arena, node);
    parse_template(loader->arena, node);
    return (Value){node, 1 + loader->event.data.scalar.length / BYTES_PER_VALUE, 0};
}

static Value load_alias(Loader *loader, int depth)
{
    const Value *value = g_hash_table_lookup(loader->anchors, loader->event.data.alias.anchor);

    loader->last_line = line_of(loader);
    if (!value)
        return refuse(loader, "an alias names no anchor, or the value that it is in\n"
                              "Put the anchor on an earlier value.");
    loader->n_aliased += value->weight;
    if (loader->n_aliased > FC_MAX_ALIASED_VALUES)
        return refuse(loader, "aliases stand for more than 1,000,000 values\n"
                              "Use variables in their place.");
    return depth + value->depth > FC_MAX_YAML_DEPTH ? refuse_depth(loader) : *value;
}

/* The pairs of a map as they are gathered. A later one replaces an earlier one of the same key. */
typedef struct {
    FcYaml *map;
    GHashTable *places; /* by key, from 1; NULL for a small map */
} Pairs;

static GHashTable *new_places(size_t most)
{
    return most > FEW_PAIRS ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
}

/* Gives the key that was there before, if any. */
static const FcYaml *put_pair(Pairs *pairs, const FcYaml *key, const FcYaml *value)
{
    FcYaml *map = pairs->map;
    size_t place = 0;

    if (pairs->places) {
        place = GPOINTER_TO_SIZE(g_hash_table_lookup(pairs->places, key->text));
        place = place > 0 ? place - 1 : map->n;
        g_hash_table_insert(pairs->places, (void *)key->text, GSIZE_TO_POINTER(place + 1));
    }
    while (!pairs->places && place < map->n &&
           !g_str_equal(fc_yaml_key(map, place)->text, key->text))
        place++;

    const FcYaml *earlier = place < map->n ? fc_yaml_key(map, place) : NULL;
    map->n += !earlier;
    map->items[2 * place] = key;
    map->items[2 * place + 1] = value;
    return earlier;
}

static bool is_merge(const FcYaml *key, const FcYaml *value)
{
    return g_str_equal(key->text, "<<") && !fc_yaml_is_scalar(value);
}

/* Merged pairs go first, the last source first, so that the ones that win are put last.
 * Gives their number, and without `pairs` only counts them. */
static size_t put_merged(Pairs *pairs, const FcYaml **items, size_t n_items)
{
    size_t n_merged = 0;

    for (size_t i = 0; i < n_items; i += 2) {
        for (size_t k = is_merge(items[i], items[i + 1]) ? fc_yaml_count(items[i + 1]) : 0;
             k-- > 0;) {
            const FcYaml *source = fc_yaml_item(items[i + 1], k);
            for (size_t p = 0; source->type == FC_YAML_MAP && p < source->n; p++, n_merged++)
                if (pairs)
                    put_pair(pairs, fc_yaml_key(source, p), fc_yaml_value(source, p));
        }
    }
    return n_merged;
}

/* The map's own pairs, in the place of `items`; gives how many items are left. */
static size_t drop_repeats(Loader *loader, const FcYaml **items, size_t n_items)
{
    g_autoptr(GHashTable) places = new_places(n_items / 2);
    Pairs pairs = {&(FcYaml){.items = items}, places};

    for (size_t i = 0; i < n_items; i += 2) {
        const FcYaml *key = items[i];
        if (!fc_yaml_is_scalar(key)) {
            fc_diagnose(loader->diagnostics, NULL, key->line,
                        "a value that begins with {{ is read as a mapping, and is left out\n"
                        "Put it in quotes.");
        } else if (!is_merge(key, items[i + 1])) {
            const FcYaml *earlier = put_pair(&pairs, key, items[i + 1]);
            if (earlier)
                fc_diagnose(loader->diagnostics, NULL, key->line,
                            "the key '%s' is also on line %d, and this one wins\n"
                            "Remove one of them.",
                            key->text, earlier->line);
        }
    }
    return 2 * (size_t)pairs.map->n;
}

static void fill_map(Loader *loader, FcYaml *map, const FcYaml **items, size_t n_items)
{
    size_t most = n_items / 2 + put_merged(NULL, items, n_items);
    g_autoptr(GHashTable) places = new_places(most);
    Pairs pairs = {map, places};

    map->items = fc_arena_new(loader->arena, const FcYaml *, 2 * most);
    put_merged(&pairs, items, n_items);
    n_items = drop_repeats(loader, items, n_items);
    for (size_t i = 0; i < n_items; i += 2)
        put_pair(&pairs, items[i], items[i + 1]);
}

static void fill_collection(Loader *loader, FcYaml *node, size_t base)
{
    size_t n_items = loader->stack->len - base;
    const FcYaml **items = (const FcYaml **)loader->stack->pdata + base;

    if (node->type == FC_YAML_MAP) {
        fill_map(loader, node, items, n_items);
    } else {
        node->items = fc_arena_copy(loader->arena, items, n_items * sizeof(void *));
        node->n = (unsigned)n_items;
    }
    for (size_t i = 0; i < node->n; i++)
        node->has_template |= fc_yaml_child(node, i)->has_template;
    node->last_line = MAX(node->line, loader->last_line);
    g_ptr_array_set_size(loader->stack, (int)base);
}

static Value load_collection(Loader *loader, FcYamlType type, int depth, bool is_unsafe)
{
    FcYaml *node = new_node(loader, type);
    Value whole = {node, 1, 1};
    size_t base = loader->stack->len;

    if (depth >= FC_MAX_YAML_DEPTH)
        return refuse_depth(loader);
    while (advance(loader)) {
        if (loader->event.type == YAML_SEQUENCE_END_EVENT ||
            loader->event.type == YAML_MAPPING_END_EVENT) {
            fill_collection(loader, node, base);
            return whole;
        }
        Value item = load_value(loader, depth + 1, is_unsafe);
        if (!item.node)
            break;
        g_ptr_array_add(loader->stack, (void *)item.node);
        whole.weight += item.weight;
        whole.depth = MAX(whole.depth, item.depth + 1);
    }
    return (Value){0};
}

/* The value that begins with the current event. */
static Value load_value(Loader *loader, int depth, bool is_unsafe)
{
    const yaml_event_t *event = &loader->event;

    if (event->type == YAML_ALIAS_EVENT)
        return load_alias(loader, depth);

    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    bool is_map = event->type == YAML_MAPPING_START_EVENT;
    const yaml_char_t *tag =
        is_map ? event->data.mapping_start.tag : event->data.sequence_start.tag;
    char *anchor = g_strdup((const char *)(is_scalar ? event->data.scalar.anchor
                                           : is_map  ? event->data.mapping_start.anchor
                                                     : event->data.sequence_start.anchor));
    Value value = is_scalar ? load_scalar(loader, is_unsafe)
                            : load_collection(loader, is_map ? FC_YAML_MAP : FC_YAML_LIST, depth,
                                              is_unsafe || is_tag(tag, "!unsafe"));
    if (anchor)
        g_hash_table_insert(loader->anchors, anchor,
                            fc_arena_copy(loader->arena, &value, sizeof value));
    return value;
}

/* The first document that is not empty. */
static const FcYaml *load_stream(Loader *loader)
{
    const FcYaml *root = new_node(loader, FC_YAML_NULL);

    while (advance(loader)) {
        if (loader->event.type == YAML_STREAM_END_EVENT)
            return root;
        if (loader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        int line = line_of(loader);
        const FcYaml *document = advance(loader) ? load_value(loader, 0, false).node : NULL;
        if (!document)
            break;
        if (root->type == FC_YAML_NULL)
            root = document;
        else if (document->type != FC_YAML_NULL)
            fc_diagnose(loader->diagnostics, NULL, line,
                        "another YAML document begins, and is left out\n"
                        "Ansible reads one from each file: remove this ---.");
    }
    return NULL;
}

static const FcYaml *load_text(Loader *loader)
{
    if (fc_yaml_has_long_directives(loader->text))
        return refuse(loader, "its %TAG directives pass 1,000 bytes\nRemove them.").node;
    if (!yaml_parser_initialize(&loader->parser)) {
        report_error(loader);
        return NULL;
    }
    yaml_parser_set_input_string(&loader->parser, (const unsigned char *)loader->text.start,
                                 fc_span_length(loader->text));
    yaml_parser_set_encoding(&loader->parser, YAML_UTF8_ENCODING); /* as Ansible takes no other */
    const FcYaml *root = load_stream(loader);
    yaml_event_delete(&loader->event);
    yaml_parser_delete(&loader->parser);
    return root;
}

FcYamlFile fc_yaml_parse(FcArena *arena, FcSpan text, FcDiagnostics *diagnostics)
{
    g_autoptr(GArray) comments = g_array_new(false, false, sizeof(FcComment));
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) stack = g_ptr_array_sized_new(FEW_PAIRS);
    g_autoptr(GArray) odd_breaks = fc_yaml_odd_breaks(text);
    Loader loader = {arena,
                     text,
                     diagnostics,
                     .odd_breaks = odd_breaks,
                     .comments = fc_comment_finder(arena, text, odd_breaks, comments),
                     .anchors = anchors,
                     .stack = stack};
    const FcYaml *root = load_text(&loader);

    fc_comments_finish(&loader.comments);
    return (FcYamlFile){root,
                        fc_arena_copy(arena, comments->data, comments->len * sizeof(FcComment)),
                        comments->len, loader.n_values};
}

const FcYaml *fc_yaml_get(const FcYaml *map, const char *key)
{
    for (size_t i = 0; fc_yaml_is(map, FC_YAML_MAP) && i < map->n; i++)
        if (*fc_yaml_key(map, i)->text == *key && g_str_equal(fc_yaml_key(map, i)->text, key))
            return fc_yaml_value(map, i);
    return NULL;
}

bool fc_yaml_is_true(const FcYaml *node)
{
    return node && fc_is_among(node->text, "True true TRUE yes Yes YES on y 1");
}
