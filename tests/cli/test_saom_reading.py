"""interpret, table and report on actor-oriented fits."""

import itertools
import math
import re
import statistics
from xml.etree import ElementTree

import pytest
from classroom import BEHAVIOR, FOLDER, NETWORK, TRUTH, fit, fixed, records, rows
from panels import write_panel
from reporting import HOSTILE, svg_texts

WAVES = [[int(pupil[f"alcohol{wave}"]) for pupil in records(FOLDER / "nodes.csv")] for wave in (1, 2, 3)]
MEAN = statistics.fmean(itertools.chain(*WAVES))
SIMILARITY = statistics.fmean(
    1 - abs(a - b) / 4 for wave in WAVES[:2] for a, b in itertools.combinations(wave, 2)
)
SCORES = "friendship ~ density + egoX('alcohol') + altX('alcohol') + simX('alcohol')"


@pytest.fixture(scope="module")
def full(module_tiewise):
    return fit(module_tiewise, "full.json", "classroom", NETWORK, BEHAVIOR)


@pytest.fixture
def run(module_tiewise, full):
    return module_tiewise


def cells(tiewise, name, option, variable, *options):
    table = tiewise.json("interpret", name, f"--{option}", variable, *options)["tables"][option]
    return {(row["ego"], row["alter"]): row["value"] for row in rows(table)}


def test_the_bundled_panel_shows_what_was_planted(full):
    found = rows(full["tables"]["coefficients"])
    for row, true in zip(found, TRUTH, strict=True):
        assert abs(row["estimate"] - true) < 2.5 * row["std_error"]
    assert min(found[4]["z"], found[7]["z"]) > 1.7


def test_the_published_selection_table_in_raw_scores(tiewise):
    """Steglich (2007), Miscellaneous SIENA topics."""
    fixed(tiewise, "old.json", [-2, -0.0284, -0.0297, 0.8341, 0], SCORES, "alcohol ~ linear")
    raw = cells(
        tiewise, "old.json", "selection", "alcohol", "--raw", "--mean-similarity", 0.6918, "--values", "1,5"
    )
    assert list(raw.values()) == pytest.approx([0.1990, -0.7539, -0.7487, -0.0334], abs=5e-5)
    centred = cells(tiewise, "old.json", "selection", "alcohol")
    shift = 0.0581 * MEAN + 0.8341 * (0.6918 - SIMILARITY)
    assert list(centred) == list(itertools.product(range(1, 6), repeat=2))
    assert [centred[pair] - value for pair, value in raw.items()] == pytest.approx([shift] * 4)


def test_influence_and_its_errors_follow_the_definitions(run, full):
    names = full["tables"]["coefficients"]["term"][5:]
    estimates = full["tables"]["coefficients"]["estimate"][5:]
    covariance = [full["tables"]["covariance"][name][5:] for name in names]
    options = ["--influence", "alcohol", "--selection", "alcohol", "--level", 0.9, "--plot", "both.svg"]
    for row in rows(run.json("interpret", "full.json", *options)["tables"]["influence"]):
        ego = row["ego"] - MEAN
        weights = [ego, ego**2, 1 - abs(row["ego"] - row["alter"]) / 4 - SIMILARITY]
        error = math.sqrt(sum(weights[a] * covariance[a][b] * weights[b] for a in range(3) for b in range(3)))
        assert row["value"] == pytest.approx(sum(w * e for w, e in zip(weights, estimates, strict=True)))
        assert row["std_error"] == pytest.approx(error)
        assert row["upper"] - row["value"] == pytest.approx(1.644854 * error)
    assert {"Selection", "Influence", "Ego 5", "Alters 1"} <= set(svg_texts(run.folder / "both.svg"))


