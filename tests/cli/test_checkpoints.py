"""Fits that are really stopped, and then resume from --checkpoint."""

import json
import resource
import shutil
import signal
import subprocess
import time

import pytest
from checksums import add, signed

ROUGH = ["--mc-error", 0.3, "--max-t-ratio", 0.3]
TRIANGLES = ["ergm", "flomarriage", "edges + triangle"]
CONTRASTIVE = [*TRIANGLES, "--method", "cd", "--mc-error", 0.05]
CURVED = ["ergm", "flobusiness", "edges + gwdegree()", *ROUGH, "--no-loglik"]
FRIENDS = ["classroom", "friendship ~ density + recip"]
PARTNERS = ["netest", "sim.partners", "edges + concurrent", "--population", 300]
KEEP = ["--checkpoint", "kept"]


def strict(t_ratio):
    return ["--no-loglik", "--max-t-ratio", t_ratio]


def stop(tiewise, call, sign, *awaited, every=("--checkpoint-every", 0)):
    """Sends the signal once a file matches each pattern."""
    words = [tiewise.program, *call, *every, "--threads", 2]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, words)), cwd=tiewise.folder, **quiet) as process:
        while process.poll() is None and not all(any(tiewise.folder.glob(one)) for one in awaited):
            time.sleep(0.001)
        process.send_signal(sign)
    assert all(any(tiewise.folder.glob(one)) for one in awaited)


def contents(folder):
    return {file.name: (file.stat().st_ino, file.read_bytes()) for file in folder.iterdir()}


def assert_near(fit, other):
    ours, theirs = fit["tables"]["coefficients"], other["tables"]["coefficients"]
    for estimate, wanted, error in zip(
        ours["estimate"], theirs["estimate"], theirs["std_error"], strict=True
    ):
        assert estimate == pytest.approx(wanted, abs=error)


# Each is killed once it has that reel. The first four run just long enough to save their chains on the way.
CALLS = {
    "likelihood": (
        ["ergm", "flomarriage", "triangle", "--constraints", "edges", *ROUGH, "--loglik-error", 0.001],
        "1-2",
    ),
    "missing": (["ergm", "tiny6.missing", "edges + triangle", *strict(0.006)], "1-2"),
    "contrastive": (CONTRASTIVE, "1-2"),
    "waves": (["tergm", "samplk", "Form(~edges + mutual) + Persist(~edges)", *strict(0.045)], "1-2"),
    "curved": (CURVED, "1-10"),
    "tapered": (["ergm", "flomarriage", "Taper(~edges + triangle)", *ROUGH], "1-2"),
    "targets": (["ergm", "faux.mesa.high", "edges + concurrent", "--target-stats", "100,40", *ROUGH], "1-1"),
    "actors": (["saom", "samplk", "liking ~ density + test(recip)", *ROUGH], "1-1"),
    "partners": ([*PARTNERS[:-1], 5000], "1-1"),
    "capped partners": ([*PARTNERS, "--constraints", "bd(maxout=12)"], "1-1"),
    "each": (["saom", "sim.schools", FRIENDS[1], "--each", *ROUGH], "3-1"),
    "selection": (["select", *FRIENDS, "--candidates", "transTrip", "--nsim", 200, *ROUGH], "2-1"),
}


@pytest.mark.parametrize("kind", CALLS)
def test_a_killed_fit_resumes_with_the_same_result(tiewise, data_folder, kind):
    call, reel = CALLS[kind]
    call = [data_folder / word if word == "tiny6.missing" else word for word in call]
    stop(
        tiewise,
        [*call, *KEEP, "--seed", 5],
        signal.SIGKILL,
        "kept/checkpoint-fit-1.json",
        f"kept/checkpoint-fit-{reel}-1.reel",
    )
    resumed = tiewise(*call, *KEEP, "--threads", 1, "--json")
    assert "Read the checkpoint in kept: resuming, with the seed 5." in resumed.stderr
    assert resumed.stdout == tiewise.text(*call, "--seed", 5, "--json")
    # Nothing is left to simulate, so nothing is saved.
    before = contents(tiewise.folder / "kept")
    assert tiewise.text(*call, *KEEP, "--json") == resumed.stdout
    assert contents(tiewise.folder / "kept") == before


