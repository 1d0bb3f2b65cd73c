"""Maximum-likelihood fits by Newton's method on a full list of outcomes, as a check on the ergm command."""

import functools
import itertools
import math
from collections import Counter
from typing import NamedTuple

from small_ergms import Network, dot, solve


class Exact(NamedTuple):
    estimates: list
    std_errors: list
    loglik: float


def moments(outcomes, coefficients):
    """The log of the total weight, and the means and covariance. An outcome is (statistics, base weight)."""
    weights = [base * math.exp(dot(coefficients, values)) for values, base in outcomes]
    total = sum(weights)
    shares = [(values, weight / total) for (values, _), weight in zip(outcomes, weights, strict=True)]
    places = range(len(coefficients))
    mean = [sum(share * values[k] for values, share in shares) for k in places]
    covariance = [
        [
            sum(share * (values[a] - mean[a]) * (values[b] - mean[b]) for values, share in shares)
            for b in places
        ]
        for a in places
    ]
    return math.log(total), mean, covariance


def maximise(trials):
    """A trial is (times repeated, the outcome seen or a list of those that it may have been, all outcomes).

    With such lists the likelihood need not be concave, so the first steps are the EM algorithm's.
    """
    places = range(len(trials[0][2][0][0]))
    estimates = [0.0 for _ in places]
    incomplete = any(isinstance(seen, list) for _, seen, _ in trials)
    for iteration in range(100):
        loglik, slope, information = 0, [0 for _ in places], [[0 for _ in places] for _ in places]
        for times, seen, outcomes in trials:
            log_total, mean, covariance = moments(outcomes, estimates)
            log_seen, mean_seen, unknown = moments(seen if isinstance(seen, list) else [seen], estimates)
            loglik += times * (log_seen - log_total)
            for a in places:
                slope[a] += times * (mean_seen[a] - mean[a])
                for b in places:
                    information[a][b] += times * (covariance[a][b] - unknown[a][b] * (iteration > 50))
        step = solve(information, slope)
        if dot(step, slope) < 1e-16 and (iteration > 50 or not incomplete):
            errors = [math.sqrt(solve(information, [a == b for b in places])[a]) for a in places]
            assert max(errors) < 1000, "the estimate is on its way to infinity"
            return Exact(estimates, errors, loglik)
        estimates = [value + change for value, change in zip(estimates, step, strict=True)]
    raise AssertionError("no finite estimate")


def regression(rows):
    """`rows` counts the dyads with each (tied, gains, offset)."""
    trials = []
    for (tied, gains, offset), times in rows.items():
        outcomes = [([0] * len(gains), 1), (gains, math.exp(offset))]
        trials.append((times, outcomes[tied], outcomes))
    return maximise(trials)


def dyad_regression(network, terms, offset=lambda _: 0):
    """Leaves out the missing dyads, and those that the offset forbids."""
    dyads = [dyad for dyad in network.dyads if dyad not in network.missing and offset(dyad) > -math.inf]
    return regression(
        Counter((dyad in network.ties, tuple(network.changes(terms, dyad)), offset(dyad)) for dyad in dyads)
    )


@functools.cache
def census(size, directed, terms):
    """How many networks have each set of statistics."""
    frame = Network(size, (), directed)
    chosen = itertools.product((False, True), repeat=len(frame.dyads))
    return Counter(
        tuple(frame.statistics(terms, frozenset(itertools.compress(frame.dyads, flags)))) for flags in chosen
    )


def enumerated(network, terms, offsets=()):
    """The last terms have the coefficients `offsets`."""
    free = len(terms) - len(offsets)

    def outcome(values, times):
        return values[:free], times * math.exp(dot(offsets, values[free:]))

    counts = census(network.size, network.directed, tuple(terms))
    outcomes = list(itertools.starmap(outcome, counts.items()))
    return maximise([(1, outcome(network.statistics(terms), 1), outcomes)])
