"""Wide surveys, long node tables, and the side files of SIENA and PNet: each equals its plain form."""

import pytest
from files import stats, tables, write

WIDE = (
    "id,wt,age,p1_age,p1_type,p1_on,p2_age,p2_type,p2_on,p1_p2 / 1,1.4,31,29,main,1,,,, / "
    "2,0.5,40,-9,main,1,22.5,once,0,1 / 3,1,25,,,,,,, / 4,2,-9,,,,30,3,1,"
)
COLUMNS = "alter_columns: {age: [p1_age, p2_age], type: [p1_type, p2_type], 'on': [p1_on, p2_on]}"
SURVEY = f"egos: wide.csv / weight: wt / {COLUMNS} / missing: {{age: [-9]}}"
SIENA = {
    "1.dat": "0 1 9 10 / 11 0 0 10 / 0 1 0 1 / 10 10 0 0",
    "2.dat": "0 0 1 0 / 1 0 1 0 / 0 1 0 0 / 1 0 9 0",
    "drink.dat": "1 2 / 3 3 / 2 9 / 4 1",
    "sex.dat": "1 / 2 / 2 / 1",
    "changes.txt": "1 2 / 1 2 / 1 1.25 1.75 2 / 1 1.5",
    "data.yaml": "attributes: {drink: drink.dat, sex: sex.dat} / missing: {drink: [9]} / "
    "presence: changes.txt / networks: {net: {files: [1.dat, 2.dat], layout: siena, missing: [9]}} / "
    "behaviors: {d: [drink1, drink2]}",
}
LONG = {
    "long.csv": "year,id,sex,smoke / 10,a,F,2 / 9,a,F,1 / 9,b,,3 / 10,b,M,NA / 10,c,M,1",
    "data.yaml": "nodes: long.csv / wave_column: year",
}


def test_a_wide_survey_equals_the_long_one(tiewise):
    write(
        tiewise,
        {
            "wide.csv": WIDE,
            "wide.yaml": SURVEY,
            "egos.csv": "id,weight,age,p1_p2 / 1,1.4,31, / 2,0.5,40,1 / 3,1,25, / 4,2,-9,",
            "alters.csv": "ego,age,type,on / 1,29,main,1 / 2,-9,main,1 / 2,22.5,once,0 / 4,30,3,1",
            "long.yaml": "egos: egos.csv / alters: alters.csv / missing: {age: [-9]}",
        },
    )
    wide = tables(tiewise, "wide.yaml")
    assert wide == tables(tiewise, "long.yaml")
    assert wide["alters"]["age"] == [29, None, 22.5, 30]
    assert "1 of the egos filled all 2 places" in tiewise("data", "wide.yaml").stderr


def test_a_survey_is_reshaped(tiewise):
    rules = "alter_if: on == 1 / subset: '!is.na(age)' / derive: {old: age > 30, main: type == 'main'}"
    write(
        tiewise,
        {
            "wide.csv": WIDE,
            "wide.yaml": f"{SURVEY} / {rules}",
            "egos.csv": "id,weight,age,p1_p2,old / 1,1.4,31,,TRUE / 2,0.5,40,1,TRUE / 3,1,25,,FALSE",
            "alters.csv": "ego,age,type,on,old,main / 1,29,main,1,FALSE,TRUE / 2,,main,1,,TRUE",
            "long.yaml": "egos: egos.csv / alters: alters.csv",
        },
    )
    assert tables(tiewise, "wide.yaml") == tables(tiewise, "long.yaml")
    said = tiewise("data", "wide.yaml").stderr
    assert "kept 3 of the 4 alters" in said and "kept 3 of the 4 nodes. It dropped 1 tie" in said


def test_sienas_files_equal_tables_with_ids(tiewise):
    write(tiewise, SIENA)
    write(
        tiewise,
        {
            "nodes.csv": "id,drink1,drink2,sex / 1,1,2,1 / 2,3,3,2 / 3,2,NA,2 / 4,4,1,1",
            "stays.csv": "id,from,to / 3,1,1.25 / 3,1.75,2 / 4,1,1.5",
            "plain.yaml": "nodes: nodes.csv / presence: stays.csv / " + SIENA["data.yaml"].split(" / ", 3)[3],
        },
    )
    assert tables(tiewise, ".") == tables(tiewise, "plain.yaml")


