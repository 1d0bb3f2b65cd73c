"""Times jobs of paths.py through the package in this checkout. After a seed and the data's folder, each
argument is a job's name, command and words, joined by tabs."""

import sys
import time
from functools import cache
from importlib import import_module
from pathlib import Path


def main(_: str, folder: str, *calls: str) -> None:
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))
    tiewise = import_module("tiewise")
    import_module("numpy")

    @cache
    def held(word: str) -> object:
        return (
            tiewise.Data(word) if word == folder else tiewise.load(word) if word.endswith(".json") else word
        )

    for job, command, *words in (call.split("\t") for call in calls):
        arguments = [held(word) for word in words if not word.startswith("--")]
        pairs = (word[2:].partition("=") for word in words if word.startswith("--"))
        options = {name.replace("-", "_"): value or True for name, _, value in pairs}
        options |= {"output": "stats"} if command == "simulate" else {}
        table = options.pop("csv", None)
        start = time.process_time()
        result = tiewise.run(command, *arguments, threads=1, **options)
        if table is not None:
            result.to_csv(table)
        print(job, time.process_time() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
