/* Options about Ansible graphs. */
#pragma once

typedef struct {
    const char *format;
} FcGraphChoices;
