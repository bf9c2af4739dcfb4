#include "extract/genprog/edit.h"
#include "tests/fuzz/harness.h"

void fuzz(FcSpan text)
{
    FcSpan rest = text, name = fc_name_take(&rest);

    g_assert(name.start <= name.end && rest.start <= rest.end);
    fc_name_starts(text);
    for (FcEdit edit; fc_edit_take(&text, &edit);)
        g_assert(fc_span_length(edit.text) > 0 && edit.n_mutated <= edit.n_ids && edit.n_ids <= 2);
}
