"""GraphML, GML, Pajek and UCINET DL files, read and written."""

import csv
import random
import xml.etree.ElementTree as ET

import pytest

ENDINGS = {"graphml": "graphml", "gml": "gml", "pajek": "net", "dl": "dl"}


def write(tiewise, name, text):
    (tiewise.folder / name).write_text(text, encoding="utf-8")
    return name


def graphml(body, keys="", direction="directed", nodes="abc"):
    listed = "".join(f'<node id="{node}"/>\n' for node in nodes)
    return f'<graphml>{keys}<graph edgedefault="{direction}">\n{listed}{body}</graph></graphml>'


def key(name, of="node", kind="string", inner=""):
    return f'<key id="{name}" for="{of}" attr.name="{name}" attr.type="{kind}">{inner}</key>'


def ties_of(tiewise, *source):
    """By way of a folder of CSV files: `a>b` is an arc, `a-b` an edge, and `?` marks a missing one."""
    folder = tiewise.folder / f"out{len(list(tiewise.folder.iterdir()))}"
    tiewise("data", *source, "--folder", folder)
    mark = ">" if "directed: true" in (folder / "data.yaml").read_text() else "-"
    waves = []
    for file in sorted(folder.glob("network*.csv")):
        rows = csv.DictReader(file.read_text().splitlines(keepends=True))
        waves.append(
            " ".join(sorted(r["from"] + mark + r["to"] + "?" * (r.get("value") == "NA") for r in rows))
        )
    return " | ".join(waves)


def with_rules(tiewise, name, rules, top=""):
    return write(tiewise, "data.yaml", f"{top}\nnetworks: {{ties: {{files: [{name}], {rules}}}}}")


GML_NODES = 'node [ id 5 label "a" ] node [ id 7 label "b" graphics [ x 1.0 ] ] node [ id 9 label "c" ]'
EDGE = '<edge source="a" target="b"/>'
READ = [
    ("graphml", graphml(EDGE), "a>b"),
    (
        "graphml",
        graphml(EDGE + '<edge source="c" target="b" directed="true"/>', "", "undirected"),
        "a>b b>a c>b",
    ),
    (
        "graphml",
        graphml('<edge source="a" target="b"><data key="na">true</data></edge>', key("na", "edge")),
        "a>b?",
    ),
    ("gml", f'# note\nCreator "x" graph [ edge [ source 9 target 5 ] {GML_NODES} ]', "a-c"),
    ("gml", f"graph\n[\n{GML_NODES} edge [ source 9 target 5 directed 1 ] ]", "c>a"),
    ("gml", f"graph [ directed 1 {GML_NODES} edge [ source 5 target 7 weight NAN ] ]", "a>b?"),
    ("gml", "graph[node[id 90000000001]node[id 007]edge[source 007 target 90000000001]]", "90000000001-007"),
    ("net", "\ufeff*Vertices 3\r\n*Arcs\r\n1 2\r\n*Edges\r\n", "1>2"),
    ("net", '*vertices 3\n1 "a b" 0.1 0.2 ic Red\n3 c\n2 b\n*arcs\n*edges\n% note\n3 1 1 c Blue', "a b-c"),
    ("net", "*Network x\n*Vertices 3\n*Arcs 1\n1 2\n*Edges\n2 3", "1>2 2>3 3>2"),
    ("net", "*Vertices 3\n*Arcslist\n1 2 3\n2\n", "1>2 1>3"),
    ("net", "*Vertices 3\n*Matrix\n0 1 0\n1 0 0.0\n0 0 0", "1-2"),
    ("net", "*Vertices 5 2\n*Matrix\n0 1 0\n1 0 0", "1-4 2-3"),
    ("net", "*Vertices 3 1\n*Arcs\n3 1", "1-3"),
    ("net", '*Vertices 3\n*Arcs :1 "x"\n1 2\n*Arcs :2 "y"\n2 3\n*Arcs\n1: 3 1', "1>2 3>1 | 2>3"),
    ("dl", "dl n=3\ndata:\n0 1\n0 0 0 .\n0 0 0", "1>2 2>3?"),
    ("dl", "DL\nN 3, format = edgelist1 data:\n1,2\n,2 3 1.0\n3 1 0", "1>2 2>3"),
    ("dl", 'dl n=3 format=nodelist1\nlabels:\n"a x",data,c\ndata:\n1 2 3', "a x>c a x>data"),
    ("dl", "dl n=3 format=el1 labels embedded: data:\nAnn Bo\nbo ann", "Ann-Bo"),
    ("dl", "dl n=3 labels embedded\ndata:\nb a c\na 1 0 0\nb 0 0 1\nc 0 0 0", "a>b b>c"),
    ("dl", "dl n=3 format=lowerhalf diagonal=absent data:\n1\n0 1", "1-2 2-3"),
    ("dl", "dl n=3 format=upperhalf data:\n0 0 1\n0 0\n0", "1-3"),
    ("dl", "dl n=3 format=nodelist1b data:\n2 2 3\n0\n0", "1>2 1>3"),
    ("dl", "dl n=2\nrow labels:\na b\ncolumn labels:\nb a\ndata:\n1 0\n0 0", "a>b"),
    ("dl", "dl nr=2 nc=2\nrow labels:\na b\ncol labels:\nx y\ndata:\n1 0\n1 0", "a-x b-x"),
    ("dl", "dl nr=2,nc=3 format=edgelist2 labels embedded data:\n1 1\n2 1\n2 7", "1-1 2-1 2-7"),
    ("dl", "dl n=2 nm=2 matrix labels:\nx,y\ndata:\n0 1\n0 0\n0 0\n1 0", "1>2 | 2>1"),
    ("dl", "dl n=3 nm=2 format=edgelist1 data:\n1 2\n!\n2 3", "1>2 | 2>3"),
]


