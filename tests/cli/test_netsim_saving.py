"""netsim's saved states and checkpoints."""

import json
import random
import shutil
import signal
import subprocess
import time
from statistics import fmean

import pytest
from checksums import signed
from outbreaks import fit_network, rows_of, write_data

MODEL = """
parameters: {beta: 0.3, deaths: 0.01, births: 0.03}
states: {status: [s, e, i], care: [no, yes]}
ageing: {age: 10}
derived:
  band: {young: age < 5, old: TRUE}
  paired: {single: degree.main == 0, coupled: TRUE}
transmissions: [{from: s, to: e, by: i, probability: "beta * ifelse(risk == 'high', 1, 0.5)"}]
transitions:
  - {from: e, to: i, stay: 6, shape: 2}
  - {from: i, to: s, probability: 0.05 + ei.flow / 1000}
  - {from: no, to: yes, probability: 0.1, if: status == 'i' & status.duration > 2}
departures: [{probability: deaths}]
arrivals: [{probability: births, set: {age: 0}}]
strata: band
initial: {i.num: 20}
"""
LAYERS = {
    "main": [
        "edges + nodematch('band') + concurrent",
        "70,50,15",
        "6,12",
        "--dissolution",
        "edges + nodematch('band')",
    ],
    "capped": ["edges + absdiff('age')", "60,120", 4, "--constraints", "bd(maxout=2)"],
    "closing": ["edges + gwesp(0.2, fixed=TRUE)", "100,20", 8],
    "once": ["edges + nodefactor('paired')", "40,50", 1],
}
CALL = ["netsim", *(f"{name}.json" for name in LAYERS), "--model", "model.yaml", "--seed", 1]
SIS = ["--type", "SIS", "--param", "inf.prob=0.5,0.2", "--param", "rec.rate=0.1"]


@pytest.fixture(scope="module")
def run(module_tiewise):
    """Four layers, which between them use every list and table that a layer keeps."""
    ages = [k % 100 / 10 for k in range(200)]
    columns = {"risk": ["high", "low"] * 100, "age": ages, "paired": ["single", "coupled"] * 100}
    write_data(
        module_tiewise.folder / "people", columns | {"band": ["young" if age < 5 else "old" for age in ages]}
    )
    for name, words in LAYERS.items():
        fit_network(module_tiewise, f"{name}.json", "people", *words)
    (module_tiewise.folder / "model.yaml").write_text(MODEL)
    module_tiewise(*CALL, "--nsim", 2, "--nsteps", 20, "--save-state", "burnt")
    return module_tiewise


def after(tables, start):
    names = [name for name in ("runs", "network_runs", "transmissions") if name in tables]
    return {name: [row for row in rows_of(tables[name]) if row["time"] > start] for name in names}


def assert_goes_on(run, call, first, start, folder):
    common = ["--nsim", 2, "--track-every", 5]
    whole = run.json(*call, *first, *common, "--nsteps", start + 25)["tables"]
    run(*call, *first, *common, "--nsteps", start, "--save-state", folder)
    rest = run.json(*call, *common, "--nsteps", start + 25, "--from-state", folder)["tables"]
    assert after(rest, start) == after(whole, start) and after(rest, start)["transmissions"]
    kept = [name for name in rest["runs"] if not name.endswith(".flow") and ".flow." not in name]
    for ours, theirs in zip(
        rows_of(rest["runs"], time=start), rows_of(whole["runs"], time=start), strict=True
    ):
        assert [ours[name] for name in kept] == [theirs[name] for name in kept]


@pytest.mark.parametrize("start", [1, 33])
@pytest.mark.parametrize("rates", [(0.01, 0.03), (0.03, 0.01), (0, 0)])
def test_runs_go_on_from_their_states_as_if_they_had_not_stopped(run, tmp_path, start, rates):
    call = [*CALL, "--param", f"deaths={rates[0]}", "--param", f"births={rates[1]}"]
    assert_goes_on(run, call, [], start, tmp_path / "states")


