"""Where libclang's answers are not what they seem."""

from conftest import messages
from projects import write

FAR_DOWN = "\n" * 3000


def test_an_error_is_not_passed_over_for_a_name_that_it_quotes(fixcast, tmp_path):
    files = {
        "a.c": "int f(int x) { x = n_attributes; return x; }\n",
        "b.c": '#include "attribute.h"\nint f(int x) { CHECK(x); return x; }\n',
        "c.c": "void *f(void *p) { void *g(void) __attribute__((malloc(f))); return p; }\n",
    }
    rows = fixcast("extract", write(tmp_path, files)).rows
    assert [row["features"]["S1"] for row in rows] == [None, None, 1]


def test_an_error_in_included_statements_is_the_functions_own(fixcast, tmp_path):
    source = 'int f(int x) {\n#include "outer.inc"\nreturn x; }\nint g(void) { return 1; }\n'
    write(tmp_path, {"a.c": source, "outer.inc": '#include "x.inc"\n', "x.inc": "x = lost;\n"})
    hurt, whole = fixcast("extract", tmp_path).rows
    assert (hurt["features"]["S8"], whole["features"]["S1"]) == (None, 1)
    assert hurt["diagnostics"][0]["line"] == 2
    assert "'lost'" in messages(hurt)
    located = fixcast("locate", tmp_path / "a.c", "--numbering", "dense", status=(0, 2, 3))
    assert "'lost'" in located.err


def test_a_line_is_never_that_of_another_file(fixcast, tmp_path):
    files = {
        "a.c": 'lost_t q;\nint f(int x)\n#include "body.inc"\n',
        "body.inc": FAR_DOWN + "{ return x; }\n",
        "b.c": 'lost_t q;\nint f(int x) {\n#include "step.inc"\nreturn x; }\n',
        "step.inc": FAR_DOWN + "x = q + 1;\n",
    }
    whole, hurt = fixcast("extract", write(tmp_path, files)).rows
    assert (whole["last_line"], whole["features"]["S1"]) == (2, 1)
    assert hurt["diagnostics"][0]["line"] == 2


def test_what_a_second_inclusion_compiles_is_not_skipped(fixcast, tmp_path):
    two = "void two(int x) {\n#if 0\nx++;\n#endif\n}\n"
    header = "#ifndef AGAIN\nvoid one(void) {}\n#else\n" + two + "#endif\n"
    source = '#include "a.h"\n#define AGAIN\n#include "a.h"\n'
    rows = fixcast("extract", write(tmp_path, {"a.c": source, "a.h": header})).rows
    assert [row["skipped_lines"] for row in rows] == [0, 1]


def test_a_message_never_names_the_private_copy(fixcast, tmp_path):
    write(tmp_path, {"a.c": "union { int i; } u;\nint f(void) { return u; }\n"})
    assert "'union (unnamed union at a.c:1:1)'" in messages(fixcast("extract", tmp_path).row)