def test_totals_interactions_dummies_and_what_is_left_out(tiewise):
    network = (
        "friendship ~ density + egoX('alcohol'):altX('alcohol') + higher('alcohol')"
        " + period(altX('alcohol'), 2) + simX('alcohol'):recip + endow(simX('alcohol')) + sameX('sex')"
        " + simEgoDist2('alcohol')"
    )
    behavior = "alcohol ~ totAlt('friendship') + outdeg('friendship') + effFrom('sex')"
    fixed(tiewise, "fit.json", [-2, 0.1, 0.2, 0.3, 0.5, 0.5, 0.7, 0.1, 0.05, 0.01, 0.2], network, behavior)
    for options, share in (([], 0.5), (["--period", 1], 0), (["--period", 2], 1)):
        for (ego, alter), value in cells(tiewise, "fit.json", "selection", "alcohol", *options).items():
            higher = (ego > alter) + (ego == alter) / 2
            assert value == pytest.approx((0.1 * (ego - MEAN) + 0.3 * share) * (alter - MEAN) + 0.2 * higher)
    for (ego, alter), value in cells(tiewise, "fit.json", "influence", "alcohol", "--alters", 3).items():
        assert value == pytest.approx(0.05 * 3 * (ego - MEAN) * (alter - MEAN))
    notes = tiewise.json("interpret", "fit.json", "--selection", "alcohol", "--influence", "alcohol")["notes"]
    left_out = "friendship.simX.alcohol:recip, friendship.endow.simX.alcohol, friendship.simEgoDist2.alcohol"
    assert f"leaves out {left_out}." in notes[0]
    assert "leaves out alcohol.outdeg.friendship, alcohol.effFrom.sex." in notes[1]
    assert re.search(r"ego F +0.7000 +0.0000", tiewise.text("interpret", "fit.json", "--selection", "sex"))


def test_selection_is_of_one_network(tiewise, tmp_path):
    waves = [{(0, 1), (2, 3)}, {(0, 1), (1, 2)}]
    networks = {"a": ("directed", waves), "b": ("undirected", waves[::-1])}
    write_panel(tmp_path / "panel", 4, networks, attributes={"x": [0.1, 0.2, 0.3, 0.5]})
    fixed(tiewise, "fit.json", [1, 2], "a ~ altX('x')", "b ~ simX('x')", data="panel")
    assert "Pick one with --network" in tiewise.error("interpret", "fit.json", "--selection", "x")
    table = cells(tiewise, "fit.json", "selection", "x", "--network", "a")
    assert list(table.values())[:5] == pytest.approx([x - 0.275 for x in (0.1, 0.2, 0.3, 0.4, 0.5)])
    table = cells(tiewise, "fit.json", "selection", "x", "--network", "b", "--mean-similarity", 0)
    assert list(table.values())[:5] == pytest.approx([2, 1.5, 1, 0.5, 0])


@pytest.mark.parametrize(
    ("coefficients", "case", "words"),
    [
        ([-2, 1, -1.5, 0], 1, "costs less than breaking a one-way tie."),
        (
            [-3.1, 2.9, -2.2, 0],
            2,
            "costs more than breaking a one-way tie, but less than creating it gained.",
        ),
        ([-1.55, 0.98, 1.19, 0], 3, "and also more than creating it gained."),
        ([-2, 1, 0.3, 0.5], 2, "but less than creating it gained."),
    ],
)
def test_the_endowment_table_and_its_case(tiewise, coefficients, case, words):
    fixed(
        tiewise, "fit.json", coefficients, "friendship ~ density + recip + endow(recip) + creation(density)"
    )
    result = tiewise.json("interpret", "fit.json", "--endowment", "--plot", "table.svg")
    a, b, endowed, created = coefficients
    assert result["tables"]["endowment"]["value"] == pytest.approx(
        [a + created, -a, a + b + created, -(a + b + endowed)]
    )
    assert result["values"]["endowment_case"] == case
    assert result["values"]["endowment_reading"].endswith(words)
    assert "drop a reciprocated tie" in svg_texts(tiewise.folder / "table.svg")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--selection", "smoke"], "It has them for alcohol, sex."),
        (["--influence", "sex"], "It has them for alcohol."),
        (["--influence", "alcohol", "--raw"], "'alcohol.quad' was estimated on centred scores"),
        (["--endowment"], "Add endow(recip)"),
        (["--raw"], "applies only to --selection"),
        (["--selection", "sex", "--values", "1,0"], "rising order"),
        (["--selection", "sex", "--values", "NA"], "rising order"),
        (["--selection", "sex", "--period", 3], "at most 2"),
        (["--selection", "sex", "--network", "advice"], "no network 'advice'"),
        (["--influence", "alcohol", "--alters", 40], "at most 39"),
    ],
)
def test_bad_calls(run, arguments, words):
    assert words in run.error("interpret", "full.json", *arguments)


