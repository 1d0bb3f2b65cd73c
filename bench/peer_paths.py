"""Times ergmx on the jobs of paths.py. After a seed it takes the node table, the edge lists, whether they are
directed, three formulas (dyad-independent, whole, and a term to add), the coefficients of the first two, the
numbers of draws and of batch jobs, and then JOB=SECONDS, the limit for each job."""

import importlib
import io
import math
import os
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import product

# By name, so that the checks of this file need none of them.
ergmx, igraph, numpy, pandas = map(importlib.import_module, ("ergmx", "igraph", "numpy", "pandas"))

MOST_BYTES = 3 << 30
MOST_FITTED_NODES = 10_000
PILOT_SWEEPS, MOST_PILOT_STEPS = 400, 3_000_000  # a sweep being as many steps as there are ties
BURN_IN_DRAWS = 4
SCORE_DRAWS = 4000

# As in tiewise, each tie is offered for removal at least four times between draws.
FEWEST_SWEEPS_APART = 8


def seconds_of(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def apart(figures: Callable[[], Iterable[float]], if_stopped: float = math.nan) -> float:
    """The least figure that a child finds, or NaN if it fails. All of ergmx's work is done in children:
    they can be stopped, and its threads would not survive a fork."""
    answer, answering = os.pipe()
    if (child := os.fork()) == 0:
        try:
            for figure in figures():
                os.write(answering, f"{figure} ".encode())
        finally:
            os._exit(0)
    os.close(answering)
    status = os.waitpid(child, 0)[1]
    stopped = os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGPROF
    with os.fdopen(answer) as found:
        return min(map(float, found.read().split()), default=if_stopped if stopped else math.nan)


def within(limit: float, work: Callable[[], object], first: Callable[[], object] = tuple) -> float:
    """Negated if it is stopped. A quick job gets a second try, since the first pays for copying pages."""

    def tries() -> Iterable[float]:
        first()
        for _ in range(2):
            signal.setitimer(signal.ITIMER_PROF, limit + 0.05)
            yield (seconds := seconds_of(work))
            if seconds > 0.15:
                return

    return apart(tries, -limit)


def draws_for_one(values: list[float]) -> float:
    """How many draws make an effective one: Geyer's initial positive sequence."""
    centred = numpy.array(values) - numpy.mean(values)
    sums = numpy.correlate(centred, centred, "full")[len(values) - 1 :]
    pairs = sums[:-1:2] + sums[1::2]
    return float(2 * pairs[numpy.cumprod(pairs > 0) > 0].sum() / sums[0] - 1) if sums[0] > 0 else 0


class Study:
    def __init__(self, table: str, files: str, directed: str) -> None:
        self.nodes = pandas.read_csv(table)
        groups = (
            [group for _, group in self.nodes.groupby("class")] if "class" in self.nodes else [self.nodes]
        )
        waves = [pandas.read_csv(file, usecols=["from", "to"]) for file in files.split(",")]
        self.graphs = [
            igraph.Graph.DataFrame(
                ties[ties["from"].isin(group["id"])] if len(groups) > 1 else ties,
                directed=directed == "True",
                vertices=group,
                use_vids=False,
            )
            for ties, group in product(waves, groups)
        ]
        self.ties = sum(map(len, waves))
        joint = ergmx.NetSeries if len(waves) > 1 else ergmx.Networks
        self.network = joint(self.graphs) if len(self.graphs) > 1 else self.graphs[0]
        self.options = {"bipartite": "mode" if "mode" in self.nodes else None}
        self.fit = partial(ergmx.ergm, self.network, **self.options)

    def draw_seconds(self, formula: str, coefficients: list[float]) -> float:
        """For one effective draw of the slowest statistic. A trial run too short to show that flatters."""
        run = partial(ergmx.simulate, self.network, formula, coefficients, seed=1, burnin=0, **self.options)
        sweeps = min(PILOT_SWEEPS, max(MOST_PILOT_STEPS // self.ties, FEWEST_SWEEPS_APART))
        setting_up = min(seconds_of(lambda: run(1, interval=1, output="stats")) for _ in range(2))
        start = time.process_time()
        draws = run(sweeps, interval=self.ties, output="stats")
        each = (time.process_time() - start - setting_up) / sweeps
        return each * max(FEWEST_SWEEPS_APART, *map(draws_for_one, draws.T.tolist()))


def main() -> None:
    _, table, files, directed, plain, whole, added, *rest = sys.argv[1:]
    coefficients = {plain: list(map(float, rest[0].split(","))), whole: list(map(float, rest[1].split(",")))}
    draws, batch = int(rest[2]), int(rest[3])
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    start = time.process_time()
    study = Study(table, files, directed)
    reading = time.process_time() - start
    draw_seconds = cache(lambda formula: apart(lambda: [study.draw_seconds(formula, coefficients[formula])]))
    fitted = cache(lambda: study.fit(whole, estimate="MPLE"))
    predict = partial(ergmx.predict, study.network, whole, coefficients[whole], **study.options)

    def simulate(formula: str, count: int, _: float) -> float:
        return (count + BURN_IN_DRAWS) * draw_seconds(formula)

    def gof(formula: str, limit: float) -> float:
        # Only a fit can tell it of two modes.
        fit = cache(lambda: study.fit(formula, estimate="MPLE") if "mode" in study.nodes else None)

        def run(count: int) -> None:
            subject = [fit()] if fit() else [study.network, formula, coefficients[formula]]
            ergmx.gof(*subject, nsim=count, seed=1, burnin=0, interval=1, n_chains=1)

        patience = max(7 * limit / draws, 0.2)
        fewer = within(patience, partial(run, 2), fit)
        more = within(patience, partial(run, 6), fit) if fewer >= 0 else fewer
        seconds = simulate(formula, draws, limit)
        if math.isnan(more):
            return more
        return seconds + draws * max(more - fewer, 0) / 4 if more >= 0 else -max(seconds, limit)

    def with_fit(work: Callable[[], object], limit: float) -> float:
        return within(limit, work, fitted) if len(study.nodes) <= MOST_FITTED_NODES else math.nan

    plain_jobs: dict[str, Callable[[], object]] = {
        "describe": lambda: (study.nodes.describe(include="all"), [g.degree() for g in study.graphs]),
        "stats": lambda: ergmx.summary_stats(study.network, whole, **study.options),
        "exact": lambda: study.fit(plain),
        "mple": lambda: study.fit(whole, estimate="MPLE"),
        "predict": predict,
        "predict-csv": lambda: predict().to_frame().to_csv(io.StringIO()),
        "predict-by": lambda: predict().mean_by("sex"),
        "predict-top": lambda: numpy.argpartition(predict().p, -100),
        "test-score": lambda: study.fit(f"{plain} + {added}"),
        "select": lambda: ergmx.compare(study.fit(plain), study.fit(f"{plain} + {added}")),
        "each": lambda: [ergmx.ergm(graph, plain.removeprefix("N(~")[:-1]) for graph in study.graphs],
        "batch": lambda: [study.fit(whole, estimate="MPLE") for _ in range(batch)],
    }
    jobs: dict[str, Callable[[float], float]] = {
        **{job: partial(within, work=work) for job, work in plain_jobs.items()},
        "data": lambda _: reading,
        "import": lambda _: reading,
        "interpret": partial(with_fit, lambda: fitted().marginal_effects()),
        "table": partial(with_fit, lambda: str(ergmx.table(fitted(), fitted()))),
        "simulate-exact": partial(simulate, plain, draws),
        "simulate": partial(simulate, whole, draws),
        "test-simulated": partial(simulate, whole, SCORE_DRAWS),
        "gof-exact": partial(gof, plain),
        "gof": partial(gof, whole),
        "report": partial(gof, whole),
    }
    print("read", reading)
    for job, limit in (pair.split("=") for pair in rest[4:]):
        if job in jobs:
            print(job, jobs[job](float(limit)), flush=True)


if __name__ == "__main__":
    main()
