"""Tapered ERGMs, and contrastive divergence."""

import json
import math

import numpy as np
import pytest
from small_ergms import SIX, Network

ROUGH = ("--seed", 1, "--mc-error", 0.2, "--max-t-ratio", 0.3)


@pytest.fixture(scope="module")
def six(module_tiewise):
    """The data, and each outcome of edges and triangles on six nodes with its number of networks."""
    data = SIX.write(module_tiewise.folder / "six")
    listed = module_tiewise.json("predict", data, "edges + triangle", "--distribution", "--coef", "0,0")
    table = listed["tables"]["distribution"]
    return data, np.array([table["edges"], table["triangle"]]).T, np.array(table["networks"])


def exact_fit(six, observed, centres, penalties):
    """The estimate, the inverse covariance of the statistics there, and the log-likelihood."""
    _, outcomes, networks = six
    estimate = np.zeros(2)
    for _ in range(40):
        logs = (outcomes - observed) @ estimate - (
            (outcomes - centres) ** 2 - (observed - centres) ** 2
        ) @ penalties
        shares = networks * np.exp(logs)
        inverse = np.linalg.inv(np.cov(outcomes.T, aweights=shares, bias=True))
        estimate -= inverse @ (np.average(outcomes, axis=0, weights=shares) - observed)
    return estimate, inverse, -math.log(shares.sum())


@pytest.mark.parametrize(
    ("arguments", "penalties", "centres"),
    [
        ("", [1 / 24, 1 / 4], None),
        (", r=1", [1 / 6, 1], None),
        (", coef=c(0.1, 0.3), m=c(7, 2)", [0.1, 0.3], [7, 2]),
    ],
)
def test_a_tapered_fit_agrees_with_enumeration(tiewise, six, arguments, penalties, centres):
    observed = np.array([6.0, 1.0])
    result = tiewise.json(
        "ergm", six[0], f"Taper(~edges + triangle{arguments})", "--seed", 1, "--mc-error", 0.02
    )
    estimate, covariance, loglik = exact_fit(
        six, observed, observed if centres is None else centres, penalties
    )
    if centres is None:
        # How the estimate moves with the data, when the centres move with them.
        ends = [
            [exact_fit(six, observed + s * h, observed + s * h, penalties)[0] for s in (1, -1)]
            for h in np.eye(2) * 1e-4
        ]
        slopes = np.array([(up - down) / 2e-4 for up, down in ends]).T
        covariance = slopes @ np.linalg.inv(covariance) @ slopes.T
    fit, errors = result["tables"]["coefficients"], np.sqrt(covariance.diagonal())
    assert fit["term"] == ["edges", "triangle", "offset(taper)"]
    assert abs((fit["estimate"][:2] - estimate) / errors).max() < 0.1
    assert fit["std_error"][:2] == pytest.approx(errors, rel=0.1)
    assert result["values"]["loglik"] == pytest.approx(loglik, abs=0.12)


def test_a_degenerate_model_is_offered_a_taper(tiewise):
    message = tiewise.error("ergm", "faux.mesa.high", "edges + triangle", "--seed", 1, status=3)
    assert '"Taper(~edges + triangle)"' in " ".join(message.split())


def test_a_taper_that_is_too_weak_is_tightened(tiewise, tmp_path):
    triangles = [(3 * t + a, 3 * t + b) for t in range(6) for a, b in ((0, 1), (0, 2), (1, 2))]
    data = Network(30, triangles + [(i, i + 1) for i in range(18, 29)]).write(tmp_path / "data")
    # Such large centres make the default penalty small.
    formula = "Taper(~edges + triangle, m=c(300, 300))"
    result = tiewise.json("ergm", data, formula, *ROUGH, "--no-loglik")
    strength = -result["tables"]["coefficients"]["estimate"][2]
    assert result["values"]["converged"]
    assert strength in (4, 16, 64)
    assert f"r = {2 / math.sqrt(strength):g}, since weaker ones gave no estimate" in " ".join(result["notes"])


def test_a_tightened_taper_is_that_of_half_the_r(tiewise, six, tmp_path):
    tiewise("ergm", six[0], "Taper(~edges + triangle)", *ROUGH, "--out", "start.json")
    start = json.loads((tmp_path / "start.json").read_text())
    start["tables"]["coefficients"]["estimate"][2] = -4
    (tmp_path / "start.json").write_text(json.dumps(start))
    fits = [
        tiewise.json("ergm", six[0], f"Taper(~edges + triangle{r})", *ROUGH, "--start", "start.json")
        for r in ("", ", r=1")
    ]
    tightened, given = (fit["tables"]["coefficients"] for fit in fits)
    assert tightened["estimate"] == pytest.approx([*given["estimate"][:2], -4])
    assert tightened["std_error"][:2] == pytest.approx(given["std_error"][:2])


