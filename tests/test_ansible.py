"""Reading Ansible: its spellings, its graph, and input that is broken or hostile."""

import json
import os
import random
import subprocess

import pytest
from conftest import DATA, messages
from playbooks import graph_of, play, rows_of, say, write

CASES = sorted((DATA / "ansible").iterdir())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(fixcast, case):
    expected = json.loads((case / "expected.json").read_text())
    graph, rows = graph_of(fixcast, case), rows_of(fixcast, case)

    for file, metrics in expected["ico"].items():
        assert {name: rows[file]["features"][name] for name in metrics} == metrics
    for task in expected["tasks"]:
        node = graph.task(task["name"])
        arguments = [key[5:] for key in graph.keywords(task["name"]) if key.startswith("args.")]
        assert (node["file"], node["action"]) == (task["file"], task["action"])
        assert sorted(arguments) == task["arguments"]
        if "variables_in_slice" in task:
            assert sorted(graph.names_behind(task["name"])) == task["variables_in_slice"]
    for name, files in expected.get("defined_in", {}).items():
        assert sorted(node["file"] for node in graph.variables(name)) == files
    assert [kind for kind, _ in graph.entry_points] in (["playbook"], ["role"])
    assert graph.diagnostics == expected["diagnostics"] == []
    assert not any(map(messages, rows.values()))


EXPRESSIONS = {
    "{{ a.b[c].0.1 | default(d, true) }}": "a c d",
    "{{ a if b else c if d else -e ** 2 }}": "a b c d e",
    "{{ {'k': {'j': a}} }} {{ [b, (c, d)][e:f:2] }}": "a b c d e f",
    "{{ a is not divisibleby b and c not in d }}": "a b c d",
    "{{ 'b }} {{ c' ~ a }} {# d #} {% raw %}{{ e }}{% endraw %}": "a",
    "{{ a | map(attribute='b') | community.general.json_query(query=c) }}": "a c",
    "{% for k, v in a.items() if v > b %}{{ k }}{{ loop.index }}{% endfor %}{{ k }}": "a b k",
    "{%- set x = a -%}{% set n = namespace(i=0) %}{% set n.i = b %}{{ x }}{{ n.i }}": "a b",
    "{% macro m(p, q=a) %}{{ p }}{{ b }}{% endmacro %}{{ m(c) }}": "a b c",
    "{% if a %}1{% elif b %}2{% else %}{{ true or none or range(c) }}{% endif %}": "a b c",
    "{{ lookup('file', '{{ a }}/x', errors=b) }}": "a b",
    "{{ 1.5e-3 + 0x1F + données }}": "données",
}


def test_what_expressions_read(fixcast, tmp_path):
    tasks = [say(text, text) for text in EXPRESSIONS]
    tasks += [
        say("old", when=["{{ a }} == 'x'", "b == '{{ c }}'"]),
        {"name": "assert", "assert": {"that": ["a > 1"], "msg": "b"}},
        {"name": "var", "debug": "var=a.stdout"},
    ]
    graph = graph_of(fixcast, tmp_path, {"site.yml": play(*tasks)})

    for text, names in (EXPRESSIONS | {"old": "a b c", "assert": "a", "var": "a"}).items():
        assert graph.names_behind(text) == set(names.split()), text
    assert graph.diagnostics == []


def test_types_tags_and_merges(fixcast, tmp_path):
    text = """
        - hosts: all
          vars:
            one: &one {a: 1, b: 1}
            two: &two {b: 2, c: 2}
          tasks:
            - name: typed
              ansible.legacy.thing:
                <<: [*one, *two]
                a: yes
                mode: 0644
                time: 1:30
                real: 1_0.50
                quoted: "no"
                tagged: !!str 12
                nothing: ~
                raw: !unsafe "{{ not_read }}"
                deep: !unsafe ["{{ not_read }}"]
    """
    graph = graph_of(fixcast, tmp_path, {"site.yml": text})
    values = {key[5:]: node.get("value") for key, node in graph.keywords("typed").items()}

    assert graph.task("typed")["action"] == "thing"
    assert values == {
        **{"a": True, "b": 1, "c": 2, "mode": 420, "time": 90, "real": 10.5, "quoted": "no"},
        **{"tagged": "12", "nothing": None, "raw": "{{ not_read }}", "deep": None},
    }
    assert graph.of_kind("Expression") == graph.diagnostics == []


