"""Tables as programs and people save them."""

import csv
import io
import json
import random
import shutil
import subprocess
from pathlib import Path

import pandas
import pytest
from conftest import RUNS, write_jsonl
from logs import FLAT, make_log, no_repair, write_run

FORMATS = ["jsonl", "csv", "arff"]
WEKA = Path("/usr/share/java/weka.jar")
HEADER = ["id", "label", "IP1", "IP5", "repair_seconds", "note"]
ROWS = [[f"r{i}", i % 2, i * 7 % 11 or "", i / 16, i % 2, "a, b"] for i in range(12)]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


CLEAN = as_csv([HEADER, *ROWS])
OBJECTS = [{k: v for k, v in zip(HEADER, row, strict=True) if v != ""} for row in ROWS]
ARFF = """% Repair runs
@RELATION 'runs-weka.filters.unsupervised.attribute.Remove-R1'

@attribute id string
@ATTRIBUTE\t'IP1'  INTEGER  % statements
@attribute IP5 real
@attribute "repair seconds" numeric
@attribute note {'a, b',c}
@attribute serial string
@attribute class {no,yes}

@data
"""
VARIANTS = {
    "ARFF": ARFF
    + "".join(
        f"{r[0]}, {r[2] or '?'},{r[3]},{r[4]},'a, b',7,{['no', 'yes'][r[1]]}\n" for r in ROWS
    ),
    "sparse ARFF": ARFF
    + "".join(
        f"{{0 {r[0]},1 {r[2] or '?'}{f',2 {r[3]}' if r[3] else ''}"
        f"{',3 1,6 yes' * r[1]}}}\r\n% a remark\n"
        for r in ROWS
    ),
    "two files joined": as_csv([HEADER, *ROWS[:5]]) + as_csv([HEADER, *ROWS[5:]]),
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
    "the paper's words": as_csv(
        [HEADER, *([r[0], ["Ineffective", "effective"][r[1]], *r[2:]] for r in ROWS)]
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
        ('{"label":1,"id":"a\n{"label":0,"x":1}\n', "-:1: this row is not a whole JSON object"),
        ("label,x\n1,2\n1,3\n", "learning needs both labels"),
        (ARFF + "r,1,2,3,c,7\n", "-:13: this row does not hold one value for each of the 7"),
        (ARFF + "r,1,2,3,c,7,no,8\n", "-:13: this row does not hold one value"),
        (ARFF + "{9 1}\n", "-:13: this row does not hold one value"),
        (ARFF + "r,1,2,3,c,7,no,{2}\n", "-:13: this row has a weight"),
        (ARFF + "r,1,few,3,c,7,no\n", "-:13: 'few' in column IP5 is not a number"),
        (ARFF + "'r,1,2,3,c,7,no\n", "-:13: a quote in this row is never closed"),
        (ARFF.replace("real", "relational"), "-:6: the attribute IP5 has the type 'relational'"),
        (
            ARFF.replace("@data", "r,1,2,3,c,7,no"),
            "-:12: this is not @relation, @attribute or @data",
        ),
        ("l\0a\0b\0e\0l\0", "not UTF-8"),
    ],
)
def test_a_bad_table_names_its_line(train, table, complaint):
    assert complaint in train(table, status=2).err


def test_all_formats_of_a_batch_teach_the_same(fixcast, train):
    jsonl, as_text, arff = (fixcast("batch", RUNS, "--format", form).out for form in FORMATS)
    assert train(jsonl).out == train(as_text).out == train(arff).out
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
                ['"', "'", "}", "\\", ",", "\n", "{", "1e99", "-", ""]
            )
        result = train("".join(text), status=(0, 2))
        assert result.out.startswith("{") if result.status == 0 else "fixcast: -" in result.err


NAMES = ["1.10", "1e5", "007", "NA", "none", "?", "true", " a ", "it's"]
NAMES += ["'=1", "-1", "a\\n", 'a"b"', "a,b;c", "a\nb", "50%", "{é}"]


@pytest.fixture
def convert(fixcast, train, tmp_path):
    """Forecasts keep their rows' ids, and so carry any text from one format to another."""
    model = tmp_path / "model.json"
    model.write_text(train(CLEAN).out)
    return lambda table, form="jsonl": (
        fixcast("predict", "-", "--model", model, "--format", form, stdin=table).out
    )


def ids_of(forecasts):
    return [json.loads(line)["id"] for line in forecasts.splitlines()]


@pytest.fixture
def named_runs(tmp_path):
    for name in NAMES:
        write_run(tmp_path / "runs" / name, no_repair())
    return tmp_path / "runs"


@pytest.mark.parametrize("form", FORMATS)
def test_text_survives_every_format(fixcast, convert, named_runs, form):
    table = fixcast("batch", named_runs, "--format", form).out
    assert sorted(ids_of(convert(table))) == sorted(NAMES)


def test_an_escape_that_is_no_character_stays_as_written(convert):
    names = ["a\0b", "a\0c", "caf\udce9", "\ud83d!", "\U0001f600", "\\u0000"]
    table = "".join(json.dumps({"id": name, "IP1": 1, "IP5": 0.5}) + "\n" for name in names)
    expected = ["a\\u0000b", "a\\u0000c", "caf\\udce9", "\\ud83d!", *names[4:]]
    assert ids_of(convert(table)) == expected


