#include "extract/idmap.h"

/* Which functions of #included headers GenProg saw. It does not preprocess, so a source that still
 * has its #include lines does not say: the log's totals decide between these. */
typedef enum {
    ALL_HEADERS,
    OLD_GLIBC, /* as glibc was before 2.28, with only __bswap_32 and __bswap_64 inline */
    OWN_HEADERS,
    NO_HEADERS,
} Headers;

static const FcProgramFile *file_at(const GArray *files, size_t position)
{
    return &g_array_index(files, FcProgramFile, position);
}

static void clear_owner(void *owner)
{
    g_array_unref(((FcOwner *)owner)->ids);
    g_free(((FcOwner *)owner)->shape);
}

static FcIdMap *new_map(GPtrArray *units)
{
    FcIdMap *map = g_new(FcIdMap, 1);
    *map = (FcIdMap){
        .owners = g_array_new(false, false, sizeof(FcOwner)),
        .places = g_array_new(false, false, sizeof(FcPlace)),
        .owner_of = g_hash_table_new(NULL, NULL),
        .units = g_ptr_array_ref(units),
    };
    g_array_set_clear_func(map->owners, clear_owner);
    return map;
}

void fc_idmap_free(FcIdMap *map)
{
    g_array_unref(map->owners);
    g_clear_pointer(&map->places, g_array_unref);
    g_hash_table_unref(map->owner_of);
    g_ptr_array_unref(map->units);
    g_free(map);
}

static void index_owners(FcIdMap *map)
{
    for (guint i = 0; i < map->owners->len; i++) {
        const FcIds *ids = fc_idmap_at(map, i)->ids;
        for (size_t k = 0; k < ids->len; k++)
            g_hash_table_insert(map->owner_of, GINT_TO_POINTER(fc_ids_at(ids, k)),
                                GUINT_TO_POINTER(i + 1));
    }
}

const FcOwner *fc_idmap_owner(const FcIdMap *map, int id)
{
    guint position = GPOINTER_TO_UINT(g_hash_table_lookup(map->owner_of, GINT_TO_POINTER(id)));
    return position > 0 ? fc_idmap_at(map, position - 1) : NULL;
}

const char *fc_owner_file(const FcOwner *owner, FcPosition position)
{
    return position.file[0] ? position.file : owner->file->name;
}

/* Numbers the owner's function from `*next_id`, and adds the place of each statement. If the owner
 * has its ids already, from coverage.c, the statements take those in the same order. */
static void number_owner(FcOwner *owner, FcNumbering numbering, int *next_id, GArray *places)
{
    g_autoptr(GArray) node_ids = fc_shape_number(owner->shape, numbering, next_id);
    g_autoptr(FcIds) ids = fc_ids_new();

    for (size_t i = 0; i < node_ids->len; i++)
        if (fc_ids_at(node_ids, i) > 0)
            fc_ids_add(ids, fc_ids_at(node_ids, i));
    fc_ids_settle(ids);
    if (!owner->ids)
        owner->ids = g_array_ref(ids);

    for (size_t i = 0; places && i < node_ids->len; i++) {
        if (fc_ids_at(node_ids, i) == 0)
            continue;
        FcPosition position = g_array_index(owner->written->positions, FcPosition, i);
        FcPlace place = {fc_ids_at(owner->ids, fc_ids_rank(ids, fc_ids_at(node_ids, i))),
                         fc_owner_file(owner, position), position.line};
        g_array_append_val(places, place);
    }
}

static bool was_seen(const FcFunction *function, Headers headers)
{
    if (function->origin == FC_IN_SYSTEM_HEADER && headers == OLD_GLIBC)
        return g_str_equal(function->name, "__bswap_32") ||
               g_str_equal(function->name, "__bswap_64");
    if (function->origin == FC_IN_SYSTEM_HEADER)
        return headers == ALL_HEADERS;
    return function->origin == FC_IN_MAIN_FILE || headers != NO_HEADERS;
}

