"""The `graph` and `check` commands."""

import xml.etree.ElementTree as ET

import pytest
from playbooks import Graph, graph_of, play, rows_of, say, write

GRAPHML, SVG = "{http://graphml.graphdrawing.org/xmlns}", "{http://www.w3.org/2000/svg}"
CLOCK = "{{ lookup('pipe', 'date +%s') }}"

ROLE = {
    "defaults/main.yml": {"tool": "/bin/shop", "unused": [1, 2]},
    "tasks/main.yml": [{"import_tasks": "probe.yml"}, say("other"), {"import_tasks": "use.yml"}],
    "tasks/probe.yml": [{"name": "probe", "command": "{{ tool }}", "register": "out"}],
    "tasks/use.yml": [say("use", "{{ out.stdout }}", loop=[1], notify="h")],
    "handlers/main.yml": [say("h")],
}


def test_a_file_gives_its_slice(fixcast, tmp_path):
    features = rows_of(fixcast, tmp_path, ROLE)["tasks/use.yml"]["features"]
    graph = Graph(fixcast("graph", "use.yml", cwd=tmp_path / "tasks").out)

    assert [task["name"] for task in graph.of_kind("Task")] == ["probe", "use"]
    assert graph.variables("tool")[0]["file"] == "defaults/main.yml"
    assert (len(graph.nodes), len(graph.edges)) == (
        features["verticesCount"],
        features["edgesCount"],
    )


def test_a_playbook_of_roles_gives_what_it_runs(fixcast, tmp_path):
    write(tmp_path / "roles/shop", ROLE)
    write(tmp_path, {"site.yml": play(roles=["shop"]), "else.yml": play(say("else"))})
    graph = Graph(fixcast("graph", tmp_path / "site.yml").out)

    assert [task["name"] for task in graph.of_kind("Task")] == ["probe", "other", "use", "h"]


def test_formats_hold_the_same_graph(fixcast, tmp_path):
    graph = graph_of(fixcast, tmp_path, ROLE)
    root = ET.fromstring(fixcast("graph", tmp_path, "--format", "graphml").out)
    fixcast("graph", tmp_path, "--detail", "all", "-o", tmp_path / "all.svg")
    picture = ET.parse(tmp_path / "all.svg")
    drawn = [group.get("class") for group in picture.iter(f"{SVG}g")]

    assert [(e.get("source"), e.get("target")) for e in root.iter(f"{GRAPHML}edge")] == [
        (f"n{edge['from']}", f"n{edge['to']}") for edge in graph.edges
    ]
    assert [node[0].text for node in root.iter(f"{GRAPHML}node")] == [
        n["kind"] for n in graph.nodes
    ]
    assert {data.get("key") for data in root.iter(f"{GRAPHML}data")} <= {
        key.get("id") for key in root.iter(f"{GRAPHML}key")
    }
    assert (drawn.count("node"), drawn.count("edge")) == (len(graph.nodes), len(graph.edges))
    assert [text.text for text in picture.iter(f"{SVG}text")].count("msg") == 3


def test_a_picture_leaves_out_implied_order(fixcast, tmp_path):
    write(tmp_path, {"site.yml": play(*(say(f"t{i}", when="x") for i in range(30)))})
    arrows = fixcast("graph", tmp_path, "--format", "dot").out.splitlines()

    assert sum("->" in line and "invis" not in line for line in arrows) == 29


@pytest.mark.parametrize("detail", ["tasks", "variables", "all"])
def test_names_stay_text(fixcast, tmp_path, detail):
    names = ["<script>a</script> &amp; ]]>", '"];x->y[\\N \\"', "{a|b} \\", "é\x1b[2J\uffff"]
    tasks = [say(name, name, when=name, notify=name) for name in names]
    write(tmp_path, {"<b>&.yml": play(*tasks, {"set_fact": dict.fromkeys(names, " ")})})
    shown = {name.replace("\x1b", "\ufffd").replace("\uffff", "\ufffd") for name in names}

    def texts(format_name, tag):
        out = fixcast("graph", tmp_path, "--format", format_name, "--detail", detail).out
        return {element.text for element in ET.fromstring(out).iter(tag)}

    assert [task["name"] for task in graph_of(fixcast, tmp_path).of_kind("Task")] == names
    assert shown | {"<b>&.yml"} <= texts("graphml", f"{GRAPHML}data")
    assert shown | {"<b>&.yml"} <= texts("svg", f"{SVG}text")


