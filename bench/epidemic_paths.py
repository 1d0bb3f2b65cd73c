"""Times the commands for surveys, dynamic networks and epidemics on many inputs, the worst ratio first.

Times are processor seconds on one thread. The peers are EpiModel, with networkLite and tergmLite, and ergmx.
Beside netest, both fit only the cross-sectional model, which is EpiModel's default and misses the targets
when ties are short; tiewise also matches and checks the dynamic network. Where that leaves a ratio under 5,
the peer is also timed on its own fit of the dynamic network, the equilibrium method of moments (EGMME).
Both simulate from tiewise's fit. A peer is stopped at 5.5 times tiewise's time (11 for the EGMME), or at
--peer-limit if that is more. There is no ratio where both take under 50 ms. The name "small" or "large"
keeps to those sizes. The last table has each command's worst ratio, and every ratio under 5.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from epidemic_cases import EPIDEMICS, NETWORKS, SURVEYS, Epidemic, Network, write_population, write_survey
from timing import ONE_THREAD, Peer, children_seconds, parse_options

WANTED_RATIO, PATIENCE, QUICK = 5, 5.5, 0.05
DEPARTURE_RATE, STEPS, RUNS = 0.00005, 200, 2
SCENARIOS = {"usual": 0.3, "fewer acts": 0.2, "condoms": 0.1}

Job = dict[str, Any]


@dataclass
class Bench:
    program: Path
    folder: Path
    jobs: list[Job] = field(default_factory=list)
    models: dict[tuple[str, int], Job] = field(default_factory=dict)

    def time(self, label: str, words: list[object], **details: object) -> None:
        start = children_seconds()
        command = list(map(str, [self.program, *words]))
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        seconds = children_seconds() - start
        self.jobs.append({"command": words[0], "label": label, "seconds": seconds, "peers": {}, **details})

    def fit(self, name: str, people: int) -> Job:
        """Times check and netest, unless it has, and returns the model as the peers take it."""
        if (name, people) not in self.models:
            self.models[name, people] = self.fit_anew(name, NETWORKS[name], people)
        return self.models[name, people]

    def fit_anew(self, name: str, network: Network, people: int) -> Job:
        label, path = f"{name}, {people:,}", self.folder / f"{name}-{people}.json"
        folder = write_population(self.folder / f"people-{people}", people)
        targets = [round(share * people, 3) for share in network.targets]
        words: list[object] = [folder, network.formula, "--target-stats", listed(targets)]
        words += ["--constraints", network.constraints] if network.constraints else []
        self.time(label, ["check", *words])
        words += ["--dissolution", network.dissolution, "--duration", listed(network.durations)]
        model = {"folder": str(folder), "path": str(path), **vars(network), "targets": targets}
        words += ["--departure-rate", DEPARTURE_RATE, "--out", path, *seeded()]
        self.time(label, ["netest", *words], models=[model])
        tables = json.loads(path.read_text(encoding="utf-8"))["tables"]
        model |= {
            "departure_rate": DEPARTURE_RATE,
            "names": tables["coefficients"]["term"],
            "coefficients": list(map(str, tables["coefficients"]["estimate"])),
            "cross_section": list(map(str, tables["statistics"]["cross_sectional"])),
            "persistence": tables["dissolution"]["crude"],
        }
        return model

    def time_network(self, name: str, people: int) -> None:
        model = self.fit(name, people)
        words = ["netdx", model["path"], "--nsteps", STEPS, "--nsim", RUNS, *seeded()]
        self.time(f"{name}, {people:,}", words, models=[model], steps=STEPS, runs=RUNS)

    def time_epidemic(self, name: str, epidemic: Epidemic, people: int) -> None:
        models = [self.fit(layer, people) for layer in epidemic.layers]
        label, path, table = (
            f"{name}, {people:,}",
            self.folder / "epidemic.json",
            self.folder / "scenarios.csv",
        )
        rows = "".join(f"{scenario},0,{chance}\n" for scenario, chance in SCENARIOS.items())
        table.write_text(f".scenario.id,.at,inf.prob\n{rows}", encoding="utf-8")
        initial = {"i.num": people // 20, **({"r.num": 0} if epidemic.kind == "SIR" else {})}
        words = [
            "netsim",
            *(model["path"] for model in models),
            "--type",
            epidemic.kind,
            "--scenarios",
            table,
        ]
        for option, values in (("--param", epidemic.parameters | {"inf.prob": 0.3}), ("--init", initial)):
            words += [word for key, value in values.items() for word in (option, f"{key}={value}")]
        words += ["--nsteps", STEPS, "--nsim", RUNS, "--out", path, *seeded()]
        scenarios = [epidemic.parameters | {"inf.prob": chance} for chance in SCENARIOS.values()]
        setting = {"type": epidemic.kind, "initial": initial, "scenarios": scenarios}
        self.time(label, words, models=models, steps=STEPS, runs=RUNS, **setting)
        self.time(label, ["report", path, "--out", self.folder / "report.html"])

    def time_survey(self, name: str, formula: str, egos: int, people: int) -> None:
        folder = write_survey(self.folder / f"egos-{egos}", egos)
        label = f"{name}, {egos:,} egos"
        for command, more in (("targets", []), ("check", []), ("ergm", seeded())):
            words = [command, folder, formula, "--population", people, *more]
            self.time(label, words, folder=str(folder), formula=formula, people=people)


def listed(values: list[float] | tuple[float, ...]) -> str:
    return ",".join(map(str, values))


def seeded() -> list[object]:
    return ["--seed", 1, "--threads", 1]


def time_peer(peer: Peer, folder: Path, jobs: list[Job], egmme: bool = False) -> None:
    """All jobs in one process, since R takes seconds to start. A stopped job's seconds are negative."""
    if peer.seeds == 0 or not jobs:
        return
    path, patience = folder / "jobs.json", 2 * PATIENCE if egmme else PATIENCE
    changes = {"command": "egmme"} if egmme else {}
    given = [job | changes | {"limit": max(peer.limit, patience * job["seconds"])} for job in jobs]
    path.write_text(json.dumps(given), encoding="utf-8")
    command = [*peer.command, "1", str(path)]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=os.environ | ONE_THREAD, check=True)
    for line in done.stdout.splitlines():
        number, seconds = line.split()
        jobs[int(number)]["peers"][f"{peer.name}, EGMME" if egmme else peer.name] = float(seconds)


