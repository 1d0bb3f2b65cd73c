"""The ergm command against logistic regressions, enumeration and known coefficients."""

import json
import math
import random
import statistics
from collections import Counter

import pytest
from ergm_checks import assert_close, assert_exact, assert_loglik, ergm, estimated
from exact_fits import dyad_regression, enumerated, maximise, regression
from small_ergms import FIVE, Network, age, dot, rows_of, team

GWESP = "gwesp(0.5, fixed=TRUE)"
INDEPENDENT = ["edges", "nodematch('team')", "absdiff('age')"]
FOUR = Network(4, [(0, 1), (1, 0), (1, 2), (0, 2), (2, 3)], directed=True)
TREE = Network(5, [(0, 1), (0, 2), (0, 3), (3, 4)])
FLORENTINE = ("flomarriage", f"edges + nodecov('wealth') + {GWESP}")


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("missing", [(), ((0, 1), (2, 9), (3, 4), (5, 11))])
def test_dyad_independent_fits_are_logistic_regressions(tiewise, directed, missing):
    network = Network.random(14, 0.3, 1, directed, missing)
    values, rows = ergm(tiewise, network, INDEPENDENT)
    exact = dyad_regression(network, INDEPENDENT)
    assert_exact(values, rows, exact)
    assert values["dyads"] == len(network.dyads) - len(missing)
    assert values["aic"] == pytest.approx(6 - 2 * exact.loglik)
    assert values["bic"] == pytest.approx(3 * math.log(values["dyads"]) - 2 * exact.loglik)
    for row in rows:
        assert row["p"] == pytest.approx(math.erfc(abs(row["estimate"] / row["std_error"]) / math.sqrt(2)))


def test_a_finite_offset_shifts_the_log_odds(tiewise):
    network = Network.random(14, 0.3, 2)
    formula = "edges + offset(absdiff('age')) + nodematch('team')"
    values, rows = ergm(tiewise, network, formula, "--offset-coef", -1.5)
    exact = dyad_regression(network, INDEPENDENT[:2], lambda dyad: -1.5 * abs(age(dyad[0]) - age(dyad[1])))
    assert_exact(values, rows, exact)
    assert (rows[1]["estimate"], rows[1]["role"]) == (-1.5, "offset")


@pytest.mark.parametrize("offset", [-5, 5])
def test_a_large_offset_is_absorbed_by_edges(tiewise, offset):
    """At the start, every dyad has log-odds of about 200."""
    network = Network.random(14, 0.3, 2)
    _, rows = ergm(tiewise, network, "edges + offset(nodecov('age'))", "--offset-coef", offset)
    exact = dyad_regression(network, ["edges"], lambda dyad: offset * (age(dyad[0]) + age(dyad[1]) - 41))
    assert rows[0]["estimate"] == pytest.approx(exact.estimates[0] - 41 * offset)


@pytest.mark.parametrize("offset", [False, True])
def test_ties_that_never_occur_are_left_out(tiewise, offset):
    network = Network(14, [(i, j) for i, j in Network.random(14, 0.4, 3).ties if team(i) != team(j)])
    terms = ["edges", "absdiff('age')"]
    last = ["offset(nodematch('team'))", "--offset-coef", "-Inf"] if offset else ["nodematch('team')"]
    values, rows = ergm(tiewise, network, [*terms, last[0]], *last[1:])
    assert_exact(
        values, rows, dyad_regression(network, terms, lambda d: -math.inf if team(d[0]) == team(d[1]) else 0)
    )
    assert (rows[2]["estimate"], rows[2]["role"]) == ("-Inf", "offset" if offset else "at bound")


def write_data(folder, attribute, ties):
    """Undirected, with the attribute x. Returns the options that read it."""
    (folder / "nodes.csv").write_text("id,x\n" + "".join(f"n{i},{x}\n" for i, x in enumerate(attribute)))
    (folder / "ties.csv").write_text("from,to\n" + "".join(f"n{i},n{j}\n" for i, j in sorted(ties)))
    return "--nodes", "nodes.csv", "--undirected"


