"""Runs fixcast as a user does, and fails any test in which a sanitizer complains."""

import csv
import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
RUNS = ROOT / "corpus/data/runs"
DATA = ROOT / "tests/data"
PROGRAM = Path(os.environ.get("FIXCAST", ROOT / "build/fixcast"))


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def row(self):
        (row,) = self.rows
        return row


@pytest.fixture
def fixcast(tmp_path_factory, monkeypatch):
    # A worker's standard error goes nowhere, so its reports are collected as files.
    reports = tmp_path_factory.mktemp("sanitizer")
    # LLVM installs a signal stack of its own, which the sanitizer must not try to free.
    monkeypatch.setenv("ASAN_OPTIONS", f"log_path={reports}/asan:use_sigaltstack=0")
    monkeypatch.setenv("UBSAN_OPTIONS", f"log_path={reports}/ubsan:print_stacktrace=1")
    monkeypatch.setenv("LSAN_OPTIONS", f"suppressions={DATA}/leaks.supp:print_suppressions=0")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("G_SLICE", "always-malloc")
    monkeypatch.setenv("G_DEBUG", "fatal-warnings")

    def run(*arguments, stdin="", status=0, cwd=None, program=PROGRAM):
        done = subprocess.run(
            [program, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            cwd=cwd,
            timeout=300,
            check=False,
        )
        assert [report.read_text() for report in reports.iterdir()] == []
        assert done.returncode in (status if isinstance(status, tuple) else (status,)), done.stderr
        return Result(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def copy_run(tmp_path):
    """Copies a bundled run, by its number, leaving out the files that match the patterns."""

    def copy(number, *without):
        (source,) = RUNS.glob(f"{number}-*")
        return shutil.copytree(
            source, tmp_path / source.name, ignore=shutil.ignore_patterns(*without)
        )

    return copy


def read_csv(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def messages(row):
    return " ".join(item["message"] for item in row.get("diagnostics", []))
