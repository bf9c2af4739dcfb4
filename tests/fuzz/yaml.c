#include "extract/ansible/document.h"
#include "extract/ansible/yaml_text.h"
#include "tests/fuzz/harness.h"

void fuzz(FcSpan text)
{
    g_autoptr(GString) copy = fuzz_string(text);
    fc_yaml_mend(copy);
    FcDocument *document = fc_document_parse(fc_span_of(copy));
    fc_document_metrics(document);
    fc_document_free(document);
}
