"""Repositories as users have them: nested, shallow, damaged or oddly configured."""

import os
import zlib

import pytest
from projects import branchy, commit, git, write

FUNCTION = branchy("f", 0)


def files(result):
    return [row["file"] for row in result.rows]


def loose(folder, name):
    digest = git(folder, "rev-parse", name)
    return folder / ".git/objects" / digest[:2] / digest[2:]


def replace(path, content):
    path.unlink()
    path.write_bytes(content)


def test_an_untracked_folder_obeys_the_top_gitignore(fixcast, tmp_path):
    commit(tmp_path, {".gitignore": "*.gen.c\nout/\nunpacked/\n"})
    for top in ("new", "unpacked"):
        names = ("a.c", "a.gen.c", "out/b.c", "own.c")
        write(tmp_path / top, dict.fromkeys(names, FUNCTION) | {".gitignore": "own.c\n"})
    assert files(fixcast("extract", tmp_path / "new")) == ["a.c"]
    # A folder that is itself ignored is no part of the repository.
    assert files(fixcast("extract", tmp_path / "unpacked")) == ["a.c", "a.gen.c", "out/b.c"]


def test_what_is_named_is_read(fixcast, tmp_path):
    library, home = tmp_path / "library", tmp_path / "home"
    commit(library, {"src/s.c": FUNCTION, ".gitignore": "made.c\n"})
    commit(home, {"a.c": FUNCTION, ".ci/h.c": FUNCTION, ".gitignore": "out\n*.gen.c\n"})
    git(home, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "lib/sub")
    commit(home, {"lib/sub/made.c": FUNCTION, "out/o.c": FUNCTION, "b.gen.c": FUNCTION})

    assert files(fixcast("extract", ".", cwd=home)) == ["a.c"]
    for path, found in {
        "lib/sub": "lib/sub/src/s.c",
        "lib/sub/src/s.c": "lib/sub/src/s.c",
        ".ci": ".ci/h.c",
        "out": "out/o.c",
        "b.gen.c": "b.gen.c",
    }.items():
        result = fixcast("extract", ".", path, path, cwd=home)
        assert files(result) == sorted(["a.c", found])
        assert ("left out by .gitignore" in result.err) == (path != "b.gen.c")
    write(home, {"lib/sub/site.yml": "- hosts: [", "site.yml": "- hosts: all\n"})
    assert "lib/sub/site.yml" in fixcast("check", ".", "lib/sub", cwd=home, status=(2, 3)).err
    error = fixcast("extract", ".", "lib/sub", "--rev", "HEAD", cwd=home, status=2).err
    assert "lib/sub: this commit has no" in error


def test_an_index_that_libgit2_cannot_read_changes_no_row(fixcast, tmp_path):
    commit(tmp_path, {"src/kept.gen.c": '#include "../made.h"\nvoid f(void) { STEP; }\n'})
    commit(tmp_path / "src/inner", {"i.c": FUNCTION})
    write(tmp_path, {".gitignore": "*.gen.c\nmade.h\n", "made.h": "#define STEP return\n"})
    commands = [(tmp_path,), (tmp_path / "src",), (tmp_path, "--rev", "HEAD")]
    before = [fixcast("extract", *command).row for command in commands]
    git(tmp_path, "update-index", "--split-index")
    assert [fixcast("extract", *command).row for command in commands] == before


def test_a_file_that_is_only_intended_is_not_staged(fixcast, tmp_path):
    commit(tmp_path, {"a.c": FUNCTION})
    git(write(tmp_path, {"b.c": FUNCTION}), "add", "--intent-to-add", "b.c")
    assert fixcast("diff", "-C", tmp_path, "--staged", "--by", "file").rows == []


def test_a_clone_is_blamed_only_for_what_it_lacks(fixcast, tmp_path):
    home = tmp_path / "home"
    commit(home, {"a.c": FUNCTION})
    commit(home, {"a.c": branchy("f", 1)})
    commit(home, {"a.c": branchy("f", 2)})
    git(home, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--depth=2", "--filter=blob:none", f"file://{home}", "both")
    git(tmp_path, "clone", "-q", "--filter=blob:none", f"file://{home}", "partial")

    def advice(clone, revision):
        error = fixcast("extract", tmp_path / clone, "--rev", revision, status=(2, 3)).err
        return [word for word in ("`git log` knows", "--unshallow", "--refetch") if word in error]

    assert advice("both", "mian") == ["`git log` knows", "--unshallow"]
    assert advice("both", "HEAD~2") == ["--unshallow"]
    assert advice("both", "HEAD~1") == ["--refetch"]
    assert advice("partial", "mian") == ["`git log` knows"]


@pytest.mark.parametrize("name", ["HEAD:a.c", "HEAD^{tree}", "HEAD~1", "v1"])
def test_an_object_that_is_cut_off_is_an_error(fixcast, tmp_path, name):
    commit(tmp_path, {})
    commit(tmp_path, {"a.c": branchy("f", 9)})
    git(tmp_path, "tag", "-a", "-m", "First", "v1")
    path = loose(tmp_path, name)
    replace(path, path.read_bytes()[:-20])
    assert "git fsck" in fixcast("mine", tmp_path, status=2).err


def test_a_huge_blob_is_refused_by_its_header(fixcast, tmp_path):
    commit(tmp_path, {"a.c": FUNCTION, "old.c": "int old;\n"})
    commit(tmp_path, {"old.c": None, "big.c": "int big;\n"})
    replace(loose(tmp_path, "HEAD:big.c"), zlib.compress(b"blob %d\0" % (2048 << 20) + bytes(99)))
    refusal = "big.c: larger than the limit of 2047 MiB"
    assert refusal in fixcast("extract", tmp_path, "--rev", "HEAD", status=3).err
    assert refusal in fixcast("risk", tmp_path, status=2).err
    assert files(fixcast("risk", tmp_path, "--exclude", "big.c")) == ["a.c"]


def test_the_mailmap_and_the_fix_pattern_ignore_case_and_encoding(fixcast, tmp_path):
    commit(
        tmp_path, {"a.c": FUNCTION, ".mailmap": "<tests@example.invalid> <OLD@example.invalid>\n"}
    )
    write(tmp_path, {"a.c": branchy("g", 1)})
    message = os.fsdecode("RÉPARE".encode("latin-1"))
    author = "--author=Old <old@Example.invalid>"
    git(tmp_path, "-c", "i18n.commitEncoding=ISO-8859-1", "commit", "-qam", message, author)
    result = fixcast("mine", tmp_path, "--releases", "2commits", "--fix-pattern", "répare")
    assert result.row["features"]["contributors_count"] == 1
    assert "fixes 1," in result.err
