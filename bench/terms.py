"""Prints what a step of the ERGM sampler costs with each term, on each kind of network that it suits.

Each term's example, and each of the other forms below, joins the model `edges + isolates` on a random network
with about four ties a node: a small one, and one too large for rows of bits. Its coefficients are too small
to change the distribution. An operator on waves has one transition. The cost is in processor time, which
step_cost.c measures; this builds it beside the program.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from math import log
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from random_panel import DEGREE, write_rows
from timing import ROOT, print_table

BASE = "edges + isolates"
KINDS = ("undirected", "directed", "two-mode")
STAND_INS = {"N": "Cross(~N(~edges, ~log(n)))"}
# For examples that need a number for every pair of a large network, or a statistic for every node.
LARGE_STAND_INS = {
    "edgecov": "edgecov('other')",
    "dyadcov": "dyadcov('other')",
    "localtriangle": "localtriangle('other')",
    **{name: f"{name}(nodes=1:200)" for name in ("sociality", "sender", "b1sociality", "b2sociality")},
}
# It tells all the pairs of the second mode apart, and refuses so many.
SMALL_ONLY = {"coincidence"}
# Arguments that take another path through the code than the examples do.
FORMS = {
    "any": [
        "nodecov('income'):nodematch('Sex')",
        "gwdsp()",
        "gwnsp()",
        "cycle(5)",
        "F(~gwdsp(0.5, TRUE), ~nodematch('Sex'))",
        "Sum(list(~twopath, 2 ~ isolates), 'both')",
        "Curve(~nodefactor('Grade'), list(a=1), function(x, n) x^3 * (1:n))",
    ],
    "one-mode": [
        "triangle('Sex')",
        "triangle('Grade', diff=TRUE)",
        "gwesp()",
        "cycle(3)",
        "esp(0:10)",
        "F(~gwesp(0.5, TRUE), ~nodematch('Sex'))",
        "S(~triangle, ~Sex == 'F')",
        "S(~b1star(2), (Sex == 'F') ~ (Sex == 'M'))",
        "Log(~triangle, log0=-1)",
    ],
    "undirected": [
        "degree(1:3, by='Sex', homophily=TRUE)",
        "kstar(2, attr='Sex')",
        "gwdegree()",
        "altkstar()",
        "tripercent('Sex')",
    ],
    "directed": [
        "mutual(same='Sex')",
        "mutual(by='Grade')",
        "mutual:nodematch('Sex')",
        "ostar(2):nodeocov('income')",
        "cycle(4, semi=TRUE)",
        *(f"gw{pairs}(0.5, TRUE, type='{way}')" for pairs in ("esp", "dsp", "nsp") for way in ("OSP", "RTP")),
        "Symmetrize(~gwesp(0.5, TRUE), 'weak')",
    ],
    "two-mode": [
        "b1nodematch('Sex', alpha=0.5)",
        "b2nodematch('Sex', alpha=0.5, byb1attr='Sex')",
        "b1star(2, attr='Sex')",
        "gwb1dsp()",
        "gwb2dsp()",
        *(
            f"Proj{mode}(~{inside})"
            for mode in (1, 2)
            for inside in (
                "nonzero",
                "nodecovar",
                "nodecovar(TRUE, 'sqrt')",
                "transitiveties",
                "transitiveweights",
                "transitiveweights('geomean', 'sum', 'geomean')",
                "B(~triangle, 'nonzero')",
                "B(~gwesp(0.5, TRUE), 'nonzero')",
                "B(~gwdegree(0.5, TRUE), ~atleast(2))",
            )
        ),
    ],
}


class Term(NamedTuple):
    name: str
    networks: str
    example: str


class Network(NamedTuple):
    folder: Path
    log_odds: float
    large: bool


def write_network(folder: Path, kind: str, size: int, large: bool) -> Network:
    """A second mode has a fifth of the nodes."""
    rng = random.Random(size)
    folder.mkdir()
    rows, columns = (size - size // 5, size // 5) if kind == "two-mode" else (size, size)
    for name, count in (("nodes", rows), ("second", columns)):
        people = [[i, "FM"[i % 2], 8 + i % 3, 1 + rng.randrange(20)] for i in range(count)]
        write_rows(folder / f"{name}.csv", [["id", "Sex", "Grade", "income"], *people])
    dyads = rows * columns if kind == "two-mode" else size * (size - 1) // (1 if kind == "directed" else 2)
    wanted = DEGREE * size // (1 if kind == "directed" else 2)
    for name in ("ties", "other"):
        ties: set[tuple[int, int]] = set()
        both_ways = kind == "directed" and name == "other"  # as dyadcov needs
        while len(ties) < wanted:
            i, j = rng.randrange(rows), rng.randrange(columns)
            if kind == "two-mode" or (i != j if kind == "directed" else i < j):
                ties |= {(i, j), (j, i)} if both_ways else {(i, j)}
        write_rows(folder / f"{name}.csv", [["from", "to"], *sorted(ties)])
    layout = (
        "second_mode: second.csv" if kind == "two-mode" else f"directed: {str(kind == 'directed').lower()}"
    )
    manifest = f"nodes: nodes.csv\nnetworks:\n  ties: {{files: [ties.csv], {layout}}}\n"
    (folder / "plain.yaml").write_text(manifest, encoding="utf-8")
    (folder / "waves.yaml").write_text(manifest.replace("[ties", "[other.csv, ties"), encoding="utf-8")
    manifest += f"  other: {{files: [other.csv], {layout}}}\n"
    if not large:
        cells = [[(i, j) for j in range(columns)] for i in range(rows)]
        write_rows(folder / "distance.csv", [[abs(i - j) % 7 for i, j in row] for row in cells])
        write_rows(folder / "street.csv", [[int(i % 2 == j % 2) for i, j in row] for row in cells])
        manifest += "dyadic: {distance: distance.csv, same_street: street.csv}\n"
    (folder / "pairs.yaml").write_text(manifest, encoding="utf-8")
    return Network(folder, log(wanted / (dyads - wanted)), large)


def output_of(*words: object) -> str:
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stdout + done.stderr)
    return done.stdout


def nanoseconds(program: Path, network: Network, term: Term, seconds: float) -> float:
    example = (STAND_INS | (LARGE_STAND_INS if network.large else {})).get(term.name, term.example)
    # Reading the matrices takes longer than most terms' runs.
    pairs = any(f"'{name}'" in example for name in ("distance", "same_street", "other"))
    data = network.folder / f"{'waves' if term.networks == 'several' else 'pairs' if pairs else 'plain'}.yaml"
    return float(
        output_of(program, data, f"{BASE} + {example}" if example else BASE, network.log_odds, seconds)
    )


def suits(networks: str, kind: str) -> bool:
    return (
        networks in ("any", "several")
        or kind in networks.split(" or ")
        or (networks == "one-mode" and kind != "two-mode")
    )


def print_summary(sizes: list[int], rows: list[tuple[str, list[float | None]]]) -> None:
    """Of each form, on the kind of network where it costs most."""
    columns = [slice(k * len(KINDS), (k + 1) * len(KINDS)) for k in range(len(sizes))]
    costs = {
        name: [max(filter(None, cells[part])) for part in columns]
        for name, cells in rows
        if name not in SMALL_ONLY
    }
    base = costs.pop("(none)")
    projected = {name: cost for name, cost in costs.items() if name.startswith("Proj")}
    others = {name: cost for name, cost in costs.items() if name not in projected}
    lines: list[tuple[str, list[float | None]]] = [(f"`{BASE}` alone", [*base])]
    for label, group in (("forms outside `Project`", others), ("inside it", projected)):
        if len(group) > 1:
            by_size = list(zip(*group.values(), strict=True))
            dearest = sorted(group, key=lambda name: -max(group[name]))[:2]
            lines += [
                (f"Median of {len(group)} {label}", [median(cells) for cells in by_size]),
                (
                    "Nine in ten cost at most",
                    [quantiles(cells, n=10, method="inclusive")[-1] for cells in by_size],
                ),
            ]
            for name in dearest:
                lines.append((f"`{name}`", [*group[name]]))
    print_table(["Step", *(f"{size:,} nodes, ns" for size in sizes)], lines, ".0f")
    steepest = max(costs, key=lambda name: costs[name][-1] / costs[name][0])
    print(
        f"\nOn {sizes[-1] / sizes[0]:g} times the nodes, no step costs more than "
        f"{costs[steepest][-1] / costs[steepest][0]:.1f} times as much (`{steepest}`)."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="terms, each with its forms; all by default")
    parser.add_argument(
        "--tiewise", type=Path, default=ROOT / "build" / "tiewise", help="in its build folder"
    )
    parser.add_argument("--nodes", type=int, nargs=2, default=[200, 10000], metavar=("SMALL", "LARGE"))
    parser.add_argument("--seconds", type=float, default=0.03, help="the least time to measure over")
    options = parser.parse_args()
    output_of("cmake", "--build", options.tiewise.parent, "--target", "step_cost")
    program = options.tiewise.parent / "step_cost"
    terms = json.loads(output_of(options.tiewise, "terms", "--json"))["tables"]["terms"]
    if unknown := set(options.names) - set(terms["term"]):
        sys.exit(f"There is no {', '.join(sorted(unknown))}.")
    listed = [
        Term("(none)", "any", ""),
        *map(Term, terms["term"], terms["networks"], terms["example"]),
        *(Term(form, networks, form) for networks, forms in FORMS.items() for form in forms),
    ]
    rows: list[tuple[str, list[float | None]]] = []
    with tempfile.TemporaryDirectory() as folder:
        networks = [
            (kind, write_network(Path(folder, f"{kind}-{large}"), kind, size, large))
            for size, large in zip(options.nodes, (False, True), strict=True)
            for kind in KINDS
        ]
        for term in listed:
            if not term.example or not options.names or term.name.split("(")[0] in options.names:
                costs = [
                    nanoseconds(program, network, term, options.seconds)
                    if suits(term.networks, kind) and not (network.large and term.name in SMALL_ONLY)
                    else None
                    for kind, network in networks
                ]
                rows.append((term.name, costs))
    print_table(["Term, ns", *(f"{size:,}, {kind}" for size in options.nodes for kind in KINDS)], rows, ".0f")
    print_summary(options.nodes, rows)


if __name__ == "__main__":
    main()
