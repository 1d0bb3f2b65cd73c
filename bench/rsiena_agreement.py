"""Sets tiewise's actor-oriented effects beside RSiena's, on a random panel. Exits 1 on a new difference.

definitions: each effect's target, and the spread of its change statistics over all actors' options.
importance: the relative importance of effects.
simulations: the mean statistics of simulated periods, for a sample from every family of effects.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import hypot, isnan, sqrt
from pathlib import Path

from random_panel import usable_effects, write_panel
from timing import Figures, Peer, Tables, parse_options, print_table

ACTORS = 32
PEER_RUNS, OWN_RUNS = 500, 5000
LARGEST_Z = 3.5
MOST_IN_MODEL = 190

# Variable, effect and coefficient.
Term = tuple[str, str, float]

# docs/rsiena.md explains each.
KNOWN_DIFFERENCES = {
    *("reciPop", "reciPopSqrt", "reciAct", "avDeg", "simXTransTrip", "sameXTransRecTrip", "homXTransRecTrip"),
    *("inPopX", "outActX", "sameXOutAct", "diffXOutAct", "totSim", "avSimPopAlt", "totSimPopAlt", "avAltPop"),
    *("avSimEgoX", "totSimEgoX", "avAltEgoX", "totAltEgoX"),
    *("avXAltDist2", "totXAltDist2", "avXInAltDist2", "totXInAltDist2"),
}

BASES: dict[str, list[tuple[str, float]]] = {
    "friends": [("density", -1.5), ("recip", 1)],
    "advice": [("density", -1.2)],
    "partners": [("density", -1.2)],
    "clubs": [("density", -0.8)],
    "visits": [("density", -0.6)],
    "mood": [("linear", 0.1)],
    "onset": [],
}

# Make a variable dependent, and add no change statistic.
FILLERS: list[Term] = [(variable, "rate(RateX('raw'))", 0) for variable in BASES if variable != "onset"]

SAMPLES = {
    "closure": "friends: transRecTrip .3, transTies .5, gwespBF -.4, denseTriads .2, cycle3 -.3",
    "position": "friends: nbrDist2 -.3, between -.2, balance .1, Jin 1, cycle4(parameter=2) .5",
    "degrees": "friends: inPopSqrt .3, outPop -.1, reciAct -.15, outInAss .1, outTrunc(parameter=2) .8,"
    " antiInIso2 .7",
    "covariates": "friends: simX('grade') 1, higher('grade') .6, egoXaltX('grade') -.1,"
    " sameXTransTrip('grade') .5, sameXInPop('grade') .2, altDist2('grade') .4",
    "dyadic": "friends: X('distance') .3, WWX('distance') -.01, XWX('distance') .03, WXX('distance') .05",
    "two networks": "friends: crprod('advice') .8, closure('advice') .2, inPopIntn('advice') -.4;"
    " advice: to('friends') .4, JoutMix('friends') 1, cl.XWX('friends') -.1",
    "undirected": "partners: gwesp .8, degPlus -.05, nbrDist2 -.1, sameX('grade') .5",
    "two-mode": "clubs: cycle4 .1, inPop .05, altX('fee') -.3, homXOutAct('fee') -.2, crprod('visits') .8,"
    " inPopIntn('visits') -.4; visits: outActSqrt -.1, doubleOutAct('clubs') .3;"
    " mood: avXAlt('fee', 'clubs') .6, avInAltDist2('clubs') .8",
    "influence": "friends: simX('mood') 1; mood: quad -.2, avSim('friends') 3, avInAlt('friends') .5,"
    " maxAlt('friends') -.3, behDenseTriads('friends') .1, effFrom('grade') .3",
    "endowment": "friends: endow(recip) 1, creation(transTrip) .3;"
    " mood: endow(linear) .5, creation(effFrom('grade')) .4",
    "rates": "friends: rate(outRate) .15, rate(inRateInv) -1, rate(RateX('grade')) .3;"
    " mood: rate(inRate('friends')) .1",
    "diffusion": "friends: transTrip .1; onset: rate(totExposure('friends', parameter=2)) .4,"
    " rate(avExposure('friends', parameter=-1)) 1.5, rate(infectCovar('friends', 'grade')) .2,"
    " rate(susceptAvCovar('friends', 'grade')) -.5, rate(totAInExposureDist2('friends')) -.3",
}


def read_sample(text: str) -> list[Term]:
    terms: list[Term] = []
    for variable, effects in re.findall(r"(\w+): ([^;]+)", text):
        pairs = re.findall(r"(\S.*?) (-?[\d.]+)(?:, |$)", effects)
        terms += [(variable, effect, float(value)) for effect, value in [*BASES[variable], *pairs]]
    return terms


def formulas_of(terms: Iterable[Term], wrapper: str = "{}") -> list[str]:
    effects = defaultdict(list)
    for variable, effect, _ in terms:
        effects[variable].append(effect)
    return [f"{variable} ~ {wrapper.format(' + '.join(some))}" for variable, some in effects.items()]


def with_parameters(formula: str, usage: str, meaning: str | None) -> Iterator[str]:
    """With the usual parameter spelt out, since RSiena's may be another; and then with a second one."""
    if meaning is None:
        yield formula
        return
    usual = int(re.findall(r"parameter=(\d+)", usage)[0])
    ends = len(formula) - len(formula.rstrip(")"))
    opening = formula[: len(formula) - ends] + (", " if ends else "(")
    yield f"{opening}parameter={usual}" + ")" * max(ends, 1)
    if "target" not in meaning:
        if "uncentered" in meaning and "grade" not in opening:
            return
        opening = opening.replace("grade", "raw") if "uncentered" in meaning else opening
        yield f"{opening}parameter={ {0: 2, 2: 1}.get(usual, usual + 1) }" + ")" * max(ends, 1)


