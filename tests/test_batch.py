"""Finding instances, combining their trials and labelling them."""

import pytest
from conftest import RUNS
from logs import FLAT, early_repair, late_repair, make_log, no_repair, write_run

KILLED = make_log(FLAT, FLAT)
ABORTED = make_log(ending="aborted")


@pytest.mark.parametrize(
    ("logs", "options", "label"),
    [
        ([no_repair(), late_repair(seconds=100)], [], 1),
        ([no_repair(), late_repair(seconds=100)], ["--trials", 1], 0),
        ([late_repair(seconds=5400)], ["--budget", "1h30m"], 1),
        ([late_repair(seconds=5401)], ["--budget", "1.5h"], 0),
        ([no_repair(), ABORTED, ""], [], 0),
        ([ABORTED, ""], [], None),
        ([ABORTED, ""], ["--killed-after", "12h"], None),
        ([KILLED], [], None),
        ([KILLED, no_repair()], [], None),
        ([KILLED, late_repair()], [], 1),
        ([KILLED], ["--killed-after", "12h"], 0),
        ([KILLED], ["--killed-after", "2h", "--budget", "2h"], 0),
        ([KILLED], ["--killed-after", "1h", "--budget", "2h"], None),
    ],
)
def test_label(fixcast, tmp_path, logs, options, label):
    write_run(tmp_path / "bug", *logs)
    assert fixcast("batch", tmp_path, *options).row["label"] == label


def test_features_come_from_the_lowest_seed_with_a_whole_population(fixcast, tmp_path):
    run = write_run(tmp_path / "bug", "", make_log(FLAT[:2]))
    (run / "repair.debug.10").write_text(make_log(["4 d(1)"] * 4, ending="not-repaired"))
    (run / "repair.debug.9").write_text(late_repair(seconds=7))
    row = fixcast("batch", tmp_path).row

    assert row["log"].endswith("repair.debug.9")
    assert (row["features"]["E2"], row["features"]["best_gain"]) == (2, 0)
    assert [row[f"repair_{what}"] for what in ("seconds", "variants", "generation")] == [7, 6, 1]
    assert (row["trials_ok"], row["trials_repaired"], row["early_repair"]) == (2, 1, False)


def test_early_repair_follows_the_first_trial(fixcast, tmp_path):
    write_run(tmp_path / "a", early_repair(), no_repair())
    write_run(tmp_path / "b", no_repair(), early_repair())
    assert [row["early_repair"] for row in fixcast("batch", tmp_path).rows] == [True, False]


def test_rows_for_trials(fixcast, tmp_path):
    write_run(
        tmp_path / "bug", early_repair(), late_repair(), no_repair(), make_log(FLAT, FLAT, FLAT)
    )

    def rows_at(moment):
        rows = fixcast("batch", tmp_path, "--at", moment).rows
        assert {row["status"] for row in rows} == {"incomplete"}
        return [(row["trial"], row["generation"], row["label"]) for row in rows]

    assert rows_at(0) == [(2, 0, 1), (3, 0, 0), (4, 0, None)]
    assert rows_at(1) == [(4, 1, None)]
    assert rows_at("all") == [(2, 0, 1), (3, 0, 0), (4, 0, None), (4, 1, None), (4, 2, None)]
    assert "no trial outlasted" in fixcast("batch", tmp_path, "--at", 5, status=2).err


def test_a_trial_s_row_holds_nothing_from_later(fixcast):
    run = RUNS / "01-tally-repaired"
    replayed = fixcast("extract", run, "--at", 0).row
    assert fixcast("batch", run, "--at", 0).row["features"] == replayed["features"]


def test_introclass_layout(fixcast, tmp_path):
    sources = {
        "a": '#define N 1\nchar *home = "http://a";',
        "b": '/* b */\n#define N 1 // b\nchar*home="http://a";',
        "c": '#define N 1\nchar *home = "http://c";',
    }
    for student, source in sources.items():
        folder = tmp_path / "median" / (student * 128) / "003"
        folder.mkdir(parents=True)
        (folder / "median.c").write_text(source)
        for trial in range(1, 12):
            log = late_repair() if trial == 11 else no_repair()
            (folder / f"gp-bb-{trial:02}.log").write_text(repr(log.encode()))
        (folder / "gp-wb-01.log").write_text("b''")
        (folder / "trp-bb-01.log").write_text(repr(early_repair().encode()))
    rows = fixcast("batch", tmp_path).rows

    assert [(row["id"], row["label"]) for row in rows[:2]] == [
        ("median/aaaaaaaa/003/bb", 0),
        ("median/aaaaaaaa/003/wb", None),
    ]
    assert [row["group"] for row in rows[::2]] == ["aaaaaaaa", "aaaaaaaa", "cccccccc"]
    assert {row["program"] for row in rows} == {"median"}
    assert fixcast("batch", tmp_path, "--trials", 20).rows[0]["label"] == 1
    assert fixcast("batch", tmp_path / "median").rows == rows


