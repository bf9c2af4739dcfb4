#include "extract/ansible/document.h"
#include "extract/ansible/yaml_text.h"
#include "tests/fuzz/harness.h"

void fuzz(FcSpan text)
{
    g_autoptr(GString) copy = fuzz_string(text);
    fc_yaml_mend(copy);
    fc_document_free(fc_document_parse(fc_span_of(copy), true));
}
