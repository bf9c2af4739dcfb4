"""Following a live search, and ending a hopeless one."""

import json
import os
import pty
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, RUNS
from logs import FLAT, HOPELESS, PROMISING, late_repair, make_log, no_repair, write_run

PATIENCE = 60


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    except OSError:
        return False


def read_pid(path):
    eventually(lambda: path.exists() and path.read_text().endswith("\n"))
    return int(path.read_text())


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def next_row(process):
    assert select.select([process.stdout], [], [], PATIENCE)[0]
    return json.loads(process.stdout.readline())


@pytest.fixture
def watch(fixcast, tmp_path):
    """Starts `watch` in the test's folder. Its process group does not outlive the test."""
    started = []

    def start(*arguments, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        command = [PROGRAM, "watch", *map(str, arguments)]
        started.append(
            subprocess.Popen(command, cwd=tmp_path, bufsize=0, start_new_session=True, **streams)
        )
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    fixcast("--version")  # fails if a sanitizer has left a report


def test_a_growing_log_agrees_with_predict_at_every_step(fixcast, watch, tmp_path):
    steps = [FLAT, ["4 d(3)", "8 d(1) d(3)", "0 d(4)", "4 d(5)"], FLAT, ["12 d(1) d(3) d(6)"]]
    whole = make_log(*steps, ending="repaired")
    log, process, written, chances = tmp_path / "repair.debug.1", watch("repair.debug.1"), 0, []

    for generation in range(3):
        end = whole.index(f"search: generation {generation + 1}") + 9  # into the next line
        append(log, whole[written:end])
        written = end
        row = next_row(process)
        while row["generation"] != generation:
            row = next_row(process)
        replayed = fixcast("predict", "-", "--at", generation, stdin=whole).row
        chances.append(replayed["probability"])
        assert {name: row[name] for name in replayed} == replayed | {"id": "repair.debug.1"}
        assert (row["history"], row["best_fitness"]) == (chances, [4, 8, 8][generation])
        step = chances[-1] / chances[-2] if generation else 1
        trend = "rising" if step > 1.1 else "falling" if step < 1 / 1.1 else "steady"
        assert row["trend"] == (trend if generation else None)
    append(log, whole[written:])
    assert next_row(process)["verdict"] == "repaired"
    assert process.wait(PATIENCE) == 0
    assert b"cut off" not in process.stderr.read()


@pytest.mark.parametrize("second", ["repair.debug.2", "2/result/repair.debug.2"])
def test_seeds_that_appear_later(watch, tmp_path, second):
    process = watch(".")
    first = tmp_path / second.replace("2", "1")
    for log in (first, tmp_path / second):
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text(make_log())
        while not next_row(process)["id"].endswith(log.name):
            pass
    assert next_row(process)["seeds"] == 2

    append(first, no_repair().removeprefix(make_log()))
    append(tmp_path / second, late_repair().removeprefix(make_log()))
    assert process.wait(PATIENCE) == 0
    last = json.loads(process.stdout.read().splitlines()[-1])
    assert (last["scope"], last["verdict"]) == ("bug", "repaired")


def test_a_finished_run_is_reported_at_once(fixcast):
    run = RUNS / "08-rle-two-seeds"
    watched, predicted = fixcast("watch", run).rows, fixcast("predict", run).rows
    assert len(watched) == 3
    assert all(one.items() >= other.items() for one, other in zip(watched, predicted, strict=True))


def test_idling_does_not_wake_it(watch, tmp_path):
    process = watch(write_run(tmp_path, PROMISING))
    next_row(process)

    def wakings():
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(status.split("\nvoluntary_ctxt_switches:")[1].split()[0])

    time.sleep(0.3)
    before = wakings()
    time.sleep(1)
    assert wakings() - before <= 2
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == -signal.SIGINT


def test_stop_ends_every_child_and_nothing_else(watch, tmp_path):
    (tmp_path / "log").write_text(HOPELESS)
    script = """
        sleep 100 & echo $! > plain
        (setsid sh -c 'trap "" TERM; echo $$ > stubborn; exec sleep 100' &)
        until [ -s stubborn ]; do sleep 0.02; done
        cat log > repair.debug.1; wait"""
    with subprocess.Popen(["sleep", "100"]) as bystander:
        process = watch("--stop", "--", "sh", "-c", script)
        status, survives = process.wait(PATIENCE), bystander.poll() is None
        bystander.kill()
    assert (status, survives) == (0, True)
    assert next_row(process)["verdict"] in ("wait", "hand-over")
    assert not any(is_running(read_pid(tmp_path / name)) for name in ("plain", "stubborn"))
    assert b"stopped the search" in process.stderr.read()
    assert (tmp_path / "repair.debug.1").read_text() == HOPELESS
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize(
    ("options", "logs"),
    [
        ((), [HOPELESS]),
        (("--stop",), [PROMISING]),
        (("--stop",), [PROMISING, HOPELESS]),
        (("--stop",), [late_repair(), HOPELESS]),
        (("--stop",), [HOPELESS.replace("--generations 10", "--generations 8")]),
    ],
    ids=["not asked", "promising", "one promising seed", "minimising", "writing its ending"],
)
def test_what_is_not_stopped(fixcast, tmp_path, options, logs):
    write_run(tmp_path / "logs", *logs)
    script = "for log in logs/*; do cp $log .; done; sleep 0.5; echo went on"
    result = fixcast("watch", *options, "--", "sh", "-c", script, cwd=tmp_path)
    assert "went on" in result.err
    assert len({row["id"] for row in result.rows if row["scope"] == "run"}) == len(logs)


def test_other_runs_logs_do_not_stop_the_command(watch, tmp_path):
    write_run(tmp_path, HOPELESS)
    script = "echo $$ > pid; until [ -s repair.debug.2 ]; do sleep 0.02; done; sleep 0.5; exit 7"
    process = watch("--stop", "--", "sh", "-c", script)
    read_pid(tmp_path / "pid")
    with (tmp_path / "repair.debug.2").open("w") as rival:
        print(HOPELESS, end="", file=rival, flush=True)
        assert process.wait(PATIENCE) == 2
    assert b"ended with status 7, and left no log" in process.stderr.read()


def test_a_seed_cut_off_after_another_has_ended(fixcast, tmp_path):
    write_run(tmp_path / "logs", no_repair(), PROMISING)

    def ending(status):
        return ("watch", "--", "sh", "-c", f"cp logs/* .; exit {status}")

    assert "did not run to its end" in fixcast(*ending(9), cwd=tmp_path, status=3).err
    assert "but the search has not" in fixcast(*ending(0), cwd=tmp_path).err
    assert "chmod" in fixcast("watch", "--", "logs/repair.debug.1", cwd=tmp_path, status=2).err


@pytest.mark.parametrize("log", [PROMISING, make_log(FLAT[:2])], ids=["running", "starting"])
def test_a_spent_budget_stops_a_silent_search(fixcast, tmp_path, log):
    (tmp_path / "log").write_text(log)
    command = ("sh", "-c", "mkdir run; cp log run/repair.debug.1; exec sleep 20")
    result = fixcast("watch", "run", "--stop", "--budget", "1s", "--", *command, cwd=tmp_path)
    rows = result.rows
    assert ("budget is spent" in result.err) == (rows[-1]["seconds_left"] == 0)
    assert rows[-1]["verdict"] == "hand-over"
    assert rows[-1]["seconds_left"] <= 1
    late = ("--budget", "1s", "--elapsed", "2s", "--format", "table")
    assert "developer. The budget is spent." in fixcast("predict", tmp_path / "run", *late).out


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_signals_are_passed_on(watch, tmp_path, number):
    process = watch("--", "sh", "-c", "timeout 100 sh -c 'echo $$ > pid; exec sleep 100'; exit 1")
    grandchild = read_pid(tmp_path / "pid")
    process.send_signal(number)
    assert process.wait(PATIENCE) == -number
    eventually(lambda: not is_running(grandchild))


def test_a_terminal_speaks_of_the_live_run(watch, tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    terminal, device = pty.openpty()
    write_run(tmp_path, PROMISING, make_log(ending="aborted", statements=5))
    watch(".", stdout=device, stderr=device)
    shown = b""
    while b"Keep the search running" not in shown:
        assert select.select([terminal], [], [], PATIENCE)[0]
        shown += os.read(terminal, 9999)
    assert b"as by Ctrl-C" in shown


def test_a_terminal_gets_one_view_redrawn(watch, tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    terminal, device = pty.openpty()
    log = write_run(tmp_path / "a\033[2Jb", make_log()) / "repair.debug.1"
    process, shown = watch(log.parent, stdout=device, stderr=device), bytearray()

    def shows(text):
        if select.select([terminal], [], [], 0.1)[0]:
            shown.extend(os.read(terminal, 9999))
        return text in b" ".join(shown.split())

    eventually(lambda: shows(b"0 of 10 4 of 12"))
    append(log, late_repair().removeprefix(make_log()))
    eventually(lambda: shows(b"does not make it correct."))
    first, second = shown.split(b"\r\033[")
    assert second.startswith(b"%dA\033[J" % first.count(b"\n"))
    assert b"\033[2J" not in shown
    assert process.wait(PATIENCE) == 0


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("missing",), "no such file or folder"),
        (("-",), "only a file or a folder"),
        (("notes.txt",), "not a GenProg log"),
        ((".", "--stop"), "only a search that watch has started"),
        (("repair", "configuration"), "put `--` before it"),
        (("--", "no-such-program"), "no such program"),
    ],
)
def test_mistakes(fixcast, tmp_path, arguments, complaint):
    (tmp_path / "notes.txt").write_text("hello\n")
    assert complaint in fixcast("watch", *arguments, cwd=tmp_path, status=2).err
