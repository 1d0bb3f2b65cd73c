"""--each and meta, against planted coefficients and the defining equations."""

import itertools
import json
import math
import random
import statistics
import xml.etree.ElementTree as ET

import pytest

SAOM = "friendship ~ density + recip + transTies + sameX('sex')"
ERGM = "edges + nodematch('sex') + nodecov('x')"
ROUGH = ["--mc-error", 0.15, "--max-t-ratio", 0.2]
GROUPS = 30


def rows_of(table):
    return [dict(zip(table, cells, strict=True)) for cells in zip(*table.values(), strict=True)]


@pytest.fixture(scope="module")
def planted(module_tiewise):
    """nodematch has mean 1 and standard deviation 0.5; nodecov is 0.3 everywhere. Group 0 lacks an x,
    and group 1 has no ties across the sexes."""
    rng = random.Random(7)
    nodes, ties = ["class,id,sex,x"], ["class,from,to"]
    for group in range(GROUPS):
        match, x = rng.gauss(1, 0.5), [round(rng.gauss(0, 1), 2) for _ in range(40)]
        nodes += [f"{group},{i},{i % 2},{x[i] if group or i else ''}" for i in range(40)]
        for i, j in itertools.combinations(range(40), 2):
            odds = math.exp(-2 + match * (i % 2 == j % 2) + 0.3 * (x[i] + x[j]))
            if rng.random() < odds / (1 + odds) and (group != 1 or i % 2 == j % 2):
                ties.append(f"{group},{i},{j}")
    folder = module_tiewise.folder
    (folder / "nodes.csv").write_text("\n".join(nodes))
    (folder / "ties.csv").write_text("\n".join(ties))
    (folder / "data.yaml").write_text("nodes: nodes.csv\ngroup_by: class\nnetworks: {n: {files: [ties.csv]}}")
    module_tiewise("ergm", ".", ERGM, "--each", "--out", "each.json")
    return module_tiewise


def test_meta_recovers_planted_ergm_coefficients(planted):
    edges, match, cov = rows_of(planted.json("meta", "each.json")["tables"]["meta"])
    for row, truth in [(edges, -2), (match, 1), (cov, 0.3)]:
        assert row["groups"] == GROUPS - 2
        assert abs(row["mean"] - truth) < 3 * row["std_error"] < 0.35
    assert match["between_sd"] == pytest.approx(0.5, abs=0.2)
    assert match["ml_between_sd"] == pytest.approx(0.5, abs=0.2)
    assert match["q_p"] < 1e-6 < 0.01 < cov["q_p"]
    assert cov["fisher_right_p"] < 1e-6 < 0.99 < cov["fisher_left_p"]


def test_groups_that_fail_are_left_out_with_the_reason(planted):
    saved = json.loads((planted.folder / "each.json").read_text())
    assert (saved["values"]["fitted"], saved["values"]["converged"]) == (GROUPS - 2, False)
    assert {"0", "1"}.isdisjoint(saved["tables"]["coefficients"]["group"])
    left_out = planted.json("meta", "each.json")["tables"]["left_out"]
    assert (left_out["group"], left_out["term"]) == (["0", "1"], [None, None])
    assert "'x' is missing" in left_out["reason"][0]
    assert "nodematch" in left_out["reason"][1]
    assert "'x' is missing" in planted.error("gof", "each.json#0", status=3)


def test_one_groups_fit_serves_as_any_other(planted):
    (planted.folder / "one.yaml").write_text(
        "nodes: nodes.csv\nsubset: class == 5\ngroup_by: class\nnetworks: {n: {files: [ties.csv]}}"
    )
    planted("ergm", "one.yaml", ERGM, "--each", "--out", "one.json")
    for command in (["predict"], ["simulate", "--seed", 1], ["interpret"]):
        assert (
            planted.json(*command, "each.json#5")["tables"] == planted.json(*command, "one.json#5")["tables"]
        )
    assert "'each.json#0'" in planted.error("gof", "each.json")
    assert "no group '55'" in planted.error("gof", "each.json#55")
    assert "overwrite" in planted.error("gof", "each.json#5", "--out", "each.json")