def test_a_preset_goes_on_from_its_state_on_fitted_and_observed_ties(run, tmp_path):
    spells = [(k, (k + gap) % 60, gap * 3, gap * 3 + 9) for k in range(60) for gap in range(1, 12)]
    observed = write_data(tmp_path / "observed", {"x": range(60)}, spells)
    for network, start, more in (("closing.json", 1, []), (observed, 11, ["--param", "di.rate=0.02"])):
        call = ["netsim", network, *SIS, *more, "--seed", 4]
        assert_goes_on(run, call, ["--init", "i.num=15"], start, tmp_path / "states")


def test_scenarios_start_from_one_state_and_are_summed_up_from_there(run):
    (run.folder / "scenarios.csv").write_text(".scenario.id,.at,beta\nusual,0,\nsafe,26,0\n")
    call = [*CALL, "--from-state", "burnt", "--scenarios", "scenarios.csv", "--nsteps", 40]
    whole = run.json(*call, "--out", "study.json")
    tables = whole["tables"]
    assert (whole["values"]["nsim"], whole["values"]["first_time"]) == (2, 20)
    assert tables["epidemic"]["time"] == [*range(20, 41)] * 2 and min(tables["outcomes"]["peak_time"]) >= 20
    usual, safe = (rows_of(tables["epidemic"], scenario=name) for name in ("usual", "safe"))
    assert [row["se.flow"] for row in safe] == [row["se.flow"] for row in usual[:6]] + [0] * 15
    assert tables["averted"]["averted"] == [sum(row["se.flow"] for row in usual[6:])]
    assert "Time 20 is the initial state" in run.text("report", "study.json")
    assert "saved states at time 20" in run.text(*call, "--figure", "tree", "--plot", "tree.svg")
    for part in (1, 2):
        run(*call, "--shard", f"{part}/2", "--out", f"part{part}.json")
    assert run.json("merge", "part1.json", "part2.json")["tables"] == tables


def test_another_seed_parts_the_runs_but_keeps_the_draws_and_the_stays_in_hand(run):
    model = """
    parameters: {weeks: 30, unused: 0}
    states: [s, i, r]
    transmissions: [{from: s, to: i, probability: unused}]
    transitions: [{from: i, to: r, stay: weeks, shape: 2}]
    initial: {i.num: 200}
    """
    (run.folder / "stays.yaml").write_text(model)
    call = ["netsim", "closing.json", "--model", "stays.yaml", "--random-param", "weeks=uniform(20,40)"]
    whole = run.json(*call, "--nsim", 2, "--nsteps", 50, "--seed", 1)["tables"]
    run(*call, "--nsim", 2, "--nsteps", 20, "--seed", 1, "--save-state", "first")
    run(*call, "--nsteps", 30, "--seed", 2, "--from-state", "first", "--save-state", "second")
    result = run.json(*call, "--nsim", 4, "--nsteps", 50, "--seed", 3, "--from-state", "second")
    assert result["tables"]["draws"]["weeks"] == whole["draws"]["weeks"] * 2
    ours, theirs = after(result["tables"], 30)["runs"], after(whole, 30)["runs"] * 2
    assert [row["r.num"] for row in ours] == [row["r.num"] for row in theirs]
    assert [row["edges"] for row in ours[:40]] != [row["edges"] for row in ours[40:]]
    assert any("4 runs share 2 states" in note for note in result["notes"])


def test_a_later_model_may_add_variables_and_change_parameters(run):
    more = MODEL.replace("care: [no, yes]", "care: [no, yes], shot: [none, had]")
    more = more.replace("departures", "  - {from: none, to: had, probability: 0.5}\ndepartures")
    (run.folder / "more.yaml").write_text(more + "counts: {alone: degree.capped == 0}\n")
    call = [word if word != "model.yaml" else "more.yaml" for word in CALL]
    result = run.json(*call, "--from-state", "burnt", "--nsteps", 22, "--param", "beta=0.1")
    first, second = (rows_of(result["tables"]["runs"], time=time) for time in (20, 21))
    assert all(row["shot.none.num"] == row["num"] > row["alone.num"] > 0 for row in first)
    assert fmean(row["shot.had.num"] / row["num"] for row in second) == pytest.approx(0.5, abs=0.1)
    assert "not as the burn-in left them: beta." in result["notes"][0]


