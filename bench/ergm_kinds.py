"""Times a curved, a constrained, a missing-data, a two-mode, a 500-classroom and a temporal fit beside R and
ergmx, on one thread each, and prints Markdown tables. Run it on an idle machine."""

import json
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

from kinds import KINDS, Kind, read
from timing import Figures, Peer, mean, parse_options, print_table, ratio, time_command

START_UP = 5  # seconds


def time_tiewise(program: Path, kind: Kind, folder: Path, seeds: int) -> Figures:
    figures: Figures = defaultdict(list)
    saved = folder / "fit.json"
    fit = [program, kind.command, folder, kind.formula, "--threads", 1, "--out", saved]
    if kind.constraints:
        fit += ["--constraints", kind.constraints]
    for seed in range(1, seeds + 1):
        figures["fit"].append(time_command(*fit, "--seed", seed))
        result = json.loads(saved.read_text(encoding="utf-8"))
        figures["loglik"].append(result["values"]["loglik"])
        figures["first"].append(result["tables"]["coefficients"]["estimate"][0])
    return figures


def report(results: dict[str, tuple[Figures, Figures, Figures]]) -> None:
    rows = []
    for name, each in results.items():
        own, *theirs = (mean(figures, "fit") for figures in each)
        rows.append((name, [own, *theirs, *(ratio(seconds, own) for seconds in theirs)]))
    print_table(["Fit", "tiewise, s", "R, s", "ergmx, s", "Times R", "Times ergmx"], rows)
    for job, heading in {"first": "First coefficient", "loglik": "Log-likelihood"}.items():
        rows = [(name, [mean(figures, job) for figures in each]) for name, each in results.items()]
        print_table([heading, "tiewise", "R", "ergmx"], rows, ".3f")


def compare(about: str | None, kinds: list[Kind], limit: float, patience: tuple[float, float]) -> None:
    """R and ergmx are stopped only once they have had time to show the ratios of `patience`."""
    options = parse_options(about, [kind.name for kind in kinds], seeds=2, limit=limit)
    peers = [
        Peer("R's ergm, ergm.multi or tergm", "peer_ergm.R", "tergm", options),
        Peer("ergmx", "peer_ergmx.py", "ergmx, igraph, pandas", options),
    ]
    results = {}
    for kind in (kind for kind in kinds if kind.name in options.names):
        with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(len(peers)) as pool:
            folder = kind.make(options.tiewise, Path(temporary))
            waves = sorted(folder.glob("ties*.csv"), key=lambda file: (len(file.name), file.name))
            grouped = "class" in read(folder / "nodes.csv")[0]
            formula = f"N(~{kind.formula})" if grouped else kind.formula
            words = [folder / "peer_nodes.csv", ",".join(map(str, waves)), kind.directed, formula, False]
            ours = time_tiewise(options.tiewise, kind, folder, options.seeds)
            limits = (times * fmean(ours["fit"]) + START_UP for times in patience)
            theirs = [
                pool.submit(peer.run, kind.name, [*words, kind.constraints], least_limit=seconds)
                for peer, seconds in zip(peers, limits, strict=True)
            ]
            results[kind.name] = (ours, theirs[0].result(), theirs[1].result())
        print(kind.name, *map(dict, results[kind.name]), file=sys.stderr)
    report(results)


if __name__ == "__main__":
    compare(__doc__, KINDS, limit=60, patience=(11, 5))
