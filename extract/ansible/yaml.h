/* A YAML 1.1 document as Ansible loads it: typed, with aliases shared and merges done. */
#pragma once

#include "corpus/diagnostic.h"
#include "extract/ansible/jinja.h"

enum { FC_MAX_YAML_DEPTH = 100, FC_MAX_ALIASED_VALUES = 1000000 };

#define FC_VAULT_HEADER "$ANSIBLE_VAULT;"

typedef enum {
    FC_YAML_NULL,
    FC_YAML_BOOL,
    FC_YAML_INT,
    FC_YAML_FLOAT,
    FC_YAML_STRING,
    FC_YAML_VAULT, /* its text is a placeholder: the contents are never kept */
    FC_YAML_LIST,
    FC_YAML_MAP,
} FcYamlType;

typedef struct FcYaml FcYaml;
struct FcYaml {
    FcYamlType type;
    bool has_template; /* here or anywhere inside */
    bool is_unsafe;
    int line, column, last_line; /* from 1 */
    unsigned n;                  /* items of a list, or pairs of a map */
    const char *text;            /* as Python prints the value; "" for null, a list or a map */
    union {
        const FcTemplate *template; /* of a string, if it is one */
        const FcYaml **items;       /* a map has each key before its value */
    };
};

typedef struct {
    int line;
    const char *text; /* after the # */
} FcComment;

typedef struct {
    const FcYaml *root; /* NULL if the text cannot be loaded */
    const FcComment *comments;
    size_t n_comments, n_values;
} FcYamlFile;

/* The text has been through fc_yaml_mend. Diagnostics name no file. */
FcYamlFile fc_yaml_parse(FcArena *arena, FcSpan text, FcDiagnostics *diagnostics);

/* A string that stands where `place` does, with its template parsed. */
FcYaml *fc_yaml_string(FcArena *arena, const char *text, const FcYaml *place);

/* The same for a template that is parsed already. */
FcYaml *fc_yaml_template(FcArena *arena, const FcTemplate *template, const FcYaml *place);

static inline bool fc_yaml_is(const FcYaml *node, FcYamlType type)
{
    return node && node->type == type;
}

static inline bool fc_yaml_is_scalar(const FcYaml *node)
{
    return node && node->type < FC_YAML_LIST;
}

static inline const FcYaml *fc_yaml_key(const FcYaml *map, size_t i)
{
    return map->items[2 * i];
}

static inline const FcYaml *fc_yaml_value(const FcYaml *map, size_t i)
{
    return map->items[2 * i + 1];
}

/* The items of a list, or the values of a map. */
static inline const FcYaml *fc_yaml_child(const FcYaml *node, size_t i)
{
    return node->type == FC_YAML_MAP ? fc_yaml_value(node, i) : node->items[i];
}

/* Ansible takes one value wherever it takes a list of them, and null for none. */
static inline size_t fc_yaml_count(const FcYaml *node)
{
    return !node || node->type == FC_YAML_NULL ? 0 : node->type == FC_YAML_LIST ? node->n : 1;
}

static inline const FcYaml *fc_yaml_item(const FcYaml *node, size_t i)
{
    return node->type == FC_YAML_LIST ? node->items[i] : node;
}

/* NULL unless `map` is a map with that key. */
const FcYaml *fc_yaml_get(const FcYaml *map, const char *key);

/* Whether Ansible reads it as true without a template. */
bool fc_yaml_is_true(const FcYaml *node);