def test_a_cell_in_quotes_may_look_like_plain_numbers(convert):
    table = 'IP1,id,IP5,note\n1,"a,1,2,,3",0.5,\n2,"b\n4,5,",0.5,\n,c,0.5,\n'
    assert ids_of(convert(table)) == ["a,1,2,,3", "b\n4,5,", "c"]


def test_a_name_is_not_a_decimal(convert):
    assert ids_of(convert("id;IP1;IP5\n1.10;1;0,5\n2,5;2;0,25\n")) == ["1.10", "2,5"]


def test_numbers_are_read_as_python_reads_them(fixcast):
    chance = random.Random(1)
    texts = [
        f"{chance.uniform(-1, 1) * 10 ** chance.randint(-3, 9):.{chance.randint(0, 18)}f}"
        for _ in range(900)
    ]
    texts += ["9007199254740993", "0.1000000000000000055", "1e-7", "4503599627370497.5"]
    table = as_csv(
        [["label", *(f"x{i:03}" for i in range(len(texts)))], *([i % 2, *texts] for i in range(3))]
    )
    model = fixcast("train", "-", "--trees", 1, "--balance", "none", stdin=table).out
    assert json.loads(model)["medians"] == [float(text) for text in texts]


@pytest.mark.parametrize("form", ["jsonl", "array", "csv", "CRLF"])
def test_a_table_of_several_megabytes(convert, train, form):
    """Rows with line breaks in them straddle the parts in which it is read and written."""
    rows = [{"id": f"{i}\n" + "x\n" * (i % 300), "IP1": i, "IP5": 0.5} for i in range(9000)]
    cells = [rows[0], *(row.values() for row in rows)]
    table = {
        "jsonl": "".join(json.dumps(row) + "\n" for row in rows),
        "array": json.dumps(rows, indent=1),
        "csv": as_csv(cells),
        "CRLF": as_csv(cells, lineterminator="\r\n"),
    }[form]
    forecasts = csv.DictReader(io.StringIO(convert(table, "csv")))
    assert [row["id"] for row in forecasts] == [row["id"] for row in rows]
    if form != "array":
        assert f"-:{table.count(chr(10)) + 1}: " in train(table + '{"\n', status=2).err


def test_rows_with_other_columns_keep_to_their_own(fixcast, tmp_path):
    """Only a search that is past its first generation has `initial_features`."""
    write_run(tmp_path, no_repair(), make_log(FLAT, FLAT, FLAT), no_repair())
    rows = fixcast("extract", tmp_path).rows
    table = csv.DictReader(io.StringIO(fixcast("extract", tmp_path, "--format", "csv").out))

    assert ["initial_features" in row for row in rows] == [False, True, False]
    for row, cells in zip(rows, table, strict=True):
        assert float(cells["initial_features_zero_share"] or -1) == row.get(
            "initial_features", {}
        ).get("zero_share", -1)
        assert row["features"] == {
            k: float(cells[k]) if cells[k] else None for k in row["features"]
        }


def test_a_shared_header_function_is_read_once(convert, tmp_path):
    def function(file, name):
        return {
            "kind": "function",
            "id": f"{file}:{name}",
            "file": file,
            "line": 1,
            "features": {"IP1": 1, "IP5": 1},
        }

    rows = [function("a.c", "main"), function("x.h", "min"), function("x.h", "max")] * 2
    table = write_jsonl(tmp_path / "rows.jsonl", rows).read_text()
    assert ids_of(convert(table)) == ["a.c:main", "x.h:min", "x.h:max", "a.c:main"]


def test_pandas_reads_our_tables_and_we_read_its(fixcast, train):
    jsonl, as_text = (fixcast("batch", RUNS, "--format", form).out for form in FORMATS[:2])
    flat, nested = (
        pandas.read_csv(io.StringIO(as_text)),
        pandas.read_json(io.StringIO(jsonl), lines=True),
    )

    assert list(flat["IP1"]) == [features["IP1"] for features in nested["features"]]
    assert train(flat.to_csv()).out == train(jsonl).out
    assert train(flat.to_json(orient="records")).out == train(jsonl).out


def run_peer(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(not (WEKA.exists() and shutil.which("java")), reason="needs Debian's weka")
def test_weka_reads_our_arff_and_we_read_its(fixcast, convert, named_runs, tmp_path):
    fixcast("batch", named_runs, "-o", tmp_path / "rows.arff")
    weka = ["java", "-Dfile.encoding=UTF-8", "-cp", WEKA]
    copy = run_peer(*weka, "weka.filters.AllFilter", "-i", tmp_path / "rows.arff")
    assert sorted(ids_of(convert(copy))) == sorted(NAMES)

    bare = run_peer(
        *weka,
        "weka.filters.unsupervised.attribute.RemoveType",
        "-T",
        "string",
        "-i",
        tmp_path / "rows.arff",
    )
    names = [line.split()[1] for line in bare.splitlines() if line.startswith("@attribute")]
    assert names == [*fixcast("batch", named_runs).rows[0]["features"], "label"]


@pytest.fixture
def project(tmp_path):
    """C files that share a header, and a playbook."""
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "shared.h").write_text("static inline int twice(int n) { return 2 * n; }\n")
    for i in range(6):
        (folder / f"{i}.c").write_text(
            f'#include "shared.h"\nint f{i}(void) {{ return twice({i}); }}\n'
        )
    (folder / "site.yml").write_text("- hosts: all\n  tasks:\n    - debug: msg=hello\n")
    return folder


