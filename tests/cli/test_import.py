"""import writes the manifest that a person would have."""

import pytest
from binary_tables import write_xlsx
from files import tables, write

NODES = "pupil,sex,drink1,drink2 / s1,F,1,2 / s2,M,2,2 / s3,F,3,1 / s4,M,1,1"
TIES = "Source;Target / s1;s2 / s2;s3 / s1;s3"
BARE = "0 1 0 0 / 1 0 1 1 / 0 0 0 1 / 0 1 0 0"


def network(*files, **keys):
    return f"networks: {{{keys.pop('name')}: { ({'files': list(files), **keys}) }}}"


# Files, and the manifest that they call for.
CASES = {
    "edges": ({"ties.csv": TIES, "n.csv": NODES}, f"nodes: n.csv / {network('ties.csv', name='ties')}"),
    "edges under any names": (
        {"n.csv": NODES, "who likes.csv": "a,b / s1,s2 / s3,s4"},
        f"nodes: n.csv / {network('who likes.csv', name='who_likes')}",
    ),
    "ids that are not first": (
        {"ties.csv": TIES, "n.csv": "sex,Pupil / F,s1 / F,s2 / M,s3"},
        f"nodes: n.csv / id: Pupil / {network('ties.csv', name='ties')}",
    ),
    "edges without a header": ({"el.txt": "1 2 / 2 3 / 1 3 / 3 4"}, network("el.txt", name="el")),
    "waves in the order of their numbers": (
        {"net10.csv": "from,to / s1,s2", "net9.csv": TIES, "n.csv": NODES},
        f"nodes: n.csv / {network('net9.csv', 'net10.csv', name='net')}",
    ),
    "labelled matrix": (
        {"in/advice.csv": ",1,2,3 / 1,,1,0 / 2,0,,1 / 3,1,1,"},
        network("in/advice.csv", name="advice"),
    ),
    "nominations": (
        {"s.csv": "id,friend2,friend1,score1,score2 / 1,3.0,2.0,1,1 / 2,,1.0,2,2 / 3,,,2,3"},
        "nodes: s.csv / "
        + network("s.csv", name="friend", layout="nominations", columns=["friend1", "friend2"]),
    ),
    "nominations within classes": (
        {"s.csv": "class,id,nom1,nom2 / a,1,2, / a,2,, / b,1,2, / b,2,1,"},
        "nodes: s.csv / group_by: class / "
        + network("s.csv", name="nom", layout="nominations", columns=["nom1", "nom2"]),
    ),
    "siena": (
        {
            "net1.dat": BARE,
            "net2.dat": BARE.replace("0 1 0 0", "0 11 10 0", 1),
            "drink.dat": "1 2 / 3 3 / 2 2 / 1 1",
            "moves.txt": "1 2 / 1 2 / 1 1.5 / 1 2",
        },
        "attributes: {drink: drink.dat} / presence: moves.txt / "
        + network("net1.dat", "net2.dat", name="net", layout="siena"),
    ),
    "pnet": (
        {"net.txt": BARE, "bin.txt": "a\tb / 1\t0 / 1\t1 / 0\t1 / 0\t0", "con.txt": "age / 2.5 / 3 / 4 / 5"},
        f"attributes: {{bin: bin.txt, con: con.txt}} / {network('net.txt', name='net')}",
    ),
    "long panel": (
        {
            "ties.csv": "wave,from,to / 1,a,b / 2,a,c",
            "n.csv": "id,wave,x / a,1,1 / a,2,2 / b,1,1 / c,2,1",
            "stays.csv": "id,from,to / c,1.5,2",
        },
        "nodes: n.csv / wave_column: wave / presence: stays.csv / "
        + network("ties.csv", name="ties", wave_column="wave"),
    ),
    "two modes": (
        {"clubs.csv": "id / k / l", "n.csv": NODES, "in.csv": "who,where / s1,k / s1,l / s2,k"},
        f"nodes: n.csv / {network('in.csv', name='in', second_mode='clubs.csv')}",
    ),
    "wide survey": (
        {"w.csv": "id,wt,age_p1,age_p2,p1_knows_p2 / 1,2,29,, / 2,1,38,22,1"},
        "egos: w.csv / weight: wt / alter_columns: {age: [age_p1, age_p2]}",
    ),
    "long survey": (
        {"a.csv": "ego,age / 1,29 / 1,30", "e.csv": "id,age / 1,31 / 2,40"},
        "egos: e.csv / alters: a.csv",
    ),
    "network canvas": (
        {
            "a.csv": "nodeID,networkCanvasEgoUUID,networkCanvasUUID,close / "
            "1,e7,n3,true / 2,e7,n4,false / 1,e8,n5,true",
            "e.csv": "networkCanvasCaseID,networkCanvasEgoUUID,age / x,e7,31 / y,e8,40",
        },
        "egos: e.csv / id: networkCanvasEgoUUID / alters: a.csv",
    ),
    "spells": ({"sp.csv": "from,to,onset,terminus / 4,9,3,Inf"}, network("sp.csv", name="sp")),
}


