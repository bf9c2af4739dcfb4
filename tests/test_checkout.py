"""`extract` on C projects."""

import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import DATA, messages, read_csv
from projects import COUNTS, branchy, commit, features, git, write, write_database

CALLS_ONCE = "void g(void);\n#define STEP() g()\n"
CALLS_TWICE = "void g(void);\n#define STEP() (g(), g())\n"
USES_STEP = '#include "step.h"\nvoid f(void) { STEP(); }\n'


def calls(result, name="a.c:f"):
    return features(result)[name]["S9"]


@pytest.mark.parametrize(
    ("case", "expected", "flags"),
    [
        ("split-braces", "expected.csv", ""),
        ("split-braces", "expected-DSTRICT.csv", "-DSTRICT"),
        ("old-style", "expected.csv", ""),
        ("gcc-preprocessed", "expected.csv", ""),
        ("missing-header", "expected-Iinclude.csv", ""),
        ("operators-in-macros", "expected.csv", ""),
    ],
)
def test_cases(fixcast, case, expected, flags):
    folder = DATA / "c-cases" / case
    rows = fixcast("extract", folder, "--cflags", flags).rows
    assert [[row["function"], *(row["features"][name] for name in COUNTS)] for row in rows] == [
        [row["function"], *(int(row[name]) for name in COUNTS)]
        for row in read_csv(folder / expected)
        if row["function"] != "wide_abs"
    ]


def test_flow_measures_and_their_sums(fixcast, tmp_path):
    source = """#define ONCE(s) do { s; } while (0)
int f(int a, int b, ...)
{
    for (; a && b; a--) {
        if (a == 1) ONCE(b++);
        else if (a == 2) b = a ? 1 : 2;
        else switch (b) { case 1: case 2: break; default: while (b) b--; }
    }
    return b;
}
void g(void) {}
"""
    write(tmp_path, {"a.c": source})
    f, g = (row["features"] for row in fixcast("extract", tmp_path).rows)
    assert (f["complexity"], f["nesting"], f["parameters"], f["lines"]) == (9, 4, 2, 9)
    assert (g["complexity"], g["nesting"], g["parameters"], g["lines"]) == (1, 0, 0, 1)
    whole = fixcast("extract", tmp_path, "--by", "file").row["features"]
    assert whole == {name: f[name] + g[name] for name in f} | {"lines": 11, "functions": 2}


def test_statements_are_those_that_genprog_numbers(fixcast):
    source = DATA / "numbering/51_assign_chain.c"
    last_id = fixcast("locate", source, "--numbering", "dense").rows[-1]["last_id"]
    assert sum(row["features"]["statements"] for row in fixcast("extract", source).rows) == last_id


def test_a_header_function_appears_once(fixcast, tmp_path):
    header = "#pragma once\nstatic inline int twice(int x) { return 2 * x; }\n"
    template = "static int NAME(void) { return 1; }\n"
    files = {
        "include/twice.h": header,
        "each.h": template,
        "lone.h": "int lone(void) { return 0; }",
    }
    for name in "ab":
        files[f"{name}.c"] = f'#include "twice.h"\n#define NAME {name}\n#include "each.h"\n'
    rows = fixcast("extract", write(tmp_path, files)).rows
    assert [row["id"] for row in rows] == [
        "each.h:a",
        "each.h:b",
        "include/twice.h:twice",
        "lone.h:lone",
    ]


@pytest.mark.parametrize(
    "body",
    [
        "lost_t x = 1; return x;",
        "FOREACH(e, p) { return 1; } return 0;",
        "LOG(1); return 0;",
        "if (p) p->known = 1; return 0;",
        "return shared + 1;",
        "if (sizeof(*p) > 1) return 1; return 0;",
        "RESET(); return 0;",
    ],
)
def test_what_a_missing_header_costs_is_null(fixcast, tmp_path, body):
    source = f"""#include "absent.h"
struct box {{ lost_t field; int known; }} *p;
lost_t shared;
#define RESET() do {{ p->known = 0; }} while (0)
int hurt(void) {{ {body} }}
{branchy("whole", 2)}"""
    result = fixcast("extract", write(tmp_path, {"a.c": source}))
    hurt, whole = result.rows
    assert {hurt["features"][name] for name in [*COUNTS, "statements", "complexity"]} == {None}
    assert "'absent.h' was not found" in messages(hurt)
    assert whole["features"]["S5"] == 2
    summary = result.err.splitlines()[-1]
    assert "; 1 not counted;" in summary
    assert ". Install or generate absent.h" in summary
    assert fixcast("extract", tmp_path, "--by", "file").row["features"]["S1"] is None


