"""`mine`, against git's own blame and log."""

import json
import re
from collections import Counter, defaultdict
from statistics import median

import pytest
from histories import History, draw, git, tasks

MAIN = "tasks/main.yml"


def labels(rows, file=MAIN):
    return [row["label"] for row in rows if row["file"] == file]


def identity(path):
    return path.split("-")[0]


def edits(folder, commit):
    """For each file: its path before the commit or None, and its hunks."""
    for patch in git(folder, "show", "-M", "-U0", "--format=", commit).split("diff --git a/")[1:]:
        old = None if "\nnew file" in patch else patch.split()[0]
        hunks = re.findall(r"^@@ -(\d+),?(\d*) \+\d+,?(\d*)", patch, re.M)
        yield identity(patch.split()[0]), old, [[int(n or 1) for n in hunk] for hunk in hunks]


@pytest.mark.parametrize("seed", range(3))
def test_labels_agree_with_git_blame(fixcast, tmp_path, seed):
    folder = draw(tmp_path, seed, 38)
    order = git(folder, "rev-list", "--reverse", "--date-order", "HEAD").split()
    defects = []
    for fix in git(folder, "rev-list", "--grep=^Fix", "HEAD").split():
        for file, old, hunks in edits(folder, fix):
            spans = [f"-L{start},+{count}" for start, count, _ in hunks if count]
            if spans:
                blame = git(folder, "blame", "-wls", "--root", *spans, f"{fix}^", "--", old)
                origin = min((line[:40] for line in blame.splitlines()), key=order.index)
                defects.append((file, origin, fix))

    rows = fixcast("mine", folder).rows
    held = {row["release"]: row["commit"] for row in rows}
    held = {release: git(folder, "rev-list", commit) for release, commit in held.items()}
    for row in rows:
        now = held[row["release"]]
        fixes = [
            fix
            for file, origin, fix in defects
            if file == identity(row["file"]) and origin in now and fix not in now
        ]
        known = [release for release in held if any(fix in held[release] for fix in fixes)]
        assert row["label"] == bool(fixes)
        assert row["fix"] in (fixes or [None])
        assert row["known_release"] == min(known, default=None)
    assert len(held) == 7
    assert {row["label"] for row in rows} == {0, 1}


def test_process_and_delta_metrics_agree_with_git_log(fixcast, tmp_path):
    folder = draw(tmp_path, 4, 30)
    rows = fixcast("mine", folder).rows
    releases = list(dict.fromkeys(row["commit"] for row in rows))
    last = {}
    for number, release in enumerate(releases):
        window = f"{releases[number - 1]}..{release}" if number else release
        touched, sizes = defaultdict(list), []
        for line in git(folder, "log", "--format=%H %ae %p", window).splitlines():
            commit, author, *parents = line.split()
            found = list(edits(folder, commit)) if len(parents) < 2 else []
            sizes.append(len(found))
            for file, old, hunks in found:
                deleted, added = (sum(hunk[i] for hunk in hunks) for i in (1, 2))
                touched[file].append((author, added, deleted, len(hunks), old))

        for row in (row for row in rows if row["commit"] == release):
            own, shares = touched[identity(row["file"])], Counter()
            for author, added, deleted, *_ in own:
                shares[author] += added + deleted
            total = shares.total() or 1
            expected = {
                "change_set_max": max(sizes),
                "change_set_avg": round(sum(sizes) / len(sizes)),
                "commits_count": len(own),
                "contributors_count": len(shares),
                "minor_contributors_count": sum(n / total < 0.05 for n in shares.values()),
                "highest_contributor_experience": round(
                    100 * max([0, *shares.values()]) / total, 2
                ),
                "hunks_median": median([edit[3] for edit in own] or [0]),
            }
            for name, total_name, counts in (
                ("additions", "additions", [edit[1] for edit in own]),
                ("deletions", "deletions", [edit[2] for edit in own]),
                ("code_churn", "code_churn_count", [e[1] - e[2] for e in own if e[4]]),
            ):
                expected[total_name] = sum(counts)
                expected[f"{name}_max"] = max(counts, default=0)
                expected[f"{name}_avg"] = round(sum(counts) / max(len(counts), 1))

            length = git(folder, "show", f"{release}:{row['file']}").count("\n")
            path, before = last.get(identity(row["file"]), (row["file"], length))
            expected |= {"lines_code": length, "delta_lines_code": length - before}
            assert {name: row["features"][name] for name in expected} == expected
            assert row["previous_file"] == (None if path == row["file"] else path)
            last[identity(row["file"])] = row["file"], length
    assert any(row["previous_file"] for row in rows)


