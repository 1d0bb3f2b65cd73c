"""The networks' statistics during an epidemic."""

import json

import pytest
from outbreaks import fit_network, rows_of, write_data

FORMULA = "edges + nodefactor('status') + degree(0:1, by='risk') + gwesp(0.3, fixed=TRUE)"
MODEL = """
parameters: {beta: 0, deaths: 0, births: 0}
states: [s, i]
transmissions: [{from: s, to: i, probability: beta}]
departures: [{probability: deaths}]
arrivals: [{probability: births}]
"""


@pytest.fixture(scope="module")
def run(module_tiewise):
    write_data(module_tiewise.folder / "people", {"risk": ["high", "low"] * 200, "status": "issss" * 80})
    fit_network(module_tiewise, "rich.json", "people", FORMULA, "200,320,80,70,70,75,15", 20)
    fit_network(module_tiewise, "plain.json", "people", "edges + nodefactor('status')", "300,480", 10)
    (module_tiewise.folder / "model.yaml").write_text(MODEL)
    return module_tiewise


def netsim(layer, *words, **rates):
    given = [f"--param={name}={value}" for name, value in rates.items()]
    return ["netsim", layer, "--model", "model.yaml", *given, *words, "--seed", 1]


def test_tracked_statistics_are_those_of_the_ties_and_people_at_that_time(run):
    """No one changes in the last step, so its saved state is the network that was measured."""
    (run.folder / "stop.csv").write_text(".scenario.id,.at,beta,deaths,births\none,30,0,0,0\n")
    words = ["--scenarios", "stop.csv", "--nsim", 1, "--nsteps", 30, "--save-state", "states"]
    tables = run.json(*netsim("rich.json", *words, beta=0.05, deaths=0.01, births=0.03))["tables"]
    state = json.loads((run.folder / "states" / "state-1.json").read_text())["tables"]
    slots, vacated = state["places"]["slot"], state["layer1.slots"]["vacated"]
    ties = [
        f"{tie['from']},{tie['to']}\n"
        for tie in rows_of(state["layer1.ties"])
        if all(vacated[tie[end]] is None or tie["onset"] > vacated[tie[end]] for end in ("from", "to"))
    ]
    nodes = zip(slots, state["people"]["risk"], state["people"]["status"], strict=True)
    (run.folder / "nodes.csv").write_text("id,risk,status\n" + "".join(f"{a},{b},{c}\n" for a, b, c in nodes))
    (run.folder / "ties.csv").write_text("from,to\n" + "".join(ties))
    counted = run.json("stats", "ties.csv", FORMULA, "--nodes", "nodes.csv", "--undirected")["tables"][
        "statistics"
    ]
    tracked = rows_of(tables["network"], time=30)
    assert [row["term"] for row in tracked] == counted["term"] and len(slots) > 600
    assert [row["mean"] * len(slots) / 400 for row in tracked] == pytest.approx(counted["value"])


def test_drift_is_reported_where_an_epidemic_moves_a_statistic_and_not_for_growth(run):
    calm = run.json(*netsim("plain.json", births=0.002))
    assert calm["tables"]["drift"]["drifts"] == [False, False] and not calm["notes"]
    assert calm["tables"]["epidemic"]["edges"][-1] > 340
    spreading = netsim("plain.json", "--out", "spread.json", beta=0.03)
    text = run.text(*spreading)
    assert "1 of 2 drift from their targets" in text and "The layer plain drifts" in text
    drift = json.loads((run.folder / "spread.json").read_text())["tables"]["drift"]
    assert drift["drifts"] == [False, True] and drift["pct_diff"][1] < -30
    page = run.text("report", "spread.json")
    assert "The layer plain drifts" in page and "plain: nodefactor.status.s" in page


def test_tracking_changes_no_run(run):
    results = [
        run.json(
            *netsim("rich.json", "--nsim", 2, "--nsteps", 20, "--track-every", every, beta=0.1, births=0.02)
        )
        for every in (0, 1)
    ]
    assert results[0]["tables"]["runs"] == results[1]["tables"]["runs"]
    assert "drift" not in results[0]["tables"]
    assert results[1]["tables"]["network_runs"]["time"] == [*range(2, 21)] * 2
