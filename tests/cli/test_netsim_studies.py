"""netsim's scenarios, parameters, summaries, figures and report, and what it refuses."""

import json
import math
import re
from statistics import fmean, quantiles, stdev, variance

import pytest
from outbreaks import assert_mean, fit_network, rows_of, settings, write_data
from reporting import HOSTILE, svg_texts

SIS = ["--type", "SIS", "--param", "inf.prob=0.3", "--param", "rec.rate=0.05", "--init", "i.num=30"]
SCENARIOS = """.scenario.id,.at,inf.prob,rec.rate
usual,0,,
safer,10,0.24,NA
same,10,0.3,0.05
pause,12,0.3,
pause,8,0,
"""


@pytest.fixture(scope="module")
def netsim(module_tiewise):
    """Gives the result of a call on 300 people."""
    write_data(module_tiewise.folder / "people", {"risk": [k % 2 for k in range(300)]})
    fit_network(module_tiewise, "net.json", "people", "edges", 150, 10)
    (module_tiewise.folder / "scenarios.csv").write_text(SCENARIOS)
    return lambda *words: module_tiewise.json("netsim", "net.json", *words, "--seed", 1)


@pytest.fixture(scope="module")
def study(netsim):
    return netsim(*SIS, "--scenarios", "scenarios.csv", "--nsim", 30, "--nsteps", 30, "--out", "study.json")[
        "tables"
    ]


def infections(tables, scenario):
    rows = rows_of(tables["runs"], scenario=scenario)
    return [sum(row["si.flow"] or 0 for row in rows if row["run"] == run) for run in range(1, 31)]


def test_scenarios_agree_until_they_change_and_a_safer_one_is_never_worse(study):
    usual, safer, same, pause = (
        rows_of(study["runs"], scenario=s) for s in ("usual", "safer", "same", "pause")
    )
    for a, b, c, d in zip(usual, safer, same, pause, strict=True):
        assert a | {"scenario": "same"} == c
        assert a["edges"] == b["edges"]
        assert a["i.num"] == b["i.num"] if a["time"] < 10 else a["i.num"] >= b["i.num"]
        assert d["si.flow"] == 0 or not 8 <= d["time"] < 12
    assert min(row["si.flow"] for row in pause if row["time"] == 12) > 0


def test_scenarios_in_which_the_same_people_leave_keep_one_network(netsim):
    rates = settings("--param", dict.fromkeys(("a.rate", "ds.rate", "di.rate"), 0.03))
    runs = netsim(*SIS, *rates, "--scenarios", "scenarios.csv", "--nsim", 3, "--nsteps", 60)["tables"]["runs"]
    usual, safer = (rows_of(runs, scenario=name) for name in ("usual", "safer"))
    assert [row["edges"] for row in usual] == [row["edges"] for row in safer]
    assert [row["di.flow"] for row in usual] != [row["di.flow"] for row in safer]


def test_infections_averted_have_the_paired_interval(study):
    usual, safer = infections(study, "usual"), infections(study, "safer")
    gaps = [a - b for a, b in zip(usual, safer, strict=True)]
    (row,) = rows_of(study["averted"], scenario="safer")
    reach = 2.04523 * stdev(gaps) / math.sqrt(30)
    assert [row["lower"], row["averted"], row["upper"]] == pytest.approx(
        [fmean(gaps) + k * reach for k in (-1, 0, 1)], rel=1e-5
    )
    assert row["percent_lower"] < row["percent"] == pytest.approx(100 * sum(gaps) / sum(usual))
    assert row["variance_ratio"] == pytest.approx((variance(usual) + variance(safer)) / variance(gaps))
    assert row["variance_ratio"] > 8
    assert rows_of(study["averted_by_time"], scenario="safer", time=30)[0]["lower"] == pytest.approx(
        row["lower"]
    )
    (total,) = rows_of(study["totals"], scenario="safer", measure="infections")
    assert total["difference_upper"] == pytest.approx(-row["lower"])
    assert rows_of(study["averted"], scenario="same")[0]["averted"] == 0


