"""Tables as people have them: data frames, mappings of columns, lists of rows, and arrays."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sized
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError


def named_columns(data: Any) -> dict[Hashable, NDArray[Any]] | None:
    """The columns by header, unless `data` has no headers."""
    if is_rows(data):
        keys = dict.fromkeys(key for row in data for key in row)
        data = {key: [row.get(key) for row in data] for key in keys}
    if isinstance(data, Mapping):
        headers = list(data)
    elif hasattr(data, "columns"):
        headers = list(data.columns)
    elif isinstance(data, np.ndarray) and data.dtype.names:
        headers = list(data.dtype.names)
    else:
        return None
    if len(set(headers)) < len(headers):
        twice = next(it for it in headers if headers.count(it) > 1)
        raise InputError(f"there are two columns `{twice}`; rename one")
    return {header: _column(header, data[header]) for header in headers}


def is_rows(data: Any) -> bool:
    """Whether it is a list with a mapping of single values for each row."""
    if not (isinstance(data, list | tuple) and data):
        return False
    return all(isinstance(row, Mapping) for row in data) and not any(
        isinstance(cell, Sized) and not isinstance(cell, str) for cell in data[0].values()
    )


def _column(header: Hashable, cells: Any) -> NDArray[Any]:
    with suppress(ValueError):
        column = np.asarray(cells)
        if column.dtype.kind == "U" and isinstance(cells, list | tuple):
            # Beside text, a NaN would have become text too.
            column = np.array(cells, dtype=object)
        if column.ndim == 1:
            return column
    raise InputError(f"the column `{header}` must have one value for each row")


def array_columns(data: Any) -> list[NDArray[Any]]:
    """Of an array with a row for each sample."""
    try:
        rows = np.asarray(data)
    except ValueError as error:
        raise InputError("the rows differ in length; give each as many values") from error
    if rows.ndim == 0 or rows.size == 0:
        raise InputError("there are no rows; give a data frame, a mapping of columns or an array")
    return list(rows.reshape(len(rows), -1).T)
