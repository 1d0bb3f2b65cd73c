"""Times an ERGM with homophily and gwesp as the network grows, and prints Markdown tables.

Each network is drawn from known coefficients, which keep the mean degree and the clustering about constant.
"""

import json
import math
import random
import subprocess
import tempfile
from pathlib import Path

from timing import Peer, mean, parse_options, print_table, ratio, time_command

FORMULA = "edges + nodematch('grade') + nodematch('sex') + gwesp(0.25, fixed=TRUE)"
SIZES = {"10k": 10_000, "100k": 100_000, "1m": 1_000_000}
LARGEST_FOR_PEERS = 10_000


def coefficients(size: int) -> list[float]:
    return [-0.2 - math.log(size), 1.5, 0.4, math.log(size) / 3 - 0.9]


def measure(*words: object) -> tuple[float, float, dict[str, dict[str, list[float]]]]:
    """Seconds, megabytes and the result's tables, on one thread."""
    command = ["time", "-f", "%e %M", *map(str, words), "--threads", "1", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds, kilobytes = done.stderr.split()[-2:]
    return float(seconds), int(kilobytes) / 1024, json.loads(done.stdout)["tables"]


def draw_network(program: Path, size: int, folder: Path) -> tuple[float, float]:
    """Leaves it in the folder's `drawn`."""
    rng = random.Random(size)
    rows = (f"{i + 1},{rng.randrange(7, 13)},{rng.choice('FM')}\n" for i in range(size))
    (folder / "nodes.csv").write_text("id,grade,sex\n" + "".join(rows), encoding="utf-8")
    (folder / "data.yaml").write_text("nodes: nodes.csv\n", encoding="utf-8")
    listed = ",".join(map(str, coefficients(size)))
    options = ("--coef", listed, "--nsim", 1, "--seed", 1, "--networks", folder / "drawn")
    return measure(program, "simulate", folder, FORMULA, *options)[:2]


def main() -> None:
    options = parse_options(__doc__, list(SIZES), seeds=1, limit=600)
    peers = [
        Peer("R's ergm", "peer_ergm.R", "ergm", options),
        Peer("ergmx", "peer_ergmx.py", "ergmx, igraph, pandas", options),
    ]
    jobs: list[tuple[str, list[float | None]]] = []
    beside: list[tuple[str, list[float | None]]] = []
    for name in options.names:
        size = SIZES[name]
        with tempfile.TemporaryDirectory() as folder:
            data = Path(folder) / "drawn"
            fit = (options.tiewise, "ergm", data, FORMULA)
            jobs.append(
                (f"{size:,}: `simulate`", [*draw_network(options.tiewise, size, Path(folder)), None, None])
            )
            jobs.append(
                (f"{size:,}: load", [*measure(options.tiewise, "stats", data, "edges")[:2], None, None])
            )
            jobs.append((f"{size:,}: MPLE", [*measure(*fit, "--method", "mple")[:2], None, None]))
            for seed in range(1, options.seeds + 1):
                seconds, megabytes, tables = measure(*fit, "--no-loglik", "--seed", seed)
                columns = (tables["coefficients"][column] for column in ("estimate", "std_error", "mc_error"))
                rows = list(zip(coefficients(size), *columns, strict=True))
                off = max(abs(estimate - truth) / error for truth, estimate, error, _ in rows)
                noise = max(mc_error / error for _, _, error, mc_error in rows)
                jobs.append((f"{size:,}: fit, seed {seed}", [seconds, megabytes, off, noise]))
            if size <= LARGEST_FOR_PEERS:
                own = time_command(*fit, "--seed", 1, "--threads", 1)
                ties = next(file for file in data.glob("*.csv") if file.name != "nodes.csv")
                words = [data / "nodes.csv", ties, False, FORMULA, False]
                theirs = [mean(peer.run(name, words), "fit") for peer in peers]
                beside.append((f"{size:,}", [own, *theirs, *(ratio(seconds, own) for seconds in theirs)]))
    print_table(["Nodes and job", "Seconds", "MB", "From the truth, in SEs", "MC error, in SEs"], jobs)
    print_table(["Whole fit", "tiewise, s", "ergm, s", "ergmx, s", "Times ergm", "Times ergmx"], beside)


if __name__ == "__main__":
    main()