def test_fits_and_their_table_give_one_analysis(planted):
    table = planted.text("ergm", ".", ERGM, "--each", "--csv", "coefficients")
    (planted.folder / "table.csv").write_text(table)
    singly = [f"each.json#{group}" for group in range(2, GROUPS)]
    results = [planted.json("meta", *source)["tables"]["meta"] for source in (["table.csv"], singly)]
    assert results == [planted.json("meta", "each.json")["tables"]["meta"]] * 2


def test_the_forest_plot_has_every_group_and_term(planted):
    planted("meta", "each.json", "--terms", "edges,nodecov.x", "--plot", "forest.svg")
    labels = [
        node.text for node in ET.parse(planted.folder / "forest.svg").iter() if node.tag.endswith("text")
    ]
    assert {"edges", "nodecov.x", "Mean", *map(str, range(GROUPS))} <= set(labels)
    assert "nodematch.sex" not in labels
    assert labels.count("left out") == 4


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["predict", ".", "edges", "--distribution"], "--each"),
        (["ergm", ".", "edgse", "--each"], "Did you mean 'edges'"),
        (["ergm", ".", "edges", "--each", "--plot", "p.svg"], "tiewise meta"),
        (["ergm", "flomarriage", "edges", "--each"], "flomarriage has none"),
        (["meta", "each.json#5"], "two or more groups"),
        (["meta", "each.json", "each.json#5"], "'5' is given twice"),
        (["meta", "each.json", "--terms", "edge"], "Did you mean 'edges'"),
    ],
)
def test_misuse_is_refused(planted, words, message):
    assert message in planted.error(*words)


def test_meta_recovers_the_coefficients_of_the_simulated_schools(tiewise):
    tiewise("saom", "sim.schools", SAOM, "--each", "--seed", 1, *ROUGH, "--out", "schools.json")
    rows = rows_of(tiewise.json("meta", "schools.json")["tables"]["meta"])
    for row, mean, spread in zip(rows, [-2.1, 1.6, 0.7, 0.7], [0, 0.4, 0, 0.3], strict=True):
        assert row["groups"] >= 12
        assert abs(row["ml_mean"] - mean) < 3 * row["ml_std_error"] < 0.4
        assert row["between_sd"] == pytest.approx(spread, abs=0.2)
        assert (row["q_p"] < 0.05) == (spread > 0)


def test_groups_are_fitted_as_they_are_alone_on_any_number_of_threads(tiewise):
    (tiewise.folder / "data.yaml").write_text("groups: [a, b, c]")
    for seed, name in enumerate("abc"):
        draw = ["liking ~ density + recip", "--coef", "-1,1.5", "--rates", 3, "--seed", seed]
        tiewise("simulate", "samplk", *draw, "--panels", name)
    formula = "liking ~ density + test(recip)"
    call = ["saom", ".", formula, "--each", "--seed", 1, *ROUGH]
    result = tiewise.json(*call, "--threads", 1, "--out", "each.json")
    assert [tiewise.json(*call, "--threads", threads)["tables"] for threads in (2, 7)] == [
        result["tables"]
    ] * 2
    alone = tiewise.json("saom", "b", formula, "--seed", result["tables"]["groups"]["seed"][1], *ROUGH)
    estimates = result["tables"]["coefficients"]["estimate"]
    assert estimates[2:4] == alone["tables"]["coefficients"]["estimate"]
    (score,) = rows_of(tiewise.json("meta", "each.json")["tables"]["score_tests"])
    assert (score["term"], score["groups"]) == ("liking.recip", 3)
    assert score["fisher_right_p"] < 0.001


def test_fits_of_format_1_still_open(tiewise, data_folder):
    saved = data_folder / "kinds" / "format1.json"
    assert tiewise.json("meta", saved)["tables"]["left_out"]["group"] == ["siena", "spells"]
    tiewise("ergm", data_folder / "tiny6", "edges", "--out", "fresh.json")
    assert (
        tiewise.json("predict", f"{saved}#tiny6")["tables"] == tiewise.json("predict", "fresh.json")["tables"]
    )