def test_a_folder_for_each_seed(fixcast, tmp_path):
    for seed, log in ((1, no_repair()), (2, late_repair())):
        folder = tmp_path / f"gzip/bug-7/{seed}/result"
        folder.mkdir(parents=True)
        (folder / f"repair.debug.{seed}").write_text(log)
    row = fixcast("batch", tmp_path).row
    assert (row["id"], row["program"], row["trials_ok"], row["label"]) == (
        "gzip/bug-7",
        "gzip",
        2,
        1,
    )


def test_numbered_bugs_are_not_seeds(fixcast, tmp_path):
    write_run(tmp_path / "1", no_repair())
    write_run(tmp_path / "2", late_repair())
    assert [row["label"] for row in fixcast("batch", tmp_path).rows] == [0, 1]


def test_logs_of_different_bugs_in_one_folder_stay_apart(fixcast, tmp_path):
    (tmp_path / "first.txt").write_text(no_repair(statements=5))
    (tmp_path / "second.txt").write_text(late_repair(statements=5, program='"other.c"'))
    assert [row["label"] for row in fixcast("batch", tmp_path).rows] == [0, 1]
    assert [row["scope"] for row in fixcast("predict", tmp_path).rows] == ["run", "run"]


def test_a_bad_log_is_reported_and_the_batch_goes_on(fixcast, tmp_path):
    write_run(tmp_path / "a", "not a log\n")
    write_run(tmp_path / "b", no_repair(), "not a log\n")
    write_run(tmp_path / "c", no_repair())
    (tmp_path / "c/loop").symlink_to(tmp_path)
    result = fixcast("batch", tmp_path, status=3)

    assert [(row["id"], row["label"]) for row in result.rows] == [("b", None), ("c", 0)]
    assert f"{tmp_path}/a/repair.debug.1:1: this is not a GenProg log" in result.err


def test_jobs_change_nothing(fixcast):
    one = fixcast("batch", RUNS, "--jobs", 1)
    assert len(one.rows) == 10
    assert fixcast("batch", RUNS, "--jobs", 5).out == one.out


def test_no_seed_is_passed_over_in_silence(fixcast, tmp_path):
    write_run(tmp_path / "captured/1", no_repair())
    (write_run(tmp_path / "captured/2") / "stdout.txt").write_text(late_repair())
    write_run(tmp_path / "captured/2024/deep/down", no_repair())
    (write_run(tmp_path / "packed", no_repair()) / "repair.debug.2.gz").write_bytes(b"\x1f\x8b")
    write_run(tmp_path / "stray/1", no_repair())
    write_run(tmp_path / "stray/2", no_repair(), late_repair())
    result = fixcast("batch", tmp_path, status=3)

    assert {row["id"]: row["label"] for row in result.rows} == {
        "captured": 1,
        "captured/2024/deep/down": 0,
        "packed": None,
        "stray": 1,
    }
    assert "this log is compressed" in result.err


def test_a_seed_past_the_limit_is_not_read(fixcast, tmp_path):
    write_run(tmp_path, no_repair(), "junk\n")
    assert fixcast("batch", tmp_path, "--trials", 1).row["label"] == 0


def test_shards_hold_each_row_once_wherever_the_runs_lie(fixcast, tmp_path):
    for i in range(150):  # several rounds of the walk
        write_run(tmp_path / f"here/p{i % 7}/bug{i}", no_repair() if i % 3 else late_repair())
    whole = fixcast("batch", ".", cwd=tmp_path / "here").out.splitlines()
    shards = [
        fixcast("batch", ".", "--shard", f"{i}/4", cwd=tmp_path / "here") for i in range(1, 5)
    ]

    assert len(whole) == 150
    assert all(20 < len(shard.rows) < 60 for shard in shards)
    assert sorted(line for shard in shards for line in shard.out.splitlines()) == sorted(whole)

    (tmp_path / "here").rename(tmp_path / "there")
    write_run(tmp_path / "there/new/bug", no_repair())
    moved = fixcast("batch", tmp_path / "there", "--shard", "1/4", "--jobs", 1).rows
    assert [row["id"] for row in moved if row["id"] != "new/bug"] == [
        row["id"] for row in shards[0].rows
    ]


def test_a_shard_may_be_empty_but_must_exist(fixcast, tmp_path):
    write_run(tmp_path / "bug", no_repair())
    assert sorted(len(fixcast("batch", tmp_path, "--shard", f"{i}/2").rows) for i in (1, 2)) == [
        0,
        1,
    ]
    for shard in ["0/4", "5/4", "1", "1/0", "a/b"]:
        assert "I from 1 to N" in fixcast("batch", tmp_path, "--shard", shard, status=2).err