def test_vaults_are_never_shown(fixcast, tmp_path):
    vault = "$ANSIBLE_VAULT;1.1;AES256\n3132333435\n"
    site = """
        - hosts: all
          vars:
            tagged: !vault "3132333435"
            pasted: "{{ '$ANSIBLE_VAULT;1.1;AES256 3132333435' | unvault(key) }}"
          tasks:
            - name: !vault "3132333435"
              debug: msg="{{ tagged }} {{ pasted }}"
              when: "'$ANSIBLE_VAULT;1.1;AES256 3132333435' in pasted"
    """
    write(tmp_path, {"site.yml": site, "group_vars/all/vault.yml": vault})

    for format_name in ("json", "graphml", "dot"):
        result = fixcast("graph", tmp_path, "--format", format_name, "--detail", "all")
        assert "tagged" in result.out
        assert "313233" not in result.out
        assert result.err == ""


def test_failures_keep_the_old_picture(fixcast, tmp_path, monkeypatch):
    picture = write(tmp_path, {"old.svg": "old"}) / "old.svg"
    assert "no Ansible" in fixcast("graph", tmp_path, "-o", picture, status=2).err
    write(tmp_path, ROLE)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "graphviz" in fixcast("graph", tmp_path, "-o", picture, status=2).err
    assert picture.read_text() == "old"


SHIP = """
    - hosts: all
      vars:
        build: "{{ lookup('pipe', 'date +%s') }}"
        folder: /srv/{{ build }}
      tasks:
        - name: Make
          file:
            path: /srv/{{ build }}
        - name: Fill
          git:
            dest: "{{ folder }}"
"""


def test_finding(fixcast, tmp_path):
    write(tmp_path, {"site.yml": SHIP})
    finding = fixcast("check", tmp_path, status=1).row
    shown = fixcast("check", tmp_path / "site.yml", "--format", "table", status=1).out

    assert [finding[key] for key in ("kind", "file", "line", "variable")] == [
        *("finding", "site.yml", 3, "build")
    ]
    assert [(use["line"], use["variable"]) for use in finding["uses"]] == [
        *((8, "build"), (11, "folder"))
    ]
    assert shown == f"{tmp_path}/site.yml:3: {finding['message']} [changing-value]\n"
    assert "line 8 and line 11" in shown
    assert fixcast("check", "-", stdin=SHIP, status=1).row["line"] == 4
    assert fixcast("check", tmp_path, "--exclude", "site.yml", status=2).out == ""
    nothing = fixcast("extract", tmp_path, "--kind", "ansible", "--exclude", "*.yml", status=2)
    assert "Give a playbook" in nothing.err


def flagged(fixcast, folder, files):
    return [row["file"] for row in fixcast("check", write(folder, files), status=1).rows]


def test_noqa(fixcast, tmp_path):
    def commented(line, comment):
        lines = SHIP.split("\n")
        lines[line] += comment
        return "\n".join(lines)

    files = {
        "definition.yml": commented(3, "  # noqa"),
        "use.yml": commented(11, "  # why  # NOQA: jinja[spacing] changing-value"),
        "task.yml": commented(6, "  # noqa changing-value"),
        "reason.yml": commented(3, "  # noqa: changing-value - each run is new"),
        "other-rule.yml": commented(3, "  # noqa: name[casing]"),
        "other-line.yml": commented(1, "  # noqa"),
        "text.yml": commented(8, "#noqa"),
    }
    assert flagged(fixcast, tmp_path, files) == ["other-line.yml", "other-rule.yml", "text.yml"]


