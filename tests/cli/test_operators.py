"""Operators: against the plain terms on a network that was changed by hand, and in exact fits."""

import itertools
import math

import pytest
from exact_fits import maximise
from small_ergms import Network, age, degrees, logistic, partners, team

DIRECTED = Network.random(12, 0.35, seed=3, directed=True)
TERMS = "edges + twopath + isolates + esp(0:2) + nodecov('age')"


def statistics(tiewise, data, formula):
    table = tiewise.json("stats", data, formula)["tables"]["statistics"]
    return list(zip(table["term"], table["value"], strict=True))


def pairs(rule):
    return [
        (i, j)
        for i, j in itertools.combinations(range(12), 2)
        if rule((i, j) in DIRECTED.ties, (j, i) in DIRECTED.ties)
    ]


def kept(rule):
    return Network(12, [(i, j) for i, j in DIRECTED.ties if rule(i, j)], directed=True)


@pytest.mark.parametrize(
    ("operator", "name", "changed"),
    [
        ("F({}, ~!nodematch('team'))", 'F(!nodematch("team"))', kept(lambda i, j: team(i) != team(j))),
        ("F({}, ~diff('age') > 0)", 'F(diff("age")>0)', kept(lambda i, j: age(i) > age(j))),
        ("NodematchFilter({}, 'team')", "NodematchFilter(team)", kept(lambda i, j: team(i) == team(j))),
        ("S({}, ~-(9:12))", "S(-(9:12))", Network(8, kept(lambda i, j: max(i, j) < 8).ties, directed=True)),
        ("Symmetrize({}, 'max')", "Symmetrize(weak)", Network(12, pairs(max))),
        ("Symmetrize({}, 'strong')", "Symmetrize(strong)", Network(12, pairs(min))),
        ("Symmetrize({}, 'lower')", "Symmetrize(lower)", Network(12, pairs(lambda _, back: back))),
    ],
)
def test_terms_see_the_changed_network(tiewise, operator, name, changed):
    plain = statistics(tiewise, changed.write(tiewise.folder / "changed"), TERMS)
    found = statistics(tiewise, DIRECTED.write(tiewise.folder / "whole"), operator.format(f"~{TERMS}"))
    assert found == [(f"{name}~{term}", pytest.approx(value)) for term, value in plain]


def test_two_sets_give_the_two_mode_network_of_the_ties_from_the_first(tiewise):
    ties = [(i, j) for i, j in DIRECTED.ties if team(i) == "b" and team(j) != "b"]
    found = statistics(
        tiewise,
        DIRECTED.write(tiewise.folder / "whole"),
        "S(~b1cov('age') + b2star(2), (team == 'b') ~ (team != 'b'))",
    )
    received = [sum(j == node for _, j in ties) for node in range(12)]
    assert [value for _, value in found] == pytest.approx(
        [sum(age(i) for i, _ in ties), sum(math.comb(d, 2) for d in received)]
    )


