#include "extract/ansible/jinja.h"
#include "tests/fuzz/harness.h"

static void check(const FcTemplate *template)
{
    for (unsigned i = 1; i < template->n_names; i++)
        g_assert(strcmp(template->names[i - 1].text, template->names[i].text) < 0);
    for (unsigned i = 0; i < template->n_mentions; i++)
        g_assert(template->mentions[i]->text);
}

void fuzz(FcSpan text)
{
    g_autofree char *string = fc_span_copy(text);
    g_auto(FcArena) arena = {0};

    fc_has_jinja(string);
    check(fc_template_parse(&arena, string));
    check(fc_condition_parse(&arena, string));
}
