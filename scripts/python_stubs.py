"""Writes the types of the package's commands from the library's tables: python_stubs.py PROGRAM FILE."""

import os
import sys
import textwrap
from importlib import import_module
from pathlib import Path
from typing import Any

HEAD = """\
# `make reference` writes this file from the commands' own tables.
# fmt: off
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias

from ._data import Data
from ._fit import Fit
from ._library import Path
from ._progress import Progress
from ._result import Result
from ._shown import ModelTable, Predictions, Report
from ._step import Step

Numbers: TypeAlias = float | str | Iterable[float] | Mapping[str, float]
Strings: TypeAlias = float | str | Iterable[Any] | Mapping[str, Any]
"""

TYPES = {"flag": "bool", "integer": "int", "number": "float", "numbers": "Numbers"}


def type_of(option: Any) -> str:
    if option.choices:
        return "Literal[" + ", ".join(f'"{choice}"' for choice in option.choices.split("|")) + "]"
    if option.can_keep:
        return "Path | bool"
    if option.can_hold:
        return "Any"
    if option.value == "FUNCTION":
        return "Callable[[Step], object]"
    if option.value in ("FILE", "DIR", "STATES"):
        return "Path"
    return TYPES.get(option.type, "str" if option.value in ("FORMULA", "ATTR", "NAME") else "Strings")


def stub(function: str, entry: Any, extra: dict[str, str], returns: str) -> str:
    keywords = {name: type_of(option) for name, option in entry.options.items()} | extra
    if entry.takes("DATA"):
        keywords |= {"bipartite": "str | bool", "second_mode": "Any"}
    if entry.takes("FORMULA"):
        keywords["formula"] = "str"
    if "shard" in entry.options:
        keywords |= {"executor": "Any", "shards": "int"}
    keywords["progress"] = "Progress | bool"
    lines = [f"def {function}(", "    *arguments: Any,"]
    lines += [f"    {name}: {kind}{' | None' * (kind != 'Any')} = None," for name, kind in keywords.items()]
    text = textwrap.indent(entry.help().replace("\\", "\\\\"), "    ").lstrip()
    return "\n".join([*lines, f") -> {returns}:", f'    """{text}', '    """'])


def main(program: str, file: str) -> None:
    os.environ["TIEWISE_LIBRARY"] = str(next(Path(program).resolve().parent.glob("lib*/**/libtiewise.so")))
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))
    commands, running, ergmx = (import_module(f"tiewise.{name}") for name in ("_commands", "_run", "_ergmx"))
    stubs = []
    for function in commands.__all__:
        name = function.rstrip("_")
        # A simulation is an array under output="stats".
        returns = "Any" if name == "simulate" else running.result_type(name).__name__
        stubs.append(stub(function, running.COMMANDS[name], ergmx.KEYWORDS.get(name, {}), returns))
    listed = "".join(f'    "{name}",\n' for name in commands.__all__)
    Path(file).write_text("\n".join([HEAD, f"__all__ = [\n{listed}]\n", "\n\n".join(stubs)]) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
