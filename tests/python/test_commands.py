"""Every command is there, with the program's names and numbers."""

import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tiewise


def same(result, printed):
    """Apart from the line that repeats the call, which names inputs in memory differently."""
    own = json.loads(result.to_json())
    for one in (own, printed):
        one["values"].pop("command", None)
    assert (own["values"], own["tables"]) == (printed["values"], printed["tables"])


def test_every_command_and_option_is_there(command):
    options = command("help")["tables"]["options"]
    for name, option, group in zip(options["command"], options["option"], options["group"], strict=True):
        if name != "datasets" and group != "printing":
            function = getattr(tiewise, "import_" if name == "import" else name)
            assert option in inspect.signature(function).parameters
            assert f"{option}=" in function.__doc__
    assert tiewise.datasets.names() == command("datasets")["tables"]["datasets"]["name"]


def test_the_stubs_are_current(root, program):
    subprocess.run([sys.executable, root / "scripts" / "python_stubs.py", program, "fresh"], check=True)
    stubs = root / "python" / "tiewise" / "_commands.pyi"
    assert stubs.read_text() == Path("fresh").read_text(), "run `make reference`"


def test_the_examples_of_the_page_run(root):
    blocks = re.findall(r"^```python\n(.*?)^```", (root / "docs" / "python.md").read_text(), re.M | re.S)
    names = {}
    exec("".join(blocks), names)
    assert names["closure"].converged


@pytest.mark.filterwarnings("ignore::tiewise.TiewiseWarning")
def test_the_tutorial_runs(root):
    Path("examples").symlink_to(root / "examples")
    exec(re.search(r"^```python\n(.*?)^```", (root / "docs" / "tutorial.md").read_text(), re.M | re.S)[1], {})
    assert "nodematch.Year" in Path("models.rtf").read_text()


def test_an_ergm_is_the_commands(command, fit):
    same(fit, command("ergm", "flomarriage", fit.formula, "--seed", 1, "--out", "fit.json"))
    same(fit.gof(20, seed=2), {**command("gof", "fit.json", "--nsim", 20, "--seed", 2)})
    same(tiewise.simulate(fit, seed=3), command("simulate", "fit.json", "--seed", 3))
    same(fit.test(wald=[2, "triangle"], seed=1), command("test", "fit.json", "--wald=2,triangle", "--seed=1"))


def test_an_actor_oriented_model_is_the_commands(command):
    formulas = ["friendship ~ density + recip + simX('alcohol')", "alcohol ~ linear + quad"]
    stored = tiewise.Data("classroom")
    drinks = np.stack([stored.nodes[f"alcohol{k}"] for k in (1, 2, 3)], axis=1)
    waves = np.stack([wave.to_numpy() for wave in stored.waves()])
    panel = tiewise.Data(networks={"friendship": waves}, behaviors={"alcohol": drinks})
    fit = tiewise.saom(panel, formulas, seed=1)
    assert (
        json.loads(fit.to_json())["tables"] == command("saom", "classroom", *formulas, "--seed", 1)["tables"]
    )
    panels = fit.simulate(2, seed=1)
    assert len(list(panels)) == 2
    assert (panels[1].waves()[0].as_given() == waves[0]).all()
    assert (panels[1].waves()[2].as_given() != waves[2]).any()
    assert tiewise.simulate(fit, nsim=5, output="stats").shape[0] == 5


def test_an_epidemic_is_the_commands(command):
    model = tiewise.netest(
        tiewise.Data(nodes={"id": range(300)}), "edges", target_stats=[99], duration=20, seed=1
    )
    model.save("network.json")
    scenarios = pd.DataFrame({".scenario.id": ["base", "less"], ".at": [1, 1], "inf.prob": [0.5, 0.125]})
    scenarios.to_csv("scenarios.csv", index=False)
    param = {"inf.prob": 0.3, "rec.rate": [0.01, 0.1]}
    options = {"param": param, "init": {"i.num": 9}, "scenarios": scenarios}
    run = tiewise.netsim({"network": model}, type="SIR", nsteps=9, seed=1, **options)
    words = "--type SIR --param inf.prob=0.3 --param rec.rate=0.01,0.1 --init i.num=9 --nsteps 9 --seed 1"
    printed = command("netsim", "network.json", *words.split(), "--scenarios", "scenarios.csv")
    assert json.loads(run.to_json())["tables"] == printed["tables"]
    assert "<svg" in run.plot().to_svg() and "<html" in tiewise.report(run).to_html()


