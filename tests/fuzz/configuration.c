#include "extract/genprog/log.h"
#include "tests/fuzz/harness.h"

void fuzz(FcSpan text)
{
    g_autoptr(FcLog) log = fc_log_from_configuration("input", fuzz_string(text));

    for (size_t i = 0; i < log->settings->len; i++) {
        g_autofree char *name = fc_settings_name(log->settings, i);
        g_free(fc_settings_text(log->settings, name, NULL));
        fc_settings_number(log->settings, name, 0);
        fc_settings_flag(log->settings, name);
    }
    fuzz_run(text, FC_WHOLE_LOG);
}
