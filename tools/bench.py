"""Times every command beside its peers, and prints the tables of docs/performance.md."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import bench_learning
from bench_inputs import Inputs
from bench_timing import (
    PEERS,
    ROOT,
    WEKA,
    Command,
    Rival,
    compare,
    fastest_in_turns,
    fixcast,
    floor,
    measure,
    output_of,
    piped,
    print_comparison_head,
    print_head,
    print_row,
    show_ratio,
    show_time,
)

FORMATS = ("jsonl", "csv", "arff")
EXAMPLE = ROOT / "corpus/data/runs/01-tally-repaired"
MAX_GROWTH, MIN_SPEED_UP = 13, 1.7


def size_of(path: Path) -> str:
    size = path.stat().st_size
    return f"{size / 1e6:.0f} MB" if size > 1e6 else f"{size / 1e3:.0f} kB"


def count_rows(table: Path) -> int:
    return table.read_bytes().count(b"\n") - 1


def logs_under(folder: Path) -> list[Path]:
    """Those that `batch` reads: the first ten seeds."""
    return sorted(log for log in folder.rglob("gp-*.log") if int(log.stem[-2:]) <= 10)


def bench_runs(inputs: Inputs) -> None:
    """predict, watch, extract, locate and batch on logs (--introclass)"""
    print_comparison_head()
    for words in (["features"], ["generate", "man"]):
        compare(f"`{' '.join(words)}`", fixcast(*words), floor("`true`", ["true"]))
    logs = sorted(logs_under(inputs.introclass), key=lambda log: log.stat().st_size)
    for log in (logs[len(logs) // 2], logs[-1]):
        reading = floor("`cat`", ["cat", log])
        compare(f"`predict`, a log of {size_of(log)}", fixcast("predict", log), reading)
    from_pipe = floor("`cat`", piped(log, ["cat"]))
    compare("the same from a pipe", piped(log, fixcast("predict", "-")), from_pipe)
    compare("`watch` on the same", fixcast("watch", log), reading)
    parsing = floor("naive.c", [inputs.naive, EXAMPLE / "tally.c"])
    for command in ("extract", "locate"):
        compare(f"`{command}`, one run", fixcast(command, EXAMPLE, "--no-cache"), parsing)

    for folder in (inputs.introclass / "checksum", inputs.introclass):
        logs = logs_under(folder)
        reading = floor(
            "`wc -l`", ["wc", "-l", f"--files0-from={inputs.listed(folder.name, logs)}"]
        )
        batch = fixcast("batch", folder, "--no-cache")
        compare(f"`batch`, {len(logs):,} logs", batch, reading)
    for name in FORMATS:
        compare(f"`batch --at all` to {name}", [*batch, "--at", "all", "--format", name], reading)
    some = logs[:: len(logs) // 2000 + 1]
    compare(
        f"`predict`, {len(some):,} logs",
        fixcast("predict", *some),
        floor("`wc -l`", ["wc", "-l", *some]),
    )


def reader_of(name: str, path: str | Path) -> Rival:
    """It only reads the table, from a file or from /dev/stdin."""
    source = "'file:///dev/stdin'" if path == "/dev/stdin" else "commandArgs(TRUE)"
    fread = f"x <- data.table::fread({source}, nThread = parallel::detectCores())"
    return {
        "jsonl": Rival("`jq empty`", ["jq", "empty", path]),
        "csv": Rival("data.table", ["Rscript", "-e", fread, path]),
        "arff": Rival("Weka", [*WEKA, "weka.core.Instances", path]),
    }[name]


def bench_tables(inputs: Inputs) -> None:
    """predict on each format, from a file and a pipe, and loading a model (--introclass)"""
    print_comparison_head()
    for table_as in (inputs.bugs, inputs.trials):
        model = inputs.made(f"{table_as().stem}.model", "train", table_as(), "--learner", "bayes")
        predict = fixcast("predict", "--model", model)
        for name in FORMATS:
            table = table_as(name)
            job = f"`predict`, {count_rows(table_as()):,} rows in {size_of(table)} of {name}"
            compare(job, [*predict, table], reader_of(name, table))
            if table_as == inputs.trials:
                reader = reader_of(name, "/dev/stdin")
                from_pipe = Rival(reader.name, piped(table, reader.command))
                compare("the same from a pipe", piped(table, [*predict, "-"]), from_pipe)

    row = inputs.sample(inputs.bugs(), 1)
    for balance, title in (("none", "one forest"), ("ensemble", "the ensemble")):
        model = inputs.made(f"{balance}.model", "train", inputs.bugs(), "--balance", balance)
        compare(
            f"`predict` of one row with {title}, {size_of(model)}",
            fixcast("predict", row, "--model", model),
            floor("`cat`", ["cat", model]),
        )


def bench_c(inputs: Inputs) -> None:
    """extract and diff on C (--c-project, --c-repo, --lizard)"""
    print_comparison_head()
    lizard: Command = [inputs.given("lizard")[0], "--csv"]
    for project in inputs.given("c-project"):
        database, sources = inputs.database(project)
        names = inputs.listed(f"sources-{project.name}", sources, "\n")
        counting = Rival("lizard", [*lizard, "-f", names])
        job = f"`extract` {project.name}, {len(sources):,} files"
        extract = fixcast("extract", project, "--kind", "c", "-p", database)
        compare(job, [*extract, "--no-cache"], Rival("naive.c", [inputs.naive, database]))
        compare("the same", [*extract, "--no-cache"], counting)
        output_of(extract)
        compare("the same, cached", extract, counting)

    for repository in inputs.given("c-repo"):
        for n in (1, 50):
            git = ["git", "-C", str(repository)]
            log = [*git, "log", f"-{n}", "--first-parent", "--format=%H", "--diff-filter=M"]
            commits = output_of([*log, "--", "*.c"]).split()
            revisions = [f"{commits[-1]}~", commits[0]]
            changes = [*git, "diff", "--name-only", "--diff-filter=M", *revisions, "--", "*.[ch]"]
            sources = []
            for path in output_of(changes).splitlines():
                for revision in revisions:
                    sources.append(inputs.scratch / f"{revision}-{path.replace('/', '-')}")
                    sources[-1].write_text(output_of([*git, "show", f"{revision}:{path}"]))
            counting = Rival("lizard", [*lizard, "-f", inputs.listed(f"diff-{n}", sources, "\n")])
            diff = fixcast("diff", "-C", repository, *revisions)
            job = f"`diff` {repository.name} over {n} of its commits, {len(sources) // 2} changed"
            compare(job, [*diff, "--no-cache"], counting)


def bench_ansible(inputs: Inputs) -> None:
    """extract, check and graph on Ansible (--role)"""
    print_comparison_head()
    for role in inputs.given("role"):
        files = [path for path in role.rglob("*.y*ml") if path.is_file()]
        loading = Rival("PyYAML", [sys.executable, PEERS / "load_yaml.py", *files])
        job = f"`extract` {role.name}, {len(files):,} files"
        compare(job, fixcast("extract", role, "--kind", "ansible", "--no-cache"), loading)
        compare("`check`", fixcast("check", role), loading)
        is_first = role == inputs.given("role")[0]
        for name in ("json", "dot", "graphml", "svg") if is_first else ("json",):
            compare(f"`graph` to {name}", fixcast("graph", role, "--format", name), loading)


def bench_history(inputs: Inputs) -> None:
    """mine and risk (--repo, --c-repo)"""
    print_comparison_head()
    mined = inputs.given("repo")
    for repository in [*mined, *inputs.given("c-repo")]:
        git = ["git", "-C", str(repository)]
        log = floor("`git log --numstat`", [*git, "log", "--numstat"])
        n_commits = int(output_of([*git, "rev-list", "--count", "HEAD"]))
        for command in ("mine", "risk") if repository in mined else ("risk",):
            job = f"`{command}` {repository.name}, {n_commits:,} commits"
            compare(job, fixcast(command, repository, "--no-cache"), log)


def bench_studies(inputs: Inputs) -> None:
    """study repair and study defects, with small forests (--introclass, --repo)"""
    print_comparison_head()
    for n in (105, 1400):
        bugs = inputs.sample(inputs.bugs(), n)
        plain = bench_learning.write_table(inputs, bugs, {"paper", "search"})
        compare(
            f"`study repair --trees 10`, {n:,} bugs",
            fixcast("study", "repair", bugs, "--trees", "10", "--format", "jsonl"),
            Rival("scikit-learn, one protocol", [*bench_learning.SCIKIT, plain, "ensemble"]),
        )
    features = inputs.made("features.csv", "features")
    for repository in inputs.given("repo"):
        table = inputs.mined(repository)
        study = fixcast("study", "defects", table, "--trees", "30", "--test-releases", "5")
        compare(
            f"`study defects --trees 30`, {repository.name}, {count_rows(table):,} rows",
            [*study, "--format", "jsonl"],
            Rival("scikit-learn, question 4", [sys.executable, PEERS / "walk.py", table, features]),
        )


def print_growth(job: str, small: Command, large: Command) -> None:
    before, after = measure(small), measure(large)
    print_row(
        job,
        show_time(after.wall),
        f"{after.megabytes:.0f} MB",
        show_ratio(after.wall / before.wall, after.wall > MAX_GROWTH * before.wall),
        show_ratio(after.cpu / before.cpu),
        show_ratio(after.megabytes / before.megabytes),
    )


def bench_growth(inputs: Inputs) -> None:
    """ten times the input (--introclass, --role, --repo)"""
    print_head("Job", "Wall", "Memory", "Wall ÷", "CPU ÷", "Memory ÷")
    role, runs = inputs.given("role")[0], inputs.introclass / "checksum"
    for job, folder, words in (
        (f"`batch`, 10 copies of {runs.name}", runs, ["batch"]),
        ("`extract` of their C", runs, ["extract", "--kind", "c"]),
        (f"`extract`, 10 copies of {role.name}", role, ["extract"]),
        ("`check` of the same", role, ["check"]),
        ("`graph` of the same", role, ["graph"]),
    ):
        small, large = (fixcast(*words, inputs.copies(folder, n), "--no-cache") for n in (1, 10))
        print_growth(job, small, large)

    repository = inputs.given("repo")[0]
    clones = [inputs.scratch / f"clone{i}" for i in range(10)]
    for clone in clones:
        output_of(["git", "clone", "--bare", "--shared", repository, clone])
    mine = fixcast("mine", "--no-cache")
    print_growth(f"`mine`, 10 clones of {repository.name}", [*mine, clones[0]], [*mine, *clones])

    model = inputs.made("forest.model", "train", inputs.bugs(), "--balance", "none")
    for job, table, n, words in (
        ("`predict`", inputs.trials(), 120000, ["predict", "--model", str(model)]),
        ("`study repair --trees 10`", inputs.bugs(), 1400, ["study", "repair", "--trees", "10"]),
    ):
        small, large = (fixcast(*words, inputs.sample(table, size)) for size in (n // 10, n))
        print_growth(f"{job}, {n:,} rows", small, large)
    for options, n in bench_learning.GROWING:
        small, large = (
            fixcast("train", table, "-o", inputs.scratch / "grown", "--learner", *options.split())
            for table in bench_learning.plain_trials(inputs, n // 10, n)
        )
        print_growth(f"`train --learner {options}`, {n:,} rows", small, large)


def bench_cores(inputs: Inputs) -> None:
    """two cores beside one (--introclass, --c-project, --role, --repo)"""
    print_head("Job", "One core", "Two cores", "Speed-up")
    project, role = inputs.given("c-project")[0], inputs.given("role")[-1]
    repository = inputs.given("repo")[0]
    study = ["study", "--trees", "10", "--format", "jsonl"]
    jobs: dict[str, Command] = {
        "`batch` IntroClass": ["batch", inputs.introclass],
        f"`extract` {project.name}": ["extract", project, "--kind", "c"],
        f"`extract` {role.name}": ["extract", role, "--kind", "ansible"],
        "`evaluate --trees 30`, the bugs": ["evaluate", inputs.bugs(), "--trees", "30"],
        "`study repair --trees 10`": [*study, "repair", inputs.bugs()],
        f"`study defects --trees 10`, {repository.name}": [
            *study,
            "defects",
            inputs.mined(repository),
        ],
    }
    cores = [str(core) for core in sorted(os.sched_getaffinity(0))]
    for job, words in jobs.items():
        one, two = fastest_in_turns(
            ["taskset", "-c", ",".join(cores[:n]), *fixcast(*words, "--no-cache")] for n in (1, 2)
        )
        speed_up = f"{one / two:.2f}"
        is_miss = one < MIN_SPEED_UP * two
        print_row(job, show_time(one), show_time(two), f"**{speed_up}**" if is_miss else speed_up)


SECTIONS: dict[str, Callable[[Inputs], None]] = {
    "runs": bench_runs,
    "tables": bench_tables,
    "c": bench_c,
    "ansible": bench_ansible,
    "history": bench_history,
    "forests": bench_learning.bench_forests,
    "learners": bench_learning.bench_learners,
    "models": bench_learning.bench_models,
    "studies": bench_studies,
    "growth": bench_growth,
    "cores": bench_cores,
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/bench",
        description=__doc__,
        epilog="sections:\n" + "".join(f"  {k:10}{v.__doc__}\n" for k, v in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="by default, all")
    for option, name, meaning in (
        ("--introclass", "DIR", "a checkout of ProgramRepair/IntroClass"),
        ("--c-project", "DIR", "C with a compile_commands.json; give a small one, then a large"),
        ("--c-repo", "DIR", "a clone of a C project, for diff and risk"),
        ("--role", "DIR", "Ansible; give a small role, then a large project"),
        ("--repo", "DIR", "a clone to mine; give a small one, then a large"),
        ("--onedal", "PYTHON", "a Python that has scikit-learn-intelex"),
        ("--lizard", "PROGRAM", "by default, the one on the path"),
    ):
        parser.add_argument(option, action="append", metavar=name, help=meaning)
    options = parser.parse_args()
    options.lizard = options.lizard or list(filter(None, [shutil.which("lizard")]))
    for section in set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section named {section}")
    return options


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        inputs = Inputs(options, Path(folder))
        for section in options.sections or SECTIONS:
            print(f"\n### {section}\n")
            SECTIONS[section](inputs)


if __name__ == "__main__":
    main()
