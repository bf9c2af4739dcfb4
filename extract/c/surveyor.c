#include "extract/c/surveyor.h"

#include "extract/c/parser.h"
#include "extract/c/stage.h"
#include "extract/source/cache.h"
#include "extract/source/file.h"

#include <glib/gstdio.h>
#include <omp.h>

enum { MAX_REMEMBERED = 20000 };

struct FcSurveyor {
    FcParser *parser;
    FcDigest identity; /* of the code that gives the answers */
    char *cache_folder;
    FcCache *cache;
    GHashTable *remembered; /* FcDigest -> FcSurvey */
    unsigned n_stages;
};

static FcDigest with_file(FcDigest digest, const char *path)
{
    GStatBuf status = {0};

    g_stat(path, &status);
    g_autofree char *text = g_strdup_printf("%s %ld %ld.%ld", path, (long)status.st_size,
                                            status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    return fc_digest_with(digest, text);
}

FcSurveyor *fc_surveyor_new(const char *worker, double seconds_per_file, const char *cache_folder)
{
    const char *libraries = g_getenv("LD_LIBRARY_PATH");
    FcSurveyor surveyor = {
        .parser = fc_parser_new(worker, seconds_per_file),
        .identity = fc_digest_with(with_file(with_file((FcDigest){0}, worker), FC_LIBCLANG),
                                   libraries ? libraries : ""),
        .cache_folder = g_strdup(cache_folder),
        .remembered = g_hash_table_new_full(fc_digest_hash, fc_digest_equal, g_free,
                                            (GDestroyNotify)fc_survey_unref),
    };
    return g_memdup2(&surveyor, sizeof surveyor);
}

void fc_surveyor_free(FcSurveyor *surveyor)
{
    fc_parser_free(surveyor->parser);
    g_clear_pointer(&surveyor->cache, fc_cache_free);
    g_hash_table_unref(surveyor->remembered);
    g_free(surveyor->cache_folder);
    g_free(surveyor);
}

void fc_surveyor_prepare(FcSurveyor *surveyor)
{
    if (!surveyor->cache_folder || !fc_is_folder(surveyor->cache_folder))
        fc_parser_warm(surveyor->parser, MIN(omp_get_max_threads(), 2));
}

static FcDigest cache_key(const FcSurveyor *surveyor, const FcCompilation *compilation)
{
    return fc_digest_join(surveyor->identity, compilation->key);
}

static void remember(FcSurveyor *surveyor, const FcCompilation *compilation)
{
    if (g_hash_table_size(surveyor->remembered) == MAX_REMEMBERED)
        g_hash_table_remove_all(surveyor->remembered);
    g_hash_table_replace(surveyor->remembered, g_memdup2(&compilation->key, sizeof(FcDigest)),
                         fc_survey_ref(compilation->survey));
}

static void recall(FcSurveyor *surveyor, FcCompilation *compilation)
{
    FcSurvey *known = g_hash_table_lookup(surveyor->remembered, &compilation->key);

    if (compilation->survey || compilation->error)
        return;
    if (compilation->source->error) {
        compilation->error = g_error_copy(compilation->source->error);
    } else if (known) {
        compilation->survey = fc_survey_ref(known);
    } else if (surveyor->cache) {
        g_autoptr(GString) text = fc_cache_get(surveyor->cache, cache_key(surveyor, compilation));
        g_autoptr(cJSON) json = text ? fc_json_parse(text->str, text->len, NULL) : NULL;
        compilation->survey = fc_survey_from_json(json);
        if (compilation->survey)
            remember(surveyor, compilation);
    }
}

typedef struct {
    size_t n_taken, n_threads;
} Turn;

typedef struct {
    FcSurveyor *surveyor;
    GHashTable *ranks;  /* FcCompilation -> its place among those asked for */
    GHashTable *owners; /* FcCheckout -> variant -> the first place known to have it */
    GArray *groups;
    Turn *turns;
    size_t n_done, n_due;
    FcProgress progress;
} Round;

static GHashTable *owners_for(Round *round, const FcCompilation *compilation)
{
    GHashTable *owners = g_hash_table_lookup(round->owners, compilation->checkout);

    if (!owners) {
        owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_insert(round->owners, compilation->checkout, owners);
    }
    return owners;
}

/* Returns whether the survey describes every variant that it is the first to have. */
static bool claim_variants(Round *round, const FcCompilation *compilation)
{
    GHashTable *owners = owners_for(round, compilation);
    void *rank = g_hash_table_lookup(round->ranks, compilation), *first = NULL;
    bool is_enough = true;

    for (size_t i = 0; compilation->survey && i < compilation->survey->parts->len; i++) {
        const FcPart *part = &g_array_index(compilation->survey->parts, FcPart, i);
        if (!part->variant || (g_hash_table_lookup_extended(owners, part->variant, NULL, &first) &&
                               GPOINTER_TO_SIZE(first) < GPOINTER_TO_SIZE(rank)))
            continue;
        g_hash_table_insert(owners, g_strdup(part->variant), rank);
        is_enough &= part->functions != NULL;
    }
    return is_enough;
}

static void add_known(Round *round, const FcCompilation *compilation, cJSON *request)
{
    size_t rank = GPOINTER_TO_SIZE(g_hash_table_lookup(round->ranks, compilation));
    cJSON *known = cJSON_AddArrayToObject(request, "known");
    GHashTableIter owners;
    void *variant = NULL, *first = NULL;

    g_hash_table_iter_init(&owners, owners_for(round, compilation));
    while (g_hash_table_iter_next(&owners, &variant, &first))
        if (GPOINTER_TO_SIZE(first) < rank)
            cJSON_AddItemToArray(known, cJSON_CreateString(variant));
}

static double load_of(const Round *round, size_t index)
{
    const FcGroup *group = &g_array_index(round->groups, FcGroup, index);
    Turn turn = round->turns[index];
    size_t n_left = group->members->len - turn.n_taken;

    /* Joining others means building their opening again, which a few files do not repay. */
    if (n_left == 0 || (group->opening && turn.n_threads > 0 && n_left < 4 * turn.n_threads))
        return 0;
    size_t size =
        g_array_index(group->members, FcMember, turn.n_taken).compilation->source->outline->size;
    return (double)size + (turn.n_threads == 0 ? 1e9 : 1);
}

/* A thread stays with its group. It then takes the one with the longest file, new ones first. */
static const FcGroup *take_member(Round *round, size_t *index, FcMember *member)
{
    size_t n_groups = round->groups->len;

    if (*index == n_groups || round->turns[*index].n_taken ==
                                  g_array_index(round->groups, FcGroup, *index).members->len) {
        *index = 0;
        for (size_t i = 1; i < n_groups; i++)
            *index = load_of(round, i) > load_of(round, *index) ? i : *index;
        if (load_of(round, *index) == 0)
            return NULL;
        round->turns[*index].n_threads++;
    }
    const FcGroup *group = &g_array_index(round->groups, FcGroup, *index);
    *member = g_array_index(group->members, FcMember, round->turns[*index].n_taken++);
    return group;
}

/* Whether the key covers all that the parse read, or looked for. */
static bool is_foreseen(const FcCompilation *compilation, const cJSON *reply)
{
    if (!compilation->is_open_ended)
        return true;
    g_autoptr(GPtrArray) closure = fc_compilation_closure(compilation);
    g_autoptr(GHashTable) covered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const cJSON *file = NULL;

    for (size_t i = 0; i < closure->len; i++) {
        const FcSource *source = closure->pdata[i];
        g_hash_table_add(covered, fc_on_stage(compilation->checkout, source->path));
        for (size_t k = 0; compilation->survey->missing && k < source->outline->includes->len; k++)
            g_hash_table_add(covered,
                             g_strdup(g_array_index(source->outline->includes, FcInclude, k).name));
    }
    cJSON_ArrayForEach (file, fc_json_member(reply, "files"))
        if (!g_hash_table_contains(covered, file->valuestring))
            return false;
    return !compilation->survey->missing ||
           g_hash_table_contains(covered, compilation->survey->missing);
}

static void take_reply(Round *round, FcCompilation *compilation, cJSON *reply)
{
    FcSurveyor *surveyor = round->surveyor;

    claim_variants(round, compilation);
    fc_progress_report(round->progress, ++round->n_done, round->n_due);
    if (!compilation->survey || !is_foreseen(compilation, reply))
        return;
    remember(surveyor, compilation);
    if (surveyor->cache) {
        g_autoptr(GString) text = g_string_new(NULL);
        cJSON_DeleteItemFromObjectCaseSensitive(reply, "files");
        fc_json_append(text, reply);
        fc_cache_put(surveyor->cache, cache_key(surveyor, compilation), text);
    }
}

static void work(Round *round)
{
    FcParser *parser = round->surveyor->parser;
    FcProcess *worker = fc_parser_borrow(parser);

    for (size_t index = round->groups->len;;) {
        g_autoptr(cJSON) request = NULL;
        FcMember member = {0};

#pragma omp critical(fc_round)
        {
            const FcGroup *group = take_member(round, &index, &member);
            if (group)
                add_known(round, member.compilation,
                          request = fc_stage_request(member, group->opening));
        }
        if (!request)
            break;
        FcCompilation *compilation = member.compilation;
        g_autoptr(cJSON) reply = fc_parser_ask(parser, &worker, request, &compilation->error);
        g_clear_pointer(&compilation->survey, fc_survey_unref);
        compilation->survey = fc_survey_from_json(reply);
        if (compilation->error)
            g_prefix_error(&compilation->error, "%s: ",
                           compilation->source->entry ? compilation->source->entry->path
                                                      : compilation->source->path);

#pragma omp critical(fc_round)
        take_reply(round, compilation, reply);
    }
    fc_parser_return(parser, worker);
}

static bool parse(Round *round, const GPtrArray *due, GError **error)
{
    FcSurveyor *surveyor = round->surveyor;
    int n_threads = MIN(omp_get_max_threads(), (int)due->len);
    const char *scratch = fc_parser_scratch(surveyor->parser, error);

    if (!scratch)
        return false;
    fc_parser_warm(surveyor->parser, n_threads);
    for (size_t i = 0; i < due->len; i++) {
        FcCheckout *checkout = ((FcCompilation *)due->pdata[i])->checkout;
        if (!checkout->stage)
            checkout->stage = g_strdup_printf("%s/%u", scratch, ++surveyor->n_stages);
    }
    if (!fc_stage_files(due, error))
        return false;

    g_autoptr(GArray) groups = round->groups = fc_plan_openings(due);
    g_autofree Turn *turns = round->turns = g_new0(Turn, groups->len);
    round->n_due += due->len;
#pragma omp parallel num_threads(n_threads)
    work(round);
    if (surveyor->cache)
        fc_cache_flush(surveyor->cache);
    return true;
}

/* Who is first to have a variant is known only once every compilation has been surveyed. */
static GPtrArray *find_due(Round *round, const GPtrArray *compilations)
{
    GPtrArray *unknown = g_ptr_array_new(), *lacking = g_ptr_array_new();

    g_hash_table_remove_all(round->owners);
    for (size_t i = 0; i < compilations->len; i++) {
        FcCompilation *compilation = compilations->pdata[i];
        if (!compilation->survey && !compilation->error)
            g_ptr_array_add(unknown, compilation);
        else if (!claim_variants(round, compilation))
            g_ptr_array_add(lacking, compilation);
    }
    bool is_first = unknown->len > 0;
    g_ptr_array_unref(is_first ? lacking : unknown);
    return is_first ? unknown : lacking;
}

bool fc_survey(FcSurveyor *surveyor, const GPtrArray *compilations, FcProgress progress,
               GError **error)
{
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) owners =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    Round round = {surveyor, ranks, owners, .progress = progress};

    if (surveyor->cache_folder && !surveyor->cache && compilations->len > 0)
        surveyor->cache = fc_cache_open(surveyor->cache_folder);
    for (size_t i = 0; i < compilations->len; i++) {
        g_hash_table_insert(ranks, compilations->pdata[i], GSIZE_TO_POINTER(i));
        recall(surveyor, compilations->pdata[i]);
    }
    for (;;) {
        g_autoptr(GPtrArray) due = find_due(&round, compilations);
        if (due->len == 0)
            return true;
        if (!parse(&round, due, error))
            return false;
    }
}
