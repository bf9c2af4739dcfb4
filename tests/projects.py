"""Small projects and repositories for the tests to read."""

import json
import subprocess

COUNTS = [f"S{i}" for i in range(1, 10)]


def write(folder, files):
    """Writes each file; None removes one."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            path.unlink()
        else:
            path.write_text(text)
    return folder


def git(folder, *arguments):
    identity = ["-c", "user.name=fixcast", "-c", "user.email=tests@example.invalid"]
    command = ["git", "-C", folder, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder, files):
    write(folder, files)
    if not (folder / ".git").exists():
        git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", "Change")
    return git(folder, "rev-parse", "HEAD")


def write_database(folder, flags_by_file, place="."):
    entries = [
        {"directory": str(folder), "file": name, "command": f"cc {flags} -c {name} -o {name}.o"}
        for name, flags in flags_by_file.items()
    ]
    return write(folder, {f"{place}/compile_commands.json": json.dumps(entries)})


def branchy(name, n_ifs):
    """A function whose complexity is n_ifs + 1."""
    tests = "".join(f"    if (x == {i})\n        return {i + 100};\n" for i in range(n_ifs))
    return f"int {name}(int x)\n{{\n{tests}    return x;\n}}\n"


def features(result):
    return {row["id"]: row["features"] for row in result.rows}