def test_what_changes(fixcast, tmp_path):
    changing = [
        *("now()", "9 | random", "[1, 2] | shuffle", "'%s' | strftime", "q('pipe', 'uuidgen')"),
        *("lookup('password', '/dev/null length=9')", "lookup('community.general.random_string')"),
        *("q('pipe', 'TZ=UTC /bin/date -d yesterday')", "q('pipe', 'echo ' ~ a ~ '-$(date)')"),
        *("q('pipe', 'head /dev/urandom | md5sum')", "q('pipe', 'openssl rand -hex 9')"),
        *("q('file', '/proc/sys/kernel/random/uuid')", "unset | default(9 | random)"),
        *("given | default(9 | random, true)", "given | d(9 | random) ~ now()"),
    ]
    steady = [
        *("9 | random(seed=host)", "'%s' | strftime(epoch)", "lookup('password', 'kept')"),
        *("lookup('pipe', 'whoami')", "lookup('file', 'a')", "ansible_date_time.epoch", "a | own"),
        *("q('pipe', 'cat /srv/date')", "q('pipe', 'date -d @' ~ epoch)", "q('pipe', 'date -r a')"),
        *(
            "q('pipe', 'blkid -s uuid')",
            "q('pipe', 'pass db/random')",
            "q('pipe', 'mkpasswd -S a')",
        ),
        *("q('password', '/dev/null length=' ~ n ~ ' seed=' ~ host)", "given | default(now())"),
        "given | default(drawn)",
    ]
    files = {
        f"{i:02}.yml": play(
            say("a", "{{ x }}"),
            say("b", "{{ x }}"),
            vars={"x": f"{{{{ {text} }}}}", "given": 1, "drawn": CLOCK},
        )
        for i, text in enumerate(changing + steady)
    }
    assert flagged(fixcast, tmp_path, files) == list(files)[: len(changing)]


def test_correct_code_is_quiet(fixcast, tmp_path):
    def both(first, second):
        return [say("a", "{{ x }}", when=first), say("b", "{{ x }}", when=second)]

    use = say("use", "{{ x }}")
    quiet = {
        "once": [use],
        "frozen": [{"set_fact": {"x": "{{ x }}"}}, use, use],
        "tested": [{"assert": {"that": "x is defined"}}, use],
        "overridden": [say("a", "{{ x }}", vars={"x": 1}), use],
        "member": [say("a", "{{ box.port }}"), say("b", "{{ box['port'] }} {{ box.id }}")],
        "rebound": [say("a", "{{ path }}"), say("b", "{{ path }}", vars={"base": 2})],
        "included": [{"include_tasks": "tasks/on-Debian.yml"}] * 2,
        "branches": [{"include_tasks": "tasks/on-{{ ansible_os_family }}.yml"}],
        "negated": both("a | bool", "not a"),
        "defined": both("a is defined and b", "a is undefined"),
        "values": both("os == 'a' or os == 'b'", "os in ['c', 'd']"),
        "unequal": both(["b", "os == 'a'"], "os != 'a'"),
    }
    loud = {
        "loud-arguments": [{"copy": {"src": "{{ x }}", "dest": "/{{ x }}"}}],
        "loud-member": [say("a", "{{ box.id }}"), say("b", "{{ box }}")],
        "loud-overlap": both("os != 'a'", "os != 'b'"),
        "loud-too-late": [use, {"set_fact": {"x": "{{ x }}"}}],
    }
    variables = {"x": CLOCK, "box": {"port": 1, "id": CLOCK}, "base": 1, "path": "{{ base }}"}
    files = {f"{name}.yml": play(*tasks, vars=variables) for name, tasks in (quiet | loud).items()}
    files |= {"tasks/on-Debian.yml": [use], "tasks/on-RedHat.yml": [use]}

    assert flagged(fixcast, tmp_path, files) == [f"{name}.yml" for name in loud]
    assert fixcast("check", tmp_path / "frozen.yml", tmp_path / "once.yml").out == ""


def test_a_playbook_answers_for_the_roles_that_it_runs(fixcast, tmp_path, monkeypatch):
    files = {
        "roles/web/defaults/main.yml": {"x": CLOCK},
        "roles/web/tasks/main.yml": [say("a", "{{ x }}"), say("b", "{{ x }}")],
        "playbooks/a.yml": play(roles=["web"]),
        "playbooks/b.yml": play(roles=["web"]),
        "playbooks/fixed.yml": play(roles=["web"], vars={"x": 1}),
    }
    write(tmp_path / "infra", files)
    monkeypatch.chdir(tmp_path)

    for path in ("infra/playbooks", "infra/playbooks/a.yml", "infra/playbooks/b.yml"):
        shown = fixcast("check", path, "--format", "table", status=1).out
        assert shown.startswith("infra/roles/web/defaults/main.yml:1: ")
        assert " infra/roles/web/tasks/main.yml:3 " in shown
    assert fixcast("check", "infra/playbooks/fixed.yml").out == ""