def test_threads_resume_after_signals_and_time_limits(tiewise):
    call = [*CONTRASTIVE, *KEEP]
    stop(tiewise, call, signal.SIGINT, "kept/checkpoint-fit-1.json")
    stop(tiewise, call, signal.SIGTERM, "kept/checkpoint-fit-1-5-1.reel")
    assert "the checkpoint" in tiewise.error(*call, "--time-limit", 0.001, status=3).splitlines()[-1]
    resumed = tiewise.json(*call, "--threads", 3)
    assert resumed == tiewise.json(*CONTRASTIVE, "--seed", resumed["values"]["seed"])


def holds_a_chain(reel):
    """A head of 16 bytes gives the size of the entries, and a checksum of 8 ends it."""
    return len(reel) > 24 + int.from_bytes(reel[8:16], "little")


def test_a_saving_that_is_cut_short_leaves_the_one_before_it(tiewise, tmp_path):
    call = [*CONTRASTIVE, "--seed", 1]
    fit = tiewise.json(*call, "--checkpoint", "whole")
    most = (tmp_path / "whole" / "checkpoint-fit-1-2-1.reel").stat().st_size - 1

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)

    failed = tiewise(*call, *KEEP, "--checkpoint-every", 0, "--threads", 1, status=1, preexec_fn=limit)
    assert "Cannot write 'kept/checkpoint-fit-1-" in failed.stderr
    assert any(holds_a_chain(reel.read_bytes()) for reel in (tmp_path / "kept").glob("*.reel"))
    assert tiewise.json(*call, *KEEP) == fit


def test_the_jobs_of_a_batch_have_a_checkpoint_each_until_they_are_done(tiewise, tmp_path):
    job = {"name": "fit", "command": "saom", "for": {"seed": [1, 2]}, "args": FRIENDS}
    options = {"seed": "$seed", "checkpoint": "kept", "checkpoint_every": 0, "max_t_ratio": 0.2}
    (tmp_path / "jobs.yaml").write_text(json.dumps({"jobs": [job | {"options": options}]}))
    call = ["batch", "jobs.yaml", "--out", "results"]
    stop(tiewise, call, signal.SIGKILL, "kept/fit-1/checkpoint-fit-1.json", every=())
    (tmp_path / "kept" / "fit-1" / ".tiewise-7-123456789").write_text("a saving that was cut short")
    assert "resuming" in tiewise.json(*call)["tables"]["jobs"]["messages"][0]
    assert not any((tmp_path / "kept").glob("*/*"))
    saved = json.loads((tmp_path / "results" / "fit-1.json").read_text())
    assert saved["tables"] == tiewise.json("saom", *FRIENDS, "--max-t-ratio", 0.2, "--seed", 1)["tables"]


@pytest.fixture
def call(tiewise):
    """One that has left its checkpoint."""
    words = [*TRIANGLES, *ROUGH, "--no-loglik", *KEEP]
    tiewise(*words, "--seed", 1, "--out", "fit.json")
    return words


def test_the_checkpoint_of_another_call_is_refused_and_left_alone(tiewise, call, tmp_path):
    before = contents(tmp_path / "kept")
    assert "is of a call on other data" in tiewise.error("ergm", "flobusiness", *call[2:])
    assert "is of a call with the seed 1." in tiewise.error(*call, "--seed", 2)
    for other in ([*call[:2], "edges + kstar(2)", *call[3:]], [*call, "--start", "fit.json"]):
        assert 'other options:\n  ergm DATA "edges + triangle" --max-t-ratio 0.3' in tiewise.error(
            *other
        ).replace("'", '"')
    assert contents(tmp_path / "kept") == before
    assert "needs --checkpoint" in tiewise.error(*TRIANGLES, "--checkpoint-every", 1)


