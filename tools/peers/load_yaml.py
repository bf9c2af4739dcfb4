"""Parses each file with PyYAML's C loader, and builds no values.

Usage: load_yaml.py FILE...
"""

import contextlib
import sys

import yaml

for path in sys.argv[1:]:
    with open(path, "rb") as file, contextlib.suppress(yaml.YAMLError):
        list(yaml.compose_all(file, yaml.CSafeLoader))