@pytest.mark.parametrize(
    ("name", "line"),
    [("h.in", "#undef {}"), ("h.cmake", "#cmakedefine {} 1"), ("h.meson", "#mesondefine {}")],
)
def test_a_template_stands_in_for_the_configuration(fixcast, tmp_path, name, line):
    settings = ["HAVE_SYS_STAT_H", "HAVE_MMAP", "HAVE_NO_SUCH_CALL", "WITH_EXTRA"]
    source = '#include "config.h"\nvoid g(void);\nvoid f(void) {\n'
    source += "".join(f"#ifdef {setting}\ng();\n#endif\n" for setting in settings) + "}\n"
    extra = '#include "config.h"\n#ifdef WITH_EXTRA\nint extra(void) { return 1; }\n#endif\n'
    template = "".join(line.format(setting) + "\n" for setting in settings)
    write(tmp_path, {f"config.{name}": template, "src/a.c": source, "src/b.c": extra})
    f, extra = fixcast("extract", tmp_path).rows
    assert (f["features"]["S9"], f["skipped_lines"]) == (2, 2)
    assert "rest on a guess at HAVE_SYS_STAT_H" in messages(f)
    assert extra["features"]["S1"] == 1


def test_a_guess_is_flagged_through_macros(fixcast, tmp_path):
    header = (
        '#include "config.h"\n#ifdef TRACE\n#define NOTE(x) g(x)\n#else\n#define NOTE(x)\n#endif\n'
    )
    source = '#include "note.h"\n#define TWO NOTE(2)\nvoid f(void) { TWO; }\nvoid h(void) {}\n'
    write(tmp_path, {"config.h.in": "#undef TRACE\n", "note.h": header, "a.c": source})
    f, h = fixcast("extract", tmp_path).rows
    assert "guess at TRACE" in messages(f)
    assert messages(h) == ""


def test_a_ports_header_does_not_hide_the_systems(fixcast, tmp_path):
    files = {"win32/time.h": "#error no\n", "win32/step.h": CALLS_ONCE}
    files["a.c"] = "#include <time.h>\n" + USES_STEP + "time_t t(void) { return time(0); }\n"
    assert calls(fixcast("extract", write(tmp_path, files)), "a.c:t") == 1


@pytest.mark.parametrize("place", [".", "build", "out/debug"])
def test_a_database_gives_files_and_flags(fixcast, tmp_path, place):
    write(tmp_path, {"a.c": USES_STEP, "b.c": branchy("b", 1)})
    write(tmp_path, {"one/step.h": CALLS_ONCE, "two/step.h": CALLS_TWICE})
    result = fixcast("extract", write_database(tmp_path, {"a.c": "-I two"}, place))
    assert result.row["features"]["S9"] == 2
    assert "1 file left out" in result.err
    assert calls(fixcast("extract", tmp_path / "a.c", "-p", tmp_path / place)) == 2


def test_a_databases_flags_write_nothing(fixcast, tmp_path):
    out = tmp_path / "written"
    out.mkdir()
    project = write(tmp_path / "project", {"a.c": branchy("f", 1), "more": f"-MD -MF {out}/r"})
    flags = (
        f"-MD -MF {out}/d -Wp,-MD,{out}/p -MJ {out}/j -Xclang -dependency-dot -Xclang {out}/x "
        f"@more --config={project}/more -save-temps -std=c3000 -march=none -fplugin=x.so"
    )
    assert fixcast("extract", write_database(project, {"a.c": flags})).row["features"]["S5"] == 1
    assert list(out.iterdir()) == []


