"""Graphs, frames and matrices go in, and simulated networks come out as the same kind."""

import sys

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import tiewise
from tiewise import Data, InputError, summary_stats

FORMULA = "edges + mutual + nodeocov('age') + nodematch('team') + ttriple"


@pytest.fixture(scope="module")
def graph():
    graph = nx.relabel_nodes(nx.gnm_random_graph(12, 40, seed=1, directed=True), lambda k: 110 - 7 * k)
    for place, node in enumerate(graph):
        graph.nodes[node].update(age=20.5 + place, team=["NA", "007", "7"][place % 3], at=(place, 0))
    return graph


def counted(graph):
    age, team = (nx.get_node_attributes(graph, name) for name in ("age", "team"))
    ties = list(graph.edges)
    return [
        len(ties),
        sum(graph.has_edge(j, i) for i, j in ties) / 2,
        sum(age[i] for i, _ in ties),
        sum(team[i] == team[j] for i, j in ties),
        sum(len(set(graph.successors(i)) & set(graph.predecessors(j))) for i, j in ties),
    ]


def forms(graph):
    nodes = pd.DataFrame.from_dict(dict(graph.nodes(data=True)), orient="index").drop(columns="at")
    matrix = nx.to_numpy_array(graph)
    shuffled = nodes.iloc[::-1].astype({"team": "category", "age": "Float64"}).rename_axis("id").reset_index()
    return {
        "networkx": (graph, {}),
        "networkx and nodes": (graph, {"nodes": shuffled}),
        "igraph": (igraph.Graph.from_networkx(graph), {}),
        "edges": (nx.to_pandas_edgelist(graph), {"nodes": shuffled, "directed": True}),
        "labelled": (nx.to_pandas_adjacency(graph), {"nodes": shuffled}),
        "array": (matrix, {"nodes": nodes}),
        "by columns": (np.asfortranarray(matrix, bool), {"nodes": nodes.to_dict("list")}),
        "csr": (sparse.csr_array(matrix), {"nodes": nodes}),
        "coo": (sparse.coo_matrix(matrix), {"nodes": nodes}),
    }


KINDS = ["networkx", "networkx and nodes", "igraph", "edges", "labelled", "array", "by columns", "csr", "coo"]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_goes_in_and_comes_back(graph, kind):
    network, options = forms(graph)[kind]
    assert list(summary_stats(network, FORMULA, **options).values()) == counted(graph)
    draws = tiewise.simulate(network, FORMULA, [-1, 0.5, 0, 1, 0], 3, seed=1, **options)
    for drawn, statistics in zip(draws, draws.stats, strict=True):
        assert type(drawn) is type(network)
        assert list(summary_stats(drawn, FORMULA, **options).values()) == statistics.tolist()
    if kind == "networkx":
        assert dict(draws[0].nodes(data=True)) == dict(graph.nodes(data=True))
    if kind == "networkx and nodes":
        assert set(draws[0]) == set(graph)
    if kind == "edges":
        assert draws[0].dtypes.equals(network.dtypes)


def test_paths_mix_with_frames(graph, tmp_path):
    edges, options = forms(graph)["edges"]
    edges.to_csv("edges.csv", index=False)
    assert list(summary_stats(tmp_path / "edges.csv", FORMULA, **options).values()) == counted(graph)
    Data(graph).write("folder")
    drawn = tiewise.ergm("folder", "edges").simulate(3, seed=1)
    assert summary_stats(drawn[2], "edges")["edges"] == drawn.stats[2, 0] == len(drawn[2].ties)


def test_missing_ties_are_marked_in_each_kind():
    graph = nx.Graph([(0, 1), (1, 2), (2, 3, {"na": True})])
    matrix = Data(graph).network().to_numpy()
    assert np.isnan(matrix[2, 3]) and np.isnan(matrix[3, 2])
    masked = np.ma.masked_array(np.nan_to_num(matrix), np.isnan(matrix))
    for network in (graph, igraph.Graph.from_networkx(graph), matrix, masked, sparse.csr_array(matrix)):
        assert tiewise.ergm(network, "edges").coef["edges"] == pytest.approx(np.log(2 / 3))


