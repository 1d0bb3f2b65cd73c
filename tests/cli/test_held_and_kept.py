"""Constraints that hold dyads, keep degrees or bound them by attribute, against their definitions."""

import itertools
import math
from collections import Counter

import pytest
from ergm_checks import assert_close, assert_exact, assert_loglik, ergm
from exact_fits import dyad_regression, maximise
from small_ergms import FIVE, Network, age, degrees, dot, fit, rows_of, team
from test_constraints import FOUR, allowed_networks, exact_fit

LARGE = Network.random(14, 0.3, 1)
LISTED = [dyad for dyad in LARGE.dyads if (dyad[0] + 2 * dyad[1]) % 5 == 0]


def same_team(dyad):
    return team(dyad[0]) == team(dyad[1])


def sent(ties):
    return Counter(i for i, _ in ties)


def received(ties):
    return Counter(j for _, j in ties)


def by_team(ties):
    return Counter((end, team(other)) for tie in ties for end, other in (tie, tie[::-1]))


def with_list(folder, network, dyads):
    """Adds the dyads to the data as the network `list`, and as the covariate `marks`."""
    network.write(folder)
    (folder / "list.csv").write_text("from,to\n" + "".join(f"n{i},n{j}\n" for i, j in dyads))
    nodes = range(network.size)
    rows = (",".join(str(2 * ((i, j) in dyads or (j, i) in dyads)) for j in nodes) for i in nodes)
    (folder / "marks.csv").write_text("\n".join(rows) + "\n")
    with (folder / "data.yaml").open("a") as manifest:
        manifest.write("  list: {files: [list.csv], directed: false}\ndyadic:\n  marks: [marks.csv]\n")
    return folder


@pytest.mark.parametrize(
    ("constraints", "held"),
    [
        ("fixedas('list')", lambda dyad: dyad in LISTED),
        ("fixallbut('marks')", lambda dyad: dyad not in LISTED),
        ("fixedas(rbind(c(2, 1), c(3, 14), c(1, 2)))", lambda dyad: dyad in [(0, 1), (2, 13)]),
        ("fixedas(cbind('n4', c('n0', 'n9')))", lambda dyad: dyad in [(0, 4), (4, 9)]),
        ("Dyads(~nodematch('team'))", same_team),
        ("Dyads(vary=~edgecov('list'))", lambda dyad: dyad not in LISTED),
        ("Dyads(fix=~edgecov('marks'), vary=~nodematch('team'))", lambda d: d in LISTED and not same_team(d)),
        ("fixedas('list') + Dyads(~nodematch('team'))", lambda dyad: dyad in LISTED or same_team(dyad)),
        ("fixallbut('list') + Dyads(~nodematch('team'))", lambda d: d not in LISTED or same_team(d)),
    ],
)
def test_held_dyads_are_left_out_of_an_exact_fit(tiewise, constraints, held):
    terms = ["edges", "absdiff('age')"]
    data = with_list(tiewise.folder / "data", LARGE, LISTED)
    values, rows = ergm(tiewise, data, terms, "--constraints", constraints)
    assert_exact(values, rows, dyad_regression(LARGE, terms, lambda dyad: -math.inf if held(dyad) else 0))
    assert values["dyads"] == sum(not held(dyad) for dyad in LARGE.dyads)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("terms", [["edges"], ["edges", "nodecov('age')"]])
def test_blockdiag_fits_the_dyads_within_blocks(tiewise, directed, terms):
    network = Network(11, filter(same_team, Network.random(11, 0.4, 2, directed).ties), directed)
    values, rows = ergm(tiewise, network, terms, "--constraints", "blockdiag('team')")
    assert_exact(values, rows, dyad_regression(network, terms, lambda d: 0 if same_team(d) else -math.inf))


