"""Draws from dyad-independent models, beside the probabilities that their definitions give."""

import csv
import math
import statistics

import pytest
from joint_ergms import write_panels
from pytest import approx
from small_ergms import Network, logistic, team

DRAWS = 4000
TERMS = ["edges", "nodematch('team')", "absdiff('age')"]
COEFFICIENTS = [-1, 2.5, -1.5]


def simulate(tiewise, data, formula, coefficients, *options, nsim=DRAWS):
    coef = ",".join(map(str, coefficients))
    return tiewise.json("simulate", data, formula, f"--coef={coef}", "--nsim", nsim, "--seed", 1, *options)


def assert_sum_of(values, chances, gains):
    """The values are independent draws of a sum of those gains, each present with its chance."""
    mean = sum(p * gain for p, gain in zip(chances, gains, strict=True))
    spread = math.sqrt(sum(p * (1 - p) * gain**2 for p, gain in zip(chances, gains, strict=True)))
    assert statistics.fmean(values) == approx(mean, abs=4 * spread / math.sqrt(DRAWS))
    assert statistics.stdev(values) == approx(spread, rel=0.05)
    if spread > 0:
        # Every eighth draw is from one stream.
        assert abs(statistics.correlation(values[8:], values[:-8])) < 4 / math.sqrt(DRAWS)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("count", [2, 3], ids=["by team", "by team and age"])
@pytest.mark.parametrize("held", [False, True])
def test_statistics_are_sums_of_independent_ties(tiewise, tmp_path, directed, count, held):
    network = Network.random(14, 0.3, 1, directed)
    terms, coefficients = TERMS[:count], COEFFICIENTS[:count]
    chances = [
        dyad in network.ties
        if held and team(dyad[0]) != team(dyad[1])
        else network.conditional(terms, coefficients, dyad)
        for dyad in network.dyads
    ]
    options = ["--constraints", "blocks('team', levels2=diag(3) == 0)"] if held else []
    result = simulate(tiewise, network.write(tmp_path / "data"), " + ".join(terms), coefficients, *options)
    gains = zip(*(network.changes(terms, dyad) for dyad in network.dyads), strict=True)
    for values, own in zip(list(result["tables"]["draws"].values())[1:], gains, strict=True):
        assert_sum_of(values, chances, own)


@pytest.mark.parametrize("directed", [False, True])
def test_each_node_gets_its_share_of_the_ties(tiewise, tmp_path, directed):
    network = Network(7, [], directed)
    data = network.write(tmp_path / "data")
    simulate(tiewise, data, " + ".join(TERMS[:2]), [-1, 1.5], "--networks", "drawn", nsim=300)
    drawn = [list(csv.reader(file.read_text().split()))[1:] for file in tmp_path.glob("drawn/network*.csv")]
    assert len(drawn) == 300
    for i, j in network.dyads:
        share = statistics.fmean([f"n{i}", f"n{j}"] in ties for ties in drawn)
        assert share == approx(network.conditional(TERMS[:2], [-1, 1.5], (i, j)), abs=0.11)


def test_infinite_coefficients_leave_nothing_to_chance(tiewise, tmp_path):
    data = Network(9, []).write(tmp_path / "data")
    within = simulate(tiewise, data, " + ".join(TERMS[:2]), [-50, "Inf"], nsim=20)["tables"]["draws"]
    between = simulate(tiewise, data, " + ".join(TERMS[:2]), [50, "-Inf"], nsim=20)["tables"]["draws"]
    assert (set(within["edges"]), set(within["nodematch.team"])) == ({9}, {9})
    assert (set(between["edges"]), set(between["nodematch.team"])) == ({27}, {0})


def test_transitions_of_groups_form_and_keep_ties_at_their_own_rates(tiewise, tmp_path):
    panels = {
        name: [Network.random(size, 0.3, size + k) for k in range(3)] for name, size in (("a", 6), ("b", 9))
    }
    data = write_panels(tmp_path / "data", panels)
    result = simulate(tiewise, data, "Form(~edges) + Persist(~edges)", [-2, 1])
    formed, kept = list(result["tables"]["draws"].values())[1:]
    earlier = [dyad in wave.ties for waves in panels.values() for wave in waves[:2] for dyad in wave.dyads]
    assert_sum_of(formed, [1 if tied else logistic(-2) for tied in earlier], [1] * len(earlier))
    assert_sum_of(kept, [logistic(1) * tied for tied in earlier], [1] * len(earlier))


def test_threads_do_not_change_exact_draws(tiewise, tmp_path):
    call = [tiewise, Network(40, []).write(tmp_path / "data"), " + ".join(TERMS), COEFFICIENTS, "--threads"]
    assert simulate(*call, 1, nsim=50)["tables"] == (simulate(*call, 3, nsim=50)["tables"])