def test_a_table_has_the_rates_before_each_variables_effects(run, full):
    shown = run.json(
        "table", "full.json", "--format", "markdown", "--rename", "alcohol.rate.period2=Late rate"
    )
    effects, rates = (full["tables"][name]["estimate"] for name in ("coefficients", "rates"))
    assert shown["tables"]["coefficients"]["estimate"] == rates[:2] + effects[:5] + rates[2:] + effects[5:]
    assert re.search(rf"Late rate +\| {rates[3]:.2f} +\|", shown["values"]["text"])
    assert re.search(
        rf"Overall convergence ratio +\| {full['values']['max_convergence']:.2f}", shown["values"]["text"]
    )
    assert re.search(rf"friendship.rate.period1 +{rates[0]:.2f} *\n", run.text("table", "full.json"))
    assert ".rate." not in run.text("table", "full.json", "--no-rates")


def section(page, name):
    return " ".join(
        " ".join(ElementTree.fromstring(page).find(f".//section[@id='{name}']").itertext()).split()
    )


def test_the_report_agrees_with_the_other_commands(run, full):
    formula = "friendship ~ density + recip + endow(recip) + egoX('sex') + test(transTrip)"
    tested = fit(run, "held.json", "classroom", formula)["tables"]["score_tests"]
    fit(run, "bare.json", "classroom", "friendship ~ density", "--no-data")
    run("ergm", "flomarriage", "edges", "--out", "ergm.json")
    page = run.text("report", "full.json", "held.json", "bare.json", "ergm.json", "--nsim", 40, "--seed", 3)
    changes = rows(run.json("describe", "classroom")["tables"]["changes"])[0]
    assert f"1 40 80 115 {changes['formed']} {changes['dissolved']} {changes['jaccard']:.2f} 0" in section(
        page, "data"
    )
    readings = section(page, "readings")
    selection = full["tables"]["coefficients"]["estimate"][4]
    assert f"one point closer multiplies the odds by {math.exp(selection / 4):.2f}" in readings
    assert f"score-type test has z = {tested['one_sided'][0]:.2f}" in readings
    assert run.json("interpret", "held.json", "--endowment")["values"]["endowment_reading"] in readings
    assert "'sex' is coded 0 for 'F'" in readings
    assert "Alter's alcohol" in readings
    assert run.json("diagnose", "full.json")["values"]["verdict"] in section(page, "convergence")
    p = run.json("gof", "full.json", "--nsim", 40, "--seed", 3)["tables"]["tests"]["p"][-1]
    assert re.search(rf"Level of alcohol Model 1 \d {p:.3f}", section(page, "gof"))
    assert "Model 3 has no goodness of fit" in section(page, "gof")
    assert not re.search(r"\bp\d\d\b", page)
    assert "Coefficients without a standard error were fixed" in run.text("table", "held.json")


def test_names_stay_text(tiewise, tmp_path):
    name = "a<b&c/d"
    folder = write_panel(tmp_path / "panel", 30, attributes={"x": [1, 2, 3] * 10, "y": [2, 1, 2, 3, 3] * 6})
    (folder / "data.yaml").write_text(
        f'nodes: nodes.csv\ntitle: "{HOSTILE[0]}"\nbehaviors: {{"{name}": [x, y]}}\n'
    )
    fit(tiewise, "fit.json", "panel", f"`{name}` ~ linear")
    page = tiewise.text("report", "fit.json", "--nsim", 20)
    assert "<script" not in page
    assert f"Level of {name}" in section(page, "gof")
    assert f"`{name}` ~ linear" in section(page, "reproduce")
