"""The options and whole panels of simulate for SAOMs. test_saom_process.py checks the process."""

import math
from collections import Counter

import pytest
from classroom import BEHAVIOR, FOLDER, NETWORK, TRUTH, fit, listed, records, rows
from panels import evolve, logit_choice, write_panel

MODEL = [NETWORK, BEHAVIOR, "--coef", listed(TRUTH)]


def test_a_panel_goes_on_from_its_own_waves(tiewise, tmp_path):
    """The observed later waves are all 3, which would show if a period started from them."""
    size, linear, rates = 3000, -0.4, (1.5, 0.5)
    write_panel(tmp_path / "start", size, behaviors={"z": [[1] * size, [3] * size, [3] * size]})
    options = ["--coef", linear, "--rates", listed(rates), "--both-ways", "--seed", 1]
    tiewise("simulate", "start", "z ~ linear", *options, "--panels", "drawn")
    paths = Counter(
        tuple(int(row[f"z{k}"]) for k in range(3)) for row in records(tmp_path / "drawn/nodes.csv")
    )

    def moves(score):
        return logit_choice([(to, linear * to) for to in (1, 2, 3) if abs(to - score) <= 1])

    for second, chance in evolve({1: 1}, moves, rates[0]).items():
        for third, onward in evolve({second: 1}, moves, rates[1]).items():
            expected = size * chance * onward
            assert abs(paths[1, second, third] - expected) < 4 * math.sqrt(expected) + 1


def test_a_drawn_panel_has_the_statistics_given_for_it(tiewise, tmp_path):
    result = tiewise.json("simulate", "classroom", *MODEL, "--rates", "5,2", "--seed", 1, "--panels", "drawn")
    stats = tiewise.json("stats", "drawn", NETWORK, BEHAVIOR)["tables"]
    assert result["tables"]["summary"]["mean"] == pytest.approx(stats["statistics"]["value"])
    assert result["tables"]["distances"]["mean"] == stats["rates"]["distance"]
    assert records(tmp_path / "drawn/network1.csv") == records(FOLDER / "friendship1.csv")
    assert records(tmp_path / "drawn/network2.csv") != records(FOLDER / "friendship2.csv")
    again = tiewise.error("simulate", "classroom", *MODEL, "--rates", "5,2", "--panels", "drawn")
    assert "drawn" in again


def test_the_coefficients_are_recovered_from_several_panels(tiewise):
    formula, truth = "friendship ~ density + recip + sameX('sex')", [-2.2, 2, 0.6]
    options = ["--coef", listed(truth), "--rates", "3,5", "--seed", 1]
    tiewise("simulate", "classroom", formula, *options, "--nsim", 4, "--panels", "four")
    tables = fit(tiewise, "fit.json", "four", formula)["tables"]
    found = rows(tables["coefficients"]) + rows(tables["rates"])
    for row, true in zip(found, truth + [3, 5] * 4, strict=True):
        assert abs(row["estimate"] - true) < 3.5 * row["std_error"]
    tiewise("simulate", "fit.json", "--seed", 1, "--panels", "again")
    assert len(tiewise.json("stats", "again", formula)["tables"]["rates"]["period"]) == 8
    assert "leave out --nsim" in tiewise.error("simulate", "fit.json", "--nsim", 2, "--panels", "more")


@pytest.mark.parametrize("kind", ["directed", "undirected", 3])
def test_a_panel_keeps_structural_values_and_lacks_nothing(tiewise, tmp_path, kind):
    waves = [{(0, 1): 11, (0, 2): 10, (1, 2): "NA"}, {(0, 1): 11, (0, 2): 10, (1, 2): "NA"}, {(1, 2): 10}]
    write_panel(tmp_path / "start", 5, networks={"net": (kind, waves)})
    options = ["--coef", 9, "--rates", 60, "--both-ways", "--seed", 1]
    tiewise("simulate", "start", "net ~ density", *options, "--panels", "drawn")
    dyads = {"directed": 20, "undirected": 10, 3: 15}[kind]
    described = tiewise.json("describe", "drawn")["tables"]["waves"]
    assert described["ties"] == [1, dyads - 1, dyads - 2]
    assert described["missing"] == [0, 0, 0]


def test_a_covariate_that_shares_a_behaviours_column_is_kept(tiewise, tmp_path):
    folder = write_panel(tmp_path / "start", 30, attributes={"z": [1, 2, 3] * 10})
    (folder / "data.yaml").write_text("nodes: nodes.csv\nbehaviors: {mood: [z, z]}\n")
    tiewise("simulate", "start", "mood ~ linear", "--coef", 9, "--rates", 30, "--panels", "drawn")
    drawn = records(tmp_path / "drawn/nodes.csv")
    assert [row["z"] for row in drawn] == [row["mood1"] for row in drawn] == ["1", "2", "3"] * 10
    assert {row["mood2"] for row in drawn} == {"3"}


def test_a_fit_reproduces_its_targets(tiewise):
    fit(tiewise, "fit.json", "classroom", "friendship ~ density + recip", "alcohol ~ linear")
    tables = tiewise.json("simulate", "fit.json", "--nsim", 500, "--seed", 2)["tables"]
    for row in rows(tables["summary"]) + rows(tables["distances"]):
        assert abs(row["mean"] - row["observed"]) < 0.25 * row["sd"]
    still = tiewise.json("simulate", "fit.json", "--rates", "0,4,1,0")["tables"]["distances"]
    assert [mean > 0 for mean in still["mean"]] == [False, True, True, False]
    assert "holds its own model" in tiewise.error("simulate", "fit.json", "--both-ways")


@pytest.mark.parametrize("panels", [False, True])
def test_threads_do_not_change_the_draws(tiewise, panels):
    call = ["simulate", "classroom", *MODEL, "--rates", "5,2", "--nsim", 12, "--seed", 1]
    one, three = (
        tiewise.json(*call, "--threads", count, *["--panels", f"p{count}"] * panels)["tables"]
        for count in (1, 3)
    )
    assert one == three


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["classroom", *MODEL], "2 for friendship, then 2 for alcohol"),
        (["classroom", *MODEL, "--rates", "1,-1"], "-1 for 'alcohol'"),
        (["classroom", *MODEL, "--rates", "1,NA"], "NA for 'alcohol'"),
        (["classroom", NETWORK, "--rates", 1, "--coef", 1], "friendship.simX.alcohol"),
        (["classroom", "friendship ~ density", "--rates", 1, "--coef", "-Inf"], "must be finite"),
        (["classroom", *MODEL, "--rates", "1,1", "--networks", "x"], "takes --panels"),
        (["classroom", *MODEL, "--rates", "1,1", "--nsim", 9000000], "the limit here"),
        (["flomarriage", "edges", "--coef", 1, "--panels", "x"], "for actor-oriented models"),
    ],
)
def test_bad_calls(tiewise, arguments, words):
    assert words in tiewise.error("simulate", *arguments)


def test_a_period_that_cannot_end_is_refused_and_a_long_one_is_not(tiewise):
    model = ["classroom", "friendship ~ density + recip + rate(outRate)", "--nsim", 1, "--seed", 1]
    assert "cannot be simulated" in tiewise.error("simulate", *model, "--coef=1,0,2", "--rates", 5, status=3)
    assert tiewise.json("simulate", *model, "--coef=-1.5,1,0.01", "--rates", 900)["values"]["nsim"] == 1