def test_a_broken_database_is_an_error_with_its_line(fixcast, tmp_path):
    write(tmp_path, {"a.c": branchy("f", 1), "compile_commands.json": '[\n{"file": }]'})
    assert "compile_commands.json:2:" in fixcast("extract", tmp_path, status=2).err


def test_ignored_and_excluded_files_give_no_rows(fixcast, tmp_path):
    commit(tmp_path, {name: branchy("f", 0) for name in ["a.c", "kept.gen.c", "lib/v/z.c"]})
    write(tmp_path, {".gitignore": "*.gen.c\nout/\n"})
    write(tmp_path, {name: branchy("f", 0) for name in ["new.c", "new.gen.c", "out/o.c"]})
    result = fixcast("extract", tmp_path, "--exclude", "v")
    assert [row["file"] for row in result.rows] == ["a.c", "kept.gen.c", "new.c"]
    assert "1 file left out by .gitignore" in result.err


def test_a_subfolder_finds_headers_above_it(fixcast, tmp_path):
    commit(tmp_path, {"src/a.c": USES_STEP, "include/step.h": CALLS_TWICE, "b.c": branchy("b", 0)})
    assert {
        name: row["S9"] for name, row in features(fixcast("extract", tmp_path / "src")).items()
    } == {"a.c:f": 2}


def test_a_commit_is_read_without_the_work_tree(fixcast, tmp_path):
    home = tmp_path / "home"
    first = commit(home, {"src/a.c": USES_STEP.replace('"step', '"../step'), "step.h": CALLS_ONCE})
    commit(home, {"step.h": CALLS_TWICE})
    write(home, {"step.h": "#error unsaved\n"})
    git(tmp_path, "clone", "-q", "--bare", home, "bare.git")
    git(home, "worktree", "add", "-q", "--detach", tmp_path / "linked")
    for place in [home, tmp_path / "bare.git", tmp_path / "linked"]:
        assert calls(fixcast("extract", place, "--rev", first), "src/a.c:f") == 1
        assert calls(fixcast("extract", place, "--rev", "HEAD"), "src/a.c:f") == 2
    assert git(home, "status", "--short") == "M step.h"

    git(tmp_path, "clone", "-q", "--depth", "1", f"file://{home}", "shallow")
    assert calls(fixcast("extract", tmp_path / "shallow", "--rev", "HEAD"), "src/a.c:f") == 2
    assert (
        "--unshallow" in fixcast("extract", tmp_path / "shallow", "--rev", "HEAD~1", status=2).err
    )


def test_shared_headers_change_no_count(fixcast, tmp_path):
    """Most files include the same headers, so those are hoisted. Each odd file could tell."""
    usual = "".join(f"#include <{name}.h>\n" for name in ("ctype", "errno", "stdlib"))
    usual += "int f(void) { STEP(); return errno; }\n"
    odd = {
        "tests": "#ifdef EINTR\nint f() { return 1; }\n#else\nint f() { STEP(); }\n#endif\n",
        "nests": "#define BIG (EINTR > 1)\n#if BIG\nint f() { return 1; }\n#endif\n",
        "names": "int errno;\nint f(void) { return errno; }\n",
        "defines": "#define isdigit(c) 1\n#include <ctype.h>\nint f(void) { return isdigit(1); }\n",
        "steers": "#define __NO_CTYPE\n#include <ctype.h>\nint f(int c) { return _tolower(c); }\n",
        "wraps": "#define ENDED(s) WIFEXITED(s)\nint f(int s) { return ENDED(s); }\n",
        "undeclared": "void f(char *s) { long n; n = atol(s); }\n",
        "pops": '#pragma push_macro("errno")\n#include <errno.h>\n#pragma pop_macro("errno")\n'
        "int errno;\nint f(void) { return errno; }\n",
        "clashes": "static int isalpha(int a, int b) { return a + b; }\n",
    }
    files = {f"{name}.c": '#include "step.h"\nint x;\n' + text for name, text in odd.items()}
    files |= {f"usual{i}.c": '#include "step.h"\nint x;\n' + usual for i in range(8)}
    header = (
        "#include <stdio.h>\n#ifdef TWICE\n" + CALLS_TWICE + "#else\n" + CALLS_ONCE + "#endif\n"
    )
    files["usual4.c"] = "#define usual4_c\n#define TWICE\n" + files["usual4.c"]
    files["usual5.c"] = "#define OWN g()\n" + files["usual5.c"].replace("STEP()", "OWN, OWN, OWN")
    write(tmp_path, files | {"step.h": header})
    flags = {name: f"-D{name[:-2]}_EXPORTS" + " -DTWICE" * ("3" in name) for name in files}
    together = features(fixcast("extract", write_database(tmp_path, flags), "--no-cache"))
    alone = {}
    for name in [*(f"{name}.c" for name in odd), "usual2.c", "usual3.c"]:
        alone |= features(fixcast("extract", tmp_path / name, "--no-cache"))
    assert {name: together[name] for name in alone} == alone
    assert "nests.c:f" not in together
    assert [together[f"usual{i}.c:f"]["S9"] for i in (2, 3, 4, 5)] == [2, 3, 3, 4]