# The network has 5 ties, 2 triangles, 2 isolates, and the degrees 3, 2, 3 and 2 at the teams a, b, c and a.
@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("Sum(list(2 ~ edges, -1 ~ isolates), 'x')", {"Sum~x": 8}),
        ("Sum(rbind(c(1, 1), c(0, 3)) ~ edges + triangle, I(c('p', 'q')))", {"p": 7, "q": 6}),
        ("Sum('mean' ~ edges + triangle, 'x')", {"Sum~x": 3.5}),
        ("Prod(c(2, -1) ~ edges + isolates, 'x')", {"Prod~x1": 25, "Prod~x2": 0.5}),
        ("Prod(list(~edges, ~degree(5)), 'x')", {"Prod~x": 0}),
        (
            "Log(~edges + degree(5), log0=-7) + Exp(~isolates)",
            {"Log~edges": math.log(5), "Log~degree5": -7, "Exp~isolates": math.exp(2)},
        ),
        ("Label(~edges + isolates, c(NA, 'alone'), 'replace')", {"edges": 5, "alone": 2}),
        ("Label(~edges, function(x) paste0(x, '!')) + Label(~edges, 'all')", {"edges!": 5, "all(edges)": 5}),
        (
            "For(~Label(~degree(d), a, 'prepend'), a=c('x', \"'\"), d=2:3)",
            {"xdegree2": 2, "xdegree3": 2, "'degree2": 2, "'degree3": 2},
        ),
        ("I(c('edges', 'isolates'))", {"edges": 5, "isolates": 2}),
        ("offset(degree(1:3), -2)", {"offset(degree1)": 0, "degree2": 2, "offset(degree3)": 2}),
        (
            "nodefactor(COLLAPSE_SMALLEST('team', 2, 'z'), levels=LARGEST(2))",
            {"nodefactor.team.c": 3, "nodefactor.team.z": 7},
        ),
    ],
)
def test_names_and_values(tiewise, formula, expected):
    data = Network(6, [(0, 1), (0, 2), (1, 2), (0, 3), (2, 3)]).write(tiewise.folder / "data")
    assert statistics(tiewise, data, formula) == [
        (name, pytest.approx(value)) for name, value in expected.items()
    ]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("F(edges, ~edges)", "terms after a ~"),
        ("F(~edges, ~mutual)", "dyad-independent term with one statistic"),
        ("F(~edges, ~absdiff('age') < 'a')", "one number"),
        ("S(~edges, ~age > 99)", "picks no nodes"),
        ("S(~edges, 1:3 ~ 3:5)", "same nodes, or have none in common"),
        ("S(~mutual, 1:3 ~ 4:5)", "this one is two-mode"),
        ("Sum(list(~edges, ~edges + mutual), 'x')", "must give as many"),
        ("Sum(1:3 ~ edges + mutual, 'x')", "has 2 statistics"),
        ("Sum(~offset(edges) + mutual, 'x')", "around the whole"),
        ("Log(~nodecov(~-age))", "which is negative"),
        ("Exp(~nodecov('age'))", "too large"),
        ("Prod(-1 ~ isolates, 'x')", "divides by 0"),
        ("Offset(~edges + mutual, 1:3)", "3 values for 2 statistics"),
        ("Offset(~edges + mutual, 1, 'mutal')", "Did you mean 'mutual'"),
        ("For(~edges)", "named counters"),
        ("For(~edges, a=1:1000, b=1:1000)", "past 5000 statistics"),
        ("For(~For(x, x=list(x)), x=list(~For(x, x=list(x))))", "nested at most"),
    ],
)
def test_mistakes(module_tiewise, formula, message):
    data = module_tiewise.folder / "data"
    assert message in module_tiewise.error("stats", data if data.exists() else DIRECTED.write(data), formula)


def test_a_fit_with_state_is_the_exact_one(tiewise):
    network = Network(5, [(0, 1), (0, 2), (1, 2), (1, 3), (3, 4)])

    def counted(ties):
        across = {(i, j) for i, j in ties if team(i) != team(j)}
        stars = sum(math.comb(degree, 2) for degree in degrees(ties).values())
        return [len(ties), sum(partners(network, across)) / 3, math.log(stars) if stars else -1]

    chosen = itertools.product((False, True), repeat=len(network.dyads))
    outcomes = [(counted(set(itertools.compress(network.dyads, flags))), 1) for flags in chosen]
    exact = maximise([(1, (counted(network.ties), 1), outcomes)])
    formula = "edges + F(~triangle, ~!nodematch('team')) + Log(~kstar(2), -1)"
    result = tiewise.json("ergm", network.write(tiewise.folder / "data"), formula, "--seed", 1)
    found = result["tables"]["coefficients"]["estimate"]
    for estimate, wanted, error in zip(found, exact.estimates, exact.std_errors, strict=True):
        assert estimate == pytest.approx(wanted, abs=0.1 * error)
    assert result["values"]["loglik"] == pytest.approx(exact.loglik, abs=0.1)


def test_dyad_independent_operators_and_given_coefficients_are_fitted_exactly(tiewise):
    data = DIRECTED.write(tiewise.folder / "data")

    def estimates(formula, *options):
        table = tiewise.json("ergm", data, formula, *options)["tables"]["coefficients"]
        return [float(estimate) for estimate in table["estimate"]]

    plain = estimates("offset(edges) + nodematch('team') + offset(absdiff('age'))", "--offset-coef=-1,0.5")
    wrapped = (
        "Offset(~edges + F(~edges, ~nodematch('team')), -1, 'edges') + offset(Sum(~absdiff('age'), 'x'))"
    )
    assert estimates(wrapped, "--offset-coef", 0.5) == pytest.approx(plain, abs=1e-9)


def test_a_statistic_for_each_node_is_sampled_exactly_among_many_kinds_of_node(tiewise):
    size, senders = 260, [k % 5 / 2 for k in range(14)]
    data = Network(size, [(0, 1)], directed=True).write(tiewise.folder / "data")
    formula = f"edges + sender(nodes=1:14) + nodeicov(~(1:{size}) / {size}) + isolates"
    coefficients = ",".join(map(str, [-7, *senders, 1, 0]))
    summary = tiewise.json("simulate", data, formula, f"--coef={coefficients}", "--nsim", 400, "--seed", 1)
    for i, found in enumerate(summary["tables"]["summary"]["mean"][1:15]):
        expected = sum(logistic(-7 + senders[i] + (j + 1) / size) for j in range(size) if j != i)
        assert found == pytest.approx(expected, abs=5 * math.sqrt(expected / 400))
