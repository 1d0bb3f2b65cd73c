"""Node tables, edge lists and matrices as people save them, and what is refused."""

import itertools
import random

import pytest

FORMULA = "edges + mutual + isolates + ttriple + nodematch('sex') + nodeicov('score') + nodeocov('grade')"
EXPECTED = [32, 2, 2, 19, 11, 119, 279]
NODES = "id,x\na,1\nb,10\nc,100\n"


def statistics(tiewise, source, formula, *options):
    return tiewise.json("stats", source, formula, *options)["tables"]["statistics"]["value"]


def write(tiewise, name, text):
    (tiewise.folder / name).write_bytes(text.encode())
    return name


def tie_set(tiewise, source, *options):
    """Mixing by id lists the ties themselves."""
    mixing = tiewise.json("describe", source, "--by", "id", *options)["tables"]["mixing"]
    cells = zip(mixing["row"], mixing["column"], mixing["ties"], strict=True)
    return {(row, column) for row, column, ties in cells if ties}


@pytest.mark.parametrize(
    "style",
    [
        "excel-utf8-{}.csv",
        "semicolon-{}.csv",
        "tabs-{}.tsv",
        "spaces-after-commas-{}.csv",
        "title-row-{}.csv",
        "no-header-{}.csv",
        "gephi-{}.csv",
        "long-ids-{}.csv",
        "leading-zeros-{}.csv",
        "quoted-names-{}.csv",
        "{}.csv",
    ],
)
def test_every_style_gives_the_same_statistics(tiewise, data_folder, style):
    ties, nodes = (data_folder / "layouts" / style.format(part) for part in ("ties", "nodes"))
    assert statistics(tiewise, ties, FORMULA, "--nodes", nodes, "--directed") == pytest.approx(EXPECTED)


@pytest.mark.parametrize("name", ["matrix.csv", "matrix.dat"])
def test_an_asymmetric_matrix_is_directed(tiewise, data_folder, name):
    folder = data_folder / "layouts"
    values = statistics(tiewise, folder / name, FORMULA, "--nodes", folder / "nodes.csv")
    assert values == pytest.approx(EXPECTED)


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nb,c\n",
        "from,to\ra,b\rb,c",
        "TO,FROM\nb,a\nc,b\n",
        "who,whom\na,b\nb,c\n",
        "sep=;\nfrom;to\na;b\nb;c\n",
        "# a comment\n# from to\na  b\n b\tc \n",
        "from|to\na|b\nb|c\n",
        "from,to,\na,b,\n\n,,\nb,c,\n",
        ",,\n,from,to\n,a,b\n,b,c\n",
        "Survey,\nExported:,May\n,\nfrom,to\na,b\nb,c\n",
        '"","from","to"\n"1","a","b"\n"2","b","c"\n',
        '"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n',
        "from,to,\na,b,1\nb,c,1\nc,a,0\n",
        "from,to,value\na,b,1.0\nb,c,TRUE\nc,a,0\n",
        "Source,Target,Type,Id,Weight\na,b,Directed,7,1\nb,c,Directed,8,1\n",
        'from,to,note\na\u00a0,b,5" tall\nb,c,"two\nlines"\n',
        "0,1,0\n0,0,1\n0,0,0\n",
        ",c,a,b\nb,1,0,-\na,0,-,1\nc,-,0,0\n",
        ",a,b,c\na,,1,\nb,,,1\nc,,,\n",
        "a,b,c\n0,1,0\n0,0,1\n0,0,0\n",
        '"","V1","V2","V3"\n"1",0,1,0\n"2",0,0,1\n"3",0,0,0\n',
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,0,0,0\n",
        "a b c\na 0 1 0\nb 0 0 1\nc 0 0 0\n",
        "a,0,1,0\nb,0,0,1\nc,0,0,0\n",
    ],
)
def test_forms_of_one_network(tiewise, text):
    options = ("--nodes", write(tiewise, "nodes.csv", NODES), "--directed")
    assert tie_set(tiewise, write(tiewise, "ties.csv", text), *options) == {("a", "b"), ("b", "c")}


