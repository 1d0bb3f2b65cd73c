"""Fits to target statistics, against exact means."""

import math
import random
from collections import Counter

import pytest
from ergm_checks import assert_close, ergm, estimated
from exact_fits import census, maximise
from small_ergms import Network, dot, logistic, rows_of, team

INDEPENDENT = ["edges", "nodematch('team')", "absdiff('age')"]


def population(tiewise, size):
    """Half of each sex, with ages that all differ."""
    rng = random.Random(1)
    folder = tiewise.folder / f"people{size}"
    folder.mkdir(exist_ok=True)
    rows = [f"{i},{'FM'[i % 2]},{rng.uniform(15, 65)}\n" for i in range(size)]
    (folder / "nodes.csv").write_text("id,sex,age\n" + "".join(rows))
    (folder / "data.yaml").write_text("nodes: nodes.csv\n")
    return folder


def means(network, terms, coefficients):
    gains = [Network(network.size, (), network.directed).changes(terms, dyad) for dyad in network.dyads]
    chances = [logistic(dot(coefficients, gain)) for gain in gains]
    return [sum(p * gain[k] for p, gain in zip(chances, gains, strict=True)) for k in range(len(terms))]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("targets", [(20.5, 9.25, 7.1), (20.5, 0, 7.1)])
def test_dyad_independent_fits_have_exactly_the_targets_as_means(tiewise, directed, targets):
    network = Network.random(14, 0.3, 1, directed)
    named = f"absdiff.age={targets[2]},{targets[0]},nodematch.team={targets[1]}"
    values, rows = ergm(tiewise, network, INDEPENDENT, "--target-stats", named)
    assert means(network, INDEPENDENT, [float(row["estimate"]) for row in rows]) == pytest.approx(targets)
    assert (values["method"], values["targets"], values["loglik"]) == ("exact MLE", True, None)


def test_targets_with_offsets_and_at_their_greatest(tiewise):
    network = Network(12, ())
    within = sum(team(i) == team(j) for i, j in network.dyads)
    formula = "edges + nodematch('team') + offset(absdiff('age'))"
    _, rows = ergm(tiewise, network, formula, "--target-stats", f"30,{within}", "--offset-coef", -0.8)
    assert [row["estimate"] for row in rows[1:]] == ["Inf", -0.8]
    assert means(network, INDEPENDENT, [float(row["estimate"]) for row in rows])[0] == pytest.approx(30)


def test_held_ties_count_towards_the_targets(tiewise):
    network = Network.random(12, 0.5, 2)
    held = [dyad for dyad in network.dyads if team(dyad[0]) == team(dyad[1])]
    options = ["--target-stats", 20, "--constraints", "blocks('team', levels2=diag(TRUE, 3))"]
    _, rows = ergm(tiewise, network, "edges", *options)
    free = logistic(rows[0]["estimate"]) * (len(network.dyads) - len(held))
    assert free + len(network.ties.intersection(held)) == pytest.approx(20)


@pytest.mark.parametrize(
    ("size", "directed", "terms", "targets"),
    [
        (5, False, ("edges", "triangle"), (4.5, 1.2)),
        (5, False, ("edges", "isolates", "nodematch('team')"), (3.2, 1.1, 0.9)),
        (5, False, ("kstar(2)",), (3.3,)),
        (4, True, ("edges", "mutual"), (4.4, 1.7)),
    ],
)
def test_monte_carlo_fits_match_enumeration(tiewise, size, directed, terms, targets):
    _, rows = ergm(tiewise, Network(size, (), directed), terms, "--target-stats", ",".join(map(str, targets)))
    assert_close(rows, maximise([(1, (targets, 1), list(census(size, directed, terms).items()))]))


@pytest.mark.parametrize(
    ("formula", "targets"),
    [
        ("edges + triangle", "22,4"),
        ("edges + triangle", "20,1"),
        ("edges + triangle + nodecov(~1000 * (wealth - 55))", "20,3,0"),
    ],
)
def test_a_few_ties_reach_their_targets_whatever_the_seed(tiewise, formula, targets):
    fits = [
        tiewise.json("ergm", "flomarriage", formula, "--target-stats", targets, "--seed", seed)
        for seed in range(1, 9)
    ]
    tables = [fit["tables"]["coefficients"] for fit in fits]
    triangles = [table["estimate"][1] for table in tables]
    assert max(triangles) - min(triangles) < 0.5 * tables[0]["std_error"][1]


def couples(size, target):
    """The estimate and its error where each person has at most one partner, of the other sex."""
    half = size // 2
    logs = [-2 * math.lgamma(half - m + 1) - math.lgamma(m + 1) for m in range(half + 1)]
    low, high = -30, 30
    while high - low > 1e-9:
        estimate = (low + high) / 2
        top = max(log + estimate * m for m, log in enumerate(logs))
        weights = [math.exp(log + estimate * m - top) for m, log in enumerate(logs)]
        mean = dot(weights, range(half + 1)) / sum(weights)
        low, high = (estimate, high) if mean < target else (low, estimate)
    return estimate, math.sqrt(sum(weights) / dot(weights, [(m - mean) ** 2 for m in range(half + 1)]))


