"""Columns of a result, copied out of the library when they are first asked for."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ._library import INTEGER, LOGICAL, TEXT, Cells, Handle, decode, encode, lib

if TYPE_CHECKING:
    import pandas
    from numpy.typing import NDArray

    Array = NDArray[Any]

MOST_ROWS_SHOWN = 60


def strings_at(address: int, count: int) -> list[Any]:
    texts = (ctypes.c_char_p * count).from_address(address)[:]
    return [None if text is None else decode(text) for text in texts]


class Column:
    """Points into a result, and keeps it alive."""

    def __init__(self, handle: Handle | None, cells: Cells) -> None:
        self._handle = handle
        self._cells = cells

    def __len__(self) -> int:
        return int(self._cells.rows)

    def _view(self, item: Any) -> Any:
        return (item * len(self)).from_address(self._cells.texts or self._cells.numbers or 0)

    def tolist(self) -> list[Any]:
        """None is missing. This needs no NumPy, whose import takes longer than many fits."""
        kind = self._cells.type
        if kind == TEXT:
            return strings_at(self._cells.texts or 0, len(self))
        convert: Any = {INTEGER: int, LOGICAL: bool}.get(kind, float)
        numbers = self._view(ctypes.c_double)[:]
        return [convert(x) if math.isfinite(x) else None if math.isnan(x) else x for x in numbers]

    def numbers(self) -> Array:
        """A view, which must not outlive this column."""
        import numpy as np

        return np.frombuffer(self._view(ctypes.c_double))

    def factorize(self) -> tuple[Array, Array]:
        """Of text: each row's place among some strings, and those. Rows that repeat an id share its bytes."""
        import numpy as np

        addresses, codes = np.unique(
            np.frombuffer(self._view(ctypes.c_size_t), np.uintp), return_inverse=True
        )
        return codes, np.array(strings_at(addresses.ctypes.data, len(addresses)), dtype=object)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        import numpy as np

        if self._cells.type == TEXT:
            codes, texts = self.factorize()
            return np.asarray(texts[codes], dtype)
        numbers = self.numbers().copy()
        if dtype is None and np.isfinite(numbers).all():
            dtype = {INTEGER: np.int64, LOGICAL: np.bool_}.get(self._cells.type)
        return np.asarray(numbers, dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        import numpy as np

        return np.asarray, (self.__array__(),)


def columns_of(handle: Handle, table: str | None) -> dict[str, Column]:
    """The table None is the values."""
    name = None if table is None else encode(table)
    columns: dict[str, Column] = {}
    index = 0
    while lib.tw_result_column_at(handle, name, index, ctypes.byref(cells := Cells())):
        columns[decode(cells.name)] = Column(handle, cells)
        index += 1
    return columns


def _shown(cell: object) -> str:
    if cell is None or cell != cell:
        return "NA"
    return f"{cell:.6g}" if isinstance(cell, float) else str(cell)


class Table:
    """Named columns of one length. `table["name"]` is a NumPy array, in which NaN or None is missing."""

    def __init__(self, columns: Mapping[str, Any], index: str | None = None) -> None:
        self._columns = dict(columns)
        self._index = index

    @property
    def columns(self) -> list[str]:
        return list(self._columns)

    def keys(self) -> list[str]:
        return self.columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    def __getitem__(self, column: str) -> Array:
        import numpy as np

        if column not in self._columns:
            raise KeyError(f"There is no column {column!r}. The table has {', '.join(self._columns)}.")
        return np.asarray(self._columns[column])

    def tolist(self, column: str) -> list[Any]:
        """A column as plain Python values."""
        return list(self._columns[column].tolist())

    def rows(self, column: str, start: int, stop: int) -> Array:
        """Part of a column of numbers, without copying the rest."""
        import numpy as np

        cells = self._columns[column]
        return np.array((cells.numbers() if isinstance(cells, Column) else cells)[start:stop])

    def renamed(self, names: Mapping[str, str], index: str) -> Table:
        """Only the columns named, under their new names, with rows labelled by the column `index`."""
        columns = {new: self._columns[old] for old, new in {index: index, **names}.items()}
        return Table(columns, index)

    def to_dict(self) -> dict[str, Any]:
        """{row: {column: value}} where the rows have labels, else {column: [values]}."""
        lists = {name: self.tolist(name) for name in self._columns}
        if self._index is None:
            return lists
        labels = lists.pop(self._index)
        return {row: {name: cells[k] for name, cells in lists.items()} for k, row in enumerate(labels)}

    def to_frame(self) -> pandas.DataFrame:
        import pandas

        frame = pandas.DataFrame({name: self[name] for name in self._columns})
        return frame if self._index is None else frame.set_index(self._index).rename_axis(None)

    def _rows_shown(self) -> tuple[list[list[str]], str]:
        heads = [self[name][:MOST_ROWS_SHOWN].tolist() for name in self._columns]
        rows = [self.columns, *([_shown(cell) for cell in row] for row in zip(*heads, strict=True))]
        return rows, f"... and {len(self) - MOST_ROWS_SHOWN} more rows" * (len(self) > MOST_ROWS_SHOWN)

    def __repr__(self) -> str:
        rows, more = self._rows_shown()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        aligners = [str.ljust, *[str.rjust] * len(widths)]
        lines = ("  ".join(map(lambda f, c, w: f(c, w), aligners, row, widths)) for row in rows)
        return "\n".join([*lines, more]).rstrip()

    def _repr_html_(self) -> str:
        from html import escape

        rows, more = self._rows_shown()
        tags = ["th", *["td"] * (len(rows) - 1)]
        lines = (
            "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
            for tag, row in zip(tags, rows, strict=True)
        )
        return f"<table>{''.join(lines)}</table>{more}"
