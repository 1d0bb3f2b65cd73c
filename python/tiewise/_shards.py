"""executor=: a command's parts on a concurrent.futures executor, merged into the result of a whole run."""

from __future__ import annotations

import copy
import math
import os
import secrets
from concurrent.futures import Future, as_completed
from functools import partial
from typing import Any

from ._call import is_path, is_warning, warn
from ._catalog import COMMANDS, Entry
from ._progress import Progress, ProgressLine
from ._result import Result
from ._run import execute
from .errors import InputError

# An ERGM is simulated in as many chains, so more parts would be empty.
DEFAULT_SHARDS = 8


def _portable(value: Any) -> Any:
    """A worker may have another working folder, and has no use for the caller's graphs."""
    if isinstance(value, Result):
        value = copy.copy(value)
        value._origins, value._figure = {}, None
    return os.path.abspath(value) if is_path(value) and os.path.exists(value) else value


def _run_part(command: str, arguments: list[Any], options: dict[str, Any]) -> Result:
    return execute(COMMANDS[command], arguments, options, progress=False, warns=False)


def _gather(futures: list[Future[Result]], progress: Progress | bool | None) -> list[Result]:
    line = ProgressLine()
    show = line.chosen(progress)
    parts = []
    try:
        for future in as_completed(futures):
            parts.append(future.result())
            if show:
                show("Running the parts", len(parts) / len(futures), math.nan)
    finally:
        line.clear()
    return parts


def execute_in_parts(entry: Entry, arguments: list[Any], options: dict[str, Any], progress: Any) -> Result:
    executor, count = options.pop("executor", None), options.pop("shards", DEFAULT_SHARDS)
    if "shard" not in entry.options:
        able = ", ".join(name for name, other in COMMANDS.items() if "shard" in other.options)
        raise InputError(f"executor= is for {able}. To run {entry.command} on one, submit it there.")
    if executor is None or "shard" in options or "slurm" in options or count < 1:
        raise InputError(
            "executor= takes shards=, the number of parts from 1, and neither shard= nor slurm=."
        )
    # A Dask client is not an executor, but has one.
    executor = executor.get_executor() if hasattr(executor, "get_executor") else executor
    last = {"plot": options.pop("plot", "plot" in entry.options)}
    if entry.options["out"].value != "DIR":
        last |= {"out": options.pop("out")} if "out" in options else {}
        # Not for a batch, whose rerun would take another seed for a changed job.
        # Nor for checkpoints, which the library refuses without the caller's own.
        if "checkpoint" not in options:
            options.setdefault("seed", secrets.randbits(31))
    elif "out" in options:
        options["out"] = os.path.abspath(options["out"])
    arguments = [
        _portable(one) if k == 0 or not entry.takes("FORMULA") else one for k, one in enumerate(arguments)
    ]
    for name in options.keys() & entry.options.keys():
        options[name] = _portable(options[name]) if entry.options[name].can_hold else options[name]
        if entry.options[name].value == "STATES":
            options[name] = os.path.abspath(options[name])
    futures: list[Future[Result]] = []
    try:
        for part in range(1, count + 1):
            own = {"threads": 1, **options, "shard": f"{part}/{count}"}
            # As one object, since Dask looks into arguments for tasks of its own.
            futures.append(executor.submit(partial(_run_part, entry.command, arguments, own)))
        parts = _gather(futures, progress)
    finally:
        for future in futures:
            future.cancel()
    messages = list(dict.fromkeys(message for one in parts for message in one.messages))
    for message in filter(is_warning, messages):
        warn(message)
    result = execute(COMMANDS["merge"], parts, last, progress)
    result.messages[:0] = messages
    result._request = None
    return result
