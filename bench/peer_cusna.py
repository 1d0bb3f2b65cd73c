"""Times cusna's CPU back end once it is compiled. Arguments: seed, the panel's folder, formulas."""

import importlib
import re
import sys
import time
from pathlib import Path
from typing import Any

# By name, so that the checks of this file need none of them.
numpy, pandas, panels, estimators, specs = map(
    importlib.import_module, ("numpy", "pandas", "cusna.saom.data", "cusna.saom.mom", "cusna.saom.stats")
)


def parse(formula: str) -> tuple[str, list[tuple[str, str]]]:
    variable, effects = formula.split(" ~ ")
    return variable, re.findall(r"(\w+)(?:\('(\w+)'\))?", effects)


def compiled_estimator(seed: str, folder: str, formulas: list[str], conditional: bool = True) -> Any:  # noqa: ANN401
    nodes = pandas.read_csv(Path(folder) / "nodes.csv", index_col="id")
    network, effects = parse(formulas[0])
    behavior, shapes = parse(formulas[1]) if len(formulas) > 1 else (None, [])
    waves = []
    for file in sorted(Path(folder).glob(f"{network}[0-9]*.csv")):
        ties = pandas.read_csv(file)
        waves.append(numpy.zeros((len(nodes), len(nodes)), dtype=numpy.uint8))
        waves[-1][nodes.index.get_indexer(ties["from"]), nodes.index.get_indexer(ties["to"])] = 1
    data = panels.SaomData(
        waves,
        behavior=nodes.filter(regex=f"^{behavior}[0-9]$").to_numpy(float) if behavior else None,
    )
    estimator = estimators.MomEstimator(
        data,
        effects=[
            specs.EffectSpec(name, dyn=of == behavior, cov=nodes[of].to_numpy(float) if of in nodes else None)
            for name, of in effects
        ],
        beh_effects=[specs.BehEffectSpec(name) for name, _ in shapes],
        conditional=conditional and behavior is None,
        backend="cpu",
        seed=int(seed),
    )
    estimator.simulate(estimator.default_theta0(), 2)
    return estimator


def main() -> None:
    seed, folder, *formulas = sys.argv[1:]
    estimator = compiled_estimator(seed, folder, formulas)
    start = time.perf_counter()
    fit = estimator.estimate(verbose=False)
    print("fit", time.perf_counter() - start)
    print("convergence", fit.tconv_max)
    for name, estimate in zip(fit.param_names, fit.theta, strict=True):
        if "rate" not in name.lower():
            print("estimate", estimate)


if __name__ == "__main__":
    main()
