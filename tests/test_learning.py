"""Training and evaluation, against scikit-learn and against what must hold for any table."""

import json
import random

import numpy as np
import pytest
from conftest import write_jsonl
from samples import arrays, make_rows
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier


@pytest.fixture
def fit_and_predict(fixcast, tmp_path):
    def run(training, rows, *options):
        model = tmp_path / "model.json"
        fixcast("train", write_jsonl(tmp_path / "train.jsonl", training), "-o", model, *options)
        forecasts = fixcast("predict", write_jsonl(tmp_path / "test.jsonl", rows), "--model", model)
        return [row["probability"] for row in forecasts.rows]

    return run


@pytest.fixture
def evaluate(fixcast, tmp_path):
    def run(rows, *options):
        table = write_jsonl(tmp_path / "table.jsonl", rows)
        records = fixcast("evaluate", table, "--trees", 20, "--predictions", *options).rows
        scores = {row["learner"]: row for row in records if row["kind"] == "score"}
        return scores, [row for row in records if row["kind"] == "forecast"]

    return run


def test_the_forest_agrees_with_scikit_learn(fit_and_predict):
    training, rows = make_rows(600), make_rows(400, seed=2)
    ours = fit_and_predict(training, rows, "--balance", "none")
    peer = RandomForestClassifier(300, criterion="entropy", max_features=3, random_state=1)
    theirs = peer.fit(*arrays(training)).predict_proba(arrays(rows)[0])[:, 1]
    assert np.mean(np.abs(np.array(ours) - theirs)) < 0.025


def test_logistic_agrees_with_scikit_learn(fit_and_predict):
    training, rows = make_rows(300, bias=-0.5), make_rows(50, seed=2)
    peer = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-9)).fit(*arrays(training))
    ours = fit_and_predict(training, rows, "--learner", "logistic")
    assert ours == pytest.approx(peer.predict_proba(arrays(rows)[0])[:, 1], abs=1e-3)


def splitmix(state):
    while True:
        bits = state = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        yield bits ^ bits >> 31