@pytest.mark.parametrize(
    ("arguments", "label", "short"),
    [
        (["Taper(~edges + triangle)"], "tapered ERGM", "(tapered)"),
        (["edges + triangle", "--method", "cd"], "contrastive divergence", "(CD:"),
    ],
)
def test_the_label_goes_wherever_the_fit_does(tiewise, tmp_path, arguments, label, short):
    shown = [
        tiewise.text("ergm", "flomarriage", *arguments, *ROUGH, "--out", "fit.json", "--plot", "fit.svg")
    ]
    for command in ("simulate", "gof", "diagnose", "predict", "interpret", "table"):
        shown.append(tiewise.text(command, "fit.json"))
    shown.append(tiewise.text("test", "fit.json", "--wald", 2))
    tiewise("report", "fit.json", "--out", "report.html")
    for text in (*shown, (tmp_path / "report.html").read_text()):
        assert label in " ".join(text.split())
    assert short in (tmp_path / "fit.svg").read_text()
    tiewise("ergm", "flomarriage", "edges", "--out", "edges.json")
    tiewise.error("test", "edges.json", "fit.json")


@pytest.mark.parametrize(
    ("data", "arguments", "words"),
    [
        ("tiny6.missing", ["Taper(~edges + triangle)"], "missing ties"),
        ("tiny6.missing", ["edges + triangle", "--method", "cd"], "missing ties"),
        ("tiny6", ["edges + triangle", "--method", "cd", "--target-stats", "6,1"], "not targets"),
        ("tiny6", ["Taper(~edges + triangle)", "--target-stats", "6,1"], "observed network"),
        ("tiny6", ["Taper(~edges + gwesp)"], "fix its decay"),
        ("tiny6", ["Taper(~edges + triangle, coef=c(1, -1))"], "a number from 0"),
        ("tiny6", ["Taper(~edges + triangle, m=1)"], "each of the 2"),
    ],
)
def test_what_needs_one_whole_network_is_refused(tiewise, data_folder, data, arguments, words):
    assert words in " ".join(tiewise.error("ergm", data_folder / data, *arguments).split())


def test_contrastive_divergence_is_near_the_mle_where_chains_mix_fast(tiewise):
    # With mutual alone, pairs are independent, so the MLE has a closed form.
    counts = tiewise.json("stats", "samplike", "mutual + asymmetric")["tables"]["statistics"]["value"]
    both, one, neither = counts[0], counts[1] / 2, 153 - sum(counts)
    exact = [math.log(one / neither), math.log(both * neither / one**2)]
    result = tiewise.json("ergm", "samplike", "edges + mutual", "--method", "cd", "--seed", 1)
    assert result["values"]["method"] == "contrastive divergence"
    assert result["values"]["loglik"] is None
    assert result["tables"]["coefficients"]["estimate"] == pytest.approx(exact, abs=0.05)


def test_threads_do_not_change_contrastive_divergence(tiewise):
    call = ("ergm", "flomarriage", "Taper(~edges + triangle)", "--method", "cd", *ROUGH, "--threads")
    assert tiewise.json(*call, 1)["tables"] == tiewise.json(*call, 3)["tables"]


def test_contrastive_divergence_has_an_estimate_where_the_mple_has_none(tiewise, tmp_path):
    cliques = [(k + a, k + b) for k in (0, 3) for a, b in ((0, 1), (0, 2), (1, 2))]
    data = Network(8, [*cliques, (6, 7)]).write(tmp_path / "data")
    assert "no finite MPLE" in tiewise.error("ergm", data, "edges + triangle", "--method", "mple", status=3)
    for method in ("cd", "mle"):
        assert tiewise.json("ergm", data, "edges + triangle", "--method", method, *ROUGH)["values"][
            "converged"
        ]


@pytest.mark.parametrize("name", ["curved.json", "tapered.json"])
def test_saved_fits_keep_opening(tiewise, data_folder, name):
    file = data_folder / "reshaped" / name
    observed = json.loads(file.read_text())["tables"]["convergence"]["observed"]
    assert tiewise.json("simulate", file, "--nsim", 8)["tables"]["summary"]["observed"] == pytest.approx(
        observed
    )
