/* Each use of a variable whose initialiser gives another value every time. */
#pragma once

#include "extract/ansible/premises.h"

typedef struct {
    const char *name;
    FcSpot definition;   /* of the name */
    FcSpot cause;        /* the template, in its initialiser */
    const char *through; /* the name that the use itself mentions */
    FcSpot place, task;
    const char *rendered; /* the template file that holds the use, if the place only names one */
    const FcPremise *premises;
    size_t entry_point;
} FcUse;

/* Appends a copy of `use`, with the first four fields filled in, for each such variable that the
 * value at its place takes anything from. The value must just have been evaluated. */
void fc_note_uses(FcScope *scope, FcUse use, GArray *uses);

/* The same for one template, which need not be written at the place. */
void fc_note_template_uses(FcScope *scope, FcUse use, const FcTemplate *template, GArray *uses);
