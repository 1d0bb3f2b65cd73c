"""Faults that network software keeps repeating: a test for each."""

import itertools
import math
import random

import pytest
from files import stats, write

NODES = (
    "id,sex,grade,one,pay / 007,F,10,1,1e6 / 90000000001,M,9,1,3e6 / c,F,2,1,2e6 / d,,9,1,7e6 / e,M,2,1,4e6"
)
TIES = "from,to / 007,90000000001 / 007,c / c,d"
DATA = ("ties.csv", "--nodes", "nodes.csv")


@pytest.fixture
def tiewise(tiewise):
    write(tiewise, {"nodes.csv": NODES, "ties.csv": TIES})
    return tiewise


def values(tiewise, *words):
    return list(stats(tiewise, *words).values())


def estimates(tiewise, *words):
    return tiewise.json("ergm", *words)["tables"]["coefficients"]["estimate"]


def people(tiewise, size):
    rows = " / ".join(f"{i},{i % 2}" for i in range(size))
    write(tiewise, {"people.csv": f"id,team / {rows}", "people.yaml": "nodes: people.csv"})
    return "people.yaml"


def netest(tiewise, size, edges, duration, *more, status=0):
    words = ["--target-stats", edges, "--duration", duration, "--seed", 1, "--out", "net.json", *more]
    return tiewise("netest", people(tiewise, size), "edges", *words, status=status)


def test_counts_are_in_64_bits(tiewise):
    people(tiewise, 70000)
    write(tiewise, {"one.csv": "from,to / 1,69999"})
    assert tiewise.json("ergm", "one.csv", "edges", "--nodes", "people.csv")["values"]["dyads"] == 2449965000


def test_the_node_table_defines_the_isolates(tiewise):
    write(tiewise, {"none.csv": "from,to"})
    assert values(tiewise, *DATA, "isolates") == [1]
    assert values(tiewise, "none.csv", "--nodes", "nodes.csv", "isolates") == [5]
    assert "isolates, which have no ties, cannot be seen" in tiewise("describe", "ties.csv").stderr


def test_ids_are_text(tiewise):
    tiewise("ergm", *DATA, "edges", "--out", "fit.json")
    assert {"007", "90000000001"} <= set(tiewise.json("predict", "fit.json")["tables"]["ties"]["from"])
    write(tiewise, {"ties.csv": f"{TIES} / 7,e"})
    assert "ties.csv, line 5: the id '7'" in tiewise.error("describe", *DATA)
    write(tiewise, {"nodes.csv": f"{NODES} / c,F,1,1,1"})
    assert "nodes.csv, line 7: the id 'c'" in tiewise.error("describe", *DATA)


@pytest.mark.parametrize("separator", ";\t")
def test_a_spreadsheets_file_is_read_and_summed_up(tiewise, separator):
    text = '\ufeff"from";"to";value\r\n"007";c;1\r\nc;d;NA\r\n;;\r\n\r\n'.replace(";", separator)
    (tiewise.folder / "ties.csv").write_bytes(text.encode())
    assert (
        "Read ties.csv: 5 nodes; 1 tie, directed, 1 missing."
        in tiewise("describe", *DATA, "--directed").stderr
    )


def test_nothing_is_dropped_in_silence(tiewise):
    write(tiewise, {"ties.csv": f"{TIES} / e,e / c,d / d,c", "coded.dat": "0 1 9 / 1 0 0 / 0 0 0"})
    said = tiewise("describe", *DATA, "--undirected").stderr
    assert all(words in said for words in ("dropped 1 self-tie", "merged 1 repeated", "merged 1 pair"))
    assert "line 1: column 3 holds '9'" in tiewise.error("describe", "coded.dat")


def test_a_direction_that_is_not_stated(tiewise):
    write(tiewise, {"ties.csv": f"{TIES} / d,c", "m.dat": "0 1 0 / 0 0 0 / 0 0 0"})
    assert tiewise.json("describe", "m.dat")["values"]["directed"]
    assert "--directed or --undirected" in tiewise.error("describe", *DATA)


def test_a_matrix_is_aligned_by_label_and_has_the_right_size(tiewise):
    write(tiewise, {"n.csv": "id,x / a,1 / b,10 / c,100", "m.csv": ",c,a,b / b,1,0,0 / c,0,0,0 / a,0,0,0"})
    assert values(tiewise, "m.csv", "--nodes", "n.csv", "nodeocov('x') + nodeicov('x')") == [10, 100]
    write(tiewise, {"data.yaml": "nodes: nodes.csv / dyadic: {m: m.csv}"})
    assert "3 by 3 without its labels, but the nodes call for 5 by 5" in tiewise.error("describe", ".")


