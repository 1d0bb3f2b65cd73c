"""Fits or simulates with cusna's CPU back end, taking the arguments of peer_rsiena_paths.R."""

import sys

from peer_cusna import compiled_estimator, numpy


def main() -> None:
    seed, job, runs, coefficients, rates, folder, *formulas = sys.argv[1:]
    estimator = compiled_estimator(seed, folder, formulas, conditional=job == "fit")
    print("ready", flush=True)
    if job == "fit":
        estimator.estimate(verbose=False)
    else:
        estimator.simulate(numpy.array(f"{rates},{coefficients}".split(","), float), int(runs))
    print("done", flush=True)


if __name__ == "__main__":
    main()
