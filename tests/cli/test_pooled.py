"""One ERGM on several groups."""

import math
import shutil
from collections import Counter
from statistics import fmean, stdev

import pytest
from exact_fits import maximise, moments, regression
from joint_ergms import assert_close, count, trial, write_groups
from small_ergms import FIVE, Network, degrees, rows_of

GROUPS = {
    "a": FIVE,
    "b": Network(4, [(0, 1), (1, 2), (0, 2)]),
    "c": Network(5, [(0, 1), (1, 2), (2, 3)]),
    "d": Network(4, [(0, 1), (2, 3), (1, 3)]),
    "e": Network(2, [(0, 1)]),
    "f": Network(1, []),
}
TERMS = ["edges", "triangle", "isolates"]


def trials(statistics, allowed=lambda _: True):
    return [
        trial(group, lambda ties, group=group: statistics(group, ties), allowed) for group in GROUPS.values()
    ]


def plain(group, ties):
    return tuple(count(group.size, False, term, ties) for term in TERMS)


@pytest.fixture(scope="module")
def rooms(module_tiewise):
    return write_groups(module_tiewise.folder / "rooms", GROUPS)


@pytest.fixture(scope="module")
def fit(module_tiewise, rooms):
    return module_tiewise.json("ergm", rooms, " + ".join(TERMS), "--seed", 1, "--out", "fit.json")


def statistics_of(tiewise, data, formula):
    table = tiewise.json("stats", data, formula)["tables"]["statistics"]
    return dict(zip(table["term"], table["value"], strict=True))


def test_statistics_are_sums_of_each_groups_own(tiewise, tmp_path):
    groups = {name: Network.random(size, 0.4, size, directed=True) for name, size in {"a": 5, "b": 9}.items()}
    formula = "density + meandeg + dsp(0) + nsp(0:1) + triadcensus(0:3) + isolates + idegrange(2, 7)"
    alone = [statistics_of(tiewise, group.write(tmp_path / name), formula) for name, group in groups.items()]
    pooled = statistics_of(tiewise, write_groups(tmp_path / "both", groups), formula)
    assert list(pooled) == list(alone[1])
    assert list(pooled.values()) == pytest.approx(
        list(map(sum, zip(*(own.values() for own in alone), strict=True)))
    )


def test_levels_are_those_of_all_groups(tiewise, rooms):
    found = statistics_of(
        tiewise, rooms, "nodefactor('team') + nodefactor('room', levels='e') + nodemix('team')"
    )
    ends = Counter("abc"[node % 3] for group in GROUPS.values() for tie in group.ties for node in tie)
    assert [found[f"nodefactor.team.{level}"] for level in "bc"] == [ends["b"], ends["c"]]
    assert found["nodefactor.room.e"] == 2
    assert len(found) == 8
    collapsed = statistics_of(tiewise, rooms, "nodefactor(COLLAPSE_SMALLEST('team', 2, 'x'), levels=TRUE)")
    assert list(collapsed.values()) == [ends["a"], ends["b"] + ends["c"]]


def test_an_attribute_of_two_types_has_one_set_of_levels(tiewise, tmp_path):
    for name, kinds in {"x": ("1", "2"), "y": ("2", "other")}.items():
        (tmp_path / f"{name}.csv").write_text(f"id,kind\nu,{kinds[0]}\nv,{kinds[1]}\n")
        (tmp_path / f"{name}.yaml").write_text(
            f"nodes: {name}.csv\nnetworks:\n  ties: {{files: [ties.csv]}}\n"
        )
    (tmp_path / "ties.csv").write_text("from,to\nu,v\n")
    (tmp_path / "both.yaml").write_text("groups: [x.yaml, y.yaml]\n")
    found = statistics_of(tiewise, "both.yaml", "nodefactor('kind')")
    assert found == {"nodefactor.kind.2": 2, "nodefactor.kind.other": 1}


