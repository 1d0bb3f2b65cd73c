"""Times every command for actor-oriented models on generated panels, beside RSiena and cusna.

Times are processor seconds on one thread: for tiewise the whole process, for a peer what follows the reading
of the data. Short jobs are also timed through Python, R and C, as in paths.py, and the slowest way counts.
A peer is stopped at 6 times that, and at least 0.3 s. Where RSiena checks a fit, its time includes the runs
at the estimates, as tiewise's does. The peers run last, two at a time.
--seeds N draws other panels. Naming jobs or panels runs only those.
"""

import json
import os
import select
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from paths import LONGEST_REPEATED, open_interfaces
from saom_panels import Shape, write_panel
from timing import ONE_THREAD, Peer, children_seconds, parse_options

STOP_AT, LEAST_LIMIT, TOO_QUICK = 6, 0.3, 0.05
NO_ESTIMATE = 3
WAYS = ("command", "Python", "R", "C")

PLAIN = "friends ~ density + recip + transTrip"
SELECTION = PLAIN + " + egoX('x0') + altX('x0') + simX('x0')"
MOOD = "mood ~ linear + quad + avSim('friends')"
WEIGHTED = "friends ~ density + recip + X('near') + WXX('near') + XWX('near') + XXW('near')"
HUNDRED = PLAIN + " + cycle3" + "".join(f" + egoX('x{k}') + altX('x{k}') + simX('x{k}')" for k in range(32))
INFLUENCES = MOOD + " + totSim('friends') + avAlt('friends') + totAlt('friends') + endow(avAlt('friends'))"

# A panel and its formulas.
CASES = {
    "small": (Shape(25, degree=3, waves=3), [PLAIN]),
    "behaviour": (Shape(70, waves=3), [SELECTION, MOOD]),
    "large": (Shape(400, turnover=0.25), [SELECTION]),
    "huge": (Shape(2000), [SELECTION]),
    "dense": (Shape(60, degree=24, turnover=0.25), [PLAIN + " + cycle3"]),
    "dense-closure": (Shape(80, degree=30), ["friends ~ density + gwespFF + transTies + balance + nbrDist2"]),
    "dense-large": (Shape(600, degree=120, turnover=0.1), [PLAIN + " + gwespFF"]),
    "hubs": (Shape(150, hub_share=0.4), [PLAIN + " + inPopSqrt + outAct"]),
    "matrix": (Shape(80, matrix=True), [WEIGHTED]),
    "matrix-large": (Shape(700, matrix=True), [WEIGHTED]),
    "100-statistics": (Shape(90, degree=5, covariates=32), [HUNDRED]),
    "20-waves": (Shape(30, degree=3, waves=20, turnover=0.3), [PLAIN]),
    "200-groups": (Shape(12, degree=2.5, turnover=0.3, groups=200), ["friends ~ density + recip"]),
    "20-groups": (Shape(25, degree=3, groups=20), [PLAIN]),
    "few-changes": (Shape(300, turnover=0.02), [PLAIN]),
    "many-changes": (Shape(60, turnover=0.8), [PLAIN]),
    "weak": (Shape(50, degree=2.5, waves=3), [PLAIN, INFLUENCES]),
    "diverging": (Shape(40, degree=2.5), [PLAIN, INFLUENCES + " + indeg('friends') + avInAlt('friends')"]),
}
TESTED = ("inPop", "outPop", "transRecTrip")
# Simulating needs no fit: any other coefficient is this, and the rates are near those of the panel.
SMALL_COEFFICIENT = 0.001
RUNS = {"huge": 5, "dense-large": 2, "matrix-large": 10, "large": 50}
FITTED = [name for name in CASES if name not in ("huge", "dense-large", "matrix-large")]
JOBS = {
    "saom": FITTED,
    "stats": ["small", "huge", "dense-large", "matrix-large", "100-statistics", "20-waves", "200-groups"],
    "simulate": [name for name in CASES if name not in ("weak", "diverging", "20-groups")],
    "gof": ["small", "large", "dense", "hubs", "20-waves", "few-changes"],
    "test-score": ["small", "dense", "hubs", "few-changes"],
    "test-time": ["small", "20-waves", "20-groups"],
    "interpret": ["small", "large", "100-statistics"],
    "select": ["small", "hubs"],
    "each-meta": ["20-groups"],
    "report": ["small", "behaviour", "dense", "few-changes"],
}
IN_CUSNA = {"saom": ["small", "dense"], "simulate": ["small", "dense", "large", "few-changes"]}


