"""Reading logs: their forms, their edits, and the `search` features."""

import math
import random

import pytest
from conftest import RUNS, messages
from logs import FLAT, make_log

STACKVM = RUNS / "03-stackvm-unrepaired/repair.debug.3"


@pytest.fixture
def extract(fixcast):
    return lambda log, *options: fixcast("extract", "-", *options, stdin=log).row


@pytest.mark.parametrize(
    "disguise",
    [
        lambda text: repr(text.encode()),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: (
            "starting the job\n" + text.replace("search: gen", "gcc: warning\nsearch: gen")
        ),
    ],
    ids=["bytes literal", "CRLF", "captured output"],
)
def test_other_forms_read_alike(extract, disguise):
    plain, other = extract(STACKVM.read_text()), extract(disguise(STACKVM.read_text()))
    assert other["features"] == plain["features"]
    assert (other["status"], other["seconds"]) == ("not-repaired", 30.8027)


def test_search_features_by_hand(extract):
    first = [
        "4 original",
        "4 d(1)",
        "4 d(1)",
        "8 a(2,3)",
        "x.c r(3,4) fails to compile",
        "0 r(3,4)",
    ]
    second = ["9 d(5)", "4 d(6)", "0 d(7)", "0 d(8)"]
    third = ["1 d(5)", "9 d(6)", "8 d(7)", "4 d(8)"]
    row = extract(make_log(first, second, third, popsize=5))
    expected = {
        "best_gain": 5 / 8,
        "improved": 1,
        "log_tests_left": math.log(1 + 2 * 3 / 8),
        "log_improving_levels": math.log(3),
        "log_fitness_levels": math.log(6),
        "better_share": 1 / 4,
        "neutral_share": 2 / 4,
        "zero_share": 1 / 4,
        "uncompilable_share": 1 / 4,
        "recent_better_share": 2 / 4,
        "recent_neutral_share": 1 / 4,
        "recent_zero_share": 0,
        "log_generations_done": math.log(3),
        "log_generations_left": math.log(9),
        "log_generations_stalled": math.log(2),
        "distinct_edit_share": 3 / 4,
        "log_improving_sites": math.log(2),
    }
    assert row["generation"] == 2
    assert {name: row["features"][name] for name in expected} == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("original", "best", "options"),
    [
        (4, 8, {}),
        (100, 200, {"pos_tests": 100}),
        (4, 14, {"negative_test_weight": 5}),
        (10, 110, {"pos_tests": 100, "sample": 0.1, "negative_test_weight": 2}),
    ],
)
def test_one_of_two_failing_tests_is_half_way_under_any_settings(extract, original, best, options):
    log = make_log([f"{original} original", f"{best} d(1)", "0 d(2)", "0 d(3)"], **options)
    assert extract(log)["features"]["best_gain"] == 0.5


def test_fitness_with_no_scale_is_unknown(extract):
    assert extract(make_log(single_fitness="true"))["features"]["best_gain"] is None


def test_an_ended_run_is_described_before_its_outcome(extract):
    row = extract(make_log(FLAT, ["12 d(1)"], ending="repaired"))
    assert (row["generation"], row["features"]["best_gain"]) == (0, 0)


def test_edits_with_awkward_text(extract):
    members = [
        "4 original",
        "4 e(1,0,f(\"a) d(9)\", ')')) d(2)",
        "4 e(1,0,x +\n    y) a(1,2)/3",
        "4\t3\t2 s(1,2) /tmp/000003.c 2.5",
        "/my runs/4.c r(1,2)  fails to compile",
        "0 r(1,2) ",
        "0 r(1,2) ",
        "\td(1) is stored at /tmp/1.c",
    ]
    row = extract(make_log(members, popsize=6))
    assert [row["features"][f"E{n}"] for n in range(1, 6)] == [1, 1, 1, 0, 3]
    assert row["initial_population"] == {
        "popsize": 6,
        "variants_logged": 6,
        "complete": True,
        "failed_to_compile": 2,
        "other_edits": 2,
    }


def test_a_fork_s_elite_is_not_counted_again(extract):
    log = make_log(FLAT, ["0 d(1)"] * 4) + "Elite size: 1\n\t  4 d(1)\n"
    assert extract(log)["features"]["recent_zero_share"] == 1


