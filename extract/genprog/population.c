#include "extract/genprog/population.h"

#include "extract/genprog/edit.h"

static void add_edit(FcPopulation *population, const FcEdit *edit, bool compiles)
{
    if (edit->kind <= FC_EDIT_REPLACE)
        population->n_edits[edit->kind] += compiles;
    else
        population->n_other_edits++;

    population->has_templates |= edit->kind == FC_EDIT_TEMPLATE;
    for (int i = 0; i < edit->n_mutated; i++)
        fc_ids_add(population->mutated, edit->ids[i]);
    if (edit->n_mutated > 0)
        fc_ids_add(population->targets, edit->ids[0]);
}

FcPopulation fc_population_of(const FcLog *log)
{
    FcPopulation population = {.mutated = fc_ids_new(), .targets = fc_ids_new()};

    for (size_t i = 0; i < log->members->len; i++) {
        FcMember member = g_array_index(log->members, FcMember, i);
        population.n_uncompilable += !member.compiles;
        for (FcEdit edit; fc_edit_take(&member.name, &edit);)
            add_edit(&population, &edit, member.compiles);
    }
    fc_ids_settle(population.mutated);
    fc_ids_settle(population.targets);
    return population;
}

void fc_population_clear(FcPopulation *population)
{
    g_array_unref(population->mutated);
    g_array_unref(population->targets);
}

/* variant = tab fitness name */
void fc_add_all_targets(const FcLog *log, FcIds *targets)
{
    FcLines lines = {.rest = fc_span_of(log->text)};

    for (FcSpan line; fc_lines_next(&lines, &line);) {
        if (!fc_span_skip(&line, "\t"))
            continue;
        fc_span_take_word(&line);
        for (FcEdit edit; fc_edit_take(&line, &edit);)
            if (edit.n_mutated > 0)
                fc_ids_add(targets, edit.ids[0]);
    }
}
