"""The two ways past blanks in an attribute."""

import pytest
from files import stats, tables, write

FILES = {
    "nodes.csv": "id,grade,sex,class / a,10,F,x / b,9,,x / c,,M,x / d,2,M,y / e,9,F,y / f,10,,y",
    "ties.csv": "from,to / a,b / a,c / b,c / d,e / e,f / a,e",
    "clubs.csv": "id,kind / k,art / l, / m,sport",
    "member.csv": "from,to,value / a,k,1 / a,l,1 / b,m,1 / c,l,NA / d,m,NA",
    "data.yaml": "nodes: nodes.csv / networks: {net: {files: [ties.csv], directed: false}, "
    "clubs: {files: [member.csv], second_mode: clubs.csv}}",
}


@pytest.fixture
def school(tiewise):
    write(tiewise, FILES)
    return tiewise


@pytest.mark.parametrize("rest", ["", " / group_by: class"])
def test_dropping_equals_a_subset(school, rest):
    whole = FILES["data.yaml"] + rest
    write(school, {"all.yaml": whole, "some.yaml": f"{whole} / subset: '!is.na(sex) & !is.na(grade)'"})
    assert tables(school, "all.yaml", "--drop-blank", "sex,grade") == tables(school, "some.yaml")


def test_what_is_dropped_is_counted(school):
    said = school("describe", ".", "--drop-blank", "sex").stderr
    assert "Dropped 2 nodes whose 'sex' is blank, and with them 4 ties" in said


def test_dropping_from_the_second_mode(school):
    dropped = tables(school, ".", "--drop-blank", "kind")
    write(
        school,
        {"clubs.csv": "id,kind / k,art / m,sport", "member.csv": "from,to,value / a,k,1 / b,m,1 / d,m,NA"},
    )
    assert dropped == tables(school, ".")


def test_blank_is_the_last_level_and_numbers_keep_their_order(school):
    found = stats(school, ".", "nodefactor('grade') + nodefactor('sex')", "--blank-level", "grade,sex")
    assert list(found.items()) == [
        ("nodefactor.grade.9", 5),
        ("nodefactor.grade.10", 4),
        ("nodefactor.grade.(blank)", 2),
        ("nodefactor.sex.M", 3),
        ("nodefactor.sex.(blank)", 3),
    ]


def test_a_saved_fit_keeps_the_level(school):
    school("ergm", ".", "edges + nodefactor('sex')", "--blank-level", "sex", "--out", "fit.json")
    assert school.json("simulate", "fit.json")["tables"]["summary"]["term"][-1] == "nodefactor.sex.(blank)"
    assert "--drop-blank is for DATA" in school.error("simulate", "fit.json", "--drop-blank", "sex")


def test_misuse_is_refused(school):
    assert "Did you mean 'sex'" in school.error("describe", ".", "--drop-blank", "Sex")
    assert "number" in school.error("stats", ".", "nodecov('grade')", "--blank-level", "grade")
