"""Statistics against counts made straight from their definitions."""

import itertools
import math
import random
import statistics
from collections import Counter

import pytest

SIZE = 11
NODES = range(SIZE)
GROUP = "aabacbbacab"
DECAY = 0.7


def write_network(folder, ties, *, size=SIZE, directed=False, first_mode=0):
    def table(nodes):
        return "id,group,number\n" + "".join(f"{node},{GROUP[node % SIZE]},{node}\n" for node in nodes)

    (folder / "nodes.csv").write_text(table(range(first_mode or size)))
    (folder / "second.csv").write_text(table(range(first_mode, size)))
    (folder / "ties.csv").write_text("from,to\n" + "".join(f"{i},{j}\n" for i, j in ties))
    kind = "second_mode: second.csv" if first_mode else f"directed: {str(directed).lower()}"
    (folder / "data.yaml").write_text(
        f"nodes: nodes.csv\nnetworks:\n  ties:\n    files: [ties.csv]\n    {kind}\n"
    )


def draw(folder, dyads, density, **kind):
    """The ties, both ways round unless they are directed."""
    rng = random.Random(density)
    ties = {dyad for dyad in dyads if rng.random() < density}
    write_network(folder, ties, **kind)
    return ties if kind.get("directed") else ties | {(j, i) for i, j in ties}


def check(tiewise, expected):
    values = tiewise.json("stats", ".", *expected)["tables"]["statistics"]["value"]
    found = iter(values)
    for formula, wanted in expected.items():
        wanted = wanted if isinstance(wanted, list) else [wanted]
        assert list(itertools.islice(found, len(wanted))) == pytest.approx(wanted, rel=1e-10, abs=1e-9), (
            formula
        )
    assert next(found, None) is None


def weighted(counts):
    return sum(math.exp(DECAY) * (1 - (1 - math.exp(-DECAY)) ** count) for count in counts)


def partner_terms(name, counts, arguments=""):
    return {
        f"{name}(0:9{arguments})": [counts.count(k) for k in range(10)],
        f"{name}(1{arguments})": counts.count(1),
        f"gw{name}({DECAY}, fixed=TRUE{arguments})": weighted(counts),
    }


def pair_terms(ties, pairs, legs, arguments=""):
    shared = {(i, j): sum(ties.issuperset(legs(i, j, k)) for k in NODES) for i, j in pairs}
    return {
        **partner_terms("dsp", list(shared.values()), arguments),
        **partner_terms("nsp", [count for pair, count in shared.items() if pair not in ties], arguments),
    }, [count for pair, count in shared.items() if pair in ties]


def two_path(i, j, k):
    return [(i, k), (k, j)]


def closed_walks(ties, length):
    """Each cycle once for each direction in which it can be walked."""
    return sum(
        ties.issuperset(zip((first, *rest), (*rest, first), strict=True))
        for first in NODES
        for rest in itertools.permutations(range(first + 1, SIZE), length - 1)
    )


def neighbour_terms(name, neighbourhoods):
    """Of the node's number, as a quantity, and of its group."""
    sets = [nodes for nodes in neighbourhoods if nodes]
    return {
        f"{name}covrange(~number)": sum(max(nodes) - min(nodes) for nodes in sets),
        f"{name}factordistinct('group')": sum(len({GROUP[node] for node in nodes}) for nodes in sets),
    }


def receivers(ties, senders=NODES):
    return [[j for j in NODES if (i, j) in ties] for i in senders]


def trails(ties, first, last):
    """Of three different ties: the middle one, and one at each end that points right (1) or left (-1)."""
    return sum(
        len({middle, before, after}) == 3
        for middle in ties
        for before in ties.intersection((k, middle[0])[::first] for k in NODES)
        for after in ties.intersection((middle[1], k)[::last] for k in NODES)
    )