def test_a_folder_serves_one_call_at_a_time_and_keeps_its_other_files(tiewise, tmp_path):
    (tmp_path / "kept").mkdir()
    (tmp_path / "kept" / "checkpoint-fit-final.json").write_text("mine")
    words = [tiewise.program, *TRIANGLES, *strict(0.005), *KEEP, "--threads", 1]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(list(map(str, words)), cwd=tiewise.folder, **pipes) as first:
        try:
            assert any("Saved progress goes in" in line for line in first.stderr)
            first.send_signal(signal.SIGSTOP)
            assert "still running" in tiewise.error("ergm", "flobusiness", "edges", *KEEP)
        finally:
            first.kill()
    assert (tmp_path / "kept" / "checkpoint-fit-final.json").read_text() == "mine"


def test_another_start_is_refused(tiewise, call):
    again = [*call[:-1], "started", "--start", "fit.json"]
    tiewise(*again)
    tiewise(*TRIANGLES, "--method", "mple", "--out", "fit.json")
    assert "other coefficients in --start" in tiewise.error(*again)


@pytest.mark.parametrize("name", ["checkpoint-fit-1.json", "checkpoint-fit-1-4-1.reel"])
def test_a_damaged_file_is_refused_until_it_is_deleted(tiewise, call, tmp_path, name):
    file = tmp_path / "kept" / name
    whole, fit = file.read_bytes(), tiewise.json(*call)
    for damaged in (
        b"",
        whole[: len(whole) // 2],
        whole.replace(b"\0", b"\1", 1).replace(b"edges", b"edgez"),
    ):
        file.write_bytes(damaged)
        before = contents(tmp_path / "kept")
        message = tiewise.error(*call)
        assert f"kept/{name}" in message
        assert "Delete that file" in message
        assert contents(tmp_path / "kept") == before
    file.unlink()
    assert tiewise.json(*call, "--seed", 1) == fit


def edit(file, **values):
    saved = json.loads(file.read_text())
    saved["values"] |= values
    file.write_text(json.dumps(signed(saved)))
    return saved


def test_a_newer_format_is_refused(tiewise, call, tmp_path):
    edit(tmp_path / "kept" / "checkpoint-fit-1.json", snapshot_format=2)
    assert "saved by a newer tiewise" in tiewise.error(*call)


def test_a_tape_that_does_not_match_gives_way_to_the_latest_coefficients(tiewise, call, tmp_path):
    fit = tiewise.json(*call)
    reel = tmp_path / "kept" / "checkpoint-fit-1-2-1.reel"
    other = bytearray(reel.read_bytes()[:-8])
    other[16] ^= 1  # the key of the first entry
    reel.write_bytes(other + add(0, bytes(other)).to_bytes(8, "little"))
    again = tiewise.json(*call)
    assert "started again" in again["notes"][-1]
    assert_near(again, fit)
    kept = json.loads((tmp_path / "kept" / "checkpoint-fit-1.json").read_text())["tables"]["coefficients"]
    assert kept["restart"] == fit["tables"]["coefficients"]["estimate"]
    assert tiewise.json(*call) == again


RELEASED = {
    "ergm": CURVED,
    "saom": ["saom", *FRIENDS, *ROUGH],
    "netest": PARTNERS,
}


@pytest.mark.parametrize("kind", RELEASED)
def test_a_released_checkpoint_goes_on_from_its_coefficients(tiewise, data_folder, tmp_path, kind):
    """Never write these files again."""
    shutil.copytree(data_folder / "checkpoints" / kind, tmp_path / "kept")
    file = tmp_path / "kept" / "checkpoint-fit-1.json"
    before = edit(file, version="0.0.0")["tables"]
    fit = tiewise.json(*RELEASED[kind], *KEEP)
    assert fit["values"]["seed"] == 7
    assert "started again" in fit["notes"][-1]
    after = json.loads(file.read_text())["tables"]
    assert after.keys() == before.keys()
    for name, table in before.items():
        assert None not in table["latest"]
        assert after[name]["restart"] == table["latest"]
        assert after[name]["latest"] == pytest.approx(table["latest"], rel=0.5, abs=0.5)