@pytest.mark.parametrize("n", [400, 3000])
def test_a_tree_is_scikit_learns_on_the_same_draws(fit_and_predict, n):
    """Nearly all values differ, so most cuts are ruled out without being tried."""
    chance = np.random.default_rng(n)
    values = chance.normal(size=(n, 3)).astype(np.float32)
    labels = values.sum(axis=1) + chance.normal(0, 2, n) > 0
    rows = [
        {"label": int(label), "features": dict(zip("abc", map(float, row), strict=True))}
        for row, label in zip(values, labels, strict=True)
    ]
    words = splitmix(next(splitmix(next(splitmix(1)))))
    halves = [half for _ in range(n // 2) for half in divmod(next(words), 2**32)]
    draws = np.bincount([half * n >> 32 for half in halves], minlength=n)
    peer = DecisionTreeClassifier(criterion="entropy", max_depth=4).fit(values, labels, draws)

    options = ("--balance", "none", "--trees", 1, "--seed", 1, "--set", "candidates=3,depth=4")
    ours = np.array(fit_and_predict(rows, rows, *options))
    assert ours[draws > 0] == pytest.approx(peer.predict_proba(values[draws > 0])[:, 1], abs=1e-5)


@pytest.mark.parametrize("levels", [2, 64, 65, 256, 257, 5000, 70000])
def test_a_clean_cut_is_found_among_any_number_of_levels(fit_and_predict, levels):
    cut = levels * 2 // 3
    values = list(range(levels)) * max(1, 200 // levels)
    training = [{"label": int(x >= cut), "features": {"x": x - 50}} for x in values]
    rows = [{"features": {"x": x - 50}} for x in (-9, max(cut - 15, 0), cut + 15, 1e30)]
    assert fit_and_predict(training, rows, "--balance", "none", "--trees", 10) == [0, 0, 1, 1]


def test_scores_agree_with_scikit_learn(evaluate):
    scores, forecasts = evaluate(make_rows(300))
    labels = np.array([row["label"] for row in forecasts])
    chances = np.array([row["probability"] for row in forecasts])
    programs = np.array([row["program"] for row in forecasts])
    own = [
        metrics.roc_auc_score(labels[programs == p], chances[programs == p]) for p in set(programs)
    ]
    expected = {
        "precision": metrics.precision_score(labels, chances > 0.5),
        "recall": metrics.recall_score(labels, chances > 0.5),
        "f1": metrics.f1_score(labels, chances > 0.5),
        "mcc": metrics.matthews_corrcoef(labels, chances > 0.5),
        "auc": metrics.roc_auc_score(labels, chances),
        "average_precision": metrics.average_precision_score(labels, chances),
        "brier": metrics.brier_score_loss(labels, chances),
        "program_auc": np.mean(own),
    }
    assert {name: scores["forest"][name] for name in expected} == pytest.approx(expected, abs=1e-6)
    assert scores["all-effective"]["precision"] == pytest.approx(labels.mean(), abs=1e-6)
    assert (scores["random"]["recall"], scores["random"]["auc"]) == (0.5, 0.5)


def test_noise_scores_as_noise(evaluate):
    rows = make_rows(600)
    chance = random.Random(3)
    for row in rows:
        row["label"] = chance.randint(0, 1)
        row["repair_seconds"] = row["seconds"] = row["trials_repaired"] = row["label"]
    assert 0.4 < evaluate(rows)[0]["forest"]["auc"] < 0.6


def test_stratified_folds_share_out_each_label(evaluate):
    forecasts = evaluate(make_rows(205, bias=-1))[1]
    for label in (0, 1):
        folds = [row["fold_number"] for row in forecasts if row["label"] == label]
        sizes = [folds.count(fold) for fold in range(1, 11)]
        assert max(sizes) - min(sizes) <= 1


@pytest.mark.parametrize(
    ("folds", "field", "n"), [("grouped", "group", 10), ("program", "program", 3)]
)
def test_related_rows_share_a_fold(evaluate, folds, field, n):
    rows = make_rows(200)
    forecasts = evaluate(rows, "--folds", folds)[1]
    pairs = {(row[field], held["fold_number"]) for row, held in zip(rows, forecasts, strict=True)}
    assert len(pairs) == len({row[field] for row in rows})
    assert len({fold for _, fold in pairs}) == n


def test_a_held_out_row_does_not_reach_its_own_model(evaluate):
    rows = make_rows(150)
    for row in rows[::4]:
        row["features"]["a"] = None
    before = evaluate(rows, "--folds", "program")[1]
    for row in rows[3::3]:
        row["label"] = 1 - row["label"]
        row["features"]["a"] = 1000
    assert evaluate(rows, "--folds", "program")[1][0] == before[0]


@pytest.mark.parametrize("bias", [0, -1], ids=["one forest", "balanced"])
def test_jobs_change_nothing_and_the_seed_does(fixcast, tmp_path, bias):
    table = write_jsonl(tmp_path / "table.jsonl", make_rows(120, bias=bias))
    for command in ("train", "evaluate"):
        one = fixcast(command, table, "--trees", 15, "--jobs", 1).out
        assert fixcast(command, table, "--trees", 15, "--jobs", 3).out == one
        assert fixcast(command, table, "--trees", 15, "--seed", 2).out != one


@pytest.mark.parametrize(
    ("positives", "options", "forests"),
    [(46, [], 1), (45, [], 100), (55, [], 100), (10, ["--balance", "none"], 1)],
)
def test_classes_a_tenth_apart_are_balanced(fixcast, positives, options, forests):
    table = "label,x\n" + "".join(f"{int(i < positives)},{i % 7}\n" for i in range(100))
    model = json.loads(fixcast("train", "-", "--trees", 2, *options, stdin=table).out)
    assert len(model["parameters"]["forests"]) == forests


def test_balancing_finds_more_of_the_minority(evaluate):
    rows = make_rows(400, bias=-1.3)
    plain = evaluate(rows, "--balance", "none")[0]["forest"]
    assert evaluate(rows)[0]["forest"]["recall"] > plain["recall"] + 0.15


def test_an_unknown_value_is_the_training_median(fit_and_predict):
    training = make_rows(101)
    median = float(np.median(arrays(training)[0][:, 0]))
    known = {"b": 1, "c": 9, "d": 0.5}
    rows = [{"features": known | {"a": a}} for a in (None, median, 3)]
    rows.append({"features": dict.fromkeys("abcd")})
    unknown, typical, high, nothing = fit_and_predict(training, rows)
    assert unknown == typical < high
    assert nothing is None


def test_rows_that_give_the_answer_away_are_left_out(fixcast, tmp_path):
    rows = [row | {"generation": 0} for row in make_rows(50)]
    for row in rows[:7]:
        row["early_repair"] = True
    rows[7]["label"] = rows[8]["generation"] = None
    table = write_jsonl(tmp_path / "table.jsonl", rows)

    for command in ("train", "evaluate"):
        notes = fixcast(command, table, "--trees", 2).err
        assert "using 41 rows" in notes
        assert "a b c d" in notes
        assert "left out 7 rows repaired inside the initial population" in notes


@pytest.mark.parametrize(
    ("table", "options", "complaint"),
    [
        ("x\n1\n", [], "no `label` column"),
        ("label,x\n1,1\n1,2\n", [], "needs both labels"),
        ("label,x\n1,1\n0,2\n", ["--features", "x,IP2,y"], "lacks these features: IP2, y"),
        ("label,x\n1,1\n0,2\n", ["--folds", "grouped"], "need a `group`"),
        ("label,x\n1,1\n0,2\n", ["--folds", "program"], "need a `program`"),
        ("label,S1,counts\n1,1,written\n0,2,lowered\n", [], ":3: `counts` is lowered"),
        ("label,x,repair_budget\n1,1,60\n0,2,\n", [], "same --budget"),
        ("label,x,trial\n1,1,1\n0,2,\n", [], "same --at"),
        ("label,x\n1,1\n0,2\n", ["--learner", "oracle"], "Choose from: forest, j48"),
    ],
)
def test_a_table_that_cannot_teach_is_refused(fixcast, table, options, complaint):
    assert complaint in fixcast("evaluate", "-", *options, stdin=table, status=2).err
