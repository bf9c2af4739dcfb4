"""docs/records.schema.json against what each command writes, and the files of released formats."""

import json
import re

import pytest
from conftest import DATA, ROOT, RUNS, write_jsonl
from histories import draw
from jsonschema import Draft202012Validator
from logs import HOPELESS, write_run
from projects import branchy, commit, write
from samples import make_rows
from test_stopping import linear, simulate

SCHEMA = json.loads((ROOT / "docs/records.schema.json").read_text())


def closed(schema):
    """The same, but refusing any field that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    schema = {name: closed(part) for name, part in schema.items()}
    if "properties" in schema:
        schema["properties"] |= {"kind": True, "diagnostics": True}
        schema["additionalProperties"] = False
    return schema


VALIDATOR = Draft202012Validator(SCHEMA | {"$defs": closed(SCHEMA["$defs"])})


def kinds_of(records):
    """Checks one record of each shape."""
    by_shape = {
        (r["kind"], *((name, type(value)) for name, value in r.items())): r for r in records
    }
    for record in by_shape.values():
        VALIDATOR.validate(record)
    return {record["kind"] for record in records}


def runs(fixcast, folder):
    write_run(folder / "hopeless", HOPELESS)
    calendar = RUNS / "06-calendar-line-faults"
    yield fixcast("extract", RUNS / "08-rle-two-seeds", calendar / "configuration")
    yield fixcast("locate", RUNS / "01-tally-repaired/tally.c", "--numbering=dense")
    yield fixcast("locate", calendar, "d(1)", "a(2,43)")
    yield fixcast("batch", RUNS / "04-calendar-killed")
    yield fixcast("batch", RUNS / "03-stackvm-unrepaired", "--at=all")
    yield fixcast("batch", folder, "--benchmark=genprog105", status=(0, 3))
    yield fixcast("predict", RUNS / "08-rle-two-seeds", "--at=0")
    yield fixcast("predict", calendar, "--explain")
    yield fixcast("watch", RUNS / "01-tally-repaired")
    yield fixcast("features")


def code(fixcast, folder):
    tasks = "- command: a {{ x }}\n- command: b {{ x }}\n"
    commit(folder, {"a.c": branchy("f", 1) + branchy("g", 9), "tasks/main.yml": tasks})
    write(folder, {"a.c": branchy("f", 2), "defaults/main.yml": "x: '{{ 9999 | random }}'\n"})
    yield (rows := fixcast("extract", folder))
    yield fixcast("predict", "-", stdin=rows.out)
    yield fixcast("extract", folder, "--by=file")
    yield fixcast("diff", "-C", folder)
    yield fixcast("check", folder, status=1)


def history(fixcast, folder):
    draw(folder, seed=1, n_steps=30)
    yield (rows := fixcast("mine", folder))
    yield fixcast("risk", folder)
    yield fixcast("risk", folder, "--backtest")
    yield fixcast("risk", folder, "--past")
    yield fixcast("evaluate", "-", "--trees=3", stdin=rows.out)
    yield fixcast("study", "defects", "-", "--trees=3", stdin=rows.out)


def learning(fixcast, folder):
    rows = make_rows(100)
    for i, row in enumerate(rows):
        row["repair_seconds"] = 100 * i if row["label"] else None
    table = write_jsonl(folder / "table.jsonl", [*rows, rows[0] | {"id": "new", "label": None}])
    yield fixcast("study", "repair", table, "--trees=2", "--budgets=2h,1s")
    yield fixcast("evaluate", table, "--trees=2", "--predictions=-")
    yield fixcast("evaluate", write_jsonl(table, simulate(300, 1, linear)), "--trees=2")


KINDS = {
    runs: "run function location forecast feature",
    code: "function file ansible change finding forecast",
    history: "ansible risk score study published project selection spread comparison overlap "
    "project-score release-score",
    learning: "study published score forecast roc calibration budget feature training-size "
    "active-learning miss next unanswered stop",
}


@pytest.mark.parametrize("commands", KINDS)
def test_real_output_fits(fixcast, tmp_path, commands):
    records = [record for result in commands(fixcast, tmp_path) for record in result.rows]
    assert set(KINDS[commands].split()) - kinds_of(records) == set()


def test_every_kind_is_met():
    Draft202012Validator.check_schema(SCHEMA)
    assert set(" ".join(KINDS.values()).split()) == set(SCHEMA["properties"]["kind"]["enum"])


@pytest.mark.parametrize(
    "record",
    [
        {"kind": "other"},
        {"kind": "forecast"},
        {"kind": "forecast", "probability": 2},
        {"kind": "file", "id": "a.c", "file": "a.c", "features": {"lines": "1"}},
        {"kind": "score", "learner": "forest", "diagnostics": [{"line": 1}]},
    ],
)
def test_a_wrong_record_does_not_fit(record):
    assert not Draft202012Validator(SCHEMA).is_valid(record)


def test_each_format_version_has_models_and_a_table_that_open(fixcast):
    header = (ROOT / "forest/learners/model.h").read_text()
    for version in range(1, int(re.search(r"FC_MODEL_VERSION (\d+)", header)[1]) + 1):
        folder = DATA / f"format-{version}"
        models = sorted(set(folder.glob("*.json")) - {folder / "expected.json"})
        assert version in [json.loads(model.read_text())["version"] for model in models]
        for model in models:
            forecasts = fixcast("predict", folder / "table.csv", "--model", model).rows
            assert kinds_of(forecasts) == {"forecast"}
