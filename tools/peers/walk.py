"""scikit-learn's side of one question in `fixcast study defects`: a forest of 30 trees on each
union of the four sets, at five releases, with hindsight labels only.

Usage: walk.py TABLE.csv FEATURES.csv
"""

import itertools
import sys

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

SETS = ("pdg", "ico", "delta", "process")

rows = pd.read_csv(sys.argv[1], low_memory=False).dropna(subset="label")
features = pd.read_csv(sys.argv[2])
releases = sorted(set(rows.release))
for place in np.linspace(1, len(releases) - 1, 5).round().astype(int):
    earlier, tested = rows[rows.release < releases[place]], rows[rows.release == releases[place]]
    for size in range(1, len(SETS) + 1):
        for union in itertools.combinations(SETS, size):
            names = rows.columns.intersection(features.name[features.set.isin(union)])
            forest = RandomForestClassifier(30, criterion="entropy", max_features="log2")
            forest.fit(earlier[names].fillna(0), earlier.label)
            forest.predict_proba(tested[names].fillna(0))
