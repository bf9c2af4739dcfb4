#include "forest/study/risk_pool.h"

#include <math.h>

typedef struct {
    char *kind;
    FcModel *model;
} Member;

struct FcPool {
    GArray *members;
};

static void clear_member(void *data)
{
    Member *member = data;
    g_free(member->kind);
    fc_model_free(member->model);
}

static bool saw_it(const cJSON *entry, FcHolds holds, const void *data)
{
    const cJSON *roots = fc_json_member(entry, "roots"), *root = NULL;

    cJSON_ArrayForEach (root, roots) {
        if (holds(cJSON_GetStringValue(root), data))
            return true;
    }
    return false;
}

FcPool *fc_pool_parse(const char *text, FcHolds holds, const void *data, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(FcPool) pool = g_new(FcPool, 1);

    pool->members = g_array_new(false, false, sizeof(Member));
    g_array_set_clear_func(pool->members, clear_member);
    for (char **line = lines; *line && **line; line++) {
        g_autoptr(cJSON) entry = cJSON_Parse(*line);
        g_autoptr(GString) model = g_string_new(NULL);

        if (saw_it(entry, holds, data))
            continue;
        fc_json_append(model, fc_json_member(entry, "model"));
        Member member = {.model =
                             fc_model_parse("the pooled model", model->str, model->len, error)};
        if (!member.model)
            return NULL;
        member.kind = g_strdup(fc_json_text(entry, "kind"));
        g_array_append_val(pool->members, member);
    }
    return g_steal_pointer(&pool);
}

void fc_pool_free(FcPool *pool)
{
    g_array_unref(pool->members);
    g_free(pool);
}

static bool has_vote(const Member *member, const FcColumn *kinds, size_t row)
{
    return g_str_equal(member->kind, fc_column_text(kinds, row));
}

static FcMatrix matrix_for(const FcModel *model, const FcTable *table, FcView view)
{
    g_autoptr(GPtrArray) columns =
        fc_bind_columns(table, (const char *const *)model->features, "", NULL);
    return fc_matrix_of(columns, view, model->medians);
}

static void add_effects(const FcModel *model, const float *row, FcEffects *sums)
{
    FcEffects own = {0};

    fc_model_explain(model, row, own.of);
    for (size_t i = 0; model->features[i]; i++)
        for (size_t k = 0; k < FC_N_ACTIVITY_FEATURES; k++)
            sums->of[k] +=
                g_str_equal(model->features[i], fc_activity_features[k].name) ? own.of[i] : 0;
}

FcVotes fc_pool_vote(const FcPool *pool, const FcTable *table, size_t n_explained)
{
    const FcColumn *kinds = fc_table_field(table, "kind");
    FcVotes votes = {g_new0(double, table->n_rows), g_new0(FcEffects, n_explained)};
    g_autofree double *n_votes = g_new0(double, table->n_rows);
    g_autofree double *chances = g_new(double, table->n_rows);
    g_autofree size_t *rows = g_new(size_t, table->n_rows);

    for (size_t i = 0; i < pool->members->len; i++) {
        const Member *member = &g_array_index(pool->members, Member, i);
        FcView view = {rows, 0};
        for (size_t row = 0; row < table->n_rows; row++)
            if (has_vote(member, kinds, row))
                rows[view.n++] = row;

        g_auto(FcMatrix) matrix = matrix_for(member->model, table, view);
        fc_model_predict(member->model, &matrix, chances);
        for (size_t k = 0; k < view.n; k++) {
            size_t row = rows[k];
            n_votes[row]++;
            votes.log_odds[row] += log(chances[k] / (1 - chances[k]));
            if (row < n_explained)
                add_effects(member->model, fc_matrix_row(&matrix, k), &votes.effects[row]);
        }
    }
    for (size_t row = 0; row < table->n_rows; row++) {
        votes.log_odds[row] /= MAX(n_votes[row], 1);
        for (size_t i = 0; row < n_explained && i < FC_N_ACTIVITY_FEATURES; i++)
            votes.effects[row].of[i] /= MAX(n_votes[row], 1);
    }
    return votes;
}

void fc_votes_clear(FcVotes *votes)
{
    g_free(votes->log_odds);
    g_free(votes->effects);
}