@pytest.mark.parametrize("density", [0.15, 0.4, 0.85])
def test_undirected(tiewise, density):
    pairs = list(itertools.combinations(NODES, 2))
    ties = draw(tiewise.folder, pairs, density)
    degrees = [sum((i, j) in ties for j in NODES) for i in NODES]
    alike = [sum((i, j) in ties and GROUP[i] == GROUP[j] for j in NODES) for i in NODES]
    triads = Counter(
        len(ties.intersection(itertools.combinations(t, 2))) for t in itertools.combinations(NODES, 3)
    )
    expected, edgewise = pair_terms(ties, pairs, two_path)
    expected |= partner_terms("esp", edgewise) | {
        "transitiveties": sum(count > 0 for count in edgewise),
        "triadcensus(0:3)": [triads[k] for k in range(4)],
        "triangle": triads[3],
        "cycle(3:5)": [closed_walks(ties, k) / 2 for k in (3, 4, 5)],
        "kstar(1:4)": [sum(math.comb(d, k) for d in degrees) for k in range(1, 5)],
        "kstar(2, 'group')": sum(math.comb(d, 2) for d in alike),
        "degree(0:2, 'group', homophily=TRUE)": [alike.count(d) for d in range(3)],
        "degrange(c(0, 3), c(3, Inf))": [sum(d < 3 for d in degrees), sum(d >= 3 for d in degrees)],
        "isolates": degrees.count(0),
        "degree1.5": sum(d**1.5 for d in degrees),
        "concurrentties": sum(max(d - 1, 0) for d in degrees),
        f"gwdegree({DECAY}, fixed=TRUE)": weighted(degrees),
        "balance + opentriad": [triads[1] + triads[3], triads[2]],
        "threetrail": trails(ties, -1, -1) / 2,
        "isolatededges": sum(degrees[i] == degrees[j] == 1 for i, j in ties) / 2,
        "degcrossprod": statistics.fmean(degrees[i] * degrees[j] for i, j in ties),
        "degcor": statistics.correlation(*zip(*((degrees[i], degrees[j]) for i, j in ties), strict=True)),
        "smalldiff(~number / 10, 0.3)": sum(0 < j - i < 3 for i, j in ties),
    }
    check(tiewise, expected | neighbour_terms("node", receivers(ties)))
    percent = tiewise.json("stats", ".", "tripercent")["tables"]["statistics"]["value"]
    assert percent == pytest.approx([100 * triads[3] / (triads[2] + triads[3])], rel=1e-7)


PARTNER_TYPES = {
    "OTP": two_path,
    "ITP": lambda i, j, k: [(j, k), (k, i)],
    "RTP": lambda i, j, k: [(i, k), (k, i), (j, k), (k, j)],
    "OSP": lambda i, j, k: [(i, k), (j, k)],
    "ISP": lambda i, j, k: [(k, i), (k, j)],
}

TRIADS = {
    "003": "", "012": "ab", "102": "ab ba", "021D": "ba bc", "021U": "ab cb", "021C": "ab bc",
    "111D": "ab ba cb", "111U": "ab ba bc", "030T": "ab cb ac", "030C": "ab bc ca", "201": "ab ba bc cb",
    "120D": "ba bc ac ca", "120U": "ab cb ac ca", "120C": "ab bc ac ca", "210": "ab bc cb ac ca",
    "300": "ab ba bc cb ac ca",
}  # fmt: skip


def triad_type(ties, triple):
    for order in itertools.permutations(triple):
        names = dict(zip(order, "abc", strict=True))
        arcs = {names[i] + names[j] for i, j in itertools.permutations(order, 2) if (i, j) in ties}
        for name, pattern in TRIADS.items():
            if arcs == set(pattern.split()):
                return name
    raise AssertionError(triple)


