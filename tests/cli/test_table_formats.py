"""Tables in xlsx, SPSS and Stata files, and text in other encodings."""

import random
import struct

import pytest
from binary_tables import WRITERS, rows_xml, write_dta, write_sav, write_xlsx

NODES = [["id", "sex", "score"], [101, "F", 2.35], [102, "M", None], [103, "M", 1.234], [104, "F", 4]]
TIES = [["from", "to", "value"], [101, 102, 1], [102, 101, 1], [102, 103, 1], [103, 104, 0]]
SURVEY = "nodes: {0}\nnetworks: {{friends: {{files: [{0}], layout: nominations, columns: [f1, f2]{1}}}}}\n"


def save(tiewise, name, rows):
    path = tiewise.folder / name
    if path.suffix == ".csv":
        path.write_text("".join(",".join("" if v is None else str(v) for v in row) + "\n" for row in rows))
    else:
        WRITERS[path.suffix[1:]](path, rows)
    return name


def manifest(tiewise, text):
    (tiewise.folder / "data.yaml").write_text(text)
    return "data.yaml"


def nodes_of(tiewise, name, *options):
    return tiewise.json("data", manifest(tiewise, f'nodes: "{name}"\n'), *options)["tables"]["nodes"]


def same_as_csv(tiewise, kind, tables, call):
    results = []
    for ending in ("csv", kind):
        names = [save(tiewise, f"table{k}.{ending}", rows) for k, rows in enumerate(tables)]
        results.append(tiewise.json(*call(*names))["tables"])
    assert results[0] == results[1]
    return results[1]


