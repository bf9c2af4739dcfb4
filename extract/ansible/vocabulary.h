/* What Ansible's names mean: of keywords, modules and variables. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* As in Python, where any letter will do. */
static inline bool fc_is_name_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || (unsigned char)character >= 0x80;
}

/* Whether the word is in a list of words that single spaces separate. */
bool fc_is_among(const char *word, const char *list);

/* Without `ansible.builtin.` or `ansible.legacy.`. */
const char *fc_without_builtin(const char *name);

/* Without any collection. */
const char *fc_short_name(const char *name);

bool fc_is_task_keyword(const char *key);
bool fc_is_play_keyword(const char *key);
bool fc_is_core_module(const char *action);
bool fc_is_deprecated_module(const char *action);
bool fc_is_magic_variable(const char *name);

/* The values of `ansible_os_family` and `ansible_distribution`, each up to a NULL. */
extern const char *const fc_os_families[], *const fc_distributions[];