@dataclass(frozen=True)
class Timing:
    seconds: float
    stopped: bool = False

    def __str__(self) -> str:
        return f"{'over ' * self.stopped}{self.seconds:.3g}"


def seconds_used(process: int) -> float:
    return int(Path(f"/proc/{process}/schedstat").read_text(encoding="ascii").split()[0]) / 1e9


def time_peer(peer: Peer, words: Sequence[object], limit: float) -> Timing | None:
    """The script prints a line as the job starts, and one as it ends."""
    if peer.seeds == 0:
        return None
    call = [*peer.command, "1", *map(str, words)]
    with subprocess.Popen(call, stdout=subprocess.PIPE, bufsize=0, env=os.environ | ONE_THREAD) as process:
        assert process.stdout is not None
        process.stdout.readline()
        start = seconds_used(process.pid)
        while not select.select([process.stdout], [], [], 0.02)[0]:
            if seconds_used(process.pid) - start > limit:
                process.kill()
                return Timing(limit, stopped=True)
        seconds = seconds_used(process.pid) - start
        if not process.stdout.readline():
            print(f"{peer.name} failed after {seconds:.3g} s, so its cell is empty.")
            return None
        return Timing(seconds)


def listed(numbers: Sequence[float]) -> str:
    return ",".join(map(str, numbers))


@dataclass(frozen=True)
class Study:
    program: Path
    name: str
    folder: Path
    short_calls: dict[str, list[str]] = field(default_factory=dict, compare=False)  # by job

    @property
    def model(self) -> list[object]:
        return [self.folder, *CASES[self.name][1]]

    def run(self, job: str, *words: object) -> float:
        """A fit may end with no estimate, and the time until then counts."""
        before = children_seconds()
        call = [*map(str, words), *["--seed=1"] * (words[0] not in ("stats", "interpret", "meta"))]
        done = subprocess.run(
            [self.program, *call, "--threads=1"], capture_output=True, text=True, check=False
        )
        seconds = children_seconds() - before
        if done.returncode not in (0, NO_ESTIMATE):
            sys.exit(done.stderr)
        if done.returncode == NO_ESTIMATE:
            print(f"{self.name}: {done.stderr.splitlines()[-2][:200]}", file=sys.stderr)
        elif seconds <= LONGEST_REPEATED and job != "each-meta":
            self.short_calls[job] = call
        return seconds

    def time_interfaces(self, interfaces: list[Peer]) -> dict[str, dict[str, float]]:
        """By job, then interface."""
        calls = ["\t".join([job, *call]) for job, call in self.short_calls.items()]
        seconds: dict[str, dict[str, float]] = defaultdict(dict)
        for interface in interfaces if calls else []:
            for job, figures in interface.run(self.name, [self.folder, *calls]).items():
                seconds[job][interface.name] = min(figures)
        return seconds

    def estimates(self, zeros: int = 0) -> list[object]:
        fit_seconds(self)
        tables = json.loads((self.folder / "fit.json").read_text(encoding="utf-8"))["tables"]
        return [
            listed(tables["coefficients"]["estimate"] + [0] * zeros),
            listed(tables["rates"]["estimate"]),
        ]

    def guesses(self) -> tuple[str, str]:
        shape, formulas = CASES[self.name]
        effects = sum(formula.count("+") + 1 for formula in formulas)
        density = -0.5 * (shape.actors / shape.degree) ** 0.25
        rates = [2 * shape.degree * shape.turnover] * len(formulas) * (shape.waves - 1) * shape.groups
        return listed([density] + [SMALL_COEFFICIENT] * (effects - 1)), listed(rates)


