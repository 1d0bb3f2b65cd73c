"""Runs clang-tidy on the files whose inputs have not passed it on this machine: tidy.py BUILD JOBS FILE...

Nearly all its time is the path analyser's. The inputs are clang-tidy's version, its configuration for the
file, the compile command, and the text of the file and of every header that it includes.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tiewise-tidy"
# The analyser's graph is large, and huge pages make it a little quicker to walk.
ENVIRONMENT = {**os.environ, "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864"}


@cache
def output(*words: str) -> str:
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def mark_of(file: Path, command: str | None) -> Path | None:
    """The file that says that these inputs passed. There is none if they cannot be listed."""
    if command is None:
        return None
    flags = shlex.split(command)[1:]
    del flags[flags.index("-o") : flags.index("-o") + 2]
    text = subprocess.run(["clang", *flags, "-E", "-frewrite-includes"], capture_output=True, check=False)
    if text.returncode != 0:
        return None
    configuration = output("clang-tidy", "--dump-config", str(file.with_name("any.c")), "--")
    inputs = "\0".join([output("clang-tidy", "--version"), configuration, *flags]).encode() + text.stdout
    return PASSED / hashlib.sha256(inputs.replace(bytes(ROOT), b"")).hexdigest()


def check(build: str, commands: dict[Path, str], file: Path) -> str:
    mark = mark_of(file, commands.get(file))
    if mark is not None and mark.exists():
        return "unchanged"
    words = ["clang-tidy", "-p", build, "--quiet", str(file)]
    done = subprocess.run(words, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout, done.stderr, sep="", flush=True)
        return "failed"
    if mark is not None:
        mark.touch()
    return "passed"


def main(build: str, jobs: str, *files: str) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    listed = json.loads(Path(build, "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in listed}
    with ThreadPoolExecutor(int(jobs)) as pool:
        verdicts = list(pool.map(partial(check, build, commands), [Path(file).resolve() for file in files]))
    passed, unchanged, failed = (verdicts.count(verdict) for verdict in ("passed", "unchanged", "failed"))
    print(f"clang-tidy: {passed} passed, {unchanged} unchanged since they passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