@pytest.mark.parametrize(
    ("text", "directed"),
    [
        ("from,to\na,b\nc,b\n", False),
        ("from,to\na,b\nb,a\nb,c\nc,b\n", False),
        ("from,to,value\na,b,1\nb,a,0\nb,c,1\n", True),
        ("source,target,type\na,b,Directed\nb,c,Directed\n", True),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", False),
        (",a,b,c\na,,1,0\nb,,,1\nc,,,\n", False),
        (",a,b,c\na,0\nb,1,0\nc,0,1,0\n", False),
        (",a,b,c\na,0,1,0\nb,0,0,1\nc,0,0,0\n", True),
    ],
)
def test_direction_that_is_not_stated(tiewise, text, directed):
    name = write(tiewise, "ties.csv", text)
    assert tiewise.json("describe", name)["values"]["directed"] is directed
    assert tie_set(tiewise, name) == {("a", "b"), ("b", "c")}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("from,to\na,b\nb,a\nb,c\n", ["--directed", "--undirected"]),
        ("from,to\r\na,b\r\n\r\nb,zed\r\n", ["ties.csv, line 4", "'zed'", "nodes.csv"]),
        ('from,to,note\na,b,"x\ny"\nb,zed,\n', ["line 4", "'zed'"]),
        ("from,to,value\na,b,1\nb,c,9\n", ["line 3", "'9'", "missing:"]),
        ("from,to,value\na,b,1\nb,c,\n", ["line 3", "blank"]),
        ("from,to,value\na,b,1\na,b,NA\n", ["'a' to 'b'", "different values"]),
        ("from,to\na,b\nc,\n", ["line 3", "blank"]),
        ("from,to\na,b,c\n", ["line 2", "3 cells"]),
        ('from,to\n"a,b\nb,"c"\n', ["line 2", "quote"]),
        ("wave,from,to\n1,a,b\n2,a,b\n", ["line 3", "several waves"]),
        ("pupil,friend1,friend2\na,b,c\n", ["column 3", "nominations"]),
        ("0 1 0 0\n0 0 1 0\n0 0 0 0\n1 0 0 0\n", ["4 by 4", "3 by 3"]),
        (",a,b,c\na,0,1,\nb,0,0,1\nc,0,0,0\n", ["line 2", "blank"]),
        (",a,b,c\na,0,1,0\nb,0,1\nc,0,0,0\n", ["line 3", "2 values"]),
        (",a,b,c\na,0,1,0\nb,10,0,1\nc,0,0,0\n", ["line 3", "'10'"]),
        ("\n\n", ["empty"]),
    ],
)
def test_bad_ties_are_refused_with_the_cause(tiewise, text, words):
    nodes = write(tiewise, "nodes.csv", NODES)
    message = tiewise.error("describe", write(tiewise, "ties.csv", text), "--nodes", nodes)
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("from,to\nAnn,Bob\nann,Cy\n", ["'Ann'", "'ann'"]),
        ("from,to\n1,2\n2.0,3\n", ["'2'", "'2.0'"]),
        ("from,to\nZo\u00eb,Bob\nZoe\u0308,Cy\n", ["one node"]),
        ("from,to\nAnn,NA\n", ["line 2", "'NA'"]),
        ("from,to\na,b\nfrom,to\nb,c\n", ["line 3", "header"]),
        ("Ann,Bob\nCy,Di\n", ["header or a tie"]),
        ("from,to\n", ["--nodes"]),
    ],
)
def test_doubtful_ids_need_a_node_table(tiewise, text, words):
    message = tiewise.error("describe", write(tiewise, "ties.csv", text))
    assert [word for word in words if word not in message] == [], message


def test_ids_stay_text_and_are_sorted_without_a_node_table(tiewise):
    name = write(tiewise, "ties.csv", "10,007\n7,90000000001\n")
    assert tie_set(tiewise, name) == {("007", "10"), ("7", "90000000001")}
    assert statistics(tiewise, name, "sociality(nodes=TRUE)") == [1, 1, 1, 1]
    name = write(tiewise, "ties.csv", "from,to\n10,9\n10,2\nRen\u00e9,Ren\u00e8\n")
    assert "isolates" in tiewise("describe", name).stderr
    name = write(tiewise, "ties.csv", "10,9\n10,2\n")
    assert statistics(tiewise, name, "sociality(nodes=TRUE)") == [1, 1, 2]


def test_a_no_break_space_is_a_space(tiewise):
    name = write(tiewise, "ties.csv", "from,to\nAnn\u00a0Lee,Bob\nAnn Lee,Cy\n")
    assert tie_set(tiewise, name) == {("Ann Lee", "Bob"), ("Ann Lee", "Cy")}


def test_what_is_dropped_or_merged_is_counted(tiewise):
    name = write(tiewise, "ties.csv", "from,to,value\na,a,1\na,b,1\na,b,1\nb,a,1\nb,c,1\nc,b,NA\na,c,NA\n")
    said = tiewise("describe", name, "--undirected").stderr
    assert "dropped 1 self-tie." in said
    assert "merged 1 repeated tie." in said
    assert "merged 1 pair tied both ways and kept 1 tied one way" in said
    assert "Read ties.csv: 3 nodes; 2 ties, undirected, 1 missing." in said


