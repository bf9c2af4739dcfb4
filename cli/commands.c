#include "cli/command.h"

const FcCommand *const fc_commands[] = {
    &fc_predict_command,  &fc_watch_command,    &fc_risk_command,     &fc_extract_command,
    &fc_diff_command,     &fc_batch_command,    &fc_mine_command,     &fc_train_command,
    &fc_evaluate_command, &fc_study_command,    &fc_graph_command,    &fc_check_command,
    &fc_locate_command,   &fc_features_command, &fc_generate_command, NULL,
};