@cache
def fit_seconds(study: Study) -> float:
    return study.run("saom", "saom", *study.model, f"--out={study.folder}/fit.json")


def time_job(job: str, study: Study) -> tuple[float, list[object]]:
    """Our time, and the words that have a peer do the same or less."""
    model, fit = study.model, study.folder / "fit.json"
    more = "friends ~ " + " + ".join(TESTED)
    fitting = ["fit", 0, "", "", *model]
    if job == "saom":
        return fit_seconds(study), fitting
    if job == "stats":
        return study.run(job, "stats", *model), ["stats", *fitting[1:]]
    if job == "select":
        return study.run(job, "select", *model, f"--candidates={more}"), fitting
    if job == "each-meta":
        fits = study.folder / "fits.json"
        seconds = study.run(job, "saom", *model, "--each", f"--out={fits}") + study.run(job, "meta", fits)
        return seconds, ["each", *fitting[1:]]
    if job == "simulate":
        runs, (coefficients, rates) = RUNS.get(study.name, 200), study.guesses()
        given = (f"--coef={coefficients}", f"--rates={rates}", f"--nsim={runs}")
        return study.run(job, "simulate", *model, *given), ["simulate", runs, coefficients, rates, *model]
    if job == "test-score":
        wider = ["score", 1000, *study.estimates(len(TESTED)), model[0], " + ".join([str(model[1]), *TESTED])]
        return study.run(job, "test", fit, f"--score={more}"), wider
    theirs, ours = {
        "gof": ("gof", ["gof", fit, "--statistics=idegree,odegree,triadcensus"]),
        "report": ("gof", ["report", fit]),
        "test-time": ("time", ["test", fit, "--time"]),
        "interpret": ("importance", ["interpret", fit, "--importance"]),
    }[job]
    words = [theirs, 1000, *study.estimates(), *model]
    return study.run(job, *ours), words


def main() -> None:
    options = parse_options(__doc__, [*JOBS, *CASES], seeds=1, limit=60)
    jobs = [job for job in JOBS if job in options.names] or list(JOBS)
    cases = [name for name in CASES if name in options.names] or list(CASES)
    rsiena = Peer("RSiena", "peer_rsiena_paths.R", "RSiena", options)
    cusna = Peer("cusna", "peer_cusna_paths.py", "cusna, numpy, pandas", options)

    def row(job: str, name: str, ways: dict[str, float], words: list[object]) -> tuple[bool, float, str]:
        own = max(ways.values())
        limit = min(max(STOP_AT * own, LEAST_LIMIT), options.peer_limit)
        peers = [
            time_peer(rsiena, words, limit),
            time_peer(cusna, words, limit) if name in IN_CUSNA.get(job, []) else None,
        ]
        best = min(filter(None, peers), key=lambda peer: (peer.seconds, peer.stopped), default=None)
        times = Timing(best.seconds / own, best.stopped) if best else None
        quick = best is not None and max(own, best.seconds) < TOO_QUICK
        cells = [
            job,
            name,
            *(Timing(ways[way]) if way in ways else None for way in WAYS),
            *peers,
            "both under 50 ms" if quick else times,
        ]
        line = "| " + " | ".join(str(cell or "") for cell in cells) + " |"
        return quick or times is None, times.seconds if times else -own, line

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        interfaces = open_interfaces(options, Path(folder))
        timed = []
        for name in cases:
            study = Study(options.tiewise, name, Path(folder) / name)
            write_panel(CASES[name][0], options.seeds, study.folder)
            commands = {job: time_job(job, study) for job in jobs if name in JOBS[job]}
            others = study.time_interfaces(interfaces)
            timed += [
                (job, name, {"command": own, **others[job]}, words) for job, (own, words) in commands.items()
            ]
        rows = sorted(pool.map(lambda each: row(*each), timed))
    print(f"\n| Job, s | Panel | {' | '.join(WAYS)} | RSiena | cusna | Times the faster |")
    print("|---|---" + "|--:" * (len(WAYS) + 3) + "|")
    print("\n".join(line for *_, line in rows))


if __name__ == "__main__":
    main()
