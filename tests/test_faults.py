"""What goes wrong around fixcast ends in the right answer or a clear error, and loses nothing."""

import csv
import io
import os
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from conftest import DATA, PROGRAM, RUNS
from projects import branchy, commit, git, write


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder for temporary files."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    return tmp_path / "tmp"


@pytest.fixture
def project(tmp_path):
    return write(tmp_path / "project", {f"{name}.c": branchy(name, 1) for name in "abc"})


def complexities(text):
    return {row["function"]: row["complexity"] for row in csv.DictReader(io.StringIO(text))}


SOUND = {"a": "2", "b": "2", "c": "2"}
ENDING_SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT]


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([PROGRAM, *arguments], **pipes | options)


def wait_until(is_so):
    deadline = time.monotonic() + 60
    while not (answer := is_so()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return answer


def open_if_read(pipe):
    with suppress(OSError):
        return os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)
    return None


def as_in_a_terminal():
    """A background job inherits signals that are ignored."""
    os.setpgid(0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for number in ENDING_SIGNALS:
        signal.signal(number, signal.SIG_DFL)


def children_of(process):
    threads = Path(f"/proc/{process.pid}/task").iterdir()
    return [int(pid) for thread in threads for pid in (thread / "children").read_text().split()]


def workers_of(process):
    return [
        pid for pid in children_of(process) if "worker" in Path(f"/proc/{pid}/comm").read_text()
    ]


def is_gone(pid):
    try:
        return "State:\tZ" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True


@contextmanager
def held_in_parse(project, *arguments):
    """Gives a run whose worker waits inside a.c, at an #include of a pipe, until the block ends."""
    gate = project.parent / "gate"
    os.mkfifo(gate)
    write(project, {"a.c": f'#include "{gate}"\n' + branchy("a", 1)})
    arguments = ("extract", project, "--format=csv", "--jobs=1", *arguments)
    process = start(*arguments, preexec_fn=as_in_a_terminal)
    with open(wait_until(lambda: open_if_read(gate)), "w"):
        gate.unlink()
        gate.touch()
        yield process


def test_a_killed_worker_is_replaced(fixcast, project):
    with held_in_parse(project) as process:
        (worker,) = workers_of(process)
        os.kill(worker, signal.SIGKILL)
    out, err = process.communicate()
    assert (process.returncode, complexities(out)) == (0, SOUND), err


def test_time_spent_suspended_is_not_the_parsers(fixcast, project):
    with held_in_parse(project, "--parse-timeout=4s") as process:
        os.killpg(process.pid, signal.SIGSTOP)
        time.sleep(4)
        os.killpg(process.pid, signal.SIGCONT)
        time.sleep(0.1)
    out, err = process.communicate()
    assert (process.returncode, complexities(out)) == (0, SOUND), err


@pytest.mark.parametrize("number", ENDING_SIGNALS)
def test_a_signal_leaves_no_worker_or_file(fixcast, project, scratch, tmp_path, number):
    folder = write(tmp_path / "out", {"rows": "old"})
    with held_in_parse(project, "-o", folder / "rows") as process:
        children = children_of(process)
        assert children
        assert list(scratch.iterdir())
        os.killpg(process.pid, number)
        assert process.communicate() == ("", "")
        wait_until(lambda: all(map(is_gone, children)))
    assert process.returncode == -number
    assert list(scratch.iterdir()) == []
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"rows": "old"}


def test_a_file_that_changes_during_the_parse_does_not_spoil_the_cache(fixcast, project):
    with held_in_parse(project) as process:
        write(project, {"b.c": branchy("b", 4), "c.c": None})
    assert complexities(process.communicate()[0]) == SOUND
    assert complexities(fixcast("extract", project, "--format=csv").out) == {"a": "2", "b": "5"}
    write(project, {"b.c": branchy("b", 1), "c.c": branchy("c", 1)})
    assert complexities(fixcast("extract", project, "--format=csv").out) == SOUND


def with_room_for(n_bytes, *arguments):
    """No file may grow past that size."""
    process = start(
        *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (n_bytes, n_bytes))
    )
    out, err = process.communicate()
    return process.returncode, out, err


@pytest.mark.parametrize(
    "arguments",
    [
        ("features",),
        ("features", "--format=csv"),
        ("train", DATA / "format-1/table.csv", "--trees=3"),
        ("graph", DATA / "ansible/07-nested-blocks"),
    ],
)
def test_no_room_for_the_output_keeps_the_old_one(fixcast, tmp_path, arguments):
    write(tmp_path, {"kept": "old"})
    status, _, err = with_room_for(200, *arguments, "-o", tmp_path / "kept")
    assert status == 2
    assert "kept: cannot be written" in err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept": "old"}


def test_no_room_for_temporary_files_is_an_error(fixcast, project, scratch):
    status, out, err = with_room_for(10, "extract", project, "--no-cache")
    assert (status, out) == (2, "")
    assert "TMPDIR" in err
    assert list(scratch.iterdir()) == []


def test_no_room_for_the_cache_or_shared_headers_changes_nothing(fixcast, tmp_path, scratch):
    files = {f"{i}.c": "#include <stdlib.h>\n" + branchy(f"f{i}", i) for i in range(4)}
    arguments = ("extract", write(tmp_path / "project", files), "--format=csv", "--jobs=1")
    status, out, err = with_room_for(2000, *arguments)
    assert (status, complexities(out)) == (0, {f"f{i}": str(i + 1) for i in range(4)}), err
    wait_until(lambda: not list(scratch.iterdir()))


