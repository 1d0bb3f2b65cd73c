"""ERGMs on groups and on transitions, worked out by listing every network."""

import functools
import itertools
from collections import Counter

from exact_fits import maximise
from small_ergms import Network, age, team

# What each operator sees, from the earlier and the later ties.
SEEN = {
    "Form": frozenset.union,
    "Persist": frozenset.intersection,
    "Diss": frozenset.intersection,
    "Change": frozenset.symmetric_difference,
    "Cross": lambda _, later: later,
}


def write_panels(folder, panels, more=""):
    """`panels` has each group's list of waves. With one group, there is no group_by."""
    folder.mkdir()
    nodes = [
        f"{name}{i},{name},{team(i)},{age(i)}\n"
        for name, waves in panels.items()
        for i in range(waves[0].size)
    ]
    (folder / "nodes.csv").write_text("id,room,team,age\n" + "".join(nodes))
    first = next(iter(panels.values()))
    for wave in range(len(first)):
        rows = [
            f"{name}{i},{name}{j},{value}\n"
            for name, waves in panels.items()
            for value, dyads in ((1, waves[wave].ties), ("NA", waves[wave].missing))
            for i, j in sorted(dyads)
        ]
        (folder / f"wave{wave}.csv").write_text("from,to,value\n" + "".join(rows))
    files = ", ".join(f"wave{wave}.csv" for wave in range(len(first)))
    layout = f"{{files: [{files}], directed: {str(first[0].directed).lower()}}}"
    groups = "group_by: room\n" if len(panels) > 1 else ""
    (folder / "data.yaml").write_text(f"nodes: nodes.csv\n{groups}{more}networks:\n  ties: {layout}\n")
    return folder


def write_groups(folder, networks):
    return write_panels(folder, {name: [network] for name, network in networks.items()})


@functools.cache
def all_ties(size, directed):
    dyads = Network(size, (), directed).dyads
    flags = itertools.product((False, True), repeat=len(dyads))
    return [frozenset(itertools.compress(dyads, chosen)) for chosen in flags]


@functools.cache
def count(size, directed, term, ties):
    return Network(size, (), directed).statistics([term], ties)[0]


def formula_of(terms):
    return " + ".join(f"{operator}(~{term})" for operator, term in terms)


def transition_statistics(terms, earlier, ties):
    """Each term is (operator, term)."""
    return tuple(
        (-1 if operator == "Diss" else 1)
        * count(earlier.size, earlier.directed, term, SEEN[operator](earlier.ties, ties))
        for operator, term in terms
    )


def trial(network, statistics, allowed=lambda _: True):
    """For `maximise`. `statistics` is a function of the ties."""
    outcomes = Counter(map(statistics, filter(allowed, all_ties(network.size, network.directed))))
    return 1, (statistics(network.ties), 1), list(outcomes.items())


def fit_transitions(terms, *panels):
    pairs = [pair for waves in panels for pair in itertools.pairwise(waves)]
    return maximise(
        [trial(later, functools.partial(transition_statistics, terms, earlier)) for earlier, later in pairs]
    )


def assert_close(result, exact, share=0.15, loglik=0.2):
    """Within that share of a standard error."""
    rows = result["tables"]["coefficients"]
    for k, error in enumerate(exact.std_errors):
        assert abs(rows["estimate"][k] - exact.estimates[k]) < share * error
        assert abs(rows["std_error"][k] - error) < share * error
    assert abs(result["values"]["loglik"] - exact.loglik) < loglik
