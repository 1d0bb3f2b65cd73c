"""Functions, factors and cells by value as arguments; dependent terms in interactions and projections."""

import itertools
import math
import random
from collections import Counter

import pytest
from ergm_checks import assert_close, ergm
from exact_fits import maximise
from joint_ergms import trial, write_groups, write_panels
from small_ergms import Network, age, rows_of, team

DIRECTED = Network.random(12, 0.35, seed=3, directed=True)
PEOPLE, CLUBS = range(4), range(3)


def statistics(tiewise, data, *formulas):
    table = tiewise.json("stats", data, *formulas)["tables"]["statistics"]
    return list(zip(table["term"], table["value"], strict=True))


# Each form, the plain one that counts the same, and the name that ergm gives its first statistic.
FORMS = [
    ("nodecov(function(x) log(x %v% 'age'))", "nodecov(~log(age))", 'nodecov.log(x%v%"age")'),
    ("nodecov(~structure(age, name='years'))", "nodecov('age')", "nodecov.years"),
    ("nodecov(~poly(age, 2, raw=TRUE))", "nodecov(~cbind(age, age^2))", "nodecov.poly(age,2,raw=TRUE).1"),
    ("nodecov(~cbind(age^2, age, deparse.level=2))", "nodecov(~cbind(age^2, age))", "nodecov.age^2"),
    ("nodefactor(~cut(age, 2))", "nodefactor(~age > 20.5)", "nodefactor.cut(age,2).2"),
    ("nodefactor(~factor(team), levels='c')", "nodefactor('team', levels=3)", "nodefactor.factor(team).3"),
    ("nodefactor(~1:3)", "nodefactor('team')", "nodefactor.1:3.2"),
    ("nodefactor('team', levels=rev)", "nodefactor('team', levels=3:1)", "nodefactor.team.c"),
    ("nodefactor('team', levels=function(l, a) l == a[2])", "nodefactor('team', 0, 2)", "nodefactor.team.b"),
    ("sender(nodes=~.nw %v% 'team' == 'c')", "sender(nodes=3 * 1:4)", "sender3"),
    ("mm('team', levels2=I(list(list(col='a', row='c'))))", "mm('team', levels2=3)", "mm[team=c,team=a]"),
    (
        "nodemix('team', levels2=~sapply(.levels, function(l) l$row < l[[2]]))",
        "nodemix('team', levels2=c(4, 7, 8))",
        "mix.team.a.b",
    ),
    ("edgecov(outer(age, age, '-'))", "diff('age')", "edgecov.outer(age, age, '-')"),
    ("For(~odegree(d), d=~1:(network.size(.) / 4))", "odegree(1:3)", "odegree1"),
    (
        "For(~S(~edges, ~team == t), t=function(x) sort(unique(x %v% 'team')))",
        "nodematch('team', diff=TRUE)",
        'S(team=="a")~edges',
    ),
    ("Sum(list(~edges, ~mutual), function(x) x[[2]])", "Sum(list(~edges, ~mutual), 'x')", "Sum~mutual"),
    ("Sum(2 ~ offset(edges), 'x')", "ostar(1):nodecov(~age^0)", "offset(Sum~x)"),
    ("Label(~mutual, ~gsub('u', '', .))", "mutual", "mtal"),
    ("nodematch('team'):mutual", "mutual('team')", "nodematch.team:mutual"),
    (
        "ostar(2):nodeofactor('team', levels=2)",
        "F(~ostar(2), ~nodeofactor('team', levels=2))",
        "ostar2:nodeofactor.team.b",
    ),
]


def test_forms_count_what_the_plain_ones_do(tiewise):
    data = DIRECTED.write(tiewise.folder / "data")
    found = statistics(tiewise, data, *(form for form, _, _ in FORMS))
    plain = statistics(tiewise, data, *(plain for _, plain, _ in FORMS))
    assert [value for _, value in found] == pytest.approx([value for _, value in plain])
    assert {name for _, _, name in FORMS} <= {name for name, _ in found}


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("nodeocov('age'):mutual", "the same in both directions"),
        ("nodecov('age'):istar(2)", "receiver or second mode alone"),
        ("gwodegree:nodeocov('age')", "fixed=TRUE"),
        ("mm('team', levels2=I(list(list(row='a', column='b'))))", "a list of its row, col"),
        ("mm('team', levels2=I(list(list(row='a', col='d'))))", "'a-d' is not among"),
        ("nodefactor(~cut(age, c(20, 21)))", "is NA for node 'n0'"),
        ("nodecov(function(x) x %v% 'agee')", "Did you mean 'age'?"),
    ],
)
def test_mistakes(module_tiewise, formula, message):
    data = module_tiewise.folder / "data"
    assert message in module_tiewise.error("stats", data if data.exists() else DIRECTED.write(data), formula)


def test_a_factor_must_have_the_same_levels_in_every_group(tiewise):
    groups = {"x": Network(2, [(0, 1)]), "y": Network(3, [(0, 2)])}
    data = write_groups(tiewise.folder / "data", groups)
    assert "same levels in every network" in tiewise.error("stats", data, "nodefactor(~factor(team))")
    found = statistics(tiewise, data, "nodefactor(~factor(team, c('c', 'b', 'a')))")
    assert [value for _, value in found] == [1, 2]


def test_an_interaction_with_mutual_is_fitted_as_by_enumeration(tiewise):
    network = Network(4, [(0, 1), (1, 0), (2, 3), (3, 2), (1, 2), (0, 3)], directed=True)

    def count(ties):
        return len(ties), sum(abs(age(i) - age(j)) for i, j in ties if (j, i) in ties) / 2

    assert_close(
        ergm(tiewise, network, "edges + absdiff('age'):mutual")[1], maximise([trial(network, count)])
    )


