"""Threads, interrupts, progress and fork."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import tiewise

# It would take hours.
ENDLESS = dict(formula="edges + gwesp(0.25, fixed=TRUE)", mc_error=0.001, max_t_ratio=0.01, threads=1, seed=1)


def test_ctrl_c_stops_a_fit_and_leaves_no_file():
    def press(*_):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    before = threading.active_count()
    timer = threading.Timer(0.1, press)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        tiewise.ergm("faux.magnolia.high", **ENDLESS, out="fit.json")
    timer.join()
    assert threading.active_count() == before and not list(Path().iterdir())


def test_a_fit_to_data_in_memory_resumes_from_its_checkpoint():
    def fit(**options):
        return tiewise.ergm(
            tiewise.datasets.load("flomarriage"), "edges + triangle", no_loglik=True, **options
        )

    with pytest.raises(tiewise.NoEstimateError, match="the checkpoint"):
        fit(checkpoint="kept", time_limit=0.001, max_t_ratio=0.03)
    first, again = (fit(checkpoint=Path("kept"), max_t_ratio=0.03) for _ in range(2))
    assert first.to_json() == again.to_json() == fit(max_t_ratio=0.03, seed=first.values["seed"]).to_json()
    with pytest.raises(tiewise.InputError, match="other options"):
        fit(checkpoint="kept")


def test_progress_is_reported_while_python_runs_and_may_stop_the_fit():
    seen = []

    def note(stage, done, seconds_left):
        # Other Python code can run only if the library has let go of the GIL.
        seen.append((stage, tiewise.summary_stats("flomarriage", "edges")))
        if len(seen) == 2:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        tiewise.ergm("faux.magnolia.high", **ENDLESS, progress=note)
    assert seen[0][0] and seen[1][1] == {"edges": 20}


def test_the_progress_line_is_wiped(capsys, monkeypatch):
    monkeypatch.setattr("tiewise._progress.QUIET_SECONDS", 0)
    with pytest.raises(tiewise.NoEstimateError):
        tiewise.ergm("faux.magnolia.high", **ENDLESS, time_limit=0.2, progress=True)
    *lines, wipe, end = capsys.readouterr().err.split("\r")
    assert lines[-1].strip() and wipe.isspace() and end == ""


def draw(fit, seed):
    return fit.gof(20, seed=seed, threads=2)


@pytest.mark.parametrize("forked", [False, True])
def test_threads_and_forks_share_a_fit(fit, forked):
    expected = [draw(fit, seed).to_json() for seed in range(4)]
    pool = ProcessPoolExecutor(2, multiprocessing.get_context("fork")) if forked else ThreadPoolExecutor(4)
    with pool:
        assert [gof.to_json() for gof in pool.map(draw, [fit] * 4, range(4))] == expected


def test_a_fit_imports_nothing_heavy():
    script = "import sys, tiewise; print(tiewise.ergm('flomarriage', 'edges').coef, *sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "tiewise" in words and not {"numpy", "pandas", "igraph", "inspect"} & set(words)
