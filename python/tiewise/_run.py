"""Runs any command on Python objects."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from . import _ergmx
from ._call import Call, as_typed, is_path
from ._catalog import COMMANDS, Entry
from ._data import Data
from ._figure import Figure
from ._fit import Fit, Fits
from ._library import Handle, Path, file_name, lib
from ._network import Network
from ._progress import Progress
from ._result import Result
from ._shown import ModelTable, Predictions, Report, Simulation
from ._table import columns_of
from .errors import InputError, NoEstimateError

RESULT_TYPES: dict[str, type[Result]] = {
    "data": Data,
    "simulate": Simulation,
    "predict": Predictions,
    "table": ModelTable,
    "report": Report,
}

# These go to Data when DATA is an object.
DATA_KEYWORDS = ("nodes", "directed", "bipartite", "second_mode")


def result_type(command: str) -> type[Result]:
    return Fit if command in COMMANDS and COMMANDS[command].fits else RESULT_TYPES.get(command, Result)


def _wrap(handle: Handle, origins: Mapping[str, Any]) -> Result:
    kind = result_type(handle.kind)
    if kind is Data:
        return Data._of(handle, origins)
    result = Fits(handle) if kind is Fit and "each" in columns_of(handle, None) else kind(handle)
    # They hold ids and attributes, so they go only where the data go.
    result._origins = dict(origins) if lib.tw_result_data(handle) else {}
    return result


def load(path: Path) -> Any:
    """A result that `save`, or the command's --out, wrote. The file is JSON: loading it runs no code."""
    return _wrap(Handle.made_by(lib.tw_result_load, file_name(path)), {})


