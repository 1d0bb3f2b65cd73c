"""Draws the tutorial's workbook, with the faults of a real one: scripts/school_sheet.py PROGRAM FILE."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from openpyxl import Workbook

YEARS = (7, 8, 9)
PUPILS_A_YEAR = 24
CHOICES = 5
FORMULA = "edges + mutual + nodematch('Year') + nodematch('Sex') + gwesp(0.5, fixed=TRUE)"
COEFFICIENTS = "-5,2,1.3,0.7,0.9"
ABSENT = 4
OUTSIDER = 999
NOTES = (
    "Simulated by tiewise; no pupil is real.",
    f"The model is {FORMULA}, with the coefficients {COEFFICIENTS} and at most {CHOICES} choices.",
    f"{OUTSIDER} is a friend at another school.",
    "A pupil who was away on the day has absent under Friend 1.",
)


def draw_choices(program: str, pupils: dict[int, tuple[int, str]]) -> dict[int, list[int | str]]:
    """Whom each pupil names."""
    choices: dict[int, list[int | str]] = {pupil: [] for pupil in pupils}
    options = ["--coef", COEFFICIENTS, "--constraints", f"bd(maxout={CHOICES})", "--nsim", "1", "--seed", "1"]
    with tempfile.TemporaryDirectory() as scratch:
        rows = [f"{pupil},{year},{sex}" for pupil, (year, sex) in pupils.items()]
        Path(scratch, "nodes.csv").write_text("\n".join(["id,Year,Sex", *rows]))
        Path(scratch, "none.csv").write_text("from,to\n")
        data = ["none.csv", "--nodes", "nodes.csv", "--directed"]
        command = [program, "simulate", *data, FORMULA, *options, "--networks", "drawn"]
        subprocess.run(command, cwd=scratch, check=True, capture_output=True)
        for tie in Path(scratch, "drawn", "network1.csv").read_text().split()[1:]:
            sender, receiver = map(int, tie.split(","))
            choices[sender].append(receiver)
    return choices


def main(program: str, file: str) -> None:
    rng = random.Random(1)
    pupils = {100 * year + k + 1: (year, rng.choice("FM")) for year in YEARS for k in range(PUPILS_A_YEAR)}
    choices = draw_choices(str(Path(program).resolve()), pupils)
    for pupil, named in choices.items():
        rng.shuffle(named)
        if 0 < len(named) < CHOICES and rng.random() < 0.2:
            named.append(rng.choice([OUTSIDER, OUTSIDER, OUTSIDER, pupil, named[0]]))
    for pupil in rng.sample(sorted(pupils), ABSENT):
        choices[pupil] = ["absent"]

    book = Workbook()
    sheet = book.active
    sheet.title = "Answers"
    sheet.append(["Friendship survey, spring term (simulated)"])
    sheet.append([])
    sheet.append(["Pupil", "Year", "Sex", *(f"Friend {k + 1}" for k in range(CHOICES))])
    for pupil, (year, sex) in pupils.items():
        sheet.append([pupil, year, sex, *choices[pupil]])
        if pupil % 100 == PUPILS_A_YEAR:
            sheet.append([])
    notes = book.create_sheet("Notes")
    for note in NOTES:
        notes.append([note])
    book.save(file)


if __name__ == "__main__":
    main(*sys.argv[1:])
