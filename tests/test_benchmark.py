"""The 105-bug benchmark, from small scenarios in each of its layouts."""

import json
import shutil
from collections import Counter

import pytest
from conftest import ROOT, messages, read_csv
from logs import FLAT, early_repair, make_log, no_repair, write_run

NEW, OLD = "libtiff-bug-2005-12-21-3b848a7-3edb9cd", "libtiff-bug-d13be72c-ccadf48a"
PAPER = [
    f"{kind}{n}"
    for kind, last in {"IP": 6, "L": 3, "E": 9, "S": 9}.items()
    for n in range(1, last + 1)
]

# Ids 1 and 2, 3 to 6, and 7 to 9. The sizes hold on 32 bits only.
SOURCE = """# 1 "prog.c"
typedef unsigned int size_t;
typedef char is_32_bits[sizeof(long) == 4 ? 1 : -1];
int first(int a) { a = 1; return a; }
int second(int a) { if (a) a = first(a); return a; }
void third(int a) { a++; a--; }
"""
ONE_SITE = ["4 original", "4 d(1)", "0 d(1)", "2 a(1,2)"]
SCENARIO = {"program": '"bugged-program.txt"', "prefix": '"preprocessed"'}


def gapped(log):
    return "GenProg Version: Tue Oct  3 2017\n" + log


def write_scenario(
    folder, source=SOURCE, suspects=None, last_id=9, listing="preprocessed/manifest.txt"
):
    (folder / "preprocessed").mkdir(parents=True)
    (folder / "preprocessed/prog.c").write_text(source)
    (folder / listing).write_text("./prog.c\n")
    if suspects:
        diagnosis = {"localisation": dict.fromkeys(suspects, 1) | {9: 0}, "num_statements": last_id}
        (folder / "diagnosis.json").write_text(json.dumps(diagnosis))
    return folder


@pytest.fixture
def batch(fixcast, tmp_path):
    return lambda *options, **more: fixcast(
        "batch", tmp_path, "--benchmark", "genprog105", *options, **more
    )


@pytest.fixture
def row(batch):
    def find(*options):
        rows = batch(*options).rows
        assert len(rows) == 105
        return next(row for row in rows if row["id"] == NEW)

    return find


def pick(row, *names):
    return [row["features"][name] for name in names]


def test_an_empty_folder_gives_the_published_facts(batch):
    result = batch()
    assert Counter(row["program"] for row in result.rows) == {
        "fbc": 3, "gmp": 2, "gzip": 5, "libtiff": 24,
        "lighttpd": 9, "php": 44, "python": 11, "wireshark": 7,
    }  # fmt: skip
    assert sum(row["label"] for row in result.rows) == 46
    for row in result.rows:
        assert (row["label_source"], row["lacks"]) == ("published", "sources log path")
        assert [name for name in PAPER if row["features"][name] is not None] == PAPER[1:6]
    assert "105 lack `sources`" in result.err


@pytest.mark.parametrize("name", [NEW, OLD])
def test_sources_and_logs_in_separate_trees_are_joined(row, tmp_path, name):
    write_scenario(tmp_path / "BugZoo/many-bugs/libtiff" / name, suspects=[1, 4])
    log = make_log(ONE_SITE, ending="not-repaired", **SCENARIO)
    write_run(tmp_path / "results/libtiff/canonical" / NEW / "1/result", gapped(log))
    found = row()

    assert None not in pick(found, *PAPER)
    assert pick(found, "IP1", "IP2", "L1", "L2", "L3") == [9, 2, 2, 1, 2]
    assert pick(found, "E2", "E3", "S1", "S8") == [2, 1, 1, 1]
    assert (found["lacks"], found["label"], found["id_2012"]) == (None, 1, OLD)
    assert "repair_seconds" not in found


def test_links_several_folders_and_a_log_named_after_its_scenario(fixcast, tmp_path):
    write_scenario(tmp_path / "kept" / OLD)
    (tmp_path / "links").mkdir()
    (tmp_path / "links/sources").symlink_to(tmp_path / "kept")
    (tmp_path / "links/loop").symlink_to(tmp_path / "links")
    (tmp_path / "logs").mkdir()
    (tmp_path / f"logs/{NEW}-seed1.txt").write_text(gapped(no_repair(**SCENARIO)))

    rows = fixcast("batch", tmp_path / "links", tmp_path / "logs", "--benchmark", "genprog105").rows
    assert [row["id"] for row in rows if row["features"]["S1"] is not None] == [NEW]


def test_a_scenario_with_no_log(row, tmp_path):
    folder = write_scenario(tmp_path / OLD, suspects=[1, 2, 7], listing="bugged-program.txt")
    (folder / "configuration-default").write_text(
        "--multi-file\n--suffix-extension .c\n--pos-tests 30\n--neg-tests 10\n--prefix preprocessed"
    )
    found = row()
    assert pick(found, "IP1", "IP5", "L1", "L2", "L3", "E1", "S1") == [9, 0.25, 3, 1, 2, None, None]
    assert found["lacks"] == "log"
    assert "E1 to E9, S1 to S9" in messages(found)


