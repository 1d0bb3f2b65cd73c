"""A function for each command of the library. `make reference` writes their types to _commands.pyi."""

from __future__ import annotations

from keyword import iskeyword
from typing import Any

from ._catalog import COMMANDS, Entry
from ._run import run


def function_name(command: str) -> str:
    return f"{command}_" if iskeyword(command) else command


class Command:
    """Its help and signature are worded only when asked for, which keeps the import quick."""

    __test__ = False  # pytest would collect the command `test`

    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self.__name__ = self.__qualname__ = function_name(entry.command)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return run(self._entry.command, *arguments, **options)

    def __get__(self, instance: object, owner: object = None) -> Command:
        """With this, help() and notebooks take it for a function."""
        return self

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return f"<command tiewise.{self.__name__}>"

    @property
    def __doc__(self) -> str:  # type: ignore[override]
        return self._entry.help()

    @property
    def __signature__(self) -> Any:
        from inspect import Parameter, Signature

        names = [*self._entry.options, "progress"]
        keywords = [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in names]
        rest = Parameter("more", Parameter.VAR_KEYWORD)
        return Signature([Parameter("arguments", Parameter.VAR_POSITIONAL), *keywords, rest])


# tiewise.datasets is a module.
_FUNCTIONS = {function_name(name): Command(entry) for name, entry in COMMANDS.items() if name != "datasets"}
__all__ = list(_FUNCTIONS)
globals().update(_FUNCTIONS)