def test_not_answering_is_not_naming_nobody(tiewise):
    network = "networks: {n: {files: [s.csv], layout: nominations, columns: [f]}}"
    write(tiewise, {"s.csv": "id,f / 007,c / c, / d, / e,", "data.yaml": f"nodes: nodes.csv / {network}"})
    waves = tiewise.json("describe", ".")["tables"]["waves"]
    assert (waves["ties"], waves["missing"]) == ([1], [4])


def test_blanks_matter_only_in_a_column_that_is_used(tiewise):
    said = tiewise.error("ergm", *DATA, "edges + nodematch('sex')")
    assert all(words in said for words in ("'sex'", "(d)", "--drop-blank sex", "--blank-level sex"))
    assert values(tiewise, *DATA, "nodecov('grade')") == [42]


@pytest.mark.parametrize(
    "term", ["nodematch('one')", "nodecov('one')", "absdiff('one')", "nodefactor('one')"]
)
def test_an_attribute_with_one_value_names_the_term(tiewise, term):
    done = tiewise("ergm", *DATA, f"edges + {term}", status=None)
    assert done.returncode in (2, 3) and term.split("(")[0] in done.stderr
    assert "nan" not in done.stderr.lower()


def test_numbers_sort_as_numbers_and_the_baseline_is_printed(tiewise):
    assert list(stats(tiewise, *DATA, "nodefactor('grade')")) == ["nodefactor.grade.9", "nodefactor.grade.10"]
    assert "Baseline of nodefactor('grade'): grade = 2." in tiewise.text(
        "ergm", *DATA, "edges + nodefactor('grade')"
    )


def test_weighted_statistics_have_no_cutoff(tiewise):
    write(tiewise, {"all.csv": " / ".join(f"{i},{j}" for i, j in itertools.combinations(range(40), 2))})
    assert values(tiewise, "all.csv", "gwesp(0.5, fixed=TRUE)") == [pytest.approx(1286.003, abs=5e-4)]


def test_running_statistics_equal_a_count_in_another_order(tiewise):
    formula = "edges + " + " + ".join(
        f"gwesp(0.3, fixed=TRUE, type='{t}')" for t in ("OTP", "ITP", "RTP", "OSP", "ISP")
    )
    words = ["--wave", 1, "--coef", "-1,0.1,0.1,0.1,-0.1,0.1", "--nsim", 1, "--seed", 1, "--networks", "out"]
    drawn = tiewise.json("simulate", "samplk", formula, *words)["tables"]["summary"]["mean"]
    header, *rows = (tiewise.folder / "out" / "nodes.csv").read_text().splitlines()
    write(tiewise, {"out/nodes.csv": "\n".join([header, *random.Random(1).sample(rows, len(rows))])})
    assert values(tiewise, "out", formula) == pytest.approx(drawn)


@pytest.mark.parametrize(("first", "second"), [(3, 4), (4, 3)])
def test_each_mode_has_its_own_size(tiewise, first, second):
    network = "networks: {n: {files: [t.csv], second_mode: b.csv}}"
    write(
        tiewise, {"a.csv": " / ".join(["id", *"abcd"[:first]]), "b.csv": " / ".join(["id", *"wxyz"[:second]])}
    )
    write(tiewise, {"t.csv": "from,to / a,w", "data.yaml": f"nodes: a.csv / {network}"})
    assert values(tiewise, ".", "b1degree(0) + b2degree(0)") == [first - 1, second - 1]


def test_a_covariate_in_millions_rescales_its_coefficient(tiewise):
    large, small = (estimates(tiewise, *DATA, f"edges + nodecov(~{x})") for x in ("pay", "pay / 1e6"))
    assert [large[0], large[1] * 1e6] == pytest.approx(small)


def test_a_statistic_at_its_bound_and_offsets(tiewise):
    formula = "edges + nodematch('grade') + offset(nodecov('one'))"
    fit = tiewise.json("ergm", *DATA, formula, "--offset-coef", 0, "--out", "fit.json")
    assert fit["tables"]["coefficients"]["estimate"][1] == "-Inf"
    assert fit["values"]["loglik"] == pytest.approx(3 * math.log(3 / 8) + 5 * math.log(5 / 8))
    assert fit["values"]["aic"] == pytest.approx(2 - 2 * fit["values"]["loglik"])
    assert tiewise.json("simulate", "fit.json")["tables"]["summary"]["mean"][1] == 0
    assert tiewise.json("gof", "fit.json")["tables"]["gof"]["observed"]


def test_a_combination_at_its_bound_names_the_terms(tiewise):
    said = tiewise.error(
        "ergm", people(tiewise, 60), "edges + nodematch('team')", "--target-stats", "50,50", status=3
    )
    assert "edges" in said and "nodematch" in said


