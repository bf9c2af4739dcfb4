#include "forest/study/stage.h"

#include <glib.h>

static void report_stage(void *data, size_t done, size_t total)
{
    enum { WHOLE = 1000 };
    const FcStage *stage = data;
    double share =
        stage->start + (stage->end - stage->start) * (double)done / (double)MAX(total, 1);
    fc_progress_report(stage->whole, (size_t)((double)WHOLE * share), WHOLE);
}

FcProgress fc_stage_progress(FcStage *stage)
{
    return (FcProgress){report_stage, stage};
}