def test_a_killed_call_resumes_on_other_threads_with_the_same_result(run, tmp_path):
    (run.folder / "late.csv").write_text(".scenario.id,.at,beta\nusual,0,\nsafe,3,0.1\nsafe,50,0.2\n")
    call = [*CALL, "--scenarios", "late.csv", "--nsim", 2, "--nsteps", 60]
    words = [run.program, *call, "--checkpoint", tmp_path / "kept", "--checkpoint-every", 0, "--threads", 2]
    with subprocess.Popen(list(map(str, words)), cwd=run.folder, stdout=subprocess.DEVNULL) as process:
        while not (tmp_path / "kept" / "checkpoint-2-1.json").exists() and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(signal.SIGKILL)
    saved = [json.loads(file.read_text()) for file in (tmp_path / "kept").glob("checkpoint-*.json")]
    assert any("people" in one["tables"] for one in saved), "no run was left half way"
    whole = run.json(*call)["tables"]
    for threads in (3, 1):
        assert run.json(*call, "--checkpoint", tmp_path / "kept", "--threads", threads)["tables"] == whole
    for change in (["--param", "deaths=0.02"], ["--init", "i.num=3"], ["--trees", 1]):
        assert "checkpoint of another call" in run.error(*call, *change, "--checkpoint", tmp_path / "kept")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--from-state", "burnt", "--nsteps", 20], "For 100 more steps, give --nsteps 120"),
        (["--from-state", "burnt", "--init", "i.num=1"], "leave out --init"),
        (["--from-state", "burnt", "--save-state", "burnt/"], "would replace the states"),
        (["--from-state", "people"], "there is no people/state-1.json"),
        (["--from-state", "burnt", "--out", "burnt/state-2.json"], "state-2.json"),
        (["--save-state", "model.yaml"], "model.yaml"),
        (["--save-state", "two", "--scenarios", "two.csv"], "takes one scenario"),
        (["--checkpoint-every", 5], "needs --checkpoint"),
        (["--on-step", "f"], "only from Python, R or C"),
    ],
)
def test_calls_that_cannot_save_or_start_are_refused(run, words, message):
    (run.folder / "two.csv").write_text(".scenario.id,.at,beta\na,0,\nb,0,0\n")
    assert message in run.error(*CALL, *words)


def test_layers_that_swap_names_lose_their_checkpoints_and_have_their_degrees_counted_again(run, tmp_path):
    swapped = [tmp_path / "capped.json", tmp_path / "main.json"]
    for name, copy in zip(("main.json", "capped.json"), swapped, strict=True):
        shutil.copy(run.folder / name, copy)
    (tmp_path / "alone.yaml").write_text(MODEL + "counts: {a: degree.main == 0, b: degree.capped == 0}\n")
    options = ["--model", tmp_path / "alone.yaml", "--seed", 1, "--nsim", 1]
    saving = [*options, "--nsteps", 5, "--save-state", tmp_path / "states", "--checkpoint", tmp_path / "kept"]
    before = run.json("netsim", "main.json", "capped.json", *saving)["tables"]["runs"]
    assert "checkpoint of another call" in run.error("netsim", *swapped, *saving)
    later = run.json("netsim", *swapped, *options, "--from-state", tmp_path / "states")["tables"]["runs"]
    assert later["a.num"][0] == before["b.num"][-1] != before["a.num"][-1] == later["b.num"][0]


def test_finished_checkpoints_do_not_leave_states_missing_or_stale(run, tmp_path):
    call = [*CALL, "--nsim", 1, "--nsteps", 4, "--save-state"]
    run(*call, tmp_path / "stale", "--param", "beta=0.9")
    folders = [tmp_path / name for name in ("first", "missing", "stale")]
    for folder in folders:
        run(*call, folder, "--checkpoint", tmp_path / "kept")
    assert len({(folder / "state-1.json").read_text() for folder in folders}) == 1


def test_a_value_that_a_layer_was_not_fitted_on_is_refused_with_the_time_and_the_layer(run):
    (run.folder / "baby.yaml").write_text(MODEL.replace("old: TRUE", "old: time < 3, elder: TRUE"))
    message = run.error(*CALL[:5], "--model", "baby.yaml", "--seed", 1)
    assert "At time 3, in the layer main: Someone has a value of 'band'" in message


