"""The fits of ergm_kinds.py, and their data: bundled sets, or ones that tiewise simulates."""

import csv
import random
import subprocess
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path

from timing import ROOT

Rows = list[list[str]]


def read(path: Path) -> Rows:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def write(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def lay_out(folder: Path, nodes: Rows, waves: list[Rows], directed: bool, second_mode: int = 0) -> Path:
    """A column `class` makes groups. The peers get both modes in one table, with a column `mode`."""
    write(folder / "nodes.csv", nodes)
    files = [f"ties{wave + 1}.csv" for wave in range(len(waves))]
    for name, ties in zip(files, waves, strict=True):
        write(folder / name, [["from", "to", "value"], *([*tie, "1"][:3] for tie in ties)])
    kind = f"directed: {str(directed).lower()}"
    if second_mode:
        events = [f"e{k}" for k in range(second_mode)]
        write(folder / "events.csv", [["id"], *zip(events)])
        kind = "second_mode: events.csv"
        first = [[*row, "0"] for row in nodes[1:]]
        nodes = [[*nodes[0], "mode"], *first, *([event, *nodes[1][1:], "1"] for event in events)]
    write(folder / "peer_nodes.csv", nodes)
    groups = "group_by: class\n" if "class" in nodes[0] else ""
    manifest = f"nodes: nodes.csv\n{groups}networks:\n  ties: {{files: [{', '.join(files)}], {kind}}}\n"
    (folder / "data.yaml").write_text(manifest, encoding="utf-8")
    return folder


def simulate(program: Path, folder: Path, formula: str, coefficients: str, *options: object) -> list[Rows]:
    """The waves that it draws on the folder's nodes, with the ties of all groups together."""
    drawn = Path(folder / f"drawn{len(list(folder.glob('drawn*')))}")
    words = [program, "simulate", folder, formula, "--coef", coefficients, "--nsim", 1, "--seed", 1, *options]
    subprocess.run([*map(str, words), "--networks", drawn], capture_output=True, check=True, timeout=60)
    waves: dict[str, Rows] = {}
    for file in sorted(drawn.rglob("network*.csv")):
        waves.setdefault(file.name, []).extend(row[:2] for row in read(file)[1:])
    return list(waves.values())


def people(count: int, rng: random.Random, prefix: str = "p") -> Rows:
    return [[f"{prefix}{k}", rng.choice(("girl", "boy"))] for k in range(count)]


def mesa(_: Path, folder: Path, missing_share: float = 0) -> Path:
    source = ROOT / "data" / "faux.mesa.high"
    nodes = read(source / "nodes.csv")
    rng = random.Random(1)
    missing = {
        pair for pair in combinations((row[0] for row in nodes[1:]), 2) if rng.random() < missing_share
    }
    ties = read(next(file for file in source.glob("*.csv") if file.name != "nodes.csv"))[1:]
    seen = [tie for tie in ties if (tie[0], tie[1]) not in missing and (tie[1], tie[0]) not in missing]
    return lay_out(folder, nodes, [[*seen, *([*pair, "NA"] for pair in sorted(missing))]], directed=False)


CLUBS = "edges + b1factor('sex') + gwb1degree(0.5, fixed=TRUE) + gwb2dsp(0.5, fixed=TRUE)"
FRIENDS = "edges + mutual + nodematch('sex') + gwesp(0.25, fixed=TRUE)"
TURNOVER = f"Form(~{FRIENDS}) + Persist(~{FRIENDS})"


def clubs(members: int, count: int, coefficients: str, program: Path, folder: Path) -> Path:
    nodes = [["id", "sex"], *people(members, random.Random(1))]
    lay_out(folder, nodes, [[]], directed=False, second_mode=count)
    return lay_out(folder, nodes, simulate(program, folder, CLUBS, coefficients), False, second_mode=count)


def classrooms(program: Path, folder: Path) -> Path:
    rng = random.Random(1)
    nodes = [["id", "sex", "class"]]
    for room in range(1, 501):
        nodes += [[*pupil, str(room)] for pupil in people(rng.randint(12, 24), rng, f"c{room}p")]
    lay_out(folder, nodes, [[]], directed=True)
    return lay_out(folder, nodes, simulate(program, folder, FRIENDS, "-3.2,1.6,0.9,0.3"), directed=True)


def school_year(program: Path, folder: Path) -> Path:
    nodes = [["id", "sex"], *people(60, random.Random(1))]
    lay_out(folder, nodes, [[]], directed=True)
    lay_out(folder, nodes, simulate(program, folder, FRIENDS, "-4.2,2.5,0.9,0.4"), directed=True)
    waves = simulate(program, folder, TURNOVER, "-4.9,2.2,0.8,0.4,-0.3,0.9,0.3,0.4", "--steps", 2)
    return lay_out(folder, nodes, waves, directed=True)


def club_of_friends(program: Path, folder: Path) -> Path:
    """Further from degeneracy than the schools, on which R's curved fits stop."""
    nodes = [["id", "sex"], *people(300, random.Random(1))]
    lay_out(folder, nodes, [[]], directed=False)
    drawn = simulate(program, folder, "edges + nodematch('sex') + gwesp(0.5, fixed=TRUE)", "-5,0.7,0.8")
    return lay_out(folder, nodes, drawn, directed=False)


@dataclass(frozen=True)
class Kind:
    name: str
    make: Callable[[Path, Path], Path]  # takes the program, and fills a folder
    formula: str
    directed: bool = False
    constraints: str = ""
    command: str = "ergm"


MESA = "edges + nodematch('Grade') + nodematch('Race') + nodefactor('Sex')"

KINDS = [
    Kind("curved", mesa, f"{MESA} + gwesp(0.5)"),
    Kind("curved-small", mesa, "edges + nodematch('Grade') + gwesp(0.5)"),
    Kind("curved-drawn", club_of_friends, "edges + nodematch('sex') + gwesp(0.5)"),
    Kind("constrained", mesa, f"{MESA} + gwesp(0.5, fixed=TRUE)", constraints="bd(maxout=13)"),
    Kind(
        "degrees",
        mesa,
        "nodematch('Grade') + nodematch('Race') + gwesp(0.25, fixed=TRUE)",
        constraints="degrees",
    ),
    Kind("missing", lambda program, folder: mesa(program, folder, 0.1), f"{MESA} + gwesp(0.5, fixed=TRUE)"),
    Kind("two-mode", partial(clubs, 120, 40, "-2.6,0.4,2,-0.5"), CLUBS),
    Kind("two-mode-weak", partial(clubs, 300, 60, "-3,0.3,0.8,-0.1"), CLUBS),
    Kind("classrooms", classrooms, FRIENDS, directed=True),
    Kind("temporal", school_year, TURNOVER, directed=True, command="tergm"),
]
