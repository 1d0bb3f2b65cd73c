"""netsim --model: each part of a disease model's file, and the examples."""

import json
import math
import os
import shutil
import subprocess
from pathlib import Path
from statistics import fmean

import pytest
from outbreaks import assert_mean, fit_network, means, rows_of, settings, write_data

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
QUIET = "transmissions: [{from: s, to: i, probability: 0}]\n"
SIS = """
parameters: {inf.prob: [0.6, 0.2, 0.4], rec.rate: 0.04, a.rate: 0.03, ds.rate: 0.01, di.rate: 0.05}
states: [s, i]
transmissions:
  - from: s
    to: i
    probability: inf.prob[pmin(partner.duration, 3)] * ifelse(time >= 70, 0.5, 1) EXTRA
transitions: [{from: i, to: s, probability: rec.rate EXTRA}]
departures: [{from: s, probability: ds.rate EXTRA}, {from: i, probability: di.rate EXTRA}]
arrivals: [{probability: a.rate}]
initial: {i.num: 40}
"""


@pytest.fixture(scope="module")
def run(module_tiewise):
    """Gives the tables of a model on 400 people aged 0, 0.1... 9.9, a quarter of them at high risk."""
    columns = {"risk": ["high", "low", "low", "low"] * 100, "age": [k // 4 / 10 for k in range(400)]}
    write_data(module_tiewise.folder / "people", columns)
    fit_network(module_tiewise, "main.json", "people", "edges", 200, 10)
    fit_network(module_tiewise, "casual.json", "people", "edges", 60, 1)

    def tables(model, *words, layers=("main.json",)):
        (module_tiewise.folder / "model.yaml").write_text(model)
        return module_tiewise.json("netsim", *layers, "--model", "model.yaml", *words, "--seed", 1)["tables"]

    return tables


def at(tables, column, time):
    return [row[column] for row in rows_of(tables["runs"], time=time)]


@pytest.mark.parametrize("extra", ["+ 0 * num", "+ 0 * (time + duration)"])
def test_looking_at_everyone_at_every_step_changes_nothing(run, extra):
    """A formula that reads a count or a bare clock cannot be skipped ahead."""
    options = ["--nsim", 2, "--nsteps", 150]
    skipping, looking = (run(SIS.replace("EXTRA", text), *options) for text in ("", extra))
    assert len(skipping["transmissions"]["time"]) > 2000
    assert (skipping["runs"], skipping["transmissions"]) == (looking["runs"], looking["transmissions"])


def test_a_preset_is_the_model_that_a_file_would_give(module_tiewise, run):
    rates = {"inf.prob": 0.3, "rec.rate": 0.04, "a.rate": 0.03, "ds.rate": 0.01, "di.rate": 0.05}
    options = [*settings("--param", rates), "--init", "i.num=40", "--nsim", 2, "--nsteps", 50]
    preset = module_tiewise.json("netsim", "main.json", "--type", "SIS", *options, "--seed", 1)["tables"]
    model = SIS.replace("[pmin(partner.duration, 3)]", "").replace("EXTRA", "")
    assert run(model, *options)["runs"] == preset["runs"]


def test_seir_on_couples_has_its_closed_form(tiewise, root):
    pairs = 500
    spells = [(2 * k, 2 * k + 1, 0, "Inf") for k in range(pairs)]
    data = write_data(tiewise.folder / "couples", {"status": "is" * pairs}, spells)
    model = (root / "examples" / "seir" / "seir.yaml").read_text().split("initial:")[0]
    (tiewise.folder / "seir.yaml").write_text(model)
    found = means(tiewise, data, "--model", "seir.yaml", "--nsim", 40, "--nsteps", 60, "--seed", 1)
    passing, onset, recovery = 1 - 0.92**2, 0.25, 0.125
    at_risk, exposed, infected = 1, 0, 1
    for time in range(1, 60):
        exposed += at_risk * passing
        infected = (infected + exposed * onset) * (1 - recovery)
        exposed *= 1 - onset
        at_risk *= (1 - passing) * (1 - recovery)
        for column, share in (("e.num", exposed), ("i.num", infected)):
            assert found[column][time] == pytest.approx(
                pairs * share, abs=4.5 * math.sqrt(pairs * share / 40)
            )
    assert found["s.num"][-1] / pairs == pytest.approx(
        1 - passing / (1 - (1 - passing) * (1 - recovery)), abs=0.015
    )


def stays(run, rule):
    """How long each of 4,000 people stayed."""
    model = f"states: [s, i, r]\n{QUIET}transitions: [{{from: i, to: r, {rule}}}]\ninitial: {{i.num: 400}}"
    rows = rows_of(run(model, "--nsim", 10, "--nsteps", 120)["runs"])
    return [row["time"] - 1 for row in rows for _ in range(row["ir.flow"] or 0)]


def test_stays_are_fixed_or_gamma_and_keep_their_mean(run):
    assert stays(run, "stay: 7") == [7] * 4000
    fractional = stays(run, "stay: 2.25")
    assert set(fractional) == {2, 3}
    assert_mean(fractional, 2.25)
    spread = stays(run, "stay: 20, shape: 4")
    assert_mean(spread, 20)
    assert_mean([(stay - 20) ** 2 for stay in spread], 100 + 1 / 6)
    assert set(stays(run, "stay: 3, if: time > 10")) == {10}


def test_transmission_goes_by_layer_and_by_both_partners(run):
    model = """
states: [s, i]
transmissions:
  - {name: steady, layers: main, from: s, to: i, probability: 1, if: risk == 'high' & partner.risk == 'low'}
  - {name: fleeting, layers: [casual], from: s, to: i, probability: 0.5, acts: 2 * (age < 5)}
initial: {i.num: 100}
"""
    tables = run(model, "--nsteps", 5, layers=("main.json", "casual.json"))
    steady, fleeting = (rows_of(tables["transmissions"], layer=layer) for layer in (1, 2))
    assert {(int(row["infected"][1:]) % 4 == 0, int(row["infector"][1:]) % 4 == 0) for row in steady} == {
        (True, False)
    }
    assert 190 < max(int(row["infected"][1:]) for row in fleeting) < 200
    assert (sum(tables["outcomes"]["steady.flow"]), sum(tables["outcomes"]["fleeting.flow"])) == (
        len(steady),
        len(fleeting),
    )


def test_a_second_variable_changes_the_first_and_can_be_a_second_disease(run):
    model = """
states: {hiv: [s, i], sti: [s, i]}
transmissions:
  - {name: hiv, variable: hiv, from: s, to: i, probability: 1, if: sti == 'i'}
  - {name: sti, variable: sti, from: s, to: i, probability: 0.5}
counts: {both: hiv == 'i' & sti == 'i', hiv.only: hiv == 'i' & sti == 's'}
initial: {i.num: 100, sti.i.num: 20}
"""
    tables = run(model, "--nsteps", 10)
    assert set(tables["transmissions"]["disease"]) == {"hiv", "sti"}
    assert tables["outcomes"]["infections"] == tables["outcomes"]["hiv.flow"]
    assert all(row["both.num"] + row["hiv.only.num"] == row["i.num"] for row in rows_of(tables["runs"]))
    assert fmean(at(tables, "hiv.only.num", 10)) < fmean(at(tables, "hiv.only.num", 1))
    assert set(run(model, "--init", "sti.i.num=0", "--nsteps", 10)["outcomes"]["infections"]) == {0}


def test_people_age_into_categories_and_out_and_arrive_as_told(run):
    model = f"""
states: [s, i]
ageing: {{age: 10}}
derived:
  band: {{young: age < 3, old: TRUE}}
{QUIET}
departures: [{{name: retired, probability: age >= 10}}]
arrivals: [{{among: 4, probability: 1, set: {{age: 0, risk: {{high: 0.8, low: 0.2}}, status: i}}}}]
strata: [band, risk]
"""
    tables = run(model, "--nsim", 5, "--nsteps", 300)
    for row in rows_of(tables["runs"]):
        assert (row["num"], row["num.band.young"], row["i.num"]) == (
            400,
            120,
            min(400, 4 * (row["time"] - 1)),
        )
        assert row["time"] == 1 or row["a.flow.band.young"] == row["retired.flow.band.old"] == 4
    assert fmean(at(tables, "num.risk.high", 300)) == pytest.approx(320, abs=16)


def test_arrivals_otherwise_look_like_those_who_are_there(run):
    model = f"""
states: [s, i]
{QUIET}
departures: [{{probability: 0.5, if: risk == 'low' & time == 2}}]
arrivals: [{{probability: time == 3}}]
strata: risk
initial: {{i.num.risk.high: 100}}
"""
    tables = run(model, "--nsim", 40, "--nsteps", 3)
    assert set(at(tables, "i.num.risk.high", 3)) == {100}
    assert_mean(at(tables, "a.flow.risk.high", 3), 100)


def test_someone_whom_two_departures_take_counts_under_the_first(run):
    rules = "departures: [{name: one, probability: 0.5}, {name: two, probability: 0.5}]"
    tables = run(f"states: [s, i]\n{QUIET}{rules}\ninitial: {{i.num: 1}}", "--nsteps", 2)
    for column, expected in (("one.flow", 200), ("two.flow", 100), ("num", 100)):
        assert_mean(at(tables, column, 2), expected)


def test_a_table_by_age_need_cover_only_the_ages_reached(run):
    model = f"""
parameters: {{deaths: [0, 0.1]}}
states: [s, i]
ageing: {{age: 10}}
{QUIET}
departures: [{{probability: "deaths[1 + (age %/% 6)]"}}]
initial: {{i.num: 1}}
"""
    assert_mean(at(run(model, "--nsteps", 20), "d.flow", 2), 0.1 * 4 * 41)


def test_the_size_says_whom_formation_is_corrected_for(run):
    model = f"states: [s, i]\n{QUIET}arrivals: [{{probability: time == 2}}]\ninitial: {{i.num: 200}}\nsize: "
    assert_mean(at(run(model + "num", "--nsteps", 70), "edges", 70), 400)
    assert_mean(at(run(model + "i.num", "--nsteps", 70), "edges", 70), 800)


def test_a_layer_follows_a_category_of_the_degree_in_another(module_tiewise, run):
    """Only the single have one-off ties, so none of those can infect someone with a main partner."""
    write_data(module_tiewise.folder / "singles", {"love": ["single", "taken"] * 200})
    fit_network(module_tiewise, "steady.json", "singles", "edges", 140, 5)
    fit_network(module_tiewise, "once.json", "singles", "edges + nodefactor('love')", "50,0", 1)
    model = """
states: [s, i]
derived: {love: {single: degree.steady == 0, taken: TRUE}}
transmissions: [{layers: once, from: s, to: i, probability: 0.2}]
counts: {one: degree.steady == 1, two: degree.steady == 2, more: degree.steady > 2}
strata: love
initial: {i.num: 40}
"""
    tables = run(model, "--nsteps", 20, layers=("steady.json", "once.json"))
    assert sum(tables["outcomes"]["si.flow.love.single"]) > 500
    assert sum(tables["outcomes"]["si.flow.love.taken"]) == 0
    assert_mean(at(tables, "num.love.single", 20), 400 * math.exp(-0.7))
    assert_mean(at(tables, "one.num", 20), 400 * 0.7 * math.exp(-0.7))


def test_a_layer_sees_current_ages(module_tiewise, run):
    """Only those under 5 have ties, and after 50 steps no one is."""
    fit_network(module_tiewise, "youth.json", "people", "edges + nodefactor(~age >= 5)", "50,0", 1)
    model = f"states: [s, i]\nageing: {{age: 10}}\n{QUIET}initial: {{i.num: 1}}"
    tables = run(model, "--nsteps", 51, layers=("youth.json",))
    assert_mean(at(tables, "edges", 26), 50 * math.comb(100, 2) / math.comb(200, 2))
    assert set(at(tables, "edges", 51)) == {0}


BASE = """parameters:
  beta: 0.3
  gamma: 0.1
states: [s, i, r]
transmissions:
  - {from: s, to: i, probability: beta}
transitions:
  - from: i
    to: r
    probability: gamma
initial: {i.num: 10}
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "y: gamma",
            "y: gama",
            "line 10: There is no parameter, variable, attribute or count 'gama'. Did you mean 'gamma'?",
        ),
        ("y: gamma", "y: 0.1", "line 3: No rule uses the parameter 'gamma'"),
        ("[s, i, r]", "[s, i, r, v]", "line 4: No one can reach the state 'v'"),
        ("to: r", "to: rr", "line 9: status cannot be 'rr'"),
        ("to: r", "to: i", "cannot lead to a state that it starts from"),
        (
            "y: gamma",
            "y: 6 * gamma * duration",
            "line 10: At time 3 the rule 'ir' gives a probability of 1.2",
        ),
        ("y: gamma", "y: gamma * (risk == 'hihg')", "risk is never 'hihg'. Did you mean 'high'?"),
        ("y: gamma", "y: min(gamma, age)", "use pmin or pmax"),
        ("y: gamma", "y: gamma * partner.age", "Only a transmission has a partner"),
        ("y: gamma", "y: gamma * !(age > 5", "line 10"),
        ("y: gamma", "y: gamma\n    if: ! age > 5", "put quotes around an expression that starts with '!'"),
        ("gamma: 0.1", "gamma: [0.1, 0.2]", "must give one value for each person"),
        ("gamma: 0.1", "gamma:", "needs gamma"),
        ("gamma: 0.1", "gamma: 1/7", "line 3: gamma must be a number"),
        ("gamma: 0.1", "gamma: 0.1\n  time: 3", "'time' already means something else"),
        ("gamma: 0.1", "gamma: 0.1\n  age: 3", "line 4: The parameter 'age' would hide the nodes' column"),
        ("initial", "derived: {risk: 2}\ninitial", "The derived name 'risk' would hide the nodes' column"),
        ("y: beta", "y: pmin(beta, 1)", "put quotes around an expression that holds a comma"),
        ("y: beta", "y: beta, layers: casual", "There is no layer 'casual'"),
        ("y: beta", "y: beta, stay: 3", "a transmission has no key 'stay'"),
        ("    probability: gamma", "    stay: 3\n    probability: gamma", "either 'probability' or 'stay'"),
        ("transitions", "transitons", "Did you mean 'transitions'?"),
        ("initial", "derived: {a: b, b: 1}\ninitial", "only those above it"),
        ("initial", "derived: {band: {young: age < 3}}\ninitial", "none of the conditions of 'band'"),
        ("initial", "strata: age\ninitial", "Put it into categories"),
        (
            "initial",
            "arrivals: [{probability: 1, set: {risk: {high: 0.5}}}]\ninitial",
            "add up to 0.5, not 1",
        ),
        ("initial", "arrivals: [{probability: age}]\ninitial", "Only parameters, counts and time"),
        ("i.num", "e.num", "line 11: 'e.num' is not an initial count"),
    ],
)
def test_faults_in_a_model_are_named(module_tiewise, run, old, new, message):
    (module_tiewise.folder / "bad.yaml").write_text(BASE.replace(old, new))
    error = module_tiewise.error("netsim", "main.json", "--model", "bad.yaml", "--seed", 1)
    assert message in error


@pytest.mark.parametrize("name", [script.parent.name for script in sorted(EXAMPLES.glob("*/run.sh"))])
def test_an_example_runs_from_its_folder_and_its_scenario_averts_infections(tiewise, root, name):
    folder = shutil.copytree(root / "examples" / name, tiewise.folder / name)
    path = f"{tiewise.program.parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["./run.sh"], cwd=folder, env={**os.environ, "PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert json.loads((folder / "output" / f"{name}.json").read_text())["tables"]["averted"]["lower"][0] > 0
    assert "Infections averted" in (folder / "output" / "report.html").read_text()