@pytest.mark.parametrize("kind", WRITERS)
class TestEveryTableTakesEveryFormat:
    def test_nodes_and_ties(self, tiewise, kind):
        tables = same_as_csv(
            tiewise, kind, [NODES, TIES], lambda n, t: ["data", t, "--nodes", n, "--directed"]
        )
        assert tables["nodes"] == {
            "id": ["101", "102", "103", "104"],
            "sex": list("FMMF"),
            "score": [2.35, None, 1.234, 4],
        }

    def test_a_matrix(self, tiewise, kind):
        rows = [["id", "b", "a", "c"], ["a", 1, 0, 0], ["b", 0, 0, 1], ["c", 1, 0, 0]]
        tables = same_as_csv(tiewise, kind, [rows], lambda m: ["stats", m, "edges + mutual"])
        assert tables["statistics"]["value"] == [3, 1]

    def test_egos_and_alters(self, tiewise, kind):
        alters = [["ego", "sex"], [101, "M"], [101, "F"], [103, "F"]]
        same_as_csv(
            tiewise,
            kind,
            [NODES, alters],
            lambda e, a: ["data", manifest(tiewise, f"egos: {e}\nalters: {a}")],
        )

    def test_estimates_for_meta(self, tiewise, kind):
        rows = [["group", "term", "estimate", "std_error"]]
        rows += [[k, "edges", -1.125 - k / 10, 0.25] for k in range(1, 5)]
        same_as_csv(tiewise, kind, [rows], lambda table: ["meta", table])

    def test_parameters(self, tiewise, kind):
        rows = [["param", "value"], ["inf.prob", 0.375], ["act.rate", 2]]
        spells = save(
            tiewise, "spells.csv", [["from", "to", "onset", "terminus"], [1, 2, 0, 9], [2, 3, 0, 9]]
        )
        options = ["--type", "SI", "--init", "i.num=1", "--nsteps", 5, "--seed", 1]
        same_as_csv(tiewise, kind, [rows], lambda table: ["netsim", spells, "--param-table", table, *options])

    def test_a_stranger_or_a_repeated_id_is_refused_with_its_row(self, tiewise, kind):
        ties, header = save(tiewise, f"t.{kind}", [*TIES, [101, 777, 1]]), kind == "xlsx"
        message = tiewise.error("describe", ties, "--nodes", save(tiewise, f"n.{kind}", NODES))
        assert f"t.{kind}, row {5 + header}: the id '777'" in message
        message = tiewise.error("describe", ties, "--nodes", save(tiewise, f"n.{kind}", [*NODES, NODES[1]]))
        assert f"row {5 + header}: the id '101' is already on row {1 + header}" in message

    def test_a_row_without_an_id_is_refused(self, tiewise, kind):
        name = save(tiewise, f"n.{kind}", [*NODES, [None, "F", 1]])
        assert "has no id" in tiewise.error("describe", manifest(tiewise, f"nodes: {name}"))

    def test_a_damaged_file_is_read_or_refused(self, tiewise, kind):
        path = tiewise.folder / save(tiewise, f"t.{kind}", TIES)
        whole, rng = path.read_bytes(), random.Random(1)
        for size in (0, 10, len(whole) // 2, len(whole) - 9):
            path.write_bytes(whole[:size])
            assert path.name in tiewise.error("describe", path.name, "--directed")
        for place in rng.sample(range(len(whole)), 8):
            path.write_bytes(whole[:place] + b"\xff" + whole[place + 1 :])
            assert tiewise("describe", path.name, "--directed", status=None).returncode in (0, 2)


def column_of(tiewise, cells, **parts):
    """The values that the XML of each cell stands for."""
    rows = [f"<row><c><v>{k}</v></c>{cell}</row>" for k, cell in enumerate(cells)]
    write_xlsx(tiewise.folder / "b.xlsx", {"A": rows_xml([["id", "x"]]) + "".join(rows)}, **parts)
    return nodes_of(tiewise, "b.xlsx")["x"]


def test_shared_rich_and_escaped_strings(tiewise):
    strings = (
        "<si><t>R&amp;D</t></si><si><r><rPr><b/></rPr><t>bo</t></r><r><t>ld</t></r></si>"
        "<si><t>東京</t><rPh><t>トウキョウ</t></rPh></si>"
        "<si><t>a_x000D_\nb_x005F_x0041_ c_x</t></si><si><t/></si>"
    )
    cells = [f'<c t="s"><v>{k}</v></c>' for k in range(5)]
    cells.append('<c t="inlineStr"><is><r><t> in</t></r><r><t>line\u00a0</t></r></is></c>')
    assert column_of(tiewise, cells, strings=strings) == [
        "R&D",
        "bold",
        "東京",
        "a\nb_x0041_ c_x",
        None,
        "inline",
    ]


def test_logical_cells_errors_and_the_values_of_formulas(tiewise):
    assert column_of(tiewise, ['<c t="b"><v>1</v></c>', '<c t="b"><v>0</v></c>', "<c/>"]) == [
        True,
        False,
        None,
    ]
    cells = [
        "<c><f>1+1</f><v>2</v></c>",
        '<c t="e"><f>1/0</f><v>#SPILL!</v></c>',
        '<c t="str"><f>""</f><v/></c>',
    ]
    assert column_of(tiewise, cells) == [2, None, None]


@pytest.mark.parametrize(("settings", "day"), [("", 45352), ('<workbookPr date1904="1"/>', 43890)])
def test_dates_and_padded_numbers_are_known_by_their_formats(tiewise, settings, day):
    codes = ["dd\\.mm\\.yyyy hh:mm", "000", "0.0 &quot;days&quot;;[Red]0", "[h]:mm", "General"]
    formats = "".join(f'<numFmt numFmtId="{164 + k}" formatCode="{code}"/>' for k, code in enumerate(codes))
    styles = "<cellXfs>" + "".join(f'<xf numFmtId="{k}"/>' for k in (14, *range(164, 169))) + "</cellXfs>"
    styles = f'<numFmts>{formats}</numFmts><cellStyleXfs><xf numFmtId="0"/></cellStyleXfs>{styles}'
    cells = [f'<c s="{k}"><v>{value}</v></c>' for k, value in enumerate([day, day + 0.75, 7, 8, 9, 10])]
    cells.append('<c t="d"><v>2024-03-01T00:00:00</v></c>')
    expected = ["2024-03-01", "2024-03-01 18:00:00", "007", "8", "9", "10", "2024-03-01"]
    assert column_of(tiewise, cells, styles=styles, settings=settings) == expected


def test_a_sheet_with_a_title_a_margin_and_long_ids(tiewise):
    rows = [
        [],
        [None, "Pupils in May"],
        [],
        [None, "id", "a", "b"],
        [None, "007", None, 1],
        [None, 90000000001, 2],
    ]
    write_xlsx(tiewise.folder / "b.xlsx", {"A": rows})
    assert nodes_of(tiewise, "b.xlsx") == {"id": ["007", "90000000001"], "a": [None, 2], "b": [1, None]}


def test_a_stored_number_is_never_taken_for_thousands(tiewise):
    write_xlsx(tiewise.folder / "b.xlsx", {"A": [["id", "a", "b"], [1, 1.234, "2,5"], [2, 2, "3,5"]]})
    assert nodes_of(tiewise, "b.xlsx")["a"] == [1.234, 2]
    write_xlsx(tiewise.folder / "b.xlsx", {"A": [["id", "a"], [1, 1.234], [2, "3,5"]]})
    assert "ambiguous" in tiewise.error("describe", "data.yaml")


def test_sheets_are_picked_by_name(tiewise):
    sheets = {"Notes": [["x"]], "Wave 1.0": TIES[:2], "Wave #2": TIES}
    write_xlsx(tiewise.folder / "b.xlsx", sheets, hidden=["Notes"])
    assert "read the sheet 'Wave 1.0'" in tiewise("describe", "b.xlsx").stderr
    for name, ties in [("wave 1.0", 1), ("Wave #2", 3)]:
        assert tiewise.json("describe", f"b.xlsx#{name}", "--directed")["tables"]["waves"]["ties"] == [ties]
    assert "no sheet 'Wave3'. Name one of 'Notes', 'Wave 1.0'" in tiewise.error("describe", "b.xlsx#Wave3")
    assert "would overwrite" in tiewise.error("describe", "b.xlsx#Wave 1.0", "--out", "b.xlsx")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ('<row r="2"><c r="AB2"><f>A1</f><v/></c></row>', "cell AB2: it has a formula"),
        ('<row><c t="s"><v>5</v></c></row>', "cell A1: its text is not"),
        ('<row><c r="B1"><v>1</v></c><c r="A1"><v>1</v></c></row>', "out of order"),
        ('<row><c r="ZZZZZZZZZZZZZZZ1"><v>1</v></c></row>', "past the last"),
        ("<row>", "is damaged"),
        ("<a>" * 70 + "</a>" * 70, "limit of 64"),
        ("".join(f'<row><c r="XFD{r}"><v>1</v></c></row>' for r in range(1, 13000)), "200 million cells"),
        ("", "is empty"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_sheet_is_refused(tiewise, rows, words):
    write_xlsx(tiewise.folder / "b.xlsx", {"A": rows})
    assert words in tiewise.error("describe", "b.xlsx")


def test_a_long_text_shared_by_many_cells_is_limited(tiewise):
    rows = '<row><c t="s"><v>0</v></c></row>' * 2001
    write_xlsx(tiewise.folder / "b.xlsx", {"A": rows}, strings=f"<si><t>{'x' * 10**6}</t></si>")
    assert "2 GB as text" in tiewise.error("describe", "b.xlsx")


@pytest.mark.parametrize(
    ("size", "words"), [(1_000_000_001, "limit of 1 GB when unpacked"), (50, "is damaged")]
)
def test_the_unpacked_size_is_limited_whatever_the_archive_claims(tiewise, size, words):
    path = tiewise.folder / save(tiewise, "b.xlsx", TIES)
    whole = bytearray(path.read_bytes())
    struct.pack_into("<I", whole, whole.rindex(b"PK\1\2") + 24, size)
    path.write_bytes(whole)
    assert words in tiewise.error("describe", "b.xlsx")


@pytest.mark.parametrize("write", [write_sav, write_dta])
def test_value_labels_name_the_levels_of_attributes_and_never_ids(tiewise, write):
    rows = [["id", "sex", "age", "grade", "f1", "f2"], [1, 2, 15, 2, 2, None], [2, 1, 99, 1, None, None]]
    labels = {
        "id": {1: "Ann", 2: "Bo"},
        "f1": {1: "Ann", 2: "Bo"},
        "sex": {1: "male", 2: "féminin"},
        "age": {99: "refused"},
        "grade": {1: "10", 2: "7"},
    }
    name = f"s.{write.__name__[-3:]}"
    write(tiewise.folder / name, rows, labels)
    nodes = nodes_of(tiewise, name)
    assert [nodes[key] for key in ("id", "sex", "sex_code", "age", "grade")] == [
        ["1", "2"],
        ["féminin", "male"],
        [2, 1],
        [15, 99],
        [7, 10],
    ]
    done = tiewise("describe", manifest(tiewise, SURVEY.format(name, "")))
    assert "kept the codes of age (99 is 'refused')" in done.stderr
    assert "2 nodes; 1 tie," in done.stderr


@pytest.mark.parametrize("code", [999, ".a"])
def test_declared_missing_values(tiewise, code):
    low = -3 if code == 999 else ".z"
    rows = [["id", "age", "f1", "f2"], [1, low, 2, None], [2, 15, 1, code], [3, None, None, None]]
    name = "s.sav" if code == 999 else "s.dta"
    if code == 999:
        write_sav(tiewise.folder / name, rows, missing={"age": (-9, -1), "f2": [998, 999]})
    else:
        write_dta(tiewise.folder / name, rows)
    assert nodes_of(tiewise, name)["age"] == [None, 15, None]
    for rule, missing in [("", 1), (f", ignore: [{code}]", 0)]:
        waves = tiewise.json("describe", manifest(tiewise, SURVEY.format(name, rule)))["tables"]["waves"]
        assert (waves["ties"], waves["missing"]) == ([2], [missing])


def test_a_missing_value_in_an_edge_list_is_a_missing_tie(tiewise):
    write_sav(tiewise.folder / "t.sav", [*TIES, [101, 103, 9], [101, 104, None]], missing={"value": [9]})
    assert tiewise.json("describe", "t.sav", "--directed")["tables"]["waves"]["missing"] == [2]


@pytest.mark.parametrize(("write", "day"), [(write_sav, 13928630400), (write_dta, 23436)])
def test_dates_of_spss_and_stata(tiewise, write, day):
    name = f"s.{write.__name__[-3:]}"
    write(tiewise.folder / name, [["id", "seen"], [1, day]], dates=["seen"])
    assert nodes_of(tiewise, name)["seen"] == ["2024-03-01"]


def test_an_old_stata_file_needs_its_encoding(tiewise):
    write_dta(tiewise.folder / "s.dta", [["id"], ["Łucja"]], encoding="cp1250")
    assert nodes_of(tiewise, "s.dta", "--encoding", "windows-1250")["id"] == ["Łucja"]
    assert "--encoding" in tiewise.error("describe", "data.yaml")


@pytest.mark.parametrize("encoding", ["windows-1252", "UTF-16", "macintosh"])
def test_text_in_a_named_encoding(tiewise, encoding):
    (tiewise.folder / "t.csv").write_bytes("from\tto\r\nZoë\tAnn\r\n".encode(encoding))
    assert tiewise.json("data", "t.csv", "--encoding", encoding)["tables"]["nodes"]["id"] == ["Ann", "Zoë"]
    (tiewise.folder / "one.yaml").write_text("title: Zoë\nnetworks: {a: {files: [t.csv]}}")
    named = manifest(tiewise, f"encoding: {encoding}\ngroups: [one.yaml]")
    assert "2 nodes" in tiewise("describe", named, "--encoding", "ascii").stderr


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("ascii", "t.csv, line 2"), ("klingon", "no encoding 'klingon'"), ("ascii//IGNORE", "no encoding")],
)
def test_a_wrong_encoding_is_refused(tiewise, encoding, words):
    (tiewise.folder / "t.csv").write_bytes("from,to\nZoë,Ann\n".encode("cp1252"))
    assert words in tiewise.error("describe", "t.csv", "--encoding", encoding)


