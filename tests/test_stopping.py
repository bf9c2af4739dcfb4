"""The hazard learners, the replay of stop rules, budgets and head starts."""

import json
import math
import random

import pytest
from conftest import RUNS, write_jsonl
from logs import FLAT, HOPELESS, PROMISING, make_log, write_run

GENERATIONS, POPULATION = 6, 10


def simulate(n, seed, rate):
    """Rows as from `batch --at all`, of trials whose repairs thin out as one over their age."""
    chance, rows = random.Random(seed), []
    for trial in range(n):
        features = {"best_gain": chance.choice([0, 0, 0.3, 0.8]), "IP1": chance.randrange(10, 50)}
        age = 0.5 * math.exp(min(chance.expovariate(rate(features)), 50))
        end = min(math.ceil(age - 0.5), GENERATIONS + 1)
        last = min(end, GENERATIONS)
        rows += [
            {
                "id": f"t{trial}",
                "trial": 1,
                "program": f"p{trial % 5}",
                "group": f"g{trial}",
                "label": int(end <= GENERATIONS),
                "generation": done,
                "trials_variants_so_far": POPULATION * (done + 1),
                "trials_variants": POPULATION * (last + 1),
                "features": features
                | {
                    "log_generations_done": math.log1p(done),
                    "log_generations_left": math.log1p(GENERATIONS - done),
                },
            }
            for done in range(last)
        ]
    return rows


def linear(features):
    return math.exp(-3 + 2 * features["best_gain"])


def with_a_niche(features):
    return linear(features) * (4 if 25 <= features["IP1"] < 35 else 0.5)


def true_chance(row, rate):
    return 1 - ((0.5 + row["generation"]) / (0.5 + GENERATIONS)) ** rate(row["features"])


@pytest.mark.parametrize(
    ("options", "rate", "error"),
    [(("--learner", "hazard-linear"), linear, 0.01), (("--trees", 10), with_a_niche, 0.04)],
)
def test_the_true_chances_are_recovered(fixcast, tmp_path, options, rate, error):
    model, fresh = tmp_path / "model.json", simulate(200, 2, rate)
    table = write_jsonl(tmp_path / "old.jsonl", simulate(2500, 1, rate))
    fixcast("train", table, *options, "-o", model)
    forecasts = fixcast("predict", write_jsonl(table, fresh), "--model", model).rows
    misses = [
        abs(forecast["probability"] - true_chance(row, rate))
        for forecast, row in zip(forecasts, fresh, strict=True)
    ]
    assert sum(misses) / len(misses) < error


def test_jobs_change_no_model(fixcast, tmp_path):
    table = write_jsonl(tmp_path / "rows.jsonl", simulate(200, 1, with_a_niche))
    one, two = (fixcast("train", table, "--trees", 4, "--jobs", jobs).out for jobs in (1, 2))
    assert one == two
    assert json.loads(one)["learner"] == "hazard"


def test_programs_weigh_the_same(fixcast, tmp_path):
    rows = simulate(300, 1, linear)
    for row in rows:
        row["features"] = {"IP1": 1}
    big = [row | {"id": row["id"] + "again"} for row in rows if row["program"] == "p0"]

    def intercept(rows):
        table = write_jsonl(tmp_path / "rows.jsonl", rows)
        model = json.loads(fixcast("train", table, "--learner", "hazard-linear").out)
        return model["parameters"]["intercept"]

    assert intercept(rows + big) == pytest.approx(intercept(rows))


def test_the_replay_is_what_stopping_would_have_done(fixcast, tmp_path):
    rows = simulate(300, 3, linear)
    table = write_jsonl(tmp_path / "rows.jsonl", rows)
    records = fixcast("evaluate", table, "--learner", "hazard-linear", "--predictions").rows
    chances = [record["probability"] for record in records if record["kind"] == "forecast"]
    stops = [record for record in records if record["kind"] == "stop"]
    firsts = [row for row in rows if row["generation"] == 0]

    def says_stop(rule, row, chance):
        if rule["rule"] == "hazard-linear":
            return chance < round(
                rule["cutoff"] * math.sqrt((GENERATIONS - row["generation"]) / 10), 6
            )
        has_gain = rule["rule"] == "stop-if-no-gain" and row["features"]["best_gain"] > 0
        return row["generation"] >= rule["generation"] and not has_gain

    assert {rule["rule"] for rule in stops} == {"hazard-linear", "always-stop", "stop-if-no-gain"}
    for rule in stops:
        stopped = {}
        for row, chance in zip(rows, chances, strict=True):
            if says_stop(rule, row, chance):
                stopped.setdefault(row["id"], row)
        saved = sum(
            row["trials_variants"] - row["trials_variants_so_far"] for row in stopped.values()
        )
        lost = sum(row["label"] for row in stopped.values()) / sum(row["label"] for row in firsts)
        assert (rule["work_saved"], rule["repairs_lost"]) == pytest.approx(
            (saved / sum(row["trials_variants"] for row in firsts), lost), abs=1e-6
        )
        assert lost <= (rule["max_loss"] or 1)


