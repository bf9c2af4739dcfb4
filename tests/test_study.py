"""The two studies: their records against scikit-learn and SciPy, and their pages."""

import json
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, write_jsonl
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.feature_selection import f_classif
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import MinMaxScaler

approx = pytest.approx

HOSTILE = "<script>alert('x')</script>&\"%s"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)
        self.heading = re.search("<h1>(.*)</h1>", html)[1]

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


class Study:
    def __init__(self, folder):
        self.page = Page((folder / "page.html").read_text())
        self.records = list(map(json.loads, (folder / "records.jsonl").read_text().splitlines()))

    def where(self, kind, **fields):
        fields["kind"] = kind
        found = [r for r in self.records if all(r.get(k) == v for k, v in fields.items())]
        return pd.DataFrame(found)

    def one(self, kind, **fields):
        (record,) = self.where(kind, **fields).to_dict("records")
        return record


@pytest.fixture
def study(fixcast, tmp_path):
    def run(name, rows, *options):
        table = write_jsonl(tmp_path / "table.jsonl", rows)
        outputs = ["-o", tmp_path / "page.html", "--records", tmp_path / "records.jsonl"]
        assert fixcast("study", name, table, "--trees", 5, *outputs, *options).out == ""
        return Study(tmp_path)

    return run


def bugs(n=60, seed=0, signal=2.0, every=3):
    """One bug in `every` is repaired, and `strong` shows it."""
    random = np.random.default_rng(seed)
    return [
        {
            "id": f"bug-{i}",
            "label": (label := int(i % every == 0)),
            "program": f"p{i // 5 % 2}",
            "group": f"g{i // 2}",
            "features": {
                "strong": round(random.normal(signal * label), 3),
                "weak": round(random.normal(signal * label / 3), 3),
                "noise": round(random.normal(), 3),
                "constant": 0.1,
            },
        }
        for i in range(n)
    ]


def without(rows, *fields):
    return [{k: v for k, v in row.items() if k not in fields} for row in rows]


def test_scores_and_curves_agree_with_scikit_learn(study):
    result = study("repair", bugs())
    for folds, balance in [
        ("stratified", "ensemble"),
        ("program", "ensemble"),
        ("grouped", "none"),
    ]:
        model = {"folds": folds, "balance": balance, "learner": "forest"}
        forecasts = result.where("forecast", **model)
        labels, chances = forecasts.label, forecasts.probability
        score = result.one("score", **model)
        assert len(forecasts) == 60
        assert score["f1"] == approx(metrics.f1_score(labels, chances > 0.5), abs=1e-6)
        assert score["auc"] == approx(metrics.roc_auc_score(labels, chances), abs=1e-6)

        roc = result.where("roc", **model)
        false, true, _ = metrics.roc_curve(labels, chances, drop_intermediate=False)
        assert list(roc.false_positive_rate) == approx(list(false), abs=1e-6)
        assert list(roc.true_positive_rate) == approx(list(true), abs=1e-6)

        bins = result.where("calibration", **model)
        rates, means = calibration_curve(labels, chances - 1e-9 * (chances > 0), n_bins=10)
        assert list(bins.rate) == approx(list(rates), abs=1e-6)
        assert list(bins.probability) == approx(list(means), abs=1e-6)
        for item in bins.itertuples():
            test = stats.binomtest(round(item.rate * item.rows), item.rows)
            expected = test.proportion_ci(method="wilson")
            assert (item.rate_low, item.rate_high) == approx(expected, abs=1e-6)

    # The interval is that of a bootstrap over groups, which here are pairs of neighbours.
    draws = np.random.default_rng(1).integers(30, size=(400, 30))
    rows = np.hstack([2 * draws, 2 * draws + 1])
    spread = [metrics.f1_score(labels.values[r], chances.values[r] > 0.5) for r in rows]
    expected = tuple(np.percentile(spread, [2.5, 97.5]))
    assert (score["f1_low"], score["f1_high"]) == approx(expected, abs=0.05)

    assert result.page.heading == "Repair can be forecast, even on a new program"
    model = result.one("score", folds="grouped", balance="ensemble")
    assert f"an F-measure of {model['f1']:.2f}, which beats the 0.50" in result.page.text
    for miss in result.where("miss").itertuples():
        forecast = result.one("forecast", folds="grouped", balance="ensemble", id=miss.id)
        assert (forecast["probability"] > 0.5) != forecast["label"]