@pytest.mark.parametrize("convert", [lambda graph: graph, igraph.Graph.from_networkx])
def test_two_modes_may_be_mixed_in_a_graph(convert):
    graph = nx.Graph(cost=np.arange(25.0).reshape(5, 5))
    graph.add_nodes_from((name, {"side": name.isupper(), "size": k}) for k, name in enumerate("AbCde"))
    graph.add_edges_from(["Ab", "dA", "Cd"])
    formula = "edges + b1degree(0) + b1cov('size') + edgecov('cost')"
    assert list(summary_stats(convert(graph), formula, bipartite="side").values()) == [3, 1, 7, 5 + 15 + 17]
    fit = tiewise.ergm(convert(graph), "edges", bipartite="side")
    across = np.array([[a.isupper() != b.isupper() for b in "AbCde"] for a in "AbCde"])
    assert np.allclose(np.nan_to_num(fit.predict().matrix()), across / 2)
    draws = fit.simulate(5, seed=1)
    assert [summary_stats(g, "edges", bipartite="side")["edges"] for g in draws] == draws.stats[:, 0].tolist()


def test_a_matrix_of_two_modes_comes_back_in_its_shape():
    matrix = pd.DataFrame([[1, 0, 1], [0, 0, 1]], index=["x", "y"], columns=[10, 20, 30])
    for given in (matrix, matrix.to_numpy()):
        assert summary_stats(given, "b2degree(0)", bipartite=True) == {"b2degree0": 1}
    drawn = tiewise.ergm(matrix, "edges", bipartite=True).simulate()[0]
    assert drawn.index.equals(matrix.index) and drawn.columns.equals(matrix.columns)


def test_waves_and_behaviours_are_aligned_by_id():
    first = nx.DiGraph([("a", "b"), ("b", "c")])
    second = nx.DiGraph([("c", "a"), ("b", "a")])
    drinks = pd.DataFrame({"before": [3, 1, None], "after": [2, 2, 1]}, index=["c", "a", "b"])
    stays = {"id": ["c"], "from": [1.5], "to": [2]}
    data = Data(networks={"likes": [first, second]}, behaviors={"drink": drinks}, presence=stays)
    assert set(data.network(wave=2).to_networkx().edges) == set(second.edges)
    assert data.nodes.tolist("drink1") == [1, None, 3]
    assert data.presence.to_dict() == {"node": [3], "from": [1.5], "to": [2]}
    with pytest.raises(InputError, match="other nodes"):
        Data([first, nx.DiGraph([("a", "b")])])


def test_the_keys_of_a_manifest_apply_to_objects():
    nodes = {"id": [1, 2, 3], "income": [5, -9, 7]}
    rated = {"from": [1, 2, 3, 1], "to": [2, 3, 1, 3], "rating": [3, 1, 2, 5], "year": [1, 1, 2, 2]}
    network = {"files": rated, "tie_if": "rating >= 2", "wave_column": "year", "directed": True}
    data = Data(network, nodes=nodes, missing={"income": [-9]}, derive={"twice": "2 * income"})
    assert [wave.ties.tolist() for wave in data.waves()] == [[[0, 1]], [[0, 2], [2, 0]]]
    assert data.nodes.tolist("twice") == [10, None, 14]
    weights = np.array([[0, 3, 1], [0, 0, 2], [9, 0, 0]])
    for matrix in (weights, sparse.csr_array(weights)):
        network = Data({"files": matrix, "tie_if": "value >= 2", "missing": 9}).network()
        assert (network.ties.tolist(), network.missing.tolist()) == ([[0, 1], [1, 2]], [[2, 0]])


