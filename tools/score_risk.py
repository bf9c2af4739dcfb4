#!/usr/bin/python3
"""Prints the table of `risk` in docs/history.md.

    tools/score_risk.py FOLDER:KIND...      KIND is c or ansible

Runs `fixcast risk` at the start of each earlier period, as its user would have then, and compares
its ranks with the fixes that `git log` shows in the 180 days after.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from statistics import mean
from typing import Any

FIXCAST = os.environ.get("FIXCAST", str(Path(__file__).parent.parent / "build/fixcast"))
FIX = re.compile(r"\b(bug|defect|error|fault|fix|flaw|hotfix|incorrect|issu|mistake)", re.I)
CODE = ("*.[chi]", "*.yml", "*.yaml", "*_vars/*", "*/main", "*/main.json")
DAYS = 180


def output(*command: str) -> str:
    return subprocess.check_output(command, text=True, errors="replace")


def risk(folder: str, kind: str, *options: str) -> list[dict[str, Any]]:
    text = output(FIXCAST, "risk", folder, "--kind", kind, "--period", f"{DAYS}d", "-q", *options)
    return [json.loads(line) for line in text.splitlines()]


def fixed_after(folder: str, start: str) -> set[str]:
    """The files that a fix touched in the period, by the names that they had at its start."""
    git = ("git", "-C", folder, "-c", "core.quotePath=false", "log")
    limit = int(output(*git, "-1", "--format=%ct", start)) + DAYS * 86400
    end = start
    for line in output(
        *git, "--first-parent", "--reverse", "--format=%H %ct", f"{start}.."
    ).splitlines():
        commit, time = line.split()
        if int(time) > limit:
            break
        end = commit

    options = (
        "--no-merges",
        "--full-history",
        "--topo-order",
        "--reverse",
        "-M",
        "--name-status",
        "--format=%x00%B%x00",
    )
    parts = output(*git, *options, f"{start}..{end}", "--", *CODE).split("\0")
    first_name: dict[str, str] = {}
    fixed = set()
    for message, changes in zip(parts[1::2], parts[2::2], strict=True):
        for status, *paths in (line.split("\t") for line in changes.splitlines() if line):
            first_name[paths[-1]] = first_name.get(paths[0], paths[0])
            if status[0] in "MR" and FIX.search(message):
                fixed.add(first_name[paths[-1]])
    return fixed


def auc(scores: list[float], labels: list[bool]) -> float:
    fixed = [score for score, label in zip(scores, labels, strict=True) if label]
    others = [score for score, label in zip(scores, labels, strict=True) if not label]
    return sum((a > b) + (a == b) / 2 for a in fixed for b in others) / len(fixed) / len(others)


def score(folder: str, kind: str) -> list[list[float]]:
    periods = []
    for start in dict.fromkeys(row["commit"] for row in risk(folder, kind, "--past")):
        rows, fixed = risk(folder, kind, "--rev", start), fixed_after(folder, start)
        labels = [row["file"] in fixed for row in rows]
        if any(labels) and not all(labels):
            periods.append(
                [
                    auc([-row["rank"] for row in rows], labels),
                    auc([row["features"]["lines"] for row in rows], labels),
                    auc([row["features"]["past_fixes"] for row in rows], labels),
                    rows[0]["ranked_by"] == "model",
                    mean(row["probability"] or 0 for row in rows),
                    mean(labels),
                ]
            )
    return periods


def show(name: str, n_periods: int, means: list[float]) -> None:
    cells = [f"{value:.3f}" for value in means[:3]] + [f"{value:.0%}" for value in means[3:]]
    print(f"| {name} | {n_periods} |", " | ".join(cells), "|", flush=True)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print(
        "| Repository | Periods | `risk` | Length | Past fixes | By the model | Forecast | Fixed |"
    )
    print("|---|" + "--:|" * 7)
    repositories, n_periods = [], 0
    for argument in sys.argv[1:]:
        folder, kind = argument.rsplit(":", 1)
        periods = score(folder, kind)
        n_periods += len(periods)
        repositories.append([mean(column) for column in zip(*periods, strict=True)])
        show(Path(folder).name, len(periods), repositories[-1])
    show("Mean", n_periods, [mean(column) for column in zip(*repositories, strict=True)])


if __name__ == "__main__":
    main()
