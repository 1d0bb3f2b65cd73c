"""Simulated statistics against the exact distribution of tiny actor-oriented processes."""

import math
from collections import defaultdict
from itertools import permutations

import pytest
from panels import evolve, logistic, logit_choice, mean_and_variance, write_panel

RUNS = 40000


def check(tiewise, folder, formulas, coefficients, rates, chances, statistics, *options):
    given = ["--coef", ",".join(map(str, coefficients)), "--rates", ",".join(map(str, rates))]
    result = tiewise.json("simulate", folder, *formulas, *given, "--nsim", RUNS, "--seed", 1, *options)
    summary = result["tables"]["summary"]
    for term, statistic in statistics.items():
        mean, variance = mean_and_variance(chances, statistic)
        row = summary["term"].index(term)
        assert variance > 0
        assert summary["mean"][row] == pytest.approx(mean, abs=4 * math.sqrt(variance / RUNS)), term
        assert summary["sd"][row] == pytest.approx(math.sqrt(variance), rel=0.03), term


def mutual(ties):
    return sum((j, i) in ties for i, j in ties)


def degree(ties, i):
    return sum(sender == i for sender, _ in ties)


def tie_choice(ties, i, alters, gain):
    """`gain` is of having the tie, and may depend on whether it is there."""
    toggles = [(ties ^ {(i, j)}, -gain(j) if (i, j) in ties else gain(j)) for j in alters]
    return logit_choice([(ties, 0), *toggles])


def others(i, size=3):
    return [j for j in range(size) if j != i]


START, END = frozenset({(0, 1), (1, 0), (1, 2)}), frozenset({(0, 1), (2, 0), (2, 1)})


def test_endowment_creation_interaction_and_rate_effects(tiewise, tmp_path):
    age = [-1, 0, 1]

    def moves(ties):
        for i in range(3):

            def gain(j, i=i):
                held, returned = (i, j) in ties, (j, i) in ties
                return -0.5 + returned * (0.4 + 0.9 * held - 0.7 * age[i]) + 0.6 * age[j] * (not held)

            rate = 1.5 * math.exp(0.3 * degree(ties, i) - 0.4 * age[i])
            yield from ((after, rate * chance) for after, chance in tie_choice(ties, i, others(i), gain))

    folder = write_panel(tmp_path, 3, {"net": ("directed", [START, END])}, attributes={"age": [7, 8, 9]})
    formula = "net ~ density + recip + endow(recip) + egoX('age'):recip + creation(altX('age'))"
    statistics = {
        "net.density": len,
        "net.recip": mutual,
        "net.endow.recip": lambda ties: -sum((j, i) in START for i, j in START - ties),
        "net.egoX.age:recip": lambda ties: sum(age[i] for i, j in ties if (j, i) in ties),
        "net.creation.altX.age": lambda ties: sum(age[j] for _, j in ties - START),
        "net.rate.outRate": lambda ties: sum(degree(START, i) for i, _ in ties ^ START),
    }
    formulas = [formula + " + rate(outRate + RateX('age'))"]
    coefficients = [-0.5, 0.4, 0.9, -0.7, 0.6, 0.3, -0.4]
    check(tiewise, folder, formulas, coefficients, [1.5], evolve({START: 1}, moves), statistics)


def test_selection_and_influence(tiewise, tmp_path):
    first, last = (0, 1, 1), (1, 1, 0)
    centre = 2 / 3

    def moves(state):
        ties, scores = state
        for i in range(3):
            choice = tie_choice(ties, i, others(i), lambda j: -0.6 + 1.2 * (scores[j] - centre))
            yield from (((after, scores), 1.2 * chance) for after, chance in choice)
            step = 1 - 2 * scores[i]
            pull = sum(scores[j] - centre for j in others(i) if (i, j) in ties)
            changed = tuple(1 - score if k == i else score for k, score in enumerate(scores))
            yield (ties, changed), 0.8 * logistic(step * (0.3 + 1.5 * pull - 0.9 * (step < 0)))

    folder = write_panel(tmp_path, 3, {"net": ("directed", [START, END])}, {"z": [first, last]})
    statistics = {
        "net.altX.z": lambda state: sum(first[j] - centre for _, j in state[0]),
        "z.linear": lambda state: sum(state[1]) - 3 * centre,
        "z.totAlt.net": lambda state: sum((state[1][i] - centre) * (state[1][j] - centre) for i, j in START),
        "z.endow.linear": lambda state: -sum(a > b for a, b in zip(first, state[1], strict=True)),
    }
    formulas = ["net ~ density + altX('z')", "z ~ linear + totAlt('net') + endow(linear)"]
    chances = evolve({(START, first): 1}, moves)
    check(tiewise, folder, formulas, [-0.6, 1.2, 0.3, 1.5, -0.9], [1.2, 0.8], chances, statistics)


