"""The sections of tools/bench that time the learners."""

import csv
import json
import math
import random
import sys
from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from bench_inputs import Inputs
from bench_timing import (
    FIXCAST,
    PEERS,
    ROOT,
    WEKA,
    Command,
    Rival,
    compare,
    fixcast,
    measure,
    output_of,
    print_comparison,
    print_comparison_head,
)

ROUNDS = 3
SCIKIT: Command = [sys.executable, PEERS / "cross_validate.py"]

# Options after --learner, Weka's classifier, and the job of cross_validate.py.
LEARNERS = (
    ("forest --balance none", "trees.RandomForest -I 300", "forest"),
    ("forest --trees 10", "", "ensemble"),
    ("j48", "trees.J48", "j48"),
    ("cart", "", "cart"),
    ("logistic", "functions.Logistic", "logistic"),
    ("svm", "functions.SMO", "linear"),
    ("svm --kernel rbf", "", "rbf"),
    ("kstar", "lazy.KStar", ""),
    ("bayes", "bayes.NaiveBayes", "bayes"),
)
SEARCHES = (("cart --select", "", "select"), ("cart --tune 20", "", "tune"))
RESAMPLERS = (
    ("bayes --balance adasyn", "", "adasyn"),
    ("bayes --balance nearmiss-1", "", "nearmiss"),
)

# Options after --learner, and the rows that make ten times the usual size.
GROWING = (
    ("forest --balance none", 100000),
    ("forest --trees 10", 100000),
    ("j48", 100000),
    ("cart", 100000),
    ("logistic", 100000),
    ("svm", 100000),
    ("bayes", 100000),
    ("bayes --balance adasyn", 100000),
    ("svm --kernel rbf", 20000),
)

Row = list[float]  # with its label last


def read_rows(path: Path, sets: set[str]) -> list[Row]:
    """The usable rows, shuffled. An unknown value becomes 0."""
    features = map(json.loads, output_of([FIXCAST, "features"]).splitlines())
    names = [feature["name"] for feature in features if feature["set"] in sets] + ["label"]
    with open(path, newline="") as file:
        rows = [
            [float(row.get(name) or 0) for name in names]
            for row in csv.DictReader(file)
            if row["label"] and row.get("early_repair") != "true"
        ]
    random.Random(1).shuffle(rows)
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


def bench_forests(inputs: Inputs) -> None:
    """one forest's fitting and scoring, inside each process (--introclass, --onedal)"""
    random.seed(1)
    onedal, scratch = inputs.given("onedal")[0], inputs.scratch
    bugs = read_rows(inputs.bugs(), {"paper"})
    trials = read_rows(inputs.trials(), {"paper", "search"})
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


def write_rows(rows: list[Row], path: Path) -> Path:
    """As CSV, and beside that as ARFF."""
    names = [f"x{i:02}" for i in range(len(rows[0]) - 1)]
    body = "".join(",".join(f"{value:g}" for value in row) + "\n" for row in rows)
    head = "".join(f"@attribute {name} numeric\n" for name in names)
    path.write_text(",".join(names) + ",label\n" + body)
    path.with_suffix(".arff").write_text(
        f"@relation r\n{head}@attribute label {{0,1}}\n@data\n{body}"
    )
    return path


def write_table(inputs: Inputs, table: Path, sets: set[str]) -> Path:
    """Only its features and labels, which is all that the peers can read."""
    return write_rows(read_rows(table, sets), inputs.scratch / f"plain-{table.name}")


def plain_trials(inputs: Inputs, *sizes: int) -> list[Path]:
    paths = [inputs.scratch / f"plain-{n}-trials.csv" for n in sizes]
    if not all(path.exists() for path in paths):
        rows = read_rows(inputs.trials(), {"paper", "search"})
        for n, path in zip(sizes, paths, strict=True):
            write_rows(rows[:n], path)
    return paths


def weka_command(classifier: str, *arguments: str | Path) -> Command:
    return [*WEKA, *f"weka.classifiers.{classifier}".split(), *arguments]


def compare_folds(table: Path, title: str, options: str, weka: str, scikit: str) -> None:
    ours = measure(fixcast("evaluate", table, "--jobs", "1", "--learner", *options.split()), True)
    rivals = []
    if weka:
        arff = table.with_suffix(".arff")
        rivals.append(Rival("Weka", weka_command(weka, "-v", "-o", "-i", "-t", arff)))
    if scikit:
        rivals.append(Rival("scikit-learn", ["env", "OMP_NUM_THREADS=1", *SCIKIT, table, scikit]))
    theirs, rival = min((measure(rival.command, True), rival) for rival in rivals)
    own_auc = json.loads(ours.printed.splitlines()[0])["auc"]
    words = theirs.printed.split("Weighted Avg.")[-1].split()
    auc = float(words[5] if rival.name == "Weka" else words[0])
    job = f"`{options}`{title}, AUC {own_auc:.3f}"
    print_comparison(job, ours, rival._replace(name=f"{rival.name}, {auc:.3f}"), theirs)


def bench_learners(inputs: Inputs) -> None:
    """evaluate with each learner, search and resampler, on one thread (--introclass)"""
    print_comparison_head()
    bugs = write_table(inputs, inputs.bugs(), {"paper"})
    for learner in (*LEARNERS, *SEARCHES):
        compare_folds(bugs, "", *learner)
    for learner in RESAMPLERS:
        compare_folds(plain_trials(inputs, 30000)[0], ", 30,000 trials", *learner)


def bench_models(inputs: Inputs) -> None:
    """train, and predict with the model, for each learner (--introclass)"""
    print_comparison_head()
    many, few = plain_trials(inputs, 10000, 100)
    for options, weka, scikit in LEARNERS:
        ours, theirs = (inputs.scratch / f"{owner} {options}" for owner in ("ours", "theirs"))
        if scikit:
            scored = many
            training = Rival("scikit-learn", [*SCIKIT, many, scikit, "train", theirs])
            scoring = Rival("scikit-learn", [*SCIKIT, many, scikit, "predict", theirs])
        else:
            scored = few
            fitting = weka_command(weka, "-v", "-no-cv", "-t", many.with_suffix(".arff"))
            training = Rival("Weka", [*fitting, "-d", theirs])
            loading = weka_command(weka, "-l", theirs)
            scoring = Rival("Weka", [*loading, "-T", few.with_suffix(".arff")])
        train = fixcast("train", many, "-o", ours, "--learner", *options.split())
        compare(f"`train --learner {options}`", train, training)
        job = "`predict` with it" + ("" if scikit else ", 100 rows")
        compare(job, fixcast("predict", scored, "--model", ours), scoring)