def test_free_form_arguments(fixcast, tmp_path):
    words = """a="x y" b={{ f(p=1, q="a b") }} c={% if z %}1 2{% endif %} d='e=f' rest"""
    tasks = [
        {"name": "words", "thing": words, "args": {"a": "lost", "e": 1}},
        {"name": "shell", "shell": "A=1  run {{ x }}\n--b=2 creates=/tmp/x"},
        {"name": "mapping", "local_action": {"module": "copy src=a", "dest": "b"}},
    ]
    graph = graph_of(fixcast, tmp_path, {"site.yml": play(*tasks)})
    given = graph.keywords("words")

    assert sorted(key[5:] for key in given) == ["_raw_params", *"abcde"]
    assert [given[f"args.{key}"]["value"] for key in ("a", "d", "_raw_params")] == [
        *("x y", "e=f", "rest")
    ]
    assert graph.names_behind("words") == {"f", "z"}
    assert sorted(graph.keywords("shell")) == ["args._raw_params", "args.creates"]
    assert "A=1  run {{ x }}\n--b=2" in [node["expr"] for node in graph.of_kind("Expression")]
    assert graph.task("mapping")["action"] == "copy"
    assert sorted(graph.keywords("mapping")) == ["args.dest", "args.src"]


def test_precedence(fixcast, tmp_path):
    """Each variable is defined at its own level, and at every level below."""
    levels = [1, 4, 6, 11, 13, 14, 15, 16, 17, 18, 19, 20]
    at = {level: {f"v{name}": level for name in levels if name >= level} for level in levels}
    reader = say("read", " ".join(f"{{{{ v{level} }}}}" for level in levels), vars=at[16])
    files = {
        "site.yml": [
            {
                **{"hosts": "web", "vars": at[11], "vars_files": ["more.yml"]},
                "roles": [{"role": "shop", **at[19]}],
            }
        ],
        "more.yml": at[13],
        "group_vars/all": at[4],
        "group_vars/web/main.yml": at[6],
        "group_vars/db.yml": at[6],
        "roles/shop/defaults/main.yml": at[1],
        "roles/shop/vars/main.yaml": at[14],
        "roles/shop/vars/late.yml": at[17],
        "roles/shop/tasks/main.yml": [
            {"set_fact": at[18]},
            {"include_vars": "late.yml"},
            {"include_tasks": "read.yml", "vars": at[20]},
        ],
        "roles/shop/tasks/read.yml": [{"block": [reader], "vars": at[15]}],
    }
    read = graph_of(fixcast, tmp_path, files).behind("read")

    assert sorted((node["name"], node["scope_level"]) for node in read) == sorted(
        (f"v{level}", level) for level in levels
    )
    assert [node["file"] for node in read if node["name"] == "v6"] == ["group_vars/web/main.yml"]


def test_lazy_evaluation(fixcast, tmp_path):
    variables = {
        **{"base": "/a", "path": "{{ base }}/x", "paths": ["{{ path }}"]},
        **{"stamp": "{{ now() }}", "unused": "{{ never_read }}"},
    }
    tasks = [
        say("first", "{{ paths }}"),
        say("same", "{{ paths }}"),
        say("rebound", "{{ paths }}", vars={"base": "/b"}),
        say("back", "{{ paths }}"),
        say("early", "{{ stamp }}"),
        say("late", "{{ stamp }}"),
    ]
    graph = graph_of(fixcast, tmp_path, {"site.yml": play(*tasks, vars=variables)})
    value = {task["name"]: graph.keywords(task["name"])["args.msg"]["id"] for task in tasks}

    assert value["first"] == value["same"] == value["back"] != value["rebound"]
    assert value["early"] != value["late"]
    for name in ("path", "paths", "stamp"):
        assert [(v["version"], v["value_version"]) for v in graph.variables(name)] == [
            *((0, 0), (0, 1))
        ]
    impure = [node for node in graph.of_kind("Expression") if node["impure_components"]]
    assert [node["impure_components"] for node in impure] == [["function 'now'"]]
    assert graph.variables("never_read") == []


