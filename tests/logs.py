"""Writes GenProg logs with chosen contents."""

FOOTER = "\nCompile Failures: 0\nWall-Clock Seconds Elapsed: {}\n"
FLAT = ["4 original", "4 d(1)", "0 d(2)", "2 a(1,2)"]


def make_log(*generations, ending=None, seconds=10, statements=9, **options):
    """A dense log. Each generation is a list of "fitness name"; `ending` is a status."""
    generations = generations or (FLAT,)
    settings = {
        "generations": 10,
        "neg-tests": 2,
        "popsize": len(FLAT),
        "pos-tests": 4,
        "program": '"prog.c"',
        "search": '"ga"',
    } | {name.replace("_", "-"): value for name, value in options.items()}

    text = "--allow-coverage-fail false\n"
    text += "".join(f"--{name} {value}\n" for name, value in sorted(settings.items()))
    text += f"cilRep: stmt_count = {statements}\n"
    text += "cilRep: stmts in weighted_path = 2\ncilRep: total weight = 2\n"
    text += "cilRep: stmts in weighted_path with weight >= 1.0 = 2\n"
    text += f"cilRep: prog.c (code bank/base file; atoms [1,{statements}])\n"
    for number, variants in enumerate(generations):
        heading = f"generation {number}" if number else "initial population"
        text += f"search: {heading} (sizeof one variant = 1 MB)\n"
        text += "".join(f"\t{variant}\n" for variant in variants)
    if ending:
        text += {
            "repaired": "\nRepair Found: d(1)\n",
            "not-repaired": "search: genetic algorithm ends\n",
            "aborted": "repair aborting: Sys.Break\n",
        }[ending] + FOOTER.format(seconds)
    return text


def late_repair(**options):
    return make_log(FLAT, ["4 d(1) d(2)", "12 d(1)"], ending="repaired", **options)


def early_repair(**options):
    return make_log(["4 d(2)", "12 d(1)"], ending="repaired", **options)


def no_repair(**options):
    return make_log(FLAT, FLAT, ending="not-repaired", **options)


def write_run(folder, *logs):
    folder.mkdir(parents=True, exist_ok=True)
    for seed, log in enumerate(logs, 1):
        (folder / f"repair.debug.{seed}").write_text(log)
    return folder


PROMISING = make_log(["4 original", "8 d(1)", "4 d(2)", "4 d(3)"])
HOPELESS = make_log(*[["4 original", "1 d(1)", "1 d(2)", "2 d(3)"]] * 9, neg_tests=9)
