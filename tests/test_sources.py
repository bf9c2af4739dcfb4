"""The files beside a log: sources, coverage, paths, and what happens when they are wrong."""

import os
import shutil

import pytest
from conftest import DATA, PROGRAM, RUNS, messages, read_csv
from logs import make_log, write_run

COUNTS = [f"S{n}" for n in range(1, 10)]


def counts_of(row):
    return [row["features"][name] for name in COUNTS]


def run_mutating_all(fixcast, folder, source):
    """A run whose initial population edits every statement of `source`."""
    folder.mkdir(exist_ok=True)
    (folder / "prog.c").write_text(source)
    last = fixcast("locate", folder / "prog.c", "--numbering", "dense").rows[-1]["last_id"]
    members = [f"0 d({n})" for n in range(1, last + 1)]
    return write_run(folder, make_log(members, statements=last, popsize=last))


@pytest.mark.parametrize("case", ["old-style", "operators-in-macros", "split-braces"])
def test_counts_of_awkward_c(fixcast, tmp_path, case):
    run = run_mutating_all(fixcast, tmp_path, (DATA / "c-cases" / case / "input.c").read_text())
    expected = read_csv(DATA / "c-cases" / case / "expected.csv")
    totals = [sum(int(row[name]) for row in expected) for name in COUNTS]
    assert counts_of(fixcast("extract", run).row) == totals


def test_another_compiler_s_preprocessor_output(fixcast):
    rows = fixcast("locate", DATA / "c-cases/gcc-preprocessed/input.i", "--numbering", "dense").rows
    expected = read_csv(DATA / "c-cases/gcc-preprocessed/expected.csv")
    assert [row["function"] for row in rows] == [row["function"] for row in expected]


def test_a_missing_header_is_never_a_low_count(fixcast):
    source = DATA / "c-cases/missing-header/input.c"
    result = fixcast("locate", source, "--numbering", "dense", status=2)
    assert "'ledger.h' file not found" in result.err
    assert result.out == ""


def test_the_first_operand_of_elvis_counts_once(fixcast, tmp_path):
    run = run_mutating_all(fixcast, tmp_path, "int g(void);\nint f(void) { return g() ?: 1; }\n")
    assert fixcast("extract", run).row["features"]["S9"] == 1


def test_sizes_of_mutated_functions(fixcast):
    functions = fixcast("extract", RUNS / "01-tally-repaired").row["mutated_functions"]
    assert functions[1] == {
        "file": "tally.c",
        "function": "is_letter",
        "statements": 11,
        "lines": 6,
    }


def test_a_bare_log_gives_what_it_can(fixcast, tmp_path):
    log = shutil.copy(RUNS / "02-ledger-multifile/repair.debug.2", tmp_path / "any name")
    result = fixcast("extract", log)
    features = result.row["features"]

    assert [features[name] for name in ("IP1", "L1", "L2", "E5")] == [76, 51, 3, 10]
    assert [features["L3"], *counts_of(result.row)] == [None] * 10
    assert f"{log}:160: cannot find the source main.c" in result.err


def test_a_moved_and_renamed_program_is_found(fixcast, copy_run):
    run = copy_run("01", "coverage.c")
    log = run / "repair.debug.7"
    log.write_text(log.read_text().replace("tally.c", "/gone/4f_tally-merged.c"))
    assert fixcast("extract", run).row["features"]["S8"] == 10


def test_coverage_alone_gives_lowered_counts(fixcast, copy_run):
    run = copy_run("01", "tally.c")
    assert counts_of(fixcast("extract", run).row) == [None] * 9
    assert counts_of(fixcast("extract", run, "--counts", "lowered").row) == [
        7,
        0,
        6,
        2,
        12,
        3,
        1,
        17,
        7,
    ]


@pytest.mark.parametrize("without", [(), ("coverage.c",)])
def test_a_source_edited_since_the_run_is_not_counted(fixcast, copy_run, without):
    run = copy_run("01", *without)
    source = run / "tally.c"
    source.write_text(source.read_text().replace("        p++;\n    return", "p++, p--;\n return"))
    row = fixcast("extract", run).row

    assert counts_of(row) == [None] * 9
    assert "Put the very file that GenProg read" in messages(row)


def test_another_run_s_coverage_is_passed_over(fixcast, copy_run):
    run = copy_run("01")
    shutil.copy(RUNS / "03-stackvm-unrepaired/coverage.c", run)
    row = fixcast("extract", run).row
    assert row["features"] == fixcast("extract", RUNS / run.name).row["features"]
    assert "left from another run" in messages(row)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda ids: ids[:-5], ":1: stale"),
        (lambda ids: [*ids[1:], "999"], ":1: stale"),
        (lambda ids: [ids[0], "banana", *ids], ":2: this is not a statement id"),
    ],
)
def test_a_wrong_path_file_is_not_used(fixcast, copy_run, change, complaint):
    path = copy_run("03") / "coverage.path.neg"
    path.write_text("\n".join(change(path.read_text().split())) + "\n")
    result = fixcast("extract", path.parent)

    assert f"{path}{complaint}" in result.err
    assert "--regen-paths" in result.err
    assert result.row["features"]["L1"] == 51
    assert result.row["localisation"]["weights"] is None


def test_a_bound_is_not_given_as_a_count(fixcast, copy_run):
    row = fixcast("extract", copy_run("02", "coverage.path*")).row
    assert row["features"]["L3"] is None
    assert "at least 5 and at most 8" in messages(row)


