"""The command table, against texreg's own output."""

import math
import re
from xml.etree import ElementTree

import pytest
from reporting import HOSTILE, fit, svg_texts, write_people

OFFSETS = "edges + offset(nodematch('Race', diff=TRUE, levels=1)) + offset(nodematch('Sex'))"
OPTIONS = ["--digits", 3, "--stars", "0.9,0.0001,0.05,0.01", "--names", "Null,With a long name"]
CASES = {
    "plain": ["null.json", "wealth.json"],
    "options": ["null.json", "wealth.json", *OPTIONS, "--rename", "nodecov.wealth=Wealth_sum"],
    "fixed": ["fixed.json"],
}


@pytest.fixture(scope="module")
def run(module_tiewise):
    tiewise = module_tiewise
    people = write_people(tiewise.folder / "people")
    fit(tiewise, "null.json", "flomarriage", "edges")
    fit(tiewise, "wealth.json", "flomarriage", "edges + nodecov('wealth') + absdiff('priorates')")
    fit(tiewise, "fixed.json", "faux.mesa.high", OFFSETS, "--offset-coef", "-Inf,0.5")
    fit(tiewise, "mple.json", "flomarriage", "edges + triangle", "--method", "mple")
    fit(tiewise, "hostile.json", people, "edges + nodematch('group', diff=TRUE)")
    fit(tiewise, "nodes.json", people, "edges + sender + nodeifactor('id')")
    return tiewise


@pytest.mark.parametrize("form", ["text", "latex", "html"])
@pytest.mark.parametrize("case", CASES)
def test_equals_texreg(run, data_folder, case, form):
    expected = (data_folder / "texreg" / f"{case}.{form}").read_text()
    assert run.text("table", *CASES[case], "--format", form) == expected


@pytest.mark.parametrize("form", ["text", "latex", "html"])
def test_coefficients_at_their_bounds_equal_texregs_but_for_the_dyads_in_bic(run, data_folder, form):
    saved = fit(run, "bound.json", "faux.mesa.high", "edges + nodematch('Race', diff=TRUE)")
    expected = (data_folder / "texreg" / f"bound.{form}").read_text()
    # ergm's deviance and 4 estimates. It leaves out the 21 pairs that the two bounds keep apart.
    theirs, ours = (f"{2257.9338 + 4 * math.log(dyads):.2f}" for dyads in (20910 - 21, 20910))
    assert run.text("table", saved, "--format", form) == expected.replace(theirs, ours)


def test_markdown(run):
    assert run.text("table", "null.json", "--format", "markdown", "--stars", "0.05") == (
        "|                | Model 1 |\n"
        "|:---------------|:-------:|\n"
        "| edges          | -1.61\\* |\n"
        "|                | (0.24)  |\n"
        "| AIC            | 110.13  |\n"
        "| BIC            | 112.92  |\n"
        "| Log Likelihood | -54.07  |\n"
        "\n\\* p \\< 0.05\n"
    )


def test_an_offset_is_called_fixed_or_warned_of(run):
    assert re.search(
        r"\| 0\.50 +\|\n\| +\| \(fixed\)", run.text("table", "fixed.json", "--format", "markdown")
    )
    assert "not estimated" in run("table", "fixed.json").stderr


def test_mple_is_labelled_and_has_no_likelihood(run):
    alone = run.text("table", "mple.json", "--stars", "none")
    assert "Model 1: MPLE" in alone
    assert "AIC" not in alone
    assert "*" not in alone
    assert re.search(r"\nAIC +110\.13 +\n", run.text("table", "null.json", "mple.json"))


def test_hostile_text_stays_text(run):
    arguments = ["table", "hostile.json", "--names", "<i>&_", "--format"]
    html = run.text(*arguments, "html").replace("&nbsp;", " ")
    cells = {cell.text for cell in ElementTree.fromstring(html).iter()}
    assert {"<i>&_", *(f"nodematch.group.{value}" for value in HOSTILE)} <= cells
    latex = run.text(*arguments, "latex")
    assert r"a\&b\_c\%d\textbar{}e\textbackslash{}f" in latex
    assert r" & $<$i$>$\&\_ \\" in latex
    rows = [line for line in run.text(*arguments, "markdown").splitlines() if line.startswith("|")]
    assert {re.sub(r"\\.", "", row).count("|") for row in rows} == {3}
    word = run.text(*arguments, "word")
    bare = re.sub(r"\\[\\{}]", "", word)
    assert word.isascii()
    assert bare.count("{") == bare.count("}")
    assert r"\{\u233?\}" in word