def least_ratio(job: Job, names: list[str]) -> float:
    """Negative for a lower bound. Infinite if no peer has a time, or both sides take under 50 ms."""
    own: float = job["seconds"]
    times: list[float] = [job["peers"].get(name, math.nan) for name in names]
    ratios = [
        seconds / own for seconds in times if seconds < 0 or (seconds > 0 and max(seconds, own) >= QUICK)
    ]
    return min(ratios, key=abs, default=math.inf)


def falls_short(job: Job, names: list[str]) -> bool:
    return abs(least_ratio(job, names)) < WANTED_RATIO


def show(value: float) -> str:
    if not math.isfinite(value):
        return "fails" if math.isnan(value) else ""
    return f"over {-value:.3g}" if value < 0 else f"{value:.3g}"


def print_jobs(jobs: list[Job], names: list[str]) -> None:
    egmmes = [f"{name}, EGMME" for name in names]
    headings = ["tiewise", *names, "Times the faster", *egmmes, "Times the faster EGMME"]
    print(f"\n| Command | Input | {' | '.join(headings)} |\n|---|---" + "|--:" * len(headings) + "|")
    for job in jobs:
        cells = [job["seconds"]]
        for group in (names, egmmes):
            cells += [*(job["peers"].get(name, math.inf) for name in group), least_ratio(job, group)]
        print(f"| `{job['command']}` | {job['label']} | {' | '.join(map(show, cells))} |")


def print_tables(jobs: list[Job], names: list[str]) -> None:
    jobs = sorted(jobs, key=lambda job: (abs(least_ratio(job, names)), -job["seconds"]))
    print_jobs(jobs, names)
    worst = {job["command"]: job for job in reversed(jobs)}
    print_jobs([job for job in jobs if job is worst[job["command"]] or falls_short(job, names)], names)
    compared = [job for job in jobs if job["peers"]]
    short = sum(falls_short(job, names) for job in compared)
    print(
        f"\nOf {len(compared)} jobs that have a peer, {short} are under {WANTED_RATIO} times the faster one."
    )


def time_named(bench: Bench, name: str, sizes: slice) -> None:
    if name in NETWORKS:
        for people in NETWORKS[name].sizes[sizes]:
            bench.time_network(name, people)
    elif name in EPIDEMICS:
        for people in EPIDEMICS[name].sizes[sizes]:
            bench.time_epidemic(name, EPIDEMICS[name], people)
    elif name in SURVEYS:
        for egos, people in SURVEYS[name].sizes[sizes]:
            bench.time_survey(name, SURVEYS[name].formula, egos, people)
    else:
        bench.time("two groups", ["balance", "--sizes", "6000,4000", "--mean-degree", "0.7,1.1"])


def main() -> None:
    cases = ["balance", *SURVEYS, *NETWORKS, *EPIDEMICS]
    options = parse_options(__doc__, [*cases, "small", "large"], seeds=1, limit=0.3)
    small, large = "small" in options.names, "large" in options.names
    sizes = slice(1 if large and not small else 0, 1 if small and not large else None)
    peers = [
        Peer("EpiModel", "peer_epimodel_jobs.R", "EpiModel", options),
        Peer("ergmx", "peer_ergmx_jobs.py", "ergmx", options),
    ]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.tiewise, Path(folder))
        for name in [name for name in cases if name in options.names] or cases:
            try:
                time_named(bench, name, sizes)
            except subprocess.CalledProcessError as failure:
                print(f"tiewise failed on {name}: {failure.stderr.decode()[-400:]}", file=sys.stderr)
        for peer in peers:
            time_peer(peer, bench.folder, bench.jobs)
            close = [
                job for job in bench.jobs if job["command"] == "netest" and falls_short(job, [peer.name])
            ]
            time_peer(peer, bench.folder, close, egmme=True)
    print_tables(bench.jobs, [peer.name for peer in peers])


if __name__ == "__main__":
    main()
