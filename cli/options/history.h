/* Options about mining a history. */
#pragma once

typedef struct {
    const char *fixes;
} FcHistoryChoices;