def _is_all(value: object, kind: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and all(isinstance(one, kind) for one in value)


def _is_saved(value: Any) -> bool:
    """Data are never read from JSON."""
    return is_path(value) and os.fsdecode(value).lower().endswith(".json")


def _spread(arguments: tuple[Any, ...]) -> list[Any]:
    """A list of fits or of formulas stands for its items, and a dict of fits names them.

    A first list of paths is waves, unless they are of saved results.
    """
    spread: list[Any] = []
    for place, argument in enumerate(arguments):
        if isinstance(argument, Mapping):
            fits = {name: load(one) if _is_saved(one) else one for name, one in argument.items()}
            if _is_all(list(fits.values()), Fits):
                spread += [fit._named(str(name)) for name, fit in fits.items()]
                continue
        paths = _is_all(argument, str | os.PathLike) and (place > 0 or all(map(_is_saved, argument)))
        many = paths or _is_all(argument, Result)
        spread += argument if many else [argument]
    return spread


def _settle_data(arguments: list[Any], options: dict[str, Any]) -> None:
    """Makes the first argument a path, Data or a fit, and takes the options that this uses up."""
    source = arguments[0]
    if "directed" in options and not options["directed"]:
        options["undirected"] = not options.pop("directed")
    if isinstance(source, Network):
        arguments[0] = source.data
        options.setdefault("network", source.name)
        options.setdefault("wave", source.wave)
    elif not isinstance(source, Result) and (
        not is_path(source) or {"bipartite", "second_mode"} & set(options)
    ):
        if options.pop("undirected", False) and options.setdefault("directed", False):
            raise InputError("directed= and undirected= conflict; keep one.")
        arguments[0] = Data(source, **{key: options.pop(key) for key in DATA_KEYWORDS if key in options})


def _name_of(call: Call, wanted: str, value: Any) -> str:
    """The path itself, or the name under which an object is held."""
    if is_path(value):
        return os.fsdecode(value)
    if isinstance(value, Result):
        return call.hold(lib.tw_call_hold_result, getattr(value, "_name", wanted), value._handle)
    from . import _cells, _manifest

    return _cells.hold_table(call, wanted, _manifest.node_columns(value) if wanted == "nodes" else value)


def _add_arguments(call: Call, entry: Entry, arguments: list[Any]) -> None:
    for place, argument in enumerate(arguments):
        if not (
            is_path(argument)
            or entry.takes("FIT")
            or entry.takes("RESULT")
            or (place == 0 and entry.takes("DATA"))
        ):
            raise TypeError(f"{entry.command} takes {entry.arguments}; argument {place + 1} must be text.")
        if not (is_path(argument) or isinstance(argument, Result) or entry.takes("TABLE")):
            raise TypeError(f"{entry.command} takes {entry.arguments}, not {type(argument)}.")
        kind = "fit" if isinstance(argument, Result) else "table"
        call.add_argument(_name_of(call, kind if len(arguments) == 1 else f"{kind}{place + 1}", argument))


def _set_options(call: Call, entry: Entry, options: dict[str, Any]) -> list[str]:
    """Gives those whose outputs are kept."""
    kept = []
    for name, value in options.items():
        option = entry.options.get(name)
        if option is None and name in ("json", "csv"):
            raise InputError(f"Use the result's to_{name}() in place of {name}=.")
        if option is None:
            call.set_text(name, as_typed(value))
        elif option.can_keep and isinstance(value, bool):
            kept += [name] * value
        elif option.value == "FUNCTION":
            call.set_text(name, call.hold_step(name, value))
        elif option.value == "DATA" and not is_path(value):
            call.set_text(name, _name_of(call, name, value if isinstance(value, Data) else Data(value)))
        elif option.can_hold and "YAML" in option.doc and isinstance(value, Mapping):
            call.set_text(name, call.hold_manifest(name, value))
        elif option.can_hold:
            call.set_text(name, _name_of(call, name, value))
        else:
            call.set(option, value)
    # Drawing is cheap, and a random result cannot cheaply be made again. Other figures are drawn on demand.
    is_random = "seed" in entry.options and not entry.fits and not {"shard", "slurm"} & set(options)
    if is_random and "plot" in entry.options and "plot" not in kept:
        kept.append("plot")
    for name in [*kept, "out"]:
        call.keep(name)
    return kept


def _statistic_names(arguments: list[Any], options: dict[str, Any]) -> list[str]:
    if len(arguments) == 1:
        fit = load(arguments[0]) if is_path(arguments[0]) else arguments[0]
        return list(fit.names)
    shared = {name: value for name, value in options.items() if name in COMMANDS["stats"].options}
    shared |= {"out": None}
    return run("stats", *arguments, **shared).tables["statistics"].tolist("term")  # type: ignore[no-any-return]


def execute(
    entry: Entry, arguments: list[Any], options: dict[str, Any], progress: Any, warns: bool = True
) -> Result:
    call = Call(entry.command)
    call.names.update(os.fsdecode(value) for value in (*arguments, *options.values()) if is_path(value))
    origins = arguments[0]._origins if arguments and isinstance(arguments[0], Result) else {}
    _add_arguments(call, entry, arguments)
    kept = _set_options(call, entry, options)
    try:
        result = _wrap(call.run(progress, warns), origins)
    except NoEstimateError as error:
        if (state := call.take("out")) is not None:
            error.state = _wrap(state, origins)
        raise
    result.messages = call.messages
    for name in kept:
        if name == "plot":
            result._figure = Figure(result._handle)
        elif (written := call.take(name)) is not None:
            result.outputs[name] = Data._of(written, origins)
    if not entry.fits and "on_step" not in options:
        result._request = (entry.command, tuple(arguments), options)
    if isinstance(result, Predictions) and isinstance(arguments[0], Fit):
        result._fit = arguments[0]
    return result


def run(command: str, /, *arguments: Any, progress: Progress | bool | None = None, **options: Any) -> Any:
    """Runs a command by name. An option that is None is left out.

    `progress` is a function of the stage, the share done and the seconds left; or True or False to show or
    hide a line on standard error, which by default shows on a terminal and in a notebook.
    A command that takes `shard` also takes `executor`, on which it runs as `shards` parts.
    """
    if command not in COMMANDS:
        Call(command).run()
    entry = COMMANDS[command]
    given = list(arguments)
    options = {name: value for name, value in options.items() if value is not None}
    _ergmx.translate(command, given, options)
    given = _spread(tuple(given))
    if command == "table" or (command == "predict" and len(given) == 1):
        # Their other forms come from the fits later on, when the files may have changed.
        given = [load(one) if is_path(one) and os.path.isfile(one) else one for one in given]
    if given and entry.takes("DATA"):
        _settle_data(given, options)
    _ergmx.order_coef(options, lambda: _statistic_names(given, options))
    output = options.pop("output", "network") if command == "simulate" else None
    if output not in (None, "network", "stats"):
        raise InputError(f"output= is 'network' or 'stats', not {output!r}.")
    if output == "network" and not {"survey", "shard", "slurm", "executor"} & set(options):
        options.setdefault("networks", True)
    if "executor" in options or "shards" in options:
        from ._shards import execute_in_parts

        result = execute_in_parts(entry, given, options, progress)
    else:
        result = execute(entry, given, options, progress)
    return result.stats if output == "stats" and isinstance(result, Simulation) else result
