"""The inputs of tools/bench, and what it derives from them. Each is made when first needed."""

import csv
import json
import random
import shutil
import sys
from argparse import Namespace
from functools import cached_property
from pathlib import Path

from bench_timing import PEERS, fixcast, output_of

LLVM = Path("/usr/lib/llvm-19")


class Inputs:
    def __init__(self, options: Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch

    def given(self, option: str) -> list[Path]:
        paths = getattr(self.options, option.replace("-", "_"))
        if not paths:
            sys.exit(f"This section needs --{option}.")
        return [Path(path).absolute() for path in paths]

    @property
    def introclass(self) -> Path:
        return self.given("introclass")[0]

    def made(self, name: str, *arguments: str | Path) -> Path:
        """The file that fixcast writes when given these arguments."""
        path = self.scratch / name
        if not path.exists():
            output_of(fixcast(*arguments, "-o", path))
        return path

    def bugs(self, suffix: str = "csv") -> Path:
        return self.made(f"bugs.{suffix}", "batch", self.introclass)

    def trials(self, suffix: str = "csv") -> Path:
        return self.made(f"trials.{suffix}", "batch", self.introclass, "--at", "all")

    def mined(self, repository: Path) -> Path:
        return self.made(f"mined-{repository.name}.csv", "mine", repository)

    def sample(self, table: Path, n: int) -> Path:
        """Random rows of a CSV table, of those that a learner would use."""
        with table.open(newline="") as file:
            reader = csv.DictReader(file)
            rows = [row for row in reader if row["label"] and row.get("early_repair") != "true"]
        path = self.scratch / f"{n}-of-{table.name}"
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, reader.fieldnames or [])
            writer.writeheader()
            writer.writerows(random.Random(1).sample(rows, min(n, len(rows))))
        return path

    def listed(self, name: str, paths: list[Path], end: str = "\0") -> Path:
        (self.scratch / name).write_text("".join(f"{path}{end}" for path in paths))
        return self.scratch / name

    def copies(self, folder: Path, n: int) -> Path:
        """A folder of `n` copies. Their C files differ by a declaration, so that each is parsed."""
        home = self.scratch / f"{n}-of-{folder.name}"
        for i in range(0 if home.exists() else n):
            copy = home / f"copy{i}"
            shutil.copytree(folder, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            for source in copy.rglob("*.c"):
                if not source.is_symlink():
                    source.write_bytes(source.read_bytes() + b"\nextern int copy%d;\n" % i)
        return home

    def database(self, project: Path) -> tuple[Path, list[Path]]:
        """A folder whose compile_commands.json names each C file once, and those files."""
        found = min(project.rglob("compile_commands.json"), key=lambda path: len(path.parts))
        entries = {
            Path(entry["directory"], entry["file"]): entry
            for entry in reversed(json.loads(found.read_text()))
            if entry["file"].endswith(".c")
        }
        folder = self.scratch / f"database-{project.name}"
        folder.mkdir(exist_ok=True)
        (folder / found.name).write_text(json.dumps(list(entries.values())))
        return folder, list(entries)

    @cached_property
    def naive(self) -> Path:
        program = self.scratch / "naive"
        clang = [f"-I{LLVM}/include", f"-L{LLVM}/lib", "-lclang"]
        output_of(["cc", "-O2", PEERS / "naive.c", *clang, "-o", program])
        return program
