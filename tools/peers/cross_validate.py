"""scikit-learn's side of `fixcast evaluate`: ten stratified folds of a CSV table with its label
last. Prints the pooled AUC. With a MODEL, it is the side of `train` or `predict` instead.

Usage: cross_validate.py TABLE JOB [train|predict MODEL]
"""

import pickle
import sys

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler


def forest(**settings):
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(max_features=5, **settings)


def make_model(job):
    """Imports only what the job needs, since the whole process is timed."""
    from sklearn.naive_bayes import GaussianNB

    if job == "forest":
        return forest(n_estimators=300)
    if job == "ensemble":
        from imblearn.ensemble import BalancedBaggingClassifier

        return BalancedBaggingClassifier(forest(n_estimators=10), 100, bootstrap=False)
    if job in ("j48", "cart"):
        from sklearn.tree import DecisionTreeClassifier

        return DecisionTreeClassifier(criterion="entropy" if job == "j48" else "gini")
    if job in ("linear", "rbf"):
        from sklearn.svm import SVC

        return make_pipeline(MinMaxScaler(), SVC(kernel=job))
    if job == "logistic":
        from sklearn.linear_model import LogisticRegression

        return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    if job in ("adasyn", "nearmiss"):
        from imblearn import over_sampling, pipeline, under_sampling

        sampler = over_sampling.ADASYN() if job == "adasyn" else under_sampling.NearMiss()
        return pipeline.make_pipeline(sampler, GaussianNB())
    if job == "select":
        from sklearn.feature_selection import RFECV

        return RFECV(make_model("cart"), scoring="matthews_corrcoef")
    if job == "tune":
        from sklearn.model_selection import RandomizedSearchCV

        choices = {"max_depth": range(2, 65), "min_samples_leaf": range(1, 17)}
        return RandomizedSearchCV(
            make_model("cart"), choices, n_iter=20, scoring="matthews_corrcoef"
        )
    return GaussianNB()


cells = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
values, labels = cells[:, :-1], cells[:, -1].astype(int)
is_svm = sys.argv[2] in ("linear", "rbf")
method = "decision_function" if is_svm else "predict_proba"
if sys.argv[3:4] == ["train"]:
    with open(sys.argv[4], "wb") as file:
        pickle.dump(make_model(sys.argv[2]).fit(values, labels), file)
elif sys.argv[3:4] == ["predict"]:
    with open(sys.argv[4], "rb") as file:
        np.savetxt(sys.stdout, getattr(pickle.load(file), method)(values))
else:
    folds = StratifiedKFold(10, shuffle=True, random_state=1)
    forecasts = cross_val_predict(make_model(sys.argv[2]), values, labels, cv=folds, method=method)
    print(roc_auc_score(labels, forecasts if is_svm else forecasts[:, 1]))