def test_replay_equals_the_log_cut_at_that_moment(extract):
    text = STACKVM.read_text()
    cut = text[: text.index("search: generation 1")]
    assert extract(text, "--at", 0) == extract(cut)
    assert extract(cut)["status"] == "incomplete"

    longer = make_log(FLAT, ["6 d(1)"] * 5, ["8 d(2)"] * 4, ending="not-repaired")
    assert extract(longer, "--at", 1) == extract(longer[: longer.index("search: generation 2")])
    assert extract(longer, "--at", 2)["status"] == "not-repaired"


def test_a_growing_log_only_ever_gains(fixcast, tmp_path):
    text = STACKVM.read_bytes()
    sizes = sorted({0, 5, len(text), *random.Random(1).sample(range(len(text)), 150)})
    for size in sizes:
        (tmp_path / f"repair.debug.{size}").write_bytes(text[:size])
    rows = fixcast("extract", tmp_path).rows
    edits = [row["features"]["E5"] or 0 for row in rows]

    assert [row["id"] for row in rows] == [str(tmp_path / f"repair.debug.{n}") for n in sizes]
    assert edits == sorted(edits)
    assert (edits[0], edits[-1]) == (0, 53)
    for size, row in zip(sizes, rows, strict=True):
        assert (row["status"] == "not-repaired") == (b"algorithm ends\n" in text[:size])


def test_a_cut_off_log_names_its_line(fixcast, tmp_path):
    log = tmp_path / "cut.log"
    log.write_text(make_log()[:-3])
    result = fixcast("extract", log)
    assert f"{log}:17: the log is cut off" in result.err
    assert result.row["initial_population"]["variants_logged"] == 3


def test_an_abort_gives_its_reason(extract):
    row = extract(make_log() + "\nABORT:\n\nsanity check failed (p1)\n")
    assert row["status"] == "aborted"
    assert "sanity check failed (p1)" in messages(row)


def test_a_file_that_is_no_log_does_not_stop_the_rest(fixcast, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("shopping\n")
    result = fixcast("extract", notes, STACKVM, tmp_path / "absent", status=3)
    assert result.row["id"] == str(STACKVM)
    assert f"{notes}:1: this is not a GenProg log" in result.err
    assert "absent: cannot be read" in result.err


def test_damaged_logs_never_crash(fixcast, copy_run):
    run = copy_run("08", "repair.debug.*")
    text = (RUNS / run.name / "repair.debug.8").read_bytes()
    chance = random.Random(2)
    pieces = [
        b"(",
        b")",
        b"\t",
        b"\n",
        b'"',
        b"\\",
        b"\0",
        b"\xff",
        b"9" * 12,
        b"-1",
        b"1e999",
        b"",
    ]
    for seed in range(300):
        damaged = bytearray(text)
        for _ in range(chance.randint(1, 30)):
            at = chance.randrange(20, len(damaged))
            damaged[at : at + chance.randint(0, 3)] = chance.choice(pieces)
        (run / f"repair.debug.{seed}").write_bytes(damaged)

    assert len(fixcast("extract", run).rows) == 300
    assert len(fixcast("predict", run).rows) >= 300
    assert fixcast("batch", run, "--trials", 300, "--at", "all").rows


def test_a_fluke_of_the_original_is_not_the_baseline(extract):
    features = extract(make_log(["0 original", "0 d(1)", "0 d(2)", "4 d(3)"]))["features"]
    assert (features["best_gain"], features["neutral_share"]) == (0, pytest.approx(1 / 3, abs=1e-6))
    assert (
        extract(make_log(["3 original", "3 d(1)", "3 d(2)", "7 d(3)"]))["features"]["best_gain"]
        == 0.5
    )


def test_an_old_release_s_generation_is_over_only_when_the_next_begins(extract):
    assert extract(make_log(FLAT[::-1], FLAT))["generation"] == 0
    assert extract(make_log(FLAT[::-1], FLAT, []))["generation"] == 1


def test_a_search_with_no_generations_has_no_moment(extract):
    assert extract(make_log(generations=0, ending="not-repaired"))["features"]["best_gain"] is None


def test_variants_that_lost_their_tabs_are_not_a_population(extract):
    row = extract(make_log(FLAT, FLAT).expandtabs())
    assert row["generation"] is None
    assert "only 0 of the 4 initial variants" in messages(row)


def test_two_runs_in_one_file_are_refused(fixcast):
    assert (
        "-:18: a second run begins" in fixcast("extract", "-", stdin=make_log() * 2, status=2).err
    )


def test_a_running_sanity_check_is_no_cut(extract):
    assert messages(extract("GenProg Version: today\n\tp1: ")) == ""
