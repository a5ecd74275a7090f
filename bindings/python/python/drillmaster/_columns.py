"""Tables as people have them: data frames, mappings of columns, and arrays."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError


def named_columns(data: Any) -> dict[Hashable, NDArray[Any]] | None:
    """The columns by header, unless `data` has no headers."""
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
    columns = {header: np.asarray(data[header]) for header in headers}
    for header, column in columns.items():
        if column.ndim != 1:
            raise InputError(f"the column `{header}` must have one value for each row")
    return columns


def array_columns(data: Any) -> list[NDArray[Any]]:
    """Of an array with a row for each sample."""
    try:
        rows = np.asarray(data)
    except ValueError as error:
        raise InputError("the rows differ in length; give each as many values") from error
    if rows.ndim == 0 or rows.size == 0:
        raise InputError("there are no rows; give a data frame, a mapping of columns or an array")
    return list(rows.reshape(len(rows), -1).T)
