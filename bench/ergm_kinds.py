"""Times a curved, a constrained, a missing-data, a two-mode, a 500-classroom and a temporal fit beside R and
ergmx, on one thread each, and prints Markdown tables. Run it on an idle machine."""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from kinds import KINDS, Kind
from timing import Figures, Peer, mean, parse_options, print_table, ratio, time_command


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


def main() -> None:
    options = parse_options(__doc__, [kind.name for kind in KINDS], seeds=2, limit=60)
    ergm = Peer("R's ergm, ergm.multi or tergm", "peer_ergm.R", "tergm", options)
    ergmx = Peer("ergmx", "peer_ergmx.py", "ergmx, igraph, pandas", options)
    results = {}
    for kind in KINDS:
        if kind.name in options.names:
            with tempfile.TemporaryDirectory() as temporary:
                folder = kind.make(options.tiewise, Path(temporary))
                waves = ",".join(map(str, sorted(folder.glob("ties*.csv"))))
                formula = f"N(~{kind.formula})" if kind.name == "classrooms" else kind.formula
                words = [folder / "peer_nodes.csv", waves, kind.directed, formula, False, kind.constraints]
                ours = time_tiewise(options.tiewise, kind, folder, options.seeds)
                # A peer that is stopped has first had time to show a ratio of 12, or of 6.
                own = max(ours["fit"])
                theirs = ergm.run(kind.name, words, least_limit=12 * own)
                results[kind.name] = (ours, theirs, ergmx.run(kind.name, words, least_limit=6 * own))
            print(kind.name, *map(dict, results[kind.name]), file=sys.stderr)
    report(results)


if __name__ == "__main__":
    main()
