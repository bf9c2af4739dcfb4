/* What a computed name of a file or role may come to, as far as the text shows. */
#pragma once

#include "extract/ansible/scope.h"

/* In a pattern, these stand for what is only known as Ansible runs. */
enum {
    FC_ANY_TEXT = 1,
    FC_ANY_FAMILY,
    FC_ANY_DISTRIBUTION,
    FC_ANY_LOWER_FAMILY,
    FC_ANY_LOWER_DISTRIBUTION,
    FC_TOP, /* at the start: what follows is a path from the top of the project */
};

#define FC_WILDCARDS "\1\2\3\4\5"

typedef struct {
    GPtrArray *texts;
    bool takes_first; /* `first_found` chooses among them */
} FcPatterns;

/* `role_path` and `playbook_dir` are folders, or NULL if they are not known. */
FcPatterns fc_patterns_of(FcScope *scope, const FcYaml *name, const char *role_path,
                          const char *playbook_dir);
void fc_patterns_clear(FcPatterns *patterns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcPatterns, fc_patterns_clear)

/* The facts that a match supposes; NULL for either if it supposes nothing. */
typedef struct {
    const char *family, *distribution;
} FcPlatform;

/* A wildcard matches no slash. */
bool fc_pattern_matches(const char *pattern, const char *path, FcPlatform *platform);