def test_a_study_scores_as_evaluate_does_whatever_the_jobs(fixcast, tmp_path):
    table = write_jsonl(tmp_path / "table.jsonl", without(bugs(28), "program"))
    alone, shared = (fixcast("study", "repair", table, "--trees", 3, "--jobs", n) for n in (1, 3))
    assert alone.out == shared.out
    learners = "forest,kstar,j48,logistic,svm"
    options = ["--trees", 3, "--folds", "grouped", "--learner", learners]
    for expected in fixcast("evaluate", table, *options).rows:
        key = ("score", expected["learner"], "grouped")
        got = next(r for r in alone.rows if (r["kind"], r.get("learner"), r.get("folds")) == key)
        assert (got["f1"], got["auc"]) == (expected["f1"], expected["auc"])


@pytest.mark.parametrize("every", [2, 3])
def test_fisher_scores(study, every):
    rows = without(bugs(24, seed=every, every=every), "program", "group")
    for i, row in enumerate(rows):
        row["features"] |= {"gappy": None if i % 5 == 0 else i % 7, "leak": row["label"]}
    ranks = study("repair", rows).where("feature").set_index("feature")
    table = pd.DataFrame([row["features"] for row in rows])
    labels = np.array([row["label"] for row in rows])

    varied = table.drop(columns=["constant", "leak"])
    classes = varied.groupby(labels)
    expected = ((classes.mean() - varied.mean()) ** 2).sum() / classes.var().sum()
    assert list(ranks.index) == ["leak", *expected.sort_values(ascending=False).index, "constant"]
    assert dict(ranks.fisher[expected.index]) == approx(dict(expected), abs=1e-6)
    assert ranks["rank"]["leak"] == 1
    assert np.isnan(ranks["rank"]["constant"])
    if every == 2:  # with even classes, the F statistic is the score times the number of rows
        whole = ["strong", "weak", "noise"]
        assert list(24 * ranks.fisher[whole]) == approx(
            list(f_classif(table[whole], labels)[0]), abs=1e-4
        )


def timed_bugs():
    rows = without(bugs(28, every=2), "program", "group")
    for i, row in enumerate(rows):
        if row["label"] and i > 0:
            row |= {"repair_seconds": 1000 * i, "repair_variants": 10 * i}
    return rows


def test_a_budget_relabels_and_leaves_out_repairs_of_unknown_cost(study, fixcast, tmp_path):
    rows = timed_bugs()
    result = study("repair", rows, "--budgets", "4h,1h", "--variants", "200")
    assert result.one("budget", unit="variants", balance="none")["positives"] == 10
    assert "within 3600 seconds the table has only 1 of" in result.page.text

    relabelled = [row | {"label": int(row.get("repair_seconds", 1e9) <= 14400)} for row in rows[1:]]
    table = write_jsonl(tmp_path / "relabelled.jsonl", relabelled)
    for balance in ("none", "ensemble"):
        got = result.one("budget", unit="seconds", balance=balance)
        expected = fixcast("evaluate", table, "--trees", 5, "--balance", balance).rows[0]
        assert (got["budget"], got["rows"], got["positives"]) == (14400, 27, 7)
        assert (got["f1"], got["auc"]) == (expected["f1"], expected["auc"])


def test_budgets_are_the_papers_hours_but_never_above_the_tables_own(study):
    rows = [row | {"repair_budget": 5 * 3600} for row in without(timed_bugs(), "repair_variants")]
    result = study("repair", rows)
    assert list(result.where("budget", balance="none").budget) == [3 * 3600, 4 * 3600, 5 * 3600]
    assert (
        "does not say how many variants" in result.one("unanswered", question="variants")["message"]
    )
    result = study("repair", rows, "--budgets", "6h")
    assert result.where("budget").empty
    assert "is above the 18000" in result.page.text


