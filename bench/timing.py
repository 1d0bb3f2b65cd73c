"""What the benchmarks share. tiewise is timed as a whole process, and a peer from inside its own."""

import argparse
import os
import re
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

ROOT = Path(__file__).resolve().parents[1]

# Each job's figures, one for each seed.
Figures = dict[str, list[float]]

# A result's columns, by table and then by name.
Tables = dict[str, dict[str, list[Any]]]

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)


def parse_options(about: str | None, names: list[str], seeds: int, limit: float) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(names)}; all by default")
    parser.add_argument("--tiewise", type=Path, default=ROOT / "build" / "tiewise")
    parser.add_argument("--rscript", default="Rscript", help="an Rscript that has the R peers")
    parser.add_argument("--python", default=sys.executable, help="a Python that has the Python peers")
    parser.add_argument("--seeds", type=int, default=seeds, help="for tiewise")
    parser.add_argument("--peer-seeds", type=int, default=1)
    parser.add_argument("--peer-limit", type=float, default=limit, help="seconds for one run of a peer")
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"there is no {', '.join(sorted(unknown))}")
    options.names = options.names or names
    return options


def is_installed(probe: list[str]) -> bool:
    try:
        return subprocess.run(probe, capture_output=True, check=False).returncode == 0
    except FileNotFoundError:
        return False


class Peer:
    """A script that takes a seed and then its own words, and prints a name and a figure on each line."""

    def __init__(self, name: str, script: str, needs: str, options: argparse.Namespace) -> None:
        in_r = script.endswith(".R")
        program = options.rscript if in_r else options.python
        present = is_installed(
            [program, *(["-e", f"library({needs})"] if in_r else ["-c", f"import {needs}"])]
        )
        if not present:
            print(f"{name} is absent, so its columns are empty.")
        self.name = name
        self.command = [program, str(ROOT / "bench" / script)]
        self.seeds: int = options.peer_seeds if present else 0
        self.limit: float = options.peer_limit

    def run(self, label: str, words: Iterable[object], job: str = "fit", least_limit: float = 0) -> Figures:
        """If it is stopped, `job` is charged with the limit, so that its ratio is a lower bound.
        The seconds that the peer had printed as `ready` are taken off that."""
        figures: Figures = defaultdict(list)
        limit = max(self.limit, least_limit)
        texts = list(map(str, words))
        for seed in range(1, self.seeds + 1):
            try:
                done = subprocess.run(
                    [*self.command, str(seed), *texts],
                    capture_output=True,
                    text=True,
                    env=os.environ | ONE_THREAD,
                    timeout=limit,
                    check=False,
                )
            except subprocess.TimeoutExpired as stopped:
                print(f"{self.name} was stopped after {limit:g} s on {label}, seed {seed}.")
                ready = re.search(rb"^ready (\S+)", stopped.stdout or b"")
                figures[job].append(limit - (float(ready[1]) if ready else 0))
                continue
            if done.returncode != 0:
                print(f"{self.name} failed on {label}, seed {seed}:\n{done.stderr[-400:]}", file=sys.stderr)
            for line in done.stdout.splitlines():
                name, figure = line.split()
                figures[name].append(float(figure))
        return figures


def time_command(*words: object) -> float:
    start = time.perf_counter()
    subprocess.run(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def children_seconds() -> float:
    """The processor time of all the commands that have ended so far."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def peak_megabytes(*words: object) -> float:
    """Through GNU time: a child of this process would be charged with Python's own memory."""
    done = subprocess.run(["time", "-f", "%M", *map(str, words)], capture_output=True, text=True, check=True)
    return int(done.stderr.split()[-1]) / 1024


def mean(figures: Figures, job: str) -> float | None:
    return fmean(figures[job]) if figures.get(job) else None


def ratio(slow: float | None, fast: float | None) -> float | None:
    return slow / fast if slow and fast else None


def print_table(headings: list[str], rows: list[tuple[str, list[float | None]]], form: str = ".3g") -> None:
    print("\n| " + " | ".join(headings) + " |\n|---" + "|--:" * (len(headings) - 1) + "|")
    for name, cells in rows:
        print(
            f"| {name} | " + " | ".join("" if cell is None else format(cell, form) for cell in cells) + " |"
        )
