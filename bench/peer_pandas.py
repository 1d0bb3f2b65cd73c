"""pandas' side of load.py: peer_pandas.py SEED FILE. It prints the best of three."""

import sys
import time
from importlib import import_module

pandas = import_module("pandas")


def load(path: str) -> float:
    start = time.perf_counter()
    ties = pandas.read_csv(path)
    pandas.factorize(pandas.concat([ties["from"], ties["to"]]))
    return time.perf_counter() - start


print("load", min(load(sys.argv[2]) for _ in range(3)))
