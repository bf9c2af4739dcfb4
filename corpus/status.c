#include "corpus/status.h"

#include <glib.h>

static const char *const status_names[] = {
    [FC_INCOMPLETE] = "incomplete",
    [FC_REPAIRED] = "repaired",
    [FC_NOT_REPAIRED] = "not-repaired",
    [FC_ABORTED] = "aborted",
};

const char *fc_status_name(FcStatus status)
{
    return status_names[status];
}

FcStatus fc_status_named(const char *name)
{
    for (FcStatus status = 0; name && status < G_N_ELEMENTS(status_names); status++)
        if (g_ascii_strcasecmp(name, status_names[status]) == 0)
            return status;
    return FC_INCOMPLETE;
}

FcStatus fc_status_combine(FcStatus first, FcStatus second)
{
    static const int precedence[] = {
        [FC_ABORTED] = 0, [FC_NOT_REPAIRED] = 1, [FC_INCOMPLETE] = 2, [FC_REPAIRED] = 3};
    return precedence[first] >= precedence[second] ? first : second;
}

const char *fc_counting_name(FcCounting counting)
{
    return counting == FC_COUNTS_LOWERED ? "lowered" : "written";
}

bool fc_counting_named(const char *name, FcCounting *counting)
{
    *counting = g_ascii_strcasecmp(name, "lowered") == 0 ? FC_COUNTS_LOWERED : FC_COUNTS_WRITTEN;
    return g_ascii_strcasecmp(name, fc_counting_name(*counting)) == 0;
}