@pytest.mark.parametrize("tagged", [True, False])
def test_later_commits_change_no_feature_training_label_or_forecast(fixcast, tmp_path, tagged):
    def mine(name, n_steps):
        folder = draw(tmp_path / name / "role", 5, n_steps)
        if not tagged:
            git(folder, "tag", "-d", *git(folder, "tag").split())
        table, forecasts = tmp_path / f"{name}.jsonl", tmp_path / f"{name}-forecasts.jsonl"
        fixcast("mine", folder, "-o", table)
        fixcast("evaluate", table, "--trees", 10, "--predictions", forecasts)
        rows, forecasts = (
            [json.loads(line) for line in path.read_text().splitlines()]
            for path in (table, forecasts)
        )
        return rows, {
            row["id"]: row["probability"] for row in forecasts if row["learner"] == "forest"
        }

    def known_at(release, row):
        is_known = row["label"] == 1 and (row["known_release"] or release + 1) <= release
        return row | ({} if is_known else {"label": 0, "fix": None, "known_release": None})

    (early, early_forecasts), (late, late_forecasts) = mine("early", 30), mine("late", 50)
    late = late[: len(early)]
    assert [row["label"] for row in early] != [row["label"] for row in late]
    for release in range(1, early[-1]["release"] + 1):
        assert [known_at(release, row) for row in early] == [known_at(release, row) for row in late]
    shared = early_forecasts.keys() & late_forecasts.keys()
    assert len({early_forecasts[key] for key in shared}) > 3
    assert all(early_forecasts[key] == late_forecasts[key] for key in shared)


@pytest.fixture
def role(tmp_path):
    """Line b comes in release 2, and is replaced in release 4."""

    def make(message="Fix b", name="role", third=None, **files):
        history = History(tmp_path / name)
        history.commit("Begin", {MAIN: tasks("a")} | files, tag="v1")
        history.commit("Add b", {MAIN: tasks("a", "b")}, tag="v2")
        history.commit("Tidy", {MAIN: third or tasks("a", "b", "c")}, tag="v3", author="bob")
        history.commit(message, {MAIN: history.trees[-1][MAIN].replace("b", "d")}, tag="v4")
        return history.folder, history.write()

    return make


@pytest.mark.parametrize(
    ("message", "is_fix"),
    [("FIXES #3", 1), ("Replace b\n\nIt was a bug.", 1), ("Set a default prefix", 0)],
)
def test_a_fix_is_a_message_with_a_word_that_starts_so(fixcast, role, message, is_fix):
    result = fixcast("mine", role(message)[0])
    assert labels(result.rows) == [0, is_fix, is_fix, 0]
    assert ("no fixes" in result.err and "--fix-pattern" in result.err) != is_fix


def test_a_pattern_replaces_the_rule(fixcast, role):
    folder, _ = role("PROJ-7: replace b")
    assert labels(fixcast("mine", folder, "--fix-pattern", r"^proj-\d").rows) == [0, 1, 1, 0]
    assert "--fix-pattern" in fixcast("mine", folder, "--fix-pattern", "(", status=2).err


@pytest.mark.parametrize(
    "text",
    [
        "{0}",
        "\ufeff# ours\r\n\r\n{1} Replace b\r\n",
        "commit\n{0}\n",
        "Fixes\n\nWhy;Commit\nwrong;{2}\n",
        '{{"commit":"{0}"}}\n',
    ],
)
def test_fixes_may_be_listed(fixcast, role, text):
    folder, hashes = role("Replace b")
    listed = text.format(hashes[3], hashes[3][:8], hashes[3].upper())
    assert labels(fixcast("mine", folder, "--fixes", "-", stdin=listed).rows) == [0, 1, 1, 0]


def test_a_bad_list_of_fixes_is_named(fixcast, role):
    folder, hashes = role()
    listing = "mine", folder, "--fixes", "-"
    assert ":2: 'oops'" in fixcast(*listing, stdin=f"{hashes[3]}\noops\n", status=2).err
    assert "names no commit" in fixcast(*listing, status=2).err
    assert "1 of the 2" in fixcast(*listing, stdin=f"{hashes[3]}\n{'1' * 40}\n").err


def test_a_listed_merge_is_a_fix_of_its_first_parent(fixcast, tmp_path):
    history = History(tmp_path)
    history.commit("Begin", {MAIN: tasks("a")}, tag="v1")
    history.commit("Replace a", {MAIN: tasks("b")})
    history.commit("Merge the fix", {MAIN: tasks("b")}, [0, 1], tag="v2")
    merge = history.write()[2]
    assert labels(fixcast("mine", tmp_path).rows) == [0, 0]
    rows = fixcast("mine", tmp_path, "--fixes", "-", stdin=merge).rows
    assert [(row["fix"], row["features"]["commits_count"]) for row in rows] == [
        (merge, 1),
        (None, 1),
    ]


def test_white_space_and_ignored_commits_begin_no_defect(fixcast, role):
    folder, _ = role(name="spaced", third=tasks("a", "  b"))
    assert labels(fixcast("mine", folder).rows) == [0, 1, 1, 0]

    folder, hashes = role(third=tasks("'a'", "'b'"))
    assert labels(fixcast("mine", folder).rows) == [0, 0, 1, 0]
    (folder / ".git-blame-ignore-revs").write_text(f"# Quote all\n{hashes[2]}  # here\n")
    assert labels(fixcast("mine", folder).rows) == [0, 1, 1, 0]


def test_mailmap_joins_authors(fixcast, role):
    def count(folder):
        return fixcast("mine", folder, "--releases", "4commits").row["features"][
            "contributors_count"
        ]

    assert count(role()[0]) == 2
    assert (
        count(role(name="mapped", **{".mailmap": "<Ann@example.org> <bob@example.org>\n"})[0]) == 1
    )


