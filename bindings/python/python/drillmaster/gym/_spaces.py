"""Numeric spaces as flat lists of numbers. Gymnasium's own flattening makes choices one-hot."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from .._errors import InputError

# In one space. Trees cannot make sense of more, such as the pixels of a picture.
_MOST_NUMBERS = 10_000


class Component(NamedTuple):
    """One number of a space. `key` is the way to it through dictionaries, if there are any."""

    key: str
    low: float
    high: float
    is_whole: bool


def components(space: spaces.Space[Any], key: str = "") -> list[Component]:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        is_named = isinstance(space, spaces.Dict)
        return [
            component
            for name, part in _parts(space)
            for component in components(part, f"{key}_{name}" if key or is_named else "")
        ]
    low, high = _bounds(space)
    if low.size > _MOST_NUMBERS:
        raise InputError(
            f"a space has {low.size} numbers, and at most {_MOST_NUMBERS} can be used; "
            "wrap the environment to give a few features of them"
        )
    is_whole = not np.issubdtype(space.dtype, np.floating)
    return [
        Component(f"{key}_{at}" if key and low.size > 1 else key, float(a), float(b), is_whole)
        for at, (a, b) in enumerate(zip(low.ravel(), high.ravel(), strict=True))
    ]


def flatten(space: spaces.Space[Any], value: Any) -> list[float]:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        return [it for name, part in _parts(space) for it in flatten(part, value[name])]
    numbers: list[float] = np.asarray(value, dtype=float).ravel().tolist()
    return numbers


def unflatten(space: spaces.Space[Any], numbers: Iterator[float]) -> Any:
    """The nearest value that the space has."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        values = {name: unflatten(part, numbers) for name, part in _parts(space)}
        return values if isinstance(space, spaces.Dict) else tuple(values.values())
    low, high = _bounds(space)
    flat = np.nan_to_num(np.fromiter(numbers, float, low.size))
    value = np.clip(flat.reshape(low.shape), low, high)
    if not np.issubdtype(space.dtype, np.floating):
        value = np.round(value)
    return int(value) if isinstance(space, spaces.Discrete) else np.asarray(value, space.dtype)


def _parts(space: Any) -> list[tuple[Any, spaces.Space[Any]]]:
    return list(space.items() if isinstance(space, spaces.Dict) else enumerate(space))


def _bounds(space: spaces.Space[Any]) -> tuple[Any, Any]:
    if isinstance(space, spaces.Box):
        return space.low, space.high
    if isinstance(space, spaces.Discrete):
        return np.asarray(space.start), np.asarray(space.start + space.n - 1)
    if isinstance(space, spaces.MultiDiscrete):
        return space.start, space.start + space.nvec - 1
    if isinstance(space, spaces.MultiBinary):
        return np.zeros(space.shape), np.ones(space.shape)
    raise InputError(f"the space {space} is not a fixed number of numbers; wrap the environment")
