"""Formulas as people write them: levels, names, covariates, mistakes, and the terms command."""

import subprocess
import sys

import pytest

NODES = """id,floor,team,age,site,pay rate
a,10,b,30,x,0.1
b,9,a,,x,0.2
c,2,B,50,x,0.3
d,9,a,40,x,0.4
"""
MANIFEST = """nodes: nodes.csv
networks:
  lunch: {files: [lunch.csv], directed: false}
  advice: {files: [advice.csv], directed: true}
  unsure: {files: [unsure.csv], directed: false}
dyadic: {distance: distance.csv, sent: sent.csv, holes: holes.csv}
"""
FILES = {
    "nodes.csv": NODES,
    "data.yaml": MANIFEST,
    "lunch.csv": "from,to\na,b\nb,c\nb,d\nc,d\n",
    "advice.csv": "from,to\nb,a\na,c\nc,b\nb,c\n",
    "unsure.csv": "from,to,value\na,b,1\nc,d,NA\n",
    "distance.csv": "NA,1,2,3\n1,NA,4,5\n2,4,NA,6\n3,5,6,NA\n",
    "sent.csv": "0,1,2,3\n10,0,4,5\n20,40,0,6\n30,50,60,0\n",
    "holes.csv": "0,1,2,3\n1,0,NA,5\n2,NA,0,6\n3,5,6,0\n",
}


@pytest.fixture(scope="module")
def office(module_tiewise):
    for name, text in FILES.items():
        (module_tiewise.folder / name).write_text(text)
    return module_tiewise


def stats(tiewise, *arguments):
    table = tiewise.json("stats", *arguments)["tables"]["statistics"]
    return " ".join(f"{term}={value:.10g}" for term, value in zip(table["term"], table["value"], strict=True))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("nets[[1]]$y ~ (edges +\r\n+ triangle) # pasted from the console", "edges=4 triangle=1"),
        ("~\u00a0offset(edges + triangles)", "offset(edges)=4 offset(triangle)=1"),
        ("nodefactor('floor')", "nodefactor.floor.9=5 nodefactor.floor.10=1"),
        ("nodefactor('team', levels=TRUE)", "nodefactor.team.B=2 nodefactor.team.a=5 nodefactor.team.b=1"),
        ("nodefactor('floor', levels=c(3, 1))", "nodefactor.floor.10=1 nodefactor.floor.2=2"),
        ("nodefactor('floor', levels=I(2))", "nodefactor.floor.2=2"),
        ("nodefactor('floor', levels=-LARGEST)", "nodefactor.floor.2=2 nodefactor.floor.10=1"),
        ("nodefactor('floor', levels=~.levels > 9)", "nodefactor.floor.10=1"),
        ("nodefactor('floor', 1:2)", "nodefactor.floor.10=1"),
        ("nodefactor('site', base=0)", "nodefactor.site.x=8"),
        ("nodefactor(c('team', 'floor'), levels='a.9')", "nodefactor.team.floor.a.9=5"),
        ("nodematch(di=T, 'team', keep=2)", "nodematch.team.a=1"),
        ("nodefactor(~ team == 'a')", 'nodefactor.team=="a".TRUE=5'),
        ("nodecov('filled' ~ ifelse(is.na(age), mean(age, na.rm=TRUE), age))", "nodecov.filled=330"),
        ("nodecov(~cbind(floor, rate=`pay rate`))", "nodecov.floor=59 nodecov.rate=2.1"),
        ("absdiffcat('pay rate')", "absdiff.pay rate.0.1=3 absdiff.pay rate.0.2=1 absdiff.pay rate.0.3=0"),
        (
            "diff('floor', 2, 'h-t', 'posonly') + absdiff('floor', 2)",
            "diff2.posonly.h-t.floor=49 absdiff2.floor=99",
        ),
        ("nodemix('floor', levels2=c(2, 5))", "mix.floor.2.9=2 mix.floor.9.10=1"),
        ("nodemix('floor', levels2=cbind(3, 2))", "mix.floor.9.10=1"),
        (
            "nodemix('floor', levels=1:2, levels2=matrix(c(NA, 'x', NA, ''), 2))",
            "mix.floor.x=2 mix.floor.9.9=1",
        ),
        ("mm(floor ~ .)", "mm[floor=9,.]=5 mm[floor=10,.]=1"),
        ("sociality(nodes=c(4, 2))", "sociality4=2 sociality2=3"),
        ("edgecov('distance') + edgecov(lunch)", "edgecov.distance=16 edgecov.lunch=4"),
        (
            "nodematch('team') * nodecov('floor')",
            "nodematch.team=1 nodecov.floor=59 nodematch.team:nodecov.floor=18",
        ),
        (
            "nodefactor('floor'):(edges + edgecov('distance'))",
            "nodefactor.floor.9:edges=5 nodefactor.floor.10:edges=1 "
            "nodefactor.floor.9:edgecov.distance=21 nodefactor.floor.10:edgecov.distance=1",
        ),
        ("gwesp + gwesp(1e-4, TRUE)", "esp#1=3 esp#2=0 gwesp.fixed.1e-04=3"),
    ],
)
def test_names_and_values(office, formula, expected):
    assert stats(office, ".", formula) == expected


def test_directed_covariates_and_cells_have_the_sender_as_the_row(office):
    formula = "edgecov('sent') + edgecov('lunch') + nodemix('floor', levels2=c(8, 6))"
    expected = "edgecov.sent=56 edgecov.lunch=3 mix.floor.9.10=1 mix.floor.10.9=0"
    assert stats(office, ".", formula, "--network", "advice") == expected


