#!/usr/bin/python3
"""Times fixcast beside its peers, and prints the table of docs/performance.md.

Usage: tools/bench.py INTROCLASS    (needs Debian's r-cran-ranger and hyperfine)
"""

import csv
import json
import random
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXCAST = shlex.quote(str(ROOT / "build/fixcast"))
FOLDS = 10
PAPER = [
    f"{kind}{n}"
    for kind, last in (("IP", 6), ("L", 3), ("E", 9), ("S", 9))
    for n in range(1, last + 1)
]

# One fit on the nine tenths that a fold trains on. R's start-up, reading and scoring are not timed.
RANGER = """
suppressMessages(library(ranger))
rows <- read.csv(commandArgs(TRUE)[1])
rows <- rows[seq_len(nrow(rows) * 0.9), ]
x <- as.matrix(rows[names(rows) != "label"])
fit <- function() ranger(x = x, y = factor(rows$label), num.trees = 300, num.threads = 1,
                         mtry = floor(log2(ncol(x))) + 1, oob.error = FALSE, verbose = FALSE)
n <- ceiling(3000 / nrow(rows))
cat(min(replicate(3, system.time(for (i in seq_len(n)) fit())[["elapsed"]])) / n)
"""

Row = dict[str, str]


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def seconds(command: str, scratch: Path) -> float:
    """The median wall time of the whole process, with a warm file cache."""
    report = scratch / "times.json"
    output_of(
        "hyperfine",
        "-N",
        "--warmup=1",
        "--min-runs=3",
        "--output=pipe",
        f"--export-json={report}",
        command,
    )
    return float(json.loads(report.read_text())["results"][0]["median"])


def show(job: str, ours: float, peer: str, theirs: float) -> None:
    ratio = f"{theirs / ours:.1f}x as fast" if ours < theirs else f"{ours / theirs:.1f}x the time"
    print(
        f"| {job} | {ours * 1000:,.1f} ms | {peer} | {theirs * 1000:,.1f} ms | {ratio} |",
        flush=True,
    )


def real_rows(introclass: str, options: str) -> list[Row]:
    command = f"{FIXCAST} batch {shlex.quote(introclass)} {options} --quiet --format csv"
    rows = csv.DictReader(output_of(*shlex.split(command)).splitlines())
    usable = (row for row in rows if row.get("early_repair") != "true")
    tables = ({name: row[name] for name in [*PAPER, "label"]} for row in usable)
    return [row for row in tables if all(row.values())]


def continuous_rows(n: int) -> list[Row]:
    """Every value distinct, which is the worst case for counting ranks."""
    rows = []
    for _ in range(n):
        values = [random.gauss(0, 1) for _ in PAPER]
        label = values[0] + values[1] * values[2] + random.gauss(0, 1) > 0
        rows.append(
            {
                **dict(zip(PAPER, map("{:.6f}".format, values), strict=True)),
                "label": str(int(label)),
            }
        )
    return rows


def bench_forest(name: str, rows: list[Row], scratch: Path) -> None:
    table = scratch / "rows.csv"
    with table.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    ours = seconds(f"{FIXCAST} evaluate {table} --balance none --jobs 1 --quiet", scratch) / FOLDS
    theirs = float(output_of("Rscript", "-e", RANGER.strip(), str(table)))
    show(f"300 trees, {len(rows):,} {name}", ours, "ranger", theirs)


def bench_logs(introclass: str, scratch: Path) -> None:
    logs = [log for log in Path(introclass).glob("*/*/*/gp-*.log") if int(log.stem[-2:]) <= 10]
    names = scratch / "logs"
    names.write_text("".join(f"{log}\0" for log in logs))
    floor = seconds(f"wc -l --files0-from={names}", scratch)
    for jobs, cores in ((2, "two cores"), (1, "one core")):
        ours = seconds(
            f"{FIXCAST} batch {shlex.quote(introclass)} --no-cache --quiet --jobs {jobs}", scratch
        )
        show(f"`batch`, {len(logs):,} logs, {cores}", ours, "`wc -l`", floor)

    for log in (
        ROOT / "corpus/data/runs/06-calendar-line-faults/repair.debug.6",
        max(logs, key=lambda log: log.stat().st_size),
    ):
        path = shlex.quote(str(log))
        ours = seconds(f"{FIXCAST} predict {path}", scratch)
        show(
            f"`predict`, a log of {log.stat().st_size // 1000} kB",
            ours,
            "`cat`",
            seconds(f"cat {path}", scratch),
        )


def main(introclass: str) -> None:
    random.seed(1)
    print("| Job | fixcast | Peer | Its time | Ratio |\n|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        bench_logs(introclass, scratch)
        bugs = real_rows(introclass, "")
        trials = real_rows(introclass, "--trials 20 --at 0") + real_rows(
            introclass, "--trials 20 --at 1"
        )
        bench_forest("bugs", random.sample(bugs, 105), scratch)
        bench_forest("bugs", random.sample(bugs, 1300), scratch)
        bench_forest("trials", random.sample(trials, 30000), scratch)
        for n in (105, 1300, 10000):
            bench_forest("random rows", continuous_rows(n), scratch)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