def test_fault_lines_with_blanks_and_default_weights(fixcast, copy_run):
    run = copy_run("06")
    (run / "fault.lines").write_text(
        "rules.c 5\r\n\r\nsrc/rules.c\t13 0.5\ncount.c,11,.25\ncount.c 16\n"
    )
    assert fixcast("extract", run).row["localisation"]["weights"] is None  # line 13 is another

    (run / "fault.lines").write_text(
        "rules.c 5\r\n\r\nsrc/rules.c\t12 0.5\ncount.c,11,.25\ncount.c 16\n"
    )
    assert "28" in fixcast("extract", run).row["localisation"]["weights"]


def test_inline_functions_of_an_old_c_library_are_allowed_for(fixcast, tmp_path):
    (tmp_path / "prog.c").write_text("#include <stdlib.h>\nint main(void) { rand(); return 0; }\n")
    write_run(tmp_path, make_log(["0 d(5)", "0 d(6)"], statements=6, popsize=2))
    row = fixcast("extract", tmp_path).row

    assert [function["function"] for function in row["mutated_functions"]] == ["main"]
    assert (row["features"]["L3"], row["features"]["S9"]) == (1, 1)


def test_shared_headers_change_no_result(fixcast, tmp_path):
    runs = []
    for n in range(1, 6):
        source = "/* a */ #include <stdio.h>\n// b\n#include <ctype.h>\n#define N 3\n"
        source += "int main(void) {\n" + "if (isdigit(getchar())) puts(0);\n" * n + "}\n"
        runs.append(run_mutating_all(fixcast, tmp_path / str(n), source))
    together = fixcast("extract", *runs, "--jobs", 1).rows

    assert together == [fixcast("extract", run).row for run in runs]
    assert together == fixcast("extract", *runs, "--jobs", 3).rows
    assert [row["features"]["S5"] for row in together] == [1, 2, 3, 4, 5]


def test_equal_sources_with_different_headers_differ(fixcast, tmp_path):
    runs = []
    for name, body in (("a", "g()"), ("b", "x = 1")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "own.h").write_text(f"int g(void), x;\n#define BODY {body}\n")
        runs.append(
            run_mutating_all(fixcast, tmp_path / name, '#include "own.h"\nvoid f(void) { BODY; }\n')
        )
    assert [row["features"]["S9"] for row in fixcast("extract", *runs).rows] == [1, 0]


def test_a_parse_that_hangs_is_named_and_the_rest_go_on(fixcast, copy_run):
    run = copy_run("01", "coverage.c")
    os.mkfifo(run / "pipe.h")
    (run / "tally.c").write_text('#include "pipe.h"\n')
    other = RUNS / "07-romans-early-repair"
    first, second = fixcast("extract", run, other, "--parse-timeout", "3s", "--jobs", 1).rows

    assert "did not finish within 3 s" in messages(first)
    assert (first["features"]["S1"], second["features"]["S1"]) == (None, 2)


@pytest.mark.parametrize(
    ("worker", "complaint"),
    [("#!/bin/sh\nread request; kill -SEGV $$\n", "crashed"), (None, "cannot start the C parser")],
)
def test_a_failing_worker_costs_only_its_features(fixcast, tmp_path, worker, complaint):
    program = shutil.copy(PROGRAM, tmp_path)
    if worker:
        (tmp_path / "fixcast-worker").write_text(worker)
        (tmp_path / "fixcast-worker").chmod(0o755)
    row = fixcast("extract", RUNS / "01-tally-repaired", program=program).row

    assert complaint in messages(row)
    assert (row["features"]["S1"], row["features"]["E5"]) == (None, 11)
    assert fixcast("predict", RUNS / "01-tally-repaired", program=program).err == ""


def test_a_long_chain_of_else_if(fixcast, tmp_path):
    source = tmp_path / "chain.c"
    source.write_text(
        "void f(int a) {" + " else ".join(f"if (a == {n}) a++;" for n in range(3000)) + "}"
    )
    assert fixcast("locate", source, "--numbering", "dense").row["statements"] == 6002


def test_an_endless_initialiser_is_refused(fixcast, tmp_path):
    source = tmp_path / "big.c"
    source.write_text("void f(void) { char big[1 << 30] = {}; }")
    assert "two million" in fixcast("locate", source, "--numbering", "dense", status=2).err


def test_locate_an_edit(fixcast, copy_run):
    rows = fixcast("locate", copy_run("06"), "a(2,43) s(28,36)", "d(56)").rows
    assert [(row["file"], row["function"], row["line"]) for row in rows] == [
        ("rules.c", "is_leap", 5),
        ("count.c", "day_of_year", 11),
        ("count.c", "day_of_year", 15),
        ("cli.c", "main", 10),
    ]
    assert rows[0]["donor_function"] == "main"


def test_locate_refuses_what_it_cannot_know(fixcast):
    assert (
        "no statement 999" in fixcast("locate", RUNS / "01-tally-repaired", "d(999)", status=2).err
    )
    assert "--numbering" in fixcast("locate", RUNS / "01-tally-repaired/tally.c", status=2).err


def test_several_files_are_one_program(fixcast):
    folder = RUNS / "02-ledger-multifile/preprocessed"
    files = [folder / name for name in ("main.c", "lib/parse.c", "account.c")]
    assert (
        fixcast("locate", *files, "--numbering", "gapped").rows
        == fixcast("locate", folder.parent).rows
    )
