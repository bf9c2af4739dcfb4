#include "cli/suggest.h"

#include <stdbool.h>

/* Whether so many insertions, deletions, changes and swaps turn one into the other. */
static bool is_within(const char *first, const char *second, int n_edits)
{
    while (*first && g_ascii_tolower(*first) == *second) {
        first++;
        second++;
    }
    if (!*first || !*second || n_edits == 0)
        return strlen(first) + strlen(second) <= (size_t)n_edits;
    return is_within(first + 1, second, n_edits - 1) || is_within(first, second + 1, n_edits - 1) ||
           is_within(first + 1, second + 1, n_edits - 1) ||
           (first[0] == second[1] && first[1] == second[0] &&
            is_within(first + 2, second + 2, n_edits - 1));
}

const char *fc_suggest(const char *typed, const GPtrArray *words)
{
    size_t length = strlen(typed);

    for (int n_edits = 0; n_edits <= (length > 4 ? 2 : 1); n_edits++)
        for (size_t i = 0; i < words->len; i++)
            if (is_within(typed, words->pdata[i], n_edits))
                return words->pdata[i];
    for (size_t i = 0; i < words->len && length > 2; i++)
        if (strstr(words->pdata[i], typed))
            return words->pdata[i];
    return NULL;
}