def test_two_mode_groups_are_counted_apart(tiewise, tmp_path, data_folder):
    source = data_folder / "tiny.twomode"
    shutil.copytree(source, tmp_path / "copy")
    (tmp_path / "both.yaml").write_text(f"groups: ['{source}', copy]\n")
    formula = "edges + b1degree(0:2) + b2star(2) + b1dsp(0)"
    alone = statistics_of(tiewise, source, formula)
    assert statistics_of(tiewise, "both.yaml", formula) == {name: 2 * value for name, value in alone.items()}
    tiewise("ergm", "both.yaml", "edges + b2star(2)", "--method", "mple", "--out", "both.json")
    tiewise("ergm", source, "edges + b2star(2)", "--method", "mple", "--out", "one.json")
    both, one = (tiewise.json("predict", f"{name}.json")["tables"]["ties"] for name in ("both", "one"))
    assert (both["from"], both["to"]) == (2 * one["from"], 2 * one["to"])
    assert both["probability"] == pytest.approx(2 * one["probability"])


def test_predictors_are_named_and_coded_as_in_r(tiewise, rooms):
    formula = "N(~edges + triangle, ~log(n)) + N(~edges, ~0 + I(n > 4), label='q')"
    formula += " + N(~kstar(2), subset=~room == 'c')"
    assert statistics_of(tiewise, rooms, formula) == pytest.approx(
        {
            "N(1)~edges": 15,
            "N(log(n))~edges": 8 * math.log(5) + 6 * math.log(4) + math.log(2),
            "N(1)~triangle": 2,
            "N(log(n))~triangle": math.log(20),
            "N(q,I(n>4)FALSE)~edges": 7,
            "N(q,I(n>4)TRUE)~edges": 8,
            "N(1)~kstar2": 2,
        }
    )


def test_groups_of_any_size_give_the_same_counts_behind_a_curved_term(tiewise, rooms):
    assert list(statistics_of(tiewise, rooms, "gwesp").values()) == [6, 0, 0, 0]


@pytest.mark.parametrize("terms", [["edges", "nodematch('team')"], ["edges", "triangle"]])
def test_regressions_are_over_the_dyads_within_groups(tiewise, tmp_path, terms):
    groups = {name: Network.random(size, 0.4, size) for name, size in {"a": 7, "b": 9, "c": 12}.items()}
    rows = Counter(
        (dyad in group.ties, (*group.changes(terms, dyad), math.log(group.size)), 0)
        for group in groups.values()
        for dyad in group.dyads
    )
    exact = regression(rows)
    formula = " + ".join(terms) + " + N(~edges, ~0 + log(n))"
    result = tiewise.json("ergm", write_groups(tmp_path / "rooms", groups), formula, "--method", "mple")
    assert result["tables"]["coefficients"]["estimate"] == pytest.approx(exact.estimates, rel=1e-6)
    assert result["tables"]["coefficients"]["std_error"] == pytest.approx(exact.std_errors, rel=1e-6)
    assert result["values"]["dyads"] == 21 + 36 + 66
    assert result["values"]["loglik"] == (None if "triangle" in terms else pytest.approx(exact.loglik))


@pytest.mark.parametrize(
    "formula",
    [
        "N(~edges, offset=~-log(n))",
        "N(~edges, ~offset(1 - log(n)), offset=-1)",
        "edges + N(~edges, ~0, offset=-log(c(7, 9, 12)))",
    ],
)
def test_an_offset_is_added_to_each_groups_coefficient(tiewise, tmp_path, formula):
    groups = {name: Network.random(size, 0.4, size) for name, size in {"a": 7, "b": 9, "c": 12}.items()}
    exact = regression(
        Counter(
            (dyad in group.ties, (1,), -math.log(group.size))
            for group in groups.values()
            for dyad in group.dyads
        )
    )
    result = tiewise.json("ergm", write_groups(tmp_path / "rooms", groups), formula)
    assert result["tables"]["coefficients"]["term"][1] == "N(offset)~edges"
    assert result["tables"]["coefficients"]["estimate"] == pytest.approx([*exact.estimates, 1], rel=1e-6)
    assert result["values"]["loglik"] == pytest.approx(exact.loglik)


def test_the_fit_is_that_of_enumeration(fit):
    assert_close(fit, maximise(trials(plain)))
    assert (fit["values"]["group_count"], fit["values"]["nodes"], fit["values"]["dyads"]) == (6, 21, 33)