def test_a_survey_and_spells_come_from_frames():
    egos = pd.DataFrame({"id": [2**60 + 1, 2**60 + 2], "weight": [3, 1]})
    survey = Data(egos=egos, alters=pd.DataFrame({"ego": [2**60 + 2] * 2}))
    assert tiewise.targets(survey, "edges", population=100).statistics["value"] == pytest.approx([25])
    spells = pd.DataFrame({"from": ["a"], "to": ["b"], "onset": [3], "terminus": [np.inf]})
    data = Data(spells, nodes={"id": ["a", "b"]}, directed=False)
    assert data.tables["network.1.spells"].to_dict() == {
        "from": [1],
        "to": [2],
        "onset": [3],
        "terminus": [np.inf],
    }


@pytest.mark.parametrize(
    ("network", "options", "words"),
    [
        (np.array([[0, 2], [0, 0]]), {}, "from '0' to '1' holds '2'"),
        (np.zeros((2, 3)), {}, "2 by 3"),
        (np.zeros(4), {}, "two dimensions"),
        (np.zeros((2, 2)), {"nodes": {"id": [1, 1]}}, "already on row 1"),
        (np.zeros((2, 2)), {"nodes": {"id": [1, 2], "age": [3]}}, "has 1 rows"),
        (np.zeros((2, 2)), {"behaviours": {}}, "^unknown key 'behaviours'. Did you mean 'behaviors'"),
        ({"from": ["a"], "to": ["z"]}, {"nodes": {"id": ["a", "b"]}}, "row 1: the id 'z' is not in nodes"),
        (nx.path_graph(3), {"directed": True}, "is undirected"),
        (nx.MultiGraph([(1, 2)]), {}, "multigraph"),
        (nx.path_graph(3), {"bipartite": True}, "two values"),
        (nx.Graph(), {}, "no nodes"),
    ],
)
def test_bad_objects_are_refused(network, options, words):
    with pytest.raises(InputError, match=words):
        Data(network, **options)


def test_what_is_dropped_or_guessed_is_a_warning_at_the_callers_line():
    with pytest.warns(tiewise.TiewiseWarning, match="dropped 1 self-tie") as caught:
        tiewise.describe(nx.Graph([(1, 1), (1, 2)]))
    assert caught[0].filename == __file__
    with pytest.warns(tiewise.TiewiseWarning, match="undirected since"):
        Data({"from": [1], "to": [2]}, nodes={"id": [1, 2]})


@pytest.mark.parametrize("kind", ["edges", "csr", "igraph", "networkx"])
def test_python_does_not_loop_over_ties(kind):
    def lines_run(ties):
        graph = nx.gnm_random_graph(100, ties, seed=1, directed=True)
        nx.set_node_attributes(graph, 1, "at")
        nx.set_node_attributes(graph, 1.5, "age")
        nx.set_node_attributes(graph, "a", "team")
        network, options = forms(graph)[kind]
        count = 0

        def trace(*_):
            nonlocal count
            count += 1
            return trace

        sys.settrace(trace)
        try:
            assert summary_stats(network, "edges", **options)["edges"] == ties
        finally:
            sys.settrace(None)
        return count

    few = lines_run(500)
    assert lines_run(3000) < few + 300


@pytest.mark.filterwarnings("ignore::tiewise.TiewiseWarning")
def test_draws_of_groups_and_of_temporal_fits():
    fit = tiewise.tergm("samplk", "Form(~edges) + Persist(~edges)", estimate="CMLE")
    assert [list(draw) for draw in fit.simulate(2, seed=1)] == 2 * [["period1", "period2"]]
    assert [len(run.waves()) for run in fit.simulate(2, steps=3, seed=1)] == [4, 4]
    schools = tiewise.tergm("sim.schools", "Form(~edges) + Persist(~edges)")
    runs = schools.simulate(2, steps=1, seed=1)
    assert list(runs[0]) == list(runs[1]) == [f"s{k:02}" for k in range(1, 15)]
