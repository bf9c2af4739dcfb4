"""What the sections of tools/bench share: timing a process, and printing a row."""

import functools
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "tools/peers"
FIXCAST = ROOT / "build/fixcast"
WEKA = ["java", "-cp", "/usr/share/java/weka.jar"]

ENOUGH_SECONDS, LONG_SECONDS, MAX_RUNS, TURNS = 1.0, 4.0, 20, 5
PEER_TARGET, FLOOR_TARGET = 0.5, 4.0

Command = Sequence[str | Path]


class Cost(NamedTuple):
    wall: float
    cpu: float  # with that of child processes
    megabytes: float  # of the largest process
    printed: str  # the start of standard output


class Rival(NamedTuple):
    name: str
    command: Command
    target: float = PEER_TARGET  # the most time that fixcast should take, as a share of its own


def floor(name: str, command: Command) -> Rival:
    return Rival(f"floor: {name}", command, FLOOR_TARGET)


def fixcast(*arguments: str | Path) -> Command:
    return [FIXCAST, *arguments]


def piped(source: Path, command: Command) -> Command:
    return ["sh", "-c", f"cat {shlex.quote(str(source))} | {shlex.join(map(str, command))}"]


def output_of(command: Command, threads: int = 0) -> str:
    settings = os.environ | ({"OMP_NUM_THREADS": str(threads)} if threads else {})
    return subprocess.run(command, check=True, capture_output=True, text=True, env=settings).stdout


def run_once(command: Command, output: int) -> tuple[float, float]:
    """Wall and CPU seconds."""
    words = list(map(str, command))
    with tempfile.TemporaryFile("w+") as errors:
        streams = [(os.POSIX_SPAWN_DUP2, output, 1), (os.POSIX_SPAWN_DUP2, errors.fileno(), 2)]
        start = time.perf_counter()
        process = os.posix_spawnp(words[0], words, os.environ, file_actions=streams)
        _, status, usage = os.wait4(process, 0)
        wall = time.perf_counter() - start
        errors.seek(0)
        is_answer = os.waitstatus_to_exitcode(status) in (1, 3) and str(FIXCAST) in words
        if status and not is_answer:
            sys.exit(f"{shlex.join(words)[:500]} failed:\n{errors.read(2000)}")
    return wall, usage.ru_utime + usage.ru_stime


@functools.cache
def measure_words(words: tuple[str | Path, ...], keeps_output: bool) -> Cost:
    """The first run is under GNU time, since a child of Python inherits its peak memory."""
    with (
        tempfile.NamedTemporaryFile("r") as peak,
        tempfile.TemporaryFile("w+") if keeps_output else open(os.devnull, "w+") as output,
    ):
        runs = [run_once(["time", "-qf", "%M", "-o", peak.name, *words], output.fileno())]
        while runs[0][0] < LONG_SECONDS and len(runs) < MAX_RUNS:
            if sum(wall for wall, _ in runs[1:]) > ENOUGH_SECONDS:
                break
            runs.append(run_once(words, output.fileno()))
        output.seek(0)
        return Cost(*min(runs), int(peak.read()) / 1000, output.read(1 << 16))


def measure(command: Command, keeps_output: bool = False) -> Cost:
    """The fastest of a few runs. A command that stands in several rows is timed once."""
    return measure_words(tuple(command), keeps_output)


def fastest_in_turns(commands: Iterable[Command]) -> list[float]:
    """Wall seconds. Taking turns lets a slow spell of the machine fall on each command alike."""
    rivals = list(commands)
    with open(os.devnull, "w") as output:
        turns = [[run_once(rival, output.fileno())[0] for rival in rivals] for _ in range(TURNS)]
    return [min(walls) for walls in zip(*turns, strict=True)]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(*names: str) -> None:
    print_row(*names)
    print("|" + "".join("---|" if name in ("Job", "Beside") else "--:|" for name in names))


def print_comparison_head() -> None:
    print_head("Job", "Wall", "CPU", "Memory", "Beside", "Wall ÷", "CPU ÷", "Memory ÷")


def show_time(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def show_ratio(ratio: float, is_miss: bool = False) -> str:
    text = f"{ratio:.2g}" if ratio < 10 else f"{ratio:.0f}"
    return f"**{text}**" if is_miss else text


def print_comparison(job: str, ours: Cost, rival: Rival, theirs: Cost) -> None:
    print_row(
        job,
        show_time(ours.wall),
        show_time(ours.cpu),
        f"{ours.megabytes:.0f} MB",
        rival.name,
        show_ratio(ours.wall / theirs.wall, ours.wall > rival.target * theirs.wall),
        show_ratio(ours.cpu / theirs.cpu),
        show_ratio(ours.megabytes / theirs.megabytes),
    )


def compare(job: str, command: Command, *rivals: Rival) -> None:
    """Prints a row, beside the fastest of the rivals."""
    fastest = min(rivals, key=lambda rival: measure(rival.command).wall)
    print_comparison(job, measure(command), fastest, measure(fastest.command))
