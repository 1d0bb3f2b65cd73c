"""Goodness of fit, and the diagnostics of convergence."""

import json
import math

import pytest
from pytest import approx
from small_ergms import SIX, Network, degrees, fit, rows_of

CLOSURE = "edges + nodematch('Grade') + gwesp(0.5, fixed=TRUE)"


@pytest.fixture(scope="module")
def fits(module_tiewise):
    fit(module_tiewise, "faux.mesa.high", "edges + nodematch('Grade')", name="simple")
    fit(module_tiewise, "faux.mesa.high", CLOSURE, "--no-loglik", name="closure")
    fit(module_tiewise, "samplike", "edges + mutual", name="monks")
    fit(module_tiewise, "flomarriage", "edges", "--no-data", name="bare")
    saved = json.loads((module_tiewise.folder / "closure.json").read_text())
    saved["values"]["converged"] = False
    saved["tables"]["coefficients"]["t_ratio"][1] = -0.8
    (module_tiewise.folder / "stopped.json").write_text(json.dumps(saved))
    return module_tiewise


def gof(tiewise, *arguments):
    tables = tiewise.json("gof", *arguments, "--seed", 1)["tables"]
    bins = {(row["statistic"], row["bin"]): row for row in rows_of(tables["gof"])}
    return bins, {row["statistic"]: row for row in rows_of(tables["tests"])}


def test_means_and_p_values_are_those_of_enumeration(tiewise, tmp_path):
    estimates = fit(tiewise, SIX.write(tmp_path / "data"), ["edges", "triangle"])
    networks, _ = SIX.all_networks(["edges", "triangle", "kstar(2)"], estimates)
    bins, _ = gof(tiewise, "fit.json", "--statistics", "degree", "--terms", "kstar(2)", "--nsim", 10000)
    counts = {
        ("degree", "1"): lambda ties: list(degrees(ties).values()).count(1),
        ("kstar(2)", "kstar2"): lambda ties: SIX.statistics(["kstar(2)"], ties)[0],
    }
    for key, count in counts.items():
        values = [(count(ties), p) for ties, _, p in networks]
        observed = count(SIX.ties)
        tails = (
            sum(p for value, p in values if value >= observed),
            sum(p for value, p in values if value <= observed),
        )
        assert bins[key]["observed"] == observed
        assert bins[key]["mean"] == approx(sum(value * p for value, p in values), rel=0.04)
        assert bins[key]["p"] == approx(min(1, 2 * min(tails)), abs=0.04)


def test_quantiles_are_those_of_the_binomial(tiewise):
    fit(tiewise, "flomarriage", "edges")
    row = gof(tiewise, "fit.json", "--terms", "edges", "--nsim", 20000)[0]["edges", "edges"]
    chances = [math.comb(120, k) * 5 ** (120 - k) / 6**120 for k in range(121)]
    for name, share in {"lower": 0.025, "q1": 0.25, "median": 0.5, "q3": 0.75, "upper": 0.975}.items():
        assert sum(chances[: int(row[name])]) - 0.01 < share < sum(chances[: int(row[name]) + 1]) + 0.01


def test_missing_closure_is_found_and_then_cured(fits):
    assert gof(fits, "simple.json")[1]["espartners"]["p"] == approx(1 / 101)
    assert gof(fits, "closure.json")[1]["espartners"]["p"] > 0.05


def test_a_shift_of_many_bins_is_not_lost_among_long_tails(tiewise):
    fit(tiewise, "faux.magnolia.high", "edges + nodematch('Grade')")
    for seed in range(5):
        text = tiewise.text("gof", "fit.json", "--statistics", "distance", "--seed", seed)
        assert "the data differ" in text or "borderline" in text
    assert gof(tiewise, "fit.json", "--statistics", "distance", "--nsim", 1000)[1]["distance"]["p"] < 0.04


def test_triangles_are_noticed_where_the_model_has_hardly_any(tiewise, tmp_path):
    triangles = [(i + a, i + b) for i in (0, 3) for a, b in ((0, 1), (0, 2), (1, 2))]
    network = Network(120, [*Network.random(120, 0.005, 1).ties, *triangles])
    fit(tiewise, network.write(tmp_path / "data"), "edges")
    bins, tests = gof(tiewise, "fit.json", "--statistics", "triadcensus,espartners", "--nsim", 500)
    assert bins["triadcensus", "3"]["mean"] < 0.1
    assert max(row["p"] for row in tests.values()) < 0.02


def test_what_the_model_fits_directly_is_marked_whatever_its_name(fits):
    terms = "density + nodematch('Grade', diff=TRUE) + gwesp(0.5, fixed=TRUE) + gwesp(0.51, fixed=TRUE)"
    bins, tests = gof(
        fits, "closure.json", "--statistics", "distance,triadcensus", "--terms", terms, "--nsim", 3
    )
    fitted = ["density", "gwesp(0.5, fixed=TRUE)"]
    assert [name for name, row in tests.items() if row["fitted"]] == fitted
    assert [key[0] for key, row in bins.items() if row["fitted"]] == ["distance", *fitted]
    assert bins["distance", "1"]["fitted"]
    assert "says nothing about fit" in fits.text("gof", "closure.json", "--terms", "edges")


