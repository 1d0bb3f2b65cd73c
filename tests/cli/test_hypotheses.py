import math
from statistics import fmean, stdev

import pytest
from exact_fits import moments
from pytest import approx
from small_ergms import SIX, Network, dot, fit, rows_of, solve


def score_chi2(deviations, covariance, own, tested):
    """The quadratic form of all those statistics, less that of the model's own."""

    def form(rows):
        vector = [deviations[k] for k in rows]
        return dot(vector, solve([[covariance[a][b] for b in rows] for a in rows], vector))

    return form([*range(own), *tested]) - form(range(own))


def enumerated_moments(network, terms, estimates):
    """The means and covariance over all networks, less those over the ones that agree with the data."""
    networks, _ = network.all_networks(terms, estimates)
    zeros = [0] * len(terms)
    _, means, covariance = moments([(s, p) for _, s, p in networks], zeros)
    agreeing = [(s, p) for ties, s, p in networks if ties - network.missing == network.ties]
    _, given, unknown = moments(agreeing, zeros)
    count = range(len(terms))
    return [means[k] - given[k] for k in count], [
        [covariance[a][b] - unknown[a][b] for b in count] for a in count
    ]


FIVE_MISSING = Network(5, [(0, 1), (0, 2), (1, 2), (0, 3)], missing=[(2, 4)])


@pytest.mark.parametrize(
    ("network", "model", "tested", "exact"),
    [
        (FIVE_MISSING, ["edges"], ["nodematch('team')", "absdiff('age')"], True),
        (FIVE_MISSING, ["edges"], ["triangle", "isolates"], False),
        (SIX, ["edges", "triangle"], ["kstar(2)", "absdiff('age')"], False),
    ],
)
def test_score_tests_agree_with_enumeration(tiewise, tmp_path, network, model, tested, exact):
    estimates = fit(tiewise, network.write(tmp_path / "data"), model)
    deviations, covariance = enumerated_moments(network, model + tested, estimates)
    rows = rows_of(
        tiewise.json("test", "fit.json", "--score", " + ".join(tested), "--seed", 1)["tables"]["tests"]
    )
    own = len(model)
    for row, places in zip(rows, [[own], [own + 1], [own, own + 1]], strict=True):
        assert row["df"] == len(places)
        assert (row["mc_error"] == 0) == exact and row["mc_error"] < 0.3
        assert row["chi2"] == approx(
            score_chi2(deviations, covariance, own, places), abs=1e-6 + 4 * row["mc_error"]
        )
    assert rows[0]["one_sided"] ** 2 == approx(rows[0]["chi2"])
    assert rows[0]["one_sided"] * deviations[own] < 0
    assert rows[2]["p"] == approx(math.exp(-rows[2]["chi2"] / 2))


def test_the_monte_carlo_error_of_a_score_test_is_its_spread_over_seeds(tiewise):
    fit(tiewise, "samplike", "edges + nodematch('group')")
    call = ["test", "fit.json", "--score", "mutual + ttriple", "--nsim", 500]
    joint = [rows_of(tiewise.json(*call, "--seed", seed)["tables"]["tests"])[-1] for seed in range(1, 41)]
    assert stdev(row["chi2"] for row in joint) == approx(fmean(row["mc_error"] for row in joint), rel=0.35)


def test_a_joint_score_test_counts_only_what_is_new(tiewise):
    fit(tiewise, "faux.mesa.high", "edges + nodematch('Grade')")
    result = tiewise.json("test", "fit.json", "--score", "nodematch('Grade', diff=TRUE) + density")
    assert result["tables"]["tests"]["df"] == [1] * 6 + [None, 5]
    assert "'density' is left out" in result["notes"][0]