def test_a_damaged_file_of_groups_is_refused_or_read(tiewise, data_folder):
    text = (data_folder / "kinds" / "format1.json").read_text()
    for table in ("groups", "group_notes", "coefficients"):
        for column in json.loads(text)["tables"][table]:
            saved = json.loads(text)
            del saved["types"]
            cells = saved["tables"][table][column]
            cells[:] = [1 if isinstance(cell, str) else "x" for cell in cells]
            (tiewise.folder / "f.json").write_text(json.dumps(saved))
            assert tiewise("meta", "f.json", status=None).returncode in (0, 2, 3)


def chi_square_tail(value, even_degrees):
    return math.exp(-value / 2) * sum((value / 2) ** k / math.factorial(k) for k in range(even_degrees // 2))


@pytest.mark.parametrize("seed", range(4))
def test_meta_solves_its_defining_equations(tiewise, seed):
    rng = random.Random(seed)
    errors = [math.exp(rng.gauss(-1, 1)) for _ in range(7)]
    estimates = [rng.gauss(0.2, math.hypot(error, 0.3 * seed)) for error in errors]
    pairs = list(zip(estimates, errors, strict=True))
    lines = [f"g{k},t,{x},{s}" for k, (x, s) in enumerate([*pairs, (5, 10), ("Inf", ""), ("NA", 1)])]
    (tiewise.folder / "t.csv").write_text("\n".join(["Group,Effect,Estimate,Std. Error", *lines]))
    tables = tiewise.json("meta", "t.csv")["tables"]
    (row,) = rows_of(tables["meta"])
    assert tables["left_out"]["group"] == ["g7", "g8", "g9"]

    def weigh(between):
        weights = [1 / (between**2 + s**2) for s in errors]
        mean = sum(w * x for w, x in zip(weights, estimates, strict=True)) / sum(weights)
        return weights, mean, sum(w * (x - mean) ** 2 for w, x in zip(weights, estimates, strict=True))

    def loglik(between):
        weights, _, distance = weigh(between)
        return sum(map(math.log, weights)) - distance

    weights, mean, distance = weigh(row["between_sd"])
    spread = distance / sum(weights) / (1 - sum(w * w for w in weights) / sum(weights) ** 2)
    noise = sum(w * s * s for w, s in zip(weights, errors, strict=True)) / sum(weights)
    assert (row["mean"], row["std_error"]) == pytest.approx((mean, math.sqrt(spread / 7)))
    assert row["between_sd"] ** 2 == pytest.approx(max(0, spread - noise))
    assert row["upper"] - row["mean"] == pytest.approx(2.446912 * row["std_error"])
    assert loglik(row["ml_between_sd"]) >= max(loglik(k / 200) for k in range(1000)) - 1e-12
    assert (row["q"], row["q_p"]) == pytest.approx((weigh(0)[2], chi_square_tail(weigh(0)[2], 6)))
    left = -2 * sum(math.log(statistics.NormalDist().cdf(x / s)) for x, s in pairs)
    assert row["fisher_left_p"] == pytest.approx(chi_square_tail(left, 14), rel=1e-4)


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        ("a,t,1,1\na,t,2,1", 2, "line 3: the group 'a' already has an estimate of 't'"),
        ("a,t,1,-1\nb,t,2,1", 2, "line 2: the standard error is negative"),
        ("a,t,1*,1\nb,t,2,1", 2, "estimate must be a plain number, not '1*'"),
        ("a,t,1,1\n,t,2,1", 2, "line 3: this row has no group"),
        ("a,t,1,1\nb,t,2,50", 3, "nothing to combine"),
    ],
)
def test_a_bad_table_is_refused(tiewise, text, status, message):
    (tiewise.folder / "t.csv").write_text(f"group,term,estimate,std_error\n{text}\n")
    assert message in tiewise.error("meta", "t.csv", status=status)