def cache_file():
    return Path(os.environ["XDG_CACHE_HOME"], "fixcast/parses.sqlite")


def run_sql(statements):
    with closing(sqlite3.connect(cache_file())) as database:
        database.executescript(statements)


def overwrite(offset, data):
    with open(cache_file(), "r+b") as file:
        file.seek(offset)
        file.write(data)


DAMAGE = {
    "cut": lambda: os.truncate(cache_file(), 5000),
    "pages": lambda: overwrite(4096, b"\xff" * 6000),
    "read-only": lambda: overwrite(18, b"\x09"),  # SQLite then refuses to write, even for root
    "values": lambda: run_sql("UPDATE answers SET value = replace(value, '2', '7')"),
    "schema": lambda: run_sql("DROP TABLE answers; CREATE TABLE answers (other)"),
    "folder": lambda: (cache_file().unlink(), cache_file().mkdir()),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_an_unusable_cache_changes_nothing(fixcast, project, damage):
    fixcast("extract", project)
    DAMAGE[damage]()
    write(project, {"c.c": branchy("c", 2)})
    assert complexities(fixcast("extract", project, "--format=csv").out) == SOUND | {"c": "3"}


def test_a_cache_is_as_large_as_the_pages_that_it_uses(fixcast, project):
    fixcast("extract", project)
    os.truncate(cache_file(), 300 << 20)
    fixcast("extract", write(project, {"d.c": branchy("d", 1)}))
    with closing(sqlite3.connect(cache_file())) as database:
        assert database.execute("SELECT count(*) FROM answers").fetchall() == [(4,)]


def test_runs_share_a_cache(fixcast, project):
    runs = [start("extract", project, "--format=csv", "--jobs=1") for _ in range(3)]
    assert [complexities(run.communicate()[0]) for run in runs] == [SOUND] * 3
    with closing(sqlite3.connect(cache_file())) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("SELECT count(*) FROM answers").fetchall() == [(3,)]
        database.execute("BEGIN EXCLUSIVE")
        assert complexities(fixcast("extract", project, "--format=csv").out) == SOUND


def test_a_closed_pipe_ends_it_quietly(fixcast, project, scratch):
    for arguments in (("extract", project), ("batch", RUNS, "--at=all", "--quiet"), ("--help",)):
        reader, writer = os.pipe()
        os.close(reader)
        process = start(*arguments, stdout=writer)
        os.close(writer)
        assert (process.communicate()[1], process.returncode) == ("", -signal.SIGPIPE)
        wait_until(lambda: not list(scratch.iterdir()))


def test_no_color(fixcast, tmp_path, monkeypatch):
    commit(tmp_path, {"a.c": branchy("a", 1)})
    write(tmp_path, {"a.c": branchy("a", 2)})
    monkeypatch.setenv("TERM", "xterm")
    for value, has_colour in (("", True), ("1", False)):
        monkeypatch.setenv("NO_COLOR", value)
        ours, theirs = os.openpty()
        start("diff", "-C", tmp_path, stdout=theirs).communicate()
        assert (b"\033" in os.read(ours, 4096)) == has_colour
        os.close(ours)
        os.close(theirs)


def within_seconds(seconds, *arguments):
    """Of CPU time, so that a busy machine does not matter."""
    limit = (seconds, seconds)
    process = start(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, limit))
    err = process.communicate()[1]
    return process.returncode, err


@pytest.mark.parametrize("name", ["repair.debug.1", "big.c", "tasks/main.yml"])
def test_a_huge_file_is_refused_unread(fixcast, tmp_path, name):
    os.truncate(write(tmp_path, {name: ""}) / name, 2048 << 20)
    err = fixcast("extract", tmp_path / name, status=(2, 3)).err
    assert f"{Path(name).name}: larger than the limit of 2047 MiB" in err
    assert "tasks/" not in err


def test_deep_folders_are_refused(fixcast, tmp_path):
    write(tmp_path, {"d/" * 257 + "a.c": ""})
    assert "d/d/: folders nest more than 256 deep" in fixcast("extract", tmp_path, status=2).err


def test_a_commit_that_unfolds_without_end_is_refused(fixcast, tmp_path):
    commit(tmp_path, {"a.c": ""})
    tree = git(tmp_path, "rev-parse", "HEAD^{tree}")
    for _ in range(258):
        listing = f"040000 tree {tree}\ta\n040000 tree {tree}\tb\n"
        command = ["git", "-C", tmp_path, "mktree"]
        tree = subprocess.check_output(command, input=listing, text=True).strip()
    endless = git(tmp_path, "commit-tree", tree, "-m", "Unfold")
    for command in ("extract", "risk"):
        assert "more than 256 folders" in fixcast(command, tmp_path, "--rev", endless, status=2).err


def test_a_long_word_or_macro_is_read_once(fixcast, tmp_path):
    files = {"config.h.in": f"/* {'x' * 10**6} */\n#undef HAVE_A\n"}
    files["names.h"] = "#define NAMES(x) \\\n" + "#x \\\n" * 10**5 + "\n"
    write(tmp_path, files | {"a.c": '#include "config.h"\n' + branchy("a", 1)})
    assert within_seconds(10, "extract", tmp_path)[0] == 0


def test_an_index_that_libgit2_cannot_read_gets_its_remedy(fixcast, tmp_path):
    commit(tmp_path, {"a.c": branchy("a", 1)})
    git(tmp_path, "update-index", "--split-index")
    assert "core.splitIndex" in fixcast("diff", "-C", tmp_path, "--staged", status=2).err