OWN_HEADER = """#ifndef OWN_H
#define OWN_H
#include <limits.h>
void g(void);
#if defined EINTR || defined REG_ICASE || !defined PATH_MAX
#define STEP() (g(), g())
#else
#define STEP() g()
#endif
#define NDEBUG
#define __NO_CTYPE
static inline void own(void) { STEP(); }
#endif
"""
CHANGES_IF_READ_TWICE = "#ifdef STEP\n#define g() g(), g()\n#endif\n#define STEP() g()\n"
BEFORE_OWN_HEADER = [
    "#include <errno.h>",
    "#include <regex.h>",
    "#include <assert.h>\n#include <limits.h>",
    "#include <ctype.h>",
    "#ifndef OWN_H\n#include <errno.h>\n#endif",
    "#ifndef PATH_MAX\n#include <errno.h>\n#endif",
    "#ifdef NEVER\n#include <windows.h>\n#endif",
    *(f"#include <{name}.h>" for name in ["limits", "math", "stdio", "time", "string", "wchar"]),
]


@pytest.mark.parametrize(
    "header",
    [
        OWN_HEADER,
        OWN_HEADER.replace("#define OWN_H", "#define OWN_H\nstatic inline int i() { isdigit(1); }"),
        OWN_HEADER.replace("#define OWN_H", "#define OWN_H\n#define strlen(s) 1"),
        CHANGES_IF_READ_TWICE,
        f"#ifndef OWN_H\n#define OWNH\n{CHANGES_IF_READ_TWICE}#endif\n",
    ],
    ids=["guarded", "incomplete", "spoiling", "unguarded", "misspelt"],
)
def test_a_header_shared_past_the_systems_changes_no_count(fixcast, tmp_path, header):
    """The files differ only in what they include first, which own.h can often tell."""
    padding = f"/* {'worth sharing ' * 50000} */\n"
    body = "void g();\nvoid f(int c) { STEP(); assert(c); _tolower(c); }\n"
    files = {
        f"{i}.c": f'{lines}\n#include "own.h"\n#include <string.h>\n{body}'
        for i, lines in enumerate(BEFORE_OWN_HEADER)
    }
    write(tmp_path, files | {"own.h": padding + header})
    write_database(tmp_path, dict.fromkeys(files, ""))
    together = features(fixcast("extract", tmp_path, "--no-cache", "--jobs", "1"))
    for name in files:
        alone = features(fixcast("extract", tmp_path / name, "--no-cache"))
        assert together[f"{name}:f"] == alone[f"{name}:f"], name