@pytest.mark.parametrize(
    ("network", "constraints", "allowed"),
    [
        (FIVE, "edges", lambda ties: len(ties) == 5),
        (FIVE, "degrees", lambda ties: degrees(ties) == degrees(FIVE.ties)),
        (FOUR, "odegrees", lambda ties: sent(ties) == sent(FOUR.ties)),
        (FOUR, "idegrees", lambda ties: received(ties) == received(FOUR.ties)),
        (
            FOUR,
            "degrees",
            lambda ties: (sent(ties), received(ties)) == (sent(FOUR.ties), received(FOUR.ties)),
        ),
        (FIVE, "bd('team', maxout=1)", lambda ties: max(by_team(ties).values(), default=0) <= 1),
        (
            FIVE,
            "bd('team', maxout=cbind(2, 1, NA), minout=~cbind(ifelse(team == 'b', 1, 0), 0, 0))",
            lambda ties: all(
                by_team(ties)[i, "b"] <= 1 and by_team(ties)[i, "a"] >= (team(i) == "b") for i in range(5)
            ),
        ),
        (
            FOUR,
            "bd(~cbind(age > 20.5, TRUE), maxin=cbind(1, 2))",
            lambda ties: (
                max(received(ties).values(), default=0) <= 2
                and max(Counter(j for i, j in ties if age(i) > 20.5).values(), default=0) <= 1
            ),
        ),
    ],
)
def test_the_exact_distribution_has_the_networks_that_are_allowed(tiewise, network, constraints, allowed):
    data = network.write(tiewise.folder / "data")
    terms = ["absdiff('age')"]
    result = tiewise.json(
        "predict", data, terms[0], "--coef", 1, "--constraints", constraints, "--distribution"
    )
    weights = [math.exp(network.statistics(terms, ties)[0]) for ties in allowed_networks(network, allowed)]
    assert result["values"]["networks"] == len(weights)
    assert result["values"]["log_normalizer"] == pytest.approx(math.log(sum(weights)))


@pytest.mark.parametrize(
    ("network", "terms", "constraints", "allowed"),
    [
        (FIVE, ["triangle", "absdiff('age')"], "edges", lambda ties: len(ties) == 5),
        (FOUR, ["mutual", "absdiff('age')"], "odegrees", lambda ties: sent(ties) == sent(FOUR.ties)),
        (
            FIVE,
            ["edges", "triangle"],
            "bd(minout=1, maxout=3)",
            lambda t: len(degrees(t)) == 5 and max(degrees(t).values()) <= 3,
        ),
        (
            FIVE,
            ["edges", "triangle"],
            "bd('team', maxout=cbind(1, 2, 1))",
            lambda t: all(n <= 1 + (k[1] == "b") for k, n in by_team(t).items()),
        ),
    ],
)
def test_fits_match_enumeration(tiewise, network, terms, constraints, allowed):
    values, rows = ergm(tiewise, network, terms, "--constraints", constraints)
    exact = exact_fit(network, terms, allowed, from_zero=True)
    assert_close(rows, exact)
    assert_loglik(values, exact)


def test_ties_that_are_all_within_teams_give_an_infinite_coefficient(tiewise):
    network = Network(7, [(0, 3), (3, 6), (1, 4)])
    values, rows = ergm(tiewise, network, ["nodematch('team')", "kstar(2)"], "--constraints", "edges")
    within = [frozenset(ties) for ties in itertools.combinations(filter(same_team, network.dyads), 3)]
    counts = Counter(tuple(network.statistics(["kstar(2)"], ties)) for ties in within)
    exact = maximise([(1, ([1], 1), list(counts.items()))])
    assert rows[0]["estimate"] == "Inf"
    assert_close(rows, exact)
    assert_loglik(values, exact._replace(loglik=exact.loglik + math.log(math.comb(21, 3))))


def test_a_saved_fit_keeps_its_degrees_and_its_list(tiewise):
    network = Network(6, [(0, 1), (0, 2), (1, 2), (0, 3), (3, 4), (2, 5), (4, 5)])
    terms = ["absdiff('age')"]
    data = with_list(tiewise.folder / "data", network, [(0, 1), (1, 5)])
    estimates = fit(tiewise, data, terms, "--constraints", "degrees + fixedas('list')", "--no-loglik")
    chosen = map(frozenset, itertools.combinations(network.dyads, 7))
    networks = [t for t in chosen if (0, 1) in t and (1, 5) not in t and degrees(t) == degrees(network.ties)]
    weights = {ties: math.exp(dot(estimates, network.statistics(terms, ties))) for ties in networks}
    exact = [sum(w for t, w in weights.items() if d in t) / sum(weights.values()) for d in network.dyads]
    drawn = tiewise.json("predict", "fit.json", "--type", "unconditional", "--nsim", 2000, "--seed", 1)
    assert drawn["tables"]["ties"]["probability"] == pytest.approx(exact, abs=0.05)
    bins = rows_of(tiewise.json("gof", "fit.json", "--statistics", "degree", "--seed", 1)["tables"]["gof"])
    assert all(row["min"] == row["observed"] == row["max"] for row in bins)


