#include "forest/study/published.h"

/* The fields of each record, as a JSON array in which an apostrophe stands for a quotation mark. */
static const char repair[] =
    "[{'question':'study','rows':105,'positives':53,'features':27},"
    "{'question':'accuracy','precision':0.72,'recall':0.74,'f1':0.73,'auc':0.76},"
    "{'question':'learners','learner':'forest','f1':0.73},"
    "{'question':'learners','learner':'kstar','f1':0.65},"
    "{'question':'learners','learner':'j48','f1':0.68},"
    "{'question':'learners','learner':'logistic','f1':0.53},"
    "{'question':'learners','learner':'svm','f1':0.56},"
    "{'question':'baselines','learner':'all-effective','f1':0.67},"
    "{'question':'baselines','learner':'random','f1':0.50},"
    "{'question':'budgets','budget':7200,'f1':0.65},"
    "{'question':'budgets','budget':18000,'f1':0.80},"
    "{'question':'balancing','largest_relative_gain':0.23},"
    "{'question':'features','feature':'S4','rank':1},"
    "{'question':'features','feature':'IP2','rank':2},"
    "{'question':'features','feature':'S7','rank':3},"
    "{'question':'features','feature':'E5','rank':4},"
    "{'question':'features','feature':'L2','rank':5},"
    "{'question':'features','feature':'S3','rank':6},"
    "{'question':'features','feature':'S8','rank':7},"
    "{'question':'features','feature':'L1','rank':8},"
    "{'question':'features','feature':'L3','rank':9},"
    "{'question':'features','feature':'S2','rank':10},"
    "{'question':'training-size','share':0.2,'f1':0.55},"
    "{'question':'training-size','share':0.9,'f1':0.69},"
    "{'question':'active-learning','strategy':'margin','share':0.2,'f1':0.62},"
    "{'question':'active-learning','strategy':'entropy','share':0.2,'f1':0.55},"
    "{'question':'active-learning','strategy':'least-confident','share':0.2,'f1':0.44}]";

static const char defects[] =
    "[{'question':'study','projects':80},"
    "{'question':'selection','feature':'maxPdgVertices','projects':57},"
    "{'question':'selection','feature':'verticesCount','projects':50},"
    "{'question':'selection','feature':'edgesToVerticesRatio','projects':42},"
    "{'question':'selection','feature':'edgesCount','projects':41},"
    "{'question':'hybrids','sets':'ico','mcc':0.84},"
    "{'question':'hybrids','sets':'pdg+ico','mcc':0.85},"
    "{'question':'hybrids','sets':'pdg','mcc':0.66},"
    "{'question':'hybrids','sets':'pdg+delta','mcc':0.63},"
    "{'question':'hybrids','sets':'pdg+process','mcc':0.62},"
    "{'question':'hybrids','sets':'pdg+ico+delta+process','mcc':0.79}]";

static const char *const learners[] = {"forest", "cart", "svm", "bayes", "logistic"};

static const struct {
    const char *set;
    double mcc[G_N_ELEMENTS(learners)];
} defect_learners[] = {
    {"ico", {0.82, 0.81, 0.68, 0.64, 0.64}},
    {"pdg", {0.64, 0.63, 0.41, 0.42, 0.25}},
    {"process", {0.10, 0.11, 0.05, 0.08, 0.06}},
    {"delta", {0.06, 0.06, 0.04, 0.08, 0.04}},
};

static void publish(FcFindings *findings, const char *figures)
{
    g_autofree char *text = g_strdelimit(g_strdup(figures), "'", '"');
    g_autoptr(cJSON) list = fc_json_parse(text, strlen(text), NULL);
    const cJSON *item = NULL, *field = NULL;

    cJSON_ArrayForEach (item, list) {
        cJSON *finding = fc_findings_add(findings, "published");
        cJSON_ArrayForEach (field, item)
            cJSON_AddItemToObject(finding, field->string, cJSON_Duplicate(field, false));
    }
}

void fc_publish_repair(FcFindings *findings)
{
    publish(findings, repair);
}

void fc_publish_defects(FcFindings *findings)
{
    publish(findings, defects);
    for (size_t row = 0; row < G_N_ELEMENTS(defect_learners); row++) {
        for (size_t i = 0; i < G_N_ELEMENTS(learners); i++) {
            cJSON *finding = fc_findings_add(findings, "published");
            fc_json_add_text(finding, "question", "learners");
            fc_json_add_text(finding, "sets", defect_learners[row].set);
            fc_json_add_text(finding, "learner", learners[i]);
            fc_finding_set(finding, "mcc", defect_learners[row].mcc[i]);
        }
    }
}