def test_a_covariate_in_millions(tiewise):
    network = Network.random(20, 0.3, 4)
    incomes = random.Random(1).sample(range(30_000_000, 90_000_000), network.size)
    values, rows = ergm(
        tiewise, "ties.csv", "edges + nodecov('x')", *write_data(tiewise.folder, incomes, network.ties)
    )
    dyads = Counter(((i, j) in network.ties, (1, incomes[i] + incomes[j]), 0) for i, j in network.dyads)
    assert_exact(values, rows, regression(dyads))


def test_a_design_too_large_to_keep_is_still_exact(tiewise):
    """Nearly all of the 151,000 dyads have a row of their own. At the estimate, the score must be 0."""
    rng = random.Random(5)
    network = Network.random(550, 0.01, 5)
    x = [rng.random() for _ in range(network.size)]
    values, rows = ergm(
        tiewise, "ties.csv", "edges + absdiff('x')", *write_data(tiewise.folder, x, network.ties)
    )
    base, slope = estimated(rows, "estimate")
    gaps = [abs(x[i] - x[j]) for i, j in network.dyads]
    tied_gaps = sum(abs(x[i] - x[j]) for i, j in network.ties)
    chances = [(gap, 1 / (1 + math.exp(-base - slope * gap))) for gap in gaps]
    assert sum(p for _, p in chances) == pytest.approx(len(network.ties), rel=1e-8)
    assert sum(gap * p for gap, p in chances) == pytest.approx(tied_gaps, rel=1e-8)
    a, b, c = (sum(gap**power * p * (1 - p) for gap, p in chances) for power in range(3))
    errors = [math.sqrt(cell / (a * c - b * b)) for cell in (c, a)]
    assert estimated(rows, "std_error") == pytest.approx(errors, rel=1e-5)
    loglik = base * len(network.ties) + slope * tied_gaps + sum(math.log1p(-p) for _, p in chances)
    assert values["loglik"] == pytest.approx(loglik, rel=1e-8)


def test_more_dyads_than_a_32_bit_integer_holds(tiewise):
    size, half = 70_000, 35_000
    within, between = [(i, i + 2) for i in range(30_000)], [(i, i + 1) for i in range(9_000)]
    options = write_data(tiewise.folder, [i % 2 for i in range(size)], within + between)
    values, rows = ergm(tiewise, "ties.csv", "edges + nodematch('x')", *options)
    dyads = {}
    for match, ties, pairs in ((1, within, half * (half - 1)), (0, between, half * half)):
        dyads[True, (1, match), 0] = len(ties)
        dyads[False, (1, match), 0] = pairs - len(ties)
    assert_exact(values, rows, regression(dyads))
    assert values["dyads"] == math.comb(size, 2)


def test_the_mple_is_a_regression_on_change_statistics(tiewise):
    network, terms = Network.random(12, 0.3, 6), ["edges", "kstar(2)", GWESP]
    values, rows = ergm(tiewise, network, terms, "--method", "mple")
    exact = dyad_regression(network, terms)
    assert estimated(rows, "estimate") == pytest.approx(exact.estimates)
    assert estimated(rows, "std_error") == pytest.approx(exact.std_errors, rel=1e-5)
    assert values["loglik"] is None


@pytest.mark.parametrize(
    ("network", "terms"),
    [
        (FIVE, ["edges", "triangle"]),
        (FIVE, ["edges", "nodematch('team')", GWESP]),
        (FIVE, ["edges", "absdiff('age')", "kstar(2)"]),
        (FIVE, ["triangle"]),
        (FOUR, ["edges", "mutual"]),
        (FOUR, ["edges", "mutual", GWESP]),
    ],
)
def test_monte_carlo_fits_match_enumeration(tiewise, network, terms):
    values, rows = ergm(tiewise, network, terms)
    exact = enumerated(network, terms)
    assert_close(rows, exact)
    assert_loglik(values, exact)


