#include "extract/c/survey.h"

static void clear_function(void *data)
{
    FcMeasured *function = data;
    g_free(function->name);
    g_free(function->problem.message);
}

static void clear_part(void *data)
{
    FcPart *part = data;
    g_free(part->path);
    g_free(part->variant);
    g_clear_pointer(&part->functions, g_array_unref);
    g_array_unref(part->skips);
    g_free(part->problem.message);
}

static void clear_survey(void *data)
{
    FcSurvey *survey = data;
    g_array_unref(survey->parts);
    g_free(survey->missing);
}

FcSurvey *fc_survey_ref(FcSurvey *survey)
{
    return g_atomic_rc_box_acquire(survey);
}

void fc_survey_unref(FcSurvey *survey)
{
    g_atomic_rc_box_release_full(survey, clear_survey);
}

/* Numbers travel as text with spaces between, which is far quicker to read than cJSON's. */
static int take_number(const char **text)
{
    return (int)g_ascii_strtoll(*text, (char **)text, 10);
}

static FcProblem problem_of(const cJSON *json)
{
    const char *message = fc_json_text(json, "problem");
    return (FcProblem){g_strdup(message), message ? (int)fc_json_number(json, "problem_line") : 0};
}

static FcMeasured function_of(const cJSON *json)
{
    FcMeasured function = {g_strdup(fc_json_text(json, "name")), .problem = problem_of(json)};
    const char *numbers = fc_json_text(json, "numbers");

    function.line = take_number(&numbers);
    function.first_line = take_number(&numbers);
    for (size_t i = 0; i < FC_N_FUNCTION_MEASURES; i++)
        function.measures[i] = take_number(&numbers);
    return function;
}

static FcPart part_of(const cJSON *json)
{
    const cJSON *functions = fc_json_member(json, "functions"), *item = NULL;
    FcPart part = {
        .path = g_strdup(fc_json_text(json, "path")),
        .variant = g_strdup(fc_json_text(json, "variant")),
        .functions = functions ? g_array_new(false, false, sizeof(FcMeasured)) : NULL,
        .skips = g_array_new(false, false, sizeof(FcSkip)),
        .problem = problem_of(json),
    };

    if (functions)
        g_array_set_clear_func(part.functions, clear_function);
    cJSON_ArrayForEach (item, functions) {
        FcMeasured function = function_of(item);
        g_array_append_val(part.functions, function);
    }
    for (const char *lines = fc_json_text(json, "skips"); lines && *lines;) {
        FcSkip skip = {.first = take_number(&lines)};
        skip.last = take_number(&lines);
        g_array_append_val(part.skips, skip);
    }
    return part;
}

FcSurvey *fc_survey_from_json(const cJSON *json)
{
    const cJSON *parts = fc_json_member(json, "parts"), *item = NULL;
    if (!parts)
        return NULL;

    FcSurvey *survey = g_atomic_rc_box_new0(FcSurvey);
    survey->parts = g_array_new(false, false, sizeof(FcPart));
    g_array_set_clear_func(survey->parts, clear_part);
    cJSON_ArrayForEach (item, parts) {
        FcPart part = part_of(item);
        g_array_append_val(survey->parts, part);
    }
    survey->missing = g_strdup(fc_json_text(json, "missing"));
    return survey;
}
