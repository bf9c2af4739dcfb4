"""`diff`, and its gate."""

import random

import pytest
from projects import branchy, commit, features, git, write, write_database


@pytest.fixture
def diff(fixcast, tmp_path):
    return lambda *arguments, **options: fixcast("diff", "-C", tmp_path, *arguments, **options)


def changes(result):
    return {row["id"]: row["change"] for row in result.rows}


def test_each_kind_of_change(diff, tmp_path):
    gone = "void gone(void)\n{\n    for (;;)\n        ;\n}\n"
    commit(tmp_path, {"a.c": branchy("same", 0) + branchy("grows", 1) + branchy("old", 6) + gone})
    added = "long added(void) { return 7; }\n"
    commit(tmp_path, {"a.c": added + branchy("same", 0) + branchy("grows", 3) + branchy("new", 6)})
    result = diff("HEAD~1", "HEAD")
    assert changes(result) == {
        "a.c:added": "added",
        "a.c:grows": "modified",
        "a.c:new": "renamed",
        "a.c:gone": "removed",
    }
    added, grows, new, gone = result.rows
    assert [grows[part]["complexity"] for part in ("before", "after", "features")] == [2, 4, 2]
    assert (added["before"], added["features"]["S1"]) == (None, 1)
    assert (gone["after"], gone["features"]["S6"]) == (None, -1)
    assert new["previous_function"] == "old"
    assert diff("HEAD~1..").out == result.out

    table = diff("HEAD~1", "--format", "table").out
    assert "2 → 4" in table
    assert "new ← old" in table
    assert table.endswith("1 modified, 1 added, 1 removed, 1 renamed\n")


def test_a_renamed_file_is_followed(diff, tmp_path):
    commit(tmp_path, {"a.c": branchy("f", 5) + branchy("g", 1)})
    commit(tmp_path, {"a.c": None, "src/b.c": branchy("f", 5) + branchy("g", 2)})
    write_database(tmp_path, {"src/b.c": ""})
    row = diff("HEAD~1", "HEAD").row
    assert (row["id"], row["change"], row["previous_file"]) == ("src/b.c:g", "modified", "a.c")


def test_the_index_the_work_tree_and_a_fork(diff, tmp_path):
    git(tmp_path, "init", "-q", "-b", "main")
    git(write(tmp_path, {"a.c": branchy("f", 0)}), "add", "a.c")
    assert changes(diff("--staged")) == {"a.c:f": "added"}
    commit(tmp_path, {})
    git(tmp_path, "branch", "side")
    commit(tmp_path, {"b.c": branchy("g", 0)})
    git(tmp_path, "checkout", "-q", "side")
    commit(tmp_path, {"a.c": branchy("f", 1)})
    git(write(tmp_path, {"a.c": branchy("f", 2)}), "add", "a.c")
    write(tmp_path, {"a.c": branchy("f", 4)})

    assert diff("--staged").row["features"]["S5"] == 1
    assert diff().row["features"]["S5"] == 3
    assert changes(diff("main...side")) == {"a.c:f": "modified"}
    assert changes(diff("main..side")) == {"a.c:f": "modified", "b.c:g": "removed"}
    assert changes(diff("main..side", "--", "b.c")) == {"b.c:g": "removed"}
    diff("--exit-code", status=1)
    assert diff("HEAD", "HEAD", "--exit-code").out == ""
    assert "neither version" in diff("--", "nowhere", status=2).err
    assert "'nowhere'" in diff("nowhere", status=2).err


def test_a_macro_changes_its_users_and_nothing_else_is_parsed(diff, tmp_path):
    endless = "#define A0 1\n" + "".join(f"#define A{i + 1} A{i}+A{i}\n" for i in range(40))
    source = '#include "m.h"\nvoid f(void) { STEP; }\nvoid h(void) {}\n'
    commit(tmp_path, {"m.h": "#define STEP\n", "a.c": source, "b.c": endless + "int x = A40;\n"})
    commit(tmp_path, {"m.h": "void g(void);\n#define STEP g()\n"})
    assert changes(diff("HEAD~1", "HEAD", "--parse-timeout", "20")) == {"a.c:f": "modified"}


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [(1, 2, 0), (2, 3, 1), (4, 5, 1), (5, 4, 0), (None, 3, 1), (None, 2, 0), (5, None, 0)],
)
def test_the_gate_fails_only_what_gets_worse(diff, tmp_path, before, after, status):
    commit(tmp_path, {"a.c": "" if before is None else branchy("f", before)})
    write(tmp_path, {"a.c": "" if after is None else branchy("f", after)})
    result = diff("--fail-if", "complexity > 3", status=status)
    assert ("a.c:1: f: complexity is" in result.err) == bool(status)


@pytest.mark.parametrize(
    "template",
    [
        '#include "absent.h"\nint f(lost_t x) {{ return x + {}; }}\n',
        "#ifdef _WIN32\nint f(int x) {{ return x + {}; }}\n#endif\n",
        '#include "absent.h"\nint f(int x) NOTHROW {{ return x + {}; }}\n',
        "#define MORE {}\nint f(lost_t x) {{ return x + MORE; }}\n",
        "int f(int x) {{\n#ifdef _WIN32\nx += {};\n#endif\nreturn x; }}\n",
    ],
)
def test_uncounted_code_is_never_a_silent_pass(diff, tmp_path, template):
    commit(tmp_path, {"a.c": template.format(1)})
    write(tmp_path, {"a.c": "/* A remark. */\n" + template.format(1)})
    assert diff("--fail-if", "complexity>9").err == ""
    write(tmp_path, {"a.c": template.format("x ? 1 : 2")})
    assert "is not counted" in diff("--fail-if", "complexity>9", "--quiet", status=3).err