def test_a_dyad_dependent_offset_matches_enumeration(tiewise):
    values, rows = ergm(tiewise, FIVE, "edges + kstar(2) + offset(triangle)", "--offset-coef", 0.8)
    exact = enumerated(FIVE, ["edges", "kstar(2)", "triangle"], [0.8])
    assert_close(rows, exact)
    assert_loglik(values, exact)


@pytest.mark.parametrize("last", [["triangle"], ["offset(triangle)", "--offset-coef", "-Inf"]])
def test_without_triangles_the_fit_is_among_networks_that_have_none(tiewise, last):
    values, rows = ergm(tiewise, TREE, ["edges", "kstar(2)", last[0]], *last[1:])
    assert rows[2]["estimate"] == "-Inf"
    exact = enumerated(TREE, ["edges", "kstar(2)", "triangle"], [-math.inf])
    assert_close(rows, exact)
    assert_loglik(values, exact)


def test_without_mutual_ties_each_pair_has_three_states(tiewise):
    drawn = Network.random(40, 0.08, 7, directed=True).ties
    ties = [(i, j) for i, j in drawn if (j, i) not in drawn]
    values, rows = ergm(tiewise, Network(40, ties, directed=True), "edges + mutual")
    empty, one_way = ([0], 1), ([1], 1)
    states = [empty, one_way, one_way]
    exact = maximise([(len(ties), one_way, states), (math.comb(40, 2) - len(ties), empty, states)])
    assert_close(rows, exact)
    assert_loglik(values, exact)


def test_known_coefficients_are_recovered(tiewise):
    formula, truth, count = f"edges + nodematch('team') + mutual + {GWESP}", [-4.2, 0.8, 1.5, 0.3], 8
    start = Network(80, (), directed=True).write(tiewise.folder / "start")
    coefficients = ",".join(map(str, truth))
    tiewise(
        "simulate",
        start,
        formula,
        "--coef",
        coefficients,
        "--nsim",
        count,
        "--networks",
        "drawn",
        "--seed",
        1,
    )
    scores = []
    for wave in range(1, count + 1):
        _, rows = ergm(tiewise, "drawn", formula, "--wave", wave, "--no-loglik", "--mc-error", 0.1)
        scores.append(
            [(row["estimate"] - true) / row["std_error"] for row, true in zip(rows, truth, strict=True)]
        )
    for column in zip(*scores, strict=True):
        assert abs(statistics.mean(column)) < 4 / math.sqrt(count)
    assert 0.5 < statistics.stdev(z for row in scores for z in row) < 1.6


@pytest.mark.parametrize(
    ("options", "mc_error", "t_ratio", "loglik_error"),
    [
        ((), 0.03, 0.1, 0.05),
        (("--mc-error", 0.008, "--max-t-ratio", 0.03, "--loglik-error", 0.01), 0.008, 0.03, 0.01),
        (("--mc-error", 0.2, "--max-t-ratio", 0.3, "--loglik-error", 1), 0.2, 0.3, 1),
    ],
)
def test_the_precision_is_that_asked_for(tiewise, options, mc_error, t_ratio, loglik_error):
    result = tiewise.json("ergm", *FLORENTINE, "--seed", 1, *options)
    assert result["values"]["converged"]
    assert 0 < result["values"]["loglik_mc_error"] <= loglik_error
    for row in rows_of(result["tables"]["coefficients"]):
        assert 0 < row["mc_error"] <= mc_error * row["std_error"]
        assert abs(row["t_ratio"]) < t_ratio
    assert min(result["tables"]["convergence"]["ess"]) >= 4 / t_ratio**2


def spread_over_error(numbers, errors):
    return statistics.stdev(numbers) / math.sqrt(statistics.mean(error**2 for error in errors))


@pytest.mark.parametrize("model", [FLORENTINE, ("samplike", f"edges + mutual + {GWESP}")])
def test_monte_carlo_errors_match_the_spread_over_seeds(tiewise, model):
    """Over 30 seeds, the ratio of an honest error has a standard deviation of 0.13."""
    values, tables = zip(
        *(ergm(tiewise, *model, "--threads", 1, seed=seed) for seed in range(30)), strict=True
    )
    ratios = [spread_over_error([v["loglik"] for v in values], [v["loglik_mc_error"] for v in values])]
    for rows in zip(*tables, strict=True):
        ratios.append(spread_over_error(estimated(rows, "estimate"), estimated(rows, "mc_error")))
    assert all(0.5 < ratio < 1.5 for ratio in ratios), ratios


