"""Times SAOMs in tiewise, RSiena and cusna, and prints Markdown tables. Run it on an idle machine.

The panels may not be bundled, so they are read from the folder that TIEWISE_PANELS names.
"""

import json
import os
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import ROOT, Figures, Peer, mean, parse_options, peak_megabytes, print_table, ratio, time_command

PANELS = Path(os.environ.get("TIEWISE_PANELS", ROOT.parent / "shared" / "data"))


@dataclass(frozen=True)
class Model:
    name: str
    data: str
    formulas: tuple[str, ...]
    in_cusna: bool = False


GENERATING = (
    "friendship ~ density + recip + gwespFF + outAct + inPop"
    " + sameX('sex') + simX('score') + simX('attitude')",
    "attitude ~ linear + quad + avSim('friendship') + effFrom('score')",
)
LARGE = Model("panel1000", "panel1000", GENERATING)
LARGE_COEFFICIENTS = "-2.27,2,1.2,-0.08,-0.03,0.5,0.8,1,0,-0.1,3,0.2"
LARGE_RATES = "5,5,1.5,1.5"
DRINKING = "egoX('alcohol') + altX('alcohol') + simX('alcohol')"
MODELS = [
    Model(
        "s50",
        "s50",
        (
            f"friendship ~ density + recip + transTrip + {DRINKING}",
            "alcohol ~ linear + quad + avSim('friendship')",
        ),
        in_cusna=True,
    ),
    Model("s50-network", "s50", ("friendship ~ density + recip + transTrip + cycle3",), in_cusna=True),
    Model(
        "glasgow",
        "glasgow",
        (
            "friendship ~ density + recip + transTrip + nbrDist2 + egoX('sex') + altX('sex') + simX('sex') + "
            + DRINKING,
            "alcohol ~ linear + effFrom('sex') + avSim('friendship')",
        ),
    ),
    Model("panel200", "panel200", GENERATING),
    Model("undirected", "s50-symmetric", ("friendship ~ density + gwesp + degPlus + simX('age')",)),
    Model(
        "two-mode",
        "s50-twomode",
        (
            "friendship ~ density + recip + transTrip + from('clubs')",
            "clubs ~ density + inPop + outAct + altX('fee') + to('friendship')",
        ),
    ),
    Model(
        "multiplex",
        "s50-multiplex",
        (
            "friendship ~ density + recip + transTrip + crprod('advice')",
            "advice ~ density + recip + crprod('friendship')",
        ),
    ),
    Model("composition", "s50-composition", ("friendship ~ density + recip + transTrip + cycle3",)),
    Model("groups", "baerveldt", ("support ~ density + recip + transTrip + cycle3 + inPop",)),
]


def load(saved: Path) -> dict[str, Any]:
    return dict(json.loads(saved.read_text(encoding="utf-8")))


def time_fit(program: Path, model: Model, seeds: int, saved: Path) -> Figures:
    figures: Figures = defaultdict(list)
    fit = (program, "saom", PANELS / model.data, *model.formulas, "--out", saved)
    for seed in range(1, seeds + 1):
        figures["two threads"].append(time_command(*fit, "--seed", seed, "--threads", 2))
        figures["fit"].append(time_command(*fit, "--seed", seed, "--threads", 1))
        figures["convergence"].append(load(saved)["values"]["max_convergence"])
    return figures


def largest_gap(saved: Path, others: list[float]) -> float | None:
    """Between the fit's estimates and others, in its standard errors."""
    table = load(saved)["tables"]["coefficients"]
    gaps = [
        abs(a - b) / error for a, b, error in zip(table["estimate"], others, table["std_error"], strict=False)
    ]
    return max(gaps, default=None)


def time_large(program: Path, rsiena: Peer, saved: Path) -> None:
    runs, peer_runs = 100, 10
    data = (PANELS / LARGE.data, *LARGE.formulas)
    given = (f"--coef={LARGE_COEFFICIENTS}", "--rates", LARGE_RATES)
    own = time_command(program, "simulate", *data, *given, "--nsim", runs, "--seed", 1, "--threads", 1) / runs
    theirs = mean(
        rsiena.run(LARGE.name, [peer_runs, LARGE_COEFFICIENTS, LARGE_RATES, *data], "simulate"), "simulate"
    )
    each = ratio(theirs, peer_runs)
    print_table(
        ["Simulation", "tiewise, s a run", "RSiena, s a run", "Times RSiena"],
        [(LARGE.name, [own, each, ratio(each, own)])],
    )
    fit = (program, "saom", *data, "--seed", 1, "--threads", 2, "--out", saved)
    seconds, megabytes = time_command(*fit), peak_megabytes(*fit)
    gap = largest_gap(saved, list(map(float, LARGE_COEFFICIENTS.split(","))))
    print_table(
        ["Fit", "Two threads, s", "MB", "Largest gap from the truth, SEs"],
        [(LARGE.name, [seconds, megabytes, gap])],
    )


def main() -> None:
    options = parse_options(__doc__, [model.name for model in (*MODELS, LARGE)], seeds=5, limit=900)
    if not PANELS.is_dir():
        sys.exit(f"There is no folder {PANELS}. Set TIEWISE_PANELS to the one that holds the panels.")
    rsiena = Peer("RSiena", "peer_rsiena.R", "RSiena", options)
    cusna = Peer("cusna", "peer_cusna.py", "cusna, numpy, pandas", options)
    cusna.limit = min(cusna.limit, 60)  # far past the ratio that matters
    speeds, qualities = [], []
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "fit.json"
        for model in (model for model in MODELS if model.name in options.names):
            data = (PANELS / model.data, *model.formulas)
            ours = time_fit(options.tiewise, model, options.seeds, saved)
            peers = (
                rsiena.run(model.name, [0, "", "", *data]),
                cusna.run(model.name, data) if model.in_cusna else {},
            )
            print(model.name, *map(dict, (ours, *peers)), file=sys.stderr)
            own, theirs = mean(ours, "fit"), [mean(peer, "fit") for peer in peers]
            ratios = [ratio(seconds, own) for seconds in theirs]
            speeds.append((model.name, [own, *theirs, *ratios, ratio(own, mean(ours, "two threads"))]))
            gaps = [largest_gap(saved, peer.get("estimate", [])) for peer in peers]
            qualities.append((model.name, [*(mean(each, "convergence") for each in (ours, *peers)), *gaps]))
        print_table(
            [
                "Fit",
                "tiewise, s",
                "RSiena, s",
                "cusna, s",
                "Times RSiena",
                "Times cusna",
                "Gain on two threads",
            ],
            speeds,
        )
        print_table(
            ["Convergence ratio", "tiewise", "RSiena", "cusna", "Gap from RSiena, SEs", "From cusna"],
            qualities,
            ".2f",
        )
        if LARGE.name in options.names:
            time_large(options.tiewise, rsiena, saved)


if __name__ == "__main__":
    main()
