#include "extract/ansible/arguments.h"
#include "tests/fuzz/harness.h"

void fuzz(FcSpan text)
{
    g_autofree char *string = fc_span_copy(text);
    g_autoptr(GArray) arguments = g_array_new(false, false, sizeof(FcArgument));
    g_auto(FcArena) arena = {0};
    const FcYaml *source = fc_yaml_string(&arena, string, &(FcYaml){.line = 1, .column = 1});

    fc_split_arguments(&arena, "shell", string, source, arguments);
    fc_split_arguments(&arena, "copy", string, source, arguments);
    for (size_t i = 0; i < arguments->len; i++)
        g_assert(g_array_index(arguments, FcArgument, i).value->text);
}