def test_more_and_better_chosen_labels_teach_more(study):
    rows = without(bugs(200, every=2), "program", "group")
    for i, row in enumerate(rows):  # only rows near the boundary say where it lies
        row |= {"label": int(i >= 170), "features": {"x": i}}
    rows += [{"id": f"new-{x}", "label": None, "features": {"x": x}} for x in (3, 199, 169.4)]
    result = study("repair", rows)

    sizes = result.where("training-size")
    assert list(sizes.rows) == list(range(40, 181, 20))
    assert set(sizes.samples) == {100}
    assert sizes.f1.iloc[-1] > sizes.f1.iloc[0]
    chosen, drawn = (result.where("active-learning", strategy=s) for s in ("uncertain", "random"))
    assert list(chosen.share) == [0.1, 0.12, 0.14, 0.16, 0.18, 0.2]
    assert chosen.f1.iloc[0] == drawn.f1.iloc[0]
    assert chosen.f1.iloc[-1] > drawn.f1.iloc[-1]
    assert result.where("next").id[0] == "new-169.4"


def test_twins_flatter_stratified_folds_only(study):
    originals = without(bugs(24, signal=0, every=2), "program")
    result = study("repair", [row | {"group": row["id"]} for row in originals for _ in range(4)])
    assert result.one("score", folds="stratified", balance="ensemble")["auc"] > 0.95
    assert result.where("training-size").auc.max() < 0.7
    assert result.page.heading == "This table does not show that repair can be forecast"
    assert "does not name two programs" in result.page.text


def test_the_shipped_benchmark_gives_a_page_that_says_what_it_lacks(fixcast):
    table = ROOT / "corpus/data/genprog105.csv"
    page = Page(
        fixcast("study", "repair", table, "--trees", 1, "--features", "paper", "-o", "-").out
    )
    assert "of these 99 bugs" in page.text
    assert "For most bugs the table lacks" in page.text
    assert "does not say how long most repairs took" in page.text
    assert "nothing on this page reproduces them" in page.text


def history(n_projects=1, n_releases=7, n_files=12, seed=0):
    """Files keep their labels, which their metrics do not show. Most fixes come late."""
    random = np.random.default_rng(seed)
    rows = []
    for project in range(n_projects):
        fixed_at = [3, n_releases + 1, n_releases + 1, None, 5]
        looks = random.normal(size=(n_files, 3))
        for release in range(1, n_releases + 1):
            for file, look in enumerate(looks):
                fix = fixed_at[file] if file < len(fixed_at) else 0
                label = int(fix is None or release < fix)
                now = (10 + look + random.normal(0, 0.3, 3)).round(2)
                rows.append(
                    {
                        "program": f"role-{project}",
                        "release": release,
                        "file": f"{file}.yml",
                        "label": label,
                        "known_release": fix if label else None,
                        "features": dict(
                            zip(["verticesCount", "edgesCount", "lines_code"], now, strict=True)
                        ),
                    }
                )
    return rows


def test_walk_forward_scores_agree_with_scikit_learn(study):
    rows = history()
    result = study("defects", rows)
    table = pd.json_normalize(rows).rename(columns=lambda name: name.removeprefix("features."))
    graph = ["verticesCount", "edgesCount"]
    for labels in ("known", "hindsight"):
        for release in range(2, 8):
            past, now = table[table.release < release], table[table.release == release]
            taught = past.label & ((past.known_release <= release) | (labels == "hindsight"))
            scaler = MinMaxScaler().fit(past[graph])
            model = GaussianNB().fit(scaler.transform(past[graph]), taught)
            for learner, sets, says in [
                ("bayes", "pdg", model.predict(scaler.transform(now[graph]))),
                ("copy-last-label", None, taught[past.release == release - 1]),
                ("file-length", None, now.lines_code > now.lines_code.median()),
            ]:
                got = result.one(
                    "release-score", labels=labels, release=str(release), learner=learner, sets=sets
                )
                assert got["mcc"] == approx(metrics.matthews_corrcoef(now.label, says), abs=1e-6)
                for average in ("micro", "macro"):
                    expected = metrics.f1_score(now.label, says, average=average)
                    assert got[f"f1_{average}"] == approx(expected, abs=1e-6)

    overlap = result.one("overlap", labels="hindsight")
    recalls = result.where("release-score", labels="hindsight", learner="forest", sets="pdg").recall
    positives = table[table.release > 1].groupby("release").label.sum().values
    assert overlap["positives"] == positives.sum()
    assert overlap["both"] + overlap["only_first"] == round((recalls * positives).sum())
    assert result.one("study")["future_share"] == approx(1 - 2 / 24, abs=1e-6)