def test_a_dependent_term_may_vary_with_size_on_any_number_of_threads(tiewise, rooms):
    def statistics(group, ties):
        stars = count(group.size, False, "kstar(2)", ties)
        return len(ties), stars, stars * (group.size - 4)

    call = ["ergm", rooms, "edges + N(~kstar(2), ~I(n - 4))", "--seed", 1, "--threads"]
    result = tiewise.json(*call, 1)
    assert_close(result, maximise(trials(statistics)))
    assert tiewise.json(*call, 3)["tables"] == result["tables"]


def test_constraints_hold_in_each_group(tiewise, rooms):
    def allowed(ties):
        return max(degrees(ties).values(), default=0) <= 3

    listed = trials(plain, allowed)
    exact = maximise(listed)
    at_zero = -sum(math.log(sum(times for _, times in outcomes)) for _, _, outcomes in listed)
    result = tiewise.json("ergm", rooms, " + ".join(TERMS), "--constraints", "bd(maxout=3)", "--seed", 1)
    assert_close(result, exact._replace(loglik=exact.loglik - at_zero))
    message = tiewise.error("ergm", rooms, "edges", "--constraints", "bd(maxout=2)")
    assert "Group 'a'" in message
    assert "'a0' has 3" in message


def test_each_group_keeps_its_own_number_of_ties(tiewise, rooms):
    def with_its_ties(group):
        def triangles(ties):
            return (count(group.size, False, "triangle", ties),)

        return trial(group, triangles, lambda ties: len(ties) == len(group.ties))

    listed = list(map(with_its_ties, GROUPS.values()))
    exact = maximise(listed)
    at_zero = -sum(math.log(sum(times for _, times in outcomes)) for _, _, outcomes in listed)
    result = tiewise.json("ergm", rooms, "triangle", "--constraints", "edges", "--seed", 1)
    assert_close(result, exact._replace(loglik=exact.loglik - at_zero))


def test_simulated_groups_have_the_exact_moments_and_can_be_read_back(module_tiewise, fit):
    result = module_tiewise.json("simulate", "fit.json", "--nsim", 2000, "--seed", 1)
    estimates = fit["tables"]["coefficients"]["estimate"]
    each = [moments(outcomes, estimates) for _, _, outcomes in trials(plain)]
    for k, row in enumerate(rows_of(result["tables"]["summary"])):
        sd = math.sqrt(sum(covariance[k][k] for _, _, covariance in each))
        assert row["mean"] == pytest.approx(sum(mean[k] for _, mean, _ in each), abs=0.12 * sd)
        assert row["sd"] == pytest.approx(sd, rel=0.1)
    draws = module_tiewise.json("simulate", "fit.json", "--nsim", 3, "--networks", "drawn")["tables"]["draws"]
    again = module_tiewise.json("stats", "drawn", " + ".join(TERMS), "--wave", 3)["tables"]["statistics"]
    assert again["value"] == [draws[name][2] for name in again["term"]]


@pytest.mark.usefixtures("fit")
def test_goodness_of_fit_counts_no_pair_between_groups(module_tiewise):
    result = module_tiewise.json(
        "gof", "fit.json", "--statistics", "distance,dspartners,triadcensus", "--seed", 1
    )
    rows = rows_of(result["tables"]["gof"])
    for statistic, total in {"distance": 33, "dspartners": 33, "triadcensus": 28}.items():
        for column in ("observed", "mean"):
            assert sum(row[column] for row in rows if row["statistic"] == statistic) == pytest.approx(total)


def test_predictions_and_marginal_effects_are_those_of_each_group(module_tiewise, fit):
    estimates = fit["tables"]["coefficients"]["estimate"]
    expected = [
        (name, f"{name}{dyad[1]}", group.conditional(TERMS, estimates, dyad), group.changes(TERMS, dyad)[1])
        for name, group in GROUPS.items()
        for dyad in group.dyads
    ]
    names, receivers, chances, triangles = map(list, zip(*expected, strict=True))
    ties = module_tiewise.json("predict", "fit.json", "--changes")["tables"]["ties"]
    assert (ties["group"], ties["to"], ties["triangle"]) == (names, receivers, triangles)
    assert ties["probability"] == pytest.approx(chances)
    by_room = module_tiewise.json("predict", "fit.json", "--by", "team", "--top", 2)
    assert by_room["values"]["mean"] == pytest.approx(sum(chances) / 33)
    assert sum(by_room["tables"]["by"]["dyads"]) == 33
    drawn = module_tiewise.json("predict", "fit.json", "--type", "unconditional", "--seed", 1)
    assert drawn["values"]["mean"] == pytest.approx(15 / 33, abs=0.015)
    effects = module_tiewise.json("interpret", "fit.json")["tables"]["marginal_effects"]
    assert effects["ame"][0] == pytest.approx(estimates[0] * sum(p * (1 - p) for p in chances) / 33)