def test_a_scenario_is_the_same_among_others_and_any_can_be_the_baseline(module_tiewise, netsim, study):
    (module_tiewise.folder / "two.csv").write_text(
        '"";".scenario.id";".at";"inf.prob"\n1;usual;0;0,3\n2;safer;10;0,24\n'
    )
    tables = netsim(*SIS, "--scenarios", "two.csv", "--baseline", "safer", "--nsim", 30, "--nsteps", 30)[
        "tables"
    ]
    assert rows_of(tables["runs"], scenario="safer") == rows_of(study["runs"], scenario="safer")
    assert tables["averted"]["scenario"] == ["usual"]
    assert tables["averted"]["averted"][0] == pytest.approx(-study["averted"]["averted"][0])


def test_bands_and_outcomes_sum_up_the_runs(study):
    shares = [row["i.num"] / 300 for row in rows_of(study["runs"], scenario="safer", time=20)]
    cuts = quantiles(shares, n=40, method="inclusive")
    (band,) = rows_of(study["bands"], scenario="safer", measure="prevalence", time=20)
    assert [band[name] for name in ("mean", "lower", "q1", "median", "q3", "upper")] == pytest.approx(
        [fmean(shares), *(cuts[k] for k in (0, 9, 19, 29, 38))]
    )
    assert rows_of(study["epidemic"], scenario="safer", time=20)[0]["i.num"] == pytest.approx(
        300 * fmean(shares)
    )
    course = [row["i.num"] / 300 for row in rows_of(study["runs"], scenario="pause", run=3)]
    (outcome,) = rows_of(study["outcomes"], scenario="pause", run=3)
    assert (outcome["peak_prevalence"], outcome["peak_time"]) == (max(course), course.index(max(course)) + 1)


def test_a_table_gives_what_options_do_and_options_override_it(module_tiewise, netsim):
    (module_tiewise.folder / "table.csv").write_text(
        "param,value,type,source\ninf.prob_2,0.1,numeric,Müller\n"
        "rec.rate,0.9,numeric,\ninf.prob_1,0.5,numeric,\n",
        encoding="cp1252",
    )
    rest = ["--type", "SIR", "--param", "rec.rate=1/20", "--init", "i.num=30", "--nsteps", 10]
    from_table, typed = (
        netsim(*rest, "--param-table", "table.csv", "--encoding", "windows-1252"),
        netsim(*rest, "--param", "inf.prob=0.5,0.1"),
    )
    assert from_table["tables"] == typed["tables"]
    assert rows_of(typed["tables"]["parameters"], parameter="rec.rate")[0]["value"] == "0.05"


@pytest.mark.parametrize(
    ("distribution", "mean", "spread"),
    [
        ("uniform(1, 4)", 2.5, 0.75),
        ("triangular(0, 1, 5)", 2, 21 / 18),
        ("normal(sd=2, mean=20)", 20, 4),
        ("lognormal(0, 0.5)", math.exp(0.125), (math.exp(0.25) - 1) * math.exp(0.25)),
        ("beta(0.5, 1.5)", 0.25, 0.0625),
        ("gamma(3, 2)", 1.5, 0.75),
        ("sample(c(1, 2, 6), c(2, 1, 1))", 2.5, 4.25),
    ],
)
def test_random_parameters_have_their_moments(tiewise, distribution, mean, spread):
    options = ["--param", "inf.prob=0.1", "--init", "i.num=1", "--nsim", 3000, "--nsteps", 1, "--seed", 1]
    text = tiewise.text(
        "netsim", "flomarriage", *options, "--random-param", f"act.rate={distribution}", "--csv", "draws"
    )
    draws = [float(line.split(",")[1]) for line in text.split()[1:]]
    assert_mean(draws, mean)
    assert_mean([(draw - mean) ** 2 for draw in draws], spread)


