#include "tests/fuzz/harness.h"

#include "forest/learners/packing.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

static void list_members(cJSON *parent, GPtrArray *pairs)
{
    for (cJSON *child = parent->child; child; child = child->next) {
        g_ptr_array_add(pairs, parent);
        g_ptr_array_add(pairs, child);
        list_members(child, pairs);
    }
}

/* With a checksum to match, or the bytes would never be read. */
static void change_bytes(cJSON *parent, cJSON *child)
{
    g_autoptr(cJSON) old = cJSON_DetachItemViaPointer(parent, child);
    size_t size = 0;
    g_autofree guchar *bytes = g_base64_decode(old->valuestring, &size);

    cJSON_DeleteItemFromObjectCaseSensitive(parent, "xxh3");
    fc_pack(parent, old->string, bytes, size > 0 ? LLVMFuzzerMutate(bytes, size, size) : 0);
}

static void change_member(cJSON *parent, cJSON *child, GRand *random)
{
    static const double extremes[] = {0,     1,      -1,     2,    0.5,        255,        65536,
                                      1e308, -1e308, 1e-320, 1e39, 2147483647, 4294967295, 1e19};

    if (g_rand_int_range(random, 0, 4) == 0)
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, child));
    else if (cJSON_IsArray(parent) && g_rand_int_range(random, 0, 4) == 0)
        cJSON_AddItemToArray(parent, cJSON_Duplicate(child, true));
    else if (cJSON_IsString(child) && child->string && fc_json_member(parent, "xxh3") &&
             fc_packed_member(parent, child->string).size > 0 && g_rand_boolean(random))
        change_bytes(parent, child);
    else if (cJSON_IsString(child) && child->valuestring[0])
        LLVMFuzzerMutate((uint8_t *)child->valuestring, strlen(child->valuestring),
                         strlen(child->valuestring));
    else if (cJSON_IsNumber(child))
        cJSON_SetNumberHelper(child,
                              g_rand_boolean(random)
                                  ? g_rand_int_range(random, -1, 20)
                                  : extremes[g_rand_int_range(random, 0, G_N_ELEMENTS(extremes))]);
}

/* Most changes of bytes only break the JSON, so most changes are of one value. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    g_autoptr(cJSON) json = seed % 8 ? fc_json_parse((const char *)data, size, NULL) : NULL;

    if (!json || !json->child)
        return LLVMFuzzerMutate(data, size, max_size);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);

    list_members(json, pairs);
    int chosen = 2 * g_rand_int_range(random, 0, (int)pairs->len / 2);
    change_member(pairs->pdata[chosen], pairs->pdata[chosen + 1], random);
    fc_json_append(text, json);
    memcpy(data, text->str, MIN(text->len, max_size));
    return MIN(text->len, max_size);
}

static FcRecord *row_for(const FcModel *model, double value)
{
    FcRecord *row = fc_record_new("run");

    fc_json_add_text(row->fields, "status", "incomplete");
    fc_json_add_text(row->fields, "bug", "bug");
    fc_json_add_text(row->fields, "signature", "signature");
    fc_json_add_number(row->fields, "generation", 0);
    for (size_t i = 0; model->features[i]; i++)
        fc_record_add_feature(row, model->features[i], i % 3 == 2 ? NAN : value);
    return row;
}

void fuzz(FcSpan text)
{
    static const double values[] = {0, 0.5, 3, -1e30};
    g_autoptr(GError) error = NULL;
    g_autoptr(FcModel) model = fc_model_parse("input", text.start, fc_span_length(text), &error);
    g_autoptr(GPtrArray) rows = fc_records_new();

    g_assert(!model != !error);
    if (!model)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        g_ptr_array_add(rows, row_for(model, values[i]));
    g_autoptr(FcTable) table = fc_table_from_records("rows", rows);
    if (table)
        fuzz_forecast(model, table);
}