@pytest.mark.parametrize("limit", ["complexty>3", "complexity", "complexity>x", "IP1>3"])
def test_a_limit_that_could_never_fail_is_refused(diff, tmp_path, limit):
    commit(tmp_path, {})
    assert diff("--fail-if", limit, status=2).out == ""


def test_ansible_files_change_too(diff, tmp_path):
    task = "- name: Say {0}\n  debug: msg={0}\n"
    commit(tmp_path, {"tasks/main.yml": task.format(1), "tasks/other.yml": task.format(0)})
    write(tmp_path, {"tasks/main.yml": task.format(1) + task.format(2)})
    row = diff("--fail-if", "num_tasks>1", status=1).row
    assert (row["file"], row["function"], row["features"]["num_tasks"]) == (
        "tasks/main.yml",
        None,
        1,
    )


def random_file(rng, name):
    if name.endswith(".h"):
        stem = name[0]
        return (
            f"#ifndef {stem}_H\n#define {stem}_H\nvoid g(void);\n"
            f"#define {stem.upper()} {'g();' * rng.randrange(3)}\n"
            f"static void {stem}(void) {{\n#ifdef MORE\ng();\n#endif\n"
            f"{'g();' * rng.randrange(2)} }}\n#endif\n"
        )
    used = rng.sample("xy", rng.randrange(3))
    return (
        "#define MORE\n" * rng.randrange(2)
        + "".join(f'#include "{stem}.h"\n' for stem in used)
        + f"void {name[0]}(void) {{ {' '.join(used).upper()} }}\n"
    )


def test_diff_is_the_difference_of_two_extractions(fixcast, diff, tmp_path):
    rng = random.Random(1)
    names = ["a.c", "b.c", "c.c", "x.h", "y.h"]
    commit(tmp_path, {name: random_file(rng, name) for name in names})
    before, n_changes = features(fixcast("extract", tmp_path)), 0
    for name in rng.choices(names, k=10):
        commit(tmp_path, {name: random_file(rng, name)})
        after = features(fixcast("extract", tmp_path))
        rows = diff("HEAD~1", "HEAD", "--no-cache").rows
        assert {row["id"]: (row["before"], row["after"]) for row in rows} == {
            key: (before.get(key), after.get(key))
            for key in before | after
            if before.get(key) != after.get(key)
        }
        before, n_changes = after, n_changes + len(rows)
    assert n_changes > 5


def test_a_subprojects_database_is_found_from_its_folder(fixcast, tmp_path):
    source = "void f(int x) {{\n#ifdef ON\n{}\n#endif\n}}\n"
    commit(tmp_path, {"part/a.c": source.format("")})
    write(write_database(tmp_path / "part", {"a.c": "-DON"}), {"a.c": source.format("x++;")})
    assert fixcast("diff", cwd=tmp_path / "part").row["features"]["S8"] == 1


@pytest.mark.parametrize(
    ("build", "gone", "is_reported"),
    [
        ("add_library(x src/a.c src/b.c)", "src/b.c", True),
        ("add_library(x src/a.c $<$<BOOL:AIX>:src/b.c>)", "src/b.c", False),
        ("add_library(x src/a.c)", "src/b.c", False),
        ("add_library(x src/a.c)", "contrib/b.c", False),
        ("file(GLOB all src/*.c)", "src/b.c", True),
        ("add_library(x src/a.c $<$<BOOL:WIN32>:win/b.c win/w.c>)", "win/b.c", False),
        (None, "src/b.c", False),
    ],
)
def test_a_deleted_file_counts_only_if_it_was_built(diff, tmp_path, build, gone, is_reported):
    files = {name: branchy("f", 0) for name in ("src/a.c", "win/w.c", gone)}
    commit(tmp_path, files | ({"CMakeLists.txt": build} if build else {}))
    write(write_database(tmp_path, {"src/a.c": ""}, "build"), {gone: None})
    if build:
        write(tmp_path, {"CMakeLists.txt": build.replace(f" {gone}", "")})
    result = diff("-p", tmp_path / "build")
    assert changes(result) == ({f"{gone}:f": "removed"} if is_reported else {})
    assert (f"{gone}: not counted" in result.err) != is_reported


@pytest.mark.parametrize("flags", [None, "-Isrc -Iinclude -Ibuild"])
def test_a_new_header_that_hides_another_is_a_change(fixcast, diff, tmp_path, flags):
    source = '#include "step.h"\n#include "../build/made.h"\nvoid f(int x) { STEP; MADE; }\n'
    commit(tmp_path, {"src/a.c": source, "include/step.h": "#define STEP x++\n"})
    write(tmp_path, {"src/step.h": "#define STEP x++, x++\n", "build/made.h": "#define MADE\n"})
    if flags:
        write_database(tmp_path, {"src/a.c": flags}, "build")
    row = diff().row
    assert (row["before"]["S8"], row["after"]["S8"]) == (1, 2)
    assert fixcast("extract", tmp_path, "--rev", "HEAD").row["features"] == row["before"]


@pytest.mark.parametrize("folder", ["build", "ignored", "template", "module", ".hidden"])
def test_a_header_that_is_no_new_work_hides_for_both_sides(diff, tmp_path, folder):
    files = {"a.c": "#include <step.h>\nvoid f(int x) { STEP; }\n", "lib/step.h": "#define STEP\n"}
    commit(tmp_path, files | {".gitignore": "ignored\n", "template/step.h.in": ""})
    commit(tmp_path / "module", {"README": ""})
    write(tmp_path, {f"{folder}/step.h": "#define STEP x++\n"})
    write_database(tmp_path, {"a.c": f"-I{folder} -Ilib"}, "build")
    assert diff().rows == []
