"""As time_forest.c, for the forest of the module that is named last: sklearn or sklearnex."""

import importlib
import math
import os
import sys
from time import perf_counter

import numpy as np

n_columns, n, n_trees, repeats = map(int, sys.argv[2:6])
cells = np.fromfile(sys.argv[1], np.float32).reshape(-1, n_columns + 1)
values, labels = np.ascontiguousarray(cells[:, :-1]), cells[:, -1].astype(int)
learner = importlib.import_module(f"{sys.argv[6]}.ensemble").RandomForestClassifier
fitting = scoring = math.inf

for _ in range(repeats):
    forest = learner(
        n_estimators=n_trees,
        max_features=n_columns.bit_length(),
        n_jobs=int(os.environ["OMP_NUM_THREADS"]),
        random_state=1,
    )
    start = perf_counter()
    forest.fit(values[:n], labels[:n])
    middle = perf_counter()
    forest.predict_proba(values[:n])
    scoring = min(scoring, perf_counter() - middle)
    fitting = min(fitting, middle - start)
print(fitting, scoring, np.mean((forest.predict_proba(values[n:])[:, 1] - labels[n:]) ** 2))