@pytest.mark.parametrize(
    ("ending", "text", "ties"), READ, ids=[f"{k}.{row[0]}" for k, row in enumerate(READ)]
)
def test_ties_and_their_direction(tiewise, ending, text, ties):
    assert ties_of(tiewise, write(tiewise, f"g.{ending}", text)) == ties


REFUSED = [
    ("graphml", graphml('<edge source="a" target="q"/>'), "line 5: this tie's target, 'q'"),
    ("graphml", graphml("", nodes="aba"), "line 4: the id 'a' is already on line 2"),
    ("graphml", graphml('<node id="d"><graph/></node>'), "graphs within graphs"),
    ("graphml", graphml("<hyperedge/>"), "hyperedges"),
    ("graphml", graphml('<node id="d"><data key="k"/></node>'), "'k' is not declared"),
    ("graphml", graphml(EDGE)[:-5], "line 5: this is not sound XML"),
    ("graphml", '<!DOCTYPE g [<!ENTITY a "aa">]><graphml>&a;</graphml>', "DOCTYPE"),
    ("gml", f"graph [ {GML_NODES}\nedge [ source 5 target 7 value 2 ] ]", "line 2: this tie holds '2'"),
    ("gml", f"graph [ {GML_NODES}", "cut short"),
    ("gml", "graph [ node [ id 1 label Ann Lee ] ]", "'Lee' is not a key"),
    ("gml", "graph [" + " a [" * 50000, "cut short"),
    ("gml", "graph [ ]", "no nodes"),
    ("net", "*Vertices 2\n*Arcs\n1 3", "line 3: a vertex's number"),
    ("net", "*Vertices 2\n*Arcs\n1 2 1 [1-3]", "times in brackets"),
    ("net", "*Vertices 4 2\n*Edges\n1 2", "line 3: this tie lies within"),
    ("net", "*Vertices 2\n*Matrix\n0 1 0", "ends in its row 2"),
    ("net", "*Vertices 3000000000", "limit of 2000000"),
    ("net", "from,to\n1,2", "line 1: 'from,to' does not belong"),
    ("net", "", "is empty"),
    ("dl", "dl nr=1500000 nc=1500000 data:", "summed over the networks"),
    ("paj", "*Network a\n*Vertices 2\n*Network b\n*Vertices 3", "read one network alone"),
    ("dl", "dl n=2 data:\n0 1\n1 0\n1", "line 4: there are more data"),
    ("dl", "dl n=2 data:\n0 9\n1 0", "line 2: this tie holds '9'"),
    ("dl", "dl n=2 labels: Ann Lee, Bo data: 0 1 1 0", "3 labels for 2 rows"),
    ("dl", "dl n=2 format=el1 labels embedded data:\na b\nc a", "line 3: 'c' is one label more"),
    ("dl", "dl n=2 nm=2 format=el1 data:\n1 2", "after 1 of its 2"),
    ("dl", "dl n=2 format=blockmatrix data:", "'blockmatrix' is not read"),
]


