"""Temporal ERGMs: the fit, what reads it, and simulation forward."""

import functools
import itertools
import math
from collections import Counter

import pytest
from exact_fits import moments, regression
from joint_ergms import assert_close, fit_transitions, formula_of, transition_statistics, trial, write_panels
from small_ergms import Network, logistic, rows_of

WAVES = [Network.random(5, 0.5, seed) for seed in range(8, 12)]
DIRECTED = [Network.random(3, 0.5, seed, directed=True) for seed in range(12)]
SEPARABLE = [("Form", "edges"), ("Form", "triangle"), ("Diss", "edges"), ("Diss", "kstar(2)")]
RATES = "Form(~edges) + Persist(~edges)"


@pytest.fixture(scope="module")
def panel(module_tiewise):
    return write_panels(module_tiewise.folder / "panel", {"n": WAVES})


@pytest.fixture(scope="module")
def fit(module_tiewise, panel):
    return module_tiewise.json("tergm", panel, formula_of(SEPARABLE), "--seed", 1, "--out", "fit.json")


def rates(pairs):
    """The exact fit of RATES, from each dyad's (before, after)."""
    return regression(Counter((after, (1 - before, before), 0) for before, after in pairs))


def test_each_operator_counts_on_its_own_network(tiewise, panel):
    operators = ("Form", "Persist", "Diss", "Cross", "Change")
    terms = list(
        itertools.product(operators, ("edges", "absdiff('age')", "isolates", "gwesp(0.5, fixed=TRUE)"))
    )
    each = [transition_statistics(terms, earlier, later.ties) for earlier, later in itertools.pairwise(WAVES)]
    table = tiewise.json("stats", panel, formula_of(terms))["tables"]["statistics"]
    assert table["value"] == pytest.approx(list(map(sum, zip(*each, strict=True))))
    assert table["term"][8] == "Diss(1)~edges"


def test_a_separable_fit_is_that_of_enumeration(fit):
    assert_close(fit, fit_transitions(SEPARABLE, WAVES))
    assert (fit["values"]["transitions"], fit["values"]["nodes"], fit["values"]["dyads"]) == (3, 5, 30)


def test_other_fits_are_too_on_any_number_of_threads(tiewise, tmp_path):
    terms = [
        ("Cross", "edges"),
        ("Cross", "mutual"),
        ("Change", "edges"),
        ("Change", "mutual"),
        ("Form", "mutual"),
    ]
    panels = {"a": DIRECTED[:6], "b": DIRECTED[6:]}
    call = ["tergm", write_panels(tmp_path / "panel", panels), formula_of(terms), "--seed", 1, "--threads"]
    result = tiewise.json(*call, 1)
    assert_close(result, fit_transitions(terms, *panels.values()))
    assert tiewise.json(*call, 3)["tables"] == result["tables"]


def test_covariates_are_those_at_the_start_of_each_period(tiewise, tmp_path):
    data = write_panels(tmp_path / "panel", {"n": WAVES[:3]}, "changing: {mood: [age, later]}\n")
    nodes = (data / "nodes.csv").read_text().splitlines()
    (data / "nodes.csv").write_text("\n".join([nodes[0] + ",later", *(row + ",1" for row in nodes[1:])]))
    formula = "Cross(~nodecov('mood') + edgecov('ties')) + Cross(~edges, ~0 + factor(.Time))"
    assert tiewise.json("stats", data, formula)["tables"]["statistics"]["value"] == pytest.approx(
        [
            WAVES[1].statistics(["nodecov('age')"])[0] + 2 * len(WAVES[2].ties),
            len(WAVES[0].ties & WAVES[1].ties) + len(WAVES[1].ties & WAVES[2].ties),
            len(WAVES[1].ties),
            len(WAVES[2].ties),
        ]
    )


