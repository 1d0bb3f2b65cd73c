"""Dyad-dependent models with missing ties, against sums over every way to fill them in."""

import itertools
import math
import random
from collections import Counter

import pytest
from ergm_checks import assert_close, assert_loglik, ergm
from exact_fits import census, maximise
from pytest import approx
from small_ergms import Network, dot, fit, rows_of

GAPS = Network(5, [(0, 1), (0, 2), (1, 2), (0, 3), (3, 4)], missing=[(1, 4), (1, 3)])
TERMS = ["edges", "triangle"]


def completions(network):
    missing = sorted(network.missing)
    chosen = itertools.product((False, True), repeat=len(missing))
    return [network.ties | set(itertools.compress(missing, flags)) for flags in chosen]


def outcomes(network, terms):
    """Given the observed dyads, and without them."""
    given = [(network.statistics(terms, ties), 1) for ties in completions(network)]
    return given, list(census(network.size, network.directed, tuple(terms)).items())


def reciprocated(size, answering, seed):
    """Pairs are independent, and only some nodes answer."""
    rng = random.Random(seed)
    ties = []
    for i, j in itertools.combinations(range(size), 2):
        ties += rng.choices([[], [(i, j)], [(j, i)], [(i, j), (j, i)]], [85, 4, 4, 7])[0]
    missing = [(i, j) for i in range(answering, size) for j in range(size) if i != j]
    return Network(size, ties, directed=True, missing=missing)


def fit_pairs(network):
    states = list(itertools.product((0, 1), repeat=2))
    seen = Counter(
        tuple(None if dyad in network.missing else int(dyad in network.ties) for dyad in ((i, j), (j, i)))
        for i, j in itertools.combinations(range(network.size), 2)
    )

    def fitting(pair):
        return [([a + b, a * b], 1) for a, b in states if pair[0] in (None, a) and pair[1] in (None, b)]

    return maximise([(times, fitting(pair), fitting((None, None))) for pair, times in seen.items()])


def test_a_fit_matches_enumeration(tiewise):
    values, rows = ergm(tiewise, GAPS, TERMS)
    given, whole = outcomes(GAPS, TERMS)
    exact = maximise([(1, given, whole)])
    assert_close(rows, exact)
    assert_loglik(values, exact)
    assert values["dyads"] == 8


@pytest.mark.parametrize("answering", [36, 24])
def test_non_respondents_leave_the_exact_likelihood_of_pairs(tiewise, answering):
    network = reciprocated(40, answering, 1)
    values, rows = ergm(tiewise, network, "edges + mutual")
    exact = fit_pairs(network)
    assert_close(rows, exact)
    assert_loglik(values, exact)


def test_a_statistic_that_only_the_missing_ties_could_raise_is_at_its_bound(tiewise):
    drawn = reciprocated(20, 17, 2)
    one_way = [(i, j) for i, j in drawn.ties if (j, i) not in drawn.ties]
    _, rows = ergm(tiewise, Network(20, one_way, True, drawn.missing), "edges + mutual", "--no-loglik")
    assert rows[1]["estimate"] == "-Inf"


def test_checks_and_predictions_impute(tiewise):
    estimates = fit(tiewise, GAPS.write(tiewise.folder / "data"), TERMS)
    filled = completions(GAPS)
    weights = [math.exp(dot(estimates, GAPS.statistics(TERMS, ties))) for ties in filled]

    def expected(measure):
        return dot(weights, [measure(ties) for ties in filled]) / sum(weights)

    bins = rows_of(tiewise.json("gof", "fit.json", "--nsim", 4000, "--seed", 1)["tables"]["gof"])
    ties = next(row for row in bins if (row["statistic"], row["bin"]) == ("distance", "1"))
    assert ties["observed"] == approx(expected(len), abs=0.06)
    assert ties["fitted"]

    predicted = rows_of(tiewise.json("predict", "fit.json", "--seed", 1)["tables"]["ties"])
    for dyad, row in zip(GAPS.dyads, predicted, strict=True):
        mean = expected(lambda ties, dyad=dyad: Network(5, ties).conditional(TERMS, estimates, dyad))
        assert row["probability"] == approx(mean, abs=0.025)


def test_fits_with_different_imputations_are_nested(tiewise):
    data = reciprocated(20, 17, 3).write(tiewise.folder / "data")
    fit(tiewise, data, "edges + mutual", name="small")
    fit(tiewise, data, "edges + mutual + nodematch('team')", "--no-data", name="large")
    assert tiewise.json("test", "small.json", "large.json")["tables"]["tests"]["df"] == [1]
