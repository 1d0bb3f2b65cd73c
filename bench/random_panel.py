"""A random panel of two waves, with every kind of variable."""

import json
import random
import subprocess
from collections.abc import Iterable
from pathlib import Path

DEGREE = 4
CLUBS = 12
BLOCK = 8
MANIFEST = """\
nodes: nodes.csv
networks:
  friends: {files: [friends1.csv, friends2.csv], directed: true}
  advice: {files: [advice1.csv, advice2.csv], directed: true}
  partners: {files: [partners1.csv, partners2.csv], directed: false}
  clubs: {files: [clubs1.csv, clubs2.csv], second_mode: clubs.csv}
  visits: {files: [visits1.csv, visits2.csv], second_mode: visits.csv}
behaviors: {mood: [mood1, mood2], onset: [onset1, onset2]}
"""

Ties = set[tuple[int, int]]


def write_rows(file: Path, rows: Iterable[Iterable[object]]) -> None:
    file.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def draw_ties(rng: random.Random, size: int, kind: str, count: int) -> Ties:
    """Most one-mode ties stay within a block, and many are returned, which makes triads of all kinds."""
    ties: Ties = set()
    while len(ties) < count:
        i = rng.randrange(1, size)  # actor 0 is an isolate
        j = (i - i % BLOCK + rng.randrange(BLOCK)) % size if rng.random() < 0.8 else rng.randrange(size)
        if kind == "two-mode":
            ties.add((i, rng.randrange(CLUBS)))
        elif j not in (0, i) and kind == "undirected":
            ties.add((min(i, j), max(i, j)))
        elif j not in (0, i):
            ties |= {(i, j), (j, i)} if rng.random() < 0.4 else {(i, j)}
    return ties


def write_panel(folder: Path, size: int, with_matrix: bool = True) -> None:
    rng = random.Random(size)
    folder.mkdir()
    actors = []
    for i in range(size):
        onset = rng.random() < 0.4
        scores = [rng.randint(1, 5) for _ in range(4)]
        actors.append([i, *scores, int(onset), int(onset or rng.random() < 0.4)])
    write_rows(folder / "nodes.csv", [["id", "grade", "raw", "mood1", "mood2", "onset1", "onset2"], *actors])
    for name, kind, count in [
        ("friends", "directed", DEGREE * size),
        ("advice", "directed", DEGREE * size),
        ("partners", "undirected", DEGREE * size // 2),
        ("clubs", "two-mode", 2 * size),
        ("visits", "two-mode", 3 * size),
    ]:
        first = draw_ties(rng, size, kind, count)
        second = {tie for tie in sorted(first) if rng.random() < 0.6} | draw_ties(rng, size, kind, count // 2)
        prefix = "c" if kind == "two-mode" else ""
        for wave, ties in enumerate((first, second), 1):
            rows = ([i, f"{prefix}{j}"] for i, j in sorted(ties))
            write_rows(folder / f"{name}{wave}.csv", [["from", "to"], *rows])
        if kind == "two-mode":
            write_rows(folder / f"{name}.csv", [["id", "fee"], *([f"c{j}", j % 4] for j in range(CLUBS))])
    if with_matrix:
        cells = ((rng.randint(0, 3) * (i != j) for j in range(size)) for i in range(size))
        write_rows(folder / "distance.csv", cells)
    matrix = "dyadic: {distance: distance.csv}\n" if with_matrix else ""
    (folder / "data.yaml").write_text(MANIFEST + matrix, encoding="utf-8")


def usable_effects(program: Path, panel: Path) -> list[tuple[str, str, str]]:
    """Each variable, effect and way to write it."""
    printed = subprocess.run([program, "terms", "--data", panel, "--json"], capture_output=True, check=True)
    table = json.loads(printed.stdout)["tables"]["usable"]
    return list(zip(table["variable"], table["effect"], table["formula"], strict=True))
