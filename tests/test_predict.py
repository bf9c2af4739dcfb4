"""Forecasts, verdicts and model files."""

import json
import math
import random

import pytest
from conftest import DATA, ROOT, RUNS, messages, write_jsonl
from logs import FLAT, HOPELESS, PROMISING, late_repair, make_log, no_repair, write_run

TALLY = RUNS / "01-tally-repaired"


@pytest.fixture
def own_model(fixcast, tmp_path):
    def train(*options, batch=()):
        model = tmp_path / "model.json"
        rows = fixcast("batch", RUNS, *batch).out
        fixcast("train", "-", "-o", model, "--trees", 5, *options, stdin=rows)
        return model

    return train


@pytest.mark.parametrize(
    ("log", "verdict"),
    [
        (PROMISING, "delegate"),
        (HOPELESS, "hand-over"),
        (make_log(FLAT[:3]), "wait"),
        ("GenProg Version: today\n", "wait"),
        (no_repair(), "not-repaired"),
        (late_repair(), "repaired"),
        (make_log(ending="aborted"), "aborted"),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_verdict(fixcast, log, verdict):
    assert fixcast("predict", "-", stdin=log).row["verdict"] == verdict


def test_the_built_in_model_is_its_formula(fixcast):
    model = json.loads((ROOT / "corpus/data/model.json").read_text())
    features = fixcast("extract", TALLY).row["features"]
    fitted = model["parameters"]
    terms = zip(model["features"], fitted["weights"], fitted["centres"], strict=True)
    effects = {name: weight * (features[name] - centre) for name, weight, centre in terms}
    done, left = (math.expm1(features[f"log_generations_{when}"]) for when in ("done", "left"))
    exposure = math.log((0.5 + done + left) / (0.5 + done))
    expected = math.exp(fitted["intercept"] + sum(effects.values())) * exposure
    at_this_age = math.log1p(5 / (0.5 + done))
    effects["log_generations_done"] += math.log(at_this_age / math.log1p(5 / 5.5))
    effects["log_generations_left"] = math.log(exposure / at_this_age)
    row = fixcast("predict", TALLY, "--explain").row

    assert row["probability"] == pytest.approx(1 - math.exp(-expected), abs=1e-6)
    assert row["cutoff"] == pytest.approx(
        model["stop_rule"]["cutoffs"][4] * math.sqrt(min(left / 10, 1)), abs=1e-6
    )
    assert {one["feature"]: one["effect"] for one in row["reasons"]} == pytest.approx(
        effects, abs=1e-5
    )


@pytest.mark.parametrize("form", ["jsonl", "csv"])
@pytest.mark.parametrize("at", [(), ("--at", 0)])
def test_a_pipe_gives_the_same_forecasts(fixcast, form, at):
    runs = sorted(RUNS.glob("*-*"))
    piped = fixcast("predict", "-", stdin=fixcast("extract", *runs, *at, "--format", form).out).rows
    direct = fixcast("predict", *runs, *at).rows
    assert len(direct) == 12
    assert [row | {"diagnostics": 0} for row in piped] == [
        row | {"diagnostics": 0} for row in direct
    ]


def test_an_ended_run_shows_its_first_forecast(fixcast):
    ended, replayed = fixcast("predict", TALLY).row, fixcast("predict", TALLY, "--at", 0).row
    assert (ended["verdict"], ended["first_verdict"]) == ("repaired", replayed["verdict"])
    assert ended["probability"] == replayed["probability"] > 0


def test_an_early_repair_gets_no_probability(fixcast):
    row = fixcast("predict", RUNS / "07-romans-early-repair").row
    assert (row["verdict"], row["probability"]) == ("repaired", None)


def test_early_repair_is_null_where_it_is_not_known(fixcast):
    rows = fixcast("predict", RUNS / "07-romans-early-repair", RUNS / "08-rle-two-seeds").rows
    assert [row["early_repair"] for row in rows] == [True, False, False, None]
    table = fixcast("predict", DATA / "format-1/table.csv").rows
    assert {row["early_repair"] for row in table} == {None}


def test_a_search_without_a_population_gets_no_verdict(fixcast):
    text = (RUNS / "05-romans-ae/repair.debug.5").read_text()
    row = fixcast("predict", "-", stdin=text[: text.index("\tvariant     9")]).row
    assert row["verdict"] is None
    assert "--search ga" in messages(row)


def test_words_for_a_terminal(fixcast):
    words = " ".join(fixcast("predict", "-", "--format", "table", stdin=PROMISING).out.split())
    assert words.startswith("-: delegate Keep the search running. After the initial")
    assert "the chance of a repair in the 10 generations left (about 40 variants) is" in words
    assert "Hand-over starts below" in words
    assert words.count(" for ") + words.count(" against ") == 3


@pytest.mark.parametrize(
    ("logs", "verdict"),
    [
        ([HOPELESS, no_repair()], "hand-over"),
        ([HOPELESS, ""], "wait"),
        ([PROMISING, late_repair()], "repaired"),
    ],
)
def test_a_folder_of_seeds_gets_a_forecast_for_the_bug(fixcast, tmp_path, logs, verdict):
    logs = [log.replace("--neg-tests 2", "--neg-tests 9") for log in logs]
    *seeds, bug = fixcast("predict", write_run(tmp_path, *logs)).rows
    assert (bug["id"], bug["scope"], bug["seeds"]) == (str(tmp_path), "bug", len(seeds))
    assert bug["verdict"] == verdict


def test_more_seeds_help_but_less_than_independent_ones(fixcast, tmp_path):
    *seeds, bug = fixcast("predict", write_run(tmp_path, *[PROMISING] * 5)).rows
    one = seeds[0]["probability"]
    assert one < bug["probability"] < 1 - (1 - one) ** 5
    assert bug["verdict"] == "delegate"


def test_the_stop_rule_keeps_its_promise(fixcast, tmp_path):
    chance = random.Random(5)

    def trials(n):
        rows = []
        for i in range(n):
            skill = chance.gauss(0, 1)
            fields = {
                "id": f"t{i}",
                "trial": 1,
                "program": f"p{i % 4}",
                "label": int(skill + chance.gauss(0, 1) > 0),
            }
            rows += [
                fields | {"generation": g, "features": {"x": skill + chance.gauss(0, 0.5)}}
                for g in range(3)
            ]
        return rows

    model, fresh = tmp_path / "model.json", trials(6000)
    fixcast(
        "train",
        write_jsonl(tmp_path / "old.jsonl", trials(6000)),
        "--learner",
        "logistic",
        "-o",
        model,
    )
    table = write_jsonl(tmp_path / "new.jsonl", fresh)
    repaired = {row["id"] for row in fresh if row["label"]}
    for loss in (0.04, 0.2):
        forecasts = fixcast("predict", table, "--model", model, "--max-loss", loss).rows
        stopped = {row["id"] for row in forecasts if row["verdict"] == "hand-over"}
        assert len(stopped & repaired) / len(repaired) == pytest.approx(loss, rel=0.4)


def test_a_model_states_what_it_is(own_model):
    model = json.loads(
        own_model(
            "--features", "paper", batch=("--budget", "2h", "--counts", "lowered")
        ).read_text()
    )
    assert [model[key] for key in ("version", "forecasts", "counts", "budget")] == [
        1,
        "instances",
        "lowered",
        7200,
    ]
    assert len(model["features"]) == 27
    assert json.loads(own_model(batch=("--at", 0)).read_text())["forecasts"] == "trials"


def test_a_model_never_mixes_the_two_countings(fixcast, own_model):
    model = own_model(batch=("--counts", "lowered"))
    written, lowered = (
        fixcast("extract", TALLY, "--counts", how).out for how in ("written", "lowered")
    )
    assert (
        "--counts lowered" in fixcast("predict", "-", "--model", model, stdin=written, status=2).err
    )
    assert fixcast("predict", TALLY, "--model", model, "--explain").row == (
        fixcast("predict", "-", "--model", model, "--explain", stdin=lowered).row
    )


def test_a_model_of_one_moment_is_shown_no_other(fixcast, own_model):
    options = ("--model", own_model("--features", "search"), "--explain")
    direct = fixcast("predict", "-", *options, stdin=HOPELESS).row
    piped = fixcast("predict", "-", *options, stdin=fixcast("extract", "-", stdin=HOPELESS).out).row
    assert direct["generation"] == 0
    assert direct["probability"] is not None
    assert piped == direct

    run = fixcast("extract", "-", stdin=HOPELESS).row
    del run["initial_features"]
    row = fixcast("predict", "-", *options, stdin=json.dumps(run)).row
    assert row["probability"] is None
    assert "--at 0" in messages(row)


def test_a_longer_search_is_worth_ever_less_and_an_unknown_one_is_said_to_be(fixcast):
    ten, twenty, thirty = (
        fixcast("predict", "-", stdin=make_log(generations=n)).row["probability"]
        for n in (10, 20, 30)
    )
    assert twenty - ten > thirty - twenty > 0
    row = fixcast("predict", "-", stdin=make_log().replace("--generations 10\n", "")).row
    assert "stand in for the unknown log_generations_left" in messages(row)


def test_a_damaged_stop_rule(fixcast, tmp_path):
    model = json.loads((ROOT / "corpus/data/model.json").read_text())
    model["stop_rule"]["cutoffs"][4] = 7717
    path = write_jsonl(tmp_path / "model.json", [model])
    assert "`stop_rule`" in fixcast("predict", TALLY, "--model", path, status=2).err


def test_a_table_that_lacks_columns_is_refused_by_name(fixcast):
    result = fixcast("predict", "-", stdin="id,IP1,best_gain\na,5,0\n", status=2)
    assert "lacks these features: log_generations_done, log_" in result.err


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda text: text[: len(text) // 2], "damaged or cut off"),
        (lambda text: "id,label\n", ":1: this is not a fixcast model"),
        (
            lambda text: text.replace('"version":\t1', '"version":\t7'),
            ":3: the model has format version 7",
        ),
        (
            lambda text: text.replace('"medians":\t[', '"medians":\t[1, '),
            "`medians` is missing or wrong",
        ),
        (lambda text: text.replace('"nodes":\t"', '"nodes":\t"AAAA', 1), "`parameters`"),
        (lambda text: text.replace('"trees":\t5', '"trees":\t4'), "`parameters`"),
        (lambda text: text.replace('"trees":\t5', '"trees":\t1e18'), "`parameters`"),
    ],
)
def test_a_damaged_model(fixcast, own_model, damage, complaint):
    model = own_model()
    model.write_text(damage(model.read_text()))
    result = fixcast("predict", TALLY, "--model", model, status=2)
    assert f"{model}:" in result.err
    assert complaint in result.err


@pytest.mark.parametrize("layout", ["as written", "compact", "escaped", "piped"])
def test_a_forest_is_read_in_any_layout(fixcast, tmp_path, layout):
    stored = DATA / "format-1"
    text = (stored / "forest.json").read_text()
    assert '"nodes":\t"' in text
    if layout == "compact":
        text = json.dumps(json.loads(text))
    elif layout == "escaped":
        before, opening, after = text.rpartition('"nodes":\t"')
        text = f"{before}{opening}\\u{ord(after[0]):04x}{after[1:]}"
    model = tmp_path / "model.json"
    model.write_text(text)
    source, piped = ("-", text) if layout == "piped" else (model, None)
    forecasts = fixcast("predict", stored / "table.csv", "--model", source, stdin=piped).rows
    expected = json.loads((stored / "expected.json").read_text())["forest"]
    assert [row["probability"] for row in forecasts] == expected


@pytest.mark.parametrize("learner", ["forest", "logistic"])
def test_models_of_format_1_still_open(fixcast, learner):
    stored = DATA / "format-1"
    forecasts = fixcast("predict", stored / "table.csv", "--model", stored / f"{learner}.json").rows
    expected = json.loads((stored / "expected.json").read_text())[learner]
    assert [row["probability"] for row in forecasts] == expected


@pytest.mark.parametrize("what", ["", "bug.c", "test.sh"])
def test_someone_with_no_run_is_told_what_a_forecast_needs(fixcast, tmp_path, what):
    (tmp_path / "bug.c").write_text("int main(void) { return 1; }\n")
    (tmp_path / "test.sh").write_text("#!/bin/sh\nexit 1\n")
    assert "docs/first-run.md" in fixcast("predict", tmp_path / what, status=2).err


def test_a_configuration_without_a_log_waits(fixcast):
    result = fixcast("predict", DATA / "cases/old-configuration")
    assert result.row["verdict"] == "wait"
    assert "GenProg has not run yet" in result.err
