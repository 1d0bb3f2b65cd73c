"""The commands that read a fit, on every kind of actor-oriented model."""

import json
import math
import random
import statistics
from collections import Counter
from itertools import combinations

import pytest
from classroom import rows
from panels import logit_choice, write_panel
from reporting import svg_texts

SIZE, CLUBS = 16, 5
QUICK = ("--seed", 1, "--max-t-ratio", 0.3, "--mc-error", 0.3)


def draw_waves(rng, pairs, density):
    waves = [{pair for pair in pairs if rng.random() < density}]
    for _ in range(2):
        waves.append({pair for pair in pairs if rng.random() < (0.75 if pair in waves[-1] else density / 3)})
    return waves


def draw_panel(folder, seed, **more):
    rng = random.Random(seed)
    ordered = [(i, j) for i in range(SIZE) for j in range(SIZE) if i != j]
    choices = [(i, j) for i in range(SIZE) for j in range(CLUBS)]
    networks = {
        "net": ("directed", draw_waves(rng, ordered, 0.3)),
        "advice": ("directed", draw_waves(rng, ordered, 0.3)),
        "pals": ("undirected", draw_waves(rng, list(combinations(range(SIZE), 2)), 0.3)),
        "clubs": (CLUBS, draw_waves(rng, choices, 0.4)),
        "visits": (CLUBS, draw_waves(rng, choices, 0.4)),
    }
    scores = [[(i + (rng.random() < 0.3)) % 3 for i in range(SIZE)] for _ in range(3)]
    write_panel(folder, SIZE, networks, {"z": scores}, {"age": [i % 4 for i in range(SIZE)]}, **more)
    (folder / "events.csv").write_text("id,fee\n" + "".join(f"e{j},{j % 3}\n" for j in range(CLUBS)))
    return {name: waves for name, (_, waves) in networks.items()} | {"z": scores}


@pytest.fixture(scope="module")
def panel(module_tiewise):
    folder = module_tiewise.folder
    draw_panel(folder / "moving", 2, presence=[(0, 1.5, 3), (1, 1, 2.5)])
    waves = draw_panel(folder / "one", 1)
    (folder / "groups.yaml").write_text("groups: [one, moving]")
    return waves


def hold(run, name, formulas, coefficients):
    """A fit in which nothing is estimated."""
    held = (
        "--offset-coef=" + ",".join(map(str, coefficients)),
        "--fixed-rates",
        ",".join("1" for _ in formulas),
    )
    run("saom", "one", *formulas, *held, *QUICK, "--out", name)


@pytest.mark.parametrize(
    ("formulas", "candidate", "options"),
    [
        (["pals ~ density + altX('age')"], "pals ~ gwesp", ["--model-type", 3]),
        (["clubs ~ density + altX('fee')"], "clubs ~ cycle4(parameter = 2)", []),
        (["net ~ density + altX('age')", "advice ~ density + crprod('net')"], "net ~ closure('advice')", []),
    ],
    ids=["undirected", "two-mode", "multiplex"],
)
def test_every_command_takes_every_kind(module_tiewise, panel, formulas, candidate, options):
    run, few = module_tiewise, ("--nsim", 100, "--seed", 1)
    options = [*options, *QUICK]
    chosen = run.json(
        "select",
        "groups.yaml",
        *formulas,
        "--candidates",
        candidate,
        "--nsim",
        100,
        *options,
        "--out",
        "fit.json",
    )
    terms = chosen["tables"]["coefficients"]["term"]
    assert 0 <= chosen["tables"]["steps"]["p"][0] <= 1
    assert run.json("test", "fit.json", "--time", *few)["tables"]["tests"]["df"][-1] == 3 * len(terms)
    assert all(0 < p <= 1 for p in run.json("gof", "fit.json", *few)["tables"]["tests"]["p"])
    variable = terms[1].rpartition(".")[2]
    read = run.json("interpret", "fit.json", "--importance", "--selection", variable)["tables"]
    assert sum(read["importance"]["share"]) == pytest.approx(4 * len(formulas))
    assert len(set(read["selection"]["value"])) > 1
    run("report", "fit.json", *few, "--out", "report.html")
    page = (run.folder / "report.html").read_text()
    assert "Relative importance" in page
    assert ("Mixed triad census of net and advice" in page) == (len(formulas) > 1)
    run("saom", "groups.yaml", *formulas, "--each", *options, "--out", "each.json")
    again = run.json("saom", "groups.yaml", *formulas, "--each", *options, "--start", "each.json")
    assert again["values"]["fitted"] == 2
    assert set(run.json("meta", "each.json")["tables"]["meta"]["groups"]) == {2}


