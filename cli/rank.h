/* `predict` on rows of code. */
#pragma once

#include "cli/command.h"
#include "forest/study/ranking.h"

/* `model` is the user's, or NULL. */
bool fc_predict_code(const FcContext *context, const FcTable *table, const FcModel *model,
                     GError **error);