@pytest.mark.parametrize(("ending", "text", "words"), REFUSED, ids=[row[2] for row in REFUSED])
def test_what_would_be_lost_or_misread_is_refused(tiewise, ending, text, words):
    assert words in tiewise.error("describe", write(tiewise, f"g.{ending}", text))


def nodes_of(tiewise, *source):
    return tiewise.json("data", *source)["tables"]["nodes"]


def test_graphml_attributes_defaults_and_names(tiewise):
    keys = key("name") + key("ok", kind="boolean") + key("n", kind="long", inner="<default>7</default>")
    keys += '<key id="g" for="node" yfiles.type="nodegraphics"/>'
    body = (
        '<node id="n0"><data key="name">R&amp;D</data><data key="ok">1</data><data key="n">2</data></node>'
        '<node id="n1"><data key="name">007</data>'
        '<data key="g"><y:Shape><y:NodeLabel>Bond<y:Model/></y:NodeLabel></y:Shape></data></node>'
    )
    expected = {"id": ["R&D", "007"], "ok": [True, None], "n": [2, 7], "drawn_label": [None, "Bond"]}
    assert nodes_of(tiewise, write(tiewise, "g.graphml", graphml(body, keys, nodes=""))) == expected


def test_gml_entities_and_labels_that_repeat(tiewise):
    text = (
        'graph [ node [ id 1 label "Zo&#235; &amp; M&uuml;ller &c" x 1.234 ] node [ id 2 label "B" x NAN ] ]'
    )
    assert nodes_of(tiewise, write(tiewise, "g.gml", text)) == {
        "id": ["Zoë & Müller &c", "B"],
        "x": [1.234, None],
    }
    write(tiewise, "g.gml", 'graph [ node [ id 1 label "A" ] node [ id 2 label "A" ] ]')
    assert nodes_of(tiewise, "g.gml") == {"id": ["1", "2"], "label": ["A", "A"]}


def test_a_pajek_project_has_attributes_and_named_networks(tiewise):
    text = (
        "*Network small\n*Vertices 2\n*Edges\n1 2\n*Network large one\n*Vertices 3\n*Arcs\n3 1\n"
        "*Partition sex.clu\n*Vertices 3\n1\n2\n9999998\n*Cluster some\n1\n*Vector age\n*Vertices 2\n1.5\n2"
    )
    write(tiewise, "g.paj", text)
    assert nodes_of(tiewise, "g.paj#large one") == {"id": ["1", "2", "3"], "sex": [1, 2, None]}
    assert nodes_of(tiewise, "g.paj#1") == {"id": ["1", "2"], "age": [1.5, 2]}
    assert "It holds 'small', 'large one'" in tiewise.error("describe", with_rules(tiewise, "g.paj", ""))


def test_repeats_and_self_ties_are_counted_and_isolates_kept(tiewise):
    said = tiewise("describe", write(tiewise, "g.net", "*Vertices 70000\n*Arcs\n1 2\n1 2\n3 3")).stderr
    assert all(words in said for words in ["1 self-tie", "merged 1 repeated", "70000 nodes; 1 tie, directed"])


