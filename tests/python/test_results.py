"""What a result gives: numbers, frames, figures, files and pickles."""

import copy
import gc
import json
import pickle
import subprocess
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import tiewise


@pytest.fixture(scope="module")
def wealth():
    return tiewise.ergm(tiewise.datasets.load("flomarriage", "networkx"), "edges + nodecov('wealth')")


def test_a_fit_has_the_numbers_of_a_logistic_regression(wealth):
    frame = wealth.to_frame()
    assert list(frame.index) == wealth.names == ["edges", "nodecov.wealth"]
    assert frame["Estimate"].tolist() == pytest.approx([-2.594929, 0.010546], abs=1e-6)
    assert frame["Std. Error"].tolist() == pytest.approx([0.536056, 0.004674], abs=1e-5)
    assert np.sqrt(np.diag(wealth.cov)) == pytest.approx(list(wealth.stderr.values()))
    assert wealth.aic == pytest.approx(2 * wealth.df - 2 * wealth.loglik)
    assert wealth.observed == {"edges": 20, "nodecov.wealth": 2168}
    assert wealth.confint()["2.5 %"] == pytest.approx([-3.645580, 0.001385], abs=1e-4)
    assert wealth.odds_ratios(0.9).columns == ["term", "Odds ratio", "5 %", "95 %"]
    assert wealth.marginal_effects().to_dict()["edges"]["AME"] == pytest.approx(-0.343505, abs=1e-5)


def test_predictions_are_in_the_order_of_the_nodes(wealth):
    riches = wealth.data.nodes["wealth"]
    expected = 1 / (1 + np.exp(-wealth.params[0] - wealth.params[1] * np.add.outer(riches, riches)))
    np.fill_diagonal(expected, 0)
    for p in (wealth.predict(), pickle.loads(pickle.dumps(wealth.predict(conditional=False)))):
        frame = p.to_frame()
        assert p.matrix() == pytest.approx(expected)
        assert frame["p"].to_numpy() == pytest.approx(expected[frame["tail"], frame["head"]])
        means = p.mean_by("wealth").to_dict()
        assert means["146"]["103"] == means["103"]["146"] == pytest.approx(expected.max())


def test_saved_files_are_the_commands(program, fit):
    words = [program, "ergm", "flomarriage", fit.formula, "--seed=1", "--out=theirs.json"]
    for flags in ([], ["--no-data"]):
        printed = subprocess.check_output([*words, *flags], text=True)
        fit.save(Path("ours.json"), no_data=bool(flags))
        assert Path("ours.json").read_bytes() == Path("theirs.json").read_bytes()
        loaded = tiewise.load("theirs.json")
        assert loaded.summary() == printed and (loaded.data is None) == bool(flags)
    Path("cut.json").write_text(fit.to_json()[:200])
    with pytest.raises(tiewise.InputError, match="damaged"):
        tiewise.load("cut.json")


def test_an_edited_file_prints_as_plain_tables(fit):
    gof = fit.gof(20, seed=1)
    gof.save("gof.json")
    assert tiewise.load("gof.json").summary() == gof.summary()
    saved = json.loads(Path("gof.json").read_text())
    for column in list(saved["tables"]["gof"]):
        del saved["tables"]["gof"][column]
        Path("gof.json").write_text(json.dumps(saved))
        assert "mahalanobis" in pickle.loads(pickle.dumps(tiewise.load("gof.json"))).summary()


def test_results_pickle_and_copy(wealth):
    again = pickle.loads(pickle.dumps(wealth))
    assert again.to_json() == copy.deepcopy(wealth).to_json() == wealth.to_json()
    assert nx.utils.graphs_equal(again.simulate(seed=1)[0], wealth.simulate(seed=1)[0])
    gof = wealth.gof(10)
    assert pickle.loads(pickle.dumps(gof)).plot().to_svg() == gof.plot().to_svg()
    assert pickle.loads(pickle.dumps(wealth.confint())).to_dict() == wealth.confint().to_dict()
    assert pickle.loads(pickle.dumps(tiewise.ergm)) is tiewise.ergm


def test_what_is_for_sharing_holds_no_nodes(wealth):
    bare = tiewise.ergm(tiewise.datasets.load("flomarriage", "networkx"), "edges", no_data=True)
    assert b"Medici" in pickle.dumps(wealth)
    for result in (bare, tiewise.table(wealth), tiewise.report(wealth, nsim=20)):
        assert b"Medici" not in pickle.dumps(result)


def test_parts_outlive_their_result():
    fit = tiewise.ergm("flomarriage", "edges")
    table, data, figure = fit.coefficients, fit.data, fit.gof(5).plot()
    del fit
    gc.collect()
    assert table.tolist("term") == ["edges"] and len(data.network().ties) == 20 and "<svg" in figure.to_svg()


def test_a_table_has_each_form(program, wealth, fit):
    wealth.save("a.json")
    fit.save("b.json")
    table = tiewise.table(
        [wealth, fit], names=["One, plain", "Two"], rename={"edges": "a=b, <i>"}, stars=[0.5]
    )
    words = ["a.json", "b.json", '--names="One, plain",Two', '--rename=edges="a=b, <i>"', "--stars=0.5"]
    for form in ("text", "latex", "html", "markdown"):
        printed = subprocess.check_output([program, "table", *words, "--format", form], text=True)
        assert getattr(pickle.loads(pickle.dumps(table)), f"to_{form}")() == printed
    table.save("table.tex")
    assert Path("table.tex").read_text() == table.to_latex()
    assert "*" not in tiewise.table(fit, stars=()).to_text()


def test_a_notebook_gets_text_as_text():
    graph = nx.path_graph(4)
    nx.set_node_attributes(graph, {0: "<script>", 1: "<script>", 2: "<a>", 3: "<a>"}, "tag")
    fit = tiewise.ergm(graph, "nodefactor('tag')")
    shown = [fit, fit.summary(), fit.coefficients, tiewise.table(fit), tiewise.report(fit, no_gof=True)]
    for html in [*(one._repr_html_() for one in shown), fit.plot()._repr_svg_()]:
        assert "script" in html and "<script>" not in html


def test_figures_are_the_commands(program, fit):
    subprocess.run([program, "describe", "flomarriage", "--plot=theirs.svg"], check=True)
    assert tiewise.describe("flomarriage").plot().to_svg() == Path("theirs.svg").read_text()
    assert fit.plot("fit.png").to_png() == Path("fit.png").read_bytes()
    with pytest.raises(tiewise.InputError, match="end it in .svg"):
        fit.plot("fit.gif")
    with pytest.raises(tiewise.InputError, match="no figure"):
        fit.test(wald=1).plot()


def test_a_saved_fit_with_a_withdrawn_effect_loads_whole_and_says_so(root):
    fit = tiewise.load(root / "tests" / "data" / "saved" / "withdrawn.json")
    for opened in (fit, pickle.loads(pickle.dumps(fit))):
        assert opened.names[-1] == "clubs.rate.inRate"
        assert len(opened.data.nodes) == 16
        assert str(opened.summary()).count("must be refitted") == 1