def test_in_c_only_removed_code_is_blamed(fixcast, tmp_path):
    before = {
        "comment.c": "/* one\n   old */\nint a;\n",
        "pointer.c": 'void f(char **p)\n{\n    p[1] = "/*";\n    *p = "old";\n}\n',
        "macro.c": "#define OLD old\n",
        "grown.c": "int b;\n",
    }
    after = {path: text.replace("old", "new") for path, text in before.items()}
    history = History(tmp_path)
    history.commit("Begin", before, tag="v1")
    history.commit("Fix all", after | {"grown.c": "int b;\nint f(void) { return b; }\n"}, tag="v2")
    history.write()
    rows = {(row["file"], row["release"]): row for row in fixcast("mine", tmp_path).rows}
    assert [rows[path, 1]["label"] for path in before] == [0, 1, 1, 0]
    assert rows["grown.c", 2]["features"]["delta_S1"] == 1


def test_a_fix_follows_a_file_that_another_branch_renamed(fixcast, tmp_path):
    text, moved = tasks(*"abcdefgh"), "tasks/moved.yml"
    history = History(tmp_path)
    history.commit("Begin", {MAIN: tasks("x"), "tasks/old.yml": text}, tag="v1")
    side = history.commit("Add i", {"tasks/old.yml": text + tasks("i")}, tag="v2")
    own = history.commit("Move", {"tasks/old.yml": None, moved: tasks("z") + text}, [0])
    history.commit("Merge", {moved: tasks("z") + text + tasks("i")}, [own, side], tag="v3")
    history.commit("Fix i", {moved: tasks("z") + text})
    history.write()
    rows = [row for row in fixcast("mine", tmp_path).rows if row["file"] != MAIN]
    assert [(row["label"], row["known_release"]) for row in rows] == [
        (0, None),
        (1, None),
        (1, None),
    ]


def test_releases_may_be_spaced_by_days_or_commits(fixcast, role):
    folder, hashes = role()
    for spacing, expected in (("2commits", [1, 3]), ("2d", [2]), ("tags", [0, 1, 2, 3])):
        rows = fixcast("mine", folder, "--releases", spacing).rows
        assert [row["commit"] for row in rows] == [hashes[i] for i in expected]
    assert "90d" in fixcast("mine", folder, "--releases", "6m", status=2).err
    assert "smaller" in fixcast("mine", folder, "--releases", "9d", status=2).err


def test_only_the_projects_own_files_give_rows(fixcast, role):
    others = {
        "molecule/default/converge.yml": "- hosts: all\n",
        "galaxy.yml": "name: role\n",
        "roles/web/tasks/main.yml": "- broken: [\n",
    }
    folder, _ = role(**others)
    rows = fixcast("mine", folder).rows
    assert {row["file"] for row in rows} == {MAIN, "roles/web/tasks/main.yml"}
    assert rows[0]["diagnostics"]
    assert rows[0]["features"]["num_tasks"] is None
    assert {row["file"] for row in fixcast("mine", folder, "--exclude", "roles").rows} == {MAIN}
    git(folder, "reset", "-q", "--hard")
    assert {row["file"] for row in fixcast("mine", folder / "roles/web").rows} == {MAIN}


@pytest.mark.parametrize("command", ["mine", "risk"])
def test_an_incomplete_clone_gets_its_remedy(fixcast, role, tmp_path, command):
    folder, _ = role()
    git(folder, "config", "uploadpack.allowFilter", "true")
    for option, remedy in (("--depth=2", "--unshallow"), ("--filter=blob:none", "--refetch")):
        clone = tmp_path / remedy[2:]
        git(tmp_path, "clone", "-q", option, f"file://{folder}", clone)
        assert remedy in fixcast(command, clone, status=2).err
    git(tmp_path, "init", "-q", "empty")
    assert "no commit yet" in fixcast(command, tmp_path / "empty", status=2).err
    assert "not in a Git repository" in fixcast(command, tmp_path, status=2).err


def test_shards_share_the_repositories(fixcast, role, tmp_path):
    folders = [role(name=name)[0] for name in ("a/role", "b/role", "c", "d")]
    whole = fixcast("mine", *folders)
    shards = [fixcast("mine", *folders, "--shard", f"{i}/3").out for i in (1, 2, 3)]
    assert sorted("".join(shards).splitlines()) == sorted(whole.out.splitlines())
    assert whole.out not in shards
    assert {row["program"] for row in whole.rows} == {"a/role", "b/role", "c", "d"}
    assert fixcast("mine", tmp_path / "none", *folders, folders[0], status=3).out == whole.out


def test_neither_threads_nor_a_bare_clone_change_a_row(fixcast, tmp_path):
    folder = draw(tmp_path / "role", 6, 70)
    git(tmp_path, "clone", "-q", "--bare", folder, "role.git")
    assert (
        fixcast("mine", folder, "--jobs", 1).out
        == fixcast("mine", f"{folder}.git", "--jobs", 3).out
    )