def test_an_offset_and_an_mple_fit_nothing_directly(tiewise):
    fit(tiewise, "flomarriage", "edges + offset(triangle)", "--offset-coef", 0.1)
    tests = gof(tiewise, "fit.json", "--terms", "edges + triangle")[1]
    assert [row["fitted"] for row in tests.values()] == [True, False]
    fit(tiewise, "flomarriage", "edges + triangle", "--method", "mple")
    assert not gof(tiewise, "fit.json", "--terms", "edges")[1]["edges"]["fitted"]


def test_a_statistic_at_its_bound_stays_there(tiewise, tmp_path):
    fit(
        tiewise,
        Network(9, [(0, 1), (1, 2), (3, 4), (5, 7)]).write(tmp_path / "data"),
        "edges + nodematch('team')",
    )
    bins, _ = gof(tiewise, "fit.json", "--terms", "edges + nodematch('team')", "--nsim", 2000)
    assert bins["nodematch('team')", "nodematch.team"]["max"] == 0
    assert bins["edges", "edges"]["mean"] == approx(4, abs=0.2)


def test_missing_dyads_are_blanked_in_the_draws_too(tiewise, tmp_path):
    network = Network.random(20, 0.3, 1, missing=[(i, j) for i in range(4) for j in range(i + 1, 20)])
    fit(tiewise, network.write(tmp_path / "data"), "edges")
    bins, _ = gof(tiewise, "fit.json", "--nsim", 2000, "--blank-missing")
    assert bins["degree", "0"]["min"] == 4
    assert bins["distance", "1"]["mean"] == approx(len(network.ties), abs=0.5)
    assert bins["distance", "1"]["fitted"]


def test_defaults_suit_the_kind_of_network(fits, data_folder):
    fit(fits, data_folder / "tiny.twomode", "edges", name="modes")
    assert list(gof(fits, "simple.json")[1]) == ["degree", "espartners", "distance"]
    assert list(gof(fits, "monks.json")[1]) == ["idegree", "odegree", "espartners", "distance"]
    assert list(gof(fits, "modes.json")[1]) == ["b1degree", "b2degree", "dspartners", "distance"]


def test_components_come_with_their_number(fits):
    bins, _ = gof(fits, "simple.json", "--statistics", "components")
    sizes = [row for key, row in bins.items() if key[0] == "components"]
    assert [row["bin"] for row in sizes] == [str(size + 1) for size in range(len(sizes))]
    assert sum(int(row["bin"]) * row["mean"] for row in sizes) == approx(205)
    assert bins["ncomponents", "all"]["observed"] == 68
    assert bins["ncomponents", "all"]["mean"] == approx(sum(row["mean"] for row in sizes))


def test_fits_side_by_side_have_the_same_bins_and_their_own_results(fits):
    rows = rows_of(
        fits.json("gof", "simple.json", "closure.json", "--seed", 1, "--threads", 3)["tables"]["gof"]
    )
    simple, closure = (
        {(r["statistic"], r["bin"]): r for r in rows if r["fit"] == name} for name in ("simple", "closure")
    )
    assert list(simple) == list(closure)
    assert all(closure[key] == row for key, row in gof(fits, "closure.json", "--threads", 1)[0].items())
    text = fits.text("gof", "simple.json", "closure.json", "--plot", "gof.svg")
    assert "closure" in text and "closure" in (fits.folder / "gof.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["simple.json", "--statistics", "degre"], "Did you mean 'degree'"),
        (["monks.json", "--statistics", "degree"], "idegree"),
        (["simple.json", "--terms", "nodematch('grade')"], "Grade"),
        (["simple.json", "monks.json"], "different data"),
        (["bare.json"], "--no-data"),
        (["faux.mesa.high"], "--out FILE"),
    ],
)
def test_bad_calls_name_their_cause(fits, arguments, cause):
    assert cause in fits.error("gof", *arguments)


@pytest.mark.parametrize("call", [["gof"], ["predict"], ["interpret"], ["test", "--wald", 1]])
def test_a_fit_that_has_not_converged_is_refused(fits, call):
    assert "converge" in fits.error(*call, "stopped.json", status=3)


def test_diagnose_reports_the_fits_own_figures(fits):
    saved = json.loads((fits.folder / "closure.json").read_text())["tables"]["convergence"]
    result = fits.json("diagnose", "closure.json", "--plot", "trace.svg")
    assert result["tables"]["convergence"] == {
        name: saved[name] for name in ("term", "t_ratio", "ess", "rhat", "geweke")
    }
    assert result["values"]["verdict"].startswith("The fit has converged.")
    assert f"{max(map(abs, saved['t_ratio'])):.3f}" in result["values"]["verdict"]
    assert "nodematch.Grade" in (fits.folder / "trace.svg").read_text()


def test_diagnose_names_what_has_not_converged(fits):
    verdict = fits.json("diagnose", "stopped.json")["values"]["verdict"]
    assert "has not converged" in verdict and "0.800 (nodematch.Grade)" in verdict


def test_an_exact_fit_has_no_chain_to_judge(fits):
    assert "no chain to judge" in " ".join(fits.text("diagnose", "simple.json").split())
