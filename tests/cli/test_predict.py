import math
from collections import Counter, defaultdict

import pytest
from pytest import approx
from small_ergms import FIVE, Network, fit, rows_of, team

GWESP, GWDEGREE = "gwesp(0.5, fixed=TRUE)", "gwdegree(0.5, fixed=TRUE)"
MISSING = [(0, 1), (2, 9), (4, 5)]
CASES = {
    "undirected": (Network.random(24, 0.13, 1), ["edges", "nodematch('team')", GWESP, GWDEGREE]),
    "directed": (Network.random(18, 0.14, 2, directed=True), ["edges", "mutual", "nodematch('team')", GWESP]),
    "missing": (Network.random(15, 0.3, 3, missing=MISSING), ["edges", "absdiff('age')"]),
}


def dyad_of(row):
    return int(row["from"][1:]), int(row["to"][1:])


@pytest.fixture(params=CASES)
def case(request, tiewise, tmp_path):
    network, terms = CASES[request.param]
    estimates = fit(tiewise, network.write(tmp_path / "data"), terms, "--method", "mple")
    return network, terms, {dyad: network.conditional(terms, estimates, dyad) for dyad in network.dyads}


def test_every_dyad_has_its_conditional_probability_and_changes(tiewise, case):
    network, terms, expected = case
    result = tiewise.json("predict", "fit.json", "--changes")
    rows = rows_of(result["tables"]["ties"])
    assert [dyad_of(row) for row in rows] == network.dyads
    plain = tiewise.json("predict", "fit.json")["tables"]["ties"]
    assert plain == {name: result["tables"]["ties"][name] for name in ("from", "to", "probability")}
    assert result["values"]["mean"] == approx(sum(expected.values()) / len(expected))
    for row in rows:
        dyad = dyad_of(row)
        assert row["probability"] == approx(expected[dyad])
        assert row["observed"] == (None if dyad in network.missing else dyad in network.ties)
        assert list(row.values())[4:] == approx(network.changes(terms, dyad))


@pytest.mark.parametrize("options", [[], ["--top", 1]])
def test_means_by_attribute(tiewise, case, options):
    network, _, expected = case
    cells = defaultdict(list)
    for dyad in network.dyads:
        teams = [team(node) for node in dyad]
        cells[tuple(teams if network.directed else sorted(teams))].append(dyad)
    rows = rows_of(tiewise.json("predict", "fit.json", "--by", "team", *options)["tables"]["by"])
    assert [(row["row"], row["column"]) for row in rows] == sorted(cells)
    for row in rows:
        dyads = set(cells[row["row"], row["column"]])
        assert row["dyads"] == len(dyads)
        assert row["probability"] == approx(sum(expected[dyad] for dyad in dyads) / len(dyads))
        assert row["observed"] == approx(len(dyads & network.ties) / len(dyads - network.missing))


@pytest.mark.parametrize("top", [7, 100000])
def test_the_likeliest_absent_ties(tiewise, case, top):
    network, _, expected = case
    absent = sorted((p for dyad, p in expected.items() if dyad not in network.ties), reverse=True)
    rows = rows_of(tiewise.json("predict", "fit.json", "--top", top)["tables"]["ties"])
    assert [row["probability"] for row in rows] == approx(absent[:top])
    assert [expected[dyad_of(row)] for row in rows] == approx(absent[:top])
    assert len({dyad_of(row) for row in rows} - network.ties) == len(rows)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("kind", [[], ["--type", "unconditional", "--nsim", 20, "--seed", 1]])
def test_the_likeliest_found_by_type_are_the_first_of_all_dyads(tiewise, tmp_path, directed, kind):
    network = Network.random(30, 0.06, 4, directed)
    terms = [f"offset({term})" for term in ("edges", "nodematch('team')", GWESP)]
    fit(tiewise, network.write(tmp_path / "data"), terms, "--offset-coef=-3,1,0.4", "--no-loglik")
    everyone = rows_of(tiewise.json("predict", "fit.json", *kind)["tables"]["ties"])
    absent = sorted(
        (row for row in everyone if dyad_of(row) not in network.ties), key=lambda row: -row["probability"]
    )
    for top in (3, 60, 200):
        rows = rows_of(tiewise.json("predict", "fit.json", "--top", top, *kind)["tables"]["ties"])
        assert list(map(dyad_of, rows)) == list(map(dyad_of, absent[:top]))


@pytest.mark.parametrize(
    ("network", "terms"),
    [
        (FIVE, ["edges", "absdiff('age')", "triangle"]),
        (FIVE, ["edges", "nodematch('team')", GWDEGREE]),
        (Network(4, [(0, 1)], directed=True), ["edges", "nodematch('team')", "mutual"]),
    ],
)
def test_unconditional_probabilities_are_those_of_enumeration(tiewise, tmp_path, network, terms):
    formula = [f"offset({term})" for term in terms]
    fit(tiewise, network.write(tmp_path / "data"), formula, "--offset-coef", "-0.5,-1.5,1")
    networks, _ = network.all_networks(terms, [-0.5, -1.5, 1])
    result = tiewise.json("predict", "fit.json", "--type", "unconditional", "--nsim", 8000, "--seed", 1)
    for row in rows_of(result["tables"]["ties"]):
        assert row["probability"] == approx(
            sum(p for ties, _, p in networks if dyad_of(row) in ties), abs=0.008
        )


