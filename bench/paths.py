"""Times the ERGM commands on the data of shapes.py, through the command line, Python, R and C, beside the
fastest of ergmx and R's ergm, ergm.multi, tergm and texreg. The worst ratio comes first.

Times are processor time on one thread. The command reads its files, so beside it a peer is charged for
reading too; the others hold their data and fits already. A peer is stopped at 6 times our time. For draws it
gets the time of as many as ours, spaced by its own steps for an effective draw: see peer_paths.py.

TIEWISE_JOBS may list the jobs to time, and TIEWISE_SHAPES name a folder that keeps the data between runs."""

import json
import math
import os
import subprocess
import sys
import tempfile
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path

from shapes import SHAPES, Shape
from timing import ROOT, Peer, children_seconds, parse_options, time_command

QUICK = 0.05  # where both sides take less, the ratio does not count
PATIENCE = 6
LONGEST_REPEATED = 0.5  # a longer job is all the library's work, so only the command is timed on it
LARGE = 10_000  # nodes, above which there is no table of all dyads, and fewer draws are made
BATCH_JOBS = 8
SHAPES_AT_ONCE = 2  # each in a process of its own, whose children are timed apart from the other's

# What simulating needs of a fit is its spacing, and a rough one has that.
ROUGH = ["--mc-error=0.3", "--max-t-ratio=0.3", "--no-loglik", "--seed=1"]


@dataclass
class Timing:
    """Seconds for one job on one shape."""

    own: dict[str, float]  # by interface
    peer: str = ""
    theirs: float = math.inf
    reading: float = 0  # by that peer
    over: bool = False
    failed: list[str] = field(default_factory=list)

    def beside(self, interface: str) -> float:
        return self.theirs + (self.reading if interface == "command" else 0)

    def worst(self) -> tuple[float, str]:
        counted = {k: v for k, v in self.own.items() if max(v, self.beside(k)) >= QUICK}
        return min(((self.beside(k) / v, k) for k, v in counted.items()), default=(math.inf, ""))


def draws_of(shape: Shape) -> int:
    return 32 if shape.size > LARGE else 100


def added_term(shape: Shape) -> str:
    return shape.over_waves("b1factor('team')" if shape.second_mode else "nodematch('role')")


def list_jobs(shape: Shape, folder: Path, scratch: Path) -> dict[str, list[str]]:
    data, exact, fit = str(folder), str(folder / "exact.json"), str(folder / "fit.json")
    plain = shape.over_waves(shape.plain)
    draws = [f"--nsim={draws_of(shape)}", "--seed=1"]
    jobs = {
        "data": ["data", f"{data}/data.yaml"],
        "describe": ["describe", data],
        "stats": ["stats", data, shape.formula],
        "exact": [shape.command, data, plain],
        "mple": [shape.command, data, shape.formula, "--method=mple"],
        "predict": ["predict", fit],
        "predict-csv": ["predict", fit, "--csv=ties"],
        "predict-by": ["predict", fit, "--by=sex"],
        "predict-top": ["predict", fit, "--top=100"],
        "interpret": ["interpret", fit],
        "test-wald": ["test", fit, "--wald=2"],
        "test-score": ["test", exact, f"--score={added_term(shape)}"],
        "diagnose": ["diagnose", fit],
        "table": ["table", exact, fit],
        "simulate-exact": ["simulate", exact, *draws],
        "gof-exact": ["gof", exact, *draws],
        "simulate": ["simulate", fit, *draws],
        "gof": ["gof", fit, *draws],
    }
    if shape.size > LARGE:
        del jobs["predict"], jobs["predict-csv"], jobs["gof"]
    if shape.name in ("small", "directed"):
        jobs["report"] = ["report", fit, *draws]
        jobs["batch"] = ["batch", f"{data}/jobs.yaml", f"--out={scratch}/batch", "--seed=1"]
    if shape.name == "small":
        jobs["test-simulated"] = ["test", fit, "--score=isolates", "--seed=1"]
    if shape.groups > 1:
        jobs["each"] = ["ergm", data, plain, "--each"]
        jobs["meta"] = ["meta", f"{data}/each.json"]
    if shape.waves == 1:
        jobs["select"] = ["select", data, plain, f"--candidates={added_term(shape)}", "--seed=1"]
    if shape.waves == 1 and not shape.second_mode:
        direction = "--directed" if shape.directed else "--undirected"
        jobs["import"] = [
            "import",
            f"{data}/nodes.csv",
            f"{data}/ties1.csv",
            direction,
            f"--out={scratch}/d.yaml",
        ]
    return jobs


def prepare(program: Path, shape: Shape, folder: Path) -> None:
    """The data and the fits that the jobs start from, but for those that an earlier run left."""
    if not (folder / "data.yaml").exists():
        folder.mkdir(parents=True)
        shape.make(program, folder)
    plain = shape.over_waves(shape.plain)
    fits = {"exact": [plain], "fit": [shape.formula, *ROUGH]}
    for name, words in (fits | ({"each": [plain, "--each"]} if shape.groups > 1 else {})).items():
        if not (folder / f"{name}.json").exists():
            time_command(program, shape.command, folder, *words, "--out", folder / f"{name}.json")
    job = {"command": "ergm", "args": [str(folder), shape.formula], "options": {"method": "mple"}}
    jobs = [job | {"name": f"job{k}"} for k in range(BATCH_JOBS)]
    (folder / "jobs.yaml").write_text(json.dumps({"jobs": jobs}), encoding="utf-8")