def test_each_member_of_a_mapping_follows_its_own_inputs(fixcast, tmp_path):
    members = {"fixed": ["{{ a }}"], "moving": ["{{ b }}"], "impure": ["{{ now() }}"]}
    tasks = [say("1", "{{ all }}"), say("2", "{{ all }}"), {"set_fact": {"b": 2}}]
    tasks.append(say("3", "{{ all }}"))
    graph = graph_of(fixcast, tmp_path, {"site.yml": play(*tasks, vars={"all": members})})

    def n_values(key):
        return len({edge["from"] for edge in graph.edges if edge.get("index") == key})

    assert [n_values(key) for key in members] == [1, 2, 3]


def test_order_handlers_and_keywords(fixcast, tmp_path):
    rescued = {
        "block": [say("b"), say("c", notify="topic")],
        "rescue": [say("d")],
        "always": [say("e", loop=[1], register="out", until="out.ok", become=False)],
        "become": True,
    }
    handlers = [say("h", listen="topic"), say("i")]
    site = play(say("a"), rescued, say("f", when="x"), say("g", notify=["i"]), handlers=handlers)
    graph = graph_of(fixcast, tmp_path, {"site.yml": site})

    assert " ".join(map("".join, graph.pairs("Order"))) == "ab bc bd cd ce de ee ef eg fg gh gi hi"
    assert graph.pairs("Notifies") == [("c", "h"), ("g", "i")]
    assert [graph.keywords(name)["become"]["value"] for name in "bde"] == [True, True, False]
    assert graph.names_behind("e") == {"out"}
    assert "until" in graph.keywords("e")


def test_the_later_handler_of_a_name_is_notified(fixcast, tmp_path):
    files = {"site.yml": play(roles=["a", "b"]), "roles/b/tasks/main.yml": [say("t", notify="h")]}
    files |= {f"roles/{role}/handlers/main.yml": [say("h")] for role in "ab"}
    graph = graph_of(fixcast, tmp_path, files)
    notified = [graph.nodes[edge["to"]] for edge in graph.edges if edge["kind"] == "Notifies"]

    assert [node["file"] for node in notified] == ["roles/b/handlers/main.yml"]


def test_roles_and_collections(fixcast, tmp_path):
    files = {
        "galaxy.yml": {"namespace": "acme", "name": "shop"},
        "playbooks/all.yml": [{"import_playbook": "acme.shop.web"}],
        "playbooks/web.yml": play(
            {"include_role": {"name": "acme.shop.db", "tasks_from": "backup"}},
            say("after", "{{ port }} {{ engine }}"),
            roles=["web", "base", "someone.else"],
        ),
        "roles/base/tasks/main.yml": [say("base")],
        "roles/base/defaults/main.yml": {"port": 1},
        "roles/web/meta/main.yml": {"dependencies": [{"role": "base"}]},
        "roles/web/defaults/main/ports.yml": {"port": 2},
        "roles/web/tasks/main.yml": [say("web", "{{ port }}")],
        "roles/web/tasks/forgotten.yml": [say("forgotten", "{{ port }}")],
        "roles/db/defaults/main.yml": {"engine": "x"},
        "roles/db/tasks/backup.yml": [say("backup", "{{ engine }}")],
        "docker-compose.yml": {"services": {}},
        "requirements.yml": [{"name": "someone.else", "version": "1"}],
    }
    graph = graph_of(fixcast, tmp_path, files)
    rows = rows_of(fixcast, tmp_path)

    assert [task["name"] for task in graph.of_kind("Task")] == [
        *("base", "web", None, "backup", "after", "forgotten")
    ]
    for task in ("web", "forgotten"):
        assert [node["file"] for node in graph.behind(task)] == [
            "roles/web/defaults/main/ports.yml"
        ]
    assert [node["scope_level"] for node in graph.behind("backup")] == [1]
    assert [v["scope_level"] for v in graph.behind("after") if v["name"] == "engine"] == [-1]
    assert graph.entry_points[0] == ("playbook", "playbooks/all.yml")
    assert graph.entry_points[-1] == ("tasks", "roles/web/tasks/forgotten.yml")
    assert list(rows) == sorted(name for name in files if "/" in name)
    assert [name for name in rows if messages(rows[name])] == ["roles/web/tasks/forgotten.yml"]


