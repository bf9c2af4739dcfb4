/* The man page and the shells' completions, from the tables of commands and options. */
#pragma once

#include <glib.h>

void fc_write_man_page(GString *out);
void fc_write_bash_completion(GString *out);
void fc_write_zsh_completion(GString *out);
void fc_write_fish_completion(GString *out);
