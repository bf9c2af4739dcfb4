/* Options about whole experiments. */
#pragma once

typedef struct {
    const char *records;
} FcStudyChoices;