def test_labelled_columns_that_belong_together_go_by_their_codes(tiewise):
    scale = {1: "never", 2: "often"}
    write_sav(tiewise.folder / "s.sav", [["id", "a", "b"], [1, 1, 2], [2, 2, 3]], {"a": scale, "b": scale})
    tables = tiewise.json("describe", manifest(tiewise, "nodes: s.sav\nbehaviors: {drink: [a, b]}"))["tables"]
    assert tables["behaviors"]["mean"] == [1.5, 2.5]
    tables = tiewise.json("data", manifest(tiewise, "egos: s.sav\nalter_columns: {drink: [a, b]}"))["tables"]
    assert tables["alters"]["drink"] == [1, 2, 2, 3]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("subset: sex == 2", "sex_code"),
        ("subset: 2 != sex", "sex_code"),
        ("subset: sex >= 2", "sex_code"),
        ('derive: {girl: "sex %in% c(2)"}', "sex_code"),
        ("subset: scale == 1", "scale_code"),
        ("subset: sex_code == 'girl'", "never equal"),
        ("networks: {f: {files: [t.sav], tie_if: close == 'best'}}", "never equal"),
    ],
)
def test_a_label_is_never_compared_with_a_code(tiewise, line, words):
    labels = {"sex": {1: "boy", 2: "girl"}, "scale": {1: "1 never", 2: "2"}}
    write_sav(tiewise.folder / "s.sav", [["id", "sex", "scale"], [1, 1, 1], [2, 2, 2], [3, 2, 1]], labels)
    write_sav(tiewise.folder / "t.sav", [["from", "to", "close"], [1, 2, 1]], {"close": {1: "best"}})
    assert words in tiewise.error("describe", manifest(tiewise, f"nodes: s.sav\n{line}"))
    kept = manifest(tiewise, "nodes: s.sav\nsubset: sex == 'girl' & sex_code == 2")
    assert tiewise.json("data", kept)["tables"]["nodes"]["id"] == ["2", "3"]


