"""Structural values, presence, groups, egocentric samples and spells."""

import shutil

import pytest


@pytest.fixture
def kinds(tiewise, data_folder):
    """A copy to edit."""
    return shutil.copytree(data_folder / "kinds", tiewise.folder / "kinds")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def tables(tiewise, *arguments):
    return tiewise.json("describe", *arguments)["tables"]


def test_each_load_says_what_it_read(tiewise, kinds):
    assert tiewise("describe", "kinds").stderr.splitlines() == [
        "Read kinds/siena: 4 nodes, of whom 2 join or leave; 4, 5 ties in 2 waves, directed since the matrix "
        "is not symmetric, 2 missing, 5 structural.",
        "Read kinds/survey/data.yaml: 3 egos, weighted by 'weight'; 3 alters.",
        "Read kinds/./spells/: 4 nodes; 4 spells, undirected.",
    ]


def test_structural_values_and_presence_are_counted(tiewise, kinds):
    waves = tables(tiewise, kinds / "siena")["waves"]
    assert (waves["ties"], waves["structural"], waves["absent"]) == ([4, 5], [5, 0], [0, 1])


def test_structural_values_of_an_undirected_network(tiewise, kinds):
    edit(kinds / "siena/data.yaml", "layout:", "directed: false, layout:")
    waves = tables(tiewise, kinds / "siena")["waves"]
    assert (waves["ties"][0], waves["structural"][0], waves["missing"][0]) == (3, 3, 1)
    edit(kinds / "siena/1.dat", "10 10 0 0", "1 10 0 0")
    assert "'a', 'd' is tied one way and a structural zero" in tiewise.error("describe", kinds / "siena")


def test_stays_that_meet_are_one(tiewise, kinds):
    (kinds / "siena/presence.csv").write_text("c;1,5;2\nc;1;1,5\n")
    assert "0 join or leave" in tiewise("describe", kinds / "siena").stderr


def test_a_survey_is_described_with_its_weights(tiewise, kinds):
    result = tiewise.json("describe", kinds / "survey", "--by", "sex")
    assert result["values"]["mean_degree"] == pytest.approx(2.5 / 4.5)
    assert result["values"]["effective_egos"] == pytest.approx(4.5**2 / 10.25)
    assert result["tables"]["degrees"]["share"] == pytest.approx([3 / 4.5, 0.5 / 4.5, 1 / 4.5])
    assert result["tables"]["levels"]["mean_degree"] == pytest.approx([0.5 / 3.5, 2])
    assert result["tables"]["mixing"]["ties"] == [0, 1, 2, 0]
    assert result["tables"]["attributes"]["attribute"] == ["sex", "sex", "age"]


def test_a_survey_may_name_its_columns(tiewise, kinds):
    survey = kinds / "survey"
    edit(survey / "egos.csv", "id,sex,weight", "case,sex,wt")
    edit(survey / "alters.csv", "ego,", "case,")
    assert tiewise.json("describe", survey)["values"]["mean_degree"] == pytest.approx(1)
    edit(survey / "data.yaml", "egos:", "id: case\nweight: wt\negos:")
    assert tiewise.json("describe", survey)["values"]["mean_degree"] == pytest.approx(2.5 / 4.5)


def test_a_survey_without_alters(tiewise, kinds):
    (kinds / "survey/alters.csv").write_text("ego,sex\n")
    assert "3 egos report 0 alters" in tiewise.text("describe", kinds / "survey", "--by", "sex")


def test_spells_are_described(tiewise, kinds):
    spells = {name: cells[0] for name, cells in tables(tiewise, kinds / "spells")["spells"].items()}
    assert spells == pytest.approx(
        {"spells": 4, "pairs": 3, "open_ended": 2, "first": 0, "last": 10, "mean_duration": 3}
        | {"mean_ties": 1.25, "mean_degree": 0.625}
    )


@pytest.mark.parametrize(
    "text",
    [
        "onset,terminus,tail,head\n8,10,4,3\n6,,2,1\nNA,2.5,2,3\n0,4,2,1\n",
        "from,to,onset,terminus\n1,2,0,3\n1,2,1,4\n1,2,6,inf\n1,2,7,8\n2,3,-inf,2.5\n3,4,8,10\n4,4,0,20\n",
    ],
)
def test_a_bare_file_of_spells_is_recognised_and_tidied(tiewise, kinds, text):
    (tiewise.folder / "s.csv").write_text(text)
    assert tables(tiewise, "s.csv")["spells"] == tables(tiewise, kinds / "spells")["spells"]


