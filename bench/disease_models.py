"""Times disease models from files, on one thread, and prints Markdown tables. Run it on an idle machine.

seir: the SEIR example beside the same model as EpiModel modules, with tergmLite.
hiv: the HIV example at 100,000 people for 3,120 steps, beside the SIS preset on the same three layers.
"""

import json
import math
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import fmean, stdev

from timing import ROOT, Peer, mean, parse_options, peak_megabytes, print_table, ratio, time_command

PEOPLE, TIES, DURATION, INFECTED = 2000, 3000, 30, 100
STEPS, PEER_RUNS, OWN_RUNS = 60, 20, 500
HIV_PEOPLE, HIV_STEPS, HIV_TURNOVER = 100_000, 3120, 0.00064
LEAST_RATIO, MOST_MEGABYTES, MOST_STEP_RATIO = 100, 300, 5
ONE_RUN = ["--nsim", 1, "--seed", 1, "--threads", 1]
HIV_LAYERS: dict[str, list[object]] = {
    "main": ["edges + nodematch('age_group') + concurrent", "--departure-rate", HIV_TURNOVER],
    "casual": ["edges + nodematch('age_group') + nodefactor('partnered')", "--departure-rate", HIV_TURNOVER],
    "once": ["edges + nodefactor('age_group')", "--duration", 1],
}


def compare_seir(program: Path, folder: Path, peer: Peer, seeds: int) -> None:
    (folder / "nodes.csv").write_text("id\n" + "".join(f"{k}\n" for k in range(PEOPLE)), encoding="utf-8")
    (folder / "data.yaml").write_text("nodes: nodes.csv\n", encoding="utf-8")
    fit = folder / "fit.json"
    network = ["edges", "--target-stats", TIES, "--duration", DURATION, "--method", "approximation"]
    time_command(program, "netest", folder, *network, "--seed", 1, "--out", fit)
    call = [program, "netsim", fit, "--model", ROOT / "examples" / "seir" / "seir.yaml", "--nsteps", STEPS]
    call += ["--init", f"i.num={INFECTED}"]
    ours = fmean(
        time_command(*call, "--nsim", PEER_RUNS, "--seed", seed, "--threads", 1)
        for seed in range(1, seeds + 1)
    )
    theirs = peer.run("SEIR", [PEOPLE, TIES, DURATION, STEPS, PEER_RUNS, INFECTED], job="netsim")
    slow = mean(theirs, "netsim")
    label = f"SEIR, {PEER_RUNS} runs of {STEPS} steps among {PEOPLE:,}"
    print_table(
        ["Job", "tiewise, s", "EpiModel, s", "Times EpiModel", "At least"],
        [(label, [ours, slow, ratio(slow, ours), LEAST_RATIO])],
    )

    words = [*map(str, call), "--nsim", str(OWN_RUNS), "--trees", "0", "--seed", "1", "--json"]
    runs = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)["tables"]["runs"]
    answers: list[tuple[str, list[float | None]]] = []
    for column in ("e.num", "i.num", "r.num"):
        for step in (STEPS // 4, STEPS // 2, STEPS):
            own, other = runs[column][step - 1 :: STEPS], theirs.get(f"{column}@{step}")
            error = stdev(own) * math.sqrt(1 / len(own) + 1 / len(other)) if other else math.nan
            compared = [fmean(other), (fmean(other) - fmean(own)) / error] if other else [None, None]
            answers.append((f"`{column}` at time {step}", [fmean(own), *compared]))
    print_table(["Mean", "tiewise", "EpiModel", "z"], answers, ".4g")


def time_hiv(program: Path, folder: Path) -> None:
    example = ROOT / "examples" / "hiv"
    fits = [folder / f"{layer}.json" for layer in HIV_LAYERS]
    for fit, (layer, words) in zip(fits, HIV_LAYERS.items(), strict=True):
        options = ["--population", HIV_PEOPLE, "--method", "approximation", "--seed", 1, "--out", fit]
        time_command(program, "netest", example / "survey" / f"{layer}.yaml", *words, *options)
    rates = {"inf.prob": 0.02, "rec.rate": 0.005} | dict.fromkeys(
        ("a.rate", "ds.rate", "di.rate"), HIV_TURNOVER
    )
    parameters = [f"--param={name}={value}" for name, value in rates.items()]
    models: dict[str, list[object]] = {
        "HIV": ["--model", example / "hiv.yaml", "--init", f"chronic.num={HIV_PEOPLE // 10}"],
        "SIS": ["--type", "SIS", "--init", f"i.num={HIV_PEOPLE // 10}", *parameters],
    }
    calls = {name: [program, "netsim", *fits, *model, *ONE_RUN] for name, model in models.items()}
    # Reading the fits and drawing the first networks is no part of a step, nor is keeping the transmissions.
    steps = {
        name: (time_command(*call, "--trees", 0, "--nsteps", HIV_STEPS) - time_command(*call, "--nsteps", 1))
        / (HIV_STEPS - 1)
        for name, call in calls.items()
    }
    start = time.perf_counter()
    megabytes = peak_megabytes(*calls["HIV"], "--nsteps", HIV_STEPS)
    figures: list[tuple[str, list[float | None]]] = [
        ("HIV with the default outputs, s", [time.perf_counter() - start, None]),
        ("Its peak memory, MB", [megabytes, MOST_MEGABYTES]),
        *((f"A step of {name}, ms", [1000 * seconds, None]) for name, seconds in steps.items()),
        ("A step of HIV, in steps of SIS", [steps["HIV"] / steps["SIS"], MOST_STEP_RATIO]),
    ]
    print_table([f"{HIV_PEOPLE:,} people, {HIV_STEPS:,} steps", "Measured", "At most"], figures)


def main() -> None:
    options = parse_options(__doc__, ["seir", "hiv"], seeds=3, limit=300)
    with tempfile.TemporaryDirectory() as folder:
        if "seir" in options.names:
            peer = Peer("EpiModel", "peer_seir.R", "EpiModel", options)
            compare_seir(options.tiewise, Path(folder), peer, options.seeds)
        if "hiv" in options.names:
            time_hiv(options.tiewise, Path(folder))


if __name__ == "__main__":
    main()