@pytest.mark.parametrize("density", [0.1, 0.45, 0.85])
def test_directed(tiewise, density):
    pairs = list(itertools.permutations(NODES, 2))
    ties = draw(tiewise.folder, pairs, density, directed=True)
    either_way = ties | {(j, i) for i, j in ties}
    mutual = {(i, j) for i, j in ties if (j, i) in ties}
    within = {(i, j) for i, j in ties if GROUP[i] == GROUP[j]}
    paths = [(i, j, k) for i, j, k in itertools.permutations(NODES, 3) if (i, j) in ties and (j, k) in ties]
    triads = Counter(triad_type(ties, triple) for triple in itertools.combinations(NODES, 3))
    expected = {
        "triadcensus(0:15)": [triads[name] for name in TRIADS],
        "m2star": len(paths),
        "ttriple": sum((i, k) in ties for i, _, k in paths),
        "ctriple": closed_walks(ties, 3),
        "ctriple('group')": closed_walks(within, 3),
        "transitiveties": len({(i, k) for i, _, k in paths} & ties),
        "cyclicalties('group')": len({(k, i) for i, j, k in paths if (i, j) in within} & within),
        "cycle(2:5)": [closed_walks(ties, k) for k in range(2, 6)],
        "cycle(4:3, semi=TRUE)": [closed_walks(either_way, k) / 2 for k in (4, 3)],
        "mutual + asymmetric": [closed_walks(ties, 2), len(either_way - ties)],
        "isolates": SIZE - len({i for i, _ in either_way}),
        "transitive": sum(triads[name] for name in ("030T", "120D", "120U", "300")),
        "intransitive": sum(triads[name] for name in ("021C", "030C", "111D", "111U", "201")),
        "balance + simmelian + nearsimmelian": [triads["102"] + triads["300"], triads["300"], triads["210"]],
        "simmelianties": sum(any({(i, k), (k, j)} <= mutual for k in NODES) for i, j in mutual),
        "threetrail": [trails(ties, first, last) for first in (1, -1) for last in (1, -1)],
        "nodefactordistinct('group')": sum(len({GROUP[k] for k in nodes}) for nodes in receivers(either_way)),
        "dyadcov('everyone')": [
            len(mutual) / 2,
            *(sum((i < j) == up for i, j in ties - mutual) for up in (True, False)),
        ],
    }
    expected |= neighbour_terms("nodeo", receivers(ties))
    expected |= neighbour_terms("nodei", receivers({(j, i) for i, j in ties}))
    (tiewise.folder / "ones.csv").write_text((",".join("1" * SIZE) + "\n") * SIZE)
    with (tiewise.folder / "data.yaml").open("a") as manifest:
        manifest.write("dyadic: {everyone: ones.csv}\n")
    for name, legs in PARTNER_TYPES.items():
        terms, edgewise = pair_terms(ties, pairs, legs, f", type='{name}'")
        expected |= terms | partner_terms("esp", edgewise, f", type='{name}'")
    check(tiewise, expected)


@pytest.mark.parametrize(("first_mode", "density"), [(4, 0.3), (7, 0.6)])
def test_two_mode(tiewise, first_mode, density):
    modes = {"b1": range(first_mode), "b2": range(first_mode, SIZE)}
    ties = draw(tiewise.folder, itertools.product(*modes.values()), density, first_mode=first_mode)
    expected, _ = pair_terms(ties, itertools.combinations(NODES, 2), two_path)
    expected["cycle(4)"] = closed_walks(ties, 4) / 2
    for name, nodes in modes.items():
        shared = {
            (i, j): sum((i, k) in ties and (j, k) in ties for k in NODES)
            for i, j in itertools.combinations(nodes, 2)
        }
        alike = [count for (i, j), count in shared.items() if GROUP[i] == GROUP[j]]
        leaves = receivers(ties, nodes)
        expected |= neighbour_terms(name, leaves) | {
            f"{name}mindegree(0:3)": [sum(len(own) >= d for own in leaves) for d in range(4)],
            f"Sum('sum' ~ {name}starmix(3, 'group'), 'all')": sum(
                math.comb(count, 3) for own in leaves for count in Counter(GROUP[k] for k in own).values()
            ),
            f"Sum('sum' ~ {name}twostar('group'), 'all')": sum(math.comb(len(own), 2) for own in leaves),
            f"Proj{name[1]}(~sum(2) + atmost(1) + nodematch('group'))": [
                sum(count**2 for count in shared.values()),
                sum(count <= 1 for count in shared.values()),
                sum(alike),
            ],
        }
        if name == "b2":
            expected["coincidence(active=2)"] = [count for count in shared.values() if count >= 2]
        beside = [
            sum((j, k) in ties and j != i and GROUP[j] == GROUP[i] for j in nodes)
            for i, k in ties
            if i in nodes
        ]
        expected |= partner_terms(f"{name}dsp", list(shared.values())) | {
            f"{name}nodematch('group')": sum(alike),
            f"{name}nodematch('group', alpha=0.3)": sum(count**0.3 for count in alike),
            f"{name}nodematch('group', beta=0.3)": sum(count**0.3 for count in beside) / 2,
            f"gw{name}degree({DECAY}, fixed=TRUE)": weighted(
                sum((i, k) in ties for k in NODES) for i in nodes
            ),
        }
    check(tiewise, expected)


