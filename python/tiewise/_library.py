"""libtiewise through ctypes, which releases the GIL around each call. include/tiewise has the contracts."""

from __future__ import annotations

import ctypes
import os
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from typing import Any

from .errors import InputError, error_of

NATIVE = os.path.join(os.path.dirname(__file__), "_native")
PATH = os.environ.get("TIEWISE_LIBRARY") or os.path.join(NATIVE, "lib", "libtiewise.so")

Path = str | os.PathLike[str]

TEXT, REAL, INTEGER, LOGICAL = range(4)
AS_TEXT, AS_JSON, AS_CSV = range(3)

OnMessage = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)
OnProgress = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_double, c_double)
OnStep = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p)
IsInterrupted = ctypes.CFUNCTYPE(c_bool, c_void_p)


class Callbacks(ctypes.Structure):
    _fields_ = (
        ("user", c_void_p),
        ("message", OnMessage),
        ("progress", OnProgress),
        ("interrupted", IsInterrupted),
    )


class Cells(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_int),
        ("rows", c_size_t),
        ("numbers", c_void_p),
        ("texts", c_void_p),
    )


class MatrixCells(ctypes.Structure):
    _fields_ = (
        ("rows", c_size_t),
        ("columns", c_size_t),
        ("values", c_void_p),
        ("by_columns", c_bool),
        ("row_ids", c_void_p),
        ("column_ids", c_void_p),
    )


class TieCells(ctypes.Structure):
    _fields_ = (
        ("rows", c_size_t),
        ("columns", c_size_t),
        ("count", c_size_t),
        ("senders", c_void_p),
        ("receivers", c_void_p),
        ("values", c_void_p),
        ("from_one", c_bool),
    )


class Bytes(ctypes.Structure):
    _fields_ = (("bytes", c_void_p), ("length", c_size_t), ("owner", c_void_p))


class Error(ctypes.Structure):
    _fields_ = (("message", ctypes.c_char * 2048),)


_OUT = POINTER(c_void_p)
_ERROR = POINTER(Error)

# What each function returns, then what it takes.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "bytes_free": (None, POINTER(Bytes)),
    "call_new": (c_void_p, c_char_p),
    "call_free": (None, c_void_p),
    "call_add_argument": (c_int, c_void_p, c_char_p),
    "call_set": (c_int, c_void_p, c_char_p, c_char_p),
    "call_set_strings": (c_int, c_void_p, c_char_p, POINTER(c_char_p), c_size_t),
    "call_set_callbacks": (None, c_void_p, POINTER(Callbacks)),
    "call_hold_result": (c_int, c_void_p, c_char_p, c_void_p),
    "call_hold_manifest": (c_int, c_void_p, c_char_p, c_char_p),
    "call_hold_table": (c_int, c_void_p, c_char_p, POINTER(Cells), c_size_t),
    "call_hold_matrix": (c_int, c_void_p, c_char_p, POINTER(MatrixCells)),
    "call_hold_ties": (c_int, c_void_p, c_char_p, POINTER(TieCells)),
    "call_hold_step": (c_int, c_void_p, c_char_p, OnStep, c_void_p),
    "call_keep": (c_int, c_void_p, c_char_p),
    "call_take": (c_void_p, c_void_p, c_char_p),
    "call_run": (c_int, c_void_p, _OUT),
    "call_error": (c_char_p, c_void_p),
    "step_name": (c_char_p, c_void_p, c_int, c_size_t),
    "step_get": (c_int, c_void_p, c_int, c_char_p, POINTER(Cells), _ERROR),
    "step_set": (c_int, c_void_p, c_int, POINTER(Cells), _ERROR),
    "result_free": (None, c_void_p),
    "result_kind": (c_char_p, c_void_p),
    "result_table_name": (c_char_p, c_void_p, c_size_t),
    "result_note": (c_char_p, c_void_p, c_size_t),
    "result_column_at": (c_bool, c_void_p, c_char_p, c_size_t, POINTER(Cells)),
    "result_data": (c_void_p, c_void_p),
    "result_group": (c_int, c_void_p, c_char_p, _OUT, _ERROR),
    "result_save": (c_int, c_void_p, c_char_p, c_bool, _ERROR),
    "result_load": (c_int, c_char_p, _OUT, _ERROR),
    "result_to_bytes": (c_int, c_void_p, c_bool, POINTER(Bytes), _ERROR),
    "result_from_bytes": (c_int, c_char_p, c_size_t, _OUT, _ERROR),
    "result_draw": (c_int, c_void_p, c_char_p, POINTER(Bytes), _ERROR),
    "result_save_figure": (c_int, c_void_p, c_char_p, _ERROR),
}


def _open() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(PATH)
    except OSError as problem:
        raise ImportError(
            f"Cannot load tiewise's library: {problem}. Install the package with pip, or set "
            "TIEWISE_LIBRARY to a built libtiewise.so."
        ) from None
    for name, (returns, *takes) in _SIGNATURES.items():
        function = getattr(library, f"tw_{name}")
        function.restype, function.argtypes = returns, takes
    return library


lib = _open()

# This one keeps the GIL, since it adds to a result that threads may share.
_render = ctypes.PYFUNCTYPE(c_int, c_void_p, c_int, c_char_p, POINTER(c_char_p))(("tw_result_render", lib))


def encode(text: str) -> bytes:
    if "\0" in text:
        raise InputError(f"Text cannot hold a NUL character, as {text[:60]!r} does.")
    return text.encode(errors="surrogateescape")


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def file_name(path: Path) -> bytes:
    return encode(os.fsdecode(path))


def checked(function: Any, *arguments: object) -> None:
    """Calls a function whose last argument is a tw_error."""
    error = Error()
    if status := function(*arguments, byref(error)):
        raise error_of(status, decode(error.message))


def bytes_from(function: Any, *arguments: object) -> bytes:
    out = Bytes()
    try:
        checked(function, *arguments, byref(out))
        return ctypes.string_at(out.bytes, out.length)
    finally:
        lib.tw_bytes_free(byref(out))


class Handle:
    """A tw_result, freed with its last reference. One that is part of another keeps that alive instead."""

    def __init__(self, address: int | None = None, owner: Handle | None = None) -> None:
        self._as_parameter_ = c_void_p(address)
        self._owner = owner
        self._free = lib.tw_result_free

    def __del__(self) -> None:
        if self._owner is None:
            self._free(self._as_parameter_)

    def __reduce__(self) -> tuple[Any, ...]:
        return Handle.from_bytes, (bytes_from(lib.tw_result_to_bytes, self, True),)

    @staticmethod
    def made_by(function: Any, *arguments: object) -> Handle:
        handle = Handle()
        checked(function, *arguments, byref(handle._as_parameter_))
        return handle

    @staticmethod
    def from_bytes(text: bytes) -> Handle:
        return Handle.made_by(lib.tw_result_from_bytes, text, len(text))

    @property
    def kind(self) -> str:
        return decode(lib.tw_result_kind(self))

    def strings(self, function: Any) -> list[str]:
        found: list[str] = []
        while (text := function(self, len(found))) is not None:
            found.append(decode(text))
        return found

    def render(self, rendering: int, table: str | None = None) -> str:
        text = c_char_p()
        if status := _render(self, rendering, table and encode(table), byref(text)):
            raise error_of(status, "Cannot lay out the result.")
        return decode(text.value or b"")
