"""The constraints bd and blocks, against lists of all the networks that they allow."""

import itertools
import json
import math
from collections import Counter

import pytest
from ergm_checks import assert_close, assert_exact, assert_loglik, ergm
from exact_fits import dyad_regression, maximise, regression
from small_ergms import FIVE, Network, degrees, dot, fit, rows_of, team

FOUR = Network(4, [(0, 1), (1, 0), (1, 2), (2, 3), (3, 0), (3, 1)], directed=True)
PATH = Network(5, [(0, 1), (1, 2), (2, 3)])
ACROSS_A_B = "blocks('team', levels2=2)"


def across_a_b(dyad):
    return {team(dyad[0]), team(dyad[1])} == {"a", "b"}


def capped(most):
    return lambda ties: max(degrees(ties).values(), default=0) <= most


def held_as_in(network):
    return lambda ties: set(filter(across_a_b, ties)) == set(filter(across_a_b, network.ties))


def allowed_networks(network, allowed):
    chosen = itertools.product((False, True), repeat=len(network.dyads))
    return list(filter(allowed, (frozenset(itertools.compress(network.dyads, flags)) for flags in chosen)))


def exact_fit(network, terms, allowed, from_zero, among=lambda _: True):
    """`among` picks the networks that an infinite coefficient leaves."""
    networks = allowed_networks(network, allowed)
    counts = Counter(tuple(network.statistics(terms, ties)) for ties in networks if among(ties))
    exact = maximise([(1, (network.statistics(terms), 1), list(counts.items()))])
    return exact._replace(loglik=exact.loglik + from_zero * math.log(len(networks)))


def test_blocks_leave_their_dyads_out_of_an_exact_fit(tiewise):
    network = Network.random(14, 0.3, 1)
    terms = ["edges", "nodematch('team')", "absdiff('age')"]
    values, rows = ergm(tiewise, network, terms, "--constraints", ACROSS_A_B)
    exact = dyad_regression(network, terms, lambda dyad: -math.inf if across_a_b(dyad) else 0)
    assert_exact(values, rows, exact)
    assert values["dyads"] == sum(not across_a_b(dyad) for dyad in network.dyads)


@pytest.mark.parametrize(
    ("network", "terms", "constraints", "allowed"),
    [
        (PATH, ["edges"], "bd(maxout=2)", capped(2)),
        (FIVE, ["edges", "triangle"], "~bd(maxout=3)", capped(3)),
        (FIVE, ["edges", "triangle"], "bd(minout=1)", lambda ties: len(degrees(ties)) == 5),
        (FIVE, ["edges", "triangle"], ACROSS_A_B, held_as_in(FIVE)),
        (
            FIVE,
            ["edges", "absdiff('age')"],
            f"bd(maxout=3) + {ACROSS_A_B}",
            lambda ties: capped(3)(ties) and held_as_in(FIVE)(ties),
        ),
        (
            FOUR,
            ["edges", "mutual"],
            "bd(maxin=2)",
            lambda ties: max(Counter(j for _, j in ties).values(), default=0) <= 2,
        ),
    ],
)
def test_monte_carlo_fits_match_enumeration(tiewise, network, terms, constraints, allowed):
    values, rows = ergm(tiewise, network, terms, "--constraints", constraints)
    exact = exact_fit(network, terms, allowed, from_zero="bd" in constraints)
    assert_close(rows, exact)
    assert_loglik(values, exact)


def test_the_gain_over_zero_counts_what_infinite_coefficients_rule_out(tiewise):
    terms = ["edges", "triangle", "nodematch('team')"]
    values, rows = ergm(tiewise, PATH, terms, "--constraints", "bd(maxout=2)")
    exact = exact_fit(
        PATH, ["edges"], capped(2), True, lambda ties: not any(PATH.statistics(terms[1:], ties))
    )
    assert [row["estimate"] for row in rows[1:]] == ["-Inf", "-Inf"]
    assert_close(rows, exact)
    assert_loglik(values, exact)