@pytest.mark.parametrize("lam", [1, 2, 3.5])
def test_lambda_is_the_exponential_of_the_decay(tiewise, lam):
    pairs = list(itertools.combinations(NODES, 2))
    ties = draw(tiewise.folder, pairs, 0.5)
    degrees = [sum((i, j) in ties for j in NODES) for i in NODES]
    shared = {(i, j): sum(ties.issuperset(two_path(i, j, k)) for k in NODES) for i, j in pairs}

    def alternating(first, second, counts, start):
        later = [sum(math.comb(count, k) for count in counts) for k in range(start, SIZE)]
        return sum(term / (-lam) ** power for power, term in enumerate([first, second, *later]))

    on_ties = [count for pair, count in shared.items() if pair in ties]
    two_stars, three_stars = (sum(math.comb(d, k) for d in degrees) for k in (2, 3))
    stars = alternating(two_stars, three_stars, degrees, 4)
    triangles, four_cycles = closed_walks(ties, 3) / 2, closed_walks(ties, 4) / 2
    two_triangles = sum(math.comb(count, 2) for count in on_ties)
    expected = {
        f"altkstar({lam}, fixed=TRUE)": stars,
        f"gwdegree(log({lam}), fixed=TRUE)": len(ties) - stars / lam,
        f"gwesp(log({lam}), fixed=TRUE)": alternating(3 * triangles, two_triangles, on_ties, 3),
        f"gwdsp(log({lam}), fixed=TRUE)": alternating(two_stars, 2 * four_cycles, shared.values(), 3),
    }
    check(tiewise, expected)


def test_fixed_terms_have_no_cutoff_and_others_refuse_to_pass_theirs(tiewise):
    write_network(tiewise.folder, itertools.combinations(range(40), 2), size=40)
    values = tiewise.json("stats", ".", "gwesp(0.5, fixed=TRUE) + gwesp(cutoff=38)")["tables"]["statistics"][
        "value"
    ]
    assert values == [pytest.approx(1286.003, abs=5e-4), *[0] * 37, 780]
    for formula in ["gwesp(0.5)", "gwdsp", "gwdegree(cutoff=38)"]:
        assert "cutoff" in tiewise.error("stats", ".", formula)
    check(tiewise, {"gwnsp(cutoff=2)": [0, 0]})


@pytest.mark.parametrize("first_mode", [3, 4])
def test_each_mode_has_its_own_size(tiewise, first_mode):
    write_network(tiewise.folder, [(0, 6)], size=7, first_mode=first_mode)
    check(tiewise, {"b1degree(0) + b2degree(0) + density": [first_mode - 1, 6 - first_mode, 1 / 12]})


def test_counts_pass_32_bits_on_a_large_network_with_a_hub(tiewise):
    size, spokes = 70000, 3000
    write_network(tiewise.folder, [(size - 1, k) for k in range(spokes)], size=size)
    expected = {
        "dsp(0)": 2449965000 - math.comb(spokes, 2),
        "kstar(3)": math.comb(spokes, 3),
        "triadcensus(0)": math.comb(size - 1, 3) + math.comb(size - 1 - spokes, 2),
        "edgecov('ties')": spokes,
        "isolates": size - spokes - 1,
    }
    check(tiewise, expected)