def test_a_run_uses_its_draw_until_a_scenario_replaces_it(module_tiewise, netsim):
    (module_tiewise.folder / "cure.csv").write_text(".scenario.id,.at,rec.rate\ncure,3,1\n")
    options = ["--random-param", "rec.rate=sample(c(0, 1))", "--scenarios", "cure.csv", "--nsteps", 3]
    tables = netsim(*SIS, *options)["tables"]
    assert set(tables["draws"]["rec.rate"]) == {0, 1}
    assert [row["i.num"] == 0 for row in rows_of(tables["runs"], time=2)] == tables["draws"]["rec.rate"]
    assert {row["i.num"] for row in rows_of(tables["runs"], time=3)} == {0}


def test_trees_are_kept_for_the_runs_asked_for(netsim):
    result = netsim(*SIS, "--nsteps", 5, "--trees", 2)
    assert set(result["tables"]["transmissions"]["run"]) == {1, 2}
    assert netsim(*SIS, "--nsteps", 5, "--trees", 0)["tables"]["transmissions"]["run"] == []


def test_notes_say_what_may_not_be_meant(netsim):
    notes = netsim(*SIS, "--scenarios", "scenarios.csv", "--nsteps", 11)["notes"]
    assert notes == ["The scenario 'pause' changes at time 12, after the last step (11)."]
    rates = settings("--param", {"ds.rate": 0.05, "di.rate": 0.05})
    cause, effect = netsim(*SIS, *rates, "--nsteps", 20)["notes"]
    assert re.search(r"--departure-rate 0\.0(49|5)", cause) and "drifts from its targets" in effect


def test_arrivals_that_break_the_link_of_an_attribute_to_the_groups_are_noted(tiewise):
    write_data(tiewise.folder / "people", {"group": [1, 2] * 50, "sex": "FM" * 50})
    fit = fit_network(tiewise, "net.json", "people", "edges + nodematch('sex')", "40,0", 5)
    rates = {"inf.prob": 0.1, "inf.prob.g2": 0.1, "a.rate": 0.01, "a.rate.g2": 0.01}
    (note,) = tiewise.json("netsim", fit, *settings("--param", rates), "--init", "i.num=1", "--seed", 1)[
        "notes"
    ]
    assert "sex" in note
    rates |= {"a.rate": 0, "a.rate.g2": 0}
    assert not tiewise.json("netsim", fit, *settings("--param", rates), "--init", "i.num=1").get("notes")


def test_an_intervention_that_never_starts_is_noted(netsim):
    late = settings("--param", {"inter.eff": 0.5, "inter.start": 12})
    assert netsim(*SIS, *late, "--nsteps", 11)["notes"] == [
        "The intervention starts at time 12, after the last step (11)."
    ]
    assert not netsim(*SIS, *late, "--nsteps", 12).get("notes")


