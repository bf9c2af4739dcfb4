#!/usr/bin/python3
"""Times the learners beside their peers, and prints the tables of docs/learning.md.

Usage: tools/bench_learning.py BUGS.csv TRIALS.csv ONEDAL_PYTHON [forests|learners]

The tables come from `fixcast batch` and `fixcast batch --at all`. ONEDAL_PYTHON is a Python that
has scikit-learn-intelex. Needs a build, and Debian's weka, r-cran-ranger and python3-imblearn.
"""

import csv
import json
import math
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "tools/peers"
FIXCAST = ROOT / "build/fixcast"
ROUNDS = 3

Row = list[float]  # with its label last
Command = list[str | Path]


def output_of(command: Command, threads: int = 1) -> str:
    settings = os.environ | {"OMP_NUM_THREADS": str(threads)}
    return subprocess.run(command, check=True, capture_output=True, text=True, env=settings).stdout


def read_rows(path: str, sets: set[str]) -> list[Row]:
    """The usable rows, shuffled. An unknown value becomes 0."""
    features = map(json.loads, output_of([FIXCAST, "features"]).splitlines())
    names = [feature["name"] for feature in features if feature["set"] in sets] + ["label"]
    with open(path, newline="") as file:
        rows = [
            [float(row.get(name) or 0) for name in names]
            for row in csv.DictReader(file)
            if row["label"] and row.get("early_repair") != "true"
        ]
    random.shuffle(rows)
    return rows


def random_rows(n: int, n_columns: int, has_counts: bool) -> Iterable[Row]:
    """Normal values or, with `has_counts`, skewed counts in nine columns of ten."""
    for _ in range(n):
        row = [random.gauss(0, 1) for _ in range(n_columns)]
        label = sum(row[:10]) / 2 + row[10] * row[11] + random.gauss(0, 1) > 0.5
        for i in range(n_columns):
            if has_counts and i % 10 < 9:
                row[i] = math.floor(math.exp(row[i] * (0.5 + i % 9 / 6) + i % 3))
        yield [*row, label]


class Shape(NamedTuple):
    name: str
    rows: Iterable[Row]  # the first `n` are for training
    n: int
    n_columns: int
    n_trees: int


def time_forests(shape: Shape, programs: dict[str, tuple[Command, Command]], cells: Path) -> None:
    with cells.open("wb") as file:
        for row in shape.rows:
            array("f", row).tofile(file)
    sizes = [shape.n_columns, shape.n, shape.n_trees, 10 if shape.n < 2000 else 1]

    for threads in (1, 2):
        best: dict[str, list[float]] = {}
        rivals = list(programs)
        for _ in range(ROUNDS):
            for name in rivals:
                before, after = programs[name]
                printed = output_of([*before, cells, *map(str, sizes), *after], threads)
                figures = list(map(float, printed.split()))
                best[name] = [
                    min(pair) for pair in zip(figures, best.get(name, figures), strict=True)
                ]
            ours, peers = best["fixcast"], [name for name in best if name != "fixcast"]
            fastest = [sorted((best[name][k], name) for name in peers)[0] for k in (0, 1)]
            rivals = ["fixcast", *{name for _, name in fastest}]
        times = [
            f"{own * 1000:,.2f} | {name} {theirs * 1000:,.2f} | {theirs / own:.1f}"
            for own, (theirs, name) in zip(ours, fastest, strict=False)
        ]
        print(
            f"| {shape.n:,} {shape.name} | {shape.n_trees} | {threads} | {' | '.join(times)} "
            f"| {ours[2]:.3f} / {best[fastest[0][1]][2]:.3f} |",
            flush=True,
        )


