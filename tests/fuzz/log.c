#include "extract/genprog/log.h"
#include "tests/fuzz/harness.h"

void fuzz(FcSpan text)
{
    size_t choice = fc_span_length(text) % 4;
    fuzz_run(text, choice < 2 ? (int)choice : FC_WHOLE_LOG);
}