def test_ids_whose_codes_stand_for_different_people_are_refused(tiewise):
    names, others = {1: "Al", 2: "Bo", 3: "Cy"}, {1: "Bo", 2: "Cy"}
    ties = [["from", "to"], [1, 2], [3, 1]]
    write_dta(tiewise.folder / "t.dta", ties, {"from": names, "to": others})
    assert "row 2: the id 1 is labelled 'Bo' in 'to', but 'Al'" in tiewise.error("describe", "t.dta")
    write_dta(tiewise.folder / "t.dta", ties, {"from": names, "to": names})
    assert tiewise.json("describe", "t.dta")["tables"]["waves"]["ties"] == [2]
    rows = [["id", "f1", "f2"], [1, 2, None], [2, None, None], [3, 1, None]]
    write_dta(tiewise.folder / "s.dta", rows, {"id": names, "f1": others})
    assert "labelled 'Cy' in 'f1'" in tiewise.error("describe", manifest(tiewise, SURVEY.format("s.dta", "")))


def test_a_labelled_behaviour_of_a_long_table_goes_by_its_codes(tiewise):
    rows = [["year", "id", "smoke"], [2019, 1, 1], [2019, 2, 2], [2020, 1, 2], [2020, 2, 2]]
    write_sav(tiewise.folder / "s.sav", rows, {"smoke": {1: "never", 2: "often"}})
    text = "nodes: s.sav\nwave_column: year\nbehaviors: {smoke: [smoke.2019, smoke.2020]}"
    assert tiewise.json("describe", manifest(tiewise, text))["tables"]["behaviors"]["mean"] == [1.5, 2]