def test_data_that_break_a_constraint_name_the_nodes(tiewise):
    assert "007" in tiewise.error("ergm", *DATA, "edges", "--constraints", "bd(maxout=1)")


def test_targets_are_unrounded_and_matched_by_name(tiewise):
    model = (people(tiewise, 10), "edges + nodematch('team')", "--target-stats")
    across, within = math.log(4.25 / 20.75), math.log(3.25 / 16.75)
    assert estimates(tiewise, *model, "7.5,3.25") == pytest.approx([across, within - across])
    assert estimates(tiewise, *model, "nodematch.team=3.25,edges=7.5") == pytest.approx(
        [across, within - across]
    )


def test_egos_without_alters_weights_and_stray_levels(tiewise):
    write(tiewise, {"e.csv": "id,weight,sex / 1,3,F / 2,1,M", "a.csv": "ego,sex / 2,F / 2,X"})
    write(tiewise, {"data.yaml": "egos: e.csv / alters: a.csv"})
    targets = tiewise.json("targets", ".", "edges", "--population", 100)["tables"]["statistics"]
    assert targets["value"] == [pytest.approx(100 * 0.5 / 2)]
    assert "sex = X" in tiewise.error("targets", ".", "nodefactor('sex')", "--population", 100)


def test_a_duration_of_one_hits_the_target(tiewise):
    netest(tiewise, 2000, 1500, 1)
    formation = tiewise.json("netdx", "net.json", "--nsim", 2, "--nsteps", 30, "--seed", 1)["tables"][
        "formation"
    ]
    assert formation["mean"] == [pytest.approx(1500, rel=0.02)]


def test_a_duration_that_departures_rule_out(tiewise):
    assert "50.25" in netest(tiewise, 100, 40, 100, "--departure-rate", 0.01, status=2).stderr


def test_a_growing_population_keeps_its_mean_degree(tiewise):
    netest(tiewise, 1000, 500, 2)
    rates = ["--param", "inf.prob=0", "--param", "a.rate=0.02", "--init", "i.num=1"]
    run = tiewise.json("netsim", "net.json", "--type", "SI", *rates, "--nsim", 4, "--nsteps", 40, "--seed", 1)
    nodes, edges = (run["tables"]["epidemic"][name][-1] for name in ("num", "edges"))
    assert nodes > 2000 and 2 * edges / nodes == pytest.approx(1, abs=0.06)


def test_one_failing_group_does_not_stop_the_others(tiewise):
    rows = [f"{g}{i},{g},{0 if g == 'c' else i % 2}" for g in "abc" for i in range(4)]
    ties = [f"{g}{i},{g}{j}" for g in "abc" for i, j in ((0, 1), (0, 2))]
    write(tiewise, {"n.csv": " / ".join(["id,class,x", *rows]), "t.csv": " / ".join(["from,to", *ties])})
    write(tiewise, {"data.yaml": "nodes: n.csv / group_by: class / networks: {n: {files: [t.csv]}}"})
    tiewise("ergm", ".", "edges + nodematch('x')", "--each", "--out", "each.json")
    meta = tiewise.json("meta", "each.json")["tables"]
    assert meta["meta"]["groups"] == [2, 2] and meta["left_out"]["group"] == ["c"]
    assert "nodematch" in meta["left_out"]["reason"][0]


def test_a_saom_goes_on_until_it_has_converged(tiewise):
    fit = tiewise.json("saom", "samplk", "liking ~ density + recip + transTrip", "--seed", 1)["values"]
    assert fit["converged"] and fit["max_convergence"] < 0.25


def test_a_misspelling_gets_the_nearest_name(tiewise):
    write(tiewise, {"data.yaml": "ndoes: nodes.csv"})
    assert "'nodes'" in tiewise.error("describe", ".")
    assert "--directed" in tiewise.error("describe", *DATA, "--direced")
    assert "'grade'" in tiewise.error("stats", *DATA, "nodecov('garde')")
    assert "inf.prob" in tiewise.error(
        "netsim", *DATA, "--type", "SI", "--param", "inf.porb=1", "--init", "i.num=1"
    )


def test_predict_covers_every_dyad_of_two_modes_with_missing_ties(tiewise):
    network = "networks: {n: {files: [t.csv], second_mode: b.csv}}"
    write(tiewise, {"b.csv": "id / x / y", "t.csv": "from,to,value / c,x,1 / d,y,NA"})
    write(tiewise, {"data.yaml": f"nodes: nodes.csv / {network}"})
    tiewise("ergm", ".", "edges", "--out", "fit.json")
    assert tiewise.json("predict", "fit.json")["tables"]["ties"]["probability"] == pytest.approx([1 / 9] * 10)
