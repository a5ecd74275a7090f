"""Learning from a table of observations and actions."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._columns import array_columns, named_columns
from ._errors import InputError
from ._jobs import count, seed_of, thread_count, wait
from ._result import Result
from ._values import Kind, is_missing, name_and_unit, new_name
from ._vocabulary import Vocabulary, Word

# The limits of the language and of the search.
_MOST_CHOICES, _MOST_ACTIONS, _MOST_ARGUMENTS = 64, 32, 16
_MOST_COLUMNS, _MOST_VALUES = 500, 10_000_000

Columns = dict[Hashable, NDArray[Any]]


@dataclass(frozen=True)
class ImitationTask:
    words: _native.Vocabulary
    columns: list[str]
    values: list[float]
    actions: list[str]
    max_nodes: int
    sums: bool
    seed: int


def imitate(
    observations: Any,
    actions: Any,
    vocabulary: Vocabulary | None = None,
    *,
    max_nodes: int = 25,
    sums: bool = True,
    levels: int = 5,
    seed: int = 1,
    threads: int | None = None,
) -> Result:
    """Learns the smallest tree that explains a table with a row for each decision, in time order.

    `observations` is a data frame, a mapping of columns or an array. `actions` has an entry for
    each row, or is the header of their column. Without a `vocabulary`, one is made of the headers
    and values; a header may give a unit, as in `angle: rad`.

    With `sums`, a condition may be on a weighted sum of up to four observations. Continuous
    actions are reduced to at most `levels` typical ones.
    """
    columns = named_columns(observations)
    _check_order(observations, actions)
    if isinstance(actions, str | int):
        if columns is None or actions not in columns:
            raise InputError(f"there is no column `{actions}` to take the actions from")
        actions = columns.pop(actions)
    if columns is None:
        columns = _by_position(array_columns(observations), vocabulary)
    taken = _taken(actions)
    _check_size(columns, taken)
    words = vocabulary or _vocabulary_of(columns, taken)
    known = {key: it for it in words._observations for key in (it.label, it.name)}
    for header in columns.keys() - known.keys():
        raise InputError(f"the column `{header}` is none of {', '.join(words.observations)}")
    task = ImitationTask(
        words._words(),
        [known[header].name for header in columns],
        np.column_stack([_numbers(known[key], it) for key, it in columns.items()]).ravel().tolist(),
        _calls(words._actions, taken, count("levels", levels, _MOST_ACTIONS)),
        count("max_nodes", max_nodes, 200),
        sums,
        seed_of(seed),
    )
    return Result(wait(_native.imitate(task, thread_count(threads))), words)


def _check_order(observations: Any, actions: Any) -> None:
    """Rows are paired by position, and pandas would pair them by their labels."""
    first, second = (getattr(it, "index", None) for it in (observations, actions))
    if first is None or second is None or not all(hasattr(it, "equals") for it in (first, second)):
        return
    if not first.equals(second) and first.isin(second).all() and second.isin(first).all():
        raise InputError(
            "the observations and the actions have their rows in different orders; "
            "sort both alike, or give `actions.to_numpy()` to pair them as they stand"
        )


def _taken(actions: Any) -> NDArray[Any]:
    taken = np.asarray(actions)
    if taken.dtype == object and all(isinstance(it, float) for it in taken.flat):
        taken = taken.astype(float)
    # A lone column holds labels, unless it is a bare array of numbers, as of a `Box`.
    if taken.shape[1:] == (1,) and (hasattr(actions, "columns") or taken.dtype.kind not in "iuf"):
        return taken.ravel()
    if taken.ndim > 1 and taken.dtype.kind not in "biuf":
        try:
            return taken.astype(float)
        except (TypeError, ValueError):
            raise InputError("give the actions as one column of labels, or as numbers") from None
    return taken


def _by_position(arrays: list[NDArray[Any]], vocabulary: Vocabulary | None) -> Columns:
    names = vocabulary.observations if vocabulary else range(len(arrays))
    if len(names) != len(arrays):
        raise InputError(f"there are {len(names)} observations, and {len(arrays)} columns")
    return dict(zip(names, arrays, strict=True))


def _check_size(columns: Columns, taken: NDArray[Any]) -> None:
    rows = len(taken) if taken.ndim else 0
    if not 1 <= len(columns) <= _MOST_COLUMNS:
        raise InputError(f"there are {len(columns)} observations; give 1 to {_MOST_COLUMNS}")
    for header, column in columns.items():
        if len(column) != rows:
            raise InputError(f"`{header}` has {len(column)} rows, and there are {rows} actions")
    if not 0 < rows * len(columns) <= _MOST_VALUES:
        raise InputError(f"there are {rows} rows; a table holds 1 to {_MOST_VALUES:,} values")
    for row, action in enumerate(taken.reshape(rows, -1).tolist()):
        if any(map(is_missing, action)):
            raise InputError(f"row {row} has no action; fill it in, or leave the row out")


def _is_continuous(taken: NDArray[Any]) -> bool:
    return taken.ndim > 1 or (taken.dtype.kind == "f" and bool(np.any(taken != np.round(taken))))


def _vocabulary_of(columns: Columns, taken: NDArray[Any]) -> Vocabulary:
    words, names = Vocabulary(), set[str]()
    if _is_continuous(taken):
        if taken[0].size > _MOST_ARGUMENTS:
            raise InputError(f"an action has at most {_MOST_ARGUMENTS} numbers")
        parameters = ", ".join(f"value_{at}: number" for at in range(taken[0].size))
        words.action(f"{new_name('act', '', names)}({parameters})")
    else:
        whole = taken.astype(int) if taken.dtype.kind == "f" else taken
        for label in _distinct(whole, "the column of actions", _MOST_ACTIONS):
            words.action(new_name(label, "action", names))
            words._actions[-1].label = label
    headers = {header: name_and_unit(header) for header in columns}
    own_names = {key: new_name(it[0], "observation", names) for key, it in headers.items()}
    for header, column in columns.items():
        kind = _kind_of(header, column, headers[header][1], names)
        words.observation(f"{own_names[header]}: {kind.text}")
        words._observations[-1].label, words._observations[-1].result = header, kind
    return words


def _kind_of(header: Hashable, column: NDArray[Any], unit: str, names: set[str]) -> Kind:
    if column.dtype.kind in "iuf":
        return Kind(unit)
    cells = [cell for cell in column.tolist() if not is_missing(cell)]
    if column.dtype.kind in "mM" or any(isinstance(cell, datetime) for cell in cells):
        raise InputError(f"the column `{header}` holds times; leave it out, or give seconds")
    if all(isinstance(cell, bool | np.bool_) for cell in cells):
        return Kind("bool")
    if all(isinstance(cell, int | float | Decimal | np.number) for cell in cells):
        return Kind(unit)
    labels, taken = _distinct(column, f"the column `{header}`", _MOST_CHOICES), set(names)
    kind = Kind(f"choice({', '.join(new_name(it, 'value', taken) for it in labels)})")
    kind.indices.update({label: index for index, label in enumerate(labels)})
    return kind


def _distinct(column: NDArray[Any], what: str, most: int) -> list[Any]:
    try:
        labels = {cell for cell in column.tolist() if not is_missing(cell)}
    except TypeError:
        raise InputError(f"{what} holds lists or the like; give each value a column") from None
    if len(labels) > most:
        raise InputError(f"{what} has {len(labels)} different values; at most {most} can be used")
    return sorted(labels, key=lambda it: (0, it) if isinstance(it, int) else (1, repr(it)))


def _numbers(word: Word, column: NDArray[Any]) -> NDArray[np.float64]:
    assert word.result, "an observation has a type"
    if word.result.is_number and column.dtype.kind in "biuf":
        return np.asarray(column.astype(float) * word.result.size)
    try:
        return np.array([word.result.encode(cell) for cell in column.tolist()], dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"the column `{word.label}`: {error}") from None


def _calls(words: list[Word], taken: NDArray[Any], levels: int) -> list[str]:
    """Each row's action, as a behavior has it."""
    if taken.dtype.kind in "biuf" and len(words) == 1 and words[0].parameters:
        name, kinds = words[0].name, words[0].parameters
        vectors = taken.astype(float).reshape(len(taken), -1)
        if vectors.shape[1] != len(kinds) or not np.isfinite(vectors).all():
            raise InputError(f"each action must be {len(kinds)} finite numbers, for `{name}`")
        typical, nearest = _typical(vectors, levels)
        calls = [f"{name}({', '.join(map(Kind.literal, kinds, row))})" for row in typical.tolist()]
        return [calls[index] for index in nearest]
    if taken.size != len(taken):
        raise InputError("actions of several numbers need a vocabulary with one action for them")
    by_label: dict[Hashable, str] = {word.label: word.name for word in words}
    if all(word.label == word.name for word in words):
        by_label.update(enumerate(word.name for word in words))
    return [by_label.get(label, str(label)) for label in taken.ravel().tolist()]


def _typical(vectors: NDArray[Any], levels: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """At most `levels` rows that stand for all, by k-means, and the nearest one to each row."""
    distinct, indices = np.unique(vectors, axis=0, return_inverse=True)
    rounded = np.vectorize(lambda value, digits: float(f"{value:.{digits}g}"), otypes=[float])
    is_discrete = len(distinct) <= _MOST_ACTIONS and np.all(distinct == np.round(distinct))
    if len(distinct) <= levels or is_discrete:
        return rounded(distinct, 6), indices.ravel()
    spread = vectors.std(axis=0) + 1e-300

    def nearest(centers: NDArray[Any]) -> NDArray[np.intp]:
        gaps = [(((vectors - center) / spread) ** 2).sum(axis=1) for center in centers]
        return np.asarray(np.argmin(gaps, axis=0))

    centers = distinct[((np.arange(levels) + 0.5) * len(distinct) / levels).astype(int)]
    for _ in range(20):
        groups = nearest(centers)
        centers = np.array([vectors[groups == at].mean(axis=0) for at in np.unique(groups)])
    centers = rounded(centers, 3)
    return centers, nearest(centers)
