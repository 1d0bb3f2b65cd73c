"""Estimated decays and the operator Curve."""

import json
import math

import numpy as np
import pytest
from joint_ergms import write_groups
from small_ergms import Network

MESA = "faux.mesa.high"
BASE = "edges + nodematch('Grade')"
ROUGH = ("--seed", 1, "--mc-error", 0.15, "--max-t-ratio", 0.3)
# The weights of gwesp, written out. No tie that is added to this network has over 8 shared partners.
WRITTEN_OUT = (
    "Curve(~esp(1:9), list(gwesp=1, gwesp.decay=0.5), minpar=c(-Inf, 0),"
    " map=function(x, n, ...) x[1] * exp(x[2]) * (1 - (1 - exp(-x[2]))^(1:n)))"
)


def coefficients(tiewise, *arguments, command="ergm"):
    return tiewise.json(command, *arguments)["tables"]["coefficients"]


def geometric(counts, decay):
    return math.exp(decay) * (1 - (1 - math.exp(-decay)) ** counts)


def alternating(counts, lam):
    return lam**2 * ((1 - 1 / lam) ** counts + counts / lam - 1)


def exact_fit(tiewise, data, counted, width, weights, start):
    """Estimates, standard errors and the log-likelihood of edges and one curved term, from every network."""
    formula = f"edges + {counted}(1:{width})"
    zeros = ",".join("0" * (width + 1))
    tables = tiewise.json("predict", data, formula, "--distribution", "--coef", zeros)["tables"]
    summary, outcomes = tables["summary"], tables["distribution"]
    gaps = np.array([outcomes[name] for name in summary["term"]]).T - summary["observed"]

    def log_weights(x):
        return gaps @ [x[0], *(x[1] * weights(np.arange(1, width + 1), x[2]))]

    estimate = np.array(start)
    for _ in range(100):
        shares = outcomes["networks"] * np.exp(log_weights(estimate))
        steps = np.eye(3) * 1e-6
        scores = np.array([log_weights(estimate + h) - log_weights(estimate - h) for h in steps]) / 2e-6
        covariance = np.linalg.inv(np.cov(scores, aweights=shares, bias=True))
        move = covariance @ np.average(scores, axis=1, weights=shares)
        estimate -= move / 2
    assert abs(move).max() < 1e-5
    return estimate, np.sqrt(covariance.diagonal()), -math.log(shares.sum())


@pytest.mark.parametrize(
    ("network", "term", "counted", "width", "weights"),
    [
        (Network.random(7, 0.5, 19), "gwesp", "esp", 5, geometric),
        (Network.random(5, 0.5, 24, directed=True), "gwidegree", "idegree", 4, geometric),
        (Network.random(7, 0.5, 22), "altkstar", "degree", 6, alternating),
    ],
)
def test_a_fit_agrees_with_enumeration(tiewise, tmp_path, network, term, counted, width, weights):
    data = network.write(tmp_path / "data")
    result = tiewise.json("ergm", data, f"edges + {term}", "--seed", 1)
    fit = result["tables"]["coefficients"]
    estimate, errors, loglik = exact_fit(tiewise, data, counted, width, weights, fit["estimate"])
    assert abs((fit["estimate"] - estimate) / errors).max() < 0.12
    assert fit["std_error"] == pytest.approx(errors, rel=0.15)
    assert result["values"]["loglik"] == pytest.approx(loglik, abs=0.12)
    assert result["values"]["aic"] == pytest.approx(6 - 2 * result["values"]["loglik"])


def test_copies_of_a_group_have_its_decay_and_their_share_of_its_error(tiewise, tmp_path):
    network = Network.random(7, 0.5, 19)
    rooms = write_groups(tmp_path / "rooms", dict.fromkeys("abcd", network))
    result = tiewise.json("ergm", rooms, "edges + gwesp", "--seed", 1)
    fit = result["tables"]["coefficients"]
    one = network.write(tmp_path / "one")
    estimate, errors, loglik = exact_fit(tiewise, one, "esp", 5, geometric, fit["estimate"])
    assert abs((fit["estimate"] - estimate) / (errors / 2)).max() < 0.12
    assert fit["std_error"] == pytest.approx(errors / 2, rel=0.15)
    assert result["values"]["loglik"] == pytest.approx(4 * loglik, abs=0.2)


def write_population(folder, kind, size):
    folder.mkdir()
    (folder / "nodes.csv").write_text("id\n" + "".join(f"n{i}\n" for i in range(size)))
    (folder / "clubs.csv").write_text("id\n" + "".join(f"c{i}\n" for i in range(size)))
    (folder / "ties.csv").write_text("from,to\n")
    layout = "second_mode: clubs.csv" if kind == "two-mode" else f"directed: {kind == 'directed'}".lower()
    (folder / "data.yaml").write_text(
        f"nodes: nodes.csv\nnetworks:\n  ties: {{files: [ties.csv], {layout}}}\n"
    )
    return folder