@pytest.mark.parametrize(("kind", "most"), [(2, 3), (2, 2), (3, 3), (4, 3), (5, 3), (5, 2), (6, 3)])
def test_undirected_model_types(tiewise, tmp_path, kind, most):
    age = [-1.5, -0.5, 0.5, 1.5]
    start = frozenset({(0, 1), (1, 0), (1, 2), (2, 1)})
    paces = [0.9 * math.exp(0.3 * value) for value in age]

    def moves(ties):
        def utility(i, j):
            closed = sum((i, k) in ties and (k, j) in ties for k in range(4))
            return (-0.4 + 0.8 * closed + 0.5 * age[j]) * (-1 if (i, j) in ties else 1)

        def allowed(i, j):
            return (i, j) in ties or max(degree(ties, i), degree(ties, j)) < most

        for i, j in (pair for pair in permutations(range(4), 2) if allowed(*pair)):
            mine, theirs = logistic(utility(i, j)), logistic(utility(j, i))
            total = 1 + sum(math.exp(utility(i, k)) for k in others(i, 4) if allowed(i, k))
            picked = math.exp(utility(i, j)) / total
            chance = {
                2: picked,
                3: picked * (1 if (i, j) in ties else theirs),
                4: paces[j] * mine,
                5: paces[j] * (mine + theirs - mine * theirs if (i, j) in ties else mine * theirs),
                6: paces[j] * logistic(utility(i, j) + utility(j, i)),
            }[kind]
            yield ties ^ {(i, j), (j, i)}, paces[i] * chance

    folder = write_panel(
        tmp_path, 4, {"net": ("undirected", [start, {(0, 1), (2, 3)}])}, attributes={"age": age}
    )
    statistics = {
        "net.density": lambda ties: len(ties) / 2,
        "net.altX.age": lambda ties: sum(age[j] for _, j in ties),
    }
    formulas = ["net ~ density + transTriads + altX('age') + rate(RateX('age'))"]
    options = ["--model-type", kind, "--max-degree", most]
    check(
        tiewise,
        folder,
        formulas,
        [-0.4, 0.8, 0.5, 0.3],
        [0.9],
        evolve({start: 1}, moves),
        statistics,
        *options,
    )


def test_two_modes_under_a_cap(tiewise, tmp_path):
    start = frozenset({(0, 0), (1, 2)})

    def moves(ties):
        for i in range(2):
            alters = [j for j in range(3) if (i, j) in ties or degree(ties, i) < 2]
            choice = tie_choice(ties, i, alters, lambda j, i=i: -0.7 + 0.8 * (1 + ((1 - i, j) in ties)))
            yield from ((after, 2 * chance) for after, chance in choice)

    folder = write_panel(tmp_path, 2, {"net": (3, [start, {(0, 1), (1, 2)}])})
    chances = evolve({start: 1}, moves)
    check(
        tiewise,
        folder,
        ["net ~ density + inPop"],
        [-0.7, 0.8],
        [2],
        chances,
        {"net.density": len},
        "--max-degree",
        2,
    )


@pytest.mark.parametrize("relation", ["within", "apart", "free"])
def test_two_networks_stay_nested_or_disjoint(tiewise, tmp_path, relation):
    first = [{(0, 1)}, {(1, 0)}]
    second = [{(1, 0)}, {(0, 1)}] if relation == "apart" else [{(0, 1)}, {(1, 0)}]
    second = [{(0, 1), (1, 0)}, {(1, 0)}] if relation == "within" else second
    holds = {"within": lambda a, b: a <= b, "apart": lambda a, b: not a & b, "free": lambda _a, _b: True}[
        relation
    ]

    def moves(state):
        a, b = state
        for tie in ((0, 1), (1, 0)):
            if holds(a ^ {tie}, b):
                yield (a ^ {tie}, b), 2 * logistic((-0.3 + (tie in b)) * (-1 if tie in a else 1))
            if holds(a, b ^ {tie}):
                yield (a, b ^ {tie}), logistic(-0.4 if tie in b else 0.4)

    folder = write_panel(tmp_path, 2, {"a": ("directed", first), "b": ("directed", second)})
    chances = evolve({(frozenset(first[0]), frozenset(second[0])): 1}, moves)
    statistics = {"a.density": lambda state: len(state[0]), "b.density": lambda state: len(state[1])}
    options = ["--both-ways", *["--free-overlap"] * (relation == "free")]
    check(
        tiewise,
        folder,
        ["a ~ density + crprod('b')", "b ~ density"],
        [-0.3, 1, 0.4],
        [2, 1],
        chances,
        statistics,
        *options,
    )


def reciprocal_moves(actors, allowed=lambda _ties, _i, _j: True):
    def moves(ties):
        for i in actors:
            alters = [j for j in others(i) if allowed(ties, i, j)]
            choice = tie_choice(ties, i, alters, lambda j, i=i: -0.3 + 1.1 * ((j, i) in ties))
            yield from ((after, 2 * chance) for after, chance in choice)

    return moves


