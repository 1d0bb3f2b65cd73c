"""One tw_call: its arguments, options and inputs in memory, and running it."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping
from queue import SimpleQueue
from typing import Any

from ._catalog import Option
from ._library import Callbacks, Handle, IsInterrupted, OnMessage, OnProgress, OnStep, decode, encode, lib
from ._progress import Progress, ProgressLine
from ._step import Step
from .errors import TiewiseWarning, error_of


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not is_path(value) and getattr(value, "ndim", 1) > 0


def as_typed(value: Any) -> str:
    """A value as it would be typed on the command line."""
    if is_path(value):
        return os.fsdecode(value)
    if _is_list(value):
        return ",".join(map(as_typed, value))
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    return {"None": "NA", "nan": "NA", "inf": "Inf", "-inf": "-Inf"}.get(text, text)


def named_items(value: Any) -> Mapping[Any, Any] | None:
    """A dict, or a pandas Series whose labels are not its places."""
    if hasattr(value, "to_dict") and getattr(value, "ndim", 0) == 1 and value.index.dtype.kind not in "iu":
        return dict(value.to_dict())
    return value if isinstance(value, Mapping) else None


def warn(text: str) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, TiewiseWarning, stacklevel=level)


def is_warning(message: str) -> bool:
    # An edge list does not show its direction, so a guess at it must be seen.
    return not message.startswith(("Read ", "Saved ")) or "listed both ways" in message


class Call:
    """The library keeps a call's first error, so only `run` checks."""

    def __init__(self, command: str) -> None:
        self._as_parameter_ = ctypes.c_void_p(lib.tw_call_new(encode(command)))
        self._free = lib.tw_call_free
        self._inputs: list[object] = []
        self.names: set[str] = set()
        self.messages: list[str] = []
        self._events: SimpleQueue[Any] = SimpleQueue()
        self._replies: SimpleQueue[bool] = SimpleQueue()
        self._on_step: Callable[[Step], object] = id

    def __del__(self) -> None:
        if hasattr(self, "_free"):
            self._free(self._as_parameter_)

    def new_name(self, wanted: str) -> str:
        """Distinct from the call's other inputs, including the files that `names` was told of."""
        name, count = wanted, 1
        while name in self.names:
            count += 1
            name = f"{wanted} ({count})"
        self.names.add(name)
        return name

    def hold(self, function: Any, wanted: str, *arguments: object, alive: object = None) -> str:
        """Gives the name under which it is held. The library borrows the arrays in `alive`."""
        name = self.new_name(wanted)
        self._inputs.append((arguments, alive))
        function(self, encode(name), *arguments)
        return name

    def hold_manifest(self, wanted: str, manifest: Mapping[str, Any]) -> str:
        import json

        def plain(value: Any) -> Any:
            named = named_items(value)
            return dict(named) if named is not None else list(value) if _is_list(value) else as_typed(value)

        text = json.dumps(manifest, ensure_ascii=False, default=plain)
        return self.hold(lib.tw_call_hold_manifest, wanted, encode(text))

    def hold_step(self, wanted: str, function: Callable[[Step], object]) -> str:
        """The library's thread hands each step to the caller's, and waits to hear whether to go on."""
        if not callable(function):
            raise TypeError(f"{wanted}= takes a function of one argument, not {type(function)}.")
        events, replies = self._events, self._replies

        def hand_over(_: object, address: int) -> bool:
            events.put(Step(address))
            return replies.get()

        self._on_step = function
        return self.hold(lib.tw_call_hold_step, wanted, OnStep(hand_over), None)

    def _take_step(self, step: Step) -> None:
        try:
            self._on_step(step)
        finally:
            step._close()
        self._replies.put(True)

    def add_argument(self, text: str) -> None:
        lib.tw_call_add_argument(self, encode(text))

    def set_text(self, name: str, text: str) -> None:
        lib.tw_call_set(self, encode(name), encode(text))

    def set(self, option: Option, value: Any) -> None:
        if option.type not in ("strings", "repeated"):
            if named_items(value) is not None:
                raise TypeError(f"{option.option}= takes values in order, not by name.")
            self.set_text(option.option, as_typed(value))
            return
        if (named := named_items(value)) is not None:
            items = [f"{key}={as_typed(item)}" for key, item in named.items()]
        elif _is_list(value):
            # The formulas of one item are joined by semicolons.
            items = [";".join(map(as_typed, item)) if _is_list(item) else as_typed(item) for item in value]
        else:
            self.set_text(option.option, as_typed(value))
            return
        if items:
            texts = (ctypes.c_char_p * len(items))(*map(encode, items))
            lib.tw_call_set_strings(self, encode(option.option), texts, len(items))

    def keep(self, option: str) -> None:
        lib.tw_call_keep(self, encode(option))

    def take(self, option: str) -> Handle | None:
        address = lib.tw_call_take(self, encode(option))
        return Handle(address) if address else None

    def run(self, progress: Progress | bool | None = None, warns: bool = True) -> Handle:
        """The library runs on a thread of its own while this one waits.

        Python runs signal handlers on the main thread, and ctypes would swallow what one raised inside a
        callback. This way Ctrl-C, or an error from `progress`, `on_step` or a warning, stops the run and
        reaches the caller.
        """
        line = ProgressLine()
        show = line.chosen(progress)
        events = self._events
        stop: list[bool] = []
        callbacks = Callbacks(
            None,
            OnMessage(lambda _, text: events.put(decode(text))),
            OnProgress(lambda _, stage, *rest: events.put((decode(stage), *rest))) if show else OnProgress(),
            IsInterrupted(lambda _: bool(stop)),
        )
        result = Handle()

        def work() -> None:
            lib.tw_call_set_callbacks(self, callbacks)
            events.put(lib.tw_call_run(self, ctypes.byref(result._as_parameter_)))

        worker = threading.Thread(target=work, name="tiewise")
        try:
            worker.start()
            while not isinstance(event := events.get(), int):
                if isinstance(event, str):
                    self.messages.append(event)
                    if warns and is_warning(event):
                        line.clear()
                        warn(event)
                elif isinstance(event, Step):
                    self._take_step(event)
                elif show:
                    show(*event)
        finally:
            stop.append(True)
            self._replies.put(False)
            if worker.is_alive():
                worker.join()
            line.clear()
        if event:
            raise error_of(event, decode(lib.tw_call_error(self)))
        return result