/* `units` starts with one unit for each file. */
static FcIdMap *number_sources(const GArray *files, GPtrArray *units, FcNumbering numbering,
                               FcCil cil, Headers headers)
{
    FcIdMap *map = new_map(units);
    int next_id = 1;

    for (size_t i = 0; i < files->len; i++) {
        const FcUnit *unit = units->pdata[i];
        for (size_t k = 0; k < unit->functions->len; k++) {
            const FcFunction *function = unit->functions->pdata[k];
            if (!was_seen(function, headers))
                continue;
            FcOwner owner = {.file = file_at(files, i),
                             .name = function->name,
                             .shape = fc_shape_in(function->shape, cil),
                             .written = function};
            number_owner(&owner, numbering, &next_id, map->places);
            if (function->problem)
                owner.written = NULL;
            g_array_append_val(map->owners, owner);
        }
    }
    index_owners(map);
    return map;
}

static void free_unit(void *unit)
{
    if (unit)
        fc_unit_unref(unit);
}

/* Appends a unit, or NULL, for each file. Returns whether there is one for all. */
static bool parse_files(const GArray *files, FcParseMode mode, FcParser *parser, GPtrArray *units,
                        FcDiagnostics *diagnostics)
{
    bool has_all = true;

    for (size_t i = 0; i < files->len; i++) {
        const char *path =
            mode == FC_PARSE_SOURCE ? file_at(files, i)->source : file_at(files, i)->coverage;
        FcUnit *unit = path ? fc_parser_parse(parser, path, mode, diagnostics) : NULL;
        g_ptr_array_add(units, unit);
        has_all &= unit != NULL;
    }
    return has_all;
}

/* Reports the first error in each file. One outside all functions is reported only if asked. */
static bool report_errors(const GArray *files, const GPtrArray *units, bool with_outer,
                          FcDiagnostics *diagnostics)
{
    guint before = diagnostics->len;

    for (size_t i = 0; i < files->len; i++) {
        const FcUnit *unit = units->pdata[i];
        const char *problem = unit && with_outer ? unit->problem : NULL;
        int line = problem ? unit->problem_line : 0;

        for (size_t k = 0; unit && !problem && k < unit->functions->len; k++) {
            const FcFunction *function = unit->functions->pdata[k];
            problem = function->problem;
            line = function->problem_line;
        }
        if (problem)
            fc_diagnose(diagnostics, file_at(files, i)->source, line,
                        "%s\nStatements may be lost here. Give the file as GenProg read it: the "
                        "output of `cc -E`.",
                        problem);
    }
    return diagnostics->len > before;
}

FcIdMap *fc_idmap_of_sources(const GArray *files, FcNumbering numbering, FcCil cil,
                             FcParser *parser, FcDiagnostics *diagnostics)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(free_unit);
    bool has_all = parse_files(files, FC_PARSE_SOURCE, parser, units, diagnostics);

    if (report_errors(files, units, true, diagnostics) || !has_all)
        return NULL;
    return number_sources(files, units, numbering, cil, ALL_HEADERS);
}

/* The first file whose range of ids is not the log's, and the range that the map gives it. */
static const FcProgramFile *find_wrong_range(const FcIdMap *map, const GArray *files, int *first,
                                             int *last)
{
    size_t position = 0;

    for (size_t i = 0; i < files->len; i++) {
        const FcProgramFile *file = file_at(files, i);
        *first = *last = 0;
        for (; position < map->owners->len && fc_idmap_at(map, position)->file == file;
             position++) {
            const FcIds *ids = fc_idmap_at(map, position)->ids;
            if (ids->len > 0) {
                *first = *first > 0 ? *first : fc_ids_at(ids, 0);
                *last = fc_ids_at(ids, ids->len - 1);
            }
        }
        if (file->line > 0 && (*first != file->first_id || *last != file->last_id))
            return file;
    }
    return NULL;
}

