"""Tables as programs and people save them."""

import csv
import io
import json
import random

import pytest
from conftest import RUNS
from logs import no_repair, write_run

HEADER = ["id", "label", "IP1", "IP5", "repair_seconds", "note"]
ROWS = [[f"r{i}", i % 2, i * 7 % 11 or "", i / 16, i % 2, "a, b"] for i in range(12)]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


CLEAN = as_csv([HEADER, *ROWS])
OBJECTS = [{k: v for k, v in zip(HEADER, row, strict=True) if v != ""} for row in ROWS]
VARIANTS = {
    "semicolons and decimal commas": as_csv([HEADER, *ROWS], delimiter=";").replace(".", ","),
    "tabs": as_csv([HEADER, *ROWS], delimiter="\t"),
    "quoted, CRLF and BOM": "\ufeff"
    + as_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL, lineterminator="\r\n"),
    "CR": as_csv([HEADER, *ROWS], lineterminator="\r"),
    "title": "Repair runs, March\n,,,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\nr5", "\n\n,,,,,\nr5") + "\n\n",
    "other spellings": as_csv([["ID", " Label ", "ip1", "Ip5", "Repair Seconds", "note"], *ROWS]),
    "other order": as_csv([row[::-1] for row in [HEADER, *ROWS]]),
    "row numbers": as_csv([["", *HEADER], *([i, *row] for i, row in enumerate(ROWS))]),
    "words": as_csv(
        [HEADER, *([r[0], ["FALSE", "yes"][r[1]], r[2] or "NA", *r[3:]] for r in ROWS)]
    ),
    "flat JSON Lines": "".join(json.dumps(row) + "\n" for row in OBJECTS),
    "a remark, and Python's NaN": "# rows\n"
    + "".join(json.dumps({"IP1": float("nan")} | row) + "\n" for row in OBJECTS),
    "JSON array": json.dumps(OBJECTS, indent=2),
}


@pytest.fixture
def train(fixcast):
    return lambda table, **more: fixcast("train", "-", "--trees", 3, stdin=table, **more)


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_gives_the_same_model(train, name):
    clean = train(CLEAN).out
    assert json.loads(clean)["features"] == ["IP1", "IP5"]
    assert train(VARIANTS[name]).out == clean


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ("", "there are no rows"),
        ("label,IP1\n1,2\n0,many\n", "-:3: 'many' in column IP1 is not a number"),
        ("label,x\n1,2\n0,3\n1,4 kB\n", "-:4: '4 kB' in column x"),
        ("label,x\n1,2\n2,3\n", "-:3: the label is 2"),
        ("label,x,y\n1,2,3\n0,4\n", "-:3: this row has 2 of the header's 3 cells"),
        ("label,x\n1,2,3\n", "-:2: this row has more cells"),
        ("label,x,X\n1,2,3\n", "-:1: two columns are called 'X'"),
        ('label,x\n1,2\n0,"3\n', "-:3: a quote in this row is never closed"),
        ("label;x\n1;1,500\n0;2\n", "-:2: the comma in '1,500' may mark decimals or thousands"),
        ("label;x\n1;0,5\n0;1.500\n", "-:2: '0,5' has a comma, but '1.500' on line 3 has a point"),
        ('{"label":1,"x":1}\n{"label":0,"x"', "-:2: this row is not a whole JSON object"),
        ("l\0a\0b\0e\0l\0", "not UTF-8"),
    ],
)
def test_a_bad_table_names_its_line(train, table, complaint):
    assert complaint in train(table, status=2).err


def test_both_formats_of_a_batch_teach_the_same(fixcast, train):
    jsonl, as_text = (fixcast("batch", RUNS, "--format", form).out for form in ("jsonl", "csv"))
    assert train(jsonl).out == train(as_text).out
    for row, cells in zip(
        map(json.loads, jsonl.splitlines()), csv.DictReader(io.StringIO(as_text)), strict=True
    ):
        assert row["features"] == {
            k: float(cells[k]) if cells[k] else None for k in row["features"]
        }


def test_a_name_stays_text(fixcast, tmp_path):
    name = '=cmd("a,b")\x1b[2J'
    write_run(tmp_path / name, no_repair())
    table = fixcast("batch", tmp_path, "--format", "csv").out

    assert next(csv.DictReader(io.StringIO(table)))["id"] == "'" + name
    assert fixcast("predict", "-", stdin=table).row["id"] == name
    shown = fixcast("batch", tmp_path, "--format", "table")
    assert "\x1b" not in shown.out + shown.err


def test_damaged_tables_never_crash(train):
    chance = random.Random(4)
    for _ in range(60):
        text = list(chance.choice([CLEAN, *VARIANTS.values()]))
        for _ in range(chance.randint(1, 4)):
            text[chance.randrange(len(text))] = chance.choice(
                ['"', ",", "\n", "{", "1e99", "-", ""]
            )
        result = train("".join(text), status=(0, 2))
        assert result.out.startswith("{") if result.status == 0 else "fixcast: -" in result.err