@pytest.mark.parametrize(
    ("kind", "size", "term", "names", "truth"),
    [
        ("undirected", 300, "gwdegree({})", "gwdegree", (-3.4, -2, 0.7)),
        ("undirected", 60, "gwdsp({})", "gwdsp", (-0.5, -0.25, 0.7)),
        ("undirected", 60, "gwnsp({})", "gwnsp", (-0.5, -0.25, 0.7)),
        ("directed", 50, "gwesp({}type='OSP')", "gwesp.OSP", (-2.6, 0.4, 0.5)),
        ("directed", 300, "gwodegree({})", "gwodegree", (-4.2, -3, 0.7)),
        ("two-mode", 300, "gwb2degree({})", "gwb2degree", (-4.2, -3, 0.7)),
        ("two-mode", 50, "gwb1dsp({})", "gwb1dsp", (-0.8, -0.4, 0.7)),
    ],
)
def test_known_coefficients_are_recovered(tiewise, tmp_path, kind, size, term, names, truth):
    people = write_population(tmp_path / "people", kind, size)
    fixed = term.format(f"{truth[2]}, fixed=TRUE, ").replace(", )", ")")
    drawn = ("--coef", f"{truth[0]},{truth[1]}", "--nsim", 1, "--networks", "drawn", "--seed", 1)
    tiewise("simulate", people, f"edges + {fixed}", *drawn)
    fit = coefficients(tiewise, "drawn", "edges + " + term.format(""), "--no-loglik", *ROUGH)
    assert fit["term"] == ["edges", names, f"{names}.decay"]
    assert fit["std_error"][2] < 0.7
    for estimate, error, true in zip(fit["estimate"], fit["std_error"], truth, strict=True):
        assert estimate == pytest.approx(true, abs=3.5 * error)


@pytest.fixture(scope="module")
def fits(module_tiewise):
    module_tiewise(
        "ergm", MESA, f"{BASE} + gwesp(cutoff=1)", *ROUGH, "--loglik-error", 1, "--out", "mle.json"
    )
    module_tiewise("ergm", MESA, f"{BASE} + gwesp", "--method", "mple", "--out", "mple.json")
    module_tiewise("ergm", MESA, f"{BASE} + {WRITTEN_OUT}", "--method", "mple", "--out", "curve.json")
    return module_tiewise


def saved(fits, name):
    return json.loads((fits.folder / name).read_text())["tables"]["coefficients"]


def test_a_decay_and_its_map_written_out_give_one_fit(fits):
    own, written = saved(fits, "mple.json"), saved(fits, "curve.json")
    assert written["term"] == [*own["term"], "offset(gwesp.rest)"]
    for column in ("estimate", "std_error"):
        assert written[column][:4] == pytest.approx(own[column], rel=1e-4)
    own, written = (fits.json("interpret", name)["tables"] for name in ("mple.json", "curve.json"))
    assert own["odds_ratios"]["odds_ratio"][3] is None
    assert own["marginal_effects"]["ame"][3] is None
    for column in ("ame", "std_error"):
        assert written["marginal_effects"][column][:2] == pytest.approx(
            own["marginal_effects"][column][:2], rel=1e-4
        )


def test_curved_terms_in_a_sum_share_their_parameters(fits):
    summed = coefficients(fits, MESA, f"{BASE} + Sum(list(3 ~ gwesp, -1 ~ gwesp), 'x')", "--method", "mple")
    own = saved(fits, "mple.json")
    assert summed["term"][2:] == ["Sum~x1", "Sum~x2"]
    for column in ("estimate", "std_error"):
        assert np.multiply(summed[column], [1, 1, 2, 1]) == pytest.approx(own[column], rel=1e-4)


def test_operators_take_the_counts_behind_a_curved_term(tiewise):
    formula = "Sum(list(~gwesp(cutoff=3), 2 ~ gwdsp(cutoff=3)), 'x') + Log(~gwesp(cutoff=3), -9)"
    found = tiewise.json("stats", "flomarriage", formula)["tables"]["statistics"]
    assert found["value"] == pytest.approx([85, 9, 0, math.log(7), 0, -9])  # from ergm 4.12.0


def test_a_saved_fit_is_the_model_with_that_decay(fits):
    *weights, decay = saved(fits, "mple.json")["estimate"]
    fixed = coefficients(
        fits, MESA, f"{BASE} + gwesp({decay}, fixed=TRUE)", "--method", "mple", "--out", "fixed.json"
    )
    assert fixed["estimate"] == pytest.approx(weights, rel=1e-5)
    means = [
        fits.json("predict", name, "--top", 1)["values"]["mean"]
        for name in ("fixed.json", "mple.json", "curve.json")
    ]
    assert means[1:] == pytest.approx([means[0]] * 2, rel=1e-4)