static bool agrees(const FcIdMap *map, const FcLog *log, const GArray *files)
{
    int first = 0, last = 0;
    return g_hash_table_size(map->owner_of) == log->n_statements &&
           !find_wrong_range(map, files, &first, &last);
}

static void report_disagreement(const FcIdMap *map, const FcLog *log, const GArray *files,
                                FcParseMode mode, FcDiagnostics *diagnostics)
{
    const char *remedy =
        mode == FC_PARSE_SOURCE
            ? "Put the very file that GenProg read, or its coverage.c, beside the log."
            : "It is left from another run. Remove it, or restore this run's.";
    int first = 0, last = 0;
    const FcProgramFile *wrong = find_wrong_range(map, files, &first, &last);
    const FcProgramFile *file = wrong ? wrong : file_at(files, 0);
    const char *path = mode == FC_PARSE_SOURCE ? file->source : file->coverage;

    if (wrong)
        fc_diagnose(diagnostics, log->path, file->line,
                    "the log has ids %d to %d, but %s gives %d to %d, so it is not used\n%s",
                    file->first_id, file->last_id, path, first, last, remedy);
    else
        fc_diagnose(diagnostics, log->path, log->statements_line,
                    "the log has %.0f statements, but %s gives %u, so it is not used\n%s",
                    log->n_statements, files->len == 1 ? path : "the program",
                    g_hash_table_size(map->owner_of), remedy);
}

FcNumbering fc_numbering_of(const FcLog *log)
{
    return log->is_gapped ? FC_NUMBERING_GAPPED : FC_NUMBERING_DENSE;
}

static int compare_owners(const void *first, const void *second)
{
    const FcOwner *a = first, *b = second;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    return fc_ids_at(a->ids, 0) - fc_ids_at(b->ids, 0);
}

/* `units` holds each file's source, then each file's coverage.c. */
static FcIdMap *read_probes(const GArray *files, GPtrArray *units)
{
    FcIdMap *map = new_map(units);

    for (size_t i = 0; i < files->len; i++) {
        const FcUnit *unit = units->pdata[files->len + i];
        for (size_t k = 0; k < unit->functions->len; k++) {
            const FcFunction *function = unit->functions->pdata[k];
            if (function->probes->len == 0)
                continue;
            FcOwner owner = {.file = file_at(files, i),
                             .name = function->name,
                             .ids = g_array_ref(function->probes),
                             .instrumented = function};
            g_array_append_val(map->owners, owner);
        }
    }
    g_array_sort(map->owners, compare_owners);
    index_owners(map);
    return map;
}

FcIdMap *fc_idmap_of_probes(const GArray *files, FcParser *parser, FcDiagnostics *diagnostics)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(free_unit);

    g_ptr_array_set_size(units, (int)files->len);
    return parse_files(files, FC_PARSE_INSTRUMENTED, parser, units, diagnostics)
               ? read_probes(files, units)
               : NULL;
}

/* CIL renames an `extern inline` function. */
static const FcFunction *find_written(GHashTable *by_name, const char *name)
{
    const char *suffix = strstr(name, "__extinline");
    g_autofree char *plain = g_strndup(name, suffix ? (size_t)(suffix - name) : strlen(name));
    return g_hash_table_lookup(by_name, plain);
}

/* The function's shape in the CIL that gives it `n` statements, or NULL. */
static char *find_shape(const FcFunction *function, guint n)
{
    for (FcCil cil = FC_CIL_PATCHED; function && cil <= FC_CIL_RELEASED; cil++) {
        g_autofree char *shape = fc_shape_in(function->shape, cil);
        if (fc_shape_count_statements(shape) == (int)n)
            return g_steal_pointer(&shape);
    }
    return NULL;
}