@pytest.mark.parametrize(
    ("include", "reached"),
    [
        ({"include_tasks": "os-{{ ansible_facts['os_family'] | lower }}.yml"}, "os-debian os-suse"),
        ({"include_tasks": "os-{{ unknown }}.yml"}, "os-debian os-other os-suse"),
        ({"import_tasks": "{{ role_path }}/tasks/os-{{ kind }}.yml"}, "os-other"),
        ({"include": "{{ item.f }}", "with_items": [{"f": "a.yml"}, {"f": "b.yml"}]}, "a b"),
        ({"include_tasks": "{{ 'a' if x else 'b' }}.yml"}, "a b"),
        ({"include_tasks": "{{ item }}", "with_fileglob": "os-*r.yml"}, "os-other"),
        ({"include_tasks": "{{ lookup('first_found', search) }}"}, "os-debian os-suse a"),
        ({"include_tasks": "{{ q('first_found', ['{{ z }}-suse.yml', '{{ z }}']) }}"}, "os-suse"),
        ({"include_tasks": "os-{% if x %}a{% else %}b{% endif %}r.yml"}, "os-other"),
        ({"include_tasks": "{{ unknown }}", "name": "placeholder"}, "placeholder"),
    ],
)
def test_computed_includes(fixcast, tmp_path, include, reached):
    search = {"files": ["os-{{ ansible_os_family | lower }}.yml", "a.yml", "b.yml"]}
    names = ["a", "b", "os-debian", "os-other", "os-suse"]
    files = {f"tasks/{name}.yml": [say(name)] for name in names}
    files |= {"tasks/main.yml": [include], "defaults/main.yml": {"kind": "other", "search": search}}
    graph = graph_of(fixcast, tmp_path, files)
    alone = [path for kind, path in graph.entry_points if kind == "tasks"]

    assert [t["name"] for t in graph.of_kind("Task") if t["file"] not in alone] == reached.split()
    assert graph.diagnostics == []


def test_alternatives_do_not_see_each_other(fixcast, tmp_path):
    files = {
        "tasks/main.yml": [{"include_tasks": "{{ ansible_os_family }}.yml"}, say("z", "{{ x }}")],
        "tasks/Debian.yml": [say("d", register="x")],
        "tasks/RedHat.yml": [say("r", "{{ x }}", register="x")],
    }
    graph = graph_of(fixcast, tmp_path, files)

    assert graph.pairs("Order") == [("d", "z"), ("r", "z")]
    assert [node["scope_level"] for node in graph.behind("r") if node["name"] == "x"] == [-1]
    assert {"tasks/Debian.yml", "tasks/RedHat.yml"} <= {v.get("file") for v in graph.behind("z")}


def test_what_is_broken_is_named_and_the_rest_is_analysed(fixcast, tmp_path):
    main = """
        - name: no module
        - just words
        - name: two modules
          ping:
          shell: ls
        - name: bad template
          debug: {msg: "{{ a | }}"}
        - include_tasks: missing.yml
        - include_tasks: broken.yml
        - name: twice
          name: good
          debug: {msg: "{{ self }}"}
          vars: {self: "{{ self }}"}
        - debug:
            msg: {{ unquoted }}
    """
    files = {"tasks/main.yml": main, "tasks/broken.yml": "- ping:\n- a: [\n  - b\n"}
    graph = graph_of(fixcast, tmp_path, files, status=3)
    rows = rows_of(fixcast, tmp_path, status=3)

    assert sorted(graph.places()) == [
        ("tasks/broken.yml", 3),
        *(("tasks/main.yml", line) for line in (1, 2, 5, 7, 8, 11, 13, 15)),
    ]
    assert [task["line"] for task in graph.of_kind("Task")] == [3, 6, 8, 9, 10, 14]
    known = {k: v for k, v in rows["tasks/broken.yml"]["features"].items() if v is not None}
    assert known == {"lines_code": 3, "lines_blank": 0}
    assert None not in rows["tasks/main.yml"]["features"].values()


def test_a_play_without_hosts_keeps_its_tasks(fixcast, tmp_path):
    graph = graph_of(fixcast, tmp_path, {"site.yml": [{"host": "all", "tasks": [say("kept")]}]})

    assert graph.places() == [("site.yml", 1)]
    assert graph.task("kept")