def bench_forests(bugs: list[Row], trials: list[Row], onedal: str, scratch: Path) -> None:
    glib = output_of(["pkg-config", "--cflags", "--libs", "glib-2.0"]).split()
    sources = [PEERS / "time_forest.c", ROOT / "build/libforest.a"]
    output_of(
        ["cc", "-O2", "-fopenmp", f"-I{ROOT}", *sources, *glib, "-lm", "-o", scratch / "ours"]
    )
    programs: dict[str, tuple[Command, Command]] = {
        "fixcast": ([scratch / "ours"], []),
        "oneDAL": ([onedal, PEERS / "time_forest.py"], ["sklearnex"]),
        "scikit-learn": ([onedal, PEERS / "time_forest.py"], ["sklearn"]),
        "ranger": (["Rscript", PEERS / "time_forest.R"], []),
    }
    print("| Rows | Trees | Cores | Fit, ms | Peer | Ratio | Score, ms | Peer | Ratio | Brier |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
    for shape in (
        Shape("bugs", bugs, 105, len(bugs[0]) - 1, 300),
        Shape("bugs", bugs, 1300, len(bugs[0]) - 1, 300),
        Shape("trials", trials[:35000], 30000, len(trials[0]) - 1, 300),
        Shape("of counts", random_rows(205000, 130, True), 200000, 130, 10),
        Shape("of reals", random_rows(6300, 27, False), 1300, 27, 300),
        Shape("of reals", random_rows(35000, 27, False), 30000, 27, 30),
    ):
        time_forests(shape, programs, scratch / "cells")


def write_table(rows: list[Row], path: Path) -> None:
    """As CSV, and beside that as ARFF."""
    names = [f"x{i:02}" for i in range(len(rows[0]) - 1)]
    body = "".join(",".join(f"{value:g}" for value in row) + "\n" for row in rows)
    head = "".join(f"@attribute {name} numeric\n" for name in names)
    path.write_text(",".join(names) + ",label\n" + body)
    path.with_suffix(".arff").write_text(
        f"@relation r\n{head}@attribute label {{0,1}}\n@data\n{body}"
    )


def cpu_so_far() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_process(command: Command) -> tuple[float, float, str]:
    """The least wall and CPU seconds of a few runs, and what it printed."""
    runs: list[tuple[float, float, str]] = []
    while len(runs) < ROUNDS and sum(run[0] for run in runs) < 5:
        start, cpu = time.perf_counter(), cpu_so_far()
        printed = output_of(command)
        runs.append((time.perf_counter() - start, cpu_so_far() - cpu, printed))
    return min(runs)


def bench_learners(bugs: list[Row], trials: list[Row], scratch: Path) -> None:
    few, many = scratch / "bugs.csv", scratch / "trials.csv"
    write_table(bugs, few)
    write_table(trials[:30000], many)
    print("| `evaluate` | Seconds | AUC | Weka | AUC | scikit-learn | AUC | Ratio | In CPU time |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    for options, table, weka, scikit in (
        ("forest --balance none", few, "trees.RandomForest -I 300", "forest"),
        ("forest --trees 30", few, "", "ensemble"),
        ("j48", few, "trees.J48", "j48"),
        ("cart", few, "", "cart"),
        ("logistic", few, "functions.Logistic", "logistic"),
        ("svm", few, "functions.SMO", "linear"),
        ("svm --kernel rbf", few, "", "rbf"),
        ("kstar", few, "lazy.KStar", ""),
        ("bayes", few, "bayes.NaiveBayes", "bayes"),
        ("cart --select", few, "", "select"),
        ("cart --tune 20", few, "", "tune"),
        ("bayes --balance adasyn", many, "", "adasyn"),
        ("bayes --balance nearmiss-1", many, "", "nearmiss"),
    ):
        ours = time_process(
            [FIXCAST, "evaluate", table, "--jobs", "1", "--learner", *options.split()]
        )
        cells = [f"{ours[0]:.3f}", f"{json.loads(ours[2].splitlines()[0])['auc']:.3f}", *[""] * 4]
        peers = []
        if weka:
            java = f"java -cp /usr/share/java/weka.jar weka.classifiers.{weka} -v -o -i -t".split()
            peers.append(time_process([*java, table.with_suffix(".arff")]))
            auc = peers[-1][2].split("Weighted Avg.")[-1].split()[5]
            cells[2:4] = f"{peers[-1][0]:.2f}", auc
        if scikit:
            peers.append(time_process([sys.executable, PEERS / "cross_validate.py", table, scikit]))
            cells[4:6] = f"{peers[-1][0]:.2f}", f"{float(peers[-1][2]):.3f}"
        cells.append(f"{min(peer[0] for peer in peers) / ours[0]:.1f}")
        cells.append(f"{min(peer[1] for peer in peers) / ours[1]:.1f}")
        print(f"| `{options}`, {table.stem} | {' | '.join(cells)} |", flush=True)


def main(bugs_path: str, trials_path: str, onedal: str, part: str = "") -> None:
    random.seed(1)
    bugs, trials = read_rows(bugs_path, {"paper"}), read_rows(trials_path, {"paper", "search"})
    with tempfile.TemporaryDirectory() as folder:
        if part != "learners":
            bench_forests(bugs, trials, onedal, Path(folder))
        if part != "forests":
            bench_learners(bugs, trials, Path(folder))


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