@pytest.mark.parametrize(
    ("text", "name", "total"),
    [
        ("id;x\na;1,5\nb;1.234,25\n", "x", 1235.75),
        ("id;x\na;1,125\nb;2,250\n", "x", 3.375),
        ('id,x\na,"1,5"\nb,\u22122\n', "x", -0.5),
        ('id,x\na,"1,234.5"\nb,"2,000"\n', "x", 3234.5),
        ("id,x\na,1.125\nb,2.250\n", "x", 3.375),
        ("x,ID\n1,a\n2e3,b\n", "x", 2001),
        ("pupil,x\na,True\nb,FALSE\n", "x", 1),
        ("a,3\nb,4\n", "V2", 7),
        ("id x\na 3\nb 4\n", "x", 7),
        ('"id"\t"x"\n"1"\t"a"\t3\n"2"\t"b"\t4\n', "x", 7),
    ],
)
def test_forms_of_attributes(tiewise, text, name, total):
    ties = write(tiewise, "ties.csv", "from,to\na,b\n")
    assert statistics(tiewise, ties, f"nodecov('{name}')", "--nodes", write(tiewise, "n.csv", text)) == [
        total
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,x\na,1\nb,2\na,3\n", ["n.csv, line 4", "'a'", "line 2"]),
        ("id,x,x\na,1,1\nb,2,2\n", ["two columns", "'x'"]),
        ("id,x\na,1,5\nb,2,5\n", ["line 2", "3 cells"]),
        ('id,x\na,"1,234"\nb,2\n', ["line 2", "'1,234'", "ambiguous"]),
        ("id;x;y\na;1.234;0,5\nb;2;1\n", ["line 2", "'1.234'", "ambiguous"]),
        ("id,x\na,1\nb,2\nTotal,3\n", ["line 4", "total"]),
        ("id,x\na,1\nb,2\n\nFrom the census,\n", ["line 5", "note"]),
        ("id,x\nYour name,Your age\na,1\nb,2\nc,3\n", ["line 2", "second header"]),
        ("id,x\na,1\nb,2\nFrom the census\n", ["line 4", "note"]),
        ("id,x\n,1\n", ["line 2", "no id"]),
        ("id,x\na,1\nb,#N/A\n", ["'x' is missing", "(b)"]),
        ("id,x\na,.\nb,2\n", ["'x' is missing", "(a)"]),
        ("id,X\na,1\nb,2\n", ["Did you mean 'X'"]),
        ("id,name\n1,a\n2,b\n", ["Its column 'name' has it"]),
    ],
)
def test_bad_nodes_are_refused_with_the_cause(tiewise, text, words):
    ties = write(tiewise, "ties.csv", "from,to\na,b\n")
    message = tiewise.error("stats", ties, "nodecov('x')", "--nodes", write(tiewise, "n.csv", text))
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_are_refused(tiewise, encoding):
    (tiewise.folder / "ties.csv").write_bytes("from,to\nZo\u00eb,Ann\n".encode(encoding))
    assert "UTF-8 encoding" in tiewise.error("describe", "ties.csv")


@pytest.mark.parametrize(("name", "kind"), [("a.xls", "Excel"), ("a.RDS", "R"), ("a.gexf", "GEXF")])
def test_other_formats_are_refused_by_name(tiewise, name, kind):
    assert f"does not read data from {kind}" in tiewise.error("describe", write(tiewise, name, "1,2\n"))


@pytest.mark.parametrize("seed", range(6))
def test_a_shuffled_matrix_with_numbers_as_labels(tiewise, seed):
    rng = random.Random(seed)
    ids = [str(k) for k in range(seed % 2, 5 + seed)]
    ties = {pair for pair in itertools.permutations(ids, 2) if rng.random() < 0.3}
    rows, columns, order = (rng.sample(ids, len(ids)) for _ in range(3))
    lines = [["", *columns]] + [[i, *(str(int((i, j) in ties)) for j in columns)] for i in rows]
    matrix = write(tiewise, "m.csv", "\n".join(map(",".join, lines)))
    nodes = write(tiewise, "n.csv", "\n".join(["id", *order]))
    assert tie_set(tiewise, matrix, "--directed") == ties
    assert tie_set(tiewise, matrix, "--directed", "--nodes", nodes) == ties


def test_seventy_thousand_nodes_with_one_tie_or_none(tiewise):
    nodes = write(tiewise, "n.csv", "id\n" + "".join(f"{k}\n" for k in range(1, 70001)))
    for text, isolates in (("from,to\n1,69999\n", 69998), ("from,to\n", 70000)):
        result = tiewise.json("describe", write(tiewise, "t.csv", text), "--nodes", nodes, "--undirected")
        assert result["values"]["dyads"] == 2449965000
        assert result["tables"]["waves"]["isolates"] == [isolates]


@pytest.mark.parametrize("form", [str, "a-long-stem/{:012d}".format, "{:x}é".format])
def test_thousands_of_ids_and_their_ties_come_out_sorted(tiewise, form):
    draw = random.Random(1)
    numbers = draw.sample(range(-50000, 50000), 5000)
    pairs = {tuple(draw.sample(numbers, 2)) for _ in range(6000)}
    rows = "".join(f"{form(a)},{form(b)}\n" for a, b in pairs)
    (tiewise.folder / "t.csv").write_text(f"from,to\n{rows}", encoding="utf-8")
    tables = tiewise.json("data", "t.csv", "--directed")["tables"]
    order = sorted({end for pair in pairs for end in pair}, key=int if form is str else form)
    assert tables["nodes"]["id"] == list(map(form, order))
    place = {number: k + 1 for k, number in enumerate(order)}
    ties = next(table for table in tables.values() if len(table.get("from", ())) == len(pairs))
    assert list(zip(ties["from"], ties["to"], strict=True)) == sorted((place[a], place[b]) for a, b in pairs)