class Comparison:
    def __init__(self, options: argparse.Namespace, panel: Path) -> None:
        self.program: Path = options.tiewise
        self.panel = panel
        self.rsiena = Peer("RSiena", "peer_rsiena_effects.R", "RSiena", options)
        self.faults: list[str] = []

    def tables(self, *words: object) -> Tables:
        done = subprocess.run(
            [self.program, *map(str, words), "--json"], capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            sys.exit(done.stderr)
        return dict(json.loads(done.stdout)["tables"])

    def ask_rsiena(self, job: object, terms: list[Term], rates: str) -> Figures:
        coefficients = ",".join(str(term[2]) for term in terms)
        return self.rsiena.run(str(job), [job, coefficients, rates, self.panel, *formulas_of(terms)])

    def importance(self, terms: list[Term]) -> Tables:
        """Of a fit in which everything is held."""
        formulas, saved = formulas_of(terms, "offset({})"), self.panel / "fit.json"
        held = (
            "--offset-coef=" + ",".join(str(term[2]) for term in terms),
            "--fixed-rates",
            ",".join(["0.01"] * len(formulas)),
        )
        self.tables("saom", self.panel, *formulas, *held, "--uncentered", "raw", "--out", saved)
        return self.tables("interpret", saved, "--importance")

    def every_effect(self) -> list[list[Term]]:
        """Two lists, which have each effect on each kind of variable, with two different parameters."""
        listed = self.tables("terms")["effects"]
        entries = {
            name: rest
            for name, *rest in zip(listed["effect"], listed["usage"], listed["parameter"], strict=True)
        }
        rounds: list[list[Term]] = [[], []]
        for variable, effect, formula in usable_effects(self.program, self.panel):
            usage, meaning = entries[effect]
            names = set(re.findall(r"'(\w+)'", formula))
            is_repeat = variable in ("advice", "visits", "onset") or names & {"raw", "onset", "mood"}
            if not is_repeat and ("dyadic" in usage) == ("distance" in names):
                for terms, call in zip(rounds, with_parameters(formula, usage, meaning), strict=False):
                    terms.append((variable, call, 0))
        return [sorted(terms, key=lambda term: list(BASES).index(term[0])) for terms in rounds]

    def define(self, terms: list[Term]) -> Iterator[tuple[str, float, float | None]]:
        """Each term's name, target and spread. Every variable is dependent, as it is in RSiena."""
        for first in range(0, len(terms), MOST_IN_MODEL):
            some = [*terms[first : first + MOST_IN_MODEL], *FILLERS]
            some.sort(key=lambda term: list(BASES).index(term[0]))
            targets = self.tables("stats", self.panel, *formulas_of(some), "--uncentered", "raw")[
                "statistics"
            ]
            found = self.importance(some)["importance"]
            spreads = dict(zip(found["term"], found["spread"], strict=True))
            for term, name, target in zip(some, targets["term"], targets["value"], strict=True):
                if term not in FILLERS:
                    yield name, target, spreads.get(name)

    def compare_definitions(self) -> None:
        compared = 0
        rows: list[tuple[str, list[float | None]]] = []
        for terms in self.every_effect():
            theirs = self.ask_rsiena("definitions", terms, "")
            for term, (name, *own), *other in zip(
                terms, self.define(terms), theirs["target"], theirs["spread"], strict=True
            ):
                compared += not isnan(other[0])
                if any(
                    a is not None and abs(a - b) > 1e-4 * (abs(b) + 0.01)
                    for a, b in zip(own, other, strict=True)
                ):
                    rows.append((name, [own[0], other[0], own[1], other[1]]))
                    effect = term[1].removeprefix("rate(").partition("(")[0]
                    self.faults += [] if effect in KNOWN_DIFFERENCES else [name]
        print(f"\nOf {compared} uses of effects that RSiena offers too, these {len(rows)} differ.")
        print_table(["Effect", "Target", "In RSiena", "Spread", "In RSiena"], rows, ".5g")

    def compare_importance(self) -> None:
        rows: list[tuple[str, list[float | None]]] = []
        for name in ("closure", "undirected", "two-mode", "influence"):
            terms = read_sample(SAMPLES[name])
            ours = self.importance(terms)
            theirs = self.ask_rsiena("importance", terms, ",".join("1" for _ in formulas_of(terms)))
            pairs = [
                (ours["importance"]["share"], theirs["expectedRI"]),
                (ours["importance"]["shift"], theirs["expectedI"]),
                (ours["certainty"]["certainty"], theirs["certainty"]),
            ]
            gaps = [max(abs(a - b) for a, b in zip(*pair, strict=True)) for pair in pairs]
            rows.append((name, [*gaps]))
            self.faults += [f"importance in {name}"] if max(gaps) > 1e-5 else []
        print_table(["Largest gap from RSiena", "Share", "Shift", "Certainty"], rows, ".1g")

    def compare_simulations(self) -> None:
        rows: list[tuple[str, list[float | None]]] = []
        for name, text in SAMPLES.items():
            terms = read_sample(text)
            formulas = formulas_of(terms)
            rates = ",".join("0.3" if formula.startswith("onset") else "3" for formula in formulas)
            given = ("--coef=" + ",".join(str(term[2]) for term in terms), "--rates", rates)
            ours = self.tables("simulate", self.panel, *formulas, *given, "--nsim", OWN_RUNS, "--seed", 1)[
                "summary"
            ]
            theirs = self.ask_rsiena(PEER_RUNS, terms, rates)
            gaps = {
                term: abs(mean - other) / hypot(sd / sqrt(OWN_RUNS), other_sd / sqrt(PEER_RUNS))
                for term, mean, sd, other, other_sd in zip(
                    ours["term"], ours["mean"], ours["sd"], theirs["mean"], theirs["sd"], strict=True
                )
            }
            rows.append((name, [len(gaps), max(gaps.values())]))
            self.faults += [f"simulated {term} (z = {z:.1f})" for term, z in gaps.items() if z > LARGEST_Z]
        print_table(["Simulations", "Statistics", "Largest z of the gap from RSiena"], rows)


def main() -> None:
    options = parse_options(__doc__, ["definitions", "importance", "simulations"], seeds=1, limit=300)
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(options, Path(folder) / "panel")
        write_panel(comparison.panel, ACTORS)
        for name in options.names if comparison.rsiena.seeds > 0 else []:
            getattr(comparison, f"compare_{name}")()
    if comparison.faults:
        sys.exit("\nThese differ: " + ", ".join(comparison.faults))


if __name__ == "__main__":
    main()