@pytest.mark.parametrize(
    ("curved", "given", "fixed", "same"),
    [
        ("gwesp", "0.5,0.7", "gwesp(0.7, fixed=TRUE)", "0.5"),
        ("gwesp", "0,0.7", "triangle", "0"),
        ("altkstar", "0.2,3", "altkstar(3, fixed=TRUE)", "0.2"),
        (
            "Sum(list(~gwesp, -2 ~ F(~gwdegree, ~edges)), 'both')",
            "0.5,0.7",
            "gwesp(0.7, fixed=TRUE) + gwdegree(0.7, fixed=TRUE)",
            "0.5,-1",
        ),
        ("Curve(~degree(1:3), c('a', 'b'), 'rep')", "0.5,1", "degree(1:3)", "0.5,1,0.5"),
        ("Curve(~degree(1:2), 'a', function(x, n, z) exp(x * z), cov=c(0, 2))", "0", "degree(1:2)", "1,1"),
        ("Curve(~degree(1:2), 'a', c(2, 3)) + triangle", "1", "degree(1:2) + triangle", "2,3,1"),
        (
            "Curve(~gwesp + gwdsp, c('a', 'b', 'decay'), function(x) x[c(1, 3, 2, 3)], minpar=c(-9, -9, 0))",
            "0.5,-0.2,0.7",
            "gwesp(0.7, fixed=TRUE) + gwdsp(0.7, fixed=TRUE)",
            "0.5,-0.2",
        ),
    ],
)
def test_parameters_give_the_distribution_of_their_coefficients(
    tiewise, data_folder, curved, given, fixed, same
):
    found = [
        tiewise.json(
            "predict", data_folder / "tiny5", f"edges + {terms}", "--distribution", "--coef", f"-1,{coef}"
        )
        for terms, coef in ((curved, given), (fixed, same))
    ]
    assert found[0]["values"]["log_normalizer"] == pytest.approx(found[1]["values"]["log_normalizer"])


def test_a_linear_map_of_independent_terms_is_exact(tiewise):
    shared = "edges + Curve(~nodematch('Grade', diff=TRUE), 'same', function(x, n) rep(x, n))"
    result = tiewise.json("ergm", MESA, shared)
    assert result["values"]["method"] == "exact MLE"
    assert result["tables"]["coefficients"]["estimate"] == pytest.approx(
        coefficients(tiewise, MESA, BASE)["estimate"]
    )


def test_a_curved_offset_takes_its_weight_and_its_decay(tiewise):
    curved = coefficients(
        tiewise, MESA, "edges + offset(gwesp)", "--offset-coef", "1.2,0.3", "--method", "mple"
    )
    fixed = coefficients(
        tiewise, MESA, "edges + offset(gwesp(0.3, fixed=TRUE))", "--offset-coef", 1.2, "--method", "mple"
    )
    assert curved["estimate"] == pytest.approx([*fixed["estimate"], 0.3])


def test_the_later_commands_read_a_curved_fit(fits):
    fit = saved(fits, "mle.json")
    assert fit["estimate"] == pytest.approx([-6.249, 1.970, 1.354, 0.394], abs=0.08)  # from ergm 4.12.0
    summary = fits.json("simulate", "mle.json", "--nsim", 64, "--seed", 1)["tables"]["summary"]
    fixed = fits.json("stats", MESA, f"gwesp({fit['estimate'][3]}, fixed=TRUE)")["tables"]["statistics"]
    assert summary["coefficient"] == fit["estimate"]
    assert summary["observed"][2] == pytest.approx(fixed["value"][0])
    assert abs((np.array(summary["mean"]) - summary["observed"]) / summary["sd"]).max() < 0.7
    assert "has converged" in fits.text("diagnose", "mle.json")
    assert "gwesp.decay" in fits.text("table", "mle.json")
    assert (
        fits.json("test", "mle.json", "--score", "isolates", "--nsim", 100)["tables"]["tests"]["df"][0] == 1
    )
    fits("report", "mle.json", "--out", "report.html", "--nsim", 20)
    assert "no odds ratio of its own" in (fits.folder / "report.html").read_text()


def test_a_fixed_decay_is_nested_in_an_estimated_one(fits):
    options = (*ROUGH, "--loglik-error", 1, "--start", "mle.json")
    fits("ergm", MESA, f"{BASE} + gwesp(0.1, fixed=TRUE)", *options, "--out", "small.json")
    assert fits.json("test", "small.json", "mle.json")["tables"]["tests"]["df"] == [1]
    fits("ergm", MESA, BASE, "--out", "base.json")
    assert "no meaning in a model" in fits.text("test", "base.json", "mle.json")


