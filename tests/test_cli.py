"""Options, help and output files."""

import os
import pty
import re
import signal
import subprocess
import time

import pytest
from conftest import PROGRAM, ROOT, RUNS

TALLY = RUNS / "01-tally-repaired"
COMMANDS = re.findall(r"&fc_(\w+)_command", (ROOT / "cli/commands.c").read_text())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_option_is_in_the_manual(fixcast, command):
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    assert command in fixcast("--help").out
    text = fixcast(command, "--help").out
    assert f"fixcast {command}" in text.split("\n\n")[1], "help leads with an example"
    options = set(re.findall(r"--[a-z-]+", text)) - {"--help"}
    assert "--jobs" in options
    assert [option for option in options if option not in manual] == []


def test_features_lists_what_extract_gives(fixcast):
    sets = ("paper", "search", "outlook")
    listed = [row for row in fixcast("features").rows if row["set"] in sets]
    assert [row["name"] for row in listed] == list(fixcast("extract", TALLY).row["features"])
    assert sum(row["set"] == "paper" for row in listed) == 27
    assert all(row["definition"] for row in listed)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["forecast"], "there is no command 'forecast'"),
        (["extarct"], "Did you mean 'extract'?"),
        (["diff", "--fail-of=x"], "Did you mean --fail-if?"),
        (["predict"], "A forecast needs"),
        (["predict", TALLY, "--fast"], "Unknown option --fast"),
        (["predict", TALLY, "--at", "-1"], "--at cannot be '-1'"),
        (["batch", RUNS, "--budget", "2 weeks"], "a time such as"),
        (["batch", RUNS, RUNS], "batch takes DIR"),
        (["batch", ROOT / "docs"], "no GenProg log under"),
        (["train", RUNS], "fixcast batch DIR"),
    ],
)
def test_a_mistake_gets_its_remedy(fixcast, arguments, complaint):
    assert complaint in fixcast(*arguments, status=2).err


def test_a_terminal_gets_words():
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "predict", TALLY, "--at", "0"], stdout=theirs, check=True)
    assert b"delegate\r\n  Keep the search running." in os.read(ours, 4096)


def test_an_output_file_takes_its_format_from_its_name(fixcast, tmp_path):
    for name, start in (("rows.csv", "kind,id,"), ("rows.jsonl", '{"kind"')):
        assert fixcast("extract", TALLY, "-o", tmp_path / name).out == ""
        assert (tmp_path / name).read_text().startswith(start)


def test_an_output_file_survives_a_failure(fixcast, tmp_path):
    kept = tmp_path / "kept"
    kept.write_text("label,x\n1,1\n0,2\n")
    fixcast("extract", tmp_path / "absent", "-o", kept, status=2)
    fixcast("train", "-", "-o", kept, stdin="x\n1\n", status=2)
    assert "would be lost" in fixcast("train", kept, "-o", kept, status=2).err

    assert kept.read_text() == "label,x\n1,1\n0,2\n"
    assert list(tmp_path.iterdir()) == [kept]


def test_an_output_file_keeps_its_link_and_permissions(fixcast, tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    fixcast("features", "-o", link)
    assert link.is_symlink()
    assert (real.stat().st_mode & 0o777, real.read_text()[:1]) == (0o600, "{")


def test_a_full_disk_is_an_error(fixcast):
    assert "No space left" in fixcast("features", "-o", "/dev/full", status=2).err


def test_an_interrupt_leaves_nothing_behind(tmp_path):
    with subprocess.Popen(
        [PROGRAM, "train", "-", "-o", tmp_path / "model"], stdin=subprocess.PIPE
    ) as process:
        while not list(tmp_path.iterdir()):
            time.sleep(0.01)
        time.sleep(0.1)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == -signal.SIGTERM
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["repair.debug.7", "tally.c", "configuration"])
def test_no_part_of_a_run_is_overwritten(fixcast, copy_run, name):
    run = copy_run("01")
    assert "would be lost" in fixcast("extract", run, "-o", run / name, status=2).err
    assert (run / name).read_bytes() == (TALLY / name).read_bytes()