/* A function of the source is trusted only if it lowers to as many statements as it has probes. */
static void attach_source(FcIdMap *map, const FcProgramFile *file, const FcUnit *unit,
                          FcNumbering numbering, FcDiagnostics *diagnostics)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_reported = false;

    for (size_t i = 0; i < unit->functions->len; i++)
        g_hash_table_insert(by_name, ((FcFunction *)unit->functions->pdata[i])->name,
                            unit->functions->pdata[i]);

    for (size_t i = 0; i < map->owners->len; i++) {
        FcOwner *owner = &g_array_index(map->owners, FcOwner, i);
        const FcFunction *written = owner->file == file ? find_written(by_name, owner->name) : NULL;
        int n = written ? fc_shape_count_statements(written->shape) : 0, next_id = 1;

        if (owner->file != file || (written && written->problem))
            continue;
        owner->shape = find_shape(written, owner->ids->len);
        if (owner->shape) {
            owner->written = written;
            number_owner(owner, numbering, &next_id, map->places);
        } else if (!has_reported) {
            has_reported = true;
            fc_diagnose(
                diagnostics, file->source,
                written && !written->position.file[0] ? written->position.line : 0,
                "%s has %d statements here, but %u in %s\n"
                "Put the very file that GenProg read beside the log, or use --counts lowered.",
                owner->name, n, owner->ids->len, file->coverage);
        }
    }
}

static FcIdMap *map_from_coverage(const FcLog *log, const GArray *files, GPtrArray *units,
                                  FcDiagnostics *diagnostics)
{
    g_autoptr(FcIdMap) map = read_probes(files, units);

    if (!agrees(map, log, files)) {
        report_disagreement(map, log, files, FC_PARSE_INSTRUMENTED, diagnostics);
        return NULL;
    }
    for (size_t i = 0; i < files->len; i++)
        if (units->pdata[i])
            attach_source(map, file_at(files, i), units->pdata[i], fc_numbering_of(log),
                          diagnostics);
    return g_steal_pointer(&map);
}

static FcIdMap *map_from_sources(const FcLog *log, const GArray *files, GPtrArray *units,
                                 FcDiagnostics *diagnostics)
{
    for (Headers headers = ALL_HEADERS; headers <= NO_HEADERS; headers++) {
        for (FcCil cil = FC_CIL_PATCHED; cil <= FC_CIL_RELEASED; cil++) {
            g_autoptr(FcIdMap) map =
                number_sources(files, units, fc_numbering_of(log), cil, headers);
            if (agrees(map, log, files))
                return g_steal_pointer(&map);
        }
    }
    g_autoptr(FcIdMap) map =
        number_sources(files, units, fc_numbering_of(log), FC_CIL_PATCHED, NO_HEADERS);
    report_disagreement(map, log, files, FC_PARSE_SOURCE, diagnostics);
    return NULL;
}

static void report_missing_source(const FcLog *log, const GArray *files, FcDiagnostics *diagnostics)
{
    for (size_t i = 0; i < files->len; i++) {
        const FcProgramFile *file = file_at(files, i);
        if (!file->source) {
            fc_diagnose(diagnostics, log->path, file->line,
                        "cannot find the source %s\nPut it beside the log to get L3 and S1 to S9.",
                        file->name);
            return;
        }
    }
}

FcIdMap *fc_idmap_of_run(const FcLog *log, const GArray *files, FcParser *parser,
                         FcDiagnostics *diagnostics)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(free_unit);
    FcIdMap *map = NULL;

    if (files->len == 0) {
        fc_diagnose(
            diagnostics, log->path, log->statements_line,
            "the log names no source file\nPut the manifest and the sources beside the log.");
        return NULL;
    }
    report_missing_source(log, files, diagnostics);
    bool has_sources = parse_files(files, FC_PARSE_SOURCE, parser, units, diagnostics);
    if (parse_files(files, FC_PARSE_INSTRUMENTED, parser, units, diagnostics))
        map = map_from_coverage(log, files, units, diagnostics);
    if (!map && has_sources)
        map = map_from_sources(log, files, units, diagnostics);

    report_errors(files, units, !map, diagnostics);
    if (map && map->places->len != g_hash_table_size(map->owner_of))
        g_clear_pointer(&map->places, g_array_unref);
    return map;
}
