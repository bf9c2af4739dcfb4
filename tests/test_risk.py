"""`risk`, and `predict` on rows of code."""

import json
import math
import random
from collections import defaultdict
from statistics import mean

import pytest
from conftest import PROGRAM, ROOT, write_jsonl
from histories import DAY, History, draw, git, tasks
from sklearn.metrics import roc_auc_score

POOL = ROOT / "corpus/data/built-in/risk.jsonl"


@pytest.fixture(scope="module")
def role(tmp_path_factory):
    return draw(tmp_path_factory.mktemp("history") / "role", 7, 60)


def by_period(rows):
    periods = defaultdict(list)
    for row in rows:
        periods[row["period"]].append(row)
    return periods


def pooled_log_odds(row):
    votes = []
    for entry in map(json.loads, POOL.read_text().splitlines()):
        fitted, total = entry["model"]["parameters"], 0
        for i, name in enumerate(entry["model"]["features"]):
            value = min(max(row["features"][name], fitted["lows"][i]), fitted["highs"][i])
            total += fitted["weights"][i] * (value - fitted["centres"][i])
        if entry["kind"] == row["kind"]:
            votes.append(total)
    return mean(votes)


def test_labels_are_the_fixes_of_the_next_period(fixcast, role):
    periods = by_period(fixcast("risk", role, "--past", "--period", "90d").rows)
    steps = [
        line.split() for line in git(role, "log", "--first-parent", "--format=%H %ct").splitlines()
    ]
    for rows in periods.values():
        start = rows[0]["commit"]
        end = next(
            commit for commit, time in steps if int(time) <= int(dict(steps)[start]) + 90 * DAY
        )
        fixed = git(role, "log", "--grep=^Fix", "--name-only", "--format=", f"{start}..{end}")
        assert [row["label"] for row in rows] == [row["file"][:8] in fixed for row in rows]
    assert len(periods) > 5


def test_the_backtest_agrees_with_scikit_learn(fixcast, role):
    rankers = {
        "model": pooled_log_odds,
        "length": lambda row: row["features"]["lines"],
        "past-fixes": lambda row: row["features"]["past_fixes"],
    }
    periods, means = by_period(fixcast("risk", role, "--past").rows), defaultdict(list)
    for score in fixcast("risk", role, "--backtest").rows:
        rows = periods[score["period"]]
        auc = roc_auc_score([row["label"] for row in rows], [*map(rankers[score["learner"]], rows)])
        assert score["auc"] == pytest.approx(auc, abs=1e-6)
        means[score["learner"]].append(auc)

    result = fixcast("risk", role)
    best = result.rows[0]["ranked_by"]
    assert mean(means[best]) == max(map(mean, means.values()))
    assert all(f"{mean(aucs):.3f}" in result.err for aucs in means.values())
    assert len(means) == 3


def test_later_commits_change_no_feature_or_forecast(fixcast, role, tmp_path):
    for number, rows in list(by_period(fixcast("risk", role, "--past").rows).items())[:3]:
        then = tmp_path / str(number) / "role"
        git(tmp_path, "init", "-q", "-b", "main", then)
        git(role, "push", "-q", then, f"{rows[0]['commit']}:refs/heads/then")
        git(then, "checkout", "-q", "then")
        forecast = fixcast("risk", then, "--period", "180d")
        assert fixcast("risk", role, "--period", "180d", "--rev", rows[0]["commit"]) == forecast
        assert {row["file"]: row["features"] for row in forecast.rows} == {
            row["file"]: row["features"] for row in rows
        }


def test_features_follow_their_definitions(fixcast, tmp_path):
    history = History(tmp_path)
    history.commit("Begin", {"a.c": "int a; /* c */\n// unsaid\nint b;\n", "b.c": "int c;\n"})
    history.commit("Fix a", {"a.c": "int a;\n// unsaid\nint b;\n"}, days=90)
    history.write()
    shared, faded = 2**-0.5, 2 ** (-1 / 300)
    weight = shared * 2 ** (-90 / 365)
    assert fixcast("risk", tmp_path).rows[0]["features"] == pytest.approx(
        {
            "lines": 3,
            "log_vocabulary": math.log1p(3),
            "log_recent_work": math.log1p(math.log1p(3) / 2 + math.log1p(2)),
            "log_lasting_work": math.log1p(math.log1p(3) * faded * shared + math.log1p(2)),
            "log_faded_fixes": math.log1p(1),
            "partner_activity": weight * math.log1p(shared / 2) / (weight + 0.3),
            "in_vars": 0,
            "past_commits": 2,
            "past_fixes": 1,
            "recent_commits": 2,
        },
        abs=1e-6,
    )