@pytest.mark.parametrize(
    ("formula", "targets", "constraints"),
    [
        ("edges", "380.5", "bd(maxout=1) + blocks('sex', levels2=c(1, 3))"),
        ("edges + concurrent + nodematch('sex')", "380.5,0,0", "."),
    ],
)
def test_monogamy_by_constraints_or_by_zero_targets(tiewise, formula, targets, constraints):
    _, rows = ergm(
        tiewise, population(tiewise, 800), formula, "--target-stats", targets, "--constraints", constraints
    )
    estimate, error = couples(800, 380.5)
    assert estimated(rows, "estimate") == pytest.approx([estimate], abs=0.12 * error)
    assert estimated(rows, "std_error") == pytest.approx([error], rel=0.12)


def test_a_large_population_with_a_continuous_covariate_is_not_gone_through_dyad_by_dyad(tiewise):
    size, ties, gap = 16000, 1000, 4
    options = ["--target-stats", f"{ties},{ties * gap}", "--mc-error", 0.2, "--max-t-ratio", 0.3]
    values, rows = ergm(tiewise, population(tiewise, size), "edges + absdiff('age')", *options)
    assert values["method"] == "Monte Carlo MLE"
    gaps = [(k + 0.5) / 100 for k in range(5000)]
    expected = [
        size**2 / 50 * (1 - d / 50) / 100 * math.exp(rows[0]["estimate"] + rows[1]["estimate"] * d)
        for d in gaps
    ]
    assert sum(expected) == pytest.approx(ties, rel=0.03)
    assert dot(expected, gaps) == pytest.approx(ties * gap, rel=0.04)


@pytest.mark.parametrize(
    ("formula", "targets", "words"),
    [
        ("edges", "-1", "'edges' is -1, which cannot be reached: here it lies between 0 and 4950"),
        ("edges + nodematch('sex')", "50,50", "'nodematch.sex'"),
        ("edges + nodematch('sex')", "50,60", "'nodematch.sex'"),
        ("edges + nodematch('sex')", "0,5", "with the constraints and infinite coefficients it is always 0"),
        ("edges + concurrent", "20,30", "between 0 and 20"),
        ("edges + degree(1)", "20,40", "'degree1' is at the very end of its range"),
        ("edges + triangle", "20,-2", "'triangle'"),
        ("edges + gwesp(0, fixed=TRUE)", "30,90", "gwesp"),
        ("edges + degree(1)", "20,0", "cannot be reached"),
    ],
)
def test_unreachable_targets_are_named(tiewise, formula, targets, words):
    data = population(tiewise, 100)
    assert words in tiewise.error("ergm", data, formula, "--target-stats", targets, "--seed", 1, status=3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--method", "mple"], "needs an observed network"),
        (["--constraints", "bd(minout=1)"], "degree(0)"),
        (["--loglik-error", 1], "no log-likelihood"),
    ],
)
def test_options_that_need_an_observed_network(tiewise, options, words):
    assert words in tiewise.error(
        "ergm", "flomarriage", "edges + triangle", "--target-stats", "20,3", *options
    )


TARGETS = [120, 70, 40]


@pytest.fixture(scope="module")
def saved(module_tiewise):
    """Fitted on data whose own ties break the cap, and are ignored."""
    options = ["--target-stats", "120,70,40", "--constraints", "bd(maxout=3)", "--out", "fit.json"]
    ergm(module_tiewise, "faux.mesa.high", "edges + nodematch('Grade') + concurrent", *options)
    return module_tiewise


def test_simulations_of_a_saved_fit_are_burnt_in_and_hit_the_targets(saved):
    result = saved.json("simulate", "fit.json", "--nsim", 400, "--seed", 1)
    for row, target in zip(rows_of(result["tables"]["summary"]), TARGETS, strict=True):
        assert row["target"] == target
        assert row["mean"] == pytest.approx(target, abs=0.25 * row["sd"])
    predicted = saved.json(
        "predict", "fit.json", "--type", "unconditional", "--by", "Sex", "--nsim", 200, "--seed", 1
    )
    assert predicted["values"]["mean"] * predicted["values"]["dyads"] == pytest.approx(TARGETS[0], rel=0.03)
    assert set(predicted["tables"]["by"]["observed"]) == {None}


def test_what_needs_no_ties_works_on_a_saved_fit(saved):
    assert "reproduce the target statistics" in saved.json("diagnose", "fit.json")["values"]["verdict"]
    assert "concurrent" in saved.text("table", "fit.json")
    assert saved.json("test", "fit.json", "--wald", "concurrent")["tables"]["tests"]["p"][0] < 0.05
    assert "marginal_effects" not in saved.json("interpret", "fit.json")["tables"]
    page = saved.text("report", "fit.json", "--seed", 1)
    assert "No network was observed" in page
    assert "fitted to targets, not to an observed network" in page


@pytest.mark.parametrize("call", [["gof"], ["predict"], ["test", "--score", "triangle"]])
def test_what_needs_ties_is_refused(saved, call):
    assert "needs an observed network" in saved.error(call[0], "fit.json", *call[1:])


def test_a_fit_to_targets_is_the_same_on_any_number_of_threads(tiewise):
    call = ["ergm", population(tiewise, 200), "edges + concurrent", "--target-stats", "90,10"]
    options = ["--constraints", "bd(maxout=2)", "--seed", 3, "--csv", "coefficients", "--threads"]
    assert len(Counter(tiewise.text(*call, *options, threads) for threads in (1, 3))) == 1