def wilcoxon_p(differences):
    differences = differences[differences != 0]
    if len(differences) > 50:
        return stats.wilcoxon(differences, method="approx").pvalue
    if len(differences) < 2:
        return 1
    if len(set(abs(differences))) == len(differences):
        return stats.wilcoxon(differences, method="exact").pvalue
    ranks = stats.rankdata(abs(differences)) * np.sign(differences)
    options = {"permutation_type": "samples", "vectorized": True, "random_state": 0}
    return approx(
        stats.permutation_test([ranks], np.sum, **options).pvalue,
        abs=1e-9 if len(ranks) < 14 else 0.03,
    )


@pytest.mark.filterwarnings("ignore:Precision loss")  # a baseline may score the same everywhere
@pytest.mark.parametrize(("n_projects", "n_releases"), [(1, 12), (2, 40), (9, 4)])
def test_statistics_agree_with_scipy(study, n_projects, n_releases):
    result = study("defects", history(n_projects, n_releases, 10), "--test-releases", "all")
    kind = "project-score" if n_projects >= 8 else "release-score"
    tests = result.where("comparison", labels="hindsight").replace({np.nan: None})
    assert dict(tests.groupby("question").size()) == {"hypothesis": 4, "learners": 10, "hybrids": 3}

    for test in tests.itertuples():
        a = result.where(kind, labels="hindsight", sets=test.sets, learner=test.learner).mcc.values
        b = result.where(
            kind, labels="hindsight", sets=test.other_sets, learner=test.other_learner
        ).mcc.values
        assert (
            test.n == len(a) == (n_projects if n_projects >= 8 else n_projects * (n_releases - 1))
        )
        expected = wilcoxon_p((a - b).round(6))
        assert test.p == (approx(expected) if np.isscalar(expected) else expected)
        assert test.p_adjusted == approx(min(1, test.p * test.tests))
        t = stats.ttest_ind(a, b).statistic
        assert test.cohens_d == approx(t * np.sqrt(2 / len(a)), abs=1e-5)
        u = stats.mannwhitneyu(a, b).statistic
        assert test.cliffs_delta == approx(2 * u / len(a) ** 2 - 1, abs=1e-6)

        spread = result.one(
            "spread", labels="hindsight", sets=test.sets, learner=test.learner, score="mcc"
        )
        got = [spread[name] for name in ("mean", "deviation", "minimum", "median", "maximum")]
        assert got == approx([a.mean(), a.std(ddof=1), a.min(), np.median(a), a.max()], abs=2e-6)


def telling_history(is_known):
    """The graph shows the label. A defect is fixed in the next release, or only after the last."""
    random = np.random.default_rng(3)
    return [
        {
            "release": release,
            "file": f"{file}.yml",
            "label": (label := int((file + release) % 3 == 0)),
            "known_release": release + 1 if label and is_known else None,
            "features": {"verticesCount": 9 * label + random.random()}
            | {
                name: random.random()
                for name in ("edgesCount", "lines_code", "delta_lines_code", "additions")
            },
        }
        for release in range(1, 13)
        for file in range(9)
    ]


def test_the_verdict_rests_on_known_labels(study):
    result = study("defects", telling_history(is_known=True))
    assert result.page.heading == "Graph metrics seem to help"
    assert len(result.where("score", labels="known", learner="forest")) == 15
    assert result.where("comparison", question="hybrids").tests[0] == 105
    shares = result.where("selection", labels="known").set_index("feature").share
    assert shares["verticesCount"] == 1
    assert shares["edgesCount"] < 0.5

    result = study("defects", telling_history(is_known=False))
    assert result.page.heading.startswith("Graph metrics seem to help only in hindsight")
    assert set(result.where("score", labels="known", baseline=False).mcc) == {0}