def write_c_history(folder, choose, days=20):
    """File N has N + 1 tens of lines. `choose` gives each step's message and file."""
    files = {f"{n}.c": [f"int v{n}_{i};\n" for i in range(10 * n + 10)] for n in range(12)}
    history = History(folder)
    history.commit("Begin", {path: "".join(lines) for path, lines in files.items()})
    for step in range(120):
        message, n = choose(step)
        files[f"{n}.c"][:3] = [f"int s{step}_{i};\n" for i in range(3)]
        history.commit(message, {f"{n}.c": "".join(files[f"{n}.c"])}, days=days)
    history.write()
    return folder


@pytest.mark.parametrize(
    ("choose", "ranker", "top", "words"),
    [
        # Fixes go to the longest file; to one short file amid other work; or follow the work.
        (
            lambda step: ("Fix", 11) if step % 9 == 0 else ("Add", 8),
            "length",
            "11.c",
            "did not beat",
        ),
        (
            lambda step: ("Fix", 0) if step % 9 == 0 else ("Add", 8),
            "past-fixes",
            "0.c",
            "did not beat",
        ),
        (
            lambda step: ("Add" if (step + 1) % 15 else "Fix", step // 15),
            "model",
            "7.c",
            "beat both",
        ),
    ],
)
def test_the_best_ranker_of_the_past_is_used_and_named(
    fixcast, tmp_path, choose, ranker, top, words
):
    result = fixcast("risk", write_c_history(tmp_path, choose))
    chances = [row["probability"] for row in result.rows]
    assert (result.rows[0]["ranked_by"], result.rows[0]["file"]) == (ranker, top)
    assert words in result.err
    assert all(row["reasons"][0]["text"] in row["why"] for row in result.rows)
    assert [row["rank"] for row in result.rows] == list(range(1, 13))
    assert chances == sorted(chances, reverse=True)
    assert 0.5 < sum(chances) < 1.5


def test_a_history_of_one_day_is_tested_by_commits(fixcast, tmp_path):
    chance = random.Random(1)
    folder = write_c_history(tmp_path, lambda _: ("Fix", chance.randrange(6)), days=0)
    assert "5 earlier periods of 20 commits" in fixcast("risk", folder).err


def test_with_no_fixes_there_is_a_rank_by_length_and_no_probability(fixcast, tmp_path):
    result = fixcast("risk", write_c_history(tmp_path, lambda _: ("Add", 0)))
    assert [row["file"] for row in result.rows] == [f"{n}.c" for n in reversed(range(12))]
    assert {row["probability"] for row in result.rows} == {None}
    assert "--fixes" in result.err
    assert "untested" in result.err


def test_with_fixes_but_no_backtest_the_model_ranks(fixcast, tmp_path):
    result = fixcast("risk", write_c_history(tmp_path, lambda _: ("Fix", 5)), "--period", "9000d")
    assert (result.rows[0]["file"], result.rows[0]["ranked_by"]) == ("5.c", "model")
    assert "untested" in result.err


def test_a_model_never_scores_the_repository_that_it_saw(fixcast, tmp_path):
    """The program is copied with every root in its pool set to this repository's."""
    folder = write_c_history(tmp_path / "c", lambda step: ("Fix", step // 30))
    own = git(folder, "rev-list", "--max-parents=0", "HEAD").strip()
    program = PROGRAM.read_bytes()
    for entry in map(json.loads, POOL.read_text().splitlines()):
        program = program.replace(entry["roots"][-1].encode(), own.encode())
    copy = tmp_path / "fixcast"
    copy.write_bytes(program)
    copy.chmod(0o755)

    def aucs(**how):
        rows = fixcast("risk", folder, "--backtest", **how).rows
        return {row["auc"] for row in rows if row["learner"] == "model"}

    assert max(aucs()) > 0.9
    assert aucs(program=copy) == {0.5}


def test_the_table_shows_the_top_the_backtest_and_safe_names(fixcast, tmp_path):
    history = History(tmp_path)
    history.commit("Begin", {"tasks/main.yml": tasks("a"), "tasks/\x1b[2J.yml": tasks(*"abc")})
    for step in range(12):
        history.commit("Fix", {"tasks/\x1b[2J.yml": tasks("a", "b", step)}, days=60)
    history.write()
    shown = fixcast("risk", "--format", "table", "--top", 1, cwd=tmp_path).out
    assert "tasks/\\x1b[2J.yml  3 lines" in shown
    assert "and 1 more" in shown
    assert "* file length      1.000" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("source", [("mine",), ("risk", "--past")])
def test_a_users_model_ranks_today(fixcast, role, tmp_path, source):
    model = tmp_path / "model.json"
    fixcast("train", "-", "--learner", "logistic", "-o", model, stdin=fixcast(*source, role).out)
    table = fixcast(*source, role).rows
    today = [row for row in table if row["commit"] == table[-1]["commit"]]
    expected = fixcast("predict", write_jsonl(tmp_path / "today.jsonl", today), "--model", model)
    result = fixcast("risk", role, "--model", model, "--rev", today[0]["commit"])
    assert {row["file"]: row["probability"] for row in result.rows} == {
        row["file"]: row["probability"] for row in expected.rows
    }
    assert [row["rank"] for row in result.rows] == list(range(1, len(today) + 1))
    assert "not backtested" in result.err


def test_past_periods_are_forecast_only_from_earlier_ones(fixcast, role):
    def forecast(rows):
        stdin = "".join(json.dumps(row) + "\n" for row in rows)
        result = fixcast("evaluate", "-", "--learner", "logistic", "--predictions", stdin=stdin)
        return {row["id"]: row["probability"] for row in result.rows if "id" in row}

    rows = fixcast("risk", role, "--past", "--period", "90d").rows
    without_latest = forecast(row for row in rows if row["period"] > 1)
    assert len(set(without_latest.values())) > 3
    assert without_latest.items() < forecast(rows).items()


def test_a_study_tells_history_from_code(fixcast, role):
    past = fixcast("risk", role, "--past", "--period", "90d").out
    rows = fixcast("study", "defects", "-", "--trees", 2, "--test-releases", 2, stdin=past).rows
    assert {"code", "history"} <= {row["sets"] for row in rows if row["kind"] == "score"}


def test_a_mistake_gets_its_remedy(fixcast, role):
    assert "this is a file" in fixcast("risk", POOL, status=2).err
    assert "shorter --period" in fixcast("risk", role, "--past", "--period", "9999d", status=2).err
    of_runs = ROOT / "corpus/data/model.json"
    assert "trained on `mine`" in fixcast("risk", role, "--model", of_runs, status=2).err


CODE = [
    {"kind": "function", "id": "a.c:f", "file": "a.c", "function": "f", "features": {"lines": 5}},
    {"kind": "ansible", "id": "t.yml", "file": "t.yml", "features": {"lines_code": 30}},
    {"kind": "change", "id": "grown", "after": {"lines": 90}, "features": {"lines": 1}},
    {"kind": "change", "id": "gone", "before": {"lines": 99}, "features": {"lines": -99}},
    {"kind": "file", "id": "b.c", "file": "b.c", "features": {"lines": 90}},
]


def test_predict_ranks_code_by_length_and_says_so(fixcast, tmp_path):
    result = fixcast("predict", write_jsonl(tmp_path / "code.jsonl", CODE))
    assert [(row["id"], row["rank"]) for row in result.rows] == [
        ("grown", 1),
        ("b.c", 2),
        ("t.yml", 3),
        ("a.c:f", 4),
        ("gone", None),
    ]
    assert not any("verdict" in row or row["probability"] for row in result.rows)
    assert "by length" in result.err
    assert "fixcast risk" in result.err


def test_predict_scores_code_with_a_model_and_a_change_by_its_after(fixcast, tmp_path):
    model, table = tmp_path / "model.json", write_jsonl(tmp_path / "code.jsonl", CODE)
    training = "lines,label\n" + "".join(f"{n},{int(n > 50)}\n" for n in range(100))
    fixcast("train", "-", "--learner", "logistic", "-o", model, stdin=training)
    rows = fixcast("predict", table, "--model", model).rows
    short, unknown, grown, gone, long = (row["probability"] for row in rows)
    assert short < 0.1 < 0.9 < grown == long
    assert unknown is gone is None
    assert not any("verdict" in row for row in rows)

    fixcast("train", "-", "-o", model, stdin=training.replace("lines", "commits_count"))
    assert "risk --model" in fixcast("predict", table, "--model", model, status=2).err


def test_extract_pipes_into_predict(fixcast, tmp_path):
    (tmp_path / "a.c").write_text("void small(void) {}\nvoid large(void)\n{\n}\n")
    for form in ("jsonl", "csv"):
        rows = fixcast(
            "predict", "-", stdin=fixcast("extract", tmp_path, "--format", form).out
        ).rows
        assert [row["function"] for row in rows] == ["large", "small"]