@pytest.fixture(scope="module")
def fits(module_tiewise):
    formulas = {
        "null": "edges",
        "grade": "edges + nodematch('Grade')",
        "sex": "edges + nodematch('Sex')",
        "both": "nodematch('Sex') + edges + nodematch('Grade')",
        "each": "edges + nodematch('Grade', diff=TRUE)",
        "some": "edges + nodematch('Grade', levels=1:2) + nodematch('Sex')",
    }
    for name, formula in formulas.items():
        fit(module_tiewise, "faux.mesa.high", formula, name=name)
    fit(
        module_tiewise,
        "faux.mesa.high",
        "edges + offset(nodematch('Sex'))",
        "--offset-coef",
        0.3,
        name="offset",
    )
    fit(module_tiewise, "flomarriage", "edges", name="flo")
    fit(module_tiewise, "flomarriage", "edges + triangle", "--method", "mple", name="mple")
    fit(module_tiewise, "flomarriage", "edges + triangle", "--no-loglik", name="quick")
    fit(module_tiewise, "flomarriage", "edges + triangle", name="closure")
    return module_tiewise


def test_a_likelihood_ratio_takes_the_fits_in_any_order(fits):
    tables = fits.json("test", "both.json", "null.json", "grade.json")["tables"]
    null, grade, both = tables["models"]["loglik"]
    assert null == approx(203 * math.log(203 / 20910) + 20707 * math.log(20707 / 20910))
    assert tables["tests"]["term"] == ["grade against null", "both against grade", "joint"]
    assert tables["tests"]["chi2"] == approx([2 * (grade - null), 2 * (both - grade), 2 * (both - null)])
    assert tables["tests"]["df"] == [1, 1, 2]


@pytest.mark.parametrize(("smaller", "larger", "df"), [("grade", "each", 5), ("offset", "sex", 1)])
def test_nesting_does_not_need_equal_names(fits, smaller, larger, df):
    assert fits.json("test", f"{smaller}.json", f"{larger}.json")["tables"]["tests"]["df"] == [df]


def test_a_likelihood_ratio_carries_the_monte_carlo_error(fits):
    tables = fits.json("test", "flo.json", "closure.json")["tables"]
    assert 0 < tables["tests"]["mc_error"][0] == approx(2 * tables["models"]["loglik_mc_error"][1])


def test_a_wald_test_of_one_coefficient_is_its_z_squared(fits):
    z = fits.json("ergm", "faux.mesa.high", "edges + nodematch('Sex')")["tables"]["coefficients"]["z"][1]
    for row in ("2", "nodematch.Sex"):
        assert fits.json("test", "sex.json", "--wald", row)["tables"]["tests"]["chi2"] == approx([z * z] * 2)
    assert "MPLE" in fits.text("test", "mple.json", "--wald", "triangle")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["null.json", "flo.json"], "different data"),
        (["sex.json", "each.json"], "'nodematch.Sex' of sex.json is not part"),
        (["grade.json", "some.json"], "not nested"),
        (["null.json", "offset.json"], "not nested"),
        (["null.json", "./null.json"], "same model"),
        (["flo.json", "mple.json"], "MPLE"),
        (["flo.json", "quick.json"], "--no-loglik"),
        (["null.json"], "--wald"),
        (["null.json", "sex.json", "--wald", "1"], "one test"),
        (["sex.json", "--wald", "3"], "from 1 to 2"),
        (["sex.json", "--wald", "nodematch.sex"], "Did you mean 'nodematch.Sex'"),
        (["sex.json", "--wald", "1,edges"], "twice"),
        (["offset.json", "--wald", "2"], "fixed"),
        (["sex.json", "--score", "triangle + nodematch('Sex')"], "'nodematch.Sex' is already in the model"),
        (["sex.json", "--score", "meandeg"], "combination"),
        (["sex.json", "--score", "gwesp(0.5)"], "fixed=TRUE"),
        (["mple.json", "--score", "isolates"], "MPLE"),
    ],
)
def test_bad_calls_name_their_cause(fits, arguments, cause):
    assert cause in fits.error("test", *arguments)
