"""Whatever a file is called, it keeps its own row, and its name stays text."""

import csv
import io
import os
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest
from conftest import PROGRAM, RUNS
from projects import branchy, commit, git, write

# As on the disk, and as in a record.
NAMES = {
    "a b": "a b",
    "new\nline": "new\nline",
    "caf\udce9": "caf\\xe9",
    "caf" + "\udce8": "caf\\xe8",
    "literal\\xe9": "literal\\xe9",
    "=1+1": "=1+1",
    "\x1b[31m<b>\"&'\u202e": "\x1b[31m<b>\"&'\u202e",
}
C_FILES = sorted(f"{name}.c" for name in NAMES.values())
TASK_FILES = sorted(f"roles/{name}/tasks/main.yml" for name in NAMES.values())


def files_at(step):
    files = {}
    for i, name in enumerate(NAMES):
        files[f"{name}.c"] = branchy(f"f{i}", step)
        files[f"roles/{name}/tasks/main.yml"] = f"- command: run{i} {{{{ x }}}}\n" * (step + 1)
    return files


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names") / "top \n\udcff"
    for step in range(2):
        commit(folder, files_at(step))
        git(folder, "tag", f"v{step}")
    return folder


@pytest.mark.parametrize(
    "arguments",
    [("extract",), ("extract", "--rev=v0"), ("diff", "v0", "v1", "-C"), ("risk",), ("mine",)],
)
def test_each_file_keeps_its_row(fixcast, repository, arguments):
    rows = [row for row in fixcast(*arguments, repository).rows if row.get("tag") != "v1"]
    assert sorted(row["file"] for row in rows) == sorted(C_FILES + TASK_FILES)


def test_a_file_is_found_by_its_own_bytes(fixcast, tmp_path):
    for name in ("caf\udce9", "literal\\xe9"):
        role = tmp_path / "roles" / name
        commit(tmp_path, {f"roles/{name}/defaults/main.yml": "x: '{{ 9999 | random }}'\n"})
        write(role, {"tasks/main.yml": "- command: a {{ x }}\n- command: b {{ x }}\n"})
        assert fixcast("check", role / "tasks/main.yml", status=1).row["variable"] == "x"
        assert fixcast("extract", role / "tasks/main.yml").row["features"]["num_tasks"] == 2


def test_a_computed_include_passes_over_a_name_that_sorts_last(fixcast, tmp_path):
    files = {"tasks/main.yml": "- include_vars: '{{ os }}.yml'\n", "vars/\udcff/x.yml": "a: 1\n"}
    rows = fixcast("extract", write(tmp_path, files | {"vars/\udcff.yml": "b: 1\n"})).rows
    assert "vars/\\xff.yml" in [row["file"] for row in rows]


def test_a_header_is_found_under_a_folder_that_c_cannot_spell(fixcast, tmp_path):
    files = {
        "src/a.c": '#include "s.h"\nvoid f(int x) { STEP; }\n',
        "lib/s.h": "#define STEP x++\n",
    }
    files["tasks/new\nline.yml"] = "- debug: msg=1\n"
    result = fixcast("extract", write(tmp_path / 'a"b\nc', files))
    assert result.rows[0]["features"]["S8"] == 1
    assert "tasks/new\\x0aline.yml: " in result.err


def test_a_rename_is_followed(fixcast, tmp_path):
    commit(tmp_path, {"caf\udce9.c": branchy("f", 5)})
    write(tmp_path, {"caf\udce9.c": None, "caf" + "\udce8.c": branchy("f", 6)})
    row = fixcast("diff", "-C", tmp_path).row
    assert (row["change"], row["previous_file"]) == ("modified", "caf\\xe9.c")


def test_each_run_keeps_its_row(fixcast, tmp_path):
    for name in NAMES:
        (tmp_path / name).mkdir()
        shutil.copy(RUNS / "03-stackvm-unrepaired/repair.debug.3", tmp_path / name)
    assert sorted(row["id"] for row in fixcast("batch", tmp_path).rows) == sorted(NAMES.values())


def test_a_spreadsheet_gets_no_formula(fixcast, repository):
    text = fixcast("extract", repository, "--format=csv").out
    cells = {cell for row in csv.reader(io.StringIO(text)) for cell in row}
    assert "'=1+1.c" in cells
    assert not [cell for cell in cells if cell.startswith("=")]


@pytest.mark.parametrize("form", ["svg", "graphml"])
def test_a_picture_gets_no_markup(fixcast, repository, form):
    root = ElementTree.fromstring(fixcast("graph", repository, "--format", form).out)
    assert "<b>" in "".join(root.itertext())
    assert not root.findall(".//{*}b")


@pytest.mark.parametrize("form", ["table", "csv", "arff"])
def test_a_terminal_gets_no_command(fixcast, repository, form):
    ours, theirs = os.openpty()
    arguments = ["extract", repository, "--kind=ansible", "--format", form]
    with subprocess.Popen([PROGRAM, *arguments], stdout=theirs):
        os.close(theirs)
        shown = b""
        while b"new" not in shown or b"[31m" not in shown:
            shown += os.read(ours, 65536)
    os.close(ours)
    assert b"\\x1b[31m" in shown
    assert not {"\x1b", "\u202e"} & set(shown.decode())
