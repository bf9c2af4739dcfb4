"""Each learner and resampler, against Weka, scikit-learn and imbalanced-learn."""

import base64
import ctypes
import json
import os
import pty
import random
import re
import struct
import subprocess

import numpy as np
import pytest
from conftest import DATA, PROGRAM, write_jsonl
from imblearn.over_sampling import ADASYN, BorderlineSMOTE
from imblearn.under_sampling import NearMiss
from samples import arrays, make_rows
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

LEARNERS = ["forest", "j48", "cart", "logistic", "svm", "kstar", "bayes"]
METHODS = [["--learner", name] for name in LEARNERS] + [["--learner", "svm", "--kernel", "rbf"]]
RESAMPLERS = ["undersample", "nearmiss-1", "nearmiss-2", "nearmiss-3"]
RESAMPLERS += ["oversample", "smote", "borderline-smote", "adasyn"]


@pytest.fixture
def train(fixcast, tmp_path):
    def run(rows, *options):
        table = write_jsonl(tmp_path / "train.jsonl", rows)
        fixcast("train", table, "-o", tmp_path / "model.json", "--trees", 20, *options)
        return json.loads((tmp_path / "model.json").read_text())

    return run


@pytest.fixture
def predict(fixcast, tmp_path):
    """With the model that was trained last."""

    def run(rows, *options):
        table = write_jsonl(tmp_path / "test.jsonl", rows)
        return fixcast("predict", table, "--model", tmp_path / "model.json", *options).rows

    return run


def chances(forecasts):
    return np.array([row["probability"] for row in forecasts])


def to_rows(values, labels):
    return [
        {"label": int(label), "features": {f"x{i:02}": float(x) for i, x in enumerate(row)}}
        for row, label in zip(values, labels, strict=True)
    ]


@pytest.mark.parametrize("learner", ["j48", "kstar"])
def test_agreement_with_weka(train, predict, learner):
    train(make_rows(600), "--learner", learner)
    theirs = json.loads((DATA / "weka.json").read_text())[learner]
    assert chances(predict(make_rows(100, seed=2))) == pytest.approx(theirs, abs=1e-3)


@pytest.mark.parametrize(
    ("options", "peer"),
    [
        (["bayes"], GaussianNB()),
        (["bayes", "--scale", "standard"], make_pipeline(StandardScaler(), GaussianNB())),
        (["bayes", "--set", "smoothing=0.001"], GaussianNB(var_smoothing=0.001)),
        (["cart", "--set", "depth=3"], DecisionTreeClassifier(max_depth=3)),
        (["cart", "--set", "leaf=70"], DecisionTreeClassifier(min_samples_leaf=70)),
        (
            ["logistic", "--set", "cost=0.1"],
            make_pipeline(StandardScaler(), LogisticRegression(C=0.1, tol=1e-9)),
        ),
    ],
)
def test_agreement_with_scikit_learn(train, predict, options, peer):
    rows = make_rows(400, bias=-0.4)
    train(rows, "--learner", *options)
    theirs = peer.fit(*arrays(rows)).predict_proba(arrays(rows)[0])[:, 1]
    assert chances(predict(rows)) == pytest.approx(theirs, abs=1e-3)


def test_cart_grows_until_its_leaves_are_pure(train, predict):
    rows = make_rows(300)
    train(rows, "--learner", "cart")
    assert list(chances(predict(rows))) == list(arrays(rows)[1])


