"""Walk-forward validation: nothing from after a release reaches its forecasts."""

import json
import random

import numpy as np
import pytest
from conftest import write_jsonl
from sklearn.metrics import matthews_corrcoef, roc_auc_score
from sklearn.naive_bayes import GaussianNB


def make_history(n_releases=10, program="role", seed=1):
    chance = random.Random(seed)
    rows = []
    for release in range(1, n_releases + 1):
        for file in range(12 + release):
            length = 10 + 7 * file + chance.randint(0, 30)
            is_faulty = chance.random() < length / 150
            known = release + chance.choice([1, 1, 2, 4])
            rows.append(
                {
                    "id": f"{program}@{release}:f{file}",
                    "program": program,
                    "release": release,
                    "file": f"f{file}",
                    "label": int(is_faulty),
                    "known_release": known if is_faulty and known <= n_releases else None,
                    "features": {"lines_code": length, "noise": chance.randint(0, 99)},
                }
            )
    return rows


def label_at(row, release):
    return int(row["label"] and (row["known_release"] or np.inf) <= release)


@pytest.fixture
def evaluate(fixcast, tmp_path):
    def run(rows, *options):
        table = write_jsonl(tmp_path / "table.jsonl", rows)
        records = fixcast("evaluate", table, "--trees", 5, "--predictions", *options).rows
        forecasts = {row["id"]: row["probability"] for row in records if row["kind"] == "forecast"}
        return {row["learner"]: row for row in records if row["kind"] == "score"}, forecasts

    return run


@pytest.mark.parametrize("labels", ["known", "hindsight"])
def test_each_release_is_forecast_from_its_own_past(evaluate, labels):
    rows = make_history() + make_history(4, "other", seed=2)
    options = ["--labels", labels] if labels == "hindsight" else []
    scores, forecasts = evaluate(rows, "--learner", "bayes", *options)
    assert (scores["bayes"]["folds"], scores["bayes"]["labels"]) == ("walk-forward", labels)

    tested = [row for row in rows if row["release"] > 1]
    assert list(forecasts) == [row["id"] for row in tested]
    copies, lengths = [], []
    for row in tested:
        own = [other for other in rows if other["program"] == row["program"]]
        past = [other for other in own if other["release"] < row["release"]]
        taught = [label_at(r, row["release"]) if labels == "known" else r["label"] for r in past]
        peer = GaussianNB().fit([list(other["features"].values()) for other in past], taught)
        expected = peer.predict_proba([list(row["features"].values())])[0, 1] if any(taught) else 0
        assert forecasts[row["id"]] == pytest.approx(expected, abs=1e-5)

        copies.append(dict(zip((r["file"] for r in past), taught, strict=True)).get(row["file"], 0))
        peers = [r["features"]["lines_code"] for r in own if r["release"] == row["release"]]
        lengths.append(row["features"]["lines_code"] / np.median(peers))

    truth = [row["label"] for row in tested]
    assert [
        scores["copy-last-label"]["mcc"],
        scores["file-length"]["mcc"],
        scores["file-length"]["auc"],
    ] == pytest.approx(
        [
            matthews_corrcoef(truth, copies),
            matthews_corrcoef(truth, np.array(lengths) > 1),
            roc_auc_score(truth, lengths),
        ],
        abs=1e-4,
    )


@pytest.mark.parametrize(
    "options",
    [[], ["--select", "--tune", 4], ["--learner", "svm", "--tune", 4], ["--balance", "smote"]],
)
def test_later_releases_and_fixes_change_no_earlier_forecast(evaluate, options):
    later = make_history()
    earlier = [
        row
        | {
            "label": label_at(row, 6),
            "known_release": label_at(row, 6) and row["known_release"] or None,
        }
        for row in make_history()
        if row["release"] <= 6
    ]
    for row in later:
        row["features"]["new"] = row["label"] if row["release"] > 6 else None

    before, after = evaluate(earlier, *options)[1], evaluate(later, *options)[1]
    assert before == {name: after[name] for name in before}
    leaky = evaluate(later, *options, "--labels", "hindsight")[1]
    assert before != {name: leaky[name] for name in before}


def test_numbered_releases_may_come_in_any_order_and_named_ones_may_not(
    fixcast, tmp_path, evaluate
):
    rows = make_history(11)
    expected = evaluate(rows)
    assert evaluate(rows[::-1]) == expected

    for row in rows:
        row["release"] = f"v1.{row['release']}"
        row["known_release"] = row["known_release"] and f"v1.{row['known_release']}"
    assert evaluate(rows) == expected
    table = write_jsonl(tmp_path / "reversed.jsonl", rows[::-1])
    assert "oldest release first" in fixcast("evaluate", table, status=2).err


def test_the_release_of_a_run_changes_nothing(fixcast, tmp_path):
    def scores(rows):
        return fixcast("evaluate", write_jsonl(tmp_path / "runs", rows), "--trees", 2).rows

    runs = [{"kind": "run", "label": i % 2, "IP1": i % 5} for i in range(30)]
    assert scores(row | {"release": i // 10} for i, row in enumerate(runs)) == scores(runs)


def test_a_renamed_file_keeps_its_last_label(evaluate):
    rows = make_history(6)
    expected = evaluate(rows)[0]["copy-last-label"]
    for row in rows[-18:]:
        row["previous_file"], row["file"] = row["file"], f"moved/{row['file']}"
    assert evaluate(rows)[0]["copy-last-label"] == expected
    assert expected["recall"] > 0


def test_labels_are_called_known_only_where_they_are(fixcast, tmp_path, evaluate):
    rows = make_history(3)
    assert evaluate(rows, "--folds", "stratified")[0]["forest"]["labels"] == "hindsight"
    table = write_jsonl(tmp_path / "history.jsonl", rows)
    options = ("--labels", "known", "--folds", "stratified")
    assert "Use --folds walk-forward" in fixcast("evaluate", table, *options, status=2).err

    for row in rows:
        del row["known_release"]
    assert evaluate(rows)[0]["forest"]["labels"] == "hindsight"
    table = write_jsonl(tmp_path / "history.jsonl", rows)
    assert "no `known_release`" in fixcast("evaluate", table, "--labels", "known", status=2).err


def test_features_of_several_sets_come_in_the_order_of_the_catalogue(fixcast):
    sets = {row["set"]: row["name"] for row in fixcast("features").rows}
    names = [row["name"] for row in fixcast("features").rows if row["name"] in sets.values()]
    table = ",".join(["label", *sorted(names)]) + "".join(
        f"\n{n}" + f",{n}" * len(names) for n in (0, 1)
    )
    assert json.loads(fixcast("train", "-", "--trees", 1, stdin=table).out)["features"] == names
