"""The tracks and events of one run."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._behavior import StrPath
from ._columns import array_columns, named_columns
from ._errors import InputError
from ._jobs import wait
from ._options import Reading, command, refuse_unknown
from ._tasks import Table
from ._values import is_missing

if TYPE_CHECKING:
    import pandas as pd


class Recording:
    """The tracks and events of one run.

    `data` has a row for each entity and time, with the headers of track CSV: `time`, `entity`, `x`
    and `y`, or `lat` and `lon`. It is a data frame, a mapping of columns, a structured array, or a
    plain array with `header=[...]`. `notes` are a file's `# key: value` lines.
    """

    __module__ = "drillmaster"

    def __init__(
        self,
        data: Any,
        *,
        name: str = "recording",
        events: Iterable[Mapping[str, Any]] = (),
        notes: Mapping[str, object] | None = None,
        **reading: Unpack[Reading],
    ) -> None:
        refuse_unknown(reading, Reading)
        if hasattr(data, "columns") and any(getattr(getattr(data, "index", None), "names", ())):
            levels = [it for it in data.index.names if it and it not in data.columns]
            data = data.reset_index(levels)
        columns, header = named_columns(data), list(reading.pop("header", ()))
        # A frame that was made of an array has only numbers as headers.
        if columns is None or list(columns) == list(range(len(columns))):
            arrays = list(columns.values()) if columns else array_columns(data)
            if len(header) != len(arrays):
                raise InputError(
                    f"{name}: name its {len(arrays)} columns, as in "
                    'header=["time", "entity", "x", "y"]'
                )
            columns = dict(zip(header, arrays, strict=True))
        table: Table = (
            [(str(key), _cells(column)) for key, column in columns.items()],
            [(key, str(value)) for key, value in (notes or {}).items()],
            [json.dumps(dict(event), default=np.generic.item) for event in events],
        )
        self.name = name
        self._table: Table = wait(_native.read_columns(command([name], reading), table))

    @classmethod
    def load(cls, path: StrPath, **reading: Unpack[Reading]) -> Self:
        """Reads a file or folder in any format that the program knows."""
        refuse_unknown(reading, Reading)
        table = wait(_native.read_recording(command([os.fspath(path)], reading)))
        return cls._of(table, os.path.basename(os.path.abspath(path)))

    @classmethod
    def _of(cls, table: Table, name: str) -> Self:
        recording = cls.__new__(cls)
        recording.name, recording._table = name, table
        return recording

    def save(self, path: StrPath) -> None:
        """Writes it in the format that the name's ending says, such as `.csv`."""
        _native.write_recording(os.fspath(path), self._table)

    @property
    def columns(self) -> dict[str, NDArray[Any]]:
        """A copy of each column, in order of time, and in meters, seconds and degrees."""
        return {header: np.array(cells) for header, cells in self._table[0]}

    @property
    def entities(self) -> list[str]:
        """The names of its entities."""
        return [str(name) for name in dict.fromkeys(dict(self._table[0]).get("entity", []))]

    @property
    def events(self) -> list[dict[str, Any]]:
        """In order of time, each with at least `time`, `entity`, `event` and `name`."""
        return [json.loads(event) for event in self._table[2]]

    @property
    def notes(self) -> dict[str, str]:
        """What it says of itself, such as its scenario."""
        return dict(self._table[1])

    def to_pandas(self) -> pd.DataFrame:
        """The columns as a data frame."""
        import pandas as pd

        return pd.DataFrame(self.columns)

    def __repr__(self) -> str:
        times, names = dict(self._table[0])["time"], self.entities
        shown = ", ".join(names[:6]) + (f" and {len(names) - 6} more" if len(names) > 6 else "")
        return f"<Recording {self.name}: {len(times)} rows, {times[0]} to {times[-1]} s, {shown}>"


def _cells(column: NDArray[Any]) -> list[float] | list[str]:
    kind = column.dtype.kind
    if kind == "m":
        column = column / np.timedelta64(1, "s")
    # Long identifiers would lose their last digits as floating-point numbers.
    if kind in "bfm" or (kind in "iu" and np.all(np.abs(column.astype(float)) < 1e15)):
        numbers: list[float] = column.astype(float).tolist()
        return numbers
    cells = column.astype(str) if kind == "S" else column
    return ["" if is_missing(cell) else str(cell) for cell in cells]
