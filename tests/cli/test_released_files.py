"""Results saved in a released format must go on opening. Never write these files again."""

import json

import pytest
from panels import write_panel


@pytest.fixture
def saved(data_folder):
    return data_folder / "saved"


def table_of(file, name):
    return json.loads(file.read_text())["tables"][name]


@pytest.mark.parametrize("name", ["saom.json", "survey.json"])
def test_a_fit_keeps_its_estimates_and_its_data(tiewise, saved, name):
    fit = table_of(saved / name, "coefficients")
    tests = tiewise.json("test", saved / name, "--wald", 2)["tables"]["tests"]
    assert tests["chi2"][0] == pytest.approx(fit["z"][1] ** 2)
    summary = tiewise.json("simulate", saved / name, "--nsim", 200, "--seed", 1)["tables"]["summary"]
    observed = table_of(saved / name, "convergence")["observed"]
    assert summary["mean"][1] == pytest.approx(observed[1], abs=0.5 * summary["sd"][1])


def test_the_fits_of_groups_can_be_combined(tiewise, saved):
    assert tiewise.json("meta", saved / "each.json")["tables"]["meta"]["groups"] == [14, 14]


def test_an_epidemic_can_be_reported(tiewise, saved, tmp_path):
    tiewise("report", saved / "netsim.json", "--out", "report.html")
    assert "inf.prob" in (tmp_path / "report.html").read_text()


def test_a_fit_with_a_withdrawn_effect_is_read_but_not_simulated(tiewise, saved, tmp_path):
    fit, notice = saved / "withdrawn.json", "must be refitted without 'clubs.rate.inRate'"
    estimates = table_of(fit, "coefficients")["estimate"]
    assert tiewise.json("table", fit, "--no-rates")["tables"]["coefficients"]["estimate"] == estimates
    selection = tiewise.json("interpret", fit, "--selection", "age")["tables"]["selection"]
    assert selection["value"][-1] - selection["value"][0] == pytest.approx(2 * estimates[1])
    (tmp_path / "copy.json").write_bytes(fit.read_bytes())
    for call in (["table"], ["test", "--wald", 1], ["meta", "copy.json"], ["report", "--out", "report.html"]):
        assert notice in tiewise(*call, fit).stderr
    assert notice in tiewise.json("diagnose", fit)["notes"][-1]
    page = (tmp_path / "report.html").read_text()
    assert notice in page
    assert "has no goodness of fit, because it must be refitted" in page
    for call in (["gof"], ["simulate"], ["test", "--score", "outAct"]):
        assert "'clubs.rate.inRate' cannot be simulated" in tiewise.error(*call, fit)


@pytest.mark.parametrize("name", ["dropping.json", "naming.json", "pasting.json"])
def test_a_fit_whose_formula_meant_something_else_is_read_but_not_simulated(tiewise, saved, tmp_path, name):
    fit, notice = saved / name, "Fit the model again"
    estimates = table_of(fit, "coefficients")["estimate"]
    assert tiewise.json("table", fit)["tables"]["coefficients"]["estimate"] == estimates
    for call in (
        ["table"],
        ["interpret"],
        ["diagnose"],
        ["test", "--wald", 1],
        ["report", "--out", "page.html"],
    ):
        assert notice in tiewise(*call, fit).stderr
    assert notice in (tmp_path / "page.html").read_text()
    for call in (["gof"], ["simulate"], ["predict"], ["test", "--score", "edges"]):
        assert "Its version of tiewise" in tiewise.error(*call, fit)


def test_a_new_fit_with_such_a_formula_is_simulated(tiewise, data_folder):
    tiewise("ergm", data_folder / "tiny.twomode", "edges + S(~edges, -1 ~ -1)", "--out", "fit.json")
    assert "Its version" not in tiewise("simulate", "fit.json", "--nsim", 2).stderr


def test_a_fit_with_a_withdrawn_effect_starts_its_refit(tiewise, saved, tmp_path):
    clubs = [{(i, j) for i in range(9) for j in range(4) if (i + j * wave) % 3 == 0} for wave in (1, 2)]
    call = (
        "saom",
        write_panel(tmp_path / "panel", 9, {"clubs": (4, clubs)}),
        "--start",
        saved / "withdrawn.json",
    )
    assert tiewise.json(*call, "clubs ~ density", "--seed", 1)["values"]["converged"]
    assert "Nobody names the actors in a two-mode network, so" in tiewise.error(*call, "clubs ~ rate(inRate)")
