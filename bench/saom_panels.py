"""Seeded panels of many shapes. They come from no actor-oriented model, so that no program is at home."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

from random_panel import Ties, write_rows


@dataclass(frozen=True)
class Shape:
    actors: int
    degree: float = 4
    waves: int = 2
    turnover: float = 0.4  # the share of a wave's ties that are replaced by the next
    hub_share: float = 0  # of the new ties, those that go to one of a few actors
    covariates: int = 1
    matrix: bool = False
    groups: int = 1


def new_alter(rng: random.Random, shape: Shape, named: list[list[int]], ego: int) -> int:
    way = rng.random()
    if way < shape.hub_share:
        return min(int(rng.paretovariate(0.8)), shape.actors) - 1
    if way < shape.hub_share + 0.3 and named[ego] and (further := named[rng.choice(named[ego])]):
        return rng.choice(further)
    return rng.randrange(shape.actors)


def fill(rng: random.Random, shape: Shape, ties: Ties) -> Ties:
    named: list[list[int]] = [[] for _ in range(shape.actors)]
    for i, j in sorted(ties):
        named[i].append(j)
    wanted = shape.actors * shape.degree * rng.uniform(0.95, 1.05)
    while len(ties) < wanted:
        ego = rng.randrange(shape.actors)
        alter = new_alter(rng, shape, named, ego)
        for i, j in [(ego, alter), (alter, ego)][: 1 + (rng.random() < 0.25)]:
            if i != j and (i, j) not in ties:
                ties.add((i, j))
                named[i].append(j)
    return ties


def write_group(rng: random.Random, shape: Shape, folder: Path) -> None:
    folder.mkdir(parents=True)
    waves = [f"{wave + 1:02}" for wave in range(shape.waves)]
    ties: Ties = set()
    moods = [[rng.randint(1, 5)] for _ in range(shape.actors)]
    for wave in waves:
        kept = {
            (i, j) for i, j in sorted(ties) if rng.random() > shape.turnover * (1.2 - 0.5 * ((j, i) in ties))
        }
        ties = fill(rng, shape, kept)
        write_rows(folder / f"friends{wave}.csv", [("from", "to"), *sorted(ties)])
        for mood in moods:
            mood.append(min(5, max(1, mood[-1] + rng.choice((-1, 0, 0, 0, 1)))))
    names = [f"x{k}" for k in range(shape.covariates)]
    rows = ([i, *(round(rng.gauss(0, 1), 3) for _ in names), *mood[1:]] for i, mood in enumerate(moods))
    write_rows(folder / "nodes.csv", [["id", *names, *(f"mood{wave}" for wave in waves)], *rows])
    manifest = {
        "nodes": "nodes.csv",
        "networks": {"friends": {"files": [f"friends{wave}.csv" for wave in waves], "directed": True}},
        "behaviors": {"mood": [f"mood{wave}" for wave in waves]},
    }
    if shape.matrix:
        actors = range(shape.actors)
        write_rows(folder / "near.csv", ([round(rng.random(), 3) * (i != j) for j in actors] for i in actors))
        manifest["dyadic"] = {"near": "near.csv"}
    (folder / "data.yaml").write_text(json.dumps(manifest) + "\n", encoding="utf-8")


def write_panel(shape: Shape, seed: int, folder: Path) -> None:
    rng = random.Random(f"{seed} {shape}")
    if shape.groups == 1:
        write_group(rng, shape, folder)
        return
    groups = [f"group{group:03}" for group in range(shape.groups)]
    for group in groups:
        write_group(rng, shape, folder / group)
    (folder / "data.yaml").write_text(json.dumps({"groups": groups}), encoding="utf-8")