def test_a_stated_direction_wins(tiewise):
    edges = write(tiewise, "e.net", "*Vertices 3\n*Edges\n1 2")
    assert ties_of(tiewise, edges, "--directed") == "1>2 2>1"
    mixed = write(tiewise, "m.net", "*Vertices 3\n*Edges\n1 2\n*Arcs\n3 1")
    assert ties_of(tiewise, mixed, "--undirected") == "1-2 1-3"
    assert ties_of(tiewise, with_rules(tiewise, mixed, "symmetrize: strong")) == "1-2"
    write(tiewise, "s.dl", "dl n=3 data: 0 1 0 1 0 0 0 0 0")
    assert ties_of(tiewise, with_rules(tiewise, "s.dl, m.net", "")) == "1>2 2>1 | 1>2 2>1 3>1"


def test_weights_serve_tie_if_and_dyadic_covariates(tiewise):
    write(tiewise, "g.dl", "dl n=3 labels: a b c data:\n0 3 0\n1 0 9\n2 0 0")
    assert (
        ties_of(tiewise, with_rules(tiewise, "g.dl", "tie_if: value < 2, missing: [9]")) == "a>c b>a b>c? c>b"
    )
    body = '<edge source="a" target="b"><data key="weight">0.5</data></edge><edge source="c" target="a"/>'
    write(tiewise, "g.graphml", graphml(body, key("weight", "edge", "double"), nodes="cab"))
    assert ties_of(tiewise, with_rules(tiewise, "g.graphml", "tie_if: weight >= 1")) == "c>a"
    source = with_rules(tiewise, "g.graphml", "tie_if: value > 0", "dyadic: {far: g.dl}")
    assert tiewise.json("stats", source, "edgecov('far')")["tables"]["statistics"]["value"] == [5]


def test_a_node_table_is_joined_by_label_or_else_by_place(tiewise):
    bare = write(tiewise, "g.net", "*Vertices 3\n*Arcs\n1 2")
    assert ties_of(tiewise, bare, "--nodes", write(tiewise, "n.csv", "id\n3\n2\n1\n4")) == "1>2"
    assert ties_of(tiewise, bare, "--nodes", write(tiewise, "n.csv", "id\nc\nb\na")) == "c>b"
    assert ties_of(tiewise, write(tiewise, "g.graphml", graphml(EDGE)), "--nodes", "n.csv") == "a>b"
    write(tiewise, "n.csv", "id\na\nb")
    assert "3 nodes without labels, but n.csv has 2" in tiewise.error("describe", bare, "--nodes", "n.csv")
    assert "line 4: the id 'c' is not in n.csv" in tiewise.error("describe", "g.graphml", "--nodes", "n.csv")


def test_a_graph_file_serves_as_the_node_table_of_a_manifest(tiewise):
    nodes = "".join(f'node [ id {k} pupil "p{k}" grade {7 + k} ]' for k in range(3))
    write(tiewise, "g.gml", f"graph [ {nodes} edge [ source 0 target 1 ] edge [ source 1 target 2 ] ]")
    assert (
        ties_of(tiewise, with_rules(tiewise, "g.gml", "", "nodes: g.gml\nid: pupil\nsubset: grade > 7"))
        == "p1-p2"
    )