def test_only_projects_with_graphs_are_tested_and_enough_of_them_give_proof(study):
    rows = [row | {"program": f"role-{i}"} for i in range(8) for row in telling_history(True)[:27]]
    rows += [row | {"program": "c", "features": {"lines_code": 1}} for row in rows[:27]]
    result = study("defects", rows, "--features", "verticesCount,lines_code")
    assert result.page.heading == "Graph metrics help"
    assert set(result.where("spread", score="mcc").n) == {8}
    assert "no release could be tested in 1 of the 9 projects" in result.page.text


def test_a_table_without_graphs_or_dates_says_what_it_cannot_answer(study):
    rows = without(telling_history(is_known=True), "known_release")
    result = study("defects", rows, "--features", "additions", "--test-releases", 3)
    assert set(result.where("unanswered").question) == {"known", "graph", "overlap", "hybrids"}
    assert set(result.where("score").labels) == {"hindsight"}
    assert set(result.where("release-score").release) == {"2", "7", "12"}
    assert result.page.text.count("Not answered") == 4


@pytest.mark.parametrize("name", ["repair", "defects"])
def test_a_page_stands_alone_and_keeps_text_as_text(study, name):
    rows = bugs(24, signal=0) if name == "repair" else history()
    for i, row in enumerate(rows):
        row |= {"id": f"{HOSTILE}{i}", "program": HOSTILE, "label_source": HOSTILE}
        row["features"][HOSTILE] = i % 5
    page = study(name, rows).page
    assert HOSTILE in page.text
    assert "svg" in page.tags
    assert not {"script", "link", "img", "iframe"} & set(page.tags)
    assert all(value.startswith("#") for key, value in page.attributes if key in ("href", "src"))
    assert not re.search(r"\bnan\b|\binf\b|\(null\)|url\(", page.text + str(page.attributes))


def test_records_go_where_they_are_asked_for(fixcast, tmp_path):
    table = write_jsonl(tmp_path / "table.jsonl", history(n_releases=3))
    command = ["study", "defects", table, "--trees", 3]
    piped = fixcast(*command).rows
    assert fixcast(*command, "-o", tmp_path / "r.html", "--format", "jsonl").rows == piped
    assert (tmp_path / "r.html").read_text().startswith("<!DOCTYPE html>")
    fixcast(*command, "-o", tmp_path / "r.csv")
    saved = pd.read_csv(tmp_path / "r.csv")
    assert list(saved.mcc.dropna()) == [r["mcc"] for r in piped if r.get("mcc") is not None]


@pytest.mark.parametrize(
    ("name", "rows", "options", "message"),
    [
        ("repairs", bugs(), [], "there is no study 'repairs'"),
        ("repair", bugs(9), [], "needs 5 usable rows of each label, but 3 have 1"),
        ("repair", history(), [], "Use `fixcast study defects`"),
        ("repair", [row | {"trial": 1} for row in bugs()], [], "these rows are trials"),
        ("repair", without(bugs(), "group"), ["--folds", "grouped"], "need a `group`"),
        ("repair", bugs(), ["--balance", "smote"], "--balance does not apply"),
        ("repair", bugs(), ["--budgets", "soon"], "such as 30s,5m,2h"),
        ("repair", bugs(), ["--records", "old.html"], "the same place"),
        ("repair", bugs(), ["--records", "table.jsonl"], "would be lost"),
        ("defects", bugs(), [], "needs a `release` in every row"),
        ("defects", history(n_releases=1), [], "two releases"),
        ("defects", history(), ["--variants", "5"], "--variants does not apply"),
    ],
)
def test_a_refusal_names_its_cause_and_spares_the_old_page(
    fixcast, tmp_path, name, rows, options, message
):
    write_jsonl(tmp_path / "table.jsonl", rows)
    (tmp_path / "old.html").write_text("old")
    result = fixcast(
        "study", name, "table.jsonl", "-o", "old.html", *options, status=2, cwd=tmp_path
    )
    assert message in result.err
    assert (tmp_path / "old.html").read_text() == "old"