def test_states_of_other_networks_or_states_are_refused(run):
    assert "other people or networks" in run.error("netsim", "main.json", *CALL[5:], "--from-state", "burnt")
    (run.folder / "renamed.yaml").write_text(MODEL.replace("yes", "on"))
    message = run.error(*CALL[:5], "--model", "renamed.yaml", "--from-state", "burnt")
    assert "burnt/state-1.json: care cannot be yes; it is one of no, on" in message
    assert "needs a seed" in run.error(*CALL[:-2], "--checkpoint", "kept")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "Save the states again"),
        (lambda text: text.replace('"high"', '"low"', 1), "damaged, edited or renamed"),
        (lambda text: text.replace('"snapshot_format": 1', '"snapshot_format": 2'), "newer tiewise"),
        (lambda text: None, "did not finish"),
    ],
)
def test_a_damaged_state_is_refused(run, tmp_path, damage, message):
    file = shutil.copytree(run.folder / "burnt", tmp_path / "states") / "state-2.json"
    text = damage(json.dumps(json.loads(file.read_text())))
    file.unlink() if text is None else file.write_text(text)
    assert message in run.error(*CALL, "--from-state", file.parent, "--nsteps", 22)


def test_a_state_and_a_checkpoint_of_the_first_format_still_open(tiewise, data_folder):
    """Never write these files again."""
    shutil.copytree(data_folder / "snapshots", tiewise.folder, dirs_exist_ok=True)
    call = ["netsim", "fit.json", "--model", "model.yaml", "--nsim", 1, "--nsteps", 40, "--seed", 1]
    state = json.loads((tiewise.folder / "states" / "state-1.json").read_text())["tables"]
    runs = tiewise.json(*call, "--from-state", "states")["tables"]["runs"]
    assert runs["time"][0] == 10 and runs["i.num"][0] == state["people"]["status"].count("i") > 0
    kept = json.loads((tiewise.folder / "kept" / "checkpoint-1-1.json").read_text())["tables"]["counts"]
    runs = tiewise.json(*call, "--checkpoint", "kept")["tables"]["runs"]
    assert 1 < len(kept["num"]) < 40 and all(runs[name][: len(kept[name])] == kept[name] for name in kept)


def test_runs_that_were_saved_with_a_parameter_named_like_a_column_go_on(tiewise, data_folder):
    """Never write these files again."""
    shutil.copytree(data_folder / "snapshots", tiewise.folder, dirs_exist_ok=True)
    call = ["netsim", "fit.json", "--model", "hiding/model.yaml", "--nsim", 1, "--seed", 1]
    kept = json.loads((tiewise.folder / "hiding/kept/checkpoint-1-1.json").read_text())["tables"]["counts"]
    resumed = tiewise.json(
        *call, "--nsteps", 5, "--checkpoint", "hiding/kept", "--save-state", "hiding/states"
    )
    assert resumed["tables"]["runs"]["i.num"] == kept["i.num"]
    later = tiewise.json(*call, "--nsteps", 9, "--from-state", "hiding/states")
    assert later["tables"]["runs"]["i.num"][0] == kept["i.num"][-1]
    assert "'age' would hide the nodes' column" in tiewise.error(*call, "--checkpoint", "fresh")


def test_wrong_numbers_under_a_right_checksum_are_refused_or_harmless(tiewise, data_folder):
    shutil.copytree(data_folder / "snapshots", tiewise.folder, dirs_exist_ok=True)
    call = ["netsim", "fit.json", "--model", "model.yaml", "--nsim", 1, "--nsteps", 40, "--seed", 1]
    file = tiewise.folder / "kept" / "checkpoint-1-1.json"
    text = file.read_text()
    assert signed(json.loads(text)) == json.loads(text)
    chance = random.Random(1)
    statuses = []
    for name, table in json.loads(text)["tables"].items():
        for column, cells in table.items():
            if cells and name != "parameters" and not isinstance(cells[0], str):
                damaged = json.loads(text)
                wrong = chance.choice([None, -1, 0, 1, 23, 1000, 10**12, cells[0]])
                damaged["tables"][name][column][chance.randrange(len(cells))] = wrong
                file.write_text(json.dumps(signed(damaged)))
                done = tiewise.run(*call, "--checkpoint", "kept", status=None)
                assert done.returncode == 0 or (done.returncode == 2 and file.name in done.stderr), (
                    name,
                    column,
                    wrong,
                )
                statuses.append(done.returncode)
    assert statuses.count(2) > 10