def mixed_triads(first, second, alters):
    counts = Counter()
    for i, j in combinations(range(SIZE), 2):
        forth, back = (i, j) in first, (j, i) in first
        for k in range(alters):
            chooses = [(i, k) in second, (j, k) in second]
            kind = f"{sum(chooses)}{forth + back}"
            counts[kind + ("" if kind != "11" else "D" if chooses[0] == forth else "U")] += 1
    return counts


def test_the_mixed_triad_census_is_that_of_all_triads(module_tiewise, panel):
    hold(
        module_tiewise,
        "three.json",
        [f"{name} ~ offset(density)" for name in ("net", "pals", "clubs")],
        [-1] * 3,
    )
    asked = ("--statistics", "mixedtriadcensus", "--by-period", "--nsim", 20)
    table = module_tiewise.json("gof", "three.json", *asked, "--plot", "gof.svg")["tables"]["gof"]
    ends = {name: panel[name][2] for name in ("net", "pals", "clubs")}
    ends["pals"] = ends["pals"] | {(j, i) for i, j in ends["pals"]}
    pairs = [("net", "pals"), ("net", "clubs"), ("pals", "net"), ("pals", "clubs")]
    assert set(table["variable"]) == {f"{first} and {second}" for first, second in pairs}
    for first, second in pairs:
        found = rows(table, variable=f"{first} and {second}", period=2)
        expected = mixed_triads(ends[first], ends[second], CLUBS if second == "clubs" else SIZE)
        assert {row["bin"]: row["observed"] for row in found if row["observed"]} == expected
        assert sum(row["mean"] for row in found) == pytest.approx(expected.total())
    hold(module_tiewise, "alone.json", ["net ~ offset(density)"], [-1])
    assert "two dependent networks" in module_tiewise.error("gof", "alone.json", *asked)


def importance(choices, coefficients):
    """From each actor's options, as their change statistics."""

    def chances(options, weights):
        utilities = [
            (None, sum(w * gain for w, gain in zip(weights, option, strict=True))) for option in options
        ]
        return [chance for _, chance in logit_choice(utilities)]

    shifts, certainties = [], []
    for options in choices:
        full = chances(options, coefficients)
        without = [
            chances(options, [*coefficients[:k], 0, *coefficients[k + 1 :]]) for k in range(len(coefficients))
        ]
        shifts.append([sum(abs(a - b) for a, b in zip(full, other, strict=True)) for other in without])
        certainties.append(1 + sum(p * math.log(p) for p in full) / math.log(len(full)))
    columns = range(len(coefficients))
    return {
        "share": [statistics.fmean(row[k] / sum(row) for row in shifts) for k in columns],
        "shift": [statistics.fmean(row[k] for row in shifts) for k in columns],
        "spread": [
            statistics.fmean(statistics.variance(o[k] for o in options) for options in choices) ** 0.5
            for k in columns
        ],
    }, statistics.fmean(certainties)


