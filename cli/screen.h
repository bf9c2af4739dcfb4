/* Shows the forecasts of `watch` as they change: redrawn in place on a terminal, and otherwise as a
 * record for each change. */
#pragma once

#include "cli/output.h"

typedef struct FcScreen FcScreen;

FcScreen *fc_screen_new(FcOutput *output);
void fc_screen_free(FcScreen *screen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcScreen, fc_screen_free)

void fc_screen_show(FcScreen *screen, const GPtrArray *forecasts);

/* Takes the live view down, so that a message can be written where it was. */
void fc_screen_clear(FcScreen *screen);

/* Leaves the live view where it is, and draws the next one below whatever follows. */
void fc_screen_keep(FcScreen *screen);
