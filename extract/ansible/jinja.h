/* Jinja templates and bare conditions: parsed, and never evaluated. */
#pragma once

#include "extract/ansible/arena.h"

enum { FC_MAX_JINJA_DEPTH = 100 };

typedef enum {
    FC_JINJA_STRING,   /* also the text between two tags */
    FC_JINJA_CONSTANT, /* a number, true, false or none */
    FC_JINJA_NAME,
    FC_JINJA_MEMBER,   /* object, key */
    FC_JINJA_CALL,     /* callee, arguments */
    FC_JINJA_FILTER,   /* operand, arguments */
    FC_JINJA_TEST,     /* operand, arguments */
    FC_JINJA_KEYWORD,  /* the value of a named argument */
    FC_JINJA_OPERATOR, /* operands; a template is a "~" of its parts */
    FC_JINJA_CHOICE,   /* value, condition, and perhaps the other value */
    FC_JINJA_LIST,
    FC_JINJA_OTHER, /* a dictionary, a slice, a local name, or the body of a statement */
} FcJinjaKind;

/* A chain of operators or filters nests without limit, so a walk must bound its own depth. */
typedef struct FcJinja FcJinja;
struct FcJinja {
    FcJinjaKind kind;
    bool is_only_tested; /* a name before `is defined` or the like, whose value is not used */
    const char *text;
    const char *member; /* of a name: the constant key that is taken from it at once */
    const char *unless; /* of a name: `x`, if it stands in `x | default(...)` */
    FcJinja *first, *next;
};

/* A variable's name. It is looked up far more often than it is parsed, so it keeps its hash. */
typedef struct {
    const char *text;
    unsigned hash;
} FcName;

static inline FcName fc_name_of(const char *text)
{
    return (FcName){text, g_str_hash(text)};
}

typedef struct {
    const char *text;
    unsigned hash, length; /* of the text */
    bool is_condition;
    const char *error; /* if it does not parse; what came before the error is still listed */
    const FcJinja *root;

    const FcJinja **mentions; /* each place that reads a variable */
    const FcName *names;      /* those variables, sorted, once each */
    const char **impurities;  /* such as "lookup 'pipe'", sorted, once each */
    unsigned n_mentions, n_names, n_impurities, n_filters, n_lookups;

    const char *volatility; /* what makes it differ from one moment to the next, or NULL */
    const char *unless;     /* `x`, if all of that stands in `x | default(...)` */
} FcTemplate;

/* Whether Ansible would treat the string as a template. */
bool fc_has_jinja(const char *text);

/* Both keep `text`, which must live as long as the arena. */
const FcTemplate *fc_template_parse(FcArena *arena, const char *text);
const FcTemplate *fc_condition_parse(FcArena *arena, const char *text);

/* For a call of `lookup`, `query` or `q`: the plug-in's short name, or "" if it is computed. */
const char *fc_jinja_lookup_name(const FcJinja *call);