def test_relative_importance_follows_its_definition(module_tiewise, panel):
    formulas = [
        "net ~ offset(density + recip + endow(recip) + rate(outRate))",
        "z ~ offset(linear + outdeg('net'))",
    ]
    hold(module_tiewise, "held.json", formulas, [-1, 1.5, 0.7, 0.1, 0.4, -0.2])
    tables = module_tiewise.json("interpret", "held.json", "--importance", "--plot", "shares.svg")["tables"]
    ties, scores = panel["net"][1], panel["z"][1]

    def toggle(i, j):
        sign, returned = 1 - 2 * ((i, j) in ties), (j, i) in ties
        return sign, sign * returned, min(sign, 0) * returned

    toggles = [[(0, 0, 0), *(toggle(i, j) for j in range(SIZE) if j != i)] for i in range(SIZE)]
    degrees = Counter(i for i, _ in ties)
    steps = [
        [(step, step * degrees[i]) for step in (-1, 0, 1) if 0 <= scores[i] + step <= 2] for i in range(SIZE)
    ]
    for variable, choices, coefficients in [("net", toggles, [-1, 1.5, 0.7]), ("z", steps, [0.4, -0.2])]:
        expected, certainty = importance(choices, coefficients)
        found = rows(tables["importance"], variable=variable, period=2)
        for column, values in expected.items():
            assert [row[column] for row in found] == pytest.approx(values)
        assert rows(tables["certainty"], variable=variable, period=2)[0]["certainty"] == pytest.approx(
            certainty
        )
    assert "net.endow.recip" in svg_texts(module_tiewise.folder / "shares.svg")
    assert "Mean share" in module_tiewise.text("interpret", "held.json", "--importance")


def test_a_fixed_rate_is_held_and_kept(module_tiewise, panel):
    run = module_tiewise
    fit = ("saom", "one", "net ~ density + recip", *QUICK)
    result = run.json(*fit, "--fixed-rates", "NA,0.5", "--out", "fixed.json")
    rates = result["tables"]["rates"]
    assert result["values"]["conditional"] is None
    assert (rates["fixed"], rates["estimate"][1], rates["std_error"][1]) == ([False, True], 0.5, None)
    distances = run.json("simulate", "fixed.json", "--nsim", 200, "--seed", 1)["tables"]["distances"]
    assert distances["mean"][0] == pytest.approx(distances["observed"][0], rel=0.1)
    assert distances["mean"][1] < 0.6 * distances["observed"][1]
    assert "(fixed)" in run.text("table", "fixed.json", "--format", "markdown")
    assert "above 0" in run.error(*fit, "--fixed-rates", "0")
    assert "Leave out --conditional" in run.error(*fit, "--fixed-rates", "2", "--conditional", "net")


def test_a_candidate_may_be_uncentered(module_tiewise, panel):
    baseline = (
        "select",
        "one",
        "net ~ density",
        *QUICK,
        "--nsim",
        100,
        "--candidates",
        "inPopX('age', parameter = 2)",
    )
    assert "--uncentered age" in module_tiewise.error(*baseline)
    assert module_tiewise.json(*baseline, "--uncentered", "age")["tables"]["steps"]["df"][0] == 1


def test_effects_of_a_second_mode(module_tiewise, panel):
    formulas = ["clubs ~ crprod('visits') + homXOutAct('fee')", "z ~ totXAlt('fee', 'clubs')"]
    found = module_tiewise.json("stats", "one", *formulas)["tables"]["statistics"]
    clubs, mean = panel["clubs"], statistics.fmean(map(statistics.fmean, panel["z"]))
    expected = [
        sum(len(clubs[p + 1] & panel["visits"][p]) for p in (0, 1)),
        sum(count**2 for p in (1, 2) for count in Counter((i, j % 3) for i, j in clubs[p]).values()),
        sum((panel["z"][p + 1][i] - mean) * (j % 3 - 0.8) for p in (0, 1) for i, j in clubs[p]),
    ]
    assert found["term"][2] == "z.totXAlt.fee.clubs"
    assert found["value"] == pytest.approx(expected)
    assert "an attribute of the second mode" in module_tiewise.error(
        "stats", "one", "z ~ avXAlt('age', 'clubs')"
    )
    assert "Nobody names the actors" in module_tiewise.error("stats", "one", "clubs ~ rate(inRate)")


def test_two_networks_of_other_second_modes_do_not_overlap(tiewise, tmp_path):
    draw_panel(tmp_path, 1)
    manifest = json.loads((tmp_path / "data.yaml").read_text())
    manifest["networks"]["visits"]["second_mode"] = "places.csv"
    (tmp_path / "data.yaml").write_text(json.dumps(manifest))
    (tmp_path / "places.csv").write_text("id\n" + "".join(f"p{j}\n" for j in range(CLUBS)))
    assert "the same second mode" in tiewise.error("stats", ".", "clubs ~ crprod('visits')")