def write_clubs(folder, ties, people, clubs):
    (folder / "people.csv").write_text("id,team\n" + "".join(f"p{i},{team(i)}\n" for i in people))
    (folder / "clubs.csv").write_text("id\n" + "".join(f"c{k}\n" for k in clubs))
    (folder / "ties.csv").write_text("from,to\n" + "".join(f"p{i},c{k}\n" for i, k in sorted(ties)))
    layout = "{files: [ties.csv], second_mode: clubs.csv}"
    (folder / "data.yaml").write_text(f"nodes: people.csv\nnetworks:\n  ties: {layout}\n")


def project(ties, people, of=lambda value: value):
    clubs = [{k for person, k in ties if person == i} for i in people]
    return {(i, j): of(len(clubs[i] & clubs[j])) for i, j in itertools.permutations(people, 2)}


def closure(y, people, path=min, combine=max, affect=min):
    return sum(
        affect(y[i, j], combine(path(y[i, k], y[k, j]) for k in people if k not in (i, j)))
        for i, j in itertools.combinations(people, 2)
    )


def covariance(y, people, centre=0):
    stars = [(i, j, k) for i, j, k in itertools.permutations(people, 3) if j < k]
    return sum((y[i, j] - centre) * (y[i, k] - centre) for i, j, k in stars) / (len(people) - 2)


def triangles(y, people):
    return sum(y[i, j] and y[j, k] and y[i, k] for i, j, k in itertools.combinations(people, 3))


def test_terms_of_a_projection_follow_their_definitions(tiewise):
    def geometric(a, b):
        return math.sqrt(a * b)

    people, rng = range(10), random.Random(1)
    ties = {dyad for dyad in itertools.product(people, range(8)) if rng.random() < 0.45}
    write_clubs(tiewise.folder, ties, people, range(8))
    y, roots = project(ties, people), project(ties, people, math.sqrt)
    expected = {
        "nodecovar": covariance(y, people),
        "nodecovar(TRUE, 'sqrt')": covariance(roots, people, sum(roots.values()) / len(roots)),
        "transitiveweights": closure(y, people),
        "cyclicalweights('geomean', 'sum', 'geomean')": closure(y, people, geometric, sum, geometric),
        "transitiveties(1)": closure(project(ties, people, lambda value: value > 1), people),
        "B(~triangle, ~equalto(1))": triangles(project(ties, people, lambda value: value == 1), people),
        "Log(~S(~sum, ~team == 'a'))": math.log(sum(y[i, j] for i, j in y if i % 3 == j % 3 == 0) / 2),
    }
    found = statistics(tiewise, ".", f"Proj1(~{' + '.join(expected)})")
    assert [value for _, value in found] == pytest.approx(list(expected.values()))
    assert found[5][0] == "Proj1~B(equalto(1))~triangle"
    assert "B(~triangle, 'nonzero')" in tiewise.error("stats", ".", "Proj1(~triangle)")


def test_a_projection_is_fitted_as_by_enumeration_on_any_number_of_threads(tiewise):
    def count(ties):
        return len(ties), closure(project(ties, PEOPLE), PEOPLE)

    seen = {(0, 0), (1, 0), (2, 0), (2, 1), (3, 1), (0, 2), (1, 2)}
    write_clubs(tiewise.folder, seen, PEOPLE, CLUBS)
    dyads = list(itertools.product(PEOPLE, CLUBS))
    flags = itertools.product((False, True), repeat=len(dyads))
    outcomes = Counter(count(set(itertools.compress(dyads, chosen))) for chosen in flags)
    formula = "edges + Proj1(~transitiveweights)"
    _, rows = ergm(tiewise, ".", formula, "--threads", 2, "--out", "fit.json")
    assert_close(rows, maximise([(1, (count(seen), 1), list(outcomes.items()))]))
    assert ergm(tiewise, ".", formula, "--threads", 1)[1] == rows
    assert tiewise.json("predict", "fit.json")["values"]["dyads"] == len(dyads)


@pytest.mark.parametrize(
    ("operator", "estimate", "odds"),
    [
        # No new mutual pair: of two one-way pairs none can change, and of three empty ones one gains a tie.
        ("Form", "-Inf", (1 / 2) / 2),
        # The mutual pair persists, and so does one of the two other ties.
        ("Persist", "Inf", 1),
        ("Diss", "-Inf", 1),
    ],
)
def test_the_earlier_wave_bounds_a_statistic(tiewise, operator, estimate, odds):
    earlier, later = [(0, 1), (1, 0), (1, 2), (2, 3)], [(0, 1), (1, 0), (1, 2), (0, 3)]
    data = write_panels(tiewise.folder / "data", {"a": [Network(4, ties, True) for ties in (earlier, later)]})
    result = tiewise.json("tergm", data, f"{operator}(~edges + mutual)", "--seed", 1)
    edges, mutual = rows_of(result["tables"]["coefficients"])
    assert float(mutual["estimate"]) == float(estimate)
    assert edges["estimate"] == pytest.approx(math.log(odds), abs=0.15 * edges["std_error"])


def test_targets_for_a_logarithm(tiewise):
    call = ["ergm", "flomarriage", "edges + Log(~concurrent)", "--seed", 1, "--target-stats"]
    assert f"never above {math.log(16):.10g}" in tiewise.error(*call, "20,11", status=3)
    assert "without Log()" in tiewise.error(*call, "20,2", status=3)