def open_interfaces(options: Namespace, scratch: Path) -> list[Peer]:
    interfaces = [
        Peer("Python", "paths_python.py", "numpy", options),
        Peer("R", "paths_r.R", "tiewise", options),
        Peer("C", "paths_c.c", "sys", options),
    ]
    library = next(options.tiewise.resolve().parent.glob("lib*/**/libtiewise.so"))
    os.environ["TIEWISE_LIBRARY"] = str(library)
    source, interfaces[-1].command = interfaces[-1].command[1], [str(scratch / "paths_c")]
    flags = [f"-I{ROOT / 'include'}", library, f"-Wl,-rpath,{library.parent}"]
    subprocess.run(["cc", "-O2", source, *map(str, flags), "-o", scratch / "paths_c"], check=True)
    return interfaces


def time_tiewise(options: Namespace, interfaces: list[Peer], shape: Shape, folder: Path) -> dict[str, Timing]:
    timings = {}
    with tempfile.TemporaryDirectory() as scratch:
        for job, words in list_jobs(shape, folder, Path(scratch)).items():
            if options.jobs is None or job in options.jobs:
                start = children_seconds()
                time_command(options.tiewise, *words, "--threads=1")
                timings[job] = Timing({"command": children_seconds() - start})
    short = [job for job, timing in timings.items() if timing.own["command"] <= LONGEST_REPEATED]
    for interface in interfaces:
        with tempfile.TemporaryDirectory() as scratch:
            jobs = list_jobs(shape, folder, Path(scratch))
            calls = ["\t".join([job, *jobs[job]]) for job in short]
            for job, seconds in interface.run(shape.name, [folder, *calls]).items():
                timings[job].own[interface.name] = max(min(seconds), 1e-4)
    return timings


def time_peer(peer: Peer, shape: Shape, folder: Path, timings: dict[str, Timing]) -> None:
    """It prints a job that it was stopped on with the time negated, and one that it failed on with NaN."""
    limits = {
        job: min(
            max(PATIENCE * max(timing.own.values()), 2 * QUICK), math.inf if timing.over else timing.theirs
        )
        for job, timing in timings.items()
    }
    terms = [shape.over_waves(shape.plain), shape.formula, added_term(shape)]
    terms = [f"N(~{part})" for part in terms] if shape.groups > 1 else terms
    saved = [json.loads((folder / f"{name}.json").read_text(encoding="utf-8")) for name in ("exact", "fit")]
    coefficients = [",".join(map(str, fit["tables"]["coefficients"]["estimate"])) for fit in saved]
    words: list[object] = [
        folder / "peer_nodes.csv",
        ",".join(f"{folder}/ties{k + 1}.csv" for k in range(shape.waves)),
    ]
    words += [shape.directed, *terms, *coefficients, draws_of(shape), BATCH_JOBS]
    figures = peer.run(shape.name, [*words, *(f"{job}={limit}" for job, limit in limits.items())])
    for job, timing in timings.items():
        for seconds in figures.get(job, []):
            if math.isnan(seconds):
                timing.failed.append(peer.name)
            elif abs(seconds) < timing.theirs and (seconds >= 0 or timing.over or not timing.peer):
                timing.peer, timing.theirs, timing.over = peer.name, abs(seconds), seconds < 0
                timing.reading = 0 if job in ("data", "import") else figures["read"][0]


def report(results: dict[str, Timing]) -> None:
    interfaces = ["command", "Python", "R", "C"]
    print(f"\n| Job, ms | {' | '.join(interfaces)} | Fastest peer | Its reading | Worst ratio |")
    print("|---" + "|--:" * (len(interfaces) + 3) + "|")
    for name, timing in sorted(results.items(), key=lambda item: item[1].worst()[0]):
        cells = [f"{1000 * timing.own[k]:.0f}" if k in timing.own else "" for k in interfaces]
        ratio, interface = timing.worst()
        over = "over " * timing.over
        if timing.peer:
            cells += [f"{timing.peer} {over}{1000 * timing.theirs:.0f}", f"{1000 * timing.reading:.0f}"]
            cells += [f"{over}{ratio:.1f} ({interface})" if interface else "both quick"]
        else:
            cells += [f"{' and '.join(timing.failed)} failed" if timing.failed else "none", "", ""]
        print(f"| {name} | {' | '.join(cells)} |")


def time_shape(
    options: Namespace, interfaces: list[Peer], peers: list[Peer], shapes: Path, shape: Shape
) -> dict[str, Timing]:
    folder = shapes / shape.name
    marks = [children_seconds()]
    prepare(options.tiewise, shape, folder)
    timings = time_tiewise(options, interfaces, shape, folder)
    marks.append(children_seconds())
    for peer in peers:
        time_peer(peer, shape, folder, timings)
        marks.append(children_seconds())
    spent = " + ".join(f"{after - before:.0f}" for before, after in pairwise(marks))
    print(f"{shape.name} is done: {spent} s for tiewise and each peer.", file=sys.stderr)
    return {f"{job}, {shape.name}": timing for job, timing in timings.items()}


def main() -> None:
    options = parse_options(__doc__, [shape.name for shape in SHAPES], seeds=1, limit=120)
    options.jobs = os.environ["TIEWISE_JOBS"].split(",") if "TIEWISE_JOBS" in os.environ else None
    peers = [
        Peer("ergmx", "peer_paths.py", "ergmx, igraph, pandas", options),
        Peer("R", "peer_paths.R", "tergm", options),
    ]
    results: dict[str, Timing] = {}
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(SHAPES_AT_ONCE) as pool:
        shapes = Path(os.environ.get("TIEWISE_SHAPES", scratch)).resolve()
        work = partial(time_shape, options, open_interfaces(options, Path(scratch)), peers, shapes)
        # The last shape takes longest.
        for timings in pool.map(work, [shape for shape in reversed(SHAPES) if shape.name in options.names]):
            results |= timings
    report(results)


if __name__ == "__main__":
    main()
