"""The populations, surveys and network models of epidemic_paths.py. All are made from a seed."""

import csv
import random
from dataclasses import dataclass
from pathlib import Path

REGIONS = 14
RACES = {"A": 0.6, "B": 0.25, "C": 0.15}
ACROSS_SEXES = "blocks('sex', levels2=c(1,3))"

Person = dict[str, object]


@dataclass(frozen=True)
class Network:
    formula: str
    targets: tuple[float, ...]  # for each person
    durations: tuple[float, ...]
    dissolution: str = "edges"
    constraints: str = ""
    sizes: tuple[int, ...] = (1_000, 20_000)


@dataclass(frozen=True)
class Epidemic:
    kind: str
    layers: tuple[str, ...]
    parameters: dict[str, float]
    sizes: tuple[int, ...] = (1_000, 20_000)


@dataclass(frozen=True)
class Survey:
    formula: str
    sizes: tuple[tuple[int, int], ...]  # the egos and the population


def mixing(ties: float) -> tuple[float, ...]:
    """The targets of edges and nodemix, where a pair within a region is five times as likely to be tied."""
    weights = [2.5 if first == second else 1 for second in range(REGIONS) for first in range(second + 1)]
    return (ties, *(ties * weight / sum(weights) for weight in weights[1:]))


RACE = "edges + nodematch('race')"
CONCURRENT = f"{RACE} + concurrent"
MIXING = "edges + nodemix('region')"
MONOGAMY = (
    "edges + nodefactor('community') + nodematch('community') + degree(1, by='sex') + nodematch('sex') + "
    "degrange(from=3)"
)
MONOGAMY_TARGETS = (0.425, 0.4, 0.275, 0.3, 0.15, 0, 0)

NETWORKS = {
    "independent": Network(RACE, (0.4, 0.28), (3,)),
    "duration-2": Network(CONCURRENT, (0.3, 0.21, 0.08), (2,)),
    "duration-5": Network(CONCURRENT, (0.45, 0.3, 0.15), (5,)),
    "duration-500": Network(CONCURRENT, (0.38, 0.3, 0.05), (500,)),
    "duration-5000": Network(CONCURRENT, (0.33, 0.27, 0.03), (5_000,)),
    "unequal": Network(CONCURRENT, (0.4, 0.3, 0.12), (4, 300), dissolution=RACE),
    "high-degree": Network(f"{RACE} + degrange(from=25)", (10, 6, 0.1), (20,), sizes=(500, 5_000)),
    "hubs": Network("edges + nodefactor('activity') + concurrent", (0.9, 1.2, 0.35), (30,)),
    "age": Network("edges + absdiff('age')", (0.4, 1.6), (80,)),
    "age-concurrent": Network("edges + absdiff('age') + concurrent", (0.4, 1.6, 0.1), (80,)),
    "degrees": Network("edges + degree(0:2)", (0.6, 0.25, 0.45, 0.19), (25,)),
    "capped": Network(CONCURRENT, (0.4, 0.3, 0.12), (60,), constraints=f"bd(maxout=3) + {ACROSS_SEXES}"),
    "gwesp": Network(f"{RACE} + gwesp(0.25, fixed=TRUE)", (1, 0.7, 0.25), (40,), sizes=(1_000, 10_000)),
    "nodemix": Network(MIXING, mixing(1), (50,), sizes=(2_000, 20_000)),
    "nodemix-concurrent": Network(f"{MIXING} + concurrent", (*mixing(1), 0.55), (50,), sizes=(2_000, 20_000)),
    "monogamy-100": Network(MONOGAMY, MONOGAMY_TARGETS, (100,), sizes=(2_000,)),
    "monogamy-5": Network(MONOGAMY, MONOGAMY_TARGETS, (5,), sizes=(2_000,)),
    # Of the 19,900 pairs, about 270 have a shared partner.
    "dsp": Network("edges + dsp(0)", (0.9, 98.15), (20,), sizes=(200,)),
}

OPEN = dict.fromkeys(("a.rate", "ds.rate", "di.rate"), 0.002)

EPIDEMICS = {
    "SIR-closed": Epidemic("SIR", ("duration-2",), {"rec.rate": 0.05}),
    "SIS-open": Epidemic("SIS", ("age-concurrent",), {"rec.rate": 0.02, **OPEN}),
    "SI-layers": Epidemic("SI", ("duration-500", "capped", "independent"), OPEN),
    "SIS-high-degree": Epidemic("SIS", ("high-degree",), {"rec.rate": 0.3}, (500, 5_000)),
    "SIS-nodemix": Epidemic("SIS", ("nodemix",), {"rec.rate": 0.02, **OPEN}, (2_000, 20_000)),
}

SURVEYS = {
    "survey-age": Survey(f"{RACE} + absdiff('age')", ((300, 1_200), (3_000, 3_000))),
    "survey-degrees": Survey(f"{RACE} + degree(0:1)", ((300, 1_200), (10_000, 10_000))),
    "survey-nodemix": Survey(f"{MIXING} + concurrent", ((2_000, 2_000),)),
}


def draw_person(rng: random.Random, number: int) -> Person:
    return {
        "sex": "FM"[number % 2],
        "community": "rural" if number % 10 < 4 else "urban",
        "race": rng.choices(list(RACES), list(RACES.values()))[0],
        "region": f"r{rng.randrange(REGIONS):02}",
        "activity": "high" if number % 100 == 7 else "low",
        "age": round(rng.uniform(18, 60), 2),
    }


def write_rows(path: Path, rows: list[Person]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def write_population(folder: Path, people: int) -> Path:
    rng = random.Random(people)
    folder.mkdir(exist_ok=True)
    write_rows(folder / "nodes.csv", [{"id": k + 1, **draw_person(rng, k)} for k in range(people)])
    (folder / "data.yaml").write_text("nodes: nodes.csv\n", encoding="utf-8")
    return folder


def write_survey(folder: Path, size: int) -> Path:
    """Partners are of the other sex, and tend to share the ego's race and age."""
    rng = random.Random(size)
    egos: list[Person] = [{"id": k + 1, **draw_person(rng, k)} for k in range(size)]
    alters: list[Person] = []
    for number, ego in enumerate(egos):
        for _ in range(rng.choices(range(5), (22, 46, 18, 9, 5))[0]):
            alter = draw_person(rng, number + 1)
            alter["race"] = ego["race"] if rng.random() < 0.5 else alter["race"]
            alter["age"] = round(float(str(ego["age"])) + rng.gauss(0, 5), 2)
            alters.append({"ego": ego["id"], **alter})
    folder.mkdir(exist_ok=True)
    write_rows(folder / "egos.csv", egos)
    write_rows(folder / "alters.csv", alters)
    (folder / "data.yaml").write_text("egos: egos.csv\nalters: alters.csv\n", encoding="utf-8")
    return folder
