#include "forest/study/familiar.h"

#include "corpus/features.h"
#include "forest/study/reasons.h"

#include <math.h>

enum { MAX_NAMED = 3 };

/* Of the range's length. One sample's extremes are soon passed by another's, and a count's by far.
 */
#define MARGIN 0.1
#define COUNT_MARGIN 1.0

void fc_note_ranges(FcModel *model, const FcDataset *dataset)
{
    for (FcFeatureId id = 0; id < FC_N_FEATURES; id++) {
        const char *name = fc_features[id].name;
        const FcColumn *column = fc_table_feature(dataset->table, name);
        double range[] = {NAN, NAN};

        if (!column || (id != FC_IP1 && id != FC_IP4 &&
                        !g_strv_contains((const char *const *)model->features, name)))
            continue;
        for (size_t i = 0; i < dataset->view.n; i++) {
            range[0] = fmin(range[0], column->numbers[dataset->view.rows[i]]);
            range[1] = fmax(range[1], column->numbers[dataset->view.rows[i]]);
        }
        if (isnan(range[0]))
            continue;
        model->ranges = model->ranges ? model->ranges : cJSON_CreateObject();
        fc_json_add_numbers(model->ranges, name, range, G_N_ELEMENTS(range));
    }
}

typedef struct {
    const FcColumn *column, *initial;
    double ends[2], margin;
} Range;

FcTrainingRanges *fc_bind_ranges(const FcModel *model, const FcTable *table)
{
    FcTrainingRanges *ranges = g_array_new(false, false, sizeof(Range));
    const cJSON *member = NULL;

    cJSON_ArrayForEach (member, model->ranges) {
        g_autofree char *initial = g_strconcat(FC_INITIAL_PREFIX, member->string, NULL);
        Range range = {.column = fc_table_feature(table, member->string),
                       .initial = fc_table_field(table, initial)};
        const FcFeature *feature = fc_feature_named(member->string);
        if (!feature || !range.column ||
            !fc_json_numbers(model->ranges, member->string, range.ends, 2))
            continue;
        range.margin = (range.ends[1] - range.ends[0]) *
                       (feature->scale == FC_SCALE_NUMBER ? COUNT_MARGIN : MARGIN);
        g_array_append_val(ranges, range);
    }
    return ranges;
}

char *fc_describe_unfamiliar(const FcTrainingRanges *ranges, size_t row, bool is_initial)
{
    GString *words = NULL;

    for (size_t i = 0, n_named = 0; i < ranges->len && n_named < MAX_NAMED; i++) {
        Range range = g_array_index(ranges, Range, i);
        double value =
            fc_column_number(is_initial && range.initial ? range.initial : range.column, row);

        if (!(value < range.ends[0] - range.margin || value > range.ends[1] + range.margin))
            continue;
        const char *name = range.column->name;
        g_autofree char *own = fc_value_in_words(name, value),
                        *low = fc_value_in_words(name, range.ends[0]),
                        *high = fc_value_in_words(name, range.ends[1]);
        words = n_named++ > 0 ? g_string_append(words, "; ") : g_string_new(NULL);
        g_string_append_printf(words, "%s %s (%s to %s in training)", fc_name_in_words(name), own,
                               low, high);
    }
    return words ? g_string_free(words, false) : NULL;
}
