/* Options about reading a project. */
#pragma once

typedef struct {
    double parse_timeout;
} FcProjectChoices;