def test_missing_ties_count_as_absent_and_a_note_says_so(office):
    assert stats(office, ".", "edges", "isolates", "--network", "unsure") == "edges=1 isolates=2"
    assert "count as absent" in office.text("stats", ".", "edges", "--network", "unsure")


def test_a_bundled_network_has_the_statistics_that_ergm_gives(tiewise):
    formula = "edges + nodefactor('Sex') + nodematch('Grade') + nodematch('Race') + gwesp(0, fixed=TRUE)"
    expected = "edges=203 nodefactor.Sex.M=171 nodematch.Grade=163 nodematch.Race=103 gwesp.fixed.0=120"
    assert stats(tiewise, "faux.mesa.high", formula) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("edges + trinagle", "Did you mean 'triangle'?"),
        (
            "edges +\n  kstar(2) + trinagle('team')",
            "\n    kstar(2) + trinagle('team')\n" + " " * 15 + "^^^^^^^^\n",
        ),
        ("nodematch('taem')", "Did you mean 'team'?"),
        ("nodecov(~log(flor))", "Did you mean 'floor'?"),
        ("nodematch(team)", "put it in quotes"),
        ("nodematch(\u201cteam\u201d)", "curly quote"),
        ("nodematch('team', diff=True)", "Did you mean 'TRUE'?"),
        ("nodematch('team', dif=1:2)", "TRUE or FALSE"),
        ("absdiff('floor', exponent=2)", "no argument 'exponent'. It takes attr and pow."),
        ("edges(1)", "too many arguments"),
        ("kstar", "as in kstar(2:3)"),
        ("kstar(1.5)", "whole numbers"),
        ("degree(1:6000)", "5000"),
        ("degree(1:100, 'team') + " * 17 + "edges", "5000"),
        ("edges*" * 30 + "edges", "5000"),
        ("edges triangle", "Expected an operator"),
        ("edges - triangle", "not a term"),
        ("edges + triangle ~ isolates", "before the ~"),
        ("mutual", "mutual is for directed networks, but this one is undirected."),
        ("b1star(2)", "See kstar"),
        ("nodecov('team')", "team holds text"),
        ("nodecov('age')", "'age'"),
        ("nodecov(~log(floor - 2))", "-Inf for node 'c'"),
        ("nodecov(~mean(floor))", "each of the 4 nodes"),
        ("nodefactor('site')", "there is only x"),
        ("nodefactor('team', levels='c')", "'c' is not among the levels of team"),
        ("nodefactor('floor', levels=9)", "wrap them in I()"),
        ("nodefactor('floor', levels=-4)", "no position 4"),
        ("nodefactor('floor', levels=c(1, 1))", "twice"),
        ("nodemix('team', levels2=7)", "no position 7"),
        ("triangle(diff=TRUE)", "nothing without 'attr'"),
        ("degrange(3, 2)", "'to' must be the larger"),
        ("gwesp(fixed=TRUE)", "needs a value"),
        ("gwesp(-1, TRUE)", "at least 0"),
        ("gwesp(alpha=1, fixed=TRUE)", "'decay'"),
        ("nodecov('floor'):triangle", "triangle depends on other ties"),
        ("offset(edges):nodematch('team')", "around the whole interaction"),
        ("edgecov('distanse')", "Did you mean 'distance'?"),
        ("edgecov('holes')", "no finite value for the pair 'b', 'c'"),
        ("edgecov('unsure')", "missing tie for the pair 'c', 'd'"),
        ("edgecov('sent')", "must be symmetric"),
        ("edgecov('advice')", "must be symmetric"),
    ],
    ids=lambda text: text[:40],
)
def test_mistakes_are_named_and_pointed_at(office, formula, expected):
    message = office.error("stats", ".", formula)
    assert expected in message
    assert message.endswith("^\n")


def test_a_blank_attribute_gives_one_message_whether_named_or_computed_with(office):
    named, computed = (
        office.error("stats", ".", f"nodecov({age})").splitlines()[-3] for age in ["'age'", "~age^2"]
    )
    assert named == computed
    assert "age" in named


def test_a_covariate_of_the_wrong_size_gives_both_sizes(tiewise):
    for name, text in FILES.items():
        (tiewise.folder / name).write_text(text)
    (tiewise.folder / "clubs.csv").write_text("id\nchess\nchoir\n")
    (tiewise.folder / "member.csv").write_text("from,to\na,chess\n")
    clubs = "  member: {files: [member.csv], second_mode: clubs.csv}\n"
    (tiewise.folder / "data.yaml").write_text(MANIFEST.replace("dyadic", clubs + "dyadic"))
    assert "4 by 2, but the network is 4 by 4" in tiewise.error("stats", ".", "edgecov('member')")
    message = tiewise.error("stats", ".", "edgecov('distance')", "--network", "member")
    assert "4 by 4, but the network is 4 by 2" in message


def test_terms_lists_and_explains(tiewise):
    names = tiewise.json("terms")["tables"]["terms"]["term"]
    listed = tiewise.text("terms")
    assert "gwb2dsp" in names
    assert all(f"\n  {name} " in listed for name in names)
    assert tiewise.text("terms", "dgwesp").startswith("gwesp(decay=NULL, fixed=FALSE, cutoff=30, type='OTP'")
    assert "Did you mean 'gwesp'?" in tiewise.error("terms", "gwsep")


def test_the_pages_of_terms_and_effects_are_current(tiewise, root, tmp_path):
    subprocess.run(
        [sys.executable, "-B", root / "scripts" / "terms_page.py", tiewise.program, tmp_path], check=True
    )
    for page in ["terms.md", "effects.md"]:
        assert (root / "docs" / page).read_text() == (tmp_path / page).read_text(), "run `make reference`"
