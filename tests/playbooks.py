"""Writes Ansible projects, and reads a graph in the plainest way, for the Ansible tests."""

import json
import textwrap
from collections import defaultdict

import yaml


def write(folder, files):
    """Each value is a text, which is dedented, or else data to be written as YAML."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_text(textwrap.dedent(content).removeprefix("\n"))
        else:
            path.write_text(yaml.safe_dump(content, sort_keys=False))
    return folder


def play(*tasks, **keywords):
    return [{"hosts": "all", **keywords, "tasks": list(tasks)}]


def say(name, message="hello", **keywords):
    return {"name": name, "debug": {"msg": message}, **keywords}


class Graph:
    def __init__(self, text):
        data = json.loads(text)
        self.nodes, self.edges = data["nodes"], data["edges"]
        self.entry_points = [(entry["kind"], entry["path"]) for entry in data["entry_points"]]
        self.diagnostics = data["diagnostics"]
        self.inputs = defaultdict(list)
        for edge in self.edges:
            if edge["kind"] not in ("Order", "Notifies"):
                self.inputs[edge["to"]].append(edge)

    def of_kind(self, kind):
        return [node for node in self.nodes if node["kind"] == kind]

    def task(self, name):
        (task,) = (node for node in self.of_kind("Task") if node["name"] == name)
        return task

    def variables(self, name):
        return [node for node in self.of_kind("Variable") if node["name"] == name]

    def slice(self, roots, passes=lambda node: True):
        found, pending = set(), list(roots)
        while pending:
            node = pending.pop()
            if node not in found:
                found.add(node)
                if passes(node):
                    pending += [edge["from"] for edge in self.inputs[node]]
        return found

    def behind(self, task_name):
        """The variables in a task's slice."""
        nodes = [self.nodes[node] for node in sorted(self.slice([self.task(task_name)["id"]]))]
        return [node for node in nodes if node["kind"] == "Variable"]

    def names_behind(self, task_name):
        return {node["name"] for node in self.behind(task_name)}

    def keywords(self, task_name):
        edges = self.inputs[self.task(task_name)["id"]]
        return {edge["keyword"]: self.nodes[edge["from"]] for edge in edges if "keyword" in edge}

    def pairs(self, kind):
        return sorted(
            (self.nodes[edge["from"]]["name"], self.nodes[edge["to"]]["name"])
            for edge in self.edges
            if edge["kind"] == kind
        )

    def places(self):
        return [(item["file"], item["line"]) for item in self.diagnostics]


def graph_of(fixcast, folder, files=None, status=0):
    return Graph(fixcast("graph", write(folder, files or {}), status=status).out)


def rows_of(fixcast, folder, files=None, status=0):
    rows = fixcast("extract", write(folder, files or {}), status=status).rows
    return {row["file"]: row for row in rows}