@pytest.mark.parametrize("case", CASES)
def test_each_layout_is_recognised(tiewise, case):
    files, manifest = CASES[case]
    write(tiewise, {**files, "typed.yaml": manifest})
    assert tiewise("import", *files).stderr.count("looks like") == len(files)
    assert tables(tiewise, "data.yaml") == tables(tiewise, "typed.yaml")


def test_a_workbook_stands_for_its_sheets(tiewise):
    people = [["id", "age"], ["a", 30], ["b", 41], ["c", 28]]
    waves = {f"Wave {w}": [["from", "to"], ["a", to]] for w, to in ((1, "b"), (2, "c"))}
    write_xlsx(tiewise.folder / "book.xlsx", {"Info": people, **waves, "Sheet4": []})
    assert tiewise.json("import", "book.xlsx")["tables"]["files"]["role"] == ["nodes", "edges", "edges"]
    assert tiewise.json("describe", ".")["tables"]["changes"]["formed"] == [1]


CLEAN = "id,friend1,friend2 / Ann Lee,Bo Ng,Cy Roy / Bo Ng,Ann Lee, / Cy Roy,, / Di Fox,Cy Roy,"


@pytest.mark.parametrize(
    "typed",
    [
        "Name,1st choice,2nd choice / Ann Lee,Bo Ng,Cy Roy / Bo Ng,Ann Lee,- / Cy Roy,none,- / "
        "Di Fox,Cy Roy,-",
        "Name,Friend 1,Friend 2 / Ann Lee,bo ng,Cy  Roy / Bo Ng,Ann Lee, / Cy Roy,, / Di Fox,CY ROY,",
        "Time,Your name,Friend #1,Friend #2 / 9:01,Ann Lee,Bo Ng,Cy Roy / 9:02,Bo Ng,Ann Lee, / "
        "9:04,Cy Roy,, / 9:07,Di Fox,Cy Roy,",
        'Time,Name,Who are your friends? / 9:01,Ann Lee,"Bo Ng, Cy Roy" / 9:02,Bo Ng,Ann Lee / '
        "9:04,Cy Roy, / 9:07,Di Fox,Cy Roy;",
    ],
    ids=["ordinals and dashes", "case and spacing", "a form", "lists in a cell"],
)
def test_nominations_as_people_type_them_give_the_same_ties(tiewise, typed):
    write(tiewise, {"clean.csv": CLEAN, "typed.csv": typed})
    tiewise("import", "clean.csv", "--out", "clean.yaml")
    assert "different levels" not in tiewise("import", "typed.csv").stderr
    assert tables(tiewise, "data.yaml")["network.1.ties"] == tables(tiewise, "clean.yaml")["network.1.ties"]


@pytest.mark.parametrize(
    ("typed", "stranger"),
    [
        ("id,friend1,friend2 / Ann,ANN,bo / ann,Bo, / Bo,Ann,ann", "ANN"),
        ('id,friend1,friend2 / 1,234, / 234,"1,234", / 1234,1,234', "1,234"),
        ("id,friend1,friend2 / Ann,Bo,? / Bo,Ann,", "?"),
        ("id,friend1,friend2 / Ann,Na,na / Na,Ann,", "na"),
        ("id,friend1,friend2 / Ann,Bo,Ha\u0300 / Bo,Ann,H\xe1 / Ha\u0300,Ann,Bo", "H\xe1"),
        ("id,friend1,friend2 / 1,2,2.000 / 2,1,2000 / 2000,1,2", "2.000"),
    ],
)
def test_a_nomination_with_two_readings_is_refused(tiewise, typed, stranger):
    write(tiewise, {"t.csv": typed})
    assert f"'{stranger}' is " in tiewise.error("import", "t.csv")


@pytest.mark.parametrize(
    ("other", "cell"),
    [
        ('"Lee, Kim",', "Lee, Kim"),
        ('"Lee, Kim",', "lee,Kim"),
        ('"Lee, Kim",', "Bo, Lee, Kim"),
        ("Kim Lee,", "Lee, Kim"),
        ('kl,"Lee, Kim"', "Lee, Kim"),
    ],
)
def test_a_comma_that_may_part_two_people_or_one_name_is_refused(tiewise, other, cell):
    survey = f'id,name,friend / Ann,,"{{}}" / Bo,, / Lee,, / Kim,, / {other},'
    manifest = "nodes: t.csv / " + network("t.csv", name="f", layout="nominations", columns=["friend"])
    write(tiewise, {"t.csv": survey.format(cell), "data.yaml": manifest})
    assert f"line 2: '{cell}' is ambiguous" in tiewise.error("describe", ".")
    one = other.rpartition(",")[0].strip('"') if other.endswith(",") else "kl"
    for clear, named in {"Lee; Kim": [3, 4], f"{one};": [5], "Bo, Kim": [2, 4]}.items():
        write(tiewise, {"t.csv": survey.format(clear)})
        assert tables(tiewise, ".")["network.1.ties"]["to"] == named


