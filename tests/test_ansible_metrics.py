"""The 63 metrics, against plain definitions worked out from the graph and from PyYAML."""

import json
import math
import random
import re
import subprocess
from collections import Counter, defaultdict

import pytest
import yaml
from playbooks import graph_of, play, rows_of, say, write

NAMES = [f"v{i}" for i in range(6)]


def random_task(chance, includes, depth=0):
    def name():
        return chance.choice(NAMES)

    def value():
        return chance.choice(
            [1, f"{{{{ {name()} }}}}", [f"{{{{ {name()} | random }}}}", f"a {{{{ {name()} }}}}"]]
        )

    kind = chance.random()
    if kind < 0.15 and depth < 2:
        parts = ["block", *chance.sample(["rescue", "always"], chance.randint(0, 2))]
        task = {
            part: [random_task(chance, includes, depth + 1) for _ in range(chance.randint(1, 3))]
            for part in parts
        }
    elif kind < 0.3 and includes:
        task = {chance.choice(["include_tasks", "import_tasks"]): chance.choice(includes)}
    elif kind < 0.5:
        task = {"set_fact": {name(): value() for _ in range(2)}}
    else:
        task = {"debug": {"msg": value()}}
        extras = {"register": name(), "loop": value(), "notify": "h", "until": name()}
        task |= {key: extra for key, extra in extras.items() if chance.random() < 0.3}
    extras = {"when": f"{name()} is defined and not {name()}", "vars": {name(): value()}}
    return task | {key: extra for key, extra in extras.items() if chance.random() < 0.25}


def random_role(chance):
    files = {"defaults/main.yml": {"v0": 1, "v1": "{{ v0 }}", "v2": "{{ v1 }} {{ v3 }}"}}
    files["handlers/main.yml"] = [say("h", "{{ v4 }}", register="v5"), say("i", listen="h")]
    names = ["main.yml", "a.yml", "b.yml", "c.yml"]
    for i, name in enumerate(names):
        n_tasks = chance.randint(1, 6)
        files[f"tasks/{name}"] = [random_task(chance, names[i + 1 :]) for _ in range(n_tasks)]
    return files


def written_tasks(nodes):
    for node in nodes:
        parts = [value for key, value in node.value if key.value in ("block", "rescue", "always")]
        if not parts:
            yield node
        for part in parts:
            yield from written_tasks(part.value)


def roots_by_task(graph, folder):
    """A task's nodes are its Task nodes and the facts that lie between its lines."""
    roots = defaultdict(set)
    starts = {}
    for node in graph.nodes:
        if node["kind"] == "Task" or node.get("scope_level") == 18:
            file = node["file"]
            if file not in starts:
                tasks = written_tasks(yaml.compose((folder / file).read_text()).value)
                starts[file] = [task.start_mark.line + 1 for task in tasks]
            roots[file, max(line for line in starts[file] if line <= node["line"])].add(node["id"])
    return roots


def plain_fans(graph, roots):
    producer = {n: task for task in roots for n in roots[task] if "version" in graph.nodes[n]}
    fans = Counter()
    for task, own in roots.items():
        near = graph.slice(own, lambda n, own=own: n in own or "version" not in graph.nodes[n])
        direct = {producer[n] for n in near if n in producer}
        for other in {producer[n] for n in graph.slice(own) if n in producer}:
            if other[0] != task[0]:
                kind = "direct" if other in direct else "indirect"
                fans.update([(other[0], f"{kind}FanIn"), (task[0], f"{kind}FanOut")])
    return fans