def test_unconditional_probabilities_of_independent_ties_are_exact(tiewise):
    fit(tiewise, "flomarriage", "edges + nodecov('wealth')")
    unconditional = tiewise.json("predict", "fit.json", "--type", "unconditional")
    assert unconditional["values"]["nsim"] == 0
    assert unconditional["tables"] == tiewise.json("predict", "fit.json")["tables"]


def test_threads_do_not_change_a_prediction(tiewise):
    fit(tiewise, "faux.magnolia.high", f"edges + nodematch('Grade') + {GWESP}", "--no-loglik")
    call = [
        "predict",
        "fit.json",
        "--type",
        "unconditional",
        "--nsim",
        24,
        "--by",
        "Sex",
        "--top",
        50,
        "--seed",
        1,
    ]
    result = tiewise.json(*call, "--threads", 1)
    assert result["tables"] == tiewise.json(*call, "--threads", 3)["tables"]
    assert result["values"]["mean"] * result["values"]["dyads"] == approx(974, rel=0.05)


def test_a_large_network_is_predicted_by_group_and_by_frequency(tiewise, tmp_path):
    size = 4600
    network = Network(0, [(i, i + step) for i in range(0, size - 4, 5) for step in (1, 3)])
    network.size = size
    fit(
        tiewise,
        network.write(tmp_path / "data"),
        "edges + nodematch('team') + offset(triangle)",
        "--offset-coef",
        0,
    )
    message = tiewise.error("predict", "fit.json")
    assert "10577700 dyads" in message and "--by" in message and "--top" in message
    result = tiewise.json(
        "predict", "fit.json", "--type", "unconditional", "--by", "team", "--nsim", 500, "--seed", 1
    )
    assert "share of the 500 simulated networks" in " ".join(result["notes"])
    assert result["tables"]["by"]["probability"] == approx(result["tables"]["by"]["observed"], rel=0.03)


def test_two_mode_dyads_join_the_modes(tiewise, data_folder):
    fit(tiewise, data_folder / "tiny.twomode", "edges")
    ties = tiewise.json("predict", "fit.json", "--changes")["tables"]["ties"]
    assert len(ties["from"]) == len(set(ties["from"])) * len(set(ties["to"]))
    assert not set(ties["from"]) & set(ties["to"])
    assert sum(ties["probability"]) == approx(sum(ties["observed"]))
    by = tiewise.json("predict", "fit.json", "--by", "colour")["tables"]["by"]
    assert set(by["column"]) == {"all"} and len(by["row"]) > 1
    assert sum(by["dyads"]) == len(ties["from"])
    assert by["probability"] == approx(ties["probability"][: len(by["row"])])


def test_a_forbidden_tie_has_probability_zero(tiewise, tmp_path):
    network = Network(9, [(0, 1), (1, 2), (3, 4), (5, 7)])
    fit(tiewise, network.write(tmp_path / "data"), "edges + nodematch('team')")
    for row in rows_of(tiewise.json("predict", "fit.json", "--by", "team")["tables"]["by"]):
        assert row["probability"] == approx(0 if row["row"] == row["column"] else 4 / 27)


@pytest.mark.parametrize(
    ("network", "terms", "coefficients"),
    [
        (FIVE, ["edges", "absdiff('age')", GWESP, "isolates"], [-1, 0.5, 0.3, 1]),
        (FIVE, ["edges", "triangle"], [0.5, -math.inf]),
        (Network(4, [(0, 1)], directed=True), ["edges", "mutual", GWESP], [-1, 1, 0.2]),
    ],
)
def test_the_exact_distribution(tiewise, tmp_path, network, terms, coefficients):
    networks, log_normalizer = network.all_networks(terms, coefficients)
    expected = Counter()
    for _, statistics, probability in networks:
        expected[tuple(round(value, 6) for value in statistics)] += probability
    listed = ",".join(map(str, coefficients)).replace("inf", "Inf")
    result = tiewise.json(
        "predict", network.write(tmp_path / "data"), " + ".join(terms), "--distribution", "--coef", listed
    )
    table, summary = result["tables"]["distribution"], result["tables"]["summary"]
    found = [tuple(round(row[name], 6) for name in summary["term"]) for row in rows_of(table)]
    assert found == sorted(expected)
    assert table["probability"] == approx([expected[key] for key in found], abs=1e-9)
    assert result["values"]["log_normalizer"] == approx(log_normalizer)
    assert summary["mean"] == approx([sum(p * s[k] for _, s, p in networks) for k in range(len(terms))])
    assert summary["observed"] == approx(network.statistics(terms))


def test_enumeration_in_many_tasks_counts_every_network_once(tiewise, tmp_path):
    fit(tiewise, Network.random(7, 0.4, 1).write(tmp_path / "data"), "edges")
    result = tiewise.json("predict", "fit.json", "--distribution", "--threads", 3)
    assert result["tables"]["distribution"]["networks"] == [math.comb(21, k) for k in range(22)]
    assert result["tables"]["summary"]["mean"] == approx(result["tables"]["summary"]["observed"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--by", "welth"], "wealth"),
        (["--distribution"], "28 dyads"),
        (["--distribution", "--top", 3], "--top"),
        (["--distribution", "--coef", "1,2"], "edges"),
        (["--coef", 1], "--distribution"),
        (["--nsim", 10], "unconditional"),
        (["--by", "wealth", "--changes"], "--top"),
        (["--wave", 1], "--wave"),
    ],
)
def test_bad_calls_name_their_cause(tiewise, options, cause):
    fit(tiewise, "flomarriage", "edges")
    assert cause in tiewise.error("predict", "fit.json", *options)