def test_renamed_rows_of_different_fits_merge(run):
    text = run.text("table", "wealth.json", "mple.json", "--rename", "nodecov.wealth='A, B',triangle='A, B'")
    assert re.search(r"\nA, B +0\.01 \* +0\.22 +\n", text)


def test_a_repeated_name_gets_its_own_row(run):
    formula = "edges + nodematch('Grade', levels=1:2) + nodematch('Grade', levels=3:6)"
    table = run.json("table", fit(run, "twice.json", "faux.mesa.high", formula))["tables"]["coefficients"]
    assert table["term"] == ["edges", "nodematch.Grade", "nodematch.Grade (2)"]


def test_a_quantity_is_not_taken_for_an_id(run):
    saved = fit(run, "scaled.json", "flomarriage", "edges + nodecov(~wealth/10)")
    assert "nodecov.wealth/10" in run.text("table", saved)


def test_terms_of_single_nodes_need_a_flag(run):
    for shown in (run.text("table", "nodes.json"), run.text("table", "nodes.json", "--json")):
        assert "single nodes are not shown" in shown
        assert not re.search("pupil|sender", shown)
    assert "nodeifactor.id.pupil9001" in run.text("table", "nodes.json", "--node-terms")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--omit", "edgs"], "Did you mean 'edges'"),
        (["--rename", "nodecov.welth=W"], "Did you mean 'nodecov.wealth'"),
        (["--rename", "edges"], "OLD=NEW"),
        (["--rename", "edges=nodecov.wealth"], "two coefficients"),
        (["--omit", "edges,nodecov.wealth,absdiff.priorates"], "No coefficient is left"),
        (["--names", "A,B"], "2 names for 1 fit"),
        (["--stars", "5"], "between 0 and 1"),
        (["--stars", "0.05,0.05"], "twice"),
        (["--out", "table.docx"], ".rtf"),
    ],
)
def test_bad_options(run, options, message):
    assert message in run.error("table", "wealth.json", *options)


def test_an_unconverged_fit_is_refused(run):
    run("ergm", "faux.mesa.high", "edges + triangle", "--seed", 1, "--out", "bad.json", status=3)
    assert "converge" in run.error("table", "null.json", "bad.json.unconverged", status=3)


def test_files_and_json(run):
    arguments = ["table", "null.json", "wealth.json", "--omit", "edges", "--rename", "nodecov.wealth=Wealth"]
    result = run.json(*arguments, "--out", "table.tex", "--plot", "table.svg")
    assert (run.folder / "table.tex").read_text() == run.text(*arguments, "--format", "latex")
    assert result["tables"]["coefficients"]["term"] == ["Wealth", "absdiff.priorates"]
    assert result["tables"]["fits"]["aic"][0] == pytest.approx(110.1347, abs=1e-4)
    labels = svg_texts(run.folder / "table.svg")
    assert {"Wealth", "Model 2"} <= set(labels)
    assert "edges" not in labels


def test_a_meta_analysis_is_a_column_with_its_own_tests_and_spreads(tiewise):
    estimates = {"a": [5, 6, 4], "b": [0.4, 1.0, 0.7], "sender2": [1, 2, 3]}
    rows = [
        f"g{g},{term},{value},0.1" for term, values in estimates.items() for g, value in enumerate(values)
    ]
    (tiewise.folder / "groups.csv").write_text("\n".join(["group,term,estimate,std_error", *rows]))
    meta = tiewise.json("meta", "groups.csv", "--out", "meta.json")["tables"]["meta"]
    found = tiewise.json("table", "meta.json", "--omit", "a", "--rename", "b=B")
    assert found["tables"]["coefficients"]["p"] == [meta["p"][1]]
    lines = [" ".join(line.split()) for line in found["values"]["text"].splitlines()]
    # The mean is four standard errors from 0, which on two degrees of freedom earns no star.
    assert {"B 0.70", "(0.17)", "SD between groups: B 0.28", "Groups 3"} <= set(lines)
    assert "meta ... --plot" in tiewise.error("table", "meta.json", "--plot", "m.svg")
    assert "Use table" in tiewise.error("gof", "meta.json")
    assert "No such file" in tiewise.error("meta", "absent.json")


def test_a_table_for_word_is_saved_and_not_printed(tiewise):
    tiewise("ergm", "flomarriage", "edges", "--out", "fit.json")
    assert tiewise.text("table", "fit.json", "--out", "t.rtf") == "Wrote t.rtf.\n"
    assert (tiewise.folder / "t.rtf").read_text() == tiewise.text("table", "fit.json", "--format", "word")
    assert "--csv coefficients" in tiewise.error("table", "fit.json", "--out", "t.xlsx")
