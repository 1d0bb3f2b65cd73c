"""Times ergmx on the jobs that it can do. Takes and prints what peer_epimodel_jobs.R does.

Beside netest it fits the cross-sectional model to the targets, which is all that the approximation needs.
"""

import importlib
import json
import math
import os
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

# By name, so that the checks of this file need none of them.
ergmx, igraph, pandas = map(importlib.import_module, ("ergmx", "igraph", "pandas"))

Job = dict[str, Any]
Call = Callable[[], object]


def population(model: Job) -> object:
    nodes = pandas.read_csv(Path(model["folder"]) / "nodes.csv").drop(columns="id")
    return igraph.Graph(len(nodes), vertex_attrs={name: list(nodes[name]) for name in nodes})


def survey(job: Job) -> object:
    egos, alters = (pandas.read_csv(Path(job["folder"]) / f"{name}.csv") for name in ("egos", "alters"))
    return ergmx.EgoData(egos.rename(columns={"id": "ego"}), alters, ego_id="ego")


def prepare_targets(job: Job, _seed: int) -> Call:
    data = survey(job)
    return lambda: ergmx.ego_stats(job["formula"], data, scaleto=job["people"])


def prepare_ergm(job: Job, seed: int) -> Call:
    data = survey(job)
    return lambda: ergmx.ergm_ego(job["formula"], data, popsize=job["people"], seed=seed, n_chains=1)


def prepare_netest(job: Job, seed: int) -> Call:
    model = job["models"][0]
    people = population(model)
    options = {"constraints": model["constraints"] or None, "eval_loglik": False, "n_chains": 1}
    return lambda: ergmx.ergm(people, model["formula"], target_stats=model["targets"], seed=seed, **options)


def draw_start(model: Job, options: dict[str, object]) -> object:
    people, burn_in = population(model), int(200 * model["targets"][0])
    cross_section = list(map(float, model["cross_section"]))
    start = ergmx.simulate(people, model["formula"], cross_section, burnin=burn_in, **options)
    return start[0] if isinstance(start, list) else start


def prepare_egmme(job: Job, seed: int) -> Call:
    """It needs a network and a first guess, and is given tiewise's answer for both."""
    model = job["models"][0]
    options = {"constraints": model["constraints"] or None, "seed": seed}
    start, persistence = draw_start(model, options), ", ".join(map(str, model["persistence"]))
    formula = f"Form(~{model['formula']}) + Persist(~Offset(~{model['dissolution']}, c({persistence})))"
    options |= {"targets": model["formula"], "target_stats": model["targets"]}
    guess = list(map(float, model["coefficients"]))
    return lambda: ergmx.tergm(start, formula, estimate="EGMME", init=guess, **options)


def prepare_netdx(job: Job, seed: int) -> Call:
    model = job["models"][0]
    options = {"constraints": model["constraints"] or None, "seed": seed}
    start = draw_start(model, options)
    formula = f"Form(~{model['formula']}) + Persist(~{model['dissolution']})"
    coefficients = [*map(float, model["coefficients"]), *model["persistence"]]
    return lambda: ergmx.simulate_dynamic(
        start, formula, coefficients, job["steps"], nsim=job["runs"], monitor=model["formula"], **options
    )


PREPARERS = {
    "targets": prepare_targets,
    "ergm": prepare_ergm,
    "netest": prepare_netest,
    "egmme": prepare_egmme,
    "netdx": prepare_netdx,
}


def time_job(number: int, job: Job, seed: int) -> None:
    """In a process of its own, since compiled code does not stop for a Python signal."""
    if (child := os.fork()) == 0:
        try:
            call = PREPARERS[job["command"]](job, seed)
            signal.setitimer(signal.ITIMER_PROF, job["limit"])
            start = time.process_time()
            call()
            seconds = time.process_time() - start
        except Exception as error:
            print(f"ergmx failed on {job['label']}: {error}", file=sys.stderr)
            seconds = math.nan
        print(number, seconds, flush=True)
        os._exit(0)
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGPROF:
        print(number, -job["limit"], flush=True)


def main() -> None:
    seed, path = sys.argv[1:]
    for name in ("scipy.optimize", "scipy.stats"):
        importlib.import_module(name)  # which ergmx would load within a timed call
    for number, job in enumerate(json.loads(Path(path).read_text(encoding="utf-8"))):
        for model in job.get("models", []):
            model["formula"] = model["formula"].replace("(from=", "(")  # a keyword of Python
        if job["command"] in PREPARERS:
            time_job(number, job, int(seed))


if __name__ == "__main__":
    main()
