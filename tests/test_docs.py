"""The manual's examples and links."""

import re
import subprocess

import pytest
from conftest import PROGRAM, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    example
    for page in PAGES
    for example in re.findall(r"```console\n\$ (.*corpus/data.*)\n([^`]*)```", page.read_text())
]


@pytest.mark.parametrize(("command", "shown"), EXAMPLES, ids=[command for command, _ in EXAMPLES])
def test_an_example_gives_what_it_shows(fixcast, command, shown):
    command = command.replace("fixcast ", f"{PROGRAM} ")
    command += "" if "--format" in command else " --format table"
    out = fixcast("-c", command, cwd=ROOT, program="sh").out
    pieces = [re.escape(piece.strip()) for piece in shown.split("...")]
    assert re.fullmatch(".*".join(pieces), out.strip(), re.DOTALL), out


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("ex", "extract"),
        ("diff --sta", "--staged"),
        ("extract --by fi", "file"),
        ("study d", "defects"),
    ],
)
def test_bash_completes(fixcast, words, offered):
    before, last = ["fixcast", *words.split()][-2:]
    script = fixcast("generate", "bash").out
    script += (
        f'COMP_WORDS=(fixcast {words}); _fixcast fixcast {last} {before}; echo "${{COMPREPLY[@]}}"'
    )
    assert subprocess.check_output(["bash", "-c", script], text=True).split() == [offered]


def test_an_installation_can_be_moved(fixcast, tmp_path):
    subprocess.run(
        ["cmake", "--install", PROGRAM.parent, "--prefix", tmp_path / "here"], check=True
    )
    moved = (tmp_path / "here").rename(tmp_path / "there")
    program = moved / "bin/fixcast"
    assert "clang version" in fixcast("--version", program=program).out
    assert fixcast("extract", ROOT / "tests/data/c-cases/old-style", program=program).rows
    assert "\\-\\-fail\\-if" in (moved / "share/man/man1/fixcast.1").read_text()