def test_threads_do_not_change_a_curved_fit(tiewise):
    one, three = (
        coefficients(tiewise, "flomarriage", "edges + altkstar", *ROUGH, "--threads", n) for n in (1, 3)
    )
    assert one == three


@pytest.mark.parametrize(
    ("data", "arguments", "words"),
    [
        ("flomarriage", ["edges + gwesp"], "lower limit, 0. Fix it, as in gwesp(0, fixed=TRUE)"),
        ("samplike", ["edges + mutual + gwidegree", "--method", "mple"], "upper limit"),
        (Network(8, [(0, 1), (1, 2), (2, 3), (4, 5)]), ["edges + gwesp"], "'gwesp.decay' is not identified"),
        (Network(8, [(0, 1), (1, 2), (0, 2), (4, 5)]), ["edges + gwesp"], "'gwesp.decay' is not identified"),
    ],
)
def test_a_decay_without_an_estimate_is_never_converged(tiewise, tmp_path, data, arguments, words):
    data = data.write(tmp_path / "data") if isinstance(data, Network) else data
    assert words in tiewise.error("ergm", data, *arguments, "--seed", 1, "--out", "fit.json", status=3)
    assert not (tmp_path / "fit.json").exists()
    if (tmp_path / "fit.json.unconverged").exists():
        assert not tiewise.json("diagnose", "fit.json.unconverged")["values"]["converged"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["edges + gwesp", "--target-stats", "200,100,50"], "fixed=TRUE"),
        (["edges + gwdegree(attr='Sex')"], "fixed=TRUE"),
        (["edges + offset(gwesp)", "--offset-coef", "1,-1"], "cannot be -1"),
        (["edges + offset(gwesp)", "--offset-coef", "1"], "the formula has 2"),
        (["Log(~gwesp)"], "is curved"),
        (["Prod(list(~gwesp, ~gwdsp), 'x')"], "is curved"),
        (["Sum(~edges + gwesp, 'x')"], "must be one curved term"),
        (["Sum(1:2 ~ gwesp, 'x')"], "must be one curved term"),
        (["Sum(list(~gwesp, ~degree(1:2)), 'x')"], "has no decay"),
        (["Sum(list(~gwesp, ~altkstar), 'x')"], "one has a decay and one a lambda"),
        (["Curve(~degree(1:3), 'a', 'wrap')"], "'map' must be"),
        (["Curve(~degree(1:3), c('a', 'a'), 'rep')"], "different names"),
        (["Curve(~degree(1:3), 'a', function(x, n) c(x, x))"], "3 finite numbers"),
        (["Curve(~degree(1:3), 'a', function(x, n) y)"], "only its arguments"),
        (["Curve(~offset(edges), 'a', 'rep')"], "cannot hold an offset"),
    ],
)
def test_what_cannot_be_fitted_is_refused(tiewise, arguments, words):
    assert words in " ".join(tiewise.error("ergm", MESA, *arguments).split())


def test_missing_ties_and_constraints_go_with_a_decay(tiewise, tmp_path):
    tiewise(
        "simulate",
        MESA,
        f"{BASE} + gwesp",
        "--coef",
        "-6.25,1.97,1.35,0.4",
        "--nsim",
        1,
        "--networks",
        "drawn",
        "--seed",
        1,
    )
    (file,) = (path for path in (tmp_path / "drawn").glob("*.csv") if path.read_text().startswith("from,to"))
    ties = {tuple(line.split(",")[:2]) for line in file.read_text().splitlines()[1:]}
    hidden = {(str(i), str(j)) for i in range(1, 206) for j in range(i + 1, 206) if (i + j) % 8 == 0}
    rows = [f"{i},{j},{'NA' if (i, j) in hidden else 1}\n" for i, j in sorted(ties | hidden)]
    file.write_text("from,to,value\n" + "".join(rows))
    fit = coefficients(
        tiewise, "drawn", f"{BASE} + gwesp", "--constraints", "bd(maxout=25)", "--no-loglik", *ROUGH
    )
    assert abs((fit["estimate"] - np.array([-6.25, 1.97, 1.35, 0.4])) / fit["std_error"]).max() < 3.5


def test_a_decay_is_estimated_inside_a_temporal_operator(tiewise):
    def fitted(term, name):
        formula = f"Form(~edges + {term}) + Persist(~edges)"
        fit = coefficients(tiewise, "samplk", formula, "--method", "mple", "--out", name, command="tergm")
        return fit["estimate"], json.loads((tiewise.folder / name).read_text())["tables"]["convergence"][
            "observed"
        ]

    curved, observed = fitted("gwesp(type='ISP')", "curved.json")
    fixed, same = fitted(f"gwesp({curved[2]}, fixed=TRUE, type='ISP')", "fixed.json")
    assert curved[:2] == pytest.approx(fixed[:2], rel=1e-5)
    assert observed[:2] == pytest.approx(same[:2])
