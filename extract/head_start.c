#include "extract/head_start.h"

#include "corpus/number.h"
#include "extract/genprog/edit.h"
#include "extract/genprog/scale.h"
#include "extract/locate.h"

#include <math.h>

enum { MAX_FUNCTIONS = 5, MAX_VARIANTS = 3 };

typedef struct {
    const FcOwner *owner;
    int n_statements;
    double weight;     /* of them all */
    double top_weight; /* of `top_id`, the first of the heaviest */
    int top_id;
} Suspect;

/* Statements that only failing tests reach come first, however many others a function has. */
static int by_suspicion(const void *first, const void *second)
{
    const Suspect *a = first, *b = second;
    return a->top_weight != b->top_weight ? fc_number_compare(&b->top_weight, &a->top_weight)
                                          : fc_number_compare(&b->weight, &a->weight);
}

/* Without the path files, the statements that GenProg chose to edit stand for the suspicious ones,
 * and weigh the same. */
static GArray *find_suspects(const FcEvidence *evidence)
{
    const FcIds *ids = evidence->faults.ids ? evidence->faults.ids : evidence->population.targets;
    GArray *suspects = g_array_new(false, false, sizeof(Suspect));
    Suspect *last = NULL;

    for (size_t i = 0; evidence->map && i < ids->len; i++) {
        int id = fc_ids_at(ids, i);
        const FcOwner *owner = fc_idmap_owner(evidence->map, id);
        double weight = evidence->faults.ids ? fc_faults_weight(&evidence->faults, id) : NAN;

        if (!owner)
            continue;
        if (!last || last->owner != owner) {
            g_array_append_vals(suspects, &(Suspect){.owner = owner}, 1);
            last = &g_array_index(suspects, Suspect, suspects->len - 1);
        }
        weight = isnan(weight) ? 1 : weight;
        last->n_statements++;
        last->weight += weight;
        if (weight > last->top_weight) {
            last->top_weight = weight;
            last->top_id = id;
        }
    }
    g_array_sort(suspects, by_suspicion);
    return suspects;
}

/* `locate`'s records, as items of the list in `data`. */
static void add_place(void *data, const FcRecord *record)
{
    cJSON *place = cJSON_Duplicate(record->fields, true);
    cJSON_DeleteItemFromObjectCaseSensitive(place, "kind");
    cJSON_AddItemToArray(data, place);
}

static void add_functions(cJSON *list, const FcEvidence *evidence)
{
    g_autoptr(GArray) suspects = find_suspects(evidence);

    for (size_t i = 0; i < MIN(suspects->len, MAX_FUNCTIONS); i++) {
        const Suspect *suspect = &g_array_index(suspects, Suspect, i);
        g_autofree char *edit = g_strdup_printf("d(%d)", suspect->top_id);
        g_autoptr(cJSON) places = cJSON_CreateArray();
        cJSON *item = fc_json_push_object(list);

        fc_locate_edits(evidence->map, edit, (FcSink){.record = add_place, .data = places}, NULL);
        fc_json_add_text(item, "file", fc_json_text(places->child, "file"));
        fc_json_add_text(item, "function", suspect->owner->name);
        double line = fc_json_number(places->child, "line"); /* none if the lowering added it */
        if (isnan(line) && suspect->owner->written)
            line = suspect->owner->written->position.line;
        fc_json_add_number(item, "line", line);
        fc_json_add_number(item, "suspicious_statements", suspect->n_statements);
    }
}

typedef struct {
    FcSpan name;
    double fitness;
    int n_edits;
} Variant;

static int by_merit(const void *first, const void *second)
{
    const Variant *a = first, *b = second;
    return a->fitness != b->fitness ? fc_number_compare(&b->fitness, &a->fitness)
                                    : a->n_edits - b->n_edits;
}

static GArray *rank_improvements(const FcLog *log, const FcFitnessScale *scale)
{
    GArray *variants = g_array_new(false, false, sizeof(Variant));

    for (size_t i = 0; i < log->fitness->len; i++) {
        Variant variant = {.fitness = fc_log_fitness(log, i)};
        if (variant.fitness <= scale->original)
            continue;
        FcSpan rest = variant.name = fc_log_name(log, i);
        for (FcEdit edit; fc_edit_take(&rest, &edit);)
            variant.n_edits++;
        if (variant.n_edits > 0)
            g_array_append_val(variants, variant);
    }
    g_array_sort(variants, by_merit);
    return variants;
}

/* A relative of a better variant mostly adds edits that do nothing. */
static bool shares_an_edit(FcSpan name, GHashTable *shown)
{
    for (FcEdit edit; fc_edit_take(&name, &edit);) {
        g_autofree char *text = fc_span_copy(edit.text);
        if (g_hash_table_contains(shown, text))
            return true;
    }
    return false;
}

static void add_variants(cJSON *list, const FcEvidence *evidence)
{
    FcFitnessScale scale = fc_fitness_scale(evidence->log);
    g_autoptr(GArray) variants = rank_improvements(evidence->log, &scale);
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (size_t i = 0; i < variants->len && cJSON_GetArraySize(list) < MAX_VARIANTS; i++) {
        Variant variant = g_array_index(variants, Variant, i);
        if (shares_an_edit(variant.name, shown))
            continue;
        g_autofree char *name = fc_span_copy(variant.name);
        cJSON *item = fc_json_push_object(list);

        fc_json_add_text(item, "edit", name);
        fc_json_add_number(item, "fitness", variant.fitness);
        fc_json_add_number(item, "gain", fc_number_round(fc_fitness_gain(&scale, variant.fitness)));
        FcSink places = {.record = add_place, .data = cJSON_AddArrayToObject(item, "places")};
        for (FcEdit edit; fc_edit_take(&variant.name, &edit);) {
            char *text = fc_span_copy(edit.text);
            int n_before = cJSON_GetArraySize(places.data);
            if (evidence->map)
                fc_locate_edits(evidence->map, text, places, NULL);
            cJSON_DeleteItemFromArray(places.data, n_before + 1); /* a swap, from its other side */
            g_hash_table_add(shown, text);
        }
    }
}

cJSON *fc_head_start(const FcLog *log, FcParser *parser, FcDiagnostics *diagnostics)
{
    g_autoptr(FcDiagnostics) about_features = fc_diagnostics_new();
    g_auto(FcEvidence) evidence = fc_evidence_gather(log, parser, about_features);
    cJSON *head_start = cJSON_CreateObject();

    if (!evidence.map)
        fc_diagnose(diagnostics, log->path, 0,
                    "the statements cannot be traced to the source, so the head start has no "
                    "places\n`fixcast locate` on the run says why.");
    add_functions(cJSON_AddArrayToObject(head_start, "functions"), &evidence);
    add_variants(cJSON_AddArrayToObject(head_start, "edits"), &evidence);
    return head_start;
}
