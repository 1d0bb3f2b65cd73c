"""What a function that is given to netsim as on_step= sees of a run."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from typing import Any

from ._library import Cells, checked, decode, encode, lib
from ._table import Column
from .errors import InputError

NOW, PEOPLE, PARAMETERS, COUNTS, TIES, RECORDS = range(6)


class StepPart:
    """Values by name, as in a dict. Arrays are copies that cannot be changed in place: assign a new one."""

    def __init__(self, step: Step, part: int) -> None:
        self._step, self._part = step, part

    def keys(self) -> list[str]:
        names: list[str] = []
        while (name := lib.tw_step_name(self._step._live(), self._part, len(names))) is not None:
            names.append(decode(name))
        return names

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __len__(self) -> int:
        return len(self.keys())

    def __repr__(self) -> str:
        return f"<{', '.join(self.keys())}>"

    def __getitem__(self, name: str) -> Any:
        cells = Cells()
        checked(lib.tw_step_get, self._step._live(), self._part, encode(name), ctypes.byref(cells))
        column = Column(None, cells)
        if self._part not in (PEOPLE, TIES) and cells.rows == 1:
            return column.tolist()[0]
        array = column.__array__()
        array.flags.writeable = False
        return array.reshape(-1, 2) if self._part == TIES else array

    def __setitem__(self, name: str, values: Any) -> None:
        import numpy as np

        from ._cells import as_cells, vector

        if np.ndim(values) == 0:
            people = len(self[self.keys()[1]]) if self._part == PEOPLE else 1
            values = np.full(people, values)
        column = vector(values)
        checked(lib.tw_step_set, self._step._live(), self._part, ctypes.byref(as_cells(name, column)))


class Step:
    """One run at one time, when its events have happened and before its counts are recorded.

    `people` has an array for the ids and for each variable, with a row for each person who is there. Its
    states and attributes can be set, as can `parameters`. `counts` can be read, and `ties` gives for each
    layer pairs of rows of `people`. A number put in `records` becomes a column of the results.
    """

    def __init__(self, address: int) -> None:
        self._address: int | None = address

    def _live(self) -> int:
        if self._address is None:
            raise InputError("A step can be used only until the function that it was given to returns.")
        return self._address

    def _close(self) -> None:
        self._address = None

    @property
    def time(self) -> int:
        return int(StepPart(self, NOW)["time"])

    @property
    def run(self) -> int:
        return int(StepPart(self, NOW)["run"])

    @property
    def scenario(self) -> str:
        return str(StepPart(self, NOW)["scenario"])

    @property
    def people(self) -> StepPart:
        return StepPart(self, PEOPLE)

    @property
    def parameters(self) -> StepPart:
        return StepPart(self, PARAMETERS)

    @property
    def counts(self) -> StepPart:
        return StepPart(self, COUNTS)

    @property
    def ties(self) -> StepPart:
        return StepPart(self, TIES)

    @property
    def records(self) -> StepPart:
        return StepPart(self, RECORDS)