@pytest.mark.parametrize(
    ("first", "header", "flags"),
    [
        ("assert.h", "#undef NDEBUG\n#define STEP() assert(g)", "-DNDEBUG"),
        ("errno.h", "#define LIMIT EINTR\n#if LIMIT\n#define STEP() g(), g()\n#endif", ""),
        ("errno.h", "extern int errno;\nstatic inline int own(void) { return errno; }", ""),
        ("assert.h", "#pragma GCC system_header\nstatic void own(void) { assert(g); }", ""),
    ],
    ids=["undefined", "nested", "declared", "unwarned"],
)
def test_a_shared_header_sees_what_came_before_it(fixcast, tmp_path, first, header, flags):
    """The first file is the one whose reading of own.h gives that header's rows."""
    padding = f"/* {'worth sharing ' * 50000} */\n"
    files = {
        f"{i}.c": f'#include <{name}>\n#include "own.h"\nvoid f(void) {{ STEP(); }}\n'
        for i, name in enumerate([first, "limits.h", "math.h", "time.h", "string.h", "wchar.h"])
    }
    write(tmp_path, files | {"own.h": f"#pragma once\n{padding}void g(void);\n{header}\n"})
    alone = features(fixcast("extract", write_database(tmp_path, {"0.c": flags}), "--no-cache"))
    write_database(tmp_path, dict.fromkeys(files, flags))
    together = features(fixcast("extract", tmp_path, "--no-cache", "--jobs", "1"))
    assert "0.c:f" in alone
    assert {name: together[name] for name in alone} == alone


def test_no_message_names_a_passing_copy(fixcast, tmp_path):
    write(tmp_path, {"a.c": "struct { int x; } s;\nint f(void) { return s.y; }\n"})
    write(tmp_path, {"b.c": f'#include "{tmp_path}/gone.h"\nint f(void) {{ return GONE; }}\n'})
    unnamed, missing = (
        row["diagnostics"][0]["message"] for row in fixcast("extract", tmp_path).rows
    )
    assert "(unnamed at a.c:1:1)" in unnamed
    assert f"since '{tmp_path}/gone.h' was not found" in missing