def test_evaluate_compares_with_the_built_in_model_or_a_saved_one(fixcast, tmp_path):
    for bug in range(24):
        first = [*FLAT[:3], f"{bug % 4} a(1,2)"]
        ending = ("repaired", "not-repaired")[bug % 2]
        log = make_log(first, FLAT, FLAT, ending=ending, statements=9 + bug % 2)
        write_run(tmp_path / "runs" / f"bug{bug}", log)
    rows = fixcast("batch", tmp_path / "runs", "--at", "all").out
    result = fixcast("evaluate", "-", "--trees", 5, "--format", "table", stdin=rows)
    assert "hazard beats the built-in model" in result.err
    assert [grid.split()[0] for grid in result.out.split("\n\n")] == ["learner", "rule"]

    model = tmp_path / "model.json"
    fixcast("train", "-", "--trees", 5, "-o", model, stdin=rows)
    options = ("--model", model, "--features", "best_gain", "--trees", 5)
    assert "does not beat the saved model" in fixcast("evaluate", "-", *options, stdin=rows).err


def test_a_budget_is_worth_the_variants_that_it_allows(fixcast):
    def forecast(log, *options):
        return fixcast("predict", "-", *options, stdin=log).row

    # Four variants took a minute, so three more minutes are three generations.
    timed = forecast(PROMISING, "--budget", "4m", "--elapsed", "1m")
    shorter = forecast(PROMISING.replace("--generations 10", "--generations 3"))
    assert timed["probability"] == pytest.approx(shorter["probability"], abs=2e-6)
    assert timed["horizon"] == "in the 3m 00s left of the budget (about 12 variants)"
    assert shorter["horizon"] == "in the 3 generations left (about 12 variants)"

    ample = forecast(PROMISING, "--budget", "9h", "--elapsed", "1m")
    assert ample["probability"] == forecast(PROMISING)["probability"] > timed["probability"]
    spent = forecast(PROMISING, "--budget", "1m", "--elapsed", "2m")
    assert (spent["probability"], spent["verdict"]) == (0, "hand-over")
    piped = fixcast("extract", "-", stdin=PROMISING).out
    assert forecast(piped, "--budget", "4m", "--elapsed", "1m")["horizon"] == timed["horizon"]
    assert "--elapsed" in fixcast("predict", "-", "--budget", "1h", stdin=PROMISING, status=2).err


@pytest.mark.parametrize("seed", range(4))
def test_a_replay_equals_the_log_cut_at_that_moment(fixcast, seed):
    chance = random.Random(seed)

    def variants(n):
        return [f"{chance.choice([0, 2, 4, 4, 5, 8])} d({chance.randrange(9)})" for _ in range(n)]

    generations = [["4 original", *variants(3)], *(variants(4) for _ in range(4))]
    whole, at = make_log(*generations, ending="repaired"), chance.randrange(4)
    cut = fixcast("predict", "-", "--explain", stdin=make_log(*generations[: at + 1])).row
    assert fixcast("predict", "-", "--explain", "--at", at, stdin=whole).row == cut


def test_an_unfamiliar_run_says_so(fixcast):
    usual = RUNS / "01-tally-repaired"
    assert fixcast("predict", usual).row["unfamiliar"] is None
    huge = make_log(statements=12000)
    assert "in the program 12000 (" in fixcast("predict", "-", stdin=huge).row["unfamiliar"]
    assert "Trust this less" in " ".join(
        fixcast("predict", "-", "--format", "table", stdin=huge).out.split()
    )


def test_a_head_start_names_files_and_lines(fixcast):
    run, options = RUNS / "06-calendar-line-faults", ("--at", 0, "--explain")
    start = fixcast("predict", run, *options, "--max-loss", 0.99).row["head_start"]
    weights = fixcast("extract", run).row["localisation"]["weights"]
    top = fixcast("locate", run, f"d({max(weights, key=weights.get)})").row
    assert (
        start["functions"][0].items() >= {k: top[k] for k in ("file", "function", "line")}.items()
    )

    best = start["edits"][0]
    assert best["gain"] == fixcast("extract", run, "--at", 0).row["features"]["best_gain"]
    assert best["places"][0].items() < fixcast("locate", run, best["edit"]).rows[0].items()
    assert "head_start" not in fixcast("predict", run, *options, "--max-loss", 0).row


def test_a_head_start_without_sources(fixcast):
    last = ["8 d(2) d(3)", "8 d(3)", "5 d(4)", "4 d(5)"]
    log = make_log(FLAT, last, ending="not-repaired")
    result = fixcast("predict", "-", "--explain", stdin=log)
    assert [edit["edit"] for edit in result.row["head_start"]["edits"]] == ["d(3)", "d(4)"]
    assert "has no places" in result.err
    words = fixcast("predict", "-", "--explain", "--format", "table", stdin=HOPELESS).out
    assert "No edit has beaten the original." in words
