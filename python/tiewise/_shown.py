"""Results that have forms of their own: simulations, predictions, tables for papers, and reports."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._data import Data
from ._library import Path
from ._result import Result
from ._table import Table, columns_of
from .errors import InputError

if TYPE_CHECKING:
    import pandas

    from ._table import Array


def _runs(panels: Any, count: int) -> list[Any]:
    """The groups come run by run, and are named like school-draw2 if there are several runs."""
    groups = list(panels.groups.items())
    size = len(groups) // count
    if size <= 1:
        return [panel for _, panel in groups] or [panels]
    names = [name.removesuffix("-draw1") if count > 1 else name for name, _ in groups[:size]]
    return [{name: groups[run * size + k][1] for k, name in enumerate(names)} for run in range(count)]


class Simulation(Result):
    """Also a list of what was drawn: networks in the kind that was given, or panels as Data.

    A draw of several groups or transitions is a dict of those, by name.
    """

    _UNPICKLED = (*Result._UNPICKLED, "_drawn")

    @cached_property
    def _drawn(self) -> list[Any]:
        if (panels := self.outputs.get("panels")) is not None:
            return list(panels.groups.values()) if self.values["nsim"] > 1 else [panels]
        if (networks := self.outputs.get("networks")) is not None:
            if "steps" in self.values:
                return _runs(networks, len(self))
            if groups := networks.groups:
                draws = zip(*(group.waves() for group in groups.values()), strict=True)
                return [
                    {name: own.as_given() for name, own in zip(groups, draw, strict=True)} for draw in draws
                ]
            return [wave.as_given() for wave in networks.waves()]
        raise InputError(
            "This simulation kept only statistics. Parts keep no networks, and an actor-oriented "
            "model needs panels=True."
        )

    def __len__(self) -> int:
        return int(self.values["nsim"])

    def __getitem__(self, index: int | slice) -> Any:
        return self._drawn[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._drawn)

    @property
    def stats(self) -> Array:
        """A row of statistics for each draw."""
        import numpy as np

        draws = self.tables["draws"]
        return np.stack([draws[name] for name in draws.columns[1:]], axis=1).astype(float)


class Predictions(Result):
    """Tie probabilities."""

    _fit: Any = None

    def _places(self) -> tuple[Array, Array, int]:
        """Of each dyad's ends, in the caller's order of nodes; and how many nodes there are."""
        import numpy as np

        if "ties" not in self.tables or self._fit is None:
            raise InputError("That needs the probability of each dyad, straight from a fit's predict().")
        data: Data = self._fit.data
        network = data.waves(self._fit.values["network"])[0] if data.networks else None
        ids = network.ids if network is not None else data.nodes.tolist(data.nodes.columns[0])
        first = len(data.nodes)
        senders = dict(zip(ids[:first], range(first), strict=True))
        receivers = dict(zip(ids[first:], range(first, len(ids)), strict=True)) or senders
        origin = data._origins.get(self._fit.values["network"])
        order = np.arange(len(ids)) if origin is None or origin.order is None else origin.order
        columns = columns_of(self._handle, "ties")
        ends = []
        for end, places in (("from", senders), ("to", receivers)):
            codes, texts = columns[end].factorize()
            ends.append(order[np.fromiter(map(places.__getitem__, texts), int, len(texts))][codes])
        return ends[0], ends[1], len(ids)

    @property
    def p(self) -> Array:
        return self.tables[self._table_name("ties")]["probability"]

    def matrix(self) -> Array:
        """Node by node: 0 on the diagonal, and NaN where nothing is predicted, as within a mode."""
        import numpy as np

        tails, heads, size = self._places()
        matrix = np.full((size, size), np.nan)
        np.fill_diagonal(matrix, 0)
        matrix[tails, heads] = self.p
        if not self._fit.values["directed"]:
            matrix[heads, tails] = self.p
        return matrix

    def to_frame(self, table: str | None = None) -> pandas.DataFrame:
        """By default each dyad: its places tail and head, its probability p, and its ids from and to."""
        frame = super().to_frame(table)
        if table is None and "ties" in self.tables and self._fit is not None:
            tails, heads, _ = self._places()
            for place, (name, cells) in enumerate({"tail": tails, "head": heads, "p": self.p}.items()):
                frame.insert(place, name, cells)
            del frame["probability"]
        return frame

    def mean_by(self, attr: str) -> Table:
        """The mean for each pair of the attribute's values: the sender's by row, the receiver's by column."""
        import numpy as np

        by = self._again(by=attr, top=None, changes=None).tables["by"]
        pairs = zip(by.tolist("row"), by.tolist("column"), strict=True)
        means = dict(zip(pairs, by["probability"], strict=True))
        values = self._fit.values if self._fit is not None else {}
        if values.get("directed") is False and not values["two_mode"]:
            means |= {(column, row): mean for (row, column), mean in means.items()}
        rows = list(dict.fromkeys(row for row, _ in means))
        columns = list(dict.fromkeys(column for _, column in means))
        columns = rows if set(rows) == set(columns) else columns
        cells = {column: np.array([means.get((row, column), np.nan) for row in rows]) for column in columns}
        return Table({"": np.array(rows, dtype=object), **cells}, index="")

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_request": self._request}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


class ModelTable(Result):
    """Fits side by side, for a paper. Neither its forms nor its pickle hold node-level data."""

    FORMS = ("text", "latex", "html", "markdown", "word")

    @cached_property
    def _forms(self) -> dict[str, str]:
        return {}

    def _form(self, form: str) -> str:
        if form not in self._forms:
            self._forms[form] = self._again(format=form).values["text"]
        return self._forms[form]

    def __getstate__(self) -> dict[str, Any]:
        for form in self.FORMS if self._request is not None else ():
            self._form(form)
        return super().__getstate__()

    def to_text(self) -> str:
        return self._form("text")

    def to_latex(self) -> str:
        return self._form("latex")

    def to_html(self) -> str:
        return self._form("html")

    def to_markdown(self) -> str:
        return self._form("markdown")

    def to_rtf(self) -> str:
        """For Word."""
        return self._form("word")

    _repr_html_ = to_html

    def save(self, path: Path, *, no_data: bool = False) -> None:
        """The table itself, in the form that was asked for or else that the name's ending says."""
        self._again(out=path)


class Report(Result):
    """One self-contained page, which `save` writes."""

    def to_html(self) -> str:
        return str(self._text)

    def __repr__(self) -> str:
        return "<Report: show it in a notebook, or save() it as .html>"

    def _repr_html_(self) -> str:
        from html import escape

        # In a frame, so that its styles stay out of the notebook.
        return f'<iframe sandbox srcdoc="{escape(self._text)}" width="100%" height="700"></iframe>'