def test_a_disease_model_may_be_a_dict(command):
    caught = {"from": "s", "to": "i", "by": "i", "probability": "0.01 * sqrt(wealth)"}
    model = {"title": "SI", "states": ["s", "i"], "transmissions": [caught], "initial": {"i.num": 3}}
    Path("model.yaml").write_text(json.dumps(model))
    run = tiewise.netsim("flomarriage", model=model, nsteps=5, seed=1)
    printed = command("netsim", "flomarriage", "--model=model.yaml", "--nsteps=5", "--seed=1")
    assert json.loads(run.to_json())["tables"] == printed["tables"]


def test_ergmx_spellings(command):
    mple = tiewise.ergm("flomarriage", formula="edges + triangle", estimate="MPLE", eval_loglik=False)
    same(
        mple,
        command(
            "ergm", "flomarriage", "edges + triangle", "--method=mple", "--no-loglik", "--seed", mple.seed
        ),
    )
    by_name = tiewise.simulate("flomarriage", "edges + triangle", {"triangle": 0.2, "edges": -2}, 7, seed=1)
    in_order = tiewise.simulate("flomarriage", "edges + triangle", [-2, 0.2], 7, seed=1, output="stats")
    assert in_order.shape == (7, 2) and (by_name.stats == in_order).all()
    assert tiewise.summary_stats("flomarriage", "edges + triangle") == {"edges": 20, "triangle": 3}


def test_lists_take_infinities_names_and_numpy_values():
    fit = tiewise.ergm(
        "flomarriage", "edges + offset(degree(9))", offset_coef=np.array([-np.inf]), seed=np.int64(1)
    )
    assert fit.offset == {"edges": False, "offset(degree9)": True} and fit.params[1] == -np.inf
    targets = pd.Series({"nodecov.wealth": 2168.0, "edges": 20})
    matched = tiewise.ergm("flomarriage", "edges + nodecov('wealth')", target_stats=targets)
    assert matched.params == pytest.approx([-2.594929, 0.010546], abs=1e-5)


def test_groups_are_fitted_each_and_combined():
    waves = tiewise.Data("samplk").waves()
    groups = tiewise.Data(groups={f"class {k}/a": wave.to_networkx() for k, wave in enumerate(waves)})
    fits = tiewise.ergm(groups, "edges", each=True)
    assert fits["class 1/a"].coef["edges"] == pytest.approx(np.log(57 / (18 * 17 - 57)))
    assert list(fits["class 1/a"].simulate()[0]) == waves[1].ids
    from_frame = tiewise.meta(fits.coefficients.to_frame()[["group", "term", "estimate", "std_error"]])
    assert fits.meta().meta.to_dict() == from_frame.meta.to_dict()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"metod": "mple"}, "Did you mean '--method'"),
        ({"method": "exact"}, "mle"),
        ({"seed": 1.5}, "seed"),
        ({"no_loglik": "perhaps"}, "no-loglik"),
        ({"json": True}, "to_json"),
        ({"constraints": "bd(maxout=9)\0"}, "NUL"),
        ({"start": tiewise.describe("flomarriage")}, "not a fit"),
    ],
)
def test_bad_options_are_input_errors(options, words):
    with pytest.raises(tiewise.InputError, match=words):
        tiewise.ergm("flomarriage", "edges", **options)


def test_other_failures_have_their_types(fit):
    with pytest.raises(tiewise.InputError, match="Did you mean 'ergm'"):
        tiewise.run("ergn")
    with pytest.raises(tiewise.RefusedError):
        fit.save("/dev/full")
    with pytest.raises(tiewise.NoEstimateError) as caught:
        tiewise.ergm(
            "faux.mesa.high", "edges + gwesp(0.25, fixed=TRUE)", time_limit=0.3, mc_error=0.001, seed=1
        )
    assert caught.value.state.converged is False
    assert caught.value.state.diagnose().converged is False
    with pytest.raises(tiewise.NoEstimateError, match="not converged"):
        caught.value.state.gof()