def check_reciprocity(tiewise, folder, chances, seen=lambda ties: ties, options=()):
    statistics = {"net.density": lambda ties: len(seen(ties)), "net.recip": lambda ties: mutual(seen(ties))}
    check(tiewise, folder, ["net ~ density + recip"], [-0.3, 1.1], [2], chances, statistics, *options)


def test_structural_and_missing_ties(tiewise, tmp_path):
    first = {(0, 1): 11, (2, 1): 10, (1, 2): 1, (0, 2): "NA"}
    last = {(0, 1): 11, (2, 1): 10, (1, 0): 1, (2, 0): 10}
    folder = write_panel(tmp_path, 3, {"net": ("directed", [first, last])})
    moves = reciprocal_moves(range(3), lambda _ties, i, j: (i, j) not in {(0, 1), (2, 1)})
    chances = evolve({frozenset({(0, 1), (1, 2)}): 1}, moves)
    check_reciprocity(tiewise, folder, chances, lambda ties: ties - {(0, 2), (2, 0)})


def test_a_period_that_only_gains_ties(tiewise, tmp_path):
    folder = write_panel(tmp_path, 3, {"net": ("directed", [{(0, 1)}, {(0, 1), (1, 2)}])})
    moves = reciprocal_moves(range(3), lambda ties, i, j: (i, j) not in ties)
    check_reciprocity(tiewise, folder, evolve({frozenset({(0, 1)}): 1}, moves))


def test_a_joiner_and_a_leaver(tiewise, tmp_path):
    start = frozenset({(0, 1), (1, 0)})
    folder = write_panel(
        tmp_path, 3, {"net": ("directed", [start, {(1, 2), (2, 1)}])}, presence=[(2, 1.25, 2), (0, 1, 1.75)]
    )
    chances = evolve(evolve({start: 1}, reciprocal_moves([0, 1]), 0.25), reciprocal_moves(range(3)), 0.5)
    left = defaultdict(float)
    for ties, chance in chances.items():
        left[frozenset(tie for tie in ties if 0 not in tie)] += chance
    chances = evolve(left, reciprocal_moves([1, 2]), 0.25)
    check_reciprocity(
        tiewise, folder, chances, lambda ties: {tie for tie in ties if 0 not in tie} | start, ["--both-ways"]
    )


@pytest.mark.parametrize("size", [9, 20, 30, 40, 45, 53, 64, 70, 100, 530])
def test_the_pick_among_many_alters_even_at_huge_utilities(tiewise, tmp_path, size):
    """Only the last actor acts, and the shift makes a tie certain: so its one pick is a plain logit."""
    ego, weight = size - 1, 0.8
    age = [(7 * j) % 5 + 3 * j / size for j in range(size)]
    folder = write_panel(
        tmp_path,
        size,
        {"net": ("directed", [set(), {(ego, 0)}])},
        attributes={"age": age, "free": [j == ego for j in range(size)]},
    )
    chances = dict(logit_choice([(j, weight * age[j]) for j in range(ego)]))
    mean, variance = mean_and_variance(chances, age.__getitem__)
    formula = "net ~ density + altX('age') + rate(RateX('free'))"
    for shift in (20, 300):
        given = [
            f"--coef={shift},{weight},40",
            "--rates",
            15 * math.exp(-40),
            "--uncentered",
            "age,free",
            "--max-degree",
            1,
        ]
        summary = tiewise.json("simulate", folder, formula, *given, "--nsim", 2000, "--seed", 1)["tables"][
            "summary"
        ]
        assert summary["mean"][:2] == pytest.approx([1, mean], abs=4 * math.sqrt(variance / 2000))


def test_effects_that_follow_the_changes_of_others(tiewise, tmp_path):
    """Rates by exposure, and what outPopX keeps about each alter, must follow both ties and scores."""
    first, last = (0, 1, 0), (1, 1, 0)

    def named(ties, i):
        return [j for j in others(i) if (i, j) in ties]

    def moves(state):
        ties, scores = state
        for i in range(3):
            choice = tie_choice(
                ties, i, others(i), lambda j: 2 * sum(scores[h] - 0.5 for h in named(ties, j))
            )
            yield from (((after, scores), 1.5 * chance) for after, chance in choice)
            exposure = sum(scores[j] * degree(ties, j) for j in named(ties, i))
            changed = tuple(1 - score if k == i else score for k, score in enumerate(scores))
            yield (ties, changed), 0.5 * math.exp(0.7 * exposure) * logistic(1 - 2 * scores[i])

    folder = write_panel(tmp_path, 3, {"net": ("directed", [START, END])}, {"z": [first, last]})
    statistics = {
        "net.outPopX.z": lambda state: sum(first[h] - 0.5 for _, j in state[0] for h in named(state[0], j)),
        "z.linear": lambda state: sum(state[1]) - 1.5,
    }
    formulas = ["net ~ outPopX('z')", "z ~ linear + rate(infectOut('net'))"]
    chances = evolve({(START, first): 1}, moves)
    check(tiewise, folder, formulas, [2, 1, 0.7], [1.5, 0.5], chances, statistics, "--both-ways")