def plain_metrics(graph, file, tasks, n_lines):
    slices = [graph.slice(own) for own in tasks]
    counts = Counter(node for nodes in slices for node in nodes)
    n_edges = sum(edge["from"] in counts and edge["to"] in counts for edge in graph.edges)
    sums = Counter()
    for own, nodes in zip(tasks, slices, strict=True):
        named = [graph.nodes[n] for n in nodes if graph.nodes[n]["kind"] in ("Task", "Variable")]
        variables = [node for node in named if node["kind"] == "Variable"]
        lines = [node["line"] for node in named if node.get("file") == file]
        n_outputs = sum(node["id"] in own for node in variables)
        sums["names"] += len({node["name"] for node in variables})
        sums["span"] += (max(lines) - min(lines)) / n_lines
        sums["outputs"] += n_outputs
        sums["inputs"] += n_outputs * (n_outputs == len(own))
        sums["inputs"] += sum(edge["kind"] == "Keyword" for n in own for edge in graph.inputs[n])
        sums["inputs"] += sum(
            node["scope_level"] not in (15, 16, 20) and node["id"] not in own for node in variables
        )
    return {
        "taskCoverage": counts.total() / len(counts) / len(slices),
        "taskIdentifier": sums["names"] / len(slices),
        "taskSpatial": sums["span"] / len(slices),
        "verticesCount": len(counts),
        "edgesCount": n_edges,
        "edgesToVerticesRatio": n_edges / len(counts),
        "pdgVerticesSum": counts.total(),
        "maxPdgVertices": max(map(len, slices)),
        "lackOfCohesion": sum(count > 1 for count in counts.values()),
        "globalInput": sums["inputs"],
        "globalOutput": sums["outputs"],
    }


@pytest.mark.parametrize("seed", range(3))
def test_graph_metrics_equal_plain_slices(fixcast, tmp_path, seed):
    chance = random.Random(seed)
    for i in range(12):
        write(tmp_path / f"r{i}", random_role(chance))
    graph, rows = graph_of(fixcast, tmp_path), rows_of(fixcast, tmp_path)
    roots = roots_by_task(graph, tmp_path)
    fans = plain_fans(graph, roots)

    assert {kind for _, kind in fans} >= {"directFanIn", "indirectFanOut"}
    for file in {file for file, _ in roots}:
        text = (tmp_path / file).read_text()
        tasks = [own for task, own in roots.items() if task[0] == file]
        expected = plain_metrics(graph, file, tasks, text.count("\n"))
        expected["taskCount"] = len(list(written_tasks(yaml.compose(text).value)))
        for name in ("directFanIn", "indirectFanIn", "directFanOut", "indirectFanOut"):
            expected[name] = fans[file, name]
        found = {name: rows[file]["features"][name] for name in expected}
        assert found == pytest.approx(expected, abs=1e-6), file


def words_in(value):
    if isinstance(value, dict):
        return [word for key, item in value.items() for word in (key, *words_in(item))]
    if isinstance(value, list):
        return [word for item in value for word in words_in(item)]
    return str(value).split() if value else []


def test_words_equal_those_of_pyyaml(fixcast, tmp_path):
    chance = random.Random(1)
    scalars = (
        "yes Off ~ 0 0.0 010 8 0x8 0b1000 08 1_0 +8 -8 1:30 90 1.50 1.5 .5 1e3 1.0e+3 1000.0 y"
    )
    scalars = [*scalars.split(), "'8'", "''", "a  b", '"a\\tb\\u00a0c"', "True", "[8, {a: b}]"]
    for i in range(40):
        lines = [f"k{k}: {chance.choice(scalars)}\n" for k in range(chance.randint(1, 12))]
        write(tmp_path, {f"group_vars/{i}.yml": "".join(lines) + "8: x\n"})

    for file, row in rows_of(fixcast, tmp_path).items():
        words = words_in(yaml.safe_load((tmp_path / file).read_text()))
        shares = [count / len(words) for count in Counter(words).values()]
        assert row["features"]["num_tokens"] == len(words), file
        assert row["features"]["text_entropy"] == round(-sum(p * math.log2(p) for p in shares), 2)


PLAYBOOK = """
    ---
    # FIXME: split this up
    - import_playbook: other.yml
    - hosts: all
      vars: {size: "{{ 2 * 3 }}", url: "http://a/#TODO"}
      vars_prompt:
        - {name: secret, prompt: Password}
      roles: [web, {role: db, when: wanted | bool}]

      tasks:
        - name: Key for {{ user }}  # theirs
          ansible.posix.authorized_key:
            key: "{{ lookup('file', 'a|b') | trim }}"
          when: found.stat.path is not defined
        - block:
            - lineinfile: path=/a regexp=^b mode=0600
              ignore_errors: yes
              register: line
            - ansible.builtin.shell: ls
              args: {chdir: /}
              with_items: "{{ q('env', 'A') }}"
              failed_when: [a >= 1 or b, false]
          rescue:
            - uri: {url: x}
      handlers:
        - service_facts:
        - gce:
        - ansible.builtin.include_role: {name: web}
        - file: {src: a, dest: b}
"""


