"""Times ergmx on one model. Takes and prints what peer_ergm.R does."""

import importlib
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value")

# By name, so that the checks of this file need none of them.
ergmx, igraph, pandas = map(importlib.import_module, ("ergmx", "igraph", "pandas"))


def timed(job: str, call: Callable[[], Value]) -> Value:
    start = time.perf_counter()
    value = call()
    print(job, time.perf_counter() - start)
    return value


def as_graph(ties: Any, nodes: Any, directed: bool) -> Any:
    own = ties[ties["from"].isin(nodes["id"])]
    if "value" in own:
        own = own.assign(na=own["value"].isna())
    return igraph.Graph.DataFrame(own, directed=directed, vertices=nodes, use_vids=False)


def main() -> None:
    seed, table, files, directed, formula, checked, *constraints = sys.argv[1:]
    nodes = pandas.read_csv(table)
    groups = [group for _, group in nodes.groupby("class")] if "class" in nodes else [nodes]
    waves = list(map(pandas.read_csv, files.split(",")))
    graphs = [as_graph(ties, group, directed == "True") for ties in waves for group in groups]
    estimate = ergmx.tergm if len(waves) > 1 else ergmx.ergm
    network = graphs if len(waves) > 1 else ergmx.Networks(graphs) if len(groups) > 1 else graphs[0]
    options = {"constraints": "".join(constraints) or None, "bipartite": "mode" if "mode" in nodes else None}
    fit = timed("fit", lambda: estimate(network, formula, seed=int(seed), n_chains=1, **options))
    print("loglik", fit.loglik)
    print("first", next(iter(dict(fit.coef).values())))
    if checked == "True":
        timed("predict", fit.predict)
        timed("interpret", fit.marginal_effects)


if __name__ == "__main__":
    main()