def test_nominations_that_pandas_made_floats_name_the_same_people(tiewise):
    (tiewise.folder / "s.csv").write_text("id,f1,f2\n101,102.0,999.0\n102,101.0,\n103,,\n")
    survey = manifest(tiewise, SURVEY.format("s.csv", ", ignore: [999]"))
    waves = tiewise.json("describe", survey)["tables"]["waves"]
    assert (waves["ties"], waves["mutual"], waves["isolates"]) == ([2], [1], [1])


@pytest.mark.parametrize("stored", [1.234, 2.5])
def test_stored_numbers_do_not_tell_what_a_typed_comma_means(tiewise, stored):
    save(tiewise, "n.xlsx", [["id", "x"], ["a", stored], ["b", "1,234"]])
    assert "row 3: '1,234' is ambiguous" in tiewise.error("describe", manifest(tiewise, "nodes: n.xlsx"))


def test_meta_takes_an_encoding(tiewise):
    text = "group,term,estimate,se\n" + "".join(f"{g},âge,0.{g},0.2\n" for g in (1, 2, 3))
    (tiewise.folder / "t.csv").write_bytes(text.encode("cp1252"))
    assert "--encoding" in tiewise.error("meta", "t.csv")
    assert "âge" in tiewise.text("meta", "t.csv", "--encoding", "windows-1252")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("dl n=3 format=edgelist1\ndata:\n1 2 1\n", "End its name in .dl"),
        ("DL\nN = 2\nDATA:\n0 1\n1 0\n", "End its name in .dl"),
        ("*Vertices 2\n*Arcs\n1 2\n", "End its name in .net"),
        ('name,friends\nAl,"Bo, Cy"\nBo,Al\nCy,Al\n', "'Bo, Cy', which seems to list several nodes"),
    ],
)
def test_what_only_looks_like_an_edge_list_is_refused(tiewise, text, words):
    (tiewise.folder / "t.txt").write_text(text)
    assert words in tiewise.error("describe", "t.txt")