@pytest.mark.parametrize(
    "model", [FLORENTINE, ("faux.mesa.high", "edges + nodematch('Grade') + gwesp(0.25, fixed=TRUE)")]
)
def test_a_seed_gives_one_result_on_any_number_of_threads(tiewise, model):
    fits = [ergm(tiewise, *model, "--mc-error", 0.06, "--threads", threads) for threads in (1, 2, 3)]
    assert fits[0] == fits[1] == fits[2]


def test_a_drawn_seed_is_recorded(tiewise):
    first = tiewise.json("ergm", *FLORENTINE)
    assert tiewise.json("ergm", *FLORENTINE, "--seed", first["values"]["seed"])["tables"] == first["tables"]


def test_a_harmless_term_is_not_blamed_for_degeneracy(tiewise):
    call = ["ergm", "samplike", "edges + mutual + ttriple", "--seed", 2]
    assert 'Try "edges + mutual + gwesp' in tiewise.error(*call, status=3)


def test_a_degenerate_model_names_its_term_and_suggests_one_that_fits(tiewise):
    (tiewise.folder / "fit.json").write_text("earlier")
    message = tiewise.error(
        "ergm", "faux.mesa.high", "edges + triangle", "--seed", 1, "--out", "fit.json", status=3
    )
    assert "degenerate" in message
    assert "triangle" in message
    assert (tiewise.folder / "fit.json").read_text() == "earlier"
    assert not json.loads((tiewise.folder / "fit.json.unconverged").read_text())["values"]["converged"]
    values, _ = ergm(tiewise, "faux.mesa.high", message.split('"')[1], "--no-loglik")
    assert values["converged"]
    assert values["loglik"] is values["aic"] is None


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("edges + nodefactor('team', levels=TRUE)", ["collinear", "'edges'", "'nodefactor.team.c'"]),
        ("edges + kstar(1) + triangle", ["collinear", "'edges'", "'kstar1'"]),
        ("edges + triangle + cycle(3)", ["collinear", "'triangle'", "'cycle3'"]),
    ],
)
def test_collinear_statistics_are_named(tiewise, formula, words):
    data = Network.random(12, 0.3, 6).write(tiewise.folder / "data")
    message = tiewise.error("ergm", data, formula, "--seed", 1, status=3)
    assert all(word in message for word in words), message