def test_files_as_people_save_them(fixcast, tmp_path):
    text = "---\n# TODO\n- name: é # why\n  shell: |\n    a # no comment\n\n- ping:\n"
    spellings = {"plain": text, "crlf": text.replace("\n", "\r\n"), "marked": "\ufeff" + text}
    spellings |= {"cr": text.replace("\n", "\r"), "open": text[:-1]}
    for name, content in spellings.items():
        (tmp_path / name / "tasks").mkdir(parents=True)
        (tmp_path / name / "tasks/main.yml").write_bytes(content.encode())
    rows = rows_of(fixcast, tmp_path, {"plain/vars/main.yml": "# nothing\n"})
    features = rows["plain/tasks/main.yml"]["features"]

    assert [features[name] for name in ("lines_code", "lines_comment", "num_tasks")] == [4, 2, 2]
    for name in spellings:
        assert rows[f"{name}/tasks/main.yml"]["features"] == features, name
    assert rows["plain/vars/main.yml"]["features"]["num_keys"] == 0


PLAY = "- hosts: all\n  tasks:\n  - ping:\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("site.yml", b"<<<<<<< HEAD\n" + PLAY.encode()),
        ("site.yml", PLAY.encode("utf-16")),
        ("site.yml", b"- {hosts: all, tasks: [\n"),
        ("steps.yml", b"- shell: a: b\n  register: out\n"),
        ("playbooks/site.yml", b"name: a\n" + PLAY.encode()),
    ],
    ids=["conflict", "utf-16", "flow", "tasks", "by-folder"],
)
def test_a_broken_file_outside_a_role_is_named(fixcast, tmp_path, name, content):
    write(tmp_path, {"roles/a/tasks/main.yml": [say("kept")], name: ""})
    (tmp_path / name).write_bytes(content)

    assert "this is not YAML" in messages(rows_of(fixcast, tmp_path, status=3)[name])
    assert name in fixcast("check", tmp_path, status=3).err


def test_other_broken_yaml_is_named_only_where_it_may_be_ansible(fixcast, tmp_path):
    files = {
        "roles/a/tasks/main.yml": [say("kept")],
        "list.yml": "- include: a.yml\n - include: b.yml\n",
        "compose.yml": "services: [\n",
        "chart/templates/ingress.yml": "{{- if .Values.on }}\nspec:\n  hosts:\n  - a\n",
        "hosts.yml": "[web]\none\n[db]\ntwo\n",
        "files/list.yml": "- [\n",
    }

    assert list(rows_of(fixcast, tmp_path, files)) == ["roles/a/tasks/main.yml"]
    rows = rows_of(fixcast, tmp_path, {"site.yml": PLAY}, status=3)
    assert list(rows) == ["list.yml", "roles/a/tasks/main.yml", "site.yml"]
    named = fixcast("check", tmp_path / "compose.yml", status=2)
    assert "compose.yml:1: this is not YAML" in named.err


SIBLINGS = {
    "roles/base/defaults/main.yml": {"stamp": "{{ now() }}"},
    "roles/base/tasks/main.yml": [{"set_fact": {"port": 80}}],
    "roles/shop/web/meta/main.yml": {"dependencies": ["base"]},
    "roles/shop/web/tasks/main.yml": [say("a", "{{ stamp }} {{ port }}"), say("b", "{{ stamp }}")],
    "roles/shop/web/tasks/spare.yml": [say("c")],
    "site.yml": [{"hosts": "all", "roles": ["shop/web"], "become": True}],
}


@pytest.mark.parametrize("is_repository", [False, True])
def test_a_file_has_one_row_however_it_is_named(fixcast, tmp_path, is_repository):
    whole = rows_of(fixcast, tmp_path, SIBLINGS)["roles/shop/web/tasks/main.yml"]["features"]
    role = tmp_path / "roles/shop/web"
    if is_repository:
        subprocess.run(["git", "init", "-q", tmp_path], check=True)

    assert whole["directFanOut"] == 1
    for paths in ([role], [role / "tasks"], [role / "tasks/main.yml"], [tmp_path / "roles"]):
        assert whole in [row["features"] for row in fixcast("extract", *paths).rows], paths
    rows = rows_of(fixcast, role)
    assert list(rows) == ["meta/main.yml", "tasks/main.yml", "tasks/spare.yml"]
    assert rows["tasks/spare.yml"]["diagnostics"][0]["file"] == "tasks/spare.yml"
    assert fixcast("check", role, status=1).row["variable"] == "stamp"


