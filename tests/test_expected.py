"""Real GenProg runs and numberings, against the values that GenProg and CIL gave."""

import json
import shutil

import pytest
from conftest import DATA, RUNS, read_csv

RUN_NUMBERS = sorted(path.name[:2] for path in RUNS.iterdir() if path.is_dir())
WITH_AND_WITHOUT = pytest.mark.parametrize(
    "without", [(), ("coverage.c", "coverage")], ids=["coverage", "lowering"]
)
NUMBERING = DATA / "numbering"


def expectations(run):
    return json.loads((run / "expected.json").read_text())


def test_all_ten_runs_are_here():
    assert len(RUN_NUMBERS) == 10


@WITH_AND_WITHOUT
@pytest.mark.parametrize("number", RUN_NUMBERS)
def test_run(fixcast, copy_run, number, without):
    run = copy_run(number, *without)
    expected = expectations(run)
    rows = fixcast("extract", run).rows
    lowered = fixcast("extract", run, "--counts", "lowered").rows

    for row, lowered_row, log in zip(rows, lowered, expected["logs"], strict=True):
        assert row["id"] == str(run / log["log"])
        assert row["status"] == log["outcome"]
        assert row["numbering"] == expected["numbering"]
        for field in ("search", "repair", "repair_generation", "seconds", "initial_population"):
            assert row.get(field) == log[field], field
        assert {name: row["features"][name] for name in log["features"]} == log["features"]
        assert list(map(int, row["localisation"]["weights"])) == log["suspicious_ids"]
        mutated = [f"{one['file']}:{one['function']}" for one in row.get("mutated_functions", [])]
        assert mutated == (log["mutated_functions"] or [])
        for name, count in log.get("lowered_counts", {}).items():
            assert lowered_row["features"][name] == count, name


@WITH_AND_WITHOUT
@pytest.mark.parametrize("number", RUN_NUMBERS)
def test_map_of_run(fixcast, copy_run, number, without):
    run = copy_run(number, *without)
    expected = expectations(run)["functions"]
    assert [
        {key: row[key] for key in expected[0]} for row in fixcast("locate", run).rows
    ] == expected


@pytest.mark.parametrize("name", sorted(path.name for path in NUMBERING.glob("*.c")))
def test_numbering(fixcast, name):
    shapes = [row["shape"] for row in read_csv(NUMBERING / "shapes.csv") if row["file"] == name]
    for scheme, table in (("gapped", "expected.csv"), ("dense", "expected-dense.csv")):
        expected = [row for row in read_csv(NUMBERING / table) if row["file"] == name]
        rows = fixcast("locate", NUMBERING / name, "--numbering", scheme).rows
        assert [{key: str(row[key] or "") for key in expected[0]} for row in rows] == expected
        assert [row["shape"] for row in rows] == shapes


def test_crash_before_search(fixcast):
    case = DATA / "cases/crash-before-search"
    expected = expectations(case)
    row = fixcast("extract", case).row

    assert row["status"] == expected["outcome"]
    assert fixcast("batch", case).row["label"] == expected["label"]
    for name in ("IP1", "IP2", "IP3", "E5"):
        assert row["features"][name] == expected[name]
    assert row["features"]["L1"] == expected["failing_path"]
    assert row["localisation"]["weighted_path"] == expected["weighted_path"]
    assert row["localisation"]["heavy"] == expected["failing_only"]


def test_old_configuration(fixcast):
    case = DATA / "cases/old-configuration"
    expected = expectations(case)
    row = fixcast("extract", case).row

    assert row["files"] == expected["files"]
    assert row["options"]["--compiler-command"] == expected["compiler_command"]
    for name in ("IP2", "IP3", "IP4", "IP5", "IP6"):
        assert row["features"][name] == expected[name]


def test_repeated_coverage(fixcast, tmp_path):
    run = shutil.copytree(DATA / "cases/repeated-coverage", tmp_path / "run")
    (run / "configuration").write_text("--program queue.c\n")
    expected = expectations(run)
    row = fixcast("extract", run).row
    weights = row["localisation"]["weights"]

    assert row["features"]["L1"] == expected["failing_path"]
    assert weights == {key: weight for key, weight in expected["weights"].items() if weight > 0}
    assert sum(weight == 1 for weight in weights.values()) == expected["failing_only"]