@pytest.mark.parametrize(
    ("ties", "formula"),
    [
        ([(0, 3), (1, 4)], "edges + nodematch('team')"),
        ([(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (0, 5)], "edges + kstar(2)"),
    ],
)
def test_a_combination_at_its_bound_has_no_estimate(tiewise, ties, formula):
    """Ties only within teams; and degrees as even as they can be."""
    data = Network(6, ties).write(tiewise.folder / "data")
    message = tiewise.error("ergm", data, formula, "--seed", 1, status=3)
    assert "no finite estimate" in message
    assert "Drop 'edges'" not in message


def test_even_degrees_are_blamed_on_the_degree_term(tiewise):
    """Each monk named three or four others."""
    message = tiewise.error("ergm", "samplk", "edges + ostar(2)", "--wave", 2, "--seed", 1, status=3)
    assert "same degree. Drop 'ostar2'" in message


def test_a_fit_that_ran_out_of_time_can_be_resumed_but_not_used(tiewise):
    options = ("--mc-error", 0.001, "--max-t-ratio", 0.005, "--time-limit", 0.05, "--out", "fit.json")
    model = ("faux.mesa.high", f"edges + nodematch('Grade') + {GWESP}")
    assert "--time-limit" in tiewise.error("ergm", *model, "--seed", 1, *options, status=3)
    assert not (tiewise.folder / "fit.json").exists()
    assert "converged" in tiewise("simulate", "fit.json.unconverged", status=None).stderr
    assert ergm(tiewise, *model, "--start", "fit.json.unconverged", "--no-loglik")[0]["converged"]


def test_the_time_limit_stops_the_first_pass_through_the_dyads(tiewise):
    nodes = range(30000)
    (tiewise.folder / "n.csv").write_text("id,x\n" + "".join(f"{i},{i**0.5}\n" for i in nodes))
    (tiewise.folder / "t.csv").write_text("from,to\n" + "".join(f"{i},{i + 1}\n" for i in nodes[::2]))
    call = ("ergm", "t.csv", "edges + absdiff('x')", "--nodes", "n.csv", "--undirected", "--out", "fit.json")
    assert "going through the dyads" in tiewise.error(*call, "--time-limit", 0.001, status=3)
    assert not list(tiewise.folder.glob("fit.json*"))


def test_a_start_is_matched_by_name_and_does_not_move_the_estimate(tiewise):
    ergm(tiewise, FIVE, "offset(triangle) + edges", "--offset-coef", 2, "--out", "start.json")
    terms = ["edges", "absdiff('age')", "triangle"]
    assert_close(ergm(tiewise, "data", terms, "--start", "start.json")[1], enumerated(FIVE, terms))
    assert "shares no coefficient" in tiewise.error("ergm", "data", "kstar(2)", "--start", "start.json")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["edges + offset(triangle)"], "one value for each offset"),
        (["edges", "--offset-coef", 1], "Write offset()"),
        (["edges + offset(triangle)", "--offset-coef", "NA"], "gives NA"),
        (["edges + offset(triangle)", "--offset-coef", "-Inf"], "it is 1 in the data"),
        (["edges + offset(nodematch('team'))", "--offset-coef", "-Inf"], "forbids a tie"),
    ],
)
def test_calls_that_cannot_be_fitted_say_why(tiewise, arguments, words):
    assert words in tiewise.error("ergm", FIVE.write(tiewise.folder / "data"), *arguments)


@pytest.mark.parametrize("rest", ["", " + triangle"])
def test_a_covariate_far_from_zero_changes_only_edges(tiewise, rest):
    shift = 1e9
    (near, plain), (far, shifted) = (
        ergm(tiewise, "flomarriage", f"edges + nodecov(~wealth + {by}){rest}") for by in (0, shift)
    )
    for row, same in zip(plain[1:], shifted[1:], strict=True):
        assert same["estimate"] == pytest.approx(row["estimate"], abs=5 * row["mc_error"], rel=1e-6)
        assert same["std_error"] == pytest.approx(row["std_error"], rel=0.1 if rest else 1e-6)
    edges = shifted[0]["estimate"] + 2 * shift * shifted[1]["estimate"]
    assert edges == pytest.approx(plain[0]["estimate"], abs=5 * plain[0]["mc_error"] + 1e-5)
    assert shifted[0]["std_error"] == pytest.approx(2 * shift * shifted[1]["std_error"], rel=1e-5)
    assert far["loglik"] == pytest.approx(near["loglik"], abs=0.1 if rest else 1e-6)


def test_data_very_near_the_edge_of_a_tiny_network_have_an_estimate(tiewise):
    network = Network.random(6, random.Random(103).uniform(0.2, 0.8), 103)
    terms = ["edges", "gwesp(0.25, fixed=TRUE)", "gwdsp(0.25, fixed=TRUE)"]
    values, rows = ergm(tiewise, network, terms, seed=104)
    summary = tiewise.json(
        "predict",
        "data",
        " + ".join(terms),
        "--distribution",
        "--coef",
        ",".join(str(row["estimate"]) for row in rows),
    )
    observed = summary["tables"]["summary"]["observed"]
    assert summary["tables"]["summary"]["mean"] == pytest.approx(observed)
    loglik = dot(estimated(rows, "estimate"), observed) - summary["values"]["log_normalizer"]
    assert values["loglik"] == pytest.approx(loglik, abs=1e-6)
