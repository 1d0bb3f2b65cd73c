"""Manifests, bundled names, and the folders that tiewise writes."""

import csv
import shutil

import pytest


@pytest.fixture
def panel(tiewise, data_folder):
    """A copy to edit."""
    return shutil.copytree(data_folder / "panel", tiewise.folder / "panel")


def edit(folder, old, new):
    manifest = folder / "data.yaml"
    assert old in manifest.read_text()
    manifest.write_text(manifest.read_text().replace(old, new))


def statistics(tiewise, source, formula, *options):
    return tiewise.json("stats", source, formula, *options)["tables"]["statistics"]["value"]


def test_one_line_says_what_was_read(tiewise, panel):
    assert tiewise("describe", panel.name).stderr == (
        "Read panel: 4 nodes; friends: 3, 2, 3 ties in 3 waves, directed, 2 missing; "
        "clubs: 3 ties to 2 nodes of a second mode, 0 missing.\n"
    )


def test_picking_a_network_and_wave(tiewise, panel):
    assert statistics(tiewise, panel / "data.yaml", "edges + mutual", "--wave", 1) == [3, 1]
    assert "--wave" in tiewise.error("stats", panel, "edges")
    assert "no wave 4" in tiewise.error("stats", panel, "edges", "--wave", 4)
    assert "Did you mean 'clubs'" in tiewise.error("stats", panel, "edges", "--network", "club")
    assert "'drink1'" in tiewise.error("stats", panel, "nodecov('drink')", "--wave", 1)


def test_a_two_mode_covariate_is_aligned_by_label(tiewise, panel):
    formula = "edgecov('travel') + b2cov('fee')"
    assert statistics(tiewise, panel, formula, "--network", "clubs") == [1 + 3 + 4, 4]


def test_a_two_mode_matrix(tiewise, panel):
    (panel / "membership.csv").write_text("1,0\n1,1\n0,0\n0,0\n")
    edit(panel, "second_mode:", "layout: matrix\n    second_mode:")
    assert statistics(tiewise, panel, "edges + edgecov('travel')", "--network", "clubs") == [3, 8]


def test_a_triangle_of_distances_with_decimal_commas(tiewise, panel):
    (panel / "travel.csv").write_text(";007;b;c;d\n007;;;;\nb;1,5;;;\nc;2;4;;\nd;8;16;32,25;\n")
    assert statistics(tiewise, panel, "edgecov('travel')", "--wave", 1) == [1.5 + 1.5 + 32.25]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("directed:", "direced:", ["data.yaml, line 8", "'direced'", "Did you mean 'directed'"]),
        ("id: pupil", "id: pupil\nnodes: x.csv", ["line 5", "'nodes' is repeated from line 3"]),
        ("id: pupil", "id: pupl", ["'pupl'", "Did you mean 'pupil'"]),
        ("missing: [9]", "layout: nominations", ["line 6", "needs columns"]),
        ("missing: [9]", "layout: edges", ["friends2.csv, line 3", "'9'"]),
        ("directed: true", "directed: maybe", ["true or false"]),
        ("    directed: true\n", "", ["--directed"]),
        ("second_mode:", "directed: true\n    second_mode:", ["two modes"]),
        ("[membership.csv]", "[]", ["empty"]),
        ("[membership.csv]", "[gone.csv]", ["gone.csv"]),
        ("drink2, drink3", "drink2", ["'drink' lists 2", "3 waves"]),
        ("drink3", "drnk3", ["Did you mean 'drink3'"]),
        ("drink3", "money1", ["whole numbers"]),
        ("travel:", "clubs:", ["'clubs' is already in use"]),
        ("travel.csv", "clubs.csv", ["clubs.csv", "4 by"]),
        ("  clubs:", "\tclubs:", ["line 10", "YAML"]),
        ("id: pupil", "id: " + "[" * 100000, ["limit"]),
        ("id: pupil", "id: pupil\n---\ntitle: more", ["second document"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_manifests_are_refused_with_the_cause(tiewise, panel, old, new, words):
    edit(panel, old, new)
    message = tiewise.error("describe", panel)
    assert [word for word in words if word not in message] == [], message


def test_flags_cannot_overrule_a_manifest(tiewise, panel):
    assert "--nodes" in tiewise.error("describe", panel, "--nodes", panel / "nodes.csv")
    assert "undirected" in tiewise.error("describe", "flomarriage", "--directed", "--undirected")
    assert "no directed network" in tiewise.error("describe", "flomarriage", "--directed")


def test_nodes_alone(tiewise, panel):
    (panel / "data.yaml").write_text("nodes: nodes.csv\nid: pupil\n")
    assert statistics(tiewise, panel, "edges + isolates") == [0, 4]


def test_bundled_sets_have_their_published_sizes(tiewise):
    listed = tiewise.json("datasets")["tables"]["datasets"]
    sizes = dict(zip(listed["name"], zip(listed["nodes"], listed["ties"], strict=True), strict=True))
    assert sizes["faux.mesa.high"] == (205, 203)
    assert sizes["faux.magnolia.high"] == (1461, 974)
    assert sizes["flomarriage"] == (16, 20)
    assert all(listed["credit"])
    assert "Did you mean 'faux.mesa.high'" in tiewise.error("describe", "faux.mesa.hihg")


def test_a_path_wins_over_a_bundled_name(tiewise, panel):
    panel.rename(tiewise.folder / "flomarriage")
    assert tiewise.json("describe", "flomarriage")["values"]["nodes"] == 4


def test_simulated_networks_read_back_with_awkward_text(tiewise):
    ids = ["=1+1", "-7", "'@x", 'a, "b"', "NA", "# c", "x;y"]
    with (tiewise.folder / "nodes.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", "+mood"], *(["'" * (i[0] == "'") + i, "-low"] for i in ids)])
    (tiewise.folder / "data.yaml").write_text('nodes: nodes.csv\ncredit: "a: \\"b\\"\\n\\\\ \\x85#c"\n')
    tiewise("simulate", ".", "edges", "--coef", 30, "--nsim", 2, "--networks", "out/", "--seed", 1)
    before, after = (tiewise.json("describe", name, "--by", "id") for name in (".", "out"))
    assert after["tables"]["waves"]["ties"] == [21, 21]
    assert set(after["tables"]["mixing"]["row"]) == set(ids)
    assert after["tables"]["attributes"] == before["tables"]["attributes"]
    assert after["values"]["credit"] == before["values"]["credit"]
    with (tiewise.folder / "out" / "nodes.csv").open() as file:
        assert not any(cell[0] in "=+-@" for row in csv.reader(file) for cell in row)


def test_simulated_networks_keep_modes_and_covariates_and_replace_nothing(tiewise, panel):
    call = ("simulate", panel, "edges", "--network", "clubs", "--coef", 30, "--nsim", 1, "--networks", "out")
    tiewise(*call)
    assert statistics(tiewise, "out", "edges + edgecov('travel') + b2cov('fee')") == [8, 36, 8]
    assert "not an empty folder" in tiewise.error(*call)
    assert sorted(path.name for path in tiewise.folder.iterdir()) == ["out", "panel"]