def test_a_list_of_numbered_people_is_no_number(tiewise):
    survey = 'id,pay,friend1,friend2 / 101,{},"102,103", / 102,5,101,103 / 103,6,101,'
    write(tiewise, {"t.csv": survey.format(4)})
    tiewise("import", "t.csv")
    assert tiewise.json("describe", ".")["tables"]["waves"]["ties"] == [5]
    write(tiewise, {"t.csv": survey.format('"1,250"').replace("102,103", "1,2").replace("10", "")})
    assert "'1,250' is ambiguous" in tiewise.error("describe", ".")


def test_names_with_commas_are_not_taken_for_lists(tiewise):
    ties = '"Lee, A","Ng, B" / "Ng, B","Fox, D" / "Roy, C","Lee, A" / "Lee, A","Roy, C" / "Roy, C","Ng, B"'
    write(tiewise, {"t.csv": f"who,friend / {ties}"})
    assert "looks like an edge list" in tiewise("import", "t.csv", status=None).stderr


def test_options_answer_what_the_files_cannot_tell(tiewise, root):
    book = root / "examples/school/friends.xlsx"
    assert "tiewise import" in tiewise.error("describe", book)
    assert "under missing" in tiewise.error("import", book)
    said = tiewise("import", book, "--missing", "absent", "--ignore", 999, "--out", "data.yaml").stderr
    assert "Notes is left out" in said and said.count("title row") == 1 and "as text" not in said
    assert tiewise.json("describe", ".")["tables"]["waves"]["missing"] == [4 * 71]

    write(tiewise, {"t.csv": "from,to,rating / a,b,3 / b,c,1 / a,c,9"})
    tiewise("import", "t.csv", "--tie-if", "rating >= 2", "--missing", 9, "--out", "t.yaml")
    waves = tiewise.json("describe", "t.yaml")["tables"]["waves"]
    assert (waves["ties"], waves["missing"]) == ([1], [1])


def test_paths_are_from_the_manifest(tiewise):
    write(tiewise, {"raw/a: #1.csv": TIES, "work/notes": ""})
    found = tiewise.json("import", "raw/a: #1.csv", "--directed", "--out", "work/m.yaml")
    assert found["tables"]["files"]["role"] == ["edges"]
    assert '"../raw/a: #1.csv"' in (tiewise.folder / "work/m.yaml").read_text()
    assert tiewise.json("describe", "work/m.yaml")["values"]["directed"]


def test_an_edited_manifest_is_not_replaced(tiewise):
    write(tiewise, {"t.csv": TIES, "bad.csv": "from,to,weight / a,b,2", "data.yaml": "mine"})
    assert "--out" in tiewise.error("import", "t.csv")
    assert "as it was" in tiewise.error("import", "bad.csv", "--out", "data.yaml")
    assert (tiewise.folder / "data.yaml").read_text() == "mine\n"


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("from,to / a,b / b,a / b,c", "direction is not stated", "directed"),
        ("from,to,Weight / a,b,2 / b,c,1", "holds '2'", "tie_if"),
        ("from,to,how close / a,b,2 / b,c,1", "holds '2'", "tie_if"),
        (BARE.replace("1 1", "9 1"), "holds '9'", "missing"),
        ("id,friend1,friend2 / 101,102,999 / 102,101,", "'999' is not in", "ignore"),
    ],
)
def test_a_draft_with_an_open_question_has_the_answer_as_a_comment(tiewise, text, cause, line):
    write(tiewise, {"t.csv": text})
    assert cause in tiewise.error("import", "t.csv")
    draft = tiewise.folder / "data.yaml"
    draft.write_text(draft.read_text().replace(f"# {line}:", f"{line}:"))
    tiewise("describe", ".")


@pytest.mark.parametrize(
    ("files", "cause", "role"),
    [
        ({"t.csv": "id,q1,q2 / 1,2,3 / 2,3,1 / 3,1,2"}, "could hold ids or scores", "nominations"),
        ({"t.csv": "id,age1,age2 / 1,30, / 2,41,28"}, "could be partners or waves", "egos"),
        ({"t.csv": "x,y / 1,2 / 2,3 / 3,1"}, "could hold ids or an attribute", "nodes"),
        ({"t.csv": "age / 31 / 20 / 45 / 28", "m.dat": BARE}, "first column could hold ids", "attributes"),
        ({"t.csv": NODES, "n.csv": NODES, "e.csv": TIES}, "each look like a node table", None),
        ({"c1.csv": TIES, "c2.csv": "from,to / x,y"}, "waves or separate groups", None),
        ({"s1w1.csv": TIES, "s2w2.csv": TIES}, "differ in two numbers", None),
    ],
)
def test_what_is_ambiguous_is_refused_until_it_is_stated(tiewise, files, cause, role):
    write(tiewise, files)
    assert cause in tiewise.error("import", *files)
    assert not (tiewise.folder / "data.yaml").exists()
    if role:
        assert tiewise.json("import", *files, "--role", f"t.csv={role}")["tables"]["files"]["role"][0] == role
