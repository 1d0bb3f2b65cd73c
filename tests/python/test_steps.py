"""netsim's on_step=."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tiewise

MODEL = {
    "parameters": {"beta": 0.3, "cure": np.array([0.05])},
    "states": ["s", "i"],
    "ageing": {"age": 4},
    "derived": {"band": {"young": "age < 30", "old": True}},
    "transmissions": [{"from": "s", "to": "i", "probability": "beta * partner.load"}],
    "transitions": [{"from": "i", "to": "s", "probability": "cure"}],
    "departures": [{"probability": 0.01}],
    "arrivals": [{"probability": 0.01, "set": {"age": 20}}],
    "counts": {"elder": "band == 'old'"},
    "initial": {"i.num": 20},
}


@pytest.fixture(scope="module")
def simulate():
    nodes = {"id": [f"p{k}" for k in range(120)], "age": [20, 40] * 60, "load": [1.0] * 120}
    nodes |= {"band": ["young", "old"] * 60, "town": ["a", "b", "c"] * 40}
    data = tiewise.Data(nodes=nodes)
    fit = tiewise.netest(data, "edges + nodefactor('band')", target_stats=[90, 120], duration=5, seed=1)
    return lambda model=MODEL, **more: tiewise.netsim(
        {"main": fit}, model=model, **{"nsim": 2, "nsteps": 20, "seed": 1} | more
    )


def runs(result, name="runs"):
    return result.tables[name].to_dict()


def test_a_function_sees_each_step_on_the_calling_thread_and_records_values(simulate):
    seen = []

    def watch(step):
        seen.append((step.scenario, step.run, step.time, threading.get_ident()))
        people, ties = step.people, step.ties["main"]
        assert len(set(people["id"])) == len(people["town"]) == step.counts["num"]
        step.records["infected"] = (people["status"] == "i").sum()
        step.records["young.ends"] = (people["band"][ties] == "young").sum() / 3

    result, plain = runs(simulate(on_step=watch, threads=2, show="infected")), runs(simulate())
    assert seen == [("base", run, time, threading.get_ident()) for run in (1, 2) for time in range(1, 21)]
    assert result.pop("infected") == plain["i.num"]
    assert np.mean(result.pop("young.ends")) == pytest.approx(40, rel=0.2)
    assert result == plain


def test_setting_a_parameter_is_as_a_scenario_that_starts_at_the_next_time(simulate):
    def relax(step):
        if step.time == 7:
            step.parameters["beta"] = 2 * step.parameters["beta"]

    scenario = {".scenario.id": ["base"], ".at": [8], "beta": [0.6]}
    assert runs(simulate(on_step=relax)) == runs(simulate(scenarios=scenario)) != runs(simulate())


def test_setting_an_attribute_is_as_a_rule_that_says_the_same(simulate):
    def fade(step):
        step.people["load"] = 1 / (1 + step.people["age"] / 10 + step.people["status.duration"])

    rule = {
        "from": "s",
        "to": "i",
        "probability": "beta * (1 / (1 + (partner.age - 0.25) / 10 + (partner.duration - 1)))",
    }
    written = runs(simulate(MODEL | {"transmissions": [rule]}), "transmissions")
    assert runs(simulate(on_step=fade), "transmissions") == written and len(written["time"]) > 3


def test_states_and_ages_that_are_set_reach_the_counts_the_rules_and_the_layers(simulate):
    def intervene(step):
        if step.time == 5:
            step.people["status"] = np.where(step.people["town"] == "a", "immune", "s")
            step.people["age"] = 60

    model = MODEL | {"states": ["s", "i", "immune"], "arrivals": [{"probability": 0}]}
    result = simulate(model, on_step=intervene, nsteps=40)
    means = runs(result, "epidemic")
    assert means["i.num"][3] > 0 == sum(means["i.num"][4:]) and means["immune.num"][4] > 30
    assert means["elder.num"][4:] == means["num"][4:]
    assert runs(result, "drift")["mean"][1] == 0 and runs(result, "drift")["drifts"] == [True, True]


@pytest.mark.parametrize(
    ("part", "name", "value", "message"),
    [
        ("people", "stauts", "s", "Did you mean 'status'"),
        ("people", "status", "x", "status cannot be x; it is one of s, i"),
        ("people", "status", ["s", "i"], "each of the 120 people"),
        ("people", "band", "old", "follows from other things"),
        ("people", "age", -1, "age cannot be -1"),
        ("people", "load", "high", "takes numbers"),
        ("people", "id", "me", "keep their ids"),
        ("parameters", "beta", float("nan"), "must be a number"),
        ("counts", "num", 3, "Only people, parameters and records"),
        ("records", "i.num", 1, "already means something else"),
        ("records", "pair", [1, 2], "takes one number"),
    ],
)
def test_a_wrong_change_is_an_error_and_changes_nothing(simulate, part, name, value, message):
    def attempt(step):
        if step.time == 1:
            with pytest.raises(tiewise.InputError, match=message):
                getattr(step, part)[name] = value

    assert runs(simulate(on_step=attempt)) == runs(simulate())


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_error_or_ctrl_c_reaches_the_caller_and_the_checkpoint_resumes(simulate, error):
    kept, times = [], []

    def change(step):
        times.append(step.time)
        step.people["load"] = step.people["load"] * 0.97
        step.parameters["cure"] = step.parameters["cure"] * 1.05
        step.records["cure"] = step.parameters["cure"]

    def fail(step):
        change(step)
        kept.append(step)
        if (step.run, step.time) == (2, 12):
            signal.raise_signal(signal.SIGINT) if error is KeyboardInterrupt else 1 / 0

    threads = threading.active_count()
    with pytest.raises(error):
        simulate(on_step=fail, checkpoint="kept", checkpoint_every=0)
    assert threading.active_count() == threads
    with pytest.raises(tiewise.InputError, match="only until"):
        kept[-1].people["status"]
    times.clear()
    with pytest.warns(tiewise.TiewiseWarning, match="2 of the 2 runs are taken from checkpoints"):
        resumed = simulate(on_step=change, checkpoint="kept")
    assert times == [*range(12, 21)]
    whole = simulate(on_step=change)
    assert all(runs(resumed, name) == runs(whole, name) for name in ("runs", "transmissions", "drift"))


def test_parts_on_an_executor_keep_their_records_and_states(simulate):
    def record(step):
        step.records["age"] = step.people["age"].mean()
        step.records[f"run{step.run}"] = step.time

    with ThreadPoolExecutor(2) as pool:
        merged = simulate(on_step=record, executor=pool, shards=3, save_state="states")
    whole = simulate(on_step=record)
    assert all(runs(merged, name) == runs(whole, name) for name in ("runs", "bands", "measures"))
    assert (
        runs(simulate(from_state="states", nsteps=30))["i.num"][10] == runs(simulate(nsteps=30))["i.num"][29]
    )


def test_layers_may_be_a_list_or_a_dict_of_saved_fits():
    fit = tiewise.netest("flomarriage", "edges", duration=5, seed=1, out="main.json")
    fit.save("other.json")
    call = {"param": {"inf.prob": 0.5}, "init": {"i.num": 2}, "nsteps": 9, "seed": 1}
    named = tiewise.netsim({"a": "main.json", "b": fit}, **call)
    listed = tiewise.netsim(["main.json", "other.json"], **call)
    assert runs(named) == runs(listed)
    assert named.tables["drift"].tolist("layer") == ["a", "b"]
