"""Seeded data sets of shapes that tiewise was not tuned to, each drawn from the formula that goes with it.
`shapes.py FOLDER [NAME...]` writes them, in the form that peer_ergm.R and peer_ergmx.py read."""

import argparse
import random
import shlex
from dataclasses import dataclass
from itertools import combinations, permutations
from pathlib import Path

from kinds import Rows, lay_out, simulate
from timing import ROOT

CLOSURE = "gwesp(0.25, fixed=TRUE)"
TEAMS = 13


@dataclass(frozen=True)
class Shape:
    name: str
    size: int  # of each group, or of the first mode
    plain: str  # the formula's dyad-independent terms
    dependent: str
    coefficients: str
    directed: bool = False
    second_mode: int = 0
    groups: int = 1
    waves: int = 1
    constraints: str = ""
    keeps_ties: bool = (
        False  # the constraints do: so the data are drawn without them, and `edges` is not fitted
    )
    nonrespondents: int = 0  # whose ties to later nodes, or if directed to all, are missing

    def over_waves(self, terms: str) -> str:
        return f"Form(~{terms}) + Persist(~{terms})" if self.waves > 1 else terms

    @property
    def formula(self) -> str:
        terms = f"{self.plain} + {self.dependent}"
        return self.over_waves(terms.removeprefix("edges + ") if self.keeps_ties else terms)

    @property
    def command(self) -> str:
        return "tergm" if self.waves > 1 else "ergm"

    def people(self) -> Rows:
        rng = random.Random(1)
        rows = [["id", "sex", "grade", "team", "role", "age", "income", "class"]]
        for k in range(self.size * self.groups):
            levels = [rng.choice(("girl", "boy")), rng.randint(7, 12), f"t{rng.randrange(TEAMS):02}"]
            amounts = [f"{rng.uniform(18, 65):.3f}", f"{rng.gauss(0, 1):.4f}"]
            role = "star" if k % 100 == 0 else "member"
            rows.append([f"p{k}", *map(str, levels), role, *amounts, str(k // self.size + 1)])
        return rows if self.groups > 1 else [row[:-1] for row in rows]

    def hide(self, ties: Rows, ids: list[str]) -> Rows:
        pairs = (permutations if self.directed else combinations)(ids, 2)
        silent = set(ids[: self.nonrespondents])
        return [
            *(tie for tie in ties if tie[0] not in silent),
            *([*pair, "NA"] for pair in pairs if pair[0] in silent),
        ]

    def make(self, program: Path, folder: Path) -> Path:
        """Fills a folder with nodes.csv, peer_nodes.csv, ties1.csv and so on, and data.yaml."""
        nodes = self.people()
        lay_out(folder, nodes, [[]], self.directed, self.second_mode)
        within = ["--constraints", self.constraints] if self.constraints and not self.keeps_ties else []
        waves = simulate(program, folder, f"{self.plain} + {self.dependent}", self.coefficients, *within)
        if self.nonrespondents:
            waves = [self.hide(waves[0], [row[0] for row in nodes[1:]])]
        if self.waves > 1:
            lay_out(folder, nodes, waves, self.directed)
            waves = simulate(program, folder, self.formula, TURNOVER, "--steps", self.waves - 1)
        return lay_out(folder, nodes, waves, self.directed, self.second_mode)


# Of Form() and then Persist(), for the shape with waves.
TURNOVER = "-5.2,0.8,2,0.3,0.2,0.3,0.8,0.3"

SEX = "edges + nodematch('sex')"
GRADE = f"{SEX} + nodematch('grade')"
MUTUAL = f"mutual + {CLOSURE}"
MIXING = f"{GRADE} + nodemix('team') + nodefactor('grade') + nodefactor('sex')"
MIXING_COEFFICIENTS = ",".join(f"{0.1 * (k % 5 - 2):.1f}" for k in range(TEAMS * (TEAMS + 1) // 2 + 5))

SHAPES = [
    Shape("small", 30, SEX, CLOSURE, "-2.9,0.8,0.4"),
    Shape("dense", 300, SEX, "triangle", "-1.6,0.4,0.015"),
    Shape("hubs", 2000, f"{SEX} + nodefactor('role')", CLOSURE, "-7,0.5,3.8,0.3"),
    Shape("continuous", 1500, "edges + absdiff('age') + nodecov('income')", CLOSURE, "-4.8,-0.12,0.25,0.9"),
    Shape("wide", 800, MIXING, CLOSURE, f"-5.7,0.5,1.2,{MIXING_COEFFICIENTS},0.6"),
    Shape("waves", 80, SEX, MUTUAL, "-4.5,0.9,2.5,0.4", directed=True, waves=20),
    Shape("groups", 25, SEX, MUTUAL, "-3.3,0.9,1.6,0.3", directed=True, groups=200),
    Shape("directed", 1000, GRADE, MUTUAL, "-7,0.6,1.8,3,0.7", directed=True),
    Shape(
        "two-mode",
        2000,
        "edges + b1factor('sex')",
        "gwb1degree(0.5, fixed=TRUE)",
        "-4.6,0.4,1",
        second_mode=200,
    ),
    Shape("sparse", 100_000, GRADE, CLOSURE, "-12.2,0.6,2.2,1.5"),
]

# Only their fits are timed.
RESTRICTED = [
    Shape(
        "five-names", 400, GRADE, MUTUAL, "-5.6,0.6,1.6,2.5,0.6", directed=True, constraints="bd(maxout=5)"
    ),
    Shape(
        "out-degrees",
        150,
        GRADE,
        MUTUAL,
        "-5,0.6,1.5,2,0.5",
        directed=True,
        constraints="odegrees",
        keeps_ties=True,
    ),
    Shape("fixed-ties", 500, GRADE, CLOSURE, "-6,0.5,1.5,0.8", constraints="edges", keeps_ties=True),
    Shape("nonresponse", 250, GRADE, MUTUAL, "-5.6,0.6,1.6,2.5,0.6", directed=True, nonrespondents=40),
    Shape("absentees", 500, GRADE, CLOSURE, "-6,0.5,1.5,0.8", nonrespondents=25),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "names",
        nargs="*",
        help=f"of {', '.join(shape.name for shape in SHAPES + RESTRICTED)}; all by default",
    )
    parser.add_argument("--tiewise", type=Path, default=ROOT / "build" / "tiewise")
    options = parser.parse_args()
    for shape in SHAPES + RESTRICTED:
        if shape.name in options.names or not options.names:
            folder = options.folder / shape.name
            folder.mkdir(parents=True)
            words = ["tiewise", shape.command, str(shape.make(options.tiewise, folder)), shape.formula]
            print(shlex.join(words + (["--constraints", shape.constraints] if shape.constraints else [])))


if __name__ == "__main__":
    main()