def test_the_cache_is_never_stale(fixcast, tmp_path):
    write(tmp_path, {"a.c": USES_STEP, "late/step.h": CALLS_ONCE})
    write_database(tmp_path, {"a.c": "-Iearly -Ilate"})
    assert calls(fixcast("extract", tmp_path)) == 1

    header = tmp_path / "late/step.h"
    stamp = header.stat()
    header.write_text("void g();\n#define STEP() g(),g()\n".ljust(stamp.st_size))
    os.utime(header, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert calls(fixcast("extract", tmp_path)) == 2

    shadow = (
        '#if __has_include("more.h") || MORE\n' + CALLS_TWICE + "#else\n#define STEP()\n#endif\n"
    )
    assert calls(fixcast("extract", write(tmp_path, {"early/step.h": shadow}))) == 0
    assert calls(fixcast("extract", tmp_path, "--cflags", "-DMORE")) == 2
    assert calls(fixcast("extract", write(tmp_path, {"late/more.h": ""}))) == 2


def test_a_computed_include_is_followed(fixcast, tmp_path):
    source = (
        "#define TEXT(x) #x\n#define NAME(x) TEXT(x.h)\n#include NAME(step)\nvoid f() { STEP(); }"
    )
    assert calls(fixcast("extract", write(tmp_path, {"a.c": source, "step.h": CALLS_ONCE}))) == 1
    assert calls(fixcast("extract", write(tmp_path, {"step.h": CALLS_TWICE}))) == 2
    write_database(write(tmp_path, {"unused.h": branchy("u", 0)}), {"a.c": ""})
    assert fixcast("extract", tmp_path, "--by", "file").row["file"] == "a.c"


def test_a_cached_answer_needs_no_worker_and_a_damaged_one_is_made_anew(fixcast, tmp_path):
    write(tmp_path, {"a.c": branchy("f", 3)})
    cache = Path(os.environ["XDG_CACHE_HOME"]) / "fixcast/parses.sqlite"
    expected = fixcast("extract", tmp_path, "--no-cache").out
    assert not cache.exists()
    with ThreadPoolExecutor() as pool:
        assert set(pool.map(lambda _: fixcast("extract", tmp_path).out, range(3))) == {expected}
    hurried = ("extract", tmp_path, "--parse-timeout", "0.000001")
    assert fixcast(*hurried).out == expected

    with sqlite3.connect(cache) as database:
        database.execute("UPDATE answers SET value = replace(value, ' 3 ', ' 7 ')")
    assert fixcast("extract", tmp_path).out == expected
    cache.write_bytes(b"junk" * 4000)
    assert fixcast("extract", tmp_path).out == expected
    assert fixcast(*hurried).out == expected


def test_a_file_that_hangs_is_named_and_the_rest_are_counted(fixcast, tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "pipe")
    project = write(
        tmp_path / "p", {"a.c": f'#include "{tmp_path}/pipe"\n', "b.c": branchy("b", 1)}
    )
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    result = fixcast("extract", project, "--parse-timeout", "5", status=3)
    assert result.row["id"] == "b.c:b"
    assert "a.c: the C parser did not finish" in result.err
    assert list((tmp_path / "tmp").iterdir()) == []


def test_shards_add_up_to_the_whole(fixcast, tmp_path):
    files = {f"{i}.c": '#include "h.h"\n' + branchy("f", i) for i in range(5)}
    write(tmp_path, files | {"h.h": "static " + branchy("h", 1)})
    whole = features(fixcast("extract", tmp_path))
    shards = [features(fixcast("extract", tmp_path, "--shard", f"{i}/2")) for i in (1, 2)]
    assert shards[0] | shards[1] == whole
    assert shards[0].keys() & shards[1].keys() == {"h.h:h"}


def test_c_and_ansible_both_give_rows(fixcast, tmp_path):
    write(
        tmp_path, {"a.c": branchy("f", 0), "tasks/main.yml": "- debug: msg=hi\n", "x.yml": "a: 1\n"}
    )
    assert [row["kind"] for row in fixcast("extract", tmp_path).rows] == ["function", "ansible"]
    assert fixcast("extract", tmp_path, "--kind", "ansible").row["file"] == "tasks/main.yml"
    assert fixcast("extract", tmp_path / "tasks/main.yml").row["features"]["num_tasks"] == 1


@pytest.mark.parametrize(
    "head", ["static int NOINLINE lost(int a)", "API(int) lost(int a)", "int lost(int a) NOTHROW"]
)
def test_a_function_that_clang_drops_has_a_null_row(fixcast, tmp_path, head):
    write(tmp_path, {"a.c": f"#include <absent.h>\n{head}\n{{\n    return a;\n}}\n"})
    row = fixcast("extract", tmp_path).row
    assert (row["function"], row["line"], row["features"]["S1"]) == ("lost", 2, None)


def test_an_absolute_include_is_read_from_the_commit(fixcast, tmp_path):
    commit(
        tmp_path, {"a.c": USES_STEP.replace("step.h", f"{tmp_path}/step.h"), "step.h": CALLS_ONCE}
    )
    write(tmp_path, {"step.h": CALLS_TWICE})
    assert calls(fixcast("extract", tmp_path, "--rev", "HEAD")) == 1


def test_builds_as_cmake_and_meson_write_them(fixcast, tmp_path):
    """A unity file in an ignored folder, a response file, -isystem and a linked header."""
    header = "#pragma once\nstatic int h(void) { return 1; }\n" + CALLS_TWICE
    source = '#include "alias.h"\n#include <step.h>\nvoid f(void) { STEP(); }\n'
    commit(tmp_path, {"a.c": source, "inc/step.h": header, ".gitignore": "build\n"})
    (tmp_path / "alias.h").symlink_to("inc/step.h")
    write(tmp_path, {"build/all.c": f'#include "{tmp_path}/a.c"\n', "build/rsp": "-isystem inc"})
    rows = features(fixcast("extract", write_database(tmp_path, {"build/all.c": "@build/rsp"})))
    assert {name: row["S9"] for name, row in rows.items()} == {"a.c:f": 2, "inc/step.h:h": 0}


def test_a_definition_that_a_guess_chooses_is_flagged(fixcast, tmp_path):
    source = f"#ifdef FAST\n{branchy('f', 2)}#else\n{branchy('f', 0)}#endif\n{branchy('g', 0)}"
    f, g = fixcast("extract", write(tmp_path, {"a.c": source, "Makefile": ""})).rows
    assert "guess at FAST" in messages(f)
    assert messages(g) == ""
