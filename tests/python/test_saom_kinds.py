"""Actor-oriented models of several kinds of network, from objects."""

import numpy as np
import pytest

import tiewise

QUICK = {"seed": 1, "max_t_ratio": 0.3, "mc_error": 0.3}


def waves(rng, columns, symmetric=False):
    first = rng.random((16, columns)) < 0.3
    both = [first, first ^ (rng.random(first.shape) < 0.15)]
    if columns == 16:
        both = [wave & ~np.eye(16, dtype=bool) for wave in both]
    return [(np.triu(wave) | np.triu(wave).T if symmetric else wave).astype(int) for wave in both]


def test_an_undirected_and_a_two_mode_network_are_fitted_and_read():
    rng = np.random.default_rng(1)
    panel = tiewise.Data(
        nodes={"id": range(16)},
        networks={
            "pals": {"files": waves(rng, 16, symmetric=True), "directed": False},
            "clubs": {"files": waves(rng, 5), "second_mode": {"id": list("abcde"), "fee": [1, 2, 3, 1, 2]}},
        },
    )
    formulas = ["pals ~ density + from('clubs')", "clubs ~ density + altX('fee')"]
    fit = tiewise.saom(panel, formulas, fixed_rates=[None, 1], model_type=3, **QUICK)
    assert list(fit.rates["fixed"]) == [False, True]
    assert sum(fit.gof(statistics="mixedtriadcensus", nsim=20).gof["observed"]) == 16 * 15 / 2 * 5
    assert sum(fit.interpret(importance=True).importance["share"]) == pytest.approx(2)
    assert next(iter(fit.test(score="clubs ~ to('pals')", nsim=100).tests["df"])) == 1
    assert "Mixed triad census of pals and clubs" in fit.report(nsim=20)._repr_html_()
