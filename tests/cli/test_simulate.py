"""The simulate command against enumeration, and its networks read back."""

import math
import statistics

import pytest
from exact_fits import census, moments
from small_ergms import FIVE, Network, fit, rows_of

GWESP = "gwesp(0.5, fixed=TRUE)"
FLORENTINE = ("flomarriage", "edges + triangle", "--coef", "-1.7,0.2")


def simulate(tiewise, *arguments, seed=1):
    return tiewise.json("simulate", *arguments, "--seed", seed)["tables"]


@pytest.mark.parametrize(
    ("network", "terms", "coefficients"),
    [
        (FIVE, ("edges", "nodematch('team')", GWESP), (-1, 0.7, 0.5)),
        (FIVE, ("edges", "triangle"), (0.4, -math.inf)),
        (Network(4, (), directed=True), ("edges", "mutual", GWESP), (-1, 1.5, 0.3)),
    ],
)
def test_means_and_spreads_match_enumeration(tiewise, network, terms, coefficients):
    count = 10_000
    data = network.write(tiewise.folder / "data")
    listed = ",".join(map(str, coefficients)).replace("inf", "Inf")
    tables = simulate(tiewise, data, " + ".join(terms), "--coef", listed, "--nsim", count)
    _, means, covariance = moments(list(census(network.size, network.directed, terms).items()), coefficients)
    for k, row in enumerate(rows_of(tables["summary"])):
        sd = math.sqrt(covariance[k][k])
        assert row["mean"] == pytest.approx(means[k], abs=5 * sd / math.sqrt(count))
        assert row["sd"] == pytest.approx(sd, rel=0.05)
        assert row["mean"] == pytest.approx(statistics.fmean(tables["draws"][row["term"]]))
        assert row["observed"] == pytest.approx(network.statistics(terms)[k])


def test_a_lone_draw_of_a_large_network_is_burnt_in(tiewise):
    size, tie, mutual, seeds = 2500, -9, 8, range(1, 9)
    data = Network(size, (), directed=True).write(tiewise.folder / "data")
    call = (data, "edges + mutual", "--coef", f"{tie},{mutual}", "--nsim", 1)
    drawn = [simulate(tiewise, *call, seed=seed)["draws"]["mutual"][0] for seed in seeds]
    both = math.exp(2 * tie + mutual)
    expected = math.comb(size, 2) * both / (1 + 2 * math.exp(tie) + both)
    assert statistics.fmean(drawn) == pytest.approx(expected, abs=4 * math.sqrt(expected / len(seeds)))


def test_draws_from_a_fit_centre_on_the_data_and_are_nearly_independent(tiewise):
    fit(tiewise, "faux.mesa.high", ["edges", "nodematch('Grade')", GWESP], "--no-loglik")
    tables = simulate(tiewise, "fit.json", "--nsim", 400)
    for row in rows_of(tables["summary"]):
        assert row["mean"] == pytest.approx(row["observed"], abs=0.3 * row["sd"])
        draws = tables["draws"][row["term"]]
        assert all(statistics.correlation(draws[lag:], draws[:-lag]) < 0.4 for lag in range(1, 17))


def test_coefficients_replace_those_of_a_fit(tiewise):
    fit(tiewise, "flomarriage", "edges")
    assert simulate(tiewise, "fit.json", "--coef", 0, "--nsim", 400)["summary"]["mean"] == pytest.approx(
        [60], abs=1.5
    )


@pytest.mark.parametrize("start", [0, 1])
def test_the_starting_network_is_forgotten(tiewise, start):
    data = Network.random(60, start, 1).write(tiewise.folder / "data")
    draws = simulate(tiewise, data, "edges", "--coef", -1, "--nsim", 8)["draws"]["edges"]
    chance = 1 / (1 + math.e)
    assert draws == pytest.approx([1770 * chance] * 8, abs=5 * math.sqrt(1770 * chance * (1 - chance)))


@pytest.mark.parametrize(("coefficient", "ties"), [("-Inf", 0), ("Inf", 120), (-40, 0), (40, 120)])
def test_extreme_coefficients_give_the_empty_or_the_complete_network(tiewise, coefficient, ties):
    assert set(simulate(tiewise, "flomarriage", "edges", "--coef", coefficient)["draws"]["edges"]) == {ties}


def test_a_seed_gives_one_result_on_any_number_of_threads(tiewise):
    results = [simulate(tiewise, *FLORENTINE, "--nsim", 37, "--threads", threads) for threads in (1, 2, 3)]
    assert results[0] == results[1] == results[2] != simulate(tiewise, *FLORENTINE, "--nsim", 37, seed=2)
    assert results[0]["draws"]["draw"] == list(range(1, 38))


@pytest.mark.parametrize(
    ("data", "formula", "coefficients"),
    [
        ("flomarriage", "edges + nodecov('wealth') + isolates + triangle", "-3,0.01,0,0.2"),
        ("samplike", "edges + mutual + nodematch('group')", "-2,1,1"),
        ("office", "edges + edgecov('distance') + kstar(2)", "-2,-0.01,-0.05"),
        ("tiny.twomode", "edges + b1cov('size') + b2star(2)", "-1,0.3,0.2"),
    ],
)
def test_written_networks_have_the_statistics_drawn(tiewise, data_folder, data, formula, coefficients):
    source = data_folder / data if (data_folder / data).exists() else data
    draws = simulate(tiewise, source, formula, "--coef", coefficients, "--nsim", 10, "--networks", "drawn")[
        "draws"
    ]
    for wave in (1, 2, 10):
        for row in rows_of(tiewise.json("stats", "drawn", formula, "--wave", wave)["tables"]["statistics"]):
            assert row["value"] == pytest.approx(draws[row["term"]][wave - 1])


def test_a_folder_with_files_is_left_alone(tiewise):
    (tiewise.folder / "drawn").mkdir()
    (tiewise.folder / "drawn" / "notes.txt").write_text("mine")
    assert "drawn" in tiewise.error("simulate", *FLORENTINE, "--networks", "drawn")
    assert [path.name for path in (tiewise.folder / "drawn").iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["edges + triangle"], "edges, triangle"),
        (["edges + triangle", "--coef", -1], "It has 1, and the formula has 2"),
        (["edges + triangle", "--coef", "-1,NA"], "NA for 'triangle'"),
        (["edges + gwesp", "--coef", "-1,1"], "gwesp.decay"),
        (["edges", "--coef", -1, "--nsim", 10_000_000, "--networks", "drawn"], "would not fit in memory"),
        ([], "not a saved fit"),
    ],
)
def test_calls_that_cannot_be_simulated_say_why(tiewise, arguments, words):
    assert words in tiewise.error("simulate", "flomarriage", *arguments)