def test_fits_are_tested_and_reported(module_tiewise, rooms, fit):
    smaller = module_tiewise.json("ergm", rooms, "edges", "--out", "edges.json")
    ratio = module_tiewise.json("test", "edges.json", "fit.json")["tables"]["tests"]
    assert ratio["chi2"][-1] == pytest.approx(2 * (fit["values"]["loglik"] - smaller["values"]["loglik"]))
    score = module_tiewise.json("test", "edges.json", "--score", "N(~edges, ~0 + n)")["tables"]["tests"]
    sizes = [group.size for group in GROUPS.values() for _ in group.dyads]
    excess = sum(group.size * len(group.ties) for group in GROUPS.values()) - 15 / 33 * sum(sizes)
    variance = 15 * 18 / 33**2 * (sum(size**2 for size in sizes) - sum(sizes) ** 2 / 33)
    assert score["chi2"][0] == pytest.approx(excess**2 / variance)
    module_tiewise("report", "fit.json", "edges.json", "--seed", 1, "--out", "report.html")
    page = (module_tiewise.folder / "report.html").read_text()
    assert "6 groups" in page
    assert "0.455" in page


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("sociality(nodes=TRUE)", "one size"),
        ("N(~edges, ~age)", "differs between nodes"),
        ("N(~edges, ~n^2)", "inside I()"),
        ("N(~edges, offset=~log(n - 1))", "must be a finite number"),
        ("N(~edges, ~n:offset(n))", "part of a product"),
        ("N(~edges, ~1, TRUE, 2)", "no weights"),
        ("N(~Offset(~edges, -1), ~log(n))", "has its coefficients fixed"),
        ("N(~gwesp, offset=1)", "needs fixed=TRUE"),
        ("N(~edges, subset=~n > 9)", "none of the networks"),
        ("nodefactor('team', levels='z')", "'z'"),
        ("Form(~edges)", "tiewise tergm"),
    ],
)
def test_a_bad_formula_is_explained(tiewise, rooms, formula, words):
    assert words in tiewise.error("ergm", rooms, formula)


def test_what_needs_one_network_is_refused(module_tiewise, rooms, fit):
    assert "one network" in module_tiewise.error("ergm", rooms, "edges", "--target-stats", 9)
    assert "one network" in module_tiewise.error("predict", "fit.json", "--distribution")
    assert "temporal" in module_tiewise.error("simulate", "fit.json", "--steps", 2)
    assert fit["values"]["converged"]


def test_distances_are_counted_when_a_small_group_comes_before_a_large_one(tiewise):
    groups = {"a": Network(2, [(0, 1)]), "b": Network(60, [(i, i + 1) for i in range(59)])}
    tiewise.run("ergm", write_groups(tiewise.folder / "data", groups), "edges", "--out", "fit.json")
    result = tiewise.json("gof", "fit.json", "--statistics", "distance", "--nsim", 10, "--seed", 1)
    assert result["tables"]["gof"]["observed"][:59] == [60, *range(58, 0, -1)]


def test_the_draws_of_many_groups_are_centred_on_the_data_from_the_first(tiewise, tmp_path):
    formula = "edges + mutual + gwesp(0.25, fixed=TRUE)"
    empty = write_groups(tmp_path / "empty", {f"g{k}": Network(16, (), True) for k in range(500)})
    drawing = ["--coef", "-2.9,1.6,0.5", "--nsim", 1, "--seed", 1, "--networks", "drawn"]
    tiewise.json("simulate", empty, formula, *drawing)
    options = ["--seed", 1, "--no-loglik", "--mc-error", 0.2, "--max-t-ratio", 0.3]
    ties = tiewise.json("ergm", "drawn", formula, *options)["tables"]["trace"]["edges"]
    observed = statistics_of(tiewise, "drawn", "edges")["edges"]
    assert fmean(ties[:8]) == pytest.approx(observed, abs=1.2 * stdev(ties))