def test_pnets_files_and_its_structural_zeros(tiewise):
    write(
        tiewise,
        {
            "net.txt": "0 1 0 0 / 1 0 1 1 / 0 1 0 0 / 0 1 0 0",
            "free.txt": "0 1 1 0 / 1 0 1 0 / 1 1 0 0 / 0 0 0 0",
            "bin.txt": "member\tgender / 1\t0 / 1\t1 / 0\t1 / 0\t0",
            "con.txt": "age / 20.5 / 30 / 40 / 50",
            "data.yaml": "attributes: {binary: bin.txt, continuous: con.txt} / "
            "networks: {net: {files: [net.txt]}, free: {files: [free.txt]}}",
        },
    )
    assert list(stats(tiewise, ".", "nodematch('member') + nodecov('age')").values()) == [1, 200.5]
    fit = tiewise.json("ergm", ".", "edges", "--constraints", "fixallbut('free')")
    assert fit["tables"]["coefficients"]["estimate"] == [pytest.approx(0.693147)]


def test_a_long_node_table_gets_a_column_for_each_wave(tiewise):
    write(tiewise, LONG)
    assert tables(tiewise, ".")["nodes"] == {
        "id": ["a", "b", "c"],
        "sex": ["F", "M", "M"],
        "smoke.9": [1, 3, None],
        "smoke.10": [2, None, 1],
    }


def test_ids_of_a_long_table_need_only_be_unique_in_a_group(tiewise):
    rows = "class,wave,pupil,x / a,1,1,1 / a,2,1,2 / b,1,1,3 / b,2,1,4"
    write(tiewise, {"long.csv": rows, "data.yaml": "nodes: long.csv / wave_column: wave / group_by: class"})
    read = tables(tiewise, ".")
    assert [read[f"group.{g}.nodes"]["x.2"] for g in (1, 2)] == [[2], [4]]


@pytest.mark.parametrize(
    ("files", "name", "old", "new", "message"),
    [
        (SIENA, "sex.dat", "1 / 2 / 2", "1 / 2", "sex.dat has 3 rows, but there are 4 nodes"),
        (SIENA, "drink.dat", "2 9", "2", "drink.dat, line 3: this row has 1 values"),
        (SIENA, "sex.dat", "1 / 2 / 2", "drink1 / 1 / 2 / 2", "already have a column 'drink1'"),
        (SIENA, "changes.txt", "1 2 / 1 2", "1 2", "3 rows of times, but there are 4 actors"),
        (SIENA, "changes.txt", " 1.75 2", " 1.75", "changes.txt, line 3: a row holds pairs"),
        (SIENA, "changes.txt", "1 1.5", "1 0.5 -1 0", "line 4: a stay cannot run from 1 to 0.5"),
        (SIENA, "data.yaml", "{drink: [9]}", "{drink3: [9]}", "line 2: missing: there is no column 'drink3'"),
        (LONG, "long.csv", "10,c", "10,b", "line 6: 'b' already has a row for this wave, on line 5"),
        (LONG, "long.csv", "sex", "smoke.9", "'smoke.9' is also the name of a wave"),
        (None, "data.yaml", "p1_on, p2_on", "p1_on", "'on' lists 1 columns, but 'age' lists 2"),
        (None, "data.yaml", "p2_on", "p2_no", "line 3: There is no column 'p2_no'. Did you mean 'p2_on'?"),
        (None, "data.yaml", "p2_on", "p2_age", "'p2_age' is listed twice"),
        (None, "data.yaml", "weight: wt", "alters: wide.csv", "alter_columns in place of alters"),
        (None, "data.yaml", "weight: wt", "alter_if: age", "line 2: alter_if: 'age' must be TRUE or FALSE"),
    ],
)
def test_faults_are_named(tiewise, files, name, old, new, message):
    files = files or {"wide.csv": WIDE, "data.yaml": SURVEY}
    write(tiewise, {**files, name: files[name].replace(old, new, 1)})
    assert message in tiewise.error("describe", ".")
