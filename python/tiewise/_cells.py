"""Frames, matrices and arrays of ties, handed to the library without a loop over their rows."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._call import Call
from ._library import LOGICAL, REAL, TEXT, Cells, MatrixCells, TieCells, encode, lib
from ._table import Table
from .errors import InputError

Array = NDArray[Any]

LARGEST_EXACT = 2**53


def is_instance(value: object, module: str, name: str) -> bool:
    """Without importing the module: a value of its type means that the caller has."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_frame(value: object) -> bool:
    return is_instance(value, "pandas", "DataFrame")


def is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def _is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ in ("NAType", "NaTType") or bool(value != value)


class Vector:
    """A column: doubles, or the addresses of strings in `pool`."""

    def __init__(self, kind: int, cells: Array, pool: Array | None = None) -> None:
        self.kind, self.cells, self.pool = kind, np.ascontiguousarray(cells), pool

    def __len__(self) -> int:
        return len(self.cells)

    def take(self, rows: Array) -> Vector:
        return Vector(self.kind, self.cells[rows], self.pool)


def texts(values: Sequence[Any]) -> Vector:
    """None becomes the empty text, which the library takes as missing."""
    joined = "\0".join(["" if value is None else str(value) for value in values]) + "\0"
    pool = np.frombuffer(joined.encode(errors="surrogateescape"), np.uint8)
    ends = np.flatnonzero(pool == 0)[: None if len(values) else 0]
    if len(ends) != len(values):
        raise InputError("Text in the data cannot hold a NUL character.")
    starts = np.concatenate(([0], ends + 1))[:-1]
    return Vector(TEXT, (starts + pool.ctypes.data).astype(np.uintp), pool)


def _of_objects(values: list[Any]) -> Vector:
    types = set(map(type, values)) - {type(None)}
    if types not in ({str}, {int}, {float}):
        values = [None if _is_missing(value) else value for value in values]
        types = set(map(type, values)) - {type(None)}
    if types and all(issubclass(kind, bool | np.bool_) for kind in types):
        return Vector(LOGICAL, np.array(values, float))
    numeric = all(issubclass(kind, Real) or kind.__name__ == "Decimal" for kind in types)
    if numeric:
        numbers = np.array(values, float)
        large = np.flatnonzero(np.abs(numbers) >= LARGEST_EXACT)
        if not any(isinstance(values[row], Integral) for row in large):
            return Vector(REAL, numbers)
    return texts(values)


def vector(values: Any) -> Vector:
    """Whole numbers that a double would merge, such as long ids, become text."""
    if isinstance(values, Vector):
        return values
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()
    dtype = getattr(values, "dtype", None)
    if np.ndim(values) != 1 if dtype is not None else isinstance(values, str):
        raise InputError("Each column of a table must be a list or an array of one dimension.")
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        numbers = np.asarray(values, float)
        if dtype.kind in "bf" or not (np.abs(numbers) >= LARGEST_EXACT).any():
            return Vector(LOGICAL if dtype.kind == "b" else REAL, numbers)
    if hasattr(values, "factorize"):
        codes, distinct = values.factorize()
        return _of_objects([*distinct.tolist(), None]).take(codes)
    return _of_objects(list(values))


def columns(table: Any) -> dict[str, Any]:
    """Of a frame, a Table or a dict."""
    if not (is_frame(table) or isinstance(table, Mapping | Table)):
        raise TypeError(f"Give a table as a pandas frame, a dict of columns or a path, not {type(table)}.")
    found = {str(name): table[name] for name in table}
    if len(found) != len(table.keys()):
        raise InputError("Two columns of a table have one name. Rename one.")
    return found


def as_cells(name: str, column: Vector) -> Cells:
    """It borrows the column's arrays."""
    cells = Cells(encode(name), column.kind, len(column))
    setattr(cells, "texts" if column.kind == TEXT else "numbers", column.cells.ctypes.data)
    return cells


def hold_table(call: Call, name: str, table: Any) -> str:
    vectors = {heading: vector(values) for heading, values in columns(table).items()}
    cells = (Cells * len(vectors))(*(as_cells(heading, column) for heading, column in vectors.items()))
    return call.hold(lib.tw_call_hold_table, name, cells, len(cells), alive=vectors)


def as_matrix(name: str, matrix: Any) -> Array:
    try:
        if is_frame(matrix):
            matrix = matrix.to_numpy(float, na_value=np.nan)
        values: Array = np.ma.asarray(matrix.toarray() if is_sparse(matrix) else matrix, float).filled(np.nan)
    except (TypeError, ValueError) as problem:
        raise InputError(f"{name} is not a matrix of numbers: {problem}") from None
    if values.ndim != 2:
        raise InputError(f"{name} has the shape {values.shape}, but a matrix has two dimensions.")
    return np.asarray(values)


def hold_matrix(call: Call, name: str, matrix: Any) -> str:
    """A frame's labels are ids."""
    values = as_matrix(name, matrix)
    by_columns = values.flags.f_contiguous
    values = values if by_columns else np.ascontiguousarray(values)
    labels = [texts(edge.tolist()) for edge in (matrix.index, matrix.columns)] if is_frame(matrix) else []
    cells = MatrixCells(*values.shape, values.ctypes.data, by_columns, *(v.cells.ctypes.data for v in labels))
    return call.hold(lib.tw_call_hold_matrix, name, cells, alive=(values, labels))


def hold_ties(call: Call, name: str, shape: tuple[int, int], ends: Any, values: Any) -> str:
    senders, receivers = (np.ascontiguousarray(end, np.int32) for end in ends)
    values = None if values is None else np.ascontiguousarray(values, float)
    addresses = (None if array is None else array.ctypes.data for array in (senders, receivers, values))
    cells = TieCells(*shape, len(senders), *addresses)
    return call.hold(lib.tw_call_hold_ties, name, cells, alive=(senders, receivers, values))
