#include "extract/unstarted.h"

#include "extract/genprog/diagnosis.h"
#include "extract/source/file.h"

#include <math.h>

static GString *read_in(const char *home, const char *name)
{
    g_autofree char *path = home ? fc_path_in(home, name) : NULL;
    return path ? fc_read_file(path, NULL) : NULL;
}

static void add_count(GString *options, const char *name, double count)
{
    if (!isnan(count))
        g_string_append_printf(options, "%s %.0f\n", name, count);
}

/* BugZoo keeps the counts in problem.json, and the list of files under another name. Never
 * configuration-oracle, which points at the developers' fix. A later option replaces an earlier. */
static FcLog *configure(const char *home, double n_failing, double n_passing)
{
    GString *options = g_string_new("--program bugged-program.txt\n--prefix preprocessed\n");
    g_autoptr(GString) given = read_in(home, "configuration-default");
    g_autoptr(GString) list = read_in(home, "bugged-program.txt");
    g_autoptr(GString) text = read_in(home, "problem.json");
    g_autoptr(cJSON) json = text ? fc_json_parse(text->str, text->len, NULL) : NULL;
    const cJSON *problem = fc_json_member(json, "problem");
    g_autofree char *path = fc_path_in(home ? home : ".", "configuration-default");

    add_count(options, "--neg-tests", n_failing);
    add_count(options, "--pos-tests", n_passing);
    add_count(options, "--neg-tests", fc_json_number(problem, "negative_tests"));
    add_count(options, "--pos-tests", fc_json_number(problem, "positive_tests"));
    g_string_append_printf(options, "%s\n", given ? given->str : "");
    if (!list)
        g_string_append(options, "--program preprocessed/manifest.txt\n");
    return fc_log_from_configuration(path, options);
}

static bool has_sources(const GArray *files)
{
    for (size_t i = 0; i < files->len; i++)
        if (!g_array_index(files, FcProgramFile, i).source)
            return false;
    return files->len > 0;
}

static int last_id_of(const FcIdMap *map)
{
    for (size_t i = map->owners->len; i-- > 0;) {
        const FcIds *ids = fc_idmap_at(map, i)->ids;
        if (ids->len > 0)
            return fc_ids_at(ids, ids->len - 1);
    }
    return 0;
}

/* As today's GenProg numbers them, unless the diagnosis shows that another build was used. */
static FcIdMap *number_sources(const GArray *files, const FcDiagnosis *diagnosis, FcParser *parser,
                               FcDiagnostics *diagnostics)
{
    g_autoptr(FcIdMap) usual =
        fc_idmap_of_sources(files, FC_NUMBERING_GAPPED, FC_CIL_PATCHED, parser, diagnostics);

    if (!usual || !diagnosis->ids || last_id_of(usual) == diagnosis->last_id)
        return g_steal_pointer(&usual);
    g_autoptr(FcIdMap) other =
        fc_idmap_of_sources(files, FC_NUMBERING_GAPPED, FC_CIL_RELEASED, parser, diagnostics);
    return other && last_id_of(other) == diagnosis->last_id ? g_steal_pointer(&other)
                                                            : g_steal_pointer(&usual);
}

/* L2 and L3, if the map has every one of the ids. */
static void count_owners(const FcIdMap *map, const FcIds *ids, double *features)
{
    const FcOwner *last = NULL;
    int n_files = 0, n_functions = 0;

    for (size_t i = 0; i < ids->len; i++) {
        const FcOwner *owner = fc_idmap_owner(map, fc_ids_at(ids, i));
        if (!owner)
            return;
        n_functions += owner != last;
        n_files += !last || owner->file != last->file;
        last = owner;
    }
    features[FC_L2] = n_files;
    features[FC_L3] = n_functions;
}

/* With no log to say how a path file's ids were given out, only the instrumented sources do. */
static void describe_path(const FcIds *ids, const GArray *files, FcParser *parser, double *features,
                          FcDiagnostics *diagnostics)
{
    g_autoptr(FcIdMap) map = fc_idmap_of_probes(files, parser, diagnostics);

    features[FC_L1] = ids->len;
    if (map)
        count_owners(map, ids, features);
}

bool fc_describe_unstarted(const char *home, double n_failing, double n_passing, FcParser *parser,
                           double features[FC_N_FEATURES], FcDiagnostics *diagnostics)
{
    g_autoptr(FcLog) log = configure(home, n_failing, n_passing);
    g_auto(FcEvidence) evidence = fc_evidence_gather(log, NULL, diagnostics);

    fc_paper_describe(&evidence, FC_COUNTS_WRITTEN, features, diagnostics);
    if (!home)
        return false;

    g_autoptr(GArray) files = fc_program_files(log, home, NULL);
    g_autofree char *path = fc_find_beside(log, NULL, FC_DIAGNOSIS_NAME);
    g_auto(FcDiagnosis) diagnosis = fc_diagnosis_read(path, diagnostics);
    g_auto(FcFaults) faults =
        fc_faults_of(log, NULL, evidence.population.targets, NULL, diagnostics);
    g_autoptr(FcIdMap) map =
        has_sources(files) ? number_sources(files, &diagnosis, parser, diagnostics) : NULL;

    if (map)
        features[FC_IP1] = g_hash_table_size(map->owner_of);
    if (faults.ids)
        describe_path(faults.ids, files, parser, features, diagnostics);
    if (diagnosis.ids && isnan(features[FC_L3])) {
        features[FC_L1] = diagnosis.ids->len;
        if (map && last_id_of(map) == diagnosis.last_id)
            count_owners(map, diagnosis.ids, features);
        else if (map)
            fc_diagnose(diagnostics, path, 0,
                        "it was made for ids up to %d, but the sources give %d, so it does not "
                        "place the statements\nUse the sources that it was made from.",
                        diagnosis.last_id, last_id_of(map));
    }
    if (files->len == 1 && features[FC_L1] > 0)
        features[FC_L2] = 1;
    return map != NULL;
}
