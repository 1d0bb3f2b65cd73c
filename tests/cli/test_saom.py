"""Fitting actor-oriented models."""

import json
import math
import random

import pytest
from panels import evolve, logit_choice, mean_and_variance, write_panel

MODEL = "liking ~ density + recip + transTrip"
SIZE = 60
FORMULAS = ("net ~ density + recip + transTrip + simX('z')", "z ~ linear + quad + avAlt('net')")
TRUTH = [-2.2, 1.8, 0.25, 1.2, 0.1, -0.35, 0.9]


def draw_waves(rng, waves):
    """Selection and influence on a behaviour from 0 to 4, one ministep at a time."""
    named = [set(rng.sample([j for j in range(SIZE) if j != i], 3)) for i in range(SIZE)]
    scores = [rng.randrange(5) for _ in range(SIZE)]
    for _ in range(waves):
        time = 0
        while (time := time + rng.expovariate(SIZE * 5.5)) < 1:
            i = rng.randrange(SIZE)
            if rng.random() < 4 / 5.5:
                options = [(set(), 0)]
                for j in set(range(SIZE)) - {i}:
                    paths = sum(j in named[k] for k in named[i]) + len(named[i] & named[j])
                    changes = (1, i in named[j], paths, 1 - abs(scores[i] - scores[j]) / 4 - 0.68)
                    gain = sum(a * b for a, b in zip(TRUTH, changes, strict=False))
                    options.append(({j}, -gain if j in named[i] else gain))
                named[i] ^= rng.choices(*zip(*logit_choice(options), strict=True))[0]
            else:
                pull = sum(scores[j] - 2 for j in named[i]) / max(len(named[i]), 1)
                near = [z for z in range(5) if abs(z - scores[i]) <= 1]
                options = [(z, (z - 2) * (TRUTH[4] + TRUTH[5] * (z - 2) + TRUTH[6] * pull)) for z in near]
                scores[i] = rng.choices(*zip(*logit_choice(options), strict=True))[0]
        yield {(i, j) for i in range(SIZE) for j in named[i]}, list(scores)