def test_uses_in_template_files(fixcast, tmp_path):
    def render(name, **keywords):
        return {"template": {"src": name, "dest": "/a"}, **keywords}

    quiet = {
        "once": [render("twice.j2")],
        "either": [render("{{ 'a.j2' if b else 'twice.j2' }}")],
        "other": [say("a", "{{ x }}"), render("local.j2"), render("missing.j2")],
    }
    loud = {
        "loud-loop": [render("{{ item }}.j2", loop=["a", "twice"])],
        "loud-task": [say("a", "{{ x }}"), render("a.j2")],
    }
    files = {
        f"{name}.yml": play(*tasks, vars={"x": CLOCK}) for name, tasks in (quiet | loud).items()
    }
    files |= {
        "templates/a.j2": "{% if a %}password={{ x }}{% endif %}",
        "templates/twice.j2": "{{ x }} {{ x }}",
        "templates/local.j2": "{% for x in y %}{{ x }}{% endfor %} {{ broken",
    }
    assert flagged(fixcast, tmp_path, files) == [f"{name}.yml" for name in loud]
    result = fixcast("check", tmp_path / "loud-task.yml", status=1)
    assert [use["template"] for use in result.row["uses"]] == [None, "templates/a.j2"]
    assert result.err == ""


def test_inventories_that_are_not_beside_the_playbook(fixcast, tmp_path):
    uses = play(*(say(name, "{{ x }} {{ y }} {{ z }}") for name in "ab"))
    files = {
        "group_vars/all.yml": {"x": CLOCK},
        "inventories/live/group_vars/web/main.yml": {"y": CLOCK},
        "other/group_vars/all.yml": {"z": CLOCK},
        "other/site.yml": play(),
        "playbooks/site.yml": uses,
    }
    assert flagged(fixcast, tmp_path, files) == list(files)[:2]


def test_many_hosts_and_templates_stay_within_the_limit(fixcast, tmp_path):
    n = 1600
    files = {"site.yml": play(*({"template": f"src={i}.j2 dest=/a"} for i in range(n)))}
    files |= {f"templates/{i}.j2": "{{ address }}" for i in range(n)}
    files |= {f"host_vars/h{i}.yml": "address: 1" for i in range(n)}
    assert fixcast("check", write(tmp_path, files)).err == ""


def test_a_broken_file_is_not_a_clean_one(fixcast, tmp_path):
    write(tmp_path, {"bad.yml": "- hosts: all\n  tasks: [\n"})
    assert "bad.yml:" in fixcast("check", tmp_path, status=2).err
    fixcast("check", write(tmp_path, {"good.yml": play(say("a"))}), status=3)
    fixcast("check", write(tmp_path, {"site.yml": SHIP}), status=1)


def test_a_picture_is_never_answered_with_json(fixcast, tmp_path):
    write(tmp_path, {"site.yml": play({"set_fact": {"a": 1}, "when": "b"})})
    assert ".svg" in fixcast("graph", tmp_path, "-o", tmp_path / "a.PNG", status=2).err
    assert not (tmp_path / "a.PNG").exists()
    assert "--format svg" in fixcast("graph", tmp_path, "--detail", "tasks", status=2).err
    assert "rounded,dashed" in fixcast("graph", tmp_path, "--format", "dot").out


def test_tasks_that_a_slip_hides_are_not_dropped_in_silence(fixcast, tmp_path):
    files = {
        "block.yml": [{"hosts": "all", "block": [say("a")]}],
        "dash.yml": play(say("a"))[0],
        "good.yml": play(say("a"), serial=1, user="me", tags=["a"]),
        "spelling.yml": [{"hosts": "all", "task": [say("a")]}],
    }
    graph = Graph(fixcast("graph", write(tmp_path, files)).out)
    assert [(each["file"], each["line"]) for each in graph.diagnostics] == [
        *(("block.yml", 2), ("dash.yml", 1), ("spelling.yml", 2))
    ]
