#include "cli/contest.h"

#include <math.h>

FcContest fc_contest_new(FcOutput *output, const char *rival)
{
    return (FcContest){output, rival, fc_records_new(), fc_records_new()};
}

void fc_contest_clear(FcContest *contest)
{
    g_ptr_array_unref(contest->scores);
    g_ptr_array_unref(contest->stops);
}

static void take_record(void *data, const FcRecord *record)
{
    const FcContest *contest = data;
    bool is_stop = g_str_equal(fc_json_text(record->fields, "kind"), "stop");
    FcSink output = fc_output_sink(contest->output);

    g_ptr_array_add(is_stop ? contest->stops : contest->scores, fc_record_copy(record));
    if (!is_stop)
        output.record(output.data, record);
}

FcSink fc_contest_sink(FcContest *contest)
{
    return (FcSink){.record = take_record, .data = contest};
}

static void judge_learners(const FcContest *contest, const cJSON *rival)
{
    for (size_t i = 0; i < contest->scores->len; i++) {
        const cJSON *score = ((const FcRecord *)contest->scores->pdata[i])->fields;
        double auc = fc_json_number(score, "auc"), rival_auc = fc_json_number(rival, "auc");

        if (!cJSON_IsTrue(fc_json_member(score, "baseline")) && !isunordered(auc, rival_auc))
            fc_console_note(
                contest->output->console, "on %s folds, %s %s the %s model: AUC %.3f against %.3f",
                fc_json_text(score, "folds"), fc_json_text(score, "learner"),
                auc > rival_auc ? "beats" : "does not beat", contest->rival, auc, rival_auc);
    }
}

void fc_contest_finish(FcContest *contest)
{
    static const char *const columns[] = {"rule",       "max_loss",     "generation",
                                          "work_saved", "repairs_lost", NULL};
    FcOutput *output = contest->output;
    FcSink sink = fc_output_sink(output);

    for (size_t i = 0; i < contest->scores->len; i++) {
        const cJSON *score = ((const FcRecord *)contest->scores->pdata[i])->fields;
        if (g_str_equal(fc_json_text(score, "learner"), contest->rival))
            judge_learners(contest, score);
    }
    if (output->grid && contest->stops->len > 0) {
        g_autoptr(GString) text = g_string_new(NULL);
        fc_grid_write(output->grid, text);
        fc_destination_write(output->destination, g_string_append_c(text, '\n'));
        g_clear_pointer(&output->grid, fc_grid_free);
        output->look.columns = columns;
    }
    for (size_t i = 0; i < contest->stops->len; i++)
        sink.record(sink.data, contest->stops->pdata[i]);
}
