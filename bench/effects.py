"""Prints what a simulated ministep costs with each effect, and the memory that 10,000 actors take.

Each effect joins a base model, on a random panel with about four ties an actor and a dense dyadic covariate.
Its coefficient is too small to change the process. The cost is in processor time, and includes the ministep's
share of the target statistics.
"""

import argparse
import resource
import sys
import tempfile
from math import log
from pathlib import Path

from random_panel import CLUBS, DEGREE, usable_effects, write_panel
from timing import ROOT, peak_megabytes, print_table, time_command

SIZES = (50, 1000)
RATE = 5
BASES = {"friends": "density", "partners": "density", "clubs": "density", "mood": "linear"}
MANY_ACTORS = 10_000
MOST_MEGABYTES = 500


def first_uses(program: Path, panel: Path) -> dict[str, tuple[str, str]]:
    """Each effect's variable and formula."""
    uses: dict[str, tuple[str, str]] = {}
    for variable, effect, formula in usable_effects(program, panel):
        if variable in BASES:
            uses.setdefault(effect, (variable, formula))
    return uses


def processor_seconds(*words: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    time_command(*words)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def microseconds(options: argparse.Namespace, panel: Path, size: int, variable: str, formula: str) -> float:
    base = BASES[variable]
    density = log(DEGREE / (CLUBS if variable == "clubs" else size)) / 2
    coefficients = f"{density if base == 'density' else 0}" + (",1e-12" if formula != base else "")
    model = f"{variable} ~ {base}" + (f" + {formula}" if formula != base else "")
    given = (f"--coef={coefficients}", "--rates", RATE, "--seed", 1, "--threads", 1)
    call = (options.tiewise, "simulate", panel, model, *given)
    start, runs = processor_seconds(*call, "--nsim", 1), max(1, 20_000 // (size * RATE))
    least = max(options.seconds, start)
    while (seconds := processor_seconds(*call, "--nsim", 1 + runs) - start) < least:
        runs = int(runs * min(1.3 * least / max(seconds, 1e-9), 10)) + 1
    return 1e6 * seconds / (runs * size * RATE)


def print_costs(options: argparse.Namespace, folder: Path) -> None:
    for size in SIZES:
        # Reading the matrix takes longer than most effects' runs.
        write_panel(folder / f"{size}.True", size)
        write_panel(folder / f"{size}.False", size, with_matrix=False)
    uses = first_uses(options.tiewise, folder / f"{SIZES[0]}.True")
    if unknown := set(options.names) - {*uses, "memory"}:
        sys.exit(f"There is no {', '.join(sorted(unknown))}.")
    rows: list[tuple[str, list[float | None]]] = []
    for name in (name for name in options.names or uses if name in uses):
        panels = {size: folder / f"{size}.{'distance' in uses[name][1]}" for size in SIZES}
        rows.append((name, [microseconds(options, panels[size], size, *uses[name]) for size in SIZES]))
    print_table(["Effect", *(f"{size:,} actors, µs" for size in SIZES)], rows, ".2f")


def check_memory(program: Path, panel: Path) -> None:
    write_panel(panel, MANY_ACTORS, with_matrix=False)
    formulas = (
        "friends ~ density + recip + gwespFF + inPop + sameXInPop('grade') + simX('mood')",
        "mood ~ linear + quad + avSim('friends')",
    )
    given = ("--coef=-4.5,2,1,0.01,0.01,0.5,0,-0.1,2", "--rates", f"{RATE},1", "--seed", 1)
    call = (program, "simulate", panel, *formulas, *given, "--nsim", 2, "--threads", 2)
    megabytes = peak_megabytes(*call)
    print_table(
        ["Simulation", "Processor s a run", "MB on two threads"],
        [(f"{MANY_ACTORS:,} actors", [processor_seconds(*call) / 2, megabytes])],
    )
    if megabytes >= MOST_MEGABYTES:
        sys.exit(f"That is not under {MOST_MEGABYTES} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="effects, or memory; all by default")
    parser.add_argument("--tiewise", type=Path, default=ROOT / "build" / "tiewise")
    parser.add_argument("--seconds", type=float, default=0.1, help="the least time to measure over")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.names != ["memory"]:
            print_costs(options, Path(folder))
        if not options.names or "memory" in options.names:
            check_memory(options.tiewise, Path(folder) / "many")


if __name__ == "__main__":
    main()
