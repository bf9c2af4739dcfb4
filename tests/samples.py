"""Seeded tables for the tests of learning."""

import random

import numpy as np


def make_rows(n, seed=1, bias=0.0):
    chance = random.Random(seed)
    rows = []
    for i in range(n):
        features = {
            "a": round(chance.gauss(0, 1), 4),
            "b": chance.randint(0, 5),
            "c": chance.randint(0, 150),
            "d": round(chance.random(), 4),
        }
        signal = features["a"] + (features["b"] > 2) - features["c"] / 150 + chance.gauss(bias, 0.5)
        fields = {
            "id": f"r{i}",
            "label": int(signal > 0),
            "group": f"g{i % 37}",
            "program": f"p{i % 3}",
        }
        rows.append(fields | {"features": features})
    return rows


def arrays(rows):
    values = np.array([list(row["features"].values()) for row in rows])
    return values, np.array([row["label"] for row in rows])
