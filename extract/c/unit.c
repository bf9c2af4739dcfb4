#include "extract/c/unit.h"

FcFunction *fc_function_new(void)
{
    FcFunction *function = g_new0(FcFunction, 1);
    function->positions = g_array_new(false, false, sizeof(FcPosition));
    function->probes = fc_ids_new();
    return function;
}

void fc_function_free(FcFunction *function)
{
    g_free(function->name);
    g_free(function->shape);
    g_array_unref(function->positions);
    g_array_unref(function->probes);
    g_free(function->problem);
    g_free(function);
}

FcUnit *fc_unit_new(void)
{
    FcUnit *unit = g_atomic_rc_box_new0(FcUnit);
    unit->functions = g_ptr_array_new_with_free_func((GDestroyNotify)fc_function_free);
    return unit;
}

FcUnit *fc_unit_ref(FcUnit *unit)
{
    return g_atomic_rc_box_acquire(unit);
}

static void clear_unit(void *data)
{
    FcUnit *unit = data;
    g_ptr_array_unref(unit->functions);
    g_free(unit->problem);
}

void fc_unit_unref(FcUnit *unit)
{
    g_atomic_rc_box_release_full(unit, clear_unit);
}

static void add_problem(cJSON *json, const char *problem, int line)
{
    fc_json_add_text(json, "problem", problem);
    fc_json_add_number(json, "problem_line", line);
}

/* Line numbers, with a file's name before each run of lines in that file. */
static cJSON *positions_to_json(const GArray *positions)
{
    cJSON *json = cJSON_CreateArray();
    const char *file = NULL;

    for (size_t i = 0; i < positions->len; i++) {
        FcPosition position = g_array_index(positions, FcPosition, i);
        if (position.file != file)
            cJSON_AddItemToArray(json, cJSON_CreateString(position.file));
        cJSON_AddItemToArray(json, cJSON_CreateNumber(position.line));
        file = position.file;
    }
    return json;
}

static void function_to_json(const FcFunction *function, cJSON *json)
{
    fc_json_add_text(json, "name", function->name);
    fc_json_add_text(json, "file", function->position.file);
    fc_json_add_number(json, "line", function->position.line);
    fc_json_add_number(json, "lines", function->n_lines);
    fc_json_add_number(json, "origin", function->origin);
    fc_json_add_number(json, "unused", function->is_unused);
    fc_json_add_text(json, "shape", function->shape);
    cJSON_AddItemToObject(json, "counts", cJSON_CreateIntArray(function->counts, FC_N_COUNTS));
    cJSON_AddItemToObject(json, "positions", positions_to_json(function->positions));
    if (function->probes->len > 0)
        cJSON_AddItemToObject(json, "probes",
                              cJSON_CreateIntArray(&g_array_index(function->probes, int, 0),
                                                   (int)function->probes->len));
    add_problem(json, function->problem, function->problem_line);
}

cJSON *fc_unit_to_json(const FcUnit *unit)
{
    cJSON *json = cJSON_CreateObject(), *functions = cJSON_AddArrayToObject(json, "functions");

    for (size_t i = 0; i < unit->functions->len; i++)
        function_to_json(unit->functions->pdata[i], fc_json_push_object(functions));
    add_problem(json, unit->problem, unit->problem_line);
    return json;
}

static int integer(const cJSON *json, const char *name)
{
    const cJSON *member = fc_json_member(json, name);
    return member ? member->valueint : 0;
}

static FcFunction *function_from_json(const cJSON *json)
{
    FcFunction *function = fc_function_new();
    FcPosition position = {0};
    const cJSON *item = NULL;
    size_t n_counts = 0;

    function->name = g_strdup(fc_json_text(json, "name"));
    function->position =
        (FcPosition){g_intern_string(fc_json_text(json, "file")), integer(json, "line")};
    function->n_lines = integer(json, "lines");
    function->origin = (FcOrigin)integer(json, "origin");
    function->is_unused = integer(json, "unused");
    function->shape = g_strdup(fc_json_text(json, "shape"));
    function->problem = g_strdup(fc_json_text(json, "problem"));
    function->problem_line = integer(json, "problem_line");

    cJSON_ArrayForEach (item, fc_json_member(json, "counts"))
        if (n_counts < FC_N_COUNTS)
            function->counts[n_counts++] = item->valueint;
    cJSON_ArrayForEach (item, fc_json_member(json, "probes"))
        fc_ids_add(function->probes, item->valueint);
    cJSON_ArrayForEach (item, fc_json_member(json, "positions")) {
        position.line = item->valueint;
        if (cJSON_IsString(item))
            position.file = g_intern_string(item->valuestring);
        else
            g_array_append_val(function->positions, position);
    }
    return function;
}

FcUnit *fc_unit_from_json(const cJSON *json)
{
    FcUnit *unit = fc_unit_new();
    const cJSON *function = NULL;

    cJSON_ArrayForEach (function, fc_json_member(json, "functions"))
        g_ptr_array_add(unit->functions, function_from_json(function));
    unit->problem = g_strdup(fc_json_text(json, "problem"));
    unit->problem_line = integer(json, "problem_line");
    return unit;
}
