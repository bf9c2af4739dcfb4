#include "extract/genprog/log.h"
#include "tests/fuzz/harness.h"

void fuzz(FcSpan text)
{
    g_autoptr(FcLog) log = fc_log_from_configuration("input", fuzz_string(text));
    g_autoptr(cJSON) options = fc_settings_to_json(log->settings);

    for (const cJSON *option = options->child; option; option = option->next) {
        const char *name = option->string;
        g_free(fc_settings_text(log->settings, name, NULL));
        fc_settings_number(log->settings, name, 0);
        fc_settings_flag(log->settings, name);
    }
    fuzz_run(text, FC_WHOLE_LOG);
}