def test_roles_of_two_projects_all_give_rows(fixcast, tmp_path):
    names = [f"{project}/roles/web/tasks/main.yml" for project in "ab"]
    write(tmp_path, {name: [say("a")] for name in names})

    for paths in (names, ["a/roles/web", "b/roles/web"]):
        assert [row["file"] for row in fixcast("extract", *paths, cwd=tmp_path).rows] == names


@pytest.mark.parametrize("repository", ["roles/shop", "."], ids=["cloned", "ignored"])
def test_a_role_that_git_keeps_apart_is_its_own_project(fixcast, tmp_path, repository):
    write(tmp_path, SIBLINGS | {".gitignore": "roles/shop/\n"})
    subprocess.run(["git", "init", "-q", tmp_path / repository], check=True)
    role = tmp_path / "roles/shop/web"

    assert rows_of(fixcast, role)["tasks/main.yml"]["features"]["directFanOut"] == 0
    assert "not followed: base" in fixcast("check", role).err


def test_lines_are_those_of_an_editor(fixcast, tmp_path):
    text = '- debug: {msg: "a\u2028 b\x85 c"}\n- ping:\n- ping: [\n'
    broken = graph_of(fixcast, tmp_path, {"tasks/main.yml": text, "tasks/b.yml": [say("b")]}, 3)
    graph = graph_of(fixcast, tmp_path, {"tasks/main.yml": text.replace("[", "")})

    assert broken.places() == [("tasks/main.yml", 3)]
    assert [task["line"] for task in graph.of_kind("Task")] == [1, 2, 3, 1]


def test_comments_between_an_anchor_and_its_value(fixcast, tmp_path):
    text = (
        "a: &a # one\n  b\nc: !unsafe # two\n  | # three\n  # text\nd: &d '# text'\ne: &e\n# four\n"
    )
    rows = rows_of(fixcast, tmp_path, {"vars/main.yml": text})

    assert rows["vars/main.yml"]["features"]["lines_comment"] == 4


def test_values_that_ansible_loads_and_libyaml_alone_does_not(fixcast, tmp_path):
    words = "\U0001f600 \\ud83d é"
    files = {"vars/main.json": json.dumps({"a": words}), "defaults/main.yml": "b: ! 12\n"}
    graph = graph_of(fixcast, tmp_path, files)

    assert [node["value"] for node in graph.of_kind("ScalarLiteral")] == [12, words]


def doubling(name, line, n=40):
    return "".join(line.format(this=f"{name}{i + 1}", last=f"{name}{i}") for i in range(n))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a0: &a0 [x]\n" + doubling("a", "{this}: &{this} [*{last}, *{last}]\n"), "1,000,000"),
        ("a0: &a0 {k: x}\n" + doubling("a", "{this}: &{this} {{<<: [*{last}, *{last}]}}\n"), "1,0"),
        ("a: &a [*a]\n", "alias"),
        ("a: " + "[" * 100_000, "100 deep"),
        ("a0: &a0 x\n" + doubling("a", "{this}: &{this} [*{last}]\n", 200), "100 deep"),
        ("a: \udcff\n", "UTF-8"),
        ("a: b\0c\n", "UTF-8"),
        ("".join(f"%TAG !t{i}! a\n" for i in range(50_000)) + "---\na: b\n", "%TAG"),
    ],
    ids=["aliases", "merges", "alias-cycle", "nesting", "nesting-by-alias", "bytes", "nul", "tags"],
)
def test_hostile_yaml_is_refused(fixcast, tmp_path, text, words):
    write(tmp_path, {"tasks/main.yml": [say("kept")], "vars/main.yml": ""})
    (tmp_path / "vars/main.yml").write_text(text, errors="surrogateescape")
    rows = rows_of(fixcast, tmp_path, status=3)

    assert words in messages(rows["vars/main.yml"])
    assert rows["vars/main.yml"]["diagnostics"][0]["line"] >= 1
    assert rows["tasks/main.yml"]["features"]["verticesCount"] == 2