def test_spells_between_two_steps_are_counted(tiewise):
    data = write_data(tiewise.folder / "ward", {"status": "iss"}, [(0, 1, 2.2, 3), (0, 2, 2.2, 3.1)])
    done = tiewise("netsim", data, "--param", "inf.prob=1", "--nsteps", 4)
    assert "1 of the 2 spells" in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--param inf.porb=0.3", "no parameter 'inf.porb'. Did you mean 'inf.prob'?"),
        ("--param inf.prob=0.3 --param ds.rat=0.1", "Did you mean 'ds.rate'?"),
        ("", "needs inf.prob"),
        ("--param inf.prob=0.3 --type SIR", "needs rec.rate"),
        ("--param inf.prob=0.3,1.2", "inf.prob has the item 1.2; it must be from 0 to 1"),
        ("--param inf.prob=NA", "inf.prob is NA"),
        ("--param inf.prob=30%", "inf.prob must be a number"),
        ("--param inf.prob", "takes a name and a value"),
        ("--param inf.prob=0.3,act.rate=2", "Repeat --param for each"),
        ("--param inf.prob=0.3 --param inf.prob=0.2", "inf.prob is given twice"),
        ("--param inf.prob=0.3 --param act.rate=-1", "act.rate is -1; it must be a number, 0 or more"),
        ("--param inf.prob=0.3 --param a.rate=0,01", "a.rate takes one value"),
        ("--param inf.prob=0.3 --param rec.rate=0.1", "no one recovers in SI"),
        ("--param inf.prob=0.3 --param inf.prob.g2=0.1", "there is one group"),
        ("--param inf.prob=0.3 --param inter.start=5", "without inter.eff"),
        ("--param inf.prob=0.3 --init r.num=1", "'r.num' is not an initial count"),
        ("--param inf.prob=0.3 --init i.num=2", "i.num is given twice"),
        ("--param inf.prob=0.3 --param rec.rate=0.1 --type SIR --init r.num=296", "only 295 people are left"),
        (
            "--param inf.prob=0.3 --param rec.rate=0.1 --type SIR --init r.num=0.1",
            "r.num must be a whole number",
        ),
        ("--random-param inf.prob=unifrom(0,1)", "Did you mean 'uniform'?"),
        ("--random-param inf.prob=uniform(0.5,1.5)", "inf.prob could be 1.5"),
        ("--random-param inf.prob=normal(0.1,1)", "inf.prob was drawn as"),
        ("--random-param inf.prob=beta(0,1)", "beta needs shapes above 0"),
        ("--param inf.prob=0.3 --baseline usual", "needs --scenarios"),
        (
            "--type SIS --param rec.rate=0.1 --scenarios scenarios.csv",
            "inf.prob from the start of the scenario 'usual'",
        ),
        ("--param inf.prob=0.3 --plot a.svg --show i.nun", "Did you mean 'i.num'?"),
        ("--param inf.prob=0.3 --nsim 1000000", "would not fit in memory"),
        ("--param inf.prob=0.3 --wave 1", "for DATA"),
    ],
)
def test_bad_calls_are_named(module_tiewise, netsim, words, message):
    assert message in module_tiewise.error(
        "netsim", "net.json", "--init", "i.num=5", *words.split(), "--seed", 1
    )


@pytest.mark.parametrize(
    ("flag", "text", "message"),
    [
        (
            "--param-table",
            "param,value\nact.rate,2\nact.rat,2",
            "line 3: the model SIS has no parameter 'act.rat'",
        ),
        ("--param-table", "param,valeu\nact.rate,2", "there is no column 'value'"),
        (
            "--param-table",
            "param,value,type\nact.rate,two,character",
            "line 2: act.rate must be a plain number",
        ),
        ("--param-table", "param,value,type\nact.rate,2,float", "the type is 'float'"),
        (
            "--param-table",
            "param,value\nact.rate_1,2\nact.rate_3,2",
            "act.rate_3 is given without act.rate_2",
        ),
        ("--param-table", "param,value\nact.rate,2\nact.rate_1,2", "both act.rate and act.rate_1"),
        ("--scenarios", ".scenario.id,.at,inf.prob\nlow,2,0.1\nLow,3,0.2", "If they are one"),
        ("--scenarios", ".scenario.id,inf.prob\na,0.1", "there is no column '.at'"),
        ("--scenarios", ".scenario.id,.at,inf.prob\na,2.5,0.1", ".at must be a whole number"),
        ("--scenarios", ".scenario.id,.at,inf.prob\na,2,0.1\n,3,0.2", "line 3: the scenario has no id"),
        ("--scenarios", ".scenario.id,.at,inf.prob\na,2,0.1\na,2,0.2", "twice for one scenario and time"),
        ("--scenarios", ".scenario.id,.at,inf.prob\na,2,0.1\nb,9,7", "line 3: inf.prob is 7"),
    ],
)
def test_bad_tables_are_named_with_their_line(module_tiewise, netsim, flag, text, message):
    (module_tiewise.folder / "bad.csv").write_text(text + "\n")
    assert message in module_tiewise.error("netsim", "net.json", *SIS, flag, "bad.csv")