@pytest.mark.parametrize("rule", ["previous", "next", "0", "1"])
def test_missing_ties_are_left_out_at_the_end_of_a_transition_and_filled_at_its_start(
    tiewise, tmp_path, rule
):
    gaps = {(0, 1), (1, 3), (2, 4), (3, 4)}
    waves = [Network.random(8, 0.4, seed, missing=gaps if seed == 1 else ()) for seed in range(3)]
    data = write_panels(tmp_path / "panel", {"n": waves})
    assert "4 of the dyads of wave 2 are missing" in tiewise.error("tergm", data, RATES)
    filled = (
        waves[1].ties | gaps & {"previous": waves[0].ties, "next": waves[2].ties, "0": set(), "1": gaps}[rule]
    )
    pairs = [(dyad in waves[0].ties, dyad in waves[1].ties) for dyad in waves[0].dyads if dyad not in gaps]
    pairs += [(dyad in filled, dyad in waves[2].ties) for dyad in waves[0].dyads]
    result = tiewise.json("tergm", data, RATES, "--impute", rule, "--out", "fit.json")
    assert_close(result, rates(pairs), 1e-6, 1e-6)
    assert tiewise.json("predict", "fit.json")["values"]["dyads"] == 56


def test_a_dependent_model_sums_over_the_missing_ties_of_the_last_wave(tiewise, tmp_path):
    gaps = [(0, 1), (2, 4), (1, 3)]
    waves = [*WAVES[:3], Network(5, WAVES[3].ties, missing=gaps)]
    data = write_panels(tmp_path / "panel", {"n": waves})
    result = tiewise.json("tergm", data, formula_of(SEPARABLE), "--seed", 1, "--out", "fit.json")
    rows = result["tables"]["coefficients"]
    loglik, slope = 0, [0] * 4
    for earlier, later in itertools.pairwise(waves):
        statistics = functools.partial(transition_statistics, SEPARABLE, earlier)
        possible = trial(later, statistics, lambda ties, later=later: ties - later.missing == later.ties)
        given, free = (moments(own[2], rows["estimate"]) for own in (possible, trial(later, statistics)))
        loglik += given[0] - free[0]
        slope = [total + a - b for total, a, b in zip(slope, given[1], free[1], strict=True)]
    assert slope == pytest.approx([0] * 4, abs=0.25)
    assert result["values"]["loglik"] == pytest.approx(loglik, abs=0.2)
    draws = tiewise.json("simulate", "fit.json", "--steps", 1, "--nsim", 40, "--seed", 1)["tables"]["draws"]
    starts = {row["ties"] - row["formed"] + row["dissolved"] for row in rows_of(draws)}
    assert {start - len(waves[3].ties) for start in starts} in ({0, 1, 2}, {1, 2, 3}, {0, 1, 2, 3})


def test_an_absent_actor_is_left_out_of_those_transitions_alone(tiewise, tmp_path):
    waves = [Network.random(8, 0.4, seed) for seed in range(3)]
    data = write_panels(tmp_path / "panel", {"n": waves}, "presence: presence.csv\n")
    (data / "presence.csv").write_text("id,from,to\nn2,1,2.5\nn5,1.5,3\n")
    pairs = [
        (dyad in earlier.ties, dyad in later.ties)
        for absent, (earlier, later) in zip((5, 2), itertools.pairwise(waves), strict=True)
        for dyad in earlier.dyads
        if absent not in dyad
    ]
    assert_close(tiewise.json("tergm", data, RATES), rates(pairs), 1e-6, 1e-6)


def test_a_step_forward_has_the_exact_moments(module_tiewise, fit):
    estimates = fit["tables"]["coefficients"]["estimate"]
    for options, start in (((), WAVES[-1]), (("--wave", 2), WAVES[1])):
        result = module_tiewise.json(
            "simulate", "fit.json", "--steps", 1, "--nsim", 1000, "--seed", 1, *options
        )
        outcomes = trial(start, functools.partial(transition_statistics, SEPARABLE, start))[2]
        _, mean, covariance = moments(outcomes, estimates)
        for k, row in enumerate(rows_of(result["tables"]["summary"])):
            assert row["mean"] == pytest.approx(mean[k], abs=0.13 * math.sqrt(covariance[k][k]) + 1e-9)


