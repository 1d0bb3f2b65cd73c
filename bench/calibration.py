"""Simulates from known coefficients and refits, to see whether the estimates, intervals and tests are right.

Prints each coefficient's bias, the coverage of its 95% interval, and how often a score test at the 5% level
rejects terms that the truth lacks, each with its Monte Carlo error. An egocentric fit has no score
test, so it gets a Wald test of a second fit with those terms. It takes minutes, so CI does not run it.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from statistics import NormalDist, fmean, stdev
from typing import Any

from random_panel import write_rows
from timing import ROOT, Tables, print_table

LEVEL = 0.05
NO_ESTIMATE = 3

Run = Callable[..., Tables]


@dataclass(frozen=True)
class Study:
    nodes: int
    formula: str
    truth: tuple[float, ...]
    absent: str
    # Draws one data set into the folder, and gives the command that fits it, up to the formula.
    draw: Callable[[Run, "Study", Path, Path], tuple[object, ...]]

    @property
    def model(self) -> tuple[str, str]:
        return self.formula, "--coef=" + ",".join(map(str, self.truth))


def draw_network(run: Run, study: Study, people: Path, folder: Path) -> tuple[object, ...]:
    run("simulate", people, *study.model, "--nsim", 1, "--networks", folder)
    return "ergm", "--no-loglik", folder


def draw_panel(run: Run, study: Study, _: Path, folder: Path) -> tuple[object, ...]:
    run("simulate", "classroom", *study.model, "--rates", 4, "--panels", folder)
    return "saom", folder


def draw_survey(run: Run, study: Study, people: Path, folder: Path) -> tuple[object, ...]:
    run("simulate", people, *study.model, "--survey", folder, "--egos", 100)
    return "ergm", "--population", study.nodes, folder


STUDIES = {
    "ergm": Study(
        100,
        "edges + nodematch('sex') + gwesp(0.25, fixed=TRUE)",
        (-4.2, 0.6, 0.6),
        "nodefactor('sex') + nodematch('side')",
        draw_network,
    ),
    # Four times the nodes at about the same mean degree, to see whether a bias is that of a small sample.
    "ergm-larger": Study(
        400,
        "edges + nodematch('sex') + gwesp(0.25, fixed=TRUE)",
        (-5.6, 0.6, 1.3),
        "nodefactor('sex') + nodematch('side')",
        draw_network,
    ),
    "saom": Study(
        0,
        "friendship ~ density + recip + transTrip + sameX('sex')",
        (-2.5, 2, 0.3, 0.6),
        "cycle3 + egoX('sex')",
        draw_panel,
    ),
    # The standard errors take the egos to be independent. Asking a share f of the people makes the true
    # variance of a count of ties 1 + f times that, since two egos may report the same tie.
    "egocentric": Study(
        1000,
        "edges + nodematch('sex') + concurrent",
        (-6.6, 0.6, -0.6),
        "nodefactor('sex') + nodematch('side')",
        draw_survey,
    ),
}


class NoEstimateError(Exception):
    pass


def replicate(program: Path, study: Study, people: Path, seed: int) -> tuple[Any, Any]:
    """The tables of one fit's coefficients and of its tests."""
    seeds = iter(range(4 * seed, 4 * seed + 4))

    def run(*words: object) -> Tables:
        call = [*map(str, (program, *words, "--seed", next(seeds), "--threads", 1, "--json"))]
        done = subprocess.run(call, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise (NoEstimateError if done.returncode == NO_ESTIMATE else SystemExit)(done.stderr)
        return dict(json.loads(done.stdout)["tables"])

    with tempfile.TemporaryDirectory() as folder:
        fit = Path(folder) / "fit.json"
        command = study.draw(run, study, people, Path(folder) / "data")
        coefficients = run(*command, study.formula, "--out", fit)["coefficients"]
        if study.draw is not draw_survey:
            return coefficients, run("test", fit, "--score", study.absent, "--nsim", 1000)["tests"]
        wider = run(*command, f"{study.formula} + {study.absent}", "--out", fit)["coefficients"]
        return coefficients, run("test", fit, "--wald", ",".join(wider["term"][len(study.truth) :]))["tests"]


def percent(hits: list[bool]) -> list[float | None]:
    share = fmean(hits)
    return [100 * share, 100 * sqrt(share * (1 - share) / len(hits))]


def print_estimates(study: Study, fits: list[Any]) -> None:
    z = NormalDist().inv_cdf(1 - LEVEL / 2)
    rows: list[tuple[str, list[float | None]]] = []
    for k, (term, truth) in enumerate(zip(fits[0]["term"], study.truth, strict=True)):
        gaps = [fit["estimate"][k] - truth for fit in fits]
        errors = [fit["std_error"][k] for fit in fits]
        covered = [abs(gap) <= z * error for gap, error in zip(gaps, errors, strict=True)]
        bias = [fmean(gaps), stdev(gaps) / sqrt(len(gaps))]
        rows.append((term, [truth, *bias, stdev(gaps), fmean(errors), *percent(covered)]))
    print_table(["Term", "Truth", "Bias", "±", "SD of estimates", "Mean SE", "Coverage, %", "±"], rows)


def print_tests(tests: list[Any]) -> None:
    rows = [
        (term, percent([test["p"][k] < LEVEL for test in tests])) for k, term in enumerate(tests[0]["term"])
    ]
    print_table(["Test", "Rejected, %", "±"], rows)


def calibrate(program: Path, name: str, count: int) -> None:
    study, outcomes = STUDIES[name], []
    with tempfile.TemporaryDirectory() as folder:
        people = Path(folder)
        rows = ([i, "FM"[i % 2], "NS"[i // 2 % 2]] for i in range(study.nodes))
        write_rows(people / "nodes.csv", [["id", "sex", "side"], *rows])
        (people / "data.yaml").write_text("nodes: nodes.csv\n", encoding="utf-8")
        for seed in range(1, count + 1):
            try:
                outcomes.append(replicate(program, study, people, seed))
            except NoEstimateError:
                continue
    print(f"\n## {name}: {study.formula}\n\n{len(outcomes)} of {count} data sets had an estimate.")
    print_estimates(study, [fit for fit, _ in outcomes])
    print_tests([test for _, test in outcomes])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(STUDIES)}; all by default")
    parser.add_argument("--tiewise", type=Path, default=ROOT / "build" / "tiewise")
    parser.add_argument("--fits", type=int, default=300, help="for each")
    options = parser.parse_args()
    if unknown := set(options.names) - set(STUDIES):
        parser.error(f"there is no {', '.join(sorted(unknown))}")
    for name in options.names or STUDIES:
        calibrate(options.tiewise, name, options.fits)


if __name__ == "__main__":
    main()