@pytest.mark.parametrize(
    ("n", "options", "scaler", "settings"),
    [
        (200, [], MinMaxScaler(), {"kernel": "linear"}),
        (2100, [], MinMaxScaler(), {"kernel": "linear"}),
        (200, ["--set", "cost=8"], MinMaxScaler(), {"kernel": "linear", "C": 8}),
        (200, ["--scale", "standard"], StandardScaler(), {"kernel": "linear"}),
        (200, ["--kernel", "rbf"], MinMaxScaler(), {}),
        (200, ["--kernel", "rbf", "--set", "gamma=0.01", "--scale", "none"], None, {"gamma": 0.01}),
        (
            200,
            ["--kernel", "polynomial", "--scale", "standard"],
            StandardScaler(),
            {"kernel": "poly"},
        ),
        (
            200,
            ["--kernel", "sigmoid", "--set", "gamma=0.1"],
            MinMaxScaler(),
            {"kernel": "sigmoid", "gamma": 0.1},
        ),
    ],
)
def test_svm_margins_agree_with_scikit_learn(train, predict, n, options, scaler, settings):
    training, rows = make_rows(n), make_rows(60, seed=2)
    slope = train(training, "--learner", "svm", *options)["parameters"]["slope"]
    peer = make_pipeline(scaler, SVC(tol=1e-6, **settings)).fit(*arrays(training))
    theirs = 1 / (1 + np.exp(-slope * peer.decision_function(arrays(rows)[0])))
    assert slope > 0.5
    assert chances(predict(rows)) == pytest.approx(theirs, abs=5e-3)


@pytest.mark.parametrize("method", METHODS, ids=" ".join)
def test_a_saved_model_forecasts_and_explains(fixcast, tmp_path, train, predict, method):
    rows = make_rows(240)
    for row in rows:
        row["program"] = "old" if int(row["id"][1:]) < 200 else "new"
    options = [*method, "--balance", "none"]
    train(rows[:200], *options)
    saved = chances(predict(rows[200:]))

    table = write_jsonl(tmp_path / "all.jsonl", rows)
    held_out = fixcast("evaluate", table, "--folds", "program", "--predictions", *options).rows
    assert saved == pytest.approx(
        chances(held_out[200:240]), abs=0.3 if "forest" in method else 1e-6
    )

    high, low = predict(
        [{"features": {"a": a, "b": 3, "c": 90, "d": 0.5}} for a in (1.8, -1.8)], "--explain"
    )
    assert high["probability"] > 0.5 > low["probability"]
    assert high["reasons"][0]["feature"] == low["reasons"][0]["feature"] == "a"
    assert high["reasons"][0]["effect"] > 0 > low["reasons"][0]["effect"]


@pytest.mark.parametrize("method", [*METHODS[:2], METHODS[5]], ids=" ".join)
def test_a_forecast_does_not_depend_on_the_other_rows(train, predict, method):
    rows = make_rows(1100, seed=2)
    train(make_rows(150, bias=-0.7), *method)
    together = chances(predict(rows))
    assert list(chances(predict(rows[700:703]))) == list(together[700:703])


