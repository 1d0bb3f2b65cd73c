"""Prints what a step of the ERGM sampler costs with each term, on each kind of network that it suits.

Each term's example joins the model `edges + isolates`, on a random network with about four ties a node. Its
coefficients are too small to change the distribution. An operator on waves has one transition.
The cost is in processor time.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from math import log
from pathlib import Path
from typing import Any

from random_panel import DEGREE, write_rows
from timing import ROOT, children_seconds, print_table

BASE = "edges + isolates"
Term = tuple[str, str, str]  # its name, networks and example
KINDS = ("undirected", "directed", "two-mode")
# Examples that would change the distribution.
STAND_INS = {
    "Offset": "Offset(~nodematch('Sex', diff=TRUE), coef=0, which=2)",
    "Taper": "Taper(~twopath, coef=1e-12)",
    "N": "Cross(~N(~edges, ~log(n)))",
}
# These have one coefficient, whatever their statistics.
ONE_COEFFICIENT = {"Offset", "Taper", "Curve", "Parametrise"}


def write_network(folder: Path, kind: str, size: int) -> float:
    """Returns the log-odds of a tie. A second mode has a fifth of the nodes."""
    rng = random.Random(size)
    folder.mkdir()
    rows, columns = (size - size // 5, size // 5) if kind == "two-mode" else (size, size)
    for name, count in (("nodes", rows), ("second", columns)):
        people = [[i, "FM"[i % 2], 8 + i % 3, 1 + rng.randrange(20)] for i in range(count)]
        write_rows(folder / f"{name}.csv", [["id", "Sex", "Grade", "income"], *people])
    cells = [(i, j) for i in range(rows) for j in range(columns)]
    dyads = [(i, j) for i, j in cells if kind == "two-mode" or (i != j if kind == "directed" else i < j)]
    ties = DEGREE * size // (1 if kind == "directed" else 2)
    for name in ("ties", "other"):
        write_rows(folder / f"{name}.csv", [["from", "to"], *rng.sample(dyads, ties)])
    write_rows(folder / "distance.csv", [[abs(i - j) % 7 for j in range(columns)] for i in range(rows)])
    write_rows(folder / "street.csv", [[int(i % 2 == j % 2) for j in range(columns)] for i in range(rows)])
    layout = (
        "second_mode: second.csv" if kind == "two-mode" else f"directed: {str(kind == 'directed').lower()}"
    )
    networks = "".join(f"  {name}: {{files: [{name}.csv], {layout}}}\n" for name in ("ties", "other"))
    manifest = f"nodes: nodes.csv\nnetworks:\n{networks}"
    (folder / "plain.yaml").write_text(manifest, encoding="utf-8")
    matrices = "dyadic: {distance: distance.csv, same_street: street.csv}\n"
    (folder / "matrices.yaml").write_text(manifest + matrices, encoding="utf-8")
    waves = f"nodes: nodes.csv\nnetworks:\n  ties: {{files: [other.csv, ties.csv], {layout}}}\n"
    (folder / "waves.yaml").write_text(waves, encoding="utf-8")
    return log(ties / (len(dyads) - ties))


def result_of(*words: object) -> dict[str, Any]:
    done = subprocess.run([*map(str, words), "--json"], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def nanoseconds(options: argparse.Namespace, folder: Path, log_odds: float, term: Term) -> float:
    name, networks, example = term
    # Reading the matrices takes longer than most terms' runs.
    matrices = "distance" in example or "street" in example
    data = folder / ("waves.yaml" if networks == "several" else "matrices.yaml" if matrices else "plain.yaml")
    formula = f"{BASE} + {STAND_INS.get(name, example)}" if example else BASE
    count = len(result_of(options.tiewise, "stats", data, formula)["tables"]["statistics"]["term"])
    count = 3 if name in ONE_COEFFICIENT else count
    given = (f"--coef={log_odds}" + ",1e-12" * (count - 1), "--seed", 1, "--threads", 1)
    call = (options.tiewise, "simulate", data, formula, *given)
    before = children_seconds()
    spacing: int = result_of(*call, "--nsim", 8)["values"]["spacing"]
    start = children_seconds() - before
    draws, least = 100, max(options.seconds, start)
    while True:
        before = children_seconds()
        result_of(*call, "--nsim", 8 + draws)
        if (seconds := children_seconds() - before - start) >= least:
            return 1e9 * seconds / (draws * spacing)
        draws = int(draws * min(1.5 * least / max(seconds, 1e-9), 10)) + 1


def suits(networks: str, kind: str) -> bool:
    return (
        networks in ("any", "several")
        or kind in networks.split(" or ")
        or (networks == "one-mode" and kind != "two-mode")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="terms; all by default")
    parser.add_argument("--tiewise", type=Path, default=ROOT / "build" / "tiewise")
    parser.add_argument("--nodes", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.05, help="the least time to measure over")
    options = parser.parse_args()
    terms = result_of(options.tiewise, "terms")["tables"]["terms"]
    if unknown := set(options.names) - set(terms["term"]):
        sys.exit(f"There is no {', '.join(sorted(unknown))}.")
    listed = [("(none)", "any", ""), *zip(terms["term"], terms["networks"], terms["example"], strict=True)]
    rows: list[tuple[str, list[float | None]]] = []
    with tempfile.TemporaryDirectory() as folder:
        log_odds = {kind: write_network(Path(folder, kind), kind, options.nodes) for kind in KINDS}
        for name, networks, example in listed:
            if not example or not options.names or name in options.names:
                costs = [
                    nanoseconds(options, Path(folder, kind), log_odds[kind], (name, networks, example))
                    if suits(networks, kind)
                    else None
                    for kind in KINDS
                ]
                rows.append((name, costs))
    print_table(["Term", *(f"{kind.capitalize()}, ns" for kind in KINDS)], rows, ".0f")


if __name__ == "__main__":
    main()
