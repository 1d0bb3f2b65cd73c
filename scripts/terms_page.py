"""Writes the pages of terms and effects from the program's own tables: terms_page.py PROGRAM FOLDER."""

import itertools
import json
import subprocess
import sys
import textwrap
from pathlib import Path

from reference import Row, rows

INTRODUCTION = """\
# ERGM terms

<!-- `make reference` writes this page from the terms' own tables. -->

The names, arguments, defaults and statistic names are those of R's ergm. [Formulas](formulas.md) explains
attributes, levels, interactions and operators, and [statnet.md](statnet.md) lists the differences from ergm.
`tiewise terms NAME` prints one entry. Undirected and directed networks here have one mode."""

EFFECTS_INTRODUCTION = """\
# Effects of actor-oriented models

<!-- `make reference` writes this page from the effects' own tables. -->

The names are RSiena's short names, and the arguments its `interaction1`, `interaction2` and internal
parameter. [Actor-oriented models](saom.md) explains formulas. Ego, i, is the actor who may make a change;
the alter, j, is the other end of the tie; h is a third actor. A covariate may also be a behaviour. Values
are centred unless they are called raw.

```sh
tiewise terms avSim
```

prints one entry, and `tiewise terms --data DATA` lists the effects that a panel can have, ready to type.

The column Kind says what an effect can interact with. Network effects: all but one must be `ego`, or none
may be `other`. Behaviour effects: all but one must be `proportional`. A network effect of the kind `none`
is not a sum over ties, so it is no endowment or creation effect either.

Most effects add little to the cost of a ministep. With a matrix, `WXX` and `XXW` go through every tie
each time, so on a large panel give a sparse covariate as a network."""

EFFECTS_DIFFERENCES = """\
## Differences from RSiena

RSiena 1.6.5 departs in places from the definitions in its manual. There tiewise follows the definition, so
estimates can differ.

| What differs | Effects |
|---|---|
| The change statistic | `reciPop`, `reciPopSqrt`, `avDeg`, `inPopX`, `outActX`, `sameXOutAct`, \
`diffXOutAct`, `simXTransTrip`, `sameXTransRecTrip`, `homXTransRecTrip`, `totSim`, `avSimPopAlt`, \
`totSimPopAlt`, `avAltPop`, `avAltEgoX`, `totAltEgoX`, `avXInAlt`, `totXInAlt`, `avXAltDist2`, \
`totXAltDist2` |
| Both that and the target | `avSimEgoX`, `totSimEgoX` |
| Values less than 1 apart, which RSiena takes as equal | `sameXTransTrip`, `diffXTransTrip`, \
`sameXTransRecTrip` |
| The target, where ego's behaviour is missing: tiewise takes the mean | `altInDist2`, `totInDist2`, \
`simEgoDist2`, `simEgoInDist2` |
| The default target, which is RSiena's with `parameter = 1` | `outPopSqrt`, `outPop.c`, `inActSqrt`, \
`inAct.c` |

An endowment or creation target is always the sum of the effect's own tie statistic, or the change in its
actor statistic; only the endowment targets of `avSim`, `totSim` and their `Att` and `EgoX` forms are in raw
distances. RSiena has other sums for some: for example `creation(outAct)`, `creation(quad)`,
`creation(avAlt)`, `endow(outTrunc)`, `endow(maxAlt)`, and `endow(outAct)` where ties are missing. The model
is the same, and only the equation that estimates it differs.

Where RSiena's change statistic is a consistent alternative to the manual's, tiewise has RSiena's, so that
coefficients compare. That of `transRecTrip2` is half the manual's, and that of `cycle4` twice. That of
`XXW` also counts the two-paths in which ego is the middle."""


def escape(text: str) -> str:
    return text.replace("<", "\\<").replace("|", "\\|")


def term_table(terms: list[Row]) -> str:
    lines = ["| Term | Networks | What it counts | Example |", "|---|---|---|---|"]
    for term in terms:
        alias = f" Also called `{term['alias']}`." if term["alias"] else ""
        lines.append(
            f"| `{term['term']}` | {term['networks']} | {escape(term['doc'])}{alias} | `{term['example']}` |"
        )
    return "\n".join(lines)


def argument_tables(terms: list[Row], arguments: list[Row]) -> list[str]:
    """One table for all the terms that take the same arguments."""
    takers: dict[str, list[str]] = {}
    for term in terms:
        lines = [
            f"| `{row['argument']}` | {'`' + row['default'] + '`' if row['default'] else 'required'} "
            f"| {escape(row['doc'])} |"
            for row in arguments
            if row["term"] == term["term"]
        ]
        if lines:
            table = "\n".join(["| Argument | Default | Meaning |", "|---|---|---|", *lines])
            takers.setdefault(table, []).append(f"`{term['term']}`")
    return [f"{textwrap.fill(', '.join(names), 110)}:\n\n{table}" for table, names in takers.items()]


def terms_page(terms: list[Row], arguments: list[Row]) -> list[str]:
    parts = [INTRODUCTION]
    for family, members in itertools.groupby(terms, key=lambda row: row["family"]):
        listed = list(members)
        parts += [f"## {family}", term_table(listed), *argument_tables(listed, arguments)]
    return parts


def effects_page(effects: list[Row]) -> list[str]:
    parts = [EFFECTS_INTRODUCTION]
    for family, members in itertools.groupby(effects, key=lambda row: row["family"]):
        lines = ["| Effect | For | Kind | What it counts |", "|---|---|---|---|"]
        for effect in members:
            parameter = f" Parameter: {effect['parameter']}" if effect["parameter"] else ""
            lines.append(
                f"| `{effect['usage']}` | {effect['variables']} | {effect['interaction']} "
                f"| {escape(effect['doc'] + parameter)} |"
            )
        parts += [f"## {family}", "\n".join(lines)]
    return [*parts, EFFECTS_DIFFERENCES]


def write_pages(program: str, folder: Path) -> None:
    printed = subprocess.run([program, "terms", "--json"], check=True, stdout=subprocess.PIPE).stdout
    tables = {name: rows(table) for name, table in json.loads(printed)["tables"].items()}
    pages = {
        "terms.md": terms_page(tables["terms"], tables["arguments"]),
        "effects.md": effects_page(tables["effects"]),
    }
    for name, parts in pages.items():
        (folder / name).write_text("\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_pages(sys.argv[1], Path(sys.argv[2]))
