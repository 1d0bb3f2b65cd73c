"""The includes keep to the layers that docs/architecture.md lists."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FAMILIES_USED = {"ergm": [], "saom": [], "ego": ["ergm"], "dynamic": ["ergm", "ego"], "epidemic": ["dynamic"]}
INTERNALS = re.compile(r"ergm/(terms/|chain)|saom/(effects/|walker_state|course)")
# What lists the terms, and the plain descriptions that readers fill in.
CATALOGUE = ("commands/terms.c", "ergm/terms/type.h")
DESCRIPTIONS = ("epidemic/disease.h", "epidemic/design.h")


def includes(folder):
    for file in sorted(folder.rglob("*.[ch]")):
        for header in re.findall(r'^#include "(\w+/.*)"', file.read_text(), re.MULTILINE):
            yield str(file.relative_to(folder)), header


def is_allowed(order, file, header):
    own, other = file.split("/")[0], header.split("/")[0]
    if own == other or (file, header) == CATALOGUE:
        return True
    if order.index(other) > order.index(own) or INTERNALS.match(header) or (own, other) == ("report", "io"):
        return False
    if other not in FAMILIES_USED or own == "commands":
        return True
    return other in FAMILIES_USED.get(own, []) or (own == "io" and header in DESCRIPTIONS)


def test_a_folder_includes_only_those_above_it():
    order = re.findall(r"^\| `src/(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    assert sorted(order) == sorted(folder.name for folder in (ROOT / "src").iterdir() if folder.is_dir())
    assert [pair for pair in includes(ROOT / "src") if not is_allowed(order, *pair)] == []


def test_the_program_and_the_r_binding_use_only_the_public_header():
    assert [*includes(ROOT / "cli"), *includes(ROOT / "r" / "src")] == []
