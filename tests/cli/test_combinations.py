"""Operators and curved terms together with surveys, targets, epidemics, groups and missing ties."""

import pytest
from pytest import approx

MESA = "faux.mesa.high"
SURVEY = ("sim.partners", "--population", 1000, "--seed", 1)
SAME_SEX = "F(~edges, ~nodematch('Sex'))"


def column(result, table, name):
    return result["tables"][table][name]


@pytest.mark.parametrize(
    ("operator", "plain"),
    [
        (SAME_SEX, "nodematch('Sex')"),
        ("S(~edges, ~Sex == 'F')", "nodematch('Sex', levels=1)"),
        ("S(~edges, (Sex == 'F') ~ (Sex == 'M'))", "nodemix('Sex', levels2=2)"),
    ],
)
def test_an_operator_counts_the_ties_between_people_who_are_alike(tiewise, operator, plain):
    found, wanted = (tiewise.json("check", MESA, f"edges + {term}") for term in (operator, plain))
    for name in ("lower", "upper", "status"):
        assert column(found, "terms", name) == column(wanted, "terms", name)


def test_arrivals_form_ties_under_a_filter_as_under_the_plain_term(tiewise):
    rates = [word for name in ("a", "ds", "di") for word in ("--param", f"{name}.rate=0.02")]
    means = []
    for term in (SAME_SEX, "nodematch('Sex')"):
        fitted = (MESA, f"edges + {term}", "--duration", 8, "--departure-rate", 0.02)
        tiewise("netest", *fitted, "--seed", 1, "--out", "fit.json")
        disease = ("--param", "inf.prob=0.1", "--init", "i.num=5", *rates)
        means.append(column(tiewise.json("netsim", "fit.json", *disease, "--seed", 1), "drift", "mean"))
    assert means[0] == approx(means[1], rel=0.05)


@pytest.mark.parametrize("command", [["ergm"], ["netest", "--duration", 50]])
def test_a_survey_obeys_a_linear_map(tiewise, command):
    mapped, plain = (
        column(tiewise.json(*command, SURVEY[0], f"edges + {term}", *SURVEY[1:]), "coefficients", "estimate")
        for term in ("Curve(~nodematch('community', diff=TRUE), 'same', 'rep')", "nodematch('community')")
    )
    assert mapped == approx(plain, abs=0.05)


@pytest.mark.parametrize("term", ["gwdegree()", "Curve(~degree(1:2), list(a=1), function(x, n) x^(1:n))"])
def test_targets_refuse_any_other_map(tiewise, term):
    assert "is curved" in tiewise.error("ergm", SURVEY[0], f"edges + {term}", *SURVEY[1:])
    assert "is curved" in tiewise.error("check", MESA, f"edges + {term}")


def test_a_score_test_is_of_the_parameters_of_a_map(tiewise):
    tiewise("ergm", MESA, "edges", "--out", "fit.json")
    mapped, plain = (
        column(tiewise.json("test", "fit.json", "--score", term), "tests", "chi2")
        for term in ("Curve(~nodematch('Sex', diff=TRUE), 'same', 'rep')", "nodematch('Sex')")
    )
    assert mapped == approx(plain)


def test_a_side_of_mm_may_have_its_rare_levels_collapsed(tiewise):
    collapsed, spelt = (
        column(tiewise.json("stats", MESA, f"mm(Sex ~ {side}, levels2=TRUE)"), "statistics", "value")
        for side in (
            "(~Race) %>% COLLAPSE_SMALLEST(3, 'BWO')",
            "ifelse(Race %in% c('Hisp', 'NatAm'), Race, 'BWO')",
        )
    )
    assert collapsed == spelt


def test_meta_says_that_its_fits_are_tapered(tiewise):
    model = ("sim.schools", "Taper(~edges + mutual)", "--wave", 2, "--method", "mple")
    tiewise("ergm", *model, "--each", "--out", "each.json")
    assert "Report them as tapered" in " ".join(tiewise.text("meta", "each.json").split())