def test_steps_follow_one_another_on_any_number_of_threads(tiewise, tmp_path):
    data = Network(20, ()).write(tmp_path / "empty")
    call = ["simulate", data, RATES, "--coef", "-2,1", "--steps", 4, "--nsim", 60, "--seed", 1, "--threads"]
    result = tiewise.json(*call, 1)
    density = 0
    for row in rows_of(result["tables"]["turnover"]):
        if row["term"] == "ties":
            density = density * logistic(1) + (1 - density) * logistic(-2)
            assert row["mean"] == pytest.approx(190 * density, abs=3)
    assert tiewise.json(*call, 3)["tables"] == result["tables"]


def test_known_coefficients_are_recovered_from_a_simulated_panel(tiewise, tmp_path):
    data = Network.random(40, 0.08, 1, directed=True).write(tmp_path / "start")
    formula = "Form(~edges + mutual + gwesp(0.5, fixed=TRUE)) + Persist(~edges + nodematch('team'))"
    truth = [-4, 1.5, 0.3, 0, 0.8]
    coef = ",".join(map(str, truth))
    tiewise("simulate", data, formula, "--coef", coef, "--steps", 3, "--seed", 1, "--networks", "panel")
    rows = tiewise.json("tergm", "panel", formula, "--no-loglik", "--seed", 1)["tables"]["coefficients"]
    for estimate, error, value in zip(rows["estimate"], rows["std_error"], truth, strict=True):
        assert abs(estimate - value) < 3.5 * error < 1.2


def test_the_commands_that_read_a_fit(module_tiewise, fit):
    estimates = fit["tables"]["coefficients"]["estimate"]
    ties = rows_of(module_tiewise.json("predict", "fit.json")["tables"]["ties"])
    cases = [(k, dyad) for k in range(3) for dyad in WAVES[0].dyads]
    for row, (k, dyad) in zip(ties, cases, strict=True):
        sides = [
            transition_statistics(SEPARABLE, WAVES[k], WAVES[k + 1].ties - {dyad} | own)
            for own in ({dyad}, set())
        ]
        log_odds = sum(value * (a - b) for value, a, b in zip(estimates, *sides, strict=True))
        assert (row["period"], row["probability"]) == (k + 1, pytest.approx(logistic(log_odds)))
    bins = module_tiewise.json("gof", "fit.json", "--statistics", "distance", "--seed", 1)["tables"]["gof"]
    assert bins["observed"][0] == sum(len(wave.ties) for wave in WAVES[1:])
    assert sum(bins["mean"]) == pytest.approx(30)
    assert (
        module_tiewise.json("test", "fit.json", "--score", "Change(~isolates)")["tables"]["tests"]["df"][0]
        == 1
    )
    assert "converged" in module_tiewise.text("diagnose", "fit.json")
    assert "Diss(1)~kstar2" in module_tiewise.text("table", "fit.json")
    module_tiewise("report", "fit.json", "--seed", 1, "--out", "report.html")
    assert "3 transitions" in (module_tiewise.folder / "report.html").read_text()


@pytest.mark.usefixtures("fit")
def test_bad_calls_are_explained(module_tiewise, panel):
    assert "two or more waves" in module_tiewise.error("tergm", "flomarriage", RATES)
    assert "Leave out --wave" in module_tiewise.error("tergm", panel, RATES, "--wave", 1)
    assert "previous, next" in module_tiewise.error("tergm", panel, RATES, "--impute", "guess")
    assert "no wave 9" in module_tiewise.error("simulate", "fit.json", "--steps", 1, "--wave", 9)


@pytest.mark.parametrize("name", ["tergm.json", "pooled.json"])
def test_saved_fits_of_format_1_keep_opening(tiewise, data_folder, name):
    result = tiewise.json("simulate", data_folder / "saved" / name, "--nsim", 200, "--seed", 1)
    for row in rows_of(result["tables"]["summary"]):
        assert row["mean"] == pytest.approx(row["observed"], abs=0.5 * row["sd"])
