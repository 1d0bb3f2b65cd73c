"""The commands that the docs and --help show must work."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```sh\n(.*?)^```", re.MULTILINE | re.DOTALL)
CALL = re.compile(r"^(build/)?tiewise ", re.MULTILINE)
BUILDING = re.compile(r"^(make|sudo|cmake|git|cc|bench/\S*|\.ci/\S*)( .*)?$", re.MULTILINE)


def script_of(page):
    """The blocks that call tiewise or write its input, without the lines that build or install."""
    blocks = [block for block in BLOCK.findall(page.read_text()) if CALL.search(block) or "<<" in block]
    return BUILDING.sub("", CALL.sub("tiewise ", "".join(blocks)))


def run_script(tiewise, script):
    path = f"{tiewise.program.parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-e", "-x", "-o", "pipefail", "-c", script],
        cwd=tiewise.folder,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-2000:]


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=lambda page: page.name)
def test_the_commands_of_a_page_run_in_order(tiewise, page):
    (tiewise.folder / "examples").symlink_to(ROOT / "examples")
    run_script(tiewise, script_of(page))


def test_the_example_of_each_command_runs(tiewise):
    formula = "edges + nodematch('Grade') + gwesp(0.25, fixed=TRUE)"
    tiewise("ergm", "faux.mesa.high", formula, "--seed", 1, "--out", "fit.json")
    commands = tiewise.json("help")["tables"]["commands"]
    for name, example in zip(commands["command"], commands["example"], strict=True):
        assert f"tiewise {name}" in example
        run_script(tiewise, example)


def test_the_reference_is_current(tiewise, tmp_path):
    fresh = tmp_path / "reference.md"
    subprocess.run([sys.executable, ROOT / "scripts" / "reference.py", tiewise.program, fresh], check=True)
    assert (ROOT / "docs" / "reference.md").read_text() == fresh.read_text(), "run `make reference`"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors_of(target)), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_citation_and_the_r_package_have_the_programs_version(tiewise):
    version = tiewise.text("--version").split()[-1]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
    assert f"\nVersion: {version}\n" in (ROOT / "r/DESCRIPTION").read_text()
