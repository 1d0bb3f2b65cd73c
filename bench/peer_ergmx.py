"""Times ergmx on one model. Takes and prints what peer_ergm.R does."""

import importlib
import sys
import time
from collections.abc import Callable
from itertools import product
from typing import TypeVar

Value = TypeVar("Value")

# By name, so that the checks of this file need none of them.
ergmx, igraph, pandas = map(importlib.import_module, ("ergmx", "igraph", "pandas"))


def timed(job: str, call: Callable[[], Value]) -> Value:
    start = time.perf_counter()
    value = call()
    print(job, time.perf_counter() - start)
    return value


def main() -> None:
    seed, table, files, directed, formula, checked, *constraints = sys.argv[1:]
    nodes = pandas.read_csv(table)
    groups = [group for _, group in nodes.groupby("class")] if "class" in nodes else [nodes]
    waves = list(map(pandas.read_csv, files.split(",")))
    graphs = []
    for ties, group in product(waves, groups):
        own = ties[ties["from"].isin(group["id"])]
        own = own.assign(na=own["value"].isna()) if "value" in own else own
        graphs.append(
            igraph.Graph.DataFrame(own, directed=directed == "True", vertices=group, use_vids=False)
        )
    estimate = ergmx.tergm if len(waves) > 1 else ergmx.ergm
    network = graphs if len(waves) > 1 else ergmx.Networks(graphs) if len(groups) > 1 else graphs[0]
    options = {"constraints": "".join(constraints) or None, "bipartite": "mode" if "mode" in nodes else None}
    print("ready", time.process_time(), flush=True)
    fit = timed("fit", lambda: estimate(network, formula, seed=int(seed), n_chains=1, **options))
    print("loglik", fit.loglik)
    print("first", next(iter(dict(fit.coef).values())))
    if checked == "True":
        timed("predict", fit.predict)
        timed("interpret", fit.marginal_effects)


if __name__ == "__main__":
    main()