def test_a_cap_that_binds_nearly_everyone(tiewise):
    size, couples = 120, 56
    network = Network(size, [(2 * k, 2 * k + 1) for k in range(couples)])
    values, rows = ergm(tiewise, network, "edges", "--constraints", "bd(maxout=1)")
    matchings = [math.perm(size, 2 * m) / (2**m * math.factorial(m)) for m in range(size // 2 + 1)]
    exact = maximise([(1, ([couples], 1), [([m], count) for m, count in enumerate(matchings)])])
    assert_close(rows, exact)
    assert_loglik(values, exact._replace(loglik=exact.loglik + math.log(sum(matchings))))


def test_the_pseudo_likelihood_leaves_out_dyads_that_cannot_change(tiewise):
    network = Network.random(14, 0.25, 3)
    most = max(degrees(network.ties).values())
    terms = ["edges", "triangle"]
    free = [d for d in network.dyads if capped(most)(network.ties | {d}) and not across_a_b(d)]
    exact = regression(Counter((d in network.ties, tuple(network.changes(terms, d)), 0) for d in free))
    _, rows = ergm(
        tiewise, network, terms, "--constraints", f"bd(maxout={most}) + {ACROSS_A_B}", "--method", "mple"
    )
    assert [row["estimate"] for row in rows] == pytest.approx(exact.estimates)


@pytest.fixture(scope="module")
def fitted(module_tiewise):
    """The estimates of fit.json, and each allowed network with its probability."""
    terms = ["edges", "triangle"]
    data = FIVE.write(module_tiewise.folder / "five")
    estimates = fit(module_tiewise, data, terms, "--constraints", f"bd(maxout=3) + {ACROSS_A_B}")
    networks = allowed_networks(FIVE, lambda ties: capped(3)(ties) and held_as_in(FIVE)(ties))
    weights = {ties: math.exp(dot(estimates, FIVE.statistics(terms, ties))) for ties in networks}
    return estimates, {ties: weight / sum(weights.values()) for ties, weight in weights.items()}


def test_a_saved_fit_keeps_its_constraints(module_tiewise, fitted):
    _, chances = fitted
    edges = sum(len(ties) * chance for ties, chance in chances.items())
    exact = module_tiewise.json("predict", "fit.json", "--distribution")
    assert exact["values"]["networks"] == len(chances)
    assert exact["tables"]["summary"]["mean"][0] == pytest.approx(edges)
    drawn = module_tiewise.json("simulate", "fit.json", "--nsim", 4000, "--seed", 1)
    assert drawn["tables"]["summary"]["mean"][0] == pytest.approx(edges, abs=0.1)
    bins = rows_of(
        module_tiewise.json("gof", "fit.json", "--statistics", "degree", "--seed", 1)["tables"]["gof"]
    )
    assert max(int(row["bin"]) for row in bins if row["max"] > 0) == 3
    assert "Constraints: bd(maxout=3)" in module_tiewise.text("report", "fit.json", "--seed", 1)


def test_only_unconditional_predictions_obey_constraints(module_tiewise, fitted):
    estimates, chances = fitted
    drawn = module_tiewise.json("predict", "fit.json", "--type", "unconditional", "--nsim", 4000, "--seed", 1)
    exact = [sum(chance for ties, chance in chances.items() if dyad in ties) for dyad in FIVE.dyads]
    assert drawn["tables"]["ties"]["probability"] == pytest.approx(exact, abs=0.02)
    given = module_tiewise.json("predict", "fit.json")["tables"]["ties"]["probability"]
    assert given == pytest.approx([FIVE.conditional(["edges", "triangle"], estimates, d) for d in FIVE.dyads])


def test_likelihood_ratios_need_equal_constraints(module_tiewise, fitted):
    fit(module_tiewise, "five", "edges", "--constraints", f"{ACROSS_A_B} + bd(maxout = 3)", name="same")
    fit(module_tiewise, "five", "edges", "--constraints", f"{ACROSS_A_B} + bd(maxout=4)", name="other")
    fit(module_tiewise, "five", "edges", name="free")
    logliks = [
        json.loads((module_tiewise.folder / f"{n}.json").read_text())["values"]["loglik"]
        for n in ("fit", "same")
    ]
    ratio = module_tiewise.json("test", "fit.json", "same.json")["tables"]["tests"]
    assert ratio["chi2"][-1] == pytest.approx(max(2 * (logliks[0] - logliks[1]), 0))
    for other in ("other.json", "free.json"):
        assert "different constraints" in module_tiewise.error("test", "fit.json", other)


def test_an_exact_score_test_leaves_out_held_dyads(tiewise):
    ties = Network.random(14, 0.3, 1).ties
    fit(
        tiewise,
        Network(14, ties).write(tiewise.folder / "held"),
        "edges",
        "--constraints",
        ACROSS_A_B,
        name="held",
    )
    hidden = Network(14, ties, missing=[d for d in Network(14, ()).dyads if across_a_b(d)])
    fit(tiewise, hidden.write(tiewise.folder / "hidden"), "edges", name="hidden")
    tests = [
        tiewise.json("test", f"{name}.json", "--score", "absdiff('age')")["tables"]["tests"]["chi2"]
        for name in ("held", "hidden")
    ]
    assert tests[0] == pytest.approx(tests[1])


def test_a_simulation_may_start_from_data_beyond_its_caps(tiewise):
    options = ["--coef", 1, "--constraints", "bd(maxout=~ifelse(wealth > 100, 0, 1))", "--seed", 1]
    result = tiewise.json("simulate", "flomarriage", "edges", *options)
    assert result["tables"]["summary"]["observed"] == [20]
    assert max(result["tables"]["draws"]["edges"]) == 7


@pytest.mark.parametrize(
    ("constraints", "words"),
    [
        ("bd(maxout=3)", "'Guadagni' has 4 ties (at most 3), 'Medici' has 6 ties (at most 3)"),
        ("bd(minout=1)", "'Pucci' has 0 ties (at least 1)"),
        ("bd(maxin=6)", "not directed"),
        ("bd(6)", "bd(maxout=3)"),
        ("bd", "Give a bound"),
        ("bd(maxout=2.5)", "whole number"),
        ("bd(maxout=c(7, 8))", "each of the 16 nodes"),
        ("blocs('wealth')", "'blocks'"),
        ("blocks(~wealth > 40)", "levels2"),
        ("blocks('welth', levels2=1)", "'wealth'"),
        ("bd(maxout=6) + strat(~wealth)", "hint"),
        ("bd(maxout=6) - blocks", "Join constraints with +"),
    ],
)
def test_bad_constraints_are_named(tiewise, constraints, words):
    assert words in tiewise.error("ergm", "flomarriage", "edges", "--constraints", constraints)


def test_a_cap_that_every_node_has_reached_leaves_no_estimate(tiewise):
    data = Network(8, [(2 * k, 2 * k + 1) for k in range(4)]).write(tiewise.folder / "data")
    assert "bd" in tiewise.error(
        "ergm", data, "edges", "--constraints", "bd(maxout=1)", "--seed", 1, status=3
    )


def test_blocks_takes_a_diagonal_matrix(tiewise):
    forms = ["blocks(attr=~Sex, levels2=diag(TRUE, 2))", "blocks('Sex', levels2=c(1, 3))"]
    fits = [ergm(tiewise, "faux.mesa.high", "edges", "--constraints", form)[0] for form in forms]
    assert fits[0]["constraints_fingerprint"] == fits[1]["constraints_fingerprint"]
    assert fits[0]["dyads"] == 99 * 106