def test_a_blank_cell_does_not_cut_a_list_short(module_tiewise, netsim):
    (module_tiewise.folder / "cut.csv").write_text(".scenario.id,.at,inf.prob_1,inf.prob_2\na,2,0.5,\n")
    words = ["--param", "inf.prob=0.9,0.1", "--init", "i.num=1", "--scenarios", "cut.csv"]
    assert "line 2: inf.prob_2 is blank" in module_tiewise.error("netsim", "net.json", *words)


def test_networks_and_initial_states_that_do_not_fit_are_refused(tiewise):
    def error(*words):
        return tiewise.error("netsim", *words, "--param", "inf.prob=0.5")

    write_data(tiewise.folder / "known", {"status": "isr"}, [(0, 1, 0, 5)])
    write_data(tiewise.folder / "groups", {"group": [1, 2] * 20})
    write_data(tiewise.folder / "others", {"group": [2, 1] * 20})
    fits = [fit_network(tiewise, f"{name}.json", name, "edges", 10, 5) for name in ("groups", "others")]
    assert "node 'p2': status cannot be 'r'" in error("known")
    sir = ["known", "--type", "SIR", "--param", "rec.rate=0.1"]
    assert "already sets the initial state" in error(*sir, "--init", "i.num=1")
    assert "No one can arrive in an observed network" in error(*sir, "--param", "a.rate=1")
    assert "--init i.num=10" in error("flomarriage")
    assert "is directed" in error("samplike")
    assert "tiewise netest" in error("groups")
    assert "needs inf.prob.g2" in error(fits[0], "--init", "i.num=1")
    assert "Node 1 has another group" in error(*fits)


def test_figures_show_the_measures_and_the_tree(module_tiewise, netsim):
    netsim(*SIS, "--scenarios", "scenarios.csv", "--nsteps", 20, "--plot", "curves.svg")
    labels = svg_texts(module_tiewise.folder / "curves.svg")
    assert {"Prevalence (% infectious)", "Infections averted so far", "usual", "pause"} <= set(labels)
    netsim(*SIS, "--nsteps", 2, "--plot", "one.svg", "--show", "is.flow")
    assert "is.flow" in svg_texts(module_tiewise.folder / "one.svg")
    tables = netsim(*SIS, "--nsteps", 20, "--plot", "tree.svg", "--figure", "tree")["tables"]
    heading = f"Who infected whom in run 1: all {tables['outcomes']['infections'][0]} transmissions"
    assert heading in svg_texts(module_tiewise.folder / "tree.svg")


def test_the_report_has_the_numbers_but_no_ids_folders_or_markup(module_tiewise, netsim):
    folder = module_tiewise.folder
    (folder / "hostile.csv").write_text(f".scenario.id,.at,inf.prob\nusual,0,\n{HOSTILE[0]},5,0.1\n")
    result = netsim(*SIS, "--scenarios", folder / "hostile.csv", "--nsteps", 20, "--out", "hostile.json")
    page = module_tiewise.text("report", "hostile.json")
    assert f">{result['tables']['averted']['averted'][0]:.1f}<" in page
    assert "&lt;script&gt;" in page and "<script" not in page
    assert "<svg" in page and "tiewise netest people edges" in page
    assert not re.search(r"\bp\d+\b", page) and str(folder) not in page
    assert "Give it alone" in module_tiewise.error("report", "net.json", "hostile.json")
    del result["tables"]["bands"], result["types"]["tables"]["bands"]
    result["detail"].remove("bands")
    (folder / "damaged.json").write_text(json.dumps(result))
    assert "damaged" in module_tiewise.error("report", "damaged.json")
