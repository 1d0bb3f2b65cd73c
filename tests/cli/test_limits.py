"""Past a stated limit, or past the memory, a call is refused at once; and nothing damages a saved file."""

import csv
import io
import json
import resource
import signal
import subprocess

import pytest
from files import tables, write

EPIDEMIC = ("netsim", "flomarriage", "--type", "SI", "--param", "inf.prob=0.1", "--init", "i.num=1")


def cap(megabytes):
    def apply():
        resource.setrlimit(resource.RLIMIT_CPU, (2, 2))
        if megabytes:
            resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))

    return apply


@pytest.fixture(scope="module")
def megabytes(module_tiewise):
    """None under a sanitizer, which reserves terabytes."""
    return None if b"san_init" in module_tiewise.program.read_bytes() else 200


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        (("stats", "flomarriage", "(" * 101 + "edges" + ")" * 101), "100 levels"),
        (("stats", "flomarriage", "nodecov(~" + "-" * 50000 + "wealth)"), "100 levels"),
        (("stats", "flomarriage", "edges+" * 16667 + "edges"), "100000"),
        (("stats", "flomarriage", "degree(0:5000)"), "5000"),
        (("stats", "flomarriage", "degree(1:1e15)"), "at most 1001600"),
        (("simulate", "flomarriage", "edges", "--coef", -1, "--nsim", 10**7 + 1), "10000000"),
        (("targets", "survey.yaml", "edges", "--population", 10**8 + 1), "100000000"),
        ((*EPIDEMIC, "--nsteps", 10**7 + 1), "10000000"),
        ((*EPIDEMIC, "--nsteps", 10**5, "--nsim", 10**5), "the limit is"),
        (("describe", "deep.yaml"), "16 levels"),
        (("describe", "aliases.yaml"), "100 anchors"),
        (("describe", "long.yaml"), "8 MB"),
        (("batch", "long.yaml", "--out", "jobs"), "8 MB"),
        (("describe", "long.csv"), "2 GB"),
        (("table", "deep.json"), "nest"),
        (("describe", "wide.yaml"), "20000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_going_past_a_limit_is_refused_at_once(module_tiewise, oversized, megabytes, words, limit):
    said = module_tiewise(*words, status=2, preexec_fn=cap(megabytes)).stderr
    assert limit in said.replace(",", "")


@pytest.fixture(scope="module")
def oversized(module_tiewise):
    doubling = " / ".join(f"a{k + 1}: &a{k + 1} [*a{k}, *a{k}]" for k in range(60))
    files = {
        "e.csv": "id / 1 / 2",
        "a.csv": "ego / 1",
        "survey.yaml": "egos: e.csv / alters: a.csv",
        "deep.yaml": "[" * 100000,
        "aliases.yaml": f"a0: &a0 x / {doubling}",
        "deep.json": '{"a":' * 100000,
        "wide.csv": "id" + ",x" * 20000,
        "wide.yaml": "nodes: wide.csv",
    }
    write(module_tiewise, files)
    for name, size in (("long.yaml", 10**9), ("large.csv", 10**9), ("long.csv", 2 * 10**9 + 1)):
        with (module_tiewise.folder / name).open("wb") as sparse:
            sparse.truncate(size)


@pytest.mark.parametrize(
    "words",
    [
        ("describe", "large.csv"),
        ("simulate", "flomarriage", "edges + degree(1:4)", "--coef", "-1,0,0,0,0", "--nsim", 10**7),
    ],
    ids=["file", "draws"],
)
def test_a_request_that_cannot_fit_in_memory_is_an_error(module_tiewise, oversized, megabytes, words):
    if megabytes is None:
        pytest.skip("a sanitizer cannot start under a cap on memory")
    said = module_tiewise(*words, "--threads", 1, status=1, preexec_fn=cap(megabytes)).stderr
    assert "not enough memory" in said


def test_a_kill_in_the_middle_of_writing_leaves_the_old_file(tiewise):
    def die_after_some_bytes():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    write(tiewise, {"fit.json": "old"})
    done = tiewise(
        "ergm", "flomarriage", "edges", "--out", "fit.json", status=None, preexec_fn=die_after_some_bytes
    )
    assert done.returncode in (1, -signal.SIGXFSZ)
    assert (tiewise.folder / "fit.json").read_text() == "old\n"


def test_a_kill_during_the_work_leaves_the_old_file(tiewise):
    write(tiewise, {"fit.json": "old"})
    words = [
        "ergm",
        "faux.mesa.high",
        "edges + gwesp(0.5, fixed=TRUE)",
        "--mc-error",
        "0.001",
        "--out",
        "fit.json",
    ]
    with subprocess.Popen([tiewise.program, *words], cwd=tiewise.folder, stderr=subprocess.PIPE) as fit:
        assert fit.stderr.readline().startswith(b"Read")
        fit.kill()
    assert [path.read_text() for path in tiewise.folder.iterdir()] == ["old\n"]


def test_text_stays_text_in_a_spreadsheet_and_reads_back(tiewise):
    texts = ["=1+1", "+cmd", "-x", "@SUM(A1)", "'=a", '=A1&"x,y"', "a;=b"]
    lines = io.StringIO()
    rows = [
        [f"'{text}" if text[0] == "'" else text, text[::-1] + "z", -k - 0.5] for k, text in enumerate(texts)
    ]
    csv.writer(lines, quoting=csv.QUOTE_NONNUMERIC).writerows([["id", "=head", "-n"], *rows])
    write(tiewise, {"n.csv": lines.getvalue(), "t.csv": "from,to / =1+1,-x"})
    data = ("t.csv", "--nodes", "n.csv")
    tiewise("data", *data, "--folder", "out")
    assert tables(tiewise, "out") == tables(tiewise, *data)
    assert tables(tiewise, "out")["nodes"]["id"] == texts
    written = [path.read_text() for path in (tiewise.folder / "out").glob("*.csv")]
    for text in [*written, tiewise.text("data", *data, "--csv", "nodes")]:
        for cell in (cell for row in csv.reader(io.StringIO(text)) for cell in row):
            assert cell[0] not in "=+-@" or json.loads(cell) < 0