def test_hostile_values_end(fixcast, tmp_path):
    lattice = doubling("a", "{this}: ['{{{{ {last} }}}}', 'x{{{{ {last} }}}}']\n", 60)
    chain = doubling("c", "{this}: '{{{{ {last} }}}}'\n", 2000)
    texts = ["{{ " + "(" * 9999, "{{ a" + " | b" * 9999 + " }}", "{% if a %}" * 9999]
    tasks = [say("long", text) for text in texts] + [say("both", "{{ a60 }} {{ c2000 }}")]
    tasks += [{"include_tasks": text} for text in (*texts, "{{ a60 }}", "{{ x }}a" * 200)]
    files = {"tasks/main.yml": tasks, "vars/main.yml": "a0: '{{ now() }}'\n" + lattice + chain}
    rows = rows_of(fixcast, tmp_path, files)

    assert "100 deep" in messages(rows["tasks/main.yml"])
    assert "more than 500" in messages(rows["vars/main.yml"])
    assert fixcast("check", tmp_path, status=(0, 1)).err


def test_includes_that_never_end(fixcast, tmp_path):
    files = {f"bomb/tasks/{i}.yml": [{"include_tasks": f"{i + 1}.yml"}] * 2 for i in range(40)}
    files |= {f"deep/tasks/{i}.yml": [{"include_tasks": f"{i + 1}.yml"}] for i in range(120)}
    files |= {
        f"{role}/tasks/main.yml": [{"include": "0.yml"}, say("z")] for role in ("bomb", "deep")
    }
    files |= {"bomb/tasks/40.yml": [say("x")], "deep/tasks/120.yml": [say("x")]}
    files |= {"a/tasks/main.yml": [{"import_tasks": "main.yml"}]}
    files |= {f"{a}/meta/main.yml": {"dependencies": [b]} for a, b in ("bc", "cb")}
    rows = rows_of(fixcast, tmp_path, files)

    def said(prefix):
        return " ".join(messages(row) for name, row in rows.items() if name.startswith(prefix))

    assert "limit on size" in said("bomb/")
    assert "100 deep" in said("deep/")
    assert "cycle" in said("a/")
    assert "cycle" in said("b/") + said("c/")
    for name in ("bomb/tasks/main.yml", "bomb/tasks/40.yml", "deep/tasks/120.yml"):
        assert rows[name]["features"]["verticesCount"] >= 2


def test_a_graph_that_is_too_large_is_cut_short(fixcast, tmp_path):
    files = {
        "big/vars/main.yml": {"wide": ["{{ now() }}"] * 2000},
        "big/tasks/main.yml": "- debug: var=wide\n" * 2000,
        "small/tasks/main.yml": [say("kept")],
    }
    rows = rows_of(fixcast, tmp_path, files, status=3)
    cut = rows["big/tasks/main.yml"]

    assert "cut short" in messages(cut)
    assert (cut["features"]["verticesCount"], cut["features"]["num_tasks"]) == (None, 2000)
    assert rows["small/tasks/main.yml"]["features"]["verticesCount"] == 2


def test_nothing_outside_is_read(fixcast, tmp_path):
    write(tmp_path, {"outside/x.yml": [say("secret")]})
    names = ["../../outside/x.yml", f"{tmp_path}/outside/x.yml", "link.yml", "way/x.yml"]
    role = write(tmp_path / "role", {"tasks/main.yml": [{"include_tasks": n} for n in names]})
    (role / "tasks/link.yml").symlink_to("../../outside/x.yml")
    (role / "tasks/way").symlink_to(tmp_path / "outside")
    os.mkfifo(role / "tasks/pipe.yml")
    result = fixcast("graph", role, status=3)

    assert "secret" not in result.out
    assert result.err.count("leads out of the project") == 5
    assert "pipe.yml" in result.err


def test_damaged_files_never_crash(fixcast, tmp_path):
    chance = random.Random(6)
    sources = [path.read_text() for case in CASES for path in sorted(case.rglob("*.yml"))]
    sources += [f"- debug:\n    msg: {json.dumps(text)}\n" for text in EXPRESSIONS]
    scraps = [*"{}[]()'\"|%#:=-&*!\\\n ", "{{", "}}", "{%", "%}", "<<", "block", "null", "é"]
    for i in range(600):
        text = chance.choice(sources)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(scraps) + text[at + chance.randint(0, 3) :]
        write(tmp_path, {f"roles/r{i}/tasks/main.yml": text})

    assert len(rows_of(fixcast, tmp_path, status=3)) == 600
    assert graph_of(fixcast, tmp_path, status=3).nodes