def test_structural_metrics(fixcast, tmp_path):
    rows = rows_of(fixcast, tmp_path, {"site.yml": PLAYBOOK, "other.yml": "- hosts: db\n"})
    expected = """
        lines_code=26 lines_blank=1 lines_comment=2 suspicious_comments=1 conditions=4 decisions=3
        deprecated_keywords=1 math_operations=1 avg_play_size=25 avg_task_size=2 authorized_key=1
        blocks=1 block_error_handling=1 commands=1 deprecated_modules=1 distinct_modules=8
        external_modules=2 fact_modules=1 file_exists=1 file_mode=1 file_modules=1 filters=2
        ignore_errors=1 import_playbook=1 import_role=0 import_tasks=0 include=0 include_role=1
        include_tasks=0 include_vars=0 lookups=2 loops=1 names_with_vars=1 parameters=10 paths=3
        plays=1 prompts=1 regex=1 roles=2 tasks=8 unique_names=3 uri=1 vars=3
    """
    expected = {name: int(n) for name, n in re.findall(r"(\w+)=(\d+)", expected)}
    found = {k.removeprefix("num_"): v for k, v in rows["site.yml"]["features"].items()}

    assert len(found) == 63
    assert {name: found[name] for name in expected} == expected


def test_a_long_chain_is_counted_exactly(fixcast, tmp_path):
    """Each task may be skipped and reads the one before, in the same file or the last."""
    n_files, n = 200, 2000
    files = {"tasks/main.yml": "".join(f"- import_tasks: {k}.yml\n" for k in range(n_files))}
    for k in range(n_files):
        files[f"tasks/{k}.yml"] = "".join(
            f"- {{ping: , register: r{i + 1}, when: r{i}}}\n" for i in range(10 * k, 10 * k + 10)
        )
    last = rows_of(fixcast, tmp_path, files)[f"tasks/{n_files - 1}.yml"]["features"]

    assert last["verticesCount"] == last["maxPdgVertices"] == 4 * n + 1
    assert last["edgesCount"] == 4 * n + n * (n - 1) // 2
    assert last["lackOfCohesion"] == 4 * (n - 1) + 1
    assert (last["directFanOut"], last["indirectFanOut"]) == (1, 10 * (n - 10) - 1)


def test_threads_change_nothing(fixcast, tmp_path):
    """Large enough for slices, and the writing of a graph, to be shared out."""
    chance = random.Random(3)
    names = [f"v{i}" for i in range(40)]

    def reading():
        return " ".join(f"{{{{ {name} }}}}" for name in chance.sample(names, 3))

    files = {"group_vars/all.yml": {name: [name, "{{ item }}", "{{ now() }}"] for name in names}}
    for i in range(40):
        tasks = [say(f"t{k}", reading(), register=chance.choice(names)) for k in range(3)]
        tasks += [say(f"u{k}", reading(), when="a", loop=[k], notify="h") for k in range(7)]
        files[f"roles/r{i}/tasks/main.yml"] = tasks
        roles = [f"r{k}" for k in (i, *chance.sample(range(40), 3))]
        files[f"p{i}.yml"] = play(roles=roles, handlers=[say("h", reading())])
    write(tmp_path, files)

    for command in ("extract", "graph"):
        one, many = (fixcast(command, tmp_path, "--jobs", n).out for n in (1, 4))
        assert one == many
    assert len(json.loads(one)["nodes"]) > 20_000


def test_a_commit_gives_the_rows_of_its_checkout(fixcast, tmp_path):
    def git(*arguments):
        settings = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        subprocess.run(["git", "-C", tmp_path, *settings, *arguments], check=True)

    files = {"defaults/main.yml": {"a": 1}, "tasks/main.yml": [say("use", "{{ a }}")]}
    before = rows_of(fixcast, tmp_path, files)
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "Begin")
    write(tmp_path, {"defaults/main.yml": {"a": "{{ b }}"}})
    changes = {row["file"]: row["features"] for row in fixcast("diff", "-C", tmp_path).rows}

    assert fixcast("extract", tmp_path, "--rev", "HEAD").rows == list(before.values())
    assert changes["tasks/main.yml"]["verticesCount"] == 2