def test_ids_that_nothing_explains_are_only_counted(row, tmp_path):
    folder = write_scenario(tmp_path / OLD, suspects=[1, 4], last_id=12)
    assert pick(row(), "L1", "L2", "L3") == [2, 1, None]

    (folder / "diagnosis.json").write_text("{")
    (folder / "coverage.path.neg").write_text("1\n4\n4\n7\n")
    assert pick(row(), "L1", "L2", "L3") == [3, 1, None]


def test_edits_fill_in_a_diagnosis_only_up_to_the_logged_count(row, tmp_path):
    write_scenario(tmp_path / OLD, suspects=[1])
    run = write_run(tmp_path / NEW, gapped(make_log(ONE_SITE, ending="not-repaired", **SCENARIO)))
    assert pick(row(), "L1", "L3") == [2, None]

    (run / "repair.debug.2").write_text(gapped(make_log(ONE_SITE, ["4 d(1) s(7,3)"], **SCENARIO)))
    assert pick(row(), "L1", "L3") == [2, 2]

    (run / "repair.debug.3").write_text(gapped(make_log(["4 d(4)"], **SCENARIO)))
    assert pick(row(), "L1", "L3") == [2, None]


def test_the_copy_that_agrees_with_the_log_is_used(row, tmp_path):
    write_scenario(tmp_path / OLD, source=SOURCE.replace("a++;", ""))
    write_scenario(tmp_path / NEW)
    write_run(tmp_path / "logs" / NEW, gapped(no_repair(**SCENARIO)))
    assert pick(row(), "IP1", "S1") == [9, 1]


def test_the_developers_fix_reaches_no_feature(row, tmp_path):
    folder = write_scenario(tmp_path / OLD)
    before = row("--labels", "logs")

    shutil.copytree(folder / "preprocessed", folder / "fixed")
    (folder / "fixed/prog.c").write_text(SOURCE + "int fixed(void) { return 1; }\n")
    (folder / "fault.lines").write_text("prog.c,3,1.0\n")
    (folder / "configuration-oracle").write_text(
        "--program bugged-program.txt\n--fault-scheme line\n--fault-file fault.lines\n"
    )
    write_run(
        folder, gapped(no_repair(fault_scheme='"line"', fault_file='"fault.lines"', **SCENARIO))
    )
    after = row("--labels", "logs")
    assert (after["features"], after["label"]) == (before["features"], None)


@pytest.mark.parametrize(
    "log",
    [
        early_repair(**SCENARIO),
        make_log(FLAT[:2], **SCENARIO),
        no_repair(checkpoints="true", **SCENARIO),
        make_log(FLAT, ending="not-repaired", generations=0, **SCENARIO),
        no_repair(generations=1, **SCENARIO),
    ],
    ids=["early repair", "killed", "another fitness", "TrpAutoRepair", "a check of the set-up"],
)
def test_only_a_whole_usual_population_gives_edit_counts(row, tmp_path, log):
    write_run(write_scenario(tmp_path / OLD), gapped(log))
    assert pick(row(), "IP1", "L1", "E5", "S1", "best_gain") == [9, 2, None, None, None]


def test_a_bug_whose_nulls_tell_of_a_repair_is_marked(row, tmp_path):
    assert row()["early_repair"] is None
    write_run(tmp_path / NEW, early_repair(**SCENARIO), make_log(FLAT[:2], **SCENARIO))
    assert row()["early_repair"] is True
    write_run(tmp_path / NEW, early_repair(**SCENARIO), no_repair(**SCENARIO))
    assert row()["early_repair"] is False


def test_a_table_has_one_source_of_labels(batch, tmp_path):
    write_run(tmp_path / NEW, no_repair())
    rows = batch("--labels", "logs", "--budget", "2h").rows

    assert {row["label_source"] for row in rows} == {"logs"}
    assert {row["id"]: row["label"] for row in rows if row["label"] is not None} == {NEW: 0}
    assert "--labels logs" in batch("--budget", "2h", status=2).err


def test_shards_share_the_scenarios(batch):
    shards = [batch("--shard", f"{i}/3").out.splitlines() for i in (1, 2, 3)]
    assert all(shards)
    assert sorted(sum(shards, [])) == sorted(batch().out.splitlines())


def test_a_release_of_cil_takes_gnu_inline_for_part_of_a_type(fixcast, tmp_path):
    """In the published gzip runs, `maxbits = atoi(optarg)` is a call and an assignment."""
    (tmp_path / "prog.c").write_text(
        "extern __inline __attribute__((__gnu_inline__)) int number(void) { return 1; }\n"
        "int main(void) { int n; n = number(); return n; }\n"
    )
    for statements, shape in [(3, "CR"), (4, "CAR")]:
        write_run(tmp_path, gapped(no_repair(statements=statements)))
        assert [row["shape"] for row in fixcast("locate", tmp_path).rows] == ["R", shape]


def test_the_shipped_table(fixcast, batch):
    path = ROOT / "corpus/data/genprog105.csv"
    rows = read_csv(path)

    assert [(row["id"], int(row["label"])) for row in rows] == [
        (row["id"], row["label"]) for row in batch().rows
    ]
    assert all(row["diagnostics"] for row in rows if not all(row[name] for name in PAPER))
    assert fixcast("evaluate", path, "--trees", 3, "--balance", "none").rows[0]["rows"] == 99
    forecasts = fixcast("predict", path).rows
    assert [row["probability"] is not None for row in forecasts] == [
        row["E1"] != "" for row in rows
    ]