@pytest.mark.parametrize("text", ["dl,ab\nab,n=1\n", 'from,to\n"Lee, Ann",Lee\nLee,"Wu, Bo"\n'])
def test_ids_may_be_initials_or_hold_commas(tiewise, text):
    (tiewise.folder / "t.txt").write_text(text)
    assert tiewise.json("describe", "t.txt")["tables"]["waves"]["ties"] == [2]


def test_rows_dropped_by_a_column_taken_for_the_value_are_counted(tiewise):
    (tiewise.folder / "t.csv").write_text("from,to,returned\n1,2,1\n1,3,0\n1,4,0\n")
    assert "'returned' as the value, by which 2 rows are no tie" in tiewise("describe", "t.csv").stderr


@pytest.mark.parametrize("labelled", ["sex a b", "sex a", "sex", "a b"])
def test_egos_and_partners_of_a_wide_survey_share_labels_or_codes(tiewise, labelled):
    labels = {name: {1: "boy", 2: "girl"} for name in labelled.split()}
    write_sav(tiewise.folder / "s.sav", [["id", "sex", "a", "b"], [1, 1, 2, 1], [2, 2, 2, None]], labels)
    text = "egos: s.sav\nalter_columns: {sex: [a, b]}\nalter_if: sex_code == 2"
    tables = tiewise.json("data", manifest(tiewise, text))["tables"]
    boy, girl = ("boy", "girl") if len(labels) == 3 else (1, 2)
    assert (tables["nodes"]["sex"], tables["alters"]["sex"]) == ([boy, girl], [girl, girl])
    assert "a_code" not in tables["nodes"]