def test_many_rows_of_repeated_values_score_as_few_do(train, predict):
    rows = make_rows(600)
    for row in rows:
        row["features"] = {"b": row["features"]["b"], "c": row["features"]["c"] // 30}
    train(rows, "--balance", "none")
    together = chances(predict(rows))
    assert len(set(together)) > 20
    assert list(chances(predict(rows[-3:]))) == list(together[-3:])


def split(column=0, threshold=0.0):
    return struct.pack("<BHfB", 3, column, threshold, 128)


def mixed(share):
    return struct.pack("<Bf", 2, share)


@pytest.mark.parametrize(
    ("nodes", "expected"),
    [
        (split() + b"\0" + mixed(0.25), [0, 0.25]),
        (split() * 20 + b"\1" + b"\0" * 19 + mixed(0.5), [1, 0.5]),
        (split() + b"\0", None),
        (split()[:5], None),
        (split() + b"\0" + mixed(0.25)[:3], None),
        (split() + b"\0\1\1", None),
        (split() + b"\0\4", None),
        (split() + b"\0" + mixed(1.5), None),
        (split(column=4) + b"\0\1", None),
        (split(threshold=float("nan")) + b"\0\1", None),
    ],
    ids=range(10),
)
def test_a_tree_is_checked_though_its_hash_is_right(fixcast, tmp_path, train, nodes, expected):
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    xxh3.restype, xxh3.argtypes = ctypes.c_uint64, [ctypes.c_char_p, ctypes.c_size_t]
    text = base64.b64encode(nodes)
    model = train(make_rows(20), "--learner", "cart")
    model["parameters"]["forests"] = [
        {"xxh3": f"{xxh3(text, len(text)):016x}", "nodes": text.decode()}
    ]
    (tmp_path / "model.json").write_text(json.dumps(model))

    for copies in (1, 10):  # a few rows are forecast from the bytes, and more from nodes
        table = "id,label,a,b,c,d\n" + "x,,-1,0,0,0\ny,,1,0,0,0\n" * copies
        arguments = ("predict", "-", "--model", tmp_path / "model.json")
        result = fixcast(*arguments, stdin=table, status=0 if expected else 2)
        if expected:
            assert list(chances(result.rows)) == expected * copies
        else:
            assert "`parameters` is missing or wrong" in result.err


def test_models_of_format_2_still_open(fixcast):
    stored = DATA / "format-2"
    for name, expected in json.loads((stored / "expected.json").read_text()).items():
        forecasts = fixcast("predict", stored / "table.csv", "--model", stored / f"{name}.json")
        assert list(chances(forecasts.rows)) == expected


@pytest.mark.parametrize("name", ["j48", "kstar", "bayes", "svm", "svm-rbf"])
def test_a_model_with_a_member_missing_is_refused(fixcast, tmp_path, name):
    model = json.loads((DATA / f"format-2/{name}.json").read_text())
    for member in model["parameters"]:
        rest = {key: value for key, value in model["parameters"].items() if key != member}
        (tmp_path / "model.json").write_text(json.dumps(model | {"parameters": rest}))
        arguments = (DATA / "format-2/table.csv", "--model", tmp_path / "model.json")
        assert "`parameters` is missing" in fixcast("predict", *arguments, status=2).err


@pytest.mark.parametrize("seed", range(16))
def test_awkward_tables_get_probabilities(fixcast, tmp_path, seed):
    chance = random.Random(seed)
    pools = [[0], [1, None], [0, 1, 2], [-1e300, 1e300, 0], [1e-44, 0], [1e9, 1e9 + 64, 3]]
    columns = [[0, 1]] * (seed % 2) + chance.sample(pools, 2)
    rows = [
        {"label": int(i < 1 + seed % 4), "features": dict(enumerate(map(chance.choice, columns)))}
        for i in range(chance.choice([8, 12, 70]))
    ]
    options = ["--balance", RESAMPLERS[seed % 8], "--trees", 3, "--predictions"]
    options += ["--kernel", chance.choice(["linear", "rbf", "polynomial", "sigmoid"])]
    options += chance.choice([[], ["--scale", "standard"], ["--select"], ["--tune", 2]])
    table = write_jsonl(tmp_path / "table.jsonl", rows)
    records = fixcast("evaluate", table, "--learner", ",".join(LEARNERS), *options).rows
    forecasts = [row["probability"] for row in records if row["kind"] == "forecast"]
    assert len(forecasts) >= len(rows)
    assert all(0 <= forecast <= 1 for forecast in forecasts)


@pytest.fixture
def resample(train):
    """Gives the rows of each label before and after. A model of K* holds its training rows."""

    def run(method, n=700, n_columns=5):
        chance = np.random.default_rng(n_columns)
        values = chance.normal(size=(n, n_columns)).astype(np.float32)
        labels = (values[:, 0] + chance.normal(size=n) > 1.1).astype(int)
        kept = train(to_rows(values, labels), "--learner", "kstar", "--balance", method)[
            "parameters"
        ]
        rows = np.frombuffer(base64.b64decode(kept["rows"]), "<f4").reshape(-1, n_columns)
        return values, labels, rows[: kept["negatives"]], rows[kept["negatives"] :]

    return run


def as_set(rows):
    return set(map(tuple, rows))


@pytest.mark.filterwarnings("ignore:The number of the samples")
@pytest.mark.parametrize(("version", "n_columns"), [(1, 2), (1, 19), (2, 2), (2, 19), (3, 5)])
def test_nearmiss_keeps_the_rows_that_imbalanced_learn_does(resample, version, n_columns):
    values, labels, negatives, positives = resample(f"nearmiss-{version}", n_columns=n_columns)
    theirs, their_labels = NearMiss(version=version).fit_resample(values, labels)
    assert as_set(negatives) == as_set(theirs[their_labels == 0])
    assert as_set(positives) == as_set(values[labels == 1])


def test_random_sampling_evens_the_classes_with_their_own_rows(resample):
    values, labels, negatives, positives = resample("undersample")
    assert len(as_set(negatives)) == len(negatives) == len(positives) == sum(labels)
    assert as_set(negatives) < as_set(values[labels == 0])
    values, labels, negatives, positives = resample("oversample")
    assert len(negatives) == len(positives) == sum(labels == 0)
    assert as_set(positives) == as_set(values[labels == 1])


def find_lines(children, minority):
    """Whether each child lies between each minority row and one of its five nearest."""
    near = NearestNeighbors(n_neighbors=5).fit(minority).kneighbors(return_distance=False)
    spans = (minority[near] - minority[:, None]).astype(float)
    offsets = (children[:, None] - minority)[:, :, None].astype(float)
    steps = np.clip((offsets * spans).sum(-1) / (spans**2).sum(-1), 0, 1)
    return (np.abs(offsets - steps[..., None] * spans).max(-1) < 1e-5).any(-1)


@pytest.mark.parametrize("method", ["smote", "borderline-smote", "adasyn"])
def test_new_rows_have_the_parents_that_imbalanced_learn_gives_them(resample, method):
    values, labels, negatives, positives = resample(method, n=400)
    minority = values[labels == 1]
    lines = find_lines(positives[len(minority) :], minority)
    assert as_set(negatives) == as_set(values[labels == 0])
    assert not as_set(positives[len(minority) :]) & as_set(minority)

    if method == "adasyn":  # both give each parent's offspring in turn
        theirs = find_lines(ADASYN(random_state=1).fit_resample(values, labels)[0][400:], minority)
        assert len(theirs) == len(lines)
        assert (lines & theirs).any(1).all()
        return
    assert len(positives) == len(negatives)
    if method == "borderline-smote":
        peer = BorderlineSMOTE(random_state=1)
        peer.fit_resample(values, labels)
        lines = lines[:, peer._in_danger_noise(peer.nn_m_, minority, 1, labels)]
    assert lines.any(1).all()
    assert lines.any(0).mean() > 0.8


def test_elimination_keeps_what_scikit_learn_does_at_that_size(train):
    chance = np.random.default_rng(3)
    values = chance.normal(size=(400, 12))
    labels = values[:, [2, 5, 9]] @ [1, -2, 1.5] + chance.normal(size=400) / 3 > 0
    rows = to_rows(values * np.arange(1, 13), labels)

    kept = train(rows, "--learner", "logistic", "--select")["features"]
    peer = RFE(LogisticRegression(), n_features_to_select=len(kept))
    theirs = peer.fit(StandardScaler().fit_transform(values), labels).get_feature_names_out()
    assert [int(name[1:]) for name in kept] == [int(name[1:]) for name in theirs]
    assert len(kept) < 12
    assert train(rows, "--select")["features"] == ["x02", "x05", "x09"]


def test_a_search_finds_the_kernel_for_a_ring_and_says_how_to_repeat_it(train):
    values = np.random.default_rng(1).normal(size=(150, 2))
    rows = to_rows(values, np.hypot(*values.T) < 1)
    tuned = train(rows, "--learner", "svm", "--tune", 12, "--scale", "standard")
    assert "--kernel rbf --scale standard" in tuned["options"]
    assert train(rows, *tuned["options"].split()) == tuned


def test_choosing_among_noise_scores_as_noise_on_any_number_of_cores(fixcast, tmp_path):
    chance = np.random.default_rng(1)
    table = write_jsonl(
        tmp_path / "table.jsonl", to_rows(chance.normal(size=(120, 30)), chance.random(120) < 0.4)
    )
    options = ("--learner", "bayes", "--select", "--tune", 6)
    alone = fixcast("evaluate", table, *options, "--jobs", 1)
    assert alone.rows[0]["auc"] < 0.6
    assert fixcast("evaluate", table, *options, "--jobs", 3).out == alone.out


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--kernel", "rbf"], "only svm has a kernel"),
        (["--set", "cost=2"], "no chosen learner has the parameter `cost`"),
        (["--set", "depth=1.5"], "--set cannot be"),
        (["--set", "speed=1"], "The names are candidates"),
        (["--balance", "tomek"], "nearmiss-1"),
        (["--learner", "hazard", "--select"], "hazard cannot scale, resample, select or tune"),
        (["--learner", "j48,cart"], "a model has one learner"),
        (
            ["--learner", "svm", "--kernel", "polynomial", "--scale", "none"],
            "too large for this kernel",
        ),
    ],
)
def test_options_that_do_not_fit_are_refused(fixcast, options, complaint):
    assert (
        complaint in fixcast("train", "-", *options, stdin="label,x\n1,900\n0,901\n", status=2).err
    )