def random_data(tiewise, kind, odd):
    rng = random.Random(kind)
    ids = ["n0", "007", "Zoë & <Co>;", "data", "a b", "-1", odd]
    with (tiewise.folder / "n.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [
            [i, rng.choice([1e-7, 1.234, ""]), rng.choice(["TRUE", "FALSE"]), rng.choice(ids)] for i in ids
        ]
        csv.writer(file).writerows([["id", "x", "flag", "word"], *rows])
    cells = [[int(rng.random() < 0.3) for _ in range(3 if kind == "two-mode" else 7)] for _ in ids]
    write(tiewise, "m.csv", "\n".join(",".join(map(str, row)) for row in cells))
    write(tiewise, "s.csv", "id,x,size\n007,1,2\nb,2,3\nc,3,\n")
    rules = "second_mode: s.csv" if kind == "two-mode" else f"directed: {kind == 'directed'}"
    return with_rules(tiewise, "m.csv", f"layout: matrix, {rules}", "nodes: n.csv")


@pytest.mark.parametrize("kind", ["directed", "undirected", "two-mode"])
@pytest.mark.parametrize("form", ENDINGS)
def test_what_is_written_reads_back(tiewise, form, kind):
    source = random_data(tiewise, kind, "it's" if form == "dl" else 'say "hi"\nnow')
    name = f"g.{ENDINGS[form]}"
    before = tiewise.json("data", source, "--export", name, "--folder", "all", "--format", form)["tables"]
    assert tiewise.json("data", "all")["tables"] == before
    after = tiewise.json("data", name)["tables"]
    assert ties_of(tiewise, name) == ties_of(tiewise, source)
    assert after["nodes"] == (before["nodes"] if "ml" in form else {"id": before["nodes"]["id"]})


def test_written_graphml_is_what_an_xml_parser_finds(tiewise):
    tiewise("data", "flomarriage", "--export", "g.graphml")
    graph = ET.parse(tiewise.folder / "g.graphml").find("{*}graph")
    assert graph.get("edgedefault") == "undirected"
    assert len(graph.findall("{*}node")) == 16
    assert sum("Medici" in edge.attrib.values() for edge in graph.findall("{*}edge")) == 6


def test_simulated_networks_are_exported(tiewise):
    drawn = tiewise.json("simulate", "flomarriage", "edges", "--coef", -1, "--nsim", 2, "--networks", "drawn")
    assert "--wave" in tiewise.error("data", "drawn", "--export", "g.net")
    tiewise("data", "drawn", "--wave", 2, "--export", "g.net")
    assert (
        tiewise.json("describe", "g.net")["tables"]["waves"]["ties"] == drawn["tables"]["draws"]["edges"][1:]
    )


def test_an_export_that_would_mislead_or_destroy_is_refused(tiewise):
    ties = write(tiewise, "t.csv", "from,to,value\na,b,1\nb,c,NA\n")
    assert "missing ties" in tiewise.error("data", ties, "--export", "g.gml")
    assert "cannot hold" in tiewise.error("data", write(tiewise, ties, 'from,to\n5" a,b'), "--export", "g.dl")
    assert ".graphml" in tiewise.error("data", ties, "--export", "g.csv")
    assert sorted(path.name for path in tiewise.folder.iterdir()) == ["t.csv"]
    source = with_rules(tiewise, write(tiewise, "g.net", "*Vertices 2"), "")
    assert "would overwrite" in tiewise.error("data", source, "--export", "g.net")


def test_a_long_node_table_goes_with_graph_files(tiewise):
    write(tiewise, "n.csv", "id,year,age\n1,1,5\n2,1,6\n1,2,6\n2,2,7\n")
    write(tiewise, "g.dl", "dl n=2 nm=2 data: 0 1 0 0 0 0 1 0")
    source = with_rules(tiewise, "g.dl#1, g.dl#2", "", "nodes: n.csv\nwave_column: year")
    assert ties_of(tiewise, source) == "1>2 | 2>1"


def test_ties_without_the_value_that_others_have_are_counted(tiewise):
    ties = "edge [ source 1 target 2 weight 1 sign -1 ] edge [ source 2 target 3 ]"
    (tiewise.folder / "g.gml").write_text(f"graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] {ties} ]")
    said = tiewise("describe", "g.gml").stderr
    assert "took 1 tie without a 'weight' as having the value 1" in said
    assert "attribute 'sign' and any others are not used" in said