def test_groups_are_described_as_each_is_alone(tiewise, kinds):
    result = tiewise.json("describe", kinds)
    assert result["tables"]["groups"]["group"] == ["siena", "survey", "spells"]
    assert result["values"]["nodes"] == 11
    assert result["tables"]["waves"] == {"group": ["siena"] * 2} | tables(tiewise, kinds / "siena")["waves"]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("siena/data.yaml", "layout: siena, ", "", "give layout: siena"),
        ("siena/1.dat", "11", "12", "1.dat, line 2: column 1 holds '12'"),
        ("siena/presence.csv", "d,1,1.5", "d,1,3", "line 4: a stay cannot run from 1 to 3"),
        ("siena/presence.csv", "d,1,1.5", "d,1,", "line 4: a stay cannot run from 1 to NA"),
        ("siena/presence.csv", "1.25", "1.8", "line 2: this stay of 'c' overlaps the one on line 3"),
        ("siena/presence.csv", "d,1", "z,1", "line 4: the id 'z' is not in"),
        (
            "siena/presence.csv",
            "from",
            "since",
            "no column 'from'. Start the file with the header id,from,to",
        ),
        ("survey/egos.csv", "M,1", "M,-1", "weight of 'e2' is -1"),
        ("survey/egos.csv", "M,1", "M,", "weight of 'e2' is NA"),
        ("survey/egos.csv", "M,1", "M,heavy", "weight of 'e2' is heavy"),
        ("survey/alters.csv", "e3,", "e4,", "line 3: the id 'e4' is not in"),
        ("survey/alters.csv", "ego,", "id,", "there is no column 'ego'"),
        ("survey/data.yaml", "alters: alters.csv", "", "needs both egos: FILE and alters: FILE"),
        ("survey/data.yaml", "egos:", "weight: wieght\negos:", "Did you mean 'weight'?"),
        ("survey/data.yaml", "egos:", "nodes: egos.csv\negos:", "line 1: nodes cannot go with egos"),
        ("spells/spells.csv", "8,10", "8,8", "line 5: a tie is active while onset <= t < terminus"),
        ("spells/spells.csv", "8,10", "2024-01-08,10", "line 5: onset must be a plain number"),
        ("spells/data.yaml", ", directed: false", "", "the direction is not stated"),
        ("spells/data.yaml", "[spells.csv]", "[spells.csv, spells.csv]", "must be the only file"),
        ("data.yaml", "[siena,", "[siena, siena/data.yaml,", "List each group once"),
        ("data.yaml", "[siena,", "[.,", "has groups of its own"),
        ("data.yaml", "[siena,", "[flomarriage,", "line 2: there is no manifest or folder"),
        ("data.yaml", "groups:", "nodes: n.csv\ngroups:", "nodes cannot go with groups"),
        (
            "spells/data.yaml",
            "contact",
            "friends",
            "directed in the group 'siena', but undirected in 'spells'",
        ),
    ],
)
def test_faults_are_named(tiewise, kinds, file, old, new, message):
    edit(kinds / file, old, new)
    assert message in tiewise.error("describe", kinds)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([".", "--wave", 1], "Group 'siena': The network 'friends' has 5 structural values"),
        (["spells"], "is a list of spells"),
        (["siena", "--wave", 1], "5 structural values at wave 1"),
        (["siena", "--wave", 2], "1 of the actors is absent at wave 2"),
    ],
)
@pytest.mark.parametrize("command", [["stats"], ["ergm"], ["simulate", "--coef", -1]])
def test_cross_sectional_commands_refuse_what_they_would_ignore(tiewise, kinds, command, source, message):
    assert message in tiewise.error(*command, kinds / source[0], "edges", *source[1:])


def test_a_survey_is_no_network(tiewise, kinds):
    assert "egocentric sample" in tiewise.error("stats", kinds / "survey", "edges")


def test_spells_are_no_covariate(tiewise, kinds):
    (kinds / "spells/ties.csv").write_text("from,to\n1,2\n")
    edit(kinds / "spells/data.yaml", "networks:\n", "networks:\n  ties: {files: [ties.csv]}\n")
    assert "list of spells" in tiewise.error("stats", kinds / "spells", "edgecov('contact')")