def test_rows_of_two_kinds_keep_to_their_own_columns(fixcast, project):
    rows = fixcast("extract", project).rows
    table = csv.DictReader(io.StringIO(fixcast("extract", project, "--format", "csv").out))
    names = {name for row in rows for name in row["features"]}

    assert {row["kind"] for row in rows} == {"function", "ansible"}
    for row, cells in zip(rows, table, strict=True):
        assert (cells["id"], cells["function"]) == (row["id"], row.get("function", ""))
        assert {name: float(cells[name]) if cells[name] else None for name in names} == {
            name: row["features"].get(name) for name in names
        }


def test_no_field_of_a_project_becomes_a_feature(fixcast, train, project):
    rows = fixcast("extract", project).rows
    header, *lines = fixcast("extract", project, "--format", "csv").out.splitlines()
    jsonl = "".join(json.dumps(row | {"label": i % 2}) + "\n" for i, row in enumerate(rows))
    as_text = f"label,{header}\n" + "".join(f"{i % 2},{line}\n" for i, line in enumerate(lines))
    assert train(jsonl).out == train(as_text).out


def test_joined_shards_of_a_project_read_as_one_run(fixcast, train, project):
    def labelled(rows):
        return "".join(json.dumps(row | {"label": int(row["id"] < "3")}) + "\n" for row in rows)

    whole = fixcast("extract", project).rows
    joined = [
        row for i in (1, 2, 3) for row in fixcast("extract", project, "--shard", f"{i}/3").rows
    ]
    assert train(labelled(joined)).out == train(labelled(whole)).out


@pytest.mark.parametrize("form", ["csv", "flat", "nested"])
def test_names_that_rows_of_code_reserve_are_free_in_other_rows(fixcast, tmp_path, form):
    names = ["after_S1", "date", "fix", "period", "rank", "tag", "variants"]
    fields = [{"kind": "run", "label": i % 2, "parameters": "--fast"} for i in range(12)]
    own = [dict.fromkeys(names, i % 2 + 0.5) for i in range(12)]
    rows = [
        a | ({"features": b, "last_line": 3} if form == "nested" else b)
        for a, b in zip(fields, own, strict=True)
    ]
    table, model = write_jsonl(tmp_path / "rows", rows), tmp_path / "model.json"
    if form == "csv":
        pandas.DataFrame(rows).to_csv(table, sep=";", decimal=",", index=False)

    fixcast("train", table, "--learner", "logistic", "-o", model)
    assert [name.lower() for name in json.loads(model.read_text())["features"]] == [
        name.lower() for name in names
    ]
    forecasts = fixcast("predict", table, "--model", model).rows
    assert [row["probability"] > 0.5 for row in forecasts] == [False, True] * 6


def test_rows_of_code_keep_their_fields_out_of_a_model(fixcast):
    rows = [[i % 2, i % 2, i % 2, i, "file"] for i in range(12)]
    table = as_csv([["label", "period", "tag", "lines", "kind"], *rows])
    assert json.loads(fixcast("train", "-", stdin=table).out)["features"] == ["lines"]


def test_arff_keeps_the_fields_of_code_and_takes_no_string_for_a_feature(fixcast):
    def arff(kind):
        names = "kind string", "file string", "previous_file string", "release string"
        names += "date string", "lines numeric", "label {0,1}"
        rows = "a,?,1,7,5,1", "b,?,1,8,6,0", "c,a,2,7,5,1", "b,?,2,8,6,0"
        header = "".join(f"@attribute {name}\n" for name in names)
        return f"@relation r\n{header}@data\n" + "".join(f"{kind},{row}\n" for row in rows)

    scores = fixcast("evaluate", "-", "--trees", 1, stdin=arff("file")).rows
    assert [row["f1"] for row in scores if row["learner"] == "copy-last-label"] == [1]
    assert json.loads(fixcast("train", "-", stdin=arff("run")).out)["features"] == ["lines"]


def test_a_users_column_is_found_though_fixcast_has_its_name(fixcast, tmp_path):
    table = as_csv([["label", "delta", "Past Fixes"], *[[i % 2, i, i % 2] for i in range(12)]])
    model = json.loads(fixcast("train", "-", "--features", "delta,Past Fixes", stdin=table).out)
    assert model["features"] == ["past_fixes", "delta"]

    stored = write_jsonl(tmp_path / "model.json", [model | {"features": ["Past Fixes", "delta"]}])
    assert len(fixcast("predict", "-", "--model", stored, stdin=table).rows) == 12