def test_observed_draws_only_the_missing_dyads(tiewise):
    data = Network(5, FIVE.ties, missing=[(0, 1), (2, 4)]).write(tiewise.folder / "data")
    options = ["--coef", 0, "--constraints", "observed", "--nsim", 200, "--seed", 1]
    assert set(tiewise.json("simulate", data, "edges", *options)["tables"]["draws"]["edges"]) == {4, 5, 6}
    assert "nothing to fit" in tiewise.error("ergm", data, "edges", "--constraints", "observed")
    assert "not known" in tiewise.error("ergm", data, "triangle", "--constraints", "degrees")


def test_a_simulation_finds_a_start_between_floors_and_caps(tiewise):
    options = ["flomarriage", "edges + degree(3)", "--coef", "0,0", "--nsim", 5, "--seed", 1, "--constraints"]
    summary = tiewise.json("simulate", *options, "bd(minout=3, maxout=3)")["tables"]["summary"]
    assert summary["mean"] == [24, 16]
    assert "No network" in tiewise.error(
        "simulate", *options, "bd(minout=c(2, rep(1, 15)), maxout=c(2, rep(1, 15)))"
    )


def test_a_seed_gives_one_fit_on_any_number_of_threads(tiewise):
    options = ["--constraints", "degrees + fixedas(cbind(1, 2:5))", "--no-loglik", "--threads"]
    fits = [ergm(tiewise, "flomarriage", "absdiff('wealth')", *options, threads)[1] for threads in (1, 3)]
    assert fits[0] == fits[1]


@pytest.mark.parametrize(
    ("formula", "constraints", "words"),
    [
        ("edges + triangle", "edges", "'edges' is the same in every network"),
        ("triangle + nodecov('wealth')", "degrees", "Drop nodecov('wealth')"),
        ("triangle + degree(9)", "degrees", "'degree9' is the same"),
        ("triangle", "odegrees", "directed"),
        ("triangle", "b1degrees", "two-mode"),
        ("triangle", "degrees + bd(maxout=5)", "'Medici' has 6 ties (at most 5)"),
        ("edges", "bd(~wealth > 40, maxout=3)", "'Medici' has 4 ties with"),
        ("edges", "bd(~wealth > 40, maxout=c(3, 4))", "cbind(1, 2)"),
        ("edges", "blockdiag(~wealth > 40)", "'Acciaiuoli' with 'Medici'"),
        (
            "edges",
            "fixedas(absent=cbind('Medici', 'Acciaiuoli'))",
            "should be absent: 'Acciaiuoli' with 'Medici'",
        ),
        ("edges", "fixedas(present=cbind('Medici', 'Pucci'))", "should be present: 'Medici' with 'Pucci'"),
        ("edges", "fixedas(cbind(1, 17))", "no node 17"),
        ("edges", "fixedas(cbind('Medici', 'Borgia'))", "no node 'Borgia'"),
        ("edges", "fixedas(cbind(3, 3))", "not a pair"),
        ("edges", "fixallbut(1:3)", "list pairs"),
        ("edges", "fixallbut('kin')", "no network or dyadic covariate 'kin'"),
        ("edges", "fixedas", "Give the pairs"),
        ("edges", "Dyads(~triangle)", "dyad-independent"),
        ("edges", "Dyads()", "'fix' or 'vary'"),
    ],
)
def test_faults_are_named(tiewise, formula, constraints, words):
    assert words in tiewise.error("ergm", "flomarriage", formula, "--constraints", constraints)


@pytest.mark.parametrize("constraints", ["edges", "blockdiag(~wealth > 0)", "bd(~wealth > 40, maxout=6)"])
@pytest.mark.parametrize("command", [["ergm"], ["check"], ["netest", "--duration", 10]])
def test_commands_for_targets_refuse_what_they_cannot_obey(tiewise, command, constraints):
    options = [*command[1:], "--target-stats", 10, "--constraints", constraints]
    assert constraints in tiewise.error(command[0], "flomarriage", "edges", *options)


def test_there_is_no_pseudo_likelihood_when_no_tie_can_change_alone(tiewise):
    options = ["--constraints", "degrees", "--method", "mple"]
    assert "on its own" in tiewise.error("ergm", "flomarriage", "triangle", *options)