@pytest.fixture(scope="module")
def panel(module_tiewise):
    ties, scores = zip(*draw_waves(random.Random(1), 4), strict=True)
    attributes = {"sex": ["F", "M"] * (SIZE // 2), "same": [3] * SIZE, "town": ["a", "b", "c"] * (SIZE // 3)}
    return write_panel(
        module_tiewise.folder / "panel", SIZE, {"net": ("directed", ties)}, {"z": scores}, attributes
    )


@pytest.mark.parametrize("conditional", ["none", "net"])
def test_known_coefficients_are_recovered(tiewise, panel, conditional):
    fit = tiewise.json("saom", panel, *FORMULAS, "--conditional", conditional, "--seed", 1)
    effects, rates = fit["tables"]["coefficients"], fit["tables"]["rates"]
    assert fit["values"]["converged"]
    assert fit["values"]["max_convergence"] < 0.25
    assert max(abs(t) for t in effects["t_ratio"] + rates["t_ratio"] if t is not None) < 0.1
    assert all(a <= 0.05 * b for a, b in zip(effects["mc_error"], effects["std_error"], strict=True))
    assert rates["variable"] == ["net"] * 3 + ["z"] * 3
    for table, truth in ((effects, TRUTH), (rates, [4] * 3 + [1.5] * 3)):
        for estimate, error, true in zip(table["estimate"], table["std_error"], truth, strict=True):
            assert abs(estimate - true) < 3 * error


def test_estimates_and_errors_match_the_exact_solution(tiewise, tmp_path):
    """Without a network the actors are independent, so the moments can be worked out for each alone."""
    first, last = (
        [0] * 30 + [1] * 30 + [2] * 20,
        [0] * 16 + [1] * 29 + [2] * 10 + [0] * 5 + [1] * 6 + [2] * 14,
    )
    folder = write_panel(tmp_path, len(first), behaviors={"z": [first, last]})
    fit = tiewise.json("saom", folder, "z ~ linear", "--conditional", "none", "--mc-error", 0.01, "--seed", 1)
    effect, rate = fit["tables"]["coefficients"], fit["tables"]["rates"]

    def moments(linear, rho, weights):
        def moves(z):
            options = logit_choice([(to, linear * to) for to in range(3) if abs(to - z) <= 1])
            return [(to, rho * chance) for to, chance in options]

        def of(start):
            return mean_and_variance(
                evolve({start: 1}, moves), lambda z: weights[0] * z + weights[1] * abs(z - start)
            )

        return [sum(first.count(start) * of(start)[k] for start in range(3)) for k in (0, 1)]

    at = (effect["estimate"][0], rate["estimate"][0])
    units = ((1, 0), (0, 1))
    means = [moments(*at, unit)[0] for unit in units]
    (a, b), (c, d) = (
        [(moments(at[0] + 1e-5 * x, at[1] + 1e-5 * y, unit)[0] - mean) / 1e-5 for x, y in units]
        for unit, mean in zip(units, means, strict=True)
    )
    gaps = (means[0] - sum(last), means[1] - sum(abs(x - y) for x, y in zip(first, last, strict=True)))
    for table, row in ((effect, (d, -b)), (rate, (-c, a))):
        weights = [cell / (a * d - b * c) for cell in row]
        error = math.sqrt(moments(*at, weights)[1])
        assert table["std_error"][0] == pytest.approx(error, rel=0.03)
        assert abs(weights[0] * gaps[0] + weights[1] * gaps[1]) < 0.03 * error


def test_reported_monte_carlo_errors_match_the_spread(tiewise):
    fits = [
        tiewise.json("saom", "samplk", MODEL, "--seed", seed)["tables"]["coefficients"] for seed in range(12)
    ]
    squares = 0
    for k in range(3):
        mean = sum(fit["estimate"][k] for fit in fits) / 12
        squares += sum(((fit["estimate"][k] - mean) / fit["mc_error"][k]) ** 2 for fit in fits) / 11
    assert 0.4 < squares / 3 < 2


def test_threads_do_not_change_a_fit(tiewise):
    fit = ("saom", "samplk", MODEL + " + rate(outRate)", "--conditional", "none", "--seed", 3)
    assert tiewise.json(*fit, "--threads", 1)["tables"] == tiewise.json(*fit, "--threads", 3)["tables"]


def test_offsets_tested_effects_and_dummies(tiewise):
    formula = "liking ~ density + offset(recip) + period(transTrip, 2) + test(cycle3)"
    table = tiewise.json("saom", "samplk", formula, "--offset-coef", 1.5, "--seed", 1)["tables"][
        "coefficients"
    ]
    assert table["term"] == ["liking.density", "liking.recip", "liking.transTrip.period2", "liking.cycle3"]
    assert table["estimate"][1::2] == [1.5, 0]
    assert [error is None for error in table["std_error"]] == [False, True, False, True]


def test_a_fit_that_runs_out_of_time_can_be_taken_up(tiewise, panel, tmp_path):
    fit = ("saom", "samplk", MODEL, "--seed", 1, "--out", "fit.json")
    assert "--time-limit" in tiewise.run(*fit, "--mc-error", 0.002, "--time-limit", 0.5, status=3).stderr
    assert not (tmp_path / "fit.json").exists()
    assert not json.loads((tmp_path / "fit.json.unconverged").read_text())["values"]["converged"]
    assert tiewise.json(*fit, "--start", "fit.json.unconverged")["values"]["converged"]
    assert "shares no coefficient" in tiewise.error("saom", panel, *FORMULAS, "--start", "fit.json")


def test_a_period_without_change_has_the_rate_0(tiewise, tmp_path):
    first, last = [0, 1, 2] * 10, [1, 1, 1] + [0, 1, 2] * 8 + [0, 0, 2]
    folder = write_panel(tmp_path, 30, behaviors={"z": [first, first, last]})
    for conditional in ("z", "none"):
        fit = tiewise.json("saom", folder, "z ~ linear", "--conditional", conditional, "--seed", 1)
        assert fit["tables"]["rates"]["estimate"][0] == 0
        assert fit["tables"]["rates"]["estimate"][1] > 0
        assert "'z' does not change in period 1" in fit["notes"][0]


@pytest.mark.parametrize(
    ("effects", "words"),
    [
        ("recip + endow(recip) + creation(recip)", ["creation.recip", "combination of", "endow.recip"]),
        ("egoX('same')", ["net.egoX.same", "does not vary"]),
    ],
)
def test_an_effect_that_is_not_identified_is_named(tiewise, panel, effects, words):
    formula = f"net ~ density + {effects}"
    message = tiewise.run("saom", panel, formula, "--seed", 1, status=3).stderr
    checked = tiewise.json("check", panel, formula)
    assert not checked["values"]["feasible"]
    assert all(word in message and word in " ".join(checked["notes"]) for word in words)


def test_a_target_at_its_extreme_has_no_estimate(tiewise, tmp_path):
    waves = [{(i, (i + step + i % 2 * wave) % 20) for i in range(20) for step in (1, 3)} for wave in range(2)]
    folder = write_panel(tmp_path, 20, {"net": ("directed", waves)})
    message = tiewise.run("saom", folder, "net ~ density + recip", "--seed", 1, status=3).stderr
    assert "no finite estimate of 'net.recip'" in message


@pytest.mark.parametrize("seed", range(3))
def test_targets_that_are_together_at_an_extreme_have_no_estimate(tiewise, seed):
    """Each monk named three or four, which is the least spread that so many ties allow."""
    fit = ("saom", "samplk", "liking ~ density + outAct", "--conditional", "none", "--seed", seed)
    assert "no finite estimate of 'liking.outAct'" in tiewise.run(*fit, status=3).stderr


def test_one_way_and_unchanging_variables(tiewise, tmp_path):
    rising = [[0, 0, 1, 0] * 8, [1, 0, 1, 0] * 8]
    folder = write_panel(tmp_path, 32, behaviors={"up": rising, "still": [rising[0]] * 2})
    assert "only one way" in tiewise.error("saom", folder, "up ~ linear", status=3)
    assert "does not change" in tiewise.error("saom", folder, "still ~ linear", status=3)
    assert "only rises in period 1" in tiewise.text("stats", folder, "up ~ linear")


def test_targets_of_a_worked_example(tiewise, tmp_path):
    first = {(0, 1): 1, (1, 0): 1, (1, 2): 1, (2, 3): "NA", (3, 0): 11}
    last = {(0, 1): 1, (2, 1): 1, (1, 2): 1, (2, 3): 1, (3, 0): 0, (0, 3): 1}
    behaviors = {"z": [[1, 2, 3, "NA"], [3, 1, 2, 2]]}
    folder = write_panel(tmp_path, 4, {"net": ("directed", [first, last])}, behaviors)
    formulas = (
        "net ~ density + recip + endow(recip) + creation(recip) + altX('z')",
        "z ~ linear + totAlt('net')",
    )
    tables = tiewise.json("stats", folder, *formulas)["tables"]
    assert tables["statistics"]["value"] == pytest.approx([5, 4, -1, 2, 0, 0, -2])
    assert tables["rates"]["distance"] == [3, 4]


@pytest.mark.parametrize("code", [0, "NA"])
def test_a_leaver_keeps_ties_whether_they_are_missing_or_not_listed(tiewise, tmp_path, code):
    theirs = [(0, 1), (1, 0), (2, 0)]
    waves = [{*theirs, (1, 2)}, {**dict.fromkeys(theirs, code), (2, 3): 1}]
    folder = write_panel(tmp_path, 4, {"net": ("directed", waves)}, presence=[(0, 1, 1.5)])
    result = tiewise.json("stats", folder, "net ~ density + recip")
    assert result["tables"]["statistics"]["value"] == [4, 2]
    assert result["tables"]["rates"]["distance"] == [2]
    assert "absent" not in " ".join(result.get("notes", []))


@pytest.mark.parametrize(("joins", "noted"), [(2, True), (1.5, False)])
def test_changes_that_no_run_can_make_are_noted(tiewise, tmp_path, joins, noted):
    networks = {"net": ("directed", [{(1, 2)}, {(0, 1), (2, 0), (2, 3)}])}
    behaviors = {"z": [[1, 1, 2, 2], [3, 2, 1, 2]]}
    folder = write_panel(tmp_path, 4, networks, behaviors, presence=[(0, joins, 2)])
    notes = " ".join(tiewise.json("stats", folder, "net ~ density", "z ~ linear").get("notes", []))
    assert ("2 of the 4 changes in 'net'" in notes, "2 of the 4 changes in 'z'" in notes) == (noted, noted)


def test_each_refuses_text_that_the_groups_would_code_differently(tiewise, tmp_path):
    waves = [[0, 1, 2] * 10, [1, 1, 1] + [0, 1, 2] * 8 + [0, 0, 2]]
    for group, towns in (("one", "ab"), ("two", "bc")):
        write_panel(tmp_path / group, 30, behaviors={"z": waves}, attributes={"town": list(towns * 15)})
    (tmp_path / "data.yaml").write_text("groups: [one, two]")
    message = tiewise.error("saom", tmp_path, "z ~ linear + effFrom('town')", "--each")
    assert "'a' or 'b' here and also 'c' in another group" in message


@pytest.mark.parametrize("command", [["stats"], ["check"], ["select", "--candidates", "recip"]])
def test_a_misspelt_dependent_variable_is_not_taken_for_an_ergm(tiewise, command):
    assert "Did you mean 'liking'" in tiewise.error(command[0], "samplk", "likng ~ density", *command[1:])


def test_covariates_are_centred_unless_asked_and_text_is_coded(tiewise, panel):
    formula = "net ~ density + egoX('same') + altX('sex')"
    ties, centred, sex = tiewise.json("stats", panel, formula)["tables"]["statistics"]["value"]
    raw = tiewise.json("stats", panel, formula, "--uncentered", "same,sex")
    assert (centred, *raw["tables"]["statistics"]["value"][1:]) == (0, 3 * ties, sex + ties / 2)
    assert "'sex' is coded 0 for 'F' and 1 for 'M'." in raw["notes"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["density + recip"], "starts with its dependent variable"),
        (["nett ~ density"], "Did you mean 'net'"),
        (["sex ~ linear"], "is an attribute"),
        (["net ~ density + transTripp"], "Did you mean 'transTrip'"),
        (["net ~ density + linear"], "an effect on a behaviour"),
        (["net ~ density + outRate"], "Put rate() around it"),
        (["net ~ density + simX"], "needs the name of"),
        (["net ~ density + simX('sexx')"], "Did you mean 'sex'"),
        (["net ~ density + simX('town')"], "text with 3 values"),
        (["net ~ density + density"], "twice"),
        (["net ~ density + transTrip:cycle3"], "cannot interact"),
        (["net ~ density + period(recip, 4)"], "periods"),
        (["net ~ density", "net ~ recip"], "two formulas"),
        (["net ~ 1"], "no effect"),
        (["net ~ density + offset(recip)"], "--offset-coef"),
        (["net ~ offset(density)", "--offset-coef", "-Inf"], "finite"),
        (["net ~ density", "--conditional", "nett"], "Did you mean 'net'"),
        (["net ~ density", "--max-degree", 1], "Raise --max-degree"),
        (["net ~ density", "--model-type", 3], "undirected"),
        (["net ~ density", "--wave", 1], "Leave out --wave"),
        (["net ~ density", "--uncentered", "net"], "not a covariate"),
    ],
)
def test_bad_calls(tiewise, panel, arguments, words):
    assert words in tiewise.error("saom", panel, *arguments)
