"""Small Git histories, written by hand or drawn from a seed."""

import os
import random
import subprocess

DAY = 86400
ENVIRONMENT = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}


def git(folder, *arguments, stdin=None):
    command = ["git", "-C", folder, *map(str, arguments)]
    return subprocess.check_output(command, input=stdin, text=True, env=ENVIRONMENT)


def tasks(*names):
    return "".join(f"- command: {name}\n" for name in names)


class History:
    """Commits are numbered from 0. `write` makes the repository, and gives their hashes."""

    def __init__(self, folder):
        self.folder, self.trees, self.script, self.day = folder, [], [], 0

    def commit(self, message, files, parents=None, author="ann", tag=None, days=1):
        """`files` are laid over the first parent's; None deletes one."""
        number = len(self.trees)
        parents = parents or ([number - 1] if number else [])
        tree = (self.trees[parents[0]] if parents else {}) | files
        self.trees.append({path: text for path, text in tree.items() if text is not None})
        self.day += days
        self.script += [
            f"commit refs/heads/main\nmark :{number + 1}",
            f"committer {author} <{author}@example.org> {10**9 + self.day * DAY} +0000",
            f"data {len(message.encode())}\n{message}",
            *(f"{'merge' if i else 'from'} :{parent + 1}" for i, parent in enumerate(parents)),
            "deleteall",
            *(
                f"M 644 inline {path}\ndata {len(text.encode())}\n{text}"
                for path, text in self.trees[-1].items()
            ),
        ]
        if tag:
            self.script.append(f"reset refs/tags/{tag}\nfrom :{number + 1}")
        return number

    def write(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        git(self.folder, "init", "-q", "-b", "main")
        marks = self.folder / ".git/marks"
        script = "\n".join(self.script) + "\n"
        git(self.folder, "fast-import", "--quiet", f"--export-marks={marks}", stdin=script)
        return [line.split()[1] for line in marks.read_text().splitlines()]


def draw(folder, seed, n_steps):
    """A role with fixes, renames, merges and tags. Fewer steps give the start of the same history.

    No two lines are equal, so there is one right diff. `tasks/N-*.yml` keeps its N when renamed.
    """
    chance, history = random.Random(seed), History(folder)

    def lines(n):
        return tasks(*(f"step{chance.getrandbits(48)}" for _ in range(n))).splitlines(True)

    def edit(text, start, end):
        old = text.splitlines(True)
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(int(start * len(old)), int(end * len(old)) - 2)
            old[at : at + chance.randint(0, 2)] = lines(chance.randint(0, 2))
        return "".join(old + lines(end == 1 and len(old) < 30))

    def change(parent, paths, start=0, end=1, **more):
        files = {path: edit(history.trees[parent][path], start, end) for path in paths}
        message = chance.choice(["Fix a thing", "Add a thing", "Change the default"])
        author = chance.choice(["ann", "bob", "cy"])
        return history.commit(message, files, [parent], author, days=chance.randint(1, 25), **more)

    sizes = [30, 40, 60, 150, 400]
    first = {f"tasks/{i}-first.yml": "".join(lines(n)) for i, n in enumerate(sizes)}
    head = history.commit("Begin", first | {"tasks/main.yml": tasks("start")})
    for step in range(n_steps):
        paths = sorted(path for path in history.trees[head] if "-" in path)
        path, luck = chance.choice(paths), chance.random()
        if step % 5 == 4:
            head = change(head, [path], tag=f"v{step}")
        elif luck < 0.15:
            moved = {
                path: None,
                f"{path.split('-')[0]}-{step}.yml": edit(history.trees[head][path], 0, 1),
            }
            head = history.commit(chance.choice(["Move", "Fix a name"]), moved, [head])
        elif luck < 0.45:
            base = history.trees[head][path].splitlines(True)
            side, own = change(head, [path], 0, 0.3), change(head, [path], 0.6, 1)
            top, bottom = (history.trees[i][path].splitlines(True) for i in (side, own))
            middle = base[len(base) // 2]
            both = top[: top.index(middle)] + bottom[bottom.index(middle) :]
            head = history.commit("Merge branch 'fix'", {path: "".join(both)}, [own, side])
        else:
            head = change(head, chance.sample(paths, chance.randint(1, 3)))
    history.write()
    return folder