@pytest.mark.parametrize(("learner", "stem"), [("svm", "libsvm"), ("logistic", "liblinear")])
def test_another_version_of_a_library_is_refused(fixcast, tmp_path, monkeypatch, learner, stem):
    """Its structures may differ under the same file name."""
    name = re.search(stem.encode() + rb"\.so[.0-9]*", PROGRAM.read_bytes())[0].decode()
    compiler = ["cc", "-shared", "-x", "c", "-", "-o", tmp_path / name]
    subprocess.run(compiler, input=f"int {stem}_version = 1;", text=True, check=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    table = write_jsonl(tmp_path / "table.jsonl", make_rows(40))
    err = fixcast("evaluate", table, "--learner", learner, status=2).err
    assert f"{name}: this is not version" in err


def test_a_model_past_a_limit_is_refused(fixcast, tmp_path):
    model = tmp_path / "model.json"
    arguments = ("predict", DATA / "format-2/table.csv", "--model", model)
    model.write_text('{"format": "fixcast-model",\n"ranges": ' + "[" * 100000)
    assert "model.json:2: the model is damaged" in fixcast(*arguments, status=2).err
    os.truncate(model, 2048 << 20)
    assert "larger than the limit of 2047 MiB" in fixcast(*arguments, status=2).err


def test_logistic_agrees_with_scikit_learn_on_many_rows(train, predict):
    rows = make_rows(2100, bias=-0.8)
    medians = train(rows, "--learner", "logistic")["medians"]
    peer = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-9)).fit(*arrays(rows))
    assert medians == pytest.approx(np.median(arrays(rows)[0], axis=0))
    assert chances(predict(rows[:50])) == pytest.approx(
        peer.predict_proba(arrays(rows[:50])[0])[:, 1], abs=1e-4
    )


@pytest.mark.parametrize("search", [["--select"], ["--tune", "1000"]])
def test_a_long_search_shows_its_progress(tmp_path, search):
    draw = random.Random(1).random
    rows = [{"label": i % 2} | {f"x{k}": draw() for k in range(30)} for i in range(1000)]
    command = [PROGRAM, "train", write_jsonl(tmp_path / "rows", rows), "--jobs", "1", *search]
    terminal, device = pty.openpty()
    shown = b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=device) as training:
        os.close(device)
        while not re.search(rb"\] \d+ of \d+", shown):
            shown += os.read(terminal, 4096)  # fails if the search ends first
        training.kill()
    os.close(terminal)
